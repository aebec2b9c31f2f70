"""The skills that the course teaches, two to a lesson, and the problems that test each."""

from collections.abc import Sequence
from dataclasses import dataclass

from oddslab.tutor.problems import (
    Maker,
    abstracts,
    adjustment,
    binary,
    case_control,
    categorical,
    continuous,
    interaction,
    interval,
    log,
    marginal,
    odds,
    paper_tables,
    reporting,
    risk,
    sparse,
    table,
)


@dataclass(frozen=True)
class Skill:
    """Something to know, and its problems. Progress files store the `id`: a lesson and a letter."""

    id: str
    name: str
    makers: Sequence[Maker]

    @property
    def lesson(self) -> int:
        return int(self.id[:-1])


SKILLS = [
    Skill(
        "1a",
        "Find odds and log-odds",
        [odds.from_counts, odds.from_percentage, abstracts.one_groups_odds],
    ),
    Skill("1b", "Go back to a probability", [odds.from_odds, odds.from_log_odds]),
    Skill(
        "2a", "Compare two groups", [table.from_counts, table.from_rows, abstracts.compare_groups]
    ),
    Skill(
        "2b",
        "Put an odds ratio into words",
        [table.as_a_percentage, abstracts.report_the_counts],
    ),
    Skill(
        "3a",
        "Turn an odds ratio into risks",
        [risk.new_risk, risk.implied_comparison, abstracts.risk_elsewhere],
    ),
    Skill(
        "3b",
        "Find a number needed to treat",
        [risk.needed_from_trial, risk.needed_from_odds_ratio, abstracts.number_needed],
    ),
    Skill(
        "4a",
        "Read a model's output",
        [binary.from_output, binary.name_the_number, binary.reversed_coding],
    ),
    Skill(
        "4b",
        "Fit a model to two groups",
        [
            binary.predict_the_output,
            binary.fit_rows,
            binary.fit_counts,
            abstracts.predict_the_slope,
        ],
    ),
    Skill(
        "5a",
        "Calculate an interval or a test",
        [interval.from_counts, interval.from_output, abstracts.add_the_interval],
    ),
    Skill(
        "5b",
        "Read a published interval",
        [
            interval.from_a_paper,
            interval.what_it_shows,
            interval.two_methods,
            paper_tables.standard_error,
        ],
    ),
    Skill(
        "6a",
        "Compare any two groups",
        [categorical.two_rows, categorical.one_risk, paper_tables.two_levels],
    ),
    Skill(
        "6b",
        "Find an interval for any two groups",
        [categorical.error_of_a_difference, categorical.from_data],
    ),
    Skill(
        "7a",
        "Find an odds ratio for any step",
        [
            continuous.odds_ratio_from_slope,
            continuous.interval_from_slope,
            continuous.change_of_step,
            paper_tables.another_step,
        ],
    ),
    Skill(
        "7b",
        "Predict risks from a line",
        [continuous.risk_from_a_line, continuous.risks_from_data],
    ),
    Skill("8a", "Adjust an odds ratio", [adjustment.pool_the_tables, adjustment.adjust_in_a_model]),
    Skill(
        "8b",
        "Say what adjustment means",
        [adjustment.report_the_output, adjustment.name_the_role, abstracts.report_the_adjusted],
    ),
    Skill(
        "9a",
        "Read a model with a product term",
        [
            interaction.odds_ratio_from_output,
            interaction.odds_ratio_in_subgroup,
            paper_tables.subgroups,
            paper_tables.subgroup_counts,
        ],
    ),
    Skill(
        "9b",
        "Fit an interaction, with its error",
        [interaction.standard_error_from_output, interaction.odds_ratio_from_data],
    ),
    Skill(
        "10a",
        "Read a logged predictor's slope",
        [log.odds_ratio_for_multiple, log.odds_ratio_between_values, log.interval_for_multiple],
    ),
    Skill(
        "10b",
        "Compare any two values on a log scale",
        [log.change_of_multiple, log.odds_ratio_from_data, paper_tables.another_multiple],
    ),
    Skill("11a", "Standardise risks", [marginal.from_two_strata, marginal.from_printed_model]),
    Skill(
        "11b",
        "Measure additive interaction",
        [marginal.from_four_risks, paper_tables.joint_exposures],
    ),
    Skill(
        "12a",
        "Analyse cases and controls",
        [
            case_control.from_cases_and_controls,
            case_control.back_to_the_population,
            abstracts.cases_and_controls,
        ],
    ),
    Skill(
        "12b",
        "Analyse matched pairs",
        [case_control.from_matched_pairs, paper_tables.matched_pairs],
    ),
    Skill("13a", "Deal with an empty cell", [sparse.fill_an_empty_cell, sparse.read_a_runaway_fit]),
    Skill(
        "13b",
        "Allow for curves and repeated rows",
        [sparse.compare_on_a_curve, sparse.undo_the_copies],
    ),
    Skill(
        "14a",
        "Check a paper's words",
        [reporting.judge_a_sentence, reporting.correct_times_as_likely],
    ),
    Skill(
        "14b",
        "Check a paper's numbers",
        [
            reporting.check_the_crude_ratio,
            reporting.spot_the_other_method,
            paper_tables.missing_crude_ratio,
        ],
    ),
]


def skills_of(lesson: int) -> list[Skill]:
    return [skill for skill in SKILLS if skill.lesson == lesson]
