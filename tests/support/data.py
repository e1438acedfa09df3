"""Tables and small helpers that many tests share."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import udfs

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
TITANIC_CSV = ROOT / "xlnb" / "teaching" / "data" / "titanic.csv"

_TENNIS = """sunny hot high F no 85 85; sunny hot high T no 80 90; overcast hot high F yes 83 86;
rainy mild high F yes 70 96; rainy cool normal F yes 68 80; rainy cool normal T no 65 70;
overcast cool normal T yes 64 65; sunny mild high F no 72 95; sunny cool normal F yes 69 70;
rainy mild normal F yes 75 80; sunny mild normal T yes 75 70; overcast mild high T yes 72 90;
overcast hot normal F yes 81 75; rainy mild high T no 71 91"""
_DAYS = [day.split() for day in _TENNIS.split(";")]
TENNIS = [["Outlook", "Temperature", "Humidity", "Windy", "Play"]] + [
    [*d[:3], d[3] == "T", d[4]] for d in _DAYS
]
NUMERIC_TENNIS = [TENNIS[0]] + [[d[0], float(d[5]), float(d[6]), d[3] == "T", d[4]] for d in _DAYS]
QUERY = ["sunny", "cool", "high", True]
TEXTS = [
    ["Text", "China"],
    ["Chinese Beijing Chinese", "yes"],
    ["Chinese Chinese Shanghai", "yes"],
    ["Chinese Macao", "yes"],
    ["Tokyo Japan Chinese", "no"],
]


def titanic():
    return _titanic().copy()


@cache
def _titanic():
    return pd.read_csv(TITANIC_CSV)


def mixed(rows=300, classes=3, seed=0, blanks=0.0):
    random = np.random.default_rng(seed)
    truth = np.arange(rows) % classes
    frame = pd.DataFrame(
        {
            "colour": np.array(["red", "green", "blue", "grey"])[
                (truth + random.integers(0, 3, rows)) % 4
            ],
            "flag": random.random(rows) < 0.3 + 0.15 * truth,
            "size": random.normal(10 + truth, 1 + truth / 2).round(3),
            "cost": np.exp(random.normal(truth / 2, 1)).round(3) + 0.001,
            "calls": random.poisson(2 + truth).astype(float),
        }
    )
    if blanks:
        frame = frame.astype({"flag": object}).mask(random.random(frame.shape) < blanks)
    return frame.assign(label=np.array(list("abcdefgh"))[truth])


def grid_of(frame):
    """As Excel hands it over: every number a float, and None for a blank."""
    rows = frame.to_numpy(dtype=object, na_value=None).tolist()
    return [
        list(frame.columns),
        *([float(c) if type(c) is int else c for c in row] for row in rows),
    ]


def frame_of(grid):
    return pd.DataFrame(grid[1:], columns=grid[0])


def one_column(values, labels):
    return [["x", "y"], *map(list, zip(values, labels, strict=True))]


def shares(model, *row):
    (result,) = udfs.NB_PROBA(model, [list(row)])
    assert isinstance(result[0], float), result
    return result


def failure(result):
    """The message of a result that must be a failure."""
    ((message,),) = result
    assert message.startswith("#NB! ")
    assert len(message) <= 255
    return message


def kinds_of(model):
    return {name: kind for name, kind, _ in udfs.NB_NOTES(model)[1:]}


def notes_on(model, column):
    return " ".join(note for name, _, note in udfs.NB_NOTES(model) if name == column)


def by_name(grid):
    return {row[0]: row[1:] for row in grid}
