"""The kind that a column gets when the user names none."""

import re
from collections import Counter
from itertools import compress

import numpy as np

from xlnb.cells.column import Column
from xlnb.cells.values import Value, fold, is_missing
from xlnb.model.class_numbers import ClassNumbers
from xlnb.model.reasons import Reason
from xlnb.model.sample import Sample
from xlnb.model.spellings import Spellings

FEW_NUMBERS = 12
SMALL_TABLE = 50
_PRESET_CURVES = {"sklearn": "normal", "e1071": "normal", "weka": "rounded"}
_ID_HEADER = re.compile(r"(?:(?<![a-z])(?i:id|key|row|index|no|number)|(?<=[a-z])(?:Id|ID)|#)\W*$")
_DATE_HEADER = re.compile(r"date|time", re.IGNORECASE)
_TEXT_HEADER = re.compile(
    r"text|message|comment|review|doc|subject|descr|body|tweet|mail$|sentence|words", re.IGNORECASE
)
_NAME_HEADER = re.compile(r"name|address", re.IGNORECASE)
_SAMPLED_TEXTS = 500


def choose_kind(sample: Sample, name: str) -> tuple[str, Reason]:
    column = sample.table.checked(name, numeric=False)
    if column.has_only_numbers or (column.number_count and _is_numeric(column)):
        return _kind_for_numbers(sample, name)
    return _kind_for_text(sample, name, column)


def _is_numeric(column: Column) -> bool:
    """Whether any text here is stray, rather than the numbers being codes among other codes."""
    texts = [(value, count) for value, count in column.other_counts if not is_missing(value)]
    text_count = sum(count for _, count in texts)
    if not text_count:
        return True
    if text_count >= column.number_count or all(
        isinstance(v, str) and v.isdecimal() for v, _ in texts
    ):
        return False
    codes, values = column.levels
    numbers = [v for v in map(values.__getitem__, np.unique(codes)) if isinstance(v, float)]
    if not all(number.is_integer() for number in numbers):
        return True
    is_scale = len(numbers) <= FEW_NUMBERS and all(
        count > 1 or isinstance(v, bool) for v, count in texts
    )
    are_codes = len(texts) > 2 and text_count > 0.15 * column.number_count
    return not (is_scale or are_codes)


def _kind_for_text(sample: Sample, name: str, column: Column) -> tuple[str, Reason]:
    codes, values = column.levels
    counts = np.bincount(codes, sample.weights, len(values)).tolist()
    counts[0] = 0
    used = list(compress(values, counts))
    if not used:
        return "skip", Reason.EMPTY
    size = max(sum(counts), np.count_nonzero(codes))
    is_varied = len(used) > size / 2
    if (is_varied or len(used) > 50) and _are_sentences(name, used):
        return "text", Reason.SENTENCES
    distinct = column.derived(Spellings)[1].value_count(counts)
    if distinct == 1 and not _has_counted_blanks(sample, name):
        return "skip", Reason.CONSTANT
    if (distinct == size >= 6) or distinct > max(20, size / 2):
        return "skip", Reason.IDENTIFIER
    return "category", Reason.WORDS


def _are_sentences(name: str, values: list[Value]) -> bool:
    texts = [value for value in values if isinstance(value, str)]
    words = [text.split() for text in sorted(texts)[:: len(texts) // _SAMPLED_TEXTS + 1]]
    length = sum(map(len, words)) / max(len(words), 1)
    if length < 2 or len(texts) < len(values) / 2:
        return False
    if length >= 7 or _TEXT_HEADER.search(name):
        return True
    # Names and addresses capitalise their words; short sentences do not, and share words.
    later = [word for text in words for word in text[1:]]
    is_prose = sum(word[0].isalpha() and not word[0].isupper() for word in later) > len(later) / 2
    is_shared = max(Counter(fold(word) for text in words for word in text).values()) > 1
    return length >= 2.5 and is_prose and is_shared and not _NAME_HEADER.search(name)


def _has_counted_blanks(sample: Sample, name: str) -> bool:
    return sample.settings.counts_blanks(name) and bool(sample.table.column(name).missing.any())


def _kind_for_numbers(sample: Sample, name: str) -> tuple[str, Reason]:
    numbers = sample.numbers(name)
    size, lowest, span = numbers.size, numbers.lowest, numbers.highest - numbers.lowest + 1
    if not size:
        return "skip", Reason.EMPTY
    if lowest == numbers.highest and not _has_counted_blanks(sample, name):
        return "skip", Reason.CONSTANT
    is_few = False
    if lowest.is_integer() and _may_be_codes(numbers):
        distinct = len(numbers.distinct)
        if distinct == size and _are_row_numbers(name, lowest, span, size * sample.rows_per_row):
            return "skip", Reason.ROW_NUMBERS
        repeats = 1.5 if span <= 3 else 2 if span <= 10 else 3
        is_few = distinct <= FEW_NUMBERS and size >= distinct * repeats
    if curve := _PRESET_CURVES.get(sample.settings.preset):
        return curve, Reason.PRESET
    if is_few:
        return "category", Reason.FEW_NUMBERS
    if _has_counted_blanks(sample, name):
        return "bins", Reason.BLANKS_COUNT
    if size < SMALL_TABLE:
        return "normal", Reason.SMALL_TABLE
    return ("normal", Reason.BELL) if numbers.fits_bell_curves else ("bins", Reason.NO_BELL)


def _may_be_codes(numbers: ClassNumbers) -> bool:
    """Whether they are whole, and might be either few or all different."""
    fewest, most = numbers.distinct_bounds
    if fewest > FEW_NUMBERS and most < numbers.size:
        return False
    return not np.count_nonzero(numbers.distinct != np.rint(numbers.distinct))


def _are_row_numbers(name: str, lowest: float, span: float, size: float) -> bool:
    """Whole numbers that all differ are a measurement unless they also fill their range."""
    if _ID_HEADER.search(name):
        return size >= 3
    if _DATE_HEADER.search(name):
        return False
    if span == size:
        return size >= (6 if lowest in (0, 1) else 12)
    return size >= 30 and span <= 1.6 * size
