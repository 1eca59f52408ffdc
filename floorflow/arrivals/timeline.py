"""From a table's times and dates to the model's clock."""

import re
from datetime import date, timedelta
from itertools import pairwise

from floorflow.arrivals.headings import DATES, DAYS, TIME, clock_unit, key_of, seconds_in_unit
from floorflow.arrivals.moments import (
    NOT_A_TIME,
    TWO_PARTS,
    WEEKDAYS,
    Parts,
    date_of,
    parts_of,
    seconds_of_day,
    shown_day_first,
    start_text,
    three_part_seconds,
    two_part_seconds,
    weekday_of,
)
from floorflow.arrivals.table import Cell, Column, Table
from floorflow.arrivals.values import Values, as_text, is_length_of_time, is_number
from netcore.results.clock import DAY, WEEK

MAX_NUMBER = 1e9
"""A number this large is a Unix time or a packed date, not a time from the start of a run."""
_SERIAL_DATE = re.compile(r"(?:3[6-9]|4\d|5[0-4])\d{3}(?:[.,]\d+)?")
"""A spreadsheet's count of days, from 1998 to 2050."""
_SERIAL_FIX = "could be a spreadsheet's date that lost its format. Format the column as dates"
_NO_COLON = re.compile(r"([01]\d|2[0-4])\.?([0-5]\d)")
_MISSING = "gives no time. Fill it in, or remove the row."
_MIXED = "is not the kind of time that the first row has. Write every time in the same way."


class Timeline:
    def __init__(
        self, table: Table, values: Values, start: float, day_first: bool | None, weekly: bool
    ) -> None:
        self._table, self._values = table, values
        self._start, self._day_first, self._weekly = start % WEEK, day_first, weekly

    def take_times(self, heading: str | None) -> list[float]:
        """Each row's time in the model's unit."""
        column = self._take_time_column(heading)
        first = next(iter(column.distinct.values()))
        if clock_unit(column.heading) == 60:
            if days := self._table.take(DAYS):
                raise self._table.refuse(
                    f"'{column.heading}' has no hours, so it cannot go with '{days.heading}'. "
                    "Write times of day under Time, or rename the column of days."
                )
            per_unit = self._values.seconds_per_unit
            return column.converted(lambda cell: _minutes_and_seconds(cell) / per_unit)
        if TWO_PARTS.fullmatch(str(first)) and seconds_in_unit(column.heading) in (1, 60):
            raise column.refuse(
                0, "could be minutes and seconds or a time of day. Head it Time (mm:ss) or Time."
            )
        days = self._take_day_column(column, first)
        if days is None and _is_elapsed(first) and key_of(column.heading) not in DATES:
            unit = seconds_in_unit(column.heading)
            if unit is None and all(map(_is_serial_date, column.distinct.values())):
                raise column.refuse(
                    0, f"{_SERIAL_FIX}, or put the numbers' unit in the heading, as in Time (s)."
                )
            return column.converted(lambda cell: self._elapsed(cell, column, unit))
        if days is None:
            parts = column.converted(_parts)
            names = [day for day, _, _ in parts]
        else:
            parts = column.converted(_clock_beside_a_date)
            names = days.converted(_day)
        _check_zones(column, parts)
        clocks = [clock or 0.0 for _, clock, _ in parts]
        if names[0]:
            seconds = self._on_days(days or column, names, clocks)
        else:
            seconds = self._on_one_day(column, names, clocks)
        return self._from_time_0(column, seconds)

    def _take_time_column(self, heading: str | None) -> Column:
        table = self._table
        if heading:
            return table.take_named(heading)
        found = [column for column in table.untaken if key_of(column.heading) in TIME]
        found = found or [column for column in table.untaken if key_of(column.heading) in DATES]
        return table.take_only(found, f"Name the one with the times: `time: {found[0].heading}`.")

    def _take_day_column(self, times: Column, first: Cell) -> Column | None:
        elapsed = _is_elapsed(first)
        if not elapsed and _has_day(first):
            self._check_not_only_the_date(times, first)
            return None
        key = key_of(times.heading)
        if days := self._table.take([key.replace("time", "date"), f"{key}date", *DAYS]):
            return days
        for column in [] if elapsed else self._table.untaken:
            words = column.heading.lower()
            if re.search(r"(?<![a-z])date|(?<!up)date$", words) and not re.search(
                "birth|due", words
            ):
                raise self._table.refuse(
                    f"'{times.heading}' has no dates, and '{column.heading}' may hold them. If so, "
                    "head it Date; if not, give it a heading without that word."
                )
        return None

    def _check_not_only_the_date(self, times: Column, first: Cell) -> None:
        """A log with times of day under an unknown heading must not all arrive at midnight."""
        if key_of(times.heading) not in DATES or _parts(first)[1]:
            return
        for column in self._table.untaken:
            if re.fullmatch(r"\d\d?:\d\d(:\d\d)?( ?[ap]m)?", str(column.cells[0]).strip(), re.I):
                raise self._table.refuse(
                    f"'{times.heading}' has no times of day, and '{column.heading}' may hold them. "
                    f"If so, set `time: {column.heading}`; if not, head the dates Arrived."
                )

    def _elapsed(self, cell: Cell, column: Column, unit: float | None) -> float:
        per_unit = self._values.seconds_per_unit
        if not is_number(cell):
            if is_length_of_time(cell):
                return _not_negative(self._values.seconds(cell, column) / per_unit)
            raise ValueError(_MISSING if cell == "" else _MIXED if ":" in str(cell) else NOT_A_TIME)
        if isinstance(cell, str) and cell[0] == "0" and _NO_COLON.fullmatch(cell):
            raise ValueError(
                "could be a number or a time of day. Write it with no zero in front, or as 08:30."
            )
        number = self._values.number(cell, column) or 0.0
        if number >= MAX_NUMBER:
            raise ValueError(
                "is too large for a time since the start. Write dates as 2024-03-01 08:30."
            )
        return _not_negative(number if unit is None else number * unit / per_unit)

    def _on_one_day(self, column: Column, names: list[str], clocks: list[float]) -> list[float]:
        """This and `_on_days` give the seconds from the midnight before time 0."""
        if other := next(filter(None, names), None):
            raise column.refuse(names.index(other), _MIXED)
        for index, (before, after) in enumerate(pairwise(clocks), 1):
            if before - after > DAY / 2:
                raise column.refuse(
                    index,
                    "could be on the day of the row above or on the next. Add a Date column, "
                    "write 00:15 of the next day as 24:15, or sort the rows by time.",
                )
        return clocks

    def _on_days(self, column: Column, names: list[str], clocks: list[float]) -> list[float]:
        distinct = dict.fromkeys(names)
        day_first = shown_day_first(distinct) if self._day_first is None else self._day_first
        kind, numbers = _kind_of_day(names[0]), {}
        for name in distinct:
            try:
                if not name or _kind_of_day(name) != kind:
                    raise ValueError(_MIXED)
                numbers[name] = self._day_number(name, kind, day_first)
            except ValueError as error:
                raise column.refuse(names.index(name), str(error)) from None
        earliest = min(numbers, key=numbers.__getitem__)
        if kind == "date":
            self._check_weekday(column, names.index(earliest), date.fromordinal(numbers[earliest]))
        zero = 0 if kind == "weekday" else numbers[earliest]
        return [(numbers[n] - zero) * DAY + clock for n, clock in zip(names, clocks, strict=True)]

    def _day_number(self, name: str, kind: str, day_first: bool | None) -> int:
        if _is_serial_date(name):
            raise ValueError(f"{_SERIAL_FIX}.")
        if kind == "date":
            return date_of(name, day_first).toordinal()
        if kind == "weekday":
            return ((weekday_of(name) or 0) - int(self._start // DAY)) % 7
        return int(name)

    def _check_weekday(self, column: Column, index: int, first: date) -> None:
        weekday = int(self._start // DAY)
        if self._weekly and first.weekday() != weekday:
            raise column.refuse(
                index,
                f"is the earliest date and a {WEEKDAYS[first.weekday()]}, but the run starts on a "
                f"{WEEKDAYS[weekday]}, which would put weekly schedules on the wrong days. Set "
                f"`start: {start_text(first.weekday() * DAY + self._start % DAY)}` under `run`, or "
                f"add a row with a count of 0 on the {WEEKDAYS[weekday]} before.",
            )

    def _from_time_0(self, column: Column, seconds: list[float]) -> list[float]:
        zero, earliest = self._start % DAY, min(seconds)
        if earliest < zero:
            raise column.refuse(
                seconds.index(earliest),
                f"is before the run starts, at {start_text(self._start)}. Set "
                f"`start: {start_text(self._start - zero + earliest)}` under `run`, or remove "
                "the earlier rows.",
            )
        per_unit = self._values.seconds_per_unit
        return [(second - zero) / per_unit for second in seconds]


def _is_elapsed(cell: Cell) -> bool:
    return is_number(cell) or is_length_of_time(cell)


def _is_serial_date(cell: Cell) -> bool:
    return _SERIAL_DATE.fullmatch(as_text(cell)) is not None


def _has_day(cell: Cell) -> bool:
    try:
        return bool(_parts(cell)[0])
    except ValueError:
        return False  # refused later, with its row


def _not_negative(time: float) -> float:
    if time < 0:
        raise ValueError("is before time 0. Count the times from the start of the run.")
    return time


def _minutes_and_seconds(cell: Cell) -> float:
    if isinstance(cell, str) and cell.count(":") < 2:
        return two_part_seconds(cell, 60)
    return three_part_seconds(cell)


def _parts(cell: Cell) -> Parts:
    if cell == "":
        raise ValueError(_MISSING)
    return parts_of(as_text(cell) if isinstance(cell, float) else cell)


def _clock_beside_a_date(cell: Cell) -> Parts:
    if isinstance(cell, timedelta):
        return "", cell.total_seconds(), None
    if isinstance(cell, str) and (match := _NO_COLON.fullmatch(cell)):
        return "", seconds_of_day(f"{match[1]}:{match[2]}"), None
    parts = _parts(cell)
    if parts[0]:
        raise ValueError(
            "is not a time of day, though the table has a column of days. Write it as 08:30, or "
            "rename that column to make it an attribute."
        )
    return parts


def _day(cell: Cell) -> str:
    if cell == "" or not (day := _parts(cell)[0]):
        raise ValueError("gives no date. Every row needs its own.")
    return day


def _kind_of_day(name: str) -> str:
    if weekday_of(name) is not None:
        return "weekday"
    return "number" if name.isdecimal() and len(name) <= 3 else "date"


def _check_zones(column: Column, parts: list[Parts]) -> None:
    """Times are read as the wall clock showed them, which allows for summer time alone."""
    zones = {zone for _, _, zone in parts if zone is not None}
    if zones and max(zones) - min(zones) > 60:
        index = max([zone for _, _, zone in parts].index(z) for z in (min(zones), max(zones)))
        raise column.refuse(
            index, "is in another time zone than rows above it. Export every time in local time."
        )
