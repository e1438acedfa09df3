import pytest
from pytest import approx

import udfs
from tests.support.data import (
    NUMERIC_TENNIS,
    TENNIS,
    TEXTS,
    failure,
    grid_of,
    mixed,
    one_column,
    shares,
)

HEADER = ["Column", "Value", "flu", "cold"]


def test_typed_probabilities_with_the_opposite_implied():
    model = udfs.NB_MODEL(
        [
            HEADER,
            ["Disease", "prior", 0.2, 0.8],
            ["Fever", "yes", 0.9, 0.1],
            ["Cough", "yes", "4/5", "60%"],
        ]
    )
    assert udfs.NB_CLASSES(model) == [["cold", "flu"]]
    # cold: 0.8 × 0.1 × 0.4; flu: 0.2 × 0.9 × 0.2
    assert udfs.NB_EXPLAIN(model, [["yes", "no"]], "fraction")[-1][2:] == ["8/17", "9/17"]


def test_a_count_typed_alone_is_out_of_the_class_count():
    model = udfs.NB_MODEL(
        [["", "", "no", "yes"], ["Play", "prior", 5, 9], ["Outlook", "sunny", 3, 2]], 0
    )
    assert shares(model, "sunny") == approx([3 / 5, 2 / 5])


def test_the_count_tables_make_the_same_model():
    model, row = udfs.NB_TRAIN(NUMERIC_TENNIS, "Play"), ["sunny", 66, 90, True]
    assert shares(udfs.NB_MODEL(udfs.NB_TABLE(model, None, "count")), *row) == approx(
        shares(model, *row)
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["Fever", "yes", 0.9, 0.1]], "no prior"),
        ([["prior", "", 1, 1], ["Fever", "high", 0.9, 0.1], ["", "low", 0.5, 0.2]], "more than 1"),
        ([["prior", "", 1, 1], ["Age", "mean", 30, 40]], "'sd' row"),
        ([["prior", "", 1, 1], ["Fever", "yes", "often", 0.1]], "Row 3"),
    ],
)
def test_bad_typed_tables(rows, expected):
    assert expected in failure(udfs.NB_MODEL([HEADER, *rows]))


def halves(grid, cut, *settings):
    return [
        udfs.NB_TRAIN([grid[0], *rows], grid[0][-1], *settings)
        for rows in (grid[1:cut], grid[cut:])
    ]


def test_merging_gives_the_very_table_of_both():
    assert udfs.NB_MERGE(*halves(TENNIS, 7)) == udfs.NB_TRAIN(TENNIS, "Play")
    texts = [*TEXTS, ["Osaka Japan", "no"], ["Wuhan", "yes"], ["Seoul", "korea"]]
    assert udfs.NB_MERGE(*halves(texts, 5, 1, "Text=text")) == udfs.NB_TRAIN(
        texts, "China", 1, "Text=text"
    )


@pytest.mark.parametrize(
    ("kinds", "options", "expected"),
    [
        ("*=skip; cost=bins(4)", None, "cuts differ"),
        ("*=skip; size=kde", None, "kde"),
        (None, "preset=tuned", "tuned"),
        ("*=skip; size=auto", None, "Set it"),
    ],
)
def test_merging_says_why_it_cannot(kinds, options, expected):
    assert expected in failure(udfs.NB_MERGE(*halves(grid_of(mixed(400)), 200, 1, kinds, options)))


def test_merging_refuses_other_settings_and_lost_constants():
    assert "alpha" in failure(
        udfs.NB_MERGE(udfs.NB_TRAIN(TENNIS, "Play"), udfs.NB_TRAIN(TENNIS, "Play", 2))
    )
    assert "constant" in failure(udfs.NB_MERGE(*halves(one_column("aabb", "ABAB"), 3)))
