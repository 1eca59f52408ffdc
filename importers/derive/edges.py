"""Straight pieces of line, indexed by place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import shapely

from netcore.layout.drawing import Point

from ..arrays import (
    Floats,
    Geometries,
    Indices,
    Mask,
    cross,
    dot,
    left_of,
    lines_between,
    norm,
)
from .tolerances import THICKEST_WALL, THINNEST_WALL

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


def edges_along(paths: Sequence[Sequence[Point]], owners: Sequence[int]) -> Edges:
    """The edges of polylines, in order, less those of no length."""
    points = np.array(list(chain.from_iterable(paths)), dtype=float).reshape(-1, 2)
    path = np.repeat(np.arange(len(paths)), [len(each) for each in paths])
    edges = Edges(points[:-1], points[1:], np.array(owners, dtype=np.intp)[path[:-1]])
    return edges[(path[:-1] == path[1:]) & (edges.length > 0) & np.isfinite(edges.length)]
