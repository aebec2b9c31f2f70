"""What a student is told on submitting: whether the notebook ran, and each answer's form.

Nothing here is given the key or a verdict, so handing in again can't show what is right.
"""

from collections.abc import Collection
from dataclasses import dataclass

from oddslab.grading.judging.grader import Outputs, Repaired
from oddslab.grading.judging.run_log import RunLog, described
from oddslab.grading.reports.render import fenced, literal
from oddslab.grading.runner import ACCIDENTS, Output
from oddslab.grading.store.editions import Edition, Item
from oddslab.tutor.answers import NotAttemptedError, WrongFormError, describe_answer, read_answer
from oddslab.tutor.homework import range_problem

_MOST_ERRORS = 5
_LONGEST_TEXT = 500


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    text: str  # Markdown


def checks(
    filename: str,
    typed_id: str,
    own_ids: Collection[str],
    used: Edition,
    current: Edition,
    repaired: Repaired,
    outputs: Outputs,
) -> list[Check]:
    """`used` is the handout that they worked on."""
    run = RunLog(repaired.cells, outputs)
    return [
        Check("Your notebook", *_running(filename, outputs)),
        Check("Your student id", *_identity(typed_id, own_ids)),
        *(
            Check(f"Question {item.number}: form of the answer", *_form(item, used, run))
            for item in used.items.values()
            if item.name in current.items
        ),
    ]


def _running(filename: str, outputs: Outputs) -> tuple[bool, str]:
    # The last cell is the grader's own.
    errors = [each for shown in outputs[:-1] for each in shown if each["output_type"] == "error"]
    ran = f"“{literal(filename)}” was run from top to bottom"
    if not errors:
        return True, f"{ran}, with no error. These checks don't say whether an answer is right."
    listed = list(dict.fromkeys(map(_explained, errors)))[:_MOST_ERRORS]
    return False, "\n- ".join([f"{ran}, but some of it failed here:\n", *listed])


def _explained(error: Output) -> str:
    is_accident = error["ename"] in ACCIDENTS
    return literal(error["evalue"][:_LONGEST_TEXT]) if is_accident else described(error)


def _identity(typed_id: str, own_ids: Collection[str]) -> tuple[bool, str]:
    again = 'in `student_id = ""`, run all cells again, save, and hand in again.'
    if not typed_id:
        return False, f"No id could be read. Type yours {again}"
    drawn = f"Your data were drawn for the id “{literal(typed_id[:60])}”"
    if typed_id in own_ids:
        return True, f"{drawn}, which is yours."
    return False, (
        f"{drawn}, which is not the student id or e-mail address that Gradescope has for you. If "
        f"it is the id that you were told to use, all is well. If not, type your own {again}"
    )


def _form(item: Item, used: Edition, run: RunLog) -> tuple[bool, str]:
    if item.by_hand:
        cell = run.cell(item.name)
        is_there = bool(cell.kind == "code" or cell.text.strip() or cell.pictures)
        return is_there, "A person will mark this." if is_there else "Not answered."
    report = run.report(item.name)
    try:
        answer = read_answer(report.get("answer", ...), used.setup["forms"][item.name])
    except WrongFormError as error:
        return False, str(error)[:_LONGEST_TEXT]
    except NotAttemptedError:
        if isinstance(problem := report.get("problem"), str):
            return False, problem[:_LONGEST_TEXT]
        if stopped := run.error(item.name):
            return False, f"Your code stopped before it gave an answer. {_explained(stopped)}"
        return False, "Not answered."
    limits = used.setup["ranges"].get(item.name)
    if limits and (problem := range_problem(answer, *limits)):
        return False, problem
    return True, f"This is in the right form, and was read as:\n\n{fenced(describe_answer(answer))}"
