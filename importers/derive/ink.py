"""A drawing's shapes as arrays, so that the steps can ask about all of them at once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from netcore.layout.drawing import Point, Shape

from ..arrays import (
    Floats,
    Indices,
    Mask,
    components,
    cross,
    numbered,
)
from .edges import Edges, edges_along
from .hints import hint_of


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
