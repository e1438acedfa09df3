"""The worksheet functions as xlwings UDFs."""

import inspect
from collections.abc import Callable
from typing import Any

import xlwings as xw

from xlnb.functions import FUNCTIONS
from xlnb.functions.declare import CATEGORY, WorksheetFunction
from xlnb.types import Grid


def define_udfs(
    namespace: dict[str, Any], arguments: dict[str, Any], result: dict[str, Any]
) -> None:
    """Adds every NB_* function to a module, with these xlwings conversion options."""
    for name, function in FUNCTIONS.items():
        udf = _without_type_hints(function, namespace["__name__"])
        for argument in function.arguments:
            udf = xw.arg(argument.name, doc=argument.help, **arguments)(udf)
        namespace[name] = xw.func(category=CATEGORY)(xw.ret(**result)(udf))
    namespace["__all__"] = list(FUNCTIONS)


def _without_type_hints(function: WorksheetFunction, module: str) -> Callable[..., Grid]:
    """xlwings would take a type hint for a converter."""

    def udf(*arguments: Any, **named: Any) -> Grid:
        return function.call(*arguments, **named)

    parameters = inspect.signature(function.body).parameters.values()
    udf.__dict__["__signature__"] = inspect.Signature(
        [p.replace(annotation=p.empty) for p in parameters]
    )
    udf.__annotations__ = {}
    udf.__name__ = udf.__qualname__ = function.name
    udf.__module__, udf.__doc__ = module, function.help
    return udf
