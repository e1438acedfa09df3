"""What each column contributes, and the columns that deserve suspicion."""

import numpy as np

from xlnb import limits
from xlnb.analysis.metrics import log_losses
from xlnb.errors import quote
from xlnb.model.feature import Feature
from xlnb.model.model import NaiveBayes, normalized
from xlnb.model.sample import Sample
from xlnb.types import Floats, Grid

_CHECKED_ROWS = 2_000
_FEWEST_ROWS = 10
# A column gives the label away if, alone, it makes under this share of the baseline's errors.
_GIVEAWAY = 0.02
# Two columns vote twice if, within the classes, their evidence is correlated above this.
_TWICE = 0.85
# Stands in for a zero factor, so that one can be taken out of a sum again.
_FLOOR = -1e4


def _evidence(terms: list[tuple[Feature, float]], sample: Sample, class_count: int) -> Floats:
    total = np.zeros((sample.table.size, class_count))
    for feature, weight in terms:
        total += np.maximum(weight * feature.evidence(sample.table), _FLOOR)
    return total


def _known_classes(model: NaiveBayes, sample: Sample) -> Sample:
    return sample.take(np.flatnonzero(sample.class_codes < len(model.classes)))


def importance(model: NaiveBayes, sample: Sample) -> Grid:
    """Columns ranked by what each says alone, beside what it adds to all the others."""
    model.score(sample.table).complete()
    sample = _known_classes(model, sample)
    truth, weights, size = sample.class_codes, sample.row_weights, len(model.classes)
    everything = model.log_start + _evidence(model.terms, sample, size)

    def loss(scores: Floats) -> float:
        return float(np.average(log_losses(normalized(scores.copy()), truth), weights=weights))

    full_loss, cautions = loss(everything), column_warnings(model, sample)
    prior_loss, rows = loss(np.tile(model.log_start, (len(truth), 1))), []
    for name in model.inputs:
        reading = [term for term in model.terms if name in term[0].inputs]
        rise = loss(everything - _evidence(reading, sample, size)) - full_loss
        # A tuned weight allows for the other columns, so alone the column's first view counts once.
        first_view = [(feature, 1.0) for feature, _ in reading if feature.kind != "rule"][:1]
        alone = model.log_start + _evidence(first_view, sample, size)
        accuracy = float(np.average(alone.argmax(axis=1) == truth, weights=weights))
        warning = " ".join(text for names, text in cautions if name in names)
        rows.append((name, prior_loss - loss(alone), rise, accuracy, warning))
    rows.sort(key=lambda row: row[1:3], reverse=True)
    header = [
        "Column",
        "Log loss saved alone",
        "Log loss added without it",
        "Accuracy alone",
        "Warning",
    ]
    return [[*row] for row in (header, *rows)]


def column_warnings(model: NaiveBayes, sample: Sample) -> list[tuple[list[str], str]]:
    """Columns that give the label away or vote twice: the columns, and a sentence."""
    if sample.table.size > _CHECKED_ROWS:
        sample = sample.take(
            np.sort(
                np.random.default_rng(0).choice(sample.table.size, _CHECKED_ROWS, replace=False)
            )
        )
    truth = sample.class_codes
    singles = {
        f.name: f for f in reversed(model.features) if len(f.inputs) == 1 and f.kind != "text"
    }
    if len(truth) < _FEWEST_ROWS or not singles:
        return []
    baseline_errors = len(truth) - np.bincount(truth).max()
    found: list[tuple[list[str], str]] = []
    votes: dict[str, Floats] = {}
    for name, feature in reversed(singles.items()):
        evidence = _evidence([(feature, 1.0)], sample, len(model.classes))
        if (
            np.count_nonzero((model.log_start + evidence).argmax(axis=1) != truth)
            < _GIVEAWAY * baseline_errors
        ):
            text = (
                f"{quote(name)} gives the label away. If it is not known at prediction time,"
                " skip it."
            )
            found.append(([name], text))
        elif len(votes) < limits.RANKED_COLUMNS and not model.tuning:
            votes[name] = _within_class(evidence, sample)
    names = list(votes)
    stacked = np.array(list(votes.values())).reshape(len(names), len(truth) * len(model.classes))
    for i, j in np.argwhere(np.triu(stacked @ stacked.T, 1) > _TWICE).tolist():
        text = (
            f"{quote(names[i])} and {quote(names[j])} say nearly the same, so they vote twice. Skip"
            " one, or use preset=tuned."
        )
        found.append(([names[i], names[j]], text))
    return found


def _within_class(evidence: Floats, sample: Sample) -> Floats:
    """The evidence less what the row's class explains, as a vector of length 1."""
    relative = (evidence - evidence.max(axis=1, keepdims=True)).clip(-10)
    relative -= relative.mean(axis=1, keepdims=True)
    sums = np.zeros((relative.shape[1], relative.shape[1]))
    np.add.at(sums, sample.class_codes, relative)
    sizes = np.bincount(sample.class_codes, minlength=len(sums)).clip(1)
    residual: Floats = (relative - (sums / sizes[:, None])[sample.class_codes]).ravel()
    length = np.linalg.norm(residual)
    return residual / length if length > 1e-9 else residual * 0
