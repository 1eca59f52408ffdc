"""From a CSV file or a workbook to its table."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from floorflow.arrivals.rows import HEADING_DEPTH, MAX_ROWS, find_heading, no_heading, table_of
from floorflow.arrivals.table import UNSAVED_FORMULA, Cell, Row, Table
from netcore.errors import InputError
from netcore.names import matching, suggestion

MAX_BYTES = 250_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
_DELIMITERS = ",;\t|"
_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers")


def read_table(path: Path, *, sheet: str | None, time: str | None, encoding: str | None) -> Table:
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"{path}: {suffix} files cannot be read. Save it as XLSX or CSV.")
    try:
        _check_size(path, path.stat().st_size, MAX_BYTES)
        if suffix in (".xlsx", ".xlsm"):
            return _read_workbook(path, sheet, time)
        if sheet is not None:
            raise InputError(f"{path} is not a workbook, so it has no sheets. Remove `sheet`.")
        return _read_csv(path, time, encoding)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror or error}. Check the table's name and folder."
        ) from None


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{path} holds {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB. "
            "Export fewer rows or columns."
        )


def _read_csv(path: Path, time: str | None, encoding: str | None) -> Table:
    try:
        text = path.read_text(encoding=encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"{path}: '{encoding}' is not an encoding. Try cp1252.") from None
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding or 'UTF-8'} text. Save it as CSV UTF-8, or give its "
            "encoding: `encoding: cp1252` for Excel's plain CSV in Western languages, "
            "`encoding: utf-16` for its Unicode Text."
        ) from None
    if text.count("\n") > MAX_ROWS + HEADING_DEPTH:
        raise InputError(f"{path} has more than {MAX_ROWS:,} rows. Export a shorter period.")
    top = text[:1_000_000].split("\n")[:HEADING_DEPTH]
    tops = {delimiter: _leniently(top, delimiter) for delimiter in _DELIMITERS}
    found = {d: heading for d, rows in tops.items() if (heading := find_heading(rows, time))}
    if not found:
        raise no_heading(str(path), [row for rows in tops.values() for row in rows], time)
    delimiter = max(found, key=lambda d: found[d].merit)
    width = len(tops[delimiter][found[delimiter].index])
    # With one column, a comma can only be part of a value.
    rows = _csv_rows(path, text, delimiter if width > 1 else "\x1f")
    return table_of(str(path), rows, time, delimiter)


def _leniently(lines: list[str], delimiter: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):
        rows.extend(
            csv.reader((f"{n}\n" for n in lines), delimiter=delimiter, skipinitialspace=True)
        )
    return rows


def _csv_rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    # Strictness catches a quote that swallows later rows, but would refuse a space after one.
    text = re.sub(rf'" +(?=[{delimiter}\n]|\Z)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    done = 0
    try:
        for row in reader:
            yield tuple(row)
            done += 1
    except csv.Error as error:
        raise InputError(
            f"{path}, row {done + 1}: Cannot split the row into cells ({error}). Close each "
            'quote, and write a quote within quotes as "".'
        ) from None


def _read_workbook(path: Path, wanted: str | None, time: str | None) -> Table:
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(m.file_size for m in archive.infolist()), MAX_UNPACKED_BYTES)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            with closing(_open(path, stored=True)) as book:
                sheet = _choose_sheet(path, book.worksheets, wanted, time)
                with closing(_open(path, stored=False)) as formulas:
                    rows = _sheet_rows(formulas[sheet.title], sheet)
                    return table_of(f"{path}, sheet '{sheet.title}'", rows, time, None)
    except (zipfile.BadZipFile, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). Open it in a spreadsheet program and "
            "save it as XLSX, with no password."
        ) from None


def _open(path: Path, *, stored: bool) -> Any:
    import openpyxl

    return openpyxl.load_workbook(path, read_only=True, data_only=stored, keep_links=False)


def _choose_sheet(path: Path, sheets: list[Any], wanted: str | None, time: str | None) -> Any:
    by_title = {sheet.title: sheet for sheet in sheets}
    if wanted is not None:
        if titles := matching(wanted, by_title):
            sheets = [by_title[title] for title in titles]
        else:
            raise InputError(f"{path} has no sheet '{wanted}'. {suggestion(wanted, by_title)}")
    else:
        sheets = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    tops = {s.title: list(islice(_sheet_rows(s, s), HEADING_DEPTH)) for s in sheets}
    titles = [title for title, rows in tops.items() if find_heading(rows, time)]
    if not titles:
        raise no_heading(str(path), [row for rows in tops.values() for row in rows], time)
    if len(titles) > 1:
        raise InputError(
            f"{path} has arrivals on several sheets: {', '.join(titles)}. "
            f"Name one, as in `sheet: {titles[0]}`."
        )
    return by_title[titles[0]]


def _sheet_rows(sheet: Any, stored: Any) -> Iterator[Row]:
    """Only a sheet with formulas is gone through twice, the second time for their values."""
    sheet.reset_dimensions()  # many exporters state them wrongly
    stored_rows, passed = stored.iter_rows(), 0
    for number, cells in enumerate(sheet.iter_rows()):
        if all(cell.data_type != "f" for cell in cells):
            yield tuple(map(_value, cells))
            continue
        results, passed = next(islice(stored_rows, number - passed, None)), number + 1
        yield tuple(
            UNSAVED_FORMULA
            if cell.data_type == "f" and result.value is None and result.data_type == "n"
            else _value(result)
            for cell, result in zip(cells, results, strict=True)
        )


def _value(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, int):
        return float(value)
    return "" if value is None else value
