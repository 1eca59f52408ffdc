"""Nodes from closed shapes and blocks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from netcore.layout.drawing import Shape
from netcore.layout.findings import Finding
from netcore.layout.network import EXACT, SNAP, polygons_of

from ..arrays import components
from ..writeback.marks import is_written
from .parts import Line, Outline, geometries, outline_of

PEN = 0.4
"""Metres. A ring narrower than this is a pen stroke turned into a shape, and not a corridor."""
ALIKE, ROUGHLY_ALIKE = 0.97, 0.75
"""The share of floor that two outlines have in common if they are one node drawn twice.

Less will do if they have the same name, or if one is a broad stroke round the other.
"""


def closed_outlines(
    shapes: Sequence[Shape], indices: list[int]
) -> tuple[list[Outline], dict[int, Finding]]:
    """A valid outline for each shape that has an area, and the repairs made, by shape."""
    polygons = polygons_of([shapes[index].points for index in indices])
    for at, index in enumerate(indices):
        if shapes[index].holes:
            polygons[at] = _with_holes(shapes[index])
    outlines, repairs = [], {}
    for index, polygon, is_valid in zip(indices, polygons, shapely.is_valid(polygons), strict=True):
        shape = shapes[index]
        if shape.data and shape.data.get("kind") == "junction":
            x, y = np.mean(shape.points, axis=0).tolist()
            outlines.append(Outline(((x, y),), (), shapely.Point(x, y), (index,)))
        elif is_valid and not shape.holes:
            outlines.append(Outline(shape.points, (), polygon, (index,)))
        elif is_valid:
            outlines.append(outline_of(polygon, (index,)))
        elif mended := _mended(polygon):
            outlines.append(outline_of(mended, (index,)))
            repairs[index] = _repair(shape, mended)
    return outlines, repairs


def _with_holes(shape: Shape) -> shapely.Polygon:
    polygon = shapely.Polygon(shape.points, [hole for hole in shape.holes if len(hole) > 2])
    is_stroke = 2 * polygon.area < PEN * polygon.length and not is_written(shape)
    return shapely.Polygon(shape.points) if is_stroke else polygon


def _mended(polygon: shapely.Polygon) -> shapely.Polygon | None:
    valid = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
    largest = max(shapely.get_parts(valid), key=lambda piece: piece.area, default=None)
    return largest if largest is not None and largest.area > EXACT**2 else None


def _repair(shape: Shape, mended: shapely.Polygon) -> Finding:
    spot = mended.representative_point()
    message = f"A node's outline crosses itself. Its largest part, {mended.area:.2f} m², is used."
    fix = "Redraw the outline with its corners in order."
    return Finding("warning", "repaired-outline", message, fix, spot.x, spot.y, shape.origin)


def without_doubles(shapes: Sequence[Shape], outlines: list[Outline]) -> list[Outline]:
    """One outline where a node is drawn twice over, as a fill and as a stroke."""
    areas = geometries(outlines)
    first, second = shapely.STRtree(areas).query(areas)
    bounds = shapely.bounds(areas)
    size = (bounds[:, 2:] - bounds[:, :2]).max(axis=1)
    similar = (first < second) & (
        np.abs(bounds[first] - bounds[second]).max(axis=1) < size[first] / 4
    )
    pairs = [
        (a, b)
        for a, b in zip(first[similar].tolist(), second[similar].tolist(), strict=True)
        if _are_one(shapes, outlines[a], outlines[b])
    ]
    if not pairs:
        return outlines
    groups = defaultdict(list)
    for outline, label in zip(outlines, components(len(outlines), *np.array(pairs).T), strict=True):
        groups[label].append(outline)
    return [_merged(shapes, group) for group in groups.values()]


def _are_one(shapes: Sequence[Shape], a: Outline, b: Outline) -> bool:
    pair = [shapes[a.parts[0]], shapes[b.parts[0]]]
    names = [shape.name or shape.chosen_id for shape in pair]
    if any(map(is_written, pair)) or (all(names) and names[0] != names[1]):
        return False
    is_stroke = any(shape.holes for shape in pair)
    share = ROUGHLY_ALIKE if all(names) or is_stroke else ALIKE
    return a.geometry.intersection(b.geometry).area >= share * max(a.geometry.area, b.geometry.area)


def _merged(shapes: Sequence[Shape], group: list[Outline]) -> Outline:
    group.sort(key=lambda outline: (shapes[outline.parts[0]].hatch, -outline.geometry.area))
    return replace(group[0], parts=tuple(part for outline in group for part in outline.parts))


def as_blocks(
    shapes: Sequence[Shape], outlines: list[Outline], lines: list[Line]
) -> tuple[list[Outline], list[Line]]:
    """Make one node of each block that is a symbol. One that holds a network stays in pieces."""
    blocks: dict[str, tuple[list[Outline], list[Line]]] = defaultdict(lambda: ([], []))
    for outline in outlines:
        blocks[shapes[outline.parts[0]].instance][0].append(outline)
    for line in lines:
        blocks[shapes[line.parts[0]].instance][1].append(line)
    outlines, lines = blocks.pop("", ([], []))
    for own_outlines, own_lines in blocks.values():
        if symbol := _symbol(shapes, own_outlines, own_lines):
            outlines.append(symbol)
        else:
            outlines += own_outlines
            lines += own_lines
    return outlines, lines


def _symbol(shapes: Sequence[Shape], outlines: list[Outline], lines: list[Line]) -> Outline | None:
    """The outline that holds a block's others; or, if the block has a name, one round it all."""
    outlines = sorted(outlines, key=lambda outline: -outline.geometry.area)
    parts = tuple(
        [p for o in outlines for p in o.parts] + [p for line in lines for p in line.parts]
    )
    if len(outlines) == 1:
        return replace(outlines[0], parts=parts)
    if outlines and outlines[0].geometry.buffer(SNAP).covers(geometries(outlines)).all():
        return replace(outlines[0], parts=parts)
    names = {shapes[part].name for part in parts}
    if len(names) > 1 or not all(names) or len(outlines) + len(lines) < 2:
        return None
    hull = shapely.MultiPoint(
        [point for part in parts for point in shapes[part].points]
    ).convex_hull
    return outline_of(hull, parts) if isinstance(hull, shapely.Polygon) else None
