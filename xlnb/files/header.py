"""Which row of a sheet is the table's header."""

from collections.abc import Collection

import numpy as np

from xlnb.cells.values import fold, name_of, read_cell
from xlnb.errors import DataError
from xlnb.files.sheet import RawSheet
from xlnb.types import Ints


def find_header(sheet: RawSheet, rows: Ints, sizes: Ints, expected: Collection[str]) -> int:
    """One of the rows, which fill `sizes` cells each. It probably has one of the names expected."""
    # A title or a line of remarks fills fewer cells than the rows of the table do.
    usual = np.quantile(sizes, 0.75, method="higher")
    first_full = int(rows[(sizes >= max(usual - 1, min(usual, 2))).argmax()])
    fits = {
        row: (len(hits), min(size, usual - 1))
        for row, size in zip(rows.tolist(), sizes.tolist(), strict=True)
        if size > usual / 2
        and (hits := _places_of(expected, sheet, row))
        and (row <= first_full or not _is_data(sheet, row, hits))
    }
    if fits:
        return max(fits, key=fits.__getitem__)
    if sheet.is_text and _places_of(expected, sheet, rows[0]):
        return int(rows[0])  # a lone column, whose texts hold the separator
    cells = enumerate(sheet.row(first_full))
    if any(_recurs(sheet, first_full, at) for at, c in cells if isinstance(read_cell(c), str)):
        raise DataError(
            f"Row {sheet.number(first_full)} looks like data. Add a header row, or give the"
            " label as its header spells it."
        )
    return first_full


def _places_of(names: Collection[str], sheet: RawSheet, row: int) -> list[int]:
    return [at for at, cell in enumerate(sheet.row(row)) if fold(name_of(cell)) in names]


def _is_data(sheet: RawSheet, row: int, places: list[int]) -> bool:
    """Whether the cells sought are values: a column's number, or a class given as the label."""
    cells = sheet.row(row)
    return all(isinstance(read_cell(cells[at]), float) or _recurs(sheet, row, at) for at in places)


def _recurs(sheet: RawSheet, row: int, column: int) -> bool:
    """Whether the cell stands again in its column, other than in a copy of its row."""
    cells = sheet.row(row)
    others = np.flatnonzero(sheet.holds(column, cells[column]))[:5]
    return any(sheet.row(other) != cells for other in others)
