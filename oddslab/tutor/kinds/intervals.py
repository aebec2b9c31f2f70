"""Questions about how sure an odds ratio is: its standard error, its 95% interval and its tests."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, exp, isclose, log, sqrt

from scipy.special import ndtri

from oddslab.tutor.kinds.groups import Group, read_table
from oddslab.tutor.kinds.ranges import LIMITS, SPREAD
from oddslab.tutor.kinds.tables import ODDS_RATIO
from oddslab.tutor.numeric import Numeric, Range
from oddslab.tutor.working.formulas import Formula, rounded
from oddslab.tutor.working.steps import LAST_STEP, RARE, Method, Slip, Steps, valid

Z = float(ndtri(0.975))
Covariance = Callable[[str, str], float]

_OTHER_MULTIPLIERS = [
    Slip("ci-one-se", 1.0),
    Slip("ci-90", float(ndtri(0.95))),
    Slip("ci-99", float(ndtri(0.995)), RARE),
    Slip("ci-level-as-multiplier", 0.95, RARE),
    Slip("ci-level-as-multiplier", 0.975, RARE),
    rounded(2.0),
]
_LIMIT = Formula(
    "exp(e + z * s)",
    typical={
        "ci-mixed-scales": "exp(e) + z * s",
        "ci-exp-se": ("exp(e) + z * exp(s)", "exp(e + z * exp(s))"),
        "ci-delta-symmetric": "exp(e) * (1 + z * s)",
        "ci-variance": "exp(e + z * s ** 2)",
    },
    plausible={"ci-no-log": "exp(exp(e) + z * s)", "log-base-10": "exp(e / log(10) + z * s)"},
)
_SCALE_OF_LIMITS = Formula(
    "x",
    typical={"ci-not-exp": "log(x)"},
    plausible={"percent-for-odds-ratio": "100 * (x - 1)", "exponentiated-twice": "exp(x)"},
)
_REVERSED, _FLIPPED = Slip("ci-reversed", cost=LAST_STEP), Slip("ci-flip-order")

_TABLE_ERROR = Formula(
    "sqrt(1 / a + 1 / b + 1 / c + 1 / d)",
    typical={
        "ci-totals": ("sqrt(1 / (a + b) + 1 / (c + d))", "sqrt(1 / (a + b + c + d))"),
        "se-events-only": "sqrt(1 / a + 1 / c)",
        "se-totals-for-others": "sqrt(1 / a + 1 / (a + b) + 1 / c + 1 / (c + d))",
        "se-added": (
            "sqrt(1 / a + 1 / b) + sqrt(1 / c + 1 / d)",
            "sqrt(1 / a) + sqrt(1 / b) + sqrt(1 / c) + sqrt(1 / d)",
        ),
    },
    plausible={
        "se-one-group": ("sqrt(1 / a + 1 / b)", "sqrt(1 / c + 1 / d)"),
        "se-no-reciprocals": "sqrt(a + b + c + d)",
        "se-of-other-measure": (
            "sqrt(1 / a - 1 / (a + b) + 1 / c - 1 / (c + d))",
            "sqrt(p * (1 - p) / (a + b) + q * (1 - q) / (c + d))",
        ),
    },
)
# Of two rows with the variances u and v, the standard errors s and t, and the covariance c.
DIFFERENCE_ERROR = Formula(
    "sqrt(u + v - 2 * c)",
    "sqrt(s ** 2 + t ** 2 - 2 * c)",
    typical={
        "se-no-cov": "sqrt(u + v)",
        "se-added": "s + t",
        "se-cov-sign": "sqrt(u + v + 2 * c)",
        "se-cov-once": "sqrt(u + v - c)",
        "se-one-row": ("s", "t"),
    },
    plausible={
        "se-subtracted": ("s - t", "t - s", "sqrt(abs(u - v))"),
        "se-is-covariance": ("c", "sqrt(c)"),
        "se-not-squared": "sqrt(s + t - 2 * c)",
        "se-squared-twice": "sqrt(u ** 2 + v ** 2 - 2 * c)",
    },
)
SUM_ERROR = Formula(
    "sqrt(u + x ** 2 * v + 2 * x * c)",
    "sqrt(s ** 2 + (x * t) ** 2 + 2 * x * c)",
    typical={
        "int-se-main": "s",
        "int-se-no-cov": "sqrt(u + x ** 2 * v)",
        "int-se-added": ("s + abs(x) * t", "s + t"),
        "int-se-cov-sign": "sqrt(u + x ** 2 * v - 2 * x * c)",
        "int-se-cov-once": "sqrt(u + x ** 2 * v + x * c)",
    },
    plausible={
        "int-forgot-x": "sqrt(u + v + 2 * c)",
        "se-one-row": "t",
        "se-is-covariance": "c",
        "se-not-squared": "sqrt(s + x ** 2 * t + 2 * x * c)",
    },
)
_TURNED = Formula(
    "1 / x", typical={"ci-negated": "-x"}, plausible={"ci-complement": ("1 - x", "2 - x")}
)
_FROM_LIMITS = Formula(
    "(log(h) - log(l)) / (2 * z)",
    "log(h / l) / (2 * 1.96)",
    typical={
        "se-from-unlogged": ("(h - l) / (2 * z)", "(h - e) / z", "(e - l) / z"),
        "se-whole-width": "log(h / l) / z",
        "se-is-margin": ("log(h / l) / 2", "log(h / e)"),
        "se-log-base-10": "log10(h / l) / (2 * z)",
    },
    plausible={
        "log-of-difference": "log(h - l) / (2 * z)",
        "se-half-twice": ("log(h / e) / (2 * z)", "log(e / l) / (2 * z)"),
        "se-unlogged-whole": "(h - l) / z",
    },
)
_PEOPLE = Formula(
    "n * (s / t) ** 2",
    typical={
        "se-scales-with-n": "n * s / t",
        "size-root-not-square": "n * sqrt(s / t)",
        "size-extra-only": "n * (s / t) ** 2 - n",
    },
)
_WALD_Z = Formula(
    "e / s",
    typical={
        "z-from-or": "exp(e) / s",
        "z-from-or-minus-one": "(exp(e) - 1) / s",
        "z-over-variance": "e / s ** 2",
    },
    plausible={
        "z-squared": "(e / s) ** 2",
        "z-over-margin": "e / (1.96 * s)",
        "log-base-10": "e / log(10) / s",
    },
)
_SIGNED = Range(null=0, last_steps=[Formula("x", typical={"beta-sign": "-x"})])

_FOUR_CELLS = (5, "The standard error from four cells")
WALD_HINTS = [
    "The standard error belongs to the log odds ratio, so work on the log scale.",
    "Go 1.96 standard errors down and up from the log odds ratio.",
    "Exponentiate both ends, and give the lower one first.",
]


def wald_limits(log_odds_ratio: float, standard_error: float, z: float = Z) -> list[float]:
    return [exp(log_odds_ratio - z * standard_error), exp(log_odds_ratio + z * standard_error)]


def work_limits(steps: Steps, estimate: float, error: float) -> list[float]:
    z = steps.choose("multiplier", _OTHER_MULTIPLIERS.copy) or Z
    return [_LIMIT(steps, e=estimate, s=error, z=side * z) for side in (-1, 1)]


def limits_of_ratio(
    steps: Steps,
    ratio: Callable[[Mapping[str, float]], float],
    rows: Sequence[str],
    covariance: Covariance,
    spread: Formula | None,
) -> list[float]:
    """The Wald limits of whatever the learner made of a model's rows, rightly or not.

    `ratio` gives their odds ratio with each of some rows moved by so much.
    """
    errors = {row: sqrt(covariance(row, row)) for row in rows}
    estimate = log(ratio({}))
    slopes = {row: (log(ratio({row: error})) - estimate) / error for row, error in errors.items()}
    weights = {row: slope for row, slope in slopes.items() if abs(slope * errors[row]) > 1e-12}
    row_by_row = Slip("level-divide-limits" if min(weights.values()) < 0 else "int-se-added")
    if len(weights) > 1 and not steps.choose("row by row", lambda: [row_by_row]):
        return work_limits(steps, estimate, error_of_sum(steps, weights, covariance, spread))
    low, high = (log(ratio({row: z * errors[row] for row in weights})) for z in (-Z, Z))
    error = (high - low) / (2 * Z)
    if len(weights) == 1:
        (row,) = weights
        error = error_of_sum(steps, {row: error / errors[row]}, covariance, spread)
    return work_limits(steps, (low + high) / 2, error)


def error_of_sum(
    steps: Steps,
    weights: Mapping[str, float],
    covariance: Covariance,
    spread: Formula | None = None,
) -> float:
    """The standard error of a weighted sum of rows. `spread` scales that of a single row."""
    if len(weights) == 1:
        ((row, weight),) = weights.items()
        error = sqrt(covariance(row, row))
        return spread(steps, k=abs(weight), s=error) if spread else abs(weight) * error
    if len(weights) > 2:
        terms = weights.items()
        return sqrt(sum(w * v * covariance(a, b) for a, w in terms for b, v in terms))
    first, second = weights
    is_difference = isclose(weights[first], -weights[second]) and ":" not in second
    if is_difference and weights[first] < 0:
        first, second = second, first
    u, v, x = covariance(first, first), covariance(second, second), weights[second] / weights[first]
    formula = DIFFERENCE_ERROR if is_difference else SUM_ERROR
    error = formula(
        steps, u=u, v=v, s=sqrt(u), t=sqrt(v), c=covariance(first, second), x=round(x, 9)
    )
    return abs(weights[first]) * error


def interval_question(
    method: Method, working: str = "", hints: Sequence[str] = WALD_HINTS
) -> Numeric:
    """A question for the limits that `method` gives, with the slips that can end any interval."""

    def finished(steps: Steps) -> list[float]:
        low, high = map(steps.carry, method(steps))
        if steps.choose("reversed", lambda: [_REVERSED]):
            low, high = 1 / high, 1 / low
        scale = _SCALE_OF_LIMITS.rule(steps)
        limits = [scale({"x": low}), scale({"x": high})]
        return limits[::-1] if steps.choose("order", lambda: [_FLIPPED]) else limits

    def wald_working(low: float, high: float) -> str:
        estimate, error = log(low * high) / 2, log(high / low) / (2 * Z)
        return f"exp({estimate:.4g} ± 1.96 × {error:.4g}) runs from {low:#.3g} to {high:#.3g}."

    return Numeric.from_method(
        finished, working.format if working else wald_working, within=LIMITS, hints=hints
    )


def wald_interval(log_odds_ratio: float, standard_error: float) -> Numeric:
    """The lower and upper limits of the odds ratio."""
    return interval_question(
        lambda steps: work_limits(steps, steps.given(log_odds_ratio), steps.given(standard_error))
    )


def table_standard_error(first: Group, second: Group) -> Numeric:
    """Of the log odds ratio, from the four cells."""
    cells = [first.events, first.others, second.events, second.others]
    return Numeric.from_method(
        lambda steps: _TABLE_ERROR(steps, **read_table(steps, first, second)),
        lambda error: (
            f"The variance is {' + '.join(f'1/{cell:,}' for cell in cells)} = "
            f"{error**2:#.4g}, and its square root is {error:#.3g}."
        ),
        within=SPREAD,
        taught_in=_FOUR_CELLS,
        hints=[
            "Write down the four cells: with and without the outcome, in each group.",
            "Divide 1 by each cell, and add the four results. That is the variance.",
            "The standard error is the square root of the variance: use `np.sqrt`.",
        ],
    )


def table_interval(first: Group, second: Group) -> Numeric:
    """The Wald limits for the first group against the second."""

    def method(steps: Steps) -> list[float]:
        table = read_table(steps, first, second)
        ratio = ODDS_RATIO.rule(steps)(table)
        return work_limits(steps, log(ratio), _TABLE_ERROR(steps, **table))

    start = (
        "From the four cells, find the log odds ratio, and its standard error: the square root of "
        "1/a + 1/b + 1/c + 1/d."
    )
    return interval_question(method, hints=[start, *WALD_HINTS[1:]]).but(taught_in=_FOUR_CELLS)


def reversed_interval(low: float, high: float) -> Numeric:
    """The limits for the opposite comparison."""
    return interval_question(
        lambda steps: [_TURNED(steps, x=steps.given(limit)) for limit in (high, low)],
        f"1 / {high:.4g} = {{:#.3g}}, and 1 / {low:.4g} = {{:#.3g}}.",
        [
            "When the two groups are swapped, an odds ratio becomes 1 divided by what it was.",
            "Do that to each limit, and put the lower result first.",
        ],
    )


def standard_error_from_interval(estimate: float, low: float, high: float) -> Numeric:
    """Of the log odds ratio, from a published odds ratio and its 95% Wald limits."""
    return Numeric.from_method(
        _FROM_LIMITS.of(e=estimate, l=low, h=high, z=1.96),
        lambda error: (
            f"log({high:g}) − log({low:g}) = {log(high / low):#.4g}, which is 2 × 1.96 "
            f"standard errors. So one is {error:#.3g}."
        ),
        # Either half of the interval serves too, and differs only by the paper's rounding.
        also_right=[log(high / estimate) / Z, log(estimate / low) / Z],
        within=SPREAD,
        hints=[
            "The interval was built on the log scale, so take the log of each limit.",
            "On that scale, each limit is 1.96 standard errors from the middle.",
            "Divide the distance between the two logs by 2 × 1.96.",
        ],
    )


def sample_size(people: int, standard_error: float, wanted: float) -> Numeric:
    """How many people would give the wanted standard error, with the cells in the same shares."""
    shrink, needed = standard_error / wanted, _PEOPLE.of(n=people, s=standard_error, t=wanted)

    def method(steps: Steps) -> float:
        size = needed(steps)
        return float(ceil(size)) if steps.choose("whole people", lambda: [valid()]) else size

    return Numeric.from_method(
        method,
        lambda size: (
            f"The standard error must be divided by {shrink:#.4g}, which takes "
            f"{shrink:#.4g}² times the people: {people:,} × {shrink**2:#.4g} = {size:,.0f}."
        ),
        hints=[
            "Divide your standard error by the one that is wanted.",
            "Square the result, and multiply by the number of people that you have.",
        ],
    )


def wald_z(log_odds_ratio: float, standard_error: float) -> Numeric:
    """The Wald statistic for no association."""
    return Numeric.from_method(
        _WALD_Z.of(e=log_odds_ratio, s=standard_error),
        lambda z: f"z = {log_odds_ratio:.4g} / {standard_error:.4g} = {z:#.3g}.",
        within=_SIGNED,
        hints=[
            "z counts how many standard errors the log odds ratio is from 0.",
            "Divide the log odds ratio by its standard error.",
        ],
    )
