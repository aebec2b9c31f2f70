"""Runs that are killed or overlap, and systems that can't confine."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from oddslab.grading import batch
from oddslab.grading.batch import grade_class
from oddslab.grading.course import CourseError
from oddslab.grading.runner import confinement
from oddslab.grading.store.decisions import runner_for

STUDENTS = [f"s{number}" for number in range(12)]
# The command, with only the libraries that the quiz needs.
ODDSLAB = """
from oddslab.grading.runner import run
run.WARM_UP = ["from oddslab import homework"]
from oddslab.cli import app
app()
"""


def scores(grades):
    return [row["score"] for row in grades.values()]


def test_a_killed_run_resumes(teacher):
    for student in STUDENTS:
        pick = "import time; time.sleep(0.1); pick = 'a'"
        teacher.hand_in(student, teacher.work(student, pick=pick, essay=None))
    command = [sys.executable, "-c", ODDSLAB]
    command += ["grade", "quiz", teacher.inbox, "--allow-unconfined"]
    with subprocess.Popen(command, cwd=teacher.root) as run:
        while not list(teacher.root.glob("autograded/*/quiz/quiz.ipynb")):
            assert run.poll() is None
            time.sleep(0.01)
        run.kill()
    done = len(list(teacher.root.glob("autograded/*/quiz/quiz.ipynb")))
    assert scores(teacher.grade()) == ["4"] * len(STUDENTS)
    assert teacher.graded.ran == len(STUDENTS) - done


@pytest.mark.parametrize("step", ["write_grading", "write_whole", "update_formgrader"])
def test_a_run_that_dies_at_any_step_leaves_no_stale_mark(teacher, monkeypatch, step):
    first = teacher.work("ada", essay=None)
    teacher.hand_in("ada", first)
    teacher.grade()
    teacher.hand_in("ada", teacher.work("ada", essay=None, dose="dose = 12345"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(batch, step, Mock(side_effect=KeyboardInterrupt))
        teacher.grade()
    teacher.hand_in("ada", first)
    assert scores(teacher.grade()) == ["4"]
    assert teacher.auto_scores()["ada"]["check_dose"] == 2
    assert b"dose = 12345" not in teacher.course.autograded("quiz", "ada").read_bytes()


def test_two_runs_at_once_take_turns(teacher):
    for student in STUDENTS[:3]:
        teacher.hand_in(student, teacher.work(student, essay=None))
    with ThreadPoolExecutor() as pool:
        job = (grade_class, teacher.course, "quiz", teacher.inbox, teacher.runner)
        runs = [pool.submit(*job), pool.submit(*job)]
    assert sorted(run.result().ran for run in runs) == [0, 3]
    assert scores(teacher.table("grades.csv")) == ["4"] * 3


def test_work_collected_by_nbgrader_is_kept_when_a_download_replaces_it(teacher):
    collected = teacher.course.submitted("quiz", "ada")
    collected.parent.mkdir(parents=True)
    collected.write_bytes(b"earlier work")
    teacher.hand_in("ada", teacher.work("ada"))
    teacher.grade()
    assert b"earlier work" in [p.read_bytes() for p in teacher.root.glob("originals/quiz/ada/*")]


def test_without_confinement_grading_needs_consent_on_each_computer(teacher, monkeypatch):
    monkeypatch.setattr(confinement, "obstacle", lambda: "this is a test")
    teacher.hand_in("ada", b"")
    refused = teacher.cli("grade", "quiz", teacher.inbox, is_warm=False)
    assert (refused.exit_code, "--allow-unconfined" in refused.output) == (1, True)
    assert not (teacher.root / "results").exists()
    allowed = teacher.cli("grade", "quiz", teacher.inbox, "--allow-unconfined", is_warm=False)
    assert allowed.exit_code == 0
    [consent] = json.loads((teacher.root / "records/unconfined.json").read_bytes()).values()
    assert consent.keys() == {"by", "at"}
    assert not runner_for(teacher.course).confined
    monkeypatch.setattr("platform.node", lambda: "another computer")
    with pytest.raises(CourseError, match="--allow-unconfined"):
        runner_for(teacher.course)
