"""Questions about a comparison under a fitted model, and about the model's tests."""

from math import log, sqrt
from typing import Literal

from scipy.special import chdtrc, ndtr

from oddslab.stats.model import Model
from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.fits import fit_of
from oddslab.tutor.kinds.intervals import interval_question, wald_limits
from oddslab.tutor.kinds.ranges import LOG_RATIO, RATIO, SPREAD
from oddslab.tutor.numeric import Numeric, Range
from oddslab.tutor.p_values import PValue
from oddslab.tutor.tolerance import closeness
from oddslab.tutor.working.formulas import Formula
from oddslab.tutor.working.steps import PLAUSIBLE, RARE, Pace, Slip, Steps, valid

_TWO_PEOPLE = [
    "Name the two people being compared, and write out the log-odds of each.",
    "Subtract the second from the first. Any term that is the same for both cancels.",
]
_SLOPE = Formula(
    "e",
    plausible={
        "beta-is-intercept": "i",
        "slope-is-one-group": "i + e",
        "se-for-estimate": "s",
    },
)
# From the log-likelihoods of the larger and the smaller model.
_LIKELIHOOD_RATIO = Formula(
    "2 * (l - m)",
    typical={"lr-not-doubled": "l - m", "lr-is-one-model": ("m", "l", "-2 * l", "-2 * m")},
    plausible={"int-deviance-doubled": "4 * (l - m)", "lr-is-aic": "2 * (l - m) - 2 * d"},
)
_STATISTIC = Range(
    0,
    reminder="This statistic can't be negative.",
    last_steps=[Formula("x", typical={"lr-sign": "-x"})],
)
_AIC_GAP = Formula(
    "a - b",
    typical={"aic-from-likelihood": "m - l"},
    plausible={"aic-one-model": ("a", "b")},
)
_AIC = Range(null=0, last_steps=[Formula("x", typical={"aic-order": "-x"})])


def odds_ratio(pair: Comparison) -> Numeric:
    """The odds ratio between the pair's two people."""
    return Numeric.from_method(
        pair.work_odds_ratio,
        lambda ratio: (
            f"The log-odds differ by {_subtraction(pair)}, "
            f"so the odds ratio is exp({log(ratio):.4g}) = {ratio:#.3g}."
        ),
        within=RATIO,
        hints=[*_TWO_PEOPLE, "That is a difference in log-odds. Exponentiate it with `np.exp`."],
    )


def log_odds_ratio(pair: Comparison) -> Numeric:
    """The difference in log-odds, which for a plain predictor is its coefficient."""

    def method(steps: Steps) -> float:
        reading = pair.read(steps)
        rows, error = reading.fit.rows, reading.fit.error(next(iter(reading.weights)))
        return _SLOPE(steps, e=reading.log_odds_ratio, i=rows.get("Intercept", 0), s=error)

    return Numeric.from_method(
        method,
        lambda _: f"The log-odds differ by {_subtraction(pair)}.",
        within=LOG_RATIO,
        hints=_TWO_PEOPLE,
    )


def standard_error(pair: Comparison) -> Numeric:
    """Of the log odds ratio."""
    return Numeric.from_method(
        pair.work_standard_error,
        lambda error: f"The variance is {error**2:#.3g}, and its square root is {error:#.3g}.",
        within=SPREAD,
        hints=[
            "Write the log odds ratio as a sum of coefficients, each times a number.",
            "Var(aX + bY) = a²Var(X) + b²Var(Y) + 2ab Cov(X, Y), and `.cov_params()` has those.",
            "The standard error is the square root of the variance.",
        ],
    )


def interval(pair: Comparison, ci: Literal["wald", "profile"] | None = None) -> Numeric:
    """The odds ratio's 95% limits, by either method unless the question names one."""
    if ci not in (None, "wald", "profile"):
        raise ValueError(f'The method must be "wald" or "profile", and not {ci!r}.')

    def other_method() -> list[Slip]:
        if pair.model.cluster:
            return []
        if ci is None or closeness(pair.limits("profile"), pair.limits("wald")) == 1:
            return [valid()]
        return [Slip("ci-other-method")]

    def method(steps: Steps) -> list[float]:
        is_other = bool(steps.choose("method", other_method))
        # Profile limits are slow to find, so slips on top of the other method go unsearched.
        steps.pace = Pace.TOO_SLOW if is_other else Pace.QUICK
        is_profile = is_other != (ci == "profile")
        limits = pair.work_profile_limits(steps) if is_profile else pair.work_wald_limits(steps)
        steps.pace = Pace.QUICK
        return limits

    if ci == "profile":
        working = "The profile interval runs from {:#.3g} to {:#.3g}."
        hints = ["statsmodels gives only Wald limits.", 'Use `ol.odds_ratios` with `ci="profile"`.']
        return interval_question(method, working, hints)
    if not pair.model.cluster:
        return interval_question(method)
    # Programs differ in the fourth figure of this standard error, so the working leaves it out.
    working = "Allowing for the clusters, the interval runs from {:#.3g} to {:#.3g}."
    question = interval_question(method, working)
    # GEE gives cluster-robust limits too, but with no correction for the number of clusters.
    clusters = pair.model.data[pair.model.cluster].nunique()
    error = pair.standard_error * sqrt((clusters - 1) / clusters)
    return question.but(also_right=[wald_limits(pair.log_odds_ratio, error)])


def p_value(test: Comparison | float) -> PValue:
    """The two-sided Wald p-value for a comparison, or any p-value that the key works out."""
    slips = [
        Slip("p-one-sided", lambda z: ndtr(-abs(z))),
        Slip("p-is-statistic", lambda z: z),
        Slip("p-wrong-tail", lambda z: 1 - 2 * ndtr(-abs(z)), PLAUSIBLE),
        Slip("p-wrong-tail", lambda z: ndtr(abs(z)), RARE),
        Slip("p-wrong-tail", lambda z: 2 * ndtr(abs(z)), RARE),
    ]

    def method(steps: Steps) -> float:
        if not isinstance(test, Comparison):
            return steps.given(test)
        z = steps.carry(test.read(steps).log_odds_ratio) / steps.given(test.standard_error)
        other = steps.choose("tails", slips.copy)
        return float(other(z) if other else 2 * ndtr(-abs(z)))

    return PValue.from_method(
        method,
        lambda p: f"The p-value is {p:.2g}.",
        hints=[
            "A fitted model's `.pvalues` has a p-value for each row.",
            'Give it as a number or, if it is below 0.001, as `"<0.001"`.',
        ],
    )


def likelihood_ratio_statistic(model: Model, against: str = "1") -> Numeric:
    """For the model against a smaller one with these predictors: by default, only an intercept."""
    smaller = model.refit(against)
    larger, baseline = fit_of(model), fit_of(smaller)
    extra = len(model.coefficients) - len(smaller.coefficients)

    def other_numbers() -> list[Slip]:
        statistic = smaller.deviance - model.deviance
        added = model.coefficients.index.difference(smaller.coefficients.index)
        z = (model.coefficients / model.standard_errors)[added]
        return [
            Slip("lr-is-p-value", float(chdtrc(extra, statistic))),
            *(Slip("lr-is-wald", float(x**2)) for x in z if extra == 1),
            Slip("int-one-deviance", model.deviance, PLAUSIBLE),
            Slip("int-one-deviance", smaller.deviance, PLAUSIBLE),
        ]

    def method(steps: Steps) -> float:
        if other := steps.choose("statistic", other_numbers):
            return float(other)
        fitted = larger.read(steps)
        return _LIKELIHOOD_RATIO(
            steps, l=fitted.log_likelihood, m=baseline.read(steps).log_likelihood, d=extra
        )

    return Numeric.from_method(
        method,
        lambda x: f"The log-likelihoods differ by {x / 2:#.4g}, and twice that is {x:#.4g}.",
        within=_STATISTIC,
        hints=[
            "An `smf.logit` result holds its log-likelihood in `.llf`, and that of the model "
            "with only an intercept in `.llnull`.",
            "Subtract the smaller from the larger, and double the difference.",
        ],
    )


def aic_difference(first: Model, second: Model) -> Numeric:
    """The first model's AIC minus the second's."""
    fits = fit_of(first), fit_of(second)

    def method(steps: Steps) -> float:
        one, other = (fit.read(steps) for fit in fits)
        likelihoods = {"l": one.log_likelihood, "m": other.log_likelihood}
        return _AIC_GAP(steps, a=one.aic, b=other.aic, **likelihoods)

    return Numeric.from_method(
        method,
        lambda gap: (
            f"{first.aic:.2f} − {second.aic:.2f} = {gap:#.3g}. The lower AIC is the better."
        ),
        within=_AIC,
        hints=["Fit both models to the same rows.", "Each fitted model holds its own in `.aic`."],
    )


def _subtraction(pair: Comparison) -> str:
    """The terms that don't cancel, those that are added coming first, and their sum."""
    reading, terms = pair.read(Steps()), []  # type: ignore[var-annotated]
    for name, weight in sorted(reading.weights.items(), key=lambda term: term[1] < 0):
        slope = reading.fit.rows[name]
        times = "" if abs(weight) == 1 else f"{abs(weight):.4g} × "
        bracketed = slope < 0 and (terms or times or weight < 0)
        number = f"({slope:.4g})" if bracketed else f"{slope:.4g}"
        terms.append(f"{'−' if weight < 0 else '+'} {times}{number}")
    working, total = " ".join(terms).removeprefix("+ "), f"{reading.log_odds_ratio:.4g}"
    working = f"−{working[2:]}" if working.startswith("− ") else working
    return total if working.replace("−", "-") == total else f"{working} = {total}"
