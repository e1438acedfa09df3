"""The worksheet functions and the Python library, beside scikit-learn in the same process."""

from functools import cached_property

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import udfs
import xlnb
from benchmarks.inputs import LABEL, SHAPES, as_grid, fresh, make_frame, make_texts
from benchmarks.peer import MixedNB, split_grid
from benchmarks.timing import against, print_header, print_row, ratio, seconds

SIZES = (14, 900, 100_000, 1_000_000)
TEXT = "text"
TEXT_TARGET = 2
INPUTS = (*SHAPES, TEXT)


class Case:
    """One input as a DataFrame and a grid, and how the peer takes each."""

    def __init__(self, frame, categories=None):
        """The frame has so many category columns first, and its label last. Text has no count."""
        self.frame, self.categories = frame, categories
        self.table, self.is_text = frame.drop(columns=LABEL), categories is None

    @classmethod
    def generated(cls, shape, rows):
        if shape == TEXT:
            return cls(make_texts(rows))
        return cls(make_frame(SHAPES[shape], rows), SHAPES[shape].categories)

    @cached_property
    def grid(self):
        return as_grid(self.frame)

    def peer(self):
        if self.is_text:
            return make_pipeline(CountVectorizer(), MultinomialNB())
        return MixedNB(self.categories)

    def from_frame(self, rows=slice(None)):
        table = self.table[rows]
        return table["message"] if self.is_text else table, self.frame[LABEL]

    def from_grid(self, grid):
        cells, labels = split_grid(grid)
        return cells[:, 0] if self.is_text else cells, labels

    def target(self, usual):
        return TEXT_TARGET if self.is_text else usual


def _by_shape_and_size(pairs_of, target):
    def cell(case):
        return " / ".join(against(case.target(target), ratio(*pair)) for pair in pairs_of(case))

    print_header("Input", *(f"{rows:,} rows" for rows in SIZES))
    for shape in INPUTS:
        print_row(shape, *(cell(Case.generated(shape, rows)) for rows in SIZES))


def training_pairs(case):
    """xlnb's call and the peer's: from a grid, and then from a DataFrame."""
    grid, (table, labels) = case.grid, case.from_frame()
    return [
        (lambda: udfs.NB_TRAIN(grid, LABEL), lambda: case.peer().fit(*case.from_grid(grid))),
        (lambda: xlnb.train(case.frame, LABEL), lambda: case.peer().fit(table, labels)),
    ]


def scoring_pairs(case):
    grid, (table, labels) = case.grid, case.from_frame()
    model, peer = xlnb.train(case.frame, LABEL), case.peer().fit(*case.from_grid(grid))
    model_grid, frame_peer = model.to_grid(), case.peer().fit(table, labels)
    return [
        (
            lambda: udfs.NB_PROBA(model_grid, grid),
            lambda: peer.predict_proba(case.from_grid(grid)[0]).tolist(),
        ),
        (lambda: model.predict_proba(case.table), lambda: frame_peer.predict_proba(table)),
    ]


def training():
    _by_shape_and_size(training_pairs, 5)


def blocks():
    _by_shape_and_size(scoring_pairs, 2)


def one_row_times(case, calls):
    model, peer = xlnb.train(case.frame, LABEL), case.peer().fit(*case.from_grid(case.grid))
    rows = case.grid[1 : calls + 1]
    models = [fresh(model.to_grid()) for _ in rows]
    yield seconds(
        lambda: [udfs.NB_PROBA(grid, [row]) for grid, row in zip(models, rows, strict=True)],
        lambda: [peer.predict_proba(case.from_grid([None, row])[0]).tolist() for row in rows],
    )
    peer = case.peer().fit(*case.from_frame())
    frames = [case.table[at : at + 1] for at in range(calls)]
    tables = [case.from_frame(slice(at, at + 1))[0] for at in range(calls)]
    yield seconds(
        lambda: [model.predict_proba(frame) for frame in frames],
        lambda: [peer.predict_proba(table) for table in tables],
    )


def one_row(calls=50):
    print_header("Input", "Worksheet function", "Its time", "Python, from a one-row DataFrame")
    for shape in INPUTS:
        case = Case.generated(shape, 900)
        (ours, theirs), (in_python, peer_in_python) = one_row_times(case, calls)
        print_row(
            shape,
            against(case.target(30), theirs / ours),
            f"{ours / calls * 1e6:.0f} µs",
            against(0, peer_in_python / in_python),
        )


def evaluation_pairs(case):
    grid, (table, labels) = case.grid, case.from_frame()
    folds = min(10, int(labels.value_counts().min()))
    how = {
        "cv": StratifiedKFold(folds, shuffle=True, random_state=0),
        "scoring": ["accuracy", "neg_log_loss", "roc_auc_ovr"],
        "error_score": "raise",
    }
    return [
        (
            lambda: udfs.NB_EVALUATE(grid, LABEL, None, None, f"folds={folds}"),
            lambda: cross_validate(case.peer(), *case.from_grid(grid), **how),
        ),
        (
            lambda: xlnb.evaluate(case.frame, LABEL, folds=folds),
            lambda: cross_validate(case.peer(), table, labels, **how),
        ),
    ]


def evaluation():
    _by_shape_and_size(evaluation_pairs, 10)
