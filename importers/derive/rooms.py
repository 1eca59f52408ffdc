"""Which spaces are rooms, and how an open space is shared among its labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from netcore.layout.drawing import Text

from ..arrays import Geometries, components, members, points_at, simplified
from ..overflow import with_overflow
from .ink import Ink
from .labels import Label, could_name_a_room, labels_of
from .open_plan import shared_out
from .spaces import OUTDOORS, SKIN
from .tolerances import CLEARANCE, THICKEST_WALL, TOUCH

SMALLEST_SEALED_ROOM = 4.0
"""Square metres. With neither door nor name, anything smaller is a shaft or a cupboard."""

NARROWEST_SEALED_ROOM = 1.4
"""With neither door nor name, anything narrower is a thick wall or a row of cupboards."""

LABEL_SPACING = 2.0
"""Labels closer than this describe the same place."""

NARROWEST_CLAIM = 1.5
"""Metres. A label that starts in a narrower space, such as a wall or a cupboard, is passing by."""


@dataclass(frozen=True)
class Room:
    outline: shapely.Polygon
    label: Label | None
    space: int


def labels_by_space(spaces: Sequence[shapely.Polygon], texts: Sequence[Text]) -> list[list[Label]]:
    points = points_at([text.centre for text in texts])
    areas = np.array(spaces, dtype=object)
    space, text = shapely.STRtree(points).query(areas, "contains")
    held = np.full(len(texts), -1, dtype=np.intp)
    held[text] = space
    names = [i for i, text in enumerate(texts) if not text.role and could_name_a_room(text)]
    rooms = np.where(held[names] == OUTDOORS, -1, held[names])
    moved = with_overflow([texts[index] for index in names], rooms, _roomy(areas))
    held[names] = np.where(moved == rooms, held[names], moved)
    text = np.flatnonzero(held >= 0)
    space = held[text]
    labels: list[list[Label]] = [[] for _ in spaces]
    for group in members(space):
        labels[space[group[0]]] = labels_of([texts[index] for index in np.sort(text[group])])
    return labels


def _roomy(spaces: Geometries) -> Geometries:
    """The spaces, with None for the outdoors and for those too narrow to claim a name."""
    is_roomy = 4 * shapely.area(spaces) >= NARROWEST_CLAIM * shapely.length(spaces)
    is_roomy[OUTDOORS] = False
    roomy = spaces.copy()
    roomy[~is_roomy] = None
    return roomy


def inhabited(
    spaces: Sequence[shapely.Polygon],
    labels: Sequence[Sequence[Label]],
    entered: set[int],
    walls: Ink,
) -> list[int]:
    """The spaces that are rooms. Space 0 is the outdoors; `entered` are those with a doorway."""
    indoors = np.array(spaces[1:], dtype=object)
    one, other = shapely.STRtree(indoors).query(indoors, "dwithin", distance=THICKEST_WALL)
    buildings = [-1, *components(len(indoors), one, other).tolist()]
    # Legends, tables and elevations have cells too, but no doors anywhere near.
    with_doors = {buildings[index] for index in entered - {0}} or set(buildings)
    candidates = [index for index in range(1, len(spaces)) if buildings[index] in with_doors]
    sealed = [i for i in candidates if i not in entered and _is_roomy(spaces[i], bool(labels[i]))]
    hollows = _hollows([index for index in sealed if not labels[index]], spaces, walls)
    return sorted(entered.intersection(candidates).union(sealed) - hollows)


def _hollows(sealed: list[int], spaces: Sequence[shapely.Polygon], walls: Ink) -> set[int]:
    """The spaces that are only the inside of a walled shaft standing free in a larger one."""
    if not sealed:
        return set()
    outlines = np.array([spaces[index] for index in sealed], dtype=object)
    spans = walls.span(walls.clusters(np.ones(len(walls), dtype=bool), TOUCH))
    outline, edge = walls.edges.tree.query(outlines, "dwithin", distance=TOUCH)
    built_into = np.zeros(len(sealed))
    np.maximum.at(built_into, outline, spans[walls.edges.owner[edge]])
    free = built_into < 2 * shapely.minimum_bounding_radius(outlines) + 2 * THICKEST_WALL
    hulls = shapely.convex_hull(np.array(spaces[1:], dtype=object))
    inner = shapely.STRtree(outlines).query(hulls, "contains_properly")[1]
    return {sealed[index] for index in inner[free[inner]]}


def rooms_in(
    space: int, outline: shapely.Polygon, labels: Sequence[Label], usual: float
) -> list[Room]:
    """The space as one room, or one for each label in it of about the `usual` height."""
    places = _destinations(labels, usual)
    if len(places) < 2:
        return [Room(simplified(outline, SKIN), labels[0] if labels else None, space)]
    parts = shared_out(outline, [label.centre for label in places])
    return [
        Room(simplified(p, SKIN / 2), label, space) for p, label in zip(parts, places, strict=True)
    ]


def _is_roomy(space: shapely.Polygon, labelled: bool) -> bool:
    if labelled:
        return not space.buffer(-CLEARANCE * 1.3).is_empty
    wide = not space.buffer(-NARROWEST_SEALED_ROOM / 2).is_empty
    return wide and space.area >= SMALLEST_SEALED_ROOM


def _destinations(labels: Sequence[Label], usual: float) -> list[Label]:
    """The labels that are written like the main one. Smaller ones are captions of furniture."""
    chosen: list[Label] = []
    for label in labels:
        main = labels[0]
        alike = label.origin.layer == main.origin.layer and label.has_word == main.has_word
        tall = label.height >= 0.85 * max(main.height, usual)
        if alike and tall and all(_are_distinct(label, other) for other in chosen):
            chosen.append(label)
    return chosen


def _are_distinct(one: Label, other: Label) -> bool:
    apart = np.hypot(*np.subtract(one.centre, other.centre)) >= LABEL_SPACING
    return bool(apart) and one.name != other.name
