"""Small operations on arrays of vectors, group numbers and geometries."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from shapely.geometry.base import BaseGeometry

from netcore.layout.drawing import Point, Ring

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Geometries = NDArray[Any]


def numbered(keys: Sequence[object]) -> Indices:
    """Equal keys get equal numbers, counted from 0."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def components(count: int, one: Indices, other: Indices) -> Indices:
    """For each of `count` things, the number of the group that these pairs join it to."""
    graph = coo_array((np.ones(len(one), dtype=bool), (one, other)), shape=(count, count))
    return connected_components(graph, directed=False)[1].astype(np.intp)


def members(groups: Indices) -> list[Indices]:
    """The positions that hold each value."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []


def group_sum(groups: Indices, values: Floats | Mask) -> Floats:
    """For each thing, the sum over its group."""
    return np.bincount(groups, values).astype(float)[groups]


def lines_between(starts: Floats, ends: Floats) -> Geometries:
    return np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1)))


def uncrossed(lines: Geometries) -> Mask:
    """Which lines meet no earlier one that is itself kept."""
    keep = np.ones(len(lines), dtype=bool)
    for one, other in sorted(shapely.STRtree(lines).query(lines, "intersects").T.tolist()):
        if one < other and keep[one]:
            keep[other] = False
    return keep


def points_at(places: Floats | Sequence[Point]) -> Geometries:
    return np.asarray(shapely.points(np.array(places, dtype=float).reshape(-1, 2)))


def simplified(polygon: shapely.Polygon, tolerance: float) -> shapely.Polygon:
    return cast(shapely.Polygon, polygon.simplify(tolerance))


def polygons_in(geometry: BaseGeometry | Geometries) -> Geometries:
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return np.asarray(parts[(shapely.get_type_id(parts) == 3) & ~shapely.is_empty(parts)])


def rings_of(polygon: shapely.Polygon) -> list[Ring]:
    """The outline, then the holes."""
    rings = map(shapely.get_coordinates, shapely.get_rings(polygon))
    return [tuple(map(as_point, ring[:-1])) for ring in rings]


def as_point(vector: Floats) -> Point:
    return (float(vector[0]), float(vector[1]))


def norm(vectors: Floats) -> Floats:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def dot(one: Floats, other: Floats) -> Floats:
    return one[..., 0] * other[..., 0] + one[..., 1] * other[..., 1]


def cross(one: Floats, other: Floats) -> Floats:
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]


def left_of(vectors: Floats) -> Floats:
    return np.stack([-vectors[..., 1], vectors[..., 0]], axis=-1)
