"""What the tutor concludes about an answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from oddslab.tutor.mistakes import Mistake


class Outcome(StrEnum):
    """The values are stored in progress files and gradebooks."""

    NOT_ATTEMPTED = "not attempted"
    WRONG_FORM = "wrong form"
    RIGHT = "right"
    FOLLOWED_THROUGH = "followed through"
    ROUNDED_EARLY = "rounded early"
    MISTAKE = "mistake"
    OTHER = "other"
    OUR_FAULT = "our fault"


_CREDIT = {Outcome.RIGHT: 1.0, Outcome.FOLLOWED_THROUGH: 1.0, Outcome.ROUNDED_EARLY: 0.5}


@dataclass(frozen=True)
class Verdict:
    """The judgement of one answer.

    Attributes:
        message: Markdown, which never holds the right answer.
        mistake, further: The first slip that is charged to this answer, and any others.
        share: The credit, where the outcome alone doesn't settle it.
        follows: The earlier question whose slip was carried into this answer at no cost.
    """

    outcome: Outcome
    message: str = ""
    mistake: Mistake | None = None
    further: tuple[Mistake, ...] = ()
    share: float | None = None
    follows: str = ""

    @classmethod
    def for_mistake(cls, mistake: Mistake) -> "Verdict":
        return cls(Outcome.MISTAKE, mistake.message, mistake)

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Verdict":
        """Undo `dataclasses.asdict`."""
        rebuilt: dict[str, Any] = {
            "outcome": Outcome(saved["outcome"]),
            "mistake": Mistake(**saved["mistake"]) if saved.get("mistake") else None,
            "further": tuple(Mistake(**each) for each in saved.get("further", ())),
        }
        return cls(**{**saved, **rebuilt})

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        """Every slip that is charged to this answer."""
        return (self.mistake, *self.further) if self.mistake else ()

    @property
    def credit(self) -> float:
        """The share of the question's points that is earned."""
        return _CREDIT.get(self.outcome, 0.0) if self.share is None else self.share
