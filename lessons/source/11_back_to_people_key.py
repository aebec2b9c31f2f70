from dataclasses import replace

import statsmodels.api as sm
import statsmodels.formula.api as smf

import oddslab as ol
from oddslab.tutor import kinds as ask

FROM_ZERO = ("took the higher score for the size of the step", "How far apart are the two scores?")


def questions():
    trial, formula = ol.load("indomethacin_trial"), "pancreatitis ~ arm + risk_score"
    model = ol.fit(formula, trial)
    drug = ask.compare(model, "arm", "Indomethacin", "Placebo")
    everyone = ask.fitted_population(drug)
    clinic = ask.fitted_population(drug, among="risk_score <= 2")
    refit = ol.fit(formula, trial.query("risk_score <= 2"))
    misread = {
        "standardise-boundary": ask.fitted_population(drug, among="risk_score < 2"),
        "standardise-refitted": ask.fitted_population(replace(drug, model=refit)),
    }
    poisson, crude = (
        ask.poisson_interval(
            smf.glm(each, trial, family=sm.families.Poisson()).fit(), "arm[T.Indomethacin]", drug
        )
        for each in (formula, "pancreatitis ~ arm")
    )

    return {
        "overall_difference": ask.risk_difference(ask.Group(130, 200), ask.Group(70, 200)),
        "why_guess": ask.Choice(
            {
                "Severity confounds the overall comparison": "change-means-confounding",
                "The drug's odds ratio depends on severity": "change-means-interaction",
                "The trial is too small for the two to agree": "change-means-chance",
                "Odds ratios don't average when groups are mixed": ask.RIGHT,
            },
            hints=[
                "Try to rule each one out from the table.",
                "Does either arm have more severe patients? Would larger counts change any ratio?",
            ],
            working="The arms have the same mix, the halves have the same odds ratio, and a larger "
            "trial would give the same ratios. The gap comes from the odds ratio itself.",
        ),
        "stronger_guess": ask.Choice(
            {
                "Exactly 4, as in each half": "conditional-for-marginal",
                "Nearer to 1 than 3.45 is": ask.RIGHT,
                "Further from 1 than 4 is": "marginal-further-out",
            },
            hints=[
                "Try 2% recovering among the severe on placebo, and 92% among the mild.",
                "Multiply each group's odds by 4. How many more people recover in all?",
            ],
            working="Most patients' outcomes are now nearly settled, so the drug changes few of "
            "them. The two arms' overall risks move closer together.",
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
                "Drug B does more, since its odds ratio is larger": "compare-across-models",
                "Drug A's figure is confounded, and so too small": "change-means-confounding",
                "The two drugs might well be equally effective": ask.RIGHT,
            },
            hints=[
                "Which of the two odds ratios is marginal, and which is conditional?",
                "What would adjusting for five strong predictors do to drug A's figure?",
            ],
            working="Adjusting for strong predictors moves a trial's odds ratio away from 1. "
            "One drug could give both figures.",
        ),
        "drug_risk": ask.standardised_risk(everyone),
        "trial_marginal_or": ask.marginal_odds_ratio(everyone),
        "unit_difference": ask.standardised_difference(clinic)
        .also({name: people.difference for name, people in misread.items()})
        .but(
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
        "ratio_interval": poisson.also({"crude-for-adjusted": crude.right}),
        "factory_reri": ask.excess_risk(0.18, 0.05, 0.08, 0.02),
        "needed": ask.number_needed_to_treat(0.15, 0.24),
        "score_or": ask.odds_ratio(ask.compare(model, "risk_score", 4, 1)).also(
            {FROM_ZERO: ask.compare(model, "risk_score", 4, 0).odds_ratio}
        ),
    }
