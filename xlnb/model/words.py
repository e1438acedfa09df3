"""Splitting text into words, in any script that separates them."""

import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from xlnb.cells.values import Fault, Value, fold, text_of
from xlnb.types import Ints, Mask

# Stands between texts, so that all can be split in one pass. No folded text holds a capital.
_NEXT_TEXT = "X"
_JOINERS = "\u200c\u200d"
_ASCII_SPACING = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_OTHER_NON_WORD = re.compile(r"[^\x00-\x7f\w]")
_SKLEARN_WORD = re.compile(rf"\w\w+|{_NEXT_TEXT}")


def _space_unless_mark(found: re.Match[str]) -> str:
    # Python's \w leaves out the vowel signs that Hindi, Tamil and others write inside words.
    character = found[0]
    return character if unicodedata.category(character)[0] == "M" or character in _JOINERS else " "


class Words(NamedTuple):
    """The words of some values. `sources` and `codes` have an entry for each occurrence."""

    sources: Ints  # which value it is from
    codes: Ints  # its place in the vocabulary
    vocabulary: list[str]
    is_blank: Mask  # for each value


@dataclass(frozen=True)
class Splitter:
    as_sklearn: bool = False
    once_each: bool = False

    def __call__(self, values: list[Value]) -> Words:
        texts = [fold(v) if type(v) is str else _spelled(v) for v in values]
        words = self._split(f" {_NEXT_TEXT} ".join(["", *texts]))
        codes, distinct = pd.factorize(np.fromiter(words, object, len(words)))
        is_word = codes > 0
        sources, codes = (np.cumsum(~is_word) - 1)[is_word], codes[is_word] - 1
        if self.once_each:
            once = pd.unique(sources.astype(np.int64) * len(distinct) + codes)
            sources, codes = (part.astype(np.intp) for part in np.divmod(once, len(distinct)))
        return Words(sources, codes, distinct[1:].tolist(), np.array([v is None for v in values]))

    def _split(self, text: str) -> list[str]:
        if self.as_sklearn:
            return _SKLEARN_WORD.findall(text)
        text = text.encode(errors="replace").translate(_ASCII_SPACING).decode()
        return (text if text.isascii() else _OTHER_NON_WORD.sub(_space_unless_mark, text)).split()


def _spelled(value: Value) -> str:
    return "" if value is None or isinstance(value, Fault) else fold(text_of(value))
