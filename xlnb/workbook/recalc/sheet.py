"""One worksheet's XML: its formulas and stored values, read and written in place."""

import re
from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from xlnb.errors import FileError
from xlnb.types import Cell
from xlnb.workbook.addresses import Area, Place, place_of
from xlnb.workbook.package import MAIN, Element
from xlnb.workbook.recalc.sheet_data import SheetData


class ErrorValue(NamedTuple):
    text: str


Stored: TypeAlias = Cell | ErrorValue | None

# Newer errors need extra parts, so Excel itself stores them in the cell as #VALUE!.
_STORABLE_ERRORS = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"}
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")


def storable(value: Stored) -> Stored:
    return (
        ErrorValue("#VALUE!")
        if isinstance(value, ErrorValue) and value.text not in _STORABLE_ERRORS
        else value
    )


def unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)


def rich_text(element: Element) -> str:
    return unescaped(
        "".join(
            t.text or ""
            for t in (*element.iterfind(f"{MAIN}t"), *element.iterfind(f"{MAIN}r/{MAIN}t"))
        )
    )


@dataclass(eq=False)
class Formula:
    sheet: "Sheet"
    place: Place
    text: str
    # "dynamic" spills, "array" fills a fixed area, "plain" is one cell, "table" is a data table.
    style: str
    area: Area

    @property
    def address(self) -> str:
        return f"{self.sheet.name}!{Area(*self.place).address}"

    def area_for(self, rows: Sequence[Sized]) -> Area:
        """Where this result would lie."""
        return Area(*self.place, len(rows), len(rows[0]))


class Sheet:
    def __init__(self, name: str, root: Element, shared_strings: Callable[[], list[str]]) -> None:
        self.name = name
        self._shared_strings = shared_strings
        data = root.find(f"{MAIN}sheetData")
        if data is None:
            raise FileError(f"The sheet {name} is damaged: it has no cells.")
        self.cells = SheetData(root, data)
        self.formulas = list(self._read_formulas(data))

    def _read_formulas(self, data: Element) -> Iterator[Formula]:
        shared: dict[str | None, tuple[str, str]] = {}
        for element in data.iter(f"{MAIN}f"):
            cell = element.getparent()
            assert cell is not None
            address, kind, text = cell.get("r", ""), element.get("t"), element.text or ""
            place = place_of(address)
            if self.cells.get(place) is not cell:
                raise FileError(f"The sheet {self.name} is damaged around {address}.")
            style, area = "plain", Area(*place)
            if kind in ("array", "dataTable"):
                style = "table" if kind == "dataTable" else "dynamic" if cell.get("cm") else "array"
                area = Area(*place, *Area.parse(element.get("ref", address))[2:])
            elif kind == "shared" and text:
                shared[element.get("si")] = text, address
            elif kind == "shared" and element.get("si") in shared:
                text = _moved(*shared[element.get("si")], address)
            yield Formula(self, place, text, style, area)

    def value(self, place: Place) -> Stored:
        cell = self.cells.get(place)
        if cell is None:
            return None
        kind, text = cell.get("t", "n"), cell.findtext(f"{MAIN}v")
        if (inline := cell.find(f"{MAIN}is")) is not None:
            return rich_text(inline)
        if kind == "str" and text is not None:
            return unescaped(text)
        if not text:
            return None
        if kind == "e":
            return ErrorValue(text)
        try:
            return (
                self._shared_strings()[int(text)]
                if kind == "s"
                else text == "1"
                if kind == "b"
                else text
                if kind == "d"
                else float(text)
            )
        except (ValueError, IndexError):
            raise FileError(f"The cell {self.name}!{cell.get('r')} is damaged.") from None

    def store(self, place: Place, value: Stored) -> None:
        """Sets a cell's value, keeping its format and its formula."""
        if value is None and self.cells.get(place) is None:
            return
        cell = self.cells.to_change(place)
        for child in list(cell):
            if child.tag in (f"{MAIN}v", f"{MAIN}is"):
                cell.remove(child)
        for attribute in ("t", "vm"):
            cell.attrib.pop(attribute, "")
        value = storable(value)
        if value is None:
            return
        if isinstance(value, ErrorValue):
            kind, text = "e", value.text
        elif isinstance(value, str):
            kind, text = "str", _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        else:
            kind, text = (
                ("b", str(int(value)))
                if isinstance(value, bool)
                else ("", repr(value).removesuffix(".0"))
            )
        if kind:
            cell.set("t", kind)
        element = cell.makeelement(f"{MAIN}v")
        element.text = text
        if text != text.strip():
            element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        cell.insert(int(cell.find(f"{MAIN}f") is not None), element)

    def set_formula(self, place: Place, text: str | None, **attributes: str) -> None:
        cell = self.cells.to_change(place)
        for element in cell.findall(f"{MAIN}f"):
            cell.remove(element)
        cell.attrib.pop("cm", "")
        if text is not None:
            cell.insert(0, cell.makeelement(f"{MAIN}f", attributes))
            cell[0].text = text


def _moved(text: str, origin: str, destination: str) -> str:
    from openpyxl.formula.tokenizer import TokenizerError
    from openpyxl.formula.translate import Translator, TranslatorError

    try:
        return str(Translator(f"={text}", origin).translate_formula(destination))[1:]
    except (TokenizerError, TranslatorError, IndexError):
        return ""
