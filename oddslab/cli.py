"""The `oddslab` command. Each subcommand imports what it needs, so that `--help` is quick."""

import gc
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="A course on odds ratios in logistic regression, and its autograder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def start(
    folder: Annotated[Path, typer.Argument(help="Your workspace.")] = Path("oddslab-lessons"),
    lab: Annotated[bool, typer.Option(help="Open JupyterLab there.")] = True,
) -> None:
    """Copy the lessons to a workspace and open JupyterLab. Your work is never overwritten."""
    from oddslab.tutor import workspace

    workspace.start(folder, lab)


Homework = Annotated[str, typer.Argument(metavar="NAME", help="The homework, such as hw1.")]
Students = Annotated[list[str], typer.Argument(help="Their ids in grades.csv, or their logins.")]

_AGAIN = "Run `oddslab grade` again to update the results."
_NOT_YET = (
    "Nobody is known as “{}” yet. It applies once a roster or a submission has that id or name."
)


def _for_instructors(command: Callable[..., None]) -> Callable[..., None]:
    """Add a command whose faults, where the instructor can put them right, show no traceback."""

    @wraps(command)
    def run(**arguments: object) -> None:
        # Small fits gain nothing from threads, which would only take cores from the notebooks.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # jsonschema does without this optional checker, which takes a second to compile a grammar.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
        if isinstance(sys.stdout, io.TextIOWrapper):  # Windows writes a file in its own code page.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            command(**arguments)
        except Exception as fault:
            from oddslab.grading.course import CourseError
            from oddslab.grading.runner import RunnerError
            from oddslab.tutor.keys import BrokenKeyError
            from oddslab.tutor.masters import BrokenMasterError

            if isinstance(fault, CourseError | RunnerError | BrokenKeyError | BrokenMasterError):
                sys.exit(str(fault))
            if isinstance(fault, OSError):
                sys.exit(
                    f"{fault}. Close any program that has it open, or check the disk, and retry."
                )
            raise

    return app.command(rich_help_panel="For instructors")(run)


@contextmanager
def _quick_imports() -> Iterator[None]:
    """Load large libraries without pauses to collect garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@_for_instructors
def demo(
    folder: Annotated[Path, typer.Argument(help="A new folder.")] = Path("oddslab-demo"),
) -> None:
    """Simulate a class, grade it, and show where the results are."""
    from oddslab.authoring.demo import run_demo

    print(run_demo(folder))


@_for_instructors
def init(folder: Annotated[Path, typer.Argument(help="The course's folder.")]) -> None:
    """Make an nbgrader course with every homework built. Nothing is ever overwritten."""
    from oddslab.authoring.new_course import build_missing, create_course

    course = create_course(folder)
    built = build_missing(course)
    print(f"The course is in {course.root}, which only you can open.")
    print(f"Built {', '.join(built)}." if built else "Every homework was built already.")
    print("Give students release/NAME/NAME.ipynb. Then, in that course folder, run:")
    print("  oddslab grade NAME SUBMISSIONS.zip --roster ROSTER.csv")


@_for_instructors
def release(name: Homework) -> None:
    """Rebuild a homework after an edit, and prove it before it goes out."""
    from oddslab.authoring import release as releases
    from oddslab.grading.course import find_course
    from oddslab.grading.judging.grader import Grader

    course = find_course()
    releases.release(course, name)
    print(f"{name} passed: its solutions score full marks, a blank none, and nothing leaks.")
    worth = [f"{n} ({item.points:g})" for n, item in Grader(course, name).current.items.items()]
    print(f"Questions that carry points: {', '.join(worth)}.")
    print("Give students:", *sorted(course.handout(name).parent.iterdir()), sep="\n  ")


@_for_instructors
def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the site.")],
    pyodide: Annotated[
        Path | None, typer.Option(help="A Pyodide folder, to serve in place of the public one.")
    ] = None,
    address: Annotated[str, typer.Option(help="The web address that the site will have.")] = "",
) -> None:
    """Write a website on which to read and run the lessons, and a course's chosen homework."""
    from oddslab.authoring.site import build_site, course_here

    print(build_site(folder, course_here(), pyodide, address))


@_for_instructors
def gradescope(
    name: Homework,
    instant_feedback: Annotated[
        bool,
        typer.Option("--instant-feedback", help="Show marks and slips as soon as work is sent."),
    ] = False,
) -> None:
    """Write a homework's autograder for Gradescope, as gradescope/NAME.zip."""
    from oddslab.authoring.gradescope import next_steps, write_autograder
    from oddslab.grading.course import find_course

    course = find_course()
    path = write_autograder(course, name, instant_feedback=instant_feedback)
    print(next_steps(course, name, path))


@_for_instructors
def check(
    name: Homework,
    ids: Annotated[int, typer.Option(min=1, help="How many students' samples to try.")] = 300,
) -> None:
    """Try a homework on many samples. Outside a course, this tries the bundled homework."""
    from oddslab.authoring.new_course import bundled_course
    from oddslab.authoring.release import check_samples
    from oddslab.grading.course import find_course

    faults = check_samples(find_course(otherwise=bundled_course()), name, ids)
    if faults:
        sys.exit("\n- ".join([f"{name} is not well posed.", *faults]))
    print(f"{name} is well posed on {ids:,} samples.")


@_for_instructors
def grade(
    name: Homework,
    submissions: Annotated[
        Path | None,
        typer.Argument(help="An LMS's zip, or a folder for each student. Omit it to grade again."),
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(help="The LMS's gradebook export, or any class list.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The roster's column to fill in.")] = None,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Put worked solutions in the feedback.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Rerun unchanged notebooks too.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Leave out the work in earlier downloads.")
    ] = False,
    shares: Annotated[
        int | None,
        typer.Option(min=1, max=99, help="Split the marking among this many. It is remembered."),
    ] = None,
    allow_unconfined: Annotated[
        bool,
        typer.Option(
            "--allow-unconfined",
            help="If this computer can't confine students' code, record your consent to run it "
            "with access to all your files.",
        ),
    ] = False,
) -> None:
    """Grade a class. Run it again to bring in markers' marks, or after any change."""
    from oddslab.grading.course import find_course
    from oddslab.grading.store.decisions import runner_for

    course = find_course()
    with runner_for(course, consent=allow_unconfined) as runner:
        runner.start()  # It warms up on another core, while this one loads nbgrader.
        with _quick_imports():
            from oddslab.grading.batch import grade_class
            from oddslab.grading.reports.summary import summary
        graded = grade_class(
            course, name, submissions, runner,
            roster=roster, column=column, solutions=solutions, force=force, afresh=replace,
            shares=shares,
        )  # fmt: skip
    print(summary(graded))


@_for_instructors
def accept(
    name: Homework,
    students: Students,
    saved: Annotated[
        bool, typer.Option("--saved", help="Give doubtful answers what their saved outputs earn.")
    ] = False,
) -> None:
    """Let a held result stand."""
    from oddslab.grading import decide
    from oddslab.grading.course import find_course

    decide.accept(find_course(), name, students, saved=saved)
    print(f"Accepted. {_AGAIN}")


@_for_instructors
def extend(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The homework, or `all`.")],
    students: Students,
    by: Annotated[str, typer.Option(help="How long, such as 3d or 36h. 0 takes it back.")],
) -> None:
    """Give students more time for a homework or for the term, before or after they hand in."""
    from oddslab.grading import decide
    from oddslab.grading.course import find_course

    homework = None if name == "all" else name
    unknown = decide.extend(find_course(), homework, students, decide.read_length(by))
    print(
        f"Extended {name} by {by} for {', '.join(students)}. {_AGAIN}",
        *map(_NOT_YET.format, unknown),
        sep="\n",
    )


@_for_instructors
def excuse(name: Homework, students: Students) -> None:
    """Waive the late penalty for these students, before or after they hand in."""
    from oddslab.grading import decide
    from oddslab.grading.course import find_course

    unknown = decide.excuse(find_course(), name, students)
    print(f"Excused. {_AGAIN}", *map(_NOT_YET.format, unknown), sep="\n")


@_for_instructors
def late(
    name: Homework,
    student: str,
    length: Annotated[str, typer.Argument(help="Since the class's deadline, such as 1d2h, or 0.")],
) -> None:
    """Say how late a student's work was, where the LMS doesn't."""
    from oddslab.grading import decide
    from oddslab.grading.course import find_course

    decide.set_lateness(find_course(), name, student, decide.read_length(length))
    print(f"Noted. {_AGAIN}")


@_for_instructors
def award(
    name: Homework,
    question: str,
    marks: float,
    everyone: Annotated[
        bool, typer.Option("--everyone", help="Also raise all who have less, for a bad question.")
    ] = False,
) -> None:
    """Give marks to all whose answer couldn't be marked, as for a question added late."""
    from oddslab.grading import decide
    from oddslab.grading.course import find_course

    count = decide.award(find_course(), name, question, marks, everyone=everyone)
    print(f"Students given {marks:g}: {count}. {_AGAIN}")


@_for_instructors
def totals(
    names: Annotated[
        list[str] | None, typer.Argument(help="Only these. By default, all that is graded.")
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(help="The gradebook export to fill in. By default, the last given."),
    ] = None,
    zero_missing: Annotated[
        bool, typer.Option("--zero-missing", help="Give 0 for homework that wasn't handed in.")
    ] = False,
) -> None:
    """Put every homework's marks in one sheet and one import file, and list what is unsettled."""
    from oddslab.grading.course import find_course
    from oddslab.grading.reports.totals import write_totals

    print(write_totals(find_course(), names or [], roster, zero_missing=zero_missing))


@app.command(rich_help_panel="For contributors")
def build(
    numbers: Annotated[list[int] | None, typer.Argument(help="Only these lessons.")] = None,
) -> None:
    """Rebuild the notebooks in lessons/ from their masters."""
    from oddslab.authoring.lessons import lesson_text
    from oddslab.content import LESSONS
    from oddslab.tutor.syllabus import lesson_masters, page_masters

    lessons = lesson_masters()
    for master in (
        [lessons[n] for n in numbers] if numbers else [*lessons.values(), *page_masters()]
    ):
        notebook = LESSONS / f"{master.stem}.ipynb"
        notebook.write_text(lesson_text(master), encoding="utf-8", newline="\n")
        print(f"Built {notebook.name}")
