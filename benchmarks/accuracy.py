"""Log loss and accuracy on public tables, beside other classifiers on the same folds."""

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import xlnb
from benchmarks.inputs import LABEL, Shape, make_frame
from benchmarks.tables import OTHER_TABLES, TARGET_TABLES, load
from benchmarks.timing import print_header, print_row, seconds


def _naive_bayes(kinds_for=lambda _: None, **options):
    def shares(table, labels, test):
        kinds = kinds_for(table)
        return xlnb.train(table, labels, kinds=kinds, **options).predict_proba(test).to_numpy()

    return shares


def _boosting(table, labels, test):
    # Its validation split needs two rows of every class.
    stops_early = labels.value_counts().min() > 1
    model = HistGradientBoostingClassifier(early_stopping=bool(stops_early), random_state=0)
    return model.fit(table, labels).predict_proba(test)


def _logistic(table, labels, test):
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_include="category")),
        remainder=make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
    )
    model = make_pipeline(columns, LogisticRegression(max_iter=1000))
    return model.fit(table, labels).predict_proba(test)


CONTENDERS = {
    "xlnb": _naive_bayes(),
    "xlnb, tuned": _naive_bayes(preset="tuned"),
    "Boosting": _boosting,
    "Logistic": _logistic,
    "Bell curves only": _naive_bayes(
        kinds_for=lambda t: dict.fromkeys(t.select_dtypes("number"), "normal")
    ),
    "Prior alone": _naive_bayes(kinds_for=lambda _: "*=skip"),
}


def _split(frame, label):
    table = frame.drop(columns=label)
    words = table.select_dtypes(exclude="number")
    return table.astype(dict.fromkeys(words, "category")), frame[label].factorize(sort=True)[0]


def _figures(frame, label, rows=None):
    """For each contender, the log loss and accuracy, each the mean of three folds."""
    table, codes = _split(frame, label)
    labels, by_fold = table.assign(truth=codes)["truth"], []
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(table, codes):
        if rows:
            train, _ = train_test_split(
                train, train_size=rows, stratify=codes[train], random_state=0
            )
        found = (
            run(table.iloc[train], labels.iloc[train], table.iloc[test])
            for run in CONTENDERS.values()
        )
        by_fold.append(
            [(log_loss(codes[test], p), np.mean(p.argmax(axis=1) == codes[test])) for p in found]
        )
    return np.mean(by_fold, axis=0)


def accuracy():
    print_header("Table", *CONTENDERS)
    groups = {"the twelve": [], "sixteen others": [], "the twelve, trained on 100 rows": []}
    targets, others, small = groups.values()
    for entry in TARGET_TABLES:
        frame, label = load(*entry), entry[2]
        targets.append(_figures(frame, label))
        small.append(_figures(frame, label, rows=100))
        print_row(" ".join(entry[:2]), *(f"{loss:.3f}" for loss, _ in targets[-1]))
    others += [_figures(load(*entry), entry[2]) for entry in OTHER_TABLES]
    for name, figures in groups.items():
        means = np.mean(figures, axis=0)
        print_row(f"**Mean: {name}**", *(f"{loss:.3f} ({right:.1%})" for loss, right in means))
    losses = sum(each[1, 0] > each[0, 0] for each in small)
    print(f"\nOn 100 rows, tuned is worse than the default on {losses} of the twelve.")
    frame = make_frame(Shape(categories=10, numbers=10), 10_000)
    table, codes = _split(frame, LABEL)
    ours, theirs = seconds(
        lambda: xlnb.train(frame, LABEL, preset="tuned"),
        lambda: HistGradientBoostingClassifier(early_stopping=True, random_state=0).fit(
            table, codes
        ),
        budget=5,
    )
    print(
        f"On 10,000 rows × 20 columns, tuned trains in {ours:.2f} s and boosting in {theirs:.2f} s."
    )
