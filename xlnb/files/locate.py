"""Finding the table in a sheet: past titles, gaps, notes and totals."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any

import numpy as np

from xlnb.cells import spelling
from xlnb.cells.grids import is_empty, is_empty_row
from xlnb.cells.table import Table, column_names
from xlnb.cells.values import fold, is_missing, name_of, normal_form, read_cell, tidy
from xlnb.errors import DataError, quote
from xlnb.files.sheet import RawSheet
from xlnb.types import Ints, Mask

_HEADER_WITHIN = 40
_SAMPLED_CELLS = 20_000
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|average:?", re.IGNORECASE)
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
        self.header_row = self._find_header(rows[:_HEADER_WITHIN], expected)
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

    def _number(self, row: Any) -> int:
        return int(row) + self._sheet.first_row

    def _find_header(self, rows: Ints, expected: Collection[str]) -> int:
        sizes = self._filled[rows].sum(axis=1)
        # A title or a line of remarks fills fewer cells than the rows of the table do.
        usual = np.quantile(sizes, 0.75, method="higher")
        first_full = int(rows[(sizes >= max(usual - 1, min(usual, 2))).argmax()])
        fits = {
            row: (len(hits), min(self._filled[row].sum(), usual - 1))
            for row in rows[sizes > usual / 2].tolist()
            if (hits := self._places_of(expected, row))
            and (row <= first_full or not self._is_data(row, hits))
        }
        if fits:
            return max(fits, key=fits.__getitem__)
        if self._sheet.is_text and self._places_of(expected, rows[0]):
            return int(rows[0])  # a lone column, whose texts hold the separator
        cells = enumerate(self._sheet.row(first_full))
        if any(self._recurs(first_full, at) for at, c in cells if isinstance(read_cell(c), str)):
            raise DataError(
                f"Row {self._number(first_full)} looks like data. Add a header row, or give the"
                " label as its header spells it."
            )
        return first_full

    def _places_of(self, names: Collection[str], row: int) -> list[int]:
        return [at for at, cell in enumerate(self._sheet.row(row)) if fold(name_of(cell)) in names]

    def _is_data(self, row: int, places: list[int]) -> bool:
        """Whether the cells sought are values: a column's number, or a class given as the label."""
        cells = self._sheet.row(row)
        return all(
            isinstance(read_cell(cells[at]), float) or self._recurs(row, at) for at in places
        )

    def _recurs(self, row: int, column: int) -> bool:
        """Whether the cell stands again in its column, other than in a copy of its row."""
        cells = self._sheet.row(row)
        others = np.flatnonzero(self._sheet.columns[column] == cells[column])[:5]
        return any(self._sheet.row(other) != cells for other in others)

    def _without_gaps_or_repeats(self, rows: Ints) -> Ints:
        """Drops rows of spaces, and a header that stands again where files were joined."""
        first = int(self._named.argmax())
        cells = self._sheet.columns[first][rows]
        suspects = rows[
            (cells == self._header_cells[first]) | (cells == " ") | (cells == "\xa0")
        ].tolist()
        repeats = [
            row
            for row in suspects
            if self._named.sum() > 1 and self._sheet.row(row) == self._header_cells
        ]
        for row in repeats:
            if not self._filled[row - 1].any():
                raise DataError(f"A second table starts at row {self._number(row)}. {_CHOOSE_ONE}")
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
        if end > 1 and self._is_total(rows[:end]):
            end -= 1
        for row in rows[end:][:5]:
            self._leave_out(row)
        return rows[:end]

    def _leave_out(self, row: int) -> None:
        first = quote(name_of(next(cell for cell in self._sheet.row(row) if cell is not None)))
        self.left_out.append(
            f"Row {self._number(row)} ({first}) is no part of the table, and is left out."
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
        values = [v for v in map(read_cell, self._sheet.columns[column][rows]) if not is_missing(v)]
        return len(values) > 1 and not any(isinstance(value, str | bool) for value in values)

    def _is_total(self, rows: Ints) -> bool:
        at = int(self._filled[rows[-1]].argmax())
        cells = self._sheet.columns[at][rows]
        rest = [read_cell(cell) for cell in self._sheet.row(rows[-1])[at + 1 :]]
        return (
            bool(_TOTAL.fullmatch(name_of(cells[-1])))
            and (cells == cells[-1]).sum() == 1
            and not any(isinstance(v, str) for v in rest)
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
                    f"A second table starts at row {self._number(rows[start])}. {_CHOOSE_ONE}"
                )

    def _starts_table(self, above: Ints, below: Ints) -> bool:
        """Whether rows after a gap open with a header of their own, perhaps under a title."""
        below = below[1:] if self._filled[below[0]].sum() == 1 < self._named.sum() else below
        words = {at: cell for at, cell in enumerate(self._sheet.row(below[0])) if cell is not None}
        if len(words) < 2 or not all(isinstance(read_cell(cell), str) for cell in words.values()):
            return False
        seen = {
            at: [read_cell(cell) for cell in self._sheet.columns[at][above] if cell is not None]
            for at in words
        }
        is_new = all(
            read_cell(cell) not in seen[at] and cell not in self._sheet.columns[at][below[1:]]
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
                row = self._number(rows[self._filled[rows, at].argmax()])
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
        cells = [self._sheet.columns[at][rows] for at in columns]
        numbers = rows + self._sheet.first_row
        names = column_names(self._header_cells[at] for at in columns)
        # What one column shows, such as a decimal comma, holds for any other that cannot tell.
        sampled = {
            cell
            for column in cells
            for cell in column[:: len(rows) * len(cells) // _SAMPLED_CELLS + 1]
            if isinstance(cell, str)
        }
        shown = spelling.conventions_shown(normal_form(tidy(text)) for text in sampled)
        if shown >= spelling.DECIMAL_MARKS:
            shown -= spelling.DECIMAL_MARKS
        conventions = spelling.settle(shown, self._sheet.conventions)
        return Table(names, cells, len(rows), lambda row: f"row {numbers[row]}", conventions)
