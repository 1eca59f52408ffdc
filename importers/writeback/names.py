"""Where a written name goes: in its node, and off the texts that the plan already has."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from netcore.layout.drawing import Drawing, Origin, Text
from netcore.layout.network import Geometries, Node, shapes_of

from ..formats.flattening import text_width
from . import marks

LINE_PITCH = 5 / 3
"""Text heights from one line to the next, as CAD programs space them."""
MOST_LINES = 8
"""How far from its node's centre a name may move."""


def names_in(rooms: Sequence[Node], height: float, backdrop: Drawing) -> list[Text]:
    """Each on the free line nearest to its node's centre, or at the centre if none is free."""
    origin, groups = Origin(marks.LABELS), (marks.LABELS,)
    names = [Text(" ".join(n.name.split()), n.centre, height, 0, origin, groups) for n in rooms]
    taken = shapely.STRtree(_boxes([t for t in backdrop.texts if not marks.layer_of(t.groups)]))
    floors, unplaced = shapes_of(rooms), np.arange(len(rooms))
    for lines in sorted(range(-MOST_LINES, MOST_LINES + 1), key=abs):
        tried = [_raised(names[index], lines) for index in unplaced]
        x, y = np.reshape([text.centre for text in tried], (-1, 2)).T
        free = np.asarray(shapely.contains_xy(floors[unplaced], x, y))
        free[taken.query(_boxes(tried), "intersects")[0]] = False
        for position in np.flatnonzero(free):
            names[unplaced[position]] = tried[position]
        unplaced = unplaced[~free]
    return names


def _raised(text: Text, lines: int) -> Text:
    x, y = text.centre
    return replace(text, centre=(x, y + lines * LINE_PITCH * text.height))


def _boxes(texts: Sequence[Text]) -> Geometries:
    """The rectangle that each text fills."""
    corners = np.zeros((len(texts), 4), dtype=complex)
    for row, text in zip(corners, texts, strict=True):
        lines = text.text.split("\n")
        half = complex(max(map(text_width, lines)), LINE_PITCH * len(lines)) * text.height / 2
        row[:] = (half, -half.conjugate(), -half, half.conjugate())
        row[:] = row * np.exp(1j * np.radians(text.rotation)) + complex(*text.centre)
    return np.asarray(shapely.polygons(np.stack([corners.real, corners.imag], axis=-1)))
