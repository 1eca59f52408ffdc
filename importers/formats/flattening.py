"""The geometry that the DXF and SVG readers share: curves to points, rings to areas."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import shapely

from netcore.layout.drawing import Point, Ring, Text

# A reader does not know the scale, so these are shares of a shape's own size.
CURVE_TOLERANCE = 0.0015
"""How far a chord may stray from its curve: 2 mm on the swing of an ordinary door."""
CLOSING_GAP = 1e-5
"""A stroke that ends this near its start is closed: the gap is rounding, not a doorway."""
LARGEST_STEP = math.pi / 16
"""Eight pieces to a quarter circle are enough to fit a circle to a door swing."""
FARTHEST = 1e14
"""Far beyond survey coordinates in any unit."""


Arrow = Literal["", "start", "end", "both"]


class Affine(NamedTuple):
    """Maps (x, y) to (a x + c y + e, b x + d y + f)."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    e: float = 0.0
    f: float = 0.0

    def after(self, inner: "Affine") -> "Affine":
        a, b, c, d, e, f = self
        return Affine(
            a * inner.a + c * inner.b,
            b * inner.a + d * inner.b,
            a * inner.c + c * inner.d,
            b * inner.c + d * inner.d,
            a * inner.e + c * inner.f + e,
            b * inner.e + d * inner.f + f,
        )

    def apply(self, points: Sequence[Point]) -> tuple[Point, ...]:
        a, b, c, d, e, f = self
        return tuple([(a * x + c * y + e, b * x + d * y + f) for x, y in points])

    @property
    def determinant(self) -> float:
        return self.a * self.d - self.b * self.c

    @property
    def scale(self) -> float:
        """The mean factor on lengths."""
        return math.sqrt(abs(self.determinant))

    def move_text(self, text: Text) -> Text:
        """The text in its new place. Mirrored text stays the same way up, and so readable."""
        angle = math.radians(text.rotation)
        x, y = math.cos(angle), math.sin(angle)
        dx, dy = self.a * x + self.c * y, self.b * x + self.d * y
        if self.determinant < 0:
            dx, dy = -dx, -dy
        return replace(
            text,
            centre=self.apply([text.centre])[0],
            height=text.height * abs(self.determinant) / (math.hypot(dx, dy) or 1.0),
            rotation=180 - (180 - round(math.degrees(math.atan2(dy, dx)), 9)) % 360,
        )


def arc(centre: complex, major: complex, minor: complex, start: float, sweep: float) -> list[Point]:
    """Points of centre + major cos t + minor sin t, both ends included. Angles are radians."""
    turn = abs(sweep)
    pieces = math.ceil(max(turn / LARGEST_STEP, math.sqrt(turn / 8 / CURVE_TOLERANCE), 1) - 1e-9)
    angles = [start + sweep * step / pieces for step in range(pieces + 1)]
    points = [centre + major * math.cos(angle) + minor * math.sin(angle) for angle in angles]
    return [(point.real, point.imag) for point in points]


def bezier(controls: Sequence[complex]) -> list[Point]:
    """Points of a quadratic or cubic Bezier curve, both ends included; two if it is straight."""
    first, last = controls[0], controls[-1]
    if len(controls) == 3:
        controls = [first, (first + 2 * controls[1]) / 3, (last + 2 * controls[1]) / 3, last]
    second, third, chord = controls[1] - first, controls[2] - first, last - first
    tolerance = CURVE_TOLERANCE * (abs(second) + abs(third - second) + abs(chord - third))
    bow = max(abs((inner * chord.conjugate()).imag) for inner in (second, third))
    inside: list[complex] = []
    if tolerance and bow >= tolerance * abs(chord):
        bend = max(abs(third - 2 * second), abs(chord - 2 * third + second))
        weights = _cubic_weights(math.ceil(math.sqrt(0.75 * bend / tolerance)))
        inside = [first + second * u + third * v + chord * w for u, v, w in weights]
    return [(point.real, point.imag) for point in (first, *inside, last)]


@cache
def _cubic_weights(pieces: int) -> list[tuple[float, float, float]]:
    steps = [step / pieces for step in range(1, pieces)]
    return [(3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in steps]


def tidied(points: Sequence[Point], closed: bool) -> tuple[tuple[Point, ...], bool]:
    """The stroke without repeated points, and whether it encloses anything."""
    kept = [*points[:1], *(point for before, point in pairwise(points) if point != before)]
    if len(kept) == 1 and not closed:
        return tuple(points[:2]), False  # a line of no length stays, so that it can be reported
    if len(kept) > 3 and _returns_to_start(kept):
        return tuple(kept[:-1]), True
    if closed and len(kept) == 3 and kept[0] == kept[-1]:
        kept.pop()
    return tuple(kept), closed and len(kept) > 2


def _returns_to_start(points: Sequence[Point]) -> bool:
    gap = math.dist(points[0], points[-1])
    return gap == 0 or gap <= CLOSING_GAP * max(math.dist(points[0], point) for point in points)


def arrow_at(start: bool, end: bool) -> Arrow:
    return "both" if start and end else "start" if start else "end" if end else ""


def is_finite(points: Sequence[Point]) -> bool:
    """Could these be places in a plan? NaN, infinity and CAD's stand-in for it, 1e20, are not."""
    return sum([abs(x) + abs(y) for x, y in points]) <= FARTHEST * len(points)


def areas(rings: Sequence[Ring], even_odd: bool = True) -> list[tuple[int, tuple[Ring, ...]]]:
    """Sort the rings of one fill into outlines, by index, each with its holes."""
    if len(rings) < 2:
        return [(index, ()) for index in range(len(rings))]
    outlines = np.array([shapely.LinearRing(ring) for ring in rings])
    polygons = np.asarray(shapely.polygons(outlines))
    sizes = shapely.area(polygons)
    outer, inner = shapely.STRtree(polygons).query(polygons, predicate="covers")
    proper = sizes[outer] > sizes[inner]
    outer, inner = outer[proper], inner[proper]
    turns = np.ones(len(rings)) if even_odd else np.where(shapely.is_ccw(outlines), 1.0, -1.0)
    winding = turns + np.bincount(inner, turns[outer], len(rings))
    painted = (winding % 2 if even_odd else winding) != 0
    holes: dict[int, list[Ring]] = {index: [] for index in np.flatnonzero(painted).tolist()}
    largest_first = np.argsort(-sizes[outer], kind="stable")
    parents = dict(zip(inner[largest_first].tolist(), outer[largest_first].tolist(), strict=True))
    for index in np.flatnonzero(~painted).tolist():
        if parents[index] in holes:
            holes[parents[index]].append(rings[index])
    return [(index, tuple(found)) for index, found in holes.items()]


def text_width(line: str) -> float:
    """The width of a line in a plain sans-serif font, in heights of a capital letter."""
    return sum(map(_letter_width, line))


@cache
def _letter_width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0.0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.39
    if letter in " Ifijlrt.,:;'!|()[]/-":
        return 0.38
    if letter in "MWmw":
        return 1.17
    return 0.96 if letter.isupper() else 0.76
