"""How numbers and variables are written, the same in every table, sentence and plot."""

import re
from collections.abc import Iterable, Mapping
from math import floor, log10
from typing import Any

import numpy as np

from oddslab.stats.columns import show
from oddslab.stats.outcomes import describe_event, is_yes

Labels = Mapping[str, str] | None


def number(value: float, decimals: int = 2) -> str:
    """A number to `decimals` places, with more if it is small and fewer if it is large."""
    size = abs(value)
    if value == 0:
        return "0"
    if np.isinf(value):
        return "∞" if value > 0 else "-∞"
    if size >= 1e6 or 0 < size < 1e-4:
        return f"{value:.{decimals - 1}e}"
    if 0 < size < 0.1:
        return f"{value:#.{decimals}g}"
    return f"{value:,.{decimals - (size >= 10) - (size >= 100)}f}"


def limits(*values: float) -> list[str]:
    """An estimate and its limits, all to the same decimals.

    There are enough for two figures of the estimate and one of each limit, to tell the three
    apart, and up to four to show on which side of 1 a limit is.
    """
    plain = [x for x in values if 1e-4 <= abs(x) < 1e6]
    smallest = min(map(abs, plain), default=1)
    needed = [-floor(log10(abs(x))) + (x == values[0]) for x in plain if abs(x) < 1]
    fewest = max([2 - (smallest >= 10) - (smallest >= 100), *needed])
    for decimals in range(fewest, 9):
        written = [f"{x:,.{decimals}f}" if x in plain else number(x) for x in values]
        hidden = any(x != 1 and round(x, decimals) == 1 for x in values[1:]) and decimals < 4
        if not hidden and len({round(x, decimals) for x in plain}) == len(set(plain)):
            return written
    return [number(value) for value in values]


def with_interval(row: Any) -> str:
    """A row of results as "2.02 (1.08 to 3.78)"."""
    if row["measure"] == "reference":
        return "1 (reference)"
    if is_test(row) or row["measure"] == "counts":
        return ""
    if np.isnan(row["estimate"]):
        return "not estimable"
    if np.isnan([row["conf_low"], row["conf_high"]]).any():
        return number(row["estimate"])
    return "{} ({} to {})".format(*limits(row["estimate"], row["conf_low"], row["conf_high"]))


def is_test(row: Any) -> bool:
    """Whether a row has a p-value to give, and no estimate."""
    return bool(row["measure"] == "curve" or row.get("row_kind") == "test")


def interval_or_p(row: Any) -> str:
    """A row's one cell, where there is no column for p-values."""
    p = p_value(row.get("p_value", np.nan)) if is_test(row) else ""
    if not p:
        return with_interval(row)
    return f"p {p[0]} {p[1:]}" if p[0] in "<>" else f"p = {p}"


def p_value(p: float) -> str:
    if np.isnan(p):
        return ""
    return (
        "<0.001" if p < 0.001 else ">0.99" if p > 0.99 else f"{p:.{3 if round(p, 3) < 0.1 else 2}f}"
    )


def joined(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def name_of(variable: str, labels: Labels) -> str:
    """A variable's label. An interaction takes the labels of its parts."""
    labels = labels or {}
    parts = [variable] if variable in labels else variable.split(" × ")
    return " × ".join(str(labels.get(part, _without_wrapper(part))) for part in parts)


def _without_wrapper(name: str) -> str:
    wrapped = re.fullmatch(r"I\((.+)\)", name)
    return wrapped[1] if wrapped else name


def names_of(variables: Iterable[str], labels: Labels) -> str:
    return joined(name_of(name, labels) for name in variables)


def settings(values: Mapping[str, Any], labels: Labels) -> str:
    """Values as "age = 40 and sex = Male". A condition reads "age > 25: True"."""

    def setting(name: str, value: Any) -> str:
        name, shown = name_of(name, labels), show(value)
        return f"{name}{': ' if re.search('[<>=≤≥]', name + shown) else ' = '}{shown}"

    return joined(setting(name, value) for name, value in values.items())


def event_of(outcome: str, event: Any, labels: Labels, non_events: str | None = None) -> str:
    """The event, as "low = 1". A label for a yes-or-no outcome names the event itself."""
    named = outcome in (labels or {}) and is_yes(event)
    return describe_event(name_of(outcome, labels), None if named else event, non_events)
