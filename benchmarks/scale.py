"""The largest jobs, and refusals past the limits."""

import resource
import tempfile
import time
import zipfile
from pathlib import Path

import openpyxl

import udfs
import xlnb as library
from benchmarks.commands import peak_megabytes
from benchmarks.inputs import LABEL, SHAPES, Shape, as_grid, make_frame
from benchmarks.processes import xlnb
from benchmarks.timing import print_header, print_row
from tests.teaching.test_marking import solve
from xlnb import limits

STUDENTS = 200
MEMORY_CAP = 2 * 1024**3


def _print_cost(name, cost):
    print_row(name, f"{cost.seconds:.1f} s", f"{cost.megabytes:,.0f} MB")


def _full_sheet():
    frame = make_frame(Shape(categories=10, numbers=9), limits.SHEET_ROWS - 1)
    grid = as_grid(frame)
    for name, work in (
        ("a grid", lambda: udfs.NB_TRAIN(grid, LABEL)),
        ("a DataFrame", lambda: library.train(frame, LABEL)),
    ):
        start = time.perf_counter()
        work()
        seconds = f"{time.perf_counter() - start:.1f} s"
        memory = f"{peak_megabytes(work):,.0f} MB beyond the input"
        print_row(f"train on a full sheet of 20 columns, from {name}", seconds, memory)


def _twenty_million_rows(folder):
    for at in range(20):
        frame = make_frame(SHAPES["mixed"], 1_000_000, seed=at)
        frame.to_parquet(folder / f"{at}.parquet", row_group_size=250_000)
    cost = xlnb("train", folder / "*.parquet", "--label", LABEL, "-o", folder / "model.csv")
    _print_cost("`train` on 20 million rows in 20 Parquet files, with Dask", cost)


def _a_class(folder):
    cost = xlnb("exercise", "--students", STUDENTS, "-o", folder)
    _print_cost(f"`exercise` for {STUDENTS} students", cost)
    for path in (folder / "students").iterdir():
        answers, book = solve(path), openpyxl.load_workbook(path)
        for address, answer in answers.items():
            book["Exercise"][address] = answer if isinstance(answer, str) else float(answer)
        book.save(path)
    cost = xlnb("mark", folder / "students", "--key", folder / "key.xlsx", "-o", folder / "m.xlsx")
    _print_cost(f"`mark` for {STUDENTS} students", cost)


def scale():
    print_header("Work", "Time", "Peak memory")
    _full_sheet()
    for job in (_twenty_million_rows, _a_class):
        with tempfile.TemporaryDirectory() as folder:
            job(Path(folder))


def _oversized_files(folder):
    texts = {
        "5,000 classes": "x,label\n" + "".join(f"a,c{at % 5000}\n" for at in range(100_000)),
        "100,000 columns": ("x," * 100_000 + "label\n") * 3,
        "a million categories": "x,label\n" + "".join(f"v{n},{n % 2}\n" for n in range(10**6)),
    }
    for at, (name, text) in enumerate(texts.items()):
        (folder / f"{at}.csv").write_text(text)
        yield name, folder / f"{at}.csv"
    book = openpyxl.Workbook()
    book.active.append(["x", LABEL])
    book.save(folder / "packed.xlsx")
    book.active["XFD1048576"] = "stray"
    book.save(folder / "far.xlsx")
    yield "a stray cell at XFD1048576", folder / "far.xlsx"
    with (
        zipfile.ZipFile(folder / "packed.xlsx", "a", zipfile.ZIP_DEFLATED) as package,
        package.open("xl/filler.xml", "w", force_zip64=True) as part,
    ):
        part.writelines(b" " * 2**20 for _ in range(3000))
    yield "a workbook that unpacks to 3 GB", folder / "packed.xlsx"


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def refusals():
    print_header("Input", "Refused after", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        for name, path in _oversized_files(Path(folder)):
            options = ("--label", LABEL, "--kinds", "*=category", "-o", Path(folder, "model.csv"))
            cost = xlnb("train", path, *options, fails=True, preexec_fn=_cap)
            assert "the limit is" in cost.errors, cost.errors
            _print_cost(name, cost)
