"""The parts of a network. Lengths are metres."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import shapely

from netcore.layout.drawing import Origin, Point, Ring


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
