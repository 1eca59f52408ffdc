"""Dates and times of day as exports write them.

Each ValueError here completes a sentence that begins with the cell.
"""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

from floorflow.arrivals.table import Cell
from netcore.results.clock import WEEK, clock_text

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_CLOCK = (
    r"(?P<h>\d{1,4})(?::(?P<m>\d\d)(?::(?P<s>\d\d(?:[.,]\d+)?))?|(?= ?[ap]\.?m))"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
)
_CLOCK_ALONE = re.compile(_CLOCK, re.I)
_MOMENT = re.compile(
    rf"(?:(?P<day>.{{2,40}}?)(?:,? (?:at )?|(?<=\d)T))??(?P<clock>{_CLOCK})"
    r" ?(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?",
    re.I,
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|((?:19|20)\d\d)(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(?:[a-z]+,? )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)", re.I)
TWO_PARTS = re.compile(r"(\d{1,6}):([0-5]\d(?:[.,]\d+)?)")
_SERIAL_ZERO = datetime(1899, 12, 31)
NOT_A_TIME = (
    "is not a time. Write a number, a quantity such as 90 s, a time of day such as 08:30, or a "
    "date and time such as 2024-03-01 08:30."
)

Parts = tuple[str, float | None, int | None]
"""A day as written, the seconds into it, and the minutes ahead of UTC."""


def parts_of(cell: Cell) -> Parts:
    if isinstance(cell, datetime):
        if cell.year <= 1900:  # how a spreadsheet holds 25:30
            return "", (cell - _SERIAL_ZERO).total_seconds(), None
        cell = cell.isoformat()
    text = str(cell)
    if match := _MOMENT.fullmatch(text):
        day, clock, zone = match.group("day", "clock", "zone")
        if zone and not day and zone[0] == "-":  # a slot such as 08:00-09:00
            raise ValueError(NOT_A_TIME)
        return day or "", seconds_of_day(clock), _minutes_ahead(zone) if zone else None
    return text, None, None


@lru_cache(maxsize=100_000)
def seconds_of_day(text: str) -> float:
    """Hours past 24 run on into later days."""
    match = _CLOCK_ALONE.fullmatch(text)
    if not match:
        raise ValueError(NOT_A_TIME)
    hours, minutes = int(match["h"]), int(match["m"] or 0)
    seconds = float((match["s"] or "0").replace(",", "."))
    if minutes >= 60 or seconds >= 60 or (match["half"] and hours > 12):
        raise ValueError("is not a time of day. Write it as 14:30, 14:30:15 or 2:30 PM.")
    if match["half"]:
        hours = hours % 12 + (12 if match["half"] in "pP" else 0)
    return hours * 3600 + minutes * 60 + seconds


def two_part_seconds(text: str, unit: float) -> float:
    """Of `03:25`, whose first part counts units of so many seconds."""
    match = TWO_PARTS.fullmatch(text)
    if not match:
        raise ValueError("is not written as its heading says. Write it as 03:25.")
    return int(match[1]) * unit + float(match[2].replace(",", ".")) * unit / 60


def three_part_seconds(cell: Cell) -> float:
    """Of `1:30:00`, or a workbook's time or duration."""
    return cell.total_seconds() if isinstance(cell, timedelta) else seconds_of_day(str(cell))


def _minutes_ahead(zone: str) -> int:
    if zone[0] not in "+-":
        return 0
    return int(f"{zone[0]}1") * (int(zone[1:3]) * 60 + int(zone[3:].lstrip(":") or 0))


def start_text(seconds: float) -> str:
    """As `run.start` takes it, from the seconds since the start of Monday."""
    return clock_text(seconds % WEEK, weekday=True)[: -len(":00")]


def weekday_of(text: str) -> int | None:
    return _position(text.rstrip("."), WEEKDAYS)


def shown_day_first(days: Iterable[str]) -> bool | None:
    """Whether the day comes before the month, going by the first date with a number over 12."""
    for match in filter(None, map(_YEAR_LAST.fullmatch, days)):
        if _could_be_year_first(match):
            continue
        if (int(match[1]) > 12) != (int(match[3]) > 12):
            return int(match[1]) > 12
    return None


def date_of(text: str, day_first: bool | None) -> date:
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = map(int, filter(None, match.groups()))
    elif match := _YEAR_LAST.fullmatch(text):
        day, month, year = int(match[1]), int(match[3]), _year(match[4])
        if day_first is None and (day != month or _could_be_year_first(match)):
            raise ValueError(
                "could have the day or the month first. Set `day_first: true` or "
                "`day_first: false` on the table, or write dates as 2024-03-01."
            )
        if not day_first:
            day, month = month, day
    else:
        year, month, day = _in_words(text)
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(
            f"is not a date: it reads as day {day} of month {month}. Write every date in the "
            "same order, and check `day_first`."
        ) from None


def _could_be_year_first(match: re.Match[str]) -> bool:
    return match[2] == "-" and len(match[4]) == 2


def _in_words(text: str) -> tuple[int, int, int]:
    """Of `1 March 2024`, `01-MAR-24` or `Friday, March 1st, 2024`."""
    words = re.findall(r"[^\W\d_]+", text)
    months = [month for word in words if (month := _position(word, _MONTHS)) is not None]
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 2 and len(numbers[0]) == 4:
        numbers.reverse()
    if (
        len(months) != 1
        or len(numbers) != 2
        or len(numbers[0]) > 2
        or len(numbers[1]) not in (2, 4)
    ):
        raise ValueError(NOT_A_TIME)
    return _year(numbers[1]), months[0] + 1, int(numbers[0])


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 69 else 1900)


def _position(word: str, names: tuple[str, ...]) -> int | None:
    found = (n for n, name in enumerate(names) if len(word) >= 3 and name.startswith(word.title()))
    return next(found, None)
