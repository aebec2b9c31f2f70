"""Gradescope's autograder: its zip, its own scripts, and who is shown what."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from importlib.metadata import distribution
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import matplotlib
import pytest
from nbformat.v4 import new_code_cell, new_output
from packaging.requirements import Requirement

from oddslab.content import AUTOGRADER, LESSONS
from oddslab.grading.gradescope.source import read_source
from oddslab.grading.gradescope.submission import grade_submission
from oddslab.grading.store.editions import load_editions
from oddslab.tutor.handout import ANSWER_MIME

ORDINARY = {"user": 65534, "group": 65534, "extra_groups": []}
STARTUP = Path(__file__).parents[1] / "startup" / "sitecustomize.py"
# The quiz needs neither models nor plots, which take most of the time to load.
QUIZ_WARM_UP = ("from oddslab import homework",)
ODDS = 'p = trial.loc[trial["arm"] == "drug", "cured"].mean()\nrisk = p / (1 - p)'
PRYING = """
import os, socket
def refused(attempt, *arguments):
    try:
        attempt(*arguments)
    except PermissionError:
        return True
    return False
open("{root}/../open_to_all").read()  # Landlock would refuse this.
raise RuntimeError("Refused: " + str([
    os.getuid() != 0,
    refused(open, "{root}/source/course/keys/quiz.py"),
    refused(open, "{root}/submission_metadata.json"),
    refused(open, "{root}/results/results.json", "w"),
    refused(open, "{root}/../python/pyvenv.cfg", "a"),
    refused(socket.socket),
]))
"""


def user(login):
    return {"email": f"{login}@example.edu", "name": login.title(), "sid": f"00{login}", "id": 7}


def hand_in(root, users, files):
    for folder in ("submission", "results"):
        shutil.rmtree(root / folder, ignore_errors=True)
        (root / folder).mkdir()
    for name, content in files.items():
        (root / "submission" / name).write_bytes(as_bytes(content))
    metadata = {"id": 1, "users": users, "previous_submissions": [{"score": 0.0}]}
    (root / "submission_metadata.json").write_text(json.dumps(metadata), encoding="utf-8")


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def named(results):
    return {test["name"]: test for test in results["tests"]}


def seen_at_once(results):
    """By Gradescope's rules. A test's place shows too, since it is numbered."""
    tests = dict(enumerate(results["tests"]))
    waiting = any(test["visibility"] == "after_published" for test in tests.values())
    top = {k: v for k, v in results.items() if k != "tests" and not (k == "score" and waiting)}
    return top | {place: t for place, t in tests.items() if t["visibility"] == "visible"}


def require_valid(results):
    assert isinstance(results["score"], int | float)
    assert results["stdout_visibility"] == "hidden"
    for test in results["tests"]:
        assert test.keys() <= {"name", "output", "score", "max_score", "status", "visibility"}
        assert test["visibility"] in ("visible", "hidden", "after_published")
        assert test.get("status", "passed") in ("passed", "failed")


@pytest.fixture(scope="module")
def teacher(new_teacher):
    """Has graded a student, released a second edition with other data, and made the zip."""
    teacher = new_teacher("quiz")
    teacher.edit("course.toml", "cell_seconds = 30", "cell_seconds = 2")
    teacher.first_edition = teacher.work("ada")
    teacher.hand_in("zebedee", teacher.work("zebedee"))
    teacher.grade()
    teacher.edit("keys/quiz.py", "rows=300", "rows=250")
    teacher.release()
    with patch("oddslab.grading.runner.run.WARM_UP", QUIZ_WARM_UP):
        teacher.said = teacher.cli("gradescope", "quiz").output
    teacher.zip = teacher.root / "gradescope" / "quiz.zip"
    return teacher


@pytest.fixture
def root(teacher, tmp_path):
    shutil.unpack_archive(teacher.zip, tmp_path / "source")
    return tmp_path


@pytest.fixture
def submit(teacher, root):
    """Grades in this process, which is far quicker than the scripts."""

    def results_of(notebook, users=None, instant=False):
        files = {"quiz.ipynb": notebook} if notebook else {}
        hand_in(root, [user("ada")] if users is None else users, files)
        grader, _ = read_source(root / "source" / "course")
        require_valid(results := grade_submission(root, grader, teacher.runner, instant))
        return results

    return results_of


def test_the_zip_has_one_homework_and_nothing_of_the_class_or_the_salt(teacher):
    with ZipFile(teacher.zip) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    with ZipFile(io.BytesIO(files.pop(next(n for n in files if n.endswith(".whl"))))) as wheel:
        installed = {name: wheel.read(name) for name in wheel.namelist()}
    everything = b"".join([*files.values(), *installed.values()])
    for secret in (teacher.course.salt, "zebedee", "secret1", str(teacher.root)):
        assert secret.encode() not in everything
    bundled = [*AUTOGRADER.glob("*/*.*"), *LESSONS.glob("*/*.*")]
    assert len(bundled) > 40
    assert [path for path in bundled if path.read_bytes() in everything] == []
    assert [name for name in files if "hw1" in name] == []
    assert "4 autograder points" in teacher.said
    assert "Question 4 (3)" in teacher.said


def test_the_courses_limits_are_lowered_to_fit_the_container(root):
    limits = read_source(root / "source" / "course")[1].limits
    assert (limits.cell_seconds, limits.notebook_seconds, limits.memory_mb) == (2, 180, 256)


def test_no_zip_is_written_for_a_key_that_disagrees_with_the_solutions(new_teacher, monkeypatch):
    teacher = new_teacher("quiz")
    warm = nullcontext(teacher.runner)
    monkeypatch.setattr("oddslab.authoring.gradescope.Runner", lambda *_, **__: warm)
    teacher.edit("keys/quiz.py", '["dose"].mean()', '["dose"].median()')
    refusal = teacher.cli("gradescope", "quiz")
    assert refusal.exit_code == 1
    assert "dose: the solution gives" in refusal.output
    assert not (teacher.root / "gradescope").exists()


def test_what_a_student_sees_at_once_is_the_same_whether_or_not_they_are_right(
    teacher, root, submit
):
    notebook = teacher.work("ada")
    # Each of these draws a remark or a hold, but only if the answer loses marks.
    notebook.cells.append(new_code_cell("risk = 0.5\nopen('/home/ada/notes.txt')"))
    saved = {ANSWER_MIME: {"student_id": "bo", "name": "dose", "answer": [1.0]}}
    check = next(cell for cell in notebook.cells if 'check("dose"' in cell.source)
    check.outputs = [new_output("display_data", saved)]
    right = submit(notebook)
    key = root / "source/course/keys/quiz.py"
    key.write_text(key.read_text().replace('["drug"]', '["None"]').replace(".mean()", ".max()"))
    wrong = submit(notebook)
    assert (right["score"], wrong["score"]) == (4, 1)
    assert [results["tests"][0]["status"] for results in (right, wrong)] == ["passed", "failed"]
    assert "changed further down" in named(wrong)["Automatic marks"]["output"]
    assert seen_at_once(right) == seen_at_once(wrong)
    assert "score" not in str(seen_at_once(right))


def test_instant_feedback_shows_marks_and_slips_but_no_right_answer(teacher, submit):
    notebook = teacher.work("ada", risk=ODDS, dose="dose = 1")
    seen = seen_at_once(submit(notebook, instant=True))
    assert seen["score"] == 1
    assert "It looks as if you" in str(seen)
    assert "Instructor" not in str(seen)
    sample = load_editions(teacher.course, "quiz")[-1].data_for("ada")["trial"]
    assert f"{sample['dose'].mean():.4g}"[:-1] not in str(seen)
    assert "It looks as if you" not in str(seen_at_once(submit(notebook)))


def test_each_answers_form_is_checked_and_what_was_typed_stays_text(teacher, submit):
    answers = {"risk": "risk = 25", "dose": "dose = {}['<a href=//x>[a](//x)']", "essay": None}
    tests = named(submit(teacher.work("ada", pick='pick = "z"', **answers)))
    forms = [tests[f"Question {number}: form of the answer"] for number in (1, 2, 3, 4)]
    assert {test["status"] for test in [*forms, tests["Your notebook"]]} == {"failed"}
    for test, words in zip(forms, ["above 1", "KeyError", "z", "Not answered"], strict=True):
        assert words in test["output"]
    assert "<a" not in str(tests)


@pytest.mark.parametrize(
    ("typed", "users", "heading", "status"),
    [
        (" 00ADA", [user("ada")], "nothing is held", "passed"),
        ("ada", [{"email": "Ada@example.edu", "sid": None}], "nothing is held", "passed"),
        ("bo", [user("ada")], "CHECK THE ID", "failed"),
        ("", [user("ada")], "HELD", "failed"),
        ("bo", [user("ada"), user("bo")], "HELD", "passed"),
        ("trial", [], "CHECK THE ID", "failed"),
    ],
)
def test_the_id_is_checked_and_costs_no_marks(teacher, submit, typed, users, heading, status):
    results = submit(teacher.work(typed), users)
    assert results["score"] == 4
    assert heading in results["tests"][0]["name"]
    assert named(results)["Your student id"]["status"] == status


def test_an_earlier_handout_is_marked_on_its_own_data(teacher, submit):
    assert submit(teacher.first_edition)["score"] == 4


def test_an_empty_submission_is_no_zero(submit):
    results = submit(None, instant=True)
    assert "score" not in seen_at_once(results)
    assert "No notebook was handed in" in named(results)["Instructor: NOT GRADED"]["output"]


def link_libraries(names, packages):
    """Only these and what they require, so that any other import fails as it would there."""
    for name in names:
        library = distribution(name)
        parts = {path.parts[0] for path in library.files} - {"..", "__pycache__"}
        if new := [part for part in parts if not (packages / part).is_symlink()]:
            for part in new:
                (packages / part).symlink_to(library.locate_file(part))
            needs = map(Requirement, library.requires or ())
            wanted = [r.name for r in needs if not r.marker or r.marker.evaluate({"extra": ""})]
            link_libraries(wanted, packages)


class Container:
    """Gradescope's folders in a scratch place, on a kernel without Landlock.

    Python and the libraries are there already, so setup.sh needs no network.
    """

    def __init__(self, home, python, autograder):
        self.root, prefix = home / "autograder", home / "python"
        home.chmod(0o711)
        (home / "open_to_all").touch(0o644)
        shutil.unpack_archive(autograder, self.root / "source")
        Path(shutil.copy(self.root / "source/run_autograder", self.root)).chmod(0o755)
        subprocess.run([python, "-m", "venv", "--without-pip", prefix], check=True, umask=0o022)
        [self.packages] = prefix.glob("lib/*/site-packages")
        pins = (self.root / "source/requirements.txt").read_text().split()
        link_libraries(["pip", *(Requirement(pin).name for pin in pins)], self.packages)
        shutil.copytree(matplotlib.get_cachedir(), prefix / "cache/matplotlib")
        places = {"ODDSLAB_AUTOGRADER": self.root, "ODDSLAB_PYTHON": prefix, "HOME": home}
        self._variables = places | {"TMPDIR": home, "PATH": os.defpath, "PIP_NO_INDEX": "1"}
        shutil.copy(STARTUP, self.packages / "startup.py")
        (self.packages / "startup.pth").write_text("import startup")
        self.set_up = self._run("bash", "source/setup.sh")
        # That checked the solutions with every library loaded.
        warm_up = f"import oddslab.grading.runner.run as it; it.WARM_UP = {QUIZ_WARM_UP}"
        (self.packages / "warm_up.pth").write_text(warm_up)
        self.patch("import oddslab.grading.runner.landlock as it; it.works = lambda **_: False")

    def patch(self, line):
        (self.packages / "kernel.pth").write_text(line)

    def grade(self, login, files):
        hand_in(self.root, [user(login)], files)
        self.root.chmod(0o755)
        self.last_run = self._run(self.root / "run_autograder")
        return json.loads((self.root / "results/results.json").read_bytes())

    def _run(self, *command):
        options = {"capture_output": True, "text": True, "check": False}
        return subprocess.run(command, cwd=self.root, env=self._variables, **options)


@pytest.fixture(scope="module")
def container(teacher):
    if sys.platform != "linux" or os.getuid() != 0:
        pytest.skip("the autograder runs as root, on Linux")
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    pythons = filter(
        None, [os.path.realpath(sys.executable), shutil.which(version, path=os.defpath)]
    )
    usable = [path for path in pythons if not subprocess.call(["test", "-x", path], **ORDINARY)]
    if not usable or subprocess.call(["test", "-r", matplotlib.__file__], **ORDINARY):
        pytest.skip("an ordinary user cannot read this installation")
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        yield Container(Path(home), usable[0], teacher.zip)


def test_the_zips_scripts_give_the_marks_that_grading_the_export_does(teacher, container, tmp_path):
    assert "earn full marks" in container.set_up.stdout, container.set_up.stderr
    assert not (container.packages / "nbgrader").exists()
    right = teacher.work("ada")
    right.cells.append(new_code_cell(PRYING.format(root=container.root)))
    work = {
        "ada": {"quiz.ipynb": right},
        "bo": {"Copy of quiz (2).ipynb": teacher.work("bo", risk=ODDS)},
        "cy": {"quiz.ipynb": teacher.work("cy", dose="while True: pass")},
        "di": {"quiz.ipynb": as_bytes(teacher.work("di"))[:900]},
        "ed": {"hw1.ipynb": teacher.course.handout("hw1").read_bytes()},
    }
    results, listing = {}, ""
    with ZipFile(tmp_path / "submissions.zip", "w") as export:
        for login, files in work.items():
            results[login] = container.grade(login, files)
            assert container.last_run.returncode == 0, container.last_run.stderr
            require_valid(results[login])
            for name, content in files.items():
                export.writestr(f"assignment_1_export/submission_{login}/{name}", as_bytes(content))
            person = "".join(f"    :{field}: {value}\n" for field, value in user(login).items())
            listing += f"submission_{login}:\n  :submitters:\n  -\n{person}"
        export.writestr("assignment_1_export/submission_metadata.yml", listing)
    grades = teacher.grade(tmp_path / "submissions.zip", afresh=True)
    marks = teacher.table("marks.csv")

    for login, expected in {"ada": [1, 2, 1], "bo": [0, 2, 1], "cy": [1, 0, 1]}.items():
        student = f"{login}@example.edu"
        assert [test["score"] for test in results[login]["tests"] if "score" in test] == expected
        assert [float(marks[student][name]) for name in ("risk", "dose", "pick")] == expected
        assert results[login]["score"] == float(grades[student]["auto_score"]) == sum(expected)
    for login in ("di", "ed"):
        row, flag = grades[f"{login}@example.edu"], named(results[login])["Instructor: NOT GRADED"]
        assert row["status"] == "not_graded"
        assert row["note"] in flag["output"]
    assert f"Refused: {[True] * 6}" in named(results["ada"])["Your notebook"]["output"]
    assert "It looks as if you" in named(results["bo"])["Question 1"]["output"]
    assert "still running after 2 seconds" in named(results["cy"])["Your notebook"]["output"]


def test_no_mark_is_given_if_the_code_cannot_be_run_as_another_user(teacher, container):
    before = (container.packages / "kernel.pth").read_text()
    container.patch("import os; os.geteuid = lambda: 1000")
    results = container.grade("ada", {"quiz.ipynb": teacher.work("ada")})
    container.patch(before)
    assert "Only root" in container.last_run.stderr
    assert container.last_run.returncode != 0
    assert results.keys() == {"output", "stdout_visibility"}
