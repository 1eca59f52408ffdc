"""Where each entity is on a diagram at any moment. It knows nothing of plotting.

The simulation moves an entity from block to block in no time. Here its place in the next queue or
station is its own from that instant, and its figure takes a moment to get there.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

import networkx as nx
import numpy as np

from netcore.layout.drawing import Point
from netcore.results.playback.halts import Halt

from ..flowchart.diagram import Diagram, Tile
from ..flowchart.tiles import PADDING

PITCH = 21
"""Between figures in a row."""
FLOOR = 26
"""The height of the strip in which entities sit."""
DROP = 40
"""How far below its block a lost entity is last seen."""
SHORT_WAY = 120
"""A figure covers this in half the time that it takes over a long way."""
SHUFFLE = 0.4
"""The share of a long way's time in which a queue closes up."""
LOOK_BACK = 4
"""Halts that a figure can be behind its entity."""


class Figure(NamedTuple):
    halt: Halt
    at: Point
    moving: bool


class Row:
    """Those who wait at a tile, or those who are in it. The first few are shown."""

    def __init__(self, halts: Sequence[Halt], seated: bool, most: int) -> None:
        self.halts = halts
        self._starts, self._ends = np.array([(h.start, h.end) for h in halts]).reshape(-1, 2).T
        self._seats = _seats(halts)
        self.peak = max(self._seats, default=-1) + 1
        self.shown = min(self.peak, most)
        self._seated = seated and self.peak <= most

    def count(self, time: float) -> int:
        return int(np.count_nonzero((self._starts <= time) & (time < self._ends)))

    def places(self, time: float, shuffle: float) -> dict[Halt, float]:
        """By halt, how far from the front it is; without those far out of sight."""
        ends = self._ends + shuffle
        here = np.flatnonzero((self._starts <= time) & (time <= ends))
        if self._seated:
            return {self.halts[index]: self._seats[index] for index in here.tolist()}
        left = np.minimum((ends[here] - time) / shuffle, 1) if shuffle else time < ends[here]
        ahead = np.cumsum(left) - left
        near = ahead < self.shown
        pairs = zip(here[near].tolist(), ahead[near].tolist(), strict=True)
        return {self.halts[index]: place for index, place in pairs}


def _seats(halts: Iterable[Halt]) -> list[int]:
    """The first free seat for each. One who is blocked keeps the seat in which it was served."""
    seats: dict[Halt, int] = {}
    taken: list[tuple[float, int]] = []
    free: list[int] = []
    for halt in halts:
        while taken and taken[0][0] <= halt.start:
            heappush(free, heappop(taken)[1])
        own = seats.get(halt.before) if halt.before else None
        if own in free:
            free.remove(own)
            free.sort()
            seats[halt] = own
        else:
            seats[halt] = heappop(free) if free else len(taken)
        heappush(taken, (halt.end, seats[halt]))
    return list(seats.values())


def rows_of(halts: Iterable[Halt], most: int) -> dict[tuple[str, bool], Row]:
    """By place, and by whether they wait."""
    grouped = defaultdict(list)
    for halt in halts:
        if halt.end > halt.start:
            grouped[halt.place, halt.manner == "waiting"].append(halt)
    return {key: Row(group, not key[1], most) for key, group in grouped.items()}


def spot(tile: Tile, waiting: bool, place: float) -> Point:
    """In the lane, counted from the block; or on the floor, counted from the left."""
    if waiting:
        return (tile.left - 3 - (place + 0.5) * PITCH, tile.centre[1])
    return (tile.left + PADDING - 2 + (place + 0.5) * PITCH, tile.bounds[3] - FLOOR / 2 - 3)


class Crowd:
    """`travel` is the seconds of the run that a figure takes over a long way."""

    def __init__(
        self,
        diagram: Diagram,
        halts: Sequence[Halt],
        rows: dict[tuple[str, bool], Row],
        travel: float,
    ) -> None:
        self._tiles = {box.name: tile for tile in diagram.tiles for box in tile.boxes}
        self._halts, self._rows, self._travel = halts, rows, travel
        self._starts = np.array([halt.start for halt in halts])
        self._arrows: nx.DiGraph[str] = nx.DiGraph()
        self._arrows.add_nodes_from(tile.name for tile in diagram.tiles)
        # A served entity takes the ordinary arrow where an unserved one runs beside it.
        arrows = sorted(diagram.arrows, key=lambda arrow: arrow.link.kind != "unserved")
        for step in (-1, 1):
            for arrow in arrows:
                ends = [self._tiles[name].name for name in arrow.link[:2]][::step]
                self._arrows.add_edge(*ends, points=arrow.points[::step])
        self._way_between = cache(self._find_way)

    def at(self, time: float) -> list[Figure]:
        """Those at rest, and then those on the move."""
        places: dict[Halt, float] = {}
        for row in self._rows.values():
            places |= row.places(time, SHUFFLE * self._travel)
        moving = {figure.halt: figure for figure in self._on_the_move(time, places)}
        resting = [
            Figure(halt, self._spot(halt, place), False)
            for halt, place in places.items()
            if time < halt.end and halt not in moving and place <= self._row(halt).shown - 0.5
        ]
        return [*resting, *moving.values()]

    def _on_the_move(self, time: float, places: dict[Halt, float]) -> Iterator[Figure]:
        first, last = np.searchsorted(self._starts, [time - self._travel, time], "right")
        for halt in self._halts[first:last]:
            if time < halt.end or halt.end == halt.start:
                rest = self._rest_of_way(halt, time, places.get(halt, math.inf), LOOK_BACK)
                if len(rest) > 1:
                    yield Figure(halt, rest[0], True)

    def _rest_of_way(self, halt: Halt, time: float, place: float, depth: int) -> list[Point]:
        """From where the figure is to its spot at this halt."""
        goal = self._spot(halt, place)
        if time >= halt.start + self._travel or not depth:
            return [goal]
        stops = [*halt.via, halt.place]
        arrows = [point for pair in pairwise(stops) for point in self._way_between(*pair)]
        if before := halt.before:
            row = self._rows.get((before.place, before.manner == "waiting"))
            places = row.places(halt.start, SHUFFLE * self._travel) if row else {}
            way = self._rest_of_way(before, halt.start, places.get(before, math.inf), depth - 1)
        else:
            way = arrows[:1] or [goal]
        way += arrows
        if halt.manner == "lost":
            way.append((goal[0], self._tiles[halt.place].centre[1]))
        way.append(goal)
        # The pace is set by the way to the tile, so that it holds while the queue moves up.
        length = sum(math.dist(*pair) for pair in pairwise(way[:-1])) + SHORT_WAY / 2
        share = (time - halt.start) / (self._travel * length / (length + SHORT_WAY))
        return _beyond(way, share) if share < 1 else [goal]

    def _row(self, halt: Halt) -> Row:
        return self._rows[halt.place, halt.manner == "waiting"]

    def _spot(self, halt: Halt, place: float) -> Point:
        tile, waiting = self._tiles[halt.place], halt.manner == "waiting"
        if halt.manner == "lost":
            return (tile.footprint[0] + PITCH / 2, tile.centre[1] + DROP)
        if halt.manner == "gone" or (halt.place, waiting) not in self._rows:
            return (tile.left + PADDING, tile.centre[1])
        return spot(tile, waiting, min(place, self._row(halt).shown - 1))

    def _find_way(self, start: str, end: str) -> list[Point]:
        """Along the arrows; against them where none leads there, as from a visit's last step."""
        if not nx.has_path(self._arrows, start, end):
            return []
        direct = self._arrows.has_edge(start, end)
        stops = [start, end] if direct else nx.shortest_path(self._arrows, start, end)
        return [point for pair in pairwise(stops) for point in self._arrows.edges[pair]["points"]]


def _beyond(way: Sequence[Point], share: float) -> list[Point]:
    """What is left of the way after this share of its length."""
    lengths = [math.dist(*pair) for pair in pairwise(way)]
    gone = share * sum(lengths)
    for index, length in enumerate(lengths):
        if gone < length:
            (x, y), (to_x, to_y), part = way[index], way[index + 1], gone / length
            return [(x + (to_x - x) * part, y + (to_y - y) * part), *way[index + 1 :]]
        gone -= length
    return [way[-1]]
