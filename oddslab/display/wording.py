"""How numbers and variables are written, the same in every table, sentence and plot."""

from collections.abc import Iterable, Mapping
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
    """An estimate and its limits, with enough decimals to tell them apart, and a limit from 1."""
    for decimals in range(2, 9):
        written = [number(value, decimals) for value in values]
        if len(set(written)) >= len(set(values)):
            return written[:1] + [_beside_one(limit, decimals) for limit in values[1:]]
    return [number(value) for value in values]


def _beside_one(limit: float, decimals: int) -> str:
    """The limit, with up to four decimals if it takes that to show its side of 1."""
    while decimals < 4 and number(limit, decimals) == number(1, decimals):
        decimals += 1
    return number(limit, decimals)


def with_interval(row: Any) -> str:
    """A row of results as "2.02 (1.08 to 3.78)"."""
    if row["measure"] == "reference":
        return "1 (reference)"
    if np.isnan(row["estimate"]):
        return ""
    if np.isnan([row["conf_low"], row["conf_high"]]).any():
        return number(row["estimate"])
    return "{} ({} to {})".format(*limits(row["estimate"], row["conf_low"], row["conf_high"]))


def p_value(p: float) -> str:
    if np.isnan(p):
        return ""
    return "<0.001" if p < 0.001 else ">0.99" if p > 0.99 else f"{p:.{3 if p < 0.1 else 2}f}"


def joined(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def name_of(variable: str, labels: Labels) -> str:
    """A variable's label. An interaction takes the labels of its parts."""
    labels = labels or {}
    parts = [variable] if variable in labels else variable.split(" × ")
    return " × ".join(str(labels.get(part, part)) for part in parts)


def names_of(variables: Iterable[str], labels: Labels) -> str:
    return joined(name_of(name, labels) for name in variables)


def settings(values: Mapping[str, Any], labels: Labels) -> str:
    return joined(f"{name_of(name, labels)} = {show(value)}" for name, value in values.items())


def amount(size: float, variable: str, units: Labels) -> str:
    """So much of a variable, as "10 years"."""
    unit = (units or {}).get(variable, "units")
    # "1 years" reads badly, but a symbol such as "ms" must keep its s.
    plural = unit in ("units", "years", "months", "weeks", "days", "hours", "degrees", "points")
    return f"{show(float(size))} {unit[:-1] if plural and size == 1 else unit}"


def event_of(outcome: str, event: Any, labels: Labels) -> str:
    """The event, as "low = 1". A label for a yes-or-no outcome names the event itself."""
    named = outcome in (labels or {}) and is_yes(event)
    return describe_event(name_of(outcome, labels), None if named else event)
