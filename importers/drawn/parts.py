"""What the steps of reading a drawn network hand to each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from netcore.layout.drawing import Point, Ring
from netcore.layout.network import EXACT, Geometries, Indices

from ..arrays import components, rings_of

Points = NDArray[np.float64]
NOWHERE = -1


@dataclass(frozen=True, slots=True)
class Outline:
    """A node to be."""

    ring: Ring
    holes: tuple[Ring, ...]
    geometry: shapely.Polygon | shapely.Point
    parts: tuple[int, ...]
    """Indices of the drawing's shapes that make it, the chief one first."""


@dataclass(frozen=True, slots=True)
class Line:
    """A segment to be, or several if others end on it."""

    points: tuple[Point, ...]
    one_way: bool
    parts: tuple[int, ...]
    """Indices of its shape and then of its arrowheads."""


def outline_of(polygon: shapely.Polygon, parts: tuple[int, ...]) -> Outline:
    ring, *holes = rings_of(polygon)
    return Outline(ring, tuple(holes), polygon, parts)


def geometries(outlines: Sequence[Outline]) -> Geometries:
    return np.fromiter((outline.geometry for outline in outlines), dtype=object)


def ends_of(lines: Sequence[Line]) -> Points:
    """Line i starts at row 2i and ends at row 2i + 1."""
    return np.reshape([(*line.points[0], *line.points[-1]) for line in lines], (-1, 2)).astype(
        float
    )


def holders(areas: Geometries, points: Geometries) -> Indices:
    """For each point, the smallest area that it is in or on, or NOWHERE."""
    area, point = shapely.STRtree(points).query(areas, "dwithin", EXACT)
    return best_of(len(points), point, area, shapely.area(areas)[area])


def best_of(count: int, keys: Indices, options: Indices, costs: NDArray[np.float64]) -> Indices:
    """For each key below `count`, its cheapest option, or NOWHERE."""
    order = np.lexsort((costs, keys))
    present, first = np.unique(keys[order], return_index=True)
    best = np.full(count, NOWHERE, dtype=np.intp)
    best[present] = options[order[first]]
    return best


def clusters(points: Points, reach: float) -> Indices:
    """A label for each point, shared by those within reach of each other."""
    if not len(points):
        return np.empty(0, dtype=np.intp)
    # Thousands of lines may end at one point, which would be millions of pairs.
    cells = np.round(points / (reach / 16)) @ np.array([1, 1j])
    _, first, cell = np.unique(cells, return_index=True, return_inverse=True)
    pairs = KDTree(points[first]).query_pairs(reach, output_type="ndarray")
    return components(len(first), pairs[:, 0], pairs[:, 1])[cell]


def end_clusters(ends: Points, lengths: NDArray[np.float64], reach: float) -> Indices:
    """Which ends meet, given the length of each end's line.

    The joints of a curve that was exploded into tiny lines must not all run into one.
    """
    exact = clusters(ends, EXACT)
    settled = is_fine_joint(exact, lengths, reach)
    labels = exact + len(ends)
    labels[~settled] = clusters(ends[~settled], reach)
    return np.unique(labels, return_inverse=True)[1]


def is_fine_joint(labels: Indices, lengths: NDArray[np.float64], reach: float) -> NDArray[np.bool_]:
    """For each end: does it meet another end, one of them of a line hardly longer than `reach`?"""
    has_tiny = np.bincount(labels, lengths <= 2 * reach) > 0
    return np.asarray((has_tiny & (np.bincount(labels) > 1))[labels])


def means(points: Points, labels: Indices) -> Points:
    """The middle of each cluster."""
    sums = np.stack([np.bincount(labels, column) for column in points.T], axis=1)
    return np.asarray(sums / np.bincount(labels)[:, None], dtype=float)
