"""The tutor as a lesson's notebook sees it."""

import difflib
import json
import os
import re
import sys
import traceback
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython.display import display

from oddslab.tutor import progress
from oddslab.tutor.cell_errors import explain_errors
from oddslab.tutor.cells import after_each_cell, error_of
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
from oddslab.tutor.handout import CHECKED_NAME
from oddslab.tutor.keys import BrokenKeyError, load_key
from oddslab.tutor.masters import read_outline
from oddslab.tutor.mastery import standings
from oddslab.tutor.notices import AMBER, BLUE, GREEN, GREY, Notice, as_of_now, show, when_saved
from oddslab.tutor.questions import Choice, Question, Sentence, collector_paused
from oddslab.tutor.syllabus import TOPICS, key_path, lesson_masters
from oddslab.tutor.verdicts import Outcome

# A prompt's number, and the name in the line that ends its task's cell in any edition.
_NUMBERED_TASK = re.compile(
    r'^\*\*Task (\d+)\.\*\*.*?^(?:lesson\.check|# When .{0,40}lesson\.solution)\("(\w+)"',
    re.MULTILINE | re.DOTALL,
)
_TASK_NUMBER = re.compile(r"(?:task|question|exercise|[tq])?[\W_]*(\d+)(?:\.0)?\W*")
_FIRST_ARGUMENT = re.compile(r"\.(?:check|hint|solution)\( *(\w+) *[,)]")
_LEFT_OUT = object()


class Lesson:
    """Checks, hints, worked solutions and progress for one lesson. None of them raises.

    A task is given by its name or its number. With neither, it is the one being worked on.
    """

    def __init__(self, number: int) -> None:
        masters = lesson_masters()
        if number not in masters:
            raise ValueError(f"There is no lesson {number!r}. Choose from 1 to {max(masters)}.")
        self.number = number
        self._workspace = Path.cwd()
        self._outline = read_outline(masters[number])
        self._fault: BrokenKeyError | None = None
        self._numbers = _numbers_on_screen(self._outline.solutions)
        self._outcomes: dict[str, Outcome] = {}  # In the order in which they were checked.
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
        explain_errors({name: question.form for name, question in self._questions.items()})
        after_each_cell("lesson", self._watch)

    def __repr__(self) -> str:
        return self._outline.title

    def check(self, name: object = None, answer: object = _LEFT_OUT) -> None:
        """Say whether the answer is right and, if it can be told, which mistake was made."""
        if unquoted := self._unquoted_name():
            is_given = answer is not _LEFT_OUT and str(answer) != unquoted
            name, answer = unquoted, answer if is_given else name
        if answer is _LEFT_OUT and not isinstance(name, str) and not self._fault:
            example = next(iter(self._questions))
            advice = f'Give the name first, in quotes: `lesson.check("{example}", {example})`.'
            show("△ Which task is this?", advice, colour=AMBER)
        elif (task := self._find(name, "check(1, answer)")) in self._questions:
            if answer is _LEFT_OUT:
                advice = f'Give it after the name: `lesson.check("{task}", {task})`.'
                show("△ What is your answer?", advice, colour=AMBER)
                return
            self._check(task, answer)
        elif task:
            self._note(task, Outcome.NOT_ATTEMPTED)
            steps = hint_folds(self._hints[task].steps)
            solution = ("Show the worked solution", code_block(self._outline.solutions[task]))
            advice = "Compare your work with the worked solution, when you have tried."
            show("You check this task yourself", advice, colour=GREY, folds=[*steps, solution])

    def hint(self, name: object = None) -> None:
        """Show one more hint each time."""
        if task := self._find(self._unquoted_name() or name, "hint(1)"):
            self._hints[task].show_next(self._label(task).replace("`", ""))

    def solution(self, name: object = None) -> None:
        """Show the worked solution."""
        if task := self._find(self._unquoted_name() or name, "solution(1)"):
            working = self._questions[task].working if task in self._questions else ""
            show_solution(
                self._outline.solutions[task], working, self._label(task).replace("`", "")
            )

    def explore(self) -> None:
        """Show the lesson's interactive picture."""
        from oddslab.display.explorers import show_explorer  # Loads matplotlib.

        show_explorer(TOPICS[self.number])

    def progress(self) -> None:
        """Show which tasks are answered, and which skills known. The folder remembers both."""
        done = progress.solved(self._workspace, self.number) & self._questions.keys()
        missed = progress.missed_first(self._workspace, self.number) & done
        tasks = [name for name in self._numbers if name in self._questions]
        left = [str(self._numbers[name]) for name in tasks if name not in done]
        guessed = [self._label(n) for n in tasks if n in missed and self._is_choice(n)]
        newer = len(self._questions.keys() - tasks)
        skills = standings(progress.attempts(self._workspace)).values()
        lines = [
            f"Right at the first try: {len(done - missed)}." * bool(done),
            f"Found after other tries, so not yet known: {', '.join(guessed)}." * bool(guessed),
            f"Still to do: Task{'s' * (len(left) > 1)} {', '.join(left)}." * bool(left),
            f"The newer edition of this lesson has {newer} more." * bool(newer),
            "To find out whether you know this lesson's skills, run "
            f'`problem = ol.practice("{TOPICS[self.number]}")` in a new cell.',
            "\n".join(f"- {s.skill.name}: {s}" for s in skills if s.skill.lesson == self.number),
            as_of_now(),
        ]
        title = f"{len(tasks) - len(left)} of {len(tasks)} checked tasks answered"
        notice = Notice(title, "\n\n".join(filter(None, lines)), BLUE if left else GREEN)
        saved = Notice("Run all the cells to see your progress", "It is kept safe.", GREY)
        display(notice, metadata=when_saved(saved.bundle()))
        if os.environ.get("NBGRADER_EXECUTION") == "validate":
            self._validate(tasks)

    def _validate(self, tasks: list[str]) -> None:
        """Fail nbgrader's Validate, which reads standard error, unless each task is now right."""
        left = [self._numbers[n] for n in tasks if self._outcomes.get(n) != Outcome.RIGHT]
        if left or self._fault:
            print(
                f"These tasks have no right answer yet: {', '.join(map(str, left))}.",
                "A lesson doesn't need Validate. Run a task's cell, and it checks your answer.",
                sep="\n",
                file=sys.stderr,
            )

    def _unquoted_name(self) -> str:
        """The task in a call such as `lesson.hint(risk)`, whose argument is only its answer."""
        typed = _FIRST_ARGUMENT.findall(traceback.extract_stack(limit=3)[0].line or "")
        return typed[0] if len(typed) == 1 and typed[0] in self._hints else ""

    @collector_paused()
    def _check(self, task: str, answer: object) -> None:
        question = self._questions[task]
        verdict = judge(question, answer)
        self._note(task, verdict.outcome)
        note = ""
        is_right_choice = verdict.outcome == Outcome.RIGHT and self._is_choice(task)
        if is_right_choice and task in progress.missed_first(self._workspace, self.number):
            note = (
                "You tried another answer first, so make sure that you can say why this is right."
            )
        read = self._outline.read_by[task]
        show_verdict(question, answer, verdict, self._hints[task], note, self.number, read)
        progress.record(self._workspace, self.number, task, verdict)

    def _note(self, task: str, outcome: Outcome) -> None:
        self._outcomes.pop(task, None)
        self._outcomes[task] = outcome

    def _watch(self, result: Any) -> None:
        """Note a task whose cell failed before its check, since that is when a hint is wanted."""
        for task in CHECKED_NAME.findall(result.info.raw_cell) if error_of(result) else ():
            if task in self._hints:
                self._note(task, Outcome.WRONG_FORM)

    def _is_choice(self, task: str) -> bool:
        return isinstance(self._questions[task], Choice | Sentence)

    def _label(self, task: str) -> str:
        return f"Task {self._numbers[task]} (`{task}`)" if task in self._numbers else f"`{task}`"

    def _find(self, wanted: object, call: str) -> str:
        """The task that is meant. If that isn't clear, this asks, and gives nothing."""
        if self._fault:
            show_our_fault(our_fault(self._fault))
            return ""
        if wanted is None:
            return self._current()
        names = {name.lower(): name for name in self._hints}
        names |= {str(number): name for name, number in self._numbers.items()}
        text = str(wanted).strip().lower()
        number = _TASK_NUMBER.fullmatch(text)
        if task := names.get(number[1].lstrip("0") if number else text.replace(" ", "_")):
            return task
        if close := difflib.get_close_matches(text[:99], self._hints, n=1, cutoff=0.75):
            advice = f'Did you mean `"{close[0]}"`?'
        else:
            advice = f"Give its name in quotes, or its number: `lesson.{call}`. The tasks are: "
            advice += ", ".join(map(self._label, self._numbers)) + "."
        show("△ Which task is this?", advice, colour=AMBER)
        return ""

    def _current(self) -> str:
        """The task that was run last, if it is unfinished, or else the first that is."""
        tasks = [name for name in self._numbers if name in self._questions]
        for name, outcome in list(self._outcomes.items())[-1:]:
            ends_run_all = name == [*self._numbers][-1] and outcome == Outcome.NOT_ATTEMPTED
            if outcome != Outcome.RIGHT and not ends_run_all:
                return name
        done = progress.solved(self._workspace, self.number)
        return next((name for name in tasks if name not in done), tasks[-1])


def _numbers_on_screen(tasks: Collection[str]) -> dict[str, int]:
    """Each task's number in the open notebook, which may be an earlier edition of the lesson."""
    numbers: dict[str, int] = {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        cells = json.loads(Path(os.environ["JPY_SESSION_NAME"]).read_bytes())["cells"]
        text = "\n".join("".join(cell["source"]) for cell in cells)
        for number, name in _NUMBERED_TASK.findall(text):
            numbers.setdefault(name, int(number))
    if numbers and numbers.keys() <= set(tasks):
        return numbers
    return {name: number for number, name in enumerate(tasks, start=1)}
