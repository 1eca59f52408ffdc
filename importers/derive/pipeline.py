"""From a plan whose shapes have roles to nodes and segments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import shapely

from netcore.layout.drawing import Drawing, Role, Text
from netcore.layout.findings import Finding
from netcore.layout.network import Node, Segment

from ..arrays import rings_of
from . import repairs
from .doors import door_sized_swings, hang_doors
from .doorways import Doorway, panel_doorways, swing_doorways
from .ink import Ink
from .links import Areas, Side, crossings, door_segment, entrance
from .obstacles import obstacles_in, with_holes
from .openings import divide
from .rooms import Room, inhabited, labels_by_space, rooms_in
from .spaces import OUTDOORS, Floor, fleshed_out
from .tolerances import CLEARANCE, TOUCH


@dataclass(frozen=True)
class Derived:
    """Names may repeat here, so segments give their ends as indices into `nodes`: "0", "1"."""

    nodes: tuple[Node, ...] = ()
    segments: tuple[Segment, ...] = ()
    findings: tuple[Finding, ...] = ()


def derive_network(drawing: Drawing) -> Derived:
    """The rooms and doors of a plan that is in metres and has been through `assign_roles`."""
    walls, door_ink = _solid(drawing, "wall", "window"), _ink(drawing, "door")
    swings = door_sized_swings(door_ink)
    doors = hang_doors(swings, door_ink, walls.edges)
    nothing = Derived(findings=(repairs.no_rooms(len(walls), len(doors)),))
    if not len(walls.edges):
        return nothing
    spaces, doorways = divide(
        Floor.between(walls),
        swing_doorways(doors, door_ink, walls.edges),
        panel_doorways(_ink(drawing, "window"), _solid(drawing, "wall").edges),
        [text for text in drawing.texts if not text.role],
    )
    spaces = with_holes(spaces, obstacles_in(drawing))
    texts = [text for text in drawing.texts if text.role != "network"]
    rooms = _rooms(spaces, doorways, texts, walls)
    if not rooms:
        return nothing
    derived = _linked(rooms, spaces[OUTDOORS], doorways, walls)
    strays = repairs.stray_swings(swings, door_ink, doorways)
    return replace(derived, findings=(*strays, *derived.findings))


def _ink(drawing: Drawing, role: Role) -> Ink:
    return Ink([shape for shape in drawing.shapes if shape.role == role])


def _solid(drawing: Drawing, *roles: Role) -> Ink:
    return fleshed_out(shape for shape in drawing.shapes if shape.role in roles)


def _rooms(
    spaces: list[shapely.Polygon], doorways: Sequence[Doorway], texts: Sequence[Text], walls: Ink
) -> list[Room]:
    """In reading order."""
    areas, labels = Areas(spaces), labels_by_space(spaces, texts)
    entered = {side.area for doorway in doorways for side in areas.sides(doorway) if side}
    kept = inhabited(spaces, labels, entered, walls)
    usual = median([labels[index][0].height for index in kept if labels[index]] or [0.0])
    rooms = [room for i in kept for room in rooms_in(i, spaces[i], labels[i], usual)]
    return sorted(rooms, key=lambda r: (-round(r.outline.bounds[3], 1), r.outline.bounds[0]))


def _linked(
    rooms: list[Room], outdoors: shapely.Polygon, doorways: Sequence[Doorway], walls: Ink
) -> Derived:
    areas = Areas([*(room.outline for room in rooms), outdoors])
    nodes = [_node(room) for room in rooms]
    segments, used, findings = [], [], []
    for doorway in doorways:
        sides = sorted(filter(None, areas.sides(doorway)), key=lambda side: side.area)
        if fault := _fault(sides, outdoors=len(rooms)) or _obstruction(doorway, sides, walls):
            if doorway.kind == "swing":
                findings.append(repairs.door_to_nowhere(doorway.centre, fault, doorway.origin))
            continue
        start, end = sides
        if end.area == len(rooms):
            nodes.append(entrance(doorway, end.point, outdoors))
            start, end = replace(end, area=len(nodes) - 1), start
        segments.append(door_segment(doorway, start, end))
        used.append(doorway)
    segments += crossings(rooms, areas)
    findings += repairs.doubts_about(used, walls)
    findings += repairs.closed_gaps(walls, [room.outline for room in rooms], doorways)
    return Derived(tuple(nodes), tuple(segments), tuple(findings))


def _fault(sides: Sequence[Side], outdoors: int) -> str:
    """Why a doorway with these sides is no link, if it is none."""
    if len(sides) < 2:
        return "there is no floor to stand on behind it"
    if sides[0].area == outdoors:
        return "both of its sides are outdoors"
    if sides[0].area == sides[1].area:
        return "both of its sides are in one room"
    return ""


def _obstruction(doorway: Doorway, sides: Sequence[Side], walls: Ink) -> str:
    """A door may be drawn over its own wall, but it leads through no other."""
    way = shapely.LineString([side.point for side in sides])
    beyond = way.difference(doorway.plug.buffer(TOUCH))
    return "a wall stands right behind it" if len(walls.edges.tree.query(beyond, "crosses")) else ""


def _node(room: Room) -> Node:
    outer, *holes = rings_of(room.outline)
    node = Node("Room", outer, tuple(holes), named=False, clearance=CLEARANCE)
    if (label := room.label) is None:
        return node
    return replace(node, name=label.name, label=label.text, named=True, origin=label.origin)
