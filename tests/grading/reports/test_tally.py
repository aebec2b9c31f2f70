"""From gradings, marks by hand and decisions to each student's total. No notebook is run."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from oddslab.grading.course import LatePolicy
from oddslab.grading.intake import Submission
from oddslab.grading.reports.changes import Reported, find_changes
from oddslab.grading.reports.holds import command
from oddslab.grading.reports.tally import Tally
from oddslab.grading.store import gradings
from oddslab.grading.store.decisions import (
    Acceptance,
    Decision,
    Decisions,
    Extension,
    GivenLateness,
)
from oddslab.grading.store.editions import Item
from oddslab.grading.store.entries import Entry, Mark
from oddslab.grading.store.gradings import Answer, Doubt, Grading
from oddslab.grading.store.students import Student

ITEMS = {
    "odds": Item("odds", 1, "check_odds", 8, "The odds?", by_hand=False),
    "essay": Item("essay", 2, "essay", 12, "Why?", by_hand=True),
}
RIGHT, WRONG = Answer("1.5", 1, outcome="right"), Answer("3", 0, outcome="other")
DOUBTED = replace(WRONG, doubt=Doubt("`x.to_csv(y)` failed", "1.5", 1))
DAY, HOUR = timedelta(days=1), timedelta(hours=1)


def result(odds=RIGHT, essay=12, *, name="ada", marks=None, decisions=None, term=None, **fields):
    """One student's, with 10% off for each day late, up to half."""
    student = Student(name, work=Submission(name, digest="file"), **fields.pop("student", {}))
    answers = {"odds": odds, "essay": fields.get("written", Answer("Because.", None))}
    grading = Grading(fields.pop("work", "file"), typed_id=name.lower(), answers=answers)
    entry = Entry(marks={"essay": Mark(manual=essay)} | (marks or {}))
    others = fields.get("others", {})
    rules = (
        Decisions(**decisions or {}),
        Decisions(**term or {}),
        LatePolicy(10, 50),
        fields.get("due"),
    )
    tally = Tally("hw1", ITEMS, [student], {name: grading}, {name: entry} | others, *rules)
    return tally.results[name]


marks = st.none() | st.sampled_from([0, 0.5, 2, 8])


@given(st.sampled_from([RIGHT, WRONG, DOUBTED]), marks, marks, st.integers(0, 200))
def test_a_score_is_known_only_when_every_mark_is_and_then_adds_up(answer, overruled, essay, hours):
    late = {"late": hours > 0, "late_by": (hours * HOUR,) * 2}
    found = result(answer, essay, marks={"check_odds": Mark(manual=overruled)}, student=late)
    odds = overruled if overruled is not None else None if answer.doubt else 8 * answer.credit
    if None in (odds, essay):
        assert (found.status, found.score) == ("needs_marking", None)
    else:
        days = -(-hours // 24)
        assert found.score == pytest.approx(max(odds + essay - min(2 * days, 10), 0))
        assert found.auto_score == odds


def test_an_automatic_mark_comes_from_the_grading_and_not_from_its_copy_in_the_gradebook():
    assert result(WRONG, marks={"check_odds": Mark(auto=8)}).score == 12


def test_a_grading_of_other_work_gives_no_mark():
    found = result(work="an earlier file")
    assert (found.status, found.auto_score) == ("not_graded", None)
    assert "still to be graded" in found.problem


def test_a_doubtful_answer_holds_the_result_until_a_person_decides():
    held = result(DOUBTED)
    assert (held.score, held.auto_score) == (None, 0)
    assert all(
        part in held.holds[0] for part in ("“3”", "“1.5”, which would earn 8", "x.to_csv(y)")
    )
    assert result(DOUBTED, marks={"check_odds": Mark(manual=8)}).score == 20
    for work, score in {"file": 12, "an earlier file": None}.items():
        accepted = {"accepted": {"ada": Acceptance(None, (), work)}}
        assert result(DOUBTED, decisions=accepted).score == score


def test_the_command_to_accept_can_be_pasted():
    note = result(DOUBTED, name="José Núñez; rm").notes[-1]
    assert note == "To let it stand: oddslab accept hw1 'José Núñez; rm'"


@pytest.mark.parametrize(
    ("late_by", "earned", "penalty"),
    [(24 * HOUR, 12, 2), (25 * HOUR, 12, 4), (500 * HOUR, 12, 10), (500 * HOUR, 3, 3)],
)
def test_ten_percent_a_day_up_to_half_and_never_below_zero(late_by, earned, penalty):
    assert (
        result(WRONG, earned, student={"late": True, "late_by": (late_by,) * 2}).penalty == penalty
    )


@pytest.mark.parametrize("late", [False, None])
def test_work_that_is_not_known_to_be_late_costs_nothing(late):
    assert result(student={"late": late}).score == 20


@pytest.mark.parametrize("late_by", [None, (DAY, DAY + HOUR)])
def test_no_penalty_rests_on_a_guess(late_by):
    student = {"late": True, "late_by": late_by}
    held = result(student=student)
    assert (held.score, held.penalty) == (None, 0)
    assert "oddslab late hw1 ada" in held.holds[0]
    for work, score in {"file": 16, "an earlier file": None}.items():
        told = {"late": {"ada": GivenLateness(25 * HOUR, work)}}
        assert result(student=student, decisions=told).score == score
    assert result(student=student, decisions={"excused": {"ADA": Decision()}}).score == 20


def test_a_vague_lateness_is_enough_if_the_penalty_is_the_same_throughout():
    assert result(student={"late": True, "late_by": (26 * HOUR, 27 * HOUR)}).score == 16


def test_extensions_move_the_due_date_and_a_homeworks_own_comes_first():
    student = {"submitted_at": datetime(2026, 3, 5, 11, tzinfo=UTC), "ids": {"ada@example.edu"}}
    late = {"student": student, "due": datetime(2026, 3, 2, 12)}
    term = {"extended": {"Ada@Example.edu": Extension(2 * DAY)}}
    assert result(**late).penalty == 6
    assert result(**late, term=term).penalty == 2
    found = result(**late, term=term, decisions={"extended": {"ada": Extension(3 * DAY)}})
    assert (found.penalty, found.student.late) == (0, False)
    taken_back = {"extended": {"ada": Extension(timedelta())}}
    assert result(**late, term=term, decisions=taken_back).penalty == 2


def test_a_mark_by_hand_that_is_above_the_new_points_is_marked_again():
    found = result(essay=13)
    assert found.score is None
    assert found.remarks == ("It was given 13, but is worth 12. Mark it again: essay.",)


def test_a_mark_by_hand_is_queued_again_only_if_its_answer_changed():
    def grading(work, digest):
        return Grading(work, answers={"essay": Answer("", None, digest)})

    def outdated_marks(*arguments):
        return gradings.outdated_marks(*arguments, {"essay": 12})

    marked, first = {"essay": Mark(manual=2)}, grading("one", "a")
    assert outdated_marks(first, grading("two", "a"), marked) == {}
    assert outdated_marks(first, grading("one", "read otherwise"), marked) == {}
    outdated = outdated_marks(first, grading("two", "b"), marked)
    assert outdated == {"essay": ("a", 2)}
    second = replace(grading("two", "b"), outdated=outdated)
    assert outdated_marks(second, grading("three", "c"), marked) == outdated
    assert outdated_marks(second, grading("one", "a"), marked) == {}
    assert (
        outdated_marks(second, grading("two", "b"), {"essay": Mark(manual=2, queued=False)}) == {}
    )


@pytest.mark.parametrize(
    ("work", "before", "now", "expected"),
    [
        ("file", {"odds": 8}, result(), None),
        ("other", {"odds": 0, "essay": 12}, result(), "Rose from 12 to 20: new work (odds)."),
        (
            "file",
            {"odds": 8, "essay": 12},
            result(essay=9),
            "Fell from 20 to 17: changed by a marker",
        ),
        (
            "file",
            {"odds": 0},
            result(replace(RIGHT, follows="x"), None),
            "8 so far: followed through",
        ),
        ("file", {"odds": 0, "essay": 12}, result(DOUBTED), "now held (odds)"),
    ],
)
def test_each_change_since_the_last_run_has_its_reason(work, before, now, expected):
    changes = find_changes({"ada": Reported(work, before, 0)}, [now])
    assert [expected in change.description for change in changes] == [True] * bool(expected)


def test_an_id_that_starts_with_a_dash_is_not_pasted_as_an_option():
    assert command("accept", "hw1", "ada") == "oddslab accept hw1 ada"
    assert command("accept", "hw1", "-ada") == "oddslab accept hw1 -- -ada"


@pytest.mark.parametrize(
    ("before", "by_hand", "now", "is_queued"),
    [(0, 4, 1, True), (None, 4, 1, True), (0, 4, 0.5, False), (0, 8, 1, False), (1, 4, 1, False)],
)
def test_a_mark_by_hand_is_queued_again_if_the_key_overtakes_it(before, by_hand, now, is_queued):
    before, now = (Grading("file", "key", answers={"odds": Answer("", c)}) for c in (before, now))
    found = gradings.outdated_marks(before, now, {"odds": Mark(manual=by_hand)}, {"odds": 8})
    assert ("odds" in found) == is_queued


def test_a_blank_written_answer_is_held_while_it_may_be_in_another_file():
    beside = {"written": Answer("", 0), "student": {"documents": ("Q2.docx",)}}
    held = result(essay=None, **beside)
    assert (held.score, "Q2.docx" in held.holds[0]) == (None, True)
    assert result(essay=5, **beside).score == 13
    assert result(essay=None, written=Answer("", 0)).score == 8


def test_marks_given_under_another_id_are_shown_and_any_change_is_reported():
    others = {"101": Entry(marks={"essay": Mark(manual=9)})}
    found = result(WRONG, None, student={"replaces": ("101",)}, others=others)
    assert found.notes == ("As “101”, they were given 9 for essay by hand.",)
    [change] = find_changes({"101": Reported("other", {"odds": 8}, 0)}, [found])
    assert change.description == "Fell from 8 to 0 so far: new work (odds)."
