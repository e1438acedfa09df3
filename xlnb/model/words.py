"""Splitting text into words, in any script that separates them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from xlnb.cells.values import Fault, Value, fold, text_of
from xlnb.types import Floats, Ints, Mask

# Stands between texts, so that all can be split in one pass. No folded text holds a capital.
_NEXT_TEXT = "X"
# So many texts are split at a time, since each word is a Python object until it is coded.
_RUN = 2048
_JOINERS = "\u200c\u200d"
_ASCII_SPACING = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_OTHER_NON_WORD = re.compile(r"[^\x00-\x7f\w]")
_SKLEARN_WORD = re.compile(rf"\w\w+|{_NEXT_TEXT}")


def _space_unless_mark(found: re.Match[str]) -> str:
    # Python's \w leaves out the vowel signs that Hindi, Tamil and others write inside words.
    character = found[0]
    return character if unicodedata.category(character)[0] == "M" or character in _JOINERS else " "


class _Run(NamedTuple):
    """The words of a few consecutive values, with an entry for each occurrence."""

    values: slice
    sources: NDArray[np.int16]  # which of those values it is from
    codes: NDArray[np.int32]  # which of the run's words it is
    places: Ints  # where each of the run's words stands in the vocabulary


@dataclass
class Words:
    """Which words stand in which values."""

    vocabulary: list[str]
    is_blank: Mask  # for each value
    runs: list[_Run]

    def occurrences(self) -> Iterator[tuple[int, str]]:
        """Each word in turn, with the place of its value."""
        for run in self.runs:
            words = map(self.vocabulary.__getitem__, run.places[run.codes].tolist())
            yield from zip(
                [run.values.start + at for at in run.sources.tolist()], words, strict=True
            )

    def sum_by_word(self, by_value: Floats) -> Floats:
        """For each word, the sum of the rows of the values that it occurs in."""
        sums = np.zeros((len(self.vocabulary), by_value.shape[1]))
        for run in self.runs:
            size = len(run.places)
            sums[run.places] += _sum_by(run.codes, by_value[run.values], run.sources, size)
        return sums

    def sum_by_value(self, by_word: Floats) -> Floats:
        """For each value, the sum of the rows of its words."""
        sums = np.empty((len(self.is_blank), by_word.shape[1]))
        for run in self.runs:
            size = len(sums[run.values])
            sums[run.values] = _sum_by(run.sources, by_word[run.places], run.codes, size)
        return sums


def _sum_by(groups: NDArray[Any], table: Floats, rows: NDArray[Any], size: int) -> Floats:
    """The chosen rows of the table, added up within each group."""
    groups, rows = groups.astype(np.intp), rows.astype(np.intp)
    return np.array([np.bincount(groups, each.take(rows), size) for each in table.T], float).T


@dataclass(frozen=True)
class Splitter:
    as_sklearn: bool = False
    once_each: bool = False

    def __call__(self, values: list[Value]) -> Words:
        places: dict[str, int] = {}
        runs = [
            self._run(values, slice(start, start + _RUN), places)
            for start in range(0, len(values), _RUN)
        ]
        return Words(list(places), np.array([value is None for value in values]), runs)

    def _run(self, values: list[Value], part: slice, places: dict[str, int]) -> _Run:
        texts = [fold(v) if type(v) is str else _spelled(v) for v in values[part]]
        words = self._split(f" {_NEXT_TEXT} ".join(["", *texts]))
        codes, distinct = pd.factorize(np.fromiter(words, object, len(words)))
        is_word = codes > 0
        sources, codes = ((~is_word).cumsum() - 1)[is_word], codes[is_word] - 1
        if self.once_each:
            once = pd.unique(sources.astype(np.int64) * len(distinct) + codes)
            sources, codes = np.divmod(once, len(distinct))
        found = [places.setdefault(word, len(places)) for word in distinct[1:].tolist()]
        return _Run(
            part, sources.astype(np.int16), codes.astype(np.int32), np.array(found, dtype=np.intp)
        )

    def _split(self, text: str) -> list[str]:
        if self.as_sklearn:
            return _SKLEARN_WORD.findall(text)
        text = text.encode(errors="replace").translate(_ASCII_SPACING).decode()
        return (text if text.isascii() else _OTHER_NON_WORD.sub(_space_unless_mark, text)).split()


def _spelled(value: Value) -> str:
    return "" if value is None or isinstance(value, Fault) else fold(text_of(value))
