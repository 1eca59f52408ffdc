"""What can stand on the sheet, in either file format. Lengths are millimetres, with y up."""

from dataclasses import dataclass

Point = tuple[float, float]


@dataclass(frozen=True)
class Line:
    points: tuple[Point, ...]
    closed: bool = False
    name: str = ""
    """Only SVG can hold it. In DXF an outline is named by the text inside it."""


@dataclass(frozen=True)
class Arc:
    """Anticlockwise from `start` to `end`, in degrees."""

    centre: Point
    radius: float
    start: float
    end: float


@dataclass(frozen=True)
class Circle:
    centre: Point
    radius: float


@dataclass(frozen=True)
class Solid:
    """A filled outline, followed by its holes."""

    rings: tuple[tuple[Point, ...], ...]


@dataclass(frozen=True)
class Label:
    lines: tuple[str, ...]
    centre: Point
    height: float
    rotation: float = 0


@dataclass(frozen=True)
class Block:
    name: str
    marks: tuple[Line | Arc | Circle, ...]


@dataclass(frozen=True)
class Insert:
    """A block, mirrored left to right if asked, then turned, then moved."""

    block: Block
    at: Point
    rotation: float = 0
    mirrored: bool = False


@dataclass(frozen=True)
class Dimension:
    """A level or upright measure. Its line runs `offset` to the left of start-to-end."""

    start: Point
    end: Point
    offset: float


Mark = Line | Arc | Circle | Solid | Label | Insert | Dimension


@dataclass(frozen=True)
class Layer:
    name: str
    colour: str
    pen: float
    """Line width in millimetres on paper, at 1:100."""
    marks: tuple[Mark, ...]


INK = "#2b2f36"
"""For walls and all text: nearly black on paper, and white on a dark CAD screen."""
PAPER_SCALE = 100
DIMENSION_TEXT = 220
LINE_PITCH = 5 / 3
"""From one line of a label to the next, in text heights, as CAD programs space them."""


def rectangle(west: float, south: float, east: float, north: float, name: str = "") -> Line:
    return Line(((west, south), (east, south), (east, north), (west, north)), True, name)
