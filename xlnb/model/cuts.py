"""Where to cut a numeric column into bins."""

import math

import numpy as np

from xlnb.model.class_numbers import ClassNumbers
from xlnb.types import Floats, Ints

CANDIDATES = 256
# The full price would hide a plain effect in a modest table, such as childhood on the Titanic.
_FIRST_CUT_PRICE = 0.8


def cuts_above(numbers: ClassNumbers, values: Floats) -> Floats:
    """A cut halfway between each of the values and the next value in the column."""
    halfway = values / 2 + numbers.pooled[numbers.pooled.searchsorted(values, "right")] / 2
    # A sheet keeps 15 digits, and the model must survive being stored in one.
    return np.array(sorted({float(f"{cut:.15g}") for cut in halfway.tolist()}))


def candidates(numbers: ClassNumbers) -> Floats:
    """Ascending values to try a cut above, ending with the largest value."""
    if numbers.distinct_count <= CANDIDATES:
        return numbers.distinct
    pooled = numbers.pooled
    ranks = pooled[np.arange(1, CANDIDATES + 1, dtype=np.int64) * len(pooled) // CANDIDATES - 1]
    # The value just below a heavy tie is a candidate too, so that the tie can stand alone.
    below_ties = pooled[np.maximum(pooled.searchsorted(ranks[1:][ranks[1:] == ranks[:-1]]) - 1, 0)]
    return np.unique(np.concatenate([ranks, below_ties]))


def equal_frequency_cuts(numbers: ClassNumbers, bins: int) -> Floats:
    """Cuts between values, as near as ties allow to equal counts."""
    values = numbers.distinct[:-1]
    if not len(values):
        return values
    below = numbers.counts_up_to(values).sum(axis=1)
    wanted = np.arange(1, bins) * numbers.counts.sum() / bins
    nearest = ((below[1:] + below[:-1]) / 2).searchsorted(wanted)
    return cuts_above(numbers, values[nearest])


def entropy_cuts(numbers: ClassNumbers) -> Floats:
    """Fayyad and Irani's rule: keep splitting while a cut saves more bits than it costs."""
    values = candidates(numbers)
    running = np.zeros((len(values) + 1, len(numbers.values)))
    running[1:] = numbers.counts_up_to(values)
    chosen: list[int] = []
    spans = [(0, len(values))]
    while spans:
        start, end = spans.pop()
        split = (
            _worthwhile_split(running[start : end + 1], 1.0 if chosen else _FIRST_CUT_PRICE)
            if end - start > 1
            else 0
        )
        if split:
            chosen.append(start + split - 1)
            spans += [(start, start + split), (start + split, end)]
    places: Ints = np.array(chosen, dtype=np.intp)
    return cuts_above(numbers, values[places])


def _times_log(counts: Floats) -> Floats:
    return counts * np.log(counts + 1e-300)


def _worthwhile_split(running: Floats, price: float) -> int:
    """The best place to split a run of cumulative counts; 0 if no split pays for itself."""
    sides = np.abs(running - running[[0, -1], None])
    sizes = sides @ np.ones(sides.shape[2])
    information = _times_log(sizes) - _times_log(sides) @ np.ones(sides.shape[2])
    after = (information[0] + information[1])[1:-1]
    # Rounded, so that of two equally good cuts the first wins whatever the rounding noise.
    split = int(after.round(9).argmin()) + 1
    size, before = float(sizes[0, -1]), float(information[0, -1])
    if size <= 2 or not sizes[:, split].all():
        return 0
    classes = int(np.count_nonzero(sides[0, -1]))
    cost = math.log(size - 1) + math.log(3**classes - 2) - classes * before / size
    for side in (0, 1):
        cost += np.count_nonzero(sides[side, split]) * information[side, split] / sizes[side, split]
    return split if before - after[split - 1] > price * cost else 0
