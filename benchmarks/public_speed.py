"""The speed targets on the public tables, whose columns are less tidy than generated ones."""

from collections import defaultdict
from statistics import median

import pandas as pd

import udfs
from benchmarks.calls import Case, evaluation_pairs, one_row_times, scoring_pairs, training_pairs
from benchmarks.inputs import LABEL
from benchmarks.tables import OTHER_TABLES, TARGET_TABLES, load
from benchmarks.timing import against, print_header, print_row, ratio


def _cases():
    """The peer needs both a category column and a numeric one."""
    for package, name, label in (*TARGET_TABLES, *OTHER_TABLES):
        frame = load(package, name, label)
        labels = frame.pop(label).astype(str).rename(LABEL)
        numbers = frame.select_dtypes("number").astype(float)
        categories = frame.drop(columns=numbers.columns)
        if categories.size and numbers.size:
            yield Case(pd.concat([categories, numbers, labels], axis=1), categories.shape[1])


def _ratios(case):
    for work, target, pairs in (
        ("train", 5, training_pairs(case)),
        ("score a block", 2, scoring_pairs(case)),
        ("evaluate", 10, evaluation_pairs(case)),
    ):
        for source, pair in zip(("grid", "DataFrame"), pairs, strict=True):
            yield (f"{work}, {source}", target), ratio(*pair)
    ours, theirs = next(one_row_times(case, 50))
    yield ("one filled-down row", 30), theirs / ours
    grid, peer = case.grid, training_pairs(case)[0][1]
    kinds = [
        [name, "category" if at < case.categories else "normal"]
        for at, name in enumerate(case.table)
    ]
    told = ratio(lambda: udfs.NB_TRAIN(grid, LABEL, None, kinds), peer)
    yield ("train, grid, told the peer's kinds", 5), told


def public_speed():
    found = defaultdict(list)
    for case in _cases():
        for work, measured in _ratios(case):
            found[work].append(measured)
    print_header("Work", "Target", "Lowest", "Median", "Highest", "Tables that meet it")
    for (work, target), ratios in found.items():
        print_row(
            work,
            f"{target}×",
            *(against(target, summary(ratios)) for summary in (min, median, max)),
            f"{sum(each >= target for each in ratios)} of {len(ratios)}",
        )
