"""Furniture and stairs that are drawn with the same pen as the walls."""

import numpy as np

from ..arrays import Floats, Indices, Mask, components, cross, dot, group_sum, members, norm
from .edges import Edges
from .ink import Ink
from .tolerances import (
    JAMB_REACH,
    LARGEST_COLUMN,
    LARGEST_FURNITURE,
    NARROWEST_PASSAGE,
    THINNEST_WALL,
    TOUCH,
)
from .walls import is_heavy

SHALLOWEST_FURNITURE = 0.42
"""Two parallel lines that are closer are more likely a wall."""

TREAD_DEPTHS = (0.22, 0.36)
TREAD_WIDTHS = (0.7, 6.0)
FEWEST_TREADS = 5


def loose_furniture(ink: Ink, walls: Mask, jambs: Floats) -> Mask:
    """The would-be walls that are too small, or too broad, to be part of the building."""
    edges = ink.edges_of(walls)
    paired = ink.total(edges[edges.paired(np.zeros_like(edges.owner), SHALLOWEST_FURNITURE)])
    thick = np.where(is_heavy(ink), ink.length, paired) * walls
    at_door = ink.mask(edges.owner[edges.near(jambs, JAMB_REACH / 2)[1]])
    doubtful = walls & ~at_door & ~is_heavy(ink) & ~np.isin(ink.hints, ("wall", "column"))
    clusters = ink.clusters(walls, TOUCH)
    columns = _bare_columns(ink, walls, clusters)
    doubtful &= ~columns
    furniture = doubtful & _adrift(ink, walls, doubtful, clusters, thick)

    against_walls = ink.closed & (ink.breadth > JAMB_REACH) & (ink.size < LARGEST_FURNITURE)
    if thick.sum() > 0.6 * edges.length.sum():
        thin = doubtful & (thick < 0.5 * ink.length) & (ink.length > SHALLOWEST_FURNITURE)
        against_walls |= thin & (ink.span(ink.clusters(thin, TOUCH)) < LARGEST_FURNITURE)
    against_walls &= doubtful & ~furniture
    return furniture | (against_walls & ~_built_in(ink, against_walls, walls & ~against_walls))


def stair_treads(ink: Ink, walls: Mask) -> Mask:
    """Lines of about one length that follow each other a step apart."""
    edges = ink.edges_of(walls & ~ink.painted)
    edges = edges[(edges.length > TREAD_WIDTHS[0]) & (edges.length < TREAD_WIDTHS[1])]
    one, other = edges.around(edges.middle, TREAD_DEPTHS[1])
    step = edges.middle[other] - edges.middle[one]
    depth = np.abs(cross(edges.direction[one], step))
    follows = (
        edges.parallel(one, edges.direction[other])
        & (np.abs(edges.length[one] - edges.length[other]) < JAMB_REACH)
        & (np.abs(dot(edges.direction[one], step)) < JAMB_REACH)
        & (depth > TREAD_DEPTHS[0])
        & (depth < TREAD_DEPTHS[1])
    )
    flights = components(len(edges), one[follows], other[follows])
    run = np.zeros(len(edges))
    for flight in members(flights):
        if len(flight) >= FEWEST_TREADS:
            run[flight] = np.ptp(cross(edges.direction[flight[0]], edges.middle[flight]))
    return ink.total(edges[run > (FEWEST_TREADS - 1) * TREAD_DEPTHS[0]]) > 0.7 * ink.length


def _adrift(ink: Ink, walls: Mask, doubtful: Mask, clusters: Indices, thick: Floats) -> Mask:
    """Small clusters that touch no wall, and are neither a screen nor a pier."""
    size = ink.span(clusters)
    small = walls & (size < LARGEST_FURNITURE) & (group_sum(clusters, walls & ~doubtful) == 0)
    length = group_sum(clusters, ink.length * walls)
    is_screen = (group_sum(clusters, thick) > 0.8 * length) & (length < 3.2 * size)
    in_line = ink.total(_in_line(ink.edges_of(small), ink.edges_of(walls & ~small)))
    is_pier = group_sum(clusters, in_line) > 0.6 * length
    return np.asarray(small & ~is_pier & ~(is_screen & (size > LARGEST_COLUMN)))


def _in_line(pieces: Edges, faces: Edges) -> Edges:
    """The pieces that carry on the line of a wall, as masonry between two openings does."""
    piece, face = faces.around(pieces.middle, 2 * LARGEST_FURNITURE)
    aside = np.abs(cross(faces.direction[face], pieces.middle[piece] - faces.start[face]))
    in_line = faces.parallel(face, pieces.direction[piece]) & (aside < THINNEST_WALL / 2)
    return pieces[np.unique(piece[in_line])]


def _bare_columns(ink: Ink, walls: Mask, clusters: Indices) -> Mask:
    """Small plain outlines with nothing near them. A chair has a back, or a table by it."""
    size = ink.span(clusters)
    small = walls & (size < LARGEST_COLUMN)
    pieces, edges = ink.edges_of(small), ink.edges_of(walls)
    piece, other = edges.tree.query(pieces.lines, "dwithin", distance=NARROWEST_PASSAGE)
    crowded = clusters[pieces.owner[piece]] != clusters[edges.owner[other]]
    plain = group_sum(clusters, ink.length * ~ink.painted) < 3.2 * size
    return small & plain & ~np.isin(clusters, clusters[pieces.owner[piece[crowded]]])


def _built_in(ink: Ink, suspects: Mask, walls: Mask) -> Mask:
    """Suspects at which walls end on two sides: without them there would be a hole."""
    clusters = ink.clusters(suspects, TOUCH)
    edges, faces = ink.edges_of(suspects), ink.edges_of(walls)
    tips = np.concatenate([faces.start, faces.end])
    tip, edge = edges.near(tips, TOUCH)
    touched = clusters[edges.owner[edge]]
    spread = [
        touched[group[0]]
        for group in members(touched)
        if norm(tips[tip[group]] - tips[tip[group[0]]]).max() > SHALLOWEST_FURNITURE
    ]
    return np.isin(clusters, spread)
