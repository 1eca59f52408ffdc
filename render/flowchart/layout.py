"""From a flowchart to a diagram that suits a page."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from netcore.layout.drawing import Point
from netcore.results.flowchart import Flowchart

from .diagram import Arrow, Diagram, Room, Tile
from .placing import Cell, Edge, cuts, in_one_band, wrapped
from .routing import Route, Run, routes
from .tiles import folded, shown_links, tile_for

GUTTERS = (46, 30)
"""Between columns and between rows. An arrow across one has room for its head and a figure."""
MARGIN = 10
TRACK = 13
"""Between arrows that run side by side."""
SIDE = 30
"""The most that arrows spread over one side of a tile, or of its lane."""
LABEL = (36, 13)
"""The room for an arrow's figure."""
DEPTHS = (24, 16, 12, 8, 6, 4, 3)
"""The limits to try on the tiles in a column. A larger fan goes on in the next."""
SHALLOWER, PER_CUT = 0.975, 0.985
"""What a lower limit, and each arrow cut by wrapping, take from an arrangement's merit."""


def lay_out(
    chart: Flowchart,
    page: tuple[float, float] = (1100, 700),
    *,
    captions: Mapping[str, str] | None = None,
    rooms: Mapping[str, Room] | None = None,
    fold: bool = True,
) -> Diagram:
    """The arrangement that has to shrink least to fit the page. It depends on nothing else.

    `captions` are further lines of text by block; a block that has one is never folded.
    """
    captions = captions or {}
    groups = folded(chart, keep=captions if fold else {box.name for box in chart.boxes})
    tiles = [tile_for(boxes, captions.get(boxes[0].name, ""), rooms or {}) for boxes in groups]
    if not tiles:
        return Diagram((2 * MARGIN, 2 * MARGIN), (), ())
    index = {box.name: number for number, tile in enumerate(tiles) for box in tile.boxes}
    links = shown_links(chart, tiles)
    edges = [Edge(index[link.start], index[link.end], link.kind) for link in links]
    cells = _best_cells(tiles, edges, page)
    ways = routes(cells, edges)
    (xs, width), (ys, height) = (_grid_lines(tiles, cells, ways, axis) for axis in (0, 1))
    tiles = [
        replace(
            tile, left=xs[2 * column + 1] - tile.width / 2, top=ys[2 * row + 1] - tile.height / 2
        )
        for tile, (column, row) in zip(tiles, cells, strict=True)
    ]
    lines = [
        _points(way, (xs, ys), tiles[edge.start], tiles[edge.end])
        for way, edge in zip(ways, edges, strict=True)
    ]
    labels = _labels(lines, ways, tiles)
    bundles = (way.bundle for way in ways)
    arrows = tuple(Arrow(*parts) for parts in zip(links, lines, labels, bundles, strict=True))
    return Diagram((math.ceil(width), math.ceil(height)), tuple(tiles), arrows)


def _best_cells(tiles: Sequence[Tile], edges: Sequence[Edge], page: Point) -> list[Cell]:
    best: tuple[float, list[Cell]] = (0.0, [])
    bands = (tuple(in_one_band(len(tiles), edges, depth)) for depth in (len(tiles), *DEPTHS))
    for level, band in enumerate(dict.fromkeys(bands)):
        severed = cuts(band, edges)
        length = len(severed)
        widths = {math.ceil(length / parts) for parts in range(1, length + 1)}
        for across in sorted(widths | {min(n + 1, length) for n in widths}, reverse=True):
            cells = wrapped(band, across)
            scales = (page[axis] / _grid_lines(tiles, cells, [], axis)[1] for axis in (0, 1))
            cut = severed[across::across]
            # However long the chart, wrapping it is no worse than a few cuts.
            untidy = min(len(cut), 2) + 3 * (sum(cut) / len(cut) if cut else 0)
            merit = min(1, *scales) * SHALLOWER**level * PER_CUT**untidy
            if merit > best[0]:
                best = (merit, cells)
    return best[1]


def _grid_lines(
    tiles: Sequence[Tile], cells: Sequence[Cell], ways: Sequence[Route], axis: int
) -> tuple[list[float], float]:
    """Where each line of the routes' grid lies along an axis, and the diagram's extent."""
    count = 2 * max(cell[axis] for cell in cells) + 3
    before = [0.0 if line % 2 else GUTTERS[axis] / 2 for line in range(count)]
    before[0] = before[-1] = MARGIN / 2
    for way in ways:
        for (one, other), run in zip(pairwise(way.corners), way.runs, strict=True):
            if one[axis] == other[axis] and one[axis] % 2 == 0:
                reach = (run.tracks - 1) * TRACK / 2 + GUTTERS[axis] / 2 + TRACK / 2
                before[one[axis]] = max(before[one[axis]], reach)
    after = before.copy()
    for way in ways:  # a last short leg needs room for the head and the figure
        line, end = (corner[axis] for corner in way.corners[-2:])
        if end == line + 1:
            after[line] = before[line] + GUTTERS[axis] / 2 - TRACK / 2
    for tile, cell in zip(tiles, cells, strict=True):
        line, half = 2 * cell[axis] + 1, (tile.width, tile.height)[axis] / 2
        before[line] = max(before[line], half + (0 if axis else tile.room.lane))
        after[line] = max(after[line], half)
    ends = list(accumulate(map(sum, zip(before, after, strict=True))))
    return [end - rest for end, rest in zip(ends, after, strict=True)], ends[-1]


def _points(
    way: Route, grid: tuple[Sequence[float], Sequence[float]], start: Tile, end: Tile
) -> tuple[Point, ...]:
    points = [[grid[0][x], grid[1][y]] for x, y in way.corners]
    for leg, ((one, other), run) in enumerate(zip(pairwise(way.corners), way.runs, strict=True)):
        fixed = int(one[1] == other[1])
        for point in points[leg : leg + 2]:
            point[fixed] += _offset(run, in_gutter=one[fixed] % 2 == 0)
    for tip, next_to, tile in ((0, 1, start), (-1, -2, end)):
        along = int(way.corners[tip][0] == way.corners[next_to][0])
        beyond = way.corners[next_to][along] > way.corners[tip][along]
        points[tip][along] = tile.footprint[along + 2 * beyond]
    return tuple((x, y) for x, y in points)


def _offset(run: Run, in_gutter: bool) -> float:
    return run.track * (TRACK if in_gutter else min(TRACK, SIDE / run.tracks))


def _labels(
    lines: Sequence[Sequence[Point]], ways: Sequence[Route], tiles: Sequence[Tile]
) -> list[Point]:
    """For each arrow, the clearest spot beside it, near the end that it shares with no other."""
    legs = [(*np.minimum(a, b) - 2, *np.maximum(a, b) + 2) for ps in lines for a, b in pairwise(ps)]
    fixed = [*(tile.footprint for tile in tiles), *legs]
    taken = np.array(fixed + [(0, 0, 0, 0)] * len(lines), dtype=float)
    half = np.divide(LABEL, 2)
    labels = []
    for number, (points, way) in enumerate(zip(lines, ways, strict=True)):
        spots = np.array(_spots_beside(points[::-1] if way.fans_out else points))[:, None]
        sides = np.minimum(spots + half, taken[:, 2:]) - np.maximum(spots - half, taken[:, :2])
        x, y = spots[sides.clip(0).prod(axis=2).sum(axis=1).argmin(), 0].tolist()
        taken[len(fixed) + number] = (x - half[0], y - half[1], x + half[0], y + half[1])
        labels.append((x, y))
    return labels


def _spots_beside(points: Sequence[Point]) -> list[Point]:
    spots = []
    for (x, y), (to_x, to_y) in pairwise(points[:3]):
        length, level = math.dist((x, y), (to_x, to_y)), y == to_y
        for reach in (0.5, 1.3):
            share = min(reach * GUTTERS[not level] / length, max(reach / 2, 0.5))
            at_x, at_y = x + (to_x - x) * share, y + (to_y - y) * share
            for side in (1, -1):
                aside = side * (LABEL[level] / 2 + 5)
                spots.append((at_x, at_y - aside) if level else (at_x + aside, at_y))
    return spots
