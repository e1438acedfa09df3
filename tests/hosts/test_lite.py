import json
import os
import subprocess
import sys
import tomllib
import zipfile

import pyopenvba
import pytest
from lxml import etree
from pytest import approx

import udfs
from tests.support.calls import CALLS
from tests.support.data import ROOT, one_column
from xlnb.functions import FUNCTIONS
from xlnb.hosts import lite

# .ci/run names an environment that has only pandas, numpy and xlwings, at Lite's versions.
PYTHON = os.environ.get("XLNB_LITE_PYTHON", sys.executable)
WE = "{http://schemas.microsoft.com/office/webextensions/webextension/2010/11}"


def test_the_bundle_runs_every_function_on_its_own(xlnb_command, tmp_path):
    xlnb_command("lite", "-o", ".")
    with_error = one_column([1.0, {"type": "Error", "basicValue": "#REF!"}, 3.0], "AAB")
    calls = [*CALLS.items(), ("NB_TRAIN", [with_error, "y"])]
    done = subprocess.run(
        [PYTHON, "-I", ROOT / "tests/support/lite_host.py", "main.py"],
        input=json.dumps(calls),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    reply = json.loads(done.stdout)
    assert not reply["xlnb"].startswith(str(ROOT))
    assert not {"click", "formualizer", "lxml", "scipy"} & set(reply["loaded"])
    *results, failed = reply["results"]
    assert "row 3 holds '#REF!'" in failed[0][0]
    for name, result in zip(CALLS, results, strict=True):
        expected = getattr(udfs, name)(*CALLS[name])
        assert result == [
            [approx(c) if type(c) is float else c for c in row] for row in expected
        ], name


@pytest.fixture(params=["starter", "template"])
def workbook(request, xlnb_command, tmp_path):
    if request.param == "template":
        return ROOT / "workbooks" / "examples-lite.xlsx"
    xlnb_command("lite", "-o", ".")
    xlnb_command("recalc", "starter.xlsx", "--check")
    return tmp_path / "starter.xlsx"


def test_the_workbook_embeds_the_code_as_excel_stores_it(workbook):
    archive = zipfile.ZipFile(workbook)
    extension = etree.fromstring(archive.read("xl/webextensions/webextension1.xml"))
    # The order and the attributes are those of Lite workbooks that Excel saved.
    assert [child.tag.removeprefix(WE) for child in extension] == [
        "reference",
        "alternateReferences",
        "properties",
        "bindings",
        "snapshot",
        "extLst",
    ]
    assert (extension[0].get("id"), extension[0].get("storeType")) == ("wa200008175", "OMEX")
    stored = {
        each.get("name"): json.loads(each.get("value")) for each in extension.iter(f"{WE}property")
    }
    assert list(stored) == ["main.py", "pyodideVersion", "addinVersion", "requirements.txt"]
    assert stored["main.py"] == lite.main_py()
    assert "xlnb" not in stored["requirements.txt"]
    assert b'webextensiontaskpanes" Target="xl/webextensions/taskpanes.xml"' in archive.read(
        "_rels/.rels"
    )
    assert b'Target="webextension1.xml"' in archive.read(
        "xl/webextensions/_rels/taskpanes.xml.rels"
    )
    assert not pyopenvba.check_file(workbook).issues


def test_main_py_is_no_longer_than_one_seen_in_a_real_workbook():
    assert len(lite.main_py()) < 96_000


def test_the_entry_point_names_the_functions():
    module = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"][
        "xlwings_lite"
    ]["xlnb"]
    assert pytest.importorskip(module).__all__ == list(FUNCTIONS)
