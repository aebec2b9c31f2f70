"""For each expression in a formula, the change that its odds ratio compares."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats.columns import require_variable, show
from oddslab.stats.design import Design
from oddslab.stats.estimates import per_units
from oddslab.stats.formula import Factor

# Uneven, so that rounding or a kink cannot pass for a straight line.
_PROBES = np.array([0, 0.013, 0.11, 0.237, 0.419, 0.577, 0.731, 0.883, 0.991, 1])


@dataclass(frozen=True)
class Step:
    """A move from a predictor's baseline to `value`, in the factor's own coding."""

    value: Any
    label: str
    details: dict[str, Any]


@dataclass(frozen=True)
class Predictor:
    """A factor as a reader sees it. A curve has no steps: no one odds ratio describes it."""

    name: str
    baseline: Any
    baseline_values: dict[str, Any]
    steps: list[Step]


def read_predictors(design: Design, per: Mapping[str, float]) -> dict[Factor, Predictor]:
    predictors = {factor: _read(design, factor, per) for factor in design.factors}
    scalable = [
        each.name for each in predictors.values() if any("per" in s.details for s in each.steps)
    ]
    for name, size in per.items():
        if name in design.values and name not in scalable:
            raise ValueError(
                f"per= cannot apply to {name}, which has no single odds ratio for {size} units. "
                "Compare two of its values with contrast()."
            )
        require_variable(name, scalable)
    return predictors


def _read(design: Design, factor: Factor, per: Mapping[str, float]) -> Predictor:
    others = {name for other in design.factors if other != factor for name in other.variables}
    if (
        others.intersection(factor.variables)
        or (design.info.factor_infos[factor].num_columns or 1) > 1
    ):
        typical = {name: design.typical[name] for name in factor.variables}
        values = {name: design.read(name, [value]) for name, value in typical.items()}
        return Predictor(
            factor.code if len(typical) > 1 else factor.variables[0],
            design.evaluate(factor, values)[0],
            typical,
            [],
        )
    if design.categories(factor):
        return _groups(design, factor)
    return _slope(design, factor, per)


def _groups(design: Design, factor: Factor) -> Predictor:
    name = factor.variables[0] if factor.is_column or factor.is_grouped_column else factor.code
    levels, first = design.categories(factor), design.reference_code(factor)
    steps = [
        Step(
            code,
            f"{show(level)} vs {show(levels[first])}",
            {"variable": name, "kind": "level", "level": level, "reference": levels[first]},
        )
        for code, level in enumerate(levels)
        if code != first
    ]
    return Predictor(name, first, {name: levels[first]}, steps)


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
        label = "per doubling" if size == 2 else f"per {size:g}-fold increase"
        label = (
            f"per {100 * abs(size - 1):g}% {'increase' if size > 1 else 'decrease'}"
            if size < 2
            else label
        )
        step = Step([slope * np.log(size)], label, {"variable": name, "kind": "fold", "per": size})
    else:
        size = size or float(f"{1 / abs(slope):.12g}")
        step = Step(
            [slope * size], per_units(size), {"variable": name, "kind": "units", "per": size}
        )
        if size == 1 and name in design.values and _is_indicator(design.values[name].to_numpy()):
            step = Step(
                [slope], "1 vs 0", step.details | {"kind": "level", "level": 1, "reference": 0}
            )
    return Predictor(name, [0.0], {name: zero}, [step])


def _is_indicator(values: np.ndarray) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _shape(design: Design, factor: Factor) -> tuple[str, str, float, float]:
    """Whether the factor is linear in its variable or in its log, with the name to show, the
    slope, and where the factor is zero. Any other expression counts in its own units."""
    name = factor.variables[0]
    if factor.is_column:
        return "linear", name, 1.0, 0.0
    if len(factor.variables) == 1 and name not in design.levels:
        low, high = design.ranges[name]
        x = low + _PROBES * (high - low)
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
