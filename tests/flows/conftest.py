"""Courses to grade in. `quiz` is an instructor's own homework, small enough to change freely."""

import csv
import json
import os
import shutil
from contextlib import chdir, nullcontext
from functools import cache
from unittest.mock import patch

import nbformat
import pytest
from nbgrader.api import Gradebook, get_alembic_version
from nbgrader.apps import NbGraderAPI
from sqlalchemy import NullPool, create_engine, event
from typer.testing import CliRunner

from oddslab.authoring.new_course import build_missing, create_course
from oddslab.authoring.release import release
from oddslab.cli import app
from oddslab.grading.batch import grade_class
from oddslab.grading.course import find_course
from oddslab.grading.runner import Limits, Runner
from oddslab.grading.store import decisions

MASTER = """# Quiz

```python
student_id = ""
```

```python
import numpy as np
```

**Task.** What is the risk of a cure with the drug?

```python task="risk"
### BEGIN SOLUTION
risk = trial.loc[trial["arm"] == "drug", "cured"].mean()
### END SOLUTION
```

**Task.** What is the mean dose?

```python task="dose"
### BEGIN SOLUTION
dose = np.mean(trial["dose"])
### END SOLUTION
```

**Task.** Which can exceed 1?

```python task="pick"
### BEGIN SOLUTION
pick = "a"
### END SOLUTION
```

**Task.** Why randomise?

<!-- #region task="essay" -->
### BEGIN SOLUTION
Chance alone then decides who is treated.
### END SOLUTION
<!-- #endregion -->
"""
KEY = """from oddslab.tutor import kinds as ask

SAMPLES = {"trial": ask.Sample("trial.csv", ["arm", "cured", "dose"], rows=300)}


def questions(trial):
    arms = ask.groups(trial, "arm", outcome="cured")
    return {
        "risk": ask.risk(arms["drug"]),
        "dose": ask.Numeric(trial["dose"].mean(), points=2),
        "pick": ask.Choice({"The odds": ask.RIGHT, "A risk": "prob-is-odds", "Neither": "other-group"}),
        "essay": ask.Written({"Mentions confounding by unmeasured things": 3}),
    }
"""  # noqa: E501
# As a European Excel saves it, with a column that students must not get.
TRIAL = "Essai clinique été;;;\r\n;;;\r\nPatient;Arm;Cured;Dose\r\n" + "".join(
    f"secret{n};{'drug' if n % 2 else 'None'};{int(n % 7 < 2)};{n * n % 997},5\r\n"
    for n in range(2000)
)


@cache
def quick_engine(url, **options):
    """One for each gradebook, which compiles a statement once and never waits for the disk."""
    engine = create_engine(url, poolclass=NullPool, **options)
    event.listen(engine, "connect", lambda link, _: link.execute("PRAGMA synchronous = OFF"))
    return engine


class Teacher:
    """Does in a course what an instructor and their students would."""

    def __init__(self, root, runner, homework):
        self.root, self.runner, self.homework = root, runner, homework
        self.inbox = root.with_name(f"{root.name}-inbox")

    @property
    def course(self):
        return find_course(self.root)

    def cli(self, *arguments, is_warm=True):
        warm = patch(f"{decisions.__name__}.runner_for", lambda *_, **__: nullcontext(self.runner))
        with chdir(self.root), warm if is_warm else nullcontext():
            return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    def edit(self, path, old, new):
        text = (self.root / path).read_text(encoding="utf-8")
        assert old in text
        (self.root / path).write_text(text.replace(old, new, 1), encoding="utf-8")

    def release(self):
        release(self.course, self.homework, proved=False)

    def work(self, student_id, **answers):
        """The handout with the worked solutions typed in, except for `answers`."""
        notebook = nbformat.read(self.course.handout(self.homework), 4)
        source = nbformat.read(self.course.source(self.homework), 4)
        answers["student_id"] = f"student_id = {student_id!r}"
        for cell, solved in zip(notebook.cells, source.cells, strict=True):
            if "### BEGIN SOLUTION" in solved.source:
                solution = solved.source.split("SOLUTION")[1].removesuffix("### END ").strip()
                if (answer := answers.get(cell.metadata.nbgrader.grade_id, solution)) is not None:
                    cell.source = answer
        return notebook

    def hand_in(self, student, content, name=None):
        path = self.inbox / student / (name or f"{self.homework}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())

    def grade(self, submissions=None, **options):
        """grades.csv, by student."""
        source = submissions or self.inbox
        source = source if source.exists() else None
        self.graded = grade_class(self.course, self.homework, source, self.runner, **options)
        return self.table("grades.csv")

    def table(self, name):
        with (self.root / "results" / self.homework / name).open(encoding="utf-8-sig") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def feedback(self, student):
        page = self.root / "results" / self.homework / "feedback" / f"{student}.html"
        return page.read_text(encoding="utf-8")

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}")

    def mark(self, student, cell, score, comment=None):
        """Through nbgrader's API, which leaves its needs_manual_grade flag as it was."""
        with self.gradebook() as book:
            place = (cell, self.homework, self.homework, student)
            book.find_grade(*place).manual_score = score
            if comment:
                book.find_comment(*place).manual_comment = comment
            book.db.commit()

    def auto_scores(self):
        with self.gradebook() as book:
            return {
                sheet.student.id: {grade.name: grade.auto_score for grade in sheet.grades}
                for sheet in book.notebook_submissions(self.homework, self.homework)
            }

    def buttons(self):
        """What Formgrader's buttons call."""
        return NbGraderAPI(self.course.directory(), config=self.course.nbgrader_config)


@pytest.fixture(autouse=True)
def same_environment():
    """nbgrader leaves NBGRADER_EXECUTION set when a step fails, which would quieten the tutor."""
    with patch.dict(os.environ):
        yield


@pytest.fixture(scope="session")
def new_teacher(tmp_path_factory):
    """Copies of one course, graded by one runner, since both are slow to make."""
    template = tmp_path_factory.mktemp("template")
    course = create_course(template, ["hw1"])
    course.master("quiz").write_text(MASTER, encoding="utf-8")
    course.key("quiz").write_text(KEY, encoding="utf-8")
    (template / "data" / "trial.csv").write_bytes(TRIAL.encode("cp1252"))
    release(course, "quiz", proved=False)
    build_missing(course)
    limits = Limits(cell_seconds=2, memory_mb=600, output_mb=1)
    with (
        Runner([tmp_path_factory.getbasetemp()], limits, allow_unconfined=True) as runner,
        patch("oddslab.grading.plugins.runner_for", lambda course: runner),
        patch("nbgrader.api.create_engine", quick_engine),
        patch("nbgrader.api.get_alembic_version", cache(get_alembic_version)),  # It starts Python.
    ):

        def copy(homework, name="course"):
            root = tmp_path_factory.mktemp("teacher") / name
            return Teacher(shutil.copytree(template, root), runner, homework)

        yield copy


@pytest.fixture
def teacher(new_teacher):
    return new_teacher("quiz")
