"""Sharing one open space among the several names that are written in it."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
import shapely

from netcore.layout.drawing import Point

from ..arrays import Geometries, cross, lines_between, points_at, polygons_in, uncrossed
from .spaces import SKIN, Outline
from .tolerances import NARROWEST_PASSAGE

WIDEST_NECK = 4.0
"""A space is divided where it narrows to this or less, if that parts its names."""

SEAM = SKIN / 10
"""Pieces overlap by this when they are joined, so that rounding leaves no crack."""


def shared_out(space: shapely.Polygon, places: Sequence[Point]) -> list[shapely.Polygon]:
    """One connected part of the space round each place. Together they fill it."""
    seeds = points_at(places)
    cells = np.concatenate([_halved(cell, seeds) for cell in _cut_at_necks(space)])
    homes = shapely.STRtree(cells).nearest(seeds).tolist()
    parts = nx.utils.UnionFind(range(len(cells)))
    taken = set(homes)
    for one, other in _borders(cells, seeds):
        roots = {parts[one], parts[other]}
        if not roots <= taken:
            parts.union(one, other)
            taken |= {parts[one]} if roots & taken else set()
    owners = np.array([parts[cell] for cell in range(len(cells))])
    return [_joined(cells[owners == parts[home]]) for home in homes]


def _cut_at_necks(space: shapely.Polygon) -> Geometries:
    """The cells left by carrying on each wall face from its corner to a wall nearby."""
    outline = Outline.of([space])
    faces, after = outline.faces, outline.after
    juts = (cross(faces.direction, faces.direction[after]) < -0.5) & ~outline.of_column
    corners = np.tile(faces.end[juts], (2, 1))
    ways = np.concatenate([faces.direction[juts], -faces.direction[after][juts]])
    far = faces.cast(corners + ways * SKIN, ways, WIDEST_NECK)[0]
    order = np.argsort(far.round(2), kind="stable")
    order = order[np.isfinite(far[order]) & (far[order] >= NARROWEST_PASSAGE)]
    corners, ways, far = corners[order], ways[order], far[order, None]
    cuts = lines_between(corners, corners + ways * (far + SKIN + SEAM))
    cuts = cuts[uncrossed(lines_between(corners + ways * 0.01, corners + ways * (far - 0.01)))]
    lines = shapely.get_parts(shapely.union_all([space.boundary, *cuts]))
    cells = polygons_in(shapely.polygonize(lines))
    return cells[shapely.contains(space, shapely.point_on_surface(cells))]


def _halved(cell: shapely.Polygon, seeds: Geometries) -> Geometries:
    """The cell, cut halfway between any places that it holds."""
    held = seeds[shapely.intersects(cell, seeds)]
    if len(held) < 2:
        return polygons_in(cell)
    nearest = shapely.voronoi_polygons(shapely.multipoints(held), extend_to=cell)
    return polygons_in(shapely.intersection(shapely.get_parts(nearest), cell))


def _borders(cells: Geometries, seeds: Geometries) -> list[tuple[int, int]]:
    """Pairs of neighbours: the widest border first, and of equals the one nearest to a place."""
    rims = shapely.buffer(cells, SEAM, join_style="mitre")
    one, other = shapely.STRtree(cells).query(rims, "intersects")
    one, other = one[one < other], other[one < other]
    borders = shapely.intersection(rims[one], cells[other])
    widths = shapely.area(borders) / SEAM
    remoteness = shapely.distance(shapely.centroid(borders), shapely.multipoints(seeds))
    order = np.lexsort((remoteness, -widths.round(1)))
    return [(int(one[i]), int(other[i])) for i in order if widths[i] > 10 * SKIN]


def _joined(cells: Geometries) -> shapely.Polygon:
    whole = shapely.union_all(shapely.buffer(cells, SEAM, join_style="mitre"))
    parts = polygons_in(whole.buffer(-SEAM, join_style="mitre"))
    largest: shapely.Polygon = parts[shapely.area(parts).argmax()]
    return largest
