"""Labelled rows, ready to count."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from xlnb import limits
from xlnb.cells.table import Table
from xlnb.cells.values import Key, Value, key_of, round_as_excel, sort_key, text_of
from xlnb.errors import DataError, quote
from xlnb.model.class_numbers import ClassNumbers
from xlnb.model.settings import Settings
from xlnb.types import Cell, Floats, Ints, Mask


@dataclass
class Sample:
    table: Table
    label: str
    classes: list[Cell]
    class_codes: Ints
    weights: Floats | None
    settings: Settings
    unlabelled: int = 0
    # How many rows of the whole table each row stands for, where this is a sample of it.
    rows_per_row: float = 1.0
    _numbers: dict[str, ClassNumbers] = field(default_factory=dict)

    def take(self, rows: Ints) -> "Sample":
        weights = None if self.weights is None else self.weights[rows]
        return Sample(
            self.table.take(rows),
            self.label,
            self.classes,
            self.class_codes[rows],
            weights,
            self.settings,
            rows_per_row=self.rows_per_row,
        )

    @cached_property
    def class_counts(self) -> Floats:
        return np.bincount(self.class_codes, self.weights, len(self.classes)).astype(float)

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self.class_codes)) if self.weights is None else self.weights

    def raw_classes(self) -> list[Any]:
        """Each class as the table itself holds it: an int stays an int, and a date a date."""
        rows = np.empty(len(self.classes), dtype=np.intp)
        rows[self.class_codes] = np.arange(len(self.class_codes))
        cells = self.table.raw_cells(self.label, rows)
        return [
            c if isinstance(c, str) and isinstance(raw, str) else raw
            for c, raw in zip(self.classes, cells, strict=True)
        ]

    def folds(self, count: int) -> Ints:
        """A fold for each row. Each class is shuffled and dealt out in turn."""
        # RandomState, since numpy promises that its sequence never changes.
        shuffled = np.random.RandomState(self.settings.seed).permutation(len(self.class_codes))
        folds = np.empty(len(shuffled), dtype=np.intp)
        folds[shuffled[self.class_codes[shuffled].astype(np.int16).argsort(kind="stable")]] = (
            np.arange(len(folds)) % count
        )
        return folds

    def tally(self, codes: Ints, size: int) -> Floats:
        """Counts by each row's code and class."""
        width = len(self.classes)
        limits.require_at_most(
            limits.COUNTS_PER_COLUMN,
            size * width,
            "counts in one column",
            "Skip it, or join some classes.",
        )
        counts = np.bincount(codes * width + self.class_codes, self.weights, size * width)
        return counts.reshape(size, width).astype(float)

    def refuse(self, name: str, rows: Mask, need: str) -> None:
        """Names the first of the rows, if there is one, as not holding what is needed."""
        if rows.any():
            where = self.table.row_name(int(rows.argmax()))
            raise DataError(f"Column {quote(name)}, {where} cannot be used: {need}.")

    @cached_property
    def _rows_by_class(self) -> list[Ints]:
        order = self.class_codes.astype(np.int16).argsort(kind="stable")  # a radix sort
        ends = np.bincount(self.class_codes, minlength=len(self.classes)).cumsum().tolist()
        return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def by_class(self, numbers: Floats) -> ClassNumbers:
        weights = (
            None if self.weights is None else [self.weights[rows] for rows in self._rows_by_class]
        )
        return ClassNumbers([numbers.take(rows) for rows in self._rows_by_class], weights)

    def numbers(self, name: str) -> ClassNumbers:
        if name not in self._numbers:
            if self.settings.preset != "tuned":
                self._numbers.clear()  # only tuning comes back to a column
            self._numbers[name] = self.by_class(self.table.checked(name, numeric=True).numbers)
        return self._numbers[name]


def group_spellings(values: list[Value], totals: list[float]) -> list[tuple[Value, list[int]]]:
    """The values in use, ascending: each in its commonest spelling, with all its places."""
    places: dict[Key, list[int]] = {}
    for at, value in enumerate(values):
        if totals[at]:
            places.setdefault(key_of(value), []).append(at)
    groups: list[tuple[Value, list[int]]] = []
    for group in places.values():
        value = values[group[0]]
        if isinstance(value, float):
            value = round_as_excel(value) + 0.0
        elif len(group) > 1:
            uses = {
                values[at]: sum(totals[same] for same in group if values[same] == values[at])
                for at in group
            }
            value = max(sorted(uses, key=text_of), key=uses.__getitem__)
        groups.append((value, group))
    return sorted(groups, key=lambda entry: sort_key(entry[0]))


def labelled_sample(
    table: Table, label: str, settings: Settings, label_is_category: bool = False
) -> Sample:
    """The rows that have a label, and a weight above 0 if there are weights."""
    table = table.assuming(settings.conventions(table.conventions))
    codes, values = table.checked(label, numeric=False).levels
    totals = np.bincount(codes, minlength=len(values))
    if not label_is_category:
        _refuse_measurement(label, values[1:], totals[1:])
    groups = [group for group in group_spellings(values, totals.tolist()) if group[0] is not None]
    limits.require_at_most(
        limits.CLASSES, len(groups), f"classes in {quote(label)}", "Is that the right label?"
    )
    if not label_is_category and len(groups) > max(20, 0.9 * totals[1:].sum()):
        raise DataError(
            f"The label {quote(label)} differs in almost every row, as names do. Choose another,"
            " or set its kind to category."
        )
    recoding = np.full(len(values), -1, dtype=np.intp)
    for code, (_, places) in enumerate(groups):
        recoding[places] = code
    classes = [value for value, _ in groups if isinstance(value, str | float | bool)]
    sample = Sample(table, label, classes, recoding.take(codes), None, settings)
    unlabelled = 0
    if totals[0]:
        unlabelled = int(totals[0]) - len(table.empty_rows(label))
        sample = sample.take(np.flatnonzero(codes))
    if settings.weight:
        sample = _weighted(sample, table.find(settings.weight))
    sample.unlabelled = unlabelled
    return sample


def _weighted(sample: Sample, name: str) -> Sample:
    weights = sample.table.checked(name, numeric=True).numbers
    sample.refuse(name, ~(weights >= 0), "every row needs a weight of 0 or more")
    if not weights.any():
        raise DataError(f"Every weight in {quote(name)} is 0, so there is nothing to count.")
    sample.weights = weights
    return sample if weights.all() else sample.take(np.flatnonzero(weights))


def _refuse_measurement(label: str, values: list[Value], totals: Ints) -> None:
    numbers = [value for value in values if isinstance(value, float)]
    if len(numbers) < len(values) or len(numbers) < 5:
        return
    seen_once = np.count_nonzero(totals == 1) / len(numbers)
    if all(number.is_integer() for number in numbers):
        is_measurement = seen_once > (0.2 if len(numbers) > 20 else 0.7) and len(numbers) > 8
    else:
        is_measurement = len(numbers) > 20 or seen_once > 0.5
    if is_measurement:
        raise DataError(
            f"The label {quote(label)} is continuous ({len(numbers):,} different numbers). Naive"
            " Bayes predicts classes and is not for regression: group the label first, or set its"
            " kind to category."
        )
