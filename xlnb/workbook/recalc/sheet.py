"""One worksheet's XML: its formulas and stored values, read and written in place."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from lxml import etree

from xlnb.errors import FileError
from xlnb.types import Cell
from xlnb.workbook.addresses import Area, Place, place_of
from xlnb.workbook.package import MAIN, Element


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


class Sheet:
    def __init__(self, name: str, root: Element, shared_strings: Callable[[], list[str]]) -> None:
        self.name = name
        self.root = root
        self._shared_strings = shared_strings
        data = root.find(f"{MAIN}sheetData")
        if data is None:
            raise FileError(f"The sheet {name} is damaged: it has no cells.")
        self._data = data
        self._rows: dict[int, Element] = {}
        self.cells: dict[Place, Element] = {}
        self._grown: set[int] = set()
        self._index()
        self.formulas = list(self._read_formulas())

    def _index(self) -> None:
        number = -1
        for row in self._data:
            number = place_of(f"A{row.get('r')}")[0] if row.get("r") else number + 1
            row.set("r", str(number + 1))
            self._rows[number], column = row, -1
            for cell in row.iterchildren(f"{MAIN}c"):
                if address := cell.get("r"):
                    column = place_of(address)[1]
                else:
                    column += 1
                    cell.set("r", Area(number, column).address)
                self.cells[number, column] = cell

    def _read_formulas(self) -> Iterator[Formula]:
        shared: dict[str | None, tuple[str, str]] = {}
        for element in self._data.iter(f"{MAIN}f"):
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

    def within(self, area: Area) -> list[Place]:
        """The cells that exist in an area, found without walking a huge empty one."""
        if area.height * area.width > len(self.cells):
            return [place for place in self.cells if area.holds(place)]
        return [place for place in area.places() if place in self.cells]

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
        if value is None and place not in self.cells:
            return
        cell = self._cell(place)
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
        cell = self._cell(place)
        for element in cell.findall(f"{MAIN}f"):
            cell.remove(element)
        cell.attrib.pop("cm", "")
        if text is not None:
            cell.insert(0, cell.makeelement(f"{MAIN}f", attributes))
            cell[0].text = text

    def _cell(self, place: Place) -> Element:
        if place not in self.cells:
            row = place[0]
            if row not in self._rows:
                self._rows[row] = etree.SubElement(self._data, f"{MAIN}row", r=str(row + 1))
            cell = self.cells[place] = etree.SubElement(
                self._rows[row], f"{MAIN}c", r=Area(*place).address
            )
            if style := self._inherited_style(place):
                cell.set("s", style)
            self._grown.add(row)
        return self.cells[place]

    def _inherited_style(self, place: Place) -> str | None:
        """The format that an empty cell shows, which comes from its row or column."""
        if self._rows[place[0]].get("customFormat") in ("1", "true"):
            return self._rows[place[0]].get("s")
        for column in self.root.iterfind(f"{MAIN}cols/{MAIN}col"):
            if int(column.get("min", 0)) <= place[1] + 1 <= int(column.get("max", 0)):
                return column.get("style")
        return None

    def finished(self) -> Element:
        """The XML with new rows and cells in order, as Excel requires."""
        if self._grown:
            for number in self._grown:
                row = self._rows[number]
                row.attrib.pop("spans", "")
                row[:] = sorted(row, key=lambda cell: (len(cell.get("r", "~" * 20)), cell.get("r")))
            self._data[:] = [self._rows[number] for number in sorted(self._rows)]
            if (dimension := self.root.find(f"{MAIN}dimension")) is not None:
                rows, columns = zip(*self.cells, strict=True)
                dimension.set("ref", Area(0, 0, max(rows) + 1, max(columns) + 1).address)
        return self.root


def _moved(text: str, origin: str, destination: str) -> str:
    from openpyxl.formula.tokenizer import TokenizerError
    from openpyxl.formula.translate import Translator, TranslatorError

    try:
        return str(Translator(f"={text}", origin).translate_formula(destination))[1:]
    except (TokenizerError, TranslatorError, IndexError):
        return ""
