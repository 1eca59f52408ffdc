"""Small layouts and results for the report tests, and a way to read a page."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

from netcore.layout.layout import Layout, Provenance
from netcore.layout.network import Node, Segment
from netcore.results.estimates import Results


def room(name, x, y, width=4, depth=3, **others):
    return Node(name, ((x, y), (x + width, y), (x + width, y + depth), (x, y + depth)), **others)


def two_rooms(first="Hall", second="Ward", findings=(), **source):
    door = Segment(first, second, ((3.5, 1.5), (5.5, 1.5)))
    nodes = (room(first, 0, 0), room(second, 5, 0))
    return Layout(nodes, (door,), Provenance(**source), findings=tuple(findings))


def results_of(parts, metrics, title="Ward", assumptions=()):
    """`metrics` gives each metric's value in each replication."""
    runs = [dict(zip(metrics, row, strict=True)) for row in zip(*metrics.values(), strict=True)]
    return Results(title, "min", 7, runs, parts, assumptions)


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
