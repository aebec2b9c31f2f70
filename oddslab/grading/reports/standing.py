"""How an answer is described, in the same words on the feedback page and in the report."""

from dataclasses import dataclass
from enum import Enum

from oddslab.grading.reports.results import QuestionResult
from oddslab.grading.store.gradings import Slip
from oddslab.tutor.verdicts import Outcome


class Standing(Enum):
    """The symbol carries the meaning without the colour, which the name selects in the CSS."""

    RIGHT = "✓", "Full marks"
    PARTLY = "◐", "Part marks"
    WRONG = "✕", "Not right"
    BLANK = "○", "Not answered"
    WAITING = "…", "Not marked yet"

    def __init__(self, symbol: str, label: str) -> None:
        self.symbol, self.label = symbol, label


def standing(question: QuestionResult) -> Standing:
    """An answer's standing, which follows its marks, since a marker can overrule the verdict."""
    answer, points = question.answer, question.item.points
    if question.marks is None:
        return Standing.WAITING
    if question.marks > 0:
        return Standing.RIGHT if question.marks >= points else Standing.PARTLY
    if answer.credit == 1 and not points:
        return Standing.RIGHT
    if answer.outcome == Outcome.NOT_ATTEMPTED or not (answer.outcome or answer.text.strip()):
        return Standing.BLANK
    return Standing.WRONG


def verdict_stands(question: QuestionResult) -> bool:
    """Whether what the grader said of an answer is neither in doubt nor overruled."""
    if question.answer.doubt and (question.marks is None or question.is_overruled):
        return False
    return (question.answer.credit == 1) == (standing(question) is Standing.RIGHT)


@dataclass(frozen=True)
class RubricLine:
    """`earned` is None if the marker gave part marks without saying for which lines."""

    text: str
    points: float
    earned: float | None

    @property
    def standing(self) -> Standing:
        if self.earned == self.points:
            return Standing.RIGHT
        return Standing.PARTLY if self.earned else Standing.WRONG

    @property
    def verdict(self) -> str:
        return {Standing.RIGHT: "Met", Standing.PARTLY: "Partly met"}.get(self.standing, "Missing")


def rubric_lines(question: QuestionResult) -> list[RubricLine]:
    """The rubric, which is secret until a person has marked the answer."""
    if question.marks is None or not question.is_marked_by_hand:
        return []
    if question.ticks:
        return [RubricLine(line.text, line.points, line.earned) for line in question.ticks]
    share = {0: 0, question.item.points: 1}.get(question.marks - question.extra)
    if share is None and question.comment:  # The comment says more than the bare rubric would.
        return []
    return [
        RubricLine(text, points, None if share is None else share * points)
        for text, points in question.answer.rubric.items()
    ]


def slips_made(question: QuestionResult) -> tuple[Slip, ...]:
    return question.answer.slips if verdict_stands(question) else ()
