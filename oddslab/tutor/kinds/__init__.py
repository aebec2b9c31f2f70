"""Kinds of question. Each derives its right answer, its slips, its hints and its working.

A key declares its questions with these: `from oddslab.tutor import kinds as ask`. `__all__` is the
core, which docs/authoring.md describes. The other names serve the bundled homework and practice.
"""

from oddslab.tutor.kinds.adjustment import mantel_haenszel
from oddslab.tutor.kinds.binary import (
    coefficients,
    exposed_risk,
    odds_ratio_from_counts,
    odds_ratio_from_new_outcome,
    odds_ratio_from_rows,
    recoded_coefficients,
    slope_odds_ratio,
    table_intercept,
    table_slope,
)
from oddslab.tutor.kinds.case_control import (
    case_control_odds_ratio,
    matched_odds_ratio,
    matched_pairs_odds_ratio,
    population_risk,
)
from oddslab.tutor.kinds.chances import (
    expected_count,
    log_odds,
    odds,
    odds_from_log_odds,
    probability_from_log_odds,
    probability_from_odds,
    risk,
)
from oddslab.tutor.kinds.comparison import compare
from oddslab.tutor.kinds.groups import Group, groups
from oddslab.tutor.kinds.interactions import (
    crossing_point,
    factor_sentence,
    interaction_sentence,
    interaction_statistic,
    ratio_of_odds_ratios,
    ratio_of_odds_ratios_interval,
)
from oddslab.tutor.kinds.intervals import (
    reversed_interval,
    sample_size,
    standard_error_from_interval,
    table_interval,
    table_standard_error,
    wald_interval,
    wald_z,
)
from oddslab.tutor.kinds.marginal import (
    excess_risk,
    fitted_population,
    marginal_odds_ratio,
    mixed_population,
    standardised_difference,
    standardised_ratio,
    standardised_risk,
    standardised_risks,
    standardised_sentence,
)
from oddslab.tutor.kinds.models import (
    aic_difference,
    interval,
    likelihood_ratio_statistic,
    log_odds_ratio,
    odds_ratio,
    p_value,
    standard_error,
)
from oddslab.tutor.kinds.predictions import (
    added_risk,
    centred_intercept,
    higher_odds,
    predicted_log_odds,
    predicted_odds,
    predicted_risk,
)
from oddslab.tutor.kinds.printed import (
    centred_risk,
    curved_odds_ratio,
    interval_for_factor,
    interval_for_step,
    odds_ratio_for_factor,
    odds_ratio_for_step,
    odds_ratio_from_doubling,
    percent_for_step,
    printed_interaction_odds_ratio,
    printed_interaction_standard_error,
    printed_level_odds_ratio,
    printed_level_standard_error,
    rescaled_odds_ratio,
    slope_in_base,
)
from oddslab.tutor.kinds.reporting import (
    not_wald,
    referee_manuscript,
    referee_sentence,
    results_paragraph,
)
from oddslab.tutor.kinds.risks import (
    number_needed_after,
    number_needed_to_treat,
    risk_after,
    risk_difference_after,
    risk_ratio_after,
)
from oddslab.tutor.kinds.sparse import (
    firth_interval,
    firth_odds_ratio,
    standard_error_without_copies,
)
from oddslab.tutor.kinds.tables import risk_difference, risk_ratio, table_cells, table_odds_ratio
from oddslab.tutor.kinds.wording import (
    choice_from,
    interval_sentence,
    interval_verdict,
    odds_ratio_sentence,
    percent_change,
    words,
)
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.questions import RIGHT, Choice, Sentence, Written
from oddslab.tutor.samples import Sample

__all__ = [
    "RIGHT",
    "Choice",
    "Group",
    "Numeric",
    "Sample",
    "Sentence",
    "Written",
    "choice_from",
    "compare",
    "groups",
    "interval",
    "log_odds",
    "log_odds_ratio",
    "odds",
    "odds_ratio",
    "odds_ratio_sentence",
    "p_value",
    "percent_change",
    "predicted_risk",
    "risk",
    "risk_after",
    "risk_difference",
    "risk_ratio",
    "standard_error",
    "table_cells",
    "table_interval",
    "table_odds_ratio",
    "table_standard_error",
    "words",
]
