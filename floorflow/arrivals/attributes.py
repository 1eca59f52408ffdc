"""From the cells of a column to the values of an attribute."""

import re
from datetime import time, timedelta
from functools import cached_property
from typing import NoReturn

from floorflow.arrivals.headings import (
    attribute_name,
    attribute_unit,
    clock_unit,
    names_a_duration,
)
from floorflow.arrivals.moments import TWO_PARTS, three_part_seconds, two_part_seconds
from floorflow.arrivals.table import Cell, Column
from floorflow.arrivals.values import Values, as_text, is_length_of_time, is_number
from netcore.engine.clock import Fault

_CODE = re.compile(r"0\d.*|\d+[eE]\d+|\d{16,}")
"""Such as 007, bay 12E3, or a barcode with more digits than a float holds."""
_LABEL = re.compile(r"\d+[a-z]", re.I)
"""Such as 3d, which is a ward or three days."""
_THREE_PARTS = re.compile(r"\d{1,4}:[0-5]\d:[0-5]\d(?:[.,]\d+)?")


class Unsettled(str):
    """A cell that could be either of two numbers: good as text, and refused as a number.

    Only the run shows how a model uses an attribute, and most columns of a log go unused.
    """

    complaint = ""
    place = ""

    def _refuse(self, *_: object) -> NoReturn:
        raise Fault(f"{self.place}: '{self}' {self.complaint}")

    __float__ = __neg__ = __pos__ = __abs__ = __round__ = __floor__ = __ceil__ = _refuse
    __sub__ = __rsub__ = __truediv__ = __rtruediv__ = __pow__ = __rpow__ = _refuse
    __mul__ = __rmul__ = __floordiv__ = __rfloordiv__ = __add__ = __radd__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = _refuse  # as text, 9:00 would be more than 12:00


class AttributeColumn:
    def __init__(self, column: Column, values: Values) -> None:
        self._column, self._values = column, values
        self._unit = attribute_unit(column.heading)
        self._clock = clock_unit(column.heading)
        self._is_timed = bool(self._clock or (self._unit and self._unit.certain))

    def read(self) -> list[float | str]:
        values = self._column.converted(self._value)
        for index, value in enumerate(values):
            if isinstance(value, Unsettled) and not value.place:
                value.place = self._column.place_of(index)
        return values

    def _value(self, cell: Cell) -> float | str:
        text = as_text(cell)
        if isinstance(cell, float) or (
            is_number(text) and (self._is_timed or not _CODE.fullmatch(text))
        ):
            return self._number(cell)
        if text.endswith("%") and is_number(share := text[:-1].strip()):
            return (self._values.number(share, self._column) or 0.0) / 100
        if TWO_PARTS.fullmatch(text):
            return self._two_parts(text)
        if _has_three_parts(cell):
            return self._three_parts(cell)
        if is_length_of_time(cell) and (self._labels_are_times or not _LABEL.fullmatch(text)):
            return self._in_model_unit(self._values.seconds(cell, self._column))
        return text

    def _number(self, cell: Cell) -> float | str:
        number, unit = self._values.number(cell, self._column) or 0.0, self._unit
        if self._clock and number:
            return _unsettled(cell, "has no colon, unlike its heading. Write it as 5:00 or 5 min.")
        if unit is None or unit.seconds == self._values.seconds_per_unit:
            return number
        if unit.certain:
            return self._in_model_unit(number * unit.seconds)
        return _unsettled(
            cell,
            f"could be a time in {unit.word} or a plain number. Put the unit in brackets after a "
            f"space, as in Work ({unit.word}), or end the heading with another word.",
        )

    def _two_parts(self, text: str) -> float | str:
        if self._clock:
            return self._in_model_unit(two_part_seconds(text, self._clock))
        stem = re.sub(r" ?[(\[].*", "", self._column.heading)
        short, long = f"{stem} (mm:ss)", f"{stem} (h:mm)"
        return _unsettled(
            text,
            f"could be minutes and seconds or hours and minutes. Head the column '{short}' and "
            f"use entity.{attribute_name(short)}, or '{long}' and entity.{attribute_name(long)}.",
        )

    def _three_parts(self, cell: Cell) -> float | str:
        if self._clock == 60 and self._all_whole_minutes:
            return _unsettled(
                cell,
                "could be minutes and seconds that a spreadsheet took for hours and minutes. "
                "Write 3 min 25 s as 0:03:25, or put (h:mm:ss) in the heading if it is right.",
            )
        return self._in_model_unit(three_part_seconds(cell))

    def _in_model_unit(self, seconds: float) -> float:
        return seconds / self._values.seconds_per_unit

    @cached_property
    def _all_whole_minutes(self) -> bool:
        cells = filter(_has_three_parts, self._column.distinct.values())
        return all(three_part_seconds(cell) % 60 == 0 for cell in cells)

    @cached_property
    def _labels_are_times(self) -> bool:
        """Ward 3d is three days only if the heading or the cells beside it suggest times."""
        if self._is_timed or names_a_duration(self._column.heading):
            return True
        cells = [cell for cell in self._column.distinct.values() if cell != ""]
        lengths = [str(cell) for cell in cells if is_length_of_time(cell) or _has_three_parts(cell)]
        if not all(map(_LABEL.fullmatch, lengths)):
            return True
        others = len(cells) - len(lengths) - sum(map(is_number, cells))
        return others < len(lengths) and not any(map(str.isupper, lengths))


def _unsettled(cell: Cell, complaint: str) -> Unsettled:
    text = Unsettled(as_text(cell))
    text.complaint = complaint
    return text


def _has_three_parts(cell: Cell) -> bool:
    return isinstance(cell, time | timedelta) or bool(_THREE_PARTS.fullmatch(str(cell)))
