"""A worksheet function is declared once. The VBA, Lite, recalculation and docs follow from it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from xlnb import limits
from xlnb.errors import FAILURE_PREFIX, LimitError, XlnbError, clip
from xlnb.types import Cell, Grid

CATEGORY = "Naive Bayes"
_SHARED_HELP = {
    "data": "A table with a header row.",
    "label": "The column to predict: its header, its number, or a separate one-column range.",
    "alpha": "Added to every count. 1 if omitted; 0 turns smoothing off.",
    "kinds": 'Kinds of column, as in "Age=bins(12,19); Name=skip", or a two-column range.',
    "options": 'Options, as in "prior=equal; preset=tuned", or a two-column range.',
    "model": "The result of NB_TRAIN or NB_MODEL, as in H1#.",
    "rows": "One row or many, with or without a header row.",
}


@dataclass(frozen=True)
class Argument:
    name: str
    help: str
    optional: bool


@dataclass(frozen=True)
class WorksheetFunction:
    name: str
    help: str
    arguments: tuple[Argument, ...]
    example: str
    body: Callable[..., Grid]

    @property
    def usage(self) -> str:
        names = (
            f"[{argument.name}]" if argument.optional else argument.name
            for argument in self.arguments
        )
        return f"{self.name}({', '.join(names)})"

    def call(self, *arguments: Any, **named: Any) -> Grid:
        """The result, or a failure as one cell of text."""
        try:
            result = self.body(*arguments, **named)
            if len(result) > limits.SHEET_ROWS or len(result[0]) > limits.SHEET_COLUMNS:
                raise LimitError(
                    f"The result has {len(result):,} rows, more than a sheet holds. Use fewer"
                    " values or columns."
                )
        except XlnbError as error:
            earlier = next(filter(None, map(_failure_in, (*arguments, *named.values()))), None)
            return [[earlier or fit(FAILURE_PREFIX + str(error))]]
        except MemoryError:
            return [[f"{FAILURE_PREFIX}Out of memory. Use fewer rows or columns."]]
        return result


FUNCTIONS: dict[str, WorksheetFunction] = {}


def worksheet_function(
    example: str, **argument_help: str
) -> Callable[[Callable[..., Grid]], WorksheetFunction]:
    """Registers a function under its own name. Its docstring is its help."""

    def register(body: Callable[..., Grid]) -> WorksheetFunction:
        arguments = tuple(
            Argument(name, (_SHARED_HELP | argument_help)[name], parameter.default is None)
            for name, parameter in inspect.signature(body).parameters.items()
        )
        name = body.__name__.upper()
        FUNCTIONS[name] = WorksheetFunction(
            name, " ".join((body.__doc__ or "").split()), arguments, example, body
        )
        return FUNCTIONS[name]

    return register


def _failure_in(argument: Any) -> str | None:
    while isinstance(argument, list | tuple) and argument:
        argument = argument[0]
    return argument if isinstance(argument, str) and argument.startswith(FAILURE_PREFIX) else None


def fit(text: str) -> str:
    """Text short enough for an array result. A character beyond the basic plane counts twice."""
    text = clip(text, limits.RESULT_TEXT)
    while not text.isascii() and len(text.encode("utf-16-le", "replace")) > 2 * limits.RESULT_TEXT:
        text = clip(text, len(text) - 1)
    return text


def fit_cell(cell: Cell) -> Cell:
    return fit(str(cell)) if isinstance(cell, str) else cell


def fit_grid(grid: Grid) -> Grid:
    return [[fit_cell(cell) for cell in row] for row in grid]
