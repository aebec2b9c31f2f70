"""A course that version 0.1.0 made, graded and marked by hand. format_1/make.py has its story."""

import json
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from oddslab.grading import upgrade
from oddslab.grading.reports.tally import Tally
from oddslab.grading.store.arrivals import take_in
from oddslab.grading.store.gradebook import open_book

# From the grades.csv that it wrote, and for hal, whom only nbgrader had seen, from its gradebook.
THEN = {
    "101": ("graded", 14),
    "102": ("needs_marking", None),
    "103": ("graded", 13.5),
    "104": ("graded", 12.5),
    "105": ("graded", 14),
    "106": ("not_graded", None),
    "107": ("graded", 8),
    "hal": ("graded", 15),
    "109": ("missing", None),
}


@pytest.fixture
def teacher(new_teacher):
    teacher = new_teacher("hw1")
    shutil.rmtree(teacher.root)
    shutil.unpack_archive(
        Path(__file__).with_name("format_1") / "course.tar.xz", teacher.root.parent
    )
    return teacher


def results(teacher):
    course = teacher.course
    with open_book(course, "hw1") as book:
        return Tally.read(course, "hw1", book).results


def standing(teacher):
    return {student: (result.status, result.score) for student, result in results(teacher).items()}


def test_it_opens_whole_before_anything_is_graded_again(teacher):
    assert standing(teacher) == THEN
    found = results(teacher)
    for student in ("101", "102", "103", "104", "105", "107", "hal"):
        assert found[student].questions[-1].comment == f"A comment for {student}."
    assert found["102"].holds == ("Changed since it was given 2, so mark it again: leaflet.",)
    assert found["103"].notes == ("Accepted by the instructor: The student id was left blank.",)
    assert found["107"].questions[5].answer.slips[0].id == "or-is-rr"
    assert (found["104"].student.name, found["hal"].student.name) == ("Di, Demo", "Hal, Demo")
    assert teacher.buttons().generate_feedback("hw1", "hal")["success"]
    assert (teacher.root / "feedback/hal/hw1/submission_secret.txt").read_text() == "0123abcd"


def test_its_handouts_grade_as_before_but_for_follow_through_and_old_work_stays_old(teacher):
    grades = teacher.grade(teacher.root / "first.zip")
    now = {
        s: (row["status"], float(row["score"]) if row["score"] else None)
        for s, row in grades.items()
    }
    assert now == THEN | {"107": ("graded", 12)}
    [change] = teacher.graded.changes
    assert change.result.student.id == "107"
    assert change.description.startswith("Rose from 8 to 12: followed through")
    assert "It may not." in teacher.feedback("102")
    teacher.release()
    assert teacher.grade() == grades


def without_our_configuration(teacher):
    config = Config({"CourseDirectory": {"root": str(teacher.course.root), "course_id": "oddslab"}})
    return NbGraderAPI(CourseDirectory(config=config), config=config)


def test_its_rubric_and_marks_are_guarded_from_plain_nbgrader(teacher):
    stock, before = without_our_configuration(teacher), teacher.auto_scores()
    assert not stock.generate_assignment("hw1", force=True)["success"]
    assert not stock.generate_feedback("hw1", "101")["success"]
    assert not stock.autograde("hw1", "101")["success"]
    assert teacher.auto_scores() == before
    assert "ExportMarks" in teacher.course.nbgrader_config.ExportApp.plugin_class


def test_it_is_guarded_without_its_gradebook_too_and_can_be_released_again(teacher):
    stock = without_our_configuration(teacher)
    (teacher.root / "gradebook.db").unlink()
    assert not stock.generate_assignment("hw1", force=True)["success"]
    assert "No notebooks found" in stock.autograde("hw1", "101")["log"]
    # The guard is in the id cell, and must not clash with a change to that cell in the master.
    teacher.edit("masters/hw1.md", 'student_id = ""', 'student_id = ""  # your login')
    teacher.release()
    handout = teacher.course.handout("hw1").read_text(encoding="utf-8")
    assert ("# your login" in handout, "AUTOTEST" in handout) == (True, False)


@pytest.mark.parametrize(
    "step", ["_add_guard", "write_grading", "open_book", "write_decisions", "write_reported"]
)
def test_an_interrupted_upgrade_starts_again(teacher, monkeypatch, step):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(upgrade, step, Mock(side_effect=KeyboardInterrupt))
        results(teacher)
    assert "format = 1" in (teacher.root / "course.toml").read_text()
    assert standing(teacher) == THEN


def test_a_gradebook_that_was_made_outside_the_course_is_brought_in(teacher, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    teacher.root = teacher.root.rename(teacher.root.with_name("what?"))
    (teacher.root / "gradebook.db").rename(teacher.root.with_name("what"))
    assert standing(teacher) == THEN


@pytest.mark.parametrize("roster", [None, "Now something else"])
def test_it_opens_with_its_penalties_though_the_roster_and_handout_have_gone(teacher, roster):
    path = teacher.root / "roster.csv"
    path.write_text(roster) if roster else path.unlink()
    shutil.rmtree(teacher.root / "release")
    assert standing(teacher) == {s: THEN[s] for s in THEN if s not in ("109", "hal")}


def test_work_that_came_by_email_outlasts_the_download_that_it_replaced(teacher):
    # Format 1 gave such work the number of the Canvas file whose place it took.
    path = teacher.root / "records/hw1/arrivals.json"
    saved = json.loads(path.read_bytes())
    saved["students"]["102"]["upload"]["serial"] = 9002
    path.write_text(json.dumps(saved))
    take_in(teacher.course, "hw1", teacher.root / "first.zip")
    assert results(teacher)["102"].questions[-1].answer.text == "It may not."


def test_a_mark_is_queued_again_if_autograding_new_work_is_what_starts_the_upgrade(teacher):
    path = teacher.root / "submitted/hal/hw1/hw1.ipynb"
    path.write_text(path.read_text().replace("In a US survey", "In truth"))
    (teacher.root / "autograded/hal/hw1/hw1.ipynb").unlink()  # as nbgrader does first
    assert teacher.buttons().autograde("hw1", "hal")["success"]
    assert results(teacher)["hal"].holds[0].startswith("Changed since it was given 3")
