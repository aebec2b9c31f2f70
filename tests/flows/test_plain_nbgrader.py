"""nbgrader's own commands and Formgrader's buttons, in an oddslab course."""

import csv
import glob
import json
import multiprocessing
import runpy
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.apps import NbGraderAPI
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory
from nbgrader.utils import get_username
from nbgrader.validator import Validator
from traitlets.config import Config

SECRETS = ["unmeasured", "Chance alone", "np.mean(trial", "ask.", "SOLUTION"]
FULL = {"check_risk": 1, "check_dose": 2, "check_pick": 1, "essay": None}


def nbgrader(teacher, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    return subprocess.run(command, cwd=teacher.root, capture_output=True, text=True, check=False)


def nbgrader_forked(teacher, *arguments):
    """The same, in a copy of this process, which has done the imports already."""
    if sys.platform != "linux":
        return nbgrader(teacher, *arguments)
    log = teacher.root.with_name("stderr.txt")

    def command():
        sys.argv[1:] = arguments
        with chdir(teacher.root), log.open("w") as file, redirect_stderr(file):
            runpy.run_module("nbgrader", run_name="__main__")

    process = multiprocessing.get_context("fork").Process(target=command)
    process.start()
    process.join()
    return subprocess.CompletedProcess(arguments, process.exitcode, stderr=log.read_text())


def collect(teacher, student, content, name="quiz.ipynb"):
    """As nbgrader's exchange leaves it."""
    path = teacher.course.submitted("quiz", student).with_name(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    path.with_name("timestamp.txt").write_text("2026-03-02 09:00:00.000000 UTC", encoding="utf-8")


def test_autograde_repairs_confines_and_marks_as_oddslab_does(teacher):
    untidy = teacher.work("ada", pick='pick = "b"')
    answer = next(cell for cell in untidy.cells if cell.source.startswith("risk ="))
    untidy.cells = [c for c in untidy.cells if "homework.check" not in c.source] + [answer]
    collect(teacher, "ada", b"\xef\xbb\xbf" + json.dumps(untidy).encode())
    reacher = teacher.work("bo", dose="import os; os._exit(1)")
    reacher.cells.append(new_code_cell(f"print(open({str(teacher.course.key('quiz'))!r}).read())"))
    collect(teacher, "bo", reacher, "quiz (1).ipynb")
    collect(teacher, "bo", b"dose\n1\n", "trial.csv")
    collect(teacher, "cy", b'{"cells": [')
    run = nbgrader(teacher, "autograde", "quiz")
    assert "cut short" in run.stderr
    expected = {"ada": FULL | {"check_pick": 0}, "bo": FULL | {"check_dose": 0}}
    assert teacher.auto_scores() == expected | {"cy": dict.fromkeys(FULL)}
    assert b"PermissionError" in teacher.course.autograded("quiz", "bo").read_bytes()

    grades = teacher.grade(teacher.root / "submitted")
    assert teacher.graded.ran == 0
    assert [row["auto_score"] for row in grades.values()] == ["3", "2", ""]
    assert teacher.grade(teacher.root / "submitted", force=True) == grades


def test_formgraders_buttons_keep_marks_by_hand_and_leak_nothing(teacher):
    teacher.hand_in("ada", teacher.work("ada", dose="dose = 1", pick="pick = 'b'", essay="Fair."))
    teacher.grade()
    teacher.mark("ada", "essay", 2, "Say more.")
    grades, buttons = teacher.grade(), teacher.buttons()
    assert buttons.generate_assignment("quiz")["success"]
    assert buttons.autograde("quiz", "ada")["success"]
    assert buttons.generate_feedback("quiz", "ada")["success"]
    assert (teacher.grade(), teacher.graded.ran) == (grades, 0)

    page = teacher.root / "feedback/ada/quiz/quiz.html"
    assert page.read_text(encoding="utf-8") == teacher.feedback("ada")
    assert b"unmeasured" in teacher.course.autograded("quiz", "ada").read_bytes()
    for path in (*page.parent.iterdir(), *teacher.course.handout("quiz").parent.iterdir()):
        assert [s for s in SECRETS if s in path.read_text(encoding="utf-8")] == [], path


def test_feedback_on_work_graded_by_oddslab_can_go_back_through_the_exchange(teacher):
    collect(teacher, "ada", teacher.work("ada"))
    collect(teacher, "ada", b"0123abcd", "submission_secret.txt")
    teacher.grade(teacher.root / "submitted")
    buttons = teacher.buttons()
    assert buttons.get_autograded_students("quiz") == {"ada"}
    assert buttons.generate_feedback("quiz", "ada")["success"]
    assert (teacher.root / "feedback/ada/quiz/submission_secret.txt").read_bytes() == b"0123abcd"


def test_generate_assignment_refuses_to_hand_out_a_key(teacher):
    shutil.copy(teacher.course.key("quiz"), teacher.course.source("quiz").parent)
    result = teacher.buttons().generate_assignment("quiz")
    assert (result["success"], "quiz.py there may hold answers" in result["log"]) == (False, True)
    assert not list(teacher.root.glob("release/quiz/*.py"))


def stock(teacher):
    """What nbgrader's commands do when the course's configuration is broken, gone or not loaded."""
    config = Config({"CourseDirectory": {"root": str(teacher.root), "course_id": "oddslab"}})
    return NbGraderAPI(CourseDirectory(config=config), config=config)


def test_with_a_typo_in_our_configuration_no_rubric_is_shown(teacher):
    collect(teacher, "ada", teacher.work("ada"))
    teacher.grade()
    with (teacher.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.Exchange.timezone = UTC\n")
    run = nbgrader(teacher, "generate_feedback", "quiz")
    assert (run.returncode, "make-feedback-with-oddslab" in run.stderr) == (1, True)
    assert not [path for path in teacher.root.glob("feedback/**/*") if path.is_file()]


@pytest.mark.parametrize("is_graded", [False, True])
@pytest.mark.parametrize("regenerate", [False, True])
def test_without_our_configuration_no_code_runs_and_no_mark_is_recorded(
    teacher, regenerate, is_graded
):
    if is_graded:
        teacher.hand_in("bo", teacher.work("bo"))
        teacher.grade()
    trace = teacher.root / "ran"
    collect(teacher, "ada", teacher.work("ada", dose=f"open({str(trace)!r}, 'w'); dose = 1"))
    buttons = stock(teacher)
    if regenerate:
        assert not buttons.generate_assignment("quiz", force=True)["success"]
    assert not buttons.autograde("quiz", "ada")["success"]
    assert not trace.exists()
    teacher.release()
    assert set(teacher.auto_scores().get("ada", {}).values()) <= {None}
    assert teacher.grade(teacher.root / "submitted")["ada"]["status"] == "needs_marking"


def test_without_our_configuration_or_the_gradebook_no_code_runs(teacher):
    trace = teacher.root / "ran"
    collect(teacher, "ada", teacher.work("ada", dose=f"open({str(trace)!r}, 'w'); dose = 1"))
    (teacher.root / "gradebook.db").unlink()
    buttons = stock(teacher)
    assert not buttons.generate_assignment("quiz", force=True)["success"]
    assert not buttons.autograde("quiz", "ada")["success"]
    assert not trace.exists()
    teacher.release()
    assert "AUTOTEST" not in teacher.course.handout("quiz").read_text(encoding="utf-8")
    assert teacher.grade()["ada"]["status"] == "needs_marking"


def test_without_our_configuration_no_handout_skips_the_search_for_leaks(teacher):
    (teacher.root / "nbgrader_config.py").unlink()
    run = nbgrader_forked(teacher, "generate_assignment", "quiz", "--force", "--no-db")
    assert (run.returncode, "autotests.yml" in run.stderr) == (1, True)
    assert not list(teacher.root.glob("release/quiz/*.ipynb"))


def test_a_resubmission_graded_by_the_button_outlasts_the_first_download(teacher):
    teacher.hand_in("ada", teacher.work("ada", dose="dose = 1", essay=None))
    assert teacher.grade()["ada"]["score"] == "2"
    collect(teacher, "ada", teacher.work("ada", essay=None))
    assert teacher.buttons().autograde("quiz", "ada")["success"]
    assert (teacher.grade()["ada"]["score"], teacher.graded.ran) == ("4", 0)
    assert teacher.graded.changes[0].description == "Rose from 2 to 4: new work (dose)."


def test_export_leaves_what_is_unsettled_empty(teacher):
    work = {"ada": ("ada", None), "held": ("", None), "unmarked": ("unmarked", "Fairness.")}
    for student, (typed_id, essay) in work.items():
        teacher.hand_in(student, teacher.work(typed_id, essay=essay))
    teacher.grade()
    assert nbgrader_forked(teacher, "export", "--assignment=quiz").returncode == 0
    with (teacher.root / "grades.csv").open(encoding="utf-8") as file:
        scores = {r["student_id"]: (r["raw_score"], r["score"]) for r in csv.DictReader(file)}
    assert scores == {"ada": ("4", "4"), "held": ("", ""), "unmarked": ("", "")}


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there")
def test_a_homework_goes_through_a_real_exchange_from_release_to_fetched_feedback(
    teacher, tmp_path
):
    (exchange := tmp_path / "exchange").mkdir()
    (home := tmp_path / "home").mkdir()
    folders = {"root": str(exchange), "cache": str(home / "cache"), "assignment_dir": str(home)}
    with (teacher.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f"c.Exchange.root = {str(exchange)!r}\n")

    def as_the_student(step):
        ours = {"course_id": "oddslab", "assignment_id": "quiz", "root": str(home)}
        config = Config({"Exchange": folders, "CourseDirectory": ours})
        action = getattr(ExchangeFactory(), step)
        with chdir(home):
            action(CourseDirectory(config=config), Authenticator(), config=config).start()

    buttons, student = teacher.buttons(), get_username()
    assert buttons.release_assignment("quiz")["success"]
    as_the_student("FetchAssignment")
    assert sorted(path.name for path in (home / "quiz").iterdir()) == ["quiz.ipynb", "trial.csv"]
    nbformat.write(
        teacher.work(student, pick="pick = 'b'", essay="Fair."), home / "quiz/quiz.ipynb"
    )
    as_the_student("Submit")
    assert buttons.collect("quiz")["success"]
    teacher.grade()
    teacher.mark(student, "essay", 2, "Say more.")
    assert teacher.grade()[student]["score"] == "5"
    assert buttons.generate_feedback("quiz")["success"]
    assert buttons.release_feedback("quiz")["success"]
    as_the_student("FetchFeedback")
    [page] = home.glob("quiz/feedback/*/quiz.html")
    assert page.read_text(encoding="utf-8") == teacher.feedback(student)


@pytest.mark.parametrize("filled", [False, True])
def test_validate_fails_a_blank_and_passes_wrong_answers_in_the_right_form(teacher, filled):
    handout = teacher.course.handout("quiz")
    if filled:
        nbformat.write(teacher.work("ada", dose="dose = 1", pick="pick = 'b'"), handout)
    result = Validator().validate(str(handout))
    assert {kind: len(cells) for kind, cells in result.items()} == ({} if filled else {"failed": 4})


def test_generate_warns_that_it_leaves_out_an_edit_to_the_master(teacher):
    assert "oddslab release" not in teacher.buttons().generate_assignment("quiz")["log"]
    teacher.edit("masters/quiz.md", "# Quiz", "# Quiz one")
    assert "run `oddslab release quiz`" in teacher.buttons().generate_assignment("quiz")["log"]


def test_the_button_chooses_among_misnamed_notebooks_as_oddslab_does(teacher, monkeypatch):
    collect(teacher, "ada", teacher.work("ada", dose="dose = 1"), "draft.ipynb")
    collect(teacher, "ada", teacher.work("ada"), "final.ipynb")
    monkeypatch.setattr("glob.glob", lambda pattern, found=glob.glob: sorted(found(pattern)))
    assert teacher.buttons().autograde("quiz", "ada")["success"]
    assert teacher.auto_scores()["ada"] == FULL


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there")
def test_work_that_came_by_email_does_not_stop_the_release_of_feedback(teacher, tmp_path):
    with (teacher.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f"c.Exchange.root = {str(tmp_path)!r}\n")
    teacher.hand_in("ada", teacher.work("ada"))
    teacher.grade()
    buttons = teacher.buttons()
    for press in (buttons.release_assignment, buttons.generate_feedback, buttons.release_feedback):
        assert press("quiz")["success"]


def test_grading_undoes_what_plain_nbgrader_did_to_a_new_gradebook(teacher):
    teacher.hand_in("ada", teacher.work("ada"))
    teacher.grade()
    (teacher.root / "gradebook.db").unlink()
    teacher.edit("source/quiz/quiz.ipynb", "AUTOTEST", "")  # which would have stopped it
    assert stock(teacher).generate_assignment("quiz")["success"]
    shutil.copy(teacher.course.submitted("quiz", "ada"), teacher.course.autograded("quiz", "ada"))
    teacher.grade()
    assert (teacher.auto_scores()["ada"], teacher.graded.ran) == (FULL, 1)
    assert not stock(teacher).generate_feedback("quiz", "ada")["success"]
    assert not stock(teacher).autograde("quiz", "ada")["success"]
