"""The geometry of DXF entities, seen from above."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from ezdxf.entities.boundary_paths import ArcEdge, EllipseEdge, LineEdge, PolylinePath
from ezdxf.math import OCS, Z_AXIS, BSpline, Vec3, arc_angle_span_deg, ellipse_param_span

from netcore.layout.drawing import Point, Ring

from ..flattening import (
    CURVE_TOLERANCE,
    Affine,
    Arrow,
    arc,
    areas,
    arrow_at,
    is_finite,
    tidied,
)

DENSE_HATCH = 1 / 500
"""Pattern lines closer than this share of the hatch's size run together on any plot."""
STRAIGHT_BULGE = 1e-6
MOST_PIECES = 64
"""For one span of a spline. Only knots that are out of order ask for more."""


class Outline(NamedTuple):
    points: Sequence[Point]
    closed: bool = False
    curved: bool = False
    holes: tuple[Ring, ...] = ()
    paint: Literal["line", "solid", "blank"] = "line"
    hatch: bool = False
    width: float = 0.0
    arrow: Arrow = ""


def plane(entity: Any, elevation: float = 0.0) -> Affine | None:
    """From the entity's own coordinates to the world's; None where they are the same."""
    extrusion = entity.dxf.get("extrusion")
    if extrusion is None or extrusion == Z_AXIS or extrusion.is_null:
        return None
    ocs = OCS(extrusion)
    origin = ocs.to_wcs((0, 0, elevation))
    return Affine(ocs.ux.x, ocs.ux.y, ocs.uy.x, ocs.uy.y, origin.x, origin.y)


def _in_world(points: Sequence[Point], entity: Any, elevation: float) -> Sequence[Point]:
    matrix = plane(entity, elevation)
    return points if matrix is None else matrix.apply(points)


def _flat(vertices: Iterable[Any]) -> list[Point]:
    return [(vertex.x, vertex.y) for vertex in vertices]


def _complex(vertex: Any) -> complex:
    return complex(vertex.x, vertex.y)


def _line(line: Any) -> list[Outline]:
    return [Outline(_flat((line.dxf.start, line.dxf.end)))]


def _circular(centre: Any, radius: float, start: float, end: float) -> list[Point]:
    sweep = math.radians(arc_angle_span_deg(start, end))
    return arc(_complex(centre), radius, radius * 1j, math.radians(start), sweep) if sweep else []


def _arc(entity: Any) -> list[Outline]:
    dxf = entity.dxf
    angles = (dxf.start_angle, dxf.end_angle) if entity.dxftype() == "ARC" else (0, 360)
    points = _circular(dxf.center, abs(dxf.radius), *angles)
    return [Outline(_in_world(points, entity, dxf.center.z), curved=True)]


def _elliptic(ellipse: Any) -> list[Point]:
    axes = map(_complex, (ellipse.center, ellipse.major_axis, ellipse.minor_axis))
    centre, major, minor = axes
    sweep = ellipse_param_span(ellipse.start_param, ellipse.end_param)
    return arc(centre, major, minor, ellipse.start_param, sweep)


def _ellipse(entity: Any) -> list[Outline]:
    return [Outline(_elliptic(entity.construction_tool()), curved=True)]


def _splined(spline: BSpline) -> list[Point]:
    controls = _flat(spline.control_points)
    if spline.degree == 1 or not is_finite(controls):
        return controls
    xs, ys = zip(*controls, strict=True)
    size = math.hypot(max(xs) - min(xs), max(ys) - min(ys))
    if size == 0:
        return []
    # ezdxf would start a periodic spline outside its valid knots, so the spans are walked here.
    knots = sorted(set(spline.knots()[spline.degree : spline.count + 1]))
    points = _flat([spline.point(knots[0])])
    for start, end in pairwise(knots):
        points += _span(spline, start, end, CURVE_TOLERANCE * size)
    return points


def _span(spline: BSpline, start: float, end: float, tolerance: float) -> list[Point]:
    """The points after the first of one polynomial piece of a spline."""

    def sample(pieces: int) -> list[Point]:
        inside = [start + (end - start) * step / pieces for step in range(pieces)]
        return _flat(spline.points([*inside, end]))

    trial = [complex(*point) for point in sample(4)]
    bend = max(abs(a - 2 * b + c) for a, b, c in zip(trial, trial[1:], trial[2:], strict=False))
    # A span of a large spline may itself be a tight corner.
    tolerance = min(tolerance, 2 * CURVE_TOLERANCE * sum(abs(b - a) for a, b in pairwise(trial)))
    pieces = math.ceil(4 * math.sqrt(bend / 8 / tolerance)) if tolerance else 1
    return sample(max(1, min(pieces, MOST_PIECES)))[1:]


def _spline(entity: Any) -> list[Outline]:
    spline = entity.construction_tool()
    return [Outline(_splined(spline), entity.closed, curved=spline.degree > 1)]


def _bulged(vertices: Sequence[Sequence[float]], closed: bool) -> tuple[list[Point], bool]:
    """The points of a polyline given as (x, y, ..., bulge), and whether any piece is an arc."""
    points = [(vertex[0], vertex[1]) for vertex in vertices[:1]]
    curved = False
    for before, after in pairwise([*vertices, *vertices[:1]] if closed else vertices):
        bulge = before[-1]
        if abs(bulge) > STRAIGHT_BULGE and points[-1] != (after[0], after[1]):
            start, end = complex(*before[:2]), complex(*after[:2])
            centre = (start + end) / 2 + (end - start) * 1j * (1 / bulge - bulge) / 4
            radius = start - centre
            points += arc(centre, radius, radius * 1j, 0, 4 * math.atan(bulge))[1:-1]
            curved = True
        points.append((after[0], after[1]))
    return points[:-1] if closed else points, curved


def _wide(entity: Any, vertices: list[list[float]], closed: bool, z: float) -> list[Outline]:
    """A polyline given as (x, y, start width, end width, bulge)."""
    points, curved = _bulged(vertices, closed)
    widths = [(vertex[2], vertex[3]) for vertex in (vertices if closed else vertices[:-1])]
    width = min((min(pair) for pair in widths if pair[0] == pair[1]), default=0.0)
    arrow = "" if closed else _tapered(widths)
    outline = Outline(_in_world(points, entity, z), closed, curved, width=abs(width), arrow=arrow)
    return [outline]


def _tapered(widths: list[tuple[float, float]]) -> Arrow:
    """Draughtsmen draw an arrowhead as an end piece that narrows to a point."""
    if not widths:
        return ""
    return arrow_at(widths[0][0] == 0 < widths[0][1], widths[-1][1] == 0 < widths[-1][0])


def _lwpolyline(entity: Any) -> list[Outline]:
    vertices = entity.lwpoints.values.tolist()
    if width := entity.dxf.get("const_width"):
        for vertex in vertices:
            if vertex[2:4] == [0, 0]:
                vertex[2:4] = width, width
    return _wide(entity, vertices, entity.closed, entity.dxf.get("elevation", 0.0))


def _polyline(entity: Any) -> list[Outline]:
    if entity.is_poly_face_mesh or entity.is_polygon_mesh:
        return [outline for face in entity.virtual_entities() for outline in _face(face)]
    frame = 16  # the flag of a vertex that only steers a fitted spline
    drawn = [vertex.dxf for vertex in entity.vertices if not vertex.dxf.flags & frame]
    if entity.is_3d_polyline:
        return [Outline(_flat(vertex.location for vertex in drawn), entity.is_closed)]
    start, end = entity.dxf.default_start_width, entity.dxf.default_end_width
    vertices = [
        [v.location.x, v.location.y, v.get("start_width", start), v.get("end_width", end), v.bulge]
        for v in drawn
    ]
    return _wide(entity, vertices, entity.is_closed, Vec3(entity.dxf.elevation).z)


def _solid(entity: Any) -> list[Outline]:
    return [Outline(_flat(entity.wcs_vertices()), closed=True, paint="solid")]


def _face(entity: Any) -> list[Outline]:
    return [Outline(_flat(entity.wcs_vertices()), closed=True)]


def _wipeout(entity: Any) -> list[Outline]:
    return [Outline(_flat(entity.boundary_path_wcs()), closed=True, paint="blank")]


def _leader(entity: Any) -> list[Outline]:
    arrow: Arrow = "start" if entity.dxf.has_arrowhead else ""
    return [Outline(_flat(Vec3.generate(entity.vertices)), arrow=arrow)]


def _multileader(entity: Any) -> list[Outline]:
    return [
        Outline(_flat([*line.vertices, leader.last_leader_point]), arrow="start")
        for leader in entity.context.leaders
        for line in leader.lines
    ]


def _multiline(entity: Any) -> list[Outline]:
    parts = (part for part in entity.virtual_entities() if part.dxftype() in OUTLINERS)
    return [outline for part in parts for outline in OUTLINERS[part.dxftype()](part)]


def _edge(edge: Any) -> list[Point]:
    if isinstance(edge, LineEdge):
        return _flat((edge.start, edge.end))
    if isinstance(edge, ArcEdge):
        points = _circular(edge.center, edge.radius, edge.start_angle, edge.end_angle)
    elif isinstance(edge, EllipseEdge):
        points = _elliptic(edge.construction_tool())
    else:
        return _splined(edge.construction_tool())
    return points if edge.ccw else points[::-1]


def _boundary(path: Any) -> tuple[list[Point], bool]:
    if isinstance(path, PolylinePath):
        return _bulged(path.vertices, closed=True)
    points: list[Point] = []
    for piece in filter(None, map(_edge, path.edges)):
        if points:
            # Edges come in order, but not always pointing the same way.
            end = points[-1]
            if math.dist(end, piece[-1]) < math.dist(end, piece[0]):
                piece.reverse()
            if math.dist(end, piece[0]) <= 1e-6 * math.dist(piece[0], piece[-1]):
                points.pop()
        points += piece
    return points, not all(isinstance(edge, LineEdge) for edge in path.edges)


def _hatch(entity: Any) -> list[Outline]:
    text_box = 8  # the flag of a gap left for a label
    style = entity.dxf.hatch_style if entity.dxftype() == "HATCH" else 0
    rings: list[Ring] = []
    curves: list[bool] = []
    for path in entity.paths.rendering_paths(style):
        points, curved = _boundary(path)
        ring, closed = tidied(_in_world(points, entity, Vec3(entity.dxf.elevation).z), True)
        if closed and is_finite(ring) and not path.path_type_flags & text_box:
            rings.append(ring)
            curves.append(curved)
    solid = entity.dxf.solid_fill or _is_dense(entity.pattern, rings)
    return [
        Outline(rings[index], True, curves[index], holes, "solid" if solid else "line", hatch=True)
        for index, holes in areas(rings)
    ]


def _is_dense(pattern: Any, rings: list[Ring]) -> bool:
    if not pattern or not rings:
        return False
    size = max(math.dist(ring[0], point) for ring in rings for point in ring)
    unbroken = (line for line in pattern.lines if not line.dash_length_items)
    return any(abs(line.offset.rotate_deg(-line.angle).y) < DENSE_HATCH * size for line in unbroken)


OUTLINERS: dict[str, Callable[[Any], list[Outline]]] = {
    "LINE": _line,
    "ARC": _arc,
    "CIRCLE": _arc,
    "ELLIPSE": _ellipse,
    "SPLINE": _spline,
    "HELIX": _spline,
    "LWPOLYLINE": _lwpolyline,
    "POLYLINE": _polyline,
    "SOLID": _solid,
    "TRACE": _solid,
    "3DFACE": _face,
    "WIPEOUT": _wipeout,
    "LEADER": _leader,
    "MULTILEADER": _multileader,
    "MLEADER": _multileader,
    "MLINE": _multiline,
    "HATCH": _hatch,
    "MPOLYGON": _hatch,
}
