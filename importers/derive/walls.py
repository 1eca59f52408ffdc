"""Which shapes are walls. Drafters draw like with like, so shapes are first judged by the pen."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Indices, Mask, group_sum, numbered
from .edges import Edges
from .ink import Ink
from .swings import Swing
from .tolerances import (
    JAMB_REACH,
    LARGEST_COLUMN,
    LARGEST_FURNITURE,
    NARROWEST_DOOR,
    THICKEST_WALL,
    THINNEST_WALL,
    TOUCH,
)

LARGEST_SYMBOL = 6.0
"""A larger block is a part of the plan, such as a wing, rather than one object."""

SHORTEST_FACE = 1.0
"""Shorter edges say little: everything has them."""

SMALLEST_COLUMN = 0.2
"""Smaller solid marks are dots and arrowheads."""

LARGEST_TILE = 1.5
"""Of a floor or a ceiling."""

TRUST = {"wall": 4.0, "": 1.0, "column": 1.0}
"""How a name weighs on a pen's claim to draw the walls."""
DISTRUST = 0.05
"""The same, for a name that suggests something else. It wins only if nothing else can."""


def in_symbols(ink: Ink) -> Mask:
    """Which shapes belong to a block that is a single object."""
    placed = np.array([bool(shape.instance) for shape in ink.shapes], dtype=bool)
    return np.asarray(placed & (ink.span(ink.instances) < LARGEST_SYMBOL))


def pens_of(ink: Ink) -> Indices:
    """A number shared by shapes of one layer, look and hint."""
    looks = [
        (s.origin.layer, s.stroke, s.fill, s.hatch, f"{s.stroke_width:.1e}", hint, symbol)
        for s, hint, symbol in zip(
            ink.shapes, ink.hints.tolist(), in_symbols(ink).tolist(), strict=True
        )
    ]
    return numbered(looks)


def wall_pens(ink: Ink, pens: Indices, free: Mask, swings: Sequence[Swing]) -> Mask:
    """For each pen, whether it draws walls, judging by the free shapes."""
    faces = ink.edges_of(free)
    of_curve = (ink.size[faces.owner] > LARGEST_FURNITURE) & (faces.length > SMALLEST_COLUMN)
    faces = faces[(faces.length >= SHORTEST_FACE) | of_curve]
    faces = faces[~_in_lattice(faces, pens)]
    thick = ink.total(faces[faces.paired(pens[faces.owner]) | is_heavy(ink)[faces.owner]])
    # Furniture has long parallel sides too, but comes in small separate pieces.
    weight = np.where(_is_piece(ink), 0.1, 1.0)
    substance = np.bincount(pens, weight * (thick + 0.3 * ink.total(faces)))
    holds = _doors_held(ink.edges_of(free), pens, swings)
    hints = ink.hints[np.unique(pens, return_index=True)[1]]
    trust = np.array([TRUST.get(hint, DISTRUST) for hint in hints])
    share = np.array(list(map(len, holds))) / max(len(swings), 1)
    claim = substance * trust * (1 + 5 * share) / (1 + 20 * _doors_cut(faces, pens, swings))
    serious = claim > 0.01 * claim.max()

    # Names count as long as some pen that is named for walls does look like them.
    chosen: Mask = (hints == "wall") & serious.any(where=hints == "wall")
    chosen[claim.argmax()] |= claim.any()
    for pen in sorted(np.flatnonzero(serious & ~chosen & (trust >= 1)), key=lambda p: -claim[p]):
        new_doors = holds[pen].difference(*(holds[other] for other in np.flatnonzero(chosen)))
        own = faces[pens[faces.owner] == pen]
        chosen[pen] = len(new_doors) > max(len(holds[pen]) / 2, len(swings) / 20) or (
            thick[pens == pen].sum() > 0.7 * own.length.sum()
            and _spans_walls(ink, own, ink.edges_of(free & chosen[pens]))
        )
    return chosen


def columns(ink: Ink, free: Mask, symbols: Mask) -> Mask:
    """Shapes named as columns, and small solid blocks that are no part of anything else."""
    stout = (ink.breadth > SMALLEST_COLUMN / 2.1) & (ink.size < LARGEST_COLUMN)
    solid = np.array([s.hatch or _is_dark(s.fill) for s in ink.shapes], dtype=bool)
    lone = ~symbols | (group_sum(ink.instances, free) <= 2)
    return np.asarray(free & ((ink.hints == "column") | ((ink.hints == "") & stout & solid & lone)))


def is_heavy(ink: Ink) -> Mask:
    """Is the wall's thickness in the shape itself, as a broad stroke or a narrow fill?"""
    broad = [s.stroke is not None and s.stroke_width >= THINNEST_WALL for s in ink.shapes]
    solid = np.array([s.hatch or s.stroke is None or _is_dark(s.fill) for s in ink.shapes], bool)
    return np.asarray(
        np.array(broad, dtype=bool) | (ink.painted & solid & (ink.breadth < THICKEST_WALL))
    )


def _in_lattice(faces: Edges, pens: Indices) -> Mask:
    """Lines that their own pen crosses too often for there to be rooms between: tiles."""
    one, other = faces.tree.query(faces.lines, "crosses")
    own = pens[faces.owner[one]] == pens[faces.owner[other]]
    crossings = np.bincount(one[own], minlength=len(faces))
    return np.asarray(crossings > np.maximum(3, faces.length / LARGEST_TILE))


def _is_piece(ink: Ink) -> Mask:
    return in_symbols(ink) | (
        ink.closed & (ink.size < LARGEST_FURNITURE) & (ink.breadth > JAMB_REACH)
    )


def _is_dark(colour: str | None) -> bool:
    return colour is not None and max(bytes.fromhex(colour[1:7])) < 0xA0


def _doors_held(edges: Edges, pens: Indices, swings: Sequence[Swing]) -> list[set[int]]:
    """For each pen, the swings whose hinge it comes close to."""
    return _passed_by(edges, pens, [swing.hinge for swing in swings])


def _doors_cut(faces: Edges, pens: Indices, swings: Sequence[Swing]) -> Floats:
    """For each pen, the share of swings that it runs through, as tiles and grids do."""
    full = [swing for swing in swings if swing.is_quarter and swing.radius >= NARROWEST_DOOR]
    cut = _passed_by(faces, pens, [(swing.hinge + swing.ends.sum(axis=0)) / 3 for swing in full])
    return np.asarray(np.array(list(map(len, cut))) / max(len(full), 10))


def _passed_by(edges: Edges, pens: Indices, points: Sequence[Floats]) -> list[set[int]]:
    point, edge = edges.near(np.array(points).reshape(-1, 2), JAMB_REACH / 2)
    passed: list[set[int]] = [set() for _ in range(pens.max() + 1)]
    for index, pen in zip(point.tolist(), pens[edges.owner[edge]], strict=True):
        passed[pen].add(index)
    return passed


def _spans_walls(ink: Ink, faces: Edges, walls: Edges) -> bool:
    """Do most of these faces run from a wall across the floor, as partitions do?"""
    long = (faces.length > LARGEST_FURNITURE * 0.7) & ~_is_piece(ink)[faces.owner]
    joined = walls.reaches(faces.start, TOUCH) | walls.reaches(faces.end, TOUCH)
    slim = ~ink.closed[faces.owner] | (ink.breadth[faces.owner] < JAMB_REACH)
    return bool(faces.length[long & joined & slim].sum() > 0.5 * faces.length.sum())
