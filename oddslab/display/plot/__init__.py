"""Plots of odds ratios and models. Each draws on `ax`, or a new figure, and returns the Axes."""

from oddslab.display.plot.fitted import contours, curves
from oddslab.display.plot.forest_plot import forest
from oddslab.display.plot.linearity_check import linearity
from oddslab.display.plot.ratios import odds_ratio_by, odds_ratio_curve, risk_by_baseline

__all__ = [
    "contours",
    "curves",
    "forest",
    "linearity",
    "odds_ratio_by",
    "odds_ratio_curve",
    "risk_by_baseline",
]
