"""Two people under one model: what every question about a model's odds ratio is declared from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import exp, isclose, isnan, log, sqrt
from typing import Any, NamedTuple

import pandas as pd

from oddslab.stats.columns import find_level
from oddslab.stats.model import Model
from oddslab.tutor.kinds import intervals, recipes
from oddslab.tutor.kinds.fits import Fit, Person, fit_of
from oddslab.tutor.kinds.groups import swapped, wrong_level
from oddslab.tutor.working.formulas import expit
from oddslab.tutor.working.steps import RARE, Slip, Steps, Worked

_MOST_VALUES = 8
# With two rows, a column of `conf_int()` looks just like a pair of limits.
_COLUMNS = [Slip("ci-column", side * intervals.Z, RARE) for side in (-1, 1)]
# From the two people's log-odds, and the intercept.
_TWO_PREDICTIONS = [
    Slip("or-is-rr", lambda a, b, _: expit(a) / expit(b), RARE),
    Slip("slope-divides-logs", lambda a, b, _: a / b, RARE),
    Slip("or-is-one-odds", lambda a, *_: exp(a), RARE),
    Slip("or-difference", lambda a, b, _: exp(a) - exp(b), RARE),
    Slip("rr-is-difference", lambda a, b, _: expit(a) - expit(b), RARE),
    Slip("int-extra-main", lambda a, _, intercept: exp(a - intercept), RARE),
]


class Shape(NamedTuple):
    """How one comparison is read from a model's output.

    Attributes:
        weights: What multiplies each row that doesn't cancel.
        rows: For each of the recipe's coefficients, its row and a multiplier.
        numbers: The recipe's other symbols.
    """

    recipe: recipes.Recipe
    weights: dict[str, float]
    rows: dict[str, tuple[str, float]]
    numbers: dict[str, float]


class Reading(NamedTuple):
    """What a learner read from the model that they fitted. `used` maps each right row to theirs."""

    fit: Fit
    shape: Shape
    used: dict[str, str]

    @property
    def weights(self) -> dict[str, float]:
        weights: dict[str, float] = {}
        for row, weight in self.shape.weights.items():
            if (used := self.used[row]) in self.fit.rows:
                weights[used] = weights.get(used, 0) + weight
        return weights

    @property
    def log_odds_ratio(self) -> float:
        return sum(weight * self.fit.rows[row] for row, weight in self.weights.items())

    def values(self, moved: Mapping[str, float] = {}) -> dict[str, float]:
        """The recipe's symbols, with some rows `moved` by so much. A missing row counts as 0."""
        values = dict(self.shape.numbers)
        for symbol, (row, multiplier) in self.shape.rows.items():
            used = self.used.get(row, row)
            values[symbol] = multiplier * (self.fit.rows.get(used, 0) + moved.get(used, 0))
        return values


@dataclass(frozen=True, eq=False)
class Comparison:
    """Someone whose `variable` is `a` against someone at `b`, who are alike in all else.

    `at` gives the other variables that the answer depends on.
    """

    model: Model
    variable: str
    a: Any
    b: Any
    at: Mapping[str, Any]

    @property
    def log_odds_ratio(self) -> float:
        return Worked(lambda steps: self.read(steps).log_odds_ratio)

    @property
    def odds_ratio(self) -> float:
        return Worked(self.work_odds_ratio)

    @property
    def standard_error(self) -> float:
        return Worked(self.work_standard_error)

    def limits(self, ci: str) -> list[float]:
        """The 95% limits of the odds ratio, by the "wald" or the "profile" method."""
        method = {"wald": self.work_wald_limits, "profile": self.work_profile_limits}[ci]
        return [Worked(lambda steps: method(steps)[0]), Worked(lambda steps: method(steps)[1])]

    def under(self, predictors: str) -> "Comparison":
        """The same two people under a model with other predictors."""
        refit = self.fit.remember(predictors, lambda: self.model.refit(predictors))
        at = {name: value for name, value in self.at.items() if name in refit.variables}
        return replace(self, model=refit, at=at)

    @cached_property
    def fit(self) -> Fit:
        return fit_of(self.model)

    def people(self, steps: Steps) -> tuple[Person, Person]:
        """The two people whom the learner compared."""
        name, shared = self.variable, dict(self.at)
        a, b = steps.choose((name, self.a, self.b), lambda: self._other_pairs) or (self.a, self.b)
        for modifier, value in self.at.items():
            offer = partial(lambda name: self._other_places[name], modifier)
            other = steps.choose(("at", modifier, value), offer)
            shared[modifier] = value if other is None else other
        return {**shared, name: a}, {**shared, name: b}

    def read(self, steps: Steps, *, tested: bool = True) -> Reading:
        """The model, people and rows that the learner used.

        Where the comparison itself isn't what is `tested`, no slip in the model defeats a question.
        """
        fit = self.fit.read(steps, self.variable, forgiving=not tested)
        people = self.people(steps)
        shape = self._shape(self.fit, *people)
        # A learner's code for one model runs on another, if that has the variable's own rows.
        if any(row not in fit.rows and ":" not in row for row in shape.weights):
            shape = self._shape(fit, *people)
        if not shape.weights:
            raise ValueError(f"Under {fit.model.formula!r}, these two people have the same odds.")
        return Reading(fit, shape, {row: fit.read_row(steps, row) for row in shape.weights})

    def work_odds_ratio(self, steps: Steps) -> float:
        reading = self.read(steps)
        # Two people who are described in full can each be predicted for, and compared wrongly.
        is_described = len(self.at) + 1 >= len(self.model.variables)
        if is_described and (rule := steps.choose("two predictions", _TWO_PREDICTIONS.copy)):
            rows = reading.fit.rows
            first, second = (
                sum(x * rows[row] for row, x in reading.fit.design(person).items())
                for person in self.people(steps)
            )
            return float(rule(first, second, rows["Intercept"]))
        return reading.shape.recipe(steps, reading.values())

    def work_standard_error(self, steps: Steps) -> float:
        reading = self.read(steps, tested=False)
        spread = reading.shape.recipe.spread
        return intervals.error_of_sum(steps, reading.weights, reading.fit.covariance, spread)

    def work_wald_limits(self, steps: Steps) -> list[float]:
        reading = self.read(steps, tested=False)
        recipe, fit = reading.shape.recipe, reading.fit
        if len(fit.rows) == 2 and (z := steps.choose("column", _COLUMNS.copy)):
            return [exp(fit.rows[row] + z * fit.error(row)) for row in fit.rows]
        ratio = recipe.rule(steps, reading.values())
        used = dict.fromkeys(reading.used.get(row, row) for row, _ in reading.shape.rows.values())
        return intervals.limits_of_ratio(
            steps,
            lambda moved: ratio(reading.values(moved)),
            [row for row in used if row in fit.rows],
            fit.covariance,
            recipe.spread,
        )

    def work_profile_limits(self, steps: Steps) -> list[float]:
        fit = self.fit.read(steps, self.variable, forgiving=True)
        # Each profile is slow to find, so another row is tried only in the right model.
        others = fit.model is self.model and steps.choose("variable", self._other_rows.copy)
        return fit.profile(*others or self.people(steps))

    @cached_property
    def _other_rows(self) -> list[Slip]:
        """The two people whom each other variable's row compares."""
        return [
            Slip("other-row", ({name: 1}, {name: 0}), RARE, f"read the row for `{name}`")
            for name in self.model.variables
            if name != self.variable and name in self.fit.rows
        ]

    def _shape(self, fit: Fit, first: Person, second: Person) -> Shape:
        key = ("shape", self.variable, *first.items(), *second.items())
        return fit.remember(key, lambda: _find_shape(fit, self.variable, first, second))

    @cached_property
    def _other_pairs(self) -> list[Slip]:
        name, a, b = self.variable, self.a, self.b
        levels = levels_of(self.model, name)
        if not levels:
            return []
        slips = [swapped((b, a), name)]
        for level in levels:
            if level not in (a, b):
                slips.append(
                    wrong_level("other-reference", (a, level), name, b, level, len(levels))
                )
                slips.append(
                    wrong_level("level-wrong-row", (level, b), name, a, level, len(levels))
                )
        return slips

    @cached_property
    def _other_places(self) -> dict[str, list[Slip]]:
        return {name: list(self._other_values(name, value)) for name, value in self.at.items()}

    def _other_values(self, name: str, value: Any) -> Iterator[Slip]:
        levels = levels_of(self.model, name)
        mistake = "int-at-reference" if levels and value == levels[0] else "other-group"
        for level in levels:
            if level != value:
                yield wrong_level(mistake, level, name, value, level, len(levels))
        if not levels:
            column = self.model.data[name]
            seen = column.unique().tolist() if column.nunique() <= _MOST_VALUES else []
            for other in dict.fromkeys([0, -value, *seen, float(column.mean())]):
                where = "its mean" if other == column.mean() else f"{other:g}"
                did = f"made the comparison with `{name}` at {where}, and not at {value:g}"
                yield Slip("int-other-centre", other, RARE, did, carried=("at", name, value, other))


def compare(
    model: Model, variable: str, a: Any, b: Any, at: Mapping[str, Any] | None = None
) -> Comparison:
    """`a` against `b`. Fit `model` as the learner would, since their slips follow from its rows."""
    at = dict(at or {})
    for name, variables in model.term_variables.items():
        if variable in variables and (unset := variables - {variable, *at}):
            raise ValueError(
                f"Through {name}, the answer depends on {min(unset)!r}: set it in at=."
            )
    if variable not in model.variables:
        raise ValueError(f"{variable!r} is not a predictor in {model.formula!r}.")
    if variable in model.levels:
        a, b = (find_level(each, model.levels[variable], variable) for each in (a, b))
    pair = Comparison(model, variable, a, b, at)
    if isnan(pair.log_odds_ratio):
        model.require_complete()  # Refuses, and says which level is too sparse.
    return pair


def levels_of(model: Model, name: str) -> list[Any]:
    """The values of a variable that holds groups or is an indicator, and none for a measurement."""
    if name in model.levels:
        return model.levels[name]
    values = pd.unique(model.data[name]) if name in model.variables else []
    return sorted(values.tolist()) if len(values) == 2 else []  # type: ignore[union-attr]


def _find_shape(fit: Fit, variable: str, first: Person, second: Person) -> Shape:
    top, bottom = fit.design(first), fit.design(second)
    weights = {row: top[row] - bottom[row] for row in top if abs(top[row] - bottom[row]) > 1e-12}
    main = sorted((r for r in weights if len(fit.variables_of[r]) == 1), key=lambda r: -weights[r])
    products = [row for row in weights if row not in main]
    rows = {"i": ("Intercept", 1.0)}
    if len(main) == 1 and len(products) <= 1:
        rows["b"] = main[0], weights[main[0]]
        numbers = {}
        if products:
            modifiers = fit.variables_of[products[0]] - {variable}
            own = [r for r, names in fit.variables_of.items() if names == modifiers and top[r]]
            rows["p"] = products[0], weights[main[0]]
            if own:
                rows["m"] = own[0], top[own[0]]
            numbers["z"] = weights[products[0]] / weights[main[0]]
            if isinstance(raw := first.get(min(modifiers, default="")), int | float):
                numbers["v"] = raw
        if shape := _one_term(
            fit, variable, first, second, Shape(recipes.ONE_ROW, weights, rows, numbers)
        ):
            return shape
    elif len(main) == 2 and not products:
        if variable in fit.model.levels and [weights[row] for row in main] == [1, -1]:
            return Shape(
                recipes.TWO_ROWS, weights, rows | {"b": (main[0], 1), "c": (main[1], 1)}, {}
            )
        line, square = weights
        if all(isclose(each[line] ** 2, each[square]) for each in (top, bottom)):
            rows |= {"b": (line, 1), "c": (square, 1)}
            return Shape(recipes.CURVE, weights, rows, {"x": top[line], "y": bottom[line]})
    return Shape(
        recipes.weighted_sum(len(weights)),
        weights,
        {f"b{n}": (row, 1) for n, row in enumerate(weights)},
        {f"w{n}": weight for n, weight in enumerate(weights.values())},
    )


def _one_term(fit: Fit, variable: str, first: Person, second: Person, shape: Shape) -> Shape | None:
    """Where the variable has one row of its own, which may be an indicator, a slope or a log's."""
    (row, weight), has_product = shape.rows["b"], "p" in shape.rows
    if variable not in fit.model.variables or levels_of(fit.model, variable):
        if abs(weight) != 1:
            return None
        is_plain = len(fit.model.variables) == weight == 1 and "Intercept" in fit.rows
        simple = recipes.TWO_GROUPS if is_plain else recipes.ONE_ROW
        return shape._replace(recipe=recipes.PRODUCT if has_product else simple)

    x, y = float(first[variable]), float(second[variable])
    ends = fit.design(first)[row], fit.design(second)[row]

    def is_midway(value: float) -> bool:
        middle = fit.design({**first, variable: value})[row]
        return isclose(middle, sum(ends) / 2, rel_tol=1e-9, abs_tol=1e-12)

    rows = shape.rows | {"b": (row, 1.0)}
    if has_product:
        rows["p"] = rows["p"][0], shape.numbers["z"]
    if is_midway((x + y) / 2):
        recipe = recipes.STRAIGHT_IN_A_GROUP if has_product else recipes.STRAIGHT
        return Shape(recipe, shape.weights, rows, {"x": ends[0], "y": ends[1]})
    if min(x, y) > 0 and is_midway(sqrt(x * y)):
        base = log(x / y) / weight
        recipe = recipes.logged(recipes.kind_of_factor(x / y), isclose(base, 1), has_product)
        return Shape(recipe, shape.weights, rows, {"x": x, "y": y, "u": base})
    return None
