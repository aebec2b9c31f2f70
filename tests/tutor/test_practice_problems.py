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
from oddslab.tutor.problems import abstracts, adjustment, interval, sparse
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


def right_options(maker):
    problems = [maker(random.Random(seed)) for seed in range(DRAWS)]
    return [(p.prompt, p.question.words(p.question.right_answer())) for p in problems]


def test_only_a_profile_interval_may_disagree_with_a_wald_test():
    drawn = right_options(interval.two_methods)
    for prompt, right in drawn:
        assert ("different methods" in right) == ("profile" in prompt), prompt
        assert float(re.search(r"interval of (\S+)", prompt)[1]) > 1, prompt
        assert float(re.search(r"p-value of (\S+)\.", prompt)[1]) > 0.05, prompt
    assert len({right for _, right in drawn}) == 2


def test_an_empty_cell_gives_an_odds_ratio_of_zero_only_if_no_exposed_person_is_a_case():
    drawn = right_options(sparse.read_a_runaway_fit)
    for prompt, right in drawn:
        if "With no penalty" in prompt:
            assert (right == "Exactly 0") == ("none of" in prompt), prompt
    assert len({right for _, right in drawn}) == 3


def test_the_model_that_is_asked_for_fits_the_sites_and_seasons():
    for seed in range(10):
        data = adjustment.adjust_in_a_model(random.Random(seed)).data
        data.columns = ["site", "season", "x", "y", "total"]
        formula = "y + I(total - y) ~ x + site + season"
        deviance = smf.glm(formula, data, family=sm.families.Binomial()).fit().deviance
        assert deviance < 9.49  # The 5% point of chi-squared, on 4 degrees of freedom.
