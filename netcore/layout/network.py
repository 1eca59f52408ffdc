"""The parts of a network. Lengths are metres."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, pairwise
from typing import Literal

import numpy as np
import shapely
from numpy.typing import NDArray

from netcore.layout.drawing import Origin, Point, Ring

Geometries = NDArray[np.object_]
Indices = NDArray[np.intp]

SNAP = 0.1
"""Metres by which a line may miss a node or another line and still join it.

It forgives a click without object snap, and is less than the wall between two rooms.
"""

EXACT = 0.001
"""Metres within which two points are the same: what rounding in a saved file can move them."""


@dataclass(frozen=True)
class Node:
    """A place. A junction's polygon is a single point."""

    name: str
    polygon: Ring
    holes: tuple[Ring, ...] = ()
    label: str = ""
    """The text written in the room."""
    kind: Literal["room", "entrance", "junction"] = "room"
    named: bool = True
    """False if the name was made up for want of one in the drawing."""
    clearance: float = 0.0
    """How far routes keep from the outline, where there is room."""
    origin: Origin = Origin()

    @cached_property
    def shape(self) -> shapely.Polygon | shapely.Point:
        if len(self.polygon) < 3:
            return shapely.Point(self.polygon[0])
        return shapely.Polygon(self.polygon, self.holes)

    @cached_property
    def centre(self) -> Point:
        """Where trips start and end: the centroid, or a point well inside if that is outside."""
        if isinstance(self.shape, shapely.Point):
            return self.polygon[0]
        point = self.shape.centroid
        if not self.shape.contains(point):
            x, y = shapely.maximum_inscribed_circle(self.shape).coords[0]
            return (x, y)
        return (point.x, point.y)


@dataclass(frozen=True)
class Segment:
    """A way between two nodes. Its first point is in or on `start`, its last in or on `end`."""

    start: str
    end: str
    points: tuple[Point, ...]
    one_way: bool = False
    """Only from start to end."""
    kind: Literal["path", "door"] = "path"
    width: float | None = None
    """The clear width, where it is known."""
    name: str = ""
    origin: Origin = Origin()

    @cached_property
    def length(self) -> float:
        return sum(math.dist(a, b) for a, b in pairwise(self.points))


def lines_of(strokes: Sequence[Sequence[Point]]) -> Geometries:
    """A LineString for each sequence of two or more points, built in one call."""
    points, owners = _stacked(strokes)
    return np.asarray(shapely.linestrings(points, indices=owners), dtype=object)


def polygons_of(rings: Sequence[Ring]) -> Geometries:
    """A Polygon for each ring of three or more points, built in one call."""
    if not rings:
        return np.empty(0, dtype=object)
    points, owners = _stacked(rings)
    return np.asarray(shapely.polygons(shapely.linearrings(points, indices=owners)), dtype=object)


def shapes_of(nodes: Sequence[Node]) -> Geometries:
    """Every node's `shape`, many times faster than asking each."""
    is_point = np.array([len(node.polygon) < 3 for node in nodes], dtype=bool)
    has_holes = np.array([bool(node.holes) for node in nodes], dtype=bool) & ~is_point
    is_plain = ~is_point & ~has_holes
    shapes = np.empty(len(nodes), dtype=object)
    points = [node.polygon[0] for node in compress(nodes, is_point)]
    shapes[is_point] = shapely.points(np.reshape(points, (-1, 2)))
    shapes[is_plain] = polygons_of([node.polygon for node in compress(nodes, is_plain)])
    shapes[has_holes] = [node.shape for node in compress(nodes, has_holes)]
    return shapes


def _stacked(strokes: Sequence[Sequence[Point]]) -> tuple[NDArray[np.float64], Indices]:
    points = np.fromiter(chain.from_iterable(chain.from_iterable(strokes)), dtype=float)
    counts = np.fromiter(map(len, strokes), dtype=np.intp)
    return points.reshape(-1, 2), np.repeat(np.arange(len(strokes)), counts)
