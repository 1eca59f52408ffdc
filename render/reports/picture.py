"""A plan as an image inside a page, and where a point of the plan falls on that image."""

import base64
import io
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import matplotlib
import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from PIL import Image

from netcore.layout.drawing import Point
from netcore.layout.layout import Layout

from .. import colours
from ..plan import LEAST_MARGIN, Region, blank_axes, draw_plan, plan_bounds
from .islands import Island, tint_islands

WIDTH = 1200
"""Points across the image: about its size on a screen before zooming."""
LEAST_HEIGHT, MOST_HEIGHT = 300, 960
NAME_SIZE = 14
ROOM_SIDE, MOST_ENLARGEMENT = 36, 4
"""A plan is drawn larger until a typical room is this many points across, and so holds its name."""
MOST_VECTOR_BYTES = 3_000_000
"""Beyond this an SVG makes a page heavy and slow to move, so the plan is sent as pixels."""
PIXELS_ACROSS = 4_800
SAME_POINT = 0.001
"""Metres. A finding may give a line's end rounded."""


@dataclass(frozen=True)
class Picture:
    uri: str
    region: Region
    names: list[tuple[Point, Point]]
    """Opposite corners of each room name written on it."""
    to_scale: bool

    @property
    def scale_bar(self) -> tuple[float, float]:
        """A round number of metres, and the percentage of the image's width that they span."""
        width = self.region[2] - self.region[0]
        metres = float(np.diff(MaxNLocator(10, steps=[1, 2, 5]).tick_values(0, width))[0])
        return metres, 100 * metres / width

    @property
    def aspect(self) -> float:
        """Width over height."""
        left, bottom, right, top = self.region
        return (right - left) / (top - bottom)

    def spot(self, point: Point) -> Point:
        """Percentages of the image's width and height, from its top left corner."""
        left, bottom, right, top = self.region
        return (100 * (point[0] - left) / (right - left), 100 * (top - point[1]) / (top - bottom))


def plan_picture(
    layout: Layout, including: Sequence[Point] = (), islands: Sequence[Island] = ()
) -> Picture:
    """The network over its drawing, in a view wide enough for the points in `including`."""
    # Made-up names are written too, since findings and models go by them.
    layout = replace(layout, nodes=tuple(replace(node, named=True) for node in layout.nodes))
    region, height = _framed(layout, including)
    enlargement = _enlargement(layout, WIDTH / (region[2] - region[0]))
    axes = blank_axes((WIDTH * enlargement, height * enlargement))
    written = draw_plan(axes, layout, network=True, region=region, name_size=NAME_SIZE)
    tint_islands(axes, islands)
    _draw_rejected_lines(axes, layout, including)
    names = [(name.box.bounds[:2], name.box.bounds[2:]) for name in written]
    return Picture(as_uri(axes, MOST_VECTOR_BYTES), region, names, layout.source.scale_known)


def backdrop_picture(layout: Layout, most_bytes: int) -> Picture:
    """The plan without its network, light enough to leave a page room for more."""
    region, height = _framed(layout, ())
    enlargement = _enlargement(layout, WIDTH / (region[2] - region[0]))
    axes = blank_axes((WIDTH * enlargement, height * enlargement))
    draw_plan(axes, layout, region=region, name_size=NAME_SIZE)
    return Picture(as_uri(axes, most_bytes), region, [], layout.source.scale_known)


def as_uri(axes: Axes, most_bytes: int) -> str:
    """As SVG, or else as a PNG whose detail is in proportion to the bytes allowed."""
    assert isinstance(axes.figure, Figure)
    kind, content = "svg+xml", _as_svg(axes.figure)
    if len(content) > most_bytes:
        across = PIXELS_ACROSS * math.sqrt(most_bytes / MOST_VECTOR_BYTES)
        kind, content = "png", _as_png(axes.figure, across)
    return data_uri(kind, content)


def data_uri(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _draw_rejected_lines(axes: Axes, layout: Layout, marks: Sequence[Point]) -> None:
    """A line with a loose end is no segment, but its mark makes no sense without it."""
    drawn = [s.points for s in layout.backdrop.shapes if s.role == "network" and not s.closed]
    if not drawn or not marks:
        return
    ends = shapely.multipoints([(points[0], points[-1]) for points in drawn])
    marked, _ = shapely.STRtree(shapely.points(marks)).query(ends, "dwithin", SAME_POINT)
    lines = [drawn[index] for index in np.unique(marked)]
    # Beneath the network, which hides those that did become segments.
    dashes = LineCollection(
        lines, colors=colours.SOFT_INK, linewidths=0.7, linestyles="--", zorder=2.5
    )
    axes.add_collection(dashes, autolim=False)


def _framed(layout: Layout, including: Sequence[Point]) -> tuple[Region, int]:
    """A region with the proportions of an image that suits a page, and that image's height."""
    marks = np.reshape(including, (-1, 2))
    corners = np.reshape(plan_bounds(layout), (2, 2))
    points = np.vstack([corners, marks - LEAST_MARGIN, marks + LEAST_MARGIN])
    middle, span = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    height = int(np.clip(WIDTH * span[1] / span[0], LEAST_HEIGHT, MOST_HEIGHT))
    size = np.array([WIDTH, height])
    half = size * (span / size).max() / 2
    left, bottom, right, top = np.concatenate([middle - half, middle + half]).tolist()
    return (left, bottom, right, top), height


def _enlargement(layout: Layout, points_per_metre: float) -> int:
    areas = [node.shape.area for node in layout.nodes if node.shape.area]
    if not areas:
        return 1
    side = math.sqrt(statistics.median(areas)) * points_per_metre
    return min(max(round(ROOM_SIDE / side), 1), MOST_ENLARGEMENT)


def _saved(figure: Figure, kind: str, dpi: float, metadata: dict[str, None]) -> io.BytesIO:
    content = io.BytesIO()
    # A user's matplotlibrc could crop the image, which would shift every mark.
    with matplotlib.rc_context({"savefig.bbox": None, "svg.hashsalt": "floorflow"}):
        figure.savefig(content, format=kind, dpi=dpi, metadata=metadata)
    return content


def _as_svg(figure: Figure) -> bytes:
    return _saved(
        figure, "svg", 72, dict.fromkeys(["Creator", "Date", "Format", "Type"])
    ).getvalue()


def _as_png(figure: Figure, across: float) -> bytes:
    image = Image.open(_saved(figure, "png", across / figure.get_figwidth(), {})).convert("RGB")
    content = io.BytesIO()
    image.quantize(64, Image.Quantize.MAXCOVERAGE).save(content, "PNG")
    return content.getvalue()
