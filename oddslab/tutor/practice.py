"""Endless practice: a fresh problem each time, with the same help as a lesson's task."""

import hashlib
import random
import time
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd
from IPython import get_ipython
from IPython.display import display

from oddslab.tutor import mastery, progress
from oddslab.tutor.answers import describe_answer, read_answer
from oddslab.tutor.cell_errors import explain_errors
from oddslab.tutor.cells import after_each_cell
from oddslab.tutor.coach import Hints, code_block, judge, show_solution, show_verdict
from oddslab.tutor.notices import AMBER, GREY, Page, show
from oddslab.tutor.picking import lesson_of, pick_problem
from oddslab.tutor.problems import Problem
from oddslab.tutor.prompts import options_text, stub
from oddslab.tutor.questions import Choice
from oddslab.tutor.skills import Skill
from oddslab.tutor.syllabus import TOPICS
from oddslab.tutor.verdicts import Outcome

# Nobody reads a problem and answers it in less time. Run All does.
_READING_SECONDS = 2
_ROWS_SHOWN = 10
_NOT_A_TRY = (Outcome.NOT_ATTEMPTED, Outcome.WRONG_FORM, Outcome.OUR_FAULT)

_IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "sm.": "import statsmodels.api as sm",
    "smf.": "import statsmodels.formula.api as smf",
}


class Practice:
    """One problem. `data` is its table, if it has one."""

    # The last two problems to be shown in this kernel, with the newer last.
    _shown: ClassVar[list["Practice"]] = []

    def __init__(self, skill: Skill, problem: Problem, repeatable: bool = False) -> None:
        self.topic = TOPICS[skill.lesson]
        self.data: pd.DataFrame | None = problem.data
        self._skill, self._problem, self._question = skill, problem, problem.question
        right = describe_answer(problem.question.right_answer())
        self._id = hashlib.sha256(f"{problem.prompt}{right}".encode()).hexdigest()[:16]
        self._workspace = Path.cwd()
        self._hints = Hints(problem.question.hints, "problem.solution()")
        unread = get_ipython() is not None and not repeatable
        self._readable_from = time.monotonic() + _READING_SECONDS * unread
        self._doubted: str | None = None

    def __repr__(self) -> str:
        lesson = self._skill.lesson
        return f"A practice problem for lesson {lesson}. Answer with problem.check(answer)."

    def show(self) -> None:
        """Show the problem again."""
        self._shown[:] = [*(other for other in self._shown if other is not self), self][-2:]
        explain_errors({"answer": self._question.form})
        heading = f"**Practice for lesson {self._skill.lesson}: {self._skill.name.lower()}.**"
        _show_markdown(heading, self._problem.prompt, options_text(self._question))
        if self.data is not None:
            display(self.data if len(self.data) <= _ROWS_SHOWN else self.data.head())
        _show_markdown(
            f"Those are the first 5 of the {len(self.data):,} rows in `problem.data`."
            if self.data is not None and len(self.data) > _ROWS_SHOWN
            else "",
            "Answer in another cell, like this:",
            code_block(f"{stub('answer', self._question)}\nproblem.check(answer)"),
        )

    def check(self, answer: object = ..., *more: object) -> None:
        """Say whether the answer is right, and what that means for the problem's skill."""
        is_unread = time.monotonic() < self._readable_from  # Before judging, which takes time.
        if more:  # A name first, as in a lesson, or an interval without its brackets.
            answer = more[-1] if isinstance(answer, str) else (answer, *more)
        verdict = judge(self._question, answer)
        attempts = progress.attempts(self._workspace)
        is_first = self._id not in mastery.first_tries(attempts)
        if verdict.outcome in _NOT_A_TRY:
            # Hints that unfold leave no trace, so they wait until the first try is over.
            advice = "For a hint, run `problem.hint()`." * is_first
            show_verdict(self._question, answer, verdict, None if is_first else self._hints, advice)
            return
        words = describe_answer(read_answer(answer, self._question.form))
        # Only a letter is right by chance.
        is_theirs = verdict.outcome == Outcome.RIGHT and not isinstance(self._question, Choice)
        doubt = "" if is_theirs else self._doubt(answer, words, is_unread, attempts)
        if doubt and words != self._doubted:
            self._doubted = words
            again = "If it is your answer to this problem, run `problem.check(answer)` again."
            show("○ Not checked, and not counted", doubt, again, colour=AMBER)
            return
        self._record(verdict.outcome, verdict.mistake.id if verdict.mistake else None, words)
        note = ""
        if verdict.outcome == Outcome.RIGHT and is_first:
            before = mastery.standings(attempts)[self._skill.id]
            after = mastery.standings(progress.attempts(self._workspace))[self._skill.id]
            note = mastery.news(before, after)
        elif verdict.outcome == Outcome.RIGHT:
            note = "Now try a new problem. Only a first try, with no help, counts towards a skill."
        show_verdict(self._question, answer, verdict, self._hints, note)

    def hint(self, _name: object = None) -> None:
        """Show one more hint each time."""
        if self._accept_help(progress.HINT):
            self._hints.show_next()

    def solution(self, _name: object = None) -> None:
        """Show the worked solution."""
        if not self._accept_help(progress.SOLUTION):
            return
        code = self._problem.solution.strip()
        imports = "".join(f"{line}\n" for prefix, line in _IMPORTS.items() if prefix in code)
        show_solution(f"{imports}\n{code}".strip(), self._question.working)

    def _accept_help(self, kind: str) -> bool:
        """Record that help was asked for, unless Run All asked, with a cell for an old problem."""
        if time.monotonic() < self._readable_from:
            advice = f"This is a new problem. If you want its {kind}, run this cell again."
            show(f"○ No {kind} yet", advice, colour=GREY)
            return False
        self._record(kind)
        return True

    def _doubt(
        self, answer: object, words: str, is_unread: bool, attempts: list[progress.Attempt]
    ) -> str:
        """Why the answer may have been meant for another problem, if it may."""
        if is_unread:
            return "This answer was typed before the problem appeared. Read the new problem first."
        if self._shown and self._shown[-1] is not self:
            return (
                "A newer problem has been shown, but this is still the one that begins: "
                f"“{self._problem.prompt.splitlines()[0][:90]}…”"
            )
        last = next((attempt for attempt in reversed(attempts) if attempt.answer), None)
        repeats = last and last.problem != self._id and last.answer == words
        fits_earlier = any(
            not isinstance(earlier._question, Choice)
            and judge(earlier._question.briefly(), answer).credit
            for earlier in self._shown[:-1]
            if earlier._id != self._id
        )
        if repeats or fits_earlier:
            return "This looks like your answer to the problem before. There is a new problem now."
        return ""

    def _record(self, outcome: str, mistake: str | None = None, answer: str | None = None) -> None:
        skill = self._skill
        attempt = progress.Attempt(
            time.time(), skill.lesson, None, outcome, mistake, skill.id, self._id, answer
        )
        progress.save(self._workspace, attempt)


def practice(topic: str | int | None = None, *, seed: int | None = None) -> Practice:
    """Show a fresh problem on a topic, or on a lesson's number: `problem = ol.practice("odds")`.

    With no topic, it favours weak and old skills, and recent mistakes. A `seed` repeats a problem.
    """
    lesson = None if topic is None else lesson_of(topic)
    if topic is not None and lesson is None:
        topics = ", ".join(f'`"{name}"`' for name in TOPICS.values())
        advice = f"Give a lesson's number, or one of: {topics}. This time, I have chosen for you."
        show(f"△ There is no topic {topic!r}", advice, colour=AMBER)
    # A seed and a topic give everyone the same problem, whatever their progress.
    attempts = [] if lesson and seed is not None else progress.attempts(Path.cwd())
    problem = Practice(*pick_problem(lesson, attempts, random.Random(seed)), seed is not None)
    problem.show()
    _bind_to_problem(problem)
    return problem


def _bind_to_problem(newest: Practice) -> None:
    """After a bare `ol.practice()`, make `problem` the one on the screen, as its text says."""

    def name_it(_result: Any) -> None:
        after_each_cell("practice", lambda _result: None)
        variables = get_ipython().user_ns
        is_named = any(v is newest for n, v in variables.items() if not n.startswith("_"))
        if not is_named and isinstance(variables.get("problem", newest), Practice):
            variables["problem"] = newest

    after_each_cell("practice", name_it)


def _show_markdown(*paragraphs: str) -> None:
    display(Page("\n\n".join(filter(None, paragraphs))))
