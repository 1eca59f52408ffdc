"""Finds the arrows' ways between the tiles, and keeps those that share a gutter apart.

The grid here is twice as fine as the tiles': odd lines run through cells, and even ones through
the gutters between them. No way enters a cell that holds a tile.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import pairwise

from .placing import Cell, Edge

Spot = tuple[int, int]
Bundle = int
"""Stands for arrows from one tile, or arrows to one tile, which may run as one line."""

EAST, SOUTH, WEST, NORTH = (1, 0), (0, 1), (-1, 0), (0, -1)
# Costs, in steps of the grid.
BEND, CROSSING, BESIDE_ANOTHER, IN_BUNDLE = 1.5, 2.0, 0.7, 0.6
LEAVING = {EAST: 0.0, NORTH: 1.8, SOUTH: 2.0}
LEAVING_ASIDE = {SOUTH: 0.0, EAST: 4.0, NORTH: 4.0}
ARRIVING = {EAST: 0.0, SOUTH: 1.8, NORTH: 2.0}
"""By the heading. Nothing leaves on the left or arrives on the right, so the flow reads one way."""
OVERSHOOT = 4.0
"""For arriving from below at a tile that is further down."""
SHARED_SIDE = 5.0
"""For using a side of a tile that another bundle uses."""


@dataclass
class Run:
    """A straight stretch of a bundle, along one line of the grid."""

    low: float
    high: float
    turns: list[tuple[int, int]] = field(default_factory=list)
    """Where arrows turn off it, and to which side: -1 or 1."""
    track: float = 0
    """How many tracks it lies from the middle of the line."""
    tracks: int = 1
    """How many lie side by side there."""


@dataclass(frozen=True)
class Route:
    corners: list[Spot]
    runs: list[Run]
    bundle: int
    fans_out: bool
    """Whether it may share its start with others. If not, it may share its end."""


def routes(cells: Sequence[Cell], edges: Sequence[Edge]) -> list[Route]:
    spots = [(2 * column + 1, 2 * row + 1) for column, row in cells]
    bundles, fans_out = _bundles(edges)
    grid = _Grid(spots)
    ways: list[list[Spot]] = [[] for _ in edges]
    lengths = [_distance(spots[edge.start], spots[edge.end]) or 3 for edge in edges]
    for index in sorted(range(len(edges)), key=lengths.__getitem__):
        ways[index] = _corners(grid.claim(edges[index], bundles[index]))
    runs = _tracks(ways, bundles)
    return [Route(*parts) for parts in zip(ways, runs, bundles, fans_out, strict=True)]


def _bundles(edges: Sequence[Edge]) -> tuple[list[Bundle], list[bool]]:
    """Each arrow's bundle, and whether that is the one at its start.

    It is in one bundle only, or lines would seem to join tiles that no link does.
    """
    choices = []
    for edge in edges:
        style = edge.kind if edge.aside else (edge.end > edge.start) - (edge.end < edge.start)
        choices.append((("from", edge.start, style), ("to", edge.end, style)))
    sizes = Counter(key for pair in choices for key in pair)
    keys = [max(pair, key=sizes.__getitem__) for pair in choices]
    numbers = {key: number for number, key in enumerate(sizes)}
    return [numbers[key] for key in keys], [key[0] == "from" for key in keys]


def _distance(one: Spot, other: Spot) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


class _Grid:
    def __init__(self, spots: Sequence[Spot]) -> None:
        self._spots, self._tiles = spots, set(spots)
        self._right, self._bottom = (max(spot[axis] for spot in spots) + 1 for axis in (0, 1))
        self._users: dict[Spot, set[Bundle]] = defaultdict(set)
        """By the sum of a step's two ends."""

    def claim(self, edge: Edge, bundle: Bundle) -> list[Spot]:
        way = self._cheapest(edge, bundle)
        for (x, y), (to_x, to_y) in pairwise(way):
            self._users[x + to_x, y + to_y].add(bundle)
        return way

    def _cheapest(self, edge: Edge, bundle: Bundle) -> list[Spot]:
        start, goal = self._spots[edge.start], self._spots[edge.end]
        came_from: dict[tuple[Spot, Spot], tuple[Spot, Spot]] = {}
        state = origin = (start, (0, 0))
        heap: list[tuple[float, float, tuple[Spot, Spot], tuple[Spot, Spot]]] = []
        cost, turns = 0.0, LEAVING_ASIDE if edge.aside else LEAVING
        while state == origin or state[0] != goal:
            for heading, extra in turns.items():
                to = (state[0][0] + heading[0], state[0][1] + heading[1])
                if self._is_open(to) or (to == goal and heading in ARRIVING):
                    total = cost + extra + self._price(state[0], to, bundle)
                    total += ARRIVING[heading] if to == goal else 0
                    total += OVERSHOOT * (to == goal and heading == NORTH and goal[1] > start[1])
                    hope = total + IN_BUNDLE * _distance(to, goal)
                    heappush(heap, (hope, total, (to, heading), state))
            while heap[0][2] in came_from:
                heappop(heap)
            _, cost, state, came_from[state] = heappop(heap)
            x, y = state[1]
            turns = {(x, y): 0.0, (y, x): BEND, (-y, -x): BEND}
        way = [goal]
        while state != origin:
            state = came_from[state]
            way.append(state[0])
        return way[::-1]

    def _is_open(self, spot: Spot) -> bool:
        inside = 0 <= spot[0] <= self._right and 0 <= spot[1] <= self._bottom
        return inside and spot not in self._tiles

    def _price(self, at: Spot, to: Spot, bundle: Bundle) -> float:
        users = self._users.get((at[0] + to[0], at[1] + to[1]), ())
        if bundle in users:
            return IN_BUNDLE
        at_tile = at in self._tiles or to in self._tiles
        price = 1 + len(users) * (SHARED_SIDE if at_tile else BESIDE_ANOTHER)
        across = (to[1] - at[1], to[0] - at[0])
        one, other = (
            self._users.get((2 * to[0] + side * across[0], 2 * to[1] + side * across[1]), set())
            for side in (-1, 1)
        )
        return price + CROSSING * len((one & other) - {bundle})


def _corners(way: Sequence[Spot]) -> list[Spot]:
    bends = (
        b for a, b, c in zip(way, way[1:], way[2:], strict=False) if a[0] != c[0] and a[1] != c[1]
    )
    return [way[0], *bends, way[-1]]


def _tracks(ways: Sequence[Sequence[Spot]], bundles: Sequence[Bundle]) -> list[list[Run]]:
    """The run of each stretch of each way. Those of a bundle that overlap are one."""
    lines: dict[tuple[int, int], list[tuple[Run, int, int]]] = defaultdict(list)
    runs = [[_run(way, leg) for leg in range(len(way) - 1)] for way in ways]
    for index, way in enumerate(ways):
        for leg, (one, other) in enumerate(pairwise(way)):
            fixed = int(one[1] == other[1])
            lines[fixed, one[fixed]].append((runs[index][leg], index, leg))
    for stretches in lines.values():
        latest: dict[Bundle, Run] = {}
        distinct = []
        for run, index, leg in sorted(stretches, key=lambda stretch: stretch[0].low):
            known = latest.get(bundles[index])
            if known and run.low <= known.high:
                known.high = max(known.high, run.high)
                known.turns += run.turns
                runs[index][leg] = known
            else:
                latest[bundles[index]] = run
                distinct.append(run)
        for crowd in _crowds(distinct):
            _spread(crowd)
    return runs


def _run(way: Sequence[Spot], leg: int) -> Run:
    along = int(way[leg][0] == way[leg + 1][0])
    ends, turns = [], []
    for end, other, beyond in ((leg, leg + 1, leg - 1), (leg + 1, leg, leg + 2)):
        at = way[end][along]
        if 0 <= beyond < len(way):
            ends.append(float(at))
            turns.append((at, 1 if way[beyond][1 - along] > way[end][1 - along] else -1))
        else:  # it stops at the tile's edge
            ends.append(at + (0.5 if way[other][along] > at else -0.5))
    return Run(min(ends), max(ends), turns)


def _crowds(runs: Sequence[Run]) -> list[list[Run]]:
    """Runs in order of their low ends, in groups that overlap."""
    crowds: list[list[Run]] = []
    reach = -1.0
    for run in runs:
        if run.low > reach:
            crowds.append([])
        crowds[-1].append(run)
        reach = max(reach, run.high)
    return crowds


def _spread(crowd: Sequence[Run]) -> None:
    """Give each run a track, in an order that makes few of them cross."""

    def crossings(first: Run, second: Run) -> int:
        return sum(
            side == towards and other.low <= at <= other.high
            for run, other, towards in ((first, second, 1), (second, first, -1))
            for at, side in run.turns
        )

    order: list[Run] = []
    for run in crowd:
        costs = [0]
        for other in order:
            costs.append(costs[-1] + crossings(other, run) - crossings(run, other))
        order.insert(costs.index(min(costs)), run)
    for number, run in enumerate(order):
        beside = (o.track for o in order[:number] if o.low <= run.high and run.low <= o.high)
        run.track = max(beside, default=-1) + 1
    tracks = int(max(run.track for run in crowd)) + 1
    for run in crowd:
        run.track, run.tracks = run.track - (tracks - 1) / 2, tracks
