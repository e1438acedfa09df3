"""Every function through xlwings' own CallUDF and call_udf."""

import datetime
import pickle
import re
import subprocess
import sys
from decimal import Decimal

import pytest
from pytest import approx

import udfs
from tests.support.calls import CALLS, MODEL, ROW
from tests.support.data import ROOT, by_name, one_column
from xlnb.functions import FUNCTIONS
from xlnb.hosts import vba

OMITTED = -2147352572
NA, DIV0, SPILL = -2146826246, -2146826281, -2146826243


def day(number):
    return datetime.datetime(2024, 1, number, tzinfo=datetime.UTC)


SPECIAL = {
    "dates": ("NB_TRAIN", [one_column([day(1), day(3), NA, day(20), day(30)], "AAABB"), "y"]),
    "currency": (
        "NB_TRAIN",
        [
            one_column([Decimal("1.5"), Decimal("2.5"), None, "", Decimal(7), 9.0], "AAABBB"),
            "y",
            Decimal(1),
        ],
    ),
    "error": ("NB_TRAIN", [one_column([1.0, DIV0, 3.0], "AAB"), "y"]),
    "spill": ("NB_PREDICT", [MODEL, [ROW[0], ["sunny", SPILL, 90.0, True]]]),
    "model is an error": ("NB_CLASSES", [[[SPILL]]]),
    "blank option cells": (
        "NB_TRAIN",
        [CALLS["NB_TRAIN"][0], [["Play"]], [[0.0]], [[None]], [[None, None], [None, None]]],
    ),
    "1x1": ("NB_NORMALIZE", [[[5.0]]]),
    "1xN": ("NB_NORMALIZE", [[[1.0, 3.0]]]),
    "nested result": ("NB_NORMALIZE", [(1.0, 3.0)]),
    "Nx1": ("NB_PREDICT", [udfs.NB_TRAIN(one_column("ab", "AB"), "y"), [["b"], [None], ["a"]]]),
}


@pytest.fixture(scope="module")
def both_routes():
    calls = {name: (name, arguments) for name, arguments in CALLS.items()} | SPECIAL
    sent = [
        (
            name,
            [
                OMITTED if a is None else a
                for a in [*given, *[None] * 5][: len(FUNCTIONS[name].arguments)]
            ],
        )
        for name, given in calls.values()
    ]
    done = subprocess.run(
        [sys.executable, "-m", "tests.support.com_host"],
        input=pickle.dumps(sent),
        capture_output=True,
        cwd=ROOT,
    )
    assert done.returncode == 0, done.stderr.decode()
    reply = pickle.loads(done.stdout)
    return {
        route: reply | {"results": dict(zip(calls, results, strict=True))}
        for route, results in reply["results"].items()
    }


@pytest.fixture(params=["xlwings", "add-in"])
def excel(both_routes, request):
    """xlwings' own wrappers pass ranges, and the add-in's pass their values."""
    return both_routes[request.param]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_gives_what_it_gives_in_python(excel, name):
    direct = getattr(udfs, name)(*CALLS[name])
    assert "#NB!" not in str(direct)
    # CallUDF hands Excel a lone cell or row without its brackets.
    assert excel["results"][name] == (
        direct if len(direct) > 1 else direct[0] if len(direct[0]) > 1 else direct[0][0]
    )


def test_the_published_figure_comes_through(excel):
    assert excel["results"]["NB_PROBA"][1] == approx(0.20790, abs=5e-6)


def test_dates_currency_and_blanks(excel):
    assert by_name(udfs.NB_TABLE(excel["results"]["dates"], "x"))["mean"] == [45293, 45316]
    assert by_name(udfs.NB_TABLE(excel["results"]["currency"], "x"))["mean"] == [2, 8]
    assert excel["results"]["blank option cells"] == MODEL


def test_errors(excel):
    assert "row 3 holds '#DIV/0!'" in excel["results"]["error"]
    good, (bad,) = excel["results"]["spill"]
    assert good == ["no"]
    assert "'Temperature', row 2 holds '#SPILL!'" in bad
    assert excel["results"]["model is an error"].startswith("#NB! This is not a model")


def test_shapes(excel):
    assert [excel["results"][name] for name in ("1x1", "1xN", "nested result", "Nx1")] == [
        1,
        [0.25, 0.75],
        [0.25, 0.75],
        [["B"], [""], ["A"]],
    ]


def test_xlwings_sees_help_for_everything(excel):
    assert excel["declared"].keys() == FUNCTIONS.keys()
    for declared in excel["declared"].values():
        helps = [declared["ret"]["doc"], *(argument["doc"] for argument in declared["args"])]
        assert all(5 < len(text) <= 255 and "Positional" not in text for text in helps)


def test_our_wrappers_make_the_calls_that_xlwings_own_would(both_routes):
    def essentials(source):
        # xlwings also writes this form of the call, with no workbook or caller.
        calls = re.findall(r'NB_\w+ = XLPy.CallUDF\("[\w.]+"(, "\w+", Array\([\w, ]+\)\))', source)
        return sorted(re.findall(r"^Function .*\)", source, re.MULTILINE)), sorted(calls)

    ours = essentials(re.sub(r"Contents\((\w+)\)", r"\1", vba.wrappers()))
    assert len(ours[1]) == len(FUNCTIONS)
    assert ours == essentials(both_routes["xlwings"]["vba"])
