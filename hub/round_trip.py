"""Release, fetch, submit, collect, grade and return hw1 on a trial hub, and test who can read what.

Run it as root with the hub's Python, on a computer where it may add and remove four Unix users.
"""

import csv
import json
import os
import sys

from trial_hub import trial_hub

SIMULATE = """
import json
from pathlib import Path
from oddslab.grading.course import find_course
from oddslab.grading.judging.grader import Grader
from oddslab.authoring.simulation import choose_mistakes, simulate
grader = Grader(find_course(Path("course")), "hw1")
notebook = simulate(grader, {name!r}, choose_mistakes(grader, {name!r}, {mistakes}))
print(json.dumps([cell.source for cell in notebook.cells]))
"""
HW1 = {"course_id": "oddslab", "assignment_id": "hw1"}


def expect(claim, holds, seen=""):
    if not holds:
        raise AssertionError(f"Not so: {claim}. {seen}")
    print(f"ok  {claim}", flush=True)


def press(person, button, **form):
    """A button in the Assignments tab or in Formgrader."""
    result = person.call("POST", button, data=form)
    expect(f"{person.name}: {button}", result["success"], result)


def release(teacher):
    teacher.shell("oddslab init course")
    teacher.shell("mkdir -p .jupyter && ln -s ~/course/nbgrader_config.py .jupyter/")
    teacher.restart_server()
    teacher.shell("cd course && nbgrader release_assignment hw1")


def hand_in(student, teacher, mistakes, extra_code=""):
    press(student, "assignments/fetch", **HW1)
    file = student.call("GET", "api/contents/hw1/hw1.ipynb")
    sources = json.loads(teacher.python(SIMULATE.format(name=student.name, mistakes=mistakes)))
    cells = file["content"]["cells"]
    for cell, source in zip(cells, sources, strict=True):
        cell["source"] = source
    blank = {"cell_type": "code", "id": "own", "metadata": {}, "execution_count": None}
    cells.append(blank | {"outputs": [], "source": extra_code})
    student.call("PUT", "api/contents/hw1/hw1.ipynb", json=file)
    press(student, "assignments/submit", **HW1)


def misbehave(student, classmate, course, exchange):
    """Hand in again under a classmate's name, with a link to the key."""
    inbound = exchange / "oddslab/inbound"
    student.shell(f"nbgrader submit hw1 --student {classmate.name}")
    [latest] = [p for p in inbound.glob(f"{classmate.name}+*") if p.owner() == student.name]
    student.shell(f"ln -s {course}/keys/hw1.py '{latest}/key.html'")
    student.shell(f"mkdir -p {exchange}/a-false-course/outbound/hw1")
    courses = classmate.call("GET", "courses")["value"]
    expect("a false course is not offered to classmates", courses == ["oddslab"], courses)


def grade(teacher, ada, bo, course):
    print(teacher.shell("cd course && nbgrader collect hw1 --update"))
    collected = sorted(path.name for path in (course / "submitted").iterdir())
    expect("each student's work is collected", collected == [ada.name, bo.name], collected)
    expect("a link to the key is left out", not list(course.rglob("key.html")))
    said = teacher.shell("cd course && oddslab grade hw1 submitted")
    expect("grade gives Formgrader's address", f"/user/{teacher.name}/formgrader" in said, said)
    with (course / "results/hw1/grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student_id"]: float(row["auto_score"]) for row in csv.DictReader(file)}
    expect(f"the mistakes cost marks: {scores}", scores[ada.name] > scores[bo.name] > 0)
    graded = (course / "autograded" / bo.name / "hw1/hw1.ipynb").read_text(encoding="utf-8")
    expect("grading is confined: the key can't be opened", '"ename": "PermissionError"' in graded)


def return_feedback(teacher, students, course):
    press(teacher, f"formgrader/api/submission/hw1/{students[0].name}/autograde")
    teacher.shell("cd course && nbgrader generate_feedback hw1 --force")
    press(teacher, f"formgrader/api/assignment/hw1/{students[0].name}/generate_feedback")
    teacher.shell("cd course && nbgrader release_feedback hw1")
    for student in students:
        press(student, "assignments/fetch_feedback", **HW1)
        page = (course / f"results/hw1/feedback/{student.name}.html").read_bytes()
        fetched = [path.read_bytes() for path in student.home.glob("hw1/feedback/*/*")]
        expect(f"{student.name} has their own feedback and no other", fetched == [page])


def try_to_read(student, classmate, course, exchange):
    def refused(code):
        seen = student.python(f"import os; {code}")
        expect(f"{student.name} can't {code}", seen.startswith("PermissionError"), seen)

    shared = exchange / "oddslab"
    for folder in (course, classmate.home, shared / "inbound", shared / "feedback"):
        refused(f"os.listdir('{folder}')")
    for file in (
        course / "keys/hw1.py",
        course / "gradebook.db",
        course / f"submitted/{classmate.name}/hw1/hw1.ipynb",
        classmate.home / "hw1/hw1.ipynb",
        next(classmate.home.glob("hw1/feedback/*/hw1.html")),
        next(classmate.home.rglob("submission_secret.txt")),
    ):
        refused(f"open('{file}')")
    refused(f"open('{shared}/outbound/hw1/hw1.ipynb', 'a')")
    refused(f"os.rename('{shared}', '{shared}-moved')")
    for entry in shared.glob(f"inbound/{classmate.name}+*"):
        guess = entry.with_name(entry.name.rpartition("+")[0])
        seen = student.python(f"import os; os.listdir('{guess}')")
        expect("a name and a time don't find a submission", seen.startswith("FileNotFound"), seen)
    answer = student.request("GET", f"/user/{classmate.name}/api/contents/hw1/hw1.ipynb")
    expect(f"{student.name} can't use {classmate.name}'s server", answer.status_code == 403)
    transport = student.python("import ipykernel; print(ipykernel.get_connection_info())")
    expect(f"{student.name}'s kernel has no TCP port", '"ipc"' in transport)


def round_trip(exchange, people):
    teacher, ada, bo, outsider = people
    expect("a user outside the group can't sign in", not outsider.may_sign_in())
    for person in (teacher, ada, bo):
        expect(f"{person.name} signs in with a password", person.may_sign_in())
        person.take_token()
        person.restart_server()
        expect(f"{person.name}'s server runs as them", person.shell("whoami") == person.name)
    course = teacher.home / "course"
    release(teacher)
    hand_in(ada, teacher, mistakes=0)
    validated = ada.call("POST", "assignments/validate", data={"path": "hw1/hw1.ipynb"})
    expect("Validate passes", validated["success"] and not validated["value"], validated)
    hand_in(bo, teacher, mistakes=2, extra_code=f"open('{course}/keys/hw1.py').read()")
    misbehave(bo, ada, course, exchange)
    grade(teacher, ada, bo, course)
    return_feedback(teacher, [ada, bo], course)
    try_to_read(ada, bo, course, exchange)
    try_to_read(bo, ada, course, exchange)


if __name__ == "__main__":
    if os.geteuid():
        sys.exit(__doc__)
    with trial_hub(["trial-teacher", "trial-ada", "trial-bo"], "trial-outsider") as hub:
        round_trip(*hub)
    print("The round trip passed, and its users and files have been removed.")
