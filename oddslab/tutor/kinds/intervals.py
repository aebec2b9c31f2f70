"""Questions about how sure an odds ratio is: its standard error, its 95% interval and its tests."""

from collections.abc import Sequence
from math import ceil, exp, log, log10, sqrt
from operator import truediv

import numpy as np
from scipy.special import chdtrc, ndtri

from oddslab.stats.model import Model
from oddslab.tutor.kinds.groups import Group
from oddslab.tutor.kinds.ranges import RATIO, SPREAD
from oddslab.tutor.kinds.wording import as_reported, words
from oddslab.tutor.questions import RIGHT, Choice, Numeric, Sentence
from oddslab.tutor.tolerance import rounded_early

Z = float(ndtri(0.975))


def wald_limits(log_odds_ratio: float, standard_error: float, z: float = Z) -> list[float]:
    return [exp(log_odds_ratio - z * standard_error), exp(log_odds_ratio + z * standard_error)]


def wald_interval(log_odds_ratio: float, standard_error: float) -> Numeric:
    """The lower and upper limits of the odds ratio."""
    estimate, margin = exp(log_odds_ratio), Z * standard_error
    low, high = wald_limits(log_odds_ratio, standard_error)

    def around_estimate(half_width: float) -> list[float]:
        return [estimate - half_width, estimate + half_width]

    return Numeric(
        [low, high],
        {
            "ci-not-exp": [log_odds_ratio - margin, log_odds_ratio + margin],
            "ci-flip-order": [high, low],
            "ci-reversed": [1 / high, 1 / low],
            "ci-mixed-scales": around_estimate(margin),
            "ci-exp-se": around_estimate(Z * exp(standard_error)),
            "ci-delta-symmetric": around_estimate(estimate * margin),
            "ci-one-se": wald_limits(log_odds_ratio, standard_error, z=1),
            "ci-90": wald_limits(log_odds_ratio, standard_error, z=ndtri(0.95)),
            "ci-variance": wald_limits(log_odds_ratio, standard_error**2),
        },
        also_right=[wald_limits(log_odds_ratio, standard_error, z=1.96)],
        rounded=rounded_early(wald_limits, log_odds_ratio, standard_error)
        + rounded_early(lambda error: wald_limits(log_odds_ratio, error), standard_error),
        within=RATIO,
        hints=[
            "The standard error belongs to the log odds ratio, so work on the log scale.",
            "Go 1.96 standard errors down and up from the log odds ratio.",
            "Exponentiate both ends, and give the lower one first.",
        ],
        working=f"exp({log_odds_ratio:.4g} ± 1.96 × {standard_error:.4g}) "
        f"runs from {low:#.3g} to {high:#.3g}.",
    )


def table_standard_error(first: Group, second: Group) -> Numeric:
    """Of the log odds ratio, from the four cells."""
    cells = [first.events, first.others, second.events, second.others]
    reciprocals = [1 / cell for cell in cells]
    variance = sum(reciprocals)
    return Numeric(
        sqrt(variance),
        {
            "se-is-variance": variance,
            "ci-totals": sqrt(1 / first.total + 1 / second.total),
            "se-events-only": sqrt(1 / first.events + 1 / second.events),
            "se-totals-for-others": sqrt(
                1 / first.events + 1 / first.total + 1 / second.events + 1 / second.total
            ),
            "se-added": sqrt(sum(reciprocals[:2])) + sqrt(sum(reciprocals[2:])),
            "se-exponentiated": exp(sqrt(variance)),
        },
        rounded=rounded_early(sqrt, variance)
        + rounded_early(lambda *terms: sqrt(sum(terms)), *reciprocals),
        within=SPREAD,
        hints=[
            "Write down the four cells: with and without the outcome, in each group.",
            "Add up 1 divided by each cell. That is the variance.",
            "The standard error is the square root of the variance: use `np.sqrt`.",
        ],
        working=f"The variance is {' + '.join(f'1/{cell:,}' for cell in cells)} = {variance:#.4g}, "
        f"and its square root is {sqrt(variance):#.3g}.",
    )


def table_interval(first: Group, second: Group) -> Numeric:
    """The Wald limits for the first group against the second."""
    ratio, (error,) = first.odds / second.odds, table_standard_error(first, second).right_answer()
    return wald_interval(log(ratio), error).also(
        {
            "ci-totals": wald_limits(log(ratio), sqrt(1 / first.total + 1 / second.total)),
            # Capped, because a huge odds ratio would overflow.
            "ci-no-log": wald_limits(min(ratio, 600), error),
            "log-base-10": wald_limits(log10(ratio), error),
        }
    )


def reversed_interval(low: float, high: float) -> Numeric:
    """The limits for the opposite comparison."""
    return Numeric(
        [1 / high, 1 / low],
        {
            "ci-flip-order": [1 / low, 1 / high],
            "ci-reversed": [low, high],
            "ci-not-exp": [-log(high), -log(low)],
        },
        within=RATIO,
        hints=[
            "What happens to an odds ratio when the two groups are swapped?",
            "Do that to each limit, and see which is now the lower.",
        ],
        working=f"1 / {high:.4g} = {1 / high:#.3g}, and 1 / {low:.4g} = {1 / low:#.3g}.",
    )


def standard_error_from_interval(estimate: float, low: float, high: float) -> Numeric:
    """Of the log odds ratio, from a published odds ratio and its 95% Wald limits."""
    width = log(high / low)
    return Numeric(
        width / (2 * Z),
        {
            "se-from-unlogged": (high - low) / (2 * Z),
            "se-whole-width": width / Z,
            "se-is-margin": width / 2,
            "se-log-base-10": log10(high / low) / (2 * Z),
        },
        # Either half of the interval serves too, and differs only by the paper's rounding.
        also_right=[log(high / estimate) / Z, log(estimate / low) / Z],
        rounded=rounded_early(lambda top, bottom: (top - bottom) / (2 * Z), log(high), log(low)),
        within=SPREAD,
        hints=[
            "The interval was built on the log scale, so take the log of each limit.",
            "On that scale, how many standard errors is it from one limit to the other?",
            "Divide the distance between the two logs by 2 × 1.96.",
        ],
        working=f"log({high:g}) − log({low:g}) = {width:#.4g}, which is 2 × 1.96 standard errors. "
        f"So one is {width / (2 * Z):#.3g}.",
    )


def sample_size(people: int, standard_error: float, wanted: float) -> Numeric:
    """How many people would give the wanted standard error, with the cells in the same shares."""
    shrink = standard_error / wanted
    needed = people * shrink**2
    return Numeric(
        needed,
        {
            "se-scales-with-n": people * shrink,
            "size-root-not-square": people * sqrt(shrink),
            "size-extra-only": needed - people,
        },
        also_right=[ceil(needed)],
        rounded=rounded_early(lambda error: people * (error / wanted) ** 2, standard_error),
        hints=[
            "How many times smaller must the standard error become?",
            "Halving it takes four times the people. What is the general rule?",
        ],
        working=f"The standard error must be divided by {shrink:#.4g}, which takes "
        f"{shrink:#.4g}² times the people: {people:,} × {shrink**2:#.4g} = {needed:,.0f}.",
    )


def wald_z(log_odds_ratio: float, standard_error: float) -> Numeric:
    """The Wald statistic for no association."""
    z, ratio = log_odds_ratio / standard_error, exp(log_odds_ratio)
    return Numeric(
        z,
        {
            "z-from-or": ratio / standard_error,
            "z-from-or-minus-one": (ratio - 1) / standard_error,
            "z-over-variance": z / standard_error,
            "beta-sign": -z,
        },
        rounded=rounded_early(truediv, log_odds_ratio, standard_error),
        hints=[
            "On the log scale, no association is 0. How far from 0 is the estimate?",
            "Divide the log odds ratio by its standard error.",
        ],
        working=f"z = {log_odds_ratio:.4g} / {standard_error:.4g} = {z:#.3g}.",
    )


def likelihood_ratio_statistic(model: Model) -> Numeric:
    """For the model against one with only an intercept."""
    baseline = model.refit("1").log_likelihood
    gain = model.log_likelihood - baseline
    z = (model.coefficients / model.standard_errors).drop("Intercept")
    return Numeric(
        2 * gain,
        {
            "lr-not-doubled": gain,
            "lr-sign": -2 * gain,
            "lr-is-p-value": chdtrc(len(model.coefficients) - 1, 2 * gain),
            "lr-is-one-model": baseline,
        }
        | ({"lr-is-wald": z.item() ** 2} if len(z) == 1 else {}),
        hints=[
            "An `smf.logit` result holds its log-likelihood in `.llf`, and that of the model "
            "with only an intercept in `.llnull`.",
            "Subtract the smaller from the larger, and double the difference.",
        ],
        working=f"The log-likelihood rises by {gain:#.4g}, and twice that is {2 * gain:#.4g}.",
    )


def interval_verdict(limits: Sequence[float]) -> Choice:
    """What a 95% interval for an odds ratio lets one conclude."""
    low, high = limits
    covers = low <= 1 <= high
    return Choice(
        {
            "The data are evidence of an association, at the 5% level": (
                "ci-null-zero" if covers else RIGHT
            ),
            "The data show that the two groups have the same odds": (
                "ci-no-effect" if covers else "ci-excludes-one"
            ),
            "The data leave it open which group has the higher odds": (
                RIGHT if covers else "ci-excludes-one"
            ),
        },
        hints=[
            "Which odds ratio means no association? Is it inside the interval?",
            "Every value inside the interval is compatible with the data. Read out both ends.",
        ],
        working=f"The interval from {low:.2f} to {high:.2f} "
        + (
            "includes 1, but it also includes lower odds and higher odds. It settles nothing "
            "about the direction, and it doesn't show that the odds are equal."
            if covers
            else f"lies wholly {'above' if low > 1 else 'below'} 1, the value for no association."
        ),
    )


def interval_sentence(
    size: Numeric,
    limits: Numeric,
    *,
    method: str | None,
    outcome: str,
    group: str,
    reference: str,
    randomised: bool = False,
) -> Sentence:
    """The sentence that reports an odds ratio with its "Wald" or "profile" limits.

    Where `limits` accepts either, `method` is None and the sentence has no slot for it.
    """
    low, high = limits.right_answer()
    reported = [np.round(each, 2).tolist() for each in (limits.right, *limits.also_right)]
    methods = {"Wald": "ci-mislabelled", "profile": "ci-mislabelled"}
    named = {"method": words({**methods, method: RIGHT})} if method else {}
    slots: dict[str, Choice | Numeric] = {
        "size": as_reported(size),
        "measure": words({"odds": RIGHT, "risk": "say-likely", "log-odds": "say-log-odds"}),
        "limits": limits.but(also_right=[*limits.also_right, *reported]),
        **named,
        "evidence": words(
            {"includes": RIGHT, "excludes": "ci-null-zero"}
            if low <= 1 <= high
            else {"excludes": RIGHT, "includes": "ci-excludes-one"}
        ),
        "claim": words(
            {"cause and effect": RIGHT, "association only": "say-too-timid"}
            if randomised
            else {"association only": RIGHT, "cause and effect": "say-causal"}
        ),
    }
    sentence = Sentence(
        f"Compared with {reference}, {group} had {{size}} times the {{measure}} of {outcome} "
        + (
            "(95% interval {limits}, by the {method} method)"
            if method
            else "(95% interval {limits})"
        )
        + ". The interval {evidence} the value for no association. "
        "The study's design supports a claim of {claim}.",
        slots,
        hints=[
            "Give the limits as a list, with the lower one first."
            + (" Which method made them?" if method else ""),
            "Which odds ratio means no association? Did anyone assign people to the groups?",
        ],
    )
    return sentence.but(working=sentence.describe(sentence.right_answer()))
