"""Why a result waits for the instructor, and how they can settle it."""

import os
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from oddslab.grading.intake import quoted
from oddslab.grading.reports.results import QuestionResult, format_marks
from oddslab.grading.store.entries import Entry, Mark
from oddslab.grading.store.gradings import Grading
from oddslab.grading.store.students import Student
from oddslab.tutor.copies import Copy, find_copies

if TYPE_CHECKING:
    from oddslab.grading.reports.tally import Tally


@dataclass(frozen=True)
class Holds:
    """Finds the holds in one homework's class."""

    tally: "Tally"

    def to_accept(
        self, student: Student, questions: Sequence[QuestionResult]
    ) -> tuple[list[str], list[str]]:
        """What `oddslab accept` would settle, and notes on what it has."""
        typed = self.tally.graded[student.id].typed_id
        id_holds, doubts = self.id_holds(student), self.doubts(student)
        holds, notes = [*id_holds, *doubts], []
        accepted = self.tally.decisions.accepted.get(student.id)
        is_id_accepted = not id_holds or (accepted and accepted.id == typed)
        if holds and accepted and is_id_accepted and set(doubts) <= set(accepted.doubts):
            holds, notes = [], [f"Accepted by the instructor: {' '.join(holds)}"]
        elif not holds and student.login_known and typed not in student.all_ids:
            notes = [f"Typed the id {_shown(typed)}, and was marked on that sample."]
        doubtful = [q for q in questions if q.marks is None and q.answer.doubt]
        holds += map(_answer_hold, doubtful)
        if holds:
            if any(q.answer.doubt and q.answer.doubt.saved_credit for q in doubtful):
                notes.append(
                    "To give the marks for the saved answers, add --saved to this command."
                )
            notes.append(f"To let it stand: {command('accept', self.tally.homework, student.id)}")
        return holds, notes

    def id_holds(self, student: Student) -> list[str]:
        """The reason, if any, to doubt that the id which they typed is their own."""
        typed = self.tally.graded[student.id].typed_id
        if not typed:
            return ["The student id was left blank."]
        is_own = typed in student.all_ids
        if not is_own and (owners := self._owners.get(typed)):
            return [f"Typed the id {_shown(typed)}, which belongs to {_names(owners)}."]
        others = [user for user in self._users[typed] if user.id != student.id]
        whose = "Their own id" if is_own else "The id"
        return [f"{whose} {_shown(typed)} was also typed by {_names(others)}."] if others else []

    def doubts(self, student: Student) -> list[str]:
        """The reasons to hold a whole result, other than its id."""
        doubts = [*student.doubts, *self.tally.graded[student.id].doubts]
        if student.documents and (blank := self._blank_writing(student)):
            doubts.append(
                f"{', '.join(blank)} is blank, but may be answered in "
                f"{quoted(student.documents)}, in originals/{self.tally.homework}/{student.id}/."
            )
        if copy := self.copies.get(student.id):
            doubts.append(
                f"The numbers for {', '.join(copy.questions)} are not right for their own sample, "
                f"but are for that of the student “{copy.source}”."
            )
        return doubts

    def _blank_writing(self, student: Student) -> list[str]:
        """The written answers that would get 0 with no marker's word."""
        answers = self.tally.graded[student.id].answers
        marks = self.tally.entries.get(student.id, Entry()).marks
        return [
            name
            for name, item in self.tally.items.items()
            if item.by_hand and answers[name].credit == 0 and marks.get(name, Mark()).manual is None
        ]

    @cached_property
    def _owners(self) -> dict[str, list[Student]]:
        owners = defaultdict(list)
        for student in self.tally.students:
            for known in student.all_ids:
                owners[known].append(student)
        return owners

    @cached_property
    def _users(self) -> dict[str, list[Student]]:
        users = defaultdict(list)
        for student in self.tally.students:
            if student.id in self.tally.graded:
                users[self.tally.graded[student.id].typed_id].append(student)
        return users

    @cached_property
    def copies(self) -> dict[str, Copy]:
        """Those whose numbers are right for a classmate's sample."""
        right = {student: grading.right_numbers for student, grading in self.tally.graded.items()}
        wrong = {student: grading.wrong_numbers for student, grading in self.tally.graded.items()}
        return find_copies(right, wrong)


def command(name: str, homework: str, *arguments: str) -> str:
    """An oddslab command that can be pasted into this system's terminal."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    end_of_options = ["--"] if any(argument.startswith("-") for argument in arguments) else []
    return join(["oddslab", name, homework, *end_of_options, *arguments])


def _answer_hold(question: QuestionResult) -> str:
    answer, name = question.answer, question.item.name
    assert answer.doubt is not None
    here = f"“{answer.text}”" if answer.text else "no answer"
    earned = format_marks(answer.doubt.saved_credit * question.item.points)
    saved = f"“{answer.doubt.saved}”, which would earn {earned}" if answer.doubt.saved else "none"
    return (
        f"{name} may have worked on their computer. The rerun gave {here}, and their saved output "
        f"has {saved}. {answer.doubt.cause}."
    )


def to_mark_again(questions: Sequence[QuestionResult], grading: Grading) -> Iterator[str]:
    """What has to be marked by hand, though it would not be in the usual way."""
    reasons = defaultdict(list)
    for question in questions:
        name = question.item.name
        if question.dispute:
            reasons[f"{question.dispute} Mark it again"].append(name)
        elif question.marks is None and name in grading.outdated:
            answer, earlier = grading.outdated[name]
            what = "Changed" if answer else "Its automatic mark has risen"
            reasons[f"{what} since it was given {format_marks(earlier)}, so mark it again"].append(
                name
            )
        elif question.marks is None and question.answer.outcome and not question.answer.doubt:
            reasons["Not marked automatically"].append(name)
    for reason, names in reasons.items():
        yield f"{reason}: {', '.join(names)}."


def _names(students: list[Student]) -> str:
    return quoted([student.label for student in students])


def _shown(typed: str) -> str:
    return f"“{typed[:60]}”"
