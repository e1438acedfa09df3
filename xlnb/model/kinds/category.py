"""Counts for each value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from xlnb import limits
from xlnb.cells.rows import Rows
from xlnb.cells.values import BLANK_TEXT, MISSING_MARKS, Key, Value, key_of
from xlnb.errors import quote
from xlnb.model.block import Block, Line, damaged
from xlnb.model.counted import Counted
from xlnb.model.sample import Sample, group_spellings
from xlnb.model.settings import Settings
from xlnb.types import Cell, Floats, Ints


def add_spellings(values: list[Value], counts: Floats) -> tuple[list[Value], Floats]:
    """One row of counts for each value, however it was spelled, in ascending order."""
    groups = group_spellings(values, counts.sum(axis=1).tolist())
    added = counts[[places[0] for _, places in groups]]
    for at, (_, places) in enumerate(groups):
        if len(places) > 1:
            added[at] = counts[places].sum(axis=0)
    return [value for value, _ in groups], added


@dataclass(eq=False)
class Category(Counted):
    kind = "category"

    values: list[Value]  # None is the blank, where blanks are counted

    @classmethod
    def learn(cls, sample: Sample, names: list[str], argument: str) -> Self:
        cls.refuse_argument(argument)
        (name,) = names
        codes, values = sample.table.checked(name, numeric=False).levels
        limits.require_at_most(
            limits.CATEGORIES,
            len(values) - 1,
            f"different values in {quote(name)}",
            "Skip or bin it.",
        )
        counts = sample.tally(codes, len(values))
        if not sample.settings.counts_blanks(name):
            counts[0] = 0
        values, counts = add_spellings(values, counts)
        return cls(name, sample.settings, counts, values)

    @classmethod
    def load(cls, block: Block, settings: Settings) -> Self:
        block.allow("", "blank")
        values = [line.value for line in block.lines]
        if any((line.value is None) != (line.tag == "blank") for line in block.lines):
            raise damaged(f"a row of {quote(block.name)} has lost its value")
        if len(set(map(key_of, values))) < len(values):
            raise damaged(f"{quote(block.name)} lists a value twice")
        return cls(block.name, settings, block.matrix(block.lines), values)

    def lines(self) -> list[Line]:
        rows = zip(self.values, self.counts.tolist(), strict=True)
        return [Line("blank" if value is None else "", value, counts) for value, counts in rows]

    def merge(self, other: Self) -> Self:
        values, counts = add_spellings(
            self.values + other.values, np.vstack([self.counts, other.counts])
        )
        return replace(self, values=values, counts=counts)

    @property
    def groups(self) -> list[Cell]:
        return [
            value if isinstance(value, str | float | bool) else BLANK_TEXT for value in self.values
        ]

    @cached_property
    def index(self) -> dict[Key, int]:
        index = {key_of(value): at for at, value in enumerate(self.values)}
        if None in index and not any(isinstance(key, str) for key in index):
            return dict.fromkeys(MISSING_MARKS, index[None]) | index
        return index

    def places(self, rows: Rows) -> Ints | int:
        return rows.lookup(self.name, self.index, len(self.values))
