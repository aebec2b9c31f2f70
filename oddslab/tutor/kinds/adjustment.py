"""Slips about what a comparison holds constant."""

from oddslab.tutor.kinds.comparison import Comparison


def crude(pair: Comparison) -> Comparison | None:
    """The same comparison with nothing held constant, if the model adjusts it for anything."""
    if len(pair.model.variables) == 1 or pair.at:
        return None
    return pair.under(" + ".join(pair.main) if pair.is_numeric else pair.variable)


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    unadjusted = crude(pair)
    return {"crude-for-adjusted": unadjusted.odds_ratio} if unadjusted else {}
