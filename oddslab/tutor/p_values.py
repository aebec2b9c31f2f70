"""A question whose answer is a p-value, which people write as a number or as "<0.001"."""

from dataclasses import dataclass
from typing import Any

from oddslab.tutor.answers import P_VALUE
from oddslab.tutor.numeric import Numeric, Range
from oddslab.tutor.tolerance import is_typed, round_figures
from oddslab.tutor.verdicts import Outcome, Verdict

# A looser bound could be given with no working.
_LOOSEST_BOUND = 0.05


@dataclass(frozen=True)
class PValue(Numeric):
    """Right to two figures or three decimals, or as a true "<0.001", unless `decimals` is less."""

    within: Range = Range(0, 1, "A p-value lies between 0 and 1.")  # noqa: RUF009

    @property
    def form(self) -> str:
        return P_VALUE

    def credit_for(self, answer: list[float], right: list[float]) -> float:
        (given,), (p,) = answer, right
        roundings = [round_figures(p, 2), round(p, self._places)] if is_typed(given) else []
        reach = max([0.01 * p, *(abs(each - p) * (1 + 1e-9) for each in roundings)])
        return float(given >= 0 and abs(given - p) <= reach)

    @property
    def _places(self) -> int:
        return min(self.decimals or 3, 3)

    def _judge(self, answer: Any) -> Verdict:
        if not isinstance(answer, str):
            return super()._judge(answer)
        bound, (p,) = float(answer[1:]), self.right_answer()
        if p >= bound:
            return Verdict(Outcome.OTHER, f"The p-value is not below {bound:g}.")
        small = 10**-self._places
        advice = f'Give the p-value itself, or `"<{small}"` if it is that small.'
        if bound > max(small, _LOOSEST_BOUND):
            return Verdict(Outcome.OTHER, f"That is true, but it says too little. {advice}")
        if bound > small:
            return Verdict(Outcome.ROUNDED_EARLY, f"That is true, but not exact enough. {advice}")
        return Verdict(Outcome.RIGHT)
