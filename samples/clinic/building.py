"""The clinic: public rooms to the west, and clinical rooms on a corridor loop round a core."""

from typing import Literal

from ..drawing import blocks
from ..drawing.marks import Insert
from ..drawing.rooms import OUTER_WALL, Building, Opening, Room, Side, Spot, against, window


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
    *(window(room, "N", 1_975) for room in EXAMS),
    *(window(room, "S", 1_975) for room in (OFFICE, *SOUTH_ROW)),
    *(window(WAITING, "N", along, 2_400) for along in (2_000, 5_400, 8_800)),
    *(window(WAITING, "W", along, 2_400) for along in (2_400, 6_300)),
    *(window(room, "E", 1_100, 1_200) for room in (SOUTH, NORTH)),
    window(RECEPTION, "W", 2_600, 2_400),
    window(DOCTORS, "E", 2_500, 2_400),
    window(VISITOR_WC, "S", 1_275, 900),
]


def _consulting_room(room: Room, bay: int, outer: Side) -> list[Insert]:
    """A desk at the window, a chair on the door's side, and a couch and basin opposite."""
    near: Side = "W" if bay % 2 else "E"
    far: Side = "E" if bay % 2 else "W"

    def from_door(distance: int) -> int:
        return distance if outer == "N" else room.north - room.south - distance

    return [
        *against(room, outer, blocks.DESK, 1_450 if bay % 2 else 2_500),
        *against(room, near, blocks.CHAIR, from_door(2_900)),
        *against(room, far, blocks.COUCH, from_door(2_900)),
        *against(room, far, blocks.BASIN, from_door(700)),
    ]


FURNITURE = [
    *(item for bay, room in enumerate(EXAMS) for item in _consulting_room(room, bay, "N")),
    *(item for bay, room in enumerate(SOUTH_ROW[:3]) for item in _consulting_room(room, bay, "S")),
    *against(WAITING, "N", blocks.SEATS, 2_000, 5_400, 8_800),
    *against(WAITING, "N", blocks.LOW_TABLE, 3_700, 7_100),
    *against(WAITING, "W", blocks.SEATS, 2_400, 6_300),
    *against(WAITING, "W", blocks.LOW_TABLE, 4_350),
    *against(WAITING, "S", blocks.SEATS, 2_400),
    *against(WAITING, "E", blocks.SEATS, 6_300),
    *against(RECEPTION, "W", blocks.COUNTER, 2_600),
    *against(RECEPTION, "N", blocks.SEATS, 9_300),
    *against(ENTRANCE, "W", blocks.CHAIR, 1_800, 2_400),
    *against(OFFICE, "S", blocks.DESK, 1_150, 2_800),
    *against(OFFICE, "W", blocks.SHELVES, 3_100),
    *against(VISITOR_WC, "S", blocks.WC, 1_900),
    *against(VISITOR_WC, "E", blocks.BASIN, 3_300),
    *against(NURSES, "S", blocks.DESK, 1_850, 3_375, 4_900),
    *against(NURSES, "W", blocks.WORKTOP, 3_200),
    *against(NURSES, "E", blocks.SHELVES, 3_200),
    *against(STORE, "S", blocks.SHELVES, 1_550, 3_450),
    *against(STORE, "W", blocks.SHELVES, 1_600, 3_500),
    *against(STORE, "E", blocks.SHELVES, 1_600, 3_500),
    *against(PATIENT_WC, "E", blocks.WC, 500),
    *against(PATIENT_WC, "N", blocks.BASIN, 2_800),
    *against(STAFF_WC, "E", blocks.WC, 1_925),
    *against(STAFF_WC, "S", blocks.BASIN, 2_800),
    *against(DOCTORS, "S", blocks.DESK, 1_150, 2_800),
    *against(DOCTORS, "N", blocks.DESK, 2_800),
    *against(UTILITY, "S", blocks.WORKTOP, 1_975),
    *against(UTILITY, "E", blocks.SHELVES, 2_900),
    *against(BLOOD, "S", blocks.DRAW_CHAIR, 1_275, 2_675),
    *against(BLOOD, "W", blocks.WORKTOP, 2_900),
    *against(STAFF, "S", blocks.TABLE, 2_200),
    *against(STAFF, "E", blocks.WORKTOP, 2_900),
]

CLINIC = Building(
    "OUTPATIENT CLINIC", 36_000, 19_000, ROOMS, INNER_OPENINGS, OUTER_OPENINGS, FURNITURE, EXAMS
)
