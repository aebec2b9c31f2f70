"""A formula's predictors as a reader sees them, each with the changes that its rows compare."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats.columns import require_variable
from oddslab.stats.design import Design
from oddslab.stats.factors import Factor
from oddslab.stats.meaning import Change
from oddslab.stats.model import Model

# Each factor's value, as `Design.evaluate` gives it for one person.
Position = dict[Factor, Any]

# Uneven, so that rounding or a kink cannot pass for a straight line.
_PROBES = np.array([0, 0.013, 0.11, 0.237, 0.419, 0.577, 0.731, 0.883, 0.991, 1])


@dataclass(frozen=True)
class Setting:
    """Where a predictor is held: in the values that a label shows, and in the design's."""

    values: dict[str, Any]
    position: Position


@dataclass(frozen=True)
class Step:
    change: Change
    start: Position
    end: Position


@dataclass(frozen=True, eq=False)
class Predictor:
    """A factor, or several that share a variable and so can only change together.

    `baseline` is where its columns are zero. A curve has no steps: no one odds ratio describes it.
    """

    name: str
    factors: list[Factor]
    baseline: Setting
    steps: list[Step]
    has_reference: bool = False

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(name for factor in self.factors for name in factor.variables))


def read_predictors(design: Design, per: Mapping[str, float] | None = None) -> list[Predictor]:
    """The predictors in the order of the formula. `per` sets their steps."""
    if not isinstance(per, Mapping | None):
        raise TypeError(f"Name the variable too, as in per={{'age': {per!r}}}.")
    order = list(design.values)
    predictors = [_read(design, factors, per or {}) for factors in _linked(design)]
    for name, size in (per or {}).items():
        if name in design.values and name not in scalable(predictors):
            raise ValueError(
                f"per= cannot apply to {name}, which has no single odds ratio for {size} units. "
                "Compare its values with reference= and at=, or with contrast()."
            )
        require_variable(name, scalable(predictors))
    # patsy puts groups before numbers.
    return sorted(predictors, key=lambda each: order.index(each.variables[0]))


def scalable(predictors: Sequence[Predictor]) -> list[str]:
    """The names of those with one slope, whose step `per` can set."""
    return [x.name for x in predictors if x.steps and not x.has_reference]


def term_predictors(term: Any, predictors: Sequence[Predictor]) -> tuple[Predictor, ...]:
    """The predictors in a term, in its own order."""
    return tuple(dict.fromkeys(x for f in term.factors for x in predictors if f in x.factors))


def position_of(design: Design, factors: Sequence[Factor], values: Mapping[str, Any]) -> Position:
    """Where some values put these factors. A variable left out takes its typical value."""
    names = {name for factor in factors for name in factor.variables}
    read = {x: design.read(x, [values[x] if x in values else design.typical[x]]) for x in names}
    return {factor: design.evaluate(factor, read)[0] for factor in factors}


def difference(model: Model, start: Position, moves: Sequence[tuple[Position, Position]]) -> Any:
    """The difference in design rows for one move; for two, the difference of differences."""
    corners = [start]
    for ends in moves:
        corners = [corner | end for end in ends for corner in corners]
    evaluated = {factor: np.array([corner[factor] for corner in corners]) for factor in start}
    rows = model.estimated(model.design.assemble(evaluated, len(corners)))
    for _ in moves:
        rows = rows[len(rows) // 2 :] - rows[: len(rows) // 2]
    return rows[0]


def every_difference(model: Model, start: Position, moved: Sequence[Predictor]) -> np.ndarray:
    """Differences that are all zero just when the predictor, or the interaction, has no effect."""
    moves = product(*(_every_move(model.design, predictor) for predictor in moved))
    return np.array([difference(model, start, each) for each in moves])


def _every_move(design: Design, predictor: Predictor) -> list[tuple[Position, Position]]:
    choices, zero = [], {}
    for factor in predictor.factors:
        levels, width = design.categories(factor), design.info.factor_infos[factor].num_columns
        choices.append(list(range(len(levels))) if levels else list(np.eye(width + 1)[:, 1:]))
        zero[factor] = choices[-1][0]
    return [(zero, dict(zip(zero, each, strict=True))) for each in list(product(*choices))[1:]]


def _linked(design: Design) -> list[list[Factor]]:
    sets: list[list[Factor]] = []
    for factor in design.factors:
        own = _values_read(design, factor)
        shared = [x for x in sets if any(own & _values_read(design, other) for other in x)]
        sets = [x for x in sets if x not in shared]
        sets.append([*(other for each in shared for other in each), factor])
    return sets


def _values_read(design: Design, factor: Factor) -> set[str]:
    """The factor's variables; none if, like ``I(x.isna())``, it only asks whether one is there."""
    column = design.values[factor.variables[0]]
    if factor.is_expression and len(factor.variables) == 1 and column.hasnans:
        present = design.evaluate(factor, design.values)[column.notna().to_numpy()]
        if (present == present[:1]).all():
            return set()
    return set(factor.variables)


def _read(design: Design, factors: list[Factor], per: Mapping[str, float]) -> Predictor:
    first = factors[0]
    if len(factors) > 1 or (design.info.factor_infos[first].num_columns or 1) > 1:
        read = {name for factor in factors for name in factor.variables}
        typical = {name: value for name, value in design.typical.items() if name in read}
        baseline = Setting(typical, position_of(design, factors, typical))
        return Predictor(" × ".join(typical), factors, baseline, [])
    return _groups(design, first) if design.categories(first) else _slope(design, first, per)


def _groups(design: Design, factor: Factor) -> Predictor:
    name, levels, first = factor.label, design.categories(factor), design.reference_code(factor)
    steps = [
        Step(Change(name, level, levels[first]), {factor: first}, {factor: code})
        for code, level in enumerate(levels)
        if code != first
    ]
    baseline = Setting({name: levels[first]}, {factor: first})
    return Predictor(name, [factor], baseline, steps, has_reference=True)


def _slope(design: Design, factor: Factor, per: Mapping[str, float]) -> Predictor:
    shape, name, slope, zero = _shape(design, factor)
    size = per.get(name)
    if size is not None and not (isinstance(size, Real) and np.isfinite(size) and size != 0):
        raise ValueError(f"per= needs a number other than zero for {name}, but got {size!r}.")
    if shape == "log":
        size = size or (10 if np.isclose(slope, 1 / np.log(10)) else 2)
        if size <= 0 or size == 1:
            raise ValueError(
                f"{name} is on a log scale, so per= multiplies it: 2 for a doubling, or 1.1 for "
                f"10% more. Got {size!r}."
            )
        change, reach = Change(name, fold=float(size)), slope * np.log(size)
    else:
        size = size or float(f"{1 / abs(slope):.12g}")
        change, reach = Change(name, per=float(size)), slope * size
        if size == 1 and design.ranges[name] == (0, 1) and name in design.groups:
            change = replace(change, level=1, reference=0, per=None)
    baseline = Setting({name: zero}, {factor: [0.0]})
    return Predictor(name, [factor], baseline, [Step(change, baseline.position, {factor: [reach]})])


def _shape(design: Design, factor: Factor) -> tuple[str, str, float, float]:
    """Whether the factor is linear in its variable or in its log, with the name to show, the
    slope, and where the factor is zero. Any other expression counts in its own units."""
    name = factor.variables[0]
    if factor.is_column:
        return "linear", name, 1.0, 0.0
    if len(factor.variables) == 1 and name not in design.levels:
        (low, high), seen = design.ranges[name], design.numbers[name]
        # The data's own values show a special case, such as a code that is set to zero.
        x = np.concatenate([[low], seen[~np.isnan(seen)], low + _PROBES * (high - low), [high]])
        try:
            y = design.evaluate(factor, {name: pd.Series(x)})[:, 0]
        except ValueError:  # such as 1 / x, undefined between the values that occur
            return "linear", factor.code, 1.0, 0.0
        for shape, t in [("linear", x), *([("log", np.log(x))] if low > 0 else [])]:
            slope = (y[-1] - y[0]) / (t[-1] - t[0]) if high > low else 0
            if slope and np.abs(y[0] + slope * (t - t[0]) - y).max() < 1e-9 * np.ptp(y):
                zero = t[0] - y[0] / slope
                zero = 0.0 if abs(zero) < 1e-9 * np.abs(t).max() else zero
                return shape, name, slope, float(f"{np.exp(zero) if shape == 'log' else zero:.12g}")
    return "linear", factor.code, 1.0, 0.0
