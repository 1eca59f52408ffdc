"""The department: walk-ins from the west, ambulances from the south, the wards to the east.

Cubicles line a corridor loop, within sight of the staff base in its core.
"""

from ..drawing import blocks
from ..drawing.rooms import (
    OUTER_WALL,
    PARTITION,
    Building,
    Opening,
    Room,
    Side,
    Spot,
    against,
    window,
)

FIRST_BAY, BAY = 10_450, 3_450
SOUTH_ROW, CORE, NORTH_ROW = (300, 5_300), (8_300, 16_450), (19_450, 23_700)
CORE_SOUTH, CORE_NORTH = (8_300, 12_300), (12_450, 16_450)


def _bays(name: str, first: float, count: float, row: tuple[int, int]) -> Room:
    west = FIRST_BAY + round(first * BAY)
    return Room(name, west, row[0], west + round(count * BAY) - PARTITION, row[1])


def _middle(room: Room) -> int:
    return (room.east - room.west) // 2


ENTRANCE = Room("Entrance", 300, 300, 4_300, 5_300)
RECEPTION = Room("Reception", 4_450, 300, 10_300, 5_300)
WAITING = Room("Waiting room", 300, 5_450, 10_300, 19_300)
VISITOR_WC = Room("Visitor WC", 300, 19_450, 3_400, 23_700)
TRIAGE = [_bays(f"Triage {bay + 1}", bay - 2, 1, NORTH_ROW) for bay in range(2)]

SOUTH = _bays("South corridor", 0, 10, (5_450, 8_150))
NORTH = _bays("North corridor", 0, 10, (16_600, 19_300))
WEST = Room("West corridor", FIRST_BAY, 8_150, 13_750, 16_600)
EAST = Room("East corridor", 34_600, 8_150, 37_900, 16_600)

NORTH_CUBICLES = [_bays(f"Cubicle {bay + 1}", bay, 1, NORTH_ROW) for bay in range(10)]
CORE_CUBICLES = [
    _bays(f"Cubicle {number}", bay, 1, row)
    for number, bay, row in [
        *((11, 1, CORE_NORTH), (12, 2, CORE_NORTH), (13, 5, CORE_NORTH), (14, 6, CORE_NORTH)),
        *((15, 1, CORE_SOUTH), (16, 2, CORE_SOUTH)),
    ]
]
SOUTH_CUBICLES = [_bays(f"Cubicle {bay + 17}", bay, 1, SOUTH_ROW) for bay in range(2)]
BASE = _bays("Staff base", 3, 2, CORE)
CLEAN = _bays("Clean utility", 5, 1, CORE_SOUTH)
SLUICE = _bays("Sluice", 6, 1, CORE_SOUTH)
XRAY = _bays("X-ray", 8, 2, (11_450, 16_450))
PORTERS = _bays("Porters", 8, 1, (8_300, 11_300))
PATIENT_WC = _bays("Patient WC", 9, 1, (8_300, 11_300))
STAFF = _bays("Staff room", 2, 1.5, SOUTH_ROW)
AMBULANCE = _bays("Ambulance entrance", 3.5, 1.5, SOUTH_ROW)
RESUS = [_bays(f"Resus {bay + 1}", 5 + 1.5 * bay, 1.5, SOUTH_ROW) for bay in range(2)]
LIFTS = _bays("Ward lifts", 8, 2, SOUTH_ROW)

FRONTS: list[tuple[Room, Side]] = [
    *((room, "S") for room in NORTH_CUBICLES),
    *((room, "N") for room in (*CORE_CUBICLES[:4], *SOUTH_CUBICLES, *RESUS)),
    *((room, "S") for room in CORE_CUBICLES[4:]),
]
"""Each room with a bed, and its side that is open to the corridor but for a curtain."""

ROOMS = [
    *(ENTRANCE, RECEPTION, WAITING, VISITOR_WC, *TRIAGE),
    *(SOUTH, NORTH, WEST, EAST),
    *(room for room, _ in FRONTS),
    *(BASE, CLEAN, SLUICE, XRAY, PORTERS, PATIENT_WC, STAFF, AMBULANCE, LIFTS),
]

INNER_OPENINGS = [
    Opening(Spot(ENTRANCE, "E", 3_400), 1_800, "bare"),
    Opening(Spot(ENTRANCE, "N", 2_000), 1_800, "double"),
    Opening(Spot(RECEPTION, "N", 2_900), 3_000, "bare"),
    Opening(Spot(VISITOR_WC, "S", 2_400), 900, "right"),
    *(Opening(Spot(room, "S", 800), 1_000, "left") for room in TRIAGE),
    *(Opening(Spot(room, "W", 1_350), 1_800, "double") for room in (SOUTH, NORTH)),
    *(
        Opening(Spot(room, end, _middle(room)), room.east - room.west, "bare", 0)
        for room in (WEST, EAST)
        for end in ("S", "N")
    ),
    *(Opening(Spot(room, side, _middle(room)), 2_200, "bare") for room, side in FRONTS),
    *(Opening(Spot(BASE, side, _middle(BASE)), 4_400, "bare") for side in ("S", "N")),
    *(Opening(Spot(room, "S", 750), 900, "left") for room in (CLEAN, SLUICE, PORTERS, PATIENT_WC)),
    Opening(Spot(XRAY, "N", 1_400), 1_600, "double"),
    Opening(Spot(STAFF, "N", 750), 900, "right"),
    Opening(Spot(AMBULANCE, "N", _middle(AMBULANCE)), 2_000, "double"),
    Opening(Spot(LIFTS, "N", _middle(LIFTS)), 3_000, "bare"),
]
OUTER_OPENINGS = [
    *(
        Opening(Spot(r, "S", _middle(r)), 2_000, "double", OUTER_WALL)
        for r in (ENTRANCE, AMBULANCE)
    ),
    *(window(room, "N", _middle(room), 1_500) for room in (*TRIAGE, *NORTH_CUBICLES)),
    *(window(r, "S", _middle(r), 1_500) for r in (RECEPTION, STAFF, *SOUTH_CUBICLES, *RESUS)),
    *(window(WAITING, "W", along, 2_400) for along in (3_000, 6_900, 10_800)),
    *(window(room, "E", 1_350, 1_500) for room in (SOUTH, NORTH)),
]

FURNITURE = [
    *(
        bed
        for room, front in FRONTS
        for bed in against(room, "N" if front == "S" else "S", blocks.BED, _middle(room))
    ),
    *(item for room in RESUS for item in against(room, "W", blocks.WORKTOP, 3_400)),
    *(item for room in TRIAGE for item in against(room, "N", blocks.DESK, 1_000)),
    *(item for room in TRIAGE for item in against(room, "E", blocks.COUCH, 3_000)),
    *against(RECEPTION, "S", blocks.COUNTER, 2_900),
    *against(WAITING, "W", blocks.SEATS, 3_000, 6_900, 10_800),
    *against(WAITING, "W", blocks.LOW_TABLE, 4_950, 8_850),
    *against(WAITING, "E", blocks.SEATS, 4_300, 6_900, 9_500),
    *against(VISITOR_WC, "N", blocks.WC, 700),
    *against(VISITOR_WC, "E", blocks.BASIN, 3_300),
    *against(BASE, "W", blocks.DESK, 2_500, 4_075, 5_650),
    *against(BASE, "E", blocks.DESK, 2_500, 4_075, 5_650),
    *against(CLEAN, "N", blocks.SHELVES, 1_650),
    *against(SLUICE, "N", blocks.WORKTOP, 1_650),
    *against(XRAY, "S", blocks.XRAY, 3_375),
    *against(XRAY, "E", blocks.DESK, 3_900),
    *against(PORTERS, "N", blocks.CHAIR, 2_000, 2_700),
    *against(PATIENT_WC, "N", blocks.WC, 2_600),
    *against(PATIENT_WC, "N", blocks.BASIN, 1_000),
    *against(STAFF, "S", blocks.TABLE, 2_500),
    *against(STAFF, "E", blocks.WORKTOP, 3_400),
    *against(LIFTS, "S", blocks.LIFT, 1_100, 5_650),
]

DEPARTMENT = Building(
    "EMERGENCY DEPARTMENT",
    45_100,
    24_000,
    ROOMS,
    INNER_OPENINGS,
    OUTER_OPENINGS,
    FURNITURE,
    [*TRIAGE, *NORTH_CUBICLES],
    {room: Spot(room, front, _middle(room)).point(1_150) for room, front in FRONTS},
)
