"""The term's totals: every homework's marks in one sheet, with each person on one row."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from oddslab.display.table import spreadsheet_text
from oddslab.grading.course import Course, CourseError
from oddslab.grading.intake import (
    PLAIN,
    IntakeError,
    Roster,
    import_file,
    read_roster,
    words,
    write_csv,
)
from oddslab.grading.intake.systems import SYSTEMS
from oddslab.grading.reports.folder import replace_folder
from oddslab.grading.reports.results import Status, StudentResult, format_marks
from oddslab.grading.reports.tally import Tally
from oddslab.grading.store.arrivals import take_in_collected
from oddslab.grading.store.class_list import list_class
from oddslab.grading.store.gradebook import open_book
from oddslab.grading.store.students import Student
from oddslab.grading.store.submissions import Record

_MOST_LISTED = 10


@dataclass(eq=False)
class Person:
    """One person's results. Some LMSs give them another id in each homework."""

    student: Student
    roster_row: int | None = None
    ids: set[str] = field(default_factory=set)
    results: dict[str, StudentResult] = field(default_factory=dict)

    def is_absent(self, homework: str) -> bool:
        return homework not in self.results or self.results[homework].status == Status.MISSING

    def mark(self, homework: str, zero_missing: bool) -> float | None:
        if self.is_absent(homework):
            return 0.0 if zero_missing else None
        return self.results[homework].score


def join_homeworks(
    results: Mapping[str, Iterable[StudentResult]], roster: Roster | None
) -> list[Person]:
    """The roster's people and anyone else, each with their results."""
    people = [Person(s, s.roster_row, s.all_ids) for s in list_class({}, roster)]
    for homework, own in results.items():
        own = list(own)
        candidates = _Candidates(people, [result.student for result in own])
        found = [candidates.only_match(result.student) for result in own]
        claims = Counter(found)
        for result, person in zip(own, found, strict=True):
            if person is None or claims[person] > 1:
                people.append(person := Person(result.student))
            person.ids |= result.student.all_ids
            person.results[homework] = result
    return sorted(people, key=lambda person: (words(person.student.label), person.student.id))


class _Candidates:
    """The people so far, to be matched to one homework's students."""

    def __init__(self, people: Iterable[Person], students: Iterable[Student]) -> None:
        self._by_id, self._by_name = defaultdict(list), defaultdict(list)
        for person in people:
            self._by_name[_name(person.student)].append(person)
            for known in person.ids:
                self._by_id[known].append(person)
        self._names = Counter(map(_name, students))

    def only_match(self, student: Student) -> Person | None:
        """Whoever shares most ids, or else has a name that nobody else has and no other login."""
        shared = Counter(p for known in student.all_ids for p in self._by_id[known]).most_common(2)
        if shared:
            return shared[0][0] if len(shared) == 1 or shared[0][1] > shared[1][1] else None
        name = _name(student)
        if name and self._names[name] == len(namesakes := self._by_name[name]) == 1:
            is_another = student.login_known and namesakes[0].student.login_known
            return None if is_another else namesakes[0]
        return None


def _name(student: Student) -> str:
    return " ".join(sorted(words(student.name)))


def write_totals(
    course: Course, homeworks: Sequence[str], roster_path: Path | None, *, zero_missing: bool
) -> str:
    """Write results/totals/ for these homeworks, or else all, and return what to say of it."""
    with course.locked():
        for homework in homeworks:
            course.require(homework)
        records = {name: Record(course, name) for name in homeworks or course.homeworks}
        records = {name: record for name, record in records.items() if record.arrivals}
        if (ungraded := [name for name in homeworks if name not in records]) or not records:
            place = ", ".join(ungraded) or "this course"
            raise CourseError(f"Nothing has been graded in {place} yet. Run `oddslab grade` first.")
        results = {}
        for homework in records:
            take_in_collected(course, homework)
            with open_book(course, homework) as book:
                results[homework] = list(Tally.read(course, homework, book).results.values())
        roster = read_roster(roster_path) if roster_path else _latest_roster(course, records)
        columns = {name: r.last_roster.column for name, r in records.items() if r.last_roster}
        files, lines = total_up(results, roster, zero_missing=zero_missing, columns=columns)
        folder = course.root / "results" / "totals"
        replace_folder(folder, files.items())
    return "\n".join([f"Totals of {', '.join(records)}, in {folder}:", *lines])


def _latest_roster(course: Course, records: Mapping[str, Record]) -> Roster | None:
    given = [record.last_roster for record in records.values() if record.last_roster]
    newest = max(given, key=lambda roster: roster.modified, default=None)
    return read_roster(course.root / newest.copy) if newest else None


def total_up(
    results: Mapping[str, Sequence[StudentResult]],
    roster: Roster | None,
    *,
    zero_missing: bool,
    columns: Mapping[str, str | None] = {},
) -> tuple[dict[str, bytes], list[str]]:
    """The files, by name, and lines that describe them."""
    people = join_homeworks(results, roster)
    # Work that matches nobody may be a missing student's, so they get no zero for that homework.
    strangers = [person for person in people if roster and person.roster_row is None]
    strays = {
        name for p in strangers for name, r in p.results.items() if _may_be_enrolled(r, roster)
    }
    out_of = {homework: own[0].max_score for homework, own in results.items()}
    marks = {
        p: {name: p.mark(name, zero_missing and name not in strays) for name in results}
        for p in people
    }
    rows = [["name", "student_id", *results, "total", "max_total"]]
    unsettled = [["name", "student_id", "homework", "why"]]
    for person, own in marks.items():
        who = [spreadsheet_text(text) for text in (person.student.name, person.student.id)]
        known = [mark for mark in own.values() if mark is not None]
        total = sum(known) if len(known) == len(own) else None
        rows.append([*who, *map(format_marks, (*own.values(), total, sum(out_of.values())))])
        unsettled += [
            [*who, name, spreadsheet_text(why)] for name, why in _reasons(person, own, roster)
        ]
    files = {"totals.csv": write_csv(rows, for_excel=True)}
    files["unsettled.csv"] = write_csv(unsettled, for_excel=True)
    lines = [
        "  totals.csv     Each student’s marks. A total is empty until all of its marks are known.",
        f"  unsettled.csv  What is still to be settled: {len(unsettled) - 1}.",
    ]
    if roster:
        scores = {name: (out_of[name], _by_row(marks, name)) for name in results}
        absent = {(name, p.roster_row) for name in results for p in people if p.is_absent(name)}
        try:
            filled = import_file(roster, scores, columns, absent)
            files[filled.filename] = filled.content
            lines.append(f"  {filled.filename}  {filled.description}")
        except IntakeError as error:
            lines.append(f"\nNote: {error}")
    return files, [*lines, *_listing(unsettled[1:])]


def _may_be_enrolled(result: StudentResult, roster: Roster | None) -> bool:
    """Whether work that matches nobody could be someone's on the roster."""
    student, lms = result.student, SYSTEMS[roster.lms if roster else PLAIN]
    # The roster's own LMS knows them as another, such as its test student or one who has left.
    is_same_lms = student.lms == lms.name != PLAIN and not lms.has_one_assignment
    return bool(student.work) and not (
        is_same_lms and (student.id.isdigit() or student.login_known)
    )


def _by_row(marks: Mapping[Person, Mapping[str, float | None]], homework: str) -> dict[int, float]:
    """A homework's known marks, by the position of each person in the roster."""
    found = ((person.roster_row, own[homework]) for person, own in marks.items())
    return {row: mark for row, mark in found if row is not None and mark is not None}


def _listing(unsettled: list[list[str]]) -> Iterator[str]:
    if unsettled:
        yield from ("", "Unsettled:")
    for name, student_id, homework, why in unsettled[:_MOST_LISTED]:
        yield f"  {name or student_id}, {homework}: {why[:120]}"
    if len(unsettled) > _MOST_LISTED:
        yield "  unsettled.csv has the rest."


def _reasons(
    person: Person, marks: Mapping[str, float | None], roster: Roster | None
) -> Iterator[tuple[str, str]]:
    for homework, mark in marks.items():
        if roster and person.roster_row is None:
            if not person.is_absent(homework):
                yield homework, f"Matches no single student in {roster.filename}."
        elif mark is None and not person.is_absent(homework):
            yield homework, person.results[homework].remarks[0]
        elif mark is None:
            yield (
                homework,
                "Handed in nothing. --zero-missing gives 0, unless some work matches nobody.",
            )
