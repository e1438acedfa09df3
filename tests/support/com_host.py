"""Excel on Windows, as far as it can be had here: xlwings' own code, with only pywin32 faked.

Run as a script, since the fakes must be in place before xlwings is imported. It reads pickled
calls from standard input, and writes the pickled results.
"""

import ctypes
import datetime
import io
import pickle
import sys
import types
from unittest import mock

RANGE_INTERFACE = "{00020846-0000-0000-C000-000000000046}"


class ComRange:
    """A range as COM hands it over. Its Value is a scalar or a tuple of tuples."""

    def __init__(self, rows):
        self.Value = rows[0][0] if len(rows) == len(rows[0]) == 1 else tuple(map(tuple, rows))
        self.Row = self.Column = 1
        self.Rows, self.Columns = (
            types.SimpleNamespace(Count=size) for size in (len(rows), len(rows[0]))
        )
        self.Worksheet = mock.MagicMock()
        attributes = types.SimpleNamespace(iid=RANGE_INTERFACE)
        information = types.SimpleNamespace(GetTypeAttr=lambda: attributes)
        self._oleobj_ = types.SimpleNamespace(GetTypeInfo=lambda: information)


def start():
    """Returns xlwings' COM server and its udfs module."""
    import pandas  # noqa: F401 (it must see the real ctypes)
    import xlwings

    modules = (
        "pythoncom pywintypes win32api win32con win32event win32gui win32process win32timezone"
        " winerror win32com".split()
    )
    modules += [
        f"win32com.{name}"
        for name in "client server server.dispatcher server.policy server.util".split()
    ]
    sys.modules.update({name: mock.MagicMock(name=name) for name in modules})
    pywintypes, client = sys.modules["pywintypes"], sys.modules["win32com.client"]
    pywintypes.TimeType, pywintypes.IID = datetime.datetime, str
    pywintypes.com_error = type("com_error", (Exception,), {})
    for name in ("CDispatch", "CoClassBaseClass", "DispatchBaseClass"):
        setattr(client, name, type(name, (), {}))
    sys.modules["win32com"].client = client
    sys.modules["win32com"].server.util.unwrap = _not_wrapped
    sys.modules["pythoncom"].__file__ = "pythoncom"
    for name in ("oledll", "windll", "PyDLL"):
        setattr(ctypes, name, mock.MagicMock())

    from xlwings import _xlwindows

    xlwings.engines.add(xlwings.Engine(impl=_xlwindows.engine))
    xlwings.engines.active = xlwings.engines["excel"]
    from xlwings import com_server, udfs

    xlwings.func, xlwings.arg, xlwings.ret = udfs.xlfunc, udfs.xlarg, udfs.xlret
    return com_server.XLPython(), udfs


def _not_wrapped(value):
    raise TypeError


def as_xlwings_calls(module, name, arguments):
    """The arguments of CallUDF from the wrappers that xlwings writes. A list is a range."""
    ranges = [ComRange(each) if isinstance(each, list) else each for each in arguments]
    return module, name, ranges, None, ComRange([[None]])


def as_the_addin_calls(module, name, arguments):
    """The same from xlnb's own wrappers."""
    from xlnb.hosts.vba import MOST_CELLS_BY_VALUE

    def contents(given):
        if not isinstance(given, ComRange):
            return given
        is_large = given.Rows.Count * given.Columns.Count > MOST_CELLS_BY_VALUE
        return given if is_large else given.Value

    return module, name, list(map(contents, as_xlwings_calls(module, name, arguments)[2]))


def main():
    server, xlwings_udfs = start()
    calls = pickle.load(sys.stdin.buffer)
    results = {
        route: [server.CallUDF(*passing("udfs", *call)) for call in calls]
        for route, passing in (("xlwings", as_xlwings_calls), ("add-in", as_the_addin_calls))
    }
    module, vba = xlwings_udfs.get_udf_module("udfs", None), io.StringIO()
    xlwings_udfs.generate_vba_wrapper("udfs", module, vba, types.SimpleNamespace(Name="xlnb.xlam"))
    declared = {
        name: value.__xlfunc__
        for name, value in vars(module).items()
        if hasattr(value, "__xlfunc__")
    }
    pickle.dump(
        {"results": results, "vba": vba.getvalue(), "declared": declared}, sys.stdout.buffer
    )


if __name__ == "__main__":
    main()
