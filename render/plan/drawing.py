"""Drawing a layout on a matplotlib Axes: the building, its rooms and names, and the network."""

# matplotlib's Agg classes have no annotations.
# mypy: allow-untyped-calls

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.path import Path
from PIL import Image

from netcore.layout.drawing import Point, Shape
from netcore.layout.layout import Layout
from netcore.layout.network import Node
from netcore.results.playback.spots import furniture_of, outlines

from .. import colours, lettering
from .room_names import LINE_HEIGHT, NameFitter, RoomName
from .walls import solid_walls

Region = tuple[float, float, float, float]
"""Left, bottom, right and top, in metres."""

MARGIN = 0.025
"""Left round the building, as a share of its longer side."""
LEAST_MARGIN = 0.8
"""Metres: room for a figure that stands on the edge."""
WALL_REACH = 1.0
"""Metres from the network, or from a wall of its building, within which a wall belongs to it."""
BUILDING_REACH = 0.3
"""How far the building may extend the view beyond the network, as a share of the network's size."""
PASSAGE_DOORS, PASSAGE_LENGTH = 4, 2.2
"""A corridor has this many ways out; or has two, and is this many times as long as wide."""
SMALLEST_NAME = 7
"""Points."""
_STROKES_PER_PATH = 500
"""Agg is slow on very many paths, and overflows on one very long path."""


def plan_bounds(layout: Layout) -> Region:
    """The network and the building round it, with a margin, without the rest of the sheet."""
    points = [p for node in layout.nodes for p in node.polygon]
    points += [p for segment in layout.segments for p in segment.points]
    points = points or [p for shape in layout.backdrop.shapes for p in shape.points] or [(0, 0)]
    low, high = np.min(points, axis=0), np.max(points, axis=0)
    reach = max(BUILDING_REACH * (high - low).max(), WALL_REACH)
    limits = (low - reach, high + reach)
    walls = shapely.STRtree(outlines(s for s in layout.backdrop.shapes if s.role == "wall"))
    for _ in range(3):
        near = walls.query(shapely.box(*(low - WALL_REACH), *(high + WALL_REACH)), "intersects")
        corners = np.vstack([low, high, shapely.bounds(walls.geometries[near]).reshape(-1, 2)])
        low, high = np.clip([corners.min(axis=0), corners.max(axis=0)], *limits)
    margin = max(MARGIN * (high - low).max(), LEAST_MARGIN)
    left, bottom, right, top = np.concatenate([low - margin, high + margin]).tolist()
    return (left, bottom, right, top)


def draw_plan(
    axes: Axes,
    layout: Layout,
    *,
    network: bool = False,
    names: bool = True,
    region: Region | None = None,
    name_size: float | None = None,
) -> list[RoomName]:
    """Draw the layout, in metres, and return the names that were written.

    The Axes must have its final size, since names are fitted to it. It is left showing `region`
    (by default `plan_bounds`) with equal scales and no frame. Floors have zorder 1, the drawing 2,
    the network 3 and names 4. `name_size` is the greatest size of names, in points.
    """
    left, bottom, right, top = region or plan_bounds(layout)
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    axes.set_axis_off()
    across, up = axes.get_position(original=True).transformed(axes.figure.transSubfigure).size
    across, up = (side * 72 / axes.figure.dpi for side in (across, up))
    points_per_metre = min(across / (right - left), up / (top - bottom))
    view = shapely.box(left, bottom, right, top)

    shapes = _shapes_by_role(layout, view)
    pen = float(np.clip(points_per_metre * 0.04, 0.5, 1.1))
    _draw_floors(axes, layout, pen, walled=any(s.role == "wall" for s in layout.backdrop.shapes))
    _draw_building(axes, layout, shapes, pen)
    if network:
        # Lines that joined nothing are in the drawing only.
        _stroke(axes, _strokes(shapes["network"]), colours.DOOR, pen, zorder=2)
        _draw_network(axes, layout, pen, points_per_metre)
    if not names:
        return []
    greatest = max(round(name_size or np.clip(max(across, up) / 75, 8, 18)), SMALLEST_NAME)
    written = NameFitter(
        view,
        range(max(SMALLEST_NAME, greatest // 2), greatest + 1),
        points_per_metre,
        furniture=furniture_of([*shapes["furniture"], *shapes["door"]]),
        walls=shapely.STRtree(outlines(shapes["wall"])),
    ).fit(layout.nodes)
    for name in written:
        _write_name(axes, name, points_per_metre)
    return written


def blank_axes(size: tuple[int, int]) -> Axes:
    """An Axes that fills a picture of this many pixels, in which a point is a pixel."""
    # The extra hundredth keeps rounding from losing a whole pixel.
    figure = Figure(((size[0] + 0.01) / 72, (size[1] + 0.01) / 72), 72, facecolor=colours.PAPER)
    figure.set_layout_engine("none")
    return figure.add_axes((0, 0, 1, 1))


def picture_of(axes: Axes) -> Image.Image:
    assert isinstance(axes.figure, Figure)
    canvas = FigureCanvasAgg(axes.figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _shapes_by_role(layout: Layout, view: shapely.Polygon) -> dict[str, list[Shape]]:
    """What is in view. Shapes of no known role count as furniture."""
    by_role = defaultdict(list)
    shapes = [shape for shape in layout.backdrop.shapes if len(shape.points) > 1]
    for index in np.sort(shapely.STRtree(outlines(shapes)).query(view)).tolist():
        shape = shapes[index]
        if shape.role == "wall" or not shape.hatch:
            by_role[shape.role or "furniture"].append(shape)
    return by_role


def _draw_floors(axes: Axes, layout: Layout, pen: float, walled: bool) -> None:
    if not walled:
        paths = [segment.points for segment in layout.segments]
        _stroke(axes, paths, colours.PATH, 3.5 * pen, zorder=0.9, round_ends=True)
    doors = Counter(name for s in layout.segments for name in (s.start, s.end))
    rooms = sorted((n for n in layout.nodes if len(n.polygon) > 2), key=lambda n: -n.shape.area)
    floors = PathCollection(
        [_area_path(node.shape) for node in rooms],
        facecolors=[_floor_colour(node, doors[node.name]) for node in rooms],
        edgecolors="none" if walled else colours.OUTLINE,
        linewidths=1.2 * pen,
        zorder=1,
    )
    axes.add_collection(floors, autolim=False)


def _floor_colour(node: Node, doors: int) -> str:
    if node.kind == "entrance":
        return colours.ENTRANCE
    longest = node.shape.length / 2 * PASSAGE_LENGTH / (PASSAGE_LENGTH + 1)
    narrow = node.shape.area <= longest**2 / PASSAGE_LENGTH
    return colours.PASSAGE if doors >= (2 if narrow else PASSAGE_DOORS) else colours.ROOM


def _draw_building(axes: Axes, layout: Layout, shapes: dict[str, list[Shape]], pen: float) -> None:
    _stroke(axes, _strokes(shapes["furniture"]), colours.FURNITURE, 0.8 * pen, zorder=2)
    _stroke(axes, _strokes(shapes["door"]), colours.DOOR, 0.8 * pen, zorder=2)
    if shapes["wall"]:
        parts = shapely.get_parts(solid_walls(shapes["wall"], layout))
        areas = [_area_path(part) for part in parts if part.area]
        solid = PathCollection(areas, facecolors=colours.WALL, edgecolors="none", zorder=2)
        axes.add_collection(solid, autolim=False)
        _stroke(axes, _strokes(shapes["wall"]), colours.WALL, 1.7 * pen, zorder=2)
    _stroke(axes, _strokes(shapes["window"]), colours.WINDOW, pen, zorder=2)


def _draw_network(axes: Axes, layout: Layout, pen: float, points_per_metre: float) -> None:
    rings = [(*ring, ring[0]) for node in layout.nodes for ring in (node.polygon, *node.holes)]
    _stroke(axes, rings, colours.NETWORK + "80", pen, zorder=3)
    for kind, colour, weight in (("path", colours.NETWORK, 1.5), ("door", colours.NETWORK_DOOR, 3)):
        segments = [segment for segment in layout.segments if segment.kind == kind]
        lines: list[Sequence[Point]] = [segment.points for segment in segments]
        lines += [_arrowhead(s.points, 7 * pen / points_per_metre) for s in segments if s.one_way]
        _stroke(axes, lines, colour, weight * pen, zorder=3, round_ends=True)
    dots = [end for segment in layout.segments for end in (segment.points[0], segment.points[-1])]
    dots += [node.centre for node in layout.nodes if len(node.polygon) < 3]
    x, y = np.reshape(dots, (-1, 2)).T
    axes.plot(x, y, "o", color=colours.NETWORK, markersize=3.5 * pen, markeredgewidth=0, zorder=3)


def _arrowhead(points: Sequence[Point], size: float) -> list[Point]:
    """A chevron on the middle of the longest stretch."""
    (x0, y0), (x1, y1) = max(pairwise(points), key=lambda pair: math.dist(*pair))
    x, y, heading = (x0 + x1) / 2, (y0 + y1) / 2, math.atan2(y1 - y0, x1 - x0)
    left, right = (
        (x - size * math.cos(heading + turn), y - size * math.sin(heading + turn))
        for turn in (0.5, -0.5)
    )
    return [left, (x, y), right]


def _write_name(axes: Axes, name: RoomName, points_per_metre: float) -> None:
    sin, cos = math.sin(math.radians(name.angle)), math.cos(math.radians(name.angle))
    for row, line in enumerate(name.lines):
        rise = (
            ((len(name.lines) - 1) / 2 - row) * LINE_HEIGHT - lettering.CAP_HEIGHT / 2
        ) * name.size
        axes.text(
            name.centre[0] - rise * sin,
            name.centre[1] + rise * cos,
            line,
            fontproperties=lettering.font(line, round(name.size * points_per_metre)),
            color=colours.NAME,
            rotation=name.angle,
            rotation_mode="anchor",
            horizontalalignment="center",
            verticalalignment="baseline",
            parse_math=False,
            usetex=False,
            zorder=4,
        )


def _strokes(shapes: Iterable[Shape]) -> list[Sequence[Point]]:
    return [
        (*ring, ring[0]) if shape.closed else ring
        for shape in shapes
        for ring in (shape.points, *shape.holes)
    ]


def _stroke(
    axes: Axes,
    lines: Sequence[Sequence[Point]],
    colour: str,
    weight: float,
    zorder: float,
    round_ends: bool = False,
) -> None:
    batches = range(0, len(lines), _STROKES_PER_PATH)
    collection = PathCollection(
        [_path(lines[first : first + _STROKES_PER_PATH]) for first in batches],
        facecolors="none",
        edgecolors=colour,
        linewidths=weight,
        capstyle="round" if round_ends else "projecting",
        joinstyle="round",
        zorder=zorder,
    )
    collection.set_snap(False)
    axes.add_collection(collection, autolim=False)


def _path(lines: Sequence[Sequence[Point]]) -> Path:
    vertices = np.array(list(chain.from_iterable(lines)), dtype=float)
    codes = np.full(len(vertices), Path.LINETO)
    codes[np.cumsum([0, *map(len, lines[:-1])])] = Path.MOVETO
    return Path(vertices, codes)


def _area_path(polygon: shapely.Geometry) -> Path:
    rings = shapely.get_rings(shapely.orient_polygons(polygon))
    return _path([ring.coords[:] for ring in rings])
