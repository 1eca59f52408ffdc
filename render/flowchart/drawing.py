"""Draws a diagram with matplotlib."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from netcore.layout.drawing import Point
from netcore.results.flowchart import Box, Link

from .. import colours, lettering
from .diagram import Arrow, Diagram, Text, Tile
from .kinds import is_step, kind_of
from .tiles import ICON, ICON_GAP, LEADING, MOST_ICONS, NOTE, PADDING, SMALL_ICON

ARROW = "#8793a4"
WEIGHTS = (1.3, 6.0)
"""Of an arrow with no flow, and of the one with most."""
CORNER = 7
LANE = 32
"""The height of a queue's lane."""
_DASHES = {"unserved": (5.0, 3.0), "copy": (1.5, 2.5)}


def draw_flowchart(
    axes: Axes,
    diagram: Diagram,
    *,
    flows: Mapping[Link, float] | None = None,
    highlights: Mapping[str, str] | None = None,
) -> None:
    """Fill the Axes with the diagram, in its own coordinates.

    `flows` become the arrows' widths and figures. `highlights` gives blocks a colour, as #rrggbb.
    """
    axes.set(xlim=(0, diagram.size[0]), ylim=(diagram.size[1], 0), aspect="equal")
    axes.set_axis_off()
    axes.apply_aspect()
    pen = _Pen(axes, axes.bbox.width * 72 / axes.figure.dpi / diagram.size[0])
    counts = [(flows or {}).get(arrow.link, 0.0) for arrow in diagram.arrows]
    most = max(counts, default=0) or 1
    for arrow, count in zip(diagram.arrows, counts, strict=True):
        colour = colours.FAULT if arrow.link.kind == "unserved" else ARROW
        _draw_arrow(pen, arrow, WEIGHTS[0] + (WEIGHTS[1] - WEIGHTS[0]) * count / most, colour)
        if flows is not None:
            ink = colours.INK if colour == ARROW else colour
            pen.write(Text(_figure(count), NOTE - 1), arrow.label, ink, "center")
    for tile in diagram.tiles:
        marks = ((highlights or {}).get(box.name) for box in tile.boxes)
        _draw_tile(pen, tile, next(filter(None, marks), None))


def _figure(count: float) -> str:
    """In five characters or so."""
    for unit, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if count >= 0.9995 * unit and count >= 9999.5:
            return f"{count / unit:.3g}{suffix}"
    return f"{count:,.0f}" if count >= 10 else f"{count:.2g}"


class _Pen:
    """Takes weights and sizes in the diagram's units; `scale` is the points in one."""

    def __init__(self, axes: Axes, scale: float) -> None:
        self.axes, self.scale = axes, scale

    def write(
        self, line: Text, at: Point, colour: str, align: Literal["left", "center"] = "left"
    ) -> None:
        if line.size * self.scale < 2:  # a smudge, which FreeType may refuse
            return
        self.axes.text(
            at[0],
            at[1] + lettering.CAP_HEIGHT * line.size / 2,
            line.text,
            fontproperties=lettering.font(line.text, line.size * self.scale, line.bold),
            color=colour,
            ha=align,
            parse_math=False,
            zorder=4,
        )

    def icon(self, box: Box, at: Point, size: float) -> None:
        kind = kind_of(box)
        strokes = [(np.array(stroke) - 6) * size / 12 + at for stroke in kind.icon]
        lines = LineCollection(
            strokes, colors=kind.colour, linewidths=size / 11 * self.scale, zorder=4
        )
        lines.set(capstyle="round", joinstyle="round", snap=False)
        self.axes.add_collection(lines, autolim=False)

    def card(self, corner: Point, size: Point, face: str, edge: str, weight: float) -> None:
        card = FancyBboxPatch(corner, *size, boxstyle=f"round,pad=0,rounding_size={CORNER}")
        card.set(facecolor=face, edgecolor=edge, linewidth=weight * self.scale, zorder=3)
        self.axes.add_artist(card)


def _tint(colour: str, strength: float) -> str:
    return "#" + bytes(colours.paler(colours.rgb(colour), strength)).hex()


def _draw_tile(pen: _Pen, tile: Tile, highlight: str | None) -> None:
    box, (x, y) = tile.boxes[0], tile.centre
    if lane := tile.room.lane:
        face, edge = (_tint(colours.WAITING, strength) for strength in (0.13, 0.7))
        pen.card((tile.left - lane, y - LANE / 2), (lane + 2 * CORNER, LANE), face, edge, 1)
    colour = highlight or kind_of(box).colour
    style = (_tint(colour, 0.13), colour, 2.4) if highlight else (_tint(colour, 0.06), colour, 1.2)
    if is_step(box) and not highlight:
        style = (colours.PAPER, colours.FURNITURE, 1)
    pen.card((tile.left, tile.top), (tile.width, tile.height), *style)
    y -= tile.room.floor / 2
    if len(tile.boxes) > 1:
        shown = tile.boxes[:MOST_ICONS]
        for number, step in enumerate(shown):
            across = (number - (len(shown) - 1) / 2) * (SMALL_ICON + ICON_GAP)
            pen.icon(step, (x + across, y - 8), SMALL_ICON)
        pen.write(tile.lines[0], (x, y + 10), colours.SOFT_INK, "center")
        return
    pen.icon(box, (tile.left + PADDING + ICON / 2, y), ICON - 2 * is_step(box))
    y -= sum(line.size for line in tile.lines) * LEADING / 2
    for line in tile.lines:
        at = (tile.left + PADDING + ICON + ICON_GAP, y + line.size * LEADING / 2)
        pen.write(line, at, colours.INK if line.bold else colours.SOFT_INK)
        y += line.size * LEADING


def _draw_arrow(pen: _Pen, arrow: Arrow, weight: float, colour: str) -> None:
    points = np.array(arrow.points)
    # Each bundle lies on a strip of paper, so that a crossing does not look like a junction.
    layer = 2 - 1 / (arrow.bundle + 1)
    casing = PathPatch(_rounded(arrow.points), fill=False, edgecolor=colours.PAPER)
    casing.set(linewidth=(weight + 5) * pen.scale, zorder=math.nextafter(layer, 0))
    pen.axes.add_artist(casing)
    for tip, behind in [(-1, -2), (0, 1)][: 2 if arrow.link.kind == "visit" else 1]:
        back = np.sign(points[behind] - points[tip]) * (6.5 + 0.7 * weight)
        wing = back[::-1] * 0.55
        head = [points[tip], points[tip] + back + wing, points[tip] + back - wing]
        pen.axes.add_artist(Polygon(head, facecolor=colour, linewidth=0, zorder=2))
        points[tip] += 0.9 * back
    line = PathPatch(_rounded(points.tolist()), fill=False, edgecolor=colour, zorder=layer)
    line.set_linewidth(weight * pen.scale)
    if dashes := _DASHES.get(arrow.link.kind):
        line.set_linestyle((0, [dash / math.sqrt(weight) for dash in dashes]))
    pen.axes.add_artist(line)


def _rounded(points: Sequence[Point]) -> Path:
    vertices, codes = [points[0]], [Path.MOVETO]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        radius = min(CORNER, math.dist(before, corner) / 2, math.dist(corner, after) / 2)
        first, last = (corner + radius * np.sign(np.subtract(p, corner)) for p in (before, after))
        vertices += [tuple(first), corner, tuple(last)]
        codes += [Path.LINETO, Path.CURVE3, Path.CURVE3]
    return Path([*vertices, points[-1]], [*codes, Path.LINETO])
