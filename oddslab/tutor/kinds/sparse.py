"""Questions about fits that need care: empty cells and repeated rows."""

from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.groups import Group, read_table, table
from oddslab.tutor.kinds.models import interval
from oddslab.tutor.kinds.ranges import SPREAD, TABLE_RATIO
from oddslab.tutor.kinds.tables import ODDS_RATIO
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.working.formulas import Formula
from oddslab.tutor.working.steps import PLAUSIBLE, RARE, Slip, Steps

_PADDINGS = [
    Slip("half-in-one-cell", lambda _, count: count or 0.5),
    Slip("half-is-one", lambda _, count: count + 1),
    Slip("half-left-out", lambda _, count: count),
    Slip("half-in-one-cell", lambda _, count: count or 1, RARE, "added 1 to the empty cell alone"),
    *(
        Slip(
            "half-in-some-cells",
            lambda cell, count, some=some: count + 0.5 * (cell in some),
            PLAUSIBLE,
        )
        for some in ("ab", "ac")
    ),
]
_PADDED = Formula(
    "((a + 0.5) / (b + 0.5)) / ((c + 0.5) / (d + 0.5))",
    "(a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5))",
    typical={"or-is-rr": "((a + 0.5) / (m + 1)) / ((c + 0.5) / (n + 1))"},
    plausible={"or-is-one-odds": ("(a + 0.5) / (b + 0.5)", "(c + 0.5) / (d + 0.5)")},
)
_WITHOUT_COPIES = Formula(
    "s * sqrt(n)",
    typical={
        "cluster-ignored": "s",
        "se-scales-with-n": "s * n",
        "cluster-shrinks-se": "s / sqrt(n)",
    },
)


def firth_odds_ratio(first: Group, second: Group) -> Numeric:
    """For a table with an empty cell, where the penalty adds a half to each of the four."""
    a, b, c, d = (cell + 0.5 for cell in (first.events, first.others, second.events, second.others))

    def method(steps: Steps) -> float:
        cells = read_table(steps, first, second)
        if pad := steps.choose("padding", _PADDINGS.copy):
            return ODDS_RATIO(steps, **table(*(pad(cell, cells[cell]) for cell in "abcd")))
        return _PADDED(steps, **cells)

    return Numeric.from_method(
        method,
        lambda ratio: f"({a:g} / {b:g}) / ({c:g} / {d:g}) = {ratio:#.3g}.",
        within=TABLE_RATIO,
        hints=[
            "Write down the four cells: with and without the outcome, in each group.",
            "Add 0.5 to all four, and then divide one group's odds by the other's as usual.",
        ],
    )


def firth_interval(pair: Comparison) -> Numeric:
    """The penalised profile limits, from a model fitted with Firth's penalty."""
    question = interval(pair, "profile")
    low, high = question.right_answer()
    return question.but(
        hints=[
            'Give `ol.fit` the whole formula, with `method="firth"`.',
            "Pass the model to `ol.odds_ratios`, and read `conf_low` and `conf_high` in the row "
            "for this comparison.",
        ],
        working=f"The estimate is {pair.odds_ratio:.3g}, with limits of {low:.3g} and {high:.4g}.",
    )


def standard_error_without_copies(printed: float, copies: int) -> Numeric:
    """From the standard error of a fit in which each person has `copies` identical rows."""
    return Numeric.from_method(
        _WITHOUT_COPIES.of(s=printed, n=copies),
        lambda error: (
            f"The variance was {copies} times too small, so the standard error should be "
            f"{printed:g} × √{copies} = {error:#.3g}."
        ),
        within=SPREAD,
        hints=[
            "The copies multiplied every cell of the table by the same number.",
            "The variance is a sum of 1 over each cell, and the standard error is its square root.",
        ],
    )
