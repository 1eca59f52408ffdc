"""Lines that look like part of a drawn network, but lie on another layer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from netcore.layout.drawing import Drawing, Shape
from netcore.layout.findings import Finding, counted, listed
from netcore.layout.network import SNAP, Geometries, Node, lines_of, polygons_of, shapes_of

from ..arrays import points_at
from ..derive.hints import hint_of
from ..derive.labels import could_name_a_room
from .layers import names_a_service
from .parts import NOWHERE, holders

WELL_INSIDE = 0.3
"""Metres from a node's outline. Walls and doors end nearer to it than this."""


def stray_lines(drawing: Drawing, nodes: Sequence[Node]) -> Iterator[Finding]:
    """Free lines from inside a node to inside another, or to a named box that is no node."""
    rest = [s for s in drawing.shapes if not s.role and len(s.points) > 1]
    meant = [shape for shape in rest if _is_bare(shape)]
    rooms = [node for node in nodes if node.kind != "junction"]
    lines = [shape for shape in meant if not shape.closed]
    if not lines or not rooms:
        return
    areas = shapes_of(rooms)
    box_names, boxes = _named_boxes(drawing, meant, areas)
    names, areas = [room.name for room in rooms] + box_names, np.concatenate([areas, boxes])
    ends = points_at([line.points[end] for line in lines for end in (0, -1)])
    held = holders(areas, ends)
    held[shapely.distance(shapely.boundary(areas)[held], ends) < WELL_INSIDE] = NOWHERE
    pairs = np.sort(held.reshape(-1, 2), axis=1)
    joining = (pairs[:, 0] != NOWHERE) & (pairs[:, 0] < len(rooms)) & (pairs[:, 0] != pairs[:, 1])
    if not joining.any():
        return
    # The lines of walls and furniture end on other lines of their layer.
    suspects = {id(lines[number]) for number in np.flatnonzero(joining)}
    others = [shape for shape in rest if id(shape) not in suspects]
    if others:
        tree = shapely.STRtree(lines_of([s.points + s.points[: s.closed] for s in others]))
        numbers = np.flatnonzero(joining)
        for end, other in tree.query(ends[np.repeat(joining, 2)], "dwithin", SNAP).T.tolist():
            line = lines[numbers[end // 2]]
            if others[other].origin.layer == line.origin.layer:
                suspects.discard(id(line))
    by_layer = defaultdict(list)
    for line, pair in zip(lines, pairs.tolist(), strict=True):
        if id(line) in suspects:
            by_layer[line.origin.layer].append((line, pair))
    for found in by_layer.values():
        places = sorted({place for _, pair in found for place in pair})
        joined = [names[place] for place in places if place < len(rooms)]
        lost = [names[place] for place in places if place >= len(rooms)]
        yield _finding([line for line, _ in found], joined, lost)


def _is_bare(shape: Shape) -> bool:
    """Is there no sign that it is part of a symbol, the building, its services or its notes?"""
    if shape.block or shape.hatch or len(shape.points) <= 1 + shape.closed:
        return False
    return not hint_of(shape) and not names_a_service(shape.origin.layer)


def _named_boxes(
    drawing: Drawing, shapes: list[Shape], nodes: Geometries
) -> tuple[list[str], Geometries]:
    """Outlines that hold a name and stand clear of every node."""
    boxes = polygons_of([shape.points for shape in shapes if shape.closed])
    boxes = boxes[shapely.is_valid(boxes)]
    boxes = np.delete(boxes, shapely.STRtree(boxes).query(shapely.centroid(nodes), "within")[1])
    boxes = np.delete(boxes, shapely.STRtree(boxes).query(nodes, "contains")[1])
    texts = [text for text in drawing.texts if not text.role and could_name_a_room(text)]
    held = holders(boxes, points_at([text.centre for text in texts])).tolist()
    names = {box: text.text for box, text in zip(held, texts, strict=True) if box != NOWHERE}
    return [" ".join(name.split()) for name in names.values()], boxes[list(names)]


def _finding(lines: list[Shape], joined: list[str], lost: list[str]) -> Finding:
    origin = lines[0].origin
    where = f"on layer '{origin.layer}'" if origin.layer else "outside every layer"
    boxes = f", and the outline of {listed(lost)}" if lost else ""
    return Finding(
        "warning",
        "off-layer",
        f"Left out of the network: {counted(len(lines), 'line')} {where}, "
        f"ending in {listed(joined)}{boxes}.",
        "Move what belongs to the network onto its layer.",
        *lines[0].points[0],
        origin,
    )
