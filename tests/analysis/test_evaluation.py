import numpy as np
import pytest
from pytest import approx
from scipy.stats import chi2_contingency
from sklearn import calibration, metrics
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import GaussianNB

import udfs
import xlnb
from tests.support.data import TENNIS, failure, grid_of, mixed, titanic


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("weighted", [False, True])
def test_figures_match_sklearn(classes, weighted):
    frame = mixed(400, classes).assign(w=1 + np.arange(400) % 4 * weighted)
    model, test = xlnb.train(frame[:200], "label", weight="w"), frame[200:]
    truth, guess, shares, weights = (
        test["label"],
        model.predict(test),
        model.predict_proba(test),
        {"sample_weight": test["w"]},
    )
    ranked = shares["b"] if classes == 2 else shares
    expected = {
        "Accuracy": metrics.accuracy_score(truth, guess, **weights),
        "Log loss": metrics.log_loss(truth, shares, **weights),
        "AUC": metrics.roc_auc_score(truth, ranked, multi_class="ovr", **weights),
        "Brier score": metrics.brier_score_loss(truth, shares, **weights),
        "Errors": metrics.zero_one_loss(truth, guess, normalize=False, **weights),
        "Precision: a": metrics.precision_score(truth, guess, average=None, **weights)[0],
        "Recall: b": metrics.recall_score(truth, guess, average=None, **weights)[1],
        "Majority baseline": test.groupby("label")["w"].sum().max() / test["w"].sum(),
    }
    assert model.score(test)[list(expected)].to_dict() == approx(expected, abs=1e-12)
    assert model.confusion(test).to_numpy() == approx(
        metrics.confusion_matrix(truth, guess, **weights)
    )


def test_leave_one_out_matches_sklearn():
    frame = mixed(40)[["size", "cost", "label"]]
    shares = cross_val_predict(
        GaussianNB(),
        frame[["size", "cost"]],
        frame["label"],
        cv=LeaveOneOut(),
        method="predict_proba",
    )
    figures = xlnb.evaluate(frame, "label", preset="sklearn", folds=40)
    assert figures["Log loss"] == approx(metrics.log_loss(frame["label"], shares))
    right = np.array(["a", "b", "c"])[shares.argmax(axis=1)] == frame["label"]
    assert figures["Accuracy SD across folds"] == approx(right.std(ddof=1))


def test_the_seed_decides_the_folds():
    grid = grid_of(mixed())
    first, again, other = (
        udfs.NB_EVALUATE(grid, "label", 1, None, f"seed={seed}") for seed in (1, 1, 2)
    )
    assert first == again != other


def test_curves_match_sklearn():
    frame = titanic()
    model = xlnb.train(frame, "Survived")
    truth, shares = frame["Survived"], model.predict_proba(frame)[1]
    false_rate, true_rate, _ = metrics.roc_curve(truth, shares, drop_intermediate=False)
    assert model.curve(frame).iloc[:, :2].to_numpy() == approx(
        np.column_stack([false_rate, true_rate])
    )
    precision, recall, _ = metrics.precision_recall_curve(truth, shares)
    assert model.curve(frame, "pr").iloc[::-1, :2].to_numpy() == approx(
        np.column_stack([recall, precision])[:-1]
    )
    assert model.curve(frame, "lift")["Lift"][::-1].to_numpy() == approx(
        precision[:-1] / truth.mean()
    )
    observed, predicted = calibration.calibration_curve(truth, shares, n_bins=10)
    assert model.curve(frame, "calibration").iloc[:, :2].to_numpy() == approx(
        np.column_stack([predicted, observed])
    )


def test_a_class_never_trained_on_counts_as_an_error():
    model = udfs.NB_TRAIN(TENNIS, "Play")
    data = [TENNIS[0], TENNIS[3], [*TENNIS[3][:4], "maybe"]]
    assert dict(udfs.NB_SCORE(model, data))["Errors"] == 1
    assert udfs.NB_CONFUSION(model, data)[-1] == ["maybe", 0, 1, 0]
    assert "label 'Play'" in failure(udfs.NB_SCORE(model, [row[:4] for row in data]))


def test_leaks_and_double_votes_are_pointed_out():
    frame = titanic()
    suspect = frame.assign(
        Boat=np.where(frame["Survived"], "yes", "none"), Gender=frame["Sex"].str[0]
    )
    warnings = " ".join(
        value
        for name, value in udfs.NB_EVALUATE(grid_of(suspect), "Survived")
        if name.startswith("Warning")
    )
    assert "'Boat' gives the label away" in warnings
    assert "'Sex' and 'Gender' say nearly the same" in warnings
    assert xlnb.train(suspect, "Survived").importance(suspect).index[0] == "Boat"
    assert not xlnb.evaluate(frame, "Survived").index.str.startswith("Warning").any()


def test_importance_is_the_change_in_log_loss():
    frame = titanic()
    model = xlnb.train(frame, "Survived")
    full, without = (
        metrics.log_loss(frame["Survived"], model.predict_proba(rows))
        for rows in (frame, frame.assign(Sex=None))
    )
    ranked = model.importance(frame)
    assert ranked.index[0] == "Sex"
    assert ranked.loc["Sex", "Log loss added without it"] == approx(without - full)
    assert ranked.loc["Sex", "Accuracy alone"] == approx((468 + 233) / 891)


def test_dependence_matches_scipy_and_ranks_a_copy_first():
    frame = titanic()[["Sex", "Pclass", "Embarked", "Survived"]].assign(
        Gender=lambda f: f["Sex"].str[0]
    )
    ranked = xlnb.dependence(frame, "Survived").set_index(["First", "Second"])
    assert ranked.index[0] == ("Sex", "Gender")
    tables = [
        group.groupby(["Sex", "Pclass"]).size().unstack() for _, group in frame.groupby("Survived")
    ]
    g = sum(chi2_contingency(table, lambda_="log-likelihood").statistic for table in tables)
    assert ranked.loc[("Sex", "Pclass"), "Shared bits"] == approx(g / (2 * 891 * np.log(2)))
