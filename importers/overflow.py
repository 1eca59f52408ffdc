"""Labels that are too long for the place that they name."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely

from netcore.layout.drawing import Point, Text

from .arrays import Geometries, Indices, points_at
from .formats.flattening import text_width

PROBES = (-1.0, -0.75, -0.5, 1.0)
"""Places along a text, from its first letter to its last. Its width is only an estimate."""


def start_of(text: Text) -> Point:
    """Where the text's first letter stands."""
    start = complex(*text.centre) - _half(text)
    return start.real, start.imag


def _half(text: Text) -> complex:
    """From the middle of the text to that of its last letter."""
    width = max(map(text_width, text.text.split("\n")))
    return cmath.rect(max(width - 1, 0) * text.height / 2, math.radians(text.rotation))


def with_overflow(texts: Sequence[Text], held: Indices, areas: Geometries) -> Indices:
    """The area of each name, given the one that holds its middle, or -1.

    A name goes to the area that it starts or ends in, if that has no other and the area under
    its middle can spare it.
    """
    held = held.copy()
    if not len(texts) or not len(areas):
        return held
    anchors = _anchors(texts, held, areas)
    moving = np.flatnonzero(anchors >= 0).tolist()
    staying = set(held[anchors < 0].tolist())
    claims = Counter(anchors[moving].tolist())
    for index in moving:
        source, target = int(held[index]), int(anchors[index])
        if target not in staying and (source < 0 or source in staying or claims[source]):
            held[index] = target
    return held


def _anchors(texts: Sequence[Text], held: Indices, areas: Geometries) -> Indices:
    """The other area that each text starts or ends in, unless it is centred in its own; or -1."""
    centres = np.array([complex(*text.centre) for text in texts])
    heights = np.array([text.height for text in texts])
    halves = np.array([_half(text) for text in texts])
    middles = points_at([text.centre for text in texts])
    off_centre = (held < 0) | (shapely.distance(shapely.centroid(areas)[held], middles) > heights)
    tree, sizes = shapely.STRtree(areas), shapely.area(areas)
    anchors = np.full(len(texts), -1, dtype=np.intp)
    is_open = off_centre
    for share in PROBES:
        spots = centres + share * halves
        text, area = tree.query(shapely.points(spots.real, spots.imag), "within")
        order = np.argsort(-sizes[area], kind="stable")
        found = np.full(len(texts), -1, dtype=np.intp)
        found[text[order]] = area[order]
        anchors = np.where(is_open & (found != held), found, anchors)
        is_open = is_open & (found < 0)
    return anchors
