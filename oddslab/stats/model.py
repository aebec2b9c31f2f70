"""A fitted logistic regression."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from oddslab.stats.covariance import deviance
from oddslab.stats.design import Design
from oddslab.stats.estimation import Solution
from oddslab.stats.existence import refusal
from oddslab.stats.likelihoods import Firth
from oddslab.stats.observations import Observations, observations, varying_sets
from oddslab.stats.options import Options
from oddslab.stats.outcomes import describe_event
from oddslab.stats.summary import summary


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted logistic regression, made by `fit`.

    Attributes
    ----------
    formula, trials, method, strata, cluster : as given to `fit`.
    data : the rows used, with all their columns.
    dropped : how many rows were left out for a missing value.
    outcome, event : the outcome's name, and its level that is modelled (None for counts).
    events, totals : for each row of `data`, the number with the event and the number of people.
    variables, levels, reference : the predictors' columns; the levels of those that hold groups.
    coefficients, covariance, standard_errors : on the log-odds scale; NaN where none exists.
    n, log_likelihood, deviance, df_residual, aic : as in R, but `n` always counts people.
    informative_sets : how many matched sets have a case, a control, and predictors that differ.
    result : the same fit as a statsmodels result.
    """

    formula: str
    options: Options
    data: pd.DataFrame
    dropped: int
    outcome: str
    events: np.ndarray
    totals: np.ndarray
    design: Design
    solution: Solution
    # The covariance is root @ root.T. `robust` names its method, unless that is the model's own.
    root: np.ndarray
    robust: str | None = None

    @property
    def trials(self) -> str | None:
        return self.options.trials

    @property
    def event(self) -> Any:
        return self.options.event

    @property
    def method(self) -> str:
        return self.options.method

    @property
    def strata(self) -> str | None:
        return self.options.strata

    @property
    def cluster(self) -> str | None:
        return self.options.cluster

    @property
    def variables(self) -> list[str]:
        return list(self.design.values)

    @property
    def levels(self) -> dict[str, list[Any]]:
        return self.design.levels

    @property
    def reference(self) -> dict[str, Any]:
        design = self.design
        return {
            factor.variables[0]: design.categories(factor)[design.reference_code(factor)]
            for factor in design.factors
            if design.categories(factor) and not factor.is_expression
        }

    @property
    def event_label(self) -> str:
        """The modelled event in words, such as "diabetes = Yes"."""
        return describe_event(self.outcome, self.event, self.options.non_events)

    @property
    def n(self) -> int:
        return int(self.totals.sum())

    @cached_property
    def coefficients(self) -> pd.Series:
        names = self.design.info.column_names[self._first :]
        return pd.Series(self.log_odds(np.eye(len(names))), names, name="coefficient")

    @property
    def covariance(self) -> pd.DataFrame:
        names = self.coefficients.index
        return pd.DataFrame(self._reported_root @ self._reported_root.T, names, names)

    @property
    def standard_errors(self) -> pd.Series:
        errors = np.linalg.norm(self._reported_root, axis=1)
        return pd.Series(errors, self.coefficients.index, name="standard_error")

    @property
    def term_variables(self) -> dict[str, frozenset[str]]:
        """For each coefficient, the data's columns in its term: none for the intercept."""
        info = self.design.info
        return {
            name: frozenset(variable for factor in term.factors for variable in factor.variables)
            for term, span in info.term_slices.items()
            for name in info.column_names[span]
            if term.factors or not self.strata
        }

    @property
    def log_likelihood(self) -> float:
        if self.strata:
            return self._kernel
        events, others = self.events, self.totals - self.events
        orderings = -np.log1p(self.totals) - special.betaln(events + 1, others + 1)
        return float(self._kernel + orderings.sum())

    @property
    def deviance(self) -> float:
        return (
            -2 * self._kernel if self.strata else deviance(self.events, self.totals, self._kernel)
        )

    @property
    def df_residual(self) -> int:
        sets = self.data[self.strata].nunique() if self.strata else 0
        return len(self.data) - sets - self.solution.rank

    @property
    def aic(self) -> float:
        return 2 * (self.solution.rank - self.log_likelihood)

    @cached_property
    def observations(self) -> Observations:
        sets = pd.factorize(self.data[self.strata])[0] if self.strata else None
        matrix = self.design.matrix(self.design.values, len(self.data))
        return observations(matrix, self.events, self.totals, sets)

    @cached_property
    def informative_sets(self) -> int | None:
        if not self.strata or self.observations.sets is None:
            return None
        return varying_sets(self.observations.matrix, self.observations.sets)

    @cached_property
    def result(self) -> Any:
        from oddslab.stats.to_statsmodels import statsmodels_result

        return statsmodels_result(self)

    def log_odds(self, weights: Any) -> np.ndarray:
        """For each design row, or difference of rows, its sum of the coefficients; NaN if the
        data give that sum no estimate. It can have one though its coefficients don't."""
        solution, weights = self.solution, np.asarray(weights)
        sums = weights @ (solution.basis @ solution.peak.position)
        return sums if solution.is_complete else np.where(solution.exists(weights), sums, np.nan)

    def require_complete(self) -> None:
        """Raise SeparationError or CollinearityError unless every coefficient has an estimate."""
        if not self.solution.is_complete:
            raise refusal(self)

    def design_row(self, profile: Mapping[str, Any]) -> pd.Series:
        """What multiplies each coefficient for one person, who has a value for every variable."""
        row = self.design_matrix({name: [value] for name, value in profile.items()})[0]
        return pd.Series(row, self.coefficients.index)

    def design_matrix(self, people: Any) -> np.ndarray:
        """A design row for each person in a frame, or in a mapping of equally long lists."""
        missing = [name for name in self.variables if name not in people]
        if missing:
            example = {name: self.design.example(name) for name in missing}
            raise ValueError(
                f"The answer depends on {', '.join(missing)}. Add a value, such as {example}."
            )
        return self.estimated(self.design.rows(dict(people.items())))

    def estimated(self, rows: np.ndarray) -> np.ndarray:
        """The columns of the design that have a coefficient: matching removes the intercept."""
        return rows[..., self._first :]

    def refit(self, predictors: str | None = None, data: pd.DataFrame | None = None) -> "Model":
        """Fit another right-hand side, or other rows, with this model's outcome and options.

        ``model.refit("smoker")`` gives the crude model on the same rows as the adjusted one.
        Centres and knots stay as they are, unless `data` is given.
        """
        from oddslab.stats.fitting import refit

        if data is None:
            return refit(self, predictors, self.data, self.design.factors)
        return refit(self, predictors, data, [])

    def __getstate__(self) -> dict[str, Any]:
        # What is cached can be worked out again, and the statsmodels result would not pickle.
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __repr__(self) -> str:
        return summary(self)

    @property
    def _first(self) -> int:
        return 1 if self.strata else 0

    @property
    def _reported_root(self) -> np.ndarray:
        return np.where(np.isnan(self.coefficients.to_numpy())[:, None], np.nan, self.root)

    @property
    def _kernel(self) -> float:
        """The log-likelihood with no penalty, and no count of the orderings within a group."""
        peak = self.solution.peak
        if isinstance(peak.likelihood, Firth):
            return float(peak.likelihood.by_row(peak.position)[0])
        return float(peak.height)
