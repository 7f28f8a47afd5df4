"""The rows of a delimited text file, or of a workbook's sheets, as text."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import date
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any
from warnings import catch_warnings
from xml.etree.ElementTree import ParseError

from cohortsim.course.archives import archive
from cohortsim.course.files import MAX_LINE_CHARACTERS, lines
from cohortsim.errors import InputError

WORKBOOKS, UNREADABLE = (".xlsx", ".xlsm"), (".xls", ".ods", ".numbers")
TABLES = (".csv", ".tsv", ".txt", *WORKBOOKS)
HEADER_WITHIN = 100

# Each row with its place.
Rows = Iterator[tuple[str, list[str]]]
# How much a row looks like the header.
Likeness = Callable[[list[str]], int]


def sheets(path: Path, likeness: Likeness, bare_tabs: bool) -> Iterator[Rows]:
    """Each sheet, from its likeliest header on. With `bare_tabs`, quotes between tabs are plain text."""
    if path.suffix.lower() in UNREADABLE:
        raise InputError(f"{path}: this kind of spreadsheet cannot be read; save it as .xlsx or CSV")
    if path.suffix.lower() in WORKBOOKS:
        yield from _workbook(path, likeness)
    else:
        yield _delimited(path, likeness, bare_tabs)


def _delimited(path: Path, likeness: Likeness, bare_tabs: bool) -> Rows:
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    text = lines(path)
    if not (head := list(islice(text, HEADER_WITHIN))):
        return

    def fit(choice: tuple[int, str]) -> int:
        return likeness(next(csv.reader([head[choice[0]]], delimiter=choice[1], skipinitialspace=True)))

    start, delimiter = max(((at, mark) for at in range(len(head)) for mark in ",;\t|"), key=fit)
    bare = bare_tabs and delimiter == "\t" and '"' not in head[start]
    rest = chain(head[start:], text)
    reader = partial(
        csv.reader,
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        # Only where the header is typed that way, because a program's indentation matters.
        skipinitialspace=f"{delimiter} " in head[start],
    )
    # Until the header is known to fit, the separator may be the wrong one, so only the rows are held to it.
    header, table, line = reader(rest), reader(rest, strict=True), start + 1
    try:
        for row in chain(islice(header, 1), table):
            yield f"{path}:{line}", row
            line = start + header.line_num + table.line_num + 1
    except csv.Error as error:
        cause = 'a quote is not closed; inside a quoted cell, write each " twice'
        raise InputError(f"{path}:{line}: {error if 'limit' in str(error) else cause}") from None


def _workbook(path: Path, likeness: Likeness) -> Iterator[Rows]:
    from openpyxl import load_workbook  # Slow to import, and most runs read no workbook.

    with archive(path):
        try:
            with (
                catch_warnings(action="ignore"),
                closing(load_workbook(path, read_only=True, data_only=True)) as book,
            ):
                shown = [_cells(path, sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
        except (KeyError, ValueError, TypeError, OSError, ParseError):
            raise InputError(f"{path}: damaged, or not really a workbook") from None
    for rows in filter(None, shown):
        start = max(range(min(len(rows), HEADER_WITHIN)), key=lambda at: likeness(rows[at][1]))
        yield iter(rows[start:])


def _cells(path: Path, sheet: Any) -> list[tuple[str, list[str]]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    rows = ([*map(_shown, row)] for row in sheet.iter_rows())
    return [(f"{path}[{sheet.title}]:{number}", row) for number, row in enumerate(rows, 1) if any(row)]


def _shown(cell: Any) -> str:
    """What the user sees in a cell."""
    value = cell.value
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        if cell.number_format.endswith("%"):
            return f"{value * 100:g}%"
        if value == int(value):
            return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return "" if value is None else re.sub(r"(_x000D_|\r)\n?", "\n", str(value))
