"""Enter the marks that markers have saved in nbgrader's gradebook."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from oddslab.grading.course import Course
from oddslab.grading.intake import quoted
from oddslab.grading.marking.history import Histories, History, write_histories
from oddslab.grading.marking.saved import GivenMark, read_saved
from oddslab.grading.reports.render import count
from oddslab.grading.reports.tally import Tally
from oddslab.grading.store.gradebook import Book


def enter_saved_marks(
    course: Course, tally: Tally, book: Book
) -> tuple[Tally, list[str], list[str]]:
    """Read the files in results/NAME/, and enter each mark that stands.

    Returns the tally with those marks, warnings, and notes.
    """
    files, warnings = read_saved(course, tally.homework)
    histories: Histories = defaultdict(dict, {s: dict(own) for s, own in tally.histories.items()})
    by_hand = [item for item in tally.items.values() if item.by_hand]
    # Edits in Formgrader come first, since whoever made them had not seen today's files.
    for student in tally.graded:
        for item in by_hand:
            if (edited := tally.history(student, item)).marks:
                histories[student][item.name] = edited
    notes = list(_add(files, histories))
    warnings += _strays(files, tally)

    changed = []
    for student, grading in tally.graded.items():
        for item in by_hand:
            if history := histories.get(student, {}).get(item.name):
                answer, [before] = grading.answers[item.name].digest, history.rows
                row = history.row(item, answer) if history.is_from_page else before
                is_queued = history.is_from_page and bool(history.dispute(item, answer))
                if (row, is_queued) != (before, history.is_queued):
                    changed.append((student, item.name, row, is_queued))
                    histories[student][item.name] = replace(history, rows=(before, row))
    # Written on both sides of the commit, so that a killed run's marks aren't taken for edits.
    if histories != tally.histories:
        write_histories(course, tally.homework, histories)
    for student, name, row, is_queued in changed:
        book.set_by_hand(student, name, row.points, row.comment, is_queued=is_queued)
        histories[student][name] = History(histories[student][name].marks, (row,), is_queued)
    if changed:
        book.commit()
        write_histories(course, tally.homework, histories)
    entries = book.entries() if changed else tally.entries
    return dataclasses.replace(tally, entries=entries, histories=dict(histories)), warnings, notes


def _add(files: Mapping[str, Sequence[GivenMark]], histories: Histories) -> Iterator[str]:
    """Add each file's marks, with a note on any file that has new ones."""
    for name, marks in files.items():
        new = 0
        for mark in marks:
            history = histories[mark.student].get(mark.question, History())
            if mark not in history.marks:
                histories[mark.student][mark.question] = history.adding([mark])
                new += 1
        if new:
            yield f"Read {count(new, 'new mark')} from “{name}”."


def _strays(files: Mapping[str, Sequence[GivenMark]], tally: Tally) -> Iterator[str]:
    questions = {name for name, item in tally.items.items() if item.by_hand}
    for name, marks in files.items():
        students = {mark.student for mark in marks} - tally.graded.keys()
        if strays := sorted(students | ({mark.question for mark in marks} - questions)):
            yield (
                f"“{name}” has marks for {quoted(strays)}, with no such answer to mark now. They "
                "are kept, and will count if that answer comes back."
            )
