"""Reading the length in a scale label, such as `scale 10 m` or `scale 32'-10"`."""

import re
from functools import lru_cache

from .units import UNITS, metres_per

LONGEST_LABEL = 60
"""Characters. More is a note."""

_WORD = (
    "(?:scale(?: ?(?:bar|line))?|ma(?:ß|ss)stab|[eé]chelle|escala|scala|schaal|skala"
    "|масштаб|比例尺)"
)
_GAP = r"[\s:=-]*"
_LABEL = re.compile(rf"{_WORD}{_GAP}(\.?\d.*)|(\.?\d.*?){_GAP}{_WORD}", re.IGNORECASE)
_UNIT = r"([^\W\d]+|['\"])\.?"
_LENGTH = re.compile(rf"([\d.,' ]*\d){_GAP}{_UNIT}")
_FEET_AND_INCHES = re.compile(
    rf"(\d+){_GAP}{_UNIT}{_GAP}(\d+(?:\.\d+)?)(?:[ -](\d+)/([1-9]\d*))?{_GAP}(?:{_UNIT})?"
)
_DECIMAL = re.compile(r"\d{0,9}(?:[.,]\d+)?")
_GROUPED = re.compile(r"([1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})?)(?:(?!\2)[.,](\d+))?")
_PLAIN_MARKS = str.maketrans("_\u2019\u2032\u201d\u2033\u2013", " ''\"\"-")


def is_scale_word(name: str) -> bool:
    return bool(re.fullmatch(_WORD, name, re.IGNORECASE))


@lru_cache(maxsize=1024)
def stated_length(wording: str) -> str:
    """What follows or precedes the word for scale, if it starts with a number."""
    plain = " ".join(wording.translate(_PLAIN_MARKS).replace("''", '"').split())
    match = _LABEL.fullmatch(plain) if len(plain) <= LONGEST_LABEL else None
    return (match[1] or match[2]) if match else ""


def is_ratio(length: str) -> bool:
    """Is it a scale on paper, such as `1:100` or `1/4" = 1'`?"""
    return bool(re.search(r"[:=]|^1 ?[/ -] ?\d+(?![\d ]*[^\W\d])", length))


def metres_in(length: str) -> tuple[float, ...]:
    """Each way to read a length: none if it is unreadable, and two for `1,500 m`."""
    readings = []
    if match := _LENGTH.fullmatch(length):
        readings = [number * (metres_per(match[2]) or 0) for number in _numbers(match[1])]
    if match := _FEET_AND_INCHES.fullmatch(length):
        feet, foot, inches, above, below, inch = match.groups()
        if (metres_per(foot), metres_per(inch or "in")) == (UNITS["ft"], UNITS["in"]):
            fraction = int(above) / int(below) if above else 0
            readings = [(12 * int(feet) + float(inches) + fraction) * UNITS["in"]]
    return tuple(filter(None, readings))


def _numbers(digits: str) -> list[float]:
    """A comma or a point before three digits marks decimals or thousands, by country."""
    numbers = [float(digits.replace(",", "."))] if _DECIMAL.fullmatch(digits) else []
    if match := _GROUPED.fullmatch(digits):
        numbers.append(float(f"{match[1].replace(match[2], '')}.{match[3] or 0}"))
    return numbers
