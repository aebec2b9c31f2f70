"""How a model is fitted, apart from its formula and its data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from oddslab.stats.covariance import Errors


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `fit`, and what only a statsmodels result can bring.

    Attributes
    ----------
    errors : how to find the standard errors, if not from the binomial model.
    names : the functions and constants that the formula took from the notebook.
    non_events : the second of two outcome columns.
    """

    trials: str | None = None
    event: Any = None
    counts: bool = False
    reference: Mapping[str, Any] | None = None
    method: str = "ml"
    strata: str | None = None
    cluster: str | None = None
    errors: Errors | None = None
    names: Mapping[str, Any] = field(default_factory=dict)
    non_events: str | None = None

    def __post_init__(self) -> None:
        if self.method not in ("ml", "firth"):
            raise ValueError(f"method={self.method!r} is not known. Use 'ml' or 'firth'.")
        if not isinstance(self.reference, Mapping | None):
            raise TypeError(f"Name the column too: reference={{'column': {self.reference!r}}}.")
        if self.counts not in (True, False):
            raise ValueError(
                f"counts= is True or False. Name the column of totals with trials={self.counts!r}."
            )
        for option in ("trials", "strata", "cluster"):
            if not isinstance(value := getattr(self, option), str | None):
                raise TypeError(f"{option}= takes a column's name, but got {type(value).__name__}.")
        chosen = [f"{option}=" for option in ("strata", "cluster") if getattr(self, option)]
        chosen += ["method='firth'"] * (self.method == "firth")
        if len(chosen) > 1:
            raise ValueError(f"{' and '.join(chosen)} cannot be combined. Choose one.")
