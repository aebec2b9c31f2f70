"""Keep nbgrader's folders as its own commands would, so that they can take over at any point."""

import shutil
from datetime import UTC, datetime

from oddslab.grading.course import Course, sha256, write_whole
from oddslab.grading.lms.intake import Submission
from oddslab.grading.results import Student


def fill_submitted(course: Course, homework: str, student: str, work: Submission | None) -> None:
    """Put the chosen notebook where nbgrader looks, and what was there among the originals."""
    target, wanted = course.submitted(homework, student), {}
    if work and work.path:
        wanted[target.name] = work.path.read_bytes()
        if time := time_in_utc(work.student):
            wanted["timestamp.txt"] = f"{time} UTC".encode()
    kept = course.originals / homework / student
    for path in [path for path in target.parent.rglob("*") if path.is_file()]:
        content = path.read_bytes()
        if path.parent == target.parent and wanted.get(path.name) == content:
            del wanted[path.name]
            continue
        stamp = sha256(content)[:12]
        if not any(kept.glob(f"*.{stamp}*")):
            write_whole(kept / f"{path.stem}.{stamp}{path.suffix}", content)
        path.unlink()
    for name, content in wanted.items():
        write_whole(target.with_name(name), content)
    if not (work and work.path):
        shutil.rmtree(target.parent, ignore_errors=True)


def holds_other_work(course: Course, homework: str, student: str, graded: str) -> bool:
    """Whether nbgrader has notebooks of this student's, and the one with that digest isn't one."""
    notebooks = list(course.submitted(homework, student).parent.rglob("*.ipynb"))
    return bool(notebooks) and all(sha256(path.read_bytes()) != graded for path in notebooks)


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
