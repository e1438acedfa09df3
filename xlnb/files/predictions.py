"""Rows with their class and shares, as CSV or a workbook."""

import io
from typing import Any, NamedTuple

import numpy as np

from xlnb import limits
from xlnb.cells.table import Table
from xlnb.cells.values import fold, text_of
from xlnb.errors import FAILURE_PREFIX
from xlnb.files.delimited import csv_bytes
from xlnb.files.sheet import as_objects
from xlnb.model.matching import by_name
from xlnb.model.model import NaiveBayes
from xlnb.workbook.style import INK, column_width

_SAMPLED_ROWS = 200


class Predictions(NamedTuple):
    header: list[str]
    columns: list[Any]
    class_count: int
    failures: list[str]

    def csv(self, with_header: bool = True) -> bytes:
        return csv_bytes([self.header] * with_header) + csv_bytes(zip(*self.columns, strict=True))

    def xlsx(self) -> bytes:
        from rustpy_xlsxwriter import Format, write_worksheet

        limits.require_at_most(limits.SHEET_ROWS - 1, len(self.columns[0]), "rows for a sheet", "Write a .csv file.")
        limits.require_at_most(limits.SHEET_COLUMNS, len(self.header), "columns for a sheet", "Write a .csv file.")
        longest = max((len(cell) for column in self.columns for cell in column if isinstance(cell, str)), default=0)
        limits.require_at_most(limits.CELL_TEXT, longest, "characters in one cell", "Write a .csv file.")
        stream = io.BytesIO()
        write_worksheet(
            (dict(zip(self.header, row, strict=True)) for row in zip(*self.columns, strict=True)),
            stream,
            sheet_name="Predictions",
            freeze_row=1,
            autofilter=True,
            datetime_format="yyyy-mm-dd hh:mm",
            header_format=Format().set_bold().set_font_color("#FFFFFF").set_background_color(INK),
            column_widths=[column_width([name, *column[:_SAMPLED_ROWS]]) + 2 for name, column in zip(self.header, self.columns, strict=True)],
            column_formats={name: Format().set_num_format("0.0%") for name in self.header[-self.class_count :]},
        )
        return stream.getvalue()


def predictions(model: NaiveBayes, table: Table, typed: bool = False) -> Predictions:
    """A row that fails gets its message in place of a class. `typed` turns number text into numbers."""
    table = by_name(model, table)
    shares, failures = model.score(table)
    classes = np.array(model.classes, dtype=object)[model.decision.choose(shares)]
    for row, message in failures.items():
        classes[row] = FAILURE_PREFIX + message
    header: list[str] = []
    taken: set[str] = set()
    for name in (*table.names, f"Predicted {model.label}", *(f"P({text_of(value)})" for value in model.classes)):
        while fold(name) in taken:
            name += " (2)"
        header.append(name)
        taken.add(fold(name))
    cells = [table.typed_cells(at) if typed else as_objects(column) for at, column in enumerate(table.cells)]
    return Predictions(header, [*cells, classes, *shares.T.tolist()], len(model.classes), [failures[row] for row in sorted(failures)])
