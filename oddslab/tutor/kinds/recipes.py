"""From a model's coefficients to an odds ratio, for each shape that a comparison can have.

The symbols are the same throughout. `b` and `c` are the compared variable's own coefficients, `p`
is a product term's, `i` is the intercept and `m` is the other variable's own term. The two people
are at `x` and `y`, which are `k` apart. `z` multiplies the product term, and may be the log of `v`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from math import nan

from oddslab.tutor.working.formulas import Formula, Variants
from oddslab.tutor.working.steps import PLAUSIBLE, Method, Slip, Steps

_ROW_LEFT_OUT = [Slip("int-main-only", "p"), Slip("int-main-dropped", "b", PLAUSIBLE)]
# Output that is printed in a question may not show what only a slip would use.
_NOT_SHOWN = dict.fromkeys("imv", nan)


@dataclass(frozen=True)
class Recipe:
    """`gap` finds `k` for `formula`. `spread` scales one row's standard error to the whole gap."""

    formula: Formula
    gap: Formula | None = None
    spread: Formula | None = None

    def __call__(self, steps: Steps, values: Mapping[str, float]) -> float:
        known = _NOT_SHOWN | dict(values) | self._left_out(steps, values)
        if self.gap:
            known["k"] = self.gap(steps, x=known["x"], y=known["y"])
        return self.formula(steps, **known)

    def rule(self, steps: Steps, symbols: Mapping[str, float]) -> Callable[..., float]:
        """The recipe as it was followed, to apply to other values of the coefficients."""
        fixed = self._left_out(steps, symbols)
        if self.gap:
            fixed["k"] = self.gap.rule(steps)(symbols)
        rule = self.formula.rule(steps)
        return lambda values: rule(_NOT_SHOWN | values | fixed)

    def of(self, **numbers: float) -> Method:
        return lambda steps: self(steps, {name: steps.given(x) for name, x in numbers.items()})

    def in_a_group(self, forgot_x: str, extra_main: str | tuple[str, ...]) -> "Recipe":
        """For a slope that has a product term added to it."""
        typical = {
            "int-term-only": "exp(p)",
            "int-forgot-x": forgot_x,
            "int-extra-main": extra_main,
        }
        return replace(self, formula=self.formula.where("b", "(b + p)", {}, typical))

    def _left_out(self, steps: Steps, values: Mapping[str, float]) -> dict[str, float]:
        symbol = "p" in values and steps.choose("row left out", _ROW_LEFT_OUT.copy)
        return {symbol: 0.0} if symbol else {}


_WITH_INTERCEPT: Variants = {"or-intercept": "exp(i)", "or-adds-intercept": "exp(i + b)"}
_MISREAD: Variants = {
    "intercept-subtracted": "exp(b - i)",
    "or-one-plus-beta": "1 + b",
    "or-expit-slope": "expit(b)",
}
ONE_ROW = Recipe(Formula("exp(b)", plausible={**_WITH_INTERCEPT, **_MISREAD}))
# The only predictor is the two groups, so each one's risk can be read from the rows too.
TWO_GROUPS = Recipe(
    Formula(
        "exp(b)",
        "exp(i + b) / exp(i)",
        typical={
            **_WITH_INTERCEPT,
            "or-expit-slope": "expit(b)",
            "or-is-rr": "expit(i + b) / expit(i)",
        },
        plausible={**_MISREAD, "fit-gaussian": "exp(expit(i + b) - expit(i))"},
    )
)
TWO_ROWS = Recipe(
    Formula(
        "exp(b - c)",
        "exp(b) / exp(c)",
        typical={
            "level-wrong-ref": ("exp(b)", "exp(c)"),
            "level-subtract-ors": "exp(b) - exp(c)",
            "level-add-betas": "exp(b + c)",
            "level-divide-betas": "exp(b / c)",
        },
        plausible={
            "level-ratio-of-betas": "b / c",
            "intercept-added": "exp(i + b - c)",
            "or-is-rr": "expit(i + b) / expit(i + c)",
        },
    )
)
PRODUCT = Recipe(
    Formula(
        "exp(b + z * p)",
        "exp(b) * exp(p) ** z",
        typical={
            "int-term-only": "exp(p)",
            "int-forgot-x": "exp(b + p)",
            "int-extra-main": "exp(b + z * p + m)",
            "int-add-ors": ("exp(b) + exp(z * p)", "exp(b) + z * exp(p)"),
        },
        plausible={
            "log-modifier-raw": "exp(b + v * p)",
            "log-wrong-base": "exp(b + log10(v) * p)",
            "intercept-added": ("exp(i + b + z * p)", "exp(i + b + z * p + m)"),
            "int-odds-times": "exp(b) * exp(p) * z",
            "misplaced-bracket": "exp(z * (b + p))",
        },
    )
)

STRAIGHT = Recipe(
    Formula(
        "exp(b * k)",
        "exp(b) ** k",
        "exp(b * (x - y))",
        "exp(b * x) / exp(b * y)",
        typical={
            "k-ignored": "exp(b)",
            "k-times-or": "k * exp(b)",
            "k-adds-percent": "1 + k * (exp(b) - 1)",
            "k-divided": "exp(b / k)",
        },
        plausible={
            "intercept-added": ("exp(i + b * k)", "exp(i + b * x)"),
            "or-intercept": "exp(i)",
            "or-one-plus-beta": "1 + b * k",
            "or-expit-slope": "expit(b * k)",
            "or-is-rr": "expit(i + b * x) / expit(i + b * y)",
        },
    ),
    Formula(
        "x - y",
        plausible={
            "int-value-for-step": ("x", "y"),
            "log-ratio-for-straight": "x / y",
            "k-miscounted": "x - y + 1",
        },
    ),
    Formula("k * s", typical={"k-se-unscaled": "s", "k-se-sqrt": "sqrt(k) * s"}),
)
STRAIGHT_IN_A_GROUP = STRAIGHT.in_a_group("exp(b * k + p)", "exp(m + (b + p) * k)")

CURVE = Recipe(
    Formula(
        "exp(b * (x - y) + c * (x ** 2 - y ** 2))",
        "exp((b * x + c * x ** 2) - (b * y + c * y ** 2))",
        typical={
            "spline-term-as-or": ("exp(b * (x - y))", "exp(c * (x ** 2 - y ** 2))", "exp(b)"),
            "square-of-difference": "exp(b * (x - y) + c * (x - y) ** 2)",
            "square-not-squared": "exp((b + c) * (x - y))",
        },
        plausible={
            "int-value-for-step": "exp(b * x + c * x ** 2)",
            "or-is-rr": "expit(i + b * x + c * x ** 2) / expit(i + b * y + c * y ** 2)",
            "square-doubled": "exp(b * (x - y) + c * (2 * x - 2 * y))",
        },
    )
)


@cache
def logged(factor_is: str, natural: bool, in_a_group: bool = False) -> Recipe:
    """For a predictor's log, whose base has the natural log `u`.

    `factor_is` "rise" or "fall" for a change that people state as a percentage, or else "multiple".
    """
    gaps = {"log-of-difference": "x - y", "log-value-for-ratio": "x"}
    percentages = {"log-pct-as-factor": "abs(x / y - 1)"} if factor_is != "multiple" else {}
    if factor_is == "fall":
        percentages |= {"log-less-as-more": "2 - x / y", "log-less-as-inverse": "1 / (2 - x / y)"}
    if percentages:
        gaps["log-pct-as-factor"] = "100 * abs(x / y - 1)"
    typical = {
        "log-unit-or": "exp(b)",
        "log-exp-2b": "exp(k * b)",
        "log-2-times-or": "k * exp(b)",
        "log-wrong-base": "exp(b * log10(k))" if natural else "k ** b",
    }
    plausible: dict[str, str | tuple[str, ...]] = {
        "log-slope-as-is": "b",
        "log-power-swapped": "b ** k",
        "log-power-of-or": "k ** exp(b)",
        "log-as-straight": "exp(b * (x - y))",
        "intercept-added": "exp(i) * k ** b",
    }
    if percentages:
        typical["log-pct-approx"] = "exp((k - 1) * b)"
    spellings = ("k ** b", "(x / y) ** b", "exp(b * log(k))", "exp(b * (log(x) - log(y)))")
    recipe = Recipe(
        Formula(
            *(spellings if natural else ["exp(b * log(k) / u)"]),
            typical=typical,
            plausible=plausible,
        ),
        Formula("x / y", typical=percentages, plausible=gaps),
        Formula("k * s", typical={"log-se-unscaled": "s"}),
    )
    if in_a_group:
        return recipe.in_a_group("k ** b * exp(p)", ("k ** (b + p + m)", "exp(m) * k ** (b + p)"))
    return recipe


def kind_of_factor(factor: float) -> str:
    return "fall" if 0.5 < factor < 1 else "rise" if 1 < factor < 1.5 else "multiple"


@cache
def weighted_sum(terms: int) -> Recipe:
    """For any other shape: the coefficients `b0`, `b1`, … times the weights `w0`, `w1`, …."""
    return Recipe(Formula(f"exp({' + '.join(f'w{n} * b{n}' for n in range(terms)) or 0})"))
