"""Make course.tar.xz: a course as oddslab 0.1.0 left it, graded and marked by hand.

Run it with that version's Python, in an empty folder. The archive is frozen, so this is its record.
"""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook
from oddslab.grading.new_course import build_missing, create_course

ROSTER = "Student,ID,SIS User ID,SIS Login ID,Section,hw1 (7)\n" + "".join(
    f'"{name.title()}, Demo",{number},{number}0,{name},A,\n'
    for number, name in enumerate(["ada", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ida"], 101)
)
ODDS = 'r = adults.groupby("obese")["arthritis"].mean()\narthritis_or = r[1] / r[0]'


def run(program, *arguments):
    subprocess.run([Path(sys.executable).with_name(program), *arguments], cwd=root, check=True)


def work(student_id, **answers):
    notebook, source = (
        nbformat.read(course.handout("hw1"), 4),
        nbformat.read(course.source("hw1"), 4),
    )
    answers["student_id"] = f"student_id = {student_id!r}"
    for cell, solved in zip(notebook.cells, source.cells, strict=True):
        if "### BEGIN SOLUTION" in solved.source:
            solution = solved.source.split("SOLUTION")[1].removesuffix("### END ").strip()
            cell.source = answers.get(cell.metadata.nbgrader.grade_id, solution)
    return json.dumps(notebook)


def grade(name, files):
    with zipfile.ZipFile(root / name, "w") as archive:
        for filename, content in files.items():
            archive.writestr(filename, content)
    run("oddslab", "grade", "hw1", name, "--roster", "roster.csv")


def mark(student, cell, score, comment=None):
    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        grade = book.find_grade(cell, "hw1", "hw1", student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            book.find_comment(cell, "hw1", "hw1", student).manual_comment = comment
        book.db.commit()


root = Path("course").resolve()
course = create_course(root, ["hw1"])
build_missing(course)
settings = root / "course.toml"
settings.write_text(settings.read_text().replace("percent_per_day = 0", "percent_per_day = 10"))
(root / "roster.csv").write_text(ROSTER)
grade(
    "first.zip",
    {
        "adademo_101_9001_hw1.ipynb": work("ada"),
        "bodemo_102_9002_hw1.ipynb": work("bo", leaflet="It causes it."),
        "cydemo_103_9003_hw1.ipynb": work("", more_misleading='more_misleading = "b"'),
        "didemo_LATE_104_9004_hw1.ipynb": work("di"),
        "eddemo_LATE_105_9005_hw1.ipynb": work("ed"),
        "flodemo_106_9006_hw1.ipynb": work("flo")[:900],
        "gusdemo_107_9007_hw1.ipynb": work("gus", arthritis_or=ODDS),
    },
)
for student in ("101", "102", "103", "104", "105", "107"):
    mark(student, "leaflet", 2, f"A comment for {student}.")
mark("103", "check_more_misleading", 0.5)
run("oddslab", "accept", "hw1", "cy")
run("oddslab", "excuse", "hw1", "ed")
grade("second.zip", {"bodemo_102_9102_hw1.ipynb": work("bo", leaflet="It may not.")})

# One student's work comes through nbgrader's own commands alone.
collected = course.submitted("hw1", "hal")
collected.parent.mkdir(parents=True)
collected.write_text(work("hal"))
collected.with_name("timestamp.txt").write_text("2026-03-02 09:00:00.000000 UTC")
collected.with_name("submission_secret.txt").write_text("0123abcd")
run("nbgrader", "autograde", "hw1", "--student", "hal")
mark("hal", "leaflet", 3, "A comment for hal.")

for bulky in ("feedback", "feedback.zip", "feedback-notebooks.zip", "report.html"):
    path = root / "results/hw1" / bulky
    shutil.rmtree(path) if path.is_dir() else path.unlink()
shutil.make_archive("course", "xztar", root.parent, root.name, owner="root", group="root")
