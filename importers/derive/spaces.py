"""The floor between the walls, in pieces that a person cannot pass between."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from netcore.layout.drawing import Origin, Shape

from ..arrays import Geometries, Indices, Mask, polygons_in, rings_of, simplified
from .edges import Edges, edges_along
from .ink import Ink, is_painted
from .tolerances import (
    HAIRLINE_GAP,
    LARGEST_COLUMN,
    NARROWEST_PASSAGE,
    THICKEST_WALL,
    THINNEST_WALL,
)

BODY = NARROWEST_PASSAGE / 2

OUTDOORS = 0
"""Its index among the spaces."""

SKIN = 0.001
"""Rooms stop this short of a wall's line, so that a wall of no thickness still parts them."""

SPECK = 0.003
"""A smaller step in a wall's face is rounding."""

MARGIN = 10.0
"""The width of the ground that is kept round the plan."""


@dataclass(frozen=True)
class Floor:
    """Where the middle of a person can be.

    Working on that, and growing it back to the walls afterwards, closes every cavity and every
    drafting gap at once, with no need for the walls' lines to meet or form loops.
    """

    cores: Geometries
    barriers: Geometries
    corner: shapely.Point
    """A point that is certainly outdoors."""

    @classmethod
    def between(cls, walls: Ink) -> "Floor":
        barriers = _barriers(walls)
        blocked = shapely.union_all(_grown(barriers, BODY))
        west, south, east, north = blocked.bounds
        ground = shapely.box(west - MARGIN, south - MARGIN, east + MARGIN, north + MARGIN)
        corner = shapely.Point(west - MARGIN / 2, south - MARGIN / 2)
        return cls(polygons_in(ground.difference(blocked)), barriers, corner)

    def shut(self, plugs: Sequence[shapely.Polygon]) -> "Floor":
        """The floor with these doorways walled up."""
        added = np.array(plugs, dtype=object)
        cores = polygons_in(_less(self.cores, _grown(added, BODY)))
        return Floor(cores, np.concatenate([self.barriers, added]), self.corner)

    def spaces(self) -> list[shapely.Polygon]:
        """Each piece of floor out to the faces of its walls. The outdoors comes first."""
        cores = self.cores[shapely.area(self.cores) > HAIRLINE_GAP]
        cores = cores[np.argsort(~shapely.intersects(cores, self.corner), kind="stable")]
        # Growing would blow up the specks of edge that rounding leaves where two walls align.
        grown = _apart(_grown(shapely.simplify(cores, SPECK), BODY - SKIN), cores)
        # The mitre at a sharp corner can reach through a wall.
        space, barrier = shapely.STRtree(self.barriers).query(grown, "intersects")
        if len(space):
            grown = _less(grown, _grown(self.barriers[np.unique(barrier)], SKIN))
        inner_points = shapely.point_on_surface(cores)
        return [_part_at(each, point) for each, point in zip(grown, inner_points, strict=True)]


@dataclass(frozen=True)
class Outline:
    """The wall faces round some spaces, with the floor on their left."""

    faces: Edges
    before: Indices
    after: Indices
    """The neighbours of each face in its ring."""
    of_column: Mask

    @classmethod
    def of(cls, spaces: Sequence[shapely.Polygon]) -> "Outline":
        rings = shapely.get_rings(shapely.orient_polygons(np.array(spaces, dtype=object)))
        faces = edges_along([ring.coords for ring in rings], range(len(rings)))
        index = np.arange(len(faces))
        first = np.searchsorted(faces.owner, faces.owner, side="left")
        last = np.searchsorted(faces.owner, faces.owner, side="right") - 1
        return cls(
            faces,
            before=np.where(index == first, last, index - 1),
            after=np.where(index == last, first, index + 1),
            of_column=shapely.length(rings)[faces.owner] < 3 * LARGEST_COLUMN,
        )


def fleshed_out(shapes: Iterable[Shape]) -> Ink:
    """The walls, with each broad stroke replaced by the area that it paints."""
    result, strokes = [], defaultdict(list)
    for shape in shapes:
        if shape.stroke and THINNEST_WALL <= shape.stroke_width <= THICKEST_WALL:
            strokes[shape.stroke_width, shape.origin.layer].append(shape)
            if not is_painted(shape):
                continue
        result.append(shape)
    for (width, layer), alike in strokes.items():
        for band in polygons_in(_grown(_joined(Ink(alike).edges.lines), width / 2, "flat")):
            outer, *holes = rings_of(band)
            result.append(Shape(outer, True, tuple(holes), origin=Origin(layer), fill="#000000"))
    return Ink(result)


def _barriers(walls: Ink) -> Geometries:
    """The walls' lines joined end to end, and their bodies where these are filled."""
    filled = walls.painted & (walls.breadth < THICKEST_WALL) & (walls.breadth > 0)
    bodies = [
        shapely.make_valid(shapely.Polygon(shape.points, [h for h in shape.holes if len(h) > 2]))
        for shape in (walls.shapes[index] for index in np.flatnonzero(filled))
    ]
    return np.concatenate([_joined(walls.edges.lines), polygons_in(np.array(bodies, dtype=object))])


def _joined(lines: Geometries) -> Geometries:
    if not len(lines):
        return lines
    return shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines)))


def _grown(
    geometries: Geometries, distance: float, cap: Literal["square", "flat"] = "square"
) -> Geometries:
    return shapely.buffer(geometries, distance, cap_style=cap, join_style="mitre", mitre_limit=3)


def _less(areas: Geometries, cutters: Geometries) -> Geometries:
    """Each area less the cutters that meet it."""
    result = areas.copy()
    area, cutter = shapely.STRtree(cutters).query(areas, "intersects")
    for index in np.unique(area):
        result[index] = shapely.difference(
            areas[index], shapely.union_all(cutters[cutter[area == index]])
        )
    return result


def _apart(grown: Geometries, cores: Geometries) -> Geometries:
    """Where spaces have grown into each other through a narrow gap, the first keeps the floor."""
    one, other = shapely.STRtree(grown).query(grown, "overlaps")
    for first, second in zip(one[one < other], other[one < other], strict=True):
        grown[second] = shapely.difference(grown[second], grown[first].difference(cores[second]))
        grown[first] = shapely.difference(grown[first], cores[second])
    return grown


def _part_at(area: BaseGeometry, point: shapely.Point) -> shapely.Polygon:
    part: shapely.Polygon = min(polygons_in(area), key=point.distance)
    return shapely.orient_polygons(simplified(part, SKIN / 2))
