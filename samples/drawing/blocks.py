"""The symbols on a plan. Each has its origin at the middle of its back, and faces up."""

from .marks import Arc, Block, Circle, Line, rectangle

LEAF = 40


def single_door(width: int) -> Block:
    """Hinged on the left, and drawn open."""
    hinge = -width / 2
    leaf = rectangle(hinge, 0, hinge + LEAF, width)
    return Block(f"DOOR-{width}", (leaf, Arc((hinge, 0), width, 0, 90)))


def double_door(width: int) -> Block:
    half = width / 2
    left = rectangle(-half, 0, LEAF - half, half), Arc((-half, 0), half, 0, 90)
    right = rectangle(half - LEAF, 0, half, half), Arc((half, 0), half, 90, 180)
    return Block(f"DOOR-DOUBLE-{width}", (*left, *right))


def window(width: int, wall: int) -> Block:
    """It fills the wall behind its origin."""
    half = width / 2
    glass = rectangle(-half, -wall / 2 - 25, half, -wall / 2 + 25)
    return Block(f"WINDOW-{width}", (rectangle(-half, -wall, half, 0), glass))


def _seat(x: float, back: float, facing: int = 1) -> tuple[Line, Line]:
    """A chair whose back is at y = `back`."""
    rest = back + facing * 90
    return (
        rectangle(x - 240, back, x + 240, back + facing * 500),
        Line(((x - 240, rest), (x + 240, rest))),
    )


def _screen(x: float, y: float) -> Line:
    return rectangle(x - 250, y, x + 250, y + 60)


CHAIR = Block("CHAIR", _seat(0, 0))
SEATS = Block("WAITING-CHAIRS", tuple(m for x in (-900, -300, 300, 900) for m in _seat(x, 0)))
DESK = Block("DESK", (rectangle(-700, 0, 700, 650), _screen(0, 120), *_seat(0, 1200, -1)))
COUCH = Block(
    "COUCH",
    (rectangle(-950, 0, 950, 680), rectangle(-880, 110, -580, 570), Line(((-300, 0), (-300, 680)))),
)
BASIN = Block("BASIN", (rectangle(-280, 0, 280, 420), Circle((0, 230), 150)))
WC = Block(
    "WC",
    (
        rectangle(-220, 0, 220, 180),
        Line(((-180, 480), (-180, 180), (180, 180), (180, 480))),
        Arc((0, 480), 180, 0, 180),
    ),
)
SHELVES = Block("SHELVES", (rectangle(-900, 0, 900, 450), Line(((0, 0), (0, 450)))))
WORKTOP = Block("WORKTOP", (rectangle(-1000, 0, 1000, 600), rectangle(300, 100, 800, 500)))
DRAW_CHAIR = Block(
    "BLOOD-DRAW-CHAIR",
    (
        rectangle(-300, 0, 300, 900),
        Line(((-300, 200), (300, 200))),
        rectangle(-450, 250, -300, 750),
        rectangle(300, 250, 450, 750),
    ),
)
COUNTER = Block(
    "RECEPTION-DESK",
    (
        rectangle(-1600, 1100, 1600, 1850),
        Line(((-1600, 1600), (1600, 1600))),
        *(mark for x in (-750, 750) for mark in (*_seat(x, 520), _screen(x, 1420))),
    ),
)
TABLE = Block(
    "TABLE",
    (rectangle(-800, 0, 800, 700), *_seat(-400, 1250, -1), *_seat(400, 1250, -1)),
)
LOW_TABLE = Block("LOW-TABLE", (Circle((0, 320), 300),))
BED = Block(
    "BED",
    (
        rectangle(-480, 100, 480, 2250),
        rectangle(-320, 200, 320, 560),
        Line(((-480, 800), (480, 800))),
        rectangle(620, 0, 1020, 400),
    ),
)
XRAY = Block(
    "X-RAY-TABLE",
    (rectangle(-300, 0, 300, 600), rectangle(-1100, 600, 1100, 1400), Circle((0, 1000), 280)),
)
LIFT = Block(
    "BED-LIFT",
    (
        rectangle(-900, 0, 900, 2700),
        Line(((-900, 0), (900, 2700))),
        Line(((900, 0), (-900, 2700))),
    ),
)
NORTH = Block(
    "NORTH-ARROW",
    (Circle((0, 0), 600), Line(((0, 600), (-300, -520), (0, -250), (300, -520)), True)),
)
