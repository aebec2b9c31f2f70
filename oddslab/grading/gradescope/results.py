"""Gradescope's results.json, whose "tests" each say who may see them, and when."""

from collections.abc import Sequence
from typing import Any

from oddslab.grading.gradescope.checks import Check
from oddslab.grading.reports.feedback import answer_feedback
from oddslab.grading.reports.render import fenced, literal, message
from oddslab.grading.reports.results import QuestionResult, StudentResult

Json = dict[str, Any]

# Gradescope keeps the total from a student only while some test waits, as a `hidden` one doesn't.
_AT_ONCE, _ONCE_PUBLISHED, _INSTRUCTORS_ONLY = "visible", "after_published", "hidden"


def graded(
    checks: Sequence[Check], members: Sequence[StudentResult], stray_id: str, instant: bool
) -> Json:
    """`members` have the same marks. `stray_id` is the typed id, if it is none of theirs.

    The same tests come in the same order whatever the marks, since Gradescope numbers them.
    """
    result, marks_shown = members[0], _AT_ONCE if instant else _ONCE_PUBLISHED
    holds = [hold for member in members for hold in member.holds]
    told = [*result.student_notes, *["Your instructor has to confirm this mark."] * bool(holds)]
    summary = _paragraphs(["These marks leave out anything that a person marks.", *told])
    tests = [
        _for_the_instructor(holds, stray_id, result.notes),
        *(_test(c.name, _AT_ONCE, c.text, status=_status(c.passed)) for c in checks),
        _test("Automatic marks", marks_shown, summary),
        *(_marked(q, marks_shown) for q in result.questions if not q.item.by_hand),
    ]
    return _results(result.auto_score or 0, tests)


def not_graded(problem: str) -> Json:
    """Gradescope takes no result without a score, so this has a 0, and says that it is no mark."""
    placeholder = _paragraphs(["The 0 is not a mark: this could not be graded.", problem])
    advice = "Hand in the .ipynb file of this homework. If that fails too, tell your instructor."
    tests = [
        _test("Instructor: NOT GRADED", _INSTRUCTORS_ONLY, placeholder, status="failed"),
        _test("Your notebook", _AT_ONCE, _paragraphs([problem, advice]), status="failed"),
        _test("No mark yet", _ONCE_PUBLISHED, placeholder),
    ]
    return {"output": "This could not be graded, so it has no mark yet."} | _results(0, tests)


def _for_the_instructor(holds: Sequence[str], stray_id: str, notes: Sequence[str]) -> Json:
    if holds:
        name, lines = "HELD, so the score is not final", [*dict.fromkeys(holds)]
    else:
        name, lines = "CHECK THE ID" if stray_id else "nothing is held", []
    if stray_id:
        lines.append(
            f"Gradescope doesn't know them by the id “{stray_id[:60]}”. If it is a classmate's, "
            "`oddslab grade` holds this result when it is given the export of submissions."
        )
    text = _paragraphs([*lines, *notes])
    return _test(f"Instructor: {name}", _INSTRUCTORS_ONLY, text, status=_status(not lines))


def _marked(question: QuestionResult, visibility: str) -> Json:
    shown, item = answer_feedback(question, {}), question.item
    parts = [
        f"**{shown['standing'].label}**",
        shown["answer"] and f"Your answer:\n\n{fenced(shown['answer'])}",
        shown["explanation"],
        shown["reading"] and f"Reread {shown['reading']}",
    ]
    marks = {} if question.marks is None else {"score": question.marks, "max_score": item.points}
    return _test(f"Question {item.number}", visibility, "\n\n".join(filter(None, parts)), **marks)


def _results(score: float, tests: list[Json]) -> Json:
    return {
        "score": score,
        "visibility": _ONCE_PUBLISHED,
        "stdout_visibility": _INSTRUCTORS_ONLY,
        "test_output_format": "html",
        "tests": tests,
    }


def _test(name: str, visibility: str, markdown: str, **fields: object) -> Json:
    """The text is rendered here, where what a student typed can make no link, picture or tag."""
    return {"name": name, "visibility": visibility, "output": str(message(markdown)), **fields}


def _status(passed: bool) -> str:
    return "passed" if passed else "failed"


def _paragraphs(texts: Sequence[str]) -> str:
    return "\n\n".join(map(literal, texts))
