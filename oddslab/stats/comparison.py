"""Compare models of one outcome, always on the same rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from oddslab.stats.adopt import as_model
from oddslab.stats.factors import Factor
from oddslab.stats.fitting import refit
from oddslab.stats.model import Model
from oddslab.stats.rank import independent_columns, triangular_factor


@dataclass(frozen=True, repr=False)
class LikelihoodRatioTest:
    """The fall in deviance (`statistic`) from the smaller model to the larger, on `df` degrees
    of freedom, with its `p_value`."""

    statistic: float
    df: int
    p_value: float
    smaller: str
    larger: str
    event: str
    n: int

    def __repr__(self) -> str:
        return (
            f"Likelihood-ratio test: chi-square {self.statistic:.4g} on {self.df} df, "
            f"p = {self.p_value:.3g}\n{self.smaller}  against  {self.larger}\n"
            f"event: {self.event}; n = {self.n:,} in both"
        )


def likelihood_ratio_test(smaller: Any, larger: Any) -> LikelihoodRatioTest:
    """Test whether the larger model's extra terms improve the fit, as R's ``anova`` does.

    The two can come in either order. If missing values left them with different rows, both are
    fitted again to the rows that they share.
    """
    models = _on_same_rows([as_model(smaller), as_model(larger)])
    small, large = sorted(models, key=lambda model: model.solution.rank)
    df = large.solution.rank - small.solution.rank
    # A nested model's columns are their own projection on the larger model's.
    inner, outer = map(_orthonormal_columns, (small, large))
    if df == 0 or np.linalg.norm(inner - outer @ (outer.T @ inner)) > 1e-4:
        raise ValueError(
            f"{small.formula!r} is not {large.formula!r} with terms left out, so this test does "
            "not apply. Use compare_models, which compares them by AIC."
        )
    statistic = max(0.0, 2 * float(large.solution.peak.height - small.solution.peak.height))
    p_value = float(special.chdtrc(df, statistic))
    return LikelihoodRatioTest(
        statistic, df, p_value, small.formula, large.formula, large.event_label, large.n
    )


def compare_models(*models: Any) -> pd.DataFrame:
    """Set models side by side, nested or not. A lower AIC is better.

    Give the models one by one, as a list, or as a dict that names them. If missing values left
    them with different rows, all are fitted again to the rows that they share.

    Returns
    -------
    Columns model, parameters, deviance, df_residual, aic, delta_aic (from the best), event and n.
    """
    given = models[0] if len(models) == 1 and isinstance(models[0], Mapping | Sequence) else models
    listed = list(given.values() if isinstance(given, Mapping) else given)
    if len(listed) < 2:
        raise ValueError(f"compare_models needs at least two models, but got {len(listed)}.")
    fits = _on_same_rows([as_model(model) for model in listed])
    aic = np.array([each.aic for each in fits])
    return pd.DataFrame(
        {
            "model": list(given) if isinstance(given, Mapping) else [x.formula for x in fits],
            "parameters": [each.solution.rank for each in fits],
            "deviance": [each.deviance for each in fits],
            "df_residual": [each.df_residual for each in fits],
            "aic": aic,
            "delta_aic": aic - aic.min(),
            "event": fits[0].event_label,
            "n": fits[0].n,
        }
    )


def _on_same_rows(models: list[Model]) -> list[Model]:
    for model in models:
        if model.method == "firth" or model.robust:
            kind = f"{model.robust} errors" if model.robust else "Firth's penalty"
            raise ValueError(
                f"{model.formula!r} has {kind}, so its likelihood cannot be compared with another "
                "model's. Use overall_tests."
            )
        if model.strata != models[0].strata:
            raise ValueError(
                f"These models have strata={models[0].strata!r} and strata={model.strata!r}, so "
                "their likelihoods cannot be compared. Give them the same matched sets."
            )
    factors = list(dict.fromkeys(factor for model in models for factor in model.design.factors))
    models = [_complete_on(model, factors) for model in models]
    first = models[0]
    for model in models[1:]:
        if not same_observations(first, model):
            raise ValueError(
                f"These models do not describe the same observations: {first.event_label} in "
                f"{len(first.data)} rows, and {model.event_label} in {len(model.data)}. Fit them "
                "to one data frame, with the same outcome."
            )
    return models


def _complete_on(model: Model, factors: list[Factor]) -> Model:
    """The model, with its centres and knots, on those of its rows that have all these factors."""
    gaps = [x.unknown(model.data) for x in factors if set(x.variables) <= set(model.data)]
    if not np.any(gaps):
        return model
    return refit(model, None, model.data[~np.any(gaps, axis=0)], model.design.factors)


def _orthonormal_columns(model: Model) -> np.ndarray:
    matrix, lengths = (
        model.observations.centred(),
        np.linalg.norm(model.observations.matrix, axis=0),
    )
    return np.linalg.qr(matrix[:, independent_columns(triangular_factor(matrix), lengths)[0]]).Q


def same_observations(first: Model, second: Model) -> bool:
    """Whether two models were fitted to the same outcomes of the same people."""
    return np.array_equal([first.events, first.totals], [second.events, second.totals]) and (
        first.data.index.equals(second.data.index)
        or all(
            _values(first, name).equals(_values(second, name))
            for name in {*first.variables, *second.variables}
            if name in first.data and name in second.data
        )
    )


def _values(model: Model, name: str) -> pd.Series:
    return model.data[name].astype(object).reset_index(drop=True)
