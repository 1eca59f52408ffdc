"""Lines that are named or labelled for their length, such as `scale 10 m`."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import shapely

from netcore.layout.drawing import Drawing, Shape, Text
from netcore.layout.network import lines_of

from .units import metres_per

LABEL_REACH = 3.0
"""Text heights between the middle of a label and the line that it describes."""

_WORD = (
    "(?:scale(?: ?(?:bar|line))?|ma(?:ß|ss)stab|[eé]chelle|escala|scala|schaal|skala"
    "|масштаб|比例尺)"
)
_GAP = r"[\s_:=-]*"
_LENGTH = rf"(\d{{1,9}}(?:[.,]\d+)?){_GAP}([^\W\d_]+|['\"])\.?"
_STATED = re.compile(rf"{_WORD}{_GAP}{_LENGTH}|{_LENGTH}{_GAP}{_WORD}", re.IGNORECASE)
_BARE = re.compile(_LENGTH)
_SCALE_LAYER = re.compile(_WORD, re.IGNORECASE)


@dataclass(frozen=True)
class ScaleLine:
    wording: str
    metres_per_unit: float
    shapes: tuple[int, ...]
    """Indices of the line, first, and of ticks that share its name."""
    texts: tuple[int, ...] = ()


def scale_lines(drawing: Drawing) -> list[ScaleLine]:
    """Named lines before labelled ones, and long before short."""
    named = sorted(_named(drawing), key=lambda line: -span(drawing.shapes[line.shapes[0]]))
    return [*named, *_labelled(drawing)]


@lru_cache(maxsize=1024)
def stated_metres(wording: str) -> float | None:
    match = _STATED.fullmatch(wording.strip())
    if match is None:
        return None
    number, unit = filter(None, match.groups())
    return float(number.replace(",", ".")) * (metres_per(unit) or 0) or None


def span(shape: Shape) -> float:
    """The length that a scale line stands for, without any ticks at its ends."""
    ends = (shape.points[0], shape.points[-1])
    return max(math.dist(a, b) for a, b in (ends, *pairwise(shape.points)))


def _named(drawing: Drawing) -> Iterator[ScaleLine]:
    sharing = defaultdict(list)
    for index, shape in enumerate(drawing.shapes):
        for wording in (shape.name, shape.chosen_id, shape.block, *shape.groups[-1:]):
            if wording and stated_metres(wording) and span(shape):
                sharing[wording].append(index)
                break
    for wording, indices in sharing.items():
        indices.sort(key=lambda index: -span(drawing.shapes[index]))
        metres = stated_metres(wording) or 0
        yield ScaleLine(wording, metres / span(drawing.shapes[indices[0]]), tuple(indices))


def _labelled(drawing: Drawing) -> Iterator[ScaleLine]:
    labels = [
        (i, metres) for i, text in enumerate(drawing.texts) if (metres := _label_metres(text))
    ]
    if not labels:
        return
    straight = [i for i, s in enumerate(drawing.shapes) if len(s.points) > 1 and not s.curved]
    lines = lines_of([drawing.shapes[index].points for index in straight])
    tree = shapely.STRtree(lines)
    for number, metres in labels:
        text = drawing.texts[number]
        spot = shapely.Point(text.centre)
        # The label is centred on its line, or else stands just before or after it.
        for reach in (LABEL_REACH, LABEL_REACH + len(text.text) / 2):
            near = tree.query(spot, "dwithin", reach * text.height)
            fits = [k for k in near if _can_be_scale(drawing.shapes[straight[k]], text)]
            if fits:
                beside = [k for k in fits if drawing.shapes[straight[k]].groups == text.groups]
                index = straight[min(beside or fits, key=lambda k: spot.distance(lines[k]))]
                length = span(drawing.shapes[index])
                yield ScaleLine(text.text, metres / length, (index,), (number,))
                break


def _label_metres(text: Text) -> float | None:
    """A bare `10 m` counts only on a layer named for the scale: elsewhere it may be anything."""
    if _BARE.fullmatch(text.text) and any(map(_SCALE_LAYER.fullmatch, text.groups)):
        return stated_metres(f"scale {text.text}")
    return stated_metres(text.text)


def _can_be_scale(shape: Shape, label: Text) -> bool:
    """Is it a line or a thin bar, and longer than a tick?"""
    length = span(shape)
    if shape.closed:
        is_bar = shapely.MultiPoint(shape.points).convex_hull.area < length * label.height * 1.5
        return is_bar and length > 4 * label.height
    return length > 1.5 * label.height
