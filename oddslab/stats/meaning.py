"""What a result compares, in parts. Every label and sentence is written from these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from oddslab.stats.columns import show

Units = Mapping[str, str] | None

# "1 years" reads badly, but a symbol such as "ms" must keep its s.
_PLURALS = ("units", "years", "months", "weeks", "days", "hours", "degrees", "points")


@dataclass(frozen=True)
class Change:
    """A move in one variable: from `reference` to `level`, by `per` units, or `fold` times."""

    variable: str
    level: Any = None
    reference: Any = None
    per: float | None = None
    fold: float | None = None

    def label(self, units: Units = None) -> str:
        if self.per is not None:
            return f"per {amount(self.per, self.variable, units)}"
        if self.fold is None:
            return f"{show(self.level)} vs {show(self.reference)}"
        if self.fold < 2:
            return (
                f"per {100 * abs(self.fold - 1):g}% {'increase' if self.fold > 1 else 'decrease'}"
            )
        return "per doubling" if self.fold == 2 else f"per {self.fold:g}-fold increase"


@dataclass(frozen=True)
class Meaning:
    """What one row of results compares.

    Attributes
    ----------
    kind : "ratio" (an odds ratio for one change, or a ratio of them for several), "reference",
        "curve" or "test"; "contrast" (all the changes at once), "standardized", and from
        `additive_interaction`, "joint" and "additive".
    at : the values of other variables at which the row holds.
    held : the variables that are held constant at any value, or that a risk is averaged over.
    outside : the variables and values in the row that the data do not reach.
    """

    kind: str
    changes: Sequence[Change]
    at: Mapping[str, Any] = field(default_factory=dict)
    held: Sequence[str] = ()
    outside: Sequence[Sequence[Any]] = ()

    @property
    def variable(self) -> str:
        return " × ".join(change.variable for change in self.changes)

    @property
    def a(self) -> dict[str, Any]:
        return {x.variable: x.level for x in self.changes if x.level is not None}

    @property
    def b(self) -> dict[str, Any]:
        return {x.variable: x.reference for x in self.changes if x.reference is not None}

    def label(self, measure: str = "", units: Units = None) -> str:
        """The comparison in words, with where it holds. A contrast has that in its own columns."""
        where = f", at {describe(self.at)}" if self.at and self.kind != "contrast" else ""
        return self.comparison(measure, units) + where

    def comparison(self, measure: str = "", units: Units = None) -> str:
        """The comparison in words, without where it holds."""
        first, *others = self.changes
        if measure == "counts":
            return f"{self.comparison(units=units)} (counts)"
        match self.kind:
            case "reference":
                return f"{show(first.level)} (reference)"
            case "curve":
                return "no single odds ratio: use contrast()"
            case "test":
                return measure
            case "additive":
                return "both together vs each alone"
            case "ratio" if others:
                return " × ".join(f"({change.label(units)})" for change in self.changes)
            case "ratio":
                return first.label(units)
        if measure in ("risk", "reference risk"):
            return describe(self.a if measure == "risk" else self.b)
        if others:
            return f"({describe(self.a)}) vs ({describe(self.b)})"
        return f"{first.variable}: {first.label()}" if first.variable else first.label()


@dataclass(frozen=True)
class Source:
    """The fit that a row of results came from. `notes` are sentences on its method."""

    outcome: str
    event: Any
    non_events: str | None = None
    variables: Sequence[str] = ()
    dropped: int = 0
    matched: bool = False
    notes: Sequence[str] = ()


def between(a: Mapping[str, Any], b: Mapping[str, Any]) -> tuple[Change, ...]:
    """The changes that take person `b` to person `a`."""
    return tuple(Change(name, a[name], b[name]) for name in a)


def describe(profile: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {show(value)}" for name, value in profile.items())


def amount(size: float, variable: str, units: Units) -> str:
    """So much of a variable, as "10 years"."""
    unit = (units or {}).get(variable, "units")
    return f"{show(float(f'{size:.6g}'))} {unit[:-1] if unit in _PLURALS and size == 1 else unit}"
