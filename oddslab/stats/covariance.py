"""Standard errors that allow for clusters, for overdispersion or for a wrong variance."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from oddslab.stats.estimation import Solution
from oddslab.stats.likelihoods import Binomial
from oddslab.stats.rank import triangular_factor

SANDWICHES = ("HC0", "HC1", "HC2", "HC3")


@dataclass(frozen=True)
class Errors:
    """How to work out standard errors other than the binomial model's own.

    Attributes
    ----------
    kind : "cluster"; one of `SANDWICHES`; or a dispersion: "Pearson", "deviance" or "fixed".
    correction : for G clusters, "clusters" is G / (G - 1), as in R's vcovCL and Stata's logit.
        "rows" is that times (n - 1) / (n - k), as in statsmodels, and "none" is 1.
    """

    kind: str
    correction: str = "clusters"
    dispersion: float = 1


def robust_root(
    errors: Errors, solution: Solution, copies: np.ndarray, clusters: np.ndarray | None
) -> tuple[np.ndarray, str]:
    """A root of the covariance of the peak's position, and the method's name.

    `copies` is how many independent observations each row stands for: its people in a frequency
    table, but one if the row counts the events in a group.
    """
    peak, used = solution.peak, solution.used
    likelihood, count = peak.likelihood, copies.sum()
    assert isinstance(likelihood, Binomial)
    _, residuals, variances = likelihood.by_row(peak.position)
    spare = count - solution.rank
    if errors.kind == "cluster":
        assert clusters is not None
        groups = clusters.max() + 1
        if groups <= len(peak.position):
            raise ValueError(
                f"There are only {groups} clusters for {len(peak.position)} coefficients, too few "
                "for robust intervals. Put the cluster in the formula as a predictor instead."
            )
        scores = np.array([np.bincount(clusters[used], residuals * x) for x in likelihood.matrix.T])
        factor = 1 if errors.correction == "none" else groups / (groups - 1)
        factor *= (count - 1) / spare if errors.correction == "rows" else 1
        return _sandwich(solution, scores.T, factor), f"cluster-robust ({groups:,} clusters)"
    if errors.kind == "fixed":
        return peak.root * np.sqrt(
            errors.dispersion
        ), f"dispersion fixed at {errors.dispersion:.3g}"
    leverage = variances * ((likelihood.matrix @ peak.root) ** 2).sum(axis=1) / copies[used]
    if spare <= 0 or (errors.kind in SANDWICHES and leverage.max() > 1 - 1e-8):
        raise ValueError(
            "This model fits some of its rows exactly, so their scatter cannot give standard "
            "errors. Fit it without scale= and cov_type=, or to one row for each person."
        )
    if errors.kind in SANDWICHES:
        power = {"HC2": 0.5, "HC3": 1}.get(errors.kind, 0)
        scores = residuals / np.sqrt(copies[used]) / (1 - leverage) ** power
        factor = count / spare if errors.kind == "HC1" else 1
        root = _sandwich(solution, scores[:, None] * likelihood.matrix, factor)
        return root, f"robust ({errors.kind})"
    if errors.kind == "Pearson":
        dispersion = (residuals**2 / variances.clip(1e-300)).sum() / spare
    else:
        dispersion = deviance(likelihood.events, likelihood.totals, peak.height) / spare
    method = f"quasi-binomial ({errors.kind} dispersion {dispersion:.3g})"
    return peak.root * np.sqrt(dispersion), method


def deviance(events: np.ndarray, totals: np.ndarray, log_likelihood: float) -> float:
    """Twice the fall from a perfect fit to this log-likelihood, which counts no orderings."""
    counts = np.array([events, totals - events])
    return max(0.0, 2 * float(special.xlogy(counts, counts / totals).sum() - log_likelihood))


def _sandwich(solution: Solution, scores: np.ndarray, factor: float) -> np.ndarray:
    root = solution.peak.root
    return root @ root.T @ triangular_factor(scores).T * np.sqrt(factor)
