"""Large plain outlines that stand free in a room, such as machines and benches.

They are painted as furniture, but routes go round them.
"""

from collections.abc import Sequence

import numpy as np
import shapely

from netcore.layout.drawing import Drawing, Text

from ..arrays import Floats, Geometries, Mask, members, points_at, polygons_in
from .clutter import fine_detail
from .ink import Ink
from .labels import could_name_a_room
from .tolerances import JAMB_REACH, LARGEST_FURNITURE, THICKEST_WALL, TOUCH


def free_standing(ink: Ink, walls: Mask, texts: Sequence[Text], jambs: Floats) -> Mask:
    """The would-be walls that are only a nameless, doorless outline among the others."""
    at_door = ink.mask(ink.edges.owner[ink.edges.near(jambs, JAMB_REACH)[1]])
    outlines, parts = _outlines(ink, walls & ~at_door & (ink.hints != "wall"), walls, texts)
    found = np.zeros(len(ink), dtype=bool)
    for part in parts:
        found[part] = True
    if not found.any():
        return found
    rest = ink.edges_of(walls & ~found)
    site = shapely.MultiPoint(np.concatenate([rest.start, rest.end])).convex_hull
    for part, within in zip(parts, shapely.contains_properly(site, outlines), strict=True):
        own = ink.edges_of(ink.mask(part))
        lining = own.length[rest.reaches(own.middle, THICKEST_WALL)].sum()
        found[part] = within and lining < 0.7 * own.length.sum()  # else a sealed room's inner face
    return found


def obstacles_in(drawing: Drawing) -> Geometries:
    """The outlines of such furniture, which is known by its having the walls' layer and colour."""
    pens = {(s.origin.layer, s.stroke) for s in drawing.shapes if s.role == "wall"}
    loose = (s for s in drawing.shapes if s.role == "furniture" and not s.instance)
    ink = Ink([shape for shape in loose if (shape.origin.layer, shape.stroke) in pens])
    coarse = ~fine_detail(ink)
    return _outlines(ink, coarse, coarse, drawing.texts)[0]


def with_holes(spaces: Sequence[shapely.Polygon], obstacles: Geometries) -> list[shapely.Polygon]:
    result = list(spaces)
    for obstacle, space in shapely.STRtree(spaces).query(obstacles, "within").T.tolist():
        rest = result[space].difference(obstacles[obstacle])
        if isinstance(rest, shapely.Polygon) and not rest.is_empty:
            result[space] = rest
    return result


def _outlines(
    ink: Ink, chosen: Mask, neighbours: Mask, texts: Sequence[Text]
) -> tuple[Geometries, list[list[int]]]:
    """Chosen shapes that make one broad loop with no name in it and touch nothing else."""
    clusters = ink.clusters(neighbours, TOUCH)
    large = neighbours & (ink.span(clusters) >= LARGEST_FURNITURE)
    edges = ink.edges_of(large & ~np.isin(clusters, clusters[neighbours & ~chosen]))
    names = shapely.STRtree(points_at([text.centre for text in texts if could_name_a_room(text)]))
    outlines, parts = [], []
    for group in members(clusters[edges.owner]):
        loops = polygons_in(shapely.polygonize(edges.lines[group]))
        if len(loops) != 1 or loops[0].length < 0.99 * edges.length[group].sum():
            continue
        is_broad = 2 * loops[0].area / loops[0].length > THICKEST_WALL
        inside = ink.edges.tree.query(loops[0], "contains_properly")
        is_empty = not neighbours[ink.edges.owner[inside]].any()
        if is_broad and is_empty and not len(names.query(loops[0], "contains")):
            outlines.append(loops[0])
            parts.append(edges.owner[group].tolist())
    return np.array(outlines, dtype=object), parts
