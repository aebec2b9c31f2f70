"""`oddslab grade`: take in the work, grade what has changed, and write the results."""

import dataclasses
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from oddslab.grading.course import Course, CourseError
from oddslab.grading.files import remove, write_whole
from oddslab.grading.intake import Roster, Submission, read_notebook
from oddslab.grading.judging.grader import Grader, Outputs, Repaired
from oddslab.grading.judging.parallel import as_finished, on_every_core
from oddslab.grading.marking.entering import enter_saved_marks
from oddslab.grading.marking.page import marking_pages
from oddslab.grading.reports.changes import find_changes, read_reported, write_reported
from oddslab.grading.reports.copying import copying_page
from oddslab.grading.reports.marker_view import (
    NO_PLAIN_FEEDBACK,
    marker_notebook,
    update_formgrader,
)
from oddslab.grading.reports.outputs import write_results
from oddslab.grading.reports.summary import Graded
from oddslab.grading.reports.tally import Tally
from oddslab.grading.reports.work import work_reader
from oddslab.grading.runner import Runner, RunnerError
from oddslab.grading.store.arrivals import take_in
from oddslab.grading.store.gradebook import Book, open_book
from oddslab.grading.store.gradings import (
    Grading,
    old_comments,
    outdated_marks,
    read_grading,
    read_gradings,
    write_grading,
)
from oddslab.grading.store.students import Student
from oddslab.grading.store.submissions import Record
from oddslab.grading.store.submitted import kept_file


class LostCopyError(Exception):
    """No unchanged copy of a submission is left. The message is for the instructor."""


def grade_class(
    course: Course,
    homework: str,
    download: Path | None,
    runner: Runner,
    *,
    roster: Path | None = None,
    column: str | None = None,
    solutions: bool = False,
    force: bool = False,
    afresh: bool = False,
    shares: int | None = None,
) -> Graded:
    """Grade a class. The results cover earlier downloads too, unless `afresh` is set."""
    with course.locked(), open_book(course, homework) as book:
        grader = Grader(course, homework)
        book.stop_plain_autograde()  # The gradebook may be one that plain nbgrader has made.
        warnings, notes = take_in(
            course, homework, download, roster=roster, column=column, afresh=afresh
        )
        tally = Tally.read(course, homework, book)
        if not tally.students and not download:
            raise CourseError(
                f"Nothing has been handed in for {homework}. Give the LMS's zip, or a folder: "
                f"oddslab grade {homework} SUBMISSIONS.zip"
            )
        works = [s.work for s in tally.students if s.work and s.work.digest]
        changed = [work for work in works if force or not _is_graded(grader, tally, work)]
        if changed:
            if force or all(grading.basis != grader.basis for grading in tally.gradings.values()):
                grader.require_sound_key(runner)
            _grade(grader, changed, runner, book)
            gradings = read_gradings(course, homework)
            tally = dataclasses.replace(tally, gradings=gradings, entries=book.entries())
        tally, faults, read = enter_saved_marks(course, tally, book)
        update_formgrader(course, tally, book)
        graded = _report(grader, tally, [*warnings, *faults], [*notes, *read], solutions, shares)
    return dataclasses.replace(graded, ran=len(changed))


def _report(
    grader: Grader,
    tally: Tally,
    warnings: list[str],
    notes: list[str],
    solutions: bool,
    shares: int | None,
) -> Graded:
    """Write results/NAME/, and remember its marks, so that the next run can say which changed."""
    course, homework, results = grader.course, grader.homework, list(tally.results.values())
    record, read_work = Record(course, homework), work_reader(course, homework, grader.current)
    roster = record.roster()
    graded = write_results(
        course.results(homework),
        homework,
        results,
        roster=roster,
        column=record.last_roster.column if record.last_roster else None,
        solutions=grader.solutions if solutions else {},
        warnings=[*warnings, *_roster_warnings(roster, tally.students), *tally.notes],
        notes=notes,
        changes=find_changes(read_reported(course, homework), results),
        copying=copying_page(grader, tally),
        marking=marking_pages(grader, tally, read_work, shares),
        read_work=read_work,
    )
    write_reported(course, homework, results)
    return graded


def _is_graded(grader: Grader, tally: Tally, work: Submission) -> bool:
    grading = tally.graded.get(work.student)
    if grading is None or grading.basis != grader.basis:
        return False
    # nbgrader's own commands can remove the marker's notebook, or leave another in its place.
    path = grader.course.autograded(grader.homework, work.student)
    guard = NO_PLAIN_FEEDBACK["metadata"]["nbgrader"]["grade_id"]
    return path.exists() and guard.encode() in path.read_bytes()


def _grade(grader: Grader, works: Sequence[Submission], runner: Runner, book: Book) -> None:
    course, homework, console = grader.course, grader.homework, Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with (
        on_every_core(partial(judge_and_show, grader), len(works)) as judge,
        Progress(*columns, console=console, refresh_per_second=2) as bar,
    ):

        def grade(work: Submission) -> tuple[Grading, bytes]:
            repaired = repair_work(grader, work)
            return judge(repaired, grader.run(repaired, runner))

        task = bar.add_task(f"Grading {homework}", total=len(works))
        for work, finished in as_finished(grade, works, runner.limits.memory_mb / 4):
            try:
                grading, notebook = finished.result()
            except (RunnerError, CourseError, OSError):
                raise  # These would fail for everyone.
            except Exception as error:
                console.print(f"{work.student}: {type(error).__name__}: {error}", markup=False)
                _save_failure(grader, work, error)
            else:
                save_grading(grader, work, grading, book)
                write_whole(course.autograded(homework, work.student), notebook)
            bar.advance(task)


def repair_work(grader: Grader, work: Submission) -> Repaired:
    content = kept_file(grader.course, grader.homework, work)
    if content is None:
        raise LostCopyError(
            "Its copy in originals/ was changed or removed. Grade its download again."
        )
    return grader.repair(read_notebook(content))


def judge_and_show(grader: Grader, repaired: Repaired, outputs: Outputs) -> tuple[Grading, bytes]:
    """A notebook's grading, and the file that shows it to a marker."""
    grading = grader.judge(repaired, outputs)
    return grading, msgspec.json.encode(marker_notebook(grader, repaired, outputs, grading))


def save_grading(grader: Grader, work: Submission, grading: Grading, book: Book) -> None:
    """Store a grading, and queue again any mark that was entered for an answer that has changed.

    The marker's notebook is to be written next. Until it is, this student counts as ungraded.
    """
    course, homework, items = grader.course, grader.homework, grader.current.items
    remove(course.autograded(homework, work.student))
    before = read_grading(course, homework, work.student)
    grading = replace(grading, work=work.digest)
    if before.answers and (entry := book.entries(work.student).get(work.student)):
        marks = {name: entry.marks[item.grade_id] for name, item in items.items()}
        points = {name: item.points for name, item in items.items()}
        grading = replace(
            grading,
            outdated=outdated_marks(before, grading, marks, points),
            old_comments=old_comments(before, grading, entry.comments),
        )
        if queued := {items[name].grade_id: (marks[name].auto, True) for name in grading.outdated}:
            book.set_automatic(work.student, queued)
        book.commit()
    write_grading(course, homework, work.student, grading)


def _save_failure(grader: Grader, work: Submission, error: Exception) -> None:
    """Note a failure on the earlier grading, which still shows what was marked by hand."""
    before = read_grading(grader.course, grader.homework, work.student)
    failure = f"The grader failed on this notebook ({type(error).__name__})."
    failure = str(error) if isinstance(error, LostCopyError) else failure
    failed = replace(before, basis="", failure=(work.digest, failure))
    write_grading(grader.course, grader.homework, work.student, failed)


def _roster_warnings(roster: Roster | None, students: Sequence[Student]) -> list[str]:
    if roster is None:
        return []
    # Work in doubt, such as a group's, has its own reason for matching nobody.
    rows = {s.roster_row for s in students if s.work and (s.roster_row is not None or not s.doubts)}
    nobody = (
        f"No submission matches anyone in {roster.filename}. Check that it is this class's "
        "roster, with its headings in English. A Moodle worksheet must be this assignment's."
    )
    return [*roster.notes, nobody] if rows == {None} else list(roster.notes)
