"""Which of an answer's marks stands."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddslab.grading.marking.history import BookRow, History
from oddslab.grading.marking.saved import GivenMark, Line
from oddslab.grading.store.editions import Item
from oddslab.grading.store.entries import Entry, Mark
from oddslab.grading.store.gradings import Answer, Grading

ESSAY = Item("essay", 1, "essay", 3, "Why?", by_hand=True)
GRADING = Grading(answers={"essay": Answer("Because.", None, "now")})


def mark(marker, at, points, comment="", *, answer="now", over=(), ticks=()):
    lines = tuple(Line(f"Line {n}", 1, earned) for n, earned in enumerate(ticks))
    return GivenMark("ada", "essay", answer, marker, at, points, lines, comment, tuple(over))


def outcome(history):
    return history.row(ESSAY, "now"), history.dispute(ESSAY, "now")


def edited(history, points, comment="", *, queued=False):
    """As the next run finds it, after someone has typed in Formgrader."""
    entry = Entry(marks={"essay": Mark(manual=points, queued=queued)}, comments={"essay": comment})
    return history.with_edits("ada", ESSAY, GRADING, entry)


@st.composite
def markings(draw):
    """Three markers' marks, each with the places of those that its marker made or was shown."""
    marks, known = [], []
    for at in range(draw(st.integers(1, 6))):
        marker = draw(st.sampled_from(["Ann", "Bo", "Cy"]))
        shown = {n for n in range(at) if marks[n].marker == marker or draw(st.booleans())}
        clock = at + {"Ann": 0, "Bo": 1000, "Cy": 50}[marker]
        over = [(marks[n].marker, marks[n].at) for n in sorted(shown)]
        comment = draw(st.sampled_from(["", "Good.", "Say why."]))
        marks.append(mark(marker, clock, draw(st.integers(0, 3)), comment, over=over))
        known.append(shown)
    return marks, known


@given(markings(), st.randoms())
def test_marks_merge_alike_in_any_order_and_none_gives_way_unseen(marking, chance):
    marks, known = marking
    history = History()
    for each in chance.sample(marks * 2, 2 * len(marks)):
        history = history.adding([each])
    assert history == History().adding(marks)

    unseen = [each for n, each in enumerate(marks) if not any(n in shown for shown in known)]
    row, dispute = outcome(history)
    if len({each.points for each in unseen}) == 1:
        assert (row.points, dispute) == (unseen[0].points, "")
        assert all(each.comment in row.comment for each in unseen)
    else:
        assert row == BookRow()
        assert all(f"{each.marker} gave {each.points}" in dispute for each in unseen)


@pytest.mark.parametrize(
    ("marks", "points", "dispute"),
    [
        ([mark("Ann", 1, 1), mark("ann", 2, 3)], 3, ""),
        ([mark("Ann", 1, 1), mark("Ann", 2, None)], None, ""),
        ([mark("Ann", 1, 1), mark("Bo", 2, None, "Look again.")], 1, ""),
        (
            [mark("Ann", 1, 1), mark("Bo", 2, 3, over=[("Ann", 1)]), mark("Ann", 3, 2)],
            None,
            "clash",
        ),
        ([mark("Ann", 1, 1, ticks=(1, 0, 0)), mark("Bo", 1, 1, ticks=(0, 1, 0))], None, "lines"),
        ([mark("Ann", 1, 2, answer="before")], None, "changed since Ann gave 2"),
        ([mark("Ann", 1, 2, answer="before"), mark("Bo", 2, 2)], None, "changed since"),
        ([mark("Ann", 1, 2, ticks=(1, 1))], None, "now worth 3"),
        ([mark("Ann", 1, 4)], None, "now worth 3"),
    ],
)
def test_what_stands(marks, points, dispute):
    row, found = outcome(History().adding(marks))
    assert (row.points, bool(found), dispute in found) == (points, bool(dispute), True)


def test_formgrader_overrules_a_mark_that_it_showed_and_clashes_with_one_that_it_did_not():
    first = mark("Ann", 1, 1, ticks=(1, 0, 0))
    entered = History((first,), (BookRow(1, "", "now"),))
    assert edited(entered, 1) == entered
    assert len(edited(entered, 1, "Neat.").lines("now", 1)) == 3
    overruled = edited(entered, 2)
    assert (outcome(overruled), overruled.lines("now", 2)) == ((BookRow(2, "", "now"), ""), ())
    row, dispute = outcome(overruled.adding([mark("Ann", 2, 3)]))
    assert (row.points, dispute) == (2, "The marks clash: Formgrader gave 2 and Ann gave 3.")


def test_in_formgrader_a_mark_settles_a_clash_and_a_comment_does_not():
    clash = History((mark("Ann", 1, 1), mark("Bo", 1, 2)), is_queued=True)
    assert "clash" in outcome(edited(clash, None, "Hm.", queued=True))[1]
    assert outcome(edited(clash, 2)) == (BookRow(2, "", "now"), "")


@pytest.mark.parametrize("held", [1, None])
def test_a_run_that_was_killed_around_its_commit_settles_nothing(held):
    clash = History((mark("Ann", 1, 1), mark("Bo", 1, 2)), (BookRow(1, "", "now"), BookRow()))
    assert edited(clash, held).marks == clash.marks
