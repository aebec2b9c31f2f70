"""Simulated students, who follow the worked solutions except where they make a typical slip.

A wrong answer stays in its variable, so later solutions carry it as a learner's code would.
"""

import random
from collections.abc import Mapping
from pprint import pformat

from nbformat import NotebookNode, from_dict, read

from oddslab.grading.judging.grader import Grader
from oddslab.grading.repair.snippets import without_fences
from oddslab.tutor.handout import STUDENT_ID, grade_id
from oddslab.tutor.questions import Question
from oddslab.tutor.sheets import judge_sheet

# Most mistakes in a real class are one of a question's first few.
_COMMON = 2


def choose_mistakes(grader: Grader, student_id: str, count: int) -> dict[str, str]:
    """That many questions, each with the id of a mistake that is charged apart from the others."""
    chance, questions = random.Random(student_id), _questions(grader, student_id)
    answers = {name: question.right_answer() for name, question in questions.items()}
    chosen: dict[str, str] = {}
    for name in chance.sample(sorted(questions), len(questions)):
        if len(chosen) < count and (wrong := _wrong_answers(questions[name])):
            mistake = chance.choice(list(wrong)[:_COMMON])
            marked = judge_sheet(questions, answers | {name: wrong[mistake]}).marked
            named = {n: [m.id for m in each.verdict.mistakes] for n, each in marked.items()}
            if all(named[n] == [id_] for n, id_ in (chosen | {name: mistake}).items()):
                chosen[name], answers[name] = mistake, wrong[mistake]
    return chosen


def simulate(
    grader: Grader, student_id: str, mistakes: Mapping[str, str], writing: str | None = None
) -> NotebookNode:
    """The handout, filled in. Written answers are the model ones, unless `writing` is given."""
    notebook = from_dict(read(grader.course.handout(grader.homework), as_version=4))
    questions = _questions(grader, student_id) if mistakes else {}
    for cell in notebook.cells:
        name = grade_id(cell)
        if name == STUDENT_ID:
            cell.source = f"student_id = {student_id!r}"
        elif name in grader.solutions and cell.cell_type != "code":
            cell.source = grader.solutions[name] if writing is None else writing
        elif name in grader.solutions:
            code = without_fences(grader.solutions[name]).strip()
            if name in mistakes:
                code += _typed(name, _wrong_answers(questions[name])[mistakes[name]])
            cell.source = f"{cell.source.strip()}\n{code}".strip()
    return notebook


def _wrong_answers(question: Question) -> dict[str, object]:
    """The first answer that each typical mistake leads to."""
    wrong: dict[str, object] = {}
    for mistake, answer in question.wrong_answers():
        wrong.setdefault(mistake.id, answer)
    return wrong


def _typed(name: str, answer: object) -> str:
    if isinstance(answer, list) and len(answer) == 1:
        [answer] = answer
    return f"\n{name} = {pformat(answer, sort_dicts=False)}"


def _questions(grader: Grader, student_id: str) -> dict[str, Question]:
    questions = grader.key.questions(**grader.current.data_for(student_id))
    return {
        name: question for name, question in questions.items() if isinstance(question, Question)
    }
