"""Test several coefficients at once: a factor, a curve, an interaction or a trend."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats import columns
from oddslab.stats.adopt import as_model
from oddslab.stats.estimates import ChiSquareTest, Estimate, exponentiate
from oddslab.stats.estimation import solve
from oddslab.stats.fitting import refit
from oddslab.stats.inference import choose_interval, infer, interval_of, require_estimates
from oddslab.stats.meaning import Change, Meaning
from oddslab.stats.model import Model
from oddslab.stats.peak import climb
from oddslab.stats.predictors import Predictor, every_difference, read_predictors, term_predictors
from oddslab.stats.rank import (
    REDUNDANT,
    clear_of,
    independent_columns,
    null_space,
    triangular_factor,
)
from oddslab.stats.summary import source


def overall_tests(model: Any, test: str | None = None) -> pd.DataFrame:
    """One p-value for each variable or interaction, over all its levels, as R's ``drop1`` gives.

    A variable that is in an interaction has no single effect, so only the interaction is tested.

    Parameters
    ----------
    model : from `fit`, ``smf.logit`` or a binomial ``smf.glm``.
    test : "likelihood-ratio" (the default) or "wald" (the only choice with robust errors).

    Returns
    -------
    Columns variable, test, statistic, df, p_value, event and n.
    """
    model = as_model(model)
    predictors = read_predictors(model.design)
    tests = {
        " × ".join(each.name for each in moved): overall_test(model, predictors, moved, test)
        for moved in highest_terms(model, predictors)
    }
    rows = [
        (name, each.name, each.statistic, each.df, each.p_value, model.event_label, model.n)
        for name, each in tests.items()
    ]
    return pd.DataFrame(
        rows, columns=["variable", "test", "statistic", "df", "p_value", "event", "n"]
    )


def highest_terms(model: Model, predictors: list[Predictor]) -> list[tuple[Predictor, ...]]:
    """The predictors, and the interactions of them, that are in no larger interaction."""
    terms = [term_predictors(term, predictors) for term in model.design.info.terms if term.factors]
    highest = {frozenset(x): x for x in terms if not any(set(x) < set(other) for other in terms)}
    return sorted(highest.values(), key=lambda x: (len(x), list(map(predictors.index, x))))


def overall_test(
    model: Model, predictors: list[Predictor], moved: tuple[Predictor, ...], test: str | None = None
) -> ChiSquareTest:
    kind = str(test or ("wald" if model.robust else "likelihood-ratio")).lower()
    if kind not in ("wald", "likelihood-ratio"):
        raise ValueError(f"test={test!r} is not known. Use 'likelihood-ratio' or 'wald'.")
    if kind != "wald" and model.robust:
        raise ValueError(
            f"A likelihood-ratio test would ignore that this model's errors are {model.robust}. "
            "Use test='wald'."
        )
    start = {k: v for each in predictors for k, v in each.baseline.position.items()}
    weights = every_difference(model, start, moved)
    return wald_test(model, weights) if kind == "wald" else _likelihood_ratio_test(model, weights)


def wald_test(model: Model, weights: np.ndarray) -> ChiSquareTest:
    """Test that these sums of coefficients are all zero, so far as they have estimates."""
    weights = _estimable(model, weights)
    triangle = triangular_factor((weights @ model.root).T)
    scores = np.linalg.solve(triangle.T, model.log_odds(weights))
    return ChiSquareTest("Wald", float(scores @ scores), len(scores))


def _likelihood_ratio_test(model: Model, weights: np.ndarray) -> ChiSquareTest:
    solution, peak = model.solution, model.solution.peak
    if model.method == "firth":
        # As in logistf, the smaller model keeps the larger one's penalty.
        fixed = _estimable(model, weights) @ solution.basis
        df = len(fixed)
        free = np.linalg.qr(fixed.T, mode="complete").Q[:, df:]
        height = climb(peak.likelihood, free @ (peak.position @ free), free, exact=False)[1]
        return ChiSquareTest("penalised likelihood-ratio", max(0, 2 * (peak.height - height)), df)
    data, free = model.observations, null_space(weights)
    matrix = data.matrix @ free
    matrix[:, np.abs(matrix).max(axis=0) <= REDUNDANT * (solution.sizes @ np.abs(free))] = 0
    smaller = solve(replace(data, matrix=matrix))
    statistic = max(0.0, 2 * float(peak.height - smaller.peak.height))
    return ChiSquareTest("likelihood-ratio", statistic, solution.rank - smaller.rank)


def _estimable(model: Model, weights: np.ndarray) -> np.ndarray:
    """Independent combinations of the rows of weights, as many as have estimates."""
    free, sizes = model.solution.free, model.solution.sizes
    lengths = np.linalg.norm(weights, axis=1)
    weights = weights[independent_columns(triangular_factor(weights.T), lengths, 1e-9)[0]]
    return null_space((weights @ free * ~clear_of(weights, free, sizes)).T).T @ weights


def trend_test(
    model: Any,
    variable: str,
    scores: Mapping[Any, float] | None = None,
    *,
    ci: str | None = None,
    level: float = 0.95,
) -> Estimate:
    """The p for trend over ordered groups, with the odds ratio for one step of their scores.

    The model is fitted again, on the same rows, with the groups' scores as a straight line.

    Parameters
    ----------
    model, ci, level : as in `odds_ratios`. With ``ci="profile"``, the test is by likelihood ratio.
    scores : a number for each level, such as its median. The default is the levels themselves if
        they are numbers, or else 1, 2, 3 and so on, in their order.
    """
    model = as_model(model)
    ci, design = choose_interval(model, ci, level), model.design
    columns.require_variable(variable, model.variables)
    terms = [x for x in design.info.terms if any(variable in f.variables for f in x.factors)]
    if variable not in model.reference or len(terms) > 1 or len(terms[0].factors) > 1:
        raise ValueError(
            f"A trend is tested over groups that are in no interaction, and {variable} is not such "
            "a term. For a numeric variable, the p-value of its own odds ratio tests the trend. "
            "If an expression forms the groups, make them a column."
        )
    scores = trend_scores(model, variable, scores)
    name = f"{variable} score"
    data = model.data.assign(**{name: design.values[variable].map(scores).to_numpy(float)})
    others = [term.name() for term in design.info.terms if term.factors and term not in terms]
    line = refit(model, " + ".join([f"Q({name!r})", *others]), data, design.factors)
    weights = np.array([[each == {name} for each in line.term_variables.values()]], dtype=float)
    held = [each for each in model.variables if each != variable]
    meaning = Meaning("ratio", [Change(name, per=1.0)], held=held)
    require_estimates(line, weights, [meaning])
    estimate, low, high, p_value = exponentiate(infer(line, weights, ci, level))[0]
    listed = ", ".join(f"{columns.show(k)} = {columns.show(x)}" for k, x in scores.items())
    note = f"p for trend = {p_value:.3g}, with {variable} scored as {listed}."
    interval, label = interval_of(line, ci, level), meaning.label()
    return Estimate(
        "odds ratio",
        estimate,
        low,
        high,
        p_value,
        interval,
        label,
        model.event_label,
        model.n,
        note,
        meaning,
        source(model),
    )


def trend_scores(model: Model, name: str, given: Mapping[Any, float] | None) -> dict[Any, float]:
    """Each level's score, in the order of the levels."""
    column = model.data[name]
    # The model's own levels start from the reference, which may be in the middle.
    levels = columns.as_groups(column).categories.tolist()
    if given is None and columns.holds_numbers(pd.Series(levels)):
        return {level: float(level) for level in levels}
    if given is None and _in_a_chosen_order(column, levels):
        return {level: float(place) for place, level in enumerate(levels, 1)}
    problem = (
        f"The order of {name} is not clear. Make it an ordered Categorical, or give each level"
        if given is None
        else f"Name each level of {name} with"
    )
    given = dict(given) if isinstance(given, Mapping | pd.Series) else {}
    names = {
        level: [x for x in (level, columns.show(level), str(level)) if x in given]
        for level in levels
    }
    if not all(names.values()):
        example = {columns.show(level): place for place, level in enumerate(levels, 1)}
        raise ValueError(
            f"{problem} its score, as in scores={example}. In report_table, that is "
            f"trend={ {name: example} }."
        )
    return {level: float(given[found[0]]) for level, found in names.items()}


def _in_a_chosen_order(column: pd.Series, levels: list[Any]) -> bool:
    """Whether someone chose the order. The alphabet puts High before Low, and 120 before 40."""
    if getattr(column.dtype, "ordered", False) or not all(isinstance(x, str) for x in levels):
        return True
    starts = [re.match(r"\d+(\.\d+)?", level) for level in levels]
    numbers = [float(start[0]) for start in starts if start]
    return levels != sorted(levels) or (len(numbers) == len(levels) and numbers == sorted(numbers))
