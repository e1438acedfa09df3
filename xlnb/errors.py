"""The exception family, and the wording that messages share."""

from collections.abc import Iterable

FAILURE_PREFIX = "#NB! "


class XlnbError(Exception):
    """Anything that xlnb refuses. The message names the cause and the remedy."""


class DataError(XlnbError):
    """A table or one of its cells cannot be used."""


class OptionError(XlnbError):
    """A kind, an option or another argument is not understood."""


class ModelError(XlnbError):
    """A model table is damaged, or the model cannot do what was asked."""


class FileError(XlnbError):
    """A file cannot be read or written."""


class LimitError(XlnbError):
    """The input is past one of the limits in xlnb.limits."""


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quote(text: str) -> str:
    """Users' text inside a message, short enough to leave room for the remedy."""
    return f"'{clip(text, 40)}'"


def listing(names: Iterable[str], length: int = 120) -> str:
    return clip(", ".join(names), length)


def unknown_name(what: str, name: str, known: Iterable[str]) -> OptionError:
    from difflib import get_close_matches

    spellings = {choice.casefold(): choice for choice in known}
    message = f"Unknown {what} {quote(name)}."
    for nearest in get_close_matches(name.casefold()[:80], spellings, n=1, cutoff=0.5):
        message += f" Did you mean {quote(spellings[nearest])}?"
    return OptionError(f"{message} Choose from: {listing(spellings.values(), 110)}")
