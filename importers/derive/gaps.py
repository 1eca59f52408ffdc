"""Openings with no door drawn in them."""

from collections.abc import Sequence

import numpy as np
import shapely

from .doorways import Doorway, distinct
from .ink import Edges, Floats, Mask, cross, dot, edges_along, left_of, norm, polygons_in
from .spaces import MARGIN, SKIN
from .tolerances import LARGEST_COLUMN, NARROWEST_DOOR, THICKEST_WALL, TOUCH

WIDEST_GAP = 2.6
"""Between the ends of two walls. Anything wider is open plan."""

WIDEST_SIDE_GAP = 1.5
"""Between the end of a wall and the side of another. Anything wider is a corridor passing by."""

WIDEST_MOUTH = MARGIN * 0.6
"""Of an opening in the outer wall, such as a loading bay."""


def bare_gaps(spaces: Sequence[shapely.Polygon]) -> list[Doorway]:
    """Door-sized gaps that carry on the line of a wall from its free end."""
    rings = [ring for space in spaces for ring in (space.exterior, *space.interiors)]
    outlines = [shapely.get_coordinates(ring).tolist() for ring in rings]
    faces = edges_along(outlines, range(len(outlines)))
    is_column = np.array([ring.length < 3 * LARGEST_COLUMN for ring in rings])[faces.owner]
    is_end, is_long = _wall_ends(faces)
    ends = faces[is_end & ~is_column]
    ahead = left_of(ends.direction)
    far, stop = faces.cast(ends.middle + ahead * SKIN, ahead, WIDEST_GAP)
    head_on = faces.parallel(stop, ends.direction) | (faces.length[stop] < TOUCH)
    to_end = head_on & is_end[stop]
    to_side = is_long[is_end & ~is_column] & (far <= WIDEST_SIDE_GAP)
    found = np.flatnonzero((stop >= 0) & (far >= NARROWEST_DOOR) & (to_end | to_side))
    gaps = [
        Doorway(
            ends.middle[end] - ahead[end] * SKIN,
            ends.middle[end] + ahead[end] * (far[end] + 2 * SKIN),
            float(ends.length[end]) - 2 * SKIN,
            "gap",
        )
        for end in sorted(found, key=lambda end: (round(far[end], 2), ends.length[end]))
    ]
    return _uncrossed(distinct(gaps))


def mouths(outdoors: shapely.Polygon, wanted: Floats) -> list[Doorway]:
    """Wide openings in the outer wall, behind which lies floor with a wanted point on it."""
    if not len(wanted):
        return []
    half = WIDEST_MOUTH / 2
    building = shapely.MultiPolygon([shapely.Polygon(ring) for ring in outdoors.interiors])
    sealed = building.buffer(half, join_style="mitre").buffer(-half, join_style="mitre")
    pockets = polygons_in(sealed.intersection(outdoors))
    walls = outdoors.boundary.buffer(TOUCH, join_style="mitre")
    doorways = []
    for pocket in pockets[
        np.unique(shapely.STRtree(pockets).query(shapely.points(wanted), "within")[1])
    ]:
        sides = shapely.get_parts(shapely.line_merge(pocket.exterior.difference(walls)))
        sides = sides[shapely.length(sides) >= NARROWEST_DOOR]
        if shapely.length(sides).sum() < 0.25 * pocket.exterior.length:
            for side in sides:
                start, end = shapely.get_coordinates(side)[[0, -1]]
                if (width := norm(end - start)) >= NARROWEST_DOOR:
                    trimmed = (end - start) / width * TOUCH
                    doorways.append(Doorway(start - trimmed, end + trimmed, 0.0, "gap"))
    return doorways


def _wall_ends(faces: Edges) -> tuple[Mask, Mask]:
    """Which faces are the free end of a wall, and which of those end more than a pilaster."""
    index = np.arange(len(faces))
    first = np.searchsorted(faces.owner, faces.owner, side="left")
    last = np.searchsorted(faces.owner, faces.owner, side="right") - 1
    before = np.where(index == first, last, index - 1)
    after = np.where(index == last, first, index + 1)
    # The floor is on the left, so the outline turns right twice round the end of a wall.
    turns_in = cross(faces.direction[before], faces.direction) < -0.7
    turns_out = cross(faces.direction, faces.direction[after]) < -0.7
    doubles_back = dot(faces.direction[before], faces.direction[after]) < -0.9
    is_end = turns_in & turns_out & doubles_back & (faces.length <= THICKEST_WALL)
    return is_end, np.maximum(faces.length[before], faces.length[after]) > 1.5 * faces.length


def _uncrossed(gaps: list[Doorway]) -> list[Doorway]:
    """Where two gaps cross, only the first."""
    lines = np.array([shapely.LineString([gap.start, gap.end]) for gap in gaps], dtype=object)
    one, other = shapely.STRtree(lines).query(lines, "crosses")
    later = set(np.maximum(one, other).tolist())
    return [gap for index, gap in enumerate(gaps) if index not in later]
