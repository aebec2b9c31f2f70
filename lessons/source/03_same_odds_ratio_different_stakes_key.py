import oddslab as ol
from oddslab.tutor import kinds as ask

HINTS = {
    "rr_curve": [
        "Use the three steps, with `baselines` in place of a number. The first two are "
        "`treated_odds = baselines / (1 - baselines) * 3.21`.",
        "Turn those odds into risks. Then divide the risks by `baselines`, to get the risk ratios.",
        "Call `plt.plot(baselines, your_ratios)`, and then `plt.axhline(3.21)`.",
    ]
}


def questions():
    rare, common = (
        ask.groups(trial, "arm", outcome="events", trials="total")
        for _, trial in ol.load("two_trials_counts").groupby("scenario", observed=True)
    )
    ercp = ask.groups(ol.load("indomethacin_trial"), "arm", outcome="pancreatitis")
    trial_or = ask.table_odds_ratio(ercp["Indomethacin"], ercp["Placebo"])
    rare_nnt, common_nnt, ercp_nnt = (
        ask.number_needed_to_treat(trial[drug].risk, trial["Placebo"].risk)
        for trial, drug in [(rare, "Active"), (common, "Active"), (ercp, "Indomethacin")]
    )
    local_nnt = ask.number_needed_after(0.49, baseline_risk=0.4)
    other_trial = (
        "used the other trial",
        "Check whether the question is about the rare outcome or the common one.",
    )
    not_recovered = {arm: ask.Group(group.others, group.total) for arm, group in common.items()}

    return {
        "which_drug": ask.Choice(
            {
                "The first, because its odds ratio is larger": "same-or-same-benefit",
                "The second, because its odds ratio is nearer 1": "same-or-same-benefit",
                "They will be about equal, as the odds ratios are close": "same-or-same-benefit",
                "We can't tell from the odds ratios": ask.RIGHT,
            },
            hints=[
                "In lesson 1 you doubled the odds from 10%, 50% and 90%. Were the rises equal?",
                "Have you been told how many patients recover without either drug?",
            ],
            working="The number of extra recoveries depends on how many patients recover without "
            "the drug. You have not been told that yet.",
        ),
        "common_rd": ask.risk_difference(common["Active"], common["Placebo"]),
        "risk_from_60": ask.risk_after(2, baseline_risk=0.6),
        "relapse_risk": ask.risk_after(0.4, baseline_risk=0.3),
        "largest_gain": ask.Choice(
            {
                "Where 1% recover without it": "gain-most-when-rare",
                "Where 35% recover without it": ask.RIGHT,
                "Where 90% recover without it": "gain-most-when-common",
                "It adds the same number in all three": "same-or-same-rd",
            },
            hints=[
                "Use the three steps to find the new risk for each of the three baselines.",
                "Subtract each baseline risk from its new risk. Which difference is largest?",
            ],
            working="It adds about 2 recoveries in 100 from 1%, 30 from 35%, and 7 from 90%.",
        ),
        "rare_nnt": rare_nnt.also({other_trial: common_nnt.right}),
        "mild_rr": ask.risk_ratio_after(3.21, baseline_risk=0.7).also(
            {"same-or-same-rr": ask.risk_ratio(common["Active"], common["Placebo"]).right}
        ),
        "fair_summary": ask.Choice(
            {
                "Both age groups, because the condition is rare in the town": "rare-overall",
                "Both age groups, because they share one odds ratio": "same-or-same-rr",
                "People under 60, but not people over 80": ask.RIGHT,
                "People over 80, but not people under 60": "rare-reversed",
            },
            hints=[
                "Each age group has its own baseline risk. Where is each on your curve?",
                "Find the smokers' risk in each age group, and divide it by the non-smokers'.",
            ],
            working="Under 60, 1% becomes 2.94%: nearly three times as likely. Over 80, 25% "
            "becomes 50%: twice as likely. The outcome must be rare in the people you describe.",
        ),
        "swimmers_sentence": ask.Sentence(
            "{adjustment}, the swimmers had 0.5 times the {measure} of a fall, compared with the "
            "others. The study's design supports a claim of {claim}.",
            {
                "adjustment": ask.words(
                    {
                        "holding age constant": ask.RIGHT,
                        "with nothing held constant": (
                            "missed something that was held constant",
                            "Look at the ages in the two groups. Comparing people of one age "
                            "holds age constant.",
                        ),
                    }
                ),
                "measure": ask.words(
                    {
                        "risk": ask.RIGHT,
                        "odds": (
                            "called this ratio an odds ratio",
                            "This ratio divides one share of people by another. An odds ratio "
                            "divides odds.",
                        ),
                        "prevalence": (
                            "called a risk a prevalence",
                            "These people were followed over time. A prevalence comes from "
                            "examining people once.",
                        ),
                    }
                ),
                "claim": ask.words(
                    {"association only": ask.RIGHT, "cause and effect": "say-causal"}
                ),
            },
            hints=[
                "Divide the two probabilities. Then divide the two odds. Which gives 0.5?",
                "How old were the people? Who decided whether they swam?",
            ],
            working="0.2 / 0.4 = 0.5 is the risk ratio, and the odds ratio is 0.375. Everyone was "
            "70, but people who choose to swim may be healthier in other ways.",
        ),
        "trial_sentence": ask.odds_ratio_sentence(
            trial_or,
            outcome="pancreatitis",
            group="patients on indomethacin",
            reference="patients on placebo",
            randomised=True,
        ),
        "trial_nnt": ercp_nnt,
        # A learner may use the trial's own odds ratio, of which 0.49 is a rounding.
        "local_nnt": local_nnt.also({"same-or-same-rd": ercp_nnt.also_right[0]}).but(
            also_right=[
                *local_nnt.also_right,
                ask.number_needed_after(trial_or.right, baseline_risk=0.4).right,
            ]
        ),
        "not_recovering_or": ask.table_odds_ratio(
            not_recovered["Active"], not_recovered["Placebo"]
        ).but(
            hints=[
                "The outcome is now *not* recovering, so those patients go on top of each odds.",
                "Find those odds in each arm, and divide the treated arm's by the placebo arm's.",
            ]
        ),
        "recovery_probability": ask.probability_from_log_odds(0.7),
    }
