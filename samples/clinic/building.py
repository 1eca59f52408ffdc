"""The clinic: public rooms to the west, and clinical rooms on a corridor loop round a core."""

from dataclasses import dataclass
from typing import Literal

from . import blocks
from .marks import Block, Insert, Point

Side = Literal["S", "E", "N", "W"]

LENGTH, DEPTH = 36_000, 19_000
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


def _bay(name: str, bay: int, south: int, north: int) -> Room:
    west = 11_250 + 4_100 * bay
    return Room(name, west, south, west + 3_950, north)


ENTRANCE = Room("Entrance", 4_400, 300, 8_400, 4_500)
OFFICE = Room("Admin office", 300, 300, 4_250, 4_500)
VISITOR_WC = Room("Visitor WC", 8_550, 300, 11_100, 4_500)
RECEPTION = Room("Reception", 300, 4_650, 11_100, 9_850)
WAITING = Room("Waiting room", 300, 10_000, 11_100, 18_700)
SOUTH = Room("South corridor", 11_250, 4_650, 35_700, 6_850)
NORTH = Room("North corridor", 11_250, 12_150, 35_700, 14_350)
WEST = Room("West corridor", 11_250, 6_850, 13_450, 12_150)
EAST = Room("East corridor", 29_400, 6_850, 31_600, 12_150)
NURSES = Room("Nurse station", 13_600, 7_000, 20_350, 12_000)
STORE = Room("Equipment store", 20_500, 7_000, 25_500, 12_000)
PATIENT_WC = Room("Patient WC", 25_650, 9_575, 29_250, 12_000)
STAFF_WC = Room("Staff WC", 25_650, 7_000, 29_250, 9_425)
DOCTORS = _bay("Doctors' office", 5, 7_000, 12_000)
EXAMS = [_bay(f"Exam {bay + 1}", bay, 14_500, 18_700) for bay in range(6)]
TRIAGE_1, TRIAGE_2, TREATMENT, UTILITY, BLOOD, STAFF = SOUTH_ROW = [
    _bay(name, bay, 300, 4_500)
    for bay, name in enumerate(
        ["Triage 1", "Triage 2", "Treatment", "Utility room", "Blood draw", "Staff room"]
    )
]

ROOMS = [
    *(ENTRANCE, OFFICE, VISITOR_WC, RECEPTION, WAITING),
    *(SOUTH, NORTH, WEST, EAST),
    *(NURSES, STORE, PATIENT_WC, STAFF_WC, DOCTORS),
    *EXAMS,
    *SOUTH_ROW,
]


def _bay_door(room: Room, side: Side, bay: int) -> Opening:
    """Bays come in mirrored pairs, and each door opens against the nearer wall."""
    at_west = bay % 2 == 1
    hinge: Literal["left", "right"] = "left" if at_west == (side == "S") else "right"
    return Opening(Spot(room, side, 800 if at_west else 3_150), 1_000, hinge)


def _window(room: Room, side: Side, along: int, width: int = 1_800) -> Opening:
    return Opening(Spot(room, side, along), width, "window", OUTER_WALL)


INNER_OPENINGS = [
    Opening(Spot(ENTRANCE, "N", 2_000), 1_800, "double"),
    Opening(Spot(OFFICE, "N", 3_200), 900, "left"),
    Opening(Spot(VISITOR_WC, "N", 750), 900, "right"),
    Opening(Spot(WAITING, "S", 6_100), 3_000, "bare"),
    Opening(Spot(SOUTH, "W", 1_100), 1_600, "double"),
    Opening(Spot(NORTH, "W", 1_100), 1_600, "double"),
    *(
        Opening(Spot(room, end, 1_100), 2_200, "bare", 0)
        for room in (WEST, EAST)
        for end in ("S", "N")
    ),
    Opening(Spot(NURSES, "N", 3_375), 2_400, "bare"),
    Opening(Spot(STORE, "N", 2_500), 1_400, "double"),
    Opening(Spot(PATIENT_WC, "N", 650), 900, "right"),
    Opening(Spot(STAFF_WC, "S", 650), 900, "left"),
    Opening(Spot(DOCTORS, "W", 4_200), 900, "left"),
    *(_bay_door(room, "S", bay) for bay, room in enumerate(EXAMS)),
    *(_bay_door(room, "N", bay) for bay, room in enumerate(SOUTH_ROW)),
]
OUTER_OPENINGS = [
    Opening(Spot(ENTRANCE, "S", 2_000), 1_800, "double", OUTER_WALL),
    *(_window(room, "N", 1_975) for room in EXAMS),
    *(_window(room, "S", 1_975) for room in (OFFICE, *SOUTH_ROW)),
    *(_window(WAITING, "N", along, 2_400) for along in (2_000, 5_400, 8_800)),
    *(_window(WAITING, "W", along, 2_400) for along in (2_400, 6_300)),
    *(_window(room, "E", 1_100, 1_200) for room in (SOUTH, NORTH)),
    _window(RECEPTION, "W", 2_600, 2_400),
    _window(DOCTORS, "E", 2_500, 2_400),
    _window(VISITOR_WC, "S", 1_275, 900),
]


def _against(room: Room, side: Side, block: Block, *alongs: int) -> list[Insert]:
    return [Spot(room, side, along).insert(block, inward=40) for along in alongs]


def _consulting_room(room: Room, bay: int, outer: Side) -> list[Insert]:
    """A desk at the window, a chair on the door's side, and a couch and basin opposite."""
    near: Side = "W" if bay % 2 else "E"
    far: Side = "E" if bay % 2 else "W"

    def from_door(distance: int) -> int:
        return distance if outer == "N" else room.north - room.south - distance

    return [
        *_against(room, outer, blocks.DESK, 1_450 if bay % 2 else 2_500),
        *_against(room, near, blocks.CHAIR, from_door(2_900)),
        *_against(room, far, blocks.COUCH, from_door(2_900)),
        *_against(room, far, blocks.BASIN, from_door(700)),
    ]


FURNITURE = [
    *(item for bay, room in enumerate(EXAMS) for item in _consulting_room(room, bay, "N")),
    *(item for bay, room in enumerate(SOUTH_ROW[:3]) for item in _consulting_room(room, bay, "S")),
    *_against(WAITING, "N", blocks.SEATS, 2_000, 5_400, 8_800),
    *_against(WAITING, "N", blocks.LOW_TABLE, 3_700, 7_100),
    *_against(WAITING, "W", blocks.SEATS, 2_400, 6_300),
    *_against(WAITING, "W", blocks.LOW_TABLE, 4_350),
    *_against(WAITING, "S", blocks.SEATS, 2_400),
    *_against(WAITING, "E", blocks.SEATS, 6_300),
    *_against(RECEPTION, "W", blocks.COUNTER, 2_600),
    *_against(RECEPTION, "N", blocks.SEATS, 9_300),
    *_against(ENTRANCE, "W", blocks.CHAIR, 1_800, 2_400),
    *_against(OFFICE, "S", blocks.DESK, 1_150, 2_800),
    *_against(OFFICE, "W", blocks.SHELVES, 3_100),
    *_against(VISITOR_WC, "S", blocks.WC, 1_900),
    *_against(VISITOR_WC, "E", blocks.BASIN, 3_300),
    *_against(NURSES, "S", blocks.DESK, 1_850, 3_375, 4_900),
    *_against(NURSES, "W", blocks.WORKTOP, 3_200),
    *_against(NURSES, "E", blocks.SHELVES, 3_200),
    *_against(STORE, "S", blocks.SHELVES, 1_550, 3_450),
    *_against(STORE, "W", blocks.SHELVES, 1_600, 3_500),
    *_against(STORE, "E", blocks.SHELVES, 1_600, 3_500),
    *_against(PATIENT_WC, "E", blocks.WC, 500),
    *_against(PATIENT_WC, "N", blocks.BASIN, 2_800),
    *_against(STAFF_WC, "E", blocks.WC, 1_925),
    *_against(STAFF_WC, "S", blocks.BASIN, 2_800),
    *_against(DOCTORS, "S", blocks.DESK, 1_150, 2_800),
    *_against(DOCTORS, "N", blocks.DESK, 2_800),
    *_against(UTILITY, "S", blocks.WORKTOP, 1_975),
    *_against(UTILITY, "E", blocks.SHELVES, 2_900),
    *_against(BLOOD, "S", blocks.DRAW_CHAIR, 1_275, 2_675),
    *_against(BLOOD, "W", blocks.WORKTOP, 2_900),
    *_against(STAFF, "S", blocks.TABLE, 2_200),
    *_against(STAFF, "E", blocks.WORKTOP, 2_900),
]
