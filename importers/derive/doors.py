"""Which swings hang in a wall, and where each door is when it is shut."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Floats, Indices, Mask, norm
from .edges import Edges
from .ink import Ink
from .swings import Swing, find_swings
from .tolerances import JAMB_REACH, NARROWEST_DOOR, TOUCH, WIDEST_LEAF

NARROWEST_HALF = 0.3
"""The smaller leaf of an uneven double door."""

NARROWEST_UNCUT_DOOR = 0.65
"""A smaller swing against an unbroken wall belongs to a cupboard."""

LEAF_WEIGHT = 0.7
"""Leaves are nearly always drawn open. This weighs that against a full gap in the wall, 1."""


@dataclass(frozen=True)
class Door:
    """One leaf or two, shut along the line from `start` to `end`."""

    start: Floats
    end: Floats
    swings: tuple[Swing, ...]


def door_sized_swings(ink: Ink) -> list[Swing]:
    return [swing for swing in find_swings(ink) if NARROWEST_HALF <= swing.radius <= WIDEST_LEAF]


def hang_doors(swings: Sequence[Swing], ink: Ink, walls: Edges) -> list[Door]:
    """The doors among the swings: those that reach from a wall to a wall or to a twin."""
    hinges = np.array([swing.hinge for swing in swings]).reshape(-1, 2)
    hinged = walls.reaches(hinges, JAMB_REACH) | _back_to_back(swings, hinges)
    swings = [swing for swing, keep in zip(swings, hinged, strict=True) if keep]
    if not swings:
        return []
    # From here on there is a row for each end of each arc.
    hinges = np.repeat(hinges[hinged], 2, axis=0)
    tips = np.concatenate([swing.ends for swing in swings])
    partners = _partners(hinges, tips)
    gaps = _gap_shares(hinges, tips, walls)
    leaves = np.array([bool(leaf) for swing in swings for leaf in swing.leaves])
    latched = walls.reaches(tips, JAMB_REACH) | (partners >= 0)
    merit = np.where(latched, gaps - LEAF_WEIGHT * leaves, -np.inf)
    shut = {
        row
        for index, swing in enumerate(swings)
        if latched[row := 2 * index + int(merit[2 * index + 1] > merit[2 * index])]
        and _is_door(swing, ink.hints[swing.shape], gaps[row], gaps[row ^ 1])
    }
    doors = []
    for row in sorted(shut):
        swing, partner = swings[row // 2], int(partners[row])
        if partner in shut:
            doors.append(Door(hinges[row], hinges[partner], (swing, swings[partner // 2])))
        elif swing.radius >= NARROWEST_DOOR:
            doors.append(Door(hinges[row], tips[row], (swing,)))
    return doors


def _back_to_back(swings: Sequence[Swing], hinges: Floats) -> Mask:
    """Swings that share a post with the next, as in a bank of doors."""
    full = np.array([s.has_leaf and s.radius >= NARROWEST_UNCUT_DOOR for s in swings], dtype=bool)
    bellies = np.array([swing.ends.mean(axis=0) for swing in swings]).reshape(-1, 2)
    pairs = KDTree(hinges).query_pairs(JAMB_REACH, output_type="ndarray")
    apart = norm(bellies[pairs[:, 0]] - bellies[pairs[:, 1]]) > JAMB_REACH
    return np.isin(np.arange(len(swings)), pairs[apart & full[pairs].all(axis=1)])


def _partners(hinges: Floats, tips: Floats) -> Indices:
    """For each tip, the one that meets it head on, as in a double door; else -1."""
    one, other = KDTree(tips).query_pairs(JAMB_REACH, output_type="ndarray").T
    reach = norm(tips - hinges)
    in_line = norm(hinges[one] - hinges[other]) > 0.96 * (reach[one] + reach[other])
    partners = np.full(len(tips), -1)
    for pair in np.flatnonzero(in_line)[np.argsort(-norm(tips[one] - tips[other])[in_line])]:
        partners[one[pair]], partners[other[pair]] = other[pair], one[pair]  # the nearest is last
    return partners


def _gap_shares(hinges: Floats, tips: Floats, walls: Edges) -> Floats:
    """1 where a leaf's middle is as far from walls as in an open doorway; 0 on a wall."""
    room = walls.distance((hinges + tips) / 2, WIDEST_LEAF / 2)
    return np.asarray(np.minimum((room - TOUCH).clip(0) / (0.3 * norm(tips - hinges)), 1))


def _is_door(swing: Swing, hint: str, gap_when_shut: float, gap_when_open: float) -> bool:
    if gap_when_shut > 0.5:
        return swing.is_quarter or hint != "furniture"
    if hint == "door":
        return True
    fills_a_corner = swing.is_quarter and gap_when_open == 0  # a shower tray or a corner shelf
    drawn_in_full = swing.has_leaf and swing.radius >= NARROWEST_UNCUT_DOOR
    return drawn_in_full and hint != "furniture" and not fills_a_corner
