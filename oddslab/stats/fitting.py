"""Fit a logistic regression from a formula."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import patsy

from oddslab.stats import columns
from oddslab.stats.covariance import Errors, robust_root
from oddslab.stats.design import build_design
from oddslab.stats.estimation import solve
from oddslab.stats.existence import require_an_odds_ratio
from oddslab.stats.factors import Factor
from oddslab.stats.formula import read_outcome, read_terms, split_formula
from oddslab.stats.model import Model
from oddslab.stats.observations import observations
from oddslab.stats.options import Options
from oddslab.stats.outcomes import count_events, observe, require_both_outcomes


def fit(
    formula: str,
    data: pd.DataFrame,
    *,
    trials: str | None = None,
    event: Any = None,
    counts: bool = False,
    reference: Mapping[str, Any] | None = None,
    method: str = "ml",
    strata: str | None = None,
    cluster: str | None = None,
) -> Model:
    """Fit a logistic regression, leaving out and counting the rows with a missing value.

    Parameters
    ----------
    formula : such as ``"deaths ~ insecticide * log(deposit)"``. It can call ``log``, ``log2``,
        ``log10``, ``sqrt``, ``center``, ``standardize``, ``poly``, ``ns``, ``bs``, ``C``, ``I``
        and ``np.``. Put an unusual column name in backticks.
    data : a frame with a row for each person, or for each group if `trials` is given.
    trials : the column of group sizes, when the outcome counts events. With `event` as well,
        each row stands for that many people who share its outcome.
    event : the outcome's level to model. It can be left out for 0/1, True/False and yes/no.
    counts : whether the outcome counts events. It is needed only with `trials`, when the outcome
        has only two small values, such as 0 and 1, and so could be a label.
    reference : a reference level for any predictor, as ``{"arm": "Placebo"}``. The default is a
        Categorical's first level, or else the first in sorted order.
    method : "ml" for maximum likelihood, or "firth" for Firth's penalty on sparse data.
    strata : the column of matched sets, for conditional logistic regression.
    cluster : the column of clusters, for cluster-robust Wald intervals.

    Raises
    ------
    SeparationError, CollinearityError : kinds of ValueError, when no odds ratio exists. If only
        some don't, the model gives the others.
    """
    errors = Errors("cluster") if cluster is not None else None
    options = Options(trials, event, counts, reference, method, strata, cluster, errors)
    return fit_with(formula, data, options)


def fit_with(
    formula: str, data: pd.DataFrame, options: Options, learnt: Sequence[Factor] = ()
) -> Model:
    """`fit`, given its options. Factors that are among `learnt` keep their centres and knots."""
    left, right = split_formula(formula, getattr(data, "columns", ()))
    columns.require_frame(data)
    response = read_outcome(left, data, options.names)
    terms = read_terms(right, data, options.names, learnt)
    factors = list(dict.fromkeys(factor for term in terms for factor in term.factors))
    outcome = response.variables[0] if response.is_column else left
    if any(outcome in factor.variables for factor in factors):
        raise ValueError(f"{outcome} is on both sides of the formula. Remove it from the right.")
    if options.strata:
        if not factors:
            raise ValueError("A conditional model has no intercept, so it needs a predictor.")
        terms = [patsy.INTERCEPT, *(term for term in terms if term.factors)]

    rows, dropped = _usable_rows(data, [response, *factors], options)
    events, totals, event = count_events(
        rows, observe(response, rows), options.trials, options.event, options.counts
    )
    if not totals.all():
        rows, events, totals = rows[totals > 0], events[totals > 0], totals[totals > 0]
    require_both_outcomes(outcome, events, totals)
    design, matrix = build_design(terms, rows, options.reference or {})
    sets = pd.factorize(rows[options.strata])[0] if options.strata else None
    solution = solve(observations(matrix, events, totals, sets), firth=options.method == "firth")
    options = replace(options, event=event, counts=event is None)
    root = solution.basis @ solution.peak.root
    model = Model(formula, options, rows, dropped, outcome, events, totals, design, solution, root)
    require_an_odds_ratio(model)
    return _with_errors(model, options.errors) if options.errors else model


def refit(
    model: Model, predictors: str | None, data: pd.DataFrame, learnt: Sequence[Factor]
) -> Model:
    """Fit other predictors or other rows, with the model's outcome, options and references."""
    columns.require_frame(data)
    left, right = split_formula(model.formula, data.columns)
    formula = f"{left} ~ {predictors or right}"
    terms = read_terms(split_formula(formula, data.columns)[1], data, model.options.names, learnt)
    kept = {name for term in terms for factor in term.factors for name in factor.variables}
    chosen = {**(model.options.reference or {}), **model.reference}
    reference = {name: level for name, level in chosen.items() if name in kept}
    return fit_with(formula, data, replace(model.options, reference=reference), learnt)


def _usable_rows(
    data: pd.DataFrame, factors: list[Factor], options: Options
) -> tuple[pd.DataFrame, int]:
    needed = [factor.variables[0] for factor in factors if not factor.is_expression]
    needed += filter(None, [options.strata, options.cluster])
    gaps = {factor.code: factor.unknown(data) for factor in factors if factor.is_expression}
    return columns.usable_rows(data, needed, options.trials, gaps)


def _with_errors(model: Model, errors: Errors) -> Model:
    copies = np.ones(len(model.totals)) if model.event is None else model.totals
    clusters = pd.factorize(model.data[model.cluster])[0] if model.cluster else None
    root, method = robust_root(errors, model.solution, copies, clusters)
    return replace(model, root=model.solution.basis @ root, robust=method)
