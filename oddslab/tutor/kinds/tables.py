"""Questions that compare two groups in a 2×2 table. The first group is compared with the second."""

from math import exp, log

import numpy as np
from scipy.special import gammaln, softmax

from oddslab.tutor.kinds.groups import Group, read_table
from oddslab.tutor.kinds.ranges import DIFFERENCE, RISK_RATIO, TABLE_RATIO
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.working.formulas import Formula
from oddslab.tutor.working.steps import Slip, Steps, valid

_DIFFERENCE = Formula(
    "p - q",
    "a / (a + b) - c / (c + d)",
    typical={"difference-of-odds": "a / b - c / d", "difference-is-ratio": "p / q"},
    plausible={
        "difference-relative": ("(p - q) / q", "(p - q) / p"),
        "difference-of-counts": "a - c",
        "risk-of-everyone": "(a - c) / (a + b + c + d)",
        "one-risk": ("p", "q"),
        "nnt-for-difference": "1 / (p - q)",
    },
)
_RISK_RATIO = Formula(
    "p / q",
    "(a / m) / (c / n)",
    "(a / (a + b)) / (c / (c + d))",
    typical={
        "rr-is-or": "(a / b) / (c / d)",
        "rr-is-difference": "p - q",
        "rr-table-order": "(1 - q) / (1 - p)",
    },
    plausible={
        "rr-of-counts": "a / c",
        "difference-relative": "(p - q) / q",
        "one-risk": ("p", "q"),
    },
)
ODDS_RATIO = Formula(
    "(a / b) / (c / d)",
    "a * d / (b * c)",
    "(p / (1 - p)) / (q / (1 - q))",
    "(a / (m - a)) / (c / (n - c))",
    typical={
        "or-is-rr": "p / q",
        "or-column-shares": "(a / (a + c)) / (b / (b + d))",
        "or-difference": "a / b - c / d",
        "or-is-one-odds": ("a / b", "c / d"),
        "missing-brackets": "a / b / c / d",
    },
    plausible={
        "rr-of-counts": "a / c",
        "or-wrong-diagonal": ("a * b / (c * d)", "a * c / (b * d)"),
        "rr-is-difference": "p - q",
    },
)
_FIND_RISKS = "Find each group's risk: those with the outcome, out of everyone in that group."


def table_cells(first: Group, second: Group) -> Numeric:
    """The table with the first group on top, and the outcome in the left column."""
    by = first.family.by if first.family else None
    layouts = {
        "rows": Slip("cells-rows-swapped", carried=("reversed", by)),
        "columns": Slip("cells-columns-swapped", carried="outcome"),
        "totals": Slip("cells-totals", carried="totals"),
        "transposed": Slip("cells-transposed", carried="transposed"),
    }

    def method(steps: Steps) -> list[float]:
        def slipped(layout: str) -> bool:
            return bool(steps.choose(("layout", layout), lambda: [layouts[layout]]))

        cells = read_table(steps, first, second)
        a, b, c, d = (cells[name] for name in "abcd")
        a, b, c, d = (c, d, a, b) if slipped("rows") else (a, b, c, d)
        a, b, c, d = (b, a, d, c) if slipped("columns") else (a, b, c, d)
        b, d = (a + b, c + d) if slipped("totals") else (b, d)
        return [a, c, b, d] if slipped("transposed") else [a, b, c, d]

    return Numeric.from_method(
        method,
        lambda a, b, c, d: (
            f"The top row is {a:,.0f} with the outcome and {b:,.0f} without; "
            f"below, {c:,.0f} and {d:,.0f}."
        ),
        exact=True,
        hints=[
            "`pd.crosstab(rows, columns)` counts people, but chooses its own order.",
            "Put it in your order with `.loc[[top_row, bottom_row], [left_column, right_column]]`.",
        ],
    )


def risk_difference(first: Group, second: Group) -> Numeric:
    """The first group's risk minus the second's, as a proportion."""
    return Numeric.from_method(
        lambda steps: _DIFFERENCE(steps, **read_table(steps, first, second)),
        lambda gap: (
            f"{first.risk:#.4g} − {second.risk:#.4g} = {gap:#.3g}, "
            f"or {100 * gap:.1f} percentage points."
        ),
        within=DIFFERENCE,
        hints=[_FIND_RISKS, "Start from the group named first, and subtract the other's risk."],
    )


def risk_ratio(first: Group, second: Group) -> Numeric:
    return Numeric.from_method(
        lambda steps: _RISK_RATIO(steps, **read_table(steps, first, second)),
        lambda ratio: f"The risk ratio is {first.risk:#.4g} / {second.risk:#.4g} = {ratio:#.3g}.",
        within=RISK_RATIO,
        hints=[_FIND_RISKS, "Divide the risk of the group named first by the other group's risk."],
    )


def table_odds_ratio(first: Group, second: Group) -> Numeric:
    """The cross-product ratio. The conditional estimate, which SciPy and R give, is right too."""

    def method(steps: Steps) -> float:
        if not steps.taken.keys() - {"estimator"} and steps.choose("estimator", lambda: [valid()]):
            return _conditional_estimate(first, second)
        return ODDS_RATIO(steps, **read_table(steps, first, second))

    return Numeric.from_method(
        method,
        lambda ratio: (
            f"The odds are {first.events:,} / {first.others:,} = {first.odds:#.4g} and "
            f"{second.events:,} / {second.others:,} = {second.odds:#.4g}, "
            f"in a ratio of {ratio:#.3g}."
        ),
        within=TABLE_RATIO,
        hints=[
            "Find each group's odds: those with the outcome, divided by those without.",
            "Divide the odds of the group named first by the other group's odds.",
        ],
    )


def _conditional_estimate(first: Group, second: Group) -> float:
    """The odds ratio at which the top left cell is expected to be what it is, given the margins."""
    cases = first.events + second.events
    cells = np.arange(max(0, cases - second.total), min(cases, first.total) + 1)
    table = [cells, first.total - cells, cases - cells, second.total - cases + cells]
    log_ways = -gammaln(np.array(table) + 1).sum(axis=0)
    log_ratio = log(first.odds / second.odds)
    for _ in range(8):
        chances = softmax(log_ways + log_ratio * cells)
        mean = chances @ cells
        log_ratio += (first.events - mean) / (chances @ (cells - mean) ** 2)
    return exp(log_ratio)
