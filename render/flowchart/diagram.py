"""A laid-out flowchart. Lengths are pixels at its natural size, from the top left corner."""

from dataclasses import dataclass
from typing import NamedTuple

from netcore.layout.drawing import Point
from netcore.results.flowchart import Box, Link

Rectangle = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Room(NamedTuple):
    """Space to keep for whatever the caller draws at a block."""

    lane: float = 0
    """The length of a queue's lane, on its left."""
    floor: float = 0
    """The height of an empty strip under its text."""
    width: float = 0
    """Its least width."""


class Text(NamedTuple):
    text: str
    size: float
    bold: bool = False


@dataclass(frozen=True)
class Tile:
    """The box of one block, or of a folded run of steps."""

    boxes: tuple[Box, ...]
    lines: tuple[Text, ...]
    width: float
    height: float
    room: Room
    left: float = 0
    top: float = 0

    @property
    def name(self) -> str:
        return self.boxes[0].name

    @property
    def bounds(self) -> Rectangle:
        return (self.left, self.top, self.left + self.width, self.top + self.height)

    @property
    def footprint(self) -> Rectangle:
        """Its bounds with its lane."""
        return (self.left - self.room.lane, *self.bounds[1:])

    @property
    def centre(self) -> Point:
        return (self.left + self.width / 2, self.top + self.height / 2)


@dataclass(frozen=True)
class Arrow:
    link: Link
    points: tuple[Point, ...]
    """From the edge of one tile to that of the next, or to its lane, in level and upright runs."""
    label: Point
    """The middle of a clear spot for a short figure."""
    bundle: int
    """Arrows of a bundle share their start or their end, and may run as one line."""


@dataclass(frozen=True)
class Diagram:
    size: tuple[int, int]
    tiles: tuple[Tile, ...]
    arrows: tuple[Arrow, ...]
    """Links within a folded run have none, and a visit's arrow stands for the way back too."""
