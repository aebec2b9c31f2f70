"""The `oddslab` command. Each subcommand imports what it needs, so that `--help` is quick."""

import gc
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


def _for_instructors(command: Callable[..., None]) -> Callable[..., None]:
    """Add a command whose faults, where the instructor can put them right, show no traceback."""

    @wraps(command)
    def run(**arguments: object) -> None:
        with _quick_imports():
            from oddslab.grading.course import CourseError
            from oddslab.grading.lms.text import IntakeError
            from oddslab.grading.runner import RunnerError
            from oddslab.tutor.keys import BrokenKeyError
            from oddslab.tutor.masters import BrokenMasterError
        faults = (CourseError, IntakeError, RunnerError, BrokenKeyError, BrokenMasterError, OSError)
        try:
            command(**arguments)
        except faults as fault:
            sys.exit(str(fault))

    return app.command(rich_help_panel="For instructors")(run)


@contextmanager
def _quick_imports() -> Iterator[None]:
    """Halve the time that nbgrader takes to load."""
    # jsonschema does without this optional checker of IRIs, which compiles a grammar on import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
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
    from oddslab.grading.grader import Grader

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
        Path, typer.Argument(help="An LMS's zip, or a folder with a subfolder for each student.")
    ],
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
    allow_unconfined: Annotated[
        bool,
        typer.Option(
            "--allow-unconfined",
            help="If this computer can't confine students' code, record your consent to run it "
            "with access to all your files.",
        ),
    ] = False,
) -> None:
    """Grade a class. Run it again to bring in marks from Formgrader, or after any change."""
    from oddslab.grading.course import find_course
    from oddslab.grading.last_run import LastRun

    course = find_course()
    with course.runner(consent=allow_unconfined) as runner:
        last_run = LastRun(course, name, submissions, column, solutions)
        if not (force or replace) and (unchanged := last_run.summary(roster)):
            print(unchanged)
            return
        with _quick_imports():
            from oddslab.grading.batch import grade_class
            from oddslab.grading.summary import summary
        graded = grade_class(
            course, name, submissions, runner,
            roster=roster, column=column, solutions=solutions, force=force, afresh=replace,
        )  # fmt: skip
    print(summary(graded))


@_for_instructors
def accept(name: Homework, students: Students) -> None:
    """Let a result stand that is held for a blank, shared or borrowed id."""
    from oddslab.grading import decisions
    from oddslab.grading.course import find_course

    decisions.accept(find_course(), name, students)
    print("Accepted. Run `oddslab grade` again to update the results.")


@_for_instructors
def excuse(name: Homework, students: Students) -> None:
    """Waive the late penalty for these students."""
    from oddslab.grading import decisions
    from oddslab.grading.course import find_course

    decisions.excuse(find_course(), name, students)
    print("Excused. Run `oddslab grade` again to update the results.")


@_for_instructors
def award(name: Homework, question: str, marks: float) -> None:
    """Give marks to everyone whose answer couldn't be marked, as for a question added late."""
    from oddslab.grading import decisions
    from oddslab.grading.course import find_course

    count = decisions.award(find_course(), name, question, marks)
    print(f"Students given {marks:g}: {count}. Run `oddslab grade` again to update the results.")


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
