"""Fitting names into rooms: wrapped, turned, shrunk or left out, and never over each other."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely
from numpy.typing import NDArray

from netcore.layout.drawing import Point
from netcore.layout.network import Node

from . import lettering

LINE_HEIGHT = 1.2
"""As a share of the font size."""
PADDING = 0.22
"""Kept clear round a name, as a share of the font size."""
SHRINK = 0.9
SHRINKS_BEFORE_TURNING = 3
MOST_LINES = 3
MOST_BREAKS = 12
_STEPS = np.linspace(0.1, 0.9, 9)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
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
    size: float
    angle: float

    @property
    def extent(self) -> tuple[float, float]:
        across = max(map(lettering.width, self.lines)) + 2 * PADDING
        return across * self.size, (len(self.lines) * LINE_HEIGHT + PADDING) * self.size

    def boxes(self, centres: NDArray[np.float64]) -> Boxes:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        corners = _CORNERS * self.extent @ np.array([[cos, sin], [-sin, cos]])
        return np.asarray(shapely.polygons(centres[:, None] + corners))

    def at(self, node: Node, box: shapely.Polygon) -> RoomName:
        centre = (box.centroid.x, box.centroid.y)
        return RoomName(node.name, self.lines, centre, self.size, self.angle, box)


def fit_names(
    nodes: Sequence[Node],
    view: shapely.Polygon,
    sizes: tuple[float, float],
    furniture: shapely.STRtree,
    walls: shapely.STRtree,
) -> list[RoomName]:
    """Place the names that fit. `sizes` are the least and greatest font size, in metres."""
    places = [node for node in nodes if node.kind != "junction"]
    shapes = shapely.make_valid(np.array([node.shape for node in places], dtype=object))
    tree = shapely.STRtree(shapes)
    placed: dict[int, RoomName] = {}
    homeless = []
    for index in sorted(tree.query(view).tolist(), key=lambda i: (shapes[i].area, i)):
        node, text = places[index], lettering.printable(places[index].name)
        if not node.named or not text or lettering.UNKNOWN in text:
            continue
        near = [other for other in tree.query(shapes[index]).tolist() if other != index]
        inner = [shapes[i] for i in near if shapes[i].area < shapes[index].area / 2]
        taken = [placed[other].box for other in near if other in placed]
        floor = shapes[index].intersection(view).difference(shapely.union_all([*inner, *taken]))
        if name := _inside(node, text, floor, sizes, furniture, walls):
            placed[index] = name
        elif node.kind == "entrance" or not len(walls) or not shapes[index].area:
            homeless.append((node, text))
    names = list(placed.values())
    for node, text in homeless:
        names += _beside(node, text, view, sizes, (tree, walls), names)
    return names


def _inside(
    node: Node,
    text: str,
    floor: shapely.Geometry,
    sizes: tuple[float, float],
    furniture: shapely.STRtree,
    walls: shapely.STRtree,
) -> RoomName | None:
    if floor.area < sizes[0] ** 2 * lettering.width(text) * LINE_HEIGHT:
        return None
    low, high = np.reshape(floor.bounds, (2, 2))
    centres = np.vstack([node.centre, low + _GRID * (high - low)])
    centres = centres[shapely.contains_xy(floor, centres)]
    centres = centres[np.argsort(np.hypot(*(centres - node.centre).T), kind="stable")]
    shapely.prepare(floor)
    fallback = None
    for setting in _settings(text, sizes, _long_axis(floor)):
        if fallback and (
            setting.size < fallback.size * SHRINK**1.5 or setting.angle != fallback.angle
        ):
            break
        if setting.extent[0] > math.dist(low, high):
            continue
        boxes = setting.boxes(centres)
        boxes = boxes[shapely.contains(floor, boxes)]
        boxes = boxes[_crossings(boxes, walls) == 0]
        if len(boxes):
            crossings = _crossings(boxes, furniture)
            name = setting.at(node, boxes[crossings.argmin()])
            if not crossings.min():
                return name
            fallback = fallback or name
    return fallback


def _beside(
    node: Node,
    text: str,
    view: shapely.Polygon,
    sizes: tuple[float, float],
    obstacles: tuple[shapely.STRtree, ...],
    names: list[RoomName],
) -> list[RoomName]:
    """The name next to a node that is too small for it, if there is open ground."""
    low, high = np.reshape(node.shape.bounds, (2, 2))
    sides = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
    for size in (max(sizes[0], sizes[1] * SHRINK**2), sizes[0]):
        for lines in _wrappings(text):
            setting = _Setting(lines, size, 0.0)
            reach = (high - low + setting.extent) / 2 + size * PADDING
            boxes = setting.boxes((low + high) / 2 + sides * reach)
            clear = shapely.contains(view, boxes) & (
                sum(_crossings(boxes, o) for o in obstacles) == 0
            )
            for box in boxes[clear]:
                if not shapely.intersects(box, [name.box for name in names]).any():
                    return [setting.at(node, box)]
    return []


def _crossings(boxes: Boxes, things: shapely.STRtree) -> NDArray[np.intp]:
    return np.bincount(things.query(boxes, predicate="intersects")[0], minlength=len(boxes))


def _settings(text: str, sizes: tuple[float, float], axis: float) -> Iterator[_Setting]:
    """The ways to set a name, best first. Slightly smaller and level beats larger and turned."""
    least, greatest = sizes
    count = math.ceil(math.log(least / greatest, SHRINK)) + 1
    ladder = [max(least, greatest * SHRINK**step) for step in range(count)]
    tries = [(step, 0.0, size) for step, size in enumerate(ladder)]
    if axis:
        tries += [(step + SHRINKS_BEFORE_TURNING + 0.5, axis, size) for step, _, size in tries]
    wrappings = _wrappings(text)
    for _, angle, size in sorted(tries):
        for lines in wrappings:
            yield _Setting(lines, size, angle)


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


def _long_axis(floor: shapely.Geometry) -> float:
    """The direction of the longer side, in whole degrees above -90 and up to 90."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(floor))
    dx, dy = max(np.diff(corners[:3], axis=0).tolist(), key=lambda side: math.hypot(*side))
    return 90.0 - (90 - round(math.degrees(math.atan2(dy, dx)))) % 180
