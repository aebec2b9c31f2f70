"""A model's results as a paper gives them: each stratum's odds ratio, its counts, and the tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from oddslab.stats.columns import require_variable, show
from oddslab.stats.existence import is_matched_on
from oddslab.stats.hypotheses import highest_terms, overall_test, trend_scores, trend_test
from oddslab.stats.meaning import Change, Meaning, describe
from oddslab.stats.model import Model
from oddslab.stats.odds_ratios import Row, comparisons, estimate_rows, modifiers
from oddslab.stats.predictors import Predictor, read_predictors
from oddslab.stats.results import COUNTS
from oddslab.stats.settings import (
    Grid,
    against_references,
    known_names,
    read_at,
    values_in_the_data,
)


@dataclass(frozen=True)
class Request:
    """What a table or a plot asks of a model: the arguments of `report_table`."""

    per: Mapping[str, float] | None = None
    at: Mapping[str, Any] | None = None
    reference: Mapping[str, Any] | None = None
    variables: Sequence[str] | None = None
    overall: bool = False
    trend: Sequence[str] | Mapping[str, Any] | None = None
    ci: str | None = None
    level: float | None = None

    def __post_init__(self) -> None:
        for option in ("variables", "trend"):
            if isinstance(name := getattr(self, option), str):
                object.__setattr__(self, option, [name])
            elif name is not None and not is_list_like(name):
                raise TypeError(f"{option}= takes the names of variables, but got {name!r}.")

    def without(self, names: set[str]) -> "Request":
        """The request for a model that lacks these variables."""

        def kept(given: Any) -> Any:
            if isinstance(given, Mapping):
                return {name: value for name, value in given.items() if name not in names}
            return [x for x in given if x not in names] if isinstance(given, Sequence) else given

        options = ("per", "at", "reference", "variables", "trend")
        return replace(self, **{option: kept(getattr(self, option)) for option in options})


def default_strata(model: Model, at: Mapping[str, Any] | None) -> Grid:
    """Values in the data for each modifier that `at` does not set."""
    predictors = read_predictors(model.design)
    strata: Grid = {}
    for each in predictors:
        if modifiers(model, predictors, [each]) and each.name not in (at or {}):
            values = values_in_the_data(model, each)
            if each.name not in values or not set(each.variables) & set(at or {}):
                strata |= values
    return strata


def stratified(model: Model, request: Request, strata: Grid | None = None) -> pd.DataFrame:
    """Each variable's odds ratios in each stratum of its modifiers, with counts, and rows of tests.

    `strata` replaces the model's own default values, so that several models can share theirs.
    """
    at = read_at(model, request.at)
    predictors = read_predictors(model.design, request.per)
    predictors = against_references(model, predictors, request.reference, at)
    own = default_strata(model, at)
    at = {name: (strata or {}).get(name, own[name]) for name in own} | at
    for name in [*(request.variables or []), *(request.trend or [])]:
        require_variable(name, known_names(model))
    shown = [x for x in predictors if _is_shown(model, predictors, x, request)]
    if predictors and not shown:
        raise ValueError(f"{model.formula!r} has none of the variables to be shown.")
    terms, rows = highest_terms(model, predictors), []
    for each in shown:
        rows += _own_rows(model, predictors, each, at)
        if request.overall and (each,) in terms and len(each.steps) != 1:
            rows.append(_test_row(model, predictors, (each,), "overall p"))
        for name in request.trend or []:
            if name in (each.name, *each.variables):
                rows.append(_trend_row(model, each, name, request))
        for term in terms:
            if len(term) > 1 and [x for x in shown if x in term][-1:] == [each]:
                rows.append(_test_row(model, predictors, term, "p for interaction"))
    frame = estimate_rows(model, rows, request.ci, request.level or 0.95)
    counts = pd.DataFrame([_counts(model, row.meaning) for row in rows], columns=COUNTS)
    for place, name in enumerate(COUNTS, 2):
        frame.insert(place, name, counts[name].astype("Int64"))
    return frame


def _is_shown(model: Model, predictors: list[Predictor], each: Predictor, request: Request) -> bool:
    if request.variables is not None:
        return bool({each.name, *each.variables}.intersection(request.variables))
    # A matching variable is in the formula only to modify the others.
    return not (is_matched_on(model, each.name) and modifiers(model, predictors, [each]))


def _own_rows(model: Model, predictors: list[Predictor], each: Predictor, at: Grid) -> list[Row]:
    """A predictor's rows. With modifiers, they run through the strata for each comparison."""
    rows = list(comparisons(model, predictors, [each], at))
    if not rows[0].meaning.at:
        return rows
    ordered = []
    for change in [step.change for step in each.steps] or rows[0].meaning.changes:
        own = [row for row in rows if row.meaning.changes[0] == change]
        strata: dict[tuple[Any, ...], list[Row]] = {}
        for row in own:
            strata.setdefault(tuple(_in_groups(model, row.meaning.at).items()), []).append(row)
        for groups, members in strata.items():
            # No one may be at a numeric value exactly, so people are counted over all its values.
            if len(groups) < len(own[0].meaning.at) and _is_counted(model, change):
                ordered.append(Row(replace(own[0].meaning, at=dict(groups)), "counts"))
            ordered += members
    return ordered


def _in_groups(model: Model, values: Mapping[str, Any]) -> dict[str, Any]:
    groups = model.design.groups
    return {k: x for k, x in values.items() if k in groups and x in groups[k].categories.tolist()}


def _is_counted(model: Model, change: Change) -> bool:
    return change.level is None or change.variable in model.design.groups


def _test_row(
    model: Model, predictors: list[Predictor], term: tuple[Predictor, ...], measure: str
) -> Row:
    test = overall_test(model, predictors, term)
    meaning = Meaning("test", [Change(each.name) for each in term])
    note = f"{test.name} test" if test.df else "too few groups have data for this test"
    return Row(meaning, measure, p_value=test.p_value, note=note)


def _trend_row(model: Model, each: Predictor, name: str, request: Request) -> Row:
    given = request.trend[name] if isinstance(request.trend, Mapping) else None
    trend = trend_test(model, name, given, ci=request.ci)
    scores = trend_scores(model, name, given)
    levels = [each.steps[0].change.reference, *(step.change.level for step in each.steps)]
    scored = describe({show(level): scores[level] for level in levels})
    # The reference comes first in the table, though it may be in the middle of the order.
    if [scores[level] for level in levels] == list(range(1, len(levels) + 1)):
        scored = "1, 2, 3 and so on"
    elif all(scores[level] == level for level in levels):
        scored = "by their values"
    test = "likelihood-ratio" if "profile" in trend.interval else "Wald"
    note = f"{test} test, with the groups scored {scored}"
    return Row(Meaning("test", [Change(name)]), "p for trend", p_value=trend.p_value, note=note)


def _counts(model: Model, meaning: Meaning) -> list[int | None]:
    """The events and total in a row's group, and in its reference group if that has no row."""
    groups, (change, *_) = model.design.groups, meaning.changes

    def count(values: Mapping[str, Any]) -> list[int | None]:
        chosen = np.ones(len(model.totals), dtype=bool)
        for name in values:
            chosen &= groups[name] == values[name]
        return [int(model.events[chosen].sum()), int(model.totals[chosen].sum())]

    at_a_number = _in_groups(model, meaning.at) != meaning.at
    if meaning.kind == "test" or at_a_number or not _is_counted(model, change):
        return [None] * 4
    counts = count({**meaning.at, **meaning.a})
    if change.level is not None and meaning.kind != "reference":
        return counts + count({**meaning.at, **meaning.b})
    return [*counts, None, None]
