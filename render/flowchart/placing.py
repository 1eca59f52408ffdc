"""Puts tiles on a grid: the flow runs to the right, and wraps as text does."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import accumulate
from statistics import median_low
from typing import NamedTuple

Cell = tuple[int, int]
"""A column and a row."""


class Edge(NamedTuple):
    """A link between tiles, by their indices."""

    start: int
    end: int
    kind: str

    @property
    def aside(self) -> bool:
        """Whether it leaves the main line, downwards."""
        return self.kind in ("unserved", "visit", "copy")


def in_one_band(count: int, edges: Sequence[Edge], depth: int) -> list[Cell]:
    """A cell for each tile, with at most about `depth` in a column."""
    into: list[list[Edge]] = [[] for _ in range(count)]
    for edge in _without_loops(count, edges):
        into[edge.end].append(edge)
    order = _in_flow_order(into)
    columns = _columns(order, into, {edge.start for edge in edges}, depth)
    stacks = defaultdict(list)
    for tile in order:
        stacks[columns[tile]].append(tile)
    rows: dict[int, int] = {}
    for column in sorted(stacks):
        _stack(stacks[column], into, rows)
    return [(columns[tile], rows[tile]) for tile in range(count)]


def wrapped(cells: Sequence[Cell], across: int) -> list[Cell]:
    """The band cut into lengths of so many columns, each below the last."""
    used = sorted({(column // across, row) for column, row in cells})
    rows = {key: number for number, key in enumerate(used)}
    return [(column % across, rows[column // across, row]) for column, row in cells]


def cuts(cells: Sequence[Cell], edges: Sequence[Edge]) -> list[int]:
    """For each column, how many edges a cut just before it would sever."""
    changes = [0] * (max(column for column, _ in cells) + 2)
    for edge in edges:
        first, last = sorted((cells[edge.start][0], cells[edge.end][0]))
        changes[first + 1] += 1
        changes[last + 1] -= 1
    return list(accumulate(changes))[:-1]


def _without_loops(count: int, edges: Sequence[Edge]) -> Iterator[Edge]:
    """All but the edges that lead back, as a walk from the sources in the model's order finds."""
    out = defaultdict(list)
    for edge in sorted(edges, key=lambda edge: (edge.aside, edge.end)):
        out[edge.start].append(edge)
    entered = {edge.end for edge in edges}
    on_path: dict[int, bool] = {}
    for root in sorted(range(count), key=entered.__contains__):
        path = [] if root in on_path else [(root, iter(out[root]))]
        while path:
            tile, rest = path[-1]
            step = next(rest, None)
            on_path[tile] = step is not None
            if step is None:
                path.pop()
            elif not on_path.get(step.end):
                yield step
                if step.end not in on_path:
                    path.append((step.end, iter(out[step.end])))


def _in_flow_order(into: Sequence[Sequence[Edge]]) -> list[int]:
    """Each tile after those that lead to it; the main line first, then as in the model."""
    onward = defaultdict(list)
    for edges in into:
        for edge in edges:
            onward[edge.start].append(edge.end)
    missing = [len(edges) for edges in into]
    ready = [(False, tile) for tile, count in enumerate(missing) if not count]
    heapify(ready)
    order = []
    while ready:
        order.append(heappop(ready)[1])
        for tile in onward[order[-1]]:
            missing[tile] -= 1
            if not missing[tile]:
                heappush(ready, (_is_aside(into[tile]), tile))
    return order


def _is_aside(edges: Sequence[Edge]) -> bool:
    return bool(edges) and all(edge.aside for edge in edges)


def _columns(
    order: Sequence[int], into: Sequence[Sequence[Edge]], leading_on: set[int], depth: int
) -> dict[int, int]:
    columns: dict[int, int] = {}
    filled: Counter[tuple[int, bool]] = Counter()
    for tile in order:
        column = max((columns[edge.start] + 1 for edge in into[tile]), default=0)
        if tile not in leading_on and [edge.kind for edge in into[tile]] == ["unserved"]:
            column -= 1  # straight below the block that turns them away
        aside = _is_aside(into[tile])
        while into[tile] and filled[column, aside] >= depth:
            column += 1
        columns[tile] = column
        filled[column, aside] += 1
    # A source that joins the flow late stands next to where it joins.
    joins = defaultdict(list)
    for edge in (edge for edges in into for edge in edges if not into[edge.start]):
        joins[edge.start].append(columns[edge.end] - 1)
    return columns | {tile: max(0, min(before)) for tile, before in joins.items()}


def _stack(tiles: Sequence[int], into: Sequence[Sequence[Edge]], rows: dict[int, int]) -> None:
    """Give one column's tiles their rows, each as near as it can be to what leads to it."""
    taken: set[int] = set()

    def put(tile: int, row: int) -> None:
        while row in taken:
            row += 1
        rows[tile] = row
        taken.add(row)

    level = defaultdict(list)
    for tile in tiles:
        if main := [rows.get(edge.start, 0) for edge in into[tile] if not edge.aside]:
            level[median_low(main)].append(tile)
    for row, fan in sorted(level.items()):
        for tile in fan:
            put(tile, row - (len(fan) - 1) // 2)
    for tile in tiles:
        if tile not in rows:
            put(tile, max((rows[edge.start] + 1 for edge in into[tile]), default=0))
