"""What the headings of columns mean."""

import keyword
import re
import unicodedata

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
