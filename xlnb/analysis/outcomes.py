"""Predictions beside the true classes: on given rows, or by cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from xlnb.cells.table import Table
from xlnb.cells.values import key_of
from xlnb.errors import DataError, quote
from xlnb.model.matching import by_name
from xlnb.model.model import NaiveBayes
from xlnb.model.sample import Sample, labelled_sample
from xlnb.model.train import Task, train
from xlnb.types import Cell, Floats, Ints


@dataclass
class Outcomes:
    classes: list[Cell]
    truth: Ints
    predicted: Ints
    shares: Floats
    weights: Floats
    folds: Ints | None = None


def labelled_for(model: NaiveBayes, table: Table) -> Sample:
    """Labelled rows, coded by the model's classes and then any that the model never saw."""
    if not table.has(model.label):
        raise DataError(f"The data needs a header row with the label {quote(model.label)}.")
    settings = (
        model.settings if table.has(model.settings.weight) else replace(model.settings, weight="")
    )
    sample = labelled_sample(
        by_name(model, table), table.find(model.label), settings, label_is_category=True
    )
    if not sample.classes:
        raise DataError(f"No row has a value for the label {quote(model.label)}.")
    known = {key_of(value): value for value in model.classes}
    known |= {key_of(value): value for value in sample.classes if key_of(value) not in known}
    places = {key: at for at, key in enumerate(known)}
    recoding = np.array([places[key_of(value)] for value in sample.classes], dtype=np.intp)
    return replace(sample, classes=list(known.values()), class_codes=recoding[sample.class_codes])


def tested(model: NaiveBayes, sample: Sample) -> Outcomes:
    shares = model.score(sample.table).complete()
    widened = np.pad(shares, ((0, 0), (0, len(sample.classes) - len(model.classes))))
    return Outcomes(
        sample.classes,
        sample.class_codes,
        model.decision.choose(shares),
        widened,
        sample.row_weights,
    )


def cross_validated(task: Task, on_fold: Callable[[], object] = lambda: None) -> Outcomes:
    """Kinds, cuts, vocabulary and weights are all learned again without the rows held out."""
    sample = task.sample
    folds = sample.folds(sample.settings.folds)
    shares = np.empty((len(folds), len(sample.classes)))
    predicted = np.empty(len(folds), dtype=np.intp)
    for fold in range(folds.max() + 1):
        held_out = np.flatnonzero(folds == fold)
        model = train(task._replace(sample=sample.take(np.flatnonzero(folds != fold))))
        shares[held_out] = fold_shares = model.score(sample.table.take(held_out)).complete()
        predicted[held_out] = model.decision.choose(fold_shares)
        on_fold()
    return Outcomes(
        sample.classes, sample.class_codes, predicted, shares, sample.row_weights, folds
    )
