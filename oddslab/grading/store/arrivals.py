"""Take new work into the record, from a download and from nbgrader's submitted/ folder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from oddslab.grading.course import Course
from oddslab.grading.intake import PLAIN, Submission, quoted, read_download, read_roster
from oddslab.grading.intake.systems import SYSTEMS
from oddslab.grading.store.submissions import COLLECTED, Record, is_copy, with_zone
from oddslab.grading.store.submitted import read_submitted, students_in_submitted, update_submitted


def take_in(
    course: Course,
    homework: str,
    download: Path | None = None,
    *,
    roster: Path | None = None,
    column: str | None = None,
    afresh: bool = False,
) -> tuple[list[str], list[str]]:
    """Record what is new, and bring submitted/ up to date. Returns warnings, and notes.

    With `afresh`, only what is in `download` counts from now on.
    """
    record = Record(course, homework)
    notes = list(_use_roster(course, record, roster, column))
    before, folders = record.current(), students_in_submitted(course, homework)
    if download and download.resolve().is_relative_to((course.root / COLLECTED).resolve()):
        download = None
    found = read_submitted(course, homework, folders, before)
    if afresh and not download:
        record.start_afresh()
        record.add((before[student] for student in folders if student not in found), COLLECTED)
    record.add(found.values(), COLLECTED)
    offered = list(found.values())
    warnings: list[str] = []
    if download:
        submissions, warnings = _read(course, homework, download, record)
        if afresh:
            record.start_afresh()
        record.add(submissions, record.relative(download))
        offered = submissions if afresh else offered + submissions
    current = record.current()
    # The view goes first. If the run is killed here, the next one records what it shows.
    for student in {*folders, *current}:
        update_submitted(course, homework, student, current.get(student), found.get(student))
    record.save()
    return warnings, [*notes, *_describe(before, current, offered)]


def take_in_one(course: Course, homework: str, student: str) -> Submission:
    """Record what is new in one student's folder in submitted/. Returns their current work."""
    record = Record(course, homework)
    found = read_submitted(course, homework, [student], record.current())
    record.add(found.values(), COLLECTED)
    work = record.current()[student]
    update_submitted(course, homework, student, work, found.get(student))
    record.save()
    return work


def take_in_collected(course: Course, homework: str) -> None:
    """Record what is new in submitted/, so that no mark for earlier work is given as final."""
    current = Record(course, homework).current()
    for student in read_submitted(
        course, homework, students_in_submitted(course, homework), current
    ):
        take_in_one(course, homework, student)


def _use_roster(
    course: Course, record: Record, roster: Path | None, column: str | None
) -> Iterator[str]:
    if roster is None and (last := record.last_roster):
        roster, copy = course.root / last.path, course.root / last.copy
        # By now, a worksheet of that name may be the next assignment's.
        if not roster.is_file() or SYSTEMS[read_roster(copy).lms].has_one_assignment:
            roster = copy
        yield f"The roster is {roster.name}, as last time."
    if roster:
        read_roster(roster)  # One that can't be used stops the run, and is not recorded.
        record.give_roster(roster, column)


def _read(
    course: Course, homework: str, download: Path, record: Record
) -> tuple[list[Submission], list[str]]:
    roster = record.roster()
    logins = [
        *record.arrivals,
        *(each for row in (roster.rows if roster else ()) for each in row.ids),
    ]
    found = read_download(course, homework, download, logins)
    present = {submission.student for submission in found.submissions}
    absent = {student: own for student, own in record.arrivals.items() if student not in present}
    # An id that differs only in its letter case is the same student's.
    spellings = {student.casefold(): student for student in absent}
    # So is that of a loose file, which keeps it even if more can now be read from the file's name.
    source = record.relative(download)
    loose = {
        work.digest: student
        for student, own in absent.items()
        for work in (arrival.submission for arrival in own if arrival.source == source)
        if work.answered and work.lms == PLAIN and not work.login
    }
    submissions = []
    for work in found.submissions:
        student = work.student
        if student not in record.arrivals:
            student = spellings.get(student.casefold()) or loose.get(work.digest, student)
        submissions.append(replace(work, student=student, time=with_zone(work.time)))
    return submissions, list(found.notes)


def _describe(
    before: Mapping[str, Submission], now: Mapping[str, Submission], offered: Sequence[Submission]
) -> Iterable[str]:
    renewed = [s for s in now if s in before and now[s].digest != before[s].digest]
    if renewed:
        yield f"New work replaces what these handed in earlier: {quoted(renewed)}."
    counted = {work.student for work in offered if is_copy(work, now[work.student])}
    if older := sorted({work.student for work in offered} - counted):
        yield (
            f"There is older work by {quoted(older)}, and their newer work stands. For results "
            "from one download alone, grade it with --replace."
        )
