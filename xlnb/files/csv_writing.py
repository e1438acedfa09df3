"""Writing CSV in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from xlnb.cells import spelling
from xlnb.cells.arrow_text import is_arrow_text, plain_numbers_in
from xlnb.cells.reading import as_objects

_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
_ROWS_AT_ONCE = 20_000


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


def _written(rows: Iterable[Iterable[Any]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\r\n").writerows(rows)
    return stream.getvalue().encode(errors="replace")


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    return _written(map(_csv_cell, row) for row in rows)


def _texts(cells: Any) -> pa.Array:
    if isinstance(cells, np.ndarray) and cells.dtype == float:
        return pa.array(cells, from_pandas=True).cast(pa.string())
    if is_arrow_text(cells):
        texts = pd.Series(cells, copy=False)
        suspects = texts[texts.str.startswith(_FORMULA_START, na=False)]
        if plain_numbers_in(suspects).all():
            return pa.array(texts)
    spelled = map(_csv_cell, as_objects(cells))
    encoded = [None if cell is None else str(cell).encode(errors="replace") for cell in spelled]
    return pa.array(encoded, pa.string())


def csv_columns(columns: list[Any]) -> Iterator[bytes]:
    """The rows of these arrays, a run at a time."""
    unquoted = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
    for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
        texts = [_texts(cells[start : start + _ROWS_AT_ONCE]) for cells in columns]
        stream = io.BytesIO()
        try:
            pyarrow.csv.write_csv(pa.table(texts, names=[""] * len(texts)), stream, unquoted)
        except pa.ArrowInvalid:
            # Some cell needs quotes. Arrow is far quicker, but would quote every cell.
            yield _written(zip(*(each.to_pylist() for each in texts), strict=True))
        else:
            yield stream.getvalue().replace(b"\n", b"\r\n")


def marked_for_excel(content: bytes) -> bytes:
    """Excel takes a CSV file for UTF-8 only if it starts with a byte order mark."""
    return content if content.isascii() else "\ufeff".encode() + content
