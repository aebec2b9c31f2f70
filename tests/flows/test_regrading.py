"""Ids, marks entered by hand, lateness, and changes after the homework has gone out."""

import io
import zipfile
from datetime import datetime, timedelta

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from oddslab.grading.course import CourseError
from oddslab.tutor.handout import grade_id
from oddslab.tutor.samples import Sample, draw_samples

KEY, MASTER = "keys/quiz.py", "masters/quiz.md"
NEW_TASK = """**Task.** How many rows?

```python task="rows"
### BEGIN SOLUTION
rows = len(trial)
### END SOLUTION
```

**Task.** Why"""


def setup_at(work):
    return [grade_id(cell) for cell in work.cells].index("setup")


def seed_of(work):
    return work.cells[setup_at(work)].source.split('seed="')[1][:16]


def outcome(row):
    return row["status"], row["auto_score"], row["score"]


def typed_dose(teacher, student_id):
    """The answer for this id's sample, as a number that could be passed to a friend."""
    folder = teacher.course.handout("quiz").parent
    seed = seed_of(teacher.work(""))
    samples = {"trial": Sample("trial.csv", ["dose"], 300)}
    return f"dose = {draw_samples(samples, student_id, seed, folder)['trial'].dose.mean()}"


def test_each_is_marked_on_the_sample_that_they_used_and_doubtful_ids_are_held(teacher):
    typed = {"ada": " ADA ", "bo": "b0", "cy": "", "di": "ed", "flo": "us", "gus": "us"}
    for student, typed_id in typed.items():
        work = teacher.work(typed_id, dose=typed_dose(teacher, typed_id), essay=None)
        teacher.hand_in(student, work)
    teacher.hand_in("ed", teacher.work("edd", essay=None))
    friends = [typed_dose(teacher, name) for name in ("ada", "b0", "us")]
    own = float(typed_dose(teacher, "hal").split()[-1])
    copied = max(friends, key=lambda line: abs(float(line.split()[-1]) - own))
    teacher.hand_in(
        "hal", teacher.work("hal", dose=f"dose = {float(copied.split()[-1]):.0f}", essay=None)
    )
    grades = teacher.grade()
    assert {student: outcome(row) for student, row in grades.items()} == {
        **dict.fromkeys(["ada", "bo", "ed"], ("graded", "4", "4")),
        **dict.fromkeys(["cy", "di", "flo", "gus"], ("needs_marking", "4", "")),
        "hal": ("graded", "2", "2"),
    }
    assert "belongs to “ed”" in grades["di"]["note"]
    assert "gus" not in teacher.feedback("flo")

    assert "matches 0 students" in teacher.cli("accept", "quiz", "cy", "nobody").output
    assert teacher.grade()["cy"]["status"] == "needs_marking"
    assert teacher.cli("accept", "quiz", "cy", "FLO").exit_code == 0
    grades = teacher.grade()
    assert [grades[student]["score"] for student in ("cy", "flo", "gus")] == ["4", "4", ""]
    teacher.hand_in("cy", teacher.work("ada", essay=None))
    assert teacher.grade()["cy"]["status"] == "needs_marking"


def test_answers_that_name_different_ids_are_all_marked_on_one_sample(teacher):
    own = float(typed_dose(teacher, "ada").split()[-1])
    other = max("bcdef", key=lambda name: abs(float(typed_dose(teacher, name).split()[-1]) - own))
    dose = f"homework.student_id = {other!r}\n{typed_dose(teacher, other)}"
    pick = "homework.student_id = 'ada'\npick = 'a'"
    teacher.hand_in("ada", teacher.work("ada", dose=dose, pick=pick, essay=None))
    assert outcome(teacher.grade()["ada"]) == ("needs_marking", "2", "")


def test_a_rerun_grades_only_what_changed_and_leaves_nothing_stale(teacher):
    for student in ("ada", "bo", "cy"):
        teacher.hand_in(student, teacher.work(student, pick='pick = "b"', essay=None))
    first = teacher.grade()
    assert (teacher.grade(), teacher.graded.ran) == (first, 0)
    teacher.hand_in("ada", teacher.work("ada", essay=None))
    teacher.hand_in("bo", b"{")
    grades = teacher.grade()
    assert teacher.graded.ran == 1
    assert [row["score"] for row in grades.values()] == ["4", "", "3"]
    assert set(teacher.auto_scores()["bo"].values()) == {None}
    assert len(list((teacher.root / "originals/quiz/bo").iterdir())) == 2

    teacher.edit(KEY, 'ask.RIGHT, "A risk": "prob-is-odds"', '"prob-is-odds", "A risk": ask.RIGHT')
    teacher.edit(MASTER, 'pick = "a"', 'pick = "b"')
    assert [row["score"] for row in teacher.grade().values()] == ["3", "", "4"]
    assert [change.description for change in teacher.graded.changes] == [
        "Fell from 4 to 3: graded again (pick).",
        "Rose from 3 to 4: graded again (pick).",
    ]


@pytest.mark.parametrize("path", [KEY, MASTER])
def test_a_key_that_disagrees_with_the_masters_solution_stops_the_run(teacher, path):
    teacher.hand_in("ada", teacher.work("ada", essay=None))
    before = teacher.grade(), teacher.auto_scores()
    teacher.edit(path, 'trial["dose"]', '(trial["dose"] + 63)')
    result = teacher.cli("grade", "quiz", *["--force"] * (path == MASTER))
    assert (result.exit_code, "dose: the solution gives" in result.output) == (1, True)
    assert not teacher.buttons().autograde("quiz", "ada")["success"]
    assert (teacher.table("grades.csv"), teacher.auto_scores()) == before


def test_marks_by_hand_survive_and_are_queued_again_when_the_text_changes(teacher):
    teacher.hand_in("ada", teacher.work("ada", essay="Fairness.", pick='pick = "b"'))
    assert outcome(teacher.grade()["ada"]) == ("needs_marking", "3", "")
    teacher.mark("ada", "essay", 2, "Say more.")
    teacher.mark("ada", "check_pick", 0.5)
    assert outcome(teacher.grade(force=True)["ada"]) == ("graded", "3.5", "5.5")
    assert "Say more." in teacher.feedback("ada")

    teacher.hand_in("ada", teacher.work("ada", essay="Fairness.", pick='pick = "b"', dose="dose=1"))
    assert teacher.grade()["ada"]["score"] == "3.5"
    teacher.hand_in("ada", teacher.work("ada", essay="Balance.", pick='pick = "b"'))
    for force in (False, True):
        row = teacher.grade(force=force)["ada"]
        assert (row["score"], "Changed since it was given 2" in row["note"]) == ("", True)
    with teacher.gradebook() as book:
        grade = book.find_grade("essay", "quiz", "quiz", "ada")
        assert (grade.manual_score, grade.needs_manual_grade) == (2, True)
        grade.needs_manual_grade = False  # Formgrader's Resolve button
        book.db.commit()
    assert teacher.grade(force=True)["ada"]["score"] == "5.5"


def test_a_question_added_late_is_no_zero_for_those_who_never_saw_it(teacher):
    teacher.hand_in("ada", teacher.work("ada"))
    teacher.grade()
    teacher.mark("ada", "essay", 3)
    teacher.edit(KEY, '"essay"', '"rows": ask.Numeric(len(trial)),\n        "essay"')
    with pytest.raises(CourseError, match=r"(?s)rows is not in the notebook.*oddslab release quiz"):
        teacher.grade()
    teacher.edit(MASTER, "**Task.** Why", NEW_TASK)
    old = teacher.work("di", essay=None)
    old.cells.append(new_code_cell("rows = 300"))
    teacher.hand_in("di", old)
    teacher.release()
    teacher.hand_in("bo", teacher.work("bo", essay=None))
    teacher.hand_in("cy", teacher.work("cy", essay=None, rows=None))
    grades = teacher.grade()
    assert [row["score"] for row in grades.values()] == ["", "5", "4", "5"]
    assert teacher.table("marks.csv")["ada"]["rows"] == ""
    assert "added or changed after" in teacher.feedback("ada")
    assert "Students given 1: 1." in teacher.cli("award", "quiz", "rows", 1).output
    assert [row["score"] for row in teacher.grade().values()] == ["8", "5", "4", "5"]


def test_a_removed_question_takes_its_marks_with_it_and_brings_them_back(teacher):
    teacher.hand_in("ada", teacher.work("ada"))
    teacher.grade()
    teacher.mark("ada", "essay", 2, "Good.")
    texts = {path: (teacher.root / path).read_text(encoding="utf-8") for path in (KEY, MASTER)}
    teacher.edit(KEY, '"essay"', '# "essay"')
    teacher.edit(MASTER, texts[MASTER][texts[MASTER].index("**Task.** Why") :], "")
    teacher.release()
    assert [teacher.grade()["ada"][column] for column in ("score", "max_score")] == ["4", "4"]
    for path, text in texts.items():
        (teacher.root / path).write_text(text, encoding="utf-8")
    teacher.release()
    assert teacher.grade()["ada"]["score"] == "6"
    assert "Good." in teacher.feedback("ada")


def test_new_samples_data_and_options_cost_earlier_students_nothing(teacher):
    def hand_in(student, **answers):
        work = teacher.work(student, dose=typed_dose(teacher, student), essay=None, **answers)
        teacher.hand_in(student, work)
        return work

    hand_in("ada")
    stripped = hand_in("bo")
    del stripped.cells[setup_at(stripped)]
    teacher.hand_in("bo", stripped)
    data = pd.read_csv(teacher.course.handout("quiz").with_name("trial.csv"), na_filter=False)
    data.assign(dose=data.dose + 50).to_csv(teacher.root / "data/trial.csv", index=False)
    teacher.release()
    hand_in("cy")
    teacher.edit(KEY, "rows=300", "rows=200")
    with pytest.raises(CourseError, match="SAMPLES"):
        teacher.grade()
    teacher.edit(KEY, '"The odds": ask.RIGHT, ', "")
    teacher.edit(KEY, '"other-group"', '"other-group", "The odds": ask.RIGHT')
    teacher.edit(MASTER, 'pick = "a"', 'pick = "c"')
    teacher.release()
    teacher.hand_in("di", teacher.work("di", pick='pick = "c"', essay=None))
    grades = teacher.grade()
    assert [row["score"] for row in grades.values()] == ["4", "", "4", "4"]
    assert "which of this homework's samples" in grades["bo"]["note"]


def test_a_given_step_is_put_back_if_deleted_and_not_repeated_if_edited(teacher):
    teacher.edit(MASTER, "import numpy as np", 'import numpy as np\ntrial["dose"] *= 2')
    teacher.edit(KEY, 'trial["dose"].mean()', '2 * trial["dose"].mean()')
    teacher.release()
    for student, source in {"ada": "", "bo": "trial['dose']*=2  # mg\nimport math"}.items():
        work = teacher.work(student, essay=None)
        work.cells[setup_at(work) + 1].source = source
        teacher.hand_in(student, work)
    assert [row["score"] for row in teacher.grade().values()] == ["4", "4"]


def test_another_courses_handout_is_held(teacher):
    work = teacher.work("ada", essay=None)
    setup = work.cells[setup_at(work)]
    setup.source = setup.source.replace(seed_of(work), "0" * 16)
    teacher.hand_in("ada", work)
    row = teacher.grade()["ada"]
    assert (row["status"], "another course's handout" in row["note"]) == ("needs_marking", True)


def test_a_key_that_fails_on_one_sample_is_our_fault(teacher):
    for student in ("ada", "bo"):
        teacher.hand_in(student, teacher.work(student, essay=None))
    unlucky = typed_dose(teacher, "ada").split()[-1]
    teacher.edit(
        KEY, 'trial["dose"].mean()', f"(m := float(trial.dose.mean())) + 0 / (m - {unlucky})"
    )
    grades = teacher.grade()
    assert [outcome(row) for row in grades.values()] == [
        ("needs_marking", "", ""),
        ("graded", "4", "4"),
    ]
    assert "quiz.py, line 10, question 'dose': ZeroDivisionError" in grades["ada"]["note"]
    assert "ZeroDivisionError" not in teacher.feedback("ada")


def test_solutions_are_in_the_feedback_only_on_request_and_no_rubric_before_marking(teacher):
    teacher.hand_in("ada", teacher.work("ada", dose="dose = 1", essay="Fairness."))
    secrets = ["np.mean(trial", "Chance alone", "unmeasured"]
    teacher.grade()
    assert [secret in teacher.feedback("ada") for secret in secrets] == [False, False, False]
    teacher.grade(solutions=True)
    assert [secret in teacher.feedback("ada") for secret in secrets] == [True, True, False]


def test_figures_are_drawn_only_if_the_key_asks(teacher):
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    teacher.hand_in("ada", teacher.work("ada", dose=plot))
    for wanted in (False, True):
        teacher.edit(KEY, "\n\ndef ", f"\nSHOW_FIGURES = {wanted}\n\ndef ")
        teacher.grade()
        assert (b"image/png" in teacher.course.autograded("quiz", "ada").read_bytes()) == wanted


def test_a_late_penalty_applies_only_if_configured_and_once(teacher):
    teacher.hand_in("ada", teacher.work("ada", essay=None))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.write(teacher.inbox / "ada/quiz.ipynb", "demoada_LATE_101_9001_quiz.ipynb")
    download = teacher.root / "submissions.zip"
    download.write_bytes(content.getvalue())
    assert [teacher.grade(download)["101"][column] for column in ("late", "score")] == ["yes", "4"]
    teacher.edit("course.toml", "percent_per_day = 0", "percent_per_day = 10")
    assert "oddslab late quiz 101" in teacher.grade(download)["101"]["note"]
    assert teacher.cli("late", "quiz", "101", "20 hours").exit_code == 0
    for force in (False, True):
        assert teacher.grade(download, force=force)["101"]["score"] == "3.3"
    with teacher.gradebook() as book:
        assert book.find_submission("quiz", "101").late_submission_penalty == pytest.approx(0.7)
    teacher.cli("excuse", "quiz", "101")
    assert teacher.grade(download)["101"]["score"] == "4"


def test_lateness_follows_nbgraders_due_date_and_extensions(teacher):
    teacher.edit("course.toml", "percent_per_day = 0", "percent_per_day = 10")
    teacher.hand_in("ada", teacher.work("ada", essay=None))
    teacher.hand_in("ada", b"2026-03-03 12:00:01 UTC", "quiz/timestamp.txt")
    with teacher.gradebook() as book:
        book.update_or_create_assignment("quiz", duedate=datetime(2026, 3, 2, 12))
    assert teacher.grade()["ada"]["penalty"] == "1.4"
    with teacher.gradebook() as book:
        book.update_or_create_submission("quiz", "ada", extension=timedelta(days=2))
    assert [teacher.grade()["ada"][column] for column in ("late", "score")] == ["no", "4"]


def test_extensions_and_excusals_can_be_set_before_anything_is_handed_in(teacher):
    teacher.edit("course.toml", "percent_per_day = 0", "percent_per_day = 10")
    assert "Nobody is known as “ada” yet" in teacher.cli("excuse", "quiz", "ada").output
    teacher.cli("extend", "all", "BO", "cy", "dee", "--by", "1d")
    teacher.cli("extend", "quiz", "cy", "--by", "2 days 1h")
    assert "not a length of time" in teacher.cli("extend", "quiz", "cy", "--by", "2").output
    with teacher.gradebook() as book:
        book.update_or_create_assignment("quiz", duedate=datetime(2026, 3, 2, 12))
    for student in ("ada", "bo", "cy", "di"):
        teacher.hand_in(student, teacher.work(student, essay=None))
        teacher.hand_in(student, b"2026-03-04 12:30:00 UTC", "quiz/timestamp.txt")
    assert [row["penalty"] for row in teacher.grade().values()] == ["", "1.4", "", "2.1"]
    assert ["extended deadline" in teacher.feedback(s) for s in ("bo", "di")] == [True, False]
    assert "match no one student: “dee”" in teacher.graded.warnings[0]


def test_a_bad_question_can_be_awarded_to_everyone(teacher):
    for student, pick in {"ada": "a", "bo": "b", "cy": "c"}.items():
        teacher.hand_in(student, teacher.work(student, pick=f"pick = {pick!r}", essay=None))
    teacher.grade()
    teacher.mark("cy", "check_pick", 0.5)
    assert "given 1: 0." in teacher.cli("award", "quiz", "pick", 1).output
    assert "given 1: 1." in teacher.cli("award", "quiz", "pick", 1, "--everyone").output
    assert [row["score"] for row in teacher.grade().values()] == ["4", "4", "3.5"]
    assert "A marker changed this mark" in teacher.feedback("bo")
    for student, pick in {"bo": "c", "cy": "b"}.items():
        teacher.hand_in(student, teacher.work(student, pick=f"pick = {pick!r}", essay=None))
    assert [row["score"] for row in teacher.grade().values()] == ["4", "", ""]
    teacher.cli("award", "quiz", "pick", 1, "--everyone")
    assert [row["score"] for row in teacher.grade().values()] == ["4", "4", ""]


def test_a_solution_that_is_corrected_without_a_release_is_the_one_that_students_see(teacher):
    for path in (KEY, MASTER):
        teacher.edit(path, 'trial["dose"]', 'trial["dose"].cumsum()')
    teacher.hand_in("ada", teacher.work("ada"))
    teacher.grade(solutions=True)
    assert "cumsum" in teacher.feedback("ada")


def test_a_copied_essay_is_shown_side_by_side_and_costs_nothing(teacher):
    essay = (
        "If a docter picks who gets the <b>drug</b>, she may well pick the strongest patients, and "
        "then they recover more whatever the tablets do. A coin knows nothing about anybody, so "
        "both arms start out much the same, even in ways that we never thought to measure."
    )
    for student, text in {"ada": essay, "bo": essay.upper(), "cy": "It is fair."}.items():
        teacher.hand_in(student, teacher.work(student, essay=text))
    assert [row["auto_score"] for row in teacher.grade().values()] == ["4"] * 3
    assert "like a classmate's than is usual: 2." in teacher.graded.warnings[0]
    page = BeautifulSoup((teacher.graded.folder / "copying.html").read_bytes(), "html.parser")
    assert [pre.text for pre in page.select("pre")] == [essay, essay.upper()]
    assert "classmate" not in teacher.feedback("ada")
