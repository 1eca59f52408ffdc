"""Reading back the network that floorflow wrote, with what a user has changed since."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

import numpy as np
import shapely

from netcore.layout.drawing import Drawing, Shape
from netcore.layout.network import EXACT, SNAP, Node

from ..arrays import points_at
from ..writeback import marks
from .parts import NOWHERE, Line, Outline, best_of, ends_of, geometries


def written_node(shape: Shape, outline: Outline, new_name: str | None) -> Node:
    data = shape.data
    old_name = data.get("name", "")
    name = shape.name if shape.name and shape.name != old_name else new_name or old_name
    kinds: dict[str, Literal["entrance", "junction"]] = {
        "entrance": "entrance",
        "junction": "junction",
    }
    return Node(
        name,
        outline.ring,
        outline.holes,
        data.get("label", ""),
        kinds.get(data["kind"], "room"),
        named=bool(name) and (name != old_name or "made-up" not in data),
        clearance=marks.number(data, "clearance") or 0.0,
        origin=shape.origin,
    )


def written_names(drawing: Drawing, outlines: list[Outline]) -> dict[int, str]:
    """New names of written nodes: where a node's own text is gone and another stands in it."""
    old_names = [_letters(drawing.shapes[o.parts[0]].data.get("name", "")) for o in outlines]
    texts = [text for text in drawing.texts if marks.layer_of(text.groups) and not text.role]
    if not any(old_names) or not texts:
        return {}
    areas = geometries(outlines)
    text, node = shapely.STRtree(areas).query(
        points_at([t.centre for t in texts]), "dwithin", EXACT
    )
    own = np.array(
        [_letters(texts[t].text) == old_names[n] for t, n in zip(text, node, strict=True)], bool
    )
    sizes = shapely.area(areas)[node]
    changed = ~np.isin(text, text[own]) & ~np.isin(node, node[own]) & (sizes > 0)
    best = best_of(len(texts), text[changed], node[changed], sizes[changed]).tolist()
    return {n: " ".join(t.text.split()) for t, n in zip(texts, best, strict=True) if n != NOWHERE}


def _letters(name: str) -> str:
    return "".join(name.split())


def pinned_ends(
    shapes: Sequence[Shape], lines: list[Line], outlines: list[Outline]
) -> dict[int, int]:
    """The node of each written end that has not moved in it, for nodes that nest or touch."""
    by_name = defaultdict(list)
    for number, outline in enumerate(outlines):
        by_name[shapes[outline.parts[0]].data.get("name")].append(number)
    by_name.pop(None, None)
    if not by_name:
        return {}
    pinned = {}
    for number, line in enumerate(lines):
        data = shapes[line.parts[0]].data
        for end, point in enumerate((line.points[0], line.points[-1]), 2 * number):
            # Moving the arrowhead turns a line round, so either record may be this end's.
            for key in ("from", "to") if end % 2 else ("to", "from"):
                offset = marks.parse_offset(data.get(f"{key}-at", ""))
                for node in by_name.get(data.get(key), ()):
                    if math.dist(marks.offset(point, outlines[node].ring), offset) <= EXACT:
                        pinned[end] = node
    return _still_true(pinned, shapes, lines, outlines)


def _still_true(
    pinned: dict[int, int], shapes: Sequence[Shape], lines: list[Line], outlines: list[Outline]
) -> dict[int, int]:
    """Without the ends that their node has shrunk from, or that a new, smaller node now holds."""
    ends, nodes = np.array(list(pinned.items()), dtype=np.intp).reshape(-1, 2).T
    areas, points = geometries(outlines), points_at(ends_of(lines)[ends])
    valid = shapely.distance(areas[nodes], points) <= 3 * SNAP
    added = areas[[not marks.is_written(shapes[outline.parts[0]]) for outline in outlines]]
    point, area = shapely.STRtree(added).query(points, "intersects")
    size = shapely.area(areas[nodes[point]])
    valid[point[shapely.area(added[area]) < size]] = False
    return dict(zip(ends[valid].tolist(), nodes[valid].tolist(), strict=True))
