"""Questions about fits that need care: empty cells, curves, dropped rows and clusters."""

from collections.abc import Sequence
from math import exp, inf, log, sqrt

import pandas as pd

from oddslab.stats.model import Model
from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.groups import Group
from oddslab.tutor.kinds.intervals import table_standard_error, wald_interval, wald_limits
from oddslab.tutor.kinds.ranges import RATIO, SPREAD
from oddslab.tutor.questions import Numeric
from oddslab.tutor.tolerance import rounded_early


def firth_odds_ratio(first: Group, second: Group) -> Numeric:
    """For a table with an empty cell, where the penalty adds a half to each of the four."""
    cells = [first.events, first.others, second.events, second.others]
    a, b, c, d = (cell + 0.5 for cell in cells)
    ratio = _cross_product([a, b, c, d])
    return Numeric(
        ratio,
        {
            "half-in-one-cell": _cross_product([cell or 0.5 for cell in cells]),
            "half-is-one": _cross_product([cell + 1 for cell in cells]),
            "half-left-out": _cross_product(cells) if first.others and second.events else inf,
            "cells-totals": _cross_product([a, first.total + 0.5, c, second.total + 0.5]),
            "or-inverted": 1 / ratio,
            "or-is-rr": (a / (a + b)) / (c / (c + d)),
            "beta-as-or": log(ratio),
        },
        rounded=rounded_early(lambda top, bottom: top / bottom, a / b, c / d),
        within=RATIO,
        hints=[
            "Write down the four cells: with and without the outcome, in each group.",
            "Add 0.5 to all four, and then divide one group's odds by the other's as usual.",
        ],
        working=f"({a:g} / {b:g}) / ({c:g} / {d:g}) = {ratio:#.3g}.",
    )


def firth_interval(pair: Comparison) -> Numeric:
    """The penalised profile limits, from a model fitted with Firth's penalty."""
    low, high = pair.limits("profile")
    mistakes = {
        "ci-other-method": pair.limits("wald"),
        "ci-not-exp": [log(low), log(high)],
        "ci-flip-order": [high, low],
        "ci-reversed": [1 / high, 1 / low],
    }
    if len(pair.model.variables) > 1:
        mistakes["crude-for-adjusted"] = pair.under(pair.variable).limits("profile")
    return Numeric(
        [low, high],
        mistakes,
        within=RATIO,
        hints=[
            'Give `ol.fit` the whole formula, with `method="firth"`.',
            "Pass the model to `ol.odds_ratios`, and read `conf_low` and `conf_high` in the row "
            "for this comparison.",
        ],
        working=f"The estimate is {pair.odds_ratio:.3g}, with limits of {low:.3g} and {high:.4g}.",
    )


def curved_odds_ratio(slope: float, bend: float, a: float, b: float) -> Numeric:
    """For `a` against `b`, from the coefficients of a variable and of its square."""

    def ratio(slope: float, bend: float) -> float:
        return exp(slope * (a - b) + bend * (a**2 - b**2))

    right = ratio(slope, bend)
    return Numeric(
        right,
        {
            "spline-term-as-or": ratio(slope, 0),
            "square-of-difference": exp(slope * (a - b) + bend * (a - b) ** 2),
            "square-not-squared": exp((slope + bend) * (a - b)),
            "beta-as-or": log(right),
            "or-inverted": 1 / right,
        },
        rounded=rounded_early(ratio, slope, bend),
        within=RATIO,
        hints=[
            "Write out both people's log-odds, with the squared term, and subtract.",
            f"The slope is multiplied by {a:g} − {b:g}, and the other coefficient by "
            f"{a:g}² − {b:g}². Add the two, and exponentiate.",
        ],
        working=f"The log-odds differ by {a - b:g} × {slope:.4g} + {a**2 - b**2:g} × ({bend:.4g}) "
        f"= {log(right):.4g}, so the odds ratio is {right:#.3g}.",
    )


def rows_dropped(data: pd.DataFrame, model: Model) -> Numeric:
    """How many rows of `data` the model left out."""
    blanks = data[[model.outcome, *model.variables]].isna().sum()
    return Numeric(
        model.dropped,
        {
            "dropped-counts-blanks": blanks.sum(),
            "dropped-one-column": blanks.max(),
            "dropped-any-column": data.isna().any(axis=1).sum(),
            "dropped-is-kept": model.n,
        },
        exact=True,
        hints=[
            "A fitted model's `.nobs` is the number of rows that it used.",
            "Subtract that from the number of rows that you gave it, which `len` counts.",
        ],
        working=f"The model used {model.n:,} of {len(data):,} rows, and dropped {model.dropped:,}.",
    )


def standard_error_without_copies(printed: float, copies: int) -> Numeric:
    """From the standard error of a fit in which each person has `copies` identical rows."""
    return Numeric(
        printed * sqrt(copies),
        {
            "cluster-ignored": printed,
            "se-scales-with-n": printed * copies,
            "cluster-shrinks-se": printed / sqrt(copies),
        },
        within=SPREAD,
        hints=[
            "By what factor was each cell of the table too large?",
            "The variance is a sum of 1 over each cell, and the standard error is its square root.",
        ],
        working=f"The variance was {copies} times too small, so the standard error should be "
        f"{printed:g} × √{copies} = {printed * sqrt(copies):#.3g}.",
    )


def clustered_interval(pair: Comparison, first: Group, second: Group) -> Numeric:
    """The robust limits from a fit with `cluster=`, whose only predictor makes these groups."""
    unclustered = wald_limits(
        pair.log_odds_ratio, *table_standard_error(first, second).right_answer()
    )
    question = wald_interval(pair.log_odds_ratio, pair.standard_error)
    return question.also({"cluster-ignored": unclustered}).but(
        hints=[
            'Fit the same formula, and give `.fit` both `cov_type="cluster"` and `cov_kwds`.',
            "`groups` is the column that says which cluster each row belongs to.",
            "Then exponentiate the predictor's row of `.conf_int()`, as usual.",
        ]
    )


def _cross_product(cells: Sequence[float]) -> float:
    a, b, c, d = cells
    return a * d / (b * c)
