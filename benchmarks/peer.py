"""scikit-learn doing the same work: OrdinalEncoder and CategoricalNB, and GaussianNB.

It is told which columns are which, and checks no cells. xlnb works that out, and does.
"""

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import OrdinalEncoder


class MixedNB(ClassifierMixin, BaseEstimator):
    """The first `categories` columns are categories and the rest numbers."""

    def __init__(self, categories):
        self.categories = categories

    def _split(self, table):
        if hasattr(table, "iloc"):
            return table.iloc[:, : self.categories], table.iloc[:, self.categories :].to_numpy(
                float
            )
        table = np.asarray(table, dtype=object)
        return table[:, : self.categories], table[:, self.categories :].astype(float)

    def _filled(self, numbers):
        return np.where(np.isnan(numbers), self.means_, numbers)

    def _codes(self, codes):
        return np.nan_to_num(codes).clip(0)

    def fit(self, table, labels):
        words, numbers = self._split(table)
        self.means_ = np.nanmean(numbers, axis=0)
        self.encoder_ = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
        self.counted_ = CategoricalNB().fit(self._codes(self.encoder_.fit_transform(words)), labels)
        self.curves_ = GaussianNB().fit(self._filled(numbers), labels)
        self.classes_ = self.curves_.classes_
        return self

    def _scores(self, table):
        words, numbers = self._split(table)
        scores = self.counted_.predict_joint_log_proba(self._codes(self.encoder_.transform(words)))
        return (
            scores
            + self.curves_.predict_joint_log_proba(self._filled(numbers))
            - self.counted_.class_log_prior_
        )

    def predict_proba(self, table):
        return softmax(self._scores(table), axis=1)

    def predict(self, table):
        return self.classes_[self._scores(table).argmax(axis=1)]


def split_grid(grid):
    """The cells and labels of a grid whose last column is the label."""
    cells = np.array(grid[1:], dtype=object)
    return cells[:, :-1], cells[:, -1]
