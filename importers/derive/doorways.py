"""The pieces of wall that doors stand in for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import shapely

from netcore.layout.drawing import Origin

from ..arrays import Floats, cross, dot, left_of, members, norm, points_at
from .doors import Door
from .edges import Edges
from .ink import Ink
from .tolerances import JAMB_REACH, NARROWEST_DOOR, THICKEST_WALL, THINNEST_WALL, TOUCH

WIDEST_PANEL = 3.0
"""A sliding door of two leaves."""


@dataclass(frozen=True, eq=False)
class Doorway:
    """A rectangle from jamb to jamb, as deep as the wall is thick."""

    start: Floats
    end: Floats
    """The middles of the two jambs."""
    depth: float
    kind: Literal["swing", "panel", "gap"]
    origin: Origin = Origin()

    @property
    def width(self) -> float:
        return float(norm(self.end - self.start))

    @property
    def centre(self) -> Floats:
        return (self.start + self.end) / 2

    @property
    def across(self) -> Floats:
        """The direction of walking through."""
        return left_of(self.end - self.start) / self.width

    @cached_property
    def plug(self) -> shapely.Polygon:
        half = self.across * max(self.depth / 2, 1e-4)
        return shapely.Polygon(
            [self.start - half, self.end - half, self.end + half, self.start + half]
        )


def swing_doorways(doors: Sequence[Door], ink: Ink, walls: Edges) -> list[Doorway]:
    """One doorway for each door, however many times it is drawn."""
    return distinct(
        [
            _fitted(door.start, door.end, walls, "swing", ink.shapes[door.swings[0].shape].origin)
            for door in doors
        ]
    )


def panel_doorways(windows: Ink, walls: Edges) -> list[Doorway]:
    """Panels with no swing that are named as doors. Each is a sliding door or a window."""
    named = windows.hints == "door"
    edges = windows.edges_of(named)
    doorways = []
    for group in members(windows.clusters(named, TOUCH)[edges.owner]):
        longest = group[edges.length[group].argmax()]
        along, base = edges.direction[longest], edges.start[longest]
        reach = dot(np.concatenate([edges.start[group], edges.end[group]]) - base, along)
        if NARROWEST_DOOR <= np.ptp(reach) <= WIDEST_PANEL:
            start, end = base + along * reach.min(), base + along * reach.max()
            origin = windows.shapes[edges.owner[longest]].origin
            doorways.append(_fitted(start, end, walls, "panel", origin))
    return doorways


def distinct(doorways: Sequence[Doorway]) -> list[Doorway]:
    """Of doorways that lie in one place, only the first."""
    centres = points_at(np.array([doorway.centre for doorway in doorways]))
    plugs = shapely.STRtree([doorway.plug for doorway in doorways])
    one, other = plugs.query(centres, "dwithin", distance=JAMB_REACH / 2)
    repeats = set(np.maximum(one, other)[one != other].tolist())
    return [doorway for index, doorway in enumerate(doorways) if index not in repeats]


def _fitted(
    start: Floats, end: Floats, walls: Edges, kind: Literal["swing", "panel"], origin: Origin
) -> Doorway:
    """The doorway round a shut door: in line with the wall, and from jamb to jamb."""
    width, centre = float(norm(end - start)), (start + end) / 2
    nearby = walls[np.unique(walls.around(np.array([start, end]), THICKEST_WALL)[1])]
    along = _wall_direction((end - start) / width, nearby)
    low, high = _wall_faces(centre, along, width, nearby)
    centre = centre + left_of(along) * (low + high) / 2
    start, end = (_jamb(centre, way, width / 2, nearby) for way in (-along, along))
    return Doorway(start, end, high - low, kind, origin)


def _jamb(centre: Floats, way: Floats, expected: float, nearby: Edges) -> Floats:
    """Where the wall begins, going one way from the middle of a doorway."""
    face = nearby.cast(centre[None], way[None], expected + JAMB_REACH)[0]
    tips = np.concatenate([nearby.start, nearby.end]) - centre
    in_line = dot(tips, way)[np.abs(cross(tips, way)) < THINNEST_WALL]  # a wall drawn as one line
    reach = np.concatenate([face, in_line])
    reach = reach[np.abs(reach - expected) <= min(JAMB_REACH, expected / 2)]
    return centre + way * float(reach.min() if len(reach) else expected)


def _wall_direction(rough: Floats, nearby: Edges) -> Floats:
    """A swing's ends are a few degrees off where the leaf has a thickness."""
    agreement = dot(nearby.direction, rough)
    weight = np.where(np.abs(agreement) > 0.98, nearby.length, 0)
    if not weight.any():
        return rough
    best = int(weight.argmax())
    direction: Floats = nearby.direction[best] * np.sign(agreement[best])
    return direction


def _wall_faces(centre: Floats, along: Floats, width: float, nearby: Edges) -> tuple[float, float]:
    """How far to the left of a shut door the two faces of its wall lie."""
    faces = nearby[nearby.parallel(np.arange(len(nearby)), along)]
    aside = dot(faces.middle - centre, left_of(along))
    tips = dot(np.stack([faces.start, faces.end]) - centre, along)
    jambs = []
    for reach in (tips, -tips):
        at_jamb = (reach.min(axis=0) < width / 2 + JAMB_REACH) & (reach.max(axis=0) > width / 2)
        offsets = aside[at_jamb & (np.abs(aside) <= THICKEST_WALL)]
        if len(offsets) and np.abs(offsets).min() <= JAMB_REACH:
            jambs.append(offsets)
    if len(jambs) == 2:
        # Faces that show on both sides of the door are surely its wall's.
        shared = jambs[0][(np.abs(jambs[0][:, None] - jambs[1]) < THINNEST_WALL / 2).any(axis=1)]
        if len(shared) and np.ptp(shared) >= THINNEST_WALL:
            jambs = [shared]
    spans = [_one_wall(offsets) for offsets in jambs]
    thick = [span for span in spans if span[1] - span[0] >= THINNEST_WALL]
    return min(thick or spans, key=lambda span: span[1] - span[0], default=(0.0, 0.0))


def _one_wall(offsets: Floats) -> tuple[float, float]:
    """The outermost of the faces nearest to a door that can belong to one wall."""
    nearest_first = offsets[np.argsort(np.abs(offsets))]
    low, high = np.minimum.accumulate(nearest_first), np.maximum.accumulate(nearest_first)
    depth = high - low
    # Past a wall's two faces, a wide space is a cupboard and not one more layer of the wall.
    beyond = (depth[:-1] >= THINNEST_WALL) & (np.diff(depth) > JAMB_REACH * 1.3)
    last = int(np.argmax([*(beyond | (depth[1:] > THICKEST_WALL)), True]))
    return float(low[last]), float(high[last])
