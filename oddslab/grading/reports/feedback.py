"""One student's feedback. It is given only what they may see: no right answer, and no note."""

import json
from collections.abc import Mapping
from typing import Any

from oddslab.grading.reports.render import TEMPLATES, as_notebook, shortened
from oddslab.grading.reports.results import QuestionResult, StudentResult, format_marks
from oddslab.grading.reports.standing import rubric_lines, standing, verdict_stands

_IN_DOUBT = (
    "This answer lost marks when your notebook was run again for marking, but it may have worked "
    "on your computer. Your instructor will look at it."
)


def feedback_page(homework: str, result: StudentResult, solutions: Mapping[str, str] = {}) -> str:
    """A self-contained HTML page, with no script. `solutions` are shown, as Markdown."""
    return TEMPLATES.get_template("feedback.html").render(_context(homework, result, solutions))


def feedback_notebook(
    homework: str, result: StudentResult, solutions: Mapping[str, str] = {}
) -> str:
    """The same feedback as the text of a notebook, with one Markdown cell."""
    text = TEMPLATES.get_template("feedback.md").render(_context(homework, result, solutions))
    cell = {"cell_type": "markdown", "metadata": {}, "source": text}
    return json.dumps(as_notebook([cell]), ensure_ascii=False)


def _context(homework: str, result: StudentResult, solutions: Mapping[str, str]) -> dict[str, Any]:
    items = [answer_feedback(question, solutions) for question in result.questions]
    rereading: dict[str, list[int]] = {}
    for item in items:
        if item["reading"]:
            rereading.setdefault(item["reading"], []).append(item["number"])
    marked = [question for question in result.questions if question.marks is not None]
    return {
        "homework": homework,
        "student": result.student,
        "status": result.status,
        "score": result.score,
        "max_score": result.max_score,
        "penalty": result.penalty,
        "notes": [*filter(None, [result.problem]), *result.student_notes],
        "items": items,
        "rereading": rereading,
        "unmarked": len(items) - len(marked),
        "marks_so_far": result.marks_so_far,
        "points_so_far": sum(question.item.points for question in marked),
    }


def answer_feedback(question: QuestionResult, solutions: Mapping[str, str]) -> dict[str, Any]:
    """What a student is shown of one question."""
    item, answer, stands = question.item, question.answer, verdict_stands(question)
    explanation = [answer.message] if stands else []
    if answer.doubt and question.marks is None:
        explanation = [_IN_DOUBT]
    elif question.is_overruled:
        automatic = format_marks(question.automatic_marks)
        explanation.append(f"A marker changed this mark. Automatic marking gave it {automatic}.")
    return {
        "number": item.number,
        "name": item.name,
        "prompt": item.prompt,
        "points": item.points,
        "marks": None if question.marks is None else question.marks - question.extra,
        "extra": 0 if question.marks is None else question.extra,
        "answer": shortened(answer.text.strip()),
        "is_prose": item.by_hand and not item.is_code,
        "rubric": rubric_lines(question),
        "standing": standing(question),
        "explanation": "\n\n".join(filter(None, explanation)),
        "reading": answer.reading if stands else "",
        "comment": question.comment,
        "solution": solutions.get(item.name, ""),
    }
