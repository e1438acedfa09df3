"""Runs main.py as xlwings Lite would. Reads calls as JSON, and writes the results as JSON.

Lite's own decorators are under a licence that we cannot use, so these stand-ins follow its
conventions: whole numbers arrive as int, a lone cell as a scalar, and an error as an object.
"""

import json
import runpy
import sys

import xlwings

options = {}


def record(name, **given):
    def decorate(function):
        options[function.__name__, name] = given
        return function

    return decorate


def converted(argument, ndim=None, err_to_str=False, doc=""):
    def cell(value):
        if isinstance(value, dict):
            return value["basicValue"] if err_to_str else None
        return (
            None
            if value == ""
            else int(value)
            if isinstance(value, float) and value.is_integer()
            else value
        )

    assert ndim == 2
    return (
        None
        if argument is None
        else [
            list(map(cell, row))
            for row in (argument if isinstance(argument, list) else [[argument]])
        ]
    )


if __name__ == "__main__":
    xlwings.arg = record
    runpy.run_path(sys.argv[1])
    main = runpy.run_path(sys.argv[1])  # Lite runs it again after an edit
    results = []
    for name, arguments in json.load(sys.stdin):
        names = [argument for function, argument in options if function == name]
        results.append(
            main[name](
                *(
                    converted(each, **options[name, argument])
                    for argument, each in zip(names, arguments, strict=False)
                )
            )
        )
    loaded = {name.split(".")[0] for name in sys.modules}
    json.dump(
        {"results": results, "xlnb": sys.modules["xlnb"].__file__, "loaded": sorted(loaded)},
        sys.stdout,
    )
