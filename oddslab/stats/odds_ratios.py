"""A model's odds ratios, each labelled with exactly what it compares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats.adopt import as_model
from oddslab.stats.estimates import exponentiate
from oddslab.stats.existence import reason, refusal
from oddslab.stats.hypotheses import wald_test
from oddslab.stats.inference import choose_interval, infer, interval_of, report
from oddslab.stats.meaning import Change, Meaning
from oddslab.stats.model import Model
from oddslab.stats.predictors import (
    Predictor,
    difference,
    every_difference,
    read_predictors,
    term_predictors,
)
from oddslab.stats.settings import Grid, against_references, read_at, settings_at


@dataclass(frozen=True)
class Row:
    """A row of results: a sum of coefficients to estimate, a p-value alone, or a reference."""

    meaning: Meaning
    measure: str
    weights: np.ndarray | None = None
    p_value: float = np.nan
    note: str = ""


def odds_ratios(
    model: Any,
    per: Mapping[str, float] | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    reference: Mapping[str, Any] | None = None,
    ci: str | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Every odds ratio in a model, with reference rows and without the intercept.

    Parameters
    ----------
    model : from `fit`, ``smf.logit`` or a binomial ``smf.glm``.
    per : the step for a numeric variable, as ``{"age": 10}``. For a logged variable it is a
        multiple: 2, the default, is a doubling, and 1.1 is 10% more.
    at : where to hold a variable that interacts with others, as ``{"age": [40, 60]}``. The
        default is the coefficients' own: its reference level, or where its term is zero.
    reference : a value to compare a variable's others with, as ``{"age": 50}``. This gives a
        curve its odds ratios: at the values in `at`, or else from its 10th to 90th percentile.
    ci : "wald" (the default) or "profile" (the default for a Firth fit). With "profile",
        p-values are from likelihood-ratio tests.

    Returns
    -------
    Columns variable, comparison, estimate, conf_low, conf_high, p_value, measure, event, interval,
    n and note. The measure is "odds ratio", "reference" (1, with no limits), "ratio of odds ratios"
    (an interaction) or "curve" (a spline or polynomial: no estimate, and a joint Wald p-value).
    An odds ratio that the data cannot give is NaN, with the reason in its note. Further columns,
    which are not printed, hold the comparison in parts.
    """
    model = as_model(model)
    grid = read_at(model, at)
    predictors = against_references(model, read_predictors(model.design, per), reference, grid)
    rows: list[Row] = []
    for moved, split in _compared(model, predictors):
        every_group = {x.name: model.design.groups[x.name].categories.tolist() for x in split}
        rows += comparisons(model, predictors, moved, every_group | grid)
    return estimate_rows(model, rows, ci, level)


def estimate_rows(model: Model, rows: list[Row], ci: str | None, level: float) -> pd.DataFrame:
    """The rows as a frame of results, unless none of them has anything to give."""
    ci = choose_interval(model, ci, level)
    if not rows:
        raise ValueError(
            f"{model.formula!r} has no predictor, so it has no odds ratio. Use predict."
        )
    numbers, notes = np.full((len(rows), 4), np.nan), [row.note for row in rows]
    numbers[[row.measure == "reference" for row in rows], 0] = 1
    numbers[:, 3] = [row.p_value for row in rows]
    if asked := [i for i, row in enumerate(rows) if row.weights is not None]:
        weights = np.array([rows[i].weights for i in asked])
        numbers[asked] = exponentiate(infer(model, weights, ci, level))
        lost = [i for i in asked if np.isnan(numbers[i, 0])]
        for i in lost:
            notes[i] = reason(model, rows[i].weights, rows[i].meaning)
        if lost == asked and not any(row.measure == "curve" for row in rows):
            raise refusal(model, weights[0], rows[lost[0]].meaning)
    meanings, measures = [row.meaning for row in rows], [row.measure for row in rows]
    labels = {"variable": [meaning.variable for meaning in meanings]}
    return report(model, labels, numbers, measures, interval_of(model, ci, level), meanings, notes)


def modifiers(
    model: Model, predictors: list[Predictor], moved: Sequence[Predictor]
) -> list[Predictor]:
    """The predictors that share a term with all of `moved`, and so change their odds ratio."""
    terms = [set(term_predictors(term, predictors)) for term in model.design.info.terms]
    return [x for x in predictors if x not in moved and any({x, *moved} <= t for t in terms)]


def comparisons(
    model: Model, predictors: list[Predictor], moved: Sequence[Predictor], at: Grid
) -> Iterator[Row]:
    """The rows for one predictor, or for an interaction, at each value of their modifiers."""
    others = modifiers(model, predictors, moved)
    used = {name for each in [*moved, *others] for name in each.variables}
    held = [name for name in model.variables if name not in used]
    # A test for a missing value and the filled-in value can each be held while the other changes.
    rest = [x for x in predictors if x not in (*moved, *others)]
    held += [x.factors[0].code for x in rest if used.intersection(x.variables)]
    baseline = {k: v for each in predictors for k, v in each.baseline.position.items()}
    for settings in product(*(settings_at(model.design, x, at) or [x.baseline] for x in others)):
        start = baseline | {k: v for each in settings for k, v in each.position.items()}
        where = {k: v for each in settings for k, v in each.values.items()}
        if not all(each.steps for each in moved):
            meaning = Meaning("curve", [Change(each.name) for each in moved], where, held)
            weights = every_difference(model, start, moved)
            test = wald_test(model, weights)
            note = "" if test.df else reason(model, weights, meaning)
            yield Row(meaning, "curve", p_value=test.p_value, note=note)
            continue
        if len(moved) == 1 and moved[0].has_reference:
            level = moved[0].steps[0].change.reference
            meaning = Meaning("reference", [Change(moved[0].name, level, level)], where, held)
            yield Row(meaning, "reference")
        depth = len(moved) - 1
        measure = f"ratio of {'ratios of ' * (depth - 1)}odds ratios" if depth else "odds ratio"
        for steps in product(*(each.steps for each in moved)):
            meaning = Meaning("ratio", [step.change for step in steps], where, held)
            weights = difference(model, start, [(x.start, x.end) for x in steps])
            if weights.any():
                yield Row(meaning, measure, weights)
            else:  # as for x where z = 0, in "z + x:z"
                note = f"The formula assumes no effect of {meaning.variable} ({meaning.label()})."
                yield Row(meaning, measure, note=note)


def _compared(
    model: Model, predictors: list[Predictor]
) -> list[tuple[Sequence[Predictor], Sequence[Predictor]]]:
    """For each block of coefficients, the predictors that it compares, and those that it is split
    by: a factor with a column for every level gives the others' effect at each of its levels."""
    info = model.design.info
    found: dict[frozenset[Predictor], Any] = {}
    terms = {term: term_predictors(term, predictors) for term in info.terms if term.factors}
    for term in sorted(terms, key=lambda x: (len(terms[x]), list(map(predictors.index, terms[x])))):
        for subterm in info.term_codings[term]:
            full = [f for f, x in subterm.contrast_matrices.items() if np.ptp(x.matrix.shape) == 0]
            present = term_predictors(subterm, predictors)
            split = [x for x in present if len(x.factors) == 1 and x.factors[0] in full]
            moved = [x for x in present if x not in split]
            blocks = (
                [(moved, split)] if moved else [([x], split[i + 1 :]) for i, x in enumerate(split)]
            )
            found |= {frozenset(block[0]): block for block in blocks}
    return list(found.values())
