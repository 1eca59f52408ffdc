"""Windows: whatever else is drawn across a gap in a wall, in line with it."""

import numpy as np

from ..arrays import Floats, Indices, Mask, components, cross, dot, group_sum, members
from .edges import Edges
from .ink import Ink
from .tolerances import HAIRLINE_GAP, JAMB_REACH, NARROWEST_PASSAGE, THICKEST_WALL, TOUCH

NARROWEST_PANE = 0.3
"""Shorter lines are the ends of frames and mullions."""


def infill(ink: Ink, pens: Indices, free: Mask, walls: Edges) -> Mask:
    """The free shapes that close gaps in walls, with the rest of their block or pen."""
    slim = free & (~ink.closed | (ink.breadth < THICKEST_WALL * 0.7))
    panes = ink.edges_of(slim)
    panes = panes[panes.length >= NARROWEST_PANE]
    panes = panes[~walls.reaches(panes.middle, HAIRLINE_GAP)]
    runs = _runs(panes, pens)
    bridges = _bridges(_ends_of(panes, runs), walls)
    spanning = ink.total(panes[bridges[runs]])
    of_block = group_sum(ink.instances, spanning) / group_sum(ink.instances, ink.length).clip(TOUCH)
    of_pen = group_sum(pens, spanning) / group_sum(pens, ink.length * free).clip(TOUCH)
    # One line alone, from a pen that mostly does other things, is a threshold or a boundary.
    framed = ink.mask(panes.owner[panes.paired(pens[panes.owner])]) | ink.closed | (of_pen > 0.15)
    return np.asarray(
        slim & ((framed & ((spanning > 0.3 * ink.length) | (of_block > 0.3))) | (of_pen > 0.5))
    )


def _runs(panes: Edges, pens: Indices) -> Indices:
    """A number shared by edges that continue each other, past mullions."""
    tips = np.concatenate([panes.start, panes.end])
    tip, other = panes.around(tips, 2 * TOUCH)
    one = tip % max(len(panes), 1)
    aside = np.abs(cross(panes.direction[other], tips[tip] - panes.start[other]))
    alike = pens[panes.owner[one]] == pens[panes.owner[other]]
    joined = alike & panes.parallel(one, panes.direction[other]) & (aside < TOUCH / 2)
    return components(len(panes), one[joined], other[joined])


def _ends_of(panes: Edges, runs: Indices) -> Edges:
    """Each run as one edge."""
    first = np.unique(runs, return_index=True)[1]
    start, end = panes.start[first], panes.end[first]
    for group in members(runs):
        if len(group) > 1:
            tips = np.concatenate([panes.start[group], panes.end[group]])
            along = dot(tips, panes.direction[group[0]])
            start[runs[group[0]]], end[runs[group[0]]] = tips[along.argmin()], tips[along.argmax()]
    return Edges(start, end, panes.owner[first])


def _bridges(runs: Edges, walls: Edges) -> Mask:
    """Which runs go from wall to wall over open floor, carrying on the line of one of them."""
    result = walls.reaches(runs.start, 2 * TOUCH) & walls.reaches(runs.end, 2 * TOUCH)
    runs = runs[result]
    open_floor = walls.distance(runs.middle, JAMB_REACH) >= np.minimum(JAMB_REACH, runs.length / 3)
    before = _continuation(runs.start, -runs.direction, walls)
    after = _continuation(runs.end, runs.direction, walls)
    # One short face alone may be the jamb of a door in a wall that the run only butts against.
    in_line = (np.minimum(before, after) > 0) | (np.maximum(before, after) > NARROWEST_PASSAGE)
    result[result] = open_floor & in_line
    return result


def _continuation(tips: Floats, directions: Floats, walls: Edges) -> Floats:
    """The length of the wall face that takes over at each tip, rather than merely passing by."""
    tip, edge = walls.near(tips + directions * 2 * TOUCH, JAMB_REACH)
    ends = np.stack([walls.start[edge], walls.end[edge]])
    takes_over = dot(ends - tips[tip], directions[tip]).min(axis=0) > -JAMB_REACH
    lengths = np.zeros(len(tips))
    np.maximum.at(
        lengths, tip, walls.length[edge] * (takes_over & walls.parallel(edge, directions[tip]))
    )
    return lengths
