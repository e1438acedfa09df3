"""Evaluating every formula with formualizer, the NB_* functions included."""

from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import formualizer

from xlnb import limits
from xlnb.errors import FileError
from xlnb.functions import FUNCTIONS
from xlnb.functions.declare import WorksheetFunction
from xlnb.workbook.addresses import Area, Place
from xlnb.workbook.package import MAIN, xml_bytes
from xlnb.workbook.recalc.arrays import ERRORS, Elementwise, fitted, on_one_thread
from xlnb.workbook.recalc.book import Book
from xlnb.workbook.recalc.sheet import ErrorValue, Formula, Sheet, Stored
from xlnb.workbook.recalc.translate import (
    EACH,
    FORMULA_NUMBER,
    ONE_VALUE,
    Translation,
    Translator,
    UnsupportedError,
)

_EMPTY_ARRAY = {"type": "Error", "kind": "Calc"}
_BLOCKED = {"type": "Error", "kind": "Spill"}
# The engine refuses to spill more cells than this, so larger results are laid down for it.
_LARGEST_SPILL = 10_000
_LARGEST_ARRAY = 10_000_000
_MOST_PASSES = 20
# The engine's own limits are far below xlnb's. Twice that leaves room for the rewritten formulas.
_LOAD_LIMITS = dict.fromkeys(
    ("max_input_bytes", "max_expanded_bytes", "max_part_bytes"), 2 * limits.WORKBOOK_BYTES
)
_EMPTY_SHEET = f'<worksheet xmlns="{MAIN[1:-1]}"><sheetData/></worksheet>'.encode()


@dataclass
class Evaluation:
    results: dict[Formula, list[list[Stored]]] = field(default_factory=dict)
    # Formulas whose stored values stand, each with the reason.
    kept: dict[Formula, str] = field(default_factory=dict)


def evaluate(book: Book, keep_volatile: bool = False) -> Evaluation:
    """Most workbooks take one pass. Another follows if a result changes the engine's input."""
    engine = _Engine(book, keep_volatile)
    for _ in range(_MOST_PASSES):
        if engine.run_pass():
            results = {
                formula: [list(map(_stored, row)) for row in rows]
                for formula, rows in engine.results.items()
            }
            return Evaluation(results, engine.kept)
    raise FileError(
        "The workbook's spills keep changing each other. Check it for a circular reference."
    )


def _stored(value: Any) -> Stored:
    if isinstance(value, dict):
        return ErrorValue(ERRORS.get(value["kind"], "#VALUE!"))
    return value if isinstance(value, str | bool) else float(value or 0)


def _call(function: WorksheetFunction, *arguments: Any) -> Any:
    def plain(argument: Any) -> Any:
        rows = argument if isinstance(argument, list) else [[argument]]
        if dict not in map(type, chain.from_iterable(rows)):
            return rows
        return [
            [ERRORS.get(c["kind"], "#VALUE!") if isinstance(c, dict) else c for c in row]
            for row in rows
        ]

    return function.call(*(None if argument == "" else plain(argument) for argument in arguments))


class _Engine:
    def __init__(self, book: Book, keep_volatile: bool) -> None:
        self.book = book
        self.keep_volatile = keep_volatile
        self.kept: dict[Formula, str] = {
            f: "is a data table" for f in book.formulas if f.style == "table"
        }
        self.results: dict[Formula, list[list[Any]]] = {}
        self.kept |= {
            f: "is an array formula over a huge area"
            for f in book.formulas
            if f.style == "array" and f.area.height * f.area.width > _LARGEST_ARRAY
        }
        self._each = Elementwise()
        self._laid_down: dict[Formula, list[list[Any]]] = {}
        self._areas: dict[tuple[str, Place], Area] = {}
        self._may_spill: set[Formula] = set()

    def run_pass(self) -> bool:
        """Evaluates everything, and says whether the results are final."""
        translations = self._translations()
        self.results = {}
        workbook = self._load(translations)
        for formula in translations:
            self._inspect(formula, workbook)
        large = {
            formula: rows for formula, rows in self.results.items() if _size(rows) > _LARGEST_SPILL
        }
        read = {
            anchor for translation in translations.values() for anchor in translation.spills_read
        }
        areas = {}
        for formula in self.book.formulas:
            anchor, rows = (formula.sheet.name.casefold(), formula.place), self.results.get(formula)
            if anchor in read and (rows is None or not 1 < _size(rows) <= _LARGEST_SPILL):
                areas[anchor] = formula.area_for(rows) if rows else formula.area
        is_final = (
            areas == self._areas
            and large == self._laid_down
            and len(self.results) == len(translations)
        )
        self._areas, self._laid_down = areas, large
        return is_final

    def _translations(self) -> dict[Formula, Translation]:
        translations, translate = {}, Translator(self.book, self._areas)
        for formula in self.book.formulas:
            if formula in self.kept:
                continue
            try:
                translation = translate(formula)
            except UnsupportedError as error:
                self.kept[formula] = str(error)
                continue
            has_value = formula.sheet.value(formula.place) is not None
            if translation.is_volatile and self.keep_volatile and has_value:
                self.kept[formula] = "changes at every calculation"
                continue
            translations[formula] = translation
            # Libraries write every formula as plain, so the marks of a modern one count too.
            if (
                formula.style != "plain"
                or translation.calls_xlnb
                or translation.spills_read
                or not has_value
            ):
                self._may_spill.add(formula)
        return translations

    def _input(self, translations: dict[Formula, Translation]) -> bytes:
        """The workbook as the engine gets it, without the sheets that no formula can reach."""
        book, package = self.book, self.book.package
        root = package.xml(package.workbook_part)
        for unused in (
            *root.findall(f"{MAIN}definedNames"),
            *root.findall(f"{MAIN}externalReferences"),
        ):
            root.remove(unused)
        parts = {package.workbook_part: xml_bytes(root)}
        text = "\n".join(translation.text for translation in translations.values()).casefold()
        numbers = {formula: at for at, formula in enumerate(book.formulas)}
        for name, part in book.parts.items():
            if sheet := book.sheets.get(name):
                with sheet.cells.trial():
                    self._prepare(sheet, translations, numbers)
                    parts[part] = xml_bytes(sheet.cells.finished())
            elif "indirect(" in text or name.replace("'", "''").casefold() in text:
                book.require_few_cells(name)
            else:
                parts[part] = _EMPTY_SHEET
        return package.to_bytes(parts, compress=False)

    def _prepare(
        self, sheet: Sheet, translations: dict[Formula, Translation], numbers: dict[Formula, int]
    ) -> None:
        for formula in sheet.formulas:
            if formula not in translations:
                sheet.set_formula(formula.place, None)
                if sheet.value(formula.place) is None:
                    sheet.store(formula.place, ErrorValue("#NAME?"))
                continue
            # A stored spill would block the new one.
            for place in sheet.cells.within(formula.area):
                sheet.store(place, None)
            text = translations[formula].text.replace(FORMULA_NUMBER, str(numbers[formula]))
            sheet.set_formula(formula.place, f"XLNB_RESULT({numbers[formula]},{text})")
        for formula, rows in self._laid_down.items():
            if formula.sheet is sheet:
                area = formula.area_for(rows)
                for place, cell in zip(area.places(), chain.from_iterable(rows), strict=True):
                    sheet.store(place, _stored(cell))

    def _load(self, translations: dict[Formula, Translation]) -> Any:
        try:
            workbook = formualizer.Workbook.from_bytes(
                self._input(translations),
                config=on_one_thread(),
                load_limits=_LOAD_LIMITS,
            )
            workbook.set_temporal_egress("serial")
            workbook.register_function("XLNB_RESULT", self._record, min_args=2, max_args=2)
            workbook.register_function(ONE_VALUE, self._one_value, min_args=2, max_args=2)
            workbook.register_function(EACH, self._each, min_args=2, max_args=255)
            for name, function in FUNCTIONS.items():
                required = sum(not argument.optional for argument in function.arguments)
                workbook.register_function(
                    name,
                    partial(_call, function),
                    min_args=required,
                    max_args=len(function.arguments),
                )
            workbook.evaluate_all()
        except (
            formualizer.ExcelEvaluationError,
            formualizer.FormualizerHostError,
            OSError,
            RuntimeError,
        ) as error:
            raise FileError(f"The calculation engine cannot read it: {error}") from None
        return workbook

    def _record(self, number: float, value: Any) -> Any:
        """Every formula's value passes through here on its way back to the engine."""
        formula = self.book.formulas[int(number)]
        rows = value if isinstance(value, list) else [[value]]
        rows = rows if rows and rows[0] else [[_EMPTY_ARRAY]]
        if formula.style == "array":
            rows = fitted(rows, formula.area.height, formula.area.width)
        self.results[formula] = rows = [
            [0.0 if cell is None else cell for cell in row] for row in rows
        ]
        return (
            rows if formula in self._may_spill and 1 < _size(rows) <= _LARGEST_SPILL else rows[0][0]
        )

    def _one_value(self, number: float, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        if _size(value) > 1:
            self.kept[self.book.formulas[int(number)]] = (
                "gives an array to a function that the engine cannot apply to one"
            )
        return value[0][0]

    def _inspect(self, formula: Formula, workbook: Any) -> None:
        rows = self.results.get(formula)
        if rows is None:
            # Some errors cut the formula short, before its value can be recorded.
            error = workbook.get_value(
                formula.sheet.name, formula.place[0] + 1, formula.place[1] + 1
            )
            self.results[formula] = rows = [[error]]
            if isinstance(error, dict) and error["kind"] == "Circ":
                self.kept[formula] = "is part of a circular reference"
        if any(
            isinstance(cell, dict) and cell["kind"] not in (*ERRORS, "Circ")
            for row in rows
            for cell in row
        ):
            self.kept[formula] = "uses something that the engine lacks"
        elif _size(rows) > 1 and formula not in self._may_spill:
            self.kept[formula] = "relies on implicit intersection"
        elif _size(rows) > 1 and self._is_blocked(formula, rows, workbook):
            self.results[formula] = [[_BLOCKED]]
        if formula in self.kept:
            self.results.pop(formula, None)

    def _is_blocked(self, formula: Formula, rows: list[list[Any]], workbook: Any) -> bool:
        sheet, area = formula.sheet, formula.area_for(rows)
        if _size(rows) <= _LARGEST_SPILL:
            shown = workbook.get_value(sheet.name, area.top + 1, area.left + 1)
            return isinstance(shown, dict) and shown["kind"] == "Spill"
        spilled = {
            place
            for other in sheet.formulas
            if other in self.results
            for place in sheet.cells.within(other.area)
        }
        others = [
            f.area_for(r) for f, r in self.results.items() if f.sheet is sheet and f is not formula
        ]
        return (
            area.corners[2] >= limits.SHEET_ROWS
            or area.corners[3] >= limits.SHEET_COLUMNS
            or any(area.overlaps(other) for other in others)
            or any(
                place not in spilled and sheet.value(place) is not None
                for place in sheet.cells.within(area)
            )
        )


def _size(rows: list[list[Any]]) -> int:
    return len(rows) * len(rows[0])
