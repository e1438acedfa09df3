"""A numeric column, sorted within each class: what every numeric kind learns from."""

from functools import cached_property

import numpy as np

from xlnb.types import Floats, Mask


class ClassNumbers:
    """Sorting first makes every sum independent of the order of the rows."""

    def __init__(self, numbers: list[Floats], weights: list[Floats] | None) -> None:
        self.values: list[Floats] = []
        self.weights: list[Floats] | None = None if weights is None else []
        for at, unsorted in enumerate(numbers):
            order = None if weights is None else unsorted.argsort()
            values = np.sort(unsorted) if order is None else unsorted[order]
            present = values.searchsorted(np.inf)  # NaN sorts last
            self.values.append(values[:present])
            if weights is not None and self.weights is not None:
                self.weights.append(weights[at][order][:present])

    def clipped(self, low: float, high: float) -> "ClassNumbers":
        return ClassNumbers([values.clip(low, high) for values in self.values], self.weights)

    @cached_property
    def counts(self) -> Floats:
        if self.weights is None:
            return np.array([len(values) for values in self.values], dtype=float)
        return np.array([weights.sum() for weights in self.weights])

    @cached_property
    def pooled(self) -> Floats:
        pooled = np.concatenate(self.values)
        pooled.sort()
        return pooled

    @cached_property
    def _is_last(self) -> Mask:
        is_last = np.ones(len(self.pooled), dtype=bool)
        np.not_equal(self.pooled[1:], self.pooled[:-1], out=is_last[:-1])
        return is_last

    @cached_property
    def distinct_count(self) -> int:
        return int(np.count_nonzero(self._is_last))

    @property
    def distinct(self) -> Floats:
        return (
            self.pooled if self.distinct_count == len(self.pooled) else self.pooled[self._is_last]
        )

    def total(self, at: int, terms: Floats) -> float:
        """The weighted sum of one term for each value of a class."""
        return float(np.add.reduce(terms if self.weights is None else terms * self.weights[at]))

    @cached_property
    def means(self) -> Floats:
        # Measured from the lowest value, so that equal values give exactly that value.
        return np.array(
            [
                values[0] + self.total(at, values - values[0]) / self.counts[at]
                if len(values)
                else 0.0
                for at, values in enumerate(self.values)
            ]
        )

    @cached_property
    def squares(self) -> Floats:
        """Each class's sum of squared distances from its mean."""
        return np.array(
            [self.total(at, np.square(v - self.means[at])) for at, v in enumerate(self.values)]
        )

    def counts_up_to(self, edges: Floats) -> Floats:
        """For each edge, the count of each class at or below it."""
        counts = np.empty((len(edges), len(self.values)))
        for at, values in enumerate(self.values):
            ranks = values.searchsorted(edges, "right")
            counts[:, at] = (
                ranks if self.weights is None else np.append(0.0, self.weights[at].cumsum())[ranks]
            )
        return counts
