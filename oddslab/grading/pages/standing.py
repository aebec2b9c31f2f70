"""How an answer is described, in the same words on the feedback page and in the report."""

import re
from enum import Enum

from oddslab.grading.results import QuestionResult
from oddslab.tutor.mistakes import Mistake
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


def number_and_prompt(question: QuestionResult, position: int) -> tuple[int, str]:
    """The handout's own number is used if the prompt starts with it."""
    heading = re.match(r"\*\*Question (\d+)\*\* \([^)]*\)\.\s*", question.prompt)
    if heading is None:
        return position, question.prompt
    return int(heading[1]), question.prompt[heading.end() :]


def standing(question: QuestionResult) -> Standing:
    """It follows the marks, since a marker can overrule the verdict."""
    outcome = question.verdict.outcome if question.verdict else None
    if question.marks is None:
        return Standing.WAITING
    if question.marks > 0:
        return Standing.RIGHT if question.marks >= question.points else Standing.PARTLY
    if outcome == Outcome.RIGHT and not question.points:
        return Standing.RIGHT
    if outcome == Outcome.NOT_ATTEMPTED or (outcome is None and not question.answer.strip()):
        return Standing.BLANK
    return Standing.WRONG


def explanation(question: QuestionResult) -> str:
    """The verdict's message, unless a marker has overruled it."""
    verdict = question.verdict
    if verdict is None:
        return ""
    agreed = (verdict.outcome == Outcome.RIGHT) == (standing(question) is Standing.RIGHT)
    return verdict.message if agreed else ""


def mistake_made(question: QuestionResult) -> Mistake | None:
    if question.verdict is None or standing(question) is Standing.RIGHT:
        return None
    return question.verdict.mistake


def reading(mistake: Mistake | None) -> str:
    """Where the course teaches it, such as: Lesson 2, “Which way round?”."""
    if mistake is None or mistake.lesson is None:
        return ""
    return f"Lesson {mistake.lesson}" + (f", “{mistake.section}”" if mistake.section else "")
