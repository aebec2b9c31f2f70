"""Try a homework on many students' samples, before any student does."""

import io
from collections import Counter
from collections.abc import Iterable
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from nbformat import NotebookNode

from oddslab.tutor.answers import describe_answer
from oddslab.tutor.keys import BrokenKeyError, Key, Questions
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.prompts import options_text
from oddslab.tutor.questions import Question
from oddslab.tutor.tolerance import TOLERANCE, distance
from oddslab.tutor.verdicts import Outcome

# A mistake that happens to give the right number earns the mark, so it has to be rare.
ALLOWED_COLLISIONS = 0.01


def audit(
    source: NotebookNode,
    key: Key,
    seed: str,
    student_ids: Iterable[str],
    folder: Path = Path(),
    allowed_collisions: float = ALLOWED_COLLISIONS,
) -> list[str]:
    """What is wrong with a built homework, in words. This runs its solutions, unconfined."""
    handout = _visible(key.questions_for("", seed, folder))
    faults: dict[str, list[str]] = {}
    examples: dict[str, str] = {}
    collisions: Counter[tuple[str, str]] = Counter()
    tried = 0
    for student_id in student_ids:
        tried += 1
        try:
            questions = key.questions_for(student_id, seed, folder)
            variables = _run_solutions(source, student_id, folder)
        except (BrokenKeyError, _SolutionError) as error:
            faults.setdefault(str(error), []).append(student_id)
            continue
        found = []
        if _visible(questions) != handout:
            found.append("The questions, options or points depend on the sample.")
        for name, question in questions.items():
            if not isinstance(question, Question):
                continue
            solved = variables.get(name, ...)
            if question.judge(solved).outcome != Outcome.RIGHT:
                fault = f"{name}: the key doesn't accept the worked solution's answer."
                found.append(fault)
                examples.setdefault(fault, f"\n  {_disagreement(name, question, solved)}")
            collisions.update(
                {
                    (name, mistake.id)
                    for part in question.parts().values()
                    if isinstance(part, Numeric)
                    for mistake, answer in part.wrong_answers()
                    if distance(answer, part.right_answer()) <= TOLERANCE
                }
            )
        for fault in found:
            faults.setdefault(fault, []).append(student_id)
    return [
        f"{fault} ({len(ids)} of {tried} ids, such as {ids[0]!r}){examples.get(fault, '')}"
        for fault, ids in faults.items()
    ] + [
        f"{name}: the mistake {mistake!r} gives the right answer for {count} of {tried} ids. "
        "Those who make it and round would get the mark, so ask where the two differ more."
        for (name, mistake), count in collisions.items()
        if count > allowed_collisions * tried
    ]


class _SolutionError(Exception):
    pass


def _disagreement(name: str, question: Question, solved: object) -> str:
    verdict = question.judge(solved)
    if verdict.outcome == Outcome.NOT_ATTEMPTED:
        return f"The solution must assign the variable `{name}`."
    if verdict.outcome == Outcome.WRONG_FORM:
        return verdict.message
    given, right = question.read(solved), question.right_answer()
    return (
        f"The solution gives “{describe_answer(given)}”, and the key “{describe_answer(right)}”."
        + (f" A student would be told: {verdict.message}" if verdict.mistake else "")
    )


def _visible(questions: Questions) -> list[object]:
    """All of the key that is printed in the handout, which every student shares."""
    return [
        (name, question.points, options_text(question), getattr(question, "form", None))
        for name, question in questions.items()
    ]


def _run_solutions(source: NotebookNode, student_id: str, folder: Path) -> dict[str, Any]:
    plt.switch_backend("agg")
    variables: dict[str, Any] = {"student_id": student_id, "display": print}
    with chdir(folder), redirect_stdout(io.StringIO()):
        for cell in source.cells:
            if cell.cell_type != "code" or cell.source.startswith("student_id ="):
                continue
            # Magics and shell escapes belong to Jupyter, and compute no answers.
            lines = [line for line in cell.source.splitlines() if not line.startswith(("%", "!"))]
            try:
                exec("\n".join(lines), variables)
            except Exception as error:
                name = cell.metadata.get("nbgrader", {}).get("grade_id")
                place = f"{name}: the worked solution" if name else f"The cell “{lines[0]}…”"
                raise _SolutionError(f"{place} raised {type(error).__name__}: {error}.") from error
    plt.close("all")
    return variables
