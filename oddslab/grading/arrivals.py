"""A class's work arrives in more than one download, and the results cover them all."""

from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from oddslab.grading.course import Course, read_json, sha256, write_json
from oddslab.grading.lms.files import File
from oddslab.grading.lms.intake import Intake, Submission, student_from
from oddslab.grading.lms.layouts import Layout, Upload
from oddslab.grading.lms.text import quoted

_COPY_LOST = "The copy of this notebook in originals/ was changed. Grade its download again."


@dataclass
class _Arrival:
    """A student's latest work, the download that it came in, and what it took the place of."""

    submission: Submission
    download: str
    replaced: list[str] = field(default_factory=list)


class Arrivals:
    """All that has been handed in for one homework, and the roster that was last given."""

    def __init__(self, course: Course, homework: str, *, afresh: bool = False) -> None:
        self._course, self._homework = course, homework
        self._path = course.records(homework) / "arrivals.json"
        saved = read_json(self._path, {})
        self.roster: Path | None = course.root / saved["roster"] if saved.get("roster") else None
        self.earlier: list[str] = list(saved.get("students", {}))
        if afresh:
            saved = {}
        self._layout = Layout(saved.get("layout", Layout.PLAIN))
        self._students = {
            student: self._read(student, **entry)
            for student, entry in saved.get("students", {}).items()
        }
        self.in_download: set[str] = set()

    def add(self, intake: Intake, download: Path) -> Intake:
        """The whole class: this download's work, and everyone else's from earlier ones."""
        place, by_hand = self._relative(download), intake.layout is Layout.PLAIN
        number = 1 + max((a.submission.arrival for a in self._students.values()), default=0)
        present = {submission.student.id for submission in intake.submissions}
        absent = {student.casefold(): student for student in self._students.keys() - present}
        renewed, outdated = [], []
        for new in intake.submissions:
            student = absent.pop(new.student.id.casefold(), new.student.id)
            new = replace(new, student=replace(new.student, id=student), arrival=number)
            old = self._students.get(student)
            if old is None:
                self._students[student] = _Arrival(new, place)
            elif old.submission.path and old.download != place and _work(new) in old.replaced:
                outdated.append(student)
                continue
            else:
                renewed += [student] * (_work(new) != _work(old.submission))
                self._students[student] = _followed_by(old, new, place, by_hand)
            self.in_download.add(student)
        self._layout = self._layout if by_hand else intake.layout

        notes = list(intake.notes)
        if renewed:
            notes.append(f"New work replaces what these handed in earlier: {quoted(renewed)}.")
        if outdated:
            notes.append(
                f"{download.name} has older work by {quoted(outdated)}. Their newer work stands."
            )
        if absent:
            notes.append(f"From earlier downloads: {quoted(sorted(absent.values()))}.")
        if outdated or absent:
            notes[-1] += " For results from this download alone, grade with --replace."
        submissions = tuple(self._usable(student) for student in self._students)
        return Intake(intake.homework, self._layout, submissions, notes=tuple(notes))

    def save(self) -> None:
        students = {student: self._plain(arrival) for student, arrival in self._students.items()}
        roster = self.roster and self._relative(self.roster)
        write_json(self._path, {"layout": self._layout, "roster": roster, "students": students})

    def _usable(self, student: str) -> Submission:
        """An instructor may have opened a kept copy and saved it. There are two."""
        submission = self._students[student].submission
        if student in self.in_download or submission.path is None:
            return submission
        for path in (submission.path, self._course.submitted(self._homework, student)):
            if path.is_file() and sha256(path.read_bytes()) == submission.digest:
                return replace(submission, path=path)
        return replace(submission, path=None, problem=_COPY_LOST)

    def _relative(self, path: Path) -> str:
        """So that the course's folder can be moved."""
        path, root = path.resolve(), self._course.root.resolve()
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

    def _plain(self, arrival: _Arrival) -> dict[str, Any]:
        work = arrival.submission
        upload = {f.name: getattr(work.upload, f.name) for f in fields(Upload) if f.name != "file"}
        time = work.student.submitted_at
        return {
            "upload": upload | {"time": work.upload.time and work.upload.time.isoformat()},
            "time": time and time.isoformat(),
            "path": work.path and self._relative(work.path),
            "download": arrival.download,
            "replaced": arrival.replaced,
        } | {name: getattr(work, name) for name in ("problem", "notes", "digest", "arrival")}

    def _read(self, student: str, **saved: Any) -> _Arrival:
        told = saved["upload"] | {"time": _time(saved["upload"]["time"])}
        upload = Upload(File((), 0, bytes), **told)
        submission = Submission(
            student_from(student, upload, _time(saved["time"])),
            upload,
            saved["problem"],
            tuple(saved["notes"]),
            saved["path"] and self._course.root / saved["path"],
            saved["digest"],
            saved["arrival"],
        )
        return _Arrival(submission, saved["download"], saved["replaced"])


def _followed_by(old: _Arrival, new: Submission, download: str, by_hand: bool) -> _Arrival:
    """A plain folder says nothing of what the LMS knows, so that is carried over."""
    before = old.submission
    is_same = _work(new) == _work(before)
    if by_hand and (before.upload.feedback_name or before.upload.time):
        later = replace(before.upload, late=before.upload.late or None, time=None)
        upload = before.upload if is_same else later
        time = (before if is_same else new).student.submitted_at
        new = replace(new, upload=upload, student=student_from(new.student.id, upload, time))
    if is_same:
        return _Arrival(replace(new, arrival=before.arrival), download, old.replaced)
    replaced = [work for work in (*old.replaced, _work(before)) if work != _work(new)]
    return _Arrival(new, download, replaced)


def _work(submission: Submission) -> str:
    return submission.digest or submission.problem


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
