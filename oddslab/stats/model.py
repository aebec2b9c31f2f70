"""A fitted logistic regression."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from oddslab.stats import columns
from oddslab.stats.design import Design
from oddslab.stats.formula import Factor, read_terms, split_formula
from oddslab.stats.outcomes import describe_event
from oddslab.stats.peak import Peak


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted logistic regression, made by `fit`.

    Attributes
    ----------
    formula, trials, method, strata, cluster : as given to `fit`.
    data : the rows used, with all their columns.
    dropped : how many rows were left out, for a missing value or for having no trials.
    outcome, event : the outcome's name, and its level that is modelled (None for counts).
    events, totals : for each row of `data`, the number with the event and the number of people.
    variables, levels, reference : the predictors' columns; the levels of those that hold groups.
    coefficients, covariance, standard_errors : on the log-odds scale.
    n, log_likelihood, deviance, df_residual, aic : as in R, but `n` always counts people.
    result : the same fit as a statsmodels result.
    """

    formula: str
    data: pd.DataFrame
    dropped: int
    outcome: str
    event: Any
    trials: str | None
    method: str
    strata: str | None
    cluster: str | None
    events: np.ndarray
    totals: np.ndarray
    design: Design
    names: Mapping[str, Any]
    peak: Peak
    # The coefficients are basis @ peak.position, and their covariance is root @ root.T.
    basis: np.ndarray
    root: np.ndarray
    robust: str | None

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
            if design.categories(factor) and (factor.is_column or factor.is_grouped_column)
        }

    @property
    def event_label(self) -> str:
        """The modelled event in words, such as "diabetes = Yes"."""
        return describe_event(self.outcome, self.event)

    @property
    def n(self) -> int:
        return int(self.totals.sum())

    @cached_property
    def coefficients(self) -> pd.Series:
        names = self.design.info.column_names[self._first :]
        return pd.Series(self.basis @ self.peak.position, names, name="coefficient")

    @property
    def covariance(self) -> pd.DataFrame:
        return pd.DataFrame(
            self.root @ self.root.T, self.coefficients.index, self.coefficients.index
        )

    @property
    def standard_errors(self) -> pd.Series:
        errors = np.linalg.norm(self.root, axis=1)
        return pd.Series(errors, self.coefficients.index, name="standard_error")

    @property
    def term_variables(self) -> dict[str, frozenset[str]]:
        """For each coefficient, the data's columns in its term: none for the intercept."""
        info = self.design.info
        return {
            name: frozenset(variable for factor in term.factors for variable in factor.variables)
            for term, span in info.term_slices.items()
            for name in info.column_names[span]
            if name in self.coefficients.index
        }

    @property
    def log_likelihood(self) -> float:
        if self.strata:
            return float(self.peak.height)
        events, others = self.events, self.totals - self.events
        orderings = -np.log1p(self.totals) - special.betaln(events + 1, others + 1)
        return float(self._kernel + orderings.sum())

    @property
    def deviance(self) -> float:
        if self.strata:
            return -2 * self.log_likelihood
        counts = np.array([self.events, self.totals - self.events])
        return max(0.0, 2 * float(special.xlogy(counts, counts / self.totals).sum() - self._kernel))

    @property
    def df_residual(self) -> int:
        sets = self.data[self.strata].nunique() if self.strata else 0
        return len(self.data) - sets - len(self.coefficients)

    @property
    def aic(self) -> float:
        return 2 * (len(self.coefficients) - self.log_likelihood)

    @cached_property
    def result(self) -> Any:
        from oddslab.stats.to_statsmodels import statsmodels_result

        return statsmodels_result(self)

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
        if data is None:
            return self._refit(predictors, self.data, self.design.factors)
        return self._refit(predictors, data, [])

    def complete_on(self, names: Sequence[str]) -> "Model":
        """This model, with its centres and knots, on those of its rows that have these columns."""
        rows = self.data.dropna(subset=[name for name in names if name in self.data])
        return self if len(rows) == len(self.data) else self._refit(None, rows, self.design.factors)

    def _refit(self, predictors: str | None, data: pd.DataFrame, learnt: list[Factor]) -> "Model":
        from oddslab.stats.fitting import fit_with_names

        left, right = split_formula(self.formula, self.data.columns)
        formula = f"{left} ~ {predictors or right}"
        terms = read_terms(split_formula(formula, self.data.columns)[1], self.data, self.names)
        kept = {name for term in terms for factor in term.factors for name in factor.variables}
        return fit_with_names(
            formula,
            data,
            self.names,
            learnt,
            trials=self.trials,
            event=self.event,
            reference={name: level for name, level in self.reference.items() if name in kept},
            method=self.method,
            strata=self.strata,
            cluster=self.cluster,
        )

    @property
    def _first(self) -> int:
        return 1 if self.strata else 0

    @property
    def _kernel(self) -> float:
        return self.peak.likelihood.by_row(self.peak.position)[0]  # type: ignore[union-attr]

    def __repr__(self) -> str:
        kind = "Firth's penalised logistic" if self.method == "firth" else "Logistic"
        kind = "Conditional logistic" if self.strata else kind
        references = ", ".join(f"{name} = {columns.show(x)}" for name, x in self.reference.items())
        lines = [
            f"{kind} regression: {self.formula}",
            f"Event: {self.event_label}, in {int(self.events.sum()):,} of {self.n:,}",
            f"Rows: {len(self.data):,} used, {self.dropped:,} dropped as incomplete",
            references and f"Reference: {references}",
            self.strata and f"Matched sets: {self.data[self.strata].nunique():,} ({self.strata})",
            self.robust and f"Standard errors: {self.robust}",
            "Log-odds scale (odds_ratios(model) gives the odds ratios):",
            pd.concat([self.coefficients, self.standard_errors], axis=1).to_string(),
        ]
        return "\n".join(filter(None, lines))
