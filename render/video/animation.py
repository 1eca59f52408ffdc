"""A trace as a video or a still."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from netcore.errors import InputError
from netcore.files import atomic_path
from netcore.names import matching, suggestion
from netcore.results.trace import Trace

from ..plan import Region, plan_bounds
from ..sheet import Pixels, check_size
from . import gif
from .flow_scene import FlowScene
from .frames import Frames
from .plan_scene import PlanScene

FPS_LIMITS = (0.1, 240.0)
MOST_FRAMES = 1_000_000
SMALLEST_REGION = 0.1
"""Metres along a side. A smaller region holds no figure."""

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Timing:
    """The run from `start` to `end`, played in `seconds`."""

    start: float
    end: float
    seconds: float
    fps: float


def save_animation(
    trace: Trace,
    target: Path,
    timing: Timing,
    size: tuple[int, int],
    region: Region | None,
    network: str | None,
    view: str | None,
    progress: Progress | None,
) -> None:
    suffix = target.suffix.lower()
    if suffix not in (".mp4", ".gif", ".png"):
        raise InputError(f"Cannot tell what to write to {target}. End it in .mp4, .gif or .png.")
    check_size(size)
    _check_region(region)
    _check_start(timing.start, trace)
    on_flowchart = view == "flowchart" or (view is None and not trace.layouts)

    def frames_of(window: tuple[float, float], speed_up: float | None = None) -> Frames:
        if on_flowchart:
            return Frames(trace, _flow_scene(trace, window, speed_up), window, size, speed_up)
        return Frames(trace, _plan_scene(trace, network, window, region), window, size, speed_up)

    if suffix == ".png":
        with atomic_path(target) as scratch:
            frames_of((timing.start, timing.start)).at(timing.start).save_png(scratch)
        return

    _check_video(timing)
    if suffix == ".mp4":
        size = (size[0] - size[0] % 2, size[1] - size[1] % 2)
    fps = min(timing.fps, gif.FASTEST) if suffix == ".gif" else timing.fps
    count = max(1, round(timing.seconds * fps))
    speed_up = (timing.end - timing.start) / timing.seconds
    with atomic_path(target) as scratch:
        frames = frames_of((timing.start, timing.end), speed_up)
        images = _play(frames, timing, count, progress)
        # The rate gives way a little where the length is not a whole number of frames.
        fps = min(count / timing.seconds, 2 * fps)
        if suffix == ".mp4":
            from .mp4 import write_mp4  # PyAV is slow to load

            write_mp4(images, scratch, size, fps)
        else:
            gif.write_gif(images, scratch, gif.Palette(frames.samples()), fps)


def _play(
    frames: Frames, timing: Timing, count: int, progress: Progress | None
) -> Iterator[Pixels]:
    for number in range(count):
        yield frames.at(timing.start + (timing.end - timing.start) * number / count).pixels
        if progress:
            progress(number + 1, count)


def _flow_scene(trace: Trace, window: tuple[float, float], speed_up: float | None) -> FlowScene:
    if not trace.flowchart.boxes:
        raise InputError("The recording has no plan and no flowchart to show the run on.")
    return FlowScene(trace, window, speed_up or 0)


def _plan_scene(
    trace: Trace, network: str | None, window: tuple[float, float], region: Region | None
) -> PlanScene:
    network = _choose_network(trace, network)
    if region:
        left, bottom, right, top = plan_bounds(trace.layouts[network])
        if region[0] >= right or region[2] <= left or region[1] >= top or region[3] <= bottom:
            raise InputError(
                f"The region {_listed(region)} is off the plan, which has x from {left:.1f} to "
                f"{right:.1f} and y from {bottom:.1f} to {top:.1f}. Give its left, bottom, right "
                "and top in metres."
            )
    return PlanScene(trace, network, window, region)


def _listed(region: Region) -> str:
    return ", ".join(f"{side:g}" for side in region)


def _choose_network(trace: Trace, network: str | None) -> str:
    if not trace.layouts:
        raise InputError("The model has no plan to show its run on. Give it a `plan`.")
    if network is None:
        return next(iter(trace.layouts))
    if found := matching(network, trace.layouts):
        return found[0]
    raise InputError(f"There is no network '{network}'. {suggestion(network, trace.layouts)}")


def _check_start(start: float, trace: Trace) -> None:
    if not 0 <= start <= trace.end:
        raise InputError(
            f"Cannot start at {start:g} s: the run lasts from 0 to {trace.end:g} s. "
            "Give a start within it."
        )


def _check_video(timing: Timing) -> None:
    if not timing.start < timing.end < math.inf:
        raise InputError(
            f"Cannot show the time from {timing.start:g} s to {timing.end:g} s. "
            "Give an end that is after the start."
        )
    if not FPS_LIMITS[0] <= timing.fps <= FPS_LIMITS[1]:
        raise InputError(
            f"Cannot make a video of {timing.fps:g} frames a second. "
            f"Give from {FPS_LIMITS[0]:g} to {FPS_LIMITS[1]:g}."
        )
    if not 0 < timing.seconds * timing.fps <= MOST_FRAMES:
        raise InputError(
            f"Cannot make a video that lasts {timing.seconds:g} seconds. "
            f"Give a length above 0 and up to {MOST_FRAMES / timing.fps:,.0f} seconds."
        )


def _check_region(region: Region | None) -> None:
    if region is None:
        return
    left, bottom, right, top = region
    if not all(SMALLEST_REGION <= side < math.inf for side in (right - left, top - bottom)):
        raise InputError(
            f"Cannot show the region {_listed(region)}. Give its left, "
            f"bottom, right and top in metres, with sides of at least {SMALLEST_REGION:g} m."
        )
