"""What the headings of columns mean."""

import keyword
import re
import unicodedata
from typing import NamedTuple

from netcore.model.units import TIME_UNITS, UNITS
from netcore.wiring.scope import ENTITY_FIELDS

ENTITY = ("entity", "entitytype", "type")
COUNT = ("count", "arrivals")
PRIORITY = ("priority",)
TIME = (
    *("time", "timestamp", "datetime", "dateandtime", "timeofday", "at"),
    *("arrival", "arrived", "arrives", "arrivedat", "arrivaltime", "arrivedtime", "timearrived"),
    *("timeofarrival", "arrivaldatetime", "arrivaldateandtime", "arrivaldttm", "arrivaltimestamp"),
)
DATES = ("arrivaldate", "dateofarrival", "datearrived", "arriveddate", "date")
DAYS = (*DATES, "day", "weekday")

_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_CLOCK_FORM = re.compile(r"[a-z]+(?::[a-z]+)+")
_TWO_PART_FORMS = {
    60.0: re.compile(r"(?:mm?|mins?|minutes):(?:ss?|secs?|seconds)"),
    3600.0: re.compile(r"(?:hh?|hrs?|hours):(?:mm?|mins?|minutes)"),
}
_DURATION_WORDS = frozenset(["time", "duration", "wait", "delay", "stay", "los", "service"])
_PLAINLY_UNITS = frozenset(
    ["sec", "secs", "seconds", "mins", "minutes", "hrs", "hours", "days", "weeks"]
)
_CALENDAR_WORDS = frozenset(["second", "minute", "hour", "day", "week"])
"""Outside brackets these say when, as in `Due day`, and not how long."""


class HeadingUnit(NamedTuple):
    word: str
    certain: bool
    """False for such as `Vitamin D`, `temp_min` and `Item(s)`."""

    @property
    def seconds(self) -> float:
        return UNITS[self.word].size


def key_of(heading: str) -> str:
    """The heading without case, spacing, punctuation, a remark in brackets or a time's unit."""
    words = _words(_BRACKETS.sub(" ", heading)) or _words(heading)
    if words and words[-1] in TIME_UNITS and "".join(words[:-1]) in TIME:
        words.pop()
    return "".join(words)


def seconds_in_unit(heading: str) -> float | None:
    """Of the unit in `Time (min)` or `arrival_s`."""
    words = _words(heading)
    if len(words) < 2 or ":" in heading or words[-2] == "of":  # not h:m:s, nor time of day
        return None
    return UNITS[words[-1]].size if words[-1] in TIME_UNITS else None


def clock_unit(heading: str) -> float | None:
    """The seconds in the 1 of `1:30`: 60 under `(mm:ss)` and 3,600 under `(h:mm)`."""
    for form in _CLOCK_FORM.findall(re.sub(r"[\[\]]", "", heading.lower().replace("[", " "))):
        for seconds, pattern in _TWO_PART_FORMS.items():
            if pattern.fullmatch(form):
                return seconds
    return None


def names_a_duration(heading: str) -> bool:
    return not _DURATION_WORDS.isdisjoint(_words(heading))


def attribute_unit(heading: str) -> HeadingUnit | None:
    """The time unit in `Duration (s)`, `stay_hours` or `Minutes late`, but not in a rate."""
    heading = heading.lower()
    for match in _BRACKETS.finditer(heading):
        if (word := match[1].strip(" .").removeprefix("in ")) in TIME_UNITS:
            is_plural = word == "s" and heading[: match.start()][-1:].isalpha()
            return HeadingUnit(word, not is_plural or names_a_duration(heading))
    words = _words(heading)
    if not words or "per" in words or re.search(r"/ ?[a-z]+\W*$|\w:\w|['\u2019]s$", heading):
        return None
    for word in (words[-1], words[0]):
        if word in _PLAINLY_UNITS:
            return HeadingUnit(word, True)
    if len(words) > 1 and words[-1] in TIME_UNITS and words[-1] not in _CALENDAR_WORDS:
        return HeadingUnit(words[-1], names_a_duration(heading))
    return None


def attribute_name(heading: str) -> str:
    """A name that can follow `entity.` in an expression."""
    name = "_".join(_words(heading)) or "column"
    name = "".join(letter for letter in name if f"x{letter}".isidentifier())
    if not name.isidentifier():
        name = f"column_{name}"
    return f"{name}_" if keyword.iskeyword(name) or name in ENTITY_FIELDS else name


def _words(heading: str) -> list[str]:
    letters = unicodedata.normalize("NFKC", heading).lower()
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split()
