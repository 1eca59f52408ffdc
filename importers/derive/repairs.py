"""Findings about what was taken on trust in deriving a network."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from netcore.layout.drawing import Origin
from netcore.layout.findings import Finding, Severity

from ..arrays import Floats, Geometries, Indices, as_point, lines_between, norm, points_at
from .doorways import Doorway
from .ink import Ink
from .swings import Swing
from .tolerances import HAIRLINE_GAP, JAMB_REACH, NARROWEST_DOOR, NARROWEST_PASSAGE, TOUCH


def no_rooms(walls: int, doors: int) -> Finding:
    return Finding(
        "error",
        "no-rooms",
        f"No room was found: the drawing has {walls} shapes that look like walls and {doors} "
        "doors, and they enclose no floor.",
        "Check the scale, and that the drawing is a floor plan; or draw a network on it.",
    )


def door_to_nowhere(place: Floats, why: str, origin: Origin) -> Finding:
    message = f"A door was left out, because {why}."
    fix = "Check the walls round it. If it is a cupboard's or a shaft's, nothing need be done."
    return _at(place, "warning", "door-to-nowhere", message, fix, origin)


def stray_swings(swings: Sequence[Swing], ink: Ink, doorways: Sequence[Doorway]) -> list[Finding]:
    """A finding for each full-sized swing that has no doorway at its hinge."""
    swings = [swing for swing in swings if swing.has_leaf and swing.radius >= NARROWEST_DOOR]
    hinges = np.array([swing.hinge for swing in swings]).reshape(-1, 2)
    hung = _at_doorways(points_at(hinges), doorways, JAMB_REACH)
    why = "its swing does not reach from wall to wall"
    return [
        door_to_nowhere(hinges[index], why, ink.shapes[swings[index].shape].origin)
        for index in np.setdiff1d(np.arange(len(swings)), hung)
    ]


def doubts_about(doorways: Sequence[Doorway], walls: Ink) -> Iterator[Finding]:
    """A finding for each doorway that is not a plain swing door in a gap."""
    centres = np.array([doorway.centre for doorway in doorways]).reshape(-1, 2)
    reach = np.array([d.across * (d.depth / 2 + TOUCH) for d in doorways]).reshape(-1, 2)
    ways = lines_between(centres - reach, centres + reach)
    uncut = set(walls.edges.tree.query(ways, "intersects")[0].tolist())
    for index, doorway in enumerate(doorways):
        width = f"{doorway.width:.2f} m"
        if doorway.kind == "gap":
            code, message = "bare-opening", f"A gap of {width} in a wall was taken as a doorway."
            fix = "If nobody can pass there, draw a wall or a window across it."
        elif doorway.kind == "panel":
            code, message = "sliding-door", f"A panel of {width} was taken as a sliding door."
            fix = "If it is a window, move it to a layer for windows."
        elif index in uncut:
            code, message = "door-over-wall", f"A door of {width} is drawn over an unbroken wall."
            fix = "It was taken as a way through. If it is not one, delete its swing."
        else:
            continue
        yield _at(doorway.centre, "info", code, message, fix, doorway.origin)


def closed_gaps(
    walls: Ink, spaces: Sequence[shapely.Polygon], doorways: Sequence[Doorway]
) -> Iterator[Finding]:
    """A finding wherever a wall's line stops just short of the next, beside a room."""
    edges = walls.edges
    strokes = np.flatnonzero(~walls.closed & ~walls.painted & (walls.length > NARROWEST_PASSAGE))
    owners = np.repeat(strokes, 2)
    tips = np.array([walls.shapes[i].points[end] for i in strokes for end in (0, -1)]).reshape(
        -1, 2
    )
    tip, edge = edges.around(tips, NARROWEST_PASSAGE)
    feet = edges.foot(edge, tips[tip])
    others = edges.owner[edge] != owners[tip]
    tip, feet = tip[others], feet[others]
    order = np.argsort(norm(feet - tips[tip]), kind="stable")
    nearest = order[np.unique(tip[order], return_index=True)[1]]
    tip, feet = tip[nearest], feet[nearest]
    widths, middles = norm(feet - tips[tip]), (feet + tips[tip]) / 2
    points = points_at(middles)
    by_room = shapely.STRtree(spaces).query(points, "dwithin", distance=TOUCH)[0]
    at_door = _at_doorways(points, doorways, TOUCH)
    seen = set()
    for index in np.setdiff1d(by_room, at_door):
        place = tuple(middles[index].round(2))
        if HAIRLINE_GAP <= widths[index] <= TOUCH and place not in seen:
            seen.add(place)
            message = f"A gap of {widths[index] * 1000:.0f} mm between two walls was closed."
            origin = walls.shapes[owners[tip[index]]].origin
            yield _at(middles[index], "info", "gap-closed", message, "Join the lines.", origin)


def _at_doorways(points: Geometries, doorways: Sequence[Doorway], reach: float) -> Indices:
    plugs = shapely.STRtree([doorway.plug for doorway in doorways])
    found: Indices = plugs.query(points, "dwithin", distance=reach)[0]
    return found


def _at(
    place: Floats, severity: Severity, code: str, message: str, fix: str, origin: Origin
) -> Finding:
    return Finding(severity, code, message, fix, *as_point(place), origin)
