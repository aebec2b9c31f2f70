"""`oddslab init`, `release` and `check`, on an instructor's own homework."""

import os
import shutil
from contextlib import chdir, nullcontext
from pathlib import Path

import pytest
from typer.testing import CliRunner

from oddslab.authoring import proof
from oddslab.authoring.new_course import create_course
from oddslab.cli import app

KEY, MASTER, SOURCE = "keys/quiz.py", "masters/quiz.md", "source/quiz/quiz.ipynb"


@pytest.fixture(autouse=True)
def quick_proofs(teacher, monkeypatch):
    monkeypatch.setattr(proof, "Runner", lambda *_, **__: nullcontext(teacher.runner))
    monkeypatch.setattr(proof, "SAMPLES_TRIED", 4)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def handout(teacher):
    return teacher.course.handout("quiz").read_text(encoding="utf-8")


def test_a_sound_homework_is_released_with_only_the_columns_that_it_uses(teacher):
    result = teacher.cli("release", "quiz")
    assert (result.exit_code, "trial.csv" in result.output) == (0, True)
    lines = (teacher.root / "release/quiz/trial.csv").read_text(encoding="utf-8").splitlines()
    assert lines[:3] == ["arm,cured,dose", "None,1,0.5", "drug,1,1.5"]
    assert "Keep trial.csv, unchanged, in the same folder" in handout(teacher)
    assert teacher.cli("check", "quiz", "--ids", 3).exit_code == 0


LEAK = 'import numpy as np\n# dose = np.mean(trial["dose"])'
FAULTS = [
    (KEY, 'trial["dose"]', 'trial["does"]', "quiz.py, line 10, question 'dose': KeyError"),
    (KEY, "points=2)", "points=2", "quiz.py"),
    (KEY, '"other-group"', '"no-such"', "question 'pick': ValueError: No mistake is called"),
    (KEY, ".mean(), points", ".max(), points", "dose: the key doesn't accept the worked solution"),
    (KEY, "points=2", "{'other-group': trial.dose.mean() + 0.001}, points=2", "gives the right"),
    (KEY, '"dose"]', '"dosage"]', "has no column “dosage”"),
    (KEY, "rows=300", "rows=3000", "too few to draw 3,000"),
    (KEY, '"trial.csv"', '"other.csv"', "Put that file in"),
    (KEY, '"trial.csv"', '"trial.xlsx"', "save a CSV in"),
    (MASTER, 'task="pick"', 'task="choose"', 'needs one cell marked task="pick"'),
    (MASTER, "import numpy as np", LEAK, "The solution to dose is also outside"),
    (MASTER, "Why randomise?", "Mentions confounding by unmeasured things", "rubric for essay"),
    (MASTER, "**Task.** Which", "```python\ndose + 1\n```\n\n**Task.** Which", "Run All stops"),
    (MASTER, 'task="dose"\n', 'task="dose"\ndose = 3\n', "already has an answer"),
    (SOURCE, '"points": 2', '"points": 5', "dose is worth 5 in the notebook, not 2"),
    (SOURCE, "'rows': 300", "'rows': 30", "SAMPLES is not what the notebook draws"),
    (SOURCE, "### END SOLUTION", "", "no end solution statement"),
    ("source/quiz/trial.csv", "0.5", "0.6", "Make your changes in that one"),
]


@pytest.mark.parametrize(("path", "old", "new", "message"), FAULTS)
def test_a_faulty_homework_is_refused_with_the_cause_and_nothing_changes(
    teacher, path, old, new, message
):
    teacher.edit(path, old, new)
    before = contents(teacher.root)
    result = teacher.cli("release", "quiz")
    assert message in result.output
    assert (result.exit_code, contents(teacher.root)) == (1, before)


def test_the_guides_example_is_released_and_diagnoses_a_mistake(teacher):
    guide = (Path(__file__).parents[2] / "docs/authoring.md").read_text(encoding="utf-8")
    for path, fence in {MASTER: "````", KEY: "```"}.items():
        block = guide.split(f"`{path}`:")[1].split(fence)[1].partition("\n")[2]
        (teacher.root / path).write_text(block, encoding="utf-8")
    rows = ["drug,1"] * 600 + ["drug,0"] * 400 + ["placebo,1"] * 300 + ["placebo,0"] * 700
    rows = ["arm,cured,dose,age", *(f"{row},10,50" for row in rows)]
    (teacher.root / "data/trial.csv").write_text("\n".join(rows), encoding="utf-8")
    assert teacher.cli("release", "quiz").exit_code == 0
    ratio = "r = trial.groupby('arm').cured.mean()\ncure_or = r['drug'] / r['placebo']"
    teacher.hand_in("ada", teacher.work("ada"))
    teacher.hand_in("bo", teacher.work("bo", cure_or=ratio))
    assert [row["auto_score"] for row in teacher.grade().values()] == ["2", "0"]
    assert teacher.graded.results[1].questions[0].answer.slips[0].id == "or-is-rr"


def test_a_spare_copy_of_the_source_is_not_handed_out(teacher):
    shutil.copy(teacher.root / SOURCE, teacher.root / "source/quiz/quiz-Copy1.ipynb")
    assert "quiz-Copy1.ipynb there may hold answers" in teacher.cli("release", "quiz").output


def test_edits_to_the_master_and_to_the_source_both_last(teacher):
    teacher.edit(SOURCE, "What is the mean dose?", "What is the average dose?")
    teacher.release()
    teacher.edit(MASTER, "# Quiz", "# Quiz one")
    teacher.edit(SOURCE, "Why randomise?", "Why toss a coin?")
    for _ in range(2):
        teacher.release()
        assert all(words in handout(teacher) for words in ("average dose", "Quiz one", "a coin"))

    teacher.edit(MASTER, "Why randomise?", "Why draw lots?")
    before = contents(teacher.root)
    assert "was changed both in" in teacher.cli("release", "quiz").output
    assert contents(teacher.root) == before


def test_init_adds_what_is_missing_and_overwrites_nothing(teacher, monkeypatch):
    monkeypatch.setattr(
        "oddslab.authoring.new_course.create_course", lambda f: create_course(f, ["hw1"])
    )
    teacher.edit("masters/hw1.md", "# Homework", "# My homework")
    teacher.edit("nbgrader_config.py", '"oddslab"', '"stats101"')
    before = contents(teacher.root)
    (teacher.root / "keys/hw1.py").unlink()
    teacher.root.chmod(0o755)
    assert teacher.cli("init", ".").exit_code == 0
    assert contents(teacher.root) == before
    assert os.name != "posix" or teacher.root.stat().st_mode & 0o077 == 0


def test_outside_a_course_only_check_works(tmp_path):
    with chdir(tmp_path):
        assert "well posed on 2" in CliRunner().invoke(app, ["check", "hw1", "--ids", "2"]).output
        assert "oddslab init DIR" in CliRunner().invoke(app, ["release", "hw1"]).output
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 2", "format = 3", "its format is 3"),
        ("percent_per_day = 0", "percent_per_day = '5%'", "got `str` - at `late.percent_per_day`"),
        ("[late]", "[lateness]", "no setting called 'lateness'"),
        ("cell_seconds", "seconds", "no setting called 'seconds'"),
        ("cell_seconds = 30", "cell_seconds =", "is “cell_seconds =”. Write NAME = VALUE"),
        ("cell_seconds = 30", 'cell_seconds = ""', "Correct that setting"),
        ('salt = "', '# salt = "', "its salt is missing"),
        ("homework = []", 'homework = "hw1"', "site.homework"),
    ],
)
def test_a_fault_in_the_settings_is_named(teacher, old, new, message):
    teacher.edit("course.toml", old, new)
    assert message in teacher.cli("release", "quiz").output


def test_a_plot_can_carry_marks_and_a_sample_can_have_a_condition(teacher):
    plot = "import matplotlib.pyplot as plt\nplt.plot(trial.dose);"
    task = f'```python task="chart"\n### BEGIN SOLUTION\n{plot}\n### END SOLUTION\n```'
    teacher.edit(MASTER, "**Task.** Why", f"**Task.** Plot it.\n\n{task}\n\n**Task.** Why")
    teacher.edit(KEY, '"essay"', '"chart": ask.Written({"Labels both axes": 2}),\n"essay"')
    teacher.edit(KEY, "rows=300", 'rows=300, where="dose > 500"')
    assert teacher.cli("release", "quiz").exit_code == 0
    dose = "dose = trial.dose.mean() * (trial.dose.min() > 500)"
    teacher.hand_in("ada", teacher.work("ada", dose=dose, essay=None))
    assert teacher.grade()["ada"]["note"] == "To mark: chart."
    seen = teacher.course.autograded("quiz", "ada").read_text(encoding="utf-8")
    assert ("image/png" in seen, "Labels both axes" in seen) == (True, True)
    teacher.mark("ada", "chart", 2)
    assert teacher.grade()["ada"]["score"] == "6"
    assert "Totals of quiz" in teacher.cli("totals").output
    assert (teacher.root / "results/totals/totals.csv").read_text().splitlines()[1] == ",ada,6,6,9"
