"""From a table to a model."""

from collections import defaultdict
from typing import Any, NamedTuple

import pandas as pd

from xlnb.cells.table import Table
from xlnb.cells.values import Value, key_of, text_of
from xlnb.errors import DataError, listing, quote
from xlnb.model.choose import choose_kind
from xlnb.model.feature import KINDS, Feature
from xlnb.model.model import NaiveBayes, Source
from xlnb.model.plan import Plan, read_plan
from xlnb.model.reasons import Reason
from xlnb.model.sample import Sample, labelled_sample
from xlnb.model.settings import Settings
from xlnb.types import Cell


class Task(NamedTuple):
    """Labelled rows and the kinds set for them: all that training needs."""

    sample: Sample
    plan: Plan
    # False where the label came as a range of its own, and so is no part of the rows' layout.
    label_is_column: bool = True


def prepare(
    table: Table, label: object, kinds: Any, settings: Settings, fewest_classes: int = 2
) -> Task:
    name = table.find(label)
    plan = read_plan(kinds, table, name)
    for column, _ in settings.blank_by_column:
        table.place(column)
    sample = labelled_sample(table, name, settings, label_is_category=name in plan)
    counted = [
        value for value, rows in zip(sample.classes, sample.class_counts, strict=True) if rows
    ]
    require_classes(name, counted, fewest_classes)
    return Task(sample, plan)


def require_classes(label: str, classes: list[Cell], fewest: int = 2) -> None:
    if len(classes) < fewest:
        found = f"only {quote(text_of(classes[0]))}" if classes else "no values"
        raise DataError(f"The label {quote(label)} has {found}. It needs at least two classes.")


def prepare_with_labels(
    table: Table, name: str, labels: Any, kinds: Any, settings: Settings
) -> Task:
    """For labels given apart from the table, with their header if they have one."""
    for header, cells in zip(table.names, table.cells, strict=True):
        # They may well be one of the table's own columns, which must not predict itself.
        if name in ("", header) and pd.Series(cells, dtype=object).array.equals(
            pd.Series(labels, dtype=object).array
        ):
            return prepare(table, header, kinds, settings)
    name = name or "Class"
    while table.has(name):
        name += " (label)"
    return prepare(table.with_column(name, labels), name, kinds, settings)._replace(
        label_is_column=False
    )


def train(task: Task) -> NaiveBayes:
    model = count(task)
    if model.settings.preset != "tuned":
        return model
    from xlnb.model.tuning import tuned

    return tuned(model, task.sample, task.plan)


def count(task: Task) -> NaiveBayes:
    """The plain model: every column counted once."""
    sample, plan = task.sample, task.plan
    weights = sample.table.find(sample.settings.weight) if sample.settings.weight else None
    sources: list[Source] = []
    features: list[Feature] = []
    together: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name in sample.table.names:
        sample.table.place(name)  # refuses a header that stands twice
        if name == sample.label:
            sources += [Source(name, Reason.LABEL, _spellings(sample, name))] * task.label_is_column
            continue
        if name == weights:
            sources.append(Source(name, Reason.WEIGHTS))
            continue
        if name in plan:
            (kind, argument), reason = plan[name], Reason.CHOSEN
        else:
            (kind, reason), argument = choose_kind(sample, name), ""
        sources.append(Source(name, reason, _remarks(sample, name, kind, reason)))
        if kind != "skip" and KINDS[kind].joins_columns:
            together[kind, argument].append(name)
        elif kind != "skip":
            features.append(KINDS[kind].learn(sample, [name], argument))
    features += [
        KINDS[kind].learn(sample, names, argument) for (kind, argument), names in together.items()
    ]
    return NaiveBayes(
        sample.label,
        sample.classes,
        sample.class_counts,
        features,
        sample.settings,
        sources,
        sample.unlabelled,
    )


def _remarks(sample: Sample, name: str, kind: str, reason: Reason) -> tuple[str, ...]:
    if reason == Reason.CONSTANT:
        column = sample.table.column(name)
        codes, values = column.levels
        return (f"Always {quote(text_of(values[codes[column.missing.argmin()]]))}.",)
    if kind == "skip":
        return ()
    return _spellings(sample, name) if kind == "category" else sample.table.column(name).remarks


def _spellings(sample: Sample, name: str) -> tuple[str, ...]:
    column = sample.table.column(name)
    spellings: dict[object, list[Value]] = defaultdict(list)
    for value, _ in column.other_counts:
        spellings[key_of(value)].append(value)
    merged = sorted(
        " = ".join(sorted(set(map(text_of, same))))
        + (" with outer spaces" if len(set(same)) == 1 else "")
        for same in spellings.values()
        if len(same) > 1 and isinstance(same[0], str)
    )
    return (
        (*column.remarks, f"Spellings merged: {listing(merged, 200)}.")
        if merged
        else column.remarks
    )
