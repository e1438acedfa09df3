import sys
import zipfile

import pyopenvba
import pytest
import pyvbaanalysis
import xlwings
from oletools.olevba import VBA_Parser
from python_calamine import CalamineWorkbook

from tests.support.data import ROOT
from xlnb.functions import FUNCTIONS
from xlnb.hosts import addin


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return addin.install(
        tmp_path_factory.mktemp("addin"), r"C:\Programs & more\python.exe", force=False
    )


@pytest.fixture
def windows(monkeypatch, tmp_path):
    monkeypatch.setattr(addin, "is_windows", lambda: True)
    monkeypatch.setenv("APPDATA", str(tmp_path / "AppData"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    return tmp_path / "AppData/Microsoft/Excel/XLSTART/xlnb.xlam"


@pytest.fixture(params=["add-in", "template"])
def macro_file(request, built):
    return built if request.param == "add-in" else ROOT / "workbooks" / "examples.xlsm"


def modules_of(path):
    return {name: source for *_, name, source in VBA_Parser(str(path)).extract_macros()}


def test_oletools_reads_a_wrapper_for_every_function(macro_file):
    modules = modules_of(macro_file)
    assert all(f"Function {name}(" in modules["xlwings_udfs.bas"] for name in FUNCTIONS)
    assert 'PROJECT_NAME As String = "xlnb"' in modules["xlwings.bas"]
    assert "SheetExists(ActiveWorkbook, PROJECT_NAME" not in modules["xlwings.bas"]


def test_the_vba_and_the_package_are_sound(macro_file):
    assert pyvbaanalysis.analyze_office_file(macro_file, only=["xlwings_udfs"]) == {
        "xlwings_udfs": []
    }
    assert not pyopenvba.check_file(macro_file).issues


def test_it_is_built_for_this_xlwings_with_its_settings_active(built):
    assert f"xlwings64-{xlwings.__version__}.dll" in modules_of(built)["xlwings.bas"]
    with built.open("rb") as file:
        settings = dict(
            CalamineWorkbook.from_filelike(file)
            .get_sheet_by_name("xlnb.conf", load_merged_cells=False)
            .to_python()
        )
    assert settings["Interpreter_Win"] == r"C:\Programs & more\python.exe"
    assert settings["UDF Modules"] == "xlnb.excel.classic"
    assert b"addin.macroEnabled" in zipfile.ZipFile(built).read("[Content_Types].xml")


def test_install_and_uninstall_touch_only_our_files(xlnb_command, windows, tmp_path):
    windows.parent.mkdir(parents=True)
    (windows.parent / "other.xlam").write_bytes(b"theirs")
    xlnb_command("install")
    xlnb_command("install")
    assert sys.executable in (tmp_path / ".xlnb/xlnb.conf").read_text()
    xlnb_command("uninstall")
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["other.xlam"]


def test_a_foreign_file_of_the_same_name_is_left(xlnb_command, windows):
    windows.parent.mkdir(parents=True)
    windows.write_bytes(b"theirs")
    assert "--force" in xlnb_command("install", fails=True).err
    xlnb_command("uninstall")
    assert windows.read_bytes() == b"theirs"


def test_elsewhere_install_points_to_lite(xlnb_command, monkeypatch):
    monkeypatch.setattr(addin, "is_windows", lambda: False)
    assert "xlnb lite" in xlnb_command("install", fails=True).err
    xlnb_command("install", "-o", "out")
    assert "PROBLEM" not in xlnb_command("doctor", "-o", "out").out


def test_doctor_names_the_problem_and_the_fix(xlnb_command, windows, tmp_path):
    assert "xlnb install" in xlnb_command("doctor", fails=True).out
    xlnb_command("install", "--python", tmp_path / "gone.exe")
    assert "Python does not start" in xlnb_command("doctor", fails=True).out
    if sys.platform != "win32":
        xlnb_command("install")
        assert "pip install pywin32" in xlnb_command("doctor", fails=True).out
