"""Fit a logistic regression from a formula."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import patsy

from oddslab.stats import columns
from oddslab.stats.design import build_design
from oddslab.stats.estimation import cluster_root, find_peak
from oddslab.stats.existence import naming_sparse_cells
from oddslab.stats.formula import Factor, read_outcome, read_terms, split_formula
from oddslab.stats.model import Model
from oddslab.stats.outcomes import count_events, observe, require_both_outcomes
from oddslab.stats.transforms import FUNCTIONS


def fit(
    formula: str,
    data: pd.DataFrame,
    *,
    trials: str | None = None,
    event: Any = None,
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
    reference : a reference level for any predictor, as ``{"arm": "Placebo"}``. The default is a
        Categorical's first level, or else the first in sorted order.
    method : "ml" for maximum likelihood, or "firth" for Firth's penalty on sparse data.
    strata : the column of matched sets, for conditional logistic regression.
    cluster : the column of clusters, for cluster-robust Wald intervals.

    Raises
    ------
    SeparationError, CollinearityError : kinds of ValueError, when an estimate does not exist.
    """
    return fit_with_names(
        formula,
        data,
        FUNCTIONS,
        trials=trials,
        event=event,
        reference=reference,
        method=method,
        strata=strata,
        cluster=cluster,
    )


def fit_with_names(
    formula: str,
    data: pd.DataFrame,
    names: Mapping[str, Any],
    learnt: Sequence[Factor] = (),
    *,
    trials: str | None = None,
    event: Any = None,
    reference: Mapping[str, Any] | None = None,
    method: str = "ml",
    strata: str | None = None,
    cluster: str | None = None,
) -> Model:
    """`fit`, given the functions and constants that the formula may use, and factors to reuse."""
    _check_options(method, trials=trials, strata=strata, cluster=cluster, reference=reference)
    left, right = split_formula(formula, getattr(data, "columns", ()))
    columns.require_frame(data)
    response, terms = read_outcome(left, data, names), read_terms(right, data, names, learnt)
    outcome = response.variables[0] if response.is_column else left
    predictors = [name for term in terms for factor in term.factors for name in factor.variables]
    if outcome in predictors:
        raise ValueError(f"{outcome} is on both sides of the formula. Remove it from the right.")
    used = [*response.variables, *predictors, *filter(None, [trials, strata, cluster])]
    rows = columns.complete_rows(data, list(dict.fromkeys(used)))
    observed = observe(response, rows, names).rename(outcome)
    events, totals, event = count_events(rows, observed, trials, event)
    if not totals.all():
        rows, events, totals = rows[totals > 0], events[totals > 0], totals[totals > 0]
    require_both_outcomes(outcome, events, totals)

    if strata:
        terms = [patsy.INTERCEPT, *(term for term in terms if term.factors)]
        if len(terms) == 1:
            raise ValueError("A conditional model has no intercept, so it needs a predictor.")
    design, matrix = build_design(terms, rows, reference or {}, names)
    first = 1 if strata else 0
    with naming_sparse_cells(design, events, totals):
        peak, basis = find_peak(
            matrix[:, first:],
            design.info.column_names[first:],
            events,
            totals,
            firth=method == "firth",
            sets=pd.factorize(rows[strata])[0] if strata else None,
        )
    root, robust = peak.root, None
    if cluster:
        root = cluster_root(peak, pd.factorize(rows[cluster])[0])
        robust = f"cluster-robust ({rows[cluster].nunique():,} clusters)"
    return Model(
        formula=formula,
        data=rows,
        dropped=len(data) - len(rows),
        outcome=outcome,
        event=event,
        trials=trials,
        method=method,
        strata=strata,
        cluster=cluster,
        events=events,
        totals=totals,
        design=design,
        names=names,
        peak=peak,
        basis=basis,
        root=basis @ root,
        robust=robust,
    )


def _check_options(method: str, reference: Any, **named: str | None) -> None:
    if method not in ("ml", "firth"):
        raise ValueError(f"method={method!r} is not known. Use 'ml' or 'firth'.")
    if not isinstance(reference, Mapping | None):
        raise TypeError(f"Name the column too: reference={{'column': {reference!r}}}.")
    for option, value in named.items():
        if not isinstance(value, str | None):
            raise TypeError(f"{option}= takes a column's name, but got {type(value).__name__}.")
    chosen = [f"{option}=" for option in ("strata", "cluster") if named[option]]
    chosen += ["method='firth'"] * (method == "firth")
    if len(chosen) > 1:
        raise ValueError(f"{' and '.join(chosen)} cannot be combined. Choose one.")
