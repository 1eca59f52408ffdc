"""Shortest routes between node centres, or from a point reached on the way."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from netcore.layout.drawing import Point
from netcore.layout.walkways import NONE, Walkways

CACHED_VERTICES = 10_000_000
"""Searches are kept until they cover this many vertices in all, which is about 120 MB."""
CACHED_ROUTES = 20_000


@dataclass(frozen=True)
class Rules:
    """Where a mover may not go. Nodes and segments are given by their index."""

    closed_nodes: frozenset[int] = frozenset()
    closed_segments: frozenset[int] = frozenset()
    dead_ends: frozenset[int] = frozenset()
    """Nodes where a trip may start or end, but which it may not pass through."""

    def __or__(self, other: "Rules") -> "Rules":
        return Rules(
            self.closed_nodes | other.closed_nodes,
            self.closed_segments | other.closed_segments,
            self.dead_ends | other.dead_ends,
        )


@dataclass(frozen=True)
class Stop:
    """A point part of the way along a route."""

    point: Point
    step: tuple[int, int]
    """The vertices behind and ahead."""
    node: int
    """The node that it is in, or else the nearer one that it can reach by its segment."""
    in_node: bool
    on_segment: bool


@dataclass(frozen=True)
class Route:
    points: tuple[Point, ...]
    steps: tuple[tuple[int, int], ...]
    """For each leg between two points, the step of the graph that it lies on."""

    @cached_property
    def marks(self) -> list[float]:
        """The distance from the start to each point."""
        return [0.0, *accumulate(math.dist(a, b) for a, b in pairwise(self.points))]

    @cached_property
    def line(self) -> tuple[Point, ...]:
        """The points, without repeats."""
        return _without_repeats(self.points)

    def leg_at(self, distance: float) -> tuple[int, Point]:
        leg = min(bisect_right(self.marks, distance), len(self.steps)) - 1
        span = self.marks[leg + 1] - self.marks[leg]
        share = min((distance - self.marks[leg]) / span, 1.0) if span else 0.0
        (x0, y0), (x1, y1) = self.points[leg : leg + 2]
        return leg, (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share)

    def line_up_to(self, distance: float) -> tuple[Point, ...]:
        leg, point = self.leg_at(distance)
        return _without_repeats((*self.points[: leg + 1], point))


class Router:
    """Routes under one set of rules. One backward search serves every trip to its target."""

    def __init__(self, walkways: Walkways, rules: Rules) -> None:
        self.walkways = walkways
        self.rules = rules
        searches = max(1, CACHED_VERTICES // max(1, len(walkways.points)))
        self._search = lru_cache(maxsize=searches)(self._search_towards)
        self._graph = lru_cache(maxsize=2)(self._reversed_graph)
        self.route = lru_cache(maxsize=CACHED_ROUTES)(self._route)

    def distance(self, start: int | Stop, target: int) -> float:
        """Infinite if there is no way."""
        if isinstance(start, Stop):
            return self._best_exit(start, target)[0]
        return float(self._search(target)[0][start])

    def cut_off(self, starts: Sequence[int], target: int) -> list[int]:
        """Those of the nodes from which there is no way to the target."""
        lost = np.isinf(self._search(target)[0][list(starts)])
        return [starts[position] for position in np.flatnonzero(lost).tolist()]

    def stop_on(self, route: Route, distance: float) -> Stop:
        ways = self.walkways
        leg, point = route.leg_at(distance)
        behind, ahead = step = route.steps[leg]
        if ways.node_of[behind] == ways.node_of[ahead] != NONE:
            return Stop(point, step, ways.node_of[ahead], in_node=True, on_segment=False)
        segment = ways.segments[ways.segment_of[ahead]]
        ends = [ways.index[name] for name in (segment.end, segment.start)]
        here = shapely.Point(point)
        gap, node = min((ways.nodes[end].shape.distance(here), end) for end in ends)
        if segment.one_way and node != ends[0]:
            gap, node = math.inf, ends[0]
        return Stop(point, step, node, in_node=gap == 0, on_segment=True)

    def _route(self, start: int | Stop, target: int) -> Route:
        """There must be a way, and somewhere to go."""
        onward = self._search(target)[1]
        vertices = [self._best_exit(start, target)[1] if isinstance(start, Stop) else start]
        while vertices[-1] != target:
            vertices.append(int(onward[vertices[-1]]))
        points = tuple(self.walkways.points[vertex] for vertex in vertices)
        if isinstance(start, Stop):
            # The first leg is a step of its own in a node, and may run backwards on a segment.
            first = vertices[0]
            behind = sum(start.step) - first if start.on_segment else first
            return Route((start.point, *points), ((behind, first), *pairwise(vertices)))
        return Route(points, tuple(pairwise(vertices)))

    def _best_exit(self, stop: Stop, target: int) -> tuple[float, int]:
        """The distance to the target, and the vertex to make for first."""
        remaining = self._search(target)[0]
        points = self.walkways.points
        exits = (
            self._exits_on_segment(stop, target) if stop.on_segment else self._exits_in_node(stop)
        )
        return min((math.dist(stop.point, points[v]) + float(remaining[v]), v) for v in exits)

    def _exits_in_node(self, stop: Stop) -> list[int]:
        ways = self.walkways
        vertices = ways.floor_vertices[stop.node]
        if stop.node in ways.interiors:
            ends = ways.xy[vertices]
            seen = ways.interiors[stop.node].in_sight(np.broadcast_to(stop.point, ends.shape), ends)
            vertices = [vertex for vertex, is_seen in zip(vertices, seen, strict=True) if is_seen]
        return [*vertices, *stop.step]

    def _exits_on_segment(self, stop: Stop, target: int) -> list[int]:
        ways = self.walkways
        ahead = stop.step[1]
        if ways.segments[ways.segment_of[ahead]].one_way:
            return [ahead]
        barred = self._barred_nodes(target)
        return [vertex for vertex in stop.step if ways.node_of[vertex] not in barred] or [ahead]

    def _barred_nodes(self, target: int) -> frozenset[int]:
        return self.rules.closed_nodes | (self.rules.dead_ends - {target})

    def _search_towards(self, target: int) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
        """For every vertex: the distance to the target, and the next vertex on the way."""
        graph = self._graph(self._barred_nodes(target))
        distances, onward = dijkstra(graph, indices=[target], return_predecessors=True)
        return distances[0], onward[0]

    def _reversed_graph(self, barred_nodes: frozenset[int]) -> "csr_array[np.float64]":
        ways = self.walkways
        closed = np.isin(ways.step_segments, list(self.rules.closed_segments))
        usable = ~(closed | np.isin(ways.step_enters, list(barred_nodes)))
        ends = (ways.heads[usable], ways.tails[usable])
        return csr_array((ways.lengths[usable], ends), shape=(len(ways.points),) * 2)


def _without_repeats(points: tuple[Point, ...]) -> tuple[Point, ...]:
    line = tuple(point for point, _ in groupby(points))
    return line if len(line) > 1 else line * 2
