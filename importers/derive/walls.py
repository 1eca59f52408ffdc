"""Which shapes are walls. Drafters draw like with like, so shapes are first judged by the pen."""

from collections.abc import Sequence

import numpy as np

from .ink import Edges, Floats, Indices, Ink, Mask, group_sum, norm, numbered
from .swings import Swing
from .tolerances import (
    JAMB_REACH,
    LARGEST_COLUMN,
    LARGEST_FURNITURE,
    NARROWEST_DOOR,
    NARROWEST_PASSAGE,
    THICKEST_WALL,
    THINNEST_WALL,
    TOUCH,
)

LARGEST_SYMBOL = 6.0
"""A larger block is a part of the plan, such as a wing, rather than one object."""

SHORTEST_FACE = 1.0
"""Shorter edges say little: everything has them."""

SMALLEST_COLUMN = 0.2

TRUST = {"wall": 4.0, "": 1.0, "column": 1.0}
"""How a name weighs on a pen's claim to draw the walls."""
DISTRUST = 0.05
"""The same, for a name that suggests something else. It wins only if nothing else can."""


def in_symbols(ink: Ink) -> Mask:
    """Which shapes belong to a block that is a single object."""
    placed = np.array([bool(shape.instance) for shape in ink.shapes], dtype=bool)
    return placed & (ink.span(ink.instances) < LARGEST_SYMBOL)


def pens_of(ink: Ink) -> Indices:
    """A number shared by shapes of one layer, look and hint."""
    looks = [
        (s.origin.layer, s.stroke, s.fill, s.hatch, f"{s.stroke_width:.1e}", hint, symbol)
        for s, hint, symbol in zip(
            ink.shapes, ink.hints.tolist(), in_symbols(ink).tolist(), strict=True
        )
    ]
    return numbered(looks)


def wall_shapes(ink: Ink, pens: Indices, free: Mask, swings: Sequence[Swing]) -> Mask:
    """The free shapes whose pen draws walls."""
    faces = ink.edges_of(free)
    faces = faces[faces.length >= SHORTEST_FACE]
    thick = ink.total(faces[faces.paired(pens[faces.owner]) | _is_heavy(ink)[faces.owner]])
    # Furniture has long parallel sides too, but comes in small separate pieces.
    weight = np.where(_is_piece(ink), 0.1, 1.0)
    substance = np.bincount(pens, weight * (thick + 0.3 * ink.total(faces)))
    holds = _doors_held(ink.edges_of(free), pens, swings)
    hints = ink.hints[np.unique(pens, return_index=True)[1]]
    trust = np.array([TRUST.get(hint, DISTRUST) for hint in hints])
    share = np.array([len(held) for held in holds]) / max(len(swings), 1)
    claim = substance * trust * (1 + 5 * share) / (1 + 20 * _doors_cut(faces, pens, swings))
    if not claim.any():
        return np.zeros(len(ink), dtype=bool)
    best = int(claim.argmax())
    chosen = (hints == "wall") & (claim >= 0.02 * claim[best]).any(where=hints == "wall")
    chosen[best] = True
    held = set().union(*(holds[pen] for pen in np.flatnonzero(chosen)))
    for pen in np.argsort(-claim):
        if chosen[pen] or trust[pen] < 1 or claim[pen] < 0.01 * claim[best]:
            continue
        own = faces[pens[faces.owner] == pen]
        walls = ink.edges_of(free & chosen[pens])
        is_thick = thick[pens == pen].sum() > 0.7 * own.length.sum()
        holds_more = len(holds[pen] - held) > max(len(holds[pen]) / 2, len(swings) / 20)
        if holds_more or (is_thick and _spans_walls(ink, own, walls)):
            chosen[pen] = True
            held |= holds[pen]
    return free & chosen[pens]


def columns(ink: Ink, free: Mask, symbols: Mask) -> Mask:
    """Shapes named as columns, and small solid blocks that are no part of anything else."""
    stout = (ink.breadth > SMALLEST_COLUMN / 2.1) & (ink.size < LARGEST_COLUMN)
    solid = np.array([s.hatch or _is_dark(s.fill) for s in ink.shapes], dtype=bool)
    lone = ~symbols | (group_sum(ink.instances, free) <= 2)
    return free & ((ink.hints == "column") | ((ink.hints == "") & stout & solid & lone))


def loose_furniture(ink: Ink, walls: Mask, jambs: Floats) -> Mask:
    """Things drawn with the walls' pen that are too small, or too broad, to be part of them."""
    unnamed = walls & ~np.isin(ink.hints, ("wall", "column"))
    clusters = ink.clusters(walls, TOUCH)
    edges = ink.edges_of(walls)
    at_door = ink.mask(edges.owner[edges.around(jambs, JAMB_REACH / 2)[1]])
    built = at_door | ~unnamed | _is_heavy(ink)
    size = ink.span(clusters)
    adrift = (size < LARGEST_FURNITURE) & (group_sum(clusters, built & walls) == 0)
    strips = ink.closed & (ink.breadth < JAMB_REACH) & (ink.size > 6 * ink.breadth)
    boxes = ink.closed & (ink.breadth > JAMB_REACH) & (ink.size < LARGEST_FURNITURE)
    adrift &= ~_is_pier(ink, walls & adrift, walls & ~adrift, clusters)
    is_column = (size < LARGEST_COLUMN) & _stands_clear(ink, walls, clusters)
    is_screen = group_sum(clusters, walls & ~strips) == 0
    return unnamed & ((adrift & ~is_column & ~is_screen) | (boxes & ~built & ~is_column))


def _is_pier(ink: Ink, small: Mask, large: Mask, clusters: Indices) -> Mask:
    """Small clusters in line with a wall, such as the masonry between two openings."""
    pieces, faces = ink.edges_of(small), ink.edges_of(large)
    piece, face = faces.around(pieces.middle, 2 * LARGEST_FURNITURE)
    along = faces.parallel(face, pieces.direction[piece])
    piece, face = piece[along], face[along]
    off = pieces.middle[piece] - faces.start[face]
    sideways = off - faces.direction[face] * (off * faces.direction[face]).sum(axis=1)[:, None]
    in_line = pieces[np.unique(piece[norm(sideways) < THINNEST_WALL / 2])]
    return group_sum(clusters, ink.total(in_line)) > 0.7 * group_sum(clusters, ink.length * small)


def _stands_clear(ink: Ink, walls: Mask, clusters: Indices) -> Mask:
    """Plain outlines with nothing near them. A chair has a table by it, or a back."""
    small = walls & (ink.span(clusters) < LARGEST_COLUMN)
    pieces, all_edges = ink.edges_of(small), ink.edges_of(walls)
    piece, other = all_edges.tree.query(pieces.lines, "dwithin", distance=NARROWEST_PASSAGE)
    crowded = clusters[pieces.owner[piece]] != clusters[all_edges.owner[other]]
    plain = group_sum(clusters, ink.length * ~ink.painted) < 3.2 * ink.span(clusters)
    return plain & ~np.isin(clusters, clusters[pieces.owner[piece[crowded]]])


def _is_heavy(ink: Ink) -> Mask:
    """Is the wall's thickness in the shape itself, as a broad stroke or a narrow fill?"""
    broad = [s.stroke is not None and s.stroke_width >= THINNEST_WALL for s in ink.shapes]
    solid = np.array([s.hatch or s.stroke is None or _is_dark(s.fill) for s in ink.shapes], bool)
    return np.array(broad, dtype=bool) | (ink.painted & solid & (ink.breadth < THICKEST_WALL))


def _is_piece(ink: Ink) -> Mask:
    return in_symbols(ink) | (
        ink.closed & (ink.size < LARGEST_FURNITURE) & (ink.breadth > JAMB_REACH)
    )


def _is_dark(colour: str | None) -> bool:
    return colour is not None and max(bytes.fromhex(colour[1:7])) < 0xA0


def _doors_held(edges: Edges, pens: Indices, swings: Sequence[Swing]) -> list[set[int]]:
    """For each pen, the swings whose hinge it comes close to."""
    hinges = np.array([swing.hinge for swing in swings]).reshape(-1, 2)
    swing, edge = edges.around(hinges, JAMB_REACH / 2)
    near = norm(edges.foot(edge, hinges[swing]) - hinges[swing]) < JAMB_REACH / 2
    holds: list[set[int]] = [set() for _ in range(pens.max() + 1)]
    for index, pen in zip(swing[near].tolist(), pens[edges.owner[edge[near]]], strict=True):
        holds[pen].add(index)
    return holds


def _doors_cut(faces: Edges, pens: Indices, swings: Sequence[Swing]) -> Floats:
    """For each pen, the share of swings that it runs through, as tiles and grids do."""
    full = [swing for swing in swings if swing.is_quarter and swing.radius >= NARROWEST_DOOR]
    inside = np.array([(s.hinge + s.ends.sum(axis=0)) / 3 for s in full]).reshape(-1, 2)
    swing, edge = faces.around(inside, JAMB_REACH / 2)
    near = norm(faces.foot(edge, inside[swing]) - inside[swing]) < JAMB_REACH / 2
    cuts = np.unique(np.stack([pens[faces.owner[edge[near]]], swing[near]]), axis=1)
    return np.bincount(cuts[0], minlength=pens.max() + 1) / max(len(full), 10)


def _spans_walls(ink: Ink, faces: Edges, walls: Edges) -> bool:
    """Do most of these faces run from a wall across the floor, as partitions do?"""
    long = (faces.length > LARGEST_FURNITURE * 0.7) & ~_is_piece(ink)[faces.owner]
    joined = walls.reaches(faces.start, TOUCH) | walls.reaches(faces.end, TOUCH)
    slim = ~ink.closed[faces.owner] | (ink.breadth[faces.owner] < JAMB_REACH)
    return bool(faces.length[long & joined & slim].sum() > 0.5 * faces.length.sum())
