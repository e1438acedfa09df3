"""Both contenders as UDFs, called through xlwings' COM server with pywin32 faked.

A script of its own, since the fakes must be in place before xlwings declares any function.
"""

import sys
from functools import partial
from types import ModuleType

from benchmarks.timing import against, print_header, print_row, ratio
from tests.support.com_host import ComRange, start

server, xlwings_udfs = start()

from benchmarks.calls import SIZES, Case  # noqa: E402
from benchmarks.inputs import LABEL  # noqa: E402

CALLER = ComRange([[None]])
peers = sys.modules["peer_udfs"] = ModuleType("peer_udfs")
peers.__file__ = __file__


def call(module, name, *arguments):
    ranges = [ComRange(each) if isinstance(each, list) else each for each in arguments]
    return partial(server.CallUDF, module, name, ranges, None, CALLER)


def peer_call(work, grid):
    """The usual way to take a range in xlwings."""

    def udf(cells):
        return work(cells)

    peers.udf = xlwings_udfs.xlfunc(xlwings_udfs.xlarg("cells", ndim=2)(udf))
    return call("peer_udfs", "udf", grid)


def ratios(case):
    peer = case.peer().fit(*case.from_grid(case.grid))

    def fit(grid):
        return case.peer().fit(*case.from_grid(grid)).classes_.tolist()

    def score(rows):
        return peer.predict_proba(case.from_grid([None, *rows])[0]).tolist()

    train = call("udfs", "NB_TRAIN", case.grid, LABEL)
    model = [list(row) for row in train()]
    yield against(5, ratio(train, peer_call(fit, case.grid)))
    for target, rows in ((2, case.grid[1:]), (30, case.grid[1:2])):
        ours = call("udfs", "NB_PROBA", model, rows)
        assert not isinstance(ours(), str)
        yield against(target, ratio(ours, peer_call(score, rows)))


print_header("Rows", "Train", "Score a block", "One row")
# xlwings reads a larger range in slices, which the faked range cannot give.
for size in SIZES[:-1]:
    print_row(f"{size:,}", *ratios(Case("mixed", size)))
