"""A stored formula, rewritten in the forms that the engine computes as Excel would."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache

import formualizer

from xlnb.functions import FUNCTIONS
from xlnb.workbook.addresses import CELL, Area, Place, on_sheet, place_of, split_sheet
from xlnb.workbook.recalc.arrays import (
    ELEMENTWISE,
    REDUCING,
    SINGLE_VALUE_PLACES,
    SPREADING,
    calculate,
)
from xlnb.workbook.recalc.book import Book, ExcelTable
from xlnb.workbook.recalc.sheet import Formula

# Excel writes an add-in's function after the add-in's name, or as _xldudf_NAME for Lite.
_OUR_FUNCTION = re.compile(r"(?:.*!|_xldudf_|_xludf\.)?(NB_[A-Z]+)", re.IGNORECASE)
_VOLATILE = {"NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY"}
# The engine knows these names, but not the window, file or system that they ask about.
_NEED_EXCEL = {"CELL", "INFO"}
_RELATIVE = re.compile(r"(?:^|:)(?:[A-Z]{1,3}\$?\d+|\$[A-Z]{1,3}\d+)(?:$|:)")
# Text, a quoted sheet or a table's column, to be passed over; or else a cell with a relative row.
_RELATIVE_ROW = re.compile(
    r""""[^"]*"|'[^']*'|\[[^\]]*\]|(?<![\w.])(\$?[A-Z]{1,3})([1-9]\d{0,6})(?![\w.(!\[])"""
)
_STAND_IN, _STAND_INS = 1_048_000, 500
_EMPTY_TEXT = '""'
# The engine's helpers, and the mark that becomes the formula's own number.
EACH, ONE_VALUE, FORMULA_NUMBER = "XLNB_EACH", "XLNB_ONE_VALUE", "XLNB_FORMULA_NUMBER"
_DEEPEST_NAME = 10
_LONGEST = 200_000


class UnsupportedError(Exception):
    """The engine cannot compute this formula. The message completes "it …"."""


@cache
def _engine_has(function: str) -> bool:
    try:
        (result,) = calculate([f"={function}()"])
    except (formualizer.ExcelEvaluationError, RuntimeError):
        return False
    return not (isinstance(result, dict) and result["kind"] == "Name")


def _tokens(text: str) -> list[tuple[str, str]]:
    try:
        formualizer.parse(f"={text}")
        tokens = formualizer.tokenize(f"={text}")
    except (formualizer.ParserError, formualizer.TokenizerError):
        raise UnsupportedError("cannot be parsed") from None
    return [(f"{token.token_type} {token.subtype}", token.value) for token in tokens if token]


@dataclass
class _Piece:
    """Part of a formula, and whether its value may be an array."""

    text: str = ""
    is_array: bool = False


@dataclass
class Translation:
    text: str = ""
    calls_xlnb: bool = False
    is_volatile: bool = False
    reads_own_row: bool = False
    spills_read: set[tuple[str, Place]] = field(default_factory=set)


class Translator:
    """`areas` holds the spills that `A1#` cannot reach in the engine, so they are spelled out."""

    def __init__(self, book: Book, areas: Mapping[tuple[str, Place], Area]) -> None:
        self._book = book
        self._areas = areas
        self._shapes: dict[tuple[str, str], Translation] = {}

    def __call__(self, formula: Formula) -> Translation:
        """Filled-down formulas differ only in their row numbers, and are translated once."""
        rows: dict[str, str] = {}

        def stand_in(found: re.Match[str]) -> str:
            if not found[2]:
                return found[0]
            return found[1] + rows.setdefault(found[2], str(_STAND_IN + len(rows)))

        key = formula.sheet.name, _RELATIVE_ROW.sub(stand_in, formula.text)
        if len(rows) < _STAND_INS and key not in self._shapes:
            self._shapes[key] = _Rewriter(self._book, formula, self._areas).translated(key[1])
        shape = self._shapes.get(key)
        if (
            not shape
            or shape.reads_own_row
            or any(row + 1 >= _STAND_IN for _, (row, _) in shape.spills_read)
        ):
            return _Rewriter(self._book, formula, self._areas).translated(formula.text)
        real = {stand: row for row, stand in rows.items()}
        return replace(
            shape,
            text=_RELATIVE_ROW.sub(
                lambda found: found[1] + real[found[2]] if found[2] in real else found[0],
                shape.text,
            ),
        )


class _Rewriter:
    def __init__(
        self, book: Book, formula: Formula, areas: Mapping[tuple[str, Place], Area]
    ) -> None:
        self._book = book
        self._formula = formula
        self._areas = areas
        self._found = Translation()

    def translated(self, text: str) -> Translation:
        self._found.text = self._rewritten(text, 0).text
        return self._found

    def _rewritten(self, text: str, depth: int) -> _Piece:
        # For each open call or bracket: what opened it, and its arguments so far.
        calls: list[tuple[str, list[_Piece]]] = [("", [_Piece()])]
        last = ""
        for kind, value in _tokens(text):
            piece = _Piece(value)
            if kind.endswith(" Open"):
                calls.append(
                    (self._function(value[:-1]) if kind == "Func Open" else value, [_Piece()])
                )
                continue
            if kind == "Sep Arg" and calls[-1][0] not in "({":
                calls[-1][1].append(_Piece())
                continue
            if kind.endswith(" Close"):
                piece = self._call(*calls.pop())
            elif kind == "Operand Range":
                piece = self._reference(value, depth)
            current = calls[-1][1][-1]
            if value == "#":
                current.text, piece = current.text.removesuffix(last), self._spill(last)
            current.text += piece.text
            current.is_array |= piece.is_array or value == ":"
            last = piece.text
            if len(current.text) > _LONGEST:
                raise UnsupportedError("is too long once its names are spelled out")
        return calls[0][1][0]

    def _call(self, name: str, arguments: list[_Piece]) -> _Piece:
        texts, has_array = (
            [each.text for each in arguments],
            any(each.is_array for each in arguments),
        )
        if name in ("(", "{"):
            return (
                _Piece(f"({texts[0]})", has_array)
                if name == "("
                else _Piece(f"{{{texts[0]}}}", True)
            )
        if name in FUNCTIONS:
            # The engine would pass an omitted argument as 0.
            return _Piece(
                f"{name}({','.join(text.strip() or _EMPTY_TEXT for text in texts)})", True
            )
        if name == "ANCHORARRAY":
            return self._spill(texts[0])
        if name == "SINGLE":
            return _Piece(f"(@({texts[0]}))")
        if has_array and name in ("ROW", "COLUMN"):
            shape = f"ROWS({texts[0]}),1" if name == "ROW" else f"1,COLUMNS({texts[0]})"
            return _Piece(f"SEQUENCE({shape},{name}({texts[0]}))", True)
        if has_array and name in ELEMENTWISE:
            return _Piece(f'{EACH}("{name}",{",".join(texts)})', True)
        for at, argument in enumerate(arguments):
            if argument.is_array and at in SINGLE_VALUE_PLACES.get(name, ()):
                texts[at] = f"{ONE_VALUE}({FORMULA_NUMBER},{texts[at]})"
        return _Piece(
            f"{name}({','.join(texts)})", name in SPREADING or (has_array and name not in REDUCING)
        )

    def _function(self, name: str) -> str:
        if (ours := _OUR_FUNCTION.fullmatch(name)) and ours[1].upper() in FUNCTIONS:
            self._found.calls_xlnb = True
            return ours[1].upper()
        if name.startswith("_xlpm."):  # a LAMBDA bound by LET
            return name
        before, colon, bare = re.sub(r"_XLFN\.|_XLWS\.", "", name.upper()).rpartition(":")
        self._found.is_volatile |= bare in _VOLATILE
        if bare in _NEED_EXCEL or not (bare == "SINGLE" or _engine_has(bare)):
            raise UnsupportedError(f"calls {bare}, which the engine lacks")
        return before + colon + bare

    def _spill(self, reference: str) -> _Piece:
        sheet, address = split_sheet(reference.strip())
        if re.fullmatch(CELL, address):
            sheet = sheet or self._formula.sheet.name
            anchor = (sheet.casefold(), place_of(address))
            self._found.spills_read.add(anchor)
            if anchor in self._areas:
                return _Piece(on_sheet(sheet, self._areas[anchor].absolute), True)
        return _Piece(f"{reference}#", True)

    def _reference(self, reference: str, depth: int) -> _Piece:
        sheet, rest = split_sheet(reference)
        table_name, bracket, selector = rest.partition("[")
        if table := self._book.tables.get(table_name.casefold()):
            self._found.reads_own_row |= "#this row" in selector.lower() or "@" in selector
            cells = _table_area(table, bracket + selector, self._formula.place[0])
            return _Piece(cells, ":" in cells)
        if "[" in reference:
            raise UnsupportedError("refers to another workbook, or to a table that is gone")
        if depth and _RELATIVE.search(rest):
            raise UnsupportedError("uses a name with a relative reference")
        for scope in ((sheet or self._formula.sheet.name).casefold(), ""):
            if (definition := self._book.names.get((scope, rest.casefold()))) is not None:
                if depth == _DEEPEST_NAME:
                    raise UnsupportedError("uses a name that refers to itself")
                piece = self._rewritten(definition.removeprefix("="), depth + 1)
                return (
                    piece
                    if len(_tokens(piece.text)) == 1
                    else replace(piece, text=f"({piece.text})")
                )
        # What is not one cell is a range, or a name from LET.
        return _Piece(reference, not re.fullmatch(CELL, rest))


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
