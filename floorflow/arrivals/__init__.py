"""A Source's arrivals, from a CSV or XLSX file."""

from collections.abc import Iterable
from itertools import repeat
from operator import itemgetter
from pathlib import Path

from floorflow.arrivals.attributes import AttributeColumn
from floorflow.arrivals.files import read_table
from floorflow.arrivals.headings import COUNT, ENTITY, PRIORITY, attribute_name
from floorflow.arrivals.table import Cell, Table
from floorflow.arrivals.timeline import Timeline
from floorflow.arrivals.values import Values, as_text
from netcore.model.arrivals import Arrival

__all__ = ["read_arrivals"]

MAX_COUNT = 1_000_000


def read_arrivals(
    path: Path,
    *,
    seconds_per_unit: float,
    clock_start: float,
    sheet: str | None = None,
    time: str | None = None,
    entity: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    weekly: bool = True,
) -> tuple[Arrival, ...]:
    """The file's arrivals in order of time, which is in the model's unit.

    `clock_start` is the seconds from the start of Monday to time 0. A dated table must begin on
    that weekday, unless `weekly` is false, which says that nothing in the model goes by weekday.
    """
    table = read_table(path, sheet=sheet, time=time, encoding=encoding)
    values = Values(table, seconds_per_unit)
    times = Timeline(table, values, clock_start, day_first, weekly).take_times(time)
    kinds = table.take_named(entity) if entity else table.take(ENTITY)
    counts, priorities = table.take(COUNT), table.take(PRIORITY)
    arrivals = map(
        Arrival,
        times,
        kinds.converted(lambda cell: as_text(cell) or None) if kinds else repeat(None),
        counts.converted(lambda cell: _count(values.number(cell, counts))) if counts else repeat(1),
        priorities.converted(lambda cell: values.number(cell, priorities))
        if priorities
        else repeat(None),
        _attributes(table, values),
    )
    return tuple(sorted((arrival for arrival in arrivals if arrival.count), key=itemgetter(0)))


def _count(number: float | None) -> int:
    if number is None:
        return 1
    if not (0 <= number <= MAX_COUNT and number.is_integer()):
        raise ValueError(f"is not a count. Write a whole number from 0 to {MAX_COUNT:,}.")
    return int(number)


def _attributes(table: Table, values: Values) -> Iterable[dict[str, float | str]]:
    rows: list[dict[str, float | str]] = [{} for _ in table.rows]
    headings: dict[str, Cell] = {}
    for column in table.untaken:
        name = attribute_name(column.heading)
        if name in headings:
            raise table.refuse(
                f"The columns '{headings[name]}' and '{column.heading}' would both be the "
                f"attribute {name}. Rename one."
            )
        headings[name] = column.heading
        for attributes, value in zip(rows, AttributeColumn(column, values).read(), strict=True):
            if value != "":
                attributes[name] = value
    return rows
