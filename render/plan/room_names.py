"""Fitting names into rooms: wrapped, turned, shrunk or left out, and never over each other."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from netcore.layout.drawing import Point
from netcore.layout.network import Node

from .. import lettering

LINE_HEIGHT = 1.2
"""As a share of the font size."""
PADDING = 0.26
"""Kept clear round a name, as a share of the font size."""
TURNED = 0.7
"""A turned name reads as well as a level one of this share of its size."""
CLEAR_OF_FURNITURE = 0.85
"""A name shrinks to this share of its size if that takes it off the furniture."""
FLOOR_SHARE = 0.36
"""A name that covers more of its room shrinks, to leave space for figures."""
EVEN = 1.25
"""No name is more than this many times the usual size, or the plan looks restless."""
MOST_LINES = 3
MOST_BREAKS = 12
_STEPS = np.linspace(0.1, 0.9, 9)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
_NOTHING = shapely.Polygon()
_BREAK = re.compile(r"(?<=[ /\u2e80-\u9fff])(?=\S)|(?<=[^\W\d]-)(?=[^\W\d])")

Boxes = NDArray[np.object_]


@dataclass(frozen=True)
class RoomName:
    """A name as it is written on the plan. Lengths are metres."""

    node: str
    lines: tuple[str, ...]
    centre: Point
    size: float
    angle: float
    box: shapely.Polygon


@dataclass(frozen=True)
class _Setting:
    """One way to set a name."""

    lines: tuple[str, ...]
    points: int
    angle: float
    points_per_metre: float

    @property
    def size(self) -> float:
        return self.points / self.points_per_metre

    @property
    def extent(self) -> tuple[float, float]:
        across = max(lettering.width(line, self.points) for line in self.lines) / self.points
        up = len(self.lines) * LINE_HEIGHT
        return (across + 2 * PADDING) * self.size, (up + PADDING) * self.size

    def boxes(self, centres: NDArray[np.float64]) -> Boxes:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        corners = _CORNERS * self.extent @ np.array([[cos, sin], [-sin, cos]])
        return np.asarray(shapely.polygons(centres[:, None] + corners))

    def at(self, node: Node, box: shapely.Polygon) -> RoomName:
        centre = (box.centroid.x, box.centroid.y)
        return RoomName(node.name, self.lines, centre, self.size, self.angle, box)


@dataclass(frozen=True)
class NameFitter:
    """Fits names of the given sizes, in points, within `view`."""

    view: shapely.Polygon
    sizes: range
    points_per_metre: float
    furniture: shapely.STRtree
    walls: shapely.STRtree

    def fit(self, nodes: Sequence[Node]) -> list[RoomName]:
        places = [node for node in nodes if node.kind != "junction"]
        tree = shapely.STRtree(shapely.make_valid(np.array([n.shape for n in places], object)))
        in_view = sorted(tree.query(self.view).tolist(), key=lambda i: (places[i].shape.area, i))
        texts = {i: lettering.printable(places[i].name) for i in in_view if places[i].named}
        texts = {i: text for i, text in texts.items() if text and lettering.UNKNOWN not in text}
        placed: dict[int, RoomName] = {}
        self._fit_inside(places, tree, texts, placed)
        even = self._evened(placed.values())
        greatest = even.sizes[-1] / self.points_per_metre
        large = {i: texts[i] for i, name in placed.items() if name.size > greatest}
        even._fit_inside(places, tree, large, placed)

        names = list(placed.values())
        for index, text in texts.items():
            if index not in placed and self._stands_alone(places[index], tree):
                names += even._beside(places[index], text, tree, names)
        return names

    def _fit_inside(
        self,
        places: Sequence[Node],
        tree: shapely.STRtree,
        texts: Mapping[int, str],
        placed: dict[int, RoomName],
    ) -> None:
        """Add these names to `placed`, clear of those in it and of the nodes within their own."""
        shapes = tree.geometries
        for index, text in texts.items():
            near = [other for other in tree.query(shapes[index]).tolist() if other != index]
            inner = [shapes[i] for i in near if shapes[i].area < shapes[index].area / 2]
            taken = [placed[other].box for other in near if other in placed]
            floor = (shapes[index] & self.view) - shapely.union_all([*inner, *taken, _NOTHING])
            if floor.area and (name := self._inside(places[index], text, floor)):
                placed[index] = name

    def _evened(self, names: Iterable[RoomName]) -> "NameFitter":
        usual = np.median([name.size * self.points_per_metre for name in names] or self.sizes[-1])
        return replace(
            self, sizes=range(self.sizes[0], min(round(EVEN * usual), self.sizes[-1]) + 1)
        )

    def _inside(self, node: Node, text: str, floor: BaseGeometry) -> RoomName | None:
        low, high = np.reshape(floor.bounds, (2, 2))
        centres = np.vstack([node.centre, low + _GRID * (high - low)])
        centres = centres[shapely.contains_xy(floor, centres)]
        centres = centres[np.argsort(np.hypot(*(centres - node.centre).T), kind="stable")]
        shapely.prepare(floor)
        best = None
        for setting in self._settings(text, _long_axis(floor)):
            if best and (
                setting.size < best.size * CLEAR_OF_FURNITURE or setting.angle != best.angle
            ):
                break
            room = floor.area * (1 if setting.points == self.sizes[0] else FLOOR_SHARE)
            if setting.extent[0] > math.dist(low, high) or math.prod(setting.extent) > room:
                continue
            boxes = setting.boxes(centres)
            boxes = boxes[shapely.contains(floor, boxes)]
            boxes = boxes[_crossings(boxes, self.walls) == 0]
            if len(boxes):
                crossings = _crossings(boxes, self.furniture)
                name = setting.at(node, boxes[crossings.argmin()])
                if not crossings.min():
                    return name
                best = best or name
        return best

    def _stands_alone(self, node: Node, places: shapely.STRtree) -> bool:
        """Would a name beside the node be taken for its own, and not a neighbour's?"""
        reach = self.sizes[0] / self.points_per_metre
        return node.kind == "entrance" or len(places.query(node.shape, "dwithin", reach)) == 1

    def _beside(
        self, node: Node, text: str, places: shapely.STRtree, names: list[RoomName]
    ) -> list[RoomName]:
        """The name next to a node that is too small for it, if there is open ground."""
        low, high = np.reshape(node.shape.bounds, (2, 2))
        for setting in self._settings(text, axis=0):
            reach = (high - low + setting.extent) / 2 + setting.size * PADDING
            boxes = setting.boxes((low + high) / 2 + _SIDES * reach)
            crossings = _crossings(boxes, places) + _crossings(boxes, self.walls)
            for box in boxes[shapely.contains(self.view, boxes) & (crossings == 0)]:
                if not shapely.intersects(box, [name.box for name in names]).any():
                    return [setting.at(node, box)]
        return []

    def _settings(self, text: str, axis: float) -> Iterator[_Setting]:
        """The ways to set a name, best first."""
        tries = [(points, angle) for points in self.sizes for angle in {0.0, axis}]
        tries.sort(key=lambda pair: (-pair[0] * (TURNED if pair[1] else 1), abs(pair[1])))
        wrappings = _wrappings(text)
        for points, angle in tries:
            for lines in wrappings:
                yield _Setting(lines, points, angle, self.points_per_metre)


def _crossings(boxes: Boxes, things: shapely.STRtree) -> NDArray[np.intp]:
    return np.bincount(things.query(boxes, predicate="intersects")[0], minlength=len(boxes))


def _wrappings(text: str) -> list[tuple[str, ...]]:
    """The most even split into one line, two lines and so on."""
    breaks = [found.start() for found in _BREAK.finditer(text)]
    breaks = breaks[:: len(breaks) // MOST_BREAKS + 1]
    wrappings = []
    for count in range(min(MOST_LINES, len(breaks) + 1)):
        splits = (
            tuple(text[a:b].strip() for a, b in zip((0, *cuts), (*cuts, None), strict=True))
            for cuts in combinations(breaks, count)
        )
        wrappings.append(min(splits, key=lambda lines: max(map(len, lines))))
    return wrappings


def _long_axis(floor: BaseGeometry) -> float:
    """The direction of the longer side, in whole degrees above -90 and up to 90."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(floor))
    dx, dy = max(np.diff(corners[:3], axis=0).tolist(), key=lambda side: math.hypot(*side))
    return 90.0 - (90 - round(math.degrees(math.atan2(dy, dx)))) % 180
