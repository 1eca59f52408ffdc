"""From an SVG element and its style to painted shapes."""

import json
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import shapely

from netcore.layout.drawing import Ring, Shape

from ..flattening import Affine, areas, arrow_at, is_finite, tidied
from .document import DATA, Document
from .outlines import SHAPE_TAGS, Size, Stroke, shift, strokes, transform
from .styles import INITIAL, Style, StyleSheet, colour, length, share

_UNKNOWN_PAINT = "#808080"
_ARROW_FULLNESS = 0.7
"""An arrowhead's hull covers about half of the rectangle round it; a dot's covers 0.79."""
_ARROW_LOPSIDEDNESS = 0.06
"""An arrowhead's weight lies a sixth of its length behind its middle; a diamond's lies on it."""


class Painter:
    def __init__(self, document: Document, sheet: StyleSheet) -> None:
        self._document = document
        self._sheet = sheet
        self._directions: dict[Element, int] = {}

    def shapes(
        self, element: Element, style: Style, matrix: Affine, found: list[Stroke], viewport: Size
    ) -> list[Shape]:
        width = length(style.get("stroke-width"), sum(viewport) / 2, default=1.0)
        stroke = self._paint(style, "stroke")[0] if width > 0 else None
        fill, pattern = self._paint(style, "fill")
        if style.get("vector-effect") != "non-scaling-stroke":
            width *= matrix.scale
        data = _data(element)
        filled = style.get("fill") != "none"
        moved = _moved(found, matrix)
        if data is None or any(each.curved for each in moved):
            # What was given a fill and no stroke shows no gap, so it is closed however it ends.
            close = "fill" in style and bool(fill or pattern) and not stroke
            parts = _parts(moved, filled, close, style.get("fill-rule", ""))
        else:
            parts = _parts_as_written(moved)
        at_start, at_end = self._arrowheads(style) if element.tag != "rect" else (False, False)
        return [
            Shape(
                points=tuple(part.points),
                closed=part.closed,
                holes=holes,
                curved=part.curved,
                hatch=pattern and len(part.points) > 2,
                arrow=""
                if part.closed
                else arrow_at(at_start and i == 0, at_end and i == len(parts) - 1),
                stroke=stroke,
                fill=fill if len(part.points) > 2 else None,
                stroke_width=width if stroke else 0.0,
                data=data or {},
            )
            for i, (part, holes) in enumerate(parts)
        ]

    def areas_in(
        self, clip: Element, matrix: Affine, viewport: Size
    ) -> Iterator[tuple[Ring, tuple[Ring, ...]]]:
        """The outlines, each with its holes, that a clipPath leaves open."""
        for found, style in self._strokes_in(clip, matrix, viewport):
            for part, holes in _parts(found, True, True, style.get("clip-rule", "")):
                yield tuple(part.points), holes

    def _strokes_in(
        self, element: Element, matrix: Affine, viewport: Size, inherited: Style = INITIAL
    ) -> Iterator[tuple[list[Stroke], Style]]:
        """The subpaths of each shape in a marker or a clipPath."""
        style = self._sheet.style(element, inherited)
        matrix = matrix.after(transform(style.get("transform", "")))
        if element.tag == "use":
            target = self._document.target(element)
            if target is not None and target.tag in SHAPE_TAGS:
                moved = matrix.after(shift(element, viewport))
                yield from self._strokes_in(target, moved, viewport, style)
        elif element.tag in SHAPE_TAGS:
            yield _moved(strokes(element, viewport)[0], matrix), style
        else:
            for child in element:
                yield from self._strokes_in(child, matrix, viewport, style)

    def _paint(self, style: Style, which: str) -> tuple[str | None, bool]:
        """The colour of the fill or the stroke, and whether it is a pattern."""
        value = style.get(which, "black")
        opacity = share(style.get("opacity")) * share(style.get(f"{which}-opacity"))
        if value.lower() == "currentcolor":
            value = style["color"]
        if value.startswith("url("):
            server = self._document.referred_to(value)
            if server is None:
                value = value.partition(")")[2].strip()
            elif server.tag in ("pattern", "hatch"):
                return (None if which == "fill" else _UNKNOWN_PAINT), True
            else:
                value = self._first_stop(server)
        return colour(value, opacity), False

    def _first_stop(self, gradient: Element) -> str:
        for source in (gradient, self._document.target(gradient)):
            if source is not None and (stop := source.find("stop")) is not None:
                return self._sheet.style(stop, INITIAL).get("stop-color", "black")
        return _UNKNOWN_PAINT

    def _arrowheads(self, style: Style) -> tuple[bool, bool]:
        """Does an arrow point towards the start, and does one point towards the end?"""
        directions = {self._direction(style, "start"), self._direction(style, "end")}
        return -1 in directions, 1 in directions

    def _direction(self, style: Style, end: str) -> int:
        """1 for a marker that points along the line, -1 against it, 0 if it is no arrow."""
        value = style.get(f"marker-{end}")
        marker = self._document.referred_to(value) if value else None
        if marker is None:
            return 0
        if marker not in self._directions:
            drawn = self._strokes_in(marker, Affine(), (1, 1))
            points = [point for found, _ in drawn for each in found for point in each.points]
            self._directions[marker] = _pointing(tuple(points))
        direction, orient = self._directions[marker], marker.get("orient", "")
        if not orient.startswith("auto"):  # it does not turn with the line, so only its end tells
            return abs(direction) * (1 if end == "end" else -1)
        return -direction if end == "start" and orient == "auto-start-reverse" else direction


def _moved(found: list[Stroke], matrix: Affine) -> list[Stroke]:
    moved = (each._replace(points=list(matrix.apply(each.points))) for each in found)
    return [each for each in moved if each.points and is_finite(each.points)]


def _pointing(points: Ring) -> int:
    if len(points) < 3:
        return 0
    hull = shapely.MultiPoint(points).convex_hull
    if not 0 < hull.area < _ARROW_FULLNESS * hull.envelope.area:
        return 0
    left, _, right, _ = hull.bounds
    lead = ((left + right) / 2 - hull.centroid.x) / (right - left)
    return 0 if abs(lead) < _ARROW_LOPSIDEDNESS else 1 if lead > 0 else -1


def _parts(
    found: list[Stroke], filled: bool, close: bool, rule: str
) -> list[tuple[Stroke, tuple[Ring, ...]]]:
    """Each subpath that is not a hole, with its holes."""
    tidy = [(*tidied(each.points, each.closed or close), each.curved) for each in found]
    parts = [Stroke(list(points), closed, curved) for points, closed, curved in tidy]
    parts = [part for part in parts if len(part.points) > 1]
    if not filled or len(parts) < 2:
        return [(part, ()) for part in parts]
    closed = [index for index, part in enumerate(parts) if part.closed]
    outlines = areas([tuple(parts[index].points) for index in closed], rule == "evenodd")
    holes = {closed[index]: inside for index, inside in outlines}
    return [
        (part, holes.get(i, ())) for i, part in enumerate(parts) if i in holes or not part.closed
    ]


def _parts_as_written(found: list[Stroke]) -> list[tuple[Stroke, tuple[Ring, ...]]]:
    """floorflow writes an outline and then its holes, and nothing in them needs tidying."""
    if found and all(each.closed for each in found):
        return [(found[0], tuple(tuple(hole.points) for hole in found[1:]))]
    return [(each, ()) for each in found]


def _data(element: Element) -> dict[str, str] | None:
    if DATA not in element.attrib:
        return None
    try:
        return {key: str(value) for key, value in json.loads(element.attrib[DATA]).items()}
    except (ValueError, AttributeError, RecursionError):
        return None
