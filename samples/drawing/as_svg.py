"""The sheet as an SVG in centimetres, with layers as Inkscape writes them."""

import math
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .marks import (
    DIMENSION_TEXT,
    LINE_PITCH,
    PAPER_SCALE,
    Arc,
    Circle,
    Dimension,
    Insert,
    Label,
    Layer,
    Line,
    Mark,
    Point,
    Solid,
)

CAPITAL_HEIGHT = 0.72
"""Of the font size."""


def svg_text(layers: Sequence[Layer], extents: tuple[float, float, float, float]) -> str:
    page = _page(*extents)
    definitions = SubElement(page, "defs")
    inserts = (mark for layer in layers for mark in layer.marks if isinstance(mark, Insert))
    for block in dict.fromkeys(insert.block for insert in inserts):
        group = SubElement(definitions, "g", id=block.name)
        group.extend(_element(mark, "") for mark in block.marks)
    page.extend(_layer(layer, number) for number, layer in enumerate(layers, start=1))
    indent(page)
    for span in page.iter("tspan"):
        span.tail = None  # white space there would be drawn, and push the line off centre
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(page, encoding="unicode")}\n'


def _page(west: float, south: float, east: float, north: float) -> Element:
    attributes = {
        "xmlns": "http://www.w3.org/2000/svg",
        "xmlns:xlink": "http://www.w3.org/1999/xlink",
        "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
        "width": f"{(east - west) / PAPER_SCALE:g}mm",
        "height": f"{(north - south) / PAPER_SCALE:g}mm",
        "viewBox": " ".join(map(_cm, (west, -north, east - west, north - south))),
        "font-family": "Arial, Helvetica, sans-serif",
    }
    return Element("svg", attributes)


def _layer(layer: Layer, number: int) -> Element:
    attributes = {
        "id": f"layer{number}",
        "inkscape:groupmode": "layer",
        "inkscape:label": layer.name,
        "style": f"fill:none;stroke:{layer.colour};stroke-width:{_cm(layer.pen * PAPER_SCALE)}",
    }
    group = Element("g", attributes)
    group.extend(_element(mark, layer.colour) for mark in layer.marks)
    for count, element in enumerate(group, start=1):
        element.set("id", f"{element.tag}{number * 100 + count}")
    return group


def _element(mark: Mark, colour: str) -> Element:
    match mark:
        case Line():
            label = {"inkscape:label": mark.name} if mark.name else {}
            return Element("path", {"d": _path(mark.points, mark.closed), **label})
        case Arc():
            return Element("path", d=_arc(mark))
        case Circle(centre=(x, y)):
            return Element("circle", cx=_cm(x), cy=_cm(-y), r=_cm(mark.radius))
        case Solid():
            rings = " ".join(_path(ring, closed=True) for ring in mark.rings)
            return Element("path", d=rings, style=f"fill:{colour};fill-rule:evenodd;stroke:none")
        case Label():
            return _text(mark, colour)
        case Insert():
            placing = _placing(mark.at, mark.rotation) + " scale(-1,1)" * mark.mirrored
            return Element("use", {"xlink:href": f"#{mark.block.name}", "transform": placing})
        case Dimension():
            group = Element("g")
            group.extend(_element(part, colour) for part in _dimension_parts(mark))
            return group


def _text(label: Label, colour: str) -> Element:
    size = _cm(label.height / CAPITAL_HEIGHT)
    style = f"font-size:{size}px;text-anchor:middle;fill:{colour};stroke:none"
    text = Element("text", transform=_placing(label.centre, label.rotation), style=style)
    for row, line in enumerate(label.lines):
        baseline = label.height * (0.5 + LINE_PITCH * (row - (len(label.lines) - 1) / 2))
        SubElement(text, "tspan", x="0", y=_cm(baseline)).text = line
    return text


def _dimension_parts(dimension: Dimension) -> list[Mark]:
    (x, y), offset = dimension.start, dimension.offset
    length = math.dist(dimension.start, dimension.end)
    cos, sin = (dimension.end[0] - x) / length, (dimension.end[1] - y) / length

    def at(along: float, left: float) -> Point:
        return (x + along * cos - left * sin, y + along * sin + left * cos)

    angle = math.degrees(math.atan2(sin, cos))
    return [
        Line((at(0, offset), at(length, offset))),
        *(Line((at(end, 300), at(end, offset + 150))) for end in (0, length)),
        *(Line((at(end - 70, offset - 70), at(end + 70, offset + 70))) for end in (0, length)),
        Label((f"{length:.0f}",), at(length / 2, offset + 190), DIMENSION_TEXT, angle),
    ]


def _arc(arc: Arc) -> str:
    x, y = arc.centre
    start, end = (
        _point((x + arc.radius * math.cos(angle), y + arc.radius * math.sin(angle)))
        for angle in map(math.radians, (arc.start, arc.end))
    )
    radius = _cm(arc.radius)
    return f"M {start} A {radius},{radius} 0 {int(arc.end - arc.start > 180)} 0 {end}"


def _path(points: Iterable[Point], closed: bool) -> str:
    return f"M {' L '.join(map(_point, points))}{' Z' * closed}"


def _placing(at: Point, rotation: float) -> str:
    return f"translate({_point(at)})" + (f" rotate({-rotation:g})" if rotation else "")


def _point(point: Point) -> str:
    return f"{_cm(point[0])},{_cm(-point[1])}"


def _cm(millimetres: float) -> str:
    return f"{round(millimetres / 10, 2) + 0:g}"  # adding 0 turns -0.0 into 0.0
