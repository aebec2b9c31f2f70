"""Two people under one model: what every question about a model's odds ratio is declared from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import exp, sqrt
from typing import Any

import pandas as pd

from oddslab.stats.contrasts import contrast
from oddslab.stats.model import Model


@dataclass(frozen=True)
class Comparison:
    """Someone whose `variable` is `a` against someone at `b`, who are alike in all else.

    `at` gives the other variables that the answer depends on.
    """

    model: Model
    variable: str
    a: Any
    b: Any
    at: Mapping[str, Any]
    _rows: dict[Any, pd.Series] = field(default_factory=dict, init=False, compare=False)

    def row(self, value: Any) -> pd.Series:
        """The design row of someone with this value. Variables that cancel take any value."""
        if value not in self._rows:
            person = {**self.model.design.typical, **self.at, self.variable: value}
            self._rows[value] = self.model.design_row(person)
        return self._rows[value]

    @cached_property
    def weights(self) -> pd.Series:
        """What multiplies each coefficient that doesn't cancel."""
        weights = self.row(self.a) - self.row(self.b)
        return weights[weights.abs() > 1e-12]

    @cached_property
    def main(self) -> list[str]:
        """The surviving coefficients that involve `variable` alone."""
        return [name for name in self.weights.index if len(self.model.term_variables[name]) == 1]

    @property
    def products(self) -> list[str]:
        return [name for name in self.weights.index if name not in self.main]

    def part(self, names: list[str]) -> float:
        """What these coefficients add to the log odds ratio."""
        return float(self.weights[names] @ self.model.coefficients[names])

    @cached_property
    def log_odds_ratio(self) -> float:
        return self.part(list(self.weights.index))

    @property
    def odds_ratio(self) -> float:
        return exp(self.log_odds_ratio)

    @cached_property
    def variances(self) -> pd.DataFrame:
        """The terms that add up to the log odds ratio's variance."""
        names = self.weights.index
        return self.model.covariance.loc[names, names].mul(self.weights, axis=0) * self.weights

    @property
    def standard_error(self) -> float:
        return sqrt(self.variances.to_numpy().sum())

    @property
    def is_numeric(self) -> bool:
        """False for labels, and for a 0/1 indicator."""
        column = self.model.data[self.variable]
        return pd.api.types.is_numeric_dtype(column) and column.nunique() > 2

    def limits(self, ci: str) -> list[float]:
        a, b = ({**self.at, self.variable: value} for value in (self.a, self.b))
        result = contrast(self.model, a, b, ci=ci)
        return [result["conf_low"].item(), result["conf_high"].item()]

    def under(self, predictors: str) -> "Comparison":
        """The same two people under a model with other predictors."""
        refit = self.model.refit(predictors)
        at = {name: value for name, value in self.at.items() if name in refit.variables}
        return Comparison(refit, self.variable, self.a, self.b, at)


def compare(
    model: Model, variable: str, a: Any, b: Any, at: Mapping[str, Any] | None = None
) -> Comparison:
    """`a` against `b`. Fit `model` as the learner would, since their slips follow from its rows."""
    at = dict(at or {})
    for name, variables in model.term_variables.items():
        if variable in variables and (unset := variables - {variable, *at}):
            raise ValueError(
                f"Through {name}, the answer depends on {min(unset)!r}: set it in at=."
            )
    return Comparison(model, variable, a, b, at)
