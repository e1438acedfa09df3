"""Splitting text into words, in any script that separates them."""

import re
import unicodedata

import numpy as np
import pandas as pd

from xlnb.cells.values import Fault, Value, fold, text_of
from xlnb.types import Ints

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


def split_words(values: list[Value], as_sklearn: bool = False) -> tuple[Ints, Ints, list[str]]:
    """For each word in the values: which value it is from and its code; then the words coded."""
    texts = ["" if v is None or isinstance(v, Fault) else fold(text_of(v)) for v in values]
    joined = f" {_NEXT_TEXT} ".join(["", *texts])
    if as_sklearn:
        words = _SKLEARN_WORD.findall(joined)
    else:
        spaced = joined.encode(errors="replace").translate(_ASCII_SPACING).decode()
        words = (
            spaced if spaced.isascii() else _OTHER_NON_WORD.sub(_space_unless_mark, spaced)
        ).split()
    codes, distinct = pd.factorize(np.fromiter(words, object, len(words)))
    is_word = codes > 0
    return (np.cumsum(~is_word) - 1)[is_word], codes[is_word] - 1, distinct[1:].tolist()
