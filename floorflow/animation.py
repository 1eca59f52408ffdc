"""A model as a video: which stretch of which run to show."""

import math
import os
import re
from collections.abc import Callable, Collection
from numbers import Integral, Real
from pathlib import Path
from typing import Literal

from floorflow import render
from floorflow.model import Model, Time
from floorflow.plans import File
from netcore.errors import InputError
from netcore.model.calendar import is_clock_time
from netcore.model.settings import AUTO
from netcore.results.clock import DAY, clock_text
from netcore.results.playback.window import flow_window, liveliest_start
from netcore.results.trace import Trace

DEFAULT_SECONDS = 20.0
DEFAULT_SPEED_UP = 20.0
"""The fastest at which walking can still be followed. It sets the length of a default window."""
RECORDS_TO_CHOOSE_FROM = 100_000
"""Arrivals and trips to record, at most, in looking for the liveliest window."""


def animate(
    model: Model,
    file: File,
    *,
    start: Time | None = None,
    end: Time | None = None,
    seconds: float = DEFAULT_SECONDS,
    fps: float = 25,
    size: tuple[int, int] = (1280, 720),
    region: tuple[float, float, float, float] | None = None,
    network: str | None = None,
    view: Literal["plan", "flowchart"] | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[float, float]:
    """Write the first replication as an .mp4 or .gif that lasts `seconds`, or as a .png.

    With neither `start` nor `end`, a short run is shown whole, and a long one by its liveliest
    stretch. `region` is (left, bottom, right, top) in metres. `view` is the plan if there is
    one, and else the flowchart. Returns the start and the end of what is shown, in the
    model's time unit.
    """
    _check_types(model, file, seconds, fps, size, region)
    target = Path(file)
    view = _view(model, view, region, network)
    if not 0 < seconds < math.inf:
        raise InputError(f"The video's length must be more than 0 seconds, not {seconds}.")
    trace, first, last = _window(model, start, end, seconds, view == "plan", seed)
    if target.suffix.lower() == ".png":
        if start is None:
            first = (first + last) / 2 if end is None else min(last, trace.end)
        last = first
    render.save_animation(
        trace,
        target,
        start=first,
        end=last,
        seconds=seconds,
        fps=fps,
        size=size,
        region=region,
        network=network,
        view=view,
        progress=progress,
    )
    return first / model.seconds_per_unit, last / model.seconds_per_unit


def _check_types(
    model: object, file: object, seconds: object, fps: object, size: object, region: object
) -> None:
    def several(value: object, count: int, kind: type) -> bool:
        items = value if isinstance(value, Collection) else ()
        return len(items) == count and all(isinstance(item, kind) for item in items)

    if not isinstance(model, Model):
        raise InputError(
            f"`animate` takes a Model, not {type(model).__name__}. It runs the model itself, to "
            'record it: ff.animate(model, "run.mp4").'
        )
    wanted = (
        ("file", file, isinstance(file, str | os.PathLike), 'a path, such as "run.mp4"'),
        ("seconds", seconds, isinstance(seconds, Real), "a number, such as 20"),
        ("fps", fps, isinstance(fps, Real), "a number, such as 25"),
        ("size", size, several(size, 2, Integral), "two whole numbers, such as (1280, 720)"),
        (
            "region",
            region,
            region is None or several(region, 4, Real),
            "four numbers of metres: (left, bottom, right, top)",
        ),
    )
    for name, value, right, what in wanted:
        if not right:
            raise InputError(f"`{name}` must be {what}, not {value!r}.")


def _view(
    model: Model, view: str | None, region: object, network: str | None
) -> Literal["plan", "flowchart"]:
    if view not in (None, "plan", "flowchart"):
        raise InputError(f"There is no view {view!r}. Give plan or flowchart.")
    if view == "plan" and not model.layouts:
        raise InputError(
            "The model has no plan to show its run on. Give it a `plan`, or view its flowchart."
        )
    if model.layouts and view != "flowchart":
        return "plan"
    for name, value in (("region", region), ("network", network)):
        if value is not None:
            raise InputError(f"A flowchart is shown whole. Leave out `{name}`, which is for plans.")
    return "flowchart"


def _window(
    model: Model,
    start: Time | None,
    end: Time | None,
    seconds: float,
    on_plan: bool,
    seed: int | None,
) -> tuple[Trace, float, float]:
    """A recording, and the seconds between which to show it."""
    first = 0.0 if start is None else model.seconds(start, "start")
    length = seconds * DEFAULT_SPEED_UP
    if end is None and not (on_plan and start is not None):
        warmup = model.settings.warmup
        earliest = 0.0 if warmup == AUTO else model.seconds(warmup)
        trace = model.trace(seed=seed, most_records=RECORDS_TO_CHOOSE_FROM)
        if on_plan:
            best = liveliest_start(trace, length, earliest)
        else:
            best, length = flow_window(trace, seconds, earliest)
        if start is None:
            return trace, best, best + (min(length, trace.end - best) or 1)
    last = first + (length or 1) if end is None else model.seconds(end, "end")
    _check_order(model, start, end, first, last)
    trace = model.trace(f"{last!r} s", seed=seed)
    if first > trace.end:
        raise _outside(model, "start", start, trace)
    if last > trace.end and _is_earlier_in_the_day(model, end):
        raise _outside(model, "end", end, trace)
    if end is None or model.settings.duration is not None:
        last = min(last, trace.end)
    return trace, first, last if last > first else first + 1


def _check_order(
    model: Model, start: Time | None, end: Time | None, first: float, last: float
) -> None:
    """That the window starts in the run and ends later, before anything is run."""
    early = _is_earlier_in_the_day(model, start) and not _is_earlier_in_the_day(model, end)
    if early and last <= first:
        raise InputError(
            f"Cannot start at {_as_typed(model, start)}: the run starts later, at "
            f"{_like(model, start, 0)}."
        )
    if not first < last:
        raise InputError(
            f"Cannot end at {_as_typed(model, end)}: that is not after the start, "
            f"{_like(model, end, 0) if start is None else _as_typed(model, start)}."
        )


def _is_earlier_in_the_day(model: Model, time: Time | None) -> bool:
    """Whether it is a time of day that first comes on the day after the run's start."""
    if time is None or not is_clock_time(str(time)):
        return False
    return model.settings.start_seconds % DAY + model.seconds(time) >= DAY


def _outside(model: Model, what: str, time: Time | None, trace: Trace) -> InputError:
    return InputError(
        f"Cannot {what} at {_as_typed(model, time)}: the run lasts from {_like(model, time, 0)} "
        f"to {_like(model, time, trace.end)}. Give a time within it."
    )


def _as_typed(model: Model, time: Time | None) -> str:
    plain = re.fullmatch(r"[-+\d.e]+", str(time))
    return f"{time} {model.time_unit}" if plain else str(time)


def _like(model: Model, typed: Time | None, seconds: float) -> str:
    """A moment of the run in the terms of what was typed: on the clock, or in its unit."""
    if is_clock_time(str(typed)):
        since_monday = model.settings.start_seconds
        later_day = since_monday % DAY + seconds >= DAY
        return clock_text(since_monday + seconds, weekday=later_day)[: -len(":00")]
    written = re.fullmatch(r"[-+\d.]+ *([a-z]+)", str(typed))
    unit = written[1] if written else model.time_unit
    return f"{seconds / model.seconds(f'1 {unit}'):,.6g} {unit}"
