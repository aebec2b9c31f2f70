import pandas as pd

import oddslab as ol
from oddslab.tutor import kinds as ask

HINTS = {
    "log_histogram": [
        "`np.log(rerun_ors)` gives the log of every odds ratio. Give that to `sns.histplot`.",
        "The axis now shows logs, so the vertical line belongs at `np.log(3.66)`.",
    ]
}


def questions():
    trials = ol.load("two_trials_counts")
    rare, common = (trials[trials["scenario"] == name] for name in trials["scenario"].unique())
    arms = ask.groups(rare, "arm", outcome="events", trials="total")
    active, placebo = arms["Active"], arms["Placebo"]
    common_arms = ask.groups(common, "arm", outcome="events", trials="total")
    small = pd.DataFrame({"arm": ["Active", "Placebo"], "events": [8, 2], "total": [40, 40]})
    rare_pair, common_pair, small_pair = map(active_against_placebo, (rare, common, small))
    profile = ask.interval(rare_pair, "profile")
    estimate, other_se = rare_pair.log_odds_ratio, common_pair.standard_error
    both_trials = ask.interval(active_against_placebo(trials), "wald")
    wrong_trial = ("used the rare-outcome trial", "Check which trial the question asks about.")
    wrong_se = ("used the common-outcome trial's standard error", wrong_trial[1])
    pooled = (
        "fitted both trials together",
        "Keep only one trial's rows, and fit the model to those.",
    )
    wrong_scale = (
        "read `coef` on the wrong scale",
        "`coef` has not been exponentiated, so it is on the model's own scale.",
    )
    not_smallest = ("did not look at the cells", "Find the smallest cell in each study.")

    return {
        "spread_shape": ask.Choice(
            {
                "A peak near 3.66, with equal tails on the two sides": "or-spread-symmetric",
                "A peak near 3.66, with a long tail of low values": "or-spread-low-tail",
                "A peak near 3.66, with a long tail of high values": ask.RIGHT,
            },
            hints=[
                "Keep 25 recoveries on treatment. Find the odds ratio with 2 on placebo, then 12.",
                "Both are five away from 7. Are their odds ratios equally far from 3.66?",
            ],
            working="With 12 on placebo the odds ratio falls to about 2, but with 2 it "
            "rises to about 13. Dividing by a small count makes a long tail of high values.",
        ),
        "common_se": ask.table_standard_error(common_arms["Active"], common_arms["Placebo"]),
        "rare_wald": ask.table_interval(active, placebo).also(
            {
                "ci-other-method": profile.right,
                wrong_se: ask.wald_interval(estimate, other_se).right,
            }
        ),
        "four_times_the_patients": ask.Choice(
            {
                "A quarter as wide, and about 5 in 100 will miss": "se-scales-with-n",
                "Half as wide, and about 5 in 100 will miss": ask.RIGHT,
                "Half as wide, and almost none will miss": "ci-size-raises-coverage",
                "Half as wide, and many more will miss": "ci-narrow-misses-more",
            },
            hints=[
                "What happens to 1/a + 1/b + 1/c + 1/d when every cell is four times as large?",
                "Read the meaning of 95% again. Does it mention the size of the study?",
            ],
            working="Each interval is half as wide, but the estimates also vary half as much. So "
            "the same share of the intervals contain the true value.",
        ),
        "rare_z": ask.wald_z(estimate, rare_pair.standard_error).also(
            {wrong_se: ask.wald_z(estimate, other_se).right}
        ),
        "z_from_interval": ask.Choice(
            {
                "It is below −1.96": ask.RIGHT,
                "It is between −1.96 and 1.96": (
                    "took this result to be not significant",
                    "An interval that excludes 1 goes with a z that is more than 1.96 from 0.",
                ),
                "It is above 1.96": (
                    "gave z the wrong sign",
                    "z has the sign of the log odds ratio, and the log of 0.6 is negative.",
                ),
                "We can't tell without the four cells": (
                    "thought that the interval says nothing about z",
                    "The Wald test and the Wald interval always agree.",
                ),
            },
            hints=[
                "Does the interval include 1? What does that tell you about the size of z?",
                "z has the same sign as the log odds ratio. What is the sign of log 0.6?",
            ],
            working="The interval doesn't include 1, so z is more than 1.96 away from 0. The odds "
            "ratio is below 1, so its log is negative, and so is z.",
        ),
        "common_wald": ask.interval(common_pair, "wald")
        .also(
            {
                wrong_trial: rare_pair.limits("wald"),
                pooled: both_trials.right,
                "ci-of-intercept": intercept_limits(common_pair.model),
            }
        )
        .but(
            hints=[
                'Keep the rows whose `scenario` is "Common outcome", and fit the model to them.',
                'Your fit\'s `.conf_int().loc["active"]` gives the limits of the log odds ratio.',
                "Exponentiate both limits, with `np.exp`.",
            ]
        ),
        "output_sentence": ask.Sentence(
            "With the message, the {measure} of stopping were 0.9 higher (95% interval 0.2 to "
            "1.6). The interval {evidence} the value for no association. The study's design "
            "supports a claim of {claim}.",
            {
                "measure": ask.words(
                    {"log-odds": ask.RIGHT, "odds": wrong_scale, "risk": wrong_scale}
                ),
                "evidence": ask.words(
                    {
                        "excludes": ask.RIGHT,
                        "includes": (
                            "looked for 1 in an interval on the log scale",
                            "An odds ratio of 1 means no association, and its log is 0. So look "
                            "for 0.",
                        ),
                    }
                ),
                "claim": ask.words(
                    {"cause and effect": ask.RIGHT, "association only": "say-too-timid"}
                ),
            },
            hints=[
                "Nothing in the summary has been exponentiated. What scale is `coef` on?",
                "Exponentiate 0.2 and 1.6. Is 1 between the two results?",
            ],
            working="The summary is on the log-odds scale, where no association is 0. For the "
            "odds ratio, the interval is 1.22 to 4.95.",
        ),
        "rare_lr": ask.likelihood_ratio_statistic(rare_pair.model).but(
            hints=[
                "Which odds ratio means that the two groups have the same odds?",
                "Give that odds ratio to the function `twice_the_drop`.",
            ]
        ),
        "small_profile": ask.interval(small_pair, "profile")
        .also({wrong_trial: profile.right})
        .but(
            hints=[
                'Fit the model with `ol.fit("events ~ active", small, trials="total")`.',
                'Give `ol.odds_ratios` the model and `ci="profile"`, and display the result.',
                "The limits are in `conf_low` and `conf_high`. You can type them into a list, "
                "with three significant figures or more.",
            ]
        ),
        "where_methods_differ": ask.Choice(
            {
                "30 of 60 people, against 20 of 60": not_smallest,
                "900 of 1,000 people, against 100 of 1,000": not_smallest,
                "We can't tell without fitting all the models": not_smallest,
                "40 of 9,000 people, against 2 of 9,000": ask.RIGHT,
            },
            hints=[
                "Write down the four cells of each study: with and without the outcome.",
                "The methods differ when a cell is small. Which study has the smallest cell?",
            ],
            working="The largest study has a cell with only 2 people. The size of the smallest "
            "cell matters much more than the size of the study.",
        ),
        "paper_se": ask.standard_error_from_interval(1.85, 0.87, 3.93),
        "paper_conclusion": ask.interval_verdict([0.87, 3.93]),
        "rare_sentence": ask.interval_sentence(
            ask.table_odds_ratio(active, placebo),
            profile,
            method="profile",
            outcome="recovery",
            group="treated patients",
            reference="patients on placebo",
            randomised=True,
        ),
        "cautious_risk": ask.risk_after(1.66, baseline_risk=0.2),
        "review_probability": ask.exposed_risk(-1.2, 0.7),
    }


def intercept_limits(model):
    row = model.coefficients["Intercept"], model.standard_errors["Intercept"]
    return ask.wald_interval(*row).right


def active_against_placebo(counts):
    model = ol.fit("events ~ arm", counts, trials="total", reference={"arm": "Placebo"})
    return ask.compare(model, "arm", "Active", "Placebo")
