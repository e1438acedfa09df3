"""The VBA project: xlwings' own module, with a wrapper for every function already in place."""

import importlib.util
import re
import tempfile
from pathlib import Path

from pyopenvba import ExcelFile

from xlnb.errors import FileError
from xlnb.functions import FUNCTIONS
from xlnb.functions.declare import CATEGORY, WorksheetFunction

# xlwings names its settings sheet and its settings file after this.
PROJECT = "xlnb"
UDF_MODULE = "xlnb.excel.classic"
ADDIN_TEMPLATE, WORKBOOK_TEMPLATE = "quickstart_addin.xlam", "quickstart_standalone.xlsm"
# Each object handed to Python costs several calls back into Excel, so the wrappers pass values,
# and neither the workbook nor the caller. A larger range stays one, for xlwings to read in slices.
MOST_CELLS_BY_VALUE = 100_000
_CONTENTS = f"""\
Private Function Contents(given)
    If Not IsObject(given) Then
        Contents = given
    ElseIf given.CountLarge > {MOST_CELLS_BY_VALUE} Then
        Set Contents = given
    Else
        Contents = given.Value
    End If
End Function"""


def xlwings_folder() -> Path:
    spec = importlib.util.find_spec("xlwings")
    if spec is None or spec.origin is None:
        raise FileError("xlwings is not installed. Install xlnb again.")
    return Path(spec.origin).parent


def _text(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _wrapper(function: WorksheetFunction) -> list[str]:
    name = function.name
    parameters = ", ".join(
        "Optional " * argument.optional + argument.name for argument in function.arguments
    )
    values = ", ".join(f"Contents({argument.name})" for argument in function.arguments)
    return [
        f"Function {name}({parameters})",
        f"Attribute {name}.VB_Description = {_text(function.help)}",
        "    If TypeOf Application.Caller Is Range Then On Error GoTo failed",
        f'    {name} = XLPy.CallUDF("{UDF_MODULE}", "{name}", Array({values}))',
        "    Exit Function",
        "failed:",
        f'    {name} = Left$("#NB! " & Err.Description & " Run xlnb doctor.", 255)',
        "End Function",
        "",
    ]


def _argument_help() -> list[str]:
    """Only MacroOptions can describe arguments. It is a nicety, so a refusal is ignored."""
    lines = ["Sub Auto_Open()", "    On Error Resume Next"]
    for function in FUNCTIONS.values():
        helps = ", _\r\n        ".join(_text(argument.help) for argument in function.arguments)
        lines.append(
            f'    Application.MacroOptions Macro:="\'" & ThisWorkbook.Name & "\'!{function.name}",'
            f" Description:={_text(function.help)}, Category:={_text(CATEGORY)},"
            f" ArgumentDescriptions:=Array( _\r\n        {helps})"
        )
    return [*lines, "    ThisWorkbook.Saved = True", "End Sub", ""]


def wrappers() -> str:
    lines = [line for function in FUNCTIONS.values() for line in _wrapper(function)]
    return "\r\n".join(
        [
            'Attribute VB_Name = "xlwings_udfs"',
            "' Written by xlnb.",
            "Option Explicit",
            "",
            *_CONTENTS.splitlines(),
            "",
            *lines,
            *_argument_help(),
        ]
    )


def with_wrappers(template: str) -> bytes:
    """One of the installed xlwings' templates, since its VBA names the DLL of that very version."""
    with tempfile.TemporaryDirectory() as folder, ExcelFile(xlwings_folder() / template) as file:
        source = re.sub(
            r'(Const PROJECT_NAME As String = )"\w+"', rf'\1"{PROJECT}"', file.get_module("xlwings")
        )
        # Otherwise any workbook that is opened could name the program for the add-in to run.
        source = source.replace(
            'SheetExists(ActiveWorkbook, PROJECT_NAME & ".conf") = True', "False"
        )
        file.set_module("xlwings", source)
        project = file.vba_project()
        project.delete_module("Module1")
        project.add_module("xlwings_udfs", wrappers())
        file.save(Path(folder, template))
        return Path(folder, template).read_bytes()


def settings(interpreter: str | None = None) -> dict[str, str | bool]:
    """xlwings' settings sheet. Setting each here stops a file beside a workbook from setting it."""
    return {
        **({"Interpreter_Win": interpreter} if interpreter else {}),
        "UDF Modules": UDF_MODULE,
        "Add_Workbook_To_PYTHONPATH": "false",
        "Debug UDFs": False,
        "Show Console": False,
        **dict.fromkeys(
            (
                "PYTHONPATH",
                "License_Key",
                "OneDrive_Consumer_Win",
                "OneDrive_Commercial_Win",
                "SharePoint_Win",
            ),
            "",
        ),
    }
