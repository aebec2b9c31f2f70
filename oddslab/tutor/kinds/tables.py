"""Questions that compare two groups in a 2×2 table. The first group is compared with the second."""

from operator import sub, truediv

from oddslab.tutor.kinds.groups import Group
from oddslab.tutor.kinds.ranges import DIFFERENCE, RATIO
from oddslab.tutor.questions import Numeric
from oddslab.tutor.tolerance import rounded_early


def table_cells(first: Group, second: Group) -> Numeric:
    """The table with the first group on top, and the outcome in the left column."""
    a, b, c, d = first.events, first.others, second.events, second.others
    return Numeric(
        [a, b, c, d],
        {
            "cells-both-swapped": [d, c, b, a],
            "cells-rows-swapped": [c, d, a, b],
            "cells-columns-swapped": [b, a, d, c],
            "cells-transposed": [a, c, b, d],
            "cells-totals": [a, first.total, c, second.total],
        },
        exact=True,
        hints=[
            "`pd.crosstab(rows, columns)` counts people, but chooses its own order.",
            "Put it in your order with `.loc[[top_row, bottom_row], [left_column, right_column]]`.",
        ],
        working=f"The top row is {a:,} with the outcome and {b:,} without; below, {c:,} and {d:,}.",
    )


def risk_difference(first: Group, second: Group) -> Numeric:
    """As a proportion."""
    difference = first.risk - second.risk
    return Numeric(
        difference,
        {
            "difference-reversed": -difference,
            "difference-of-odds": first.odds - second.odds,
            "difference-is-ratio": first.risk / second.risk,
            "percent-for-proportion": 100 * difference,
        },
        rounded=rounded_early(sub, first.risk, second.risk),
        within=DIFFERENCE,
        hints=[
            "Find each group's risk: those with the outcome, out of everyone in that group.",
            "Start from the group named first, and subtract the other's risk.",
        ],
        working=f"{first.risk:#.4g} − {second.risk:#.4g} = {difference:#.3g}, "
        f"or {100 * difference:.1f} percentage points.",
    )


def risk_ratio(first: Group, second: Group) -> Numeric:
    ratio = first.risk / second.risk
    return Numeric(
        ratio,
        {
            "rr-is-or": first.odds / second.odds,
            "rr-inverted": 1 / ratio,
            "rr-is-difference": first.risk - second.risk,
            "rr-table-order": (1 - second.risk) / (1 - first.risk),
        },
        rounded=rounded_early(truediv, first.risk, second.risk),
        within=RATIO,
        hints=[
            "Find each group's risk: those with the outcome, out of everyone in that group.",
            "Divide, with the group named first on top.",
        ],
        working=f"The risk ratio is {first.risk:#.4g} / {second.risk:#.4g} = {ratio:#.3g}.",
    )


def table_odds_ratio(first: Group, second: Group) -> Numeric:
    ratio = first.odds / second.odds
    everyone = Group(first.events + second.events, first.total + second.total)
    return Numeric(
        ratio,
        {
            "or-inverted": 1 / ratio,
            "or-is-rr": first.risk / second.risk,
            "or-column-shares": first.odds / everyone.odds,
            "or-difference": first.odds - second.odds,
            "or-is-one-odds": first.odds,
            "missing-brackets": first.odds / second.events / second.others,
        },
        rounded=rounded_early(truediv, first.odds, second.odds)
        + rounded_early(lambda p, q: p / (1 - p) / (q / (1 - q)), first.risk, second.risk),
        within=RATIO,
        hints=[
            "Find each group's odds: those with the outcome, divided by those without.",
            "Divide one odds by the other, with the group named first on top.",
        ],
        working=f"The odds are {first.events:,} / {first.others:,} = {first.odds:#.4g} and "
        f"{second.events:,} / {second.others:,} = {second.odds:#.4g}, in a ratio of {ratio:#.3g}.",
    )
