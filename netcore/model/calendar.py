"""Weekdays and times of day, as seconds from the start of Monday."""

import re

from netcore.results.clock import DAY, WEEK

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CLOCK = r"(\d\d?):([0-5]\d)"
_DASH = r"\s*(?:-|\u2013|\bto\b)\s*"


def seconds_into_week(text: str) -> float:
    """Of `08:30`, which is on Monday, or of `Sat 08:30`."""
    match moments(text):
        case [moment], _:
            return moment
    raise ValueError(f"Give one weekday, as in Sat 08:30, not '{text}'.")


def is_clock_time(text: str) -> bool:
    return re.fullmatch(rf"[A-Za-z ,\u2013-]*{_CLOCK}", text.strip()) is not None


def names_a_day(text: str) -> bool:
    words = re.findall(r"[A-Za-z]{2,}", text.lower())
    return any(day.startswith(word) for word in words for day in _DAYS)


def moments(text: str) -> tuple[list[float], float]:
    """When `08:30` or `Mon-Fri 08:30` falls within its period, and that period: a day or a week."""
    match = re.fullmatch(rf"(\D*){_CLOCK}", text.strip())
    if not match:
        raise ValueError(f"Write a time of day as 08:30 or Sat 08:30, not '{text}'.")
    of_day = _of_day(match[2], match[3])
    if not match[1].strip():
        return [of_day], DAY
    return [day * DAY + of_day for day in _days(match[1])], WEEK


def spans(text: str) -> list[tuple[float, float]]:
    """The starts and ends in a week of `22:00-06:00`, `Mon-Fri 08:00-16:00` or `Sat, Sun`."""
    match = re.fullmatch(rf"(\D*)(?:{_CLOCK}{_DASH}{_CLOCK})?", text.strip())
    if not match or not text.strip():
        raise ValueError(f"Write hours as 08:00-16:00 or Mon-Fri 08:00-16:00, not '{text}'.")
    start, end = (_of_day(*match.group(n, n + 1)) if match[n] else 0.0 for n in (2, 4))
    length = (end - start) % DAY or DAY
    days = _days(match[1]) if match[1].strip() else range(7)
    return [(day * DAY + start, day * DAY + start + length) for day in days]


def _of_day(hours: str, minutes: str) -> float:
    seconds = int(hours) * 3600.0 + int(minutes) * 60.0
    if seconds > DAY:
        raise ValueError(f"{hours}:{minutes} is not a time of day; the latest is 24:00.")
    return seconds


def _days(text: str) -> list[int]:
    days: list[int] = []
    for part in filter(str.strip, text.split(",")):
        ends = [_day(word) for word in re.split(_DASH, part.strip())]
        days += [(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)]
    return days


def _day(word: str) -> int:
    for number, name in enumerate(_DAYS):
        if len(word) >= 2 and name.startswith(word.lower()):
            return number
    raise ValueError(f"'{word}' is not a weekday. Write Mon, Tue, Wed, Thu, Fri, Sat or Sun.")
