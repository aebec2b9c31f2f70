"""Grade a class: notebooks run on every core, and one thread judges and writes."""

import os
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import islice
from pathlib import Path

import psutil
from nbformat import NotebookNode
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from sqlalchemy.exc import SQLAlchemyError

from oddslab.grading.arrivals import Arrivals
from oddslab.grading.course import Course, CourseError
from oddslab.grading.gradebook import Book, Entry, open_book
from oddslab.grading.grader import Grader
from oddslab.grading.last_run import LastRun
from oddslab.grading.lms.intake import Intake, Submission, take_in, with_roster
from oddslab.grading.lms.outputs import write_results
from oddslab.grading.lms.roster import read_roster
from oddslab.grading.lms.text import quoted
from oddslab.grading.records import read_record, write_class
from oddslab.grading.results import Status, StudentResult
from oddslab.grading.runner import Runner, RunnerError
from oddslab.grading.submitted import (
    fill_submitted,
    holds_other_work,
    pass_on_receipts,
    time_in_utc,
)
from oddslab.grading.summary import Graded, summary
from oddslab.grading.tally import Tally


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
    afresh: bool = False,
) -> Graded:
    """The results cover earlier downloads too, unless `afresh` is set."""
    with course.locked(), open_book(course, homework) as book:
        course.require(homework)
        arrivals = Arrivals(course, homework, afresh=afresh)
        last_run = LastRun(course, homework, submissions, column, solutions)
        last_run.stamp_inputs(roster or arrivals.roster)
        grader = Grader(course, homework)
        intake = _whole_class(grader, arrivals, submissions, roster)
        entries = book.entries()
        gradable = [submission for submission in intake.submissions if submission.path]
        changed = [s for s in gradable if force or not _is_up_to_date(grader, s, entries)]
        if changed:
            grader.questions  # noqa: B018 (a key that doesn't fit stops the run before any change)
        present = {submission.student.id: submission for submission in intake.submissions}
        left_out = [student for student in arrivals.earlier if student not in present]
        if not submissions.resolve().is_relative_to(course.root / "submitted"):
            for student in (*arrivals.in_download, *left_out):
                fill_submitted(course, homework, student, present.get(student))
        for student in left_out:
            grader.forget(student, book)
        arrivals.save()

        problems = {s.student.id: s.problem for s in intake.submissions if not s.path}
        problems |= _grade(grader, changed, runner, book)
        for student in problems:
            grader.forget(student, book)
        results = _results(grader, intake, problems, book, solutions)
        last_run.stamp_marks()
        folder = course.root / "results" / homework
        intake = _noting_collected_work(course, intake, arrivals.in_download)
        written = write_results(folder, intake, results, column=column)
        if not any(submission.student.id in problems for submission in changed):
            last_run.save(summary(Graded(folder, results, written, 0)))
    return Graded(folder, results, written, len(changed))


def _whole_class(grader: Grader, arrivals: Arrivals, download: Path, roster: Path | None) -> Intake:
    course, homework, notes = grader.course, grader.homework, []
    if roster is None and (earlier := arrivals.roster):
        if earlier.is_file():
            roster = earlier
            notes.append(f"The roster is {earlier.name}, as last time.")
        else:
            notes.append(f"No roster was used, as {earlier} has gone. Give one with --roster.")
    class_list = read_roster(roster) if roster else None
    arrivals.roster = roster or arrivals.roster
    release = course.handout(homework).parent.parent
    intake = take_in(homework, download, release=release, originals=course.originals)
    intake = arrivals.add(replace(intake, notes=(*intake.notes, *notes)), download)
    return with_roster(intake, class_list) if class_list else intake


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


def _noting_collected_work(course: Course, intake: Intake, in_download: set[str]) -> Intake:
    homework, digests = intake.homework, {s.student.id: s.digest for s in intake.submissions}
    students = sorted(path.parent.name for path in course.root.glob(f"submitted/*/{homework}"))
    waiting = [
        student
        for student in students
        if student not in in_download
        and holds_other_work(course, homework, student, digests.get(student, ""))
    ]
    if not waiting:
        return intake
    note = (
        f"nbgrader has collected work by {quoted(waiting)} that is not in these results. "
        f"To add it, run `oddslab grade {homework} submitted`."
    )
    return replace(intake, notes=(*intake.notes, note))
