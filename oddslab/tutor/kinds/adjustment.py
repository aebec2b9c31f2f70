"""A question about pooling 2×2 tables, to hold their stratum constant."""

from collections.abc import Sequence
from functools import cache

from oddslab.tutor.kinds.groups import Group
from oddslab.tutor.kinds.ranges import TABLE_RATIO
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.working.formulas import Formula
from oddslab.tutor.working.steps import PLAUSIBLE, Slip, Steps


def mantel_haenszel(strata: Sequence[tuple[Group, Group]]) -> Numeric:
    """The pooled odds ratio, for each stratum's first group against its second."""

    def method(steps: Steps) -> float:
        totals = steps.choose("totals", lambda: [Slip("cells-totals", cost=PLAUSIBLE)])
        cells: dict[str, float] = {}
        for n, (first, second) in enumerate(strata):
            # Not whole numbers, since a slip that raises one to another would take minutes.
            a, c = float(first.events), float(second.events)
            b, d = (float(group.total if totals else group.others) for group in (first, second))
            cells |= {f"a{n}": a, f"b{n}": b, f"c{n}": c, f"d{n}": d, f"n{n}": a + b + c + d}
        return _formula(len(strata))(steps, **cells)

    top = sum(a.events * b.others / (a.total + b.total) for a, b in strata)
    return Numeric.from_method(
        method,
        lambda ratio: (
            f"The sums of ad / n and of bc / n are {top:#.4g} and {top / ratio:#.4g}, "
            f"in a ratio of {ratio:#.3g}."
        ),
        within=TABLE_RATIO,
        hints=[
            "Write each stratum as a 2×2 table of a, b, c and d. Its n is the sum of all four.",
            "Add up a × d / n over the strata. Then add up b × c / n, and divide the two sums.",
        ],
    )


@cache
def _formula(strata: int) -> Formula:
    def total(term: str) -> str:
        return f"({' + '.join(term.replace('#', str(n)) for n in range(strata))})"

    ratio = "a# * d# / (b# * c#)"
    return Formula(
        f"{total('a# * d# / n#')} / {total('b# * c# / n#')}",
        typical={
            "crude-for-adjusted": f"{total('a#')} * {total('d#')} / {total('b#')} / {total('c#')}",
            "mh-plain-mean": f"{total(ratio)} / {strata}",
            "mh-no-sizes": f"{total('a# * d#')} / {total('b# * c#')}",
        },
        plausible={
            "mh-weighted-mean": f"{total(f'n# * {ratio}')} / {total('n#')}",
            "mh-sum-of-ratios": total(ratio),
            "mh-one-stratum": tuple(ratio.replace("#", str(n)) for n in range(strata)),
            "or-is-rr": f"{total('a# * (c# + d#) / n#')} / {total('c# * (a# + b#) / n#')}",
            "or-wrong-diagonal": f"{total('a# * b# / n#')} / {total('c# * d# / n#')}",
        },
    )
