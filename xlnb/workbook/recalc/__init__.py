"""Recalculating a workbook without Excel. Only values and spill areas change in the file."""

import math
from dataclasses import dataclass, field
from itertools import chain

from xlnb.errors import FAILURE_PREFIX, clip
from xlnb.workbook.addresses import Area
from xlnb.workbook.package import MAIN, OFFICE, Package
from xlnb.workbook.recalc.book import Book
from xlnb.workbook.recalc.engine import evaluate
from xlnb.workbook.recalc.sheet import ErrorValue, Formula, Stored, storable

_DYNAMIC_ARRAY_METADATA = (
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    f'<metadata xmlns="{MAIN[1:-1]}" '
    'xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray">'
    '<metadataTypes count="1"><metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" '
    'pasteAll="1" pasteValues="1" merge="1" splitFirst="1" rowColShift="1" clearFormats="1" '
    'clearComments="1" assign="1" coerce="1" cellMeta="1"/></metadataTypes>'
    '<futureMetadata name="XLDAPR" count="1"><bk><extLst>'
    '<ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}">'
    '<xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/></ext></extLst></bk></futureMetadata>'
    '<cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata></metadata>'
).encode()


@dataclass
class Recalculated:
    book: Book
    # Each entry names a cell.
    errors: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)

    def to_bytes(self) -> bytes:
        for name, sheet in self.book.sheets.items():
            self.book.package.write(self.book.parts[name], sheet.cells.finished())
        return self.book.package.to_bytes()


def recalculate(content: bytes, keep_volatile: bool = False) -> Recalculated:
    book = Book(Package(content))
    evaluation = evaluate(book, keep_volatile)
    done = Recalculated(book)
    for formula, why in evaluation.kept.items():
        stored = formula.sheet.value(formula.place)
        if stored is None or isinstance(stored, ErrorValue):
            done.errors.append(f"{formula.address} has no value, and {why}")
        else:
            done.kept.append(f"{formula.address} keeps its stored value: it {why}")
    results = [
        (formula, evaluation.results[formula])
        for formula in book.formulas
        if formula in evaluation.results
    ]
    for formula, rows in results:
        _note_problems(formula, rows, done)
    # All old spills go before any new one lands, since one may grow where another shrank.
    for formula, _ in results:
        for place in formula.sheet.cells.within(formula.area)[1:]:
            formula.sheet.store(place, None)
    for formula, rows in results:
        _store(book, formula, rows)
    return done


def _same(stored: Stored, computed: Stored) -> bool:
    if type(stored) is float and type(computed) is float:
        return math.isclose(
            stored, computed, rel_tol=1e-9, abs_tol=1e-300 if stored and computed else 1e-14
        )
    # Some programs store no value for an empty text.
    return (stored is None and computed == "") or (
        type(stored) is type(computed) and stored == storable(computed)
    )


def _note_problems(formula: Formula, rows: list[list[Stored]], done: Recalculated) -> None:
    area = formula.area_for(rows)
    is_stale = area != formula.area or formula.sheet.value(formula.place) is None
    for place, value in zip(area.places(), chain.from_iterable(rows), strict=True):
        is_stale = is_stale or not _same(formula.sheet.value(place), value)
        text = value.text if isinstance(value, ErrorValue) else value
        if isinstance(value, ErrorValue) or (
            isinstance(value, str) and value.startswith(FAILURE_PREFIX)
        ):
            done.errors.append(
                f"{formula.sheet.name}!{Area(*place).address} is {clip(str(text), 300)}"
            )
    if is_stale:
        done.stale.append(f"{formula.address} does not hold its current value")


def _store(book: Book, formula: Formula, rows: list[list[Stored]]) -> None:
    sheet, area = formula.sheet, formula.area_for(rows)
    for place, value in zip(area.places(), chain.from_iterable(rows), strict=True):
        sheet.store(place, value)
    if area == formula.area:
        return
    cell = sheet.cells.to_change(formula.place)
    if cell[0].get("t") == "shared":
        # An array formula cannot lend its text to other cells, so each gets its own.
        for other in sheet.formulas:
            if sheet.cells.to_change(other.place)[0].get("t") == "shared" and other.text:
                sheet.set_formula(other.place, other.text)
    cell[0].set("t", "array")
    cell[0].set("ref", area.address)
    if not cell.get("cm") and _has_dynamic_array_metadata(book.package):
        cell.set("cm", "1")


def _has_dynamic_array_metadata(package: Package) -> bool:
    """Adds the part that marks a formula as spilling, unless the workbook has other metadata."""
    workbook = package.workbook_part
    for part in package.related(workbook, "/sheetMetadata").values():
        return b"XLDAPR" in package.read(part)
    content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheetMetadata+xml"
    package.add(
        "xl/metadata.xml",
        _DYNAMIC_ARRAY_METADATA,
        content_type,
        workbook,
        f"{OFFICE}/sheetMetadata",
    )
    return True
