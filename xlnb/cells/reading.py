"""From a column's cells to its values. Numbers are read in bulk, and the rest once per spelling."""

from collections.abc import Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from xlnb.cells import spelling
from xlnb.cells.column import Column
from xlnb.cells.packing import Packed, RangeColumn
from xlnb.cells.spelling import Conventions
from xlnb.cells.values import (
    COM_ERROR_BASE,
    LARGEST_WHOLE,
    Fault,
    Value,
    is_missing,
    normal_form,
    read_cell,
    read_text,
    text_of,
    tidy,
)
from xlnb.errors import listing, quote
from xlnb.types import Floats, Ints, Mask

_FEW_TEXTS = 500
# Below this, making Python objects of a Series costs less than one call to pandas.
_FEW_ROWS = 400
_FIRST_ROWS = 20


def as_objects(cells: Any) -> Any:
    """A column's cells as an array of Python objects, with None for a missing one."""
    if isinstance(cells, RangeColumn):
        return cells.objects()
    return cells if isinstance(cells, np.ndarray) else cells.to_numpy(dtype=object, na_value=None)


def read_column(cells: Any, assumed: Conventions) -> Column:
    if isinstance(cells, RangeColumn):
        return _read_packed(cells.packed, cells, assumed)
    if not isinstance(cells, np.ndarray):
        series = cells if isinstance(cells, pd.Series) else pd.Series(cells, copy=False)
        return _read_series(series, assumed)
    if cells.dtype == float and _are_ordinary(cells):
        return Column(cells, None, [None])
    return _read_packed(Packed(cells.tolist()), cells, assumed)


def _read_packed(packed: Packed, cells: Any, assumed: Conventions) -> Column:
    if packed.is_coded:
        codes, distinct = packed.codes()
        types = set(map(type, distinct))
        if bool in types or np.bool_ in types:
            types = set(map(type, as_objects(cells)))
        if types == {str} or not any(map(_is_number_type, types)):
            return _from_codes(codes, distinct, assumed)
    elif not packed.is_mixed and _are_ordinary(numbers := packed.numbers()):
        return Column(numbers, None, [None])
    return _read_mixed(as_objects(cells), assumed)


def _is_number_type(kind: type) -> bool:
    return kind is not bool and issubclass(kind, Real | Decimal)


def _are_ordinary(numbers: Floats) -> bool:
    """Whether none can be an error code, infinite, or an identifier too long for a float."""
    lowest = np.fmin.reduce(numbers, initial=0)
    return bool(lowest > COM_ERROR_BASE / 2 and np.fmax.reduce(numbers, initial=0) < LARGEST_WHOLE)


def _read_series(series: "pd.Series[Any]", assumed: Conventions) -> Column:
    dtype = series.dtype
    if dtype.kind in "iuf":
        numbers = series.to_numpy(dtype=float, na_value=np.nan)
        if _are_ordinary(numbers):
            return Column(numbers, None, [None])
    elif dtype.kind == "M":
        elapsed = series.dt.tz_localize(None).dt.as_unit("us") - spelling.EPOCH
        return Column((elapsed / spelling.DAY).to_numpy(float, na_value=np.nan), None, [None])
    elif dtype.type is str and len(series) < _FEW_ROWS:
        texts = [c if isinstance(c, str) else None for c in np.asarray(series.array).tolist()]
        return _read_packed(Packed(texts), series, assumed)
    elif "point" in assumed and is_arrow_text(series) and (column := _read_spelled(series)):
        return column
    elif dtype.type is not np.object_:
        return _from_codes(*_coded(series), assumed)
    return read_column(as_objects(series), assumed)


def _coded(series: "pd.Series[Any]") -> tuple[Ints, list[Any]]:
    codes, distinct = series.array.factorize()
    return codes + 1, np.asarray(distinct, dtype=object).tolist()


def is_arrow_text(cells: Any) -> bool:
    return cells.dtype.type is str and getattr(cells.dtype, "storage", "").startswith("pyarrow")


def plain_numbers_in(texts: "pd.Series[str]") -> Mask:
    return texts.str.fullmatch(spelling.PLAIN_NUMBER.pattern, na=False).to_numpy(bool)


def _read_spelled(texts: "pd.Series[str]") -> Column | None:
    """Numbers as a CSV file spells them, read by Arrow. None if the column is anything else."""
    first = map(texts.array.__getitem__, range(_FIRST_ROWS))
    if not spelling.PLAIN_NUMBER.fullmatch(next((c for c in first if isinstance(c, str)), "0")):
        return None
    is_number = plain_numbers_in(texts)
    parsed = texts.where(is_number).astype("float64[pyarrow]")
    numbers: Floats = np.asarray(parsed.to_numpy(float, na_value=np.nan))
    codes, others = _coded(texts.mask(is_number))
    # Any other digits might show that the column's decimal mark is not the point.
    if not is_number.any() or spelling.has_digit("".join(others)):
        return None
    return _from_codes(codes, others, spelling.USUAL, True).with_numbers(numbers, is_number)


def _read_mixed(cells: NDArray[Any], assumed: Conventions) -> Column:
    # Parted by type first, since hashing would take TRUE for 1.
    type_codes, types = pd.factorize(np.fromiter(map(type, cells), object, len(cells)))
    is_number = np.array(list(map(_is_number_type, types)))[type_codes]
    numbers = np.full(len(cells), np.nan)
    numbers[is_number] = cells[is_number].astype(float)
    is_number &= (numbers > COM_ERROR_BASE / 2) & (numbers < LARGEST_WHOLE)
    others = cells.copy()
    others[is_number] = None
    codes, distinct = pd.factorize(others)
    rest = _from_codes(codes + 1, distinct.tolist(), assumed, among_numbers=bool(is_number.any()))
    return rest.with_numbers(numbers, is_number)


def _from_codes(
    codes: Ints, distinct: list[Any], assumed: Conventions, among_numbers: bool = False
) -> Column:
    """The codes count the distinct cells from 1, and 0 is a blank."""
    if "point" in assumed and spelling.are_plain_numbers(distinct):
        return Column(np.array([np.nan, *map(float, distinct)])[codes], None, [None])
    values, remarks = _read_values(distinct, assumed)
    others = [v for v in values if v is not None and not isinstance(v, float)]
    has_numbers = len(others) + values.count(None) < len(values)
    if others and (has_numbers or among_numbers) and all(map(is_missing, others)):
        remarks += (f"Read as missing: {listing(sorted(set(map(text_of, others))))}",)
        others = []
    if len(others) == len(values):
        return Column(None, codes, [None, *others], remarks)
    values.insert(0, None)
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
