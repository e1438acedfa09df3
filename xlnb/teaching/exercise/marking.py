"""Marking one paper: right, right after an earlier slip, or wrong and why."""

import math
from dataclasses import dataclass
from typing import Any

from xlnb.cells.values import key_of, name_of, read_cell
from xlnb.teaching.exercise.expressions import references, value_of
from xlnb.teaching.exercise.paper import Line, Paper
from xlnb.teaching.exercise.returns import numbers_meant

RIGHT, FOLLOWS, WRONG, BLANK = "right", "follows through", "wrong", "blank"


@dataclass
class Marked:
    line: Line
    place: int
    given: str
    verdict: str
    mistake: str = ""

    @property
    def earns(self) -> bool:
        return self.verdict in (RIGHT, FOLLOWS)


def mark(paper: Paper, cells: dict[str, Any]) -> list[Marked]:
    # The student's own figures, with the true one wherever they gave none.
    theirs = dict(paper.answers)
    slipped: set[str] = set()
    results = []
    for line in paper.lines:
        for at, id_ in enumerate(line.ids):
            if id_ not in cells:
                results.append(Marked(line, at, "", BLANK))
                continue
            meant = _meant(paper, line, cells[id_])
            verdict, mistake, number = _judge(line, at, meant, paper.answers[id_], theirs, slipped)
            if verdict != RIGHT:
                slipped.add(id_)
            if not math.isnan(number):
                theirs[id_] = number
            given = name_of(cells[id_]) if math.isnan(number) else paper.show(line, number)
            results.append(Marked(line, at, given, verdict, mistake))
    return results


def _meant(paper: Paper, line: Line, cell: Any) -> list[float]:
    if line.form == "class":
        return [
            float(at)
            for at, value in enumerate(paper.classes)
            if key_of(value) == key_of(read_cell(cell))
        ]
    numbers = numbers_meant(cell)
    return (
        [number / 100 if number > 1 else number for number in numbers]
        if line.form == "share"
        else numbers
    )


def _judge(
    line: Line,
    at: int,
    meant: list[float],
    truth: float,
    theirs: dict[str, float],
    slipped: set[str],
) -> tuple[str, str, float]:
    follows = value_of(line.rules[at], theirs)
    after_slip = not slipped.isdisjoint(references(line.rules[at]))
    # Rows of 0s or 1s follow from each other, and show no method.
    has_method = line.form == "class" or follows not in (0, 1) or follows == truth
    slips = [
        (name, value_of(rule, theirs))
        for name, rules in line.mistakes.items()
        for rule in rules[at]
    ]
    candidates = [
        (RIGHT, "", truth),
        *[(FOLLOWS if after_slip else RIGHT, "", follows)] * has_method,
        *((WRONG, name, slip) for name, slip in slips),
    ]
    if line.form == "share":  # 0.4 may be meant as 0.4%, which matters only for a raw score
        candidates += [(WRONG, name, slip * 100) for name, slip in slips]
    fits = [
        (verdict, name, number, target)
        for verdict, name, target in candidates
        for number in meant
        if math.isfinite(target) and abs(number - target) <= line.tolerance(target)
    ]
    if not fits:
        return WRONG, "", meant[0] if meant else math.nan
    best = fits[0]
    # A slip that lands near the truth is still a slip, if it is hit to three digits and the truth is not.
    if not any(
        verdict != WRONG and _rounds_to(target, number) for verdict, _, number, target in fits
    ):
        best = next(
            (fit for fit in fits if fit[0] == WRONG and math.isclose(fit[2], fit[3], rel_tol=2e-3)),
            best,
        )
    return best[:3]


def _rounds_to(target: float, number: float) -> bool:
    return any(
        math.isclose(float(f"{target:.{digits}g}"), number) for digits in (2, 3)
    ) or math.isclose(target, number, rel_tol=2e-3)
