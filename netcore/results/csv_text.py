"""Rows as CSV that a spreadsheet opens safely."""

import csv
import io
import math
from collections.abc import Iterable


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """NaN is left blank, and no name is taken for a formula."""
    if isinstance(value, str):
        return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
    return None if isinstance(value, float) and math.isnan(value) else value
