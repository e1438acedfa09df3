"""Matching the rows to be scored with the model's columns: by header, or else by position."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from xlnb.cells.grids import without_empty_tail
from xlnb.cells.rows import OneRow
from xlnb.cells.table import Table, column_names
from xlnb.cells.values import fold, name_of
from xlnb.errors import DataError, listing
from xlnb.model.kinds.category import Category
from xlnb.model.model import NaiveBayes
from xlnb.types import RawGrid


class Matched(NamedTuple):
    table: Table
    has_header: bool


def match_rows(model: NaiveBayes, grid: RawGrid) -> Matched:
    grid = without_empty_tail(grid) or grid[:1]
    if is_header(model, grid[0]):
        return Matched(by_name(model, Table.from_rows(column_names(grid[0]), grid[1:], 2)), True)
    names = list(layout_for(model, len(grid[0])))
    return Matched(Table.from_rows(names, grid, 1, model.conventions), False)


def match_one_row(model: NaiveBayes, grid: RawGrid) -> OneRow:
    grid = without_empty_tail(grid) or grid[:1]
    has_header = is_header(model, grid[0])
    if len(grid) != 1 + has_header:
        raise DataError(f"Give one row, with or without its header, not {len(grid) - has_header}.")
    if not has_header:
        return OneRow(grid[0], layout_for(model, len(grid[0])), model.conventions)
    return OneRow(
        grid[1], places_by_name(model, tuple(column_names(grid[0]))), model.conventions, "row 2"
    )


@lru_cache(maxsize=32)
def places_by_name(model: NaiveBayes, names: tuple[str, ...]) -> dict[str, int]:
    header = Table(list(names), [], 0, str)
    if missing := [name for name in model.inputs if not header.has(name)]:
        raise DataError(
            f"The rows have no column named {listing(missing)}. Add it, blank if unknown, or check"
            " the header's spelling."
        )
    return {name: header.place(name) for name in model.inputs}


def by_name(model: NaiveBayes, table: Table) -> Table:
    places_by_name(model, tuple(table.names))
    return table.assuming(model.settings.conventions(table.conventions))


def layout_for(model: NaiveBayes, width: int) -> dict[str, int]:
    if width not in model.layouts:
        widths = " or ".join(map(str, sorted(model.layouts)))
        raise DataError(
            f"The rows have {width} columns, not {widths}. Add a header row, or give these in"
            f" order: {listing(model.inputs, 150)}"
        )
    return model.layouts[width]


def is_header(model: NaiveBayes, row: Sequence[object]) -> bool:
    """Whether the row names the model's columns, and does not just hold values like them."""
    keys = [fold(name_of(cell)) for cell in row]
    named = [at for at, key in enumerate(keys) if key in model.folded_names]
    if not named:
        return False
    places = model.layouts.get(len(row))
    if places is None:
        return True
    known = {places[f.name]: f.index for f in model.features if isinstance(f, Category)}
    names_all = len(model.inputs) > 1 and set(keys) >= set(map(fold, model.inputs))
    if names_all and all(keys[places[name]] == fold(name) for name in model.inputs):
        return True
    telling = [at for at in named if isinstance(row[at], str) and keys[at] not in known.get(at, ())]
    words = [
        at
        for at in telling
        if not keys[at].isdecimal() and model.folded_names[keys[at]] in model.inputs
    ]
    return len(words) > len(model.inputs) / 4 or (not model.inputs and bool(telling))


def may_be_header(model: NaiveBayes, row: Sequence[object]) -> bool:
    """A quick test for a lone row, which is a header only when a formula was filled up too far."""
    return bool(row) and isinstance(row[0], str) and fold(row[0]) in model.folded_names
