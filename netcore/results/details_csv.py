"""Details as tables for a spreadsheet."""

from collections import Counter
from collections.abc import Iterator, Mapping

from netcore.layout.layout import Layout
from netcore.results.details import Details
from netcore.results.flowchart import Flowchart

Rows = Iterator[tuple[object, ...]]


def series_rows(details: Details) -> Rows:
    yield "series", "start", "end", "mean", "p10", "p90"
    for name, each in details.series.items():
        steps = zip(each.edges[:-1], each.edges[1:], each.mean, each.low, each.high, strict=True)
        yield from ((name, *step) for step in steps)


def histogram_rows(details: Details) -> Rows:
    yield "histogram", "above", "up_to", "count"
    for name, each in details.histograms.items():
        yield name, None, 0, each.zeros
        bins = zip(each.edges[:-1], each.edges[1:], each.counts, strict=True)
        yield from ((name, *one) for one in bins)
        yield name, each.edges[-1], None, each.beyond


def flow_rows(details: Details, flowchart: Flowchart) -> Rows:
    yield "from", "to", "kind", "entities"
    flows = Counter(details.survey.flows)
    yield from ((link.start, link.end, link.kind, flows[link]) for link in flowchart.links)


def traffic_rows(details: Details, layouts: Mapping[str, Layout]) -> Rows:
    """A row for every segment, used or not."""
    yield "network", "segment", "name", "from", "to", "passes"
    for network, traffic in details.survey.traffic.items():
        for index, segment in enumerate(layouts[network].segments):
            passes = traffic.segments.get(index, 0)
            yield network, index, segment.name, segment.start, segment.end, passes


def occupancy_rows(details: Details, layouts: Mapping[str, Layout]) -> Rows:
    yield "network", "node", "mean_occupancy"
    for network, traffic in details.survey.traffic.items():
        for node in layouts[network].nodes:
            yield network, node.name, traffic.occupancy.get(node.name, 0)
