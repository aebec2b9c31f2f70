"""Choose the values at which odds ratios are given: those asked for, or some that the data have."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from oddslab.stats.columns import find_level, require_variable
from oddslab.stats.design import Design
from oddslab.stats.meaning import Change
from oddslab.stats.model import Model
from oddslab.stats.predictors import Predictor, Setting, Step, position_of

Grid = dict[str, list[Any]]

QUARTILES = (0.25, 0.5, 0.75)
_ALONG_A_CURVE = (0.1, 0.25, 0.5, 0.75, 0.9)


def read_at(model: Model, at: Mapping[str, Any] | None, option: str = "at") -> Grid:
    """Each variable's values as a list, checked against the data. A key can be an expression."""
    if not isinstance(at, Mapping | None):
        raise TypeError(f"Name the variable too, as in {option}={{'age': {at!r}}}.")
    design, grid = model.design, {}
    for name, given in (at or {}).items():
        require_variable(name, known_names(model))
        values = list(given) if is_list_like(given) else [given]
        if not values or pd.isna(values).any():
            raise ValueError(f"{option}= needs a value for {name}, but got {given!r}.")
        if name in design.values or name in design.numbers:
            values = design.read(name, values).tolist()
        else:
            values = [find_level(x, design.groups[name].categories.tolist(), name) for x in values]
        grid[name] = list(dict.fromkeys(values))
    return grid


def known_names(model: Model) -> list[str]:
    """The model's variables, and its expressions that have one value for each person."""
    design = model.design
    return list(dict.fromkeys([*design.values, *design.numbers, *design.groups]))


def settings_at(design: Design, predictor: Predictor, at: Grid) -> list[Setting]:
    """The predictor at each of the values that `at` gives it; none if it gives none."""
    factor, name = predictor.factors[0], predictor.name
    levels = design.categories(factor) if len(predictor.factors) == 1 else ()
    if name in at and name not in design.values:
        return [Setting({name: x}, {factor: levels.index(x) if levels else [x]}) for x in at[name]]
    variables = predictor.variables
    if not at.keys() & set(variables):
        return []
    grid = product(*(at.get(x, [design.typical[x]]) for x in variables))
    people = [dict(zip(variables, values, strict=True)) for values in grid]
    positions = [position_of(design, predictor.factors, person) for person in people]
    if levels:
        codes = dict.fromkeys(position[factor] for position in positions)
        return [Setting({name: levels[code]}, {factor: code}) for code in codes]
    return list(map(Setting, people, positions))


def values_in_the_data(model: Model, predictor: Predictor) -> Grid:
    """Where to hold a modifier: at each group, at a centre that the formula chose, or else at its
    quartiles."""
    design, variables = model.design, predictor.variables
    if predictor.name in design.groups:
        return {predictor.name: design.groups[predictor.name].categories.tolist()}
    if len(variables) > 1 and predictor.name in design.numbers:
        return {predictor.name: quantiles(model, predictor.name, QUARTILES)}
    if predictor.steps and predictor.steps[0].change.per and predictor.name in design.values:
        (low, high), centre = design.ranges[predictor.name], predictor.baseline.values
        if centre[predictor.name] and low <= centre[predictor.name] <= high:
            return {predictor.name: [centre[predictor.name]]}
    return {x: design.levels.get(x) or quantiles(model, x, QUARTILES) for x in variables}


def quantiles(model: Model, name: str, shares: Any) -> list[float]:
    """Distinct quantiles of the people's values, rounded to about a hundredth of their spread."""
    values, (low, high) = model.design.numbers[name], model.design.ranges[name]
    people, values = model.totals[~np.isnan(values)], values[~np.isnan(values)]
    found = np.quantile(values, shares, weights=people, method="inverted_cdf")
    if len(shares) > 1 and np.ptp(found) == 0:  # nearly everyone has one value
        found = np.append(found, np.quantile(np.unique(values), shares, method="inverted_cdf"))
    decimals = max(0, 2 - int(np.floor(np.log10(np.ptp(found) or 1))))
    return sorted({min(max(round(float(x), decimals), low), high) for x in found})


def against_references(
    model: Model, predictors: list[Predictor], reference: Mapping[str, Any] | None, at: Grid
) -> list[Predictor]:
    """The predictors, with steps from each reference value to those in `at`.

    A curve that `at` gives values for is compared with its median, unless it has a reference.
    """
    references = read_at(model, reference, "reference")
    for each in predictors:
        if not each.steps and each.name in at and each.name in model.design.numbers:
            references.setdefault(each.name, quantiles(model, each.name, [0.5]))
    for name, values in references.items():
        own = [x for x in predictors if name == x.name or [name] == x.variables]
        if len(values) > 1 or not own:
            raise ValueError(
                f"reference= takes one value, of a variable that can change alone, but got "
                f"{name} = {values}. Use contrast() to compare two people."
            )
        changed = _against(model, own[-1], name, values[0], at)
        predictors = [changed if each is own[-1] else each for each in predictors]
    return predictors


def _against(model: Model, predictor: Predictor, name: str, reference: Any, at: Grid) -> Predictor:
    design = model.design
    if name in design.groups:
        values = design.groups[name].categories.tolist()
    else:
        values = at.get(name) or design.levels.get(name) or quantiles(model, name, _ALONG_A_CURVE)
    values = [value for value in values if value != reference]
    if not values:
        raise ValueError(f"Give {name} a value in at= other than its reference, {reference}.")
    start, *ends = (settings_at(design, predictor, {name: [x]})[0] for x in [reference, *values])
    steps = [
        Step(Change(name, value, reference), start.position, end.position)
        for value, end in zip(values, ends, strict=True)
    ]
    return replace(predictor, name=name, baseline=start, steps=steps, has_reference=True)
