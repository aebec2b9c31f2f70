"""Keep nbgrader's folders as its own commands would, so that they can take over at any point."""

import hashlib
import shutil
from datetime import UTC, datetime

from oddslab.grading.course import Course, write_whole
from oddslab.grading.lms.intake import Submission
from oddslab.grading.results import Student


def fill_submitted(course: Course, homework: str, submission: Submission) -> None:
    """Put the chosen notebook where nbgrader looks, and what was there among the originals."""
    student = submission.student
    target = course.submitted(homework, student.id)
    wanted = {target.name: submission.path.read_bytes()} if submission.path else {}
    if wanted and (time := time_in_utc(student)):
        wanted["timestamp.txt"] = f"{time} UTC".encode()
    kept = course.originals / homework / student.id
    for path in [path for path in target.parent.rglob("*") if path.is_file()]:
        content = path.read_bytes()
        if path.parent == target.parent and wanted.get(path.name) == content:
            del wanted[path.name]
            continue
        stamp = hashlib.sha256(content).hexdigest()[:12]
        if not any(kept.glob(f"*.{stamp}*")):
            write_whole(kept / f"{path.stem}.{stamp}{path.suffix}", content)
        path.unlink()
    for name, content in wanted.items():
        write_whole(target.with_name(name), content)
    if not submission.path:
        shutil.rmtree(target.parent, ignore_errors=True)


def pass_on_receipts(course: Course, homework: str, student: str) -> None:
    """By these nbgrader tells new work from graded work, and addresses feedback on a hub."""
    for name in ("timestamp.txt", "submission_secret.txt"):
        receipt = course.submitted(homework, student).with_name(name)
        copy = course.autograded(homework, student).with_name(name)
        if receipt.is_file():
            write_whole(copy, receipt.read_bytes())
        else:
            copy.unlink(missing_ok=True)


def time_in_utc(student: Student) -> datetime | None:
    """An LMS's time without a zone is taken to be in this computer's."""
    time = student.submitted_at
    return time.astimezone(UTC).replace(tzinfo=None) if time else None
