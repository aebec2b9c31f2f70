"""From a download of submissions, and perhaps a roster, to one record for each student."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import nbformat
from dateutil import parser as dates

from oddslab.grading.lms.attempts import Search
from oddslab.grading.lms.files import Unreadable, open_download
from oddslab.grading.lms.handouts import read_handouts
from oddslab.grading.lms.layouts import Layout, Upload, sort_out
from oddslab.grading.lms.matching import known_ids, match_roster
from oddslab.grading.lms.notebooks import read_notebook
from oddslab.grading.lms.roster import Roster
from oddslab.grading.lms.text import IntakeError, quoted, safe_name, with_hash
from oddslab.grading.results import Student


@dataclass(frozen=True)
class Submission:
    """What one student handed in: a notebook to grade, or else a `problem`.

    Attributes:
        upload: What the download said about the file, by which a roster is matched.
        problem: Why there is nothing to grade, in sentences fit for the student to read too.
            Empty when there is a notebook.
        notes: For the instructor: a choice between attempts, no match on the roster, and so on.
        path: The kept copy of the chosen notebook, byte for byte as it was handed in.
        digest: That file's SHA-256, which changes when the student resubmits.
        arrival: Higher for work that came in a later download.
    """

    student: Student
    upload: Upload
    problem: str = ""
    notes: tuple[str, ...] = ()
    path: Path | None = None
    digest: str = ""
    arrival: int = 0

    def notebook(self) -> nbformat.NotebookNode:
        """Read the chosen notebook afresh: valid nbformat 4.5, with unique cell ids.

        It has no outputs and a python3 kernelspec. Of other metadata, only the flat "nbgrader"
        and "oddslab" entries are left, and those are still as the student left them.
        """
        if self.path is None:
            raise ValueError(f"{self.student.id} has no notebook. {self.problem}")
        return read_notebook(self.path.read_bytes())


@dataclass(frozen=True)
class Intake:
    """A class's submissions. Hand it on to `outputs.write_results` with the results.

    Attributes:
        submissions: One for each student who handed in anything, on the roster or not.
        missing: Students on the roster who handed in nothing. Ids are unique across both.
        notes: About the download as a whole. The class report shows them.
    """

    homework: str
    layout: Layout
    submissions: tuple[Submission, ...]
    missing: tuple[Student, ...] = ()
    roster: Roster | None = None
    notes: tuple[str, ...] = ()


def take_in(homework: str, source: Path, *, release: Path, originals: Path) -> Intake:
    """Find each student's notebook in `source`, which is only read.

    Args:
        homework: Its name, such as "hw1".
        source: An LMS's zip, that zip unpacked, a folder for each student, or loose notebooks.
        release: The course's release folder, with each handout at NAME/NAME.ipynb.
        originals: Where to keep copies, such as COURSE/originals. Each file goes in
            HOMEWORK/STUDENT/ under a name with its hash in it, and none is ever overwritten.

    Raises:
        IntakeError: If the download or the handout can't be used at all. Nothing
            in one student's files raises it.
    """
    handouts = read_handouts(release, homework)
    if originals.resolve().is_relative_to(source.resolve()):
        raise IntakeError(
            f"{source} holds the course itself. Give the LMS's zip, or a folder that holds "
            "nothing but submissions."
        )
    with open_download(source) as files:
        layout, uploads, strays = sort_out(files, source.name)
        by_sender: defaultdict[str, list[Upload]] = defaultdict(list)
        for upload in uploads:
            if not _is_other_assignment(upload, source, set(handouts) - {homework}):
                by_sender[upload.sender].append(upload)
        if not by_sender:
            raise IntakeError(
                f"{source} holds no submissions. Give the zip that the LMS made, or a folder "
                "with one subfolder for each student."
            )
        ids = _student_ids(list(by_sender))
        submissions = [
            _submission(
                ids[sender], own, Search(homework, handouts, originals / homework / ids[sender])
            )
            for sender, own in by_sender.items()
        ]
    names = ["/".join(file.parts) for file in strays if file.parts[-1] != "index.html"]
    notes = (f"These files are no student's, and were passed over: {quoted(names)}.",)
    return Intake(homework, layout, tuple(submissions), notes=notes if names else ())


def _is_other_assignment(upload: Upload, source: Path, others: set[str]) -> bool:
    """nbgrader's own submitted folder holds every assignment, as STUDENT/ASSIGNMENT/."""
    return source.resolve().name == "submitted" and upload.filename.split("/")[0] in others


def _student_ids(senders: list[str]) -> dict[str, str]:
    """Safe ids, distinct even on a disk that ignores letter case."""
    ids = {sender: safe_name(sender) for sender in senders}
    uses = Counter(name.casefold() for name in ids.values())
    return {
        sender: name if uses[name.casefold()] == 1 or name.islower() else with_hash(name, sender)
        for sender, name in ids.items()
    }


def _submission(student_id: str, uploads: list[Upload], search: Search) -> Submission:
    choice = search.choose(uploads)
    attempt = choice.attempt
    latest = max(uploads, key=lambda upload: (upload.time or datetime.min, upload.serial))
    upload = attempt.upload if attempt else latest
    student = student_from(student_id, upload, upload.time or _collected_at(uploads))
    if attempt is None:
        return Submission(student, upload, choice.problem, choice.notes)
    return Submission(student, upload, "", choice.notes, attempt.path, attempt.digest)


def student_from(student_id: str, upload: Upload, time: datetime | None) -> Student:
    return Student(
        student_id,
        name=upload.name or ("" if student_id == upload.sender else upload.sender),
        ids=known_ids([upload.sender, upload.login]),
        login_known=bool(upload.login) and " " not in upload.login,
        late=upload.late,
        submitted_at=time,
        feedback_name=upload.feedback_name,
    )


def _collected_at(uploads: list[Upload]) -> datetime | None:
    """The time that `nbgrader collect` leaves beside a submission."""
    for upload in uploads:
        if upload.file.parts[0] == upload.login and upload.file.parts[2:] == ("timestamp.txt",):
            try:
                time = dates.parse(upload.file.read()[:100].decode())
                return (time if time.tzinfo else time.replace(tzinfo=UTC)).astimezone(UTC)
            except (Unreadable, ValueError, OverflowError):
                return None
    return None


def with_roster(intake: Intake, roster: Roster) -> Intake:
    rows = match_roster([work.upload for work in intake.submissions], intake.layout, roster)
    latest = _without_replaced(intake.submissions, rows)
    claims = Counter(rows[work.upload.sender] for work in latest if work.upload.sender in rows)
    submissions = []
    for submission in latest:
        student, notes = submission.student, submission.notes
        row = rows.get(submission.upload.sender)
        if row is None:
            notes += (f"Matches no single student in {roster.filename}.",)
        else:
            student = _enrolled(student, roster, row)
            if claims[row] > 1:
                notes += (
                    f"{claims[row]} submissions match this student in {roster.filename}, so "
                    "the file for the LMS has neither mark. Remove one and grade with --replace.",
                )
        submissions.append(replace(submission, student=student, notes=notes))

    taken = {submission.student.id.casefold() for submission in submissions}
    missing = []
    for row, entry in enumerate(roster.entries):
        if row not in claims:
            same_lms = entry.sender if roster.layout is intake.layout else ""
            name = safe_name(same_lms or next(iter(entry.ids), entry.name or entry.sender))
            name = with_hash(name, str(row)) if name.casefold() in taken else name
            taken.add(name.casefold())
            absent = _enrolled(Student(name), roster, row)
            missing.append(replace(absent, late=None, late_by=None, submitted_at=None))
    notes = intake.notes
    if not rows:
        notes += (
            f"No submission matches anyone in {roster.filename}. Check that it is this class's "
            "roster, with its headings in English. A Moodle worksheet must be this assignment's.",
        )
    return Intake(intake.homework, intake.layout, tuple(submissions), tuple(missing), roster, notes)


def _without_replaced(submissions: Sequence[Submission], rows: dict[str, int]) -> list[Submission]:
    """Work sent again by another route has another id, and only the roster shows whose it is."""
    by_person = defaultdict(list)
    for work in submissions:
        by_person[rows.get(work.upload.sender, work.student.id)].append(work)
    kept = []
    for own in by_person.values():
        last = max((work.path is not None, work.arrival) for work in own)
        latest = [work for work in own if (work.path is not None, work.arrival) == last]
        if others := [work.student.id for work in own if work not in latest]:
            note = f"Takes the place of the same student's work as {quoted(others)}."
            latest = [replace(work, notes=(*work.notes, note)) for work in latest]
        kept += latest
    return kept


def _enrolled(student: Student, roster: Roster, row: int) -> Student:
    entry = roster.entries[row]
    return replace(
        student,
        name=entry.name or student.name,
        ids=student.ids | known_ids(entry.ids),
        login_known=student.login_known or bool(set(entry.ids) - {entry.sender}),
        late=student.late if entry.late is None else entry.late,
        late_by=entry.late_by,
        submitted_at=student.submitted_at or entry.submitted_at,
        roster_row=row,
    )
