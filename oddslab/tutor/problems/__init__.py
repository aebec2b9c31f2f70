"""Practice problems. Each function here makes one up, and `skills` says which skill it tests."""

import random
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from oddslab.tutor.questions import Question


@dataclass(frozen=True)
class Problem:
    """A Markdown prompt, its question, and code that solves it by assigning `answer`.

    The code may use `problem.data`, `np`, `pd`, `sm`, `smf` and `ol`.
    """

    prompt: str
    question: Question
    solution: str
    data: pd.DataFrame | None = None


Maker = Callable[[random.Random], Problem]
