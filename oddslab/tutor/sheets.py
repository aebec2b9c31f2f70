"""Judge all of one student's answers together, so that a slip which is carried is charged once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from oddslab.tutor.answers import NotAttemptedError, WrongFormError
from oddslab.tutor.copies import Fingerprint, right_numbers, whole_file_answers
from oddslab.tutor.follow_through import KEY_FAILED, Marker, parts_of
from oddslab.tutor.questions import Question
from oddslab.tutor.tolerance import distance, is_typed
from oddslab.tutor.verdicts import Outcome, Verdict

_WHOLE_FILE = "Some answers are right for the whole data file, and not for this student's sample."
_OTHER_DATA = (
    "Most of the numbers don't fit this student's sample, but look as if they were worked out from "
    "other data."
)
# The same answer from another sample is usually within this share of a student's own.
_SAMPLES_DIFFER = 0.3
# So many unexplained answers must be that near before other data are suspected.
_FEWEST_FOREIGN = 4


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
    """Judge plain-data `answers`, in the order of `questions`. Written ones are left out.

    `whole_file` comes from `Key.whole_file_numbers`, and `labels` names questions in messages.
    """
    asked = {name: each for name, each in questions.items() if isinstance(each, Question)}
    read = {}
    for name, question in asked.items():
        with suppress(NotAttemptedError, WrongFormError):
            read[name] = question.read(answers.get(name, ...))
    parts = [part for name, answer in read.items() for part in parts_of(name, asked[name], answer)]
    right = right_numbers(asked)
    numbers = {part.id: part.answer for part in parts if part.is_numeric}
    numeric = {part.id: (part.question, part.answer) for part in parts if part.is_numeric}
    borrowed = whole_file_answers(numeric, whole_file)
    follow_through &= not borrowed

    new_marker = partial(Marker, right, borrowed, labels or {}, follow_through)
    marker = new_marker(trusting=True).mark(parts)
    stray = {id_: numbers[id_] for id_ in [*marker.unexplained, *marker.on_trust] if id_ in numbers}
    near = sum(distance(answer, right[id_]) < _SAMPLES_DIFFER for id_, answer in stray.items())
    is_foreign = near >= max(_FEWEST_FOREIGN, 2 * marker.from_own_data)
    # Consistent numbers are what a copied sheet has too, so the student must show their own data.
    if marker.on_trust and marker.from_own_data < max(2, len(marker.unexplained)):
        is_foreign |= len(marker.on_trust) >= 2 and marker.from_own_data < 2
        marker = new_marker(trusting=False).mark(parts)
    doubt = _WHOLE_FILE if borrowed else _OTHER_DATA if is_foreign else ""
    for id_, (asking, answer) in numeric.items() if doubt else ():
        # On other data, a slip that fits a typed number is only a coincidence.
        if marker.verdicts[id_].mistake and id_ not in borrowed and all(map(is_typed, answer)):
            marker.verdicts[id_] = asking.diagnose(answer, None)

    marked = {}
    for name, question in asked.items():
        verdicts = {part.slot: marker.verdicts[part.id] for part in parts if part.name == name}
        try:
            verdict = (
                question.combine(verdicts) if verdicts else question.judge(answers.get(name, ...))
            )
            marked[name] = _marked(question, verdict, read.get(name))
        except Exception:  # An instructor's own kind of question can fail in any way.
            marked[name] = Marked(KEY_FAILED, "", "", "", None)
    # A slip that is named from three figures may be a coincidence, so those numbers stay in.
    typed = {
        id_: answer
        for id_, answer in numbers.items()
        if all(map(is_typed, answer)) and marker.verdicts[id_].outcome != Outcome.RIGHT
    }
    return Sheet(marked, doubt, right, stray | typed)


def _marked(question: Question, verdict: Verdict, answer: Any) -> Marked:
    taught = [(each.lesson, each.section) for each in verdict.mistakes if each.lesson]
    reread = None if verdict.credit == 1 else taught[0] if taught else question.reread
    given = "" if answer is None else question.describe(answer)
    return Marked(
        verdict, given, question.describe(question.right_answer()), question.working, reread
    )
