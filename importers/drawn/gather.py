"""Sorting the chosen shapes into outlines, which will be nodes, and lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from netcore.layout.drawing import Drawing, Shape
from netcore.layout.findings import Finding
from netcore.layout.network import EXACT, SNAP, lines_of

from ..arrays import points_at
from ..writeback.marks import is_written
from .arrowheads import directed_lines
from .layers import Choice
from .loops import closed_loops
from .outlines import as_blocks, closed_outlines, without_doubles
from .parts import NOWHERE, Line, Outline, ends_of, geometries, holders


@dataclass(frozen=True)
class Gathered:
    outlines: list[Outline] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    dots: list[int] = field(default_factory=list)
    """Shapes with no length."""
    repairs: dict[int, Finding] = field(default_factory=dict)

    def __add__(self, other: "Gathered") -> "Gathered":
        return Gathered(
            self.outlines + other.outlines,
            self.lines + other.lines,
            self.dots + other.dots,
            self.repairs | other.repairs,
        )


def gather(drawing: Drawing, choice: Choice) -> Gathered:
    shapes = drawing.shapes
    strokes = _strokes(shapes, choice.anything + choice.ways)
    ways = set(choice.ways)
    on_ways = Gathered(
        [outline for outline in strokes.outlines if _is_ring_road(shapes, outline, ways)],
        [line for line in strokes.lines if line.parts[0] in ways],
    )
    rings = {outline.parts for outline in on_ways.outlines}
    rest = replace(
        strokes,
        outlines=[outline for outline in strokes.outlines if outline.parts not in rings],
        lines=[line for line in strokes.lines if line.parts[0] not in ways],
    )
    core = _assembled(drawing, rest)
    doors = [_strokes(shapes, layer) for layer in choice.doors if _is_plain(shapes, layer)]
    reaching = core.lines + on_ways.lines + [line for layer in doors for line in layer.lines]
    for layer in choice.rooms:
        rooms = _assembled(drawing, _strokes(shapes, layer))
        if _are_reached(rooms.outlines, core.outlines, reaching):
            core += Gathered(rooms.outlines, repairs=rooms.repairs)
    if core.outlines:
        ring_roads = [Line((*o.ring, o.ring[0]), False, o.parts) for o in on_ways.outlines]
        core += Gathered(lines=on_ways.lines + ring_roads)
    else:  # a layer called "routes" holds the nodes too
        core = _assembled(drawing, strokes)
    attached = [layer for layer in doors if _are_attached(layer.lines, core)]
    return sum((Gathered(lines=layer.lines, dots=layer.dots) for layer in attached), core)


def _strokes(shapes: Sequence[Shape], indices: list[int]) -> Gathered:
    """Closed shapes and directed lines, without arrowheads."""
    closed, strokes, dots = [], [], []
    for index in indices:
        shape = shapes[index]
        if shape.closed and len(shape.points) > 2:
            closed.append(index)
        elif _is_dot(shape):
            dots.append(index)
        else:
            strokes.append(index)
    lines, heads = directed_lines(shapes, strokes, closed)
    outlines, repairs = closed_outlines(shapes, [index for index in closed if index not in heads])
    return Gathered(outlines, lines, dots, repairs)


def _is_dot(shape: Shape) -> bool:
    first = shape.points[0]
    if is_written(shape):
        return len(shape.points) < 2
    return all(math.dist(first, point) < EXACT for point in reversed(shape.points))


def _is_ring_road(shapes: Sequence[Shape], outline: Outline, ways: set[int]) -> bool:
    shape = shapes[outline.parts[0]]
    return outline.parts[0] in ways and not (shape.name or shape.chosen_id or shape.block)


def _assembled(drawing: Drawing, strokes: Gathered) -> Gathered:
    """With loose sides, doubles and the pieces of blocks each put together as one outline."""
    shapes = drawing.shapes
    written = [line for line in strokes.lines if is_written(shapes[line.parts[0]])]
    drawn = [line for line in strokes.lines if not is_written(shapes[line.parts[0]])]
    labels = points_at([text.centre for text in drawing.texts if not text.role])
    loops, lines = closed_loops(drawn, strokes.outlines, labels)
    outlines, lines = as_blocks(shapes, strokes.outlines + loops, lines)
    return replace(strokes, outlines=without_doubles(shapes, outlines), lines=written + lines)


def _is_plain(shapes: Sequence[Shape], layer: list[int]) -> bool:
    """An architect's doors are swings, leaves and blocks. A network's are bare lines."""
    fancy = sum(shapes[i].curved or shapes[i].closed or bool(shapes[i].block) for i in layer)
    return fancy <= len(layer) / 10


def _are_reached(rooms: list[Outline], nodes: list[Outline], lines: list[Line]) -> bool:
    """Do most of the rooms hold an end that would otherwise be in no node?"""
    ends = points_at(ends_of(lines))
    stray = ends[holders(geometries(nodes), ends) == NOWHERE]
    reached = shapely.STRtree(geometries(rooms)).query(stray, "dwithin", SNAP)[1]
    return 2 * len(np.unique(reached)) >= len(rooms)


def _are_attached(doors: list[Line], network: Gathered) -> bool:
    """Do most of the lines start from a line of the network, or run between two of its nodes?"""
    ends = points_at(ends_of(doors))
    held = holders(geometries(network.outlines), ends).reshape(-1, 2)
    attached = (held != NOWHERE).all(axis=1) & (held[:, 0] != held[:, 1])
    ways = shapely.STRtree(lines_of([line.points for line in network.lines]))
    attached[ways.query(ends, "dwithin", SNAP)[0] // 2] = True
    return 2 * int(attached.sum()) > len(doors)
