"""Functions of single values, applied to arrays.

Excel applies TRIM or ISNUMBER to every cell of an array. The engine looks at the first cell only,
and says nothing. So such calls come here, and the engine is asked once for each distinct input.
"""

from typing import Any

import formualizer

ERRORS = {
    "Null": "#NULL!",
    "Div": "#DIV/0!",
    "Value": "#VALUE!",
    "Ref": "#REF!",
    "Name": "#NAME?",
    "Num": "#NUM!",
    "Na": "#N/A",
    "Spill": "#SPILL!",
    "Calc": "#CALC!",
}
NOT_AVAILABLE = {"type": "Error", "kind": "Na"}


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


ELEMENTWISE = _names(
    """CHAR CLEAN CODE CONCATENATE DOLLAR EXACT FIND FIXED LEFT LEN LOWER MID NUMBERVALUE PROPER
    REPLACE REPT RIGHT SEARCH SUBSTITUTE TEXT TEXTAFTER TEXTBEFORE TRIM UNICHAR UNICODE UPPER VALUE
    ISBLANK ISERR ISERROR ISEVEN ISLOGICAL ISNA ISNONTEXT ISNUMBER ISODD ISTEXT NOT
    ABS ACOS ASIN ATAN ATAN2 CEILING CEILING.MATH COMBIN COS COSH DEGREES EVEN EXP FACT FLOOR
    FLOOR.MATH GAMMA GAMMALN INT LN LOG LOG10 MOD MROUND ODD PERMUT POWER QUOTIENT RADIANS ROUND
    ROUNDDOWN ROUNDUP SIGN SIN SINH SQRT STANDARDIZE TAN TANH TRUNC
    DATE DATEDIF DATEVALUE DAY DAYS EDATE EOMONTH HOUR ISOWEEKNUM MINUTE MONTH SECOND TIME
    TIMEVALUE WEEKDAY WEEKNUM YEAR YEARFRAC FV NPER PMT PV
    BINOM.DIST BINOMDIST CHISQ.DIST EXPON.DIST LOGNORM.DIST NORM.DIST NORM.INV NORM.S.DIST
    NORM.S.INV NORMDIST NORMINV NORMSDIST NORMSINV POISSON POISSON.DIST T.DIST"""
)
# These take ranges too, so they cannot come here. An array in one of these places, counted from 0,
# makes the formula one that the engine cannot compute.
SINGLE_VALUE_PLACES: dict[str, range] = {
    **dict.fromkeys(
        _names("MATCH XMATCH LOOKUP XLOOKUP CHOOSE SWITCH INDIRECT RANK RANK.EQ"), range(1)
    ),
    **dict.fromkeys(_names("VLOOKUP HLOOKUP"), range(0, 3, 2)),
    **dict.fromkeys(_names("COUNTIF SUMIF AVERAGEIF LARGE SMALL PERCENTILE QUARTILE"), range(1, 2)),
    **dict.fromkeys(_names("PERCENTILE.INC QUARTILE.INC"), range(1, 2)),
    **dict.fromkeys(_names("SUMIFS AVERAGEIFS MAXIFS MINIFS"), range(2, 255, 2)),
    **dict.fromkeys(_names("INDEX OFFSET"), range(1, 5)),
    "COUNTIFS": range(1, 255, 2),
}
# Whatever these are given, they return one value.
REDUCING = _names(
    """AND AVERAGE AVERAGEIF AVERAGEIFS COLUMNS COUNT COUNTA COUNTIF COUNTIFS HLOOKUP MATCH MAX
    MEDIAN MIN OR PRODUCT ROWS SUM SUMIF SUMIFS SUMPRODUCT VLOOKUP"""
)
# These may return an array although none of their arguments is one.
SPREADING = _names("INDIRECT MUNIT OFFSET RANDARRAY SEQUENCE TEXTSPLIT")


def fitted(rows: list[list[Any]], height: int, width: int) -> list[list[Any]]:
    """An array in a given shape: a lone row or column repeats, and cells beyond it are #N/A."""
    if len(rows[0]) != width:
        rows = [
            (row * width if len(row) == 1 else row + [NOT_AVAILABLE] * width)[:width]
            for row in rows
        ]
    return (
        rows * height if len(rows) == 1 else rows + [[NOT_AVAILABLE] * width] * (height - len(rows))
    )[:height]


def _written(value: Any) -> str:
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    if isinstance(value, dict):
        return ERRORS.get(value["kind"], "#VALUE!")
    return "Z1" if value is None else repr(value).upper()  # Z1 is an empty cell


class Elementwise:
    def __init__(self) -> None:
        self._results: dict[str, Any] = {}
        self._by_arguments: dict[str, Any] = {}

    def __call__(self, name: str, *arguments: Any) -> Any:
        # Each count in a table asks for the same column again.
        key = repr((name, arguments))
        if key not in self._by_arguments:
            if len(self._by_arguments) > 256:
                self._by_arguments.clear()
            self._by_arguments[key] = self._applied(name, arguments)
        return self._by_arguments[key]

    def _applied(self, name: str, arguments: tuple[Any, ...]) -> Any:
        arrays = [each if isinstance(each, list) else [[each]] for each in arguments]
        height, width = max(map(len, arrays)), max(len(array[0]) for array in arrays)
        cells = [[cell for row in fitted(array, height, width) for cell in row] for array in arrays]
        calls = [f"={name}({','.join(map(_written, each))})" for each in zip(*cells, strict=True)]
        if new := [call for call in dict.fromkeys(calls) if call not in self._results]:
            self._results |= zip(new, calculate(new), strict=True)
        results = [self._results[call] for call in calls]
        return (
            results[0]
            if len(results) == 1
            else [results[at : at + width] for at in range(0, len(results), width)]
        )


def on_one_thread() -> Any:
    """The engine's threads would only queue for Python, which every formula calls."""
    config = formualizer.EvaluationConfig()
    config.enable_parallel = False
    return formualizer.WorkbookConfig(eval_config=config)


def calculate(formulas: list[str]) -> list[Any]:
    """The values of formulas that refer to no cells."""
    scratch = formualizer.Workbook(config=on_one_thread())
    scratch.add_sheet("scratch")
    scratch.set_temporal_egress("serial")
    scratch.set_formulas_batch("scratch", 1, 1, [[formula] for formula in formulas])
    scratch.evaluate_all()
    return [scratch.get_value("scratch", row + 1, 1) for row in range(len(formulas))]
