import os
import random

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import oddslab as ol
from oddslab.tutor.practice import draw_problem
from oddslab.tutor.syllabus import TOPICS
from oddslab.tutor.verdicts import Outcome

DRAWS = int(os.environ.get("ODDSLAB_PRACTICE_DRAWS", 200))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lesson", TOPICS, ids=TOPICS.values())
def test_the_solution_is_accepted_and_each_mistake_gets_its_own_nudge(lesson):
    rights = set()
    for seed in range(DRAWS):
        problem = draw_problem(lesson, random.Random(seed))
        question = problem.question
        variables = {"problem": problem, "np": np, "pd": pd, "sm": sm, "smf": smf, "ol": ol}
        exec(problem.solution, variables)
        assert question.judge(variables["answer"]).outcome == Outcome.RIGHT, seed
        assert 2 <= len(question.hints) <= 3 and question.working, seed
        assert question.wrong_answers(), seed
        for mistake, answer in question.wrong_answers():
            assert question.judge(answer).mistake == mistake, (seed, mistake.id)
        rights.add((problem.prompt, str(question.right_answer())))
    assert len(rights) > 0.8 * DRAWS, "the problems repeat"
