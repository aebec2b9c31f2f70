"""Whether a carried slip costs only its first question, and what a copied sheet earns.

Run `python benchmarks/follow_through.py [IDS]`. The slips are in tests/tutor/learners/carried.toml.
"""

import sys
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from diagnosis import HOMEWORK, LEARNERS, SEED, work_through

from oddslab.content import AUTOGRADER
from oddslab.tutor.copies import find_copies, right_numbers
from oddslab.tutor.keys import Key, Questions, load_key
from oddslab.tutor.questions import Question
from oddslab.tutor.samples import draw_samples
from oddslab.tutor.sheets import Sheet, judge_sheet

CARRIED = tomllib.loads((LEARNERS / "carried.toml").read_text("utf-8"))


@cache
def key_of(homework: str, folder: Path = AUTOGRADER / "keys") -> Key:
    return load_key(folder / f"{homework}.py")


def answers_of(
    homework: str,
    data: Mapping[str, Any],
    edits: Sequence[Sequence[str]] = (),
    masters: Traversable = AUTOGRADER / "masters",
) -> dict[str, Any]:
    """What the worked solutions give on these data, once they are edited."""
    text = (masters / f"{homework}.md").read_text("utf-8")
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new)
    return {task: names.get(task, ...) for task, names in work_through(text, data).items()}


def sample_of(homework: str, student: str) -> dict[str, Any]:
    return draw_samples(key_of(homework).samples, student, SEED)


def typed(answers: Mapping[str, Any], questions: Questions) -> dict[str, Any]:
    """The answers as they would be typed in, to three figures."""

    def shorten(answer: Any) -> Any:
        if isinstance(answer, dict):
            return {slot: shorten(part) for slot, part in answer.items()}
        if isinstance(answer, list):
            return [x if x % 1 == 0 else float(f"{x:.3g}") for x in answer]
        return answer

    asked = {name: each for name, each in questions.items() if isinstance(each, Question)}
    return {name: shorten(question.read(answers[name])) for name, question in asked.items()}


def lost(sheet: Sheet) -> set[str]:
    return {name for name, marked in sheet.marked.items() if marked.verdict.credit < 1}


def is_held(sheet: Sheet, student: str, right: Mapping[str, Any]) -> bool:
    return bool(sheet.doubt or find_copies(right, {student: sheet.wrong_numbers}))


def share(sheet: Sheet, questions: Questions) -> float:
    earned = sum(
        questions[name].points * each.verdict.credit for name, each in sheet.marked.items()
    )
    return earned / sum(questions[name].points for name in sheet.marked)


def report(homework: str, students: Sequence[str]) -> str:
    questions = {s: key_of(homework).questions_for(s, SEED) for s in students}
    right = {s: right_numbers(questions[s]) for s in students}
    once = {False: 0, True: 0}
    for slip in CARRIED[homework]:
        for student in students:
            answers = answers_of(homework, sample_of(homework, student), slip["edits"])
            for is_typed in once:
                given = typed(answers, questions[student]) if is_typed else answers
                sheet = judge_sheet(questions[student], given)
                charged = lost(sheet) - set(slip.get("lost", ()))
                # A slip that happens to give the right first answer shows at a later one.
                if len(charged) <= 1 and not is_held(sheet, student, right):
                    once[is_typed] += 1
                else:
                    print(f"  {slip['slip']}, {student}, {is_typed=}: {charged}", file=sys.stderr)

    own = {s: answers_of(homework, sample_of(homework, s)) for s in students}
    held, best = 0, 0.0
    for student, source in zip(students, [*students[1:], students[0]], strict=True):
        for given in (own[source], typed(own[source], questions[source])):
            sheet = judge_sheet(questions[student], given)
            held += is_held(sheet, student, right)
            # The source may be in another class, or may not have handed in.
            best = max(best, 0 if sheet.doubt else share(sheet, questions[student]))
    planted = len(CARRIED[homework]) * len(students)
    return (
        f"| {homework} | {once[False]} of {planted} | {once[True]} of {planted} "
        f"| {held} of {2 * len(students)} | {best:.0%} |"
    )


if __name__ == "__main__":
    ids = [f"student{n}" for n in range(int(sys.argv[1]) if sys.argv[1:] else 30)]
    print(
        "| Homework | Charged once | Charged once, typed | Copies held | Best copy, source absent |"
    )
    print("|:--|--:|--:|--:|--:|")
    for name in HOMEWORK:
        print(report(name, ids), flush=True)
