"""From a Drawing to an SVG file."""

import json
import math
import re
from collections.abc import Iterator
from itertools import groupby
from xml.dom import minidom
from xml.etree.ElementTree import Element, SubElement, tostring

from netcore.layout.drawing import Drawing, Point, Shape, Text

from ..writing import Bounds, arrowhead_length, layer_keys, page
from . import naming
from .document import DATA, INKSCAPE, SVG, Document
from .texts import CAPITAL_HEIGHT, LINE_PITCH

_PAGE_PIXELS = 1600
_HAIRLINES_IN_AN_ARROWHEAD = 8
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HALO = "stroke:#ffffff;stroke-width:5;stroke-linejoin:round;paint-order:stroke"
"""Keeps a name readable over whatever the plan has in its place."""
_PLACEHOLDER = "floorflow's layers"


def encode(added: Drawing, beneath: Drawing | bytes) -> bytes:
    """The content of a file with `added` over another drawing, or over another SVG file."""
    if isinstance(beneath, bytes):
        before, after = _opened(beneath, layer_keys(added))
        layers = list(_layers(added, page(added), exact=True))
    else:
        bounds = page(beneath, added)
        before, after = _blank_page(bounds)
        layers = [*_layers(beneath, bounds, exact=False), *_layers(added, bounds, exact=True)]
    markup = "".join(f"{tostring(layer, encoding='unicode')}\n" for layer in layers)
    return (before + _NOT_XML.sub("\ufffd", markup) + after).encode()


def _blank_page(bounds: Bounds) -> tuple[str, str]:
    left, bottom, right, top = bounds
    width, height = right - left, top - bottom
    pixels = _PAGE_PIXELS / max(width, height)
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        f'<svg xmlns="{SVG}" width="{width * pixels:.0f}" height="{height * pixels:.0f}" '
        f'viewBox="{left} {-top} {width} {height}">\n',
        "</svg>\n",
    )


def _opened(content: bytes, layers: set[str]) -> tuple[str, str]:
    """The original without those layers, split where new ones go.

    minidom keeps its comments and namespace prefixes, which ElementTree would not.
    """
    groups = [g for g in Document(content).root.iter() if g.tag.rpartition("}")[2] == "g"]
    page = minidom.parseString(content.lstrip(b" \t\r\n"))
    for group, node in zip(groups, page.getElementsByTagNameNS("*", "g"), strict=True):
        named = naming.label(group) or naming.chosen_id(group)
        name = naming.layer_name(group) if naming.is_layer(group) else named
        if name.lower() in layers and node.parentNode:
            node.parentNode.removeChild(node)
    assert page.documentElement is not None
    page.documentElement.appendChild(page.createComment(_PLACEHOLDER))
    before, _, after = page.toxml("utf-8").decode().rpartition(f"<!--{_PLACEHOLDER}-->")
    return before, after


def _layers(drawing: Drawing, bounds: Bounds, exact: bool) -> Iterator[Element]:
    hairline = arrowhead_length(bounds) / _HAIRLINES_IN_AN_ARROWHEAD / (1 if exact else 2)
    layers: dict[str, Element] = {}

    def layer(name: str) -> Element:
        if name not in layers:
            layers[name] = Element("g", {"xmlns": SVG, "xmlns:inkscape": INKSCAPE})
            if name:
                layers[name].attrib |= {"inkscape:groupmode": "layer", "inkscape:label": name}
        return layers[name]

    for name, shapes in groupby(drawing.shapes, key=lambda shape: shape.origin.layer):
        layer(name).extend([_path(shape, hairline, exact) for shape in shapes])
    for text in drawing.texts:
        layer(text.origin.layer).append(_text(text, halo=exact))
    for colour, name in {s.stroke: s.origin.layer for s in drawing.shapes if s.arrow}.items():
        layer(name).insert(0, _marker(colour, exact))
    for group in layers.values():
        group.text = "\n"
        for child in group:
            child.tail = "\n"
        yield group


def _path(shape: Shape, hairline: float, exact: bool) -> Element:
    rings = [_commands(shape.points, shape.closed), *(_commands(h, True) for h in shape.holes)]
    # An inline style, unlike attributes, holds against the original's style sheet.
    style = [*_paint("fill", shape.fill), *_paint("stroke", shape.stroke)]
    if shape.stroke:
        style.append(f"stroke-width:{shape.stroke_width or hairline:.6g};stroke-linejoin:round")
    if shape.holes:
        style.append("fill-rule:evenodd")
    for end in ("start", "end"):
        if shape.arrow in (end, "both"):
            style.append(f"marker-{end}:url(#{_marker_id(shape.stroke, exact)})")
    path = Element("path", d=" ".join(rings), style=";".join(style))
    if name := shape.name or ("" if exact else shape.chosen_id):
        path.set("data-name", name)
    if exact or shape.data or shape.holes:
        path.set(DATA, json.dumps(dict(shape.data)))
    return path


def _commands(points: tuple[Point, ...], closed: bool) -> str:
    return "M" + " ".join(f"{float(x)},{0.0 - y}" for x, y in points) + "Z" * closed


def _paint(which: str, colour: str | None) -> Iterator[str]:
    yield f"{which}:{colour[:7] if colour else 'none'}"
    if colour and len(colour) == 9:
        yield f"{which}-opacity:{int(colour[7:], 16) / 255:.4f}"


def _marker_id(colour: str | None, exact: bool) -> str:
    return f"floorflow-{'arrow' if exact else 'pointer'}-{(colour or '#none')[1:]}"


def _marker(colour: str | None, exact: bool) -> Element:
    size = str(_HAIRLINES_IN_AN_ARROWHEAD * 3 // 4)
    marker = Element(
        "marker",
        id=_marker_id(colour, exact),
        viewBox="0 0 10 10",
        refX="9",
        refY="5",
        markerWidth=size,
        markerHeight=size,
        orient="auto-start-reverse",
    )
    style = ";".join([*_paint("fill", colour), "stroke:none"])
    SubElement(marker, "path", d="M0,1.5 10,5 0,8.5Z", style=style)
    return marker


def _text(text: Text, halo: bool) -> Element:
    """Set at 10 pixels and scaled, because browsers round font sizes that are tiny."""
    size, (x, y), lines = 10, text.centre, text.text.split("\n")
    scale = text.height / CAPITAL_HEIGHT / size
    cos, sin = (scale * part(math.radians(text.rotation)) for part in (math.cos, math.sin))
    stroke = _HALO if halo else "stroke:none"
    element = Element(
        "text",
        {"xml:space": "preserve"},
        transform=f"matrix({cos} {0.0 - sin} {sin} {cos} {float(x)} {0.0 - y})",
        style=f"font:{size}px sans-serif;text-anchor:middle;fill:#222222;{stroke}",
    )
    first = size * (CAPITAL_HEIGHT - LINE_PITCH * (len(lines) - 1)) / 2
    for index, line in enumerate(lines):
        baseline = first + index * size * LINE_PITCH
        SubElement(element, "tspan", x="0", y=f"{baseline:.6g}").text = line
    return element
