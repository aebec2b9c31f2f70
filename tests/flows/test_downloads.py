"""Work that arrives in more than one download, and reruns that find nothing new."""

import json
import zipfile

ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,quiz (7)
Demo Ada,101,1,ada,A,
Demo Bo,102,2,bo,A,
Demo Cy,103,3,cy,A,
Demo Di,104,4,di,A,
"""
USERS = {"ada": 101, "bo": 102, "cy": 103}
WRONG = {"dose": "dose = 1"}


def canvas(teacher, name, late="", **work):
    serial = 9002 if late else 9001
    path = teacher.root / name
    with zipfile.ZipFile(path, "w") as archive:
        for login, answers in work.items():
            notebook = teacher.work(login, **{"essay": None} | answers)
            filename = f"demo{login}_{late}{USERS[login]}_{serial}_quiz.ipynb"
            archive.writestr(filename, json.dumps(notebook))
    return path


def scores(grades):
    return {student: row["score"] or row["status"] for student, row in grades.items()}


def test_late_work_joins_the_class_and_nothing_is_lost_or_stale(teacher):
    roster = teacher.root / "roster.csv"
    roster.write_text(ROSTER, encoding="utf-8")
    first = canvas(teacher, "first.zip", ada={"essay": "Fair."}, bo=WRONG)
    teacher.grade(first, roster=roster)
    teacher.mark("101", "essay", 2)
    late = canvas(teacher, "late.zip", "LATE_", bo={}, cy={})
    everyone = {"101": "6", "102": "4", "103": "4", "104": "missing"}
    assert (scores(teacher.grade(late)), teacher.graded.ran) == (everyone, 2)
    assert len(zipfile.ZipFile(teacher.graded.folder / "feedback.zip").namelist()) == 3
    assert len((teacher.graded.folder / "canvas-import.csv").read_bytes().splitlines()) == 4

    for source in (first, teacher.root / "submitted"):
        grades = teacher.grade(source)
        assert (scores(grades), teacher.graded.ran) == (everyone, 0)
        assert [row["late"] for row in grades.values()] == ["no", "yes", "yes", ""]

    # A corrected key reaches earlier work, even if its download and one kept copy are gone.
    first.unlink()
    next(teacher.root.glob("originals/quiz/101/*")).write_bytes(b"saved over")
    teacher.edit("keys/quiz.py", 'trial["dose"].mean()', 'trial["dose"].sum()')
    teacher.edit("masters/quiz.md", "np.mean(", "np.sum(")
    assert scores(teacher.grade(late)) == everyone | {"101": "4", "102": "2", "103": "2"}

    teacher.hand_in("cy", teacher.work("cy", essay=None, dose="dose = trial.dose.sum()"))
    grades = teacher.grade()
    assert scores(grades) == {"101": "4", "102": "2", "cy": "4", "104": "missing"}
    assert "Takes the place of the same student's work as “103”" in grades["cy"]["note"]

    teacher.hand_in("102", teacher.work("bo", essay=None, dose="dose = trial.dose.sum()"))
    assert [teacher.grade()["102"][column] for column in ("score", "late")] == ["4", "yes"]

    alone = {"101": "missing", "102": "2", "103": "2", "104": "missing"}
    assert scores(teacher.grade(late, afresh=True)) == alone
    with teacher.gradebook() as book:
        assert book.find_grade("essay", "quiz", "quiz", "101").manual_score == 2


def test_the_right_download_undoes_a_wrong_one_and_collected_work_joins_it(teacher):
    right = canvas(teacher, "right.zip", ada={})
    teacher.grade(right)
    teacher.hand_in("101", teacher.course.handout("hw1").read_bytes())
    assert scores(teacher.grade()) == {"101": "not_graded"}
    collected = teacher.course.submitted("quiz", "zed")
    collected.parent.mkdir(parents=True)
    collected.write_bytes(b"{}")
    assert scores(teacher.grade(right)) == {"101": "4", "zed": "not_graded"}


def test_the_command_runs_only_what_has_changed_and_always_brings_the_results_up_to_date(teacher):
    roster = teacher.root / "roster.csv"
    roster.write_text(ROSTER, encoding="utf-8")
    teacher.hand_in("ada", teacher.work("ada"))

    def ran(*options):
        output = teacher.cli("grade", "quiz", *options).output
        return int(output.partition("Notebooks run: ")[2][0])

    assert [ran(teacher.inbox, "--roster", roster), ran()] == [1, 0]
    for change, runs in (
        (lambda: teacher.mark("ada", "essay", 2), 0),
        (lambda: teacher.hand_in("ada", teacher.work("ada", **WRONG)), 1),
        ((teacher.inbox / "bo").mkdir, 0),
        (lambda: teacher.edit("roster.csv", "Demo Di", "Demo Dee"), 0),
        (lambda: teacher.edit("keys/quiz.py", "unmeasured", "unknown"), 1),
        (lambda: teacher.edit("course.toml", "percent_per_day = 0", "percent_per_day = 1"), 0),
        (lambda: teacher.cli("excuse", "quiz", "ada"), 0),
        (teacher.course.autograded("quiz", "ada").unlink, 1),
        ((teacher.root / "results/quiz/feedback/ada.html").unlink, 0),
    ):
        change()
        assert [ran(teacher.inbox), ran(teacher.inbox)] == [runs, 0]
    assert [ran(teacher.inbox, flag) for flag in ("--force", "--replace", "--solutions")] == [
        1,
        0,
        0,
    ]
    grades = teacher.table("grades.csv")
    assert scores(grades) == {"ada": "4", "bo": "not_graded", "cy": "missing", "di": "missing"}
    assert (grades["di"]["name"], "4 <small>" in teacher.feedback("ada")) == ("Demo Dee", True)


def test_the_column_is_asked_for_once(teacher):
    roster = teacher.root / "roster.csv"
    roster.write_text(ROSTER.replace("quiz (7)", "Midterm exam (7)"), encoding="utf-8")
    imported = teacher.course.results("quiz") / "canvas-import.csv"
    teacher.grade(canvas(teacher, "first.zip", ada={}), roster=roster)
    assert not imported.exists()
    for options in ({"column": "Midterm exam"}, {}):
        teacher.grade(**options)
        assert imported.read_text(encoding="utf-8").splitlines()[-1].endswith(",4")
