"""Grade a class: notebooks run on every core, and one thread judges and writes."""

import os
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import psutil
from nbformat import NotebookNode
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from sqlalchemy.exc import SQLAlchemyError

from oddslab.grading.course import Course, CourseError
from oddslab.grading.gradebook import Book, Entry, open_book
from oddslab.grading.grader import Grader
from oddslab.grading.lms.intake import Intake, Submission, take_in
from oddslab.grading.lms.outputs import Written, write_results
from oddslab.grading.lms.text import quoted
from oddslab.grading.records import read_record, recorded_students, write_class
from oddslab.grading.results import Status, StudentResult
from oddslab.grading.runner import Runner, RunnerError
from oddslab.grading.submitted import fill_submitted, pass_on_receipts, time_in_utc
from oddslab.grading.tally import Tally


@dataclass(frozen=True)
class Graded:
    """`ran` counts the notebooks that were run. The others had not changed."""

    folder: Path
    results: list[StudentResult]
    written: Written
    ran: int


def grade_class(
    course: Course,
    homework: str,
    submissions: Path,
    runner: Runner,
    *,
    roster: Path | None = None,
    column: str | None = None,
    solutions: bool = False,
    force: bool = False,
) -> Graded:
    with course.locked(), open_book(course, homework) as book:
        grader = Grader(course, homework)
        release = course.handout(homework).parent.parent
        intake = take_in(
            homework, submissions, release=release, originals=course.originals, roster=roster
        )
        entries = book.entries()
        gradable = [submission for submission in intake.submissions if submission.path]
        changed = [s for s in gradable if force or not _is_up_to_date(grader, s, entries)]
        if changed:
            grader.questions  # noqa: B018 (a key that doesn't fit stops the run before any change)
        if not submissions.resolve().is_relative_to(course.root / "submitted"):
            for submission in intake.submissions:
                fill_submitted(course, homework, submission)
        problems = {s.student.id: s.problem for s in intake.submissions if not s.path}
        problems |= _grade(grader, changed, runner, book)
        for student in problems:
            grader.forget(student, book)
        results = _results(grader, intake, problems, book, solutions)
        folder = course.root / "results" / homework
        written = write_results(folder, _noting_absentees(course, intake), results, column=column)
    return Graded(folder, results, written, len(changed))


def _is_up_to_date(grader: Grader, submission: Submission, entries: dict[str, Entry]) -> bool:
    student = submission.student.id
    record = read_record(grader.course, grader.homework, student)
    if record.fingerprint != grader.fingerprint(submission.digest) or student not in entries:
        return False
    # nbgrader's own commands can remove the notebook, or put the marks out of step.
    marks = entries[student].marks
    return grader.course.autograded(grader.homework, student).exists() and all(
        marks[item.grade_id].auto == record.answers[name].marks(item.points)
        for name, item in grader.current.items.items()
    )


def _grade(
    grader: Grader, submissions: list[Submission], runner: Runner, book: Book
) -> dict[str, str]:
    """Grade and save each one. Returns what went wrong for any that couldn't be."""
    problems = {}
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not submissions, refresh_per_second=2) as bar:
        task = bar.add_task(f"Grading {grader.homework}", total=len(submissions))
        for student, execution in _executions(grader, submissions, runner):
            try:
                grader.save(student, execution.result(), book)
            except (RunnerError, CourseError, OSError, SQLAlchemyError):
                raise  # These would fail for everyone.
            except Exception as error:
                problems[student] = f"The grader failed on this notebook ({type(error).__name__})."
                console.print(f"{student}: {error!r}", markup=False)
            bar.advance(task)
    return problems


def _executions(
    grader: Grader, submissions: list[Submission], runner: Runner
) -> Iterator[tuple[str, Future[NotebookNode]]]:
    """Each run as it finishes. Few are under way at once, so memory doesn't grow with the class."""

    def start(submission: Submission) -> Future[NotebookNode]:
        try:
            prepared = grader.prepare(submission.notebook(), submission.digest)
        except Exception as error:
            failed: Future[NotebookNode] = Future()
            failed.set_exception(error)
            return failed
        return pool.submit(grader.run, prepared, runner)

    workers = _workers(runner)
    pool, waiting = ThreadPoolExecutor(workers), iter(submissions)
    running: dict[Future[NotebookNode], str] = {}
    try:
        while True:
            for submission in islice(waiting, 2 * workers - len(running)):
                running[start(submission)] = submission.student.id
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _workers(runner: Runner) -> int:
    """One for each core and one to fill the gaps, as far as memory allows."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    room = psutil.virtual_memory().available // (runner.limits.memory_mb * 2**20 / 4)
    return max(1, min((cores or 1) + 1, int(room)))


def _results(
    grader: Grader, intake: Intake, problems: dict[str, str], book: Book, solutions: bool
) -> list[StudentResult]:
    course, homework, max_score = grader.course, grader.homework, grader.current.max_score
    students = [submission.student for submission in intake.submissions]
    write_class(course, homework, [*students, *intake.missing])
    graded = [student for student in students if student.id not in problems]
    for student in graded:
        pass_on_receipts(course, homework, student.id)
        book.set_time(student.id, time_in_utc(student))
        if " " in student.name:  # Canvas's file names run the words together.
            book.set_name(student.id, student.name)
    records = {student.id: read_record(course, homework, student.id) for student in graded}
    tally = Tally(grader, [*students, *intake.missing], records, solutions=solutions)
    entries = book.entries()
    results = [StudentResult(student, Status.MISSING, max_score) for student in intake.missing]
    for submission in intake.submissions:
        student = submission.student
        if student.id in problems:
            cause = (problems[student.id],)
            result = StudentResult(
                student, Status.NOT_GRADED, max_score, notes=cause, student_notes=cause
            )
        else:
            result = tally.result(student, entries[student.id])
            if result.penalty != entries[student.id].penalty:
                book.set_penalty(student.id, result.penalty)
        results.append(replace(result, notes=result.notes + submission.notes))
    book.commit()
    return results


def _noting_absentees(course: Course, intake: Intake) -> Intake:
    present = {submission.student.id for submission in intake.submissions}
    absent = [s for s in recorded_students(course, intake.homework) if s not in present]
    if not absent:
        return intake
    note = (
        f"Graded earlier, but not among these submissions: {quoted(absent)}. Their marks are "
        "still in the gradebook. To have them in these results, grade the whole class together."
    )
    return replace(intake, notes=(*intake.notes, note))
