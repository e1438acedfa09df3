"""Type names that every layer uses."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

Cell: TypeAlias = str | float | bool
Grid: TypeAlias = list[list[Cell]]
# What a host hands over: any object may stand in a cell.
RawGrid: TypeAlias = Sequence[Sequence[Any]]

T = TypeVar("T")
