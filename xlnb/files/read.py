"""The one reader behind every command."""

import logging
from collections.abc import Collection, Iterator
from pathlib import Path

import pandas as pd

from xlnb.cells.table import Table
from xlnb.cells.values import fold
from xlnb.errors import DataError, FileError, listing
from xlnb.files.delimited import decode, read_delimited
from xlnb.files.locate import Located
from xlnb.files.sheet import RawSheet, reading
from xlnb.files.workbooks import Choice, area_of, cut_to, read_sheets

TEXT = (".csv", ".tsv", ".txt", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")

_WHOLE_FILE = Choice()
_log = logging.getLogger(__name__)


def sheets_of(path: Path, choice: Choice = _WHOLE_FILE) -> Iterator[RawSheet]:
    suffix = path.suffix.lower()
    if suffix in WORKBOOKS:
        yield from read_sheets(path.read_bytes(), choice)
    elif suffix not in TEXT:
        raise FileError(
            "Its type is not known. Give an xlsx, xlsm, xls, ods, csv, tsv or Parquet file."
        )
    elif choice.sheet or choice.table:
        raise FileError("A text file has no sheets or tables. Leave out --sheet and --table.")
    else:
        sheet = read_delimited(decode(path.read_bytes()))
        yield cut_to(sheet, area_of(choice.range)) if choice.range else sheet


def read_table(path: Path, expected: Collection[str] = (), choice: Choice = _WHOLE_FILE) -> Table:
    """`expected` are column names that help to find the right sheet and its header row."""
    with reading(path):
        if path.suffix.lower() in PARQUET:
            if choice != _WHOLE_FILE:
                raise FileError("A Parquet file has no sheets, ranges or tables.")
            return parquet_table(path)
        return _only_table(list(sheets_of(path, choice)), {fold(name.strip()) for name in expected})


def parquet_table(path: Path, row_groups: range | None = None) -> Table:
    import pyarrow
    import pyarrow.parquet

    try:
        with path.open("rb") as stream:
            file = pyarrow.parquet.ParquetFile(stream)
            frame: pd.DataFrame = (
                file.read() if row_groups is None else file.read_row_groups(row_groups)
            ).to_pandas()
    except pyarrow.ArrowException as error:
        raise FileError(f"It is damaged, or is not a Parquet file ({error}).") from None
    frame = frame.reset_index(drop=not any(frame.index.names))
    return Table.from_frame(frame.set_axis(pd.RangeIndex(1, len(frame) + 1)))


def _only_table(sheets: list[RawSheet], expected: set[str]) -> Table:
    found: dict[str, Located] = {}
    for sheet in sheets:
        try:
            found[sheet.name] = Located(sheet, expected)
        except DataError:
            # A cover sheet need not hold a table, but the one with the columns sought must.
            cells = {fold(str(cell)) for column in sheet.columns for cell in column[:40]}
            if len(sheets) == 1 or len(cells & expected) > len(expected) / 2:
                raise
    if not found:
        raise DataError("It holds no table.")
    matches = {name: sum(map(located.table.has, expected)) for name, located in found.items()}
    best = [name for name, count in matches.items() if count == max(matches.values())]
    if len(best) > 1:
        raise DataError(f"Several sheets hold a table: {listing(best)}. Choose one with --sheet.")
    for remark in found[best[0]].left_out:
        _log.warning(remark)
    return found[best[0]].table
