"""The judge, given the outputs that a run might have. No notebook is run."""

from pathlib import Path

import pytest

from oddslab.authoring.handouts import build_homework
from oddslab.authoring.tasks import clear_solutions
from oddslab.grading.course import Course
from oddslab.grading.intake import Cell, Notebook
from oddslab.grading.judging.grader import Grader
from oddslab.grading.runner import SKIPPED, TIMED_OUT
from oddslab.grading.store.editions import Edition
from oddslab.tutor.handout import ANSWER_MIME, grade_id
from oddslab.tutor.keys import load_key

MASTER = '# Sums\n\n```python\nstudent_id = ""\n```\n' + "".join(
    f'\n**Task.** What?\n\n```python task="{name}"\n'
    f"### BEGIN SOLUTION\n{name} = 1\n### END SOLUTION\n```\n"
    for name in ("first", "second")
)
KEY = """from oddslab.tutor import kinds as ask
SAMPLES = {"adults": ask.Sample("nhanes_adults", ["age"], rows=10)}
def questions(adults):
    return {"first": ask.Numeric(1.5), "second": ask.Numeric(42.5)}
"""
SKIP = {
    "output_type": "error",
    "ename": SKIPPED,
    "evalue": '`table.to_csv("out/x.csv")` failed with OSError: no such folder',
}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), "salt")
    for path, text in {course.master("sums"): MASTER, course.key("sums"): KEY}.items():
        path.parent.mkdir()
        path.write_text(text)
    source = build_homework(course.master("sums"), load_key(course.key("sums")), "0" * 16)
    return Grader(course, "sums", [Edition(1, clear_solutions(source).cells, Path("nowhere"))])


def report(name, value, student_id="ada"):
    said = {"problem": value} if isinstance(value, str) else {"answer": [value]}
    return {"student_id": student_id, "name": name} | ({} if value is None else said)


def judge(grader, rerun, saved=None, shown=None, code=None, worked=None):
    """`rerun` and `saved` are each question's values, and `shown` has any cell's other outputs."""
    code = {name: f"{name} = work(it, out)" for name in ("first", "second")} | (code or {})
    cells = [
        Cell(cell.cell_type, code.get(grade_id(cell)) or cell.source, grade_id(cell), worked=worked)
        for cell in grader.current.cells
    ]
    reports = {name: report(name, value) for name, value in (saved or {}).items()}
    repaired = grader.repair(Notebook(tuple(cells), reports))
    shown = (shown or {}) | {
        f"check_{name}": [{"output_type": "display_data", "data": {ANSWER_MIME: report(name, v)}}]
        for name, v in rerun.items()
    }
    return grader.judge(repaired, [shown.get(cell.grade_id, []) for cell in repaired.cells])


def doubted(grading):
    return [name for name, answer in grading.answers.items() if answer.doubt]


def test_marks_come_from_the_rerun_alone(grader):
    grading = judge(grader, {"first": 1.5, "second": 7}, saved={"first": 9, "second": 42.5})
    assert [answer.credit for answer in grading.answers.values()] == [1, 0]
    assert (grading.typed_id, grading.answers["second"].right) == ("ada", "42.5")


def test_a_saved_answer_that_was_right_is_held_with_both_values_and_the_line(grader):
    answer = judge(grader, {"first": 1.5, "second": 7}, saved={"second": 42.5}).answers["second"]
    assert (answer.text, answer.doubt.saved, answer.doubt.saved_credit) == ("7", "42.5", 1)
    assert "second = work(it, out)" in answer.doubt.cause


@pytest.mark.parametrize(
    ("warning", "saved", "is_held"),
    [
        ("FutureWarning", {"second": 42.5}, True),
        ("FutureWarning", {}, False),
        ("ChainedAssignmentError", {"second": 42.5}, True),
        ("ChainedAssignmentError", {}, True),
        ("ChainedAssignmentError", {"second": 7}, False),
    ],
)
def test_a_warning_points_to_the_line_and_a_lost_assignment_is_a_skip(
    grader, warning, saved, is_held
):
    text = f"<cell>:2: {warning}: A value is set\non a copy.\n\n  t['p'][0] = 1\n"
    shown = {"first": [{"output_type": "stream", "name": "stderr", "text": text}]}
    doubt = judge(grader, {"first": 1.5, "second": 7}, saved, shown).answers["second"].doubt
    assert (doubt and doubt.cause) == (f"`t['p'][0] = 1` gave a {warning}" if is_held else None)


@pytest.mark.parametrize(
    ("rerun", "saved", "skipped_in", "expected"),
    [
        ({"first": 1.5, "second": 42.5}, {}, "first", []),
        ({"first": 3, "second": 7}, {}, "first", ["first", "second"]),
        ({"first": 3, "second": None}, {}, "second", ["second"]),
        ({"first": 3, "second": 7}, {"first": 3, "second": 8}, "first", ["second"]),
        ({"first": "NaN", "second": "NaN"}, {"first": "NaN"}, "first", ["second"]),
        ({"first": 3, "second": 7}, {"first": 4, "second": 8}, None, []),
    ],
)
def test_marks_lost_after_a_skip_are_held_unless_their_computer_agreed(
    grader, rerun, saved, skipped_in, expected
):
    grading = judge(grader, rerun, saved, {skipped_in: [SKIP]})
    assert doubted(grading) == expected
    assert all("out/x.csv" in grading.answers[name].doubt.cause for name in expected)


def test_a_question_that_was_never_attempted_is_not_held(grader):
    rerun, stub = {"first": 1.5, "second": None}, {"second": "second = ..."}
    assert doubted(judge(grader, rerun, shown={"first": [SKIP]}, code=stub)) == []


def test_a_cell_that_ran_out_of_time_is_held_only_if_it_had_finished_for_them(grader):
    shown = {"second": [{"output_type": "error", "ename": TIMED_OUT, "evalue": "Still running."}]}
    rerun = {"first": 1.5, "second": None}
    lost = judge(grader, rerun, shown=shown)
    assert (doubted(lost), lost.answers["second"].message) == ([], "Still running.")
    assert doubted(judge(grader, rerun, {"second": 42.5}, shown)) == ["second"]


def test_data_that_could_not_be_drawn_is_no_zero(grader):
    shown = {"setup": [{"output_type": "error", "ename": "MemoryError", "evalue": ""}]}
    grading = judge(grader, {}, shown=shown)
    assert [answer.credit for answer in grading.answers.values()] == [None, None]
    assert "MemoryError" in grading.notes[0]


@pytest.mark.parametrize(
    ("error", "worked", "is_held"),
    [
        ("NameError: name 'helper' is not defined", True, True),
        ("NameError: name 'helper' is not defined", None, False),
        (f"{TIMED_OUT}: Still running.", True, True),
        ("KeyError: 1", None, True),
        ("KeyError: 1", False, False),
        ("KeyError: 'Age'", None, False),
    ],
)
def test_an_error_is_held_if_its_cell_worked_for_them_or_older_libraries_allow_it(
    grader, error, worked, is_held
):
    name, _, value = error.partition(": ")
    shown = {"second": [{"output_type": "error", "ename": name, "evalue": value}]}
    grading = judge(grader, {"first": 1.5, "second": None}, shown=shown, worked=worked)
    assert doubted(grading) == ["second"] * is_held


@pytest.mark.parametrize(
    "line", ['if os.path.exists("t.csv"):', "except ImportError:", "files = glob.glob('*')"]
)
def test_marks_lost_by_code_that_looks_at_their_computer_are_held(grader, line):
    rerun, code = {"first": 1.5, "second": 7}, {"second": f"{line}\nsecond = 7"}
    assert line in judge(grader, rerun, code=code).answers["second"].doubt.cause
    assert doubted(judge(grader, rerun, saved=rerun, code=code)) == []


@pytest.mark.parametrize(
    ("line", "is_held"),
    [
        ('odds = rows.groupby(["arm"]).apply(odds_in)', True),
        ("dose[dose > 9] = 9", True),
        ("dose.loc[0] += 1", True),
        ("dose /= 10", True),
        ("dose.fillna(0, inplace=True)", True),
        ('odds = rows.groupby("arm")["cured"].apply(odds_in)', False),
        ("dose = dose / 10", False),
        ("high = dose[0] == 9", False),
        ('rows["dose"] = 9', False),
    ],
)
def test_marks_lost_by_code_whose_meaning_changed_in_pandas_3_are_held(grader, line, is_held):
    code = {"first": 'dose = rows["dose"]\nfirst = 1.5', "second": f"{line}\nsecond = 7"}
    rerun = {"first": 1.5, "second": 7}
    doubt = judge(grader, rerun, code=code).answers["second"].doubt
    assert bool(doubt and line in doubt.cause) == is_held
    assert doubted(judge(grader, rerun, saved=rerun, code=code)) == []
