"""Answers to hw1 that work on the student's computer, and not on the grader's."""

import pytest

from oddslab.grading.judging.grader import Grader
from oddslab.tutor.handout import ANSWER_MIME, grade_id

RISKS = 'risks = adults.groupby("obese")["arthritis"].mean()\n'
RATIO = "\narthritis_or = risks[1] / risks[0]"
# Each with the line that the instructor must be shown.
CASES = {
    "loop": (
        f'{RISKS}for group in (0, 1):\n    risks.to_csv("output/x.csv")\n'
        f"    risks[group] /= 1 - risks[group]{RATIO}",
        'risks.to_csv("output/x.csv")',
    ),
    "package": (f"{RISKS}from epitools import to_odds\nrisks = to_odds(risks){RATIO}", "epitools"),
    "function": (
        f'{RISKS}def ratio(odds):\n    risks.plot().figure.savefig("figures/x.png")\n'
        "    return odds[1] / odds[0]\narthritis_or = ratio(risks / (1 - risks))",
        'savefig("figures/x.png")',
    ),
    # pandas 2 takes these by position.
    "position": (
        f"{RISKS}odds = (risks / (1 - risks)).rename(str)\narthritis_or = odds[1] / odds[0]",
        "`arthritis_or = odds[1] / odds[0]` failed with `KeyError: 1`",
    ),
    # It stands for any library that behaves otherwise in their version, and raises no error.
    "version": (
        f'{RISKS}if pd.__version__ == "theirs":\n    risks = risks / (1 - risks){RATIO}',
        "arthritis_or = risks[1] / risks[0]",
    ),
}


@pytest.fixture(scope="module")
def teacher(new_teacher):
    teacher = new_teacher("hw1")
    for name, (code, _) in CASES.items():
        teacher.hand_in(name, teacher.work(name, arthritis_or=code, leaflet=None))
    # What Jupyter saved when the last of them ran it: the odds ratio, from their counts.
    adults = Grader(teacher.course, "hw1").current.data_for("version")["adults"]
    (d, c), (b, a) = adults.groupby(["obese", "arthritis"]).size().unstack().to_numpy()
    teacher.odds_ratio = float(a * d / (b * c))
    report = {"student_id": "version", "name": "arthritis_or", "answer": [teacher.odds_ratio]}
    work = teacher.work("version", arthritis_or=CASES["version"][0], leaflet=None)
    check = next(cell for cell in work.cells if grade_id(cell) == "check_arthritis_or")
    check.outputs = [{"output_type": "display_data", "data": {ANSWER_MIME: report}, "metadata": {}}]
    teacher.hand_in("version", work)
    teacher.grades = teacher.grade()
    return teacher


@pytest.mark.parametrize("name", CASES)
def test_the_result_is_held_with_the_line_and_the_student_is_blamed_for_nothing(teacher, name):
    row = teacher.grades[name]
    assert (row["status"], row["score"]) == ("needs_marking", "")
    assert row["note"].startswith("arthritis_or may have worked on their computer.")
    assert CASES[name][1] in row["note"]
    assert "may have worked on your computer" in teacher.feedback(name)
    assert "compared risks" not in teacher.feedback(name)


def test_a_saved_answer_earns_its_marks_only_on_the_instructors_word(teacher):
    assert f"“{teacher.odds_ratio:.6g}”, which would earn 2" in teacher.grades["version"]["note"]
    assert teacher.auto_scores()["version"]["check_arthritis_or"] == 0
    teacher.cli("accept", "hw1", "version", "--saved")
    teacher.cli("accept", "hw1", "loop")
    grades = teacher.grade()
    statuses = [grades[name]["status"] for name in CASES]
    assert statuses == ["graded", *["needs_marking"] * 3, "graded"]
    marks = teacher.table("marks.csv")
    assert [marks[name]["arthritis_or"] for name in CASES] == ["0", "", "", "", "2"]
