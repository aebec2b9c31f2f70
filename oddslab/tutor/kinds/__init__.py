"""Kinds of question. Each derives its right answer, its mistakes, its hints and its working.

A key declares its questions with these: `from oddslab.tutor import kinds as ask`.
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
    count_without,
    expected_count,
    log_odds,
    odds,
    odds_from_log_odds,
    odds_in_each,
    probability_from_log_odds,
    probability_from_odds,
    risk,
)
from oddslab.tutor.kinds.comparison import compare
from oddslab.tutor.kinds.continuous import (
    added_risk,
    centred_intercept,
    centred_risk,
    interval_for_step,
    odds_ratio_for_step,
    percent_for_step,
    rescaled_odds_ratio,
)
from oddslab.tutor.kinds.groups import Group, groups
from oddslab.tutor.kinds.interactions import (
    crossing_point,
    interaction_sentence,
    interaction_statistic,
    printed_interaction_odds_ratio,
    printed_interaction_standard_error,
    ratio_of_odds_ratios,
    ratio_of_odds_ratios_interval,
)
from oddslab.tutor.kinds.intervals import (
    interval_sentence,
    interval_verdict,
    likelihood_ratio_statistic,
    reversed_interval,
    sample_size,
    standard_error_from_interval,
    table_interval,
    table_standard_error,
    wald_interval,
    wald_z,
)
from oddslab.tutor.kinds.levels import (
    coefficient_count,
    printed_level_odds_ratio,
    printed_level_standard_error,
)
from oddslab.tutor.kinds.logs import (
    aic_difference,
    factor_sentence,
    interval_for_factor,
    odds_ratio_for_factor,
    odds_ratio_from_doubling,
    slope_in_base,
)
from oddslab.tutor.kinds.marginal import (
    excess_risk,
    fitted_population,
    marginal_odds_ratio,
    mixed_population,
    poisson_interval,
    standardised_difference,
    standardised_ratio,
    standardised_risk,
    standardised_sentence,
)
from oddslab.tutor.kinds.models import (
    interval,
    log_odds_ratio,
    odds_ratio,
    predicted_risk,
    standard_error,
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
    clustered_interval,
    curved_odds_ratio,
    firth_interval,
    firth_odds_ratio,
    rows_dropped,
    standard_error_without_copies,
)
from oddslab.tutor.kinds.tables import risk_difference, risk_ratio, table_cells, table_odds_ratio
from oddslab.tutor.kinds.wording import odds_ratio_sentence, percent_change, words
from oddslab.tutor.questions import RIGHT, Choice, Numeric, Sentence, Written
from oddslab.tutor.samples import Sample
