"""Reading the sheets of xlsx, xlsm, xls and ods files."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from xlnb import limits
from xlnb.errors import FileError, unknown_name
from xlnb.files.sheet import RawSheet
from xlnb.workbook.addresses import Area, split_sheet
from xlnb.workbook.package import Package

_NO_VALUE = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


@dataclass(frozen=True)
class Choice:
    """--sheet, --range and --table, and whether hidden sheets count."""

    sheet: str | None = None
    range: str | None = None
    table: str | None = None
    hidden: bool = False


def area_of(address: str) -> Area:
    whole_columns = re.fullmatch(r"\$?([A-Za-z]+):\$?([A-Za-z]+)", address)
    return Area.parse(
        f"{whole_columns[1]}1:{whole_columns[2]}{limits.SHEET_ROWS}" if whole_columns else address
    )


def read_sheets(content: bytes, choice: Choice) -> Iterator[RawSheet]:
    """The chosen cells, or else each visible sheet."""
    name, address = split_sheet(choice.range or "")
    name, area = name or choice.sheet or "", area_of(address) if address else None
    package = Package(content) if content.startswith(b"PK") else None
    is_xlsx = package is not None and "[Content_Types].xml" in package.names
    if package and is_xlsx:
        content = _with_values(package) or content
    if choice.table:
        name, area = _table_place(package if is_xlsx else None, choice.table)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            s.name
            for s in book.sheets_metadata
            if s.typ == SheetTypeEnum.WorkSheet
            and (choice.hidden or s.visible == SheetVisibleEnum.Visible)
        ]
        if name:
            sheets = [known for known in book.sheet_names if known.casefold() == name.casefold()]
            if not sheets:
                raise unknown_name("sheet", name, book.sheet_names)
        for sheet in (book.get_sheet_by_name(each, load_merged_cells=False) for each in sheets):
            if sheet.start is not None:
                yield _raw_sheet(sheet, area)
    except CalamineError as error:
        raise FileError(f"It is damaged, has a password, or is not a workbook ({error}).") from None


def _with_values(package: Package) -> bytes | None:
    """A library saves formulas without their values, and asks Excel to compute them. So do we."""
    parts = list(package.worksheets().values())
    for part in parts:
        if used := re.search(rb'<dimension ref="([A-Z]+\d+:[A-Z]+\d+)"', package.read(part, 4096)):
            area = Area.parse(used[1].decode())
            limits.require_at_most(
                limits.WORKBOOK_CELLS,
                area.height * area.width,
                "cells in a sheet's used range",
                "Delete stray far cells.",
            )
    is_stale = b'fullCalcOnLoad="1"' in package.read(package.workbook_part)
    if any(
        b"</f>" in xml and (is_stale or _NO_VALUE.search(xml)) for xml in map(package.read, parts)
    ):
        from xlnb.workbook.recalc import recalculate

        return recalculate(package.to_bytes(compress=False), keep_volatile=True).to_bytes()
    return None


def _table_place(package: Package | None, name: str) -> tuple[str, Area]:
    from xlnb.workbook.recalc.book import read_tables

    tables = read_tables(package) if package else {}
    if not tables:
        raise FileError("It has no Excel tables. Use --sheet or --range.")
    if name.casefold() not in tables:
        raise unknown_name("table", name, tables)
    table = tables[name.casefold()]
    return table.sheet, table.area._replace(height=table.area.height - table.totals_rows)


def _raw_sheet(sheet: Any, area: Area | None) -> RawSheet:
    rows = sheet.to_python(preserve_errors=True, empty_as_none=True)
    flat = np.fromiter(chain.from_iterable(rows), object, len(rows) * len(rows[0]))
    if CellError in set(map(type, flat)):
        flat = np.fromiter(
            (cell.value if isinstance(cell, CellError) else cell for cell in flat),
            object,
            len(flat),
        )
    flat[flat == ""] = None
    raw = RawSheet(list(flat.reshape(len(rows), -1).T), sheet.start[0] + 1, sheet.name)
    return cut_to(raw, area, sheet.start[1]) if area else raw


def cut_to(sheet: RawSheet, area: Area, first_column: int = 0) -> RawSheet:
    top, left, bottom, right = area.corners
    rows = slice(max(top + 1 - sheet.first_row, 0), max(bottom + 2 - sheet.first_row, 0))
    columns = sheet.columns[max(left - first_column, 0) : max(right + 1 - first_column, 0)]
    return RawSheet(
        [column[rows] for column in columns],
        sheet.first_row + rows.start,
        sheet.name,
        sheet.conventions,
    )
