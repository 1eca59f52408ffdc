"""A layout as a graph of straight steps, which is what routes are searched on."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from netcore.layout.drawing import Point
from netcore.layout.interior import GRAZE, Interior
from netcore.layout.network import Node, Segment

NONE = -1
Indices = NDArray[np.intp]


class Walkways:
    """Vertices are node centres, the points of segments, and corners inside nodes.

    Vertex i, for i below the number of nodes, is the centre of node i. A segment's points are
    consecutive vertices.
    """

    def __init__(self, nodes: Sequence[Node], segments: Sequence[Segment]) -> None:
        self.nodes = nodes
        self.segments = segments
        self.index = {node.name: number for number, node in enumerate(nodes)}
        self.points: list[Point] = [node.centre for node in nodes]
        self.node_of = list(range(len(nodes)))
        self.segment_of = [NONE] * len(nodes)
        self.floor_vertices = [[number] for number in range(len(nodes))]
        """By node: the vertices from which a straight step across its floor can start."""
        self.interiors = {number: Interior(nodes[number]) for number in _awkward(nodes)}
        self._steps: list[tuple[int, int, int]] = []

        for number, segment in enumerate(segments):
            if segment.start != segment.end:
                self._add_segment(number, segment)
        for number, interior in self.interiors.items():
            self._add_footholds_and_corners(number, interior)
        self.xy = np.array(self.points, dtype=float).reshape(-1, 2)
        crossings = [self._crossings(number) for number in range(len(nodes))]
        steps = np.concatenate([np.array(self._steps, dtype=np.intp).reshape(-1, 3), *crossings])
        self.tails, self.heads, self.step_segments = steps.T
        self.lengths = np.hypot(*(self.xy[self.heads] - self.xy[self.tails]).T)
        head_nodes = np.array(self.node_of, dtype=np.intp)[self.heads]
        self.step_enters = np.where(self.step_segments == NONE, NONE, head_nodes)
        """By step: the node that it enters from a segment."""

    def _add_vertex(self, point: Point, node: int, segment: int = NONE) -> int:
        self.points.append(point)
        self.node_of.append(node)
        self.segment_of.append(segment)
        return len(self.points) - 1

    def _add_segment(self, number: int, segment: Segment) -> None:
        vertices = [self._add_vertex(point, NONE, number) for point in segment.points]
        for vertex, name in ((vertices[0], segment.start), (vertices[-1], segment.end)):
            self.node_of[vertex] = self.index[name]
            self.floor_vertices[self.index[name]].append(vertex)
        for tail, head in pairwise(vertices):
            self._steps.append((tail, head, number))
            if not segment.one_way:
                self._steps.append((head, tail, number))

    def _add_footholds_and_corners(self, node: int, interior: Interior) -> None:
        vertices = self.floor_vertices[node]
        for position, vertex in enumerate(vertices):
            foothold = interior.foothold(self.points[vertex])
            if foothold != self.points[vertex]:
                vertices[position] = inner = self._add_vertex(foothold, node)
                self._steps += [(vertex, inner, NONE), (inner, vertex, NONE)]
        vertices += [self._add_vertex((x, y), node) for x, y in interior.corners.tolist()]

    def _crossings(self, node: int) -> Indices:
        """The steps across a node's floor, both ways."""
        vertices = np.array(self.floor_vertices[node], dtype=np.intp)
        if node in self.interiors:
            first, second = self.interiors[node].sight_lines(self.xy[vertices])
        else:
            first, second = _all_pairs(len(vertices))
        steps = np.full((2 * len(first), 3), NONE, dtype=np.intp)
        steps[0::2, 0] = steps[1::2, 1] = vertices[first]
        steps[0::2, 1] = steps[1::2, 0] = vertices[second]
        return steps


def _awkward(nodes: Sequence[Node]) -> list[int]:
    """The nodes in which a straight line is not always the way."""
    shapes = np.array([node.shape for node in nodes], dtype=object)
    hollow = shapely.area(shapely.convex_hull(shapes)) - shapely.area(shapes) > GRAZE
    return [number for number, node in enumerate(nodes) if hollow[number] or node.clearance]


@cache
def _all_pairs(count: int) -> tuple[Indices, Indices]:
    first, second = np.triu_indices(count, k=1)
    return first, second
