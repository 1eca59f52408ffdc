"""Numbers and lengths of time, with either decimal mark."""

import math
import re
from collections.abc import Iterable
from datetime import timedelta
from functools import cache

from floorflow.arrivals.table import Cell, Column, Table
from netcore.model.units import TIME_UNITS, UNITS

_OTHER = {".": ",", ",": "."}
_NUMBER = {
    mark: re.compile(
        rf"[-+\u2212]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '\u2019]\d{{3}})+)(?:[{mark}]\d+)?"
        rf"|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in _OTHER.items()
}
_PLAIN = {
    mark: str.maketrans({mark: ".", "\u2212": "-", **dict.fromkeys(f"{other} '\u2019")})
    for mark, other in _OTHER.items()
}
_TWO_WAYS = re.compile(r"[-+\u2212]?[1-9]\d{0,2}([.,])\d{3}")
_TERM = rf"([\d.,]+) ?({'|'.join(sorted(TIME_UNITS, key=len, reverse=True))})(?![a-z]) ?"
_QUANTITY = re.compile(f"(?:{_TERM})+", re.I)


def as_text(cell: Cell) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def is_number(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, float)
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def is_length_of_time(cell: Cell) -> bool:
    return isinstance(cell, timedelta) or (
        isinstance(cell, str) and bool(_QUANTITY.fullmatch(cell))
    )


class Values:
    """Reads cells, settling 1.234 and 1,234 by the other numbers in the table."""

    def __init__(self, table: Table, seconds_per_unit: float) -> None:
        self.seconds_per_unit = seconds_per_unit
        self._table = table
        self._marks_in = cache(lambda column: _decimal_marks(column.distinct.values()))
        self._mark_of = cache(self._decimal_mark)

    def number(self, cell: Cell, column: Column) -> float | None:
        if isinstance(cell, float):
            return cell
        if cell == "":
            return None
        text = str(cell)
        if _TWO_WAYS.fullmatch(text):
            mark = self._mark_of(column)
            if mark is None:
                raise ValueError(
                    f"could be {text.replace(',', '.')} or {re.sub('[.,]', '', text)}, and the "
                    "table does not show which mark is the decimal one. Leave out thousands "
                    f"separators, or write one more decimal: {text}0."
                )
        else:
            mark = "." if _NUMBER["."].fullmatch(text) else "," if is_number(text) else None
        if mark is None or not math.isfinite(number := float(text.translate(_PLAIN[mark]))):
            raise ValueError("is not a number. Write one, such as 2.")
        return number

    def seconds(self, cell: Cell, column: Column) -> float:
        """Of a duration, or a quantity such as `1 h 30 min`."""
        if isinstance(cell, timedelta):
            return cell.total_seconds()
        terms = re.findall(_TERM, str(cell).lower())
        return sum((self.number(n, column) or 0.0) * UNITS[unit].size for n, unit in terms)

    def _decimal_mark(self, column: Column) -> str | None:
        marks = self._marks_in(column) or set().union(*map(self._marks_in, self._table.columns))
        if len(marks) == 1:
            return next(iter(marks))
        has_comma = any("," in str(cell) for cell in column.distinct.values())
        return "." if self._table.comma_separated and not has_comma else None


def _decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """Those of the numbers that can be read in only one way."""
    marks = set()
    for cell in cells:
        if isinstance(cell, str) and ("." in cell or "," in cell):
            text = cell.rstrip(" %abcdefghijklmnopqrstuvwxyz")
            fitting = [mark for mark, number in _NUMBER.items() if number.fullmatch(text)]
            if len(fitting) == 1:
                marks.add(fitting[0])
    return marks
