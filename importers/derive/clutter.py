"""What is on the sheet but not in the building: floor fills, dimensions, grids and frames."""

import re
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from netcore.layout.drawing import Text

from ..arrays import Floats, Mask, dot, group_sum, members, norm, points_at
from .edges import Edges
from .ink import Ink
from .tolerances import (
    JAMB_REACH,
    LARGEST_COLUMN,
    NARROWEST_DOOR,
    NARROWEST_PASSAGE,
    THICKEST_WALL,
    TOUCH,
)

FIGURE_UNITS = (1.0, 0.01, 0.001)
"""Dimensions are written in metres, centimetres or millimetres."""

OVERSHOOT = 0.6
"""How far an extension line or an arrowhead reaches from the end of its dimension line."""

SHORTEST_AXIS = 5.0
"""A grid line spans the building."""

BUBBLE_SIZES = (0.3, 2.5)
"""The diameter of the circle that holds a grid line's letter."""


CROWD = 400
"""The most edges in a square of `NARROWEST_PASSAGE` that can still be walls and doors."""


def fine_detail(ink: Ink) -> Mask:
    """Small shapes in a dense tangle: icons, outlined text, or a plan at far too small a scale.

    Leaving them out keeps the steps that compare neighbours from taking quadratic time.
    """
    squares = np.floor(ink.edges.middle / NARROWEST_PASSAGE) @ np.array([1, 1j])
    _, square, counts = np.unique(squares, return_inverse=True, return_counts=True)
    crowded = ink.total(ink.edges[counts[square] > CROWD]) > ink.length / 2
    swamped = ink.total(ink.edges[counts[square] > 10 * CROWD]) > ink.length / 2
    return np.asarray(swamped | (crowded & (ink.size < NARROWEST_DOOR)))


def floor_fills(ink: Ink) -> Mask:
    """Fills and hatches with no outline of their own, too broad to be a wall or a column."""
    bare = np.array([shape.hatch or shape.stroke is None for shape in ink.shapes], dtype=bool)
    return np.asarray(
        bare & ink.painted & (ink.breadth > THICKEST_WALL) & (ink.size > LARGEST_COLUMN)
    )


def dimensions(ink: Ink, texts: Sequence[Text], free: Mask) -> Mask:
    """Lines with their own length written at their middle, and the marks at their ends."""
    strokes = _single_strokes(ink, free)
    measured = strokes[_is_measured(strokes, texts)]
    # A wall's length may be written beside it, but its ends have no marks.
    ends = np.concatenate([measured.start, measured.end])
    edges = ink.edges_of(free & ~ink.mask(measured.owner))
    end, edge = edges.near(ends, TOUCH)
    marks = edges[edge]
    tail = np.where(
        (norm(marks.start - ends[end]) < norm(marks.end - ends[end]))[:, None],
        marks.start,
        marks.end,
    )
    overshoots = (norm(tail - ends[end]) < OVERSHOOT) & _is_loose(tail, ink.edges_of(free))
    is_mark = (ink.size[marks.owner] < OVERSHOOT) | (overshoots & ~ink.closed[marks.owner])
    marked = np.isin(np.arange(len(ends)), end[is_mark]).reshape(2, -1).all(axis=0)
    of_marked = is_mark & np.tile(marked, 2)[end]
    return ink.mask(measured.owner[marked]) | ink.mask(marks.owner[of_marked])


def grid_lines(ink: Ink, texts: Sequence[Text], free: Mask) -> Mask:
    """Long lines that point at a circle with a letter or number in it, and those circles."""
    round_ = np.abs(ink.length / ink.size.clip(1e-9) / np.pi - 1) < 0.03
    sized = (ink.size > BUBBLE_SIZES[0]) & (ink.size < BUBBLE_SIZES[1])
    circles = np.flatnonzero(free & ink.closed & round_ & sized)
    letters = shapely.STRtree([shapely.Point(t.centre) for t in texts if len(t.text.strip()) <= 3])
    centres = np.array([np.mean(ink.shapes[i].points, axis=0) for i in circles]).reshape(-1, 2)
    radii = ink.size[circles] / 2
    lettered = np.unique(letters.query(points_at(centres), "dwithin", distance=radii)[0])
    circles, centres, radii = circles[lettered], centres[lettered], radii[lettered]
    strokes = _single_strokes(ink, free & (ink.length > SHORTEST_AXIS))
    circle, edge = strokes.around(centres, radii + JAMB_REACH)
    off = centres[circle] - strokes.foot(edge, centres[circle])
    aimed = norm(off) - np.abs(dot(off, strokes.direction[edge])) < TOUCH / 2
    return ink.mask(strokes.owner[edge[aimed]]) | ink.mask(circles[circle[aimed]])


def frames(ink: Ink, free: Mask, hinges: Floats) -> Mask:
    """Rectangles round the whole plan that touch none of it, with their title blocks."""
    result = np.zeros(len(ink), dtype=bool)
    clusters = ink.clusters(free, TOUCH)
    spans = np.where(free, ink.span(clusters), 0)
    while (left := free & ~result).any():
        outermost = left & (clusters == clusters[np.argmax(np.where(left, spans, -1))])
        if not _is_frame(ink, outermost, left & ~outermost, hinges):
            break
        result |= outermost
    return result


def _is_frame(ink: Ink, outermost: Mask, rest: Mask, hinges: Floats) -> bool:
    rim, inside = ink.edges_of(outermost), ink.edges_of(rest)
    if not len(inside) or ink.painted[outermost].any() or rim.reaches(hinges, JAMB_REACH).any():
        return False
    if rim.length[inside.reaches(rim.middle, THICKEST_WALL)].sum() > rim.length.sum() / 2:
        return False  # the outer face of a wall
    sheet = _hull(rim)
    enclosed = shapely.contains_xy(sheet, *inside.middle.T)
    is_rectangle = sheet.area > 0.98 * shapely.oriented_envelope(sheet).area
    if not is_rectangle or inside.length[enclosed].sum() < 0.9 * inside.length.sum():
        return False
    # A hall is a rectangle too, but what stands in it is not joined up like a building.
    largest = group_sum(ink.clusters(rest, JAMB_REACH), ink.length * rest).max()
    holds_doors = len(hinges) > 0 and _hull(inside).area > 0.1 * sheet.area
    return bool(holds_doors or largest > sheet.length)


def _hull(edges: Edges) -> BaseGeometry:
    return shapely.LineString(np.concatenate([edges.start, edges.end])).convex_hull


def _single_strokes(ink: Ink, chosen: Mask) -> Edges:
    return ink.edges_of(chosen & (np.bincount(ink.edges.owner, minlength=len(ink)) == 1))


def _is_measured(strokes: Edges, texts: Sequence[Text]) -> Mask:
    figures = [
        (*text.centre, text.height, float(match[1].replace(",", ".")))
        for text in texts
        if (match := re.fullmatch(r"\s*([0-9]+(?:[.,][0-9]+)?)\s*[cm]?m?\s*", text.text))
    ]
    table = np.array(figures).reshape(-1, 4)
    centres, reach, values = table[:, :2], 3 * table[:, 2], table[:, 3]
    figure, edge = strokes.around(centres, reach)
    errors = np.abs(np.outer(values[figure] / strokes.length[edge], FIGURE_UNITS) - 1)
    beside = norm(strokes.middle[edge] - centres[figure]) < reach[figure]
    return np.isin(np.arange(len(strokes)), edge[beside & (errors < 0.02).any(axis=1)])


def _is_loose(ends: Floats, edges: Edges) -> Mask:
    """Does nothing touch the end of a line but that line itself, or a copy of it?"""
    end, edge = edges.near(ends, TOUCH / 2)
    loose = np.ones(len(ends), dtype=bool)
    for group in members(end):
        loose[end[group[0]]] = edges.parallel(edge[group], edges.direction[edge[group[0]]]).all()
    return loose
