"""A table as columns of cells, each of which can say where it came from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from functools import cached_property
from typing import TypeVar

from floorflow.arrivals.headings import key_of
from netcore.errors import InputError
from netcore.names import folded, suggestion

Cell = str | float | datetime | time | timedelta
"""An empty cell is the empty text."""
Row = Sequence[Cell]
T = TypeVar("T")

UNSAVED_FORMULA = "=..."
_EMPTY = frozenset(["NULL", "null", "N/A", "n/a", "#N/A", "NaN", "nan", "-", "\u2013", "\u2014"])
_NARROW = {0x200B: "", **{code + 0xFEE0: chr(code) for code in range(ord("+"), ord(":") + 1)}}
"""Drops zero-width spaces, and makes full-width digits and their punctuation ordinary."""
_FAULTS: dict[Cell, str] = {
    **dict.fromkeys(
        ["#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"],
        "is a formula's error. Mend the formula, or empty the cell.",
    ),
    UNSAVED_FORMULA: "is a formula with no stored value. Open the file in a spreadsheet program "
    "and save it.",
}


def tidied(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    text = " ".join((cell if cell.isascii() else cell.translate(_NARROW)).split())
    if text.startswith('="') and text.endswith('"'):  # how exports keep Excel off 007
        return text[2:-1]
    return "" if text in _EMPTY else text


@dataclass(eq=False)
class Column:
    table: "Table"
    heading: str
    cells: Row

    @cached_property
    def distinct(self) -> dict[Cell, Cell]:
        """Each cell as written and tidied, in order of first appearance."""
        return {cell: tidied(cell) for cell in dict.fromkeys(self.cells)}

    def converted(self, convert: Callable[[Cell], T]) -> list[T]:
        """Every cell's value. `convert` raises ValueError with the rest of a sentence about it."""
        values = {}
        try:
            for written, cell in self.distinct.items():
                if cell in _FAULTS:
                    raise ValueError(_FAULTS[cell])
                values[written] = convert(cell)
        except ValueError as error:
            raise self.refuse(self.cells.index(written), str(error)) from None
        return list(map(values.__getitem__, self.cells))

    def refuse(self, index: int, complaint: str) -> InputError:
        shown = str(self.cells[index]).strip()
        subject = f"'{shown[:60]}'" if shown else "The empty cell"
        return InputError(f"{self.place_of(index)}: {subject} {complaint}")

    def place_of(self, index: int) -> str:
        return f"{self.table.place}, row {self.table.rows[index]}, column '{self.heading}'"


@dataclass(eq=False)
class Table:
    place: str
    """The file, and the sheet if it has any."""
    heading_row: int
    rows: Sequence[int]
    """Each row's number, as a spreadsheet program shows it."""
    comma_separated: bool
    columns: list[Column] = field(default_factory=list)
    untaken: list[Column] = field(default_factory=list)

    def add(self, heading: str, cells: Row) -> None:
        self.columns.append(Column(self, heading, cells))
        self.untaken.append(self.columns[-1])

    def take(self, keys: Iterable[str]) -> Column | None:
        """The column with the first of these headings that is there."""
        for key in keys:
            if found := [column for column in self.untaken if key_of(column.heading) == key]:
                return self.take_only(found, "Rename one.")
        return None

    def take_named(self, name: str) -> Column:
        exact = [column for column in self.untaken if folded(column.heading) == folded(name)]
        if column := self.take_only(exact, "Rename one.") if exact else self.take([key_of(name)]):
            return column
        others = suggestion(name, [column.heading for column in self.untaken])
        raise self.refuse(f"No column is headed '{name}'. {others}")

    def take_only(self, found: Sequence[Column], fix: str) -> Column:
        if len(found) > 1:
            raise self.refuse(
                f"Either '{found[0].heading}' or '{found[1].heading}' could be the column meant. "
                + fix
            )
        self.untaken.remove(found[0])
        return found[0]

    def refuse(self, message: str) -> InputError:
        return InputError(f"{self.place}, row {self.heading_row}: {message}")
