"""Generated tables of several shapes, as DataFrames and as the grids that xlwings hands over."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

LABEL = "label"
_ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Shape:
    categories: int = 5
    numbers: int = 5
    classes: int = 2
    blanks: float = 0.0
    skewed: bool = False


SHAPES = {
    "mixed": Shape(),
    "narrow": Shape(categories=1, numbers=1),
    "wide": Shape(categories=50, numbers=50),
    "20 classes": Shape(classes=20),
    "20% blank": Shape(blanks=0.2),
    "skewed": Shape(skewed=True),
}


def make_frame(shape, rows, seed=0):
    random = np.random.default_rng(seed)
    classes = min(shape.classes, rows // 4)
    truth = random.permutation(rows) % classes
    columns = {}
    for at in range(shape.categories):
        size = min(3 + 2 * (at % 5), rows // 4)
        names = np.array([f"level {letter}" for letter in "abcdefghijk"[:size]], dtype=object)
        columns[f"category {at}"] = names[
            (random.integers(0, size, rows) + truth * (random.random(rows) < 0.3)) % size
        ]
    for at in range(shape.numbers):
        numbers = random.normal(truth * 0.8 / classes, 1.0)
        columns[f"number {at}"] = np.exp(numbers) if shape.skewed or at % 2 else numbers
    frame = pd.DataFrame(columns)
    if shape.blanks:
        frame = frame.mask(random.random(frame.shape) < shape.blanks)
    frame[LABEL] = [f"class {code}" for code in truth]
    return frame


def make_texts(rows, seed=0):
    random = np.random.default_rng(seed)
    truth = np.arange(rows) % 2
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = np.array(
        ["".join(random.choice(letters, random.integers(2, 9))) for _ in range(10_000)]
    )
    texts = [
        " ".join(words[(random.zipf(1.3, random.integers(8, 25)) + code) % len(words)]).capitalize()
        + "."
        for code in truth
    ]
    return pd.DataFrame({"message": texts, LABEL: np.array(["ham", "spam"])[truth]})


def fresh(grid):
    """A copy that shares no object with the original, as each call from Excel brings."""
    return json.loads(json.dumps(grid))


def as_grid(frame):
    grid = [list(frame.columns)]
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame[start : start + _ROWS_AT_ONCE]
        grid += fresh(part.astype(object).where(part.notna(), None).to_numpy().tolist())
    return grid
