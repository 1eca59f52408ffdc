"""A wired model as a flowchart, and a finished run as a survey."""

from collections import Counter

from netcore.engine.surveyor import Surveyor
from netcore.layout.walkways import NONE
from netcore.model import blocks
from netcore.results.flowchart import Box, Flowchart
from netcore.results.survey import Survey, Traffic, Way
from netcore.wiring.context import Context
from netcore.wiring.flow import Flow


def flowchart_of(flow: Flow, context: Context) -> Flowchart:
    specs = {name: context.specs.get(name, blocks.Sink(name=name)) for name in flow.blocks}
    boxes = (
        Box(name, type(spec).__name__, spec.name is not None, _note(spec))
        for name, spec in specs.items()
    )
    return Flowchart(tuple(boxes), tuple(flow.junctions.meters))


def survey_of(flow: Flow, surveyor: Surveyor, networks: list[str]) -> Survey:
    ways: dict[str, Counter[Way]] = {name: Counter() for name in networks}
    segments: dict[str, Counter[int]] = {name: Counter() for name in networks}
    for (open_ways, start, target, group), count in surveyor.trips.items():
        if start != target and open_ways.between(start, target) < float("inf"):
            name, route = open_ways.network.name, open_ways.router.route(start, target)
            ways[name][Way(group, route.line)] += count
            for segment in _segments_on(route.steps, open_ways.router.walkways.segment_of):
                segments[name][segment] += count
    occupancy: dict[str, dict[str, float]] = {name: {} for name in networks}
    for (network, node), mean in surveyor.occupancy().items():
        occupancy[network.name][network.node_name(node)] = mean
    return Survey(
        {
            link: float(sum(m.count for m in meters))
            for link, meters in flow.junctions.meters.items()
        },
        {n: Traffic(dict(ways[n]), dict(segments[n]), occupancy[n]) for n in networks},
    )


def _segments_on(steps: tuple[tuple[int, int], ...], segment_of: list[int]) -> set[int]:
    return {segment_of[a] for a, b in steps if segment_of[a] == segment_of[b] != NONE}


def _note(spec: blocks.Block) -> str:
    if isinstance(spec, blocks.Source):
        return "" if spec.entity == "entity" else spec.entity
    if isinstance(spec, blocks.NetworkMoveTo | blocks.NetworkSendTo):
        place = spec.to_resource or (spec.to if isinstance(spec.to, tuple) else None)
        home = "home" if spec.to_home is not None else "the entity"
        return "" if callable(spec.to) else f"to {' or '.join(place) if place else home}"
    if isinstance(spec, blocks.NetworkEnter) and isinstance(spec.node, tuple):
        return " or ".join(spec.node)
    if isinstance(spec, blocks.Service) and isinstance(spec.servers, int) and spec.servers > 1:
        return f"{spec.servers} servers"
    pools = [" or ".join(entry) for entry in getattr(spec, "resources", ())]
    return ", ".join([*pools, *getattr(spec, "amounts", ())])
