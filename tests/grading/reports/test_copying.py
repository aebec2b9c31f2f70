"""Which texts are put before the instructor as alike. The essays here are model-written."""

import random

from hypothesis import given
from hypothesis import strategies as st

from oddslab.grading.reports.copying import (
    CODE,
    EXACT_CODE,
    WRITING,
    alike_in_class,
    like_the_solution,
)

# Honest answers to one question, which share its subject and the lessons' turns of phrase.
HONEST = [
    "In my sample 37% of adults with obesity had arthritis, compared with 26% of adults without "
    "obesity. So arthritis was about 1.4 times as likely. This does not show that obesity causes "
    "arthritis, because the two groups may differ in other ways, such as age.",
    "Arthritis was found in 38 in 100 adults with obesity and 25 in 100 adults without obesity. "
    "That is 13 more in every 100. These data cannot show that obesity causes arthritis, because "
    "it is a survey and people with sore joints may exercise less and gain weight.",
    "About 36% of the people with obesity had arthritis, compared with 27% of those without. "
    "People with obesity were 1.3 times as likely to have it. We can't say that obesity causes "
    "arthritis, as this is an observational study and there may be confounding by age.",
    "Among adults with obesity, 4 in 10 have arthritis. Among adults without obesity it is "
    "1 in 4. Arthritis is more common with obesity, but this does not show that obesity causes "
    "arthritis: both were measured at the same time, so we don't know which came first.",
]
ORIGINAL = (
    "Picture ten neighbours who carry extra weight: nearly 4 of them will have acheing joints, "
    "against 2.6 of their slimmer friends. It is tempting to blame the scales, yet our surveyors "
    "knocked on each door only once, and bad knees can keep anybody on the sofa for years."
)
REWORDED = ORIGINAL.replace("2.6", "2.9").replace("tempting", "easy").replace("sofa", "couch")
ORDINARY = "The odds ratio is above 1, so obesity is linked to arthritis, but it may not cause it."

USUAL_CODE = """risks = adults.groupby("obese")["arthritis"].mean()
risk_with_obesity = risks[1]
arthritis_rd = risks[1] - risks[0]
odds = risks / (1 - risks)
arthritis_or = odds[1] / odds[0]
"""
OWN_CODE = """heavy = adults[adults.obese > 0]  # the obeese ones
light = adults[adults.obese < 1]
n_ill = len(heavy[heavy.arthritis > 0])
risk_with_obesity = n_ill / len(heavy) * 1.0
arthritis_rd = risk_with_obesity - sum(light.arthritis) / len(light)
"""


def groups(texts, reading, given=""):
    found = alike_in_class(dict(enumerate(texts)), given, reading)
    return [list(likeness.texts) for likeness in found]


def test_a_lightly_reworded_essay_is_found_among_honest_and_short_ordinary_ones():
    texts = [*HONEST, ORDINARY, ORDINARY, "", "", ORIGINAL, REWORDED]
    assert groups(texts, WRITING) == [[8, 9]]
    assert groups(["", ""], WRITING) == groups([ORIGINAL], WRITING) == []


def test_quoting_the_handout_is_not_copying():
    assert groups([ORIGINAL, ORIGINAL], WRITING, given=ORIGINAL) == []


def test_code_with_its_variables_renamed_is_found_and_what_everyone_writes_is_not():
    renamed = OWN_CODE.replace("heavy", "group1").replace("light", "group0").replace("n_ill", "k")
    assert groups([USUAL_CODE] * 12 + [OWN_CODE, renamed], CODE) == [[12, 13]]


def test_one_copied_pair_is_found_in_a_class_of_a_thousand():
    chance, words = random.Random(1), " ".join(HONEST).split()
    clauses = [" ".join(words[n : n + 5]) for n in range(len(words))]
    texts = [" ".join(chance.sample(clauses, 9)) for _ in range(998)]
    assert groups([*texts, ORIGINAL, REWORDED], WRITING) == [[998, 999]]


def test_only_work_that_has_most_of_the_solution_is_like_it():
    solution = USUAL_CODE + OWN_CODE
    texts = {"copied": f"print(1)\n{solution}", "part": USUAL_CODE + OWN_CODE[:60]}
    assert list(like_the_solution(texts, solution, "", EXACT_CODE, 0.8).texts) == ["copied"]
    assert like_the_solution({"ada": USUAL_CODE}, USUAL_CODE, "", EXACT_CODE, 0.8) is None
    assert like_the_solution({"ada": ORDINARY}, ORDINARY, "", WRITING, 0.4) is None


@given(st.text(), st.text())
def test_highlighting_changes_no_text(text, other):
    for reading in (WRITING, CODE):
        pieces = reading.marked(text + other + text, reading.phrases(text))
        assert "".join(piece for piece, _ in pieces) == text + other + text
