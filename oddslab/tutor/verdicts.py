"""What the tutor concludes about an answer."""

from dataclasses import dataclass
from enum import StrEnum

from oddslab.tutor.mistakes import Mistake


class Outcome(StrEnum):
    """The values are stored in progress files and gradebooks."""

    NOT_ATTEMPTED = "not attempted"
    WRONG_FORM = "wrong form"
    RIGHT = "right"
    ROUNDED_EARLY = "rounded early"
    MISTAKE = "mistake"
    OTHER = "other"
    OUR_FAULT = "our fault"


@dataclass(frozen=True)
class Verdict:
    """`message` is Markdown, and never holds the right answer."""

    outcome: Outcome
    message: str = ""
    mistake: Mistake | None = None

    @classmethod
    def for_mistake(cls, mistake: Mistake) -> "Verdict":
        return cls(Outcome.MISTAKE, mistake.message, mistake)

    @property
    def credit(self) -> float:
        """The share of the question's points that is earned."""
        return {Outcome.RIGHT: 1.0, Outcome.ROUNDED_EARLY: 0.5}.get(self.outcome, 0.0)
