"""Endless practice: a fresh problem each time, with the same help as a lesson's task."""

import random
from collections import defaultdict
from importlib import import_module
from itertools import combinations
from pathlib import Path

import pandas as pd
from IPython.display import display

from oddslab.tutor import progress
from oddslab.tutor.coach import Hints, judge, show_solution, show_verdict
from oddslab.tutor.mistakes import catalogue
from oddslab.tutor.problems import Maker, Problem
from oddslab.tutor.prompts import options_text, stub
from oddslab.tutor.questions import Numeric, Question, Sentence
from oddslab.tutor.syllabus import TOPICS
from oddslab.tutor.tolerance import distance
from oddslab.tutor.verdicts import Outcome

# Two answers this far apart stay apart when both are typed to three significant figures.
_SEPARATION = 0.011
_MOST_DRAWS = 200
# Each later attempt makes an earlier slip count for this much of what it did.
_FADING = 0.9

_IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "sm.": "import statsmodels.api as sm",
    "smf.": "import statsmodels.formula.api as smf",
}


class Practice:
    """One problem. `data` is its table, if it has one."""

    def __init__(self, lesson: int, problem: Problem) -> None:
        self.topic = TOPICS[lesson]
        self.data: pd.DataFrame | None = problem.data
        self._lesson, self._problem = lesson, problem
        self._workspace = Path.cwd()
        self._hints = Hints(problem.question.hints, "problem.solution()")

    def __repr__(self) -> str:
        return f"A practice problem for lesson {self._lesson}. Answer with problem.check(answer)."

    def show(self) -> None:
        """Show the problem again."""
        question = self._problem.question
        parts = [
            f"**Practice for lesson {self._lesson}.** {self._problem.prompt}",
            options_text(question),
            "Answer in a new cell:",
            f"```python\n{stub('answer', question)}\nproblem.check(answer)\n```",
        ]
        text = "\n\n".join(filter(None, parts))
        display({"text/markdown": text, "text/plain": text}, raw=True)

    def check(self, answer: object = ...) -> None:
        verdict = judge(self._problem.question, answer)
        show_verdict(self._problem.question, answer, verdict, self._hints)
        progress.record(self._workspace, self._lesson, None, verdict)

    def hint(self) -> None:
        self._hints.show_next()

    def solution(self) -> None:
        code = self._problem.solution.strip()
        imports = "".join(f"{line}\n" for prefix, line in _IMPORTS.items() if prefix in code)
        show_solution(f"{imports}\n{code}".strip(), self._problem.question.working)


def practice(topic: str | int | None = None, *, seed: int | None = None) -> Practice:
    """Show a fresh problem on a topic, or on a lesson's number: `problem = ol.practice("odds")`.

    With no topic, it favours the mistakes that you have made lately. A `seed` repeats a problem.
    """
    rng = random.Random(seed)
    if topic is None:
        lesson, mistake = _weak_spot(progress.attempts(Path.cwd()), rng)
    else:
        lesson, mistake = _lesson_of(topic), None
    problem = Practice(lesson, draw_problem(lesson, rng, provoking=mistake))
    problem.show()
    return problem


def draw_problem(lesson: int, rng: random.Random, provoking: str | None = None) -> Problem:
    """A well-posed problem: if the topic has any, one in which that mistake can be made."""
    makers = list(import_module(f"oddslab.tutor.problems.{TOPICS[lesson]}").MAKERS)
    rng.shuffle(makers)
    for maker in makers:
        problem = _well_posed(maker, rng)
        if provoking is None or provoking in [m.id for m, _ in problem.question.wrong_answers()]:
            break
    return problem


def _well_posed(maker: Maker, rng: random.Random) -> Problem:
    for _ in range(_MOST_DRAWS):
        problem = maker(rng)
        if _answers_are_apart(problem.question):
            return problem
    raise RuntimeError(f"{maker.__name__} made no problem whose mistakes can be told apart.")


def _answers_are_apart(question: Question) -> bool:
    if isinstance(question, Sentence):
        return all(map(_answers_are_apart, question.slots.values()))
    wrong = [answer for _, answer in question.wrong_answers()]
    if any(question.judge(answer).outcome == Outcome.RIGHT for answer in wrong):
        return False
    return not isinstance(question, Numeric) or all(
        distance(*pair) > _SEPARATION for pair in combinations([question.right_answer(), *wrong], 2)
    )


def _lesson_of(topic: str | int) -> int:
    wanted = str(topic).strip().lower().replace("-", "_").replace(" ", "_")
    for lesson, name in TOPICS.items():
        if wanted in (name, f"{name}s", str(lesson)):
            return lesson
    raise ValueError(f"There is no topic {topic!r}. Choose from: {', '.join(TOPICS.values())}.")


def _weak_spot(attempts: list[progress.Attempt], rng: random.Random) -> tuple[int, str | None]:
    """A lesson that the learner has begun and, more often than not, a mistake made lately."""
    attempts = [attempt for attempt in attempts if attempt.lesson in list(TOPICS)]
    slips: dict[tuple[int, str | None], float] = defaultdict(float)
    for age, attempt in enumerate(reversed(attempts[-200:])):
        if attempt.outcome in (Outcome.MISTAKE, Outcome.OTHER):
            known = attempt.mistake if attempt.mistake in catalogue() else None
            slips[attempt.lesson, known] += _FADING**age
    # One slip just made is three times as likely as a review; twenty attempts on, it is rare.
    weight = sum(slips.values())
    if rng.random() < weight / (weight + 1 / 3):
        return rng.choices(list(slips), list(slips.values()))[0]
    return rng.choice(sorted({attempt.lesson for attempt in attempts}) or [1]), None
