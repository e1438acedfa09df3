"""Every function and command that has no peer, on each input at each size."""

import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import udfs
import xlnb
from benchmarks import processes
from benchmarks.calls import INPUTS, SIZES, Case
from benchmarks.inputs import LABEL
from benchmarks.timing import print_header, print_row, seconds
from xlnb.errors import FAILURE_PREFIX

_STUDENTS = 30


def _functions(case):
    """For each, the worksheet call, and the Python one if there is one."""
    grid, frame = case.grid, case.frame
    model = xlnb.train(frame, LABEL)
    stored = model.to_grid()
    counts, typed = udfs.NB_TABLE(stored, None, "count"), model.table(show="count")
    # Models merge only if their kinds were set.
    part = xlnb.train(frame, LABEL, kinds=dict.fromkeys(frame.select_dtypes(float), "normal"))
    shares = udfs.NB_PROBA(stored, grid[1:])
    calls = {
        "`NB_TRAIN`, tuned": (
            partial(udfs.NB_TRAIN, grid, LABEL, None, None, "preset=tuned"),
            partial(xlnb.train, frame, LABEL, preset="tuned"),
        )
    }
    for name, arguments, in_python in (
        ("NB_PREDICT", (stored, grid), partial(model.predict, frame)),
        ("NB_SCORE", (stored, grid), partial(model.score, frame)),
        ("NB_CONFUSION", (stored, grid), partial(model.confusion, frame)),
        ("NB_CURVE", (stored, grid), partial(model.curve, frame)),
        ("NB_IMPORTANCE", (stored, grid), partial(model.importance, frame)),
        ("NB_DEPENDENCE", (grid, LABEL), partial(xlnb.dependence, frame, LABEL)),
        ("NB_PRACTICE", (7, "text" if case.is_text else "basic", None, grid, LABEL), None),
        ("NB_NORMALIZE", (shares,), None),
        ("NB_EXPLAIN", (stored, grid[1:2]), partial(model.explain, frame[:1])),
        ("NB_TABLE", (stored,), model.table),
        ("NB_NOTES", (stored,), model.notes),
        ("NB_CLASSES", (stored,), None),
        ("NB_BOUNDARY", (stored, "number 0"), partial(model.boundary, "number 0")),
        ("NB_MERGE", (part.to_grid(),) * 2, partial(part.merge, part)),
        ("NB_MODEL", (counts,), partial(xlnb.Model.from_table, typed)),
    ):
        calls[f"`{name}`"] = partial(getattr(udfs, name), *arguments), *filter(None, [in_python])
    return calls


def _unless_refused(call):
    result = call()
    if isinstance(result, list) and str(result[0][0]).startswith(FAILURE_PREFIX):
        raise xlnb.XlnbError(result[0][0])


def _function_times(case):
    for name, calls in _functions(case).items():
        try:
            times = seconds(*(partial(_unless_refused, call) for call in calls), budget=0.1)
        except xlnb.XlnbError as error:
            yield name, error
        else:
            yield name, [each * 1000 for each in times]


def _command_times(case):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table, model, label = folder / "table.csv", folder / "model.xlsx", ("--label", LABEL)
        case.frame.to_csv(table, index=False)
        lesson = "--students", _STUDENTS, "--topic", "text" if case.is_text else "basic"
        for command, target, arguments in (
            ("train", model.name, (table, *label)),
            ("predict", "scored.csv", (model, table)),
            ("report", "report.xlsx", (table, *label)),
            ("exercise", "set", (table, *label, *lesson)),
            ("mark", "marks.xlsx", (folder / "set/students", "--key", folder / "set/key.xlsx")),
            *((f"export --to {to}", f"{to}.xlsx", (model,)) for to in ("formulas", "sql", "pmml")),
        ):
            try:
                cost = processes.xlnb(*command.split(), *arguments, "-o", folder / target)
            except AssertionError as error:
                yield f"`{command}`", error
            else:
                yield f"`{command}`", [cost.seconds]


def _figure(number):
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}" if number >= 0.1 else "<0.1"


def _print_table(what, times_of):
    """Each cell has the times on the mixed input, and then the slowest time on any."""
    found, refusals = defaultdict(lambda: defaultdict(dict)), []
    for rows in SIZES:
        for shape in INPUTS:
            for name, times in times_of(Case.generated(shape, rows)):
                if isinstance(times, Exception):
                    refusals.append(f"{name}, {shape}, {rows:,} rows: {str(times).strip()[-150:]}")
                else:
                    found[name][rows][shape] = times
    print_header(what, *(f"{rows:,} rows" for rows in SIZES), "Slowest input")
    for name, by_size in found.items():
        cells = []
        for by_shape in map(by_size.__getitem__, SIZES):
            slowest, shape = max((max(times), shape) for shape, times in by_shape.items())
            mixed = " / ".join(map(_figure, by_shape.get("mixed", ())))
            cells.append(f"{mixed} ({_figure(slowest)})")
        print_row(name, *cells, shape)
    print("\nRefused, and so not timed:", *refusals, sep="\n- ")


def other_functions():
    _print_table("Function", _function_times)


def other_commands():
    _print_table("Command", _command_times)
