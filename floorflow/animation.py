"""A model as a video: which stretch of which run to show."""

import math
from collections.abc import Callable
from pathlib import Path

from floorflow import render
from floorflow.model import Model, Time
from floorflow.plans import File
from netcore.errors import InputError
from netcore.results.trace import Trace
from netcore.results.window import liveliest_start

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
    seed: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[float, float]:
    """Write the first replication as an .mp4 or .gif that lasts `seconds`, or as a .png.

    With neither `start` nor `end`, a short run is shown whole, and a long one by its liveliest
    stretch. `region` is (left, bottom, right, top) in metres. Returns the start and the end of
    what is shown, in the model's time unit.
    """
    target = Path(file)
    if not model.layouts:
        raise InputError("The model has no plan to show its run on. Give it a `plan`.")
    if not 0 < seconds < math.inf:
        raise InputError(f"The video's length must be more than 0 seconds, not {seconds}.")
    trace, first, last = _window(model, start, end, seconds * DEFAULT_SPEED_UP, seed)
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
        progress=progress,
    )
    return first / model.seconds_per_unit, last / model.seconds_per_unit


def _window(
    model: Model, start: Time | None, end: Time | None, length: float, seed: int | None
) -> tuple[Trace, float, float]:
    """A recording, and the seconds between which to show it."""
    settings = model.settings
    if start is None and end is None:
        warmup = model.seconds(settings.warmup)
        trace = model.trace(seed=seed, most_records=RECORDS_TO_CHOOSE_FROM)
        first = liveliest_start(trace, length, earliest=warmup)
        return trace, first, max(min(first + length, trace.end), first + 1)
    first = 0.0 if start is None else model.seconds(start, "start")
    last = first + length if end is None else model.seconds(end, "end")
    trace = model.trace(f"{last!r} s", seed=seed)
    if end is None or settings.duration is not None:
        last = min(last, trace.end)
    return trace, first, last
