"""Questions about the 95% interval of an odds ratio."""

from math import exp

from scipy.special import ndtri

from oddslab.tutor.kinds.ranges import RATIO
from oddslab.tutor.questions import Numeric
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
        rounded=rounded_early(wald_limits, log_odds_ratio, standard_error),
        within=RATIO,
        hints=[
            "The standard error belongs to the log odds ratio, so work on the log scale.",
            "Go 1.96 standard errors down and up from the log odds ratio.",
            "Exponentiate both ends, and give the lower one first.",
        ],
        working=f"exp({log_odds_ratio:.4g} ± 1.96 × {standard_error:.4g}) "
        f"runs from {low:#.3g} to {high:#.3g}.",
    )
