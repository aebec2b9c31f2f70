from functools import cache
from math import exp
from typing import Any

import statsmodels.api as sm
import statsmodels.formula.api as smf

import oddslab as ol
from oddslab.tutor import kinds as ask
from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.intervals import interval_question, work_limits
from oddslab.tutor.working.steps import PLAUSIBLE, Slip, Steps

HINTS = {
    "score_plot": [
        'Start with `sns.pointplot(banded, x="band", y="pancreatitis", hue="arm")`.',
        "The vertical lines are intervals. To hide them, add `errorbar=None` inside the brackets.",
        'On the next lines, use `plt.xlabel("...")` and `plt.ylabel("...")` with your own words.',
    ]
}


def questions():
    trial, formula = ol.load("indomethacin_trial"), "pancreatitis ~ arm + risk_score"
    model = ol.fit(formula, trial)
    drug = ask.compare(model, "arm", "Indomethacin", "Placebo")
    everyone = ask.fitted_population(drug)
    clinic = ask.fitted_population(drug, among="risk_score <= 2")
    poisson = smf.glm(formula, trial, family=sm.families.Poisson()).fit()

    return {
        "overall_difference": ask.risk_difference(ask.Group(130, 200), ask.Group(70, 200)),
        "why_guess": ask.Choice(
            {
                "Severity confounds the overall comparison": "change-means-confounding",
                "The drug's odds ratio may differ between the halves": "change-means-interaction",
                "The trial is too small for the two to agree": "change-means-chance",
                "An overall odds ratio need not be an average of those in the halves": ask.RIGHT,
            },
            hints=[
                "Check each option against the table. Which of them can't be true?",
                "Does either arm have more severe patients? Would larger counts change any ratio?",
            ],
            working="The arms have the same mix, the halves have the same odds ratio, and a larger "
            "trial would give the same ratios. The gap comes from the odds ratio itself.",
        ),
        "stronger_guess": ask.Choice(
            {
                "Exactly 4": "conditional-for-marginal",
                "Between 1 and 3.45": ask.RIGHT,
                "More than 4": "marginal-further-out",
                "It could be above 4 or below 4": (
                    "expected the direction to be unknown",
                    "The arms are balanced, so the odds ratio moves the same way as in the first "
                    "trial.",
                ),
            },
            hints=[
                "Try 2% recovering among the severe on placebo, and 92% among the mild.",
                "Multiply each group's odds by 4. How many more people recover in all?",
            ],
            working="Most severe patients stay ill with either treatment, and most mild patients "
            "recover with either. So the two arms' overall risks are closer together.",
        ),
        "mixed_or": ask.marginal_odds_ratio(ask.mixed_population(6, [0.1, 0.7], [300, 100])).but(
            hints=[
                "In each group, turn the placebo risk into odds, multiply by 6, and turn it back.",
                "How many of the 400 recover if all have the drug? And if all have placebo?",
                "Find the odds ratio from those two totals.",
            ]
        ),
        "two_papers": ask.Choice(
            {
                "Drug B is more effective": "compare-across-models",
                "Drug A's odds ratio is confounded, and too small": "change-means-confounding",
                "The two drugs might be equally effective": ask.RIGHT,
            },
            hints=[
                "Which of the two odds ratios is marginal, and which is conditional?",
                "What would adjusting for five strong predictors do to drug A's odds ratio?",
            ],
            working="Adjusting for strong predictors moves a trial's odds ratio away from 1. "
            "One drug could give both numbers.",
        ),
        "drug_risk": ask.standardised_risk(everyone).but(
            hints=[
                'Step 1 is `trial.assign(arm="Indomethacin")`. Give that copy a name.',
                "Give the copy to `model.predict`, and put `.mean()` after the closing bracket.",
            ]
        ),
        "trial_marginal_or": ask.marginal_odds_ratio(everyone).but(
            hints=[
                "You have both average risks already, in `drug_risk` and `placebo_risk`.",
                "Turn each into odds, with p / (1 − p). Then divide the drug's odds by the "
                "placebo's.",
            ]
        ),
        "unit_difference": ask.standardised_difference(clinic).but(
            hints=[
                "Keep the rows of `trial` whose `risk_score` is 2 or less.",
                "Use `.assign` to put them all on one arm, predict with `model`, and average.",
                "Do the same for the other arm, and subtract.",
            ]
        ),
        "trial_sentence": ask.standardised_sentence(
            everyone,
            "{whom}, the {measure} of pancreatitis on indomethacin would be {size} times the "
            "{measure} on placebo.",
            everyone="the patients",
            randomised=True,
        ),
        "ratio_interval": poisson_interval(poisson, "arm[T.Indomethacin]", drug),
        "factory_reri": ask.excess_risk(0.18, 0.05, 0.08, 0.02),
        "benefit_reading": ask.Choice(
            {
                "It prevents more at a score of 4": (
                    "read the estimate without its interval",
                    "The estimate is above 0, but part of the interval is below 0.",
                ),
                "It could prevent more at either score": ask.RIGHT,
                "It prevents the same number at both scores": (
                    "took an interval that includes 0 to show no difference",
                    "0 is only one value in the interval. The data don't rule out its upper limit.",
                ),
                "It may prevent none, because the interval includes 0": (
                    "read this row as the drug's effect",
                    "The row compares the drug's effects at two scores. So 0 means equal effects.",
                ),
            },
            hints=[
                "This row is a difference. Which value would mean the same benefit at both scores?",
                "What would a negative value mean? Does the interval include any?",
            ],
            working="The interval includes negative and positive values. A trial that is large "
            "enough to find an effect is often too small to show how that effect varies.",
        ),
        "needed": ask.number_needed_to_treat(0.15, 0.24),
        "score_or": ask.odds_ratio(ask.compare(model, "risk_score", 4, 1)).but(
            taught_in=(7, "From a year to a decade")
        ),
    }


def poisson_interval(fit: Any, term: str, logistic: Comparison) -> ask.Numeric:
    """The robust limits of a risk ratio, from a Poisson fit with the usual standard errors."""

    def rows(result):
        return {row: (result.params[row], result.bse[row]) for row in result.params.index}

    def robust(formula, family):
        return rows(smf.glm(formula, fit.model.data.frame, family=family).fit(cov_type="HC0"))

    @cache
    def other_fits():
        formula, binomial = fit.model.formula, sm.families.Binomial()
        crude = f"{formula.partition('~')[0]} ~ {logistic.variable}"
        return [
            Slip("poisson-not-robust", rows(fit)),
            Slip("or-read-as-rr", rows(logistic.model.result)),
            Slip("or-read-as-rr", robust(formula, binomial), PLAUSIBLE),
            Slip("crude-for-adjusted", robust(crude, fit.model.family)),
        ]

    right = robust(fit.model.formula, fit.model.family)
    other_rows = [
        Slip("other-row", row, PLAUSIBLE, f"read the row `{row}` in place of `{term}`")
        for row in right
    ]

    def method(steps: Steps) -> list[float]:
        output = steps.choose("fit", other_fits) or right
        return work_limits(steps, *output[steps.choose("row", other_rows.copy) or term])

    return interval_question(
        method,
        f"The risk ratio is {exp(fit.params[term]):#.3g}, "
        "with robust limits of {:#.3g} and {:#.3g}.",
        [
            'Use the formula `"pancreatitis ~ arm + risk_score"`.',
            'Use `smf.glm` with `family=sm.families.Poisson()`, and `.fit(cov_type="HC0")`.',
            "Take the exposure's row of `.conf_int()`, and exponentiate it.",
        ],
    )
