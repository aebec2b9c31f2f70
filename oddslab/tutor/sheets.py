"""Judge all of one student's answers together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from oddslab.tutor.answers import read_answer
from oddslab.tutor.copies import Fingerprint, right_numbers
from oddslab.tutor.questions import Question
from oddslab.tutor.verdicts import Outcome, Verdict


@dataclass(frozen=True)
class Marked:
    """One judged answer. All but `verdict` is text to show, and `reread` is (lesson, section)."""

    verdict: Verdict
    given: str
    right: str
    working: str
    reread: tuple[int, str] | None


@dataclass(frozen=True)
class Sheet:
    """A judged sheet. `doubt` is a reason to hold it, and the numbers are for `find_copies`."""

    marked: dict[str, Marked]
    doubt: str
    right_numbers: Fingerprint
    wrong_numbers: Fingerprint


def judge_sheet(
    questions: Mapping[str, object],
    answers: Mapping[str, object],
    *,
    follow_through: bool = True,
    whole_file: Sequence[Fingerprint] = (),
    labels: Mapping[str, str] | None = None,
) -> Sheet:
    """Judge plain-data `answers`, in the order of `questions`. Written ones are left out."""
    marked, wrong = {}, {}
    for name, question in questions.items():
        if not isinstance(question, Question):
            continue
        value = answers.get(name, ...)
        verdict, given = question.judge(value), ""
        if verdict.outcome not in (Outcome.NOT_ATTEMPTED, Outcome.WRONG_FORM):
            answer = read_answer(value, question.form)
            given = question.describe(answer)
            if isinstance(answer, list) and verdict.credit < 1:
                wrong[name] = answer
        slip = verdict.mistake
        reread = (slip.lesson, slip.section) if slip and slip.lesson else None
        right = question.describe(question.right_answer())
        marked[name] = Marked(verdict, given, right, question.working, reread)
    return Sheet(marked, "", right_numbers(questions), wrong)
