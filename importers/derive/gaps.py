"""Openings with no door drawn in them."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..arrays import (
    Floats,
    Mask,
    cross,
    dot,
    lines_between,
    norm,
    points_at,
    polygons_in,
    uncrossed,
)
from .doorways import Doorway, distinct
from .spaces import MARGIN, SKIN, Outline
from .tolerances import JAMB_REACH, NARROWEST_DOOR, THICKEST_WALL, TOUCH

WIDEST_GAP = 2.6
"""Between the ends of two walls. Anything wider is open plan."""

WIDEST_SIDE_GAP = 1.5
"""Between the end of a wall and the side of another. Anything wider is a corridor passing by."""

WIDEST_MOUTH = MARGIN * 0.6
"""Of an opening in the outer wall, such as a loading bay."""


FEWEST_CORRIDOR_DOORS = 3
"""A porch has one or two."""


def bare_gaps(spaces: Sequence[shapely.Polygon]) -> list[Doorway]:
    """Door-sized gaps that carry on the line of a wall from its free end."""
    outline = Outline.of(spaces)
    faces, before, after = outline.faces, outline.before, outline.after
    is_end = _wall_ends(outline)
    ends = np.flatnonzero(is_end & ~outline.of_column)
    # An end is too short to give a direction, so the wall's longer side does.
    longer = (faces.length[before] > faces.length[after])[ends, None]
    ahead = np.where(longer, faces.direction[before[ends]], -faces.direction[after[ends]])
    starts, thickness = faces.middle[ends], np.abs(cross(ahead, (faces.end - faces.start)[ends]))
    far, stop = faces.cast(starts + ahead * SKIN, ahead, WIDEST_GAP)
    facing = _facing(starts, ahead, faces.middle[is_end])
    is_wall = np.maximum(faces.length[before], faces.length[after])[ends] > 1.5 * thickness
    to_side = (is_wall & (far <= WIDEST_SIDE_GAP)) | ((stop >= 0) & is_end[stop])
    widths = np.where(facing <= far + TOUCH, facing, np.where(to_side, far + SKIN, np.inf))
    found = np.flatnonzero(np.isfinite(widths) & (widths >= NARROWEST_DOOR))
    found = found[np.lexsort((thickness[found], widths[found].round(2)))]
    gaps = distinct(
        [
            Doorway(
                starts[end] - ahead[end] * SKIN,
                starts[end] + ahead[end] * (widths[end] + SKIN),
                max(float(thickness[end]) - 2 * SKIN, 0),
                "gap",
            )
            for end in found
        ]
    )
    lines = np.array([shapely.LineString([gap.start, gap.end]) for gap in gaps], dtype=object)
    return list(compress(gaps, uncrossed(lines)))


def mouths(outdoors: shapely.Polygon, names: Floats, doorways: Sequence[Doorway]) -> list[Doorway]:
    """Wide openings in the outer wall, behind which lies floor with a name or several doors."""
    half = WIDEST_MOUTH / 2
    building = shapely.MultiPolygon([shapely.Polygon(ring) for ring in outdoors.interiors])
    sealed = building.buffer(half, join_style="mitre").buffer(-half, join_style="mitre")
    pockets = polygons_in(sealed.intersection(outdoors))
    tree, plugs = shapely.STRtree(pockets), np.array([d.plug for d in doorways], dtype=object)
    doors = np.bincount(tree.query(plugs, "dwithin", distance=TOUCH)[1], minlength=len(pockets))
    named = np.isin(np.arange(len(pockets)), tree.query(points_at(names), "within")[1])
    walls = outdoors.boundary.buffer(TOUCH, join_style="mitre")
    return [
        mouth
        for pocket in pockets[named | (doors >= FEWEST_CORRIDOR_DOORS)]
        for mouth in _mouths_of(pocket, walls)
    ]


def _mouths_of(pocket: shapely.Polygon, walls: BaseGeometry) -> Iterator[Doorway]:
    """The open sides of a pocket, unless they are so long that it is only a recess."""
    sides = shapely.get_parts(shapely.line_merge(pocket.exterior.difference(walls)))
    if shapely.length(sides).sum() > 0.2 * pocket.exterior.length:
        return
    for side in sides:
        start, end = shapely.get_coordinates(side)[[0, -1]]
        if (width := norm(end - start)) >= NARROWEST_DOOR:
            trimmed = (end - start) / width * TOUCH
            yield Doorway(start - trimmed, end + trimmed, 0.0, "gap")


def _wall_ends(outline: Outline) -> Mask:
    """The floor is on the left, so the outline turns right twice round the free end of a wall."""
    way = outline.faces.direction
    turns_in, turns_out = cross(way[outline.before], way), cross(way, way[outline.after])
    doubles_back = dot(way[outline.before], way[outline.after]) < -0.9
    return (turns_in < 0) & (turns_out < 0) & doubles_back & (outline.faces.length <= THICKEST_WALL)


def _facing(starts: Floats, ahead: Floats, ends: Floats) -> Floats:
    """How far ahead of each start another wall's end lies, even a little out of line."""
    rays = lines_between(starts + ahead * JAMB_REACH, starts + ahead * WIDEST_GAP)
    ray, end = shapely.STRtree(points_at(ends)).query(rays, "dwithin", distance=2 * TOUCH)
    nearest = np.full(len(starts), np.inf)
    np.minimum.at(nearest, ray, dot(ends[end] - starts[ray], ahead[ray]))
    return nearest
