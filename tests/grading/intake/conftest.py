import io
import json
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from oddslab.grading.course import Course as CourseFolder
from oddslab.grading.intake import read_download, read_notebook, read_roster

QUESTIONS = {
    "hw1": ["odds_women", "odds_men", "risk_ratio", "odds_ratio"],
    "hw2": ["intercept", "slope", "interval", "odds_ratio"],
}


class Course:
    """A course folder with two handouts, and ways to hand work in to it."""

    def __init__(self, root):
        self.root = root
        self.folder = CourseFolder(root, "salt")
        for name in QUESTIONS:
            (root / "release" / name).mkdir(parents=True)
            (root / "release" / name / f"{name}.ipynb").write_bytes(self.work(None, homework=name))

    @staticmethod
    def notebook(answer="1.5", *, homework="hw1", answered=4):
        """The handout, with its first questions answered unless `answer` is None."""

        def cell(source, grade_id, solution=False):
            metadata = {"nbgrader": {"grade_id": grade_id, "solution": solution}}
            return new_code_cell(source, metadata=metadata, id=grade_id)

        cells = [
            new_markdown_cell("# Homework\nAnswer each question, café-style.", id="title"),
            cell('student_id = ""', "student_id", solution=True),
            cell(f'homework = ol.homework(\n    "{homework}", student_id, seed="x")', "setup"),
        ]
        for index, name in enumerate(QUESTIONS[homework]):
            value = answer if answer and index < answered else "...  # a number"
            cells.append(cell(f"{name} = {value}", name, solution=True))
            cells.append(cell(f'homework.check("{name}", {name})', f"check_{name}"))
        return new_notebook(cells=cells, metadata={"oddslab": {"homework": homework, "format": 1}})

    @classmethod
    def work(cls, *args, **kwargs):
        return json.dumps(cls.notebook(*args, **kwargs), indent=1, ensure_ascii=False).encode()

    @staticmethod
    def zipped(files):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return content.getvalue()

    def take_in(self, files, *, unpacked=False, logins=()):
        source = self.root / ("unpacked" if unpacked else "download.zip")
        if unpacked:
            for name, data in files.items():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).write_bytes(data)
        else:
            source.write_bytes(self.zipped(files))
        return self.take_in_from(source, logins)

    def take_in_from(self, source, logins=()):
        return read_download(self.folder, "hw1", source, logins)

    def roster(self, text):
        (self.root / "roster.csv").write_text(text, encoding="utf-8")
        return read_roster(self.root / "roster.csv")

    def hand_in(self, files):
        """One student's files, beside a classmate's good notebook that they must not affect."""
        own = {f"ada/{name}": data for name, data in files.items()}
        ada, bo = self.take_in(own | {"bo/hw1.ipynb": self.work("9.9")}).submissions
        assert self.answer(bo) == "9.9"
        return ada

    def copy(self, submission):
        return self.root / "originals/hw1" / submission.path

    def cells(self, submission):
        return read_notebook(self.copy(submission).read_bytes()).cells

    def answer(self, submission):
        assert not submission.problem
        sources = (cell.source for cell in self.cells(submission))
        return next(s for s in sources if s.startswith("odds_women = ")).partition(" = ")[2]


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)
