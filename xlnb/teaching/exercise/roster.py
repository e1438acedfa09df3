"""The students: a number of them, or the names in a file."""

import re
from collections import Counter
from pathlib import Path

from xlnb import limits
from xlnb.cells.grids import is_empty
from xlnb.cells.reading import as_objects
from xlnb.cells.values import Fault, fold, name_of, read_cell
from xlnb.errors import DataError, OptionError, quote
from xlnb.files.read import PARQUET, read_table, sheets_of
from xlnb.files.sheet import reading

_HEADING = re.compile(
    r"(student|pupil|learner|participant)?s?["
    r" _]?((full|first|last|given|family|sur|fore|user|display)?["
    r" _]?names?|id|number|no\.?|e-?mail( address)?)?"
)
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_HEADER_WITHIN = 10


def read_students(given: str) -> list[str]:
    if re.fullmatch(r"-?[0-9]+", given.strip()):
        count = int(given)
        if count < 1:
            raise OptionError("--students must be 1 or more, or a roster file.")
        limits.require_at_most(limits.STUDENTS, count, "students", "Split the class.")
        return [f"Student {number:03}" for number in range(1, count + 1)]
    path = Path(given)
    rows = _rows(path)
    with reading(path):
        names = _names([row for row in rows if not all(map(is_empty, row))])
        limits.require_at_most(limits.STUDENTS, len(names), "students", "Split the class.")
        if not names:
            raise DataError("It names no students.")
        for name, times in Counter(map(fold, names)).most_common(1):
            if times > 1:
                raise DataError(
                    f"{quote(name)} stands {times} times. Make the names differ, or add an ID"
                    " column."
                )
    return names


def _rows(path: Path) -> list[list[object]]:
    if path.suffix.lower() in PARQUET:
        table = read_table(path)
        return [list(table.names), *map(list, zip(*map(as_objects, table.cells), strict=True))]
    with reading(path):
        return next((sheet.grid() for sheet in sheets_of(path)), [])


def _names(rows: list[list[object]]) -> list[str]:
    """With a header, the name columns joined; without one, the whole of each row."""
    for cells in rows:
        for value in map(read_cell, cells):
            if isinstance(value, Fault) and value.text.startswith("#"):
                raise DataError(f"A cell holds {quote(value.text)}. {value.remedy}")
    texts = [[name_of(cell) for cell in row] for row in rows]
    for top, row in enumerate(texts[:_HEADER_WITHIN]):
        headings = {
            at: fold(cell) for at, cell in enumerate(row) if cell and _HEADING.fullmatch(fold(cell))
        }
        if headings:
            body = [each for each in texts[top + 1 :] if each != row]
            named = [
                at
                for at, heading in headings.items()
                if not re.search(r"id$|number|no\.?$|mail|user", heading)
            ] or list(headings)[:1]
            names = [" ".join(filter(None, (each[at] for at in named))) for each in body]
            extra = next((at for at in headings if at not in named), None)
            repeats = Counter(map(fold, names))
            # An ID tells two students of one name apart.
            return [
                f"{name} ({each[extra]})" if extra is not None and repeats[fold(name)] > 1 else name
                for name, each in zip(names, body, strict=True)
                if name
            ]
    return [", ".join(filter(None, row)) for row in texts if any(row)]


def file_names(students: list[str]) -> list[str]:
    """Names that are safe on every system, stay in their folder, and differ from each other."""
    names: dict[str, str] = {}
    for student in students:
        stem = (
            re.sub(r"""[\x00-\x1f<>:"/\\|?*.~$=+@\[\]\s]+""", " ", student).strip(" -")[:50].strip()
            or "student"
        )
        stem += " student" * bool(_WINDOWS_DEVICE.fullmatch(stem))
        name, number = stem, 1
        while fold(name) in names:
            number += 1
            name = f"{stem} ({number})"
        names[fold(name)] = f"{name}.xlsx"
    return list(names.values())
