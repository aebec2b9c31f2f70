import pandas as pd

import oddslab as ol
from oddslab.tutor import kinds as ask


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
    wrong_trial = ("used the rare-outcome trial", "Which trial does the question ask about?")
    wrong_se = ("used the common-outcome trial's standard error", wrong_trial[1])
    pooled = ("fitted both trials together", "How many patients went into your fit?")

    return {
        "spread_shape": ask.Choice(
            {
                "A bell, with equal tails on the two sides of 3.66": "or-spread-symmetric",
                "A heap near 3.66, with a long tail of low values": "or-spread-low-tail",
                "A heap near 3.66, with a long tail of high values": ask.RIGHT,
            },
            hints=[
                "Keep the 25 recoveries on treatment. Try 2 on placebo, and then 12.",
                "Both are five away from 7. Are their odds ratios equally far from 3.66?",
            ],
            working="With 12 on placebo the odds ratio falls to about 2, but with 2 it "
            "leaps to about 13. Dividing by a small count makes a long tail of high values.",
        ),
        "common_se": ask.table_standard_error(common_arms["Active"], common_arms["Placebo"]).also(
            {wrong_trial: rare_pair.standard_error}
        ),
        "rare_wald": ask.table_interval(active, placebo).also(
            {
                "ci-other-method": profile.right,
                wrong_se: ask.wald_interval(estimate, other_se).right,
            }
        ),
        "four_times_the_patients": ask.Choice(
            {
                "A quarter as wide, and about 5 in 100 will miss the truth": "se-scales-with-n",
                "Half as wide, and about 5 in 100 will miss the truth": ask.RIGHT,
                "Half as wide, and almost none will miss the truth": "ci-size-raises-coverage",
                "Half as wide, and many more will miss the truth": "ci-narrow-misses-more",
            },
            hints=[
                "What happens to 1/a + 1/b + 1/c + 1/d when every cell is four times as large?",
                "Does the recipe's promise of 95% say anything about the size of the study?",
            ],
            working="The estimates scatter half as far, and each interval reaches half as far, "
            "so the same share of them reach the truth.",
        ),
        "rare_z": ask.wald_z(estimate, rare_pair.standard_error).also(
            {wrong_se: ask.wald_z(estimate, other_se).right}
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
                "Copy the line that made `rare_fit`, and change the data and the name.",
                '`.conf_int().loc["active"]` gives the limits of the log odds ratio.',
                "Apply `np.exp` to both.",
            ]
        ),
        "rare_lr": ask.likelihood_ratio_statistic(rare_pair.model),
        "small_profile": ask.interval(small_pair, "profile")
        .also({wrong_trial: profile.right})
        .but(
            hints=[
                'Give `ol.odds_ratios` the model and `ci="profile"`, and display the result.',
                "The limits are in `conf_low` and `conf_high`. You can type them into a list, "
                "with three significant figures or more.",
            ]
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
