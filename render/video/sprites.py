"""The figures that stand for actors, drawn once as sprites."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Literal

import shapely
from PIL import Image, ImageDraw
from shapely import LineString, Point, Polygon, affinity, box
from shapely.geometry.base import BaseGeometry

from netcore.results.trace import Look, State

from .. import colours
from ..colours import Rgb
from ..sheet import MODE

Shown = Literal[State, "unserved"]
"""The states that a figure can be drawn in."""

PHASES = 4
"""Positions within a pixel, along each axis, so that slow movers do not judder."""
_FINE = 8
"""Pixels drawn for each one shown. A multiple of PHASES."""
_REACH = 0.72
"""From the middle of a sprite to its edge, in figure heights."""
_BADGES = {
    "down": box(-0.05, -0.03, 0.05, 0.22) | Point(0, -0.16).buffer(0.06),
    "unserved": affinity.rotate(box(-0.22, -0.05, 0.22, 0.05) | box(-0.05, -0.22, 0.05, 0.22), 45),
}
"""White signs on a red disc."""


@dataclass(frozen=True)
class _Design:
    """About one unit high and centred on the origin, with y up."""

    body: BaseGeometry
    details: BaseGeometry


class Sprite:
    """One look in one colour and state. `height` is in pixels."""

    def __init__(self, look: Look, colour: Rgb, state: Shown, height: float) -> None:
        self._half = math.ceil(height * _REACH) + 2
        self._fine = _paint(_designs()[look], colour, state, height * _FINE, self._half * _FINE)
        self._phases: dict[tuple[int, int], tuple[Image.Image, Image.Image]] = {}

    def stamp(self, image: Image.Image, x: float, y: float) -> None:
        column, across = divmod(round(x * PHASES), PHASES)
        row, down = divmod(round(y * PHASES), PHASES)
        paint, mask = self._phases.get((across, down)) or self._shifted(across, down)
        image.paste(paint, (column - self._half, row - self._half), mask)

    def _shifted(self, across: int, down: int) -> tuple[Image.Image, Image.Image]:
        left, top, side = -across * _FINE // PHASES, -down * _FINE // PHASES, self._fine.width
        shifted = self._fine.crop((left, top, left + side, top + side))
        sprite = shifted.reduce(_FINE).convert("RGBA")
        self._phases[across, down] = (sprite.convert("RGB").convert(MODE), sprite.getchannel("A"))
        return self._phases[across, down]


def _paint(design: _Design, colour: Rgb, state: Shown, height: float, half: int) -> Image.Image:
    white = colours.rgb(colours.PAPER)
    pixel = _FINE / height
    layers = [(design.body.buffer(max(0.055, 0.9 * pixel)), white), (design.body, colour)]
    if state == "waiting":
        layers.insert(0, (Point(0, 0).buffer(0.66), colours.rgb(colours.WAITING)))
    if state in ("idle", "down"):
        hollow = design.body.buffer(-max(0.055, pixel))
        layers += [
            (hollow, colours.paler(colour, 0.14)),
            (design.details, colours.paler(colour, 0.7)),
        ]
    else:
        layers.append((design.details, white))
    if state in _BADGES:
        badge = affinity.translate(_BADGES[state], 0.3, -0.28)
        disc = Point(0.3, -0.28).buffer(0.33)
        layers += [(disc.buffer(0.06), white), (disc, colours.rgb(colours.FAULT)), (badge, white)]
    image = Image.new("RGBA", (2 * half, 2 * half))
    for area, paint in layers:
        placed = affinity.affine_transform(area, [height, 0, 0, -height, half, half])
        image.paste((*paint, 255), mask=mask_of(placed, image.size))
    return image.convert("RGBa")


def mask_of(area: BaseGeometry, size: tuple[int, int]) -> Image.Image:
    """An area, given in pixels, as a mask."""
    mask = Image.new("L", size)
    pen = ImageDraw.Draw(mask)
    for part in sorted(shapely.get_parts(area), key=lambda part: -part.envelope.area):
        for number, ring in enumerate(shapely.get_rings(part)):
            pen.polygon(ring.coords[:], fill=0 if number else 255)
    return mask


def _rounded(area: BaseGeometry, radius: float) -> BaseGeometry:
    return area.buffer(-radius).buffer(radius)


def _bar(*points: tuple[float, float], weight: float) -> BaseGeometry:
    return LineString(points).buffer(weight / 2)


def _design(body: list[BaseGeometry], details: list[BaseGeometry]) -> _Design:
    """Centred on its weight, which is where the eye takes a figure to be."""
    whole, marks = shapely.union_all(body), shapely.union_all(details)
    x, y = whole.centroid.coords[0]
    return _Design(affinity.translate(whole, -x, -y), affinity.translate(marks, -x, -y))


@cache
def _designs() -> dict[Look, _Design]:
    shoulders = affinity.scale(Point(0, -0.36).buffer(0.38), 1, 1.1) & box(-1, -0.46, 1, 1)
    coat = _rounded(Polygon([(-0.43, -0.5), (0.43, -0.5), (0.38, 0.04), (-0.38, 0.04)]), 0.12)
    cap = _rounded(box(-0.22, 0.2, 0.22, 0.55), 0.12) & box(-1, 0.38, 1, 1)
    wheels = [Point(x, -0.4).buffer(0.09) for x in (-0.25, 0.25)]
    truck_wheels = [Point(x, -0.3) for x in (-0.33, 0.08)]
    return {
        "person": _design([Point(0, 0.3).buffer(0.21), _rounded(shoulders, 0.07)], []),
        "staff": _design(
            [Point(0, 0.26).buffer(0.2) & box(-1, 0, 1, 0.33), cap, coat],
            [Polygon([(-0.15, 0.05), (0.15, 0.05), (0, -0.22)]), box(0.13, -0.3, 0.3, -0.2)],
        ),
        "equipment": _design(
            [
                _rounded(box(-0.42, -0.1, 0.42, 0.48), 0.09),
                box(-0.08, -0.3, 0.08, 0),
                _bar((-0.28, -0.3), (0.28, -0.3), weight=0.13),
                *wheels,
            ],
            [
                _bar(
                    (-0.28, 0.17),
                    (-0.13, 0.17),
                    (-0.05, 0.34),
                    (0.06, 0.04),
                    (0.14, 0.17),
                    (0.28, 0.17),
                    weight=0.07,
                )
            ],
        ),
        "vehicle": _design(
            [
                _rounded(box(-0.52, -0.3, 0.24, 0.06), 0.07),
                _rounded(Polygon([(-0.36, 0), (0.22, 0), (0.07, 0.42), (-0.36, 0.42)]), 0.04),
                _bar((0.33, 0.46), (0.33, -0.36), (0.54, -0.36), weight=0.09),
                *(wheel.buffer(0.15) for wheel in truck_wheels),
            ],
            [
                Polygon([(-0.26, 0.06), (0.09, 0.06), (0, 0.32), (-0.26, 0.32)]),
                *(wheel.buffer(0.055) for wheel in truck_wheels),
            ],
        ),
        "load": _design(
            [_rounded(box(-0.38, -0.36, 0.38, 0.36), 0.06)],
            [box(-0.07, 0.1, 0.07, 0.37), box(0.08, -0.25, 0.27, -0.17)],
        ),
        "room": _design(
            [_rounded(box(-0.42, -0.42, 0.42, 0.42), 0.16)],
            [box(-0.16, -0.25, 0.16, 0.25) - Point(0.07, 0).buffer(0.04)],
        ),
    }
