"""Arcs that may be door swings. Only proportions count here, so no scale is needed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from netcore.layout.drawing import Drawing

from ..arrays import Floats, cross, dot, left_of, norm
from .ink import Ink

SHARPEST_BEND = math.radians(35)
"""Between two pieces of a flattened curve. More is a corner."""

SWEEPS = (math.radians(12), math.radians(135))
"""From a door shown ajar to one shown wide open."""

QUARTER_TURN = (math.radians(75), math.radians(110))

OUT_OF_ROUND = 0.04
"""As a share of the radius. Swings drawn by hand as Bezier curves are not true arcs."""

LEAF_SLACK = 0.2
"""How far a leaf's ends may be from the hinge and the arc, as a share of the radius."""


FEWEST_WEAK_SWINGS = 3
"""One or two nameless arcs that lack a leaf, or a quarter turn, could be anything."""


@dataclass(frozen=True)
class Swing:
    hinge: Floats
    ends: Floats
    """The two ends of the arc. The door is shut at one of them."""
    radius: float
    sweep: float
    shape: int
    alone: bool
    """Is the arc the whole of its shape?"""
    leaves: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())
    """For each end, the shapes that draw a line from the hinge to it."""

    @property
    def has_leaf(self) -> bool:
        return any(self.leaves)

    @property
    def is_quarter(self) -> bool:
        return QUARTER_TURN[0] <= self.sweep <= QUARTER_TURN[1]


def swing_radii(drawing: Drawing) -> list[float]:
    """The radii of the arcs that are most likely doors, in the drawing's own unit."""
    ink = Ink([shape for shape in drawing.shapes if shape.role in ("", "door")])
    swings = [swing for swing in find_swings(ink) if not _is_part_of_a_glyph(swing, ink)]
    hints = [ink.hints[swing.shape] for swing in swings]
    plausible = [s for s, hint in zip(swings, hints, strict=True) if hint != "furniture"]
    named = [s for s, hint in zip(swings, hints, strict=True) if hint == "door"]
    ajar = [swing for swing in plausible if swing.has_leaf]
    bare = [swing for swing in plausible if not swing.has_leaf and _is_lone_arc(swing, ink)]
    ranks = (
        [swing for swing in named if swing.has_leaf],
        [swing for swing in plausible if swing.has_leaf and swing.is_quarter],
        [swing for swing in swings if swing.has_leaf and swing.is_quarter],
        named,
        *(weak for weak in (ajar, bare) if len(weak) >= FEWEST_WEAK_SWINGS),
    )
    return [swing.radius for swing in next(filter(None, ranks), [])]


def find_swings(ink: Ink) -> list[Swing]:
    """Arcs with a leaf, and quarter circles drawn by themselves."""
    arcs = list(_arcs(ink))
    if not arcs:
        return []
    middles = KDTree(ink.edges.middle)
    swings = (_with_leaves(arc, ink, middles) for arc in arcs)
    return [swing for swing in swings if swing.has_leaf or (swing.alone and swing.is_quarter)]


def _is_part_of_a_glyph(swing: Swing, ink: Ink) -> bool:
    """Outlined letters and icons are full of small arcs."""
    share = swing.radius * swing.sweep / ink.length[swing.shape]
    return ink.shapes[swing.shape].stroke is None and bool(share < 0.25)


def _is_lone_arc(swing: Swing, ink: Ink) -> bool:
    """A rounded corner runs on into other lines at both ends; a swing ends in the open."""
    end, edge = ink.edges.near(swing.ends, swing.radius * LEAF_SLACK / 2)
    return len(set(end[ink.edges.owner[edge] != swing.shape].tolist())) < 2


def _arcs(ink: Ink) -> Iterator[Swing]:
    """Runs of edges that bend gently the same way, and lie on a circle."""
    edges = ink.edges
    before, after = edges.direction[:-1], edges.direction[1:]
    bend = np.arctan2(cross(before, after), dot(before, after))
    ratio = edges.length[1:] / edges.length[:-1]
    joined = (edges.owner[1:] == edges.owner[:-1]) & (edges.start[1:] == edges.end[:-1]).all(axis=1)
    gentle = (np.abs(bend) > 1e-4) & (np.abs(bend) < SHARPEST_BEND) & (ratio < 3) & (ratio > 1 / 3)
    way = np.where(joined & gentle, np.sign(bend), 0)
    changes = np.flatnonzero(np.diff(way, prepend=0, append=0))
    turned = np.concatenate([[0], np.cumsum(np.abs(bend))])
    first, last = changes[:-1], changes[1:]
    turn = turned[last] - turned[first]
    likely = (way[first] != 0) & (turn > SWEEPS[0] / 2.1) & (turn < SWEEPS[1])
    for start, stop in zip(first[likely].tolist(), last[likely].tolist(), strict=True):
        shape = int(edges.owner[start])
        points = np.concatenate([edges.start[start : stop + 1], edges.end[stop : stop + 1]])
        enough = len(points) > 4 or ink.shapes[shape].curved
        alone = edges.length[start : stop + 1].sum() > 0.95 * ink.length[shape]
        if enough and (arc := _fitted(points, shape, bool(alone))):
            yield arc


def _fitted(points: Floats, shape: int, alone: bool) -> Swing | None:
    to_middle, to_end = points[len(points) // 2] - points[0], points[-1] - points[0]
    pull = to_middle * dot(to_end, to_end) - to_end * dot(to_middle, to_middle)
    centre = points[0] + left_of(pull) / (2 * cross(to_middle, to_end))
    spokes = points - centre
    radius = float(norm(spokes[0]))
    sweep = float(np.abs(np.arctan2(cross(spokes[0], spokes[-1]), dot(spokes[0], spokes[-1]))))
    is_round = np.abs(norm(spokes) / radius - 1).max() <= OUT_OF_ROUND
    if not (is_round and SWEEPS[0] <= sweep <= SWEEPS[1]):
        return None
    return Swing(centre, points[[0, -1]], radius, sweep, shape, alone)


def _with_leaves(arc: Swing, ink: Ink, middles: KDTree) -> Swing:
    slack = LEAF_SLACK * arc.radius
    found = middles.query_ball_point((arc.hinge + arc.ends) / 2, slack)
    edge = np.unique(np.concatenate(found)).astype(np.intp)
    edge = edge[ink.edges.length[edge] > arc.radius - 2 * slack]
    if not len(edge):
        return arc
    tips = np.stack([ink.edges.start[edge], ink.edges.end[edge]])
    off_hinge = norm(tips - arc.hinge)
    misfit = np.array(
        [np.maximum(off_hinge, norm(tips[::-1] - end)).min(axis=0) for end in arc.ends]
    )
    owners, best = ink.edges.owner[edge], misfit.min(axis=0)
    layer = ink.shapes[arc.shape].origin.layer
    same_layer = np.array([ink.shapes[owner].origin.layer == layer for owner in owners])
    fits = best < slack
    if (fits & same_layer).any():
        fits &= same_layer
    # A wall beside the leaf fits too, but less well than the leaf's own faces.
    fits &= best <= best[fits].min(initial=slack) + slack / 2.5
    one, other = (tuple(owners[fits & (misfit.argmin(axis=0) == end)].tolist()) for end in (0, 1))
    return replace(arc, leaves=(one, other))
