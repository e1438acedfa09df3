"""One call of every function, for each host to make."""

import udfs
from tests.support.data import NUMERIC_TENNIS, TENNIS

MODEL = udfs.NB_TRAIN(NUMERIC_TENNIS, "Play", 0)
ROW = [["sunny", 66.0, 90.0, True]]
CALLS = {
    "NB_TRAIN": [NUMERIC_TENNIS, "Play", 0.0],
    "NB_MODEL": [
        [
            ["Column", "Value", "no", "yes"],
            ["Play", "prior", 5.0, 9.0],
            ["Outlook", "sunny", 3.0, 2.0],
        ]
    ],
    "NB_MERGE": [MODEL, MODEL],
    "NB_PREDICT": [MODEL, ROW],
    "NB_PROBA": [MODEL, ROW],
    "NB_NORMALIZE": [[[1.0], [3.0]]],
    "NB_CLASSES": [MODEL],
    "NB_TABLE": [MODEL, "Outlook", "fraction"],
    "NB_EXPLAIN": [MODEL, ROW],
    "NB_NOTES": [MODEL],
    "NB_BOUNDARY": [MODEL, "Humidity"],
    "NB_EVALUATE": [TENNIS, 5.0, None, None, "preset=tuned; folds=3"],
    "NB_SCORE": [MODEL, NUMERIC_TENNIS],
    "NB_CONFUSION": [MODEL, NUMERIC_TENNIS],
    "NB_CURVE": [MODEL, NUMERIC_TENNIS],
    "NB_IMPORTANCE": [MODEL, NUMERIC_TENNIS],
    "NB_DEPENDENCE": [TENNIS, "Play"],
    "NB_PRACTICE": [7.0, "laplace"],
}
