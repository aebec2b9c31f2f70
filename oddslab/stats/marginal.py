"""From odds ratios back to risks: standardisation and additive interaction."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from oddslab.stats.adopt import as_model
from oddslab.stats.contrasts import (
    Profile,
    contrast_weights,
    read_pair,
    read_profile,
    require_risks,
)
from oddslab.stats.estimates import exponentiate
from oddslab.stats.inference import delta_method, interval_of, report, require_estimates
from oddslab.stats.meaning import Meaning, between
from oddslab.stats.model import Model


def standardize(
    model: Any, variable: str, a: Any, b: Any, *, at: Profile | None = None, level: float = 0.95
) -> pd.DataFrame:
    """The average risk if everyone had `variable` equal to `a`, against everyone having `b`.

    Each person in the fitted rows keeps their other values, except any set by `at`. Limits are by
    the delta method, with those values taken as fixed. The risks mean nothing if people were
    sampled by outcome, as in a case-control study.

    Returns
    -------
    The columns of `odds_ratios`, in five rows. Their measures are "risk" (at `a`), "reference
    risk" (at `b`), "risk difference", "risk ratio" and "marginal odds ratio".
    """
    model = as_model(model)
    require_risks(model)
    if not isinstance(variable, str):
        raise TypeError(
            f"Name one variable and its two values, as in standardize(model, 'arm', 'Active', "
            f"'Placebo'), but got {variable!r}."
        )
    first, second = read_pair(model, {variable: a}, {variable: b})
    shared = read_profile(model, at or {}, besides=first)
    risks, slopes = _average_risks(model, [first | shared, second | shared])
    spread, sign = risks * (1 - risks), np.array([1, -1])
    log_odds, log_odds_slopes = special.logit(risks), slopes / spread[:, None]

    each_risk = special.expit(delta_method(model, log_odds, log_odds_slopes, level))
    each_risk[:, 3] = np.nan
    numbers = np.vstack(
        [
            each_risk,
            delta_method(model, sign @ risks, sign @ slopes, level),
            exponentiate(delta_method(model, sign @ np.log(risks), (sign / risks) @ slopes, level)),
            exponentiate(delta_method(model, sign @ log_odds, sign @ log_odds_slopes, level)),
        ]
    )
    measures = ["risk", "reference risk", "risk difference", "risk ratio", "marginal odds ratio"]
    averaged = [name for name in model.variables if name not in first | shared]
    meanings = [Meaning("standardized", between(first, second), shared, averaged)] * 5
    interval = interval_of(model, "wald", level)
    return report(model, {"variable": variable}, numbers, measures, interval, meanings)


def additive_interaction(
    model: Any, a: Profile, b: Profile, at: Profile | None = None, *, level: float = 0.95
) -> pd.DataFrame:
    """Whether two exposures together add more risk than the sum of what each adds alone.

    Parameters
    ----------
    a, b : the two variables' values for someone with both exposures, and with neither. RERI is
        read most easily when `b` is the combination with the lowest risk.
    at : values of other variables, needed if the odds ratios depend on them.

    Returns
    -------
    The columns of `odds_ratios`. Three rows of "odds ratio" compare each exposure alone, and both,
    with neither. Then come "ratio of odds ratios" (1 if the effects multiply) and "RERI from odds
    ratios", the relative excess risk due to interaction (0 if they add), which stands in for risks
    only when the event is rare. Unless the model is conditional, "RERI from risks" and "difference
    of risk differences" follow, from standardised risks; ignore those two in case-control data.
    Limits are by the delta method.
    """
    model = as_model(model)
    both, neither = read_pair(model, a, b)
    if len(both) != 2 or any(both[name] == neither[name] for name in both):
        raise ValueError(
            f"Describe someone with both of two exposures, then someone with neither, but got "
            f"{both} and {neither}. Put values that they share in at=."
        )
    shared = read_profile(model, at or {}, besides=both)
    exposed = [*(neither | {name: both[name]} for name in both), both]
    grid = {name: [value] for name, value in shared.items()}
    weights = np.vstack([contrast_weights(model, each, neither, grid, 1) for each in exposed])
    held = [name for name in model.variables if name not in both | shared]
    meanings = [Meaning("joint", between(each, neither), shared, held) for each in exposed]
    require_estimates(model, weights, meanings)
    log_ratios, excess = model.log_odds(weights), np.array([-1, -1, 1])
    ratios = np.exp(log_ratios)
    rows = {
        "ratio of odds ratios": exponentiate(
            delta_method(model, excess @ log_ratios, excess @ weights, level)
        ),
        "RERI from odds ratios": delta_method(
            model, excess @ ratios + 1, (excess * ratios) @ weights, level
        ),
    }
    if not model.strata:
        risks, slopes = _average_risks(model, [each | shared for each in [*exposed, neither]])
        extra, extra_slope = np.append(excess, 1) @ risks, np.append(excess, 1) @ slopes
        reri = extra / risks[3]
        reri_slope = (extra_slope - reri * slopes[3]) / risks[3]
        rows["RERI from risks"] = delta_method(model, reri, reri_slope, level)
        rows["difference of risk differences"] = delta_method(model, extra, extra_slope, level)

    numbers = np.vstack(
        [exponentiate(delta_method(model, log_ratios, weights, level)), *rows.values()]
    )
    meanings += [Meaning("additive", between(both, neither), shared, held)] * len(rows)
    measures, interval = ["odds ratio"] * 3 + list(rows), interval_of(model, "wald", level)
    return report(model, {"variable": " × ".join(both)}, numbers, measures, interval, meanings)


def _average_risks(
    model: Model, settings: list[Mapping[str, Any]]
) -> tuple[np.ndarray, np.ndarray]:
    """For each setting, the mean risk with everyone given its values, and that mean's gradient."""
    shares = model.totals / model.totals.sum()
    risks, slopes = [], []
    for setting in settings:
        given = {name: [value] * len(shares) for name, value in setting.items()}
        matrix = model.design_matrix({**model.design.values, **given})
        risk = special.expit(model.log_odds(matrix))
        if (lost := np.isnan(risk)).any():
            # A risk of exactly 0 or 1 stays there after any finite step.
            steps = matrix[lost] - model.observations.matrix[lost]
            require_estimates(model, steps, _people(model, setting, lost))
            risk[lost] = (model.events / model.totals)[lost]
        risks.append(shares @ risk)
        slopes.append((shares * risk * (1 - risk)) @ matrix)
    return np.array(risks), np.array(slopes)


def _people(model: Model, setting: Mapping[str, Any], rows: np.ndarray) -> list[Meaning]:
    """Each of some rows' move from their own values to those of a setting."""
    people = pd.DataFrame(model.design.values)[rows].to_dict("records")
    return [Meaning("contrast", between(setting, person), person) for person in people]
