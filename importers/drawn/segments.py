"""Segments from joined lines, and the report on those that were repaired or left out."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely

from netcore.layout.drawing import Point, Shape
from netcore.layout.findings import Finding, counted
from netcore.layout.network import EXACT, SNAP, Geometries, Node, Segment

from ..arrays import points_at
from ..writeback import marks
from .joins import Joins
from .parts import NOWHERE, Line, ends_of


def cut_segments(
    shapes: Sequence[Shape], lines: list[Line], joins: Joins
) -> Iterator[tuple[int, Segment]]:
    """Each segment with the number of its line. Ends are named by their place's index."""
    places = joins.places.reshape(-1, 2).tolist()
    targets = joins.targets.reshape(-1, 4).tolist()
    for number, line in enumerate(lines):
        shape = shapes[line.parts[0]]
        cuts = joins.cuts.get(number, [])
        stops = [places[number][0], *(place for _, place in cuts), places[number][1]]
        pieces = _pieces(_carried_on(line.points, targets[number]), line.points[0], cuts)
        for (start, end), points in zip(pairwise(stops), pieces, strict=True):
            if NOWHERE not in (start, end) and start != end:
                yield number, _segment(shape, str(start), str(end), points, line.one_way)


def _segment(
    shape: Shape, start: str, end: str, points: tuple[Point, ...], one_way: bool
) -> Segment:
    if not marks.is_written(shape):
        name = shape.name or shape.chosen_id
        return Segment(start, end, points, one_way, name=name, origin=shape.origin)
    width = marks.number(shape.data, "width")
    is_door = shape.data["kind"] == "door"
    return Segment(
        start, end, points, one_way, "door" if is_door else "path", width, shape.name, shape.origin
    )


def _carried_on(points: tuple[Point, ...], targets: list[float]) -> tuple[Point, ...]:
    first, last = (targets[0], targets[1]), (targets[2], targets[3])
    if math.dist(first, points[0]) > EXACT:
        points = (first, *points)
    return (*points, last) if math.dist(last, points[-1]) > EXACT else points


def _pieces(
    points: tuple[Point, ...], drawn_start: Point, cuts: list[tuple[float, int]]
) -> Iterator[tuple[Point, ...]]:
    """The line in pieces, cut at distances from where it started as drawn."""
    if not cuts:
        yield points
        return
    corners = np.array(points)
    along = np.append(0, np.cumsum(np.hypot(*np.diff(corners, axis=0).T)))
    along -= math.dist(points[0], drawn_start)
    stops = np.array([along[0], *(distance for distance, _ in cuts), along[-1]])
    xs, ys = (np.interp(stops, along, column).tolist() for column in corners.T)
    after = np.searchsorted(along, stops + EXACT).tolist()
    before = np.searchsorted(along, stops - EXACT).tolist()
    for a, b in pairwise(range(len(stops))):
        yield ((xs[a], ys[a]), *points[after[a] : before[b]], (xs[b], ys[b]))


def loose_ends(
    shapes: Sequence[Shape],
    lines: list[Line],
    joins: Joins,
    nodes: Sequence[Node],
    areas: Geometries,
) -> Iterator[Finding]:
    """`nodes` are in the order of their places, and `areas` are those that were drawn."""
    loose = np.flatnonzero(joins.places == NOWHERE)
    if not len(loose) or not len(areas):
        return
    points = joins.targets[loose]
    rooms = np.flatnonzero(shapely.area(areas) > 0) if shapely.area(areas).any() else np.array([0])
    (_, nearest), gaps = shapely.STRtree(areas[rooms]).query_nearest(
        points_at(points), all_matches=False, return_distance=True
    )
    for end, (x, y), room, gap in zip(loose, points.tolist(), rooms[nearest], gaps, strict=True):
        shape, name = shapes[lines[end // 2].parts[0]], nodes[room].name
        home = joins.places[end ^ 1]
        words = (
            f"The line '{shape.name or shape.chosen_id}'"
            if shape.name or shape.chosen_id
            else "A line"
        )
        words += "" if home == NOWHERE else f" from '{nodes[home].name}'"
        goal = "a node" if home == room else f"'{name}'"
        yield Finding(
            "error",
            "loose-end",
            f"{words} ends in no node. The nearest is '{name}', {gap:.2f} m away.",
            f"Extend it into {goal} or to another line, or delete it.",
            x,
            y,
            shape.origin,
        )


def closed_gaps(
    shapes: Sequence[Shape], lines: list[Line], joins: Joins, nodes: Sequence[Node]
) -> Iterator[Finding]:
    ends = ends_of(lines)
    gaps = np.hypot(*(ends - joins.targets).T)
    for end in np.flatnonzero(gaps > EXACT).tolist():
        x, y = ends[end].tolist()
        yield Finding(
            "info",
            "gap-closed",
            f"A line ends {gaps[end]:.3f} m from '{nodes[joins.places[end]].name}', "
            "and was joined to it.",
            f"If they should stay apart, leave more than {SNAP} m between them.",
            x,
            y,
            shapes[lines[end // 2].parts[0]].origin,
        )


def ignored_lines(shapes: Sequence[Shape], ignored: list[Line]) -> Iterator[Finding]:
    """One note for each layer, since routes drawn within a corridor can run to hundreds."""
    layers = defaultdict(list)
    for line in ignored:
        layers[shapes[line.parts[0]].origin.layer].append(line)
    for first, *others in layers.values():
        yield Finding(
            "info",
            "ignored-line",
            f"Ignored {counted(1 + len(others), 'line')} with both ends in one node.",
            "Movement inside a node needs no lines. To join two nodes, end the line in the other.",
            *first.points[0],
            shapes[first.parts[0]].origin,
        )


def zero_length(shape: Shape) -> Finding:
    message = "A line has no length, and was ignored."
    fix = "Delete it, or draw it from one node to another."
    return Finding("warning", "zero-length-segment", message, fix, *shape.points[0], shape.origin)
