"""The flowchart, with its flows and the figures of each queue."""

from typing import NamedTuple

from netcore.results.details import Details
from netcore.results.digits import percent, rounded
from netcore.results.summary.bottleneck import Bottleneck
from netcore.results.summary.figures import NOTHING, Figures

from .. import colours
from ..flowchart import draw_flowchart, lay_out
from ..plan import blank_axes
from .picture import as_uri

PAGE = (1050, 800)
"""Pixels: what is left of a printed page under the answer, at a size whose text can be read."""
MOST_BYTES = 700_000


class Flow(NamedTuple):
    uri: str
    size: tuple[int, int]
    marked: bool


def flow_picture(figures: Figures, details: Details, bottleneck: Bottleneck | None) -> Flow | None:
    if not figures.results.flowchart.boxes:
        return None
    captions = {name: text for name in figures.results.parts if (text := _caption(figures, name))}
    marked = dict.fromkeys(_marked(bottleneck) if bottleneck else (), colours.SEVERITY["error"])
    diagram = lay_out(figures.results.flowchart, PAGE, captions=captions)
    axes = blank_axes(diagram.size)
    draw_flowchart(axes, diagram, flows=details.survey.flows, highlights=marked)
    return Flow(as_uri(axes, MOST_BYTES), diagram.size, bool(marked))


def _caption(figures: Figures, name: str) -> str:
    measures, lines = figures.of(name), []
    for measure, label in (("wait", "wait"), ("time_in_system", "after"), ("time", "takes")):
        if (time := measures.get(f"{measure}_mean", NOTHING)).mean > 0:
            lines.append(f"{label} {rounded(time.mean)} {figures.results.time_unit}")
    if figures.owns(name) and measures.mean("utilization"):
        lines.append(f"{percent(measures.mean('utilization'))} busy")
    if measures.mean("lost_share"):
        lines.append(f"{percent(measures.mean('lost_share'))} lost")
    return "\n".join(lines)


def _marked(bottleneck: Bottleneck) -> list[str]:
    blocks = []
    for culprit in bottleneck.culprits:
        is_station = culprit.name in culprit.shares
        blocks += [culprit.name] if is_station else bottleneck.main_queues(culprit)
    return blocks
