"""Faults of shape: overlapping nodes, and segments that repeat, float or cross walls."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely

from netcore.layout.drawing import Point, Shape
from netcore.layout.findings import Finding, Severity
from netcore.layout.layout import Layout
from netcore.layout.network import EXACT, SNAP, Geometries, Segment, lines_of

DOORWAY = 0.75
"""Metres from a drawn door within which crossing a wall's line is using that door.

It reaches from the shut door to the far face of a thick wall.
"""

FLATTEST_SWING = 2.0
"""Radius over chord, for a door drawn open by about 30 degrees."""

DETACHED = 0.3
"""Metres from its node beyond which an end is adrift. A door's end may stop in the wall."""


def check(layout: Layout, shapes: Geometries) -> list[Finding]:
    lines = lines_of([segment.points for segment in layout.segments])
    return [
        *_overlaps(layout, shapes),
        *_detached(layout, shapes),
        *_duplicates(layout.segments, lines),
        *_zero_lengths(layout.segments, lines),
        *_through_walls(layout, lines),
    ]


def _overlaps(layout: Layout, shapes: Geometries) -> Iterator[Finding]:
    """Nodes that share floor, though neither is nested in the other."""
    first, second = shapely.STRtree(shapes).query(shapes)
    bounds = shapely.bounds(shapes)
    low = np.maximum(bounds[first, :2], bounds[second, :2])
    high = np.minimum(bounds[first, 2:], bounds[second, 2:])
    near = (first < second) & ((high - low).min(axis=1) > SNAP)
    first, second = first[near], second[near]
    shared = shapely.intersection(shapes[first], shapes[second])
    real = _is_thick(shared)
    first, second, shared = first[real], second[real], shared[real]
    first_juts = _is_thick(shapely.difference(shapes[first], shapes[second]))
    second_juts = _is_thick(shapely.difference(shapes[second], shapes[first]))
    for index in np.flatnonzero(first_juts == second_juts):
        a, b = sorted(
            (layout.nodes[first[index]], layout.nodes[second[index]]), key=lambda node: node.name
        )
        spot = shared[index].representative_point()
        yield Finding(
            "warning",
            "overlapping-nodes",
            f"'{a.name}' and '{b.name}' overlap by {shared[index].area:.2f} m².",
            "Move them apart, or put one wholly inside the other.",
            spot.x,
            spot.y,
            b.origin,
        )


def _is_thick(areas: Geometries) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """Is each more than the sliver that careless drawing leaves?"""
    thick = shapely.area(areas) > SNAP**2 / 2
    thick[thick] = ~shapely.is_empty(shapely.buffer(areas[thick], -SNAP / 2))
    return thick.ravel()


def _detached(layout: Layout, shapes: Geometries) -> Iterator[Finding]:
    index = {node.name: number for number, node in enumerate(layout.nodes)}
    names = [name for segment in layout.segments for name in (segment.start, segment.end)]
    ends = [point for s in layout.segments for point in (s.points[0], s.points[-1])]
    points = shapely.points(np.reshape(ends, (-1, 2)))
    gaps = shapely.distance(shapes[[index[name] for name in names]], points)
    for end in np.flatnonzero(gaps > DETACHED):
        yield _about(
            layout.segments[end // 2],
            "error",
            "detached-segment",
            f"ends {gaps[end]:.2f} m from '{names[end]}'",
            "Move its end into the node. Its points run from its first node to its second.",
            ends[end],
        )


def _duplicates(segments: Sequence[Segment], lines: Geometries) -> Iterator[Finding]:
    def route(segment: Segment) -> tuple[str, str, bool]:
        a, b = segment.start, segment.end
        return (a, b, segment.one_way) if segment.one_way or a < b else (b, a, False)

    routes = [route(segment) for segment in segments]
    # Sorted so, a segment's double is its neighbour.
    keys = list(zip(routes, shapely.bounds(lines).round(2).tolist(), strict=True))
    for a, b in pairwise(sorted(range(len(keys)), key=keys.__getitem__)):
        if routes[a] == routes[b] and shapely.hausdorff_distance(lines[a], lines[b]) <= SNAP:
            middle = shapely.line_interpolate_point(lines[b], 0.5, normalized=True)
            yield _about(
                segments[b],
                "warning",
                "duplicate-segment",
                "is drawn twice",
                "Delete one of the two.",
                (middle.x, middle.y),
            )


def _zero_lengths(segments: Sequence[Segment], lines: Geometries) -> Iterator[Finding]:
    for index in np.flatnonzero(shapely.length(lines) < EXACT).tolist():
        segment = segments[index]
        if segment.kind != "door":  # a door in a wall drawn as one line has no depth
            fix = "Draw it from inside one node to inside the other."
            problem = "has no length"
            yield _about(segment, "warning", "zero-length-segment", problem, fix, segment.points[0])


def _through_walls(layout: Layout, lines: Geometries) -> Iterator[Finding]:
    walls = [shape for shape in layout.backdrop.shapes if shape.role == "wall"]
    paths = np.flatnonzero([segment.kind == "path" for segment in layout.segments])
    if not walls or not len(paths):
        return
    pieces = lines_of([piece for wall in walls for piece in _pieces(wall)])
    path, piece = shapely.STRtree(pieces).query(lines[paths], "crosses")
    crossings = shapely.point_on_surface(shapely.intersection(lines[paths[path]], pieces[piece]))
    door_parts = (shape for shape in layout.backdrop.shapes if shape.role == "door")
    doors = [piece for part in door_parts for piece in (*_pieces(part), *_radii(part))]
    in_doorway = shapely.STRtree(lines_of(doors)).query(crossings, "dwithin", DOORWAY)[0]
    blocked = np.setdiff1d(np.arange(len(path)), in_doorway)
    spots = shapely.get_coordinates(crossings[blocked]).tolist()
    first_spots = dict(sorted(zip(paths[path[blocked]].tolist(), spots, strict=True), reverse=True))
    for index, (x, y) in sorted(first_spots.items()):
        fix = "Redraw it through a door. If the line that it crosses is no wall, ignore this."
        problem = "passes through a wall"
        yield _about(layout.segments[index], "warning", "through-wall", problem, fix, (x, y))


def _pieces(shape: Shape) -> Iterator[tuple[Point, Point]]:
    for points in (shape.points, *shape.holes):
        yield from pairwise(points + points[:1] if shape.closed else points)


def _radii(shape: Shape) -> list[tuple[Point, Point]]:
    """From a swing's hinge to the ends of its arc. One of the two is the door when it is shut."""
    points = shape.points
    if not shape.curved or shape.closed:
        return []
    start, middle, end = (complex(*points[index]) for index in (0, len(points) // 2, -1))
    half, chord = middle - start, end - start
    bend = (half.conjugate() * chord).imag
    if not bend:
        return []
    hinge = start + (abs(half) ** 2 * chord - abs(chord) ** 2 * half) / (2j * bend)
    if abs(hinge - start) > FLATTEST_SWING * abs(chord):
        return []
    return [((hinge.real, hinge.imag), tip) for tip in (points[0], points[-1])]


def _about(
    segment: Segment, severity: Severity, code: str, problem: str, fix: str, spot: Point
) -> Finding:
    message = f"The segment from '{segment.start}' to '{segment.end}' {problem}."
    return Finding(severity, code, message, fix, *spot, segment.origin)
