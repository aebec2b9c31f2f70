"""A model's odds ratios, each labelled with exactly what it compares."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from oddslab.stats.adopt import as_model
from oddslab.stats.columns import show
from oddslab.stats.contrasts import describe
from oddslab.stats.estimates import exponentiate
from oddslab.stats.formula import Factor
from oddslab.stats.inference import choose_interval, infer, report
from oddslab.stats.model import Model
from oddslab.stats.peak import triangular_factor
from oddslab.stats.steps import Predictor, Step, read_predictors


@dataclass(frozen=True)
class _Row:
    comparison: str
    measure: str
    details: dict[str, Any]
    weights: np.ndarray | None = None
    numbers: tuple[float, ...] = (1, np.nan, np.nan, np.nan)


def odds_ratios(
    model: Any,
    per: Mapping[str, float] | None = None,
    *,
    ci: str | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Every odds ratio in a model, with reference rows and without the intercept.

    Parameters
    ----------
    model : from `fit`, ``smf.logit`` or a binomial ``smf.glm``.
    per : the step for a numeric variable, as ``{"age": 10}``. For a logged variable it is a
        multiple: 2, the default, is a doubling, and 1.1 is 10% more.
    ci : "wald" (the default) or "profile" (the default for a Firth fit). With "profile",
        p-values are from likelihood-ratio tests.

    Returns
    -------
    Columns variable, comparison, estimate, conf_low, conf_high, p_value, measure, event, interval
    and n. The measure is "odds ratio", "reference" (1, with no limits), "ratio of odds ratios"
    (an interaction) or "curve" (a spline or polynomial: no estimate, and a joint Wald p-value).

    ``attrs["details"][i]`` describes row i. It has ``variable``; ``at``, the values of other
    variables at which the row holds; ``held``, those held constant at any value; and a ``kind``:
    "reference" or "level" (with ``level`` and ``reference``), "units" or "fold" (with ``per``),
    "interaction" (with ``parts``, one such description for each variable) or "curve".
    """
    model = as_model(model)
    ci = choose_interval(model, ci, level)
    if not isinstance(per, Mapping | None):
        raise TypeError(f"Name the variable too, as in per={{'age': {per!r}}}.")
    rows = list(_rows(model, read_predictors(model.design, per or {})))
    if not rows:
        raise ValueError(
            f"{model.formula!r} has no predictor, so it has no odds ratio. Use predict."
        )
    numbers = np.array([row.numbers for row in rows], dtype=float)
    estimated = [i for i, row in enumerate(rows) if row.weights is not None]
    if estimated:
        weights = np.array([rows[i].weights for i in estimated])
        numbers[estimated] = exponentiate(infer(model, weights, ci, level))
    labels = {
        "variable": [row.details["variable"] for row in rows],
        "comparison": [row.comparison for row in rows],
    }
    measures, details = [row.measure for row in rows], [row.details for row in rows]
    return report(model, labels, numbers, measures, ci, level, details)


def _rows(model: Model, predictors: dict[Factor, Predictor]) -> Iterator[_Row]:
    info, order = model.design.info, model.variables
    # patsy puts groups before numbers; a reader expects the order of the formula.
    terms = sorted(
        (term for term in info.terms if term.factors),
        key=lambda term: (len(term.factors), [order.index(f.variables[0]) for f in term.factors]),
    )
    curves: dict[str, list[Any]] = {}
    for term in terms:
        if not all(predictors[factor].steps for factor in term.factors):
            curves.setdefault(_joint_name(term.factors, predictors), []).append(term)
    for term in terms:
        name = _joint_name(term.factors, predictors)
        if name in curves:
            if term == curves[name][0]:
                yield _curve(model, name, curves[name])
            continue
        for subterm in info.term_codings[term]:
            # A factor with a column for every level splits the others' effect by those levels.
            split = [
                factor
                for factor, coding in subterm.contrast_matrices.items()
                if coding.matrix.shape[0] == coding.matrix.shape[1]
            ]
            moved = [factor for factor in subterm.factors if factor not in split]
            if moved:
                yield from _comparisons(model, predictors, moved, split)
            else:
                for i, factor in enumerate(split):
                    yield from _comparisons(model, predictors, [factor], split[i + 1 :])


def _joint_name(factors: Any, predictors: dict[Factor, Predictor]) -> str:
    return " × ".join(dict.fromkeys(predictors[factor].name for factor in factors))


def _comparisons(
    model: Model, predictors: dict[Factor, Predictor], moved: list[Factor], split: list[Factor]
) -> Iterator[_Row]:
    design = model.design
    name = _joint_name(moved, predictors)
    modifiers = [
        factor
        for factor in design.factors
        if factor not in moved
        and any({factor, *moved} <= set(t.factors) for t in design.info.terms)
    ]
    used = {variable for factor in [*moved, *modifiers] for variable in factor.variables}
    held = [variable for variable in model.variables if variable not in used]
    for codes in product(*(range(len(design.categories(factor))) for factor in split)):
        start = {factor: predictor.baseline for factor, predictor in predictors.items()}
        at = {k: v for factor in modifiers for k, v in predictors[factor].baseline_values.items()}
        for factor, code in zip(split, codes, strict=True):
            start[factor], at[predictors[factor].name] = code, design.categories(factor)[code]
        where = f", at {describe(at)}" if at else ""
        common = {"variable": name, "at": at, "held": held}
        if len(moved) == 1 and design.categories(moved[0]):
            level = predictors[moved[0]].baseline_values[name]
            details = common | {"kind": "reference", "level": level, "reference": level}
            yield _Row(f"{show(level)} (reference){where}", "reference", details)
        for steps in product(*(predictors[factor].steps for factor in moved)):
            weights = _difference(model, start, dict(zip(moved, steps, strict=True)))
            if len(steps) == 1:
                yield _Row(steps[0].label + where, "odds ratio", steps[0].details | common, weights)
            else:
                label = " × ".join(f"({step.label})" for step in steps)
                details = common | {"kind": "interaction", "parts": [s.details for s in steps]}
                measure = "ratio of " + "ratios of " * (len(steps) - 2) + "odds ratios"
                yield _Row(label + where, measure, details, weights)


def _difference(model: Model, start: dict[Factor, Any], steps: dict[Factor, Step]) -> np.ndarray:
    """The difference in design rows for one step; for two, the difference of differences."""
    corners = [start]
    for factor, step in steps.items():
        corners = corners + [corner | {factor: step.value} for corner in corners]
    evaluated = {factor: np.array([corner[factor] for corner in corners]) for factor in start}
    rows = model.estimated(model.design.assemble(evaluated, len(corners)))
    for _ in steps:
        rows = rows[len(rows) // 2 :] - rows[: len(rows) // 2]
    return rows[0]


def _curve(model: Model, name: str, terms: list[Any]) -> _Row:
    info = model.design.info
    chosen = np.zeros(len(info.column_names), dtype=bool)
    for term in terms:
        chosen[info.term_slices[term]] = True
    chosen = model.estimated(chosen)
    triangle = triangular_factor(model.root[chosen].T)
    scores = np.linalg.solve(triangle.T, model.coefficients.to_numpy()[chosen])
    p_value = special.chdtrc(len(scores), scores @ scores)
    used = {variable for term in terms for factor in term.factors for variable in factor.variables}
    held = [variable for variable in model.variables if variable not in used]
    details = {"variable": name, "kind": "curve", "at": {}, "held": held}
    label = "no single odds ratio: use contrast()"
    return _Row(label, "curve", details, numbers=(np.nan, np.nan, np.nan, p_value))
