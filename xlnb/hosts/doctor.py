"""Checks of everything that stands between Excel and the functions."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyopenvba import ExcelFile, PyOpenVBAError

from xlnb.hosts import addin, vba

_AGAIN = "Close Excel and run: xlnb install"
_PROBE = (
    f"import sys, xlwings, {vba.UDF_MODULE} as udfs; "
    "assert udfs.NB_NORMALIZE([[1.0, 3.0]]) == [[0.25, 0.75]]; "
    "print(xlwings.__version__, 'xlwings.com_server' in sys.modules)"
)


class Finding(NamedTuple):
    text: str
    remedy: str = ""  # empty if all is well


def examine(folder: Path | None, own_interpreter: str) -> Iterator[Finding]:
    if folder is None and not addin.is_windows():
        yield from _examine_python(own_interpreter, None)
        yield Finding("The add-in needs Windows. On this system, run: xlnb lite")
        return
    path = (folder or addin.startup_folder()) / addin.NAME
    settings = addin.read_settings(path)
    if not settings:
        yield Finding(
            f"{path} is not xlnb's add-in." if path.exists() else f"The add-in is not at {path}.",
            _AGAIN + " --force" * path.exists(),
        )
        return
    try:
        with ExcelFile(path) as file:
            modules = file.vba_modules()
    except PyOpenVBAError:
        yield Finding("The add-in's VBA is damaged.", _AGAIN)
        return
    yield Finding(f"The add-in is at {path}.")
    if _declarations(modules.get("xlwings_udfs", "")) != _declarations(vba.wrappers()):
        yield Finding("The add-in's functions are those of another version of xlnb.", _AGAIN)
    version = re.search(r"xlwings64-([\w.]+?)\.dll", modules.get("xlwings", ""))
    yield from _examine_python(
        str(settings.get("Interpreter_Win")), version[1] if version else "unknown"
    )


def _declarations(source: str) -> list[str]:
    return re.findall(r"^Function [^\r\n]*", source, re.MULTILINE)


def _examine_python(interpreter: str, addin_version: str | None) -> Iterator[Finding]:
    try:
        probe = subprocess.run(
            [interpreter, "-c", _PROBE],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        yield Finding(f"Python does not start from {interpreter}.", _AGAIN)
        return
    if probe.returncode:
        cause = (probe.stderr.strip().splitlines() or ["no message"])[-1]
        yield Finding(
            f"{interpreter} cannot run the functions: {cause}",
            "Install xlnb into that Python, or run xlnb install from the right one.",
        )
        return
    version, can_serve = probe.stdout.split()[-2:]
    yield Finding(f"The functions run in {interpreter}, with xlwings {version}.")
    if addin_version not in (None, version):
        yield Finding(f"The add-in was built for xlwings {addin_version}.", _AGAIN)
    if addin.is_windows() and can_serve != "True":
        yield Finding("xlwings cannot talk to Excel without pywin32.", "Run: pip install pywin32")
    if addin.is_windows() and not any(
        (folder / f"xlwings64-{version}.dll").exists() for folder in Path(interpreter).parents[:2]
    ):
        yield Finding(
            f"xlwings64-{version}.dll is not beside Python.",
            "Run: pip install --force-reinstall xlwings (not with --user)",
        )
