"""The tutor as a lesson's notebook sees it, and the map of the whole course."""

import difflib
from pathlib import Path

from IPython.display import display

from oddslab.tutor import progress
from oddslab.tutor.coach import (
    Hints,
    code_block,
    hint_folds,
    judge,
    our_fault,
    show_our_fault,
    show_solution,
    show_verdict,
)
from oddslab.tutor.keys import BrokenKeyError, load_key
from oddslab.tutor.masters import read_outline
from oddslab.tutor.notices import AMBER, BLUE, GREEN, GREY, show
from oddslab.tutor.questions import Question
from oddslab.tutor.syllabus import TOPICS, key_path, lesson_masters


class Lesson:
    """Checks, hints, worked solutions and progress for one lesson. None of them raises.

    A task is given by its name or its number. With neither, it is the one last tried.
    """

    def __init__(self, number: int) -> None:
        masters = lesson_masters()
        if number not in masters:
            raise ValueError(f"There is no lesson {number!r}. Choose from 1 to {max(masters)}.")
        self.number = number
        self._workspace = Path.cwd()
        self._outline = read_outline(masters[number])
        self._fault: BrokenKeyError | None = None
        self._last_tried: str | None = None
        try:
            key = load_key(key_path(masters[number]))
            questions, hints = key.questions(), dict(key.namespace.get("HINTS", {}))
        except BrokenKeyError as error:
            questions, hints, self._fault = {}, {}, error
        self._questions = {n: q for n, q in questions.items() if isinstance(q, Question)}
        hints |= {name: question.hints for name, question in self._questions.items()}
        self._hints = {
            name: Hints(hints.get(name, ()), f'lesson.solution("{name}")')
            for name in self._outline.solutions
        }

    def __repr__(self) -> str:
        return self._outline.title

    def check(self, name: object = None, answer: object = ...) -> None:
        """Say whether the answer is right and, if it can be told, which mistake was made."""
        if not isinstance(name, str) and answer is ... and not self._fault:
            example = next(iter(self._questions))
            advice = f'Give the name first, in quotes: `lesson.check("{example}", {example})`.'
            show("△ Which task is this?", advice, colour=AMBER)
        elif (task := self._find(name, "check")) in self._questions:
            self._check(task, answer)
        elif task:
            steps = hint_folds(self._hints[task].steps)
            solution = ("Show the worked solution", code_block(self._outline.solutions[task]))
            advice = "Compare your work with the worked solution, when you have tried."
            show("You check this task yourself", advice, colour=GREY, folds=[*steps, solution])

    def hint(self, name: object = None) -> None:
        """Show one more hint each time."""
        if task := self._find(name, "hint"):
            self._hints[task].show_next(task)

    def solution(self, name: object = None) -> None:
        """Show the worked solution."""
        if task := self._find(name, "solution"):
            working = self._questions[task].working if task in self._questions else ""
            show_solution(self._outline.solutions[task], working)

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
            if name in self._questions and name not in done
        ]
        total = len(self._questions)
        show(
            f"{total - len(left)} of {total} checked tasks done",
            f"Still to do: {', '.join(left)}." if left else "",
            f'For a fresh problem, run `problem = ol.practice("{TOPICS[self.number]}")`.',
            colour=BLUE if left else GREEN,
        )

    def _check(self, task: str, answer: object) -> None:
        question = self._questions[task]
        verdict = judge(question, answer)
        show_verdict(question, answer, verdict, self._hints[task], lesson=self.number)
        progress.record(self._workspace, self.number, task, verdict)

    def _find(self, name: object, call: str) -> str:
        if self._fault:
            show_our_fault(our_fault(self._fault))
        elif isinstance(name, str) and name in self._hints:
            return name
        else:
            close = difflib.get_close_matches(str(name).lower(), self._hints, n=1, cutoff=0)
            show(f"△ No task is called {name!r}", f'Did you mean `"{close[0]}"`?', colour=AMBER)
        return ""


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
