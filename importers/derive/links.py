"""Segments: through doorways, and across the borders within an open space."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from netcore.layout.drawing import Point
from netcore.layout.network import Node, Segment

from ..arrays import Floats, as_point, left_of, lines_between, norm, rings_of
from .doorways import Doorway
from .rooms import Room
from .tolerances import HAIRLINE_GAP, JAMB_REACH, NARROWEST_PASSAGE

INSET = 0.02
"""How far a segment's end lies inside its node."""

PORCH_DEPTH = 1.0
"""Of the node outside an entrance."""

CROSSING_PITCH = 2.0
"""Between the places where routes cross a border in an open space."""


@dataclass(frozen=True)
class Side:
    """Where one comes out of a doorway."""

    area: int
    point: Point


class Areas:
    """Polygons that do not overlap, to look things up in."""

    def __init__(self, polygons: Sequence[shapely.Polygon]) -> None:
        self._tree = shapely.STRtree(polygons)
        shapely.prepare(self._tree.geometries)

    def sides(self, doorway: Doorway) -> tuple[Side | None, Side | None]:
        """The areas before and behind a doorway."""
        reach = doorway.depth / 2 + JAMB_REACH
        return (
            self.first_from(doorway.centre, -doorway.across, reach),
            self.first_from(doorway.centre, doorway.across, reach),
        )

    def first_from(self, origin: Floats, direction: Floats, reach: float) -> Side | None:
        steps = np.arange(INSET / 2, reach, INSET / 2)
        points = origin + np.outer(steps, direction)
        ray = lines_between(points[:1], points[-1:])[0]
        hits = []
        for area in self._tree.query(ray).tolist():
            inside = np.flatnonzero(shapely.contains_xy(self._tree.geometries[area], *points.T))
            if len(inside):
                hits.append((inside[0], area, inside[min(1, len(inside) - 1)]))
        if not hits:
            return None
        _, area, step = min(hits)
        return Side(area, as_point(points[step]))


def door_segment(doorway: Doorway, start: Side, end: Side) -> Segment:
    return Segment(
        str(start.area),
        str(end.area),
        (start.point, end.point),
        kind="door",
        width=round(doorway.width, 3),
        origin=doorway.origin,
    )


def entrance(doorway: Doorway, outside: Point, outdoors: shapely.Polygon) -> Node:
    """A patch of ground in front of a door, which holds the point `outside`."""
    outward = np.subtract(outside, doorway.centre)
    outward /= norm(outward)
    base, half = outside - outward * INSET, left_of(outward) * doorway.width / 2
    far = base + outward * PORCH_DEPTH
    patch = shapely.Polygon([base - half, far - half, far + half, base + half])
    if not outdoors.covers(patch):
        parts = shapely.get_parts(patch.intersection(outdoors))
        patch = min(parts, key=shapely.Point(outside).distance)
    return Node("Entrance", rings_of(patch)[0], kind="entrance", named=False, origin=doorway.origin)


def crossings(rooms: Sequence[Room], areas: Areas) -> Iterator[Segment]:
    """Short paths over the borders between rooms that share a space."""
    outlines = np.array([room.outline for room in rooms], dtype=object)
    pairs = shapely.STRtree(outlines).query(outlines, "dwithin", distance=HAIRLINE_GAP / 5)
    for one, other in sorted(pairs.T.tolist()):
        if one < other and rooms[one].space == rooms[other].space:
            for point, across in _along_border(outlines[one], outlines[other]):
                start = areas.first_from(point, across, 2 * INSET)
                end = areas.first_from(point, -across, 2 * INSET)
                if start and end and {start.area, end.area} == {one, other}:
                    yield Segment(str(start.area), str(end.area), (start.point, end.point))


def _along_border(one: shapely.Polygon, other: shapely.Polygon) -> Iterator[tuple[Floats, Floats]]:
    """Evenly spaced points on the shared outline, each with the direction across it."""
    shared = one.boundary.intersection(other.buffer(HAIRLINE_GAP / 4, join_style="mitre"))
    for line in shapely.get_parts(shapely.line_merge(shared)):
        if line.length < NARROWEST_PASSAGE / 2:
            continue
        count = math.ceil(line.length / CROSSING_PITCH)
        for along in (np.arange(count) + 0.5) * line.length / count:
            before, point, after = shapely.get_coordinates(
                shapely.line_interpolate_point(line, [along - INSET, along, along + INSET])
            )
            yield point, left_of(after - before) / norm(after - before)
