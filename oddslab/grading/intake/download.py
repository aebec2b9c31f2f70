"""From a download, or from nbgrader's collected folders, to the submissions in it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from oddslab.grading.course import Course
from oddslab.grading.intake import plain
from oddslab.grading.intake.attempts import submission_from
from oddslab.grading.intake.files import File, no_file, open_download
from oddslab.grading.intake.gradescope import METADATA
from oddslab.grading.intake.lms import PLAIN, Submission, Upload
from oddslab.grading.intake.recognition import read_handouts
from oddslab.grading.intake.systems import SYSTEMS
from oddslab.grading.intake.text import IntakeError, known_ids, quoted, safe_name, with_hash

_LISTINGS = ("index.html", METADATA)  # which an LMS adds to its download


@dataclass(frozen=True)
class Download:
    submissions: tuple[Submission, ...]  # one for each sender and time
    notes: tuple[str, ...] = ()  # for the instructor, about the download as a whole


def read_download(
    course: Course, homework: str, source: Path, logins: Iterable[str] = ()
) -> Download:
    """Find every attempt at `homework` in `source`, which is only read.

    Each file is copied to the student's folder in the course's originals, and none is overwritten.

    Args:
        source: An LMS's zip, that zip unpacked, a folder for each student, or loose notebooks.
        logins: The ids that the class is known by, which settle where one starts in a file's name.

    Raises:
        IntakeError: If the download or the handout can't be used. One student's files never do.
    """
    handouts, originals = read_handouts(course, homework), course.originals(homework)
    if originals.parent.resolve().is_relative_to(source.resolve()):
        raise IntakeError(
            f"{source} holds the course itself. Give the LMS's zip, or a folder that holds "
            "nothing but submissions."
        )
    # nbgrader's own folder holds every homework, as STUDENT/HOMEWORK/.
    others = handouts.keys() - {homework} if source.resolve().name == "submitted" else set()
    with open_download(source) as files:
        uploads, strays = _sort_out(files, source.name, homework, known_ids(logins))
        attempts: defaultdict[tuple[str, datetime | None], list[Upload]] = defaultdict(list)
        for file, work in uploads:
            if work.filename.split("/")[0] not in others:
                work = plain.with_sender(file, work, homework)
                attempts[work.sender, work.time].append(Upload(file, work))
        if not attempts:
            raise IntakeError(
                f"{source} holds no submissions. Give the zip that the LMS made, or a folder "
                "with one subfolder for each student."
            )
        ids = _student_ids({sender for sender, _ in attempts})
        submissions = tuple(
            submission_from(ids[sender], own, homework, handouts, originals)
            for (sender, _), own in attempts.items()
        )
    _require_this_homework(submissions, source, homework, handouts)
    note = f"These files are no student's, and were passed over: {quoted(strays)}."
    return Download(submissions, (note,) if strays else ())


def read_collected(course: Course, homework: str, students: Iterable[str]) -> dict[str, Submission]:
    """What each of these students' folders in nbgrader's submitted/ holds."""
    handouts, originals = read_handouts(course, homework), course.originals(homework)
    found = {}
    for student in students:
        with open_download(course.submitted(homework, student).parent) as files:
            uploads = [
                Upload(file, Submission(sender=student, login=student, filename=file.path))
                for file in files or [no_file()]
            ]
        uploads = plain.with_receipts(uploads, homework)
        found[student] = submission_from(student, uploads, homework, handouts, originals)
    return found


def _require_this_homework(
    submissions: Sequence[Submission], source: Path, homework: str, released: Iterable[str]
) -> None:
    """Refuse another homework's download, which would count against everyone as a later attempt."""
    usable = sum(bool(submission.digest) for submission in submissions)
    for other in released:
        wrong = sum(f" is {other}, not {homework}." in each.problem for each in submissions)
        if wrong > max(1, len(submissions) / 2, 9 * usable):
            raise IntakeError(
                f"{source.name} seems to be the download for {other}, and not {homework}: "
                f"{wrong} of its {len(submissions)} submissions are. Nothing was graded."
            )


def _sort_out(
    files: list[File], download: str, homework: str, logins: Collection[str]
) -> tuple[list[Upload], list[str]]:
    """Whose each file is, by the first LMS whose names fit, and the files that are nobody's."""
    visible = [file for file in files if not file.is_clutter]
    work = [upload.file for upload in plain.notebooks_and_zips(visible)]
    for depth in range(plain.shared_folders(work or visible) + 1):
        inside = plain.unwrapped(visible, depth)
        for lms in SYSTEMS.values():
            if lms.name != PLAIN and (uploads := lms.uploads(inside, logins)):
                added = plain.notebooks_and_zips(_left_over(inside, uploads))
                if len({u.work.sender for u in uploads}) >= len({u.work.sender for u in added}):
                    return uploads + added, _strays(inside, uploads + added)
    depth = plain.wrapping_depth(visible, download)
    inside = plain.unwrapped([f for f in files if len(f.parts) > depth], depth)
    uploads = plain.with_receipts(plain.Plain().uploads(inside, logins), homework)
    return uploads, _strays(plain.unwrapped(visible, depth), uploads)


def _left_over(files: list[File], uploads: list[Upload]) -> list[File]:
    taken = {upload.file.parts for upload in uploads}
    return [file for file in files if file.parts not in taken]


def _strays(files: list[File], uploads: list[Upload]) -> list[str]:
    return [file.path for file in _left_over(files, uploads) if file.parts[-1] not in _LISTINGS]


def _student_ids(senders: set[str]) -> dict[str, str]:
    """Safe ids, distinct even on a disk that ignores letter case."""
    ids = {sender: safe_name(sender) for sender in senders}
    uses = Counter(name.casefold() for name in ids.values())
    return {
        sender: name if uses[name.casefold()] == 1 or name.islower() else with_hash(name, sender)
        for sender, name in ids.items()
    }
