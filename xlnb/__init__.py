"""Naive Bayes for Excel."""

from typing import TYPE_CHECKING, Any

from xlnb.errors import DataError, FileError, LimitError, ModelError, OptionError, XlnbError

if TYPE_CHECKING:
    from xlnb.api import Model, dependence, evaluate, train

__version__ = "0.1.0"
__all__ = [
    "DataError",
    "FileError",
    "LimitError",
    "Model",
    "ModelError",
    "OptionError",
    "XlnbError",
    "dependence",
    "evaluate",
    "train",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `xlnb --help` does not wait for pandas.
    if name not in __all__:
        raise AttributeError(f"module 'xlnb' has no attribute {name!r}")
    from xlnb import api

    return getattr(api, name)
