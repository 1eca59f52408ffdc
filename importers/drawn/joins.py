"""Where each line ends: in a node, at a junction with other lines, or loose."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import shapely

from netcore.layout.drawing import Point
from netcore.layout.network import EXACT, SNAP, Geometries, Indices, lines_of

from ..arrays import components, points_at
from .parts import (
    NOWHERE,
    Line,
    Points,
    best_of,
    end_clusters,
    ends_of,
    holders,
    is_fine_joint,
    means,
)


@dataclass(frozen=True)
class Joins:
    """A place is the index of a node, or else counts on through the junctions."""

    places: Indices
    """Of every end, in the order of `ends_of`; NOWHERE if it is loose."""
    targets: Points
    """For every end, the point that it must be carried on to so as to touch its place."""
    junctions: list[Point]
    cuts: dict[int, list[tuple[float, int]]]
    """For each line that others end on, the distances along it and the places there."""


def join(lines: list[Line], areas: Geometries, pinned: dict[int, int]) -> Joins:
    """`pinned` gives the node of each end that is already known."""
    ends = ends_of(lines)
    strokes = lines_of([line.points for line in lines])
    places = holders(areas, points_at(ends))
    _cross_shared_edges(places, ends, areas)
    places[list(pinned)] = list(pinned.values())
    free = np.flatnonzero(places == NOWHERE)
    if not len(free):
        return Joins(places, ends, [], {})
    meetings = _Meetings(free, ends, strokes, places, areas)
    junctions, cuts = meetings.settle()
    return Joins(places, meetings.targets, junctions, cuts)


def _cross_shared_edges(places: Indices, ends: Points, areas: Geometries) -> None:
    """An end on the edge between two nodes belongs to the one that its line is not in."""
    far = np.arange(len(places)) ^ 1
    doubtful = np.flatnonzero((places == places[far]) & (places != NOWHERE))
    points = points_at(ends[doubtful])
    edges = shapely.boundary(areas[places[doubtful]])
    on_edge = shapely.distance(edges, points) <= EXACT
    doubtful, points = doubtful[on_edge], points[on_edge]
    point, area = shapely.STRtree(areas).query(points, "dwithin", EXACT)
    beside = (area != places[doubtful[point]]) & (
        shapely.distance(shapely.boundary(areas[area]), points[point]) <= EXACT
    )
    point, area = point[beside], area[beside]
    others = best_of(len(points), point, area, shapely.area(areas[area]))
    for end, other in zip(doubtful.tolist(), others.tolist(), strict=True):
        if other != NOWHERE and places[end] == places[end ^ 1]:
            places[end] = other


class _Meetings:
    """The ends outside every node, gathered where they meet. Settling fills in `places`."""

    def __init__(
        self, free: Indices, ends: Points, strokes: Geometries, places: Indices, areas: Geometries
    ) -> None:
        self._free, self._strokes, self._places, self._areas = free, strokes, places, areas
        self._points = points_at(ends[free])
        self.targets = ends.copy()
        lengths = shapely.length(strokes)[free // 2]
        self._meeting = end_clusters(ends[free], lengths, SNAP)
        self._middles = means(ends[free], self._meeting)
        self._sizes = np.bincount(self._meeting)
        self._reach = np.where(is_fine_joint(self._meeting, lengths, SNAP), EXACT, SNAP) + 1e-9

    def settle(self) -> tuple[list[Point], dict[int, list[tuple[float, int]]]]:
        node, node_gap = self._nearest_nodes()
        meeting, line, line_gap = self._nearest_lines()
        on_line = line_gap + EXACT < node_gap[meeting]
        meeting, line = meeting[on_line], line[on_line]
        node[meeting] = NOWHERE
        along = shapely.line_locate_point(self._strokes[line], points_at(self._middles[meeting]))
        feet = shapely.line_interpolate_point(self._strokes[line], along)
        self._middles[meeting] = shapely.get_coordinates(feet)
        is_junction = (node == NOWHERE) & (self._sizes > 1)
        is_junction[meeting] = True
        same = self._same_junctions(meeting, line, along)
        numbers = np.unique(same[is_junction], return_inverse=True)[1]
        junctions = means(self._middles[is_junction], numbers)
        place = node.copy()
        place[is_junction] = len(self._areas) + numbers
        self._carry_on(place[self._meeting], junctions)
        cuts: dict[int, dict[int, float]] = defaultdict(dict)
        for cut_line, distance, cut_place in zip(line, along, place[meeting], strict=True):
            cuts[int(cut_line)][int(cut_place)] = float(distance)
        ordered = {key: sorted((d, p) for p, d in found.items()) for key, found in cuts.items()}
        return [(x, y) for x, y in junctions.tolist()], ordered

    def _nearest_nodes(self) -> tuple[Indices, Points]:
        """For each meeting, the node within reach and its distance."""
        end, area = shapely.STRtree(self._areas).query(self._points, "dwithin", self._reach)
        gaps = shapely.distance(self._points[end], self._areas[area])
        sizes = shapely.area(self._areas[area])
        gaps[sizes == 0] = 0  # a marked junction goes before the lines that end at it
        # A line that stops in the wall between two rooms is meant for the one beyond.
        is_home = (area == self._places[self._free[end] ^ 1]) & (
            self._sizes[self._meeting[end]] == 1
        )
        costs = gaps + SNAP * is_home + 1e-9 * sizes
        best = best_of(len(self._sizes), self._meeting[end], np.arange(len(end)), costs)
        # The appended values are what NOWHERE, as an index, picks.
        return np.append(area, NOWHERE)[best], np.append(gaps, np.inf)[best]

    def _nearest_lines(self) -> tuple[Indices, Indices, Points]:
        """Meetings, the nearest lines that pass them within reach, and the distances."""
        first = np.unique(self._meeting, return_index=True)[1]
        middles, reach = points_at(self._middles), self._reach[first]
        meeting, line = shapely.STRtree(self._strokes).query(middles, "dwithin", reach)
        count = len(self._strokes)
        passing = ~np.isin(meeting * count + line, self._meeting * count + self._free // 2)
        meeting, line = meeting[passing], line[passing]
        gaps = shapely.distance(middles[meeting], self._strokes[line])
        least = np.full(len(middles), np.inf)
        np.minimum.at(least, meeting, gaps)
        nearest = gaps <= least[meeting] + EXACT
        return meeting[nearest], line[nearest], gaps[nearest]

    def _same_junctions(self, meeting: Indices, line: Indices, along: Points) -> Indices:
        """Spurs that reach one spot of a line from either side share a junction."""
        order = np.lexsort((along, line))
        close = (np.diff(line[order]) == 0) & (np.diff(along[order]) <= SNAP)
        return components(len(self._sizes), meeting[order[:-1][close]], meeting[order[1:][close]])

    def _carry_on(self, places: Indices, junctions: Points) -> None:
        self._places[self._free] = places
        at_junction = places >= len(self._areas)
        self.targets[self._free[at_junction]] = junctions[places[at_junction] - len(self._areas)]
        at_node = (places != NOWHERE) & ~at_junction
        bridges = shapely.shortest_line(self._areas[places[at_node]], self._points[at_node])
        self.targets[self._free[at_node]] = shapely.get_coordinates(bridges)[::2]
