"""A workbook's sheets, defined names and tables."""

import re
from functools import cache
from typing import NamedTuple

from xlnb import limits
from xlnb.errors import quote
from xlnb.workbook.addresses import Area
from xlnb.workbook.package import MAIN, Package, parse_xml
from xlnb.workbook.recalc.sheet import Formula, Sheet, rich_text, unescaped

_FORMULA_TAG = re.compile(rb"f(?<=[<:]f)[ >/]")


class ExcelTable(NamedTuple):
    sheet: str
    area: Area
    columns: list[str]
    header_rows: int
    totals_rows: int


def read_tables(package: Package) -> dict[str, ExcelTable]:
    tables = {}
    for sheet, part in package.worksheets().items():
        for table in map(package.xml, package.related(part, "/table").values()):
            columns = [
                unescaped(column.get("name", "")).casefold()
                for column in table.iter(f"{MAIN}tableColumn")
            ]
            rows = (
                int(table.get("headerRowCount") != "0"),
                int(table.get("totalsRowCount") == "1"),
            )
            tables[table.get("displayName", "").casefold()] = ExcelTable(
                sheet, Area.parse(table.get("ref", "")), columns, *rows
            )
    return tables


class Book:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.parts = package.worksheets()

        @cache
        def shared_strings() -> list[str]:
            parts = package.related(package.workbook_part, "/sharedStrings").values()
            return [rich_text(item) for part in parts for item in package.xml(part)]

        # Only sheets with formulas: the engine reads the rest itself, much faster.
        self.sheets: dict[str, Sheet] = {}
        self._cell_counts: dict[str, int] = {}
        for name, part in self.parts.items():
            xml = package.read(part)
            self._cell_counts[name] = xml.count(b"<c ")
            if _FORMULA_TAG.search(xml):
                self.require_few_cells(name)
                self.sheets[name] = Sheet(name, parse_xml(xml), shared_strings)
        self.formulas: list[Formula] = [
            formula for sheet in self.sheets.values() for formula in sheet.formulas
        ]
        self.tables = read_tables(package)
        root = package.xml(package.workbook_part)
        scopes = {
            str(at): sheet.get("name", "").casefold()
            for at, sheet in enumerate(root.iter(f"{MAIN}sheet"))
        }
        # By scope, which is a sheet or "" for the workbook, and name.
        self.names = {
            (
                scopes.get(name.get("localSheetId", ""), ""),
                name.get("name", "").casefold(),
            ): (name.text or "")
            for name in root.iter(f"{MAIN}definedName")
        }

    def require_few_cells(self, name: str) -> None:
        limits.require_at_most(
            limits.CALCULATED_CELLS,
            self._cell_counts[name],
            f"cells to calculate with on the sheet {quote(name)}",
            "Calculate and save it in Excel, or save the data as CSV.",
        )
