"""The geometry of SVG elements, in their own coordinates."""

import math
import re
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import svgelements

from netcore.layout.drawing import Point

from ..flattening import Affine, arc, bezier, is_finite
from .styles import NUMBER, length

SHAPE_TAGS = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}

Size = tuple[float, float]
"""The width and height of the viewport, which percentages refer to."""


class Stroke(NamedTuple):
    points: list[Point]
    closed: bool = False
    curved: bool = False


def strokes(element: Element, viewport: Size) -> tuple[list[Stroke], bool]:
    """The element's subpaths, and whether all of its data made sense."""
    width, height = viewport

    def point(x: str, y: str) -> Point:
        return length(element.get(x), width), length(element.get(y), height)

    match element.tag:
        case "path":
            return _path(element.get("d", ""))
        case "line":
            return [Stroke([point("x1", "y1"), point("x2", "y2")])], True
        case "rect":
            radii = _radii(element, point("rx", "ry"))
            return _rectangle(point("x", "y"), point("width", "height"), radii), True
        case "circle":
            radius = length(element.get("r"), math.hypot(width, height) / math.sqrt(2))
            return _ellipse(point("cx", "cy"), (radius, radius)), True
        case "ellipse":
            return _ellipse(point("cx", "cy"), _radii(element, point("rx", "ry"))), True
        case _:
            return _polyline(element.get("points", ""), element.tag == "polygon")


def numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(NUMBER, text)]


@lru_cache(maxsize=1024)
def transform(text: str) -> Affine:
    """A transform list. Like a browser, this ignores one that makes no sense."""
    try:
        matrix = svgelements.Matrix(text).render(ppi=96)
        return Affine(*(float(getattr(matrix, part)) for part in "abcdef"))
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError):
        return Affine()


def shift(element: Element, viewport: Size) -> Affine:
    return Affine(e=length(element.get("x"), viewport[0]), f=length(element.get("y"), viewport[1]))


def view_box(element: Element) -> tuple[float, float, float, float] | None:
    match numbers(element.get("viewBox", "")):
        case [x, y, width, height] if min(width, height) > 0 and is_finite(
            [(x, y), (width, height)]
        ):
            return x, y, width, height
    return None


def fitted(element: Element, size: Size) -> tuple[Affine, Size]:
    """How a nested <svg> or a <symbol> fits its view box in a viewport; and the size inside."""
    box = view_box(element)
    if box is None:
        return Affine(), size
    x, y, width, height = box
    across, down = size[0] / width, size[1] / height
    fit = element.get("preserveAspectRatio", "")
    if "none" not in fit:
        across = down = max(across, down) if "slice" in fit else min(across, down)
    left = (size[0] - width * across) * (0 if "xMin" in fit else 1 if "xMax" in fit else 0.5)
    top = (size[1] - height * down) * (0 if "YMin" in fit else 1 if "YMax" in fit else 0.5)
    return Affine(across, 0, 0, down, left - x * across, top - y * down), (width, height)


def _radii(element: Element, given: Point) -> Point:
    """A radius that is left out is the same as the other."""
    rx, ry = given
    return (rx if "rx" in element.attrib else ry), (ry if "ry" in element.attrib else rx)


def _rectangle(corner: Point, size: Size, radii: Point) -> list[Stroke]:
    (left, top), (width, height) = corner, size
    if width <= 0 or height <= 0:
        return []
    right, bottom = left + width, top + height
    rx, ry = min(radii[0], width / 2), min(radii[1], height / 2)
    if rx <= 0 or ry <= 0:
        return [Stroke([(left, top), (right, top), (right, bottom), (left, bottom)], True)]
    left, top, right, bottom = left + rx, top + ry, right - rx, bottom - ry
    centres = [(left, top), (right, top), (right, bottom), (left, bottom)]
    corners = (
        arc(complex(*centre), rx, ry * 1j, math.pi * (1 + quarter / 2), math.pi / 2)
        for quarter, centre in enumerate(centres)
    )
    return [Stroke([point for points in corners for point in points], True, True)]


def _ellipse(centre: Point, radii: Point) -> list[Stroke]:
    if min(radii) <= 0:
        return []
    return [Stroke(arc(complex(*centre), radii[0], radii[1] * 1j, 0, math.tau)[:-1], True, True)]


def _polyline(text: str, closed: bool) -> tuple[list[Stroke], bool]:
    sound = re.match(r"[-+0-9.eE,\s]*", text)
    values = numbers(sound[0] if sound else "")
    points = list(zip(values[::2], values[1::2], strict=False))
    return [Stroke(points, closed)], bool(sound and sound[0] == text and len(values) % 2 == 0)


def _path(data: str) -> tuple[list[Stroke], bool]:
    """As in a browser, a path is drawn as far as its first fault."""
    path, parser = svgelements.Path(), svgelements.svgelements.SVGLexicalParser()
    found: list[Stroke] = []
    whole = True
    try:
        parser.parse(path, data)
        whole = parser.pos >= len(data)
    except (ValueError, TypeError, AttributeError, LookupError, ArithmeticError):
        whole = False
    try:
        for segment in path:
            _extend(found, segment)
    except (ValueError, TypeError, AttributeError, LookupError, ArithmeticError):
        whole = False
    return found, whole


def _extend(found: list[Stroke], segment: Any) -> None:
    end = (float(segment.end.x), float(segment.end.y))
    if isinstance(segment, svgelements.Move):
        found.append(Stroke([end]))
    elif isinstance(segment, svgelements.Close):
        found[-1] = found[-1]._replace(closed=True)
    else:
        if found[-1].closed:
            found.append(Stroke(found[-1].points[:1]))
        if inside := _curve(segment)[1:-1]:
            found[-1] = found[-1]._replace(curved=True)
        found[-1].points.extend([*inside, end])


def _curve(segment: Any) -> list[Point]:
    if isinstance(segment, svgelements.Arc) and segment.sweep:
        centre = complex(*segment.center)
        major, minor = complex(*segment.prx) - centre, complex(*segment.pry) - centre
        start = complex(*segment.start) - centre
        angle = math.atan2((start / minor).real, (start / major).real)
        return arc(centre, major, minor, angle, segment.sweep)
    if isinstance(segment, svgelements.CubicBezier | svgelements.QuadraticBezier):
        return bezier([complex(point.x, point.y) for point in segment])
    return []
