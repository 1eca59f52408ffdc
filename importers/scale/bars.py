"""Putting the pieces of a scale bar together, and telling which bar a label means."""

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from netcore.layout.drawing import Drawing, Shape, Text
from netcore.layout.network import lines_of

from ..formats.flattening import text_width
from .wording import is_scale_word

# The scale is not known yet, so these are in heights of the label's letters.
LABEL_REACH = 3.0
"""Between a label and the line that it describes."""
THICKEST_BAR = 1.5
SHORTEST_LINE, SHORTEST_BAR = 1.5, 4.0
"""Shorter ones are ticks and symbols."""
JOINT = 0.15
"""By which pieces of one bar may miss each other."""

AGREEMENT = 0.02
"""The share by which two lengths, drawn by hand, may differ and be the same."""
FRAME = 0.8
"""A line across this share of the drawing may be its frame or a wall."""
MUCH_FARTHER = 2.5
MOST_SEEDS = 60
"""Only so many of the shapes nearest to a label are tried, in case it lies on hatching."""


@dataclass(frozen=True)
class Bar:
    """Shapes in a row. Dividing a point by `axis` gives its place along and across the row."""

    shapes: tuple[int, ...]
    axis: complex
    start: float
    end: float
    low: float
    high: float
    closed: bool = False

    @property
    def length(self) -> float:
        return self.end - self.start

    def offset(self, text: Text) -> tuple[float, float]:
        """How far the middle of the text is beyond the bar's ends, and off its sides."""
        at = complex(*text.centre) / self.axis
        return (
            max(self.start - at.real, at.real - self.end, 0),
            max(self.low - at.imag, at.imag - self.high, 0),
        )

    def runs_along(self, axis: complex) -> bool:
        return abs((self.axis / axis).imag) < AGREEMENT


def named_bars(drawing: Drawing, indices: Sequence[int]) -> list[Bar]:
    """What the shapes that share a name may stand for."""
    shapes = drawing.shapes
    longest = max(indices, key=lambda index: abs(_chord(shapes[index])))
    chord = _chord(shapes[longest])
    seed = _piece(shapes[longest], longest, chord / abs(chord))
    fellows = [index for index in indices if shapes[index].instance == shapes[longest].instance]
    slack = AGREEMENT * seed.length
    return _rows(seed, _pieces(shapes, fellows, seed.axis, seed.length), slack, drawing.texts)[:2]


class Surroundings:
    """The straight shapes of a drawing, in which to look for each label's bar."""

    def __init__(self, drawing: Drawing) -> None:
        self._shapes = shapes = drawing.shapes
        straight = [i for i, shape in enumerate(shapes) if len(shape.points) > 1]
        self._straight = np.array([i for i in straight if not shapes[i].curved], dtype=np.intp)
        self._lines = lines_of([shapes[index].points for index in self._straight])
        self._tree = shapely.STRtree(self._lines)

    @cached_property
    def _size(self) -> complex:
        left, bottom, right, top = shapely.total_bounds(self._lines)
        return complex(right - left, top - bottom)

    def bars_of(self, label: Text) -> list[Bar]:
        """The bars that the label may mean, the nearest first."""
        bars = sorted(self._near(label), key=lambda bar: _distance(bar, label))
        bars = [bar for bar in bars if not any(_is_tick(bar, other, label) for other in bars)]
        return [b for b in bars if not any(self._beats(a, b, label) for a in bars)] or bars

    def _near(self, label: Text) -> list[Bar]:
        centre, half = complex(*label.centre), _direction(label) * _width(label) / 2
        words = shapely.LineString([(p.real, p.imag) for p in (centre - half, centre + half)])
        near = self._tree.query(words, "dwithin", LABEL_REACH * label.height)
        near = near[np.argsort(shapely.distance(self._lines[near], words), kind="stable")]
        bars: dict[frozenset[int], Bar] = {}
        for index in self._straight[near[:MOST_SEEDS]].tolist():
            if not any(index in taken for taken in bars):
                bars |= {frozenset(bar.shapes): bar for bar in self._through(index, label)}
        return [
            bar
            for bar in bars.values()
            if bar.length > label.height * (SHORTEST_BAR if bar.closed else SHORTEST_LINE)
        ]

    def _through(self, index: int, label: Text) -> list[Bar]:
        """The bars that this shape may be part of."""
        shape, thickest = self._shapes[index], THICKEST_BAR * label.height
        if not (chord := _chord(shape)):
            return []
        axis = _direction(label) if shape.closed and abs(chord) <= thickest else chord / abs(chord)
        if not (seeds := _pieces(self._shapes, [index], axis, thickest)):
            return []
        seed, far = seeds[0], abs(self._size)
        ends = [complex(along, seed.low) * axis for along in (seed.start - far, seed.end + far)]
        row = shapely.LineString([(end.real, end.imag) for end in ends])
        in_row = self._straight[self._tree.query(row, "dwithin", thickest)].tolist()
        fellows = [i for i in in_row if self._shapes[i].origin.layer == shape.origin.layer]
        pieces = _pieces(self._shapes, fellows, axis, thickest)
        bars = _rows(seed, pieces, JOINT * label.height, [label])
        lengths = [piece.length for piece in pieces if piece.shapes[0] in bars[0].shapes]
        is_regular = bars[0].closed or math.isclose(min(lengths), max(lengths), rel_tol=AGREEMENT)
        # Unequal lines end to end may be a scale line that touches something else.
        return bars if is_regular or _is_centred(bars[0], label) else [*bars, seed]

    def _beats(self, bar: Bar, rival: Bar, label: Text) -> bool:
        """Would nobody take the label for the rival's, with this bar there?"""
        if not set(bar.shapes).isdisjoint(rival.shapes):
            return False
        placed, rival_placed = _is_placed(bar, label), _is_placed(rival, label)
        near, far = _distance(bar, label), _distance(rival, label)
        if self._kinship(bar, label) > self._kinship(rival, label) and (placed or near <= far):
            return True
        if rival_placed:
            return placed and far > MUCH_FARTHER * near
        across = abs(self._size.real * rival.axis.real) + abs(self._size.imag * rival.axis.imag)
        is_frame = rival.length >= FRAME * across
        return far > MUCH_FARTHER * near or (placed and (is_frame or far > near))

    def _kinship(self, bar: Bar, label: Text) -> tuple[bool, bool]:
        groups = self._shapes[bar.shapes[0]].groups
        return any(map(is_scale_word, groups)), groups == label.groups


def _chord(shape: Shape) -> complex:
    """The stretch that a shape stands for, without any ticks at its ends."""
    points = [complex(*point) for point in shape.points]
    return max((b - a for a, b in ((points[0], points[-1]), *pairwise(points))), key=abs)


def _piece(shape: Shape, index: int, axis: complex) -> Bar:
    points = [complex(*point) / axis for point in shape.points]
    if not shape.closed:
        points = list(
            max(((points[0], points[-1]), *pairwise(points)), key=lambda p: abs(p[1] - p[0]))
        )
    along, across = [point.real for point in points], [point.imag for point in points]
    return Bar((index,), axis, min(along), max(along), min(across), max(across), shape.closed)


def _pieces(
    shapes: Sequence[Shape], indices: Iterable[int], axis: complex, thickest: float
) -> list[Bar]:
    """Those of the shapes that are lines along the axis, or thin cells."""
    pieces = (_piece(shapes[index], index, axis) for index in indices)
    return [
        piece
        for piece in pieces
        if piece.length > 0
        and piece.high - piece.low <= (thickest if piece.closed else AGREEMENT * piece.length)
        and not _is_arrowhead(shapes[piece.shapes[0]])
    ]


def _is_arrowhead(shape: Shape) -> bool:
    return shape.closed and len(shape.points) == 3


def _rows(seed: Bar, pieces: list[Bar], slack: float, texts: Sequence[Text]) -> list[Bar]:
    """The seed with all that continues it and, if more follows after a gap, with that too."""
    bar = seed
    pieces = sorted((p for p in pieces if p.shapes != seed.shapes), key=lambda p: _gap(seed, p))
    left = []
    for piece in pieces:
        if _continues(bar, piece, slack, texts):
            bar = _joined(bar, piece)
        else:
            left.append(piece)
    for piece in left:
        is_alike = math.isclose(piece.length, seed.length, rel_tol=AGREEMENT)
        if is_alike and _is_level(bar, piece, slack) and 0 < _gap(bar, piece) < seed.length + slack:
            return [bar, _joined(bar, piece)]  # dashes, or cells whose white ones are not drawn
    return [bar]


def _gap(one: Bar, other: Bar) -> float:
    return max(one.start - other.end, other.start - one.end)


def _is_level(one: Bar, other: Bar, slack: float) -> bool:
    return max(one.low - other.high, other.low - one.high) <= slack


def _continues(bar: Bar, piece: Bar, slack: float, texts: Sequence[Text]) -> bool:
    if not _is_level(bar, piece, slack):
        return False
    if (gap := _gap(bar, piece)) <= slack:
        return gap >= -slack or (bar.closed and piece.closed)
    hole = replace(bar, start=min(bar.end, piece.end), end=max(bar.start, piece.start))
    return any(
        gap <= _width(text) + 2 * LABEL_REACH * text.height
        and hole.offset(text)[0] == 0
        and hole.offset(text)[1] <= text.height
        for text in texts
    )


def _joined(bar: Bar, piece: Bar) -> Bar:
    along = min(bar.start, piece.start), max(bar.end, piece.end)
    across = min(bar.low, piece.low), max(bar.high, piece.high)
    return Bar(bar.shapes + piece.shapes, bar.axis, *along, *across, bar.closed or piece.closed)


def _direction(text: Text) -> complex:
    return cmath.rect(1, math.radians(text.rotation))


def _width(text: Text) -> float:
    return max(map(text_width, text.text.split("\n"))) * text.height


def _distance(bar: Bar, label: Text) -> float:
    """From the label's middle line. Whatever touches the letters is as near as can be."""
    beyond, aside = bar.offset(label)
    half = _direction(label) / bar.axis * _width(label) / 2
    gaps = max(beyond - abs(half.real), 0), max(aside - abs(half.imag), 0)
    return max(math.hypot(*gaps), 0.75 * label.height)


def _is_centred(bar: Bar, label: Text) -> bool:
    miss = (complex(*label.centre) / bar.axis).real - (bar.start + bar.end) / 2
    return abs(miss) <= max(label.height, 0.05 * bar.length)


def _is_placed(bar: Bar, label: Text) -> bool:
    """Does the label stand where labels are put: at the bar's middle, or in line past its end?"""
    beyond, aside = bar.offset(label)
    in_line = beyond > 0 and aside <= 0.75 * label.height and bar.runs_along(_direction(label))
    return in_line or _is_centred(bar, label)


def _is_tick(mark: Bar, bar: Bar, label: Text) -> bool:
    """Is it a short stroke across the bar, or an extension line at the end of a dimension?"""
    if mark.runs_along(bar.axis):
        return False
    ends = [complex(a, mark.low) * mark.axis / bar.axis for a in (mark.start, mark.end)]
    slack = JOINT * label.height
    along, across = sorted(end.real for end in ends), sorted(end.imag for end in ends)
    seen = Bar((), bar.axis, along[0], along[1], across[0], across[1])
    if _gap(bar, seen) > slack or not _is_level(bar, seen, slack):
        return False
    is_dimension = bar.runs_along(_direction(label)) and _is_centred(bar, label)
    return is_dimension or mark.length < min(bar.length / 2, SHORTEST_BAR * label.height)
