"""The `kinds` argument, checked against the table."""

from typing import Any, TypeAlias

from xlnb.cells.table import Table
from xlnb.cells.values import name_of
from xlnb.errors import OptionError, quote, unknown_name
from xlnb.model import kinds as _every_kind  # noqa: F401 (importing registers them)
from xlnb.model.feature import KINDS
from xlnb.model.pairs import read_pairs, split_call

# For each column that has a kind set: the kind, and what its brackets held.
Plan: TypeAlias = dict[str, tuple[str, str]]

_CHOICES = (*(name for name, kind in KINDS.items() if kind.selectable), "skip", "auto")


def read_plan(kinds: Any, table: Table, label: str) -> Plan:
    plan: Plan = {}
    for column, typed in read_pairs(kinds, "kinds", "Age=bins(12,19); Name=skip"):
        kind = split_call(name_of(typed))
        if kind[0] not in _CHOICES:
            raise unknown_name("kind", kind[0], _CHOICES)
        name = column if column == "*" else table.find(column)
        if plan.setdefault(name, kind) != kind:
            raise OptionError(f"The kinds name {quote(name)} twice. Keep one.")
    if plan.get(label, ("category",))[0] != "category":
        raise OptionError(f"{quote(label)} is the label, so its kind can only be category.")
    if rest := plan.pop("*", None):
        plan = {name: rest for name in table.names if name != label} | plan
    return {name: kind for name, kind in plan.items() if kind[0] != "auto"}
