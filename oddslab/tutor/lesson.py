"""The tutor as a lesson's notebook sees it, and the map of the whole course."""

import difflib
from pathlib import Path

from IPython.display import display

from oddslab.tutor import progress
from oddslab.tutor.coach import Coach, report_our_fault, show_solution
from oddslab.tutor.keys import BrokenKeyError, load_key
from oddslab.tutor.masters import read_outline
from oddslab.tutor.notices import AMBER, BLUE, GREEN, show
from oddslab.tutor.questions import Question
from oddslab.tutor.syllabus import TOPICS, key_path, lesson_masters


class Lesson:
    """Checks, hints, worked solutions and progress for one lesson. None of them raises."""

    def __init__(self, number: int) -> None:
        masters = lesson_masters()
        if number not in masters:
            raise ValueError(f"There is no lesson {number!r}. Choose from 1 to {max(masters)}.")
        self.number = number
        self._workspace = Path.cwd()
        self._outline = read_outline(masters[number])
        self._fault: BrokenKeyError | None = None
        try:
            questions = load_key(key_path(masters[number])).questions()
        except BrokenKeyError as error:
            questions, self._fault = {}, error
        self._coaches = {
            name: Coach(question, f'lesson.hint("{name}")', f'lesson.solution("{name}")')
            for name, question in questions.items()
            if isinstance(question, Question)
        }

    def __repr__(self) -> str:
        return self._outline.title

    def check(self, name: str, answer: object = ...) -> None:
        """Say whether the answer is right and, if it can be told, which mistake was made."""
        if coach := self._coach(name):
            progress.record(self._workspace, self.number, name, coach.check(answer))

    def hint(self, name: str) -> None:
        """Show one more hint each time."""
        if coach := self._coach(name):
            coach.hint()

    def solution(self, name: str) -> None:
        """Show the worked solution."""
        if name in self._outline.solutions and name not in self._coaches:
            show_solution(self._outline.solutions[name])
        elif coach := self._coach(name):
            show_solution(self._outline.solutions[name], coach.question.working)

    def explore(self) -> None:
        """Show the lesson's interactive picture."""
        from oddslab.display.explorers import show_explorer  # Loads matplotlib.

        show_explorer(TOPICS[self.number])

    def progress(self) -> None:
        """Show which tasks are done. This is remembered in the notebook's folder."""
        done = progress.solved(self._workspace, self.number)
        left = [
            f"{self._outline.label(name)} (`{name}`)"
            for name in self._outline.solutions
            if name in self._coaches and name not in done
        ]
        total = len(self._coaches)
        show(
            f"{total - len(left)} of {total} checked tasks done",
            f"Still to do: {', '.join(left)}." if left else "",
            f'For a fresh problem, run `problem = ol.practice("{TOPICS[self.number]}")`.',
            colour=BLUE if left else GREEN,
        )

    def _coach(self, name: str) -> Coach | None:
        if self._fault:
            report_our_fault(self._fault)
        elif not isinstance(name, str):
            example = next(iter(self._coaches))
            advice = f'Give the name first, in quotes: `lesson.check("{example}", {example})`.'
            show("△ Which task is this?", advice, colour=AMBER)
        elif name in self._coaches:
            return self._coaches[name]
        elif name in self._outline.solutions:
            advice = f'Compare your work with `lesson.solution("{name}")`.'
            show("This task has no check or hints", advice, colour=BLUE)
        else:
            close = difflib.get_close_matches(name.lower(), self._coaches, n=1, cutoff=0)
            show(f"△ No task is called {name!r}", f'Did you mean `"{close[0]}"`?', colour=AMBER)
        return None


def course_map() -> None:
    """Show every lesson, with a link and how much of it is done in this folder."""
    rows = ["| Lesson | The question it answers | Tasks done |", "|:--|:--|:--|"]
    for number, master in lesson_masters().items():
        outline = read_outline(master)
        checked = load_key(key_path(master)).questions().keys()
        done = len(progress.solved(Path.cwd(), number) & checked)
        tally = f"{done} of {len(checked)}" + " ✓" * (done == len(checked))
        rows.append(f"| [{outline.title}]({master.stem}.ipynb) | {outline.opening} | {tally} |")
    table = "\n".join(rows)
    display({"text/markdown": table, "text/plain": table}, raw=True)
