"""A layout's network as shapes on layers of its own, which read back as the same network."""

from dataclasses import replace

import numpy as np
import shapely

from netcore.layout.drawing import Drawing, Origin, Shape
from netcore.layout.layout import Layout
from netcore.layout.network import Node, Segment, shapes_of

from . import marks
from .names import names_in
from .stamp import stamp_of

JUNCTION_MARK = 0.08
"""Metres from a junction to the corners of the diamond that shows it."""
PEN_WIDTH = 0.05
LETTERS_ACROSS = 14
"""How many heights of a name's letters span a usual room."""

NODE_COLOUR, PATH_COLOUR, DOOR_COLOUR = "#2f6fd0", "#e0632b", "#12996b"


def overlay(layout: Layout) -> Drawing:
    """In the unit of the layout's drawing."""
    nodes = {node.name: node for node in layout.nodes}
    rooms = [node for node in layout.nodes if len(node.polygon) > 2]
    height = (
        float(np.sqrt(np.median(shapely.area(shapes_of(rooms))))) / LETTERS_ACROSS
        if rooms
        else 0.25
    )
    stamp = stamp_of(layout, _pen(marks.SCALE, NODE_COLOUR), height)
    shapes = (
        *map(_outline, layout.nodes),
        *(_line(segment, nodes[segment.start], nodes[segment.end]) for segment in layout.segments),
        *stamp.shapes,
    )
    names = names_in(rooms, height, layout.backdrop)
    source = layout.source
    unit = source.metres_per_unit if source.scale_known else None
    return Drawing(shapes, (*names, *stamp.texts), unit).scaled(1 / source.metres_per_unit)


def beneath(layout: Layout) -> Drawing:
    """The backdrop in its own unit, without an earlier overlay."""
    backdrop, source = layout.backdrop, layout.source
    return Drawing(
        tuple(shape for shape in backdrop.shapes if not marks.layer_of(shape.groups)),
        tuple(text for text in backdrop.texts if not marks.layer_of(text.groups)),
        source.metres_per_unit if source.scale_known else None,
    ).scaled(1 / source.metres_per_unit)


def _pen(layer: str, colour: str) -> Shape:
    return Shape((), origin=Origin(layer), groups=(layer,), stroke=colour, stroke_width=PEN_WIDTH)


def _outline(node: Node) -> Shape:
    points, kind = node.polygon, node.kind
    if len(points) < 3:
        (x, y), size, kind = points[0], JUNCTION_MARK, "junction"
        points = ((x - size, y), (x, y - size), (x + size, y), (x, y + size))
    facts = {
        "kind": kind,
        "name": node.name,
        "label": node.label,
        "made-up": "" if node.named else "yes",
        "clearance": repr(node.clearance) if node.clearance else "",
    }
    data = {key: fact for key, fact in facts.items() if fact}
    pen = _pen(marks.NODES, NODE_COLOUR)
    return replace(pen, points=points, closed=True, holes=node.holes, name=node.name, data=data)


def _line(segment: Segment, start: Node, end: Node) -> Shape:
    data = {
        "kind": segment.kind,
        "from": start.name,
        "from-at": marks.format_offset(segment.points[0], start.polygon),
        "to": end.name,
        "to-at": marks.format_offset(segment.points[-1], end.polygon),
    }
    if segment.width is not None:
        data["width"] = repr(segment.width)
    return replace(
        _pen(marks.SEGMENTS, DOOR_COLOUR if segment.kind == "door" else PATH_COLOUR),
        points=segment.points,
        name=segment.name,
        arrow="end" if segment.one_way else "",
        data=data,
    )
