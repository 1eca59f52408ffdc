"""Cutting a drawing to the part that a clipped insert or group shows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from netcore.layout.drawing import Point, Ring, Shape, Text

from .flattening import is_finite

OVERHANG = 1e-4
"""A shape that sticks out by this share of the window's size is whole: the rest is rounding."""


class Window:
    """The union of some areas, each given as an outline and its holes."""

    def __init__(self, areas: Iterable[tuple[Ring, tuple[Ring, ...]]]) -> None:
        sound = [(ring, holes) for ring, holes in areas if len(ring) > 2 and is_finite(ring)]
        self.region = shapely.union_all([_area(ring, holes) for ring, holes in sound])
        self._lenient = self.region.buffer(OVERHANG * self.region.area**0.5, join_style="mitre")
        shapely.prepare(self._lenient)

    def shows(self, text: Text) -> bool:
        return bool(shapely.intersects_xy(self._lenient, *text.centre))

    def cut(self, shape: Shape) -> list[Shape]:
        line = shapely.LineString([*shape.points, shape.points[0 if shape.closed else -1]])
        if self._lenient.covers(line):
            return [shape]
        if shape.closed and (shape.fill or shape.hatch):
            seen = _area(shape.points, shape.holes).intersection(self.region)
            return [
                replace(shape, points=_ring(part.exterior), holes=tuple(map(_ring, part.interiors)))
                for part in _parts(seen, "Polygon")
            ]
        pieces = shapely.MultiLineString(_parts(line.intersection(self.region), "LineString"))
        return [
            replace(shape, points=_points(part), closed=False, holes=(), fill=None)
            for part in _parts(shapely.line_merge(pieces, directed=True), "LineString")
        ]


def _area(ring: Ring, holes: tuple[Ring, ...]) -> BaseGeometry:
    if len(ring) < 3:
        return shapely.Polygon()
    polygon = shapely.Polygon(ring, [hole for hole in holes if len(hole) > 2])
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


def _parts(geometry: Any, kind: str) -> list[Any]:
    return [p for p in shapely.get_parts(geometry) if p.geom_type == kind and not p.is_empty]


def _points(line: shapely.LineString) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in line.coords)


def _ring(ring: shapely.LinearRing) -> Ring:
    return _points(ring)[:-1]
