"""A homework that the instructor corrects after students have it, and what must not go out."""

import json
import shutil

import pytest

KEY, MASTER = "keys/quiz.py", "masters/quiz.md"


def ask_for_the_largest(teacher):
    teacher.edit(MASTER, 'np.mean(trial["dose"])', 'np.max(trial["dose"])')
    teacher.edit(KEY, '["dose"].mean()', '["dose"].max()')


def test_an_answer_waits_if_its_question_had_other_words_and_another_right_answer(teacher):
    teacher.hand_in("ada", teacher.work("ada", risk="risk = 0.99", essay=None))
    teacher.edit(MASTER, "risk of a cure", "chance of a cure")
    teacher.edit(MASTER, "mean dose", "largest dose")
    ask_for_the_largest(teacher)
    teacher.release()
    assert teacher.grade()["ada"]["note"] == "Not marked automatically: dose."
    marks = teacher.table("marks.csv")["ada"]
    assert (marks["risk"], marks["dose"]) == ("0", "")


def test_in_a_handout_whose_answers_were_not_kept_only_other_numbers_show_that(teacher):
    teacher.hand_in("ada", teacher.work("ada", risk="risk = 0.99", essay=None))
    (teacher.course.records("quiz") / "editions/1/right-answers.json").unlink()
    teacher.edit(MASTER, "risk of a cure", "chance of a cure")
    teacher.edit(MASTER, "mean dose", "100th percentile of the dose")
    ask_for_the_largest(teacher)
    teacher.release()
    assert teacher.grade()["ada"]["note"] == "Not marked automatically: dose."


def test_collected_work_that_is_still_to_be_graded_leaves_no_total(teacher):
    teacher.hand_in("ada", teacher.work("ada", essay=None))
    teacher.grade()
    teacher.course.submitted("quiz", "ada").write_text(json.dumps(teacher.work("ada")))
    assert "still to be graded" in teacher.cli("totals").output


def test_a_table_that_is_renamed_costs_earlier_students_nothing(teacher):
    teacher.hand_in("ada", teacher.work("ada", essay=None))
    for path in (teacher.root / KEY, teacher.root / MASTER):
        path.write_text(
            path.read_text().replace("trial", "people").replace("people.csv", "trial.csv")
        )
    teacher.release()
    assert teacher.grade()["ada"]["score"] == "4"


def test_an_award_does_not_cap_an_answer_that_a_corrected_key_finds_right(teacher):
    largest = 'dose = trial["dose"].max()'
    teacher.hand_in("ada", teacher.work("ada", dose=largest, essay=None))
    teacher.grade()
    teacher.cli("award", "quiz", "dose", 1, "--everyone")
    ask_for_the_largest(teacher)
    assert "automatic mark has risen since it was given 1" in teacher.grade()["ada"]["note"]
    teacher.cli("award", "quiz", "dose", 1, "--everyone")
    assert teacher.grade()["ada"]["score"] == "4"


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        (MASTER, "release/quiz/notes.md"),
        ("source/quiz/quiz.ipynb", "release/quiz/quiz-Copy1.ipynb"),
        ("release/quiz/quiz.ipynb", "release/quiz/my answers.ipynb"),
        ("data/trial.csv", "source/quiz/Quiz_solutions.pdf"),
    ],
)
def test_solutions_that_were_left_beside_the_notebook_stop_a_release(teacher, original, copy):
    shutil.copy(teacher.root / original, teacher.root / copy)
    assert f"{copy.split('/')[-1]} there may hold answers" in teacher.cli("release", "quiz").output


def test_a_picture_that_was_pasted_into_a_solution_stays_out_of_the_handout(teacher):
    source = teacher.course.source("quiz")
    notebook = json.loads(source.read_text())
    [essay] = [cell for cell in notebook["cells"] if "Chance alone" in "".join(cell["source"])]
    essay["source"] = "".join(essay["source"]).replace("Chance", "![](attachment:a.png) Chance")
    essay["attachments"] = {"a.png": {"image/png": "c2VjcmV0"}}
    source.write_text(json.dumps(notebook))
    teacher.release()
    assert "c2VjcmV0" in source.read_text()
    assert "c2VjcmV0" not in teacher.course.handout("quiz").read_text()


def test_lost_settings_are_not_replaced_by_a_new_salt(teacher):
    (teacher.root / "course.toml").unlink()
    assert "Restore that from a backup" in teacher.cli("init", ".").output
    assert not (teacher.root / "course.toml").exists()


def test_work_that_is_no_notebook_can_be_marked_by_hand_on_the_blank_handout(teacher):
    teacher.hand_in("ada", b"%PDF", "quiz.pdf")
    teacher.grade()
    assert "grade the blank handout" in teacher.cli("accept", "quiz", "ada").output
    shutil.rmtree(teacher.inbox)
    teacher.hand_in("ada", teacher.course.handout("quiz").read_bytes())
    teacher.grade()
    teacher.mark("ada", "essay", 2)
    teacher.cli("accept", "quiz", "ada")
    assert teacher.grade()["ada"]["score"] == "2"
