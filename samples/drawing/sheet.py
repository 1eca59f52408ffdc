"""A building laid out as a drawing sheet, layer by layer."""

from itertools import pairwise

import shapely

from . import blocks
from .marks import INK, Dimension, Insert, Label, Layer, Line, Mark, Solid, rectangle
from .rooms import PARTITION, Building, Opening, Room

PATH_REACH = 600
"""Millimetres that a path runs into each node, so that people keep clear of the walls."""


def extents(building: Building) -> tuple[float, float, float, float]:
    """West, south, east and north."""
    return -2_800, -3_700, building.length + 1_000, building.depth + 2_800


def layers(building: Building) -> list[Layer]:
    """In painting order."""
    openings = [*building.inner_openings, *building.outer_openings]
    walls = _walls(building, openings)
    outlines = tuple(Line(ring, closed=True) for wall in walls for ring in wall.rings)
    doors = tuple(_door(gap) for gap in openings if gap.kind not in ("bare", "window"))
    windows = tuple(_window(gap) for gap in openings if gap.kind == "window")
    return [
        Layer("A-WALL-PATT", "#8c929b", 0, walls),
        Layer("A-WALL", INK, 0.35, outlines),
        Layer("A-GLAZ", "#4a86b8", 0.18, windows),
        Layer("A-DOOR", "#7a5c3a", 0.18, doors),
        Layer("A-FURN", "#8c929b", 0.13, tuple(building.furniture)),
        Layer("A-AREA-IDEN", INK, 0.18, tuple(_room_label(building, r) for r in building.rooms)),
        Layer("A-ANNO-DIMS", INK, 0.13, _dimensions(building)),
        Layer("A-ANNO-SYMB", INK, 0.18, _north_arrow() + _scale_bar()),
        Layer("A-ANNO-TTLB", INK, 0.25, _title_block(building)),
        Layer("NETWORK-NODES", "#1a9e8f", 0.18, tuple(map(_node, building.rooms))),
        Layer("NETWORK-PATHS", "#e0632b", 0.5, tuple(map(_path, building.inner_openings))),
    ]


def _walls(building: Building, openings: list[Opening]) -> tuple[Solid, ...]:
    """Whatever of the footprint is neither a room nor an opening."""
    floors = [shapely.Polygon(_node(room).points) for room in building.rooms]
    gaps = [_gap(opening) for opening in openings if opening.wall]
    footprint = shapely.box(0, 0, building.length, building.depth)
    masonry = footprint.difference(shapely.union_all(floors + gaps))
    return tuple(
        Solid(tuple(tuple((x, y) for x, y in ring.coords[:-1]) for ring in shapely.get_rings(part)))
        for part in shapely.get_parts(masonry.simplify(0).normalize())
    )


def _gap(opening: Opening) -> shapely.Polygon:
    spot, half = opening.spot, opening.width / 2
    return shapely.box(*spot.point(0, -half), *spot.point(-opening.wall, half))


def _door(opening: Opening) -> Insert:
    block = blocks.double_door if opening.kind == "double" else blocks.single_door
    return opening.spot.insert(block(opening.width), mirrored=opening.kind == "right")


def _window(opening: Opening) -> Insert:
    return opening.spot.insert(blocks.window(opening.width, opening.wall))


def _node(room: Room) -> Line:
    return rectangle(room.west, room.south, room.east, room.north, room.name)


def _path(opening: Opening) -> Line:
    return Line((opening.spot.point(-opening.wall - PATH_REACH), opening.spot.point(PATH_REACH)))


def _room_label(building: Building, room: Room) -> Label:
    width, depth = room.east - room.west, room.north - room.south
    lines = (room.name, f"{width * depth / 1e6:.1f} m²")
    centre = building.labels.get(room, (room.west + width / 2, room.south + depth / 2))
    return Label(lines, centre, height=220, rotation=90 if depth > 2 * width else 0)


def _dimensions(building: Building) -> tuple[Mark, ...]:
    length, depth = building.length, building.depth
    bays = [0, *(room.west - PARTITION / 2 for room in building.bays), length]
    return (
        *(Dimension((west, depth), (east, depth), 1_000) for west, east in pairwise(bays)),
        Dimension((0, depth), (length, depth), 1_800),
        Dimension((0, 0), (0, depth), 1_500),
    )


def _north_arrow() -> tuple[Mark, ...]:
    return Insert(blocks.NORTH, (14_000, -2_300)), Label(("N",), (14_000, -1_400), 260)


def _scale_bar() -> tuple[Mark, ...]:
    y = -2_400
    ticks = {0: "0", 1_000: "1", 2_000: "2", 5_000: "5", 10_000: "10 m"}
    return (
        Line(((0, y), (10_000, y)), name="scale 10 m"),
        *(Line(((x, y), (x, y + 200))) for x in ticks),
        *(Label((text,), (x, y + 480), 200) for x, text in ticks.items()),
    )


def _title_block(building: Building) -> tuple[Mark, ...]:
    east = building.length
    west, divide, south, north = east - 12_500, east - 4_000, -3_000, -1_200
    return (
        rectangle(west, south, east, north),
        Line(((divide, south), (divide, north))),
        Label((building.title,), ((west + divide) / 2, -1_800), 380),
        Label(("Ground floor plan, dimensions in mm",), ((west + divide) / 2, -2_520), 220),
        Label(("Sheet A-101", "1:100 at A2"), ((divide + east) / 2, -2_100), 240),
    )
