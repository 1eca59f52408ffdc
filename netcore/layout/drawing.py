"""A drawing with its file format taken away: flat shapes and texts, with y pointing up."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

Point = tuple[float, float]
Ring = tuple[Point, ...]
"""A closed outline. Its first point is not repeated at the end."""

Role = Literal["", "wall", "door", "window", "furniture", "annotation", "network"]
"""What an importer took a shape or text for; empty if it has not decided."""


@dataclass(frozen=True, slots=True)
class Origin:
    """Where something stands in the source file."""

    layer: str = ""
    handle: str = ""
    """The DXF handle or the SVG id."""


@dataclass(frozen=True, slots=True)
class Shape:
    """One stroke of the pen, with curves flattened. A closed shape's points are a Ring."""

    points: tuple[Point, ...]
    closed: bool = False
    holes: tuple[Ring, ...] = ()
    curved: bool = False
    """Was any of it an arc, ellipse or spline?"""
    hatch: bool = False
    """Is it a DXF hatch or an SVG pattern fill, rather than a drawn outline?"""
    origin: Origin = Origin()
    groups: tuple[str, ...] = ()
    """Names of the SVG groups round it, outermost first. In DXF, only its layer."""
    block: str = ""
    """Name of the outermost DXF block or SVG `use` target that it was drawn through."""
    instance: str = ""
    """Shared by the shapes and texts of one placement of that block."""
    name: str = ""
    """A name given outright: a block attribute, Inkscape label, `data-name` or `<title>`."""
    chosen_id: str = ""
    """An id that a person chose, its own or its wrapper's, unescaped."""
    arrow: Literal["", "start", "end", "both"] = ""
    stroke: str | None = "#000000"
    fill: str | None = None
    """Colours are `#rrggbb` or `#rrggbbaa`; None is not painted."""
    stroke_width: float = 0.0
    """In the drawing's unit; 0 is a hairline."""
    role: Role = ""
    data: Mapping[str, str] = field(default_factory=dict)
    """floorflow's own keys, which travel as DXF extended data or SVG data attributes."""

    def scaled(self, factor: float) -> "Shape":
        return replace(
            self,
            points=_scaled(self.points, factor),
            holes=tuple(_scaled(hole, factor) for hole in self.holes),
            stroke_width=self.stroke_width * factor,
        )


@dataclass(frozen=True, slots=True)
class Text:
    """A piece of plain text. Lines are separated by newlines."""

    text: str
    centre: Point
    """The middle of the text as drawn, whatever its alignment."""
    height: float
    """Of a capital letter, in the drawing's unit."""
    rotation: float = 0.0
    """Degrees, anticlockwise."""
    origin: Origin = Origin()
    groups: tuple[str, ...] = ()
    instance: str = ""
    role: Role = ""

    def scaled(self, factor: float) -> "Text":
        x, y = self.centre
        return replace(self, centre=(x * factor, y * factor), height=self.height * factor)


@dataclass(frozen=True, slots=True)
class Skipped:
    """Entities of one type and layer that a reader could not use."""

    type: str
    layer: str
    count: int
    advice: str = ""
    """What the user can do about it, if they matter."""


@dataclass(frozen=True, slots=True)
class Drawing:
    """Shapes in painting order. Readers give the file's own unit; a Layout's is in metres."""

    shapes: tuple[Shape, ...] = ()
    texts: tuple[Text, ...] = ()
    declared_metres_per_unit: float | None = None
    """What the file says its unit is. It is often wrong."""
    skipped: tuple[Skipped, ...] = ()

    def scaled(self, factor: float) -> "Drawing":
        if factor == 1:
            return self
        return replace(
            self,
            shapes=tuple(shape.scaled(factor) for shape in self.shapes),
            texts=tuple(text.scaled(factor) for text in self.texts),
        )


def _scaled(points: tuple[Point, ...], factor: float) -> tuple[Point, ...]:
    return tuple([(x * factor, y * factor) for x, y in points])
