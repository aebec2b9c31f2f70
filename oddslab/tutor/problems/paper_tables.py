"""Practice in reading a paper's table, where the right row and column have to be found."""

import random
from dataclasses import dataclass
from math import exp, log, sqrt

from oddslab.tutor import kinds as ask
from oddslab.tutor.problems import Problem
from oddslab.tutor.problems.stories import tell_story, two_groups


@dataclass(frozen=True)
class _Subject:
    """A paper's outcome, a predictor with levels, one per `step` units, and one that is logged."""

    outcome: str
    factor: str
    levels: tuple[str, str, str]
    linear: str
    step: int
    unit: str
    logged: str


_SUBJECTS = [
    _Subject(
        "readmission", "Discharged to", ("Family", "Own home", "Care home"),
        "Age", 10, "years", "Length of stay",
    ),
    _Subject(
        "tooth decay", "Usual drink", ("Water", "Milk", "Juice"),
        "Sugar eaten a day", 20, "g", "Time since a dental visit",
    ),
    _Subject(
        "a late loan payment", "Type of job", ("Permanent", "Temporary", "Self-employed"),
        "Length of the loan", 6, "months", "Size of the loan",
    ),
    _Subject(
        "lameness in a cow", "Barn floor", ("Straw", "Rubber", "Concrete"),
        "Weight", 50, "kg", "Size of the herd",
    ),
]  # fmt: skip


@dataclass(frozen=True)
class _Row:
    """Odds ratios as they are printed, with the limits of the adjusted one."""

    crude: float
    adjusted: float
    limits: tuple[float, float]

    def __str__(self) -> str:
        return f"{self.adjusted:.2f} ({self.limits[0]:.2f} to {self.limits[1]:.2f})"


@dataclass(frozen=True)
class _Table:
    subject: _Subject
    groups: dict[str, ask.Group]
    rows: dict[str, _Row]

    def text(self, missing: str = "") -> str:
        subject, reference = self.subject, self.subject.levels[0]
        counts = {name: f"{group.events}/{group.total}" for name, group in self.groups.items()}
        labels = {name: f"{subject.factor}: {name}" for name in subject.levels} | {
            subject.linear: f"{subject.linear}, per {subject.step} {subject.unit}",
            subject.logged: f"{subject.logged}, per doubling",
        }
        lines = [f"| {labels[reference]} | {counts[reference]} | 1 (reference) | 1 (reference) |"]
        for name, row in self.rows.items():
            crude = "?" if name == missing else f"{row.crude:.2f}"
            lines.append(f"| {labels[name]} | {counts.get(name, '')} | {crude} | {row} |")
        return (
            f"A fictional paper has this table of odds ratios (OR) for {subject.outcome}. The last "
            "column is from one model with all three variables, and has 95% Wald intervals.\n\n"
            "| | Cases/total | Crude OR | Adjusted OR |\n|:--|--:|--:|--:|\n"
            + "\n".join(lines)
            + "\n\n"
        )


def standard_error(rng: random.Random) -> Problem:
    table = _table(rng)
    reference, *others = table.subject.levels
    level = rng.choice(others)
    low, high = table.rows[level].limits
    return Problem(
        f"{table.text()}Find the standard error of the log odds ratio in the last column, for "
        f"{level} against {reference}.",
        ask.standard_error_from_interval(table.rows[level].adjusted, low, high),
        f"answer = (np.log({high}) - np.log({low})) / (2 * 1.96)",
    )


def two_levels(rng: random.Random) -> Problem:
    table = _table(rng)
    first, second = rng.sample(table.subject.levels[1:], 2)
    top, bottom = table.rows[first], table.rows[second]
    question = ask.Numeric(
        top.adjusted / bottom.adjusted,
        {
            "level-wrong-ref": top.adjusted,
            "or-inverted": bottom.adjusted / top.adjusted,
            "level-subtract-ors": top.adjusted - bottom.adjusted,
            "crude-for-adjusted": top.crude / bottom.crude,
        },
        hints=[
            "Each row compares its group with the reference. Which two rows do you need?",
            "Divide one row's odds ratio by the other's. The reference group's odds cancel.",
        ],
        working=f"Both rows have the same reference, so it cancels: {top.adjusted} / "
        f"{bottom.adjusted} = {top.adjusted / bottom.adjusted:#.3g}.",
    )
    return Problem(
        f"{table.text()}From the last column, find the odds ratio for {first} against {second}.",
        question,
        f"answer = {top.adjusted} / {bottom.adjusted}",
    )


def another_step(rng: random.Random) -> Problem:
    table = _table(rng)
    subject, row = table.subject, table.rows[table.subject.linear]
    step = round(subject.step * rng.choice([0.5, 1.5, 2.5, 3]))
    question = ask.rescaled_odds_ratio(row.adjusted, subject.step, step)
    return Problem(
        f"{table.text()}From the last column, find the odds ratio for an increase of {step} "
        f"{subject.unit} in {subject.linear.lower()}.",
        question.also({"crude-for-adjusted": row.crude ** (step / subject.step)}),
        f"slope = np.log({row.adjusted}) / {subject.step}\nanswer = np.exp({step} * slope)",
    )


def another_multiple(rng: random.Random) -> Problem:
    table, factor = _table(rng), rng.choice([3, 5, 8, 10])
    row = table.rows[table.subject.logged]
    question = ask.odds_ratio_from_doubling(row.adjusted, factor)
    return Problem(
        f"{table.text()}Find the adjusted odds ratio when {table.subject.logged.lower()} is "
        f"{factor} times as great.",
        question.also({"crude-for-adjusted": row.crude ** (log(factor) / log(2))}),
        f"doublings = np.log2({factor})\nanswer = {row.adjusted} ** doublings",
    )


def missing_crude_ratio(rng: random.Random) -> Problem:
    table = _table(rng)
    reference, *others = table.subject.levels
    level = rng.choice(others)
    first, second = table.groups[level], table.groups[reference]
    return Problem(
        f"{table.text(missing=level)}What number belongs in place of the question mark?",
        ask.table_odds_ratio(first, second).also(
            {"adjusted-for-crude": table.rows[level].adjusted}
        ),
        f"odds = {first.events} / ({first.total} - {first.events})\n"
        f"reference_odds = {second.events} / ({second.total} - {second.events})\n"
        "answer = odds / reference_odds",
    )


def subgroups(rng: random.Random) -> Problem:
    story = tell_story(rng)
    zero, one = rng.choice([("Men", "Women"), ("Inland", "Coast"), ("Winter", "Summer")])
    ratios = dict(
        zip((zero, one), (n / 100 for n in rng.sample(range(60, 380, 7), 2)), strict=True)
    )
    spread = rng.uniform(1.3, 1.7)
    rows = "".join(
        f"| {name} | {ratio:.2f} | {ratio / spread:.2f} to {ratio * spread:.2f} |\n"
        for name, ratio in rng.sample(list(ratios.items()), 2)
    )
    top, bottom = ratios[one], ratios[zero]
    return Problem(
        f"A fictional paper gives the odds ratio of {story.outcome}, for {story.versus()}, "
        "in two subgroups.\n\n| Subgroup | Odds ratio | 95% interval |\n"
        f"|:--|--:|--:|\n{rows}\nBoth come from one model with a product term. It codes {one} as 1 "
        f"and {zero} as 0. What is exp(coefficient) for the product term?",
        _product_term(top, bottom, zero),
        f"answer = {top} / {bottom}",
    )


def subgroup_counts(rng: random.Random) -> Problem:
    outcome, treatment, zero, one = rng.choice(
        [
            ("relief from pain", "the drug", "Non-smokers", "Smokers"),
            ("passing the exam", "tutoring", "Day students", "Evening students"),
            ("germination", "soaking", "Fresh seeds", "Old seeds"),
        ]
    )
    # The treatment helps in both subgroups.
    pairs = {name: sorted(two_groups(rng), key=lambda g: -g.risk) for name in (zero, one)}
    rows = "".join(
        f"| {name} | {a.events} of {a.total} | {b.events} of {b.total} |\n"
        for name, (a, b) in pairs.items()
    )
    bottom, top = (a.odds / b.odds for a, b in pairs.values())
    code = "".join(
        f"or_{n} = ({a.events} / {a.others}) / ({b.events} / {b.others})  # {name}\n"
        for n, (name, (a, b)) in enumerate(pairs.items())
    )
    return Problem(
        f"A fictional experiment has this table. The outcome is {outcome}.\n\n"
        f"| | With {treatment} | Without |\n"
        f"|:--|--:|--:|\n{rows}\nA model has {treatment} (1 for with), the subgroup (1 for "
        f"{one.lower()}) and their product. What will exp(coefficient) be for the product term?",
        _product_term(top, bottom, zero),
        f"{code}answer = or_1 / or_0",
    )


def _product_term(top: float, bottom: float, coded_zero: str) -> ask.Numeric:
    nudge = "Divide the odds ratio in the subgroup coded 1 by that in the subgroup coded 0."
    return ask.Numeric(
        top / bottom,
        {
            ("divided the two odds ratios the other way up", nudge): bottom / top,
            "ror-difference": top - bottom,
            ("stopped at one subgroup's odds ratio", nudge): top,
            "ror-is-log": log(top / bottom),
        },
        hints=[
            f"The main effect is the odds ratio in the subgroup coded 0: {coded_zero.lower()}.",
            "What must that be multiplied by, to give the odds ratio in the other subgroup?",
        ],
        working=f"It is the ratio of the two odds ratios: {top:.4g} / {bottom:.4g} = "
        f"{top / bottom:#.3g}.",
    )


def joint_exposures(rng: random.Random) -> Problem:
    outcome, first, second = rng.choice(
        [
            ("hearing loss", "Loud workplace", "Solvent use"),
            ("a stomach bleed", "Painkiller", "Blood thinner"),
            ("crop failure", "Late sowing", "Dry spring"),
        ]
    )
    base = rng.randint(2, 6)
    alone = [base + extra for extra in rng.sample(range(3, 14), 2)]
    percents = [max(alone) + rng.randint(2, 30), *alone, base]
    totals = rng.sample(range(200, 1300, 100), 4)
    counts = [(percent * n // 100, n) for percent, n in zip(percents, totals, strict=True)]
    labels = ["Yes | Yes", "Yes | No", "No | Yes", "No | No"]
    rows = [f"| {label} | {a} | {n} |\n" for label, (a, n) in zip(labels, counts, strict=True)]
    risks = ", ".join(f"{a} / {n}" for a, n in counts)
    return Problem(
        f"A fictional cohort study counted cases of {outcome}.\n\n| {first} | {second} | Cases | "
        f"Total |\n|:--|:--|--:|--:|\n{''.join(rng.sample(rows, 4))}\nWith neither exposure as the "
        "reference, find the relative excess risk due to interaction (RERI).",
        ask.excess_risk(*(a / n for a, n in counts)),
        f"both, first, second, neither = {risks}\n"
        "answer = both / neither - first / neither - second / neither + 1",
    )


def matched_pairs(rng: random.Random) -> Problem:
    design, case, control, exposure = rng.choice(
        [
            ("studied pairs of adult twins who live apart. In each pair, just one had eczema",
             "Twin with eczema", "Other twin", "a cat"),
            ("asked drivers about a crash, and about the same trip a week before",
             "Crash trip", "Earlier trip", "a phone call"),
            ("matched each farm with bird flu to the nearest farm without",
             "Farm with flu", "Nearest farm", "a pond"),
        ]
    )  # fmt: skip
    case_only, control_only = rng.randint(25, 60), rng.randint(8, 18)
    both, neither = rng.randint(30, 70), rng.randint(40, 90)
    return Problem(
        f"A fictional paper {design}. Its table counts pairs.\n\n"
        f"| | {control}: {exposure} | {control}: none |\n|:--|--:|--:|\n"
        f"| {case}: {exposure} | {both} | {case_only} |\n"
        f"| {case}: none | {control_only} | {neither} |\n\n"
        f"Find the matched odds ratio for {exposure} against none.",
        ask.matched_pairs_odds_ratio(both, case_only, control_only, neither),
        f"# Only the pairs that differ say anything.\nanswer = {case_only} / {control_only}",
    )


def _table(rng: random.Random) -> _Table:
    subject = rng.choice(_SUBJECTS)
    risks = [rng.uniform(0.1, 0.16), rng.uniform(0.22, 0.3), rng.uniform(0.38, 0.5)]
    totals = rng.sample(range(180, 600), 3)
    groups = {
        level: ask.Group(round(risk * total), total)
        for level, risk, total in zip(subject.levels, risks, totals, strict=True)
    }
    reference, *others = groups.values()
    rows = {}
    for level, group in zip(subject.levels[1:], others, strict=True):
        cells = (group.events, group.others, reference.events, reference.others)
        rows[level] = _row(rng, group.odds / reference.odds, 1.1 * sqrt(sum(1 / n for n in cells)))
    for name in (subject.linear, subject.logged):
        rows[name] = _row(rng, rng.uniform(1.4, 2.1), rng.uniform(0.05, 0.1))
    return _Table(subject, groups, rows)


def _row(rng: random.Random, crude: float, error: float) -> _Row:
    adjusted, margin = round(crude ** rng.uniform(0.55, 0.85), 2), exp(1.96 * error)
    limits = round(adjusted / margin, 2), round(adjusted * margin, 2)
    return _Row(round(crude, 2), adjusted, limits)
