"""Time `oddslab grade` against serial nbgrader on the same submissions, from folder to feedback.

Run `python benchmarks/grading.py` on an idle machine. It takes about 25 minutes on two cores.
"""

import argparse
import compileall
import csv
import io
import os
import shutil
import sys
import tempfile
import time
from contextlib import closing, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import psutil
from nbgrader.api import Gradebook

import oddslab
from oddslab.authoring.new_course import build_missing, create_course
from oddslab.authoring.simulation import choose_mistakes, simulate
from oddslab.grading.course import Course
from oddslab.grading.files import write_json
from oddslab.grading.judging.grader import Grader

HOMEWORK = "hw4"
PROGRAMS = Path(sys.executable).parent
STOCK_EXECUTE = """
c.Autograde.autograde_preprocessors[0] = "nbgrader.preprocessors.Execute"
c.Execute.kernel_name = "python3"
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def run(course: Course, program: str, *arguments: str) -> Cost:
    """Wall time, and the peak resident memory of the command's own process."""
    path = {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    peak, start = 0, time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        command = [PROGRAMS / program, *arguments]
        process = psutil.Popen(
            command, cwd=course.root, env=os.environ | path, stdout=log, stderr=log
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    return Cost(time.perf_counter() - start, peak / 1e6)


def make_class(folder: Path, size: int) -> tuple[Course, Path]:
    """A course, and distinct submissions of which every third has two mistakes."""
    course = create_course(folder / "course", [HOMEWORK])
    build_missing(course)
    grader, submissions = Grader(course, HOMEWORK), folder / "submissions"
    for number in range(size):
        student = f"s{number:04}"
        mistakes = choose_mistakes(grader, student, 2) if number % 3 == 0 else {}
        write_json(submissions / student / f"{HOMEWORK}.ipynb", simulate(grader, student, mistakes))
    return course, submissions


def grade(course: Course, submissions: Path) -> Cost:
    return run(course, "oddslab", "grade", HOMEWORK, str(submissions))


def copy_for_nbgrader(course: Course, submissions: Path) -> Course:
    root = shutil.copytree(course.root, course.root.with_name("baseline"))
    copy = create_course(root, [HOMEWORK])
    with (root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(STOCK_EXECUTE)
    for student in submissions.iterdir():
        shutil.copytree(student, copy.submitted(HOMEWORK, student.name).parent)
    return copy


def marks(course: Course) -> dict[tuple[str, str], float | None]:
    """Each student's automatic mark for each question, from nbgrader's gradebook."""
    with closing(Gradebook(course.directory().db_url, "oddslab")) as gradebook:
        return {
            (submission.student.id, grade.name): grade.auto_score
            for submission in gradebook.assignment_submissions(HOMEWORK)
            for grade in submission.notebooks[0].grades
        }


def statuses(course: Course) -> list[str]:
    with (course.root / "results" / HOMEWORK / "grades.csv").open(encoding="utf-8-sig") as file:
        return [row["status"] for row in csv.DictReader(file)]


def own_cpu_seconds(submissions: Path) -> float:
    """The mean CPU time of a notebook's code alone, in a warm process, with nothing rendered."""
    plt.switch_backend("agg")
    times = []
    for path in sorted(submissions.glob("*/*.ipynb"))[:31]:
        cells = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code"]
        start = time.thread_time()  # Not the process's, which counts idle BLAS threads spinning.
        with redirect_stdout(io.StringIO()):
            exec("\n".join(cells), {"display": repr})
        plt.close("all")
        times.append(time.thread_time() - start)
    return sum(times[1:]) / len(times[1:])  # The first one pays for the imports.


def row(label: str, seconds: float, size: int, remark: str = "") -> None:
    print(
        f"| {label} | {size:,} | {seconds:.1f} s | {seconds / size:.3f} s | {remark} |", flush=True
    )


def main(size: int, large: int, baseline: bool) -> None:
    compileall.compile_dir(Path(oddslab.__file__).parent, quiet=1)
    print("| Run | Submissions | Time | Each | |\n|:--|--:|--:|--:|:--|")
    with tempfile.TemporaryDirectory() as scratch:
        course, submissions = make_class(Path(scratch, "class"), size)
        stock = copy_for_nbgrader(course, submissions)
        first = grade(course, submissions)
        assert statuses(course) == ["needs_marking"] * size  # Each has a written answer.
        row("`oddslab grade`", first.seconds, size, f"{first.megabytes:.0f} MB")
        again = grade(course, submissions).seconds
        row("The same again", again, size, f"{again / first.seconds:.1%} of the first run")
        cores = len(psutil.Process().cpu_affinity())
        floor = own_cpu_seconds(submissions) * size / cores
        row(f"The floor: the notebooks' own CPU time over {cores} cores", floor, size)
        if baseline:
            steps = ("autograde", "generate_feedback")
            seconds = sum(run(stock, "nbgrader", step, HOMEWORK).seconds for step in steps)
            assert marks(stock) == marks(course) != {}
            remark = f"{seconds / first.seconds:.1f} times as long, with identical marks"
            row("Serial nbgrader", seconds, size, remark)
        if large:
            course, submissions = make_class(Path(scratch, "large"), large)
            cost = grade(course, submissions)
            assert statuses(course) == ["needs_marking"] * large
            ratio = (cost.seconds / large) / (first.seconds / size)
            remark = f"{cost.megabytes:.0f} MB; {ratio:.2f} times the time for each"
            row("`oddslab grade`", cost.seconds, large, remark)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--large", type=int, default=1000, help="0 leaves this run out")
    parser.add_argument("--baseline", action=argparse.BooleanOptionalAction, default=True)
    main(**vars(parser.parse_args()))
