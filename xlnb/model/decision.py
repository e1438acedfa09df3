"""From class shares to one class: the largest share, or a threshold, or the least expected cost."""

from dataclasses import dataclass

import numpy as np

from xlnb.errors import OptionError
from xlnb.model.settings import Settings, class_place, per_class
from xlnb.types import Cell, Floats, Ints

# Shares this close are a tie, which the first class wins, whatever the rounding noise.
TIE = 1e-12


@dataclass
class Decision:
    costs: Floats  # of missing a row of each class
    favoured: int | None = None
    threshold: float = 0.0

    def __post_init__(self) -> None:
        self.scale = self.costs * (1 - TIE * np.arange(len(self.costs)))
        if self.favoured is not None:
            self.scale[self.favoured] = -1.0

    def choose(self, shares: Floats) -> Ints:
        best: Ints = (shares * self.scale).argmax(-1)
        if self.favoured is None:
            return best
        return np.where(shares[..., self.favoured] >= self.threshold - TIE, self.favoured, best)


def decision_for(settings: Settings, classes: list[Cell]) -> Decision:
    costs = np.ones(len(classes))
    if settings.cost:
        costs = np.nan_to_num(per_class("cost", settings.cost, classes), nan=1.0)
        if not costs.all():
            raise OptionError("Each cost must be above 0.")
    if not settings.threshold:
        return Decision(costs)
    (which, threshold), *more = settings.threshold
    if more or not 0 < threshold <= 1 or (not which and len(classes) != 2):
        raise OptionError(
            "Give one threshold, above 0 and at most 1. With more than two classes, name its class,"
            " as in threshold=yes:0.3."
        )
    return Decision(costs, class_place(classes, which) if which else len(classes) - 1, threshold)
