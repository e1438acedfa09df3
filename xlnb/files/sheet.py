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
from xlnb.types import Mask


@dataclass
class RawSheet:
    columns: list[Any]  # object arrays or Series, with None or NaN for an empty cell
    first_row: int = 1
    name: str = ""
    conventions: Conventions = USUAL
    # In a text file, a cell beyond the header means that its row has slipped.
    is_text: bool = False

    def filled(self) -> Mask:
        return np.array(
            [np.asarray(pd.notna(column)) for column in self.columns], dtype=bool, ndmin=2
        ).T

    def row(self, at: int) -> list[Any]:
        cells = (
            column.iloc[at] if isinstance(column, pd.Series) else column[at]
            for column in self.columns
        )
        return [None if pd.isna(cell) else cell for cell in cells]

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
