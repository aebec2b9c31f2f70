"""Questions and slips about what a comparison holds constant."""

from collections.abc import Sequence
from statistics import fmean

from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.groups import Group
from oddslab.tutor.kinds.intervals import wald_limits
from oddslab.tutor.kinds.ranges import RATIO
from oddslab.tutor.questions import Numeric
from oddslab.tutor.tolerance import rounded_early


def mantel_haenszel(strata: Sequence[tuple[Group, Group]]) -> Numeric:
    """The pooled odds ratio, for each stratum's first group against its second."""
    tops = [a.events * b.others for a, b in strata]
    bottoms = [a.others * b.events for a, b in strata]
    sizes = [a.total + b.total for a, b in strata]
    top, bottom = (
        sum(product / size for product, size in zip(products, sizes, strict=True))
        for products in (tops, bottoms)
    )
    first, second = (
        Group(sum(group.events for group in side), sum(group.total for group in side))
        for side in zip(*strata, strict=True)
    )
    return Numeric(
        top / bottom,
        {
            "crude-for-adjusted": first.odds / second.odds,
            "or-inverted": bottom / top,
            "mh-plain-mean": fmean(a.odds / b.odds for a, b in strata),
            "mh-no-sizes": sum(tops) / sum(bottoms),
        },
        rounded=rounded_early(lambda top, bottom: top / bottom, top, bottom),
        within=RATIO,
        hints=[
            "Write each stratum as a 2×2 table of a, b, c and d. Its n is the sum of all four.",
            "Add up a × d / n over the strata. Then add up b × c / n, and divide the two sums.",
        ],
        working=f"The sums of ad / n and of bc / n are {top:#.4g} and {bottom:#.4g}, "
        f"in a ratio of {top / bottom:#.3g}.",
    )


def crude(pair: Comparison) -> Comparison | None:
    """The same comparison with nothing held constant, if the model adjusts it for anything."""
    if len(pair.model.variables) == 1 or pair.at:
        return None
    return pair.under(" + ".join(pair.main) if pair.is_numeric else pair.variable)


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    unadjusted = crude(pair)
    return {"crude-for-adjusted": unadjusted.odds_ratio} if unadjusted else {}


def interval_mistakes(pair: Comparison) -> dict[str, list[float]]:
    unadjusted = crude(pair)
    if not unadjusted:
        return {}
    return {"crude-for-adjusted": wald_limits(unadjusted.log_odds_ratio, unadjusted.standard_error)}
