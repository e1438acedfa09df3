"""Running a program in a new process, for its time and its peak memory."""

import os
import subprocess
import sys
from typing import NamedTuple

# A child's peak starts at its parent's size, so a small process does the starting.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(code)
"""
# Without cached bytecode, each start would time the compiling of every library that it imports.
_WITH_BYTECODE = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    errors: str


def python(*arguments, fails=False, **how):
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=_WITH_BYTECODE, **how)
    assert bool(done.returncode) == fails, done.stderr
    return Cost(*map(float, done.stdout.split()), done.stderr)


def xlnb(*arguments, **how):
    return python("-m", "xlnb", *arguments, **how)


def best_of(times, *runs):
    """The best cost of each. They take turns."""
    turns = [[run() for run in runs] for _ in range(times)]
    return [min(costs) for costs in zip(*turns, strict=True)]
