"""A sheet's cells as read from any format, before the table in them has been found."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from xlnb.cells.reading import as_objects
from xlnb.cells.spelling import USUAL, Conventions
from xlnb.errors import FileError, XlnbError
from xlnb.types import Ints, Mask


@dataclass
class RawSheet:
    columns: list[Any]  # arrays of objects with None for an empty cell, or of Arrow text
    first_row: int = 1
    name: str = ""
    conventions: Conventions = USUAL
    # In a text file, a cell beyond the header means that its row has slipped.
    is_text: bool = False

    def filled(self) -> Mask:
        return np.array(
            [np.asarray(pd.notna(column)) for column in self.columns], dtype=bool, ndmin=2
        ).T

    def number(self, row: Any) -> int:
        """The row as the user sees it numbered."""
        return int(row) + self.first_row

    def row(self, at: int) -> list[Any]:
        cells = (column[at] for column in self.columns)
        return [None if pd.isna(cell) else cell for cell in cells]

    def cells(self, column: int, rows: Ints) -> Any:
        return as_objects(self.columns[column][rows])

    def holds(self, column: int, cell: object) -> Mask:
        same = self.columns[column] == cell
        return same if isinstance(same, np.ndarray) else same.to_numpy(bool, na_value=False)

    def grid(self) -> list[list[Any]]:
        return [list(row) for row in zip(*map(as_objects, self.columns), strict=True)]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Puts the file's name before whatever goes wrong with it."""
    try:
        yield
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror or error}.") from None
    except XlnbError as error:
        raise type(error)(f"{path}: {error}") from None
