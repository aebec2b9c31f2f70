"""nbgrader's own commands and Formgrader's buttons, in an oddslab course."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.validator import Validator

SECRETS = ["unmeasured", "Chance alone", "np.mean(trial", "ask.", "SOLUTION"]
FULL = {"check_risk": 1, "check_dose": 2, "check_pick": 1, "essay": None}


def nbgrader(teacher, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    return subprocess.run(command, cwd=teacher.root, capture_output=True, text=True, check=False)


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


def test_without_our_configuration_autograde_stops_and_records_no_marks(teacher):
    collect(teacher, "ada", teacher.work("ada", dose="dose = 1"))
    (teacher.root / "nbgrader_config.py").unlink()
    run = nbgrader(teacher, "autograde", "quiz")
    assert (run.returncode, "grade-this-with-oddslab" in run.stderr) == (1, True)
    assert teacher.auto_scores() == {"ada": dict.fromkeys(FULL)}


@pytest.mark.parametrize("filled", [False, True])
def test_validate_fails_a_blank_and_passes_wrong_answers_in_the_right_form(teacher, filled):
    handout = teacher.course.handout("quiz")
    if filled:
        nbformat.write(teacher.work("ada", dose="dose = 1", pick="pick = 'b'"), handout)
    result = Validator().validate(str(handout))
    assert {kind: len(cells) for kind, cells in result.items()} == ({} if filled else {"failed": 4})
