"""Grade one submission by the steps that `oddslab grade` takes, with its senders as the class."""

import tempfile
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from oddslab.grading.course import LatePolicy
from oddslab.grading.files import read_json
from oddslab.grading.gradescope import results
from oddslab.grading.gradescope.checks import checks
from oddslab.grading.intake import Submission, read_notebook, safe_name
from oddslab.grading.intake.attempts import submission_from
from oddslab.grading.intake.files import open_download
from oddslab.grading.intake.gradescope import Submitter
from oddslab.grading.intake.recognition import read_handouts
from oddslab.grading.judging.grader import Grader
from oddslab.grading.reports.results import StudentResult
from oddslab.grading.reports.tally import Tally
from oddslab.grading.runner import Runner
from oddslab.grading.store.class_list import list_class
from oddslab.grading.store.decisions import Decisions
from oddslab.grading.store.gradings import Grading
from oddslab.grading.store.students import Student
from oddslab.grading.store.submissions import Arrival


class _User(Struct):
    email: str | None = None
    sid: str | int | None = None
    name: str | None = None


class _Metadata(Struct):
    users: list[_User] = []


def grade_submission(root: Path, grader: Grader, runner: Runner, instant: bool) -> results.Json:
    """What to write in results.json. `root` is /autograder."""
    with tempfile.TemporaryDirectory(prefix="oddslab-") as kept:
        works = _take_in(root, grader, Path(kept))
        work = works[0]
        students = list_class({each.student: [Arrival(each, "")] for each in works}, None)
        if not work.digest:
            return results.not_graded(work.problem)
        repaired = grader.repair(read_notebook(Path(kept, work.path).read_bytes()))
    outputs = grader.run(repaired, runner)
    grading = replace(grader.judge(repaired, outputs), work=work.digest)
    ids = {known for student in students for known in student.all_ids}
    used = grader.editions[repaired.edition]
    shown = checks(work.filename, grading.typed_id, ids, used, grader.current, repaired, outputs)
    stray_id = "" if grading.typed_id in ids else grading.typed_id
    return results.graded(shown, _tally(grader, students, grading), stray_id, instant)


def _take_in(root: Path, grader: Grader, kept: Path) -> list[Submission]:
    """The same files as each member of the group's. An instructor's own trial has no member."""
    users = read_json(root / "submission_metadata.json", _Metadata).users or [_User()]
    people = [Submitter(u.email or "", str(u.sid or ""), u.name or "", "unknown") for u in users]
    handouts = read_handouts(grader.course, grader.homework)
    with open_download(root / "submission") as files:
        return [
            submission_from(
                safe_name(who.sender), who.uploads(files), grader.homework, handouts, kept
            )
            for who in people
        ]


def _tally(grader: Grader, students: list[Student], grading: Grading) -> list[StudentResult]:
    """Deadlines and extensions are in the course's folder, so no work counts as late here."""
    tally = Tally(
        grader.homework,
        grader.current.items,
        students,
        gradings={student.id: grading for student in students},
        entries={},
        decisions=Decisions(),
        term_decisions=Decisions(),
        late_policy=LatePolicy(),
        due=None,
    )
    return list(tally.results.values())
