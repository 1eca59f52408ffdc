"""Cutting the floor into spaces at its doorways, and keeping the doorways that matter."""

from collections import Counter
from collections.abc import Sequence

import networkx as nx
import numpy as np
import shapely

from netcore.layout.drawing import Text

from ..arrays import Floats, points_at
from .doorways import Doorway, distinct
from .gaps import bare_gaps, mouths
from .links import Areas
from .spaces import OUTDOORS, Floor

SMALLEST_ALCOVE = 1.5
"""Square metres. A smaller nameless space behind a bare gap is part of the room before it."""


def divide(
    floor: Floor, swings: Sequence[Doorway], panels: Sequence[Doorway], names: Sequence[Text]
) -> tuple[list[shapely.Polygon], list[Doorway]]:
    """The spaces, outdoors first, and the doorways between them."""
    points = np.array([text.centre for text in names]).reshape(-1, 2)
    floor = floor.shut([doorway.plug for doorway in swings])
    spaces = floor.spaces()
    if gaps := bare_gaps(spaces):
        gaps = _dividing(gaps, floor.shut([gap.plug for gap in gaps]).spaces(), points)
        floor = floor.shut([gap.plug for gap in gaps])
        spaces = floor.spaces()
    # One or two characters outdoors are more likely a scale bar's or a grid's.
    telling = np.array([len(text.text.strip()) > 2 for text in names], dtype=bool)
    if wide := mouths(spaces[OUTDOORS], points[telling], [*swings, *gaps]):
        spaces = floor.shut([mouth.plug for mouth in wide]).spaces()
    doorways = distinct([*swings, *gaps, *wide])
    return spaces, distinct([*doorways, *_needed(panels, doorways, Areas(spaces))])


def _dividing(gaps: list[Doorway], spaces: list[shapely.Polygon], names: Floats) -> list[Doorway]:
    """The gaps that have a different space on each side, neither of them a mere alcove."""
    areas = Areas(spaces)
    named = set(shapely.STRtree(spaces).query(points_at(names), "within")[1].tolist())
    joins = {gap: pair for gap in gaps if (pair := _joined(gap, areas))}
    uses = Counter(space for pair in joins.values() for space in pair)
    alcoves = {s for s in uses if s not in named and spaces[s].area < SMALLEST_ALCOVE}
    kept = []
    for gap, pair in sorted(joins.items(), key=lambda join: -join[0].width):
        # An alcove is merged through its widest gap only, lest two rooms merge through it.
        if (small := alcoves.intersection(pair)) and OUTDOORS not in pair:
            alcoves.remove(min(small))
        else:
            kept.append(gap)
    return kept


def _needed(panels: Sequence[Doorway], doorways: Sequence[Doorway], areas: Areas) -> list[Doorway]:
    """The panels between rooms that no other door joins. The rest may well be windows."""
    reached: nx.utils.UnionFind[int] = nx.utils.UnionFind()
    for doorway in doorways if panels else ():
        if (pair := _joined(doorway, areas)) and OUTDOORS not in pair:
            reached.union(*pair)
    return [
        panel
        for panel in panels
        if (pair := _joined(panel, areas))
        and OUTDOORS not in pair
        and reached[pair[0]] != reached[pair[1]]
    ]


def _joined(doorway: Doorway, areas: Areas) -> tuple[int, int] | None:
    one, other = areas.sides(doorway)
    return (one.area, other.area) if one and other and one.area != other.area else None
