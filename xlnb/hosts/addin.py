"""The Windows add-in: building, installing and removing it."""

import contextlib
import locale
import os
import sys
from pathlib import Path

from lxml import etree

from xlnb import limits
from xlnb.errors import FileError
from xlnb.files.output import Output, write_all
from xlnb.hosts import vba
from xlnb.workbook.addresses import Area
from xlnb.workbook.package import MAIN, Package
from xlnb.workbook.recalc.sheet import Sheet

NAME = "xlnb.xlam"
_MARK = '"Written by","xlnb install"'


def is_windows() -> bool:
    return sys.platform == "win32"


def startup_folder() -> Path:
    """Excel loads every add-in here, and trusts the folder by default."""
    return Path(
        os.environ.get("APPDATA") or Path.home() / "AppData/Roaming",
        "Microsoft",
        "Excel",
        "XLSTART",
    )


def settings_file() -> Path:
    """Where a macro workbook such as examples.xlsm finds the interpreter."""
    return Path(
        os.environ.get("USERPROFILE") or Path.home(), f".{vba.PROJECT}", f"{vba.PROJECT}.conf"
    )


def build(interpreter: str) -> bytes:
    package = Package(vba.with_wrappers(vba.ADDIN_TEMPLATE))
    (part,) = package.worksheets().values()
    workbook = package.xml(package.workbook_part)
    next(workbook.iter(f"{MAIN}sheet")).set("name", f"{vba.PROJECT}.conf")
    package.write(package.workbook_part, workbook)
    root = package.xml(part)
    data = next(root.iter(f"{MAIN}sheetData"))
    data.clear()
    sheet = Sheet(vba.PROJECT, root, list)
    settings = vba.settings(interpreter)
    for place, value in zip(
        Area(0, 0, len(settings), 2).places(),
        (cell for pair in settings.items() for cell in pair),
        strict=True,
    ):
        sheet.store(place, value if value != "" else None)
    for cell in data.iter(f"{MAIN}c"):
        if cell.get("t") == "str":  # that type is for a formula's result
            text = cell.findtext(f"{MAIN}v")
            cell[:] = [cell.makeelement(f"{MAIN}is")]
            etree.SubElement(cell[0], f"{MAIN}t").text = text
            cell.set("t", "inlineStr")
    package.write(part, sheet.cells.finished())
    return package.to_bytes()


def read_settings(path: Path) -> dict[str, object]:
    """The settings inside an add-in; empty if the file is not one of ours."""
    try:
        package = Package(path.read_bytes())
        sheet = Sheet(vba.PROJECT, package.xml(package.worksheets()[f"{vba.PROJECT}.conf"]), list)
        return {
            str(sheet.value((row, 0))): sheet.value((row, 1))
            for row, _ in sheet.cells.within(Area(0, 0, limits.SHEET_ROWS))
        }
    except (OSError, FileError, KeyError):
        return {}


def _is_ours(path: Path) -> bool:
    if path.suffix == ".conf":
        return path.is_file() and path.read_bytes().startswith(_MARK.encode())
    return read_settings(path).get("UDF Modules") == vba.UDF_MODULE


def install(folder: Path | None, interpreter: str, force: bool) -> Path:
    """Into Excel's startup folder, or else only into the folder given."""
    path = (folder or startup_folder()) / NAME
    files = {Output(path, force or _is_ours(path)): build(interpreter)}
    if folder is None and (_is_ours(settings_file()) or not settings_file().exists()):
        # VBA reads the file in the system's own code page.
        text = f'{_MARK}\r\n"INTERPRETER_WIN","{interpreter}"\r\n'
        files[Output(settings_file(), force=True)] = text.encode(locale.getencoding(), "replace")
    write_all(files)
    return path


def uninstall(folder: Path | None) -> list[Path]:
    """Removes what `install` wrote, and leaves any other file of the same name."""
    candidates = [folder / NAME] if folder else [startup_folder() / NAME, settings_file()]
    removed = [path for path in candidates if _is_ours(path)]
    for path in removed:
        try:
            path.unlink()
        except OSError:
            raise FileError(f"Cannot remove {path}. Close Excel and try again.") from None
    if settings_file() in removed:
        with contextlib.suppress(OSError):
            settings_file().parent.rmdir()
    return removed
