"""A drawing's shapes as arrays, so that the steps can ask about all of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, cast

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from shapely.geometry.base import BaseGeometry

from netcore.layout.drawing import Point, Ring, Shape

from .hints import hint_of
from .tolerances import THICKEST_WALL, THINNEST_WALL

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Geometries = NDArray[Any]

PARALLEL = 0.06
"""The sine of the largest angle between lines that are meant to be parallel."""


@dataclass(frozen=True)
class Edges:
    """Straight pieces, each with the index of the shape that it belongs to."""

    start: Floats
    end: Floats
    owner: Indices

    def __len__(self) -> int:
        return len(self.owner)

    def __getitem__(self, chosen: Mask | Indices) -> "Edges":
        return Edges(self.start[chosen], self.end[chosen], self.owner[chosen])

    @cached_property
    def length(self) -> Floats:
        return norm(self.end - self.start)

    @cached_property
    def direction(self) -> Floats:
        return (self.end - self.start) / self.length[:, None]

    @cached_property
    def middle(self) -> Floats:
        return (self.start + self.end) / 2

    @cached_property
    def lines(self) -> Geometries:
        return lines_between(self.start, self.end)

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.lines)

    def distance(self, points: Floats, limit: float) -> Floats:
        """From each point to the nearest edge; `limit` if that is further."""
        result = np.full(len(points), limit)
        asked, edge = self.around(points, limit)
        np.minimum.at(result, asked, norm(self.foot(edge, points[asked]) - points[asked]))
        return result

    def reaches(self, points: Floats, limit: float) -> Mask:
        return self.distance(points, limit) < limit

    def near(self, points: Floats, reach: float) -> tuple[Indices, Indices]:
        """Pairs of a point and an edge that is within reach of it."""
        asked, edge = self.around(points, reach)
        within = norm(self.foot(edge, points[asked]) - points[asked]) < reach
        return asked[within], edge[within]

    def around(self, points: Floats, reach: float | Floats) -> tuple[Indices, Indices]:
        """Pairs of a point and an edge that may be within reach of it."""
        x, y = points.T
        asked, edge = self.tree.query(shapely.box(x - reach, y - reach, x + reach, y + reach))
        return asked, edge

    def foot(self, edge: Indices, points: Floats) -> Floats:
        """The nearest point on each edge to the matching point."""
        along = dot(points - self.start[edge], self.direction[edge]).clip(0, self.length[edge])
        return np.asarray(self.start[edge] + along[:, None] * self.direction[edge])

    def cast(self, origins: Floats, directions: Floats, limit: float) -> tuple[Floats, Indices]:
        """How far each ray goes and which edge stops it; infinity and -1 if none does."""
        ray, edge = self.tree.query(lines_between(origins, origins + directions * limit))
        slant = cross(directions[ray], self.direction[edge])
        slant[np.abs(slant) < 1e-9] = np.nan
        offset = self.start[edge] - origins[ray]
        far = cross(offset, self.direction[edge]) / slant
        along = cross(offset, directions[ray]) / slant
        hit = (far >= 0) & (far <= limit) & (along > -1e-6) & (along < self.length[edge] + 1e-6)
        order = np.flatnonzero(hit)[np.argsort(far[hit], kind="stable")]
        nearest = order[np.unique(ray[order], return_index=True)[1]]
        distances, stops = np.full(len(origins), np.inf), np.full(len(origins), -1)
        distances[ray[nearest]], stops[ray[nearest]] = far[nearest], edge[nearest]
        return distances, stops

    def paired(self, kinds: Indices, widest: float = THICKEST_WALL) -> Mask:
        """Which edges have another of their kind alongside, as the two faces of a wall do."""
        result = np.zeros(len(self), dtype=bool)
        for share in (0.25, 0.5, 0.75):
            points = self.start + (self.end - self.start) * share
            across = left_of(self.direction) * widest
            one, other = self.tree.query(lines_between(points - across, points + across))
            keep = (kinds[one] == kinds[other]) & self.parallel(one, self.direction[other])
            one, other = one[keep], other[keep]
            offset = self.foot(other, points[one]) - points[one]
            abreast = np.abs(dot(offset, self.direction[one])) < THINNEST_WALL
            apart = norm(offset)
            result[one[abreast & (apart >= THINNEST_WALL) & (apart <= widest)]] = True
        return result

    def parallel(self, edge: Indices, directions: Floats) -> Mask:
        return np.abs(cross(self.direction[edge], directions)) < PARALLEL


class Ink:
    """Shapes, with one entry per shape in every array but `edges`."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes = list(shapes)
        rings = [
            (index, (*ring, ring[0]) if shape.closed or is_painted(shape) else ring)
            for index, shape in enumerate(shapes)
            for ring in (shape.points, *shape.holes)
            if len(ring) > 1
        ]
        self.edges = edges_along([ring for _, ring in rings], [index for index, _ in rings])

    def __len__(self) -> int:
        return len(self.shapes)

    def shapes_in(self, chosen: Mask) -> list[Shape]:
        return [self.shapes[index] for index in np.flatnonzero(chosen)]

    def edges_of(self, chosen: Mask) -> Edges:
        return self.edges[chosen[self.edges.owner]]

    def total(self, edges: Edges) -> Floats:
        """The length that each shape has among these edges."""
        return np.bincount(edges.owner, edges.length, len(self)).astype(float)

    def mask(self, indices: Sequence[int] | Indices) -> Mask:
        result = np.zeros(len(self), dtype=bool)
        result[np.asarray(indices, dtype=np.intp)] = True
        return result

    @cached_property
    def length(self) -> Floats:
        return self.total(self.edges)

    @cached_property
    def hints(self) -> NDArray[np.str_]:
        return np.array([hint_of(shape) for shape in self.shapes], dtype=str)

    @cached_property
    def closed(self) -> Mask:
        return np.array([s.closed or s.points[:1] == s.points[-1:] for s in self.shapes], bool)

    @cached_property
    def size(self) -> Floats:
        return self.span(np.arange(len(self)))

    def span(self, groups: Indices) -> Floats:
        """For each shape, the greatest extent of its group, which turning hardly changes."""
        angles = np.linspace(0, np.pi, 12, endpoint=False)
        points = np.concatenate([self.edges.start, self.edges.end])
        owners = np.tile(groups[self.edges.owner], 2)
        extent = np.zeros(groups.max(initial=0) + 1)
        for angle in angles:
            along = points @ np.array([np.cos(angle), np.sin(angle)])
            low, high = np.full(len(extent), np.inf), np.full(len(extent), -np.inf)
            np.minimum.at(low, owners, along)
            np.maximum.at(high, owners, along)
            extent = np.maximum(extent, high - low)
        return extent[groups]

    @cached_property
    def breadth(self) -> Floats:
        """Twice the area over the outline: about a strip's thickness, or half a square's side."""
        return np.asarray(
            np.array([2 * _area(shape) for shape in self.shapes]) / self.length.clip(1e-9)
        )

    @cached_property
    def painted(self) -> Mask:
        return np.array([is_painted(shape) for shape in self.shapes], dtype=bool)

    @cached_property
    def instances(self) -> Indices:
        """A number shared by the shapes of one placement of a block."""
        return numbered([shape.instance or index for index, shape in enumerate(self.shapes)])

    def clusters(self, chosen: Mask, reach: float) -> Indices:
        """A number shared by chosen shapes that are joined by steps of at most `reach`."""
        edges = self.edges_of(chosen)
        one, other = edges.tree.query(edges.lines, "dwithin", distance=reach)
        return components(len(self), edges.owner[one], edges.owner[other])


def is_painted(shape: Shape) -> bool:
    """Is its inside hatched or filled?"""
    return (shape.hatch or shape.fill is not None) and len(shape.points) > 2


def _area(shape: Shape) -> float:
    return _ring_area(shape.points) - sum(map(_ring_area, shape.holes))


def _ring_area(ring: Sequence[Point]) -> float:
    if len(ring) < 3:
        return 0.0
    points = np.array(ring) - ring[0]
    return abs(float(cross(points[:-1], points[1:]).sum())) / 2


def edges_along(paths: Sequence[Sequence[Point]], owners: Sequence[int]) -> Edges:
    """The edges of polylines, in order, less those of no length."""
    points = np.array(list(chain.from_iterable(paths)), dtype=float).reshape(-1, 2)
    path = np.repeat(np.arange(len(paths)), [len(each) for each in paths])
    edges = Edges(points[:-1], points[1:], np.array(owners, dtype=np.intp)[path[:-1]])
    return edges[(path[:-1] == path[1:]) & (edges.length > 0) & np.isfinite(edges.length)]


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
