"""Reading CSV and TSV. Cells stay Arrow text, which needs no Python object for each."""

import io
import re
from itertools import islice

import pandas as pd
import pyarrow as pa

from xlnb import limits
from xlnb.cells import spelling
from xlnb.errors import FileError
from xlnb.files.sheet import RawSheet

_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 200_000
# Rows far down a file may be this much wider than the first ones before it is refused.
_SPARE_COLUMNS = 2
# Reading in chunks saves memory, but older pandas cuts a chunk's first row short in silence.
_CHECKS_EVERY_CHUNK = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)


def decode(content: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_delimited(text: str) -> RawSheet:
    from clevercsv import Detector

    if "\0" in text:
        raise FileError("It is not a text file. If it is a workbook, give it its true extension.")
    lines = list(islice(io.StringIO(text[:_SAMPLE_CHARACTERS], newline=None), _SAMPLE_LINES))
    if not "".join(lines).strip():
        raise FileError("It is empty.")
    dialect = Detector().detect(
        "".join(line[:2000].rstrip("\n") + "\n" for line in lines),
        delimiters=[",", ";", "\t", "|"],
        method="consistency",
    )
    delimiter = (dialect and dialect.delimiter) or ","
    width = max(line.count(delimiter) for line in lines) + 1
    limits.require_at_most(limits.COLUMNS, width, "columns", "Choose fewer.")
    try:
        frame = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=delimiter,
            header=None,
            names=range(width + _SPARE_COLUMNS),
            dtype=pd.ArrowDtype(pa.string()),
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=_CHECKS_EVERY_CHUNK,
        )
    except pd.errors.ParserError as error:
        cause = str(error).strip().removeprefix("Error tokenizing data. C error: ")
        raise FileError(f"A quote is left open, or a row has too many cells ({cause}).") from None
    # Semicolons usually come with decimal commas, so there nothing is assumed.
    conventions = frozenset() if delimiter == ";" else spelling.USUAL
    if re.search(r"'[-=+@]", text):
        frame = frame.apply(lambda cells: cells.str.replace(r"^'([-=+@])", r"\1", regex=True))
    columns = [frame[at].array for at in frame]
    return RawSheet(columns, conventions=conventions, is_text=True)
