"""How an answer is described, in the same words on the feedback page and in the report."""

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


def slips_made(question: QuestionResult) -> tuple[Slip, ...]:
    return question.answer.slips if verdict_stands(question) else ()
