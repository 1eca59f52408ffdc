"""Pictures, videos and HTML reports. Plotting libraries load when one of these is first called."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from netcore.layout.findings import Finding
    from netcore.layout.layout import Layout
    from netcore.results.estimates import Results
    from netcore.results.trace import Trace

__all__ = ["results_page", "save_animation", "save_plan", "topology_page"]


def save_plan(layout: "Layout", target: Path, size: tuple[int, int] = (1600, 1000)) -> None:
    """Write a PNG of the network over the drawing, with errors and warnings marked."""
    from .plan import picture

    picture.save_plan(layout, target, size)


def save_animation(
    trace: "Trace",
    target: Path,
    *,
    start: float,
    end: float,
    seconds: float,
    fps: float,
    size: tuple[int, int],
    region: tuple[float, float, float, float] | None = None,
    network: str | None = None,
    view: Literal["plan", "flowchart"] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Write the run from `start` to `end` as an .mp4 or .gif that lasts `seconds`.

    A .png shows the moment `start`. Times are in seconds. `region` is (left, bottom, right, top)
    in metres, and `network` defaults to the first. `view` defaults to the plan, if there is one.
    `progress` gets the frames done and their total.
    """
    from .video import animation

    timing = animation.Timing(start, end, seconds, fps)
    animation.save_animation(trace, target, timing, size, region, network, view, progress)


def topology_page(
    layouts: Mapping[str, "Layout"], findings: Sequence["Finding"], title: str
) -> str:
    """The topology report, as a self-contained HTML page."""
    from . import reports

    return reports.topology_page(layouts, findings, title)


def results_page(results: "Results", layouts: Mapping[str, "Layout"]) -> str:
    """The results of a run, as a self-contained HTML page."""
    from . import reports

    return reports.results_page(results, layouts)
