"""Small layouts and results for the report tests, and a way to read a page."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import numpy as np
from flowcharts import chain

from netcore.layout.layout import Layout, Provenance
from netcore.layout.network import Node, Segment
from netcore.results.details import Details, Histogram, Series
from netcore.results.estimates import Results
from netcore.results.flowchart import Box, Flowchart
from netcore.results.survey import Survey


def room(name, x, y, width=4, depth=3, **others):
    return Node(name, ((x, y), (x + width, y), (x + width, y + depth), (x, y + depth)), **others)


def two_rooms(first="Hall", second="Ward", findings=(), **source):
    door = Segment(first, second, ((3.5, 1.5), (5.5, 1.5)))
    nodes = (room(first, 0, 0), room(second, 5, 0))
    return Layout(nodes, (door,), Provenance(**source), findings=tuple(findings))


def results_of(parts, metrics, title="Ward", assumptions=(), **others):
    """`metrics` gives each metric's value in each replication."""
    runs = [dict(zip(metrics, row, strict=True)) for row in zip(*metrics.values(), strict=True)]
    return Results(title, "min", 7, runs, parts, assumptions, **others)


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, {key: value or "" for key, value in attributes})
        if tag in ("br", "img", "input", "link", "meta"):
            self.tree.end(tag)

    def handle_endtag(self, tag):
        assert self.tree.end(tag).tag == tag

    def handle_data(self, data):
        self.tree.data(data)


def parsed(page):
    """The page as an ElementTree element."""
    reader = _Reader()
    reader.feed(page)
    return reader.tree.close()


def of_class(element, name):
    return [found for found in element.iter() if name in found.get("class", "").split()]


def text_of(element):
    return " ".join("".join(element.itertext()).split())


def style_of(element):
    return dict(rule.split(":") for rule in element.get("style").split(";"))


def details_of(flowchart=None, series=None, histograms=None, traffic=None, **others):
    chart = flowchart or Flowchart()
    survey = Survey(dict.fromkeys(chart.links, 100.0), traffic or {})
    return Details(survey, series or {}, histograms or {}, **others)


def level(values, end):
    """A series without a band."""
    edges = tuple(end * step / len(values) for step in range(len(values) + 1))
    return Series(edges, *[tuple(values)] * 3)


def works(names, types=("part",), replications=5):
    """Made-up results, with details, of stations in a line. The later are the busier."""
    random = np.random.default_rng(1)
    means = {"in.count": 1000, "out.throughput": 0.5, "system.inside": 9, "system.inside_mean": 40}
    for group in ("", *(f".{kind}" for kind in types)):
        for figure, mean in {"mean": 30, "p95": 55, "max": 80}.items():
            means[f"out.time_in_system_{figure}{group}"] = mean
            means |= {f"{name}.wait_{figure}{group}": mean / 2 for name in names}
        means |= {f"{name}.count{group}": 990 for name in (*names, "out")}
        for measure, mean in {"lost": 2, "lost_share": 0.002, "service_mean": 4}.items():
            means |= {f"{name}.{measure}{group}": mean for name in names}
    for place, name in enumerate(names, start=1):
        use = 0.95 * place / len(names)
        means |= {f"{name}.utilization": use, f"{name}.queue_mean": use**2 / (1 - use)}
    metrics = {k: (v * random.uniform(0.97, 1.03, replications)).tolist() for k, v in means.items()}
    metrics |= {f"{name}.capacity": [1] * replications for name in names}
    metrics["system.duration"] = [2000] * replications

    def noisy():
        mean = random.uniform(0.6, 1, 200)
        return Series(tuple(range(0, 2010, 10)), *(tuple(mean * k) for k in (1, 0.5, 1.5)))

    series = {f"{name}.{key}": noisy() for name in names for key in ("queue", "busy")}
    times = Histogram(tuple(range(41)), tuple(range(40, 0, -1)), zeros=180)
    boxes = (Box("in", "Source"), *(Box(name, "Service") for name in names), Box("out", "Sink"))
    chart = chain(*boxes)
    details = details_of(chart, series, {f"{name}.wait": times for name in names})
    parts = {"in": "source", **dict.fromkeys(names, "service"), "out": "sink"}
    return results_of(parts, metrics, details=details, flowchart=chart)
