"""Who can get where: islands, rooms with no door and one-way traps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from netcore.layout.findings import Finding, counted, listed
from netcore.layout.layout import Layout
from netcore.layout.network import Geometries, Indices, Node, lines_of
from netcore.names import natural_order


def check(layout: Layout, shapes: Geometries) -> list[Finding]:
    if not layout.nodes:
        return []
    graph = _graph(layout)
    parts = connected_components(graph, connection="weak")[1]
    return [*_islands(layout, shapes, parts), *_traps(layout, graph, parts)]


def connected_parts(layout: Layout) -> list[list[int]]:
    """The nodes of each part, whichever way its segments run. The main network comes first."""
    if not layout.nodes:
        return []
    return _groups(layout.nodes, connected_components(_graph(layout), connection="weak")[1])


def _graph(layout: Layout) -> "csr_array[np.float64]":
    index = {node.name: number for number, node in enumerate(layout.nodes)}
    ways = [(index[segment.start], index[segment.end]) for segment in layout.segments]
    ways += [(b, a) for (a, b), s in zip(ways, layout.segments, strict=True) if not s.one_way]
    starts, ends = np.array(ways, dtype=np.intp).reshape(-1, 2).T
    return csr_array((np.ones(len(ways)), (starts, ends)), shape=(len(index), len(index)))


def _groups(nodes: Sequence[Node], labels: NDArray[np.int32]) -> list[list[int]]:
    """The nodes of each label: the group with most rooms first, whatever the order of nodes."""
    groups = defaultdict(list)
    for index, label in enumerate(labels.tolist()):
        groups[label].append(index)

    def rank(group: list[int]) -> tuple[int, int, str]:
        rooms = sum(nodes[index].kind != "junction" for index in group)
        return (-rooms, -len(group), min(nodes[index].name for index in group))

    return sorted(groups.values(), key=rank)


def _room_names(nodes: Sequence[Node], group: list[int]) -> list[str]:
    rooms = (nodes[index].name for index in group if nodes[index].kind != "junction")
    return sorted(rooms, key=natural_order)


def _islands(layout: Layout, shapes: Geometries, parts: NDArray[np.int32]) -> Iterator[Finding]:
    nodes = layout.nodes
    main, *islands = _groups(nodes, parts)
    if not islands:
        return
    names, mainland = _mainland(layout, shapes, main)
    cut_off = np.flatnonzero(parts != parts[main[0]])
    (_, nearest), distances = shapely.STRtree(mainland).query_nearest(
        shapes[cut_off], all_matches=False, return_distance=True
    )
    gap, target = np.zeros(len(nodes)), np.zeros(len(nodes), dtype=np.intp)
    gap[cut_off], target[cut_off] = distances, nearest
    closest = [
        min(island, key=lambda i: (round(float(gap[i]), 3), nodes[i].name)) for island in islands
    ]
    bridges = shapely.shortest_line(shapes[closest], mainland[target[closest]])
    spots = shapely.get_coordinates(bridges)[::2].tolist()
    for island, index, (x, y) in zip(islands, closest, spots, strict=True):
        node = nodes[index]
        code, problem = _cut_off(layout, island)
        joint = "a door" if layout.source.mode == "derived" else "a line"
        other = names[target[index]]
        yield Finding(
            "warning",
            code,
            f"{problem} The closest place to join is from '{node.name}' to {other}, "
            f"{gap[index]:.2f} m apart.",
            f"If anyone has to get there, draw {joint} from '{node.name}' to {other}.",
            x,
            y,
            node.origin,
        )


def _mainland(layout: Layout, shapes: Geometries, main: list[int]) -> tuple[list[str], Geometries]:
    """All that an island could be joined to, with words for each."""
    names = {layout.nodes[index].name for index in main}
    junctions = {node.name for node in layout.nodes if node.kind == "junction"} & names
    # Lines between junctions stand for corridors, so a spur may well end on one.
    ways = [s for s in layout.segments if s.start in junctions or s.end in junctions]
    words = [f"'{layout.nodes[index].name}'" for index in main]
    words += [f"the segment between '{way.start}' and '{way.end}'" for way in ways]
    return words, np.concatenate([shapes[main], lines_of([way.points for way in ways])])


def _cut_off(layout: Layout, island: list[int]) -> tuple[str, str]:
    rooms = _room_names(layout.nodes, island)
    if not rooms:
        return "island", "Some lines join each other but no node."
    if len(island) == 1 and layout.source.mode == "derived":
        return "no-door", f"{listed(rooms)} has no door."
    if len(rooms) == 1:
        return "island", f"{listed(rooms)} is joined to no other node."
    size = counted(len(rooms), "node")
    return "island", f"An island of {size} ({listed(rooms)}) is cut off from the main network."


def _traps(
    layout: Layout, graph: "csr_array[np.float64]", parts: NDArray[np.int32]
) -> Iterator[Finding]:
    """Within each island, the places with no way to, or no way back from, its main part."""
    one_way = [segment for segment in layout.segments if segment.one_way]
    if not one_way:
        return
    groups = _groups(layout.nodes, connected_components(graph, connection="strong")[1])
    hubs = {parts[group[0]]: group[0] for group in reversed(groups)}
    starts = np.array(list(hubs.values()))
    entered, left = _reached(graph, starts), _reached(graph.T.tocsr(), starts)
    arrows = {s.start: (s, s.points[0]) for s in one_way}
    arrows |= {s.end: (s, s.points[-1]) for s in one_way}
    for group in groups:
        rooms, first = _room_names(layout.nodes, group), group[0]
        if not rooms or (entered[first] and left[first]):
            continue
        hub = layout.nodes[hubs[parts[first]]].name
        if entered[first]:
            problem = f"One-way segments lead into {listed(rooms)}, with no way back to '{hub}'."
        else:
            problem = f"One-way segments leave no way from '{hub}' to {listed(rooms)}."
        names = (layout.nodes[index].name for index in group)
        segment, (x, y) = arrows[min(name for name in names if name in arrows)]
        fix = "Remove the arrowhead, or add a segment in the other direction."
        yield Finding("warning", "one-way-trap", problem, fix, x, y, segment.origin)


def _reached(graph: "csr_array[np.float64]", starts: Indices) -> NDArray[np.bool_]:
    return np.isfinite(dijkstra(graph, indices=starts, min_only=True))
