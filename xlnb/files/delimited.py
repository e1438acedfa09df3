"""Reading and writing CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from itertools import islice
from typing import Any

import pandas as pd

from xlnb import limits
from xlnb.cells import spelling
from xlnb.cells.reading import as_objects
from xlnb.errors import FileError
from xlnb.files.sheet import RawSheet

_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 200_000
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
# Rows far down a file may be this much wider than the first ones before it is refused.
_SPARE_COLUMNS = 2


def decode(content: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_delimited(text: str) -> RawSheet:
    from clevercsv import Detector

    if "\0" in text:
        raise FileError("It is not a text file. If it is a workbook, give it its true extension.")
    lines = list(islice(io.StringIO(text[:_SAMPLE_CHARACTERS], newline=None), _SAMPLE_LINES))
    if not "".join(lines).strip():
        raise FileError("It is empty.")
    dialect = Detector().detect(
        "".join(line[:2000].rstrip("\n") + "\n" for line in lines),
        delimiters=[",", ";", "\t", "|"],
        method="consistency",
    )
    delimiter = (dialect and dialect.delimiter) or ","
    width = max(line.count(delimiter) for line in lines) + 1
    limits.require_at_most(limits.COLUMNS, width, "columns", "Choose fewer.")
    try:
        frame = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=delimiter,
            header=None,
            names=range(width + _SPARE_COLUMNS),
            dtype=object,
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        cause = str(error).strip().removeprefix("Error tokenizing data. C error: ")
        raise FileError(f"A quote is left open, or a row has too many cells ({cause}).") from None
    # Semicolons usually come with decimal commas, so there nothing is assumed.
    conventions = frozenset() if delimiter == ";" else spelling.USUAL
    if re.search(r"'[-=+@]", text):
        frame = frame.apply(lambda cells: cells.str.replace(r"^'(?=[-=+@])", "", regex=True))
    columns = [as_objects(frame[at]) for at in frame]
    return RawSheet(columns, conventions=conventions, is_text=True)


def _csv_cell(cell: Any) -> Any:
    if isinstance(cell, str):
        # An apostrophe stops a spreadsheet from running the text as a formula. Reading drops it.
        is_formula = (
            cell.startswith(_FORMULA_START) and len(cell) > 1 and not spelling.readings(cell)
        )
        return f"'{cell}" if is_formula else cell
    if isinstance(cell, float):
        return "" if cell != cell else float.__repr__(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, datetime) and cell.time() == time():
        return date.isoformat(cell)
    return cell


def _csv_column(cells: Sequence[Any]) -> Iterable[Any]:
    """Plain numbers and plain text need no change, which is quicker to tell of a whole column."""
    if spelling.are_plain_numbers([cell for cell in cells if cell is not None]):
        return cells
    if set(map(type, cells)) <= {str, type(None)} and all(
        _csv_cell(cell) is cell for cell in set(cells)
    ):
        return cells
    return map(_csv_cell, cells)


def _written(rows: Iterable[Iterable[Any]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\r\n").writerows(rows)
    return stream.getvalue().encode(errors="replace")


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    return _written(map(_csv_cell, row) for row in rows)


def csv_columns(columns: Iterable[Sequence[Any]]) -> bytes:
    return _written(zip(*map(_csv_column, columns), strict=True))


def marked_for_excel(content: bytes) -> bytes:
    """Excel takes a CSV file for UTF-8 only if it starts with a byte order mark."""
    return content if content.isascii() else "\ufeff".encode() + content
