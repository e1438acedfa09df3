"""Rows with their class and shares, as CSV or a workbook."""

import io
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from xlnb import limits
from xlnb.cells.table import Table
from xlnb.cells.values import fold, text_of
from xlnb.errors import FAILURE_PREFIX
from xlnb.files.csv_writing import csv_bytes, csv_columns, marked_for_excel
from xlnb.files.output import Output
from xlnb.model.matching import by_name
from xlnb.model.model import NaiveBayes
from xlnb.workbook.style import INK, column_width

_SAMPLED_ROWS = 200


class Predictions(NamedTuple):
    table: Table
    header: list[str]
    results: list[Any]  # the class, then each share
    failures: list[str]

    def csv(self, with_header: bool = True) -> bytes:
        stream = io.BytesIO()
        stream.write(csv_bytes([self.header] * with_header))
        stream.writelines(csv_columns([*self.table.cells, *self.results]))
        return stream.getvalue()

    def xlsx(self) -> bytes:
        from rustpy_xlsxwriter import Format, write_worksheet

        limits.require_at_most(
            limits.SHEET_ROWS - 1, self.table.size, "rows for a sheet", "Write a .csv file."
        )
        limits.require_at_most(
            limits.SHEET_COLUMNS, len(self.header), "columns for a sheet", "Write a .csv file."
        )
        rows = np.arange(self.table.size)
        columns = [self.table.sheet_cells(at, rows) for at in range(len(self.table.names))] + [
            column.tolist() for column in self.results
        ]
        longest = max(
            (len(cell) for column in columns for cell in column if isinstance(cell, str)), default=0
        )
        limits.require_at_most(
            limits.CELL_TEXT, longest, "characters in one cell", "Write a .csv file."
        )
        stream = io.BytesIO()
        write_worksheet(
            (dict(zip(self.header, row, strict=True)) for row in zip(*columns, strict=True)),
            stream,
            sheet_name="Predictions",
            freeze_row=1,
            autofilter=True,
            page_setup={"landscape": True, "fit_to_pages": (1, 0), "repeat_rows": (0, 0)},
            datetime_format="yyyy-mm-dd hh:mm",
            header_format=Format().set_bold().set_font_color("#FFFFFF").set_background_color(INK),
            column_widths=[
                column_width([name, *column[:_SAMPLED_ROWS]]) + 2
                for name, column in zip(self.header, columns, strict=True)
            ],
            column_formats={
                name: Format().set_num_format("0.0%")
                for name in self.header[1 - len(self.results) :]
            },
        )
        return stream.getvalue()


def predictions(model: NaiveBayes, table: Table) -> Predictions:
    """A row that fails gets its message in place of a class."""
    table = by_name(model, table)
    shares, failures = model.score(table)
    classes = np.array(model.classes, dtype=object)[model.decision.choose(shares)]
    for row, message in failures.items():
        classes[row] = FAILURE_PREFIX + message
    header: list[str] = []
    taken: set[str] = set()
    for name in (
        *table.names,
        f"Predicted {model.label}",
        *(f"P({text_of(value)})" for value in model.classes),
    ):
        while fold(name) in taken:
            name += " (2)"
        header.append(name)
        taken.add(fold(name))
    return Predictions(
        table, header, [classes, *shares.T], [failures[row] for row in sorted(failures)]
    )


def write_csv(pieces: Iterable[bytes], target: Output | None) -> None:
    if target:
        target.write(pieces)
    else:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()


def write_predictions(scored: Predictions, target: Output | None) -> list[str]:
    """To the target, or else to standard output. Returns the messages of the rows that failed."""
    if target and target.path.suffix.lower() == ".xlsx":
        target.write(scored.xlsx())
    else:
        content = scored.csv()
        write_csv([marked_for_excel(content) if target else content], target)
    return scored.failures
