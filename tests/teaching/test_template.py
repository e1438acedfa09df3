import re
import zipfile

import openpyxl
import pytest
from pytest import approx

import udfs
from tests.support import office, sheets
from tests.support.data import NUMERIC_TENNIS, QUERY, ROOT, TENNIS, TEXTS, shares
from xlnb.hosts.editions import Edition

WORKBOOKS = ROOT / "workbooks"
PLAIN = WORKBOOKS / "examples.xlsx"
# Functions that Excel 2016, LibreOffice and Google Sheets all have.
COMMON = set(
    """ABS COLUMN COLUMNS CORREL COUNT COUNTIFS EXP FIND FREQUENCY IF IFERROR INDEX ISNA ISLOGICAL
    ISNUMBER LEN LN LOWER MATCH MAX NORMDIST PI PRODUCT ROUND ROW ROWS SKEW SQRT SUBSTITUTE SUM
    SUMPRODUCT TRIM VALUE""".split()
)


@pytest.fixture(scope="module")
def stored():
    return sheets.values(PLAIN)


def test_the_committed_workbooks_are_up_to_date(xlnb_command):
    assert "10/37" in xlnb_command("examples", ".").out
    for edition in Edition:
        committed, fresh = (
            zipfile.ZipFile(WORKBOOKS / edition.value),
            zipfile.ZipFile(edition.value),
        )

        def layout(archive):
            # Values may differ in the last digit between machines, and are compared apart.
            parts = [
                name
                for name in archive.namelist()
                if re.match(r"xl/(worksheets/sheet|webext|shared)", name)
            ]
            return {name: re.sub(rb"<v>[^<]*</v>", b"", archive.read(name)) for name in parts}

        is_current = layout(committed) == layout(fresh)
        assert is_current, "run: xlnb examples workbooks --force"
        assert (
            sheets.differences(
                sheets.values(edition.value), sheets.values(WORKBOOKS / edition.value)
            )
            == []
        )


@pytest.mark.parametrize("edition", Edition)
def test_each_edition_checks_and_holds_no_path(xlnb_command, edition):
    assert xlnb_command("recalc", WORKBOOKS / edition.value, "--check").err == ""
    archive = zipfile.ZipFile(WORKBOOKS / edition.value)
    assert not [
        name
        for name in archive.namelist()
        if re.search(rb"absPath|[\"'>]/(home|tmp|work|root|Users)/", archive.read(name))
    ]


def test_the_plain_edition_uses_common_functions_only():
    formulas = [
        cell.value
        for sheet in openpyxl.load_workbook(PLAIN)
        for row in sheet.iter_rows()
        for cell in row
        if cell.data_type == "f"
    ]
    assert {
        name
        for formula in formulas
        for name in re.findall(r"([\w.]+)\(", re.sub(r'"[^"]*"', "", formula))
    } <= COMMON
    assert max(map(len, formulas)) <= 8192


@pytest.mark.parametrize(
    ("sheet", "figure", "exact"),
    [
        ("A1 Independence", "549 × P(female) × P(class 1)", 11.8033),
        ("A1 Independence", "First-class dead: men", 77),
        ("A2 First-class woman", "She survives", 0.887005),
        ("A2 First-class woman", "With whole-percent factors", 0.88276),
        ("A3 Zero count", "Expected head count, died", 0.007297),
        ("A4 Add-one", "She survives", 0.787075),
        ("A5 Unseen value", "He dies", 0.890985),
        ("A5 Unseen value", "With whole-percent factors", 0.8970),
        ("A6 Binning", "Different ages", 88),
        ("B Old man", "Score: walk", 4 / 189),
        ("C2 Fare alone", "Decision boundary", 78.468326),
        ("C2 Fare alone", "The same on likelihoods alone", 65.147883),
        ("C2 Fare alone", "Wrong, of 357", 128),
        ("C3 Seven columns", "Wrong, of 357", 76),
        ("C4 Another split", "Wrong, of 357", 68),
        ("D1 Probability", "Both", 3 / 10),
        ("D2 Tennis", "Probability: yes", 10 / 37),
        ("E1 Disease", "Probability: flu", 21 / 23),
        ("E2 Likelihoods", "The same after the common factor", 486 / 611),
        ("E3 Laplace", "With the prior smoothed too", 1089 / 1481),
        ("E4 Missing value", "Probability: yes", 0.40984),
        ("E5 Numbers", "Probability: yes", 0.20790),
        (
            "E6 Extra columns",
            "With Sky, a copy of Outlook",
            18 / 875 * 3 / 5 / (18 / 875 * 3 / 5 + 1 / 189 * 2 / 9),
        ),
        ("E7 Text", "Probability: yes", 0.68976),
        ("E8 Bernoulli text", "Probability: yes", 0.19107),
    ],
)
def test_the_stored_figures_are_the_exact_ones(stored, sheet, figure, exact):
    assert stored[sheet][sheets.find(stored[sheet], figure)[0]][4] == approx(exact, rel=1e-4)


def test_the_functions_agree_with_the_plain_working_beside_them():
    compared = 0
    for name, rows in sheets.values(WORKBOOKS / "examples.xlsm").items():
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                if str(cell).startswith("=NB_PROBA(") and name != "Functions":
                    found = next(
                        each[c : c + 2] for each in rows[r + 1 :] if not isinstance(each[c], str)
                    )
                    column = 8 if name == "Your data" else 1
                    assert found == approx(
                        sheets.after(rows, "Probability", column)[:2], abs=1e-9
                    ), name
                    compared += 1
    assert compared == 20


def test_libreoffice_gets_every_stored_value_from_scratch(stored, tmp_path):
    book = openpyxl.load_workbook(PLAIN)  # saving with openpyxl drops the stored values
    book.save(tmp_path / "bare.xlsx")
    assert (
        sheets.differences(
            stored, sheets.values(office.resave(tmp_path / "bare.xlsx", tmp_path / "computed.xlsx"))
        )
        == []
    )


def test_changed_inputs_give_the_cores_answer_in_libreoffice(stored, tmp_path):
    typed, expected = {}, {}

    def change(sheet, grid, edits, alpha, query, kinds=None, column=1):
        rows, grid = stored[sheet], [list(row) for row in grid]
        top, left = sheets.find(rows, "The data")
        for (r, c), value in edits.items():
            grid[r][c] = value
            typed[f"{sheet}!{sheets.address(top + 1 + r, left + c)}"] = (
                "" if value is None else str(value)
            )
        r, c = sheets.find(rows, "alpha, added to each count")
        typed[f"{sheet}!{sheets.address(r, c + 1)}"] = str(alpha)
        r, c = sheets.find(rows, "The new case" if column > 1 else "Step 2. The new case")
        typed.update(
            {
                f"{sheet}!{sheets.address(r + 2, c + at)}": str(value)
                for at, value in enumerate(query)
            }
        )
        model = udfs.NB_TRAIN(grid, 1 if column > 1 else len(grid[0]), alpha, kinds)
        expected[sheet] = column, sorted(shares(model, *query))

    change(
        "E3 Laplace",
        TENNIS,
        {(1, 0): "<=50K", (2, 1): "h*", (3, 2): "?", (4, 4): "NO", (5, 0): None, (6, 0): " Rainy"},
        0.5,
        ["<=50k", "h*", "?", False],
    )
    change("E2 Likelihoods", TENNIS, {(9, 4): None}, 2, ["s*", *QUERY[1:]])
    change("E5 Numbers", NUMERIC_TENNIS, {(1, 1): 60.5, (3, 2): None}, 1, ["rainy", 71, 77.5, True])
    change(
        "E7 Text", TEXTS, {(3, 0): "Tokyo Macao Macao"}, 2, ["Macao, Tokyo and macao!"], "Text=text"
    )
    change(
        "E8 Bernoulli text",
        TEXTS,
        {(4, 0): "Tokyo Beijing"},
        0.5,
        ["Beijing Paris"],
        "Text=text(bernoulli)",
    )
    change(
        "Your data",
        [[row[4], *row[:4]] for row in TENNIS],
        {(1, 0): "maybe", (2, 1): "fog", (3, 1): "hail"},
        1,
        ["fog", *QUERY[1:]],
        column=8,
    )
    changed = sheets.values(office.resave(PLAIN, tmp_path / "changed.xlsx", typed))
    for sheet, (column, core) in expected.items():
        assert sorted(sheets.after(changed[sheet], "Probability", column)[: len(core)]) == approx(
            core, abs=1e-9
        ), sheet
