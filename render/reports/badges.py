"""Room for each finding's number, near its mark and clear of the other marks and numbers.

Lengths are in hundredths of the picture's width, with y down. The page sizes the badges in the
same unit, so those that are apart here are apart on any screen and on paper.
"""

from collections.abc import Sequence

import numpy as np

from netcore.layout.drawing import Point

DIGIT_WIDTH, PADDING, HEIGHT = 0.56, 0.95, 1.8
"""Of a badge with the gap round it, as plan.css draws it."""
DOT_RADIUS = 0.45
REACH = 9.0
"""How far across or up a badge may be from its mark, before its leader is too long to follow."""
NAME_DETOUR = 2.5
"""How much further a badge goes from its mark to leave a room's name readable."""
STEP = 0.2
"""Between the places that are tried."""


def place_badges(
    marks: Sequence[Point], names: Sequence[tuple[Point, Point]], height: float, digits: int
) -> list[Point | None]:
    """The centre of each mark's badge, or None if there is no room. Earlier marks choose first.

    `names` are the opposite corners of texts, which badges keep off if they can.
    """
    room = _Room(max(digits * DIGIT_WIDTH + PADDING, HEIGHT), height)
    for name in names:
        room.avoid(*name)
    for mark in marks:
        room.keep_clear(mark, DOT_RADIUS, DOT_RADIUS)
    return [room.take_nearest(mark) for mark in marks]


class _Room:
    """The places on the picture where the centre of another badge could still go."""

    def __init__(self, badge_width: float, height: float) -> None:
        self._half = (badge_width / 2, HEIGHT / 2)
        self._xs = np.arange(badge_width / 2, 100 - badge_width / 2, STEP)
        self._ys = np.arange(HEIGHT / 2, height - HEIGHT / 2, STEP)
        self._free = np.ones((len(self._ys), len(self._xs)), dtype=bool)
        self._detour = np.zeros(self._free.shape)

    def avoid(self, corner: Point, opposite: Point) -> None:
        x, y = np.add(corner, opposite) / 2
        across, up = np.abs(np.subtract(corner, opposite)) / 2 + self._half
        self._detour[self._around((x, y), across, up)] = NAME_DETOUR

    def keep_clear(self, point: Point, across: float, up: float) -> None:
        self._free[self._around(point, across + self._half[0], up + self._half[1])] = False

    def take_nearest(self, point: Point) -> Point | None:
        rows, columns = self._around(point, REACH, REACH)
        row, column = np.nonzero(self._free[rows, columns])
        if not len(row):
            return None
        xs, ys = self._xs[columns][column], self._ys[rows][row]
        # Measured from just above the mark, so that lone badges all stand the same way up.
        distances = np.hypot(xs - point[0], ys - point[1] + STEP)
        nearest = (distances + self._detour[rows, columns][row, column]).argmin()
        centre = (float(xs[nearest]), float(ys[nearest]))
        self.keep_clear(centre, *self._half)
        return centre

    def _around(self, point: Point, across: float, up: float) -> tuple[slice, slice]:
        rows = self._ys.searchsorted([point[1] - up, point[1] + up])
        columns = self._xs.searchsorted([point[0] - across, point[0] + across])
        return slice(*rows), slice(*columns)
