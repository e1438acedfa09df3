"""A column of clean values. Numbers are read in bulk, and the rest once per distinct cell."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types as dtypes

from xlnb.cells import spelling
from xlnb.cells.spelling import Conventions
from xlnb.cells.values import (
    COM_ERROR_BASE,
    LARGEST_WHOLE,
    Fault,
    Value,
    as_number,
    is_missing,
    normal_form,
    read_cell,
    read_text,
    text_of,
    tidy,
)
from xlnb.errors import listing, quote
from xlnb.types import Floats, Ints, Mask, T

_ALL_NUMBERS = {"floating", "integer", "mixed-integer-float"}
_NO_NUMBERS = {"string", "boolean", "empty"}
_FEW_TEXTS = 500


class Column:
    """Each row is a number, or else a code into `others`, whose first entry is the blank."""

    def __init__(
        self,
        numbers: Floats | None,
        codes: Ints | None,
        others: list[Value],
        remarks: tuple[str, ...] = (),
    ) -> None:
        self.remarks = remarks
        self._numbers = numbers
        self._codes = codes
        self.others = others
        self._taken_from: tuple[Column, Ints] | None = None
        self._derived: dict[object, Any] = {}

    def take(self, rows: Ints) -> "Column":
        numbers = None if self._numbers is None else self._numbers[rows]
        codes = None if self._codes is None else self._codes[rows]
        part = Column(numbers, codes, self.others, self.remarks)
        part._taken_from = self, rows
        return part

    def derived(self, derive: Callable[[list[Value]], T]) -> tuple[Ints, T]:
        """A code for every row, and `derive` of the values coded: run once for all the folds."""
        if self._taken_from:
            whole, rows = self._taken_from
            codes, result = whole.derived(derive)
            return codes[rows], result
        if derive not in self._derived:
            self._derived[derive] = derive(self.levels[1])
        return self.levels[0], self._derived[derive]

    @cached_property
    def number_count(self) -> int:
        if self._numbers is None:
            return 0
        return len(self._numbers) - int(np.count_nonzero(np.isnan(self._numbers)))

    @cached_property
    def other_counts(self) -> list[tuple[Value, int]]:
        """The values that are neither numbers nor blank, with how often each occurs."""
        if self._codes is None:
            return []
        counts = np.bincount(self._codes, minlength=len(self.others)).tolist()
        return [
            pair
            for pair in zip(self.others, counts, strict=True)
            if pair[1] and pair[0] is not None
        ]

    @cached_property
    def levels(self) -> tuple[Ints, list[Value]]:
        """A code for every row, and the values coded. Spellings of one value stay apart."""
        if self._numbers is None:
            assert self._codes is not None
            return self._codes, self.others
        codes, distinct = pd.factorize(self._numbers)
        if self._codes is None:
            codes += 1
        else:
            codes = np.where(codes < 0, self._codes, codes + len(self.others))
        return codes, self.others + distinct.tolist()

    @cached_property
    def numbers(self) -> Floats:
        """The column as numbers, with NaN where there is none."""
        if self._codes is None:
            assert self._numbers is not None
            return self._numbers
        readings = [
            number if isinstance(number, float) else np.nan
            for number in map(as_number, self.others)
        ]
        coded: Floats = np.array(readings)[self._codes]
        return coded if self._numbers is None else np.where(self._codes, coded, self._numbers)

    @cached_property
    def missing(self) -> Mask:
        if self._codes is None:
            return np.isnan(self.numbers)
        uncoded: Mask = self._codes == 0
        return uncoded if self._numbers is None else uncoded & np.isnan(self._numbers)

    def faults(self, numeric: bool) -> dict[int, Fault]:
        """The rows that cannot be used, in order."""
        if self._codes is None or not (numeric or Fault in set(map(type, self.others))):
            return {}
        values = map(as_number, self.others) if numeric else self.others
        faulty = {code: value for code, value in enumerate(values) if isinstance(value, Fault)}
        if not faulty:
            return {}
        rows = np.flatnonzero(np.isin(self._codes, list(faulty)))
        return dict(
            zip(rows.tolist(), map(faulty.__getitem__, self._codes[rows].tolist()), strict=True)
        )


def as_objects(cells: Any) -> Any:
    """A column's cells as an array of Python objects, with None for a missing one."""
    return cells if isinstance(cells, np.ndarray) else cells.to_numpy(dtype=object, na_value=None)


def read_column(cells: "NDArray[Any] | pd.Series[Any]", assumed: Conventions) -> Column:
    if isinstance(cells, pd.Series):
        return _read_series(cells, assumed)
    if cells.dtype == float and _are_ordinary(cells):
        return Column(cells, None, [None])
    if len(cells) and isinstance(cells[0], str) and isinstance(cells[-1], str):
        # Probably all text, which hashing can confirm at no extra cost.
        codes, distinct = pd.factorize(cells)
        if dtypes.infer_dtype(distinct) == "string":
            return _from_codes(codes, distinct.tolist(), assumed)
    content = dtypes.infer_dtype(cells, skipna=True)
    if content in _NO_NUMBERS:
        return _read_distinct(cells, assumed)
    if content in _ALL_NUMBERS:
        numbers = cells.astype(float)
        if _are_ordinary(numbers):
            return Column(numbers, None, [None])
    return _read_mixed(cells, assumed)


def _are_ordinary(numbers: Floats) -> bool:
    """Whether none can be an error code, infinite, or an identifier too long for a float."""
    lowest = np.fmin.reduce(numbers, initial=0)
    return bool(lowest > COM_ERROR_BASE / 2 and np.fmax.reduce(numbers, initial=0) < LARGEST_WHOLE)


def _read_series(series: "pd.Series[Any]", assumed: Conventions) -> Column:
    if series.dtype.kind in "iuf":
        numbers = series.to_numpy(dtype=float, na_value=np.nan)
        if _are_ordinary(numbers):
            return Column(numbers, None, [None])
    elif series.dtype.kind == "M":
        elapsed = series.dt.tz_localize(None).dt.as_unit("us") - spelling.EPOCH
        return Column((elapsed / spelling.DAY).to_numpy(float, na_value=np.nan), None, [None])
    elif not dtypes.is_object_dtype(series.dtype):
        return _read_distinct(series, assumed)
    return read_column(as_objects(series), assumed)


def _read_mixed(cells: NDArray[Any], assumed: Conventions) -> Column:
    # Parted by type first, since hashing would take TRUE for 1.
    type_codes, types = pd.factorize(np.fromiter(map(type, cells), object, len(cells)))
    is_number = np.array([issubclass(t, Real | Decimal) and t is not bool for t in types])[
        type_codes
    ]
    numbers = np.full(len(cells), np.nan)
    numbers[is_number] = cells[is_number].astype(float)
    is_number &= (numbers > COM_ERROR_BASE / 2) & (numbers < LARGEST_WHOLE)
    others = cells.copy()
    others[is_number] = None
    rest = _read_distinct(others, assumed, among_numbers=bool(is_number.any()))
    return Column(
        np.where(is_number, numbers, np.nan if rest._numbers is None else rest._numbers),
        rest._codes,
        rest.others,
        rest.remarks,
    )


def _read_distinct(cells: Any, assumed: Conventions, among_numbers: bool = False) -> Column:
    codes, distinct = pd.factorize(cells)
    return _from_codes(codes, distinct.tolist(), assumed, among_numbers)


def _from_codes(
    codes: Ints, distinct: list[Any], assumed: Conventions, among_numbers: bool = False
) -> Column:
    if "point" in assumed and spelling.are_plain_numbers(distinct):
        # factorize codes a blank as -1, which picks the last entry.
        return Column(np.array([*map(float, distinct), np.nan])[codes], None, [None])
    values, remarks = _read_values(distinct, assumed)
    others = [v for v in values if v is not None and not isinstance(v, float)]
    has_numbers = any(isinstance(value, float) for value in values)
    if others and (has_numbers or among_numbers) and all(map(is_missing, others)):
        remarks += (f"Read as missing: {listing(sorted(set(map(text_of, others))))}",)
        others = []
    if len(others) == len(values):
        return Column(None, codes + 1, [None, *others], remarks)
    values.append(None)
    numbers = None
    if has_numbers:
        numbers = np.array([v if isinstance(v, float) else np.nan for v in values])[codes]
        if not others:
            return Column(numbers, None, [None], remarks)
    is_other = np.array(
        [bool(others) and v is not None and not isinstance(v, float) for v in values]
    )
    return Column(numbers, (np.cumsum(is_other) * is_other)[codes], [None, *others], remarks)


def _read_values(
    distinct: Sequence[object], assumed: Conventions
) -> tuple[list[Value], tuple[str, ...]]:
    """The values, and a remark if some had two readings that the column or `assumed` settled."""
    is_plain = spelling.PLAIN_NUMBER.fullmatch
    # A long run of distinct texts would only flush the cache.
    read = read_text if len(distinct) < _FEW_TEXTS else read_text.__wrapped__
    # With no conventions, a cell that has two readings comes back as a fault.
    none: Conventions = frozenset()
    values: list[Value] = [
        (float(cell) if is_plain(cell) else read(cell, none))
        if isinstance(cell, str)
        else read_cell(cell, none)
        for cell in distinct
    ]
    unclear = [at for at, value in enumerate(values) if isinstance(value, Fault)]
    texts = [cell for cell in distinct if isinstance(cell, str)]
    if not unclear and "point" in assumed and "," not in "".join(t for t in texts if len(t) < 25):
        return values, ()
    conventions = spelling.settle(
        spelling.conventions_shown(normal_form(tidy(t)) for t in texts), assumed
    )
    for at in unclear if conventions & spelling.DECIMAL_MARKS == {"point"} else range(len(values)):
        values[at] = read_cell(distinct[at], conventions)
    settled = [(str(distinct[at]), values[at]) for at in unclear if isinstance(values[at], float)]
    if not settled:
        return values, ()
    text, number = min(settled)
    if "dmy" in spelling.readings(normal_form(tidy(text))):
        return values, (
            (
                f"Dates such as {quote(text)} are read {'day' if 'dmy' in conventions else 'month'}"
                " first."
            ),
        )
    return values, (f"Text such as {quote(text)} is read as {text_of(number)}.",)
