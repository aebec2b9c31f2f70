"""Odds ratios in logistic regression: a course, and the tools that it teaches."""

from importlib import import_module
from typing import Any

from oddslab.display.report import report_table
from oddslab.display.sentences import interpret
from oddslab.stats.comparison import compare_models, likelihood_ratio_test
from oddslab.stats.contrasts import contrast, predict
from oddslab.stats.datasets import datasets, load
from oddslab.stats.estimates import Estimate, odds_ratio_from_coefficient
from oddslab.stats.existence import CollinearityError, SeparationError
from oddslab.stats.fitting import fit
from oddslab.stats.marginal import additive_interaction, standardize
from oddslab.stats.model import Model
from oddslab.stats.odds_ratios import odds_ratios
from oddslab.stats.pooling import mantel_haenszel
from oddslab.stats.scales import inverse_logit, logit, odds, probability, risk_from_odds_ratio
from oddslab.stats.tables import TwoByTwo, two_by_two

__all__ = [
    "CollinearityError",
    "Estimate",
    "Model",
    "SeparationError",
    "TwoByTwo",
    "additive_interaction",
    "compare_models",
    "contrast",
    "datasets",
    "fit",
    "interpret",
    "inverse_logit",
    "likelihood_ratio_test",
    "load",
    "logit",
    "mantel_haenszel",
    "odds",
    "odds_ratio_from_coefficient",
    "odds_ratios",
    "predict",
    "probability",
    "report_table",
    "risk_from_odds_ratio",
    "standardize",
    "two_by_two",
]

# Imported on first use, so that an analysis script loads neither IPython nor matplotlib.
_LAZY = {
    "course_map": "oddslab.tutor.lesson:course_map",
    "homework": "oddslab.tutor.homework:Homework",
    "lesson": "oddslab.tutor.lesson:Lesson",
    "plot": "oddslab.display.plot:",
    "practice": "oddslab.tutor.practice:practice",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'oddslab' has no attribute {name!r}", name=name)
    path, _, attribute = _LAZY[name].partition(":")
    module = import_module(path)
    return getattr(module, attribute) if attribute else module


def __dir__() -> list[str]:
    return sorted([*__all__, *_LAZY])
