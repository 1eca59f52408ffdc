"""Nodes from loose lines that close on themselves, such as the four sides of a box."""

import numpy as np
import shapely
from numpy.typing import NDArray

from netcore.layout.network import EXACT, SNAP, Geometries, Indices, lines_of

from ..arrays import points_at
from .parts import (
    NOWHERE,
    Line,
    Outline,
    end_clusters,
    ends_of,
    geometries,
    holders,
    means,
    outline_of,
)


def closed_loops(
    lines: list[Line], outlines: list[Outline], labels: Geometries
) -> tuple[list[Outline], list[Line]]:
    """The loops that are nodes, and the lines that are left.

    A loop that stands alone is a node, unless it is a ring road: one that goes round nodes and
    has spurs. A loop in a mesh of lines is a node only if it holds a label or a line's end and
    nothing else, since routes form meshes too.
    """
    areas = geometries(outlines)
    held = holders(areas, points_at(ends_of(lines))).reshape(-1, 2)
    is_route = (held != NOWHERE).all(axis=1) & (held[:, 0] != held[:, 1])
    numbers = [i for i in np.flatnonzero(~is_route).tolist() if not lines[i].one_way]
    if not numbers:
        return [], lines
    sides, tips = _snapped([lines[number] for number in numbers])
    rings = shapely.get_exterior_ring(shapely.get_parts(shapely.polygonize(_distinct(sides))))
    rings = rings[shapely.is_simple(rings)]
    faces = np.asarray(shapely.polygons(rings), dtype=object)
    face, side = shapely.STRtree(sides).query(rings, "covers")
    in_mesh = np.bincount(face, np.bincount(side)[side] > 1, len(faces)) > 0
    is_marked = _holding(faces, np.concatenate([labels, tips]), areas)
    has_nodes = _any(len(faces), shapely.STRtree(areas).query(faces, "contains")[0])
    has_spurs = _any(len(faces), shapely.STRtree(tips).query(rings, "dwithin", SNAP)[0])
    is_node = np.where(in_mesh, is_marked & ~has_nodes, is_marked | ~(has_nodes & has_spurs))
    is_node[is_node] = ~_are_ways_round(faces[is_node], areas)
    parts: dict[int, list[int]] = {}
    chosen = is_node[face]
    for owner, number in zip(face[chosen].tolist(), side[chosen].tolist(), strict=True):
        parts.setdefault(owner, []).append(numbers[number])
    loops = [
        outline_of(faces[owner], tuple(part for n in sorted(own) for part in lines[n].parts))
        for owner, own in parts.items()
    ]
    used = {number for own in parts.values() for number in own}
    return loops, [line for number, line in enumerate(lines) if number not in used]


def _snapped(lines: list[Line]) -> tuple[Geometries, Geometries]:
    """The lines with small gaps between their ends closed, and the ends that meet no other."""
    ends = ends_of(lines)
    lengths = shapely.length(lines_of([line.points for line in lines]))
    meeting = end_clusters(ends, np.repeat(lengths, 2), SNAP)
    moved = means(ends, meeting)[meeting].reshape(-1, 4).tolist()
    strokes = [
        ((ax, ay), *line.points[1:-1], (bx, by))
        for line, (ax, ay, bx, by) in zip(lines, moved, strict=True)
    ]
    sides = shapely.normalize(lines_of(strokes))
    return sides, points_at(ends[np.bincount(meeting)[meeting] == 1])


def _distinct(sides: Geometries) -> Geometries:
    """Neighbouring boxes may each draw the side between them, which would leave both open."""
    return sides[np.unique(shapely.to_wkb(sides), return_index=True)[1]]


def _holding(faces: Geometries, marks: Geometries, areas: Geometries) -> NDArray[np.bool_]:
    """Which faces are the smallest thing round a mark?"""
    held = holders(np.concatenate([faces, areas]), marks)
    inside = np.flatnonzero((held != NOWHERE) & (held < len(faces)))
    off_edge = shapely.distance(shapely.boundary(faces[held[inside]]), marks[inside]) > SNAP
    return _any(len(faces), held[inside[off_edge]])


def _any(count: int, indices: Indices) -> NDArray[np.bool_]:
    return np.bincount(indices, minlength=count) > 0


def _are_ways_round(faces: Geometries, areas: Geometries) -> NDArray[np.bool_]:
    """Which faces have a corner well inside a smaller node, as a round trip has?"""
    others = np.concatenate([faces, areas])
    points, face = shapely.get_coordinates(faces, return_index=True)
    corners = points_at(points)
    corner, other = shapely.STRtree(others).query(corners, "intersects")
    foreign = other != face[corner]
    corner, other = corner[foreign], other[foreign]
    deep = shapely.distance(shapely.boundary(others)[other], corners[corner]) > EXACT
    owner, other = face[corner[deep]], other[deep]
    smaller = shapely.area(others)[other] < shapely.area(faces)[owner]
    is_round = _any(len(faces), owner[smaller])
    # A small loop may also run through the corners of several large nodes.
    is_real = np.append(~is_round, np.ones(len(areas), dtype=bool))[other]
    visitor, visited = np.unique(np.stack([owner[is_real], other[is_real]]), axis=1)
    partly = ~shapely.covers(others[visited], faces[visitor])
    return np.asarray(is_round | (np.bincount(visitor[partly], minlength=len(faces)) > 1))
