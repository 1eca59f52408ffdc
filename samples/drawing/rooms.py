"""A rectangular building of one floor, described by its rooms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from .marks import Block, Insert, Point

Side = Literal["S", "E", "N", "W"]

OUTER_WALL, PARTITION = 300, 150


@dataclass(frozen=True)
class Room:
    """The inner faces of its walls, in millimetres."""

    name: str
    west: int
    south: int
    east: int
    north: int


@dataclass(frozen=True)
class Spot:
    """A place on a room's wall, `along` from the wall's west or south end."""

    room: Room
    side: Side
    along: float

    def point(self, inward: float = 0, further: float = 0) -> Point:
        room, along = self.room, self.along + further
        return {
            "S": (room.west + along, room.south + inward),
            "N": (room.west + along, room.north - inward),
            "W": (room.west + inward, room.south + along),
            "E": (room.east - inward, room.south + along),
        }[self.side]

    def insert(self, block: Block, inward: float = 0, *, mirrored: bool = False) -> Insert:
        """The block with its back to the wall."""
        return Insert(block, self.point(inward), 90 * "SENW".index(self.side), mirrored)


@dataclass(frozen=True)
class Opening:
    """A gap in a wall. A door swings into the room of its spot."""

    spot: Spot
    width: int
    kind: Literal["left", "right", "double", "bare", "window"]
    """A single door is named for its hinge, as seen walking in."""
    wall: int = PARTITION
    """The wall's thickness; 0 where two corridors simply meet."""


@dataclass(frozen=True)
class Building:
    title: str
    length: int
    depth: int
    rooms: Sequence[Room]
    inner_openings: Sequence[Opening]
    """A path of the network goes through each."""
    outer_openings: Sequence[Opening]
    furniture: Sequence[Insert]
    bays: Sequence[Room]
    """The rooms on the north front whose widths are dimensioned."""
    labels: Mapping[Room, Point] = field(default_factory=dict)
    """Where a name goes if furniture fills the middle of its room."""


def window(room: Room, side: Side, along: int, width: int = 1_800) -> Opening:
    return Opening(Spot(room, side, along), width, "window", OUTER_WALL)


def against(room: Room, side: Side, block: Block, *alongs: int) -> list[Insert]:
    return [Spot(room, side, along).insert(block, inward=40) for along in alongs]
