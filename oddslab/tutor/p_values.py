"""A question whose answer is a p-value, which people write as a number or as "<0.001"."""

from dataclasses import dataclass
from typing import Any

from oddslab.tutor.answers import P_VALUE
from oddslab.tutor.numeric import Numeric, Range
from oddslab.tutor.tolerance import is_typed, round_figures
from oddslab.tutor.verdicts import Outcome, Verdict

# Journals give a bound in place of any p-value below this.
_SMALL = 0.001


@dataclass(frozen=True)
class PValue(Numeric):
    """Right to two figures or three decimals, or as a true bound of 0.001 or less."""

    within: Range = Range(0, 1, "A p-value lies between 0 and 1.")  # noqa: RUF009

    @property
    def form(self) -> str:
        return P_VALUE

    def credit_for(self, answer: list[float], right: list[float]) -> float:
        (given,), (p,) = answer, right
        roundings = [round_figures(p, 2), round(p, 3)] if is_typed(given) else []
        reach = max([0.01 * p, *(abs(each - p) * (1 + 1e-9) for each in roundings)])
        return float(given >= 0 and abs(given - p) <= reach)

    def _judge(self, answer: Any) -> Verdict:
        if not isinstance(answer, str):
            return super()._judge(answer)
        bound, (p,) = float(answer[1:]), self.right_answer()
        if p >= bound:
            return Verdict(Outcome.OTHER, f"The p-value is not below {bound:g}.")
        if bound > _SMALL:
            advice = f'Give the p-value itself, or `"<{_SMALL}"` if it is that small.'
            return Verdict(Outcome.ROUNDED_EARLY, f"That is true, but not exact enough. {advice}")
        return Verdict(Outcome.RIGHT)
