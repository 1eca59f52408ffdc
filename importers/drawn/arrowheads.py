"""Arrowheads that are drawn as shapes of their own: a triangle, a V, or two short strokes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely

from netcore.layout.drawing import Point, Ring, Shape
from netcore.layout.network import EXACT, SNAP, lines_of, polygons_of

from ..arrays import points_at
from ..writeback.marks import is_written
from .parts import NOWHERE, Line, clusters, ends_of, holders

LONGEST = 2.5
"""Metres. A longer side belongs to a room or a route."""
SHARE = 0.5
"""Nor is an arrowhead's side longer than this share of its line."""
ASKEW = math.radians(15)
"""How far an arrowhead may point away from its line, which may be a curve."""
WIDEST = math.radians(125)
"""The greatest angle at the tip."""
CROWD = 12
"""Ends at one point. Among more, two short strokes are no arrowhead that anyone could see."""


@dataclass(frozen=True, slots=True)
class _Head:
    corners: tuple[Point, Point, Point]
    parts: tuple[int, ...]
    solid: bool
    """Any corner of a triangle may be its tip. That of a V is the middle one."""


def directed_lines(
    shapes: Sequence[Shape], strokes: list[int], closed: list[int]
) -> tuple[list[Line], set[int]]:
    """The strokes as lines that run the way they point, and the shapes that were arrowheads."""
    lines = [Line(shapes[index].points, False, (index,)) for index in strokes]
    heads = [*_whole_heads(shapes, [*strokes, *closed]), *_barbed_heads(shapes, lines)]
    heads = _without_forks(heads, [shapes[index].points for index in closed])
    pointed = dict(_pointed_ends(lines, heads))
    used = {part for _, head in pointed.values() for part in head.parts}
    directed = [
        _directed(line, shapes[line.parts[0]].arrow, pointed.get(2 * i), pointed.get(2 * i + 1))
        for i, line in enumerate(lines)
        if line.parts[0] not in used
    ]
    return directed, used


def _directed(
    line: Line, arrow: str, first: tuple[Point, _Head] | None, last: tuple[Point, _Head] | None
) -> Line:
    if not (arrow or first or last):
        return line
    points, parts = line.points, line.parts
    if first:
        points, parts = _to_tip(points[::-1], first[0])[::-1], parts + first[1].parts
    if last:
        points, parts = _to_tip(points, last[0]), parts + last[1].parts
    backwards = bool(first) or arrow in {"start", "both"}
    forwards = bool(last) or arrow in {"end", "both"}
    return Line(
        points[::-1] if backwards and not forwards else points, backwards != forwards, parts
    )


def _to_tip(points: tuple[Point, ...], tip: Point) -> tuple[Point, ...]:
    """A line often stops at the base of its arrowhead, and only the tip reaches the node."""
    is_beyond = math.dist(points[-2], tip) > math.dist(points[-2], points[-1]) + EXACT
    return (*points, tip) if is_beyond else points


def _whole_heads(shapes: Sequence[Shape], indices: list[int]) -> Iterator[_Head]:
    for index in indices:
        shape = shapes[index]
        points = shape.points
        if not 3 <= len(points) <= 4 or math.dist(points[0], points[1]) > LONGEST:
            continue
        solid = shape.closed or points[0] == points[-1]
        if (solid and shape.name and not shape.block) or is_written(shape):
            continue
        if len(points) == 4 and solid:
            points = _without_notch(points)
        if len(points) == 3:
            yield _Head((points[0], points[1], points[2]), (index,), solid)


def _without_notch(points: tuple[Point, ...]) -> tuple[Point, ...]:
    """The three outer corners of a dart, or all four of anything else."""
    turns = []
    for at, (x, y) in enumerate(points):
        (ax, ay), (bx, by) = points[at - 1], points[(at + 1) % 4]
        turns.append((x - ax) * (by - y) > (y - ay) * (bx - x))
    if len(distinct := tuple(dict.fromkeys(points))) == 3:
        return distinct
    usual = sum(turns) > 2
    return tuple(point for point, turn in zip(points, turns, strict=True) if turn == usual)


def _barbed_heads(shapes: Sequence[Shape], lines: list[Line]) -> Iterator[_Head]:
    """Pairs of short strokes from the end of a line, which lead nowhere or close in a triangle."""
    ends = ends_of(lines)
    meeting = clusters(ends, EXACT)
    crowd = np.bincount(meeting)[meeting]
    far = np.arange(len(ends)) ^ 1
    is_short = np.hypot(*(ends - ends[far]).T) <= LONGEST
    bases = {
        (meeting[end], meeting[end ^ 1]): lines[end // 2].parts
        for end in np.flatnonzero(is_short & (crowd == 2) & (crowd[far] == 2)).tolist()
    }
    barbs = defaultdict(list)
    for end in np.flatnonzero(
        is_short & (crowd >= 3) & (crowd <= CROWD) & (crowd[far] <= 2)
    ).tolist():
        line = lines[end // 2]
        if len(line.points) == 2 and not is_written(shapes[line.parts[0]]):
            barbs[meeting[end]].append(end ^ 1)
    for a, b in (pair for group in barbs.values() for pair in combinations(group, 2)):
        base = bases.get((meeting[a], meeting[b]), ())
        if base or crowd[a] == crowd[b] == 1:
            left, right = lines[a // 2], lines[b // 2]
            corners = (left.points[a % 2], left.points[1 - a % 2], right.points[b % 2])
            yield _Head(corners, left.parts + right.parts + base, solid=False)


def _without_forks(heads: list[_Head], outlines: list[Ring]) -> list[_Head]:
    """A V whose arms end in two different nodes is a route."""
    if all(head.solid for head in heads):
        return heads
    arms = points_at([corner for head in heads for corner in head.corners[::2]])
    held = holders(shapely.make_valid(polygons_of(outlines)), arms).reshape(-1, 2)
    is_fork = (held != NOWHERE).all(axis=1) & (held[:, 0] != held[:, 1])
    return [head for head, fork in zip(heads, is_fork, strict=True) if head.solid or not fork]


def _pointed_ends(
    lines: list[Line], heads: list[_Head]
) -> Iterator[tuple[int, tuple[Point, _Head]]]:
    """The ends that have an arrowhead, each with its tip."""
    if not heads:
        return
    hulls = shapely.convex_hull(lines_of([head.corners for head in heads]))
    near = shapely.STRtree(hulls).query(points_at(ends_of(lines)), "dwithin", SNAP)
    for end, number in near.T.tolist():
        line, head = lines[end // 2], heads[number]
        points = line.points if end % 2 else line.points[::-1]
        if line.parts[0] not in head.parts and (tip := _tip(head, points)):
            yield end, (tip, head)


def _tip(head: _Head, points: tuple[Point, ...]) -> Point | None:
    """The corner that points on along the line that ends in the head, if one does."""
    corners = [complex(*corner) for corner in head.corners]
    side = max(abs(a - b) for a, b in combinations(corners, 2))
    path = [complex(*point) for point in points]
    heading = next((path[-1] - p for p in path[::-1] if abs(path[-1] - p) > side / 2), 0j)
    if not heading or side > min(LONGEST, SHARE * shapely.LineString(points).length):
        return None
    for at in range(3) if head.solid else [1]:
        left, right = corners[at] - corners[at - 1], corners[at] - corners[at - 2]
        if not left or not right or not 0.75 < abs(left / right) < 1.33:
            continue
        axis = left + right
        on_axis = axis and abs(((path[-1] - corners[at]) / axis).imag) < 0.1
        if (
            on_axis
            and abs(np.angle(left / right)) < WIDEST
            and abs(np.angle(axis / heading)) < ASKEW
        ):
            return head.corners[at]
    return None
