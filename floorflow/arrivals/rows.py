"""Telling a table's headings and data from the titles, totals and notes round them."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from floorflow.arrivals.headings import DATES, TIME, key_of
from floorflow.arrivals.table import Cell, Row, Table, tidied
from netcore.errors import InputError
from netcore.names import suggestion

HEADING_DEPTH = 100
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 30_000_000

_TOTAL_WORD = r"(?:(?:grand |sub ?-?)?totals?|sum|summe|gesamt|totaal|totale|average)"
_TOTAL = re.compile(rf"{_TOTAL_WORD} ?[:.]?", re.I)
_SUMMARY = re.compile(rf"(?:.* )?{_TOTAL_WORD}\b.*", re.I)
_NOTE = re.compile(
    r"(?:#|\*|[-=_`]{3}|\(?\d+ (?:rows?|records?)\b"
    r"|(?:generated|printed|exported|created|report|source|notes?|page|end of)\b).*",
    re.I,
)
_DATA = re.compile(r"\d+[-/.:]\d")


class Heading(NamedTuple):
    merit: tuple[int, bool, int]
    index: int  # type: ignore[assignment]
    time_column: int


def find_heading(rows: Sequence[Row], time: str | None) -> Heading | None:
    """The fullest row with a time's heading. A title such as `Date: | 1 March` has fewer."""
    found = []
    for index, row in enumerate(rows):
        texts = [cell if isinstance(cell, str) else "0.0" for cell in row[: MAX_COLUMNS + 1]]
        keys = [key_of(text[:200]) for text in texts]
        times = [n for n, key in enumerate(keys) if (key == key_of(time) if time else key in TIME)]
        dates = [] if time else [n for n, key in enumerate(keys) if key in DATES]
        if times or dates:
            words = sum(bool(key) and not key.isdigit() for key in keys)
            merit = words - sum(bool(_DATA.search(text)) for text in texts), bool(times), -index
            found.append(Heading(merit, index, (times or dates)[0]))
    return max(found, default=None)


def no_heading(place: str, rows: Sequence[Row], time: str | None) -> InputError:
    filled = [[str(cell)[:40].strip() for cell in row if tidied(cell) != ""] for row in rows]
    if not any(filled):
        return InputError(f"{place} is empty. It needs a heading `time` with times under it.")
    wordiest = max(filled, key=lambda row: (sum(cell[:1].isalpha() for cell in row), len(row)))
    if time:
        return InputError(f"{place}: No column is headed '{time}'. {suggestion(time, wordiest)}")
    return InputError(
        f"{place}: No column is headed time, arrival or arrived in the first {HEADING_DEPTH} rows. "
        f"Add a row of headings, or say which column it is with `time:`. Found: "
        f"{', '.join(wordiest[:12])}."
    )


def table_of(place: str, rows: Iterator[Row], time: str | None, delimiter: str | None) -> Table:
    top = list(islice(rows, HEADING_DEPTH))
    found = find_heading(top, time)
    if found is None:
        raise no_heading(place, top, time)
    headings = [" ".join(str(cell).split()) for cell in top[found.index]]
    width = max(n for n, heading in enumerate(headings) if heading) + 1
    if width > MAX_COLUMNS:
        raise InputError(f"{place} has more than {MAX_COLUMNS:,} columns. Export fewer.")
    limit = min(MAX_ROWS, MAX_CELLS // width)
    numbers, kept = [], []
    for number, row in enumerate(chain(top[found.index + 1 :], rows), found.index + 2):
        if len(row) != width:
            row = _fitted(row, width, delimiter, f"{place}, row {number}")
        if not _is_aside(row, found.time_column, headings):
            numbers.append(number)
            kept.append(row)
            if len(kept) > limit:
                raise InputError(
                    f"{place} has more than {limit:,} rows of {width} columns. Export less."
                )
    table = Table(place, found.index + 1, numbers, delimiter == "," and width > 1)
    if not kept:
        raise table.refuse("There are no rows under these headings. Add the arrivals.")
    for index, heading in enumerate(headings):
        if heading:
            table.add(heading, list(map(itemgetter(index), kept)))
    return table


def _fitted(row: Row, width: int, delimiter: str | None, place: str) -> Row:
    """A cell past the headings is a side note in a workbook, but a split value in CSV."""
    overflows = any(tidied(cell) != "" for cell in row[width:])
    if delimiter and overflows and not _NOTE.fullmatch(str(row[0]).strip()):
        raise InputError(
            f"{place}: '{delimiter.join(map(str, row))[:80]}' has more cells than the {width} "
            f"headings. Add a heading, or put quotes round a value that holds {delimiter!r}."
        )
    return (*row[:width], *[""] * (width - len(row)))


def _is_aside(row: Row, time_column: int, headings: list[str]) -> bool:
    """Whether it is blank, a total, a note, or the headings again at the top of a page."""
    when = row[time_column]
    if not isinstance(when, str) or (when[-1:].isdigit() and when[0].isdigit()):
        return time_column > 0 and _is_total(row[0] or row[time_column - 1])
    when = str(tidied(when))
    filled = [str(cell) for cell in map(tidied, row) if cell != ""]
    if not filled or when == headings[time_column] or _is_total(filled[0]):
        return True
    if _SUMMARY.fullmatch(when) or _NOTE.fullmatch(when):
        return not when.startswith("#") or when[1:2] == " "  # not #REF! or ####
    if when:
        return False
    return bool(_SUMMARY.fullmatch(filled[0]) or _NOTE.fullmatch(filled[0])) and len(filled) == 1


def _is_total(cell: Cell) -> bool:
    return isinstance(cell, str) and _TOTAL.fullmatch(cell.strip()) is not None
