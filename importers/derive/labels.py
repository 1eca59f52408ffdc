"""Reading room names from a plan's text."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from netcore.layout.drawing import Origin, Point, Text

from ..arrays import components, members

LONGEST_NAME = 48
"""Characters. More is a note."""

LINE_PITCH = 2.3
"""The greatest distance between lines of one label, in heights of their letters."""

_NUMBER = r"\d+(?:[.,]\d+)?"
_FEET = r"""\d+\s*['’](?:[\s-]*\d+(?:\s\d/\d+)?\s*["”]?)?"""  # noqa: RUF001
_LENGTH = rf"(?:{_FEET}|{_NUMBER}\s*(?:[cm]?m\b|[\"”])?)"
_AREA_UNIT = r"(?:[mм]\s?\^?\s?[2²]|㎡|qm|mq|sq\.?\s?(?:m|ft)|sf|ft[2²]|кв\.?\s?м)\.?"
_MEASURE = re.compile(
    rf"""(?:\b(?:area|fläche|a|s|f)\s*[:=]\s*)?{_NUMBER}\s*{_AREA_UNIT}(?!\w)
    | {_LENGTH}\s*[x×х]\s*{_LENGTH} | {_FEET} | \b\w+\s*=\s*[-+]?{_LENGTH}
    | \b\w{{2,4}}\.?\s*[+±]\s*\d+[.,]\d+""",  # noqa: RUF001
    re.IGNORECASE | re.VERBOSE,
)
_FIGURE = re.compile(rf"[-+±]\s*{_NUMBER}|\d+[.,]\d+|{_NUMBER}\s*(?:[cm]?m|%|°)|[\W_]*")
_ROOM_NUMBER = re.compile(r"\d{1,2}\.\d{2,3}")
_DIRECTION = re.compile(r"up|dn|down|auf|ab", re.IGNORECASE)


@dataclass(frozen=True)
class Label:
    """Lines of text that are read together."""

    text: str
    name: str
    centre: Point
    height: float
    origin: Origin

    @property
    def has_word(self) -> bool:
        return bool(re.search(r"[^\W\d_]{3}|\b[^\W\d_]{2}\b", self.name))


def could_name_a_room(text: Text) -> bool:
    name = tidy_name(text.text)
    return 0 < len(name) <= LONGEST_NAME and not _DIRECTION.fullmatch(name)


def tidy_name(text: str) -> str:
    """The lines on one line, without areas, sizes and levels."""
    lines: list[str] = []
    for line in text.splitlines():
        rest = " ".join(re.sub(r"[(\[]\s*[)\]]", "", _MEASURE.sub("", line)).split())
        rest = rest.strip(" ,;:-/")
        is_number = (
            len(text.strip().splitlines()) > 1 and not lines and _ROOM_NUMBER.fullmatch(rest)
        )
        if is_number or not _FIGURE.fullmatch(rest):
            lines.append(rest)
        if lines and line.strip(" ,;:-/") and _MEASURE.search(line):
            break  # what follows the area is the floor finish and the like
    while len(lines) > 1 and (len(lines) > 3 or len(" ".join(lines)) > LONGEST_NAME):
        lines.pop()
    return " ".join(lines)


def labels_of(texts: Sequence[Text]) -> list[Label]:
    """The labels that one room's texts make, the likeliest name first."""
    texts = list({(text.text, *np.round(text.centre, 1)): text for text in texts}.values())
    labels = [_label([texts[index] for index in stack]) for stack in _stacks(texts)]
    return sorted(
        (label for label in labels if label.name),
        key=lambda label: (-round(label.height * (1.5 if label.has_word else 1), 3), label.name),
    )


def _stacks(texts: Sequence[Text]) -> list[list[int]]:
    """Texts that stand one above the other."""
    if not texts:
        return []
    centres = np.array([text.centre for text in texts])
    reach = [text.height * (LINE_PITCH * _line_count(text) + _half_width(text)) for text in texts]
    pairs = [
        (one, other)
        for one, near in enumerate(KDTree(centres).query_ball_point(centres, reach))
        for other in near
        if _are_stacked(texts[one], texts[other])
    ]
    one, other = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    return [group.tolist() for group in members(components(len(texts), one, other))]


def _are_stacked(one: Text, other: Text) -> bool:
    along, up = _seen_from(one, other.centre)
    height = max(one.height, other.height)
    level = abs((one.rotation - other.rotation + 180) % 360 - 180) < 5
    close = abs(up) < height * LINE_PITCH * (_line_count(one) + _line_count(other)) / 2
    return level and close and abs(along) <= height * max(_half_width(one), _half_width(other))


def _label(stack: list[Text]) -> Label:
    top = stack[0]
    stack = sorted(stack, key=lambda text: -_seen_from(top, text.centre)[1])
    names = [text for text in stack if not text.role]
    if not names:
        return Label("", "", top.centre, 0.0, top.origin)
    main = max(names, key=lambda text: text.height)
    name = tidy_name("\n".join(text.text for text in names if text.height >= 0.75 * main.height))
    lines = (line.strip() for text in stack for line in text.text.splitlines())
    return Label("\n".join(filter(None, lines)), name, main.centre, main.height, main.origin)


def _seen_from(text: Text, point: Point) -> Point:
    """The point's place along the text's line and above it."""
    cos, sin = math.cos(math.radians(text.rotation)), math.sin(math.radians(text.rotation))
    x, y = point[0] - text.centre[0], point[1] - text.centre[1]
    return (x * cos + y * sin, y * cos - x * sin)


def _line_count(text: Text) -> int:
    return text.text.count("\n") + 1


def _half_width(text: Text) -> float:
    """In heights of a letter."""
    return 0.4 * max(map(len, text.text.split("\n")))
