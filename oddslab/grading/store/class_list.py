"""The class: the students in the record, joined to the roster."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from oddslab.grading import intake
from oddslab.grading.course import Course
from oddslab.grading.intake import (
    PLAIN,
    UNKNOWN_LATENESS,
    Roster,
    known_ids,
)
from oddslab.grading.store.students import (
    Student,
    described,
    from_the_lms,
    later_attempt_failed,
    student_from,
)
from oddslab.grading.store.submissions import (
    Arrival,
    Record,
    current_work,
    is_later,
    not_superseded,
    with_zone,
)


def read_class(course: Course, homework: str) -> list[Student]:
    record = Record(course, homework)
    return list_class(record.arrivals, record.roster())


def list_class(arrivals: Mapping[str, Sequence[Arrival]], roster: Roster | None) -> list[Student]:
    """Everyone who handed in, and then everyone on the roster who didn't."""
    students = [student_from(student, own) for student, own in arrivals.items()]
    if roster is None:
        return students
    matches = intake.match_roster([from_the_lms(own) for own in arrivals.values()], roster)
    by_row: defaultdict[int | None, list[Student]] = defaultdict(list)
    for student in students:
        doubts = (*student.doubts, *filter(None, [matches.doubts.get(student.id)]))
        by_row[matches.rows.get(student.id)].append(replace(student, doubts=doubts))
    students = [
        _noting(s, f"Matches no single student in {roster.filename}.") for s in by_row[None]
    ]
    for row, same in by_row.items():
        if row is not None:
            latest = _latest_of(same, arrivals, roster)
            students += [_enrolled(s, roster, row, arrivals[s.id]) for s in latest]
    return [*students, *_missing(students, roster)]


def _latest_of(
    same: list[Student], arrivals: Mapping[str, Sequence[Arrival]], roster: Roster
) -> list[Student]:
    """One person's work under several ids, as when it is sent again by another route."""
    current = {student.id: current_work(arrivals[student.id]) for student in same}
    standing = not_superseded(list(current.values()))
    ranks = {
        a.submission.student: (a.submission.answered, bool(a.submission.digest), a.batch)
        for a in standing
    }
    latest = [student for student in same if ranks.get(student.id) == max(ranks.values())]
    if len(latest) > 1:
        note = (
            f"{len(latest)} submissions match this student in {roster.filename}, so the file for "
            "the LMS has neither mark. Remove one and grade with --replace."
        )
        return [_noting(student, note) for student in latest]
    for other in same:
        if other.id != latest[0].id:
            latest = [_in_place_of(latest[0], other, current[latest[0].id], current[other.id])]
    return latest


def _in_place_of(student: Student, other: Student, ours: Arrival, theirs: Arrival) -> Student:
    """A student whose work counts, with what is known of them from their `other` id."""
    work, rival = ours.submission, theirs.submission
    doubt = ""
    if rival.problem and (is_later(rival, work) or theirs.batch > ours.batch):
        doubt = later_attempt_failed(work, rival)
    # An LMS's download may be days old, and work that the instructor added by hand is not.
    elif rival.lms == PLAIN != work.lms and rival.answered and not is_later(work, rival):
        doubt = f"{described(work)} was graded, but may be older than their work as “{other.id}”."
    if student.lms == PLAIN:
        known = {name: getattr(other, name) for name in ("lms", "feedback_name")}
        late, time = student.late or other.late or None, student.submitted_at or other.submitted_at
        student = replace(student, late=late, submitted_at=time, **known)
    doubts = (*student.doubts, doubt) if doubt and work.digest != rival.digest else student.doubts
    student = replace(student, replaces=(*student.replaces, other.id), doubts=doubts)
    return _noting(student, f"Takes the place of the same student's work as “{other.id}”.")


def _noting(student: Student, *notes: str) -> Student:
    return replace(student, notes=(*student.notes, *notes))


def _enrolled(
    student: Student, roster: Roster, position: int, arrivals: Sequence[Arrival]
) -> Student:
    row = roster.rows[position]
    student = replace(
        student,
        name=row.name or student.name,
        ids=student.ids | known_ids(row.ids),
        login_known=student.login_known or bool(set(row.ids) - {row.sender}),
        roster_row=position,
    )
    if (work := student.work) is None:
        return student
    # Moodle's files have no dates, so only these show that its worksheet is about other work.
    then = current_work(arrivals).listed if work.lms == roster.lms else None
    before = {arrival.listed for arrival in arrivals if arrival.submission.digest != work.digest}
    if row.late_by == UNKNOWN_LATENESS or (then and then == row.submitted_at and then in before):
        student = _noting(student, f"{roster.filename} doesn't show this work, or its lateness.")
        return student if work.time else replace(student, late=True, late_by=UNKNOWN_LATENESS)
    if then and row.submitted_at and row.submitted_at > then and then not in before:
        doubt = f"{roster.filename} shows newer work than this. Download the submissions again."
        student = replace(student, doubts=(*student.doubts, doubt))
    return replace(
        student,
        late=student.late if row.late is None else row.late,
        late_by=row.late_by,
        submitted_at=student.submitted_at or with_zone(row.submitted_at),
    )


def _missing(present: list[Student], roster: Roster) -> Iterator[Student]:
    claimed, taken = {s.roster_row for s in present}, {s.id.casefold() for s in present}
    is_same_lms = any(student.lms == roster.lms for student in present)
    for position, row in enumerate(roster.rows):
        if position not in claimed:
            known_as = [row.sender if is_same_lms else "", *row.ids, row.name, row.sender]
            name = intake.safe_name(next(filter(None, known_as), ""))
            name = intake.with_hash(name, str(position)) if name.casefold() in taken else name
            taken.add(name.casefold())
            yield _enrolled(Student(name), roster, position, ())
