"""Practice in reading an abstract. The design decides what can be claimed, and each abstract
gives its counts in its own way, among numbers that aren't needed.
"""

import random
from dataclasses import dataclass

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import sentence_code, two_groups
from oddslab.tutor.questions import Question


@dataclass(frozen=True)
class _Study:
    """A study's abstract, with gaps for its counts.

    In `text`, the exposed are `a` with the outcome and `b` without, of `n1`; the others are
    `c` and `d`, of `n0`. `lost` more people were approached. `confounders` is empty in a trial.
    """

    outcome: str
    exposed: str
    unexposed: str
    text: str
    confounders: str = ""
    helps: bool = False


_TRIALS = [
    _Study(
        "stopping smoking", "smokers sent texts", "smokers given a leaflet",
        "We screened {approached} smokers, and assigned {n} at random to daily text messages "
        "({n1}) or to a leaflet ({n0}). After six months, {c} in the leaflet group and {a} in "
        "the text group had stopped smoking.",
        helps=True,
    ),
    _Study(
        "wound infection", "patients with the new dressing", "patients with gauze",
        "After surgery, a computer assigned patients at random to gauze ({n0}) or to a new "
        "dressing ({n1}). The wound healed *without* infection in {b} with the new dressing, and "
        "in {d} with gauze.",
    ),
    _Study(
        "vaccination", "parents offered a set time", "parents sent the usual letter",
        "We drew lots to decide which of {n} parents were offered a set time for their child's "
        "vaccine. Of those offered a time, {a} came and {b} did not. Of those sent the usual "
        "letter, {c} came and {d} did not.",
        helps=True,
    ),
]  # fmt: skip
_OBSERVED = [
    _Study(
        "depression", "people who live alone", "people who live with others",
        "We recruited {approached} adults without depression, of whom {lost} left the study. We "
        "followed the other {n} for five years. Depression began in {cases} of them, including "
        "{a} of the {n1} who lived alone.",
        "age and income",
    ),
    _Study(
        "illness", "guests who ate the rice", "guests who ate no rice",
        "After a wedding with {approached} guests, we interviewed {n}. Of those who had eaten the "
        "rice, {a} fell ill and {b} stayed well. Of the others, {d} stayed well and {c} fell ill.",
        "the other dishes eaten",
    ),
    _Study(
        "anaemia", "rural women", "urban women",
        "In one week, we tested the blood of {n} women, of whom {n1} were rural and the rest "
        "urban. We found anaemia in {c} urban women and {a} rural women.",
        "age and pregnancy",
    ),
    _Study(
        "dropping out", "students with a job", "students without a job",
        "We read the records of {n} students. Of the {n0} without a job, {d} finished their "
        "degree, as did {b} of the {n1} with a job. All the others dropped out.",
        "school grades",
    ),
    _Study(
        "egg loss", "nests near a path", "nests far from a path",
        "We watched {n} nests of a shore bird over {years} summers. Eggs were lost from {a} of "
        "the {n1} nests near a path, and from {c} of the other nests, which were far from one.",
        "plant cover",
    ),
]  # fmt: skip


@dataclass(frozen=True)
class _Abstract:
    """A study with its counts. `code` assigns the four cells."""

    study: _Study
    first: ask.Group
    second: ask.Group
    text: str
    code: str

    @property
    def versus(self) -> str:
        return f"{self.study.outcome}, for {self.study.exposed} against {self.study.unexposed}"

    def problem(self, asked: str, question: Question, answer: str) -> Problem:
        return Problem(f"{_quoted(self.text)}{asked}", question, f"{self.code}answer = {answer}")


def one_groups_odds(rng: random.Random) -> Problem:
    paper = _abstract(rng)
    name, group, other, ratio = rng.choice(
        [
            (paper.study.exposed, paper.first, paper.second, "a / b"),
            (paper.study.unexposed, paper.second, paper.first, "c / d"),
        ]
    )
    question = ask.odds(group).also({"other-group": other.odds})
    return paper.problem(f"What are the odds of {paper.study.outcome} in {name}?", question, ratio)


def compare_groups(rng: random.Random) -> Problem:
    paper = _abstract(rng)
    measure, kind, formula = rng.choice(
        [
            ("odds ratio", ask.table_odds_ratio, "(a / b) / (c / d)"),
            ("odds ratio", ask.table_odds_ratio, "(a / b) / (c / d)"),
            ("risk ratio", ask.risk_ratio, "(a / (a + b)) / (c / (c + d))"),
        ]
    )
    if paper.study.outcome == "anaemia":  # A survey finds who has it now.
        measure = measure.replace("risk", "prevalence")
    question = kind(paper.first, paper.second)
    return paper.problem(f"Find the {measure} of {paper.versus}.", question, formula)


def report_the_counts(rng: random.Random) -> Problem:
    paper = _abstract(rng, rng.choice([_TRIALS, _OBSERVED]))
    size = ask.table_odds_ratio(paper.first, paper.second)
    question = _sentence(paper.study, size, adjusted=False)
    asked = "Find the odds ratio from these counts, and report it."
    return paper.problem(asked, question, sentence_code(question, "(a / b) / (c / d)"))


def report_the_adjusted(rng: random.Random) -> Problem:
    paper, adjusted = _abstract(rng, _OBSERVED), rng.random() < 0.6
    crude = round(paper.first.odds / paper.second.odds, 2)
    after = round(crude ** rng.choice([0.4, 0.6, -0.15]), 2)
    wanted, other = (after, crude) if adjusted else (crude, after)
    slip = "crude-for-adjusted" if adjusted else "adjusted-for-crude"
    question = _sentence(paper.study, ask.Numeric(wanted, {slip: other}), adjusted)
    text = (
        f"{paper.text} The odds ratio of {paper.versus}, was {crude:.2f}. It was {after:.2f} "
        f"in a model that also had {paper.study.confounders}."
    )
    asked = f"Report the {'adjusted' if adjusted else 'crude'} odds ratio."
    return Problem(
        _quoted(text) + asked, question, f"answer = {sentence_code(question, str(wanted))}"
    )


def risk_elsewhere(rng: random.Random) -> Problem:
    paper, baseline = _abstract(rng), rng.randint(6, 45) / 100
    study, ratio = paper.study, round(paper.first.odds / paper.second.odds, 2)
    question = ask.risk_after(ratio, baseline)
    return Problem(
        f"{_quoted(f'{paper.text} The odds ratio of {paper.versus}, was {ratio}.')}Where you work, "
        f"the chance of {study.outcome} in {study.unexposed} is {baseline:.0%}. If the same odds "
        f"ratio holds there, what is the chance in {study.exposed}, as a proportion?",
        question,
        f"odds = {baseline} / (1 - {baseline}) * {ratio}\nanswer = odds / (1 + odds)",
    )


def number_needed(rng: random.Random) -> Problem:
    paper = _abstract(rng, _TRIALS)
    # The kind of question counts bad outcomes, so a good one is counted by its absence.
    risks = [1 - g.risk if paper.study.helps else g.risk for g in (paper.first, paper.second)]
    return paper.problem(
        "Find the number needed to treat, for one more good result. Leave it unrounded.",
        ask.number_needed_to_treat(*risks),
        "1 / abs(a / (a + b) - c / (c + d))",
    )


def predict_the_slope(rng: random.Random) -> Problem:
    paper = _abstract(rng)
    return paper.problem(
        f"A logistic regression of {paper.study.outcome} has one predictor, which is 1 for "
        f"{paper.study.exposed} and 0 for {paper.study.unexposed}. What will its slope be?",
        ask.table_slope(paper.first, paper.second),
        "np.log(a / b) - np.log(c / d)",
    )


def add_the_interval(rng: random.Random) -> Problem:
    paper = _abstract(rng)
    return paper.problem(
        f"The authors gave no interval. Find the 95% Wald interval for the odds ratio of "
        f"{paper.versus}, as `[lower, upper]`.",
        ask.table_interval(paper.first, paper.second),
        "np.exp(\n    np.log((a / b) / (c / d))\n"
        "    + np.array([-1.96, 1.96]) * np.sqrt(1 / a + 1 / b + 1 / c + 1 / d)\n)",
    )


def cases_and_controls(rng: random.Random) -> Problem:
    controls, cases = sorted(two_groups(rng), key=lambda group: group.risk)
    outcome, exposure, text = rng.choice(
        [
            (
                "head injury", "riding with no helmet",
                f"We found {cases.total} cyclists treated for a head injury, and {controls.total} "
                f"treated for other injuries. A helmet had been worn by {cases.others} of the "
                f"first group and {controls.others} of the second.",
            ),
            (
                "a rare lung cancer", "mining",
                f"We interviewed {cases.total + controls.total} men: {cases.total} from a register "
                "of a rare lung cancer, and the rest from the list of voters. In all, "
                f"{cases.events + controls.events} had been miners, of whom {cases.events} were "
                "from the register.",
            ),
        ]
    )  # fmt: skip
    return Problem(
        f"{_quoted(text)}How strongly is {exposure} associated with {outcome}? Give the one ratio "
        "that this design can estimate, for the exposed against the unexposed.",
        ask.case_control_odds_ratio(cases, controls),
        f"case_odds = {cases.events} / {cases.others}  # Exposed, and not exposed.\n"
        f"control_odds = {controls.events} / {controls.others}\nanswer = case_odds / control_odds",
    )


def _abstract(rng: random.Random, studies: list[_Study] | None = None) -> _Abstract:
    study = rng.choice(studies or _TRIALS + _OBSERVED)
    lower, higher = sorted(two_groups(rng), key=lambda group: group.risk)
    first, second = (higher, lower) if study.helps or study.confounders else (lower, higher)
    a, b, c, d = first.events, first.others, second.events, second.others
    n, lost = a + b + c + d, rng.randint(11, 60)
    text = study.text.format(
        a=a, b=b, c=c, d=d, n1=a + b, n0=c + d, n=n, cases=a + c,
        lost=lost, approached=n + lost, years=rng.randint(2, 6),
    )  # fmt: skip
    code = (
        f"# With the outcome, and without it.\na, b = {a}, {b}  # {study.exposed.capitalize()}\n"
        f"c, d = {c}, {d}  # {study.unexposed.capitalize()}\n"
    )
    return _Abstract(study, first, second, text, code)


def _quoted(text: str) -> str:
    return f"This is from the abstract of a fictional paper.\n\n> {text}\n\n"


def _sentence(study: _Study, size: ask.Numeric, adjusted: bool) -> Question:
    return ask.odds_ratio_sentence(
        size,
        outcome=study.outcome,
        group=study.exposed,
        reference=study.unexposed,
        covariates=study.confounders or "age",
        adjusted=adjusted,
        randomised=not study.confounders,
    )
