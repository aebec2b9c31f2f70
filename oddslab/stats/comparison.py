"""Compare models of one outcome, always on the same rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from oddslab.stats.adopt import as_model
from oddslab.stats.model import Model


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
    small, large = sorted(models, key=lambda model: len(model.coefficients))
    df = len(large.coefficients) - len(small.coefficients)
    # A nested model's columns are their own projection on the larger model's.
    inner, outer = (np.linalg.qr(each.peak.likelihood.matrix).Q for each in (small, large))
    if df == 0 or np.linalg.norm(inner - outer @ (outer.T @ inner)) > 1e-4:
        raise ValueError(
            f"{small.formula!r} is not {large.formula!r} with terms left out, so this test does "
            "not apply. Use compare_models, which compares them by AIC."
        )
    statistic = max(0.0, 2 * float(large.peak.height - small.peak.height))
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
            "parameters": [len(each.coefficients) for each in fits],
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
                "model's. Use the p-values from odds_ratios."
            )
        if model.strata != models[0].strata:
            raise ValueError(
                f"These models have strata={models[0].strata!r} and strata={model.strata!r}, so "
                "their likelihoods cannot be compared. Give them the same matched sets."
            )
    needed = list(dict.fromkeys(name for model in models for name in model.variables))
    models = [model.complete_on(needed) for model in models]
    first = models[0]
    for model in models[1:]:
        if not _same_observations(first, model):
            raise ValueError(
                f"These models do not describe the same observations: {first.event_label} in "
                f"{len(first.data)} rows, and {model.event_label} in {len(model.data)}. Fit them "
                "to one data frame, with the same outcome."
            )
    return models


def _same_observations(first: Model, second: Model) -> bool:
    return np.array_equal([first.events, first.totals], [second.events, second.totals]) and (
        first.data.index.equals(second.data.index)
        or all(
            np.array_equal(first.data[name], second.data[name])
            for name in {*first.variables, *second.variables}
            if name in first.data and name in second.data
        )
    )
