"""One student's feedback. It shows what is in their result and reads nothing else."""

from typing import Any

from oddslab.grading.pages.render import TEMPLATES
from oddslab.grading.pages.standing import (
    explanation,
    mistake_made,
    number_and_prompt,
    reading,
    standing,
)
from oddslab.grading.results import StudentResult

_LONGEST_ANSWER = 20_000


def feedback_page(homework: str, result: StudentResult) -> str:
    """A self-contained HTML page, with no script. `result.notes` are not on it."""
    return TEMPLATES.get_template("feedback.html").render(_context(homework, result))


def feedback_markdown(homework: str, result: StudentResult) -> str:
    """The same feedback for a notebook's Markdown cell."""
    return TEMPLATES.get_template("feedback.md").render(_context(homework, result))


def _context(homework: str, result: StudentResult) -> dict[str, Any]:
    items = []
    rereading: dict[str, list[int]] = {}
    for position, question in enumerate(result.questions, start=1):
        number, prompt = number_and_prompt(question, position)
        answer = question.answer.strip()
        if len(answer) > _LONGEST_ANSWER:
            answer = f"{answer[:_LONGEST_ANSWER]}… (the rest is in your notebook)"
        if section := reading(mistake_made(question)):
            rereading.setdefault(section, []).append(number)
        items.append(
            {
                "number": number,
                "question": question,
                "prompt": prompt,
                "answer": answer,
                "standing": standing(question),
                "explanation": explanation(question),
                "reading": section,
            }
        )
    marked = [question for question in result.questions if question.marks is not None]
    return {
        "homework": homework,
        "result": result,
        "items": items,
        "rereading": rereading,
        "unmarked": len(items) - len(marked),
        "marks_so_far": sum(question.marks or 0 for question in marked),
        "points_so_far": sum(question.points for question in marked),
    }
