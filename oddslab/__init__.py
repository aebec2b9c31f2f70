"""Odds ratios in logistic regression: a course, and the tools that it teaches."""

from oddslab.stats.datasets import datasets, load

__all__ = [
    "datasets",
    "load",
]
