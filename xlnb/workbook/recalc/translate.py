"""A stored formula, rewritten in the forms that the engine computes as Excel would."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

import formualizer

from xlnb.functions import FUNCTIONS
from xlnb.workbook.addresses import CELL, Area, Place, on_sheet, place_of, split_sheet
from xlnb.workbook.recalc.book import Book, ExcelTable
from xlnb.workbook.recalc.sheet import Formula

# Excel writes an add-in's function after the add-in's name, or as _xldudf_NAME for Lite.
_OUR_FUNCTION = re.compile(r"(?:.*!|_xldudf_|_xludf\.)?(NB_[A-Z]+)", re.IGNORECASE)
_VOLATILE = {"NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY"}
# The engine knows these names, but not the window, file or system that they ask about.
_NEED_EXCEL = {"CELL", "INFO"}
_RELATIVE = re.compile(r"(?:^|:)(?:[A-Z]{1,3}\$?\d+|\$[A-Z]{1,3}\d+)(?:$|:)")
_DEEPEST_NAME = 10
_LONGEST = 200_000


class UnsupportedError(Exception):
    """The engine cannot compute this formula. The message completes "it …"."""


@cache
def _engine_has(function: str) -> bool:
    probe = formualizer.Workbook()
    probe.add_sheet("probe")
    try:
        probe.set_formula("probe", 1, 1, f"={function}()")
        result = probe.evaluate_cell("probe", 1, 1)
    except (formualizer.ExcelEvaluationError, RuntimeError):
        return False
    return not (isinstance(result, dict) and result["kind"] == "Name")


@lru_cache(maxsize=1024)
def _tokens(text: str) -> list[tuple[str, str]]:
    try:
        formualizer.parse(f"={text}")
        return [
            (f"{token.token_type} {token.subtype}", token.value)
            for token in formualizer.tokenize(f"={text}")
        ]
    except (formualizer.ParserError, formualizer.TokenizerError):
        raise UnsupportedError("cannot be parsed") from None


class Translation:
    """`areas` holds the spills that `A1#` cannot reach in the engine, so they are spelled out."""

    def __init__(
        self, book: Book, formula: Formula, areas: Mapping[tuple[str, Place], Area]
    ) -> None:
        self._book = book
        self._formula = formula
        self._areas = areas
        self.calls_xlnb = False
        self.is_volatile = False
        self.spills_read: set[tuple[str, Place]] = set()
        self.text = self._rewritten(formula.text, 0)

    def _rewritten(self, text: str, depth: int) -> str:
        parts: list[str] = []
        calls: list[tuple[str, int]] = []
        previous = ""
        for kind, value in _tokens(text):
            if (
                kind in ("Sep Arg", "Func Close")
                and previous in ("Sep Arg", "Func Open")
                and calls
                and calls[-1][0] in FUNCTIONS
            ):
                parts.append('""')  # the engine would pass an omitted argument as 0
            if kind == "Func Open":
                calls.append((self._function(value[:-1]), len(parts)))
                parts.append("@(" if calls[-1][0] == "SINGLE" else f"{calls[-1][0]}(")
            elif kind in ("Array Open", "Paren Open"):
                calls.append(("", len(parts)))
                parts.append(value)
            elif kind.endswith(" Close") and calls:
                name, start = calls.pop()
                parts[start:] = (
                    [self._spill("".join(parts[start + 1 :]))]
                    if name == "ANCHORARRAY"
                    else [*parts[start:], value]
                )
            elif kind == "Operand Range":
                parts.append(self._reference(value, depth))
            elif value == "#" and parts:
                parts[-1] = self._spill(parts[-1])
            else:
                parts.append(value)
            previous = previous if kind.startswith("Whitespace") else kind
        rewritten = "".join(parts)
        if len(rewritten) > _LONGEST:
            raise UnsupportedError("is too long once its names are spelled out")
        return rewritten

    def _function(self, name: str) -> str:
        if (ours := _OUR_FUNCTION.fullmatch(name)) and ours[1].upper() in FUNCTIONS:
            self.calls_xlnb = True
            return ours[1].upper()
        if name.startswith("_xlpm."):  # a LAMBDA bound by LET
            return name
        before, colon, bare = re.sub(r"_XLFN\.|_XLWS\.", "", name.upper()).rpartition(":")
        self.is_volatile |= bare in _VOLATILE
        if bare in _NEED_EXCEL or not (bare == "SINGLE" or _engine_has(bare)):
            raise UnsupportedError(f"calls {bare}, which the engine lacks")
        return before + colon + bare

    def _spill(self, reference: str) -> str:
        sheet, address = split_sheet(reference.strip())
        if re.fullmatch(CELL, address):
            anchor = ((sheet or self._formula.sheet.name).casefold(), place_of(address))
            self.spills_read.add(anchor)
            if anchor in self._areas:
                return on_sheet(sheet or self._formula.sheet.name, self._areas[anchor].absolute)
        return f"{reference}#"

    def _reference(self, reference: str, depth: int) -> str:
        sheet, rest = split_sheet(reference)
        table_name, bracket, selector = rest.partition("[")
        if table := self._book.tables.get(table_name.casefold()):
            return _table_area(table, bracket + selector, self._formula.place[0])
        if "[" in reference:
            raise UnsupportedError("refers to another workbook, or to a table that is gone")
        if depth and _RELATIVE.search(rest):
            raise UnsupportedError("uses a name with a relative reference")
        for scope in ((sheet or self._formula.sheet.name).casefold(), ""):
            if (definition := self._book.names.get((scope, rest.casefold()))) is not None:
                if depth == _DEEPEST_NAME:
                    raise UnsupportedError("uses a name that refers to itself")
                text = self._rewritten(definition.removeprefix("="), depth + 1)
                return text if len(_tokens(text)) == 1 else f"({text})"
        return reference


def _table_area(table: ExcelTable, selector: str, row: int) -> str:
    """A structured reference such as T[[#Headers],[a]:[c]] as plain cells."""
    items = [
        re.sub(r"'(.)", r"\1", item).casefold()
        for item in re.findall(r"\[@?((?:'.|[^'\[\]])+)\]", selector)
    ]
    top, left, bottom, right = table.area.corners
    first, last = top + table.header_rows, bottom - table.totals_rows
    bands = {
        "#all": (top, bottom),
        "#data": (first, last),
        "#headers": (top, first - 1),
        "#totals": (last + 1, bottom),
        "#this row": (row, row),
    }
    spans = [bands[item] for item in items if item in bands] or [
        (row, row) if "[@" in selector else (first, last)
    ]
    names = [item for item in items if item not in bands and item != "@"]
    start, end = min(span[0] for span in spans), max(span[1] for span in spans)
    if not top <= start <= end <= bottom or not set(names) <= set(table.columns):
        return "#REF!"
    columns = [left + table.columns.index(name) for name in names] or [left, right]
    return on_sheet(
        table.sheet,
        Area(start, min(columns), end - start + 1, max(columns) - min(columns) + 1).absolute,
    )
