"""Finding the table in a sheet: past titles, gaps, notes and totals."""

import re
from collections.abc import Collection
from itertools import pairwise

import numpy as np

from xlnb.cells import spelling
from xlnb.cells.grids import is_empty, is_empty_row
from xlnb.cells.reading import as_objects
from xlnb.cells.table import Table, column_names
from xlnb.cells.values import is_missing, name_of, normal_form, read_cell, tidy
from xlnb.errors import DataError, quote
from xlnb.files.header import find_header
from xlnb.files.sheet import RawSheet
from xlnb.types import Ints, Mask

_HEADER_WITHIN = 40
_SAMPLED_CELLS = 20_000
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|average:?", re.IGNORECASE)
_MARKDOWN_FENCE = "```"
_CHOOSE_ONE = "Choose one with --range or --table."


class Located:
    """`expected` holds folded names, of which the header probably has one."""

    def __init__(self, sheet: RawSheet, expected: Collection[str] = ()) -> None:
        self._sheet = sheet
        self._filled: Mask = sheet.filled()
        self.left_out: list[str] = []
        rows = np.flatnonzero(self._filled.any(axis=1))
        if not len(rows):
            raise DataError("There are no cells to read.")
        top = rows[:_HEADER_WITHIN]
        self.header_row = find_header(sheet, top, self._filled[top].sum(axis=1), expected)
        self._header_cells = sheet.row(self.header_row)
        self._named = np.array([not is_empty(cell) for cell in self._header_cells])
        rows = self._without_footer(self._without_gaps_or_repeats(rows[rows > self.header_row]))
        if len(rows) > 2 and self._holds_units(rows[0], rows[1:_HEADER_WITHIN]):
            self._leave_out(rows[0])
            rows = rows[1:]
        if not len(rows):
            raise DataError("The table needs a header row and at least one row below it.")
        self._require_one_table(rows)
        self.table = self._table(rows, self._data_columns(rows))

    def _without_gaps_or_repeats(self, rows: Ints) -> Ints:
        """Drops rows of spaces, and a header that stands again where files were joined."""
        first = int(self._named.argmax())
        marks = [
            self._sheet.holds(first, cell) for cell in (self._header_cells[first], " ", "\xa0")
        ]
        suspects = rows[np.logical_or.reduce(marks)[rows]].tolist()
        repeats = [
            row
            for row in suspects
            if self._named.sum() > 1 and self._sheet.row(row) == self._header_cells
        ]
        for row in repeats:
            if not self._filled[row - 1].any():
                raise DataError(
                    f"A second table starts at row {self._sheet.number(row)}. {_CHOOSE_ONE}"
                )
        return np.setdiff1d(
            rows, repeats + [row for row in suspects if is_empty_row(self._sheet.row(row))], True
        ).astype(np.intp)

    def _without_footer(self, rows: Ints) -> Ints:
        end = len(rows)
        lone = self._filled[rows].sum(axis=1) == 1
        while end and lone[end - 1] and self._named.sum() > 1:
            end -= 1
        # Lone cells at the end are notes if a gap sets them off, and otherwise sparse rows.
        gaps = np.flatnonzero(np.diff(rows[end - 1 :]) > 1) if end else rows[:0]
        end = end + int(gaps[0]) if len(gaps) else len(rows)
        if end and self._sheet.row(rows[end - 1])[0] == _MARKDOWN_FENCE:
            end -= 1
        if end > 1 and self._is_total(rows[:end]):
            end -= 1
        for row in rows[end:][:5]:
            self._leave_out(row)
        return rows[:end]

    def _leave_out(self, row: int) -> None:
        first = quote(name_of(next(cell for cell in self._sheet.row(row) if cell is not None)))
        self.left_out.append(
            f"Row {self._sheet.number(row)} ({first}) is no part of the table, and is left out."
        )

    def _holds_units(self, row: int, below: Ints) -> bool:
        """Whether the row has only words, such as kg, and has them only above numbers."""
        cells = {at: read_cell(cell) for at, cell in enumerate(self._sheet.row(row))}
        words = {at: cell for at, cell in cells.items() if not is_missing(cell)}
        return (
            self._named.sum() > 1
            and bool(words)
            and all(isinstance(w, str) and self._are_numbers(at, below) for at, w in words.items())
        )

    def _are_numbers(self, column: int, rows: Ints) -> bool:
        values = [v for v in map(read_cell, self._sheet.cells(column, rows)) if not is_missing(v)]
        return len(values) > 1 and not any(isinstance(value, str | bool) for value in values)

    def _is_total(self, rows: Ints) -> bool:
        at = int(self._filled[rows[-1]].argmax())
        first, *rest = self._sheet.row(rows[-1])[at:]
        return (
            bool(_TOTAL.fullmatch(name_of(first)))
            and self._sheet.holds(at, first)[rows].sum() == 1
            and not any(isinstance(read_cell(cell), str) for cell in rest)
        )

    def _require_one_table(self, rows: Ints) -> None:
        named = np.flatnonzero(self._named)
        for left, right in pairwise(named):
            if right - left > 1 and not self._filled[rows, left + 1 : right].any():
                sides = [
                    self._filled[rows][:, side].any(axis=1)
                    for side in (named[named <= left], named[named >= right])
                ]
                if (sides[0] != sides[1]).any() and min(
                    (named <= left).sum(), (named >= right).sum()
                ) > 1:
                    raise DataError(
                        f"Two tables stand side by side, from column {right + 1}. {_CHOOSE_ONE}"
                    )
        gaps = np.flatnonzero(np.diff(rows) > 1) + 1
        for start, end in pairwise([*gaps[:20].tolist(), len(rows)]):
            if end - start > 1 and self._starts_table(rows[:start][-200:], rows[start:end][:200]):
                raise DataError(
                    f"A second table starts at row {self._sheet.number(rows[start])}. {_CHOOSE_ONE}"
                )

    def _starts_table(self, above: Ints, below: Ints) -> bool:
        """Whether rows after a gap open with a header of their own, perhaps under a title."""
        below = below[1:] if self._filled[below[0]].sum() == 1 < self._named.sum() else below
        words = {at: cell for at, cell in enumerate(self._sheet.row(below[0])) if cell is not None}
        if len(words) < 2 or not all(isinstance(read_cell(cell), str) for cell in words.values()):
            return False
        seen = {
            at: [read_cell(cell) for cell in self._sheet.cells(at, above) if cell is not None]
            for at in words
        }
        is_new = all(
            read_cell(cell) not in seen[at] and cell not in self._sheet.cells(at, below[1:])
            for at, cell in words.items()
        )
        was_not_text = any(
            values and not any(isinstance(v, str) for v in values) for values in seen.values()
        )
        was_repeating = any(len(set(values)) * 2 <= len(values) for values in seen.values())
        return is_new and (was_not_text or was_repeating)

    def _data_columns(self, rows: Ints) -> list[int]:
        columns = []
        last_named = np.flatnonzero(self._named)[-1]
        for at, count in enumerate(self._filled[rows].sum(axis=0).tolist()):
            if count and at > last_named and self._sheet.is_text:
                row = self._sheet.number(rows[self._filled[rows, at].argmax()])
                raise DataError(
                    f"Row {row} has more cells than the header. Put quotes round text that holds"
                    " the separator, or name the column."
                )
            if self._named[at] or count > len(rows) / 2:
                columns.append(at)
            elif count:
                self.left_out.append("A column with no header and few cells is left out.")
        return columns

    def _table(self, rows: Ints, columns: list[int]) -> Table:
        # Rows with no gap among them need no copy.
        chosen = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows
        cells = [self._sheet.columns[at][chosen] for at in columns]
        numbers = rows + self._sheet.first_row
        names = column_names(self._header_cells[at] for at in columns)
        # What one column shows, such as a decimal comma, holds for any other that cannot tell.
        sampled = {
            cell
            for column in cells
            for cell in as_objects(column[:: len(rows) * len(cells) // _SAMPLED_CELLS + 1])
            if isinstance(cell, str)
        }
        shown = spelling.conventions_shown(normal_form(tidy(text)) for text in sampled)
        if shown >= spelling.DECIMAL_MARKS:
            shown -= spelling.DECIMAL_MARKS
        conventions = spelling.settle(shown, self._sheet.conventions)
        return Table(names, cells, len(rows), lambda row: f"row {numbers[row]}", conventions)
