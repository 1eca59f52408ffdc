"""The connected parts of a network, told apart by colour."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from shapely import Polygon, orient_polygons
from shapely.plotting import patch_from_polygon

from netcore.layout.layout import Layout
from netcore.layout.network import Node, Segment
from netcore.layout.topology.reach import connected_parts
from netcore.names import natural_order

from .. import colours

TINTS = ("#f7d774", "#93d9b6", "#c9b0ee", "#8fd3e8", "#f2aed3", "#c6dd7c", "#d8b797", "#a5b4f0")
"""Taken in turn. None is red, which would read as an error."""


@dataclass(frozen=True)
class Island:
    nodes: list[Node]
    """Those named in the drawing first."""
    segments: list[Segment]
    colour: str


def islands_of(layout: Layout) -> list[Island]:
    """The one with most rooms comes first, and keeps the ordinary colour of a floor."""
    parts = [
        sorted((layout.nodes[index] for index in part), key=_listing_order)
        for part in connected_parts(layout)
    ]
    islands = [Island(part, [], _colour(rank)) for rank, part in enumerate(parts)]
    home = {node.name: island for island in islands for node in island.nodes}
    for segment in layout.segments:
        home[segment.start].segments.append(segment)
    return islands


def tint_islands(axes: Axes, islands: Sequence[Island]) -> None:
    """Colour the floors and segments of all but the first, beneath the drawing's lines."""
    floors = [
        (node.shape, island.colour)
        for island in islands[1:]
        for node in island.nodes
        if isinstance(node.shape, Polygon)
    ]
    ways = [(s.points, island.colour) for island in islands[1:] for s in island.segments]
    areas = PathCollection(
        [patch_from_polygon(orient_polygons(shape)).get_path() for shape, _ in floors],
        facecolors=[colour for _, colour in floors],
        edgecolors="none",
        zorder=1.5,
    )
    lines = LineCollection(
        [points for points, _ in ways],
        colors=[colour for _, colour in ways],
        linewidths=5,
        capstyle="round",
        zorder=1.5,
    )
    axes.add_collection(areas, autolim=False)
    axes.add_collection(lines, autolim=False)


def _listing_order(node: Node) -> tuple[bool, list[tuple[int, str]], str]:
    return (not node.named, natural_order(node.name), node.name)


def _colour(rank: int) -> str:
    return TINTS[(rank - 1) % len(TINTS)] if rank else colours.ROOM
