"""Buildings with known rooms and doors, drawn in several drafting styles. Lengths are metres."""

import math
import random
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import shapely
from floorflow.importers.derive import assign_roles, derive_network

from netcore.layout.drawing import Drawing, Origin, Shape, Text

WALL_STYLES = ("lines", "outlines", "hatched", "filled", "single", "stroked")
SWING_STYLES = ("arc", "bulge", "bezier", "block")


def line(*points, layer="0", **more):
    return Shape(tuple((float(x), float(y)) for x, y in points), origin=Origin(layer), **more)


def rectangle(west, south, east, north, **more):
    return line((west, south), (east, south), (east, north), (west, north), closed=True, **more)


def circle(x, y, radius, **more):
    turns = np.linspace(0, 2 * math.pi, 24, endpoint=False)
    points = zip(x + radius * np.cos(turns), y + radius * np.sin(turns), strict=True)
    return line(*points, closed=True, curved=True, **more)


def text(words, x, y, height=0.25, layer="0"):
    return Text(words, (x, y), height, origin=Origin(layer))


def swing(hinge, shut, opened, style="arc", **more):
    """A quarter swing from the point `shut` to the point `opened`, with its leaf."""
    hinge = np.array(hinge, dtype=float)
    a, b = np.array(shut) - hinge, np.array(opened) - hinge
    t = np.linspace(0, 1, 13)[:, None]
    if style == "bezier":  # handles pulled by eye, so not quite a circle
        s = 1 - t
        arc = s**3 * a + 3 * s * s * t * (a + 0.6 * b) + 3 * s * t * t * (b + 0.5 * a) + t**3 * b
    else:
        arc = a * np.cos(t * math.pi / 2) + b * np.sin(t * math.pi / 2)
    arc += hinge
    if style == "bulge":
        return [line(*arc, hinge, curved=True, **more)]
    if style == "block":
        more |= {"block": "A$C1", "instance": f"swing at {hinge}"}
        side = a / np.linalg.norm(a) * 0.04
        leaf = line(hinge, hinge + b, hinge + b + side, hinge + side, closed=True, **more)
        return [line(*arc, curved=True, **more), leaf]
    return [line(*arc, curved=True, **more), line(hinge, hinge + b, **more)]


def masonry(solid, style="outlines", layer="0"):
    """The shapes that draw a solid area of wall."""
    shapes = []
    for part in shapely.get_parts(solid.simplify(1e-9)):
        outer, *holes = (tuple(ring.coords[:-1]) for ring in shapely.get_rings(part))
        body = line(*outer, closed=True, holes=tuple(holes), layer=layer)
        if style == "filled":
            shapes.append(replace(body, stroke=None, fill="#303030"))
        elif style == "outlines":
            shapes += [line(*ring, closed=True, layer=layer) for ring in (outer, *holes)]
        else:
            pairs = (pair for ring in (outer, *holes) for pair in pairwise((*ring, ring[0])))
            shapes += [line(*pair, layer=layer) for pair in pairs]
        if style == "hatched":
            shapes.append(replace(body, hatch=True))
    return shapes


@dataclass
class Building:
    shapes: list = field(default_factory=list)
    texts: list = field(default_factory=list)
    rooms: dict = field(default_factory=dict)
    """The floor of each, by name."""
    doors: dict = field(default_factory=dict)
    """The clear width of each, by the set of the two names that it joins."""
    walls: shapely.Geometry = None

    @property
    def drawing(self):
        return Drawing(tuple(self.shapes), tuple(self.texts))


def building(seed, walls="lines", swings="arc", layers=False, per_side=3):
    """A corridor with a double entrance at its west end, and furnished rooms on both sides."""
    rng = random.Random(seed)
    half = 0.0 if walls == "single" else rng.choice((0.05, 0.075, 0.12, 0.18))
    wall_layer, door_layer, furniture_layer = ("L7", "L2", "L5") if layers else "000"
    length, width, depth = 4.5 * per_side, rng.uniform(2.6, 3.4), rng.uniform(4, 6)
    plan = Building()
    cells = {"Corridor": shapely.box(0, 0, length, width)}
    cuts = [shapely.box(-0.3, width / 2 - 0.8, 0.3, width / 2 + 0.8)]
    for way in (-1, 1):
        y = width / 2 + way * 0.8
        plan.shapes += swing(
            (-half, y), (-half, width / 2), (-half - 0.8, y), swings, layer=door_layer
        )
    plan.doors[frozenset(("Corridor", "Entrance"))] = 1.6
    for near, way in ((0, -1), (width, 1)):
        xs = [0, *(4.5 * i + rng.uniform(-0.5, 0.5) for i in range(1, per_side)), length]
        far = near + way * depth
        for west, east in pairwise(xs):
            name, clear = f"Office {len(cells)}", rng.choice((0.8, 0.9, 1.1))
            cells[name] = shapely.box(west, near, east, far)
            left = west + half + rng.choice((0.1, 0.5, 1.5))
            hinge, latch = rng.sample((left, left + clear), 2)
            opens = rng.choice((way, way, -way))
            y = near + opens * half
            plan.shapes += swing(
                (hinge, y), (latch, y), (hinge, y + opens * clear), swings, layer=door_layer
            )
            plan.doors[frozenset(("Corridor", name))] = clear
            pane = (west + 1, far - half, west + 1 + rng.choice((0.9, 1.5)), far + half)
            plan.shapes.append(line((pane[0], far), (pane[2], far), layer=door_layer))
            if half:
                plan.shapes.append(rectangle(*pane, layer=door_layer))
            cuts.append(shapely.box(left, near - 0.3, left + clear, near + 0.3))
            cuts.append(shapely.box(pane[0], far - 0.3, pane[2], far + 0.3))
            plan.shapes += _desk(east - half, far - way * 1.2, furniture_layer)
    for name, cell in cells.items():
        plan.rooms[name] = floor = cell.buffer(-half, join_style="mitre")
        plan.texts.append(text(f"{name}\n{floor.area:.1f} m²", *floor.centroid.coords[0]))
    axes = shapely.union_all([cell.exterior for cell in cells.values()])
    solid = shapely.union_all([c.exterior.buffer(half, join_style="mitre") for c in cells.values()])
    plan.walls = (solid if half else axes).difference(shapely.union_all(cuts))
    if walls in ("single", "stroked"):
        runs = shapely.get_parts(shapely.line_merge(axes.difference(shapely.union_all(cuts))))
        plan.shapes += [line(*r.coords, layer=wall_layer, stroke_width=2 * half) for r in runs]
    else:
        plan.shapes += masonry(plan.walls, walls, wall_layer)
    return plan


def _desk(wall, y, layer):
    """A desk against the wall on its east, with a chair, as one block."""
    block = {"layer": layer, "block": "B12", "instance": f"desk at {wall}, {y}"}
    return [
        rectangle(wall - 1.6, y - 0.4, wall, y + 0.4, **block),
        circle(wall - 1.9, y, 0.25, **block),
    ]


def moved(drawing, degrees=0.0, mirror=False, shift=(0.0, 0.0)):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def move(point):
        x, y = -point[0] if mirror else point[0], point[1]
        return (x * cos - y * sin + shift[0], x * sin + y * cos + shift[1])

    shapes = (
        replace(
            shape,
            points=tuple(map(move, shape.points)),
            holes=tuple(tuple(map(move, hole)) for hole in shape.holes),
        )
        for shape in drawing.shapes
    )
    texts = (replace(t, centre=move(t.centre), rotation=degrees) for t in drawing.texts)
    return Drawing(tuple(shapes), tuple(texts))


def derive(drawing):
    return derive_network(assign_roles(drawing))


def areas_of(derived):
    """Sorted pairs of a room's name and area."""
    return sorted((node.name, node.shape.area) for node in derived.nodes if node.kind == "room")


def doors_of(derived):
    """Sorted triples of two names, in order, and a clear width."""
    return sorted(
        (*sorted(derived.nodes[int(end)].name for end in (door.start, door.end)), door.width)
        for door in derived.segments
        if door.kind == "door"
    )
