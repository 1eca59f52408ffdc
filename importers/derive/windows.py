"""Windows: whatever else is drawn across a gap in a wall, in line with it."""

import numpy as np

from .ink import Edges, Floats, Indices, Ink, Mask, components, cross, dot, group_sum, members
from .tolerances import HAIRLINE_GAP, JAMB_REACH, THICKEST_WALL, TOUCH

NARROWEST_PANE = 0.3


def infill(ink: Ink, pens: Indices, free: Mask, walls: Edges) -> Mask:
    """The free shapes that close gaps in walls, with the rest of their block or pen."""
    slim = free & (~ink.closed | (ink.breadth < THICKEST_WALL * 0.7))
    panes = ink.edges_of(slim)
    panes = panes[panes.length >= NARROWEST_PANE]
    panes = panes[~walls.reaches(panes.middle, HAIRLINE_GAP)]
    runs = _runs(panes, pens)
    bridges = _bridges(_ends_of(panes, runs), walls)
    spanning = ink.total(panes[bridges[runs]])
    mostly = spanning > 0.3 * ink.length
    by_block = group_sum(ink.instances, spanning) > 0.3 * group_sum(ink.instances, ink.length)
    by_pen = group_sum(pens, spanning) > 0.5 * group_sum(pens, ink.length * free)
    return slim & (mostly | by_block | by_pen)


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
    in_line = _continues(runs.start, -runs.direction, walls)
    in_line |= _continues(runs.end, runs.direction, walls)
    result[result] = open_floor & in_line
    return result


def _continues(tips: Floats, directions: Floats, walls: Edges) -> Mask:
    beyond = tips + directions * 2 * TOUCH
    tip, edge = walls.around(beyond, JAMB_REACH)
    return np.isin(np.arange(len(tips)), tip[walls.parallel(edge, directions[tip])])
