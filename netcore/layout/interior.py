"""Shortest ways inside one node: straight where it is convex, else round corners and holes."""

from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from netcore.layout.drawing import Point
from netcore.layout.network import Node

Points = NDArray[np.float64]

GRAZE = 1e-6
"""Metres by which a line may stray outside, so that one along the outline counts as inside."""


class Interior:
    """The floor of a node that routes may use."""

    def __init__(self, node: Node) -> None:
        self.floor = _floor(node)
        self.corners = _reflex_corners(self.floor)
        """Where a shortest way can bend."""
        self._inside = self.floor.buffer(GRAZE, join_style="mitre")
        shapely.prepare(self._inside)

    def foothold(self, point: Point) -> Point:
        """The point itself if it is on the floor, or else the nearest that is."""
        if shapely.intersects_xy(self._inside, *point):
            return point
        x, y = shapely.shortest_line(self.floor, shapely.Point(point)).coords[0]
        return (x, y)

    def in_sight(self, starts: Points, ends: Points) -> NDArray[np.bool_]:
        """For pairs of points on the floor: does the straight line stay on it?"""
        if not len(self.corners):
            return np.ones(len(starts), dtype=bool)
        lines = shapely.linestrings(np.stack([starts, ends], axis=1))
        return np.where((starts == ends).all(axis=1), True, shapely.covers(self._inside, lines))

    def sight_lines(self, points: Points) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Indices (i, j), i < j, of the points on the floor that see each other."""
        first, second = np.triu_indices(len(points), k=1)
        seen = self.in_sight(points[first], points[second])
        return first[seen], second[seen]

    def way(self, start: Point, end: Point) -> list[Point]:
        """The shortest way between two points in the node, both included."""
        points = np.array([self.foothold(start), self.foothold(end)])
        order = [1, 0]
        if not self.in_sight(points[:1], points[1:])[0]:
            points = np.concatenate([points, self.corners])
            first, second = self.sight_lines(points)
            lengths = np.hypot(*(points[first] - points[second]).T)
            graph = csr_array((lengths, (first, second)), shape=(len(points),) * 2)
            previous = dijkstra(graph, directed=False, indices=[0], return_predecessors=True)[1][0]
            order = [1]
            while order[-1] > 0:
                order.append(max(int(previous[order[-1]]), 0))
        stops = [start, *((x, y) for x, y in points[order[::-1]].tolist()), end]
        return [start, *(after for before, after in pairwise(stops) if after != before)]


def _floor(node: Node) -> shapely.Polygon | shapely.Point:
    """The node less its clearance, or less as much of it as leaves the floor in one piece."""
    if node.clearance:
        for share in (1.0, 0.5, 0.25):
            floor = node.shape.buffer(-node.clearance * share, join_style="mitre")
            if floor.geom_type == "Polygon" and not floor.is_empty:
                return floor
    return node.shape


def _reflex_corners(floor: shapely.Polygon | shapely.Point) -> Points:
    corners = [np.empty((0, 2))]
    if isinstance(floor, shapely.Polygon):
        # With the floor on the left of every ring, a right turn juts into it.
        oriented = shapely.orient_polygons(shapely.remove_repeated_points(floor))
        for ring in shapely.get_rings(oriented):
            points = shapely.get_coordinates(ring)[:-1]
            before = points - np.roll(points, 1, axis=0)
            after = np.roll(points, -1, axis=0) - points
            turn = before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]
            corners.append(points[turn < -(GRAZE**2)])
    return np.concatenate(corners)
