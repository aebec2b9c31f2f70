import os
import random
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import oddslab as ol
from oddslab.tutor.picking import well_posed
from oddslab.tutor.problems import abstracts
from oddslab.tutor.questions import Choice
from oddslab.tutor.skills import SKILLS
from oddslab.tutor.verdicts import Outcome

DRAWS = int(os.environ.get("ODDSLAB_PRACTICE_DRAWS", 40))


def keystrokes(code):
    """A solution without its numbers, text and comments."""
    return re.sub(r"""#.*|"[^"]*"|'[^']*'|(?<!\w)-?\d[\d.]*|\s""", "", code)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("skill", SKILLS, ids=lambda skill: skill.id)
def test_the_solution_is_accepted_and_each_mistake_gets_its_own_nudge(skill):
    problems = [well_posed(make, random.Random(n)) for make in skill.makers for n in range(DRAWS)]
    for problem in problems:
        question = problem.question
        variables = {"problem": problem, "np": np, "pd": pd, "sm": sm, "smf": smf, "ol": ol}
        exec(problem.solution, variables)
        assert question.judge(variables["answer"]).outcome == Outcome.RIGHT, problem.prompt
        assert 2 <= len(question.hints) <= 3 and question.working, problem.prompt
        assert question.wrong_answers(), problem.prompt
        for mistake, answer in question.wrong_answers():
            assert question.judge(answer).mistake == mistake, (problem.prompt, mistake.id)
    different = {(problem.prompt, str(problem.question.right_answer())) for problem in problems}
    assert len(different) > 0.8 * len(problems), "the problems repeat"
    ways = Counter(keystrokes(problem.solution) for problem in problems)
    assert len(ways) >= 3 and max(ways.values()) <= len(problems) / 2, "one recipe would do"
    guessable = sum(isinstance(problem.question, Choice) for problem in problems)
    assert guessable <= len(problems) / 2, "letters alone could make the skill known"


def test_an_abstract_supports_a_cause_only_if_its_groups_were_assigned():
    claims = set()
    for seed in range(DRAWS):
        problem = abstracts.report_the_counts(random.Random(seed))
        claim = problem.question.right_answer()["claim"]
        assigned = "assigned" in problem.prompt or "drew lots" in problem.prompt
        assert (claim == "cause and effect") == assigned, problem.prompt
        claims.add(claim)
    assert len(claims) == 2
