"""How far columns are from the independence, within each class, that Naive Bayes assumes."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from xlnb import limits
from xlnb.cells.values import name_of, text_of
from xlnb.errors import DataError, OptionError
from xlnb.model.choose import choose_kind
from xlnb.model.counted import Counted
from xlnb.model.feature import KINDS
from xlnb.model.sample import Sample
from xlnb.model.train import Task
from xlnb.types import Cell, Floats, Grid, Ints


class _Grouped(NamedTuple):
    name: str
    groups: list[Cell]
    places: Ints


def dependence(task: Task, first: object = None, second: object = None) -> Grid:
    sample = task.sample
    named = [sample.table.find(column) for column in (first, second) if name_of(column)]
    if sample.label in named or len(set(named)) < len(named):
        raise OptionError("Name two different columns, neither of them the label.")
    names = (
        named if len(named) == 2 else [name for name in sample.table.names if name != sample.label]
    )
    limits.require_at_most(
        limits.RANKED_COLUMNS, len(names), "columns to pair", "Give fewer, or name two."
    )
    columns = [grouped for name in names if (grouped := _grouped(task, name, name in named))]
    if len(columns) < 2:
        raise DataError(
            "Dependence needs two columns that are categories or numbers, besides the label."
        )
    if len(named) == 2:
        return _observed_and_expected(sample, *columns)
    ranked: Grid = [
        [a.name, b.name, *_strength(*_joint_counts(sample, a, b))]
        for a, b in combinations(columns, 2)
        if not named or named[0] in (a.name, b.name)
    ]
    ranked.sort(key=lambda row: row[2:], reverse=True)
    return [["First", "Second", "Cramér's V", "Shared bits"], *ranked]


def _grouped(task: Task, name: str, is_wanted: bool) -> _Grouped | None:
    sample = task.sample
    kind, argument = task.plan.get(name) or (choose_kind(sample, name)[0], "")
    if kind in ("skip", "text"):
        if not is_wanted:
            return None
        kind, argument = "category", ""
    elif not issubclass(KINDS[kind], Counted) or (kind, argument) == ("bins", ""):
        # Cuts chosen by the label could hide a dependence, and a curve has no groups at all.
        kind, argument = "bins", "4"
    feature = KINDS[kind].learn(sample, [name], argument)
    assert isinstance(feature, Counted)
    return _Grouped(name, feature.groups, np.asarray(feature.places(sample.table)))


def _joint_counts(sample: Sample, a: _Grouped, b: _Grouped) -> tuple[Floats, Floats]:
    """Observed and naively expected counts, by the two groups and class, where both are known."""
    rows, columns = len(a.groups) + 1, len(b.groups) + 1
    observed = sample.tally(a.places * columns + b.places, rows * columns).reshape(
        rows, columns, -1
    )[:-1, :-1]
    totals = observed.sum(axis=(0, 1))
    return observed, observed.sum(axis=1, keepdims=True) * observed.sum(axis=0) / np.where(
        totals, totals, 1
    )


def _observed_and_expected(sample: Sample, a: _Grouped, b: _Grouped) -> Grid:
    counts = np.stack(_joint_counts(sample, a, b), axis=-1)
    header = [
        f"{text_of(value)} {what}" for value in sample.classes for what in ("observed", "expected")
    ]
    rows: Grid = [
        [one, other, *counts[i, j].ravel().tolist()]
        for i, one in enumerate(a.groups)
        for j, other in enumerate(b.groups)
    ]
    return [[a.name, b.name, *header], *rows]


def _strength(observed: Floats, expected: Floats) -> tuple[float, float]:
    """Cramér's V pooled over the classes, less chance; and conditional mutual information."""
    spans = (
        np.array([np.count_nonzero(observed.sum(axis=axis), axis=0) for axis in (0, 1)]).clip(1) - 1
    )
    freedom = spans.prod(axis=0).sum()
    most = observed.sum(axis=(0, 1)) @ spans.min(axis=0) - freedom
    possible, seen = expected > 0, observed > 0
    chi_square = (np.square(observed - expected)[possible] / expected[possible]).sum()
    bits = observed[seen] @ np.log2(observed[seen] / expected[seen]) / (observed.sum() or 1.0)
    return (float(np.sqrt(max(chi_square - freedom, 0) / most)) if most > 0 else 0.0), max(
        float(bits), 0.0
    )
