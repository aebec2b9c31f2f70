"""Pick a practice problem: which skill, which kind of problem, and numbers that suit it."""

import difflib
import random
import re
from collections import defaultdict
from itertools import combinations

from oddslab.tutor.masters import read_outline
from oddslab.tutor.mastery import standings
from oddslab.tutor.mistakes import catalogue
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.problems import Maker, Problem
from oddslab.tutor.progress import Attempt
from oddslab.tutor.questions import Question, Sentence
from oddslab.tutor.skills import SKILLS, Skill, skills_of
from oddslab.tutor.syllabus import TOPICS, lesson_masters
from oddslab.tutor.tolerance import distance
from oddslab.tutor.verdicts import Outcome

# Two answers this far apart stay apart when both are typed to three significant figures.
_SEPARATION = 0.011
_MOST_DRAWS = 200
# Each later attempt makes an earlier slip count for this much of what it did.
_FADING = 0.9

# What learners call each lesson's subject, beside its topic, its title and its skills.
_OTHER_NAMES = {
    1: "probability, log odds, logit, chance",
    2: "odds ratio, risk ratio, relative risk, risk difference, rr, 2x2, two by two, prevalence",
    3: "baseline risk, number needed to treat, nnt",
    4: "logistic regression, logistic, intercept, coefficient, log odds ratio",
    5: "confidence interval, confidence, ci, standard error, p value, wald",
    6: "category, reference group, dummy, indicator",
    7: "centring, centering",
    8: "confounding, confounder, adjusting, adjusted, multiple regression, mantel haenszel, "
    "mediator, collider",
    9: "product term, effect modification",
    10: "logarithm, doubling",
    11: "standardisation, standardization, collapsibility, reri, additive interaction",
    12: "matching, matched",
    13: "separation, firth, spline, cluster",
    14: "referee, abstract, writing",
}


def lesson_of(topic: object) -> int | None:
    """The lesson that a learner means, by its number or by words about it."""
    wanted = _plain(str(topic))
    if number := re.fullmatch(r"(?:lesson|chapter|topic|l)? ?(\d{1,3})(?: 0|[ab])?", wanted):
        return int(number[1]) if int(number[1]) in TOPICS else None
    names = {_plain(skill.name): skill.lesson for skill in SKILLS}
    for lesson, master in lesson_masters().items():
        title = read_outline(master).title.partition(" ")[2]
        for name in (title, TOPICS[lesson], *_OTHER_NAMES[lesson].split(", ")):
            names[_plain(name)] = lesson
    within = [name for name in names if re.search(rf"\b{name}s?\b", wanted)]
    # "Log odds" is not about "log". Otherwise the later lesson is the more particular.
    whole = [name for name in within if not any(name in other for other in {*within} - {name})]
    found = whole or difflib.get_close_matches(wanted, names, 1, 0.75)
    return max((names[name] for name in found), default=None)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", text.lower().replace("×", "x")))


def pick_problem(
    lesson: int | None, attempts: list[Attempt], rng: random.Random
) -> tuple[Skill, Problem]:
    """A problem from this lesson or, with none, from those that the learner has begun."""
    attempts = [attempt for attempt in attempts if attempt.lesson in TOPICS]
    if lesson is None and (slip := _recent_slip(attempts, rng)):
        return _provoking(*slip, rng)
    lessons = {lesson} if lesson else {attempt.lesson for attempt in attempts} or {1}
    offered = [s for s in standings(attempts).values() if s.skill.lesson in lessons]
    skill = rng.choices(offered, [standing.level.weight for standing in offered])[0].skill
    return skill, well_posed(rng.choice(skill.makers), rng)


def _recent_slip(attempts: list[Attempt], rng: random.Random) -> tuple[int, str] | None:
    """More often than not, a mistake that was made lately, with the lesson in which it was."""
    slips: dict[tuple[int, str], float] = defaultdict(float)
    for age, attempt in enumerate(reversed(attempts[-200:])):
        if attempt.mistake in catalogue():
            slips[attempt.lesson, attempt.mistake] += _FADING**age
    # One slip just made is three times as likely as a review; twenty attempts on, it is rare.
    weight = sum(slips.values())
    if rng.random() < weight / (weight + 1 / 3):
        return rng.choices(list(slips), list(slips.values()))[0]
    return None


def _provoking(lesson: int, mistake: str, rng: random.Random) -> tuple[Skill, Problem]:
    """A problem in which that mistake can be made, if the lesson has one."""
    makers = [(skill, maker) for skill in skills_of(lesson) for maker in skill.makers]
    rng.shuffle(makers)
    for skill, maker in makers:
        picked = skill, well_posed(maker, rng)
        if mistake in [known.id for known, _ in picked[1].question.wrong_answers()]:
            break
    return picked


def well_posed(maker: Maker, rng: random.Random) -> Problem:
    """One of a maker's problems in which each known mistake gives its own wrong answer."""
    for _ in range(_MOST_DRAWS):
        problem = maker(rng)
        if _answers_are_apart(problem.question):
            return problem
    raise RuntimeError(f"{maker.__name__} made no problem whose mistakes can be told apart.")


def _answers_are_apart(question: Question) -> bool:
    if isinstance(question, Sentence):
        return all(map(_answers_are_apart, question.slots.values()))
    if isinstance(question, Numeric) and min(map(abs, question.right_answer())) < 1e-9:
        return False  # Nothing is within a share of zero.
    wrong = [answer for _, answer in question.wrong_answers()]
    if any(question.judge(answer).outcome == Outcome.RIGHT for answer in wrong):
        return False
    return not isinstance(question, Numeric) or all(
        distance(*pair) > _SEPARATION for pair in combinations([question.right_answer(), *wrong], 2)
    )
