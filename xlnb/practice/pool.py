"""A teacher's table cut down to what can be worked by hand."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from xlnb.cells.table import Table
from xlnb.cells.values import Value, text_of
from xlnb.errors import unknown_name
from xlnb.model.kinds.category import Category
from xlnb.model.kinds.text import Text
from xlnb.model.settings import Settings
from xlnb.model.train import Task, count, prepare
from xlnb.model.words import Splitter
from xlnb.practice.scenarios import SCENARIOS
from xlnb.types import Cell, Ints

MOST_CLASSES = 3
MOST_VALUES = 4
_KEY_WORDS = 8
_WORDS_PER_TEXT = 5


@dataclass
class Pool:
    """Columns of clean values, with None in each cell that an exercise should not use."""

    label: str
    labels: list[Value]
    categories: dict[str, list[Value]] = field(default_factory=dict)
    numbers: dict[str, list[Value]] = field(default_factory=dict)
    texts: dict[str, list[Value]] = field(default_factory=dict)
    _complete: dict[tuple[str, ...], Ints] = field(default_factory=dict)

    def column(self, name: str) -> list[Value]:
        return self.categories.get(name) or self.numbers.get(name) or self.texts[name]

    def complete_rows(self, names: list[str]) -> Ints:
        key = tuple(sorted(names))
        if key not in self._complete:
            rows = zip(self.labels, *map(self.column, names), strict=True)
            self._complete[key] = np.flatnonzero([None not in row for row in rows])
        return self._complete[key]


@cache
def scenario_pool(name: str | None, topic: str) -> Pool:
    name = name or ("messages" if topic == "text" else "commute")
    if name not in SCENARIOS:
        raise unknown_name("scenario", name, SCENARIOS)
    grid = SCENARIOS[name]()
    return pool_of(prepare(Table.from_grid(grid), grid[0][-1], None, Settings()))


def pool_of(task: Task) -> Pool:
    """Keeps the commonest classes and values, three digits of a number, and a text's key words."""
    sample = task.sample
    pool = Pool(sample.label, _commonest(sample.classes, sample.class_codes, MOST_CLASSES))
    for feature in count(task).features:
        if isinstance(feature, Category):
            pool.categories[feature.name] = _commonest(
                feature.groups, np.asarray(feature.places(sample.table)), MOST_VALUES
            )
        elif isinstance(feature, Text):
            codes, values = sample.table.column(feature.name).levels
            shortened = _key_words_only(feature, values)
            pool.texts[feature.name] = [shortened.get(code) for code in codes.tolist()]
        elif feature.reads_numbers:
            numbers = sample.table.numbers(feature.name).tolist()
            pool.numbers[feature.name] = [
                None if np.isnan(number) else float(f"{number:.3g}") for number in numbers
            ]
    if len(pool.categories) < 2:
        for name, cells in pool.numbers.items():
            middle = float(f"{np.nanmedian(np.array(cells, dtype=float)):.3g}")
            sides = [f"up to {text_of(middle)}", f"over {text_of(middle)}"]
            pool.categories[f"{name} group"] = [
                sides[cell > middle] if isinstance(cell, float) else None for cell in cells
            ]
    return pool


def _commonest(values: list[Cell], codes: Ints, most: int) -> list[Value]:
    kept = (
        (-np.bincount(codes, minlength=len(values))[: len(values)])
        .argsort(kind="stable")[:most]
        .tolist()
    )
    return [values[code] if code in kept else None for code in codes.tolist()]


def _key_words_only(feature: Text, values: list[Value]) -> dict[int, str]:
    spread = np.ptp(feature.shares, axis=1) * np.ptp(np.log(feature.shares + 1e-9), axis=1)
    keys = {feature.words[at] for at in (-spread).argsort(kind="stable")[:_KEY_WORDS]}
    found: dict[int, list[str]] = defaultdict(list)
    for source, word in Splitter()(values).occurrences():
        if word in keys:
            found[source].append(word)
    return {
        source: " ".join(kept[:_WORDS_PER_TEXT]) for source, kept in found.items() if len(kept) > 1
    }
