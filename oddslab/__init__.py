"""Odds ratios in logistic regression: a course, and the tools that it teaches."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that the command line starts without pandas, and an
# analysis script loads neither IPython nor matplotlib.
_ANALYSIS = {
    "display.report": ["report_table"],
    "display.sentences": ["interpret"],
    "stats.comparison": ["compare_models", "likelihood_ratio_test"],
    "stats.contrasts": ["contrast", "predict"],
    "stats.datasets": ["datasets", "load"],
    "stats.estimates": ["Estimate", "odds_ratio_from_coefficient"],
    "stats.existence": ["CollinearityError", "SeparationError"],
    "stats.fitting": ["fit"],
    "stats.hypotheses": ["overall_tests", "trend_test"],
    "stats.marginal": ["additive_interaction", "standardize"],
    "stats.model": ["Model"],
    "stats.odds_ratios": ["odds_ratios"],
    "stats.pooling": ["mantel_haenszel"],
    "stats.scales": ["inverse_logit", "logit", "odds", "probability", "risk_from_odds_ratio"],
    "stats.tables": ["TwoByTwo", "two_by_two"],
}
_HOMES = {
    **{name: (module, name) for module, names in _ANALYSIS.items() for name in names},
    "course_map": ("tutor.course_map", "course_map"),
    "homework": ("tutor.homework", "Homework"),
    "lesson": ("tutor.lesson", "Lesson"),
    "plot": ("display.plot", ""),
    "practice": ("tutor.practice", "practice"),
}

__all__ = sorted(name for names in _ANALYSIS.values() for name in names)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'oddslab' has no attribute {name!r}", name=name)
    path, attribute = _HOMES[name]
    module = import_module(f"oddslab.{path}")
    return getattr(module, attribute) if attribute else module


def __dir__() -> list[str]:
    return sorted(_HOMES)
