"""A course folder that is oddly named, restored from a backup, or left half made."""

import os
import shutil
import stat
import subprocess
import sys

import pytest

from oddslab.authoring.new_course import build_missing, create_course
from oddslab.authoring.release import release
from oddslab.grading.course import find_course
from oddslab.grading.judging.grader import Grader


@pytest.mark.skipif(os.name != "posix", reason="needs links, and a ? in a name")
@pytest.mark.parametrize("name", ["stats [A]", "a%20b", "what?"])
def test_any_name_will_do(new_teacher, name, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    teacher = new_teacher("quiz", name)
    teacher.release()
    teacher.hand_in("ada", teacher.work("ada", essay=None))
    assert teacher.grade()["ada"]["score"] == "4"
    buttons = teacher.buttons()
    assert buttons.get_submitted_students("quiz") == {"ada"}
    assert buttons.autograde("quiz", "ada")["success"]
    assert buttons.generate_feedback("quiz", "ada")["success"]
    assert set(teacher.root.parent.iterdir()) == {teacher.root, teacher.inbox}


def test_a_course_restored_without_empty_folders_or_permissions_grades_and_is_private(new_teacher):
    teacher = new_teacher("hw1")
    for folder, _, _ in os.walk(teacher.root, topdown=False):
        if not os.listdir(folder):  # noqa: PTH208
            os.rmdir(folder)  # noqa: PTH106
    teacher.root.chmod(0o755)
    teacher.hand_in("ada", teacher.work("ada", leaflet=None))
    assert teacher.grade()["ada"]["score"] == "12"
    assert os.name != "posix" or stat.S_IMODE(teacher.root.stat().st_mode) == 0o700


def test_init_completes_what_a_full_disk_left_empty(tmp_path):
    for name in ("course.toml", "nbgrader_config.py", "keys/hw1.py", "release/hw1/hw1.ipynb"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert build_missing(create_course(tmp_path, ["hw1"])) == ["hw1"]
    assert "arthritis_or" in find_course(tmp_path).handout("hw1").read_text(encoding="utf-8")


def test_release_keeps_the_instructors_files_and_removes_its_own_stale_ones(teacher):
    folder, source = teacher.course.handout("quiz").parent, teacher.course.source("quiz").parent
    (folder / "due-dates.txt").write_text("Friday")
    (source / "picture.png").write_text("Ours")
    teacher.release()
    assert (folder / "picture.png").exists()
    (source / "picture.png").unlink()
    teacher.release()
    assert sorted(p.name for p in folder.iterdir()) == ["due-dates.txt", "quiz.ipynb", "trial.csv"]


def test_a_name_that_the_terminal_cannot_show_is_no_error(teacher):
    command = [
        sys.executable,
        "-c",
        "from oddslab.cli import app; app()",
        "excuse",
        "quiz",
        "Łukasz",
    ]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.check_output(command, cwd=teacher.root, env=environment)
    assert b"\\u0141ukasz" in output


def test_a_resit_and_next_years_course_draw_new_samples(teacher, tmp_path):
    for part, suffix in (("masters", "md"), ("keys", "py")):
        shutil.copy(
            teacher.root / part / f"quiz.{suffix}", teacher.root / part / f"resit1.{suffix}"
        )
    for part in ("masters", "keys", "data"):
        shutil.copytree(teacher.root / part, tmp_path / part)
    next_year = create_course(tmp_path, ["quiz"])
    places = [(teacher.course, "quiz"), (teacher.course, "resit1"), (next_year, "quiz")]
    for course, name in places[1:]:
        release(course, name, proved=False)
    doses = {Grader(*place).current.data_for("ada")["trial"].dose.sum() for place in places}
    assert len(doses) == 3
    assert "Nothing has been graded in resit1" in teacher.cli("totals", "resit1").output


def test_the_hidden_files_that_macos_adds_to_a_copy_are_passed_over(teacher):
    teacher.hand_in("ada", teacher.work("ada", essay=None))
    teacher.grade()
    for path in [path for path in teacher.root.rglob("*") if path.is_file()]:
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7Mac OS X")
    assert teacher.course.homeworks == ["hw1", "quiz"]
    assert teacher.grade()["ada"]["score"] == "4"


def test_a_damaged_gradebook_is_named(teacher):
    (teacher.root / "gradebook.db").write_bytes(b"version https://git-lfs.github.com/spec/v1" * 9)
    assert "gradebook can't be used (file is not a database)" in teacher.cli("grade", "quiz").output
