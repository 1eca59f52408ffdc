"""The spots in each node where a figure can stand, best first."""

import math
import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from netcore.layout.drawing import Point, Shape
from netcore.layout.interior import Interior, Points
from netcore.layout.layout import Layout
from netcore.layout.network import Node

LARGEST_FURNITURE = 12.0
"""Square metres. A larger outline is a rug or a zone, and may be stood in."""
WRONG = 6
"""The drawback of a spot on a name, a wall or another node. Furniture counts 1 or 2."""
CROWDED = 14
"""The drawback of a spot that lies between others, and is used when they are all taken."""
_TRIES_PER_SPOT, _TRIES = 20, (200, 8000)
FORECOURT = 7
"""Spacings from an entrance over which its queue may spread."""

Drawbacks = NDArray[np.intp]


class Spot(NamedTuple):
    point: Point
    number: int | None = None
    """Its place among the node's spots, if it is one of them."""


class Spots:
    """One node's spots, and until when each is taken."""

    def __init__(
        self, points: Points, drawbacks: Drawbacks, interior: Interior, spacing: float
    ) -> None:
        self._points, self._drawbacks = points, drawbacks
        self._interior, self._spacing = interior, spacing
        self._taken_until = np.full(len(points), -math.inf)
        self._best = int((drawbacks == drawbacks[0]).sum())

    def any_free(self, dice: int, time: float) -> Spot:
        """One of the best free spots. In a full node, any spot."""
        if self._taken_until[dice % self._best] <= time:
            return self._spot(dice % self._best)
        free = self._free(time)
        if self._taken_until[free[0]] <= time:
            free = free[self._drawbacks[free] == self._drawbacks[free[0]]]
        return self._spot(int(free[dice % len(free)]))

    def beside(self, point: Point, time: float) -> Spot:
        """A good free spot near the point, with no wall between."""
        free = self._free(time)
        gaps = np.hypot(*(self._points[free] - point).T) / self._spacing
        costs = gaps + 0.35 * self._drawbacks[free] + 2 * CROWDED * (gaps < 0.4)
        nearest = free[np.argsort(costs, kind="stable")[:8]]
        origin = np.tile(self._interior.foothold(point), (len(nearest), 1))
        return self._spot(
            int(nearest[self._interior.in_sight(origin, self._points[nearest]).argmax()])
        )

    def hold(self, spot: Spot, until: float) -> None:
        if self._taken_until[spot.number] < until:
            self._taken_until[spot.number] = until

    def close_round(self, point: Point) -> None:
        self._taken_until[np.hypot(*(self._points - point).T) < self._spacing] = math.inf

    def _free(self, time: float) -> NDArray[np.intp]:
        free = (self._taken_until <= time).nonzero()[0]
        return free if len(free) else np.arange(len(self._points))

    def _spot(self, number: int) -> Spot:
        x, y = self._points[number].tolist()
        return Spot((x, y), number)


class Floors:
    """The insides of a layout's nodes, each worked out when it is first visited."""

    def __init__(
        self, layout: Layout, spacing: float, keep_clear: Sequence[shapely.Polygon]
    ) -> None:
        self.nodes = {node.name: node for node in layout.nodes}
        self.spacing = spacing
        self._shapes = layout.backdrop.shapes
        self._keep_clear = shapely.STRtree(keep_clear)
        self._interiors: dict[str, Interior] = {}
        self._spots: dict[str, Spots] = {}

    def interior(self, name: str) -> Interior:
        if name not in self._interiors:
            self._interiors[name] = Interior(self.nodes[name])
        return self._interiors[name]

    def spots(self, name: str) -> Spots:
        if name not in self._spots:
            node = self.nodes[name]
            tries = self._tries_in(node) if node.shape.area else self._tries_round(node)
            if node.kind == "entrance":
                tries = self._with_forecourt(node, *tries)
            points, drawbacks = self._thin(*tries)
            self._spots[name] = Spots(points, drawbacks, self.interior(name), self.spacing)
        return self._spots[name]

    def _tries_in(self, node: Node) -> tuple[Points, Drawbacks]:
        """Random points clear of the node's outline, and what there is against each."""
        insets = (node.shape.buffer(-share * self.spacing) for share in (0.6, 0.4, 0.2))
        ground = next((inset for inset in insets if inset.area > node.shape.area / 8), node.shape)
        low, high = np.reshape(ground.bounds, (2, 2))
        count = np.clip(_TRIES_PER_SPOT * (high - low).prod() / self.spacing**2, *_TRIES)
        random = np.random.default_rng(zlib.crc32(node.name.encode()))
        tries = random.uniform(low, high, (int(count), 2))
        tries = tries[shapely.contains_xy(ground, tries)]
        tries = tries if len(tries) else np.array([node.centre])
        points = np.asarray(shapely.points(tries))

        def near(things: shapely.STRtree, spacings: float) -> Drawbacks:
            found = things.query(points, "dwithin", spacings * self.spacing)[0]
            return np.isin(np.arange(len(points)), found).astype(np.intp)

        others = self._node_shapes.geometries[self._node_shapes.query(node.shape)]
        inner = shapely.STRtree(others[shapely.area(others) < node.shape.area / 2])
        awkward = near(self._furniture, 0.45) + near(self._furniture, 0.15)
        wrong = near(self._keep_clear, 0.5) + near(self._walls, 0.3) + near(inner, 0.1)
        return tries, awkward + WRONG * wrong

    def _tries_round(self, node: Node) -> tuple[Points, Drawbacks]:
        """A node with no area has its point, and then rings round it on this side of any wall."""
        tries = np.vstack([node.centre, self._rings_round(node, 2)])
        return tries, np.rint(np.hypot(*(tries - node.centre).T) / self.spacing).astype(np.intp)

    def _with_forecourt(
        self, node: Node, tries: Points, drawbacks: Drawbacks
    ) -> tuple[Points, Drawbacks]:
        """An entrance stands for the ground outside, so its queue may spread along the building."""
        ring, nodes = self._rings_round(node, FORECOURT), self._node_shapes
        ring = ring[shapely.contains_xy(shapely.box(*shapely.total_bounds(nodes.geometries)), ring)]
        ring = np.delete(ring, nodes.query(shapely.points(ring), "dwithin", self.spacing / 2)[0], 0)
        further = np.rint(np.hypot(*(ring - node.centre).T) / self.spacing).astype(np.intp)
        return np.vstack([tries, ring]), np.concatenate([drawbacks, WRONG + further])

    def _rings_round(self, node: Node, count: int) -> Points:
        """Points on rings a spacing apart, less those with a wall between them and the centre."""
        radii = np.repeat(np.arange(1, count + 1), 6 * np.arange(1, count + 1))
        turns = np.arange(len(radii)) * math.tau / (6 * radii)
        # A little wider, so that rounding cannot bring neighbours under a spacing apart.
        steps = 1.01 * self.spacing * radii[:, None]
        ring: Points = node.centre + steps * np.column_stack([np.cos(turns), np.sin(turns)])
        rays = shapely.linestrings(np.stack([ring, np.broadcast_to(node.centre, ring.shape)], 1))
        return np.delete(ring, self._walls.query(rays, "intersects")[0], axis=0)

    def _thin(self, tries: Points, drawbacks: Drawbacks) -> tuple[Points, Drawbacks]:
        """The best points that are a spacing apart, and then some between them for a crowd."""
        tree = KDTree(tries)
        order = np.argsort(drawbacks, kind="stable").tolist()
        kept: dict[int, int] = {}
        for gap, extra in (
            (self.spacing, 0),
            (self.spacing / 2, CROWDED),
            (self.spacing / 4, 2 * CROWDED),
        ):
            blocked = np.zeros(len(tries), dtype=bool)
            for number in (*kept, *order):
                if not blocked[number]:
                    kept.setdefault(number, drawbacks[number] + extra)
                    blocked[tree.query_ball_point(tries[number], gap)] = True
        best_first = sorted(kept, key=kept.__getitem__)
        return tries[best_first], np.array([kept[number] for number in best_first])

    @cached_property
    def _walls(self) -> shapely.STRtree:
        return shapely.STRtree(outlines(s for s in self._shapes if s.role == "wall"))

    @cached_property
    def _furniture(self) -> shapely.STRtree:
        return furniture_of(self._shapes)

    @cached_property
    def _node_shapes(self) -> shapely.STRtree:
        return shapely.STRtree([node.shape for node in self.nodes.values()])


def furniture_of(shapes: Iterable[Shape]) -> shapely.STRtree:
    """What stands on the floor or swings over it: lines, and the areas of small outlines."""
    things = [s for s in shapes if s.role in ("", "furniture", "door") and not s.hatch]
    areas = [shapely.Polygon(s.points) for s in things if s.closed and len(s.points) > 2]
    return shapely.STRtree([*outlines(things), *(a for a in areas if a.area < LARGEST_FURNITURE)])


def outlines(shapes: Iterable[Shape]) -> NDArray[np.object_]:
    """A line for each shape of two points or more."""
    lines = [
        (*s.points, s.points[0]) if s.closed else s.points for s in shapes if len(s.points) > 1
    ]
    if not lines:
        return np.empty(0, dtype=object)
    points = np.fromiter(chain.from_iterable(chain.from_iterable(lines)), float).reshape(-1, 2)
    owners = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    return np.asarray(shapely.linestrings(points, indices=owners))
