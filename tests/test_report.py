import zipfile

import pandas as pd
import pytest
from pytest import approx

import xlnb
from tests.support import office, sheets
from tests.support.data import TITANIC_CSV, mixed, titanic


def test_the_titanic_report(xlnb_command, tmp_path):
    xlnb_command("report", TITANIC_CSV, "--label", "Survived", "-o", "report.xlsx")
    xlnb_command("recalc", "report.xlsx", "--check")
    book = sheets.values("report.xlsx")
    plain, tuned = (
        xlnb.evaluate(titanic(), "Survived", preset=preset)["Accuracy"]
        for preset in ("plain", "tuned")
    )
    assert sheets.after(book["Summary"], "Accuracy")[:3] == approx([549 / 891, plain, tuned])
    scored = book["Scored rows"][-891:]
    assert sum(row[1] == row[2] for row in scored) / 891 == approx(plain)
    # (233+1)/(342+2) against (81+1)/(549+2)
    assert sheets.after(book["Evidence"], "Sex: female")[1] == approx(234 / 344 * 551 / 82)
    assert sum("charts/chart" in name for name in zipfile.ZipFile("report.xlsx").namelist()) == 9


@pytest.mark.parametrize(
    ("frame", "label", "options", "case"),
    [
        (
            titanic(),
            "Survived",
            "preset=tuned",
            {
                "Sex": "male",
                "Age": 4,
                "Pclass": 2,
                "SibSp": 1,
                "Parch": 1,
                "Fare": 30,
                "Embarked": "nowhere",
            },
        ),
        (
            mixed(200).assign(
                note=lambda f: "it is a " + f["colour"] + " one, number " + f.index.astype(str)
            )[["note", "size", "label"]],
            "label",
            "",
            {"note": "RED, red; or blue?", "size": 11.5},
        ),
    ],
)
def test_the_what_if_sheet_follows_the_model_in_libreoffice(
    xlnb_command, tmp_path, frame, label, options, case
):
    frame.to_csv("data.csv", index=False)
    xlnb_command(
        "report",
        "data.csv",
        "--label",
        label,
        "--options",
        f"folds=2; {options}",
        "-o",
        "report.xlsx",
    )
    rows = sheets.values("report.xlsx")["What if"]
    shown = [name for name in case if any(name in row for row in rows)]
    typed = {
        f"What if!{sheets.address(sheets.find(rows, name)[0], 2)}": str(case[name])
        for name in shown
    }
    after = sheets.values(
        office.resave(tmp_path / "report.xlsx", tmp_path / "changed.xlsx", typed)
    )["What if"]
    model = xlnb.train(frame, label, **dict([options.split("=")] if options else []))
    assert sheets.after(after, "Probability") == approx(
        model.predict_proba(pd.Series(case)).iloc[0].tolist(), abs=1e-9
    )


def test_a_wide_report_lists_fewer_rows_and_still_judges_them_all(xlnb_command, monkeypatch):
    monkeypatch.setattr("xlnb.report.details._MOST_SCORED_CELLS", 15 * 40)
    xlnb_command("report", TITANIC_CSV, "--label", "Survived", "-o", "report.xlsx")
    book = sheets.values("report.xlsx")
    rows = book["Scored rows"]
    assert len(rows) - 1 - sheets.find(rows, "Predicted")[0] == 40
    assert "These are the first 40;" in str(rows)
    assert "on 891 rows" in str(book["Summary"])


def test_a_model_that_formulas_cannot_express_still_gets_a_report(xlnb_command):
    mixed(60).to_csv("data.csv", index=False)
    xlnb_command(
        "report",
        "data.csv",
        "--label",
        "label",
        "--kinds",
        "size=kde; flag=binary; calls=count",
        "-o",
        "report.xlsx",
    )
    assert "cannot express 'flag'" in str(sheets.values("report.xlsx")["What if"])
