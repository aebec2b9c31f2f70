import numpy as np

import oddslab as ol
from oddslab.tutor import kinds as ask

NOT_FOLLOWED = (
    "called a prevalence a risk",
    "A risk needs follow-up over time. This survey asked each person only once.",
)
HINTS = {
    "share_plot": [
        'Start with `sns.lineplot(beetles, x="deposit", y="share", hue="insecticide")`.',
        'On the next lines, use `plt.xlabel("...")` and `plt.ylabel("...")` with your own words.',
    ]
}


def questions():
    return people_questions() | beetle_questions()


def people_questions():
    survey = ol.load("nhanes_adults").dropna(subset=["diabetes"])
    survey["older"] = (survey["age"] >= 60).astype(int)
    model = ol.fit("diabetes ~ obese * older", survey)
    older = ask.groups(survey.query("older == 1"), "obese", outcome="diabetes")
    in_older, in_younger = (ask.compare(model, "obese", 1, 0, at={"older": x}) for x in (1, 0))

    return {
        "older_or": ask.table_odds_ratio(older[1], older[0]),
        "age_ratio": ask.ratio_of_odds_ratios(in_older, in_younger).but(
            hints=[
                "Calculate the odds ratio in each of the two tables, and give each one a name.",
                "Divide the odds ratio for 60 or more by the odds ratio for under 60.",
            ],
            working=f"{in_older.odds_ratio:.3f} / {in_younger.odds_ratio:.3f} is below 1, so the "
            "odds ratio for obesity is smaller among the older adults.",
        ),
        "ratio_meaning": ask.Choice(
            {
                "In women, the drug halves the odds of recovery": "int-term-only",
                "The drug's odds ratio in women is half of its odds ratio in men": ask.RIGHT,
                "Women have half of the men's odds of recovery": "int-wrong-variable",
                "We can't say what it means without the trial's counts": (
                    "expected to need the counts",
                    "The counts are not needed. The 0.5 is one odds ratio divided by the other.",
                ),
            },
            hints=[
                "Write the definition, with women above the line and men below it.",
                "Suppose that the drug's odds ratio in men is 6. What is it in women?",
            ],
            working="It compares two odds ratios. They could be 3 in women and 6 in men, so the "
            "drug may still help women.",
        ),
        "age_or_with_obesity": ask.odds_ratio(
            ask.compare(model, "older", 1, 0, at={"obese": 1})
        ).but(
            hints=[
                "Both people have obesity, so use rows 2 and 4 of the table of log-odds.",
                "Subtract the second row from the fourth. Two coefficients are left.",
                "Add those two coefficients, and put the sum inside `np.exp`.",
            ]
        ),
        "women_or": ask.printed_interaction_odds_ratio(*np.log([2.4, 0.7, 1.5]), at=1).but(
            hints=[
                "The row `treated` is the drug's odds ratio where `female` is 0. Who is that?",
                "The row `treated:female` is the women's odds ratio divided by the men's.",
                "These numbers are already exponentiated, so multiply them. Don't add them.",
            ],
            working="The men's odds ratio is 2.4. The women's is 1.5 times that, which is 3.6. "
            "The row `female` cancels, because both people in the comparison are women.",
        ),
        "ratio_evidence": ask.Choice(
            {
                "There is evidence that the two odds ratios differ": ask.RIGHT,
                "The data leave it open whether the two odds ratios differ": (
                    "int-evidence-misread"
                ),
                "In older adults, obesity goes with lower odds": "int-term-only",
            },
            hints=[
                "If the two odds ratios were equal, what would their ratio be?",
                "Is that value inside the interval?",
            ],
            working="Equal odds ratios would have a ratio of 1, and the whole interval is below 1. "
            "Both odds ratios are above 1, but the older adults' is the smaller.",
        ),
        "subgroups": ask.Choice(
            {
                "The treatment works in men, but it does not work in women": "int-significance",
                "The data don't show that the odds ratios differ": ask.RIGHT,
                "The two odds ratios are the same": "int-absent",
            },
            hints=[
                "Is the men's odds ratio, 2.0, inside the women's interval?",
                "The women's interval is wide. Could their odds ratio also be far from the men's?",
            ],
            working="The ratio of odds ratios is 2.0 / 1.6 = 1.25, with an interval of about 0.5 "
            "to 2.9. So the men's odds ratio could be smaller, equal or larger. One interval "
            "includes 1 and the other does not, but that is not evidence that they differ.",
        ),
        "diabetes_sentence": ask.Sentence(
            "Among adults {where}, those with obesity had 1.51 times the {measure} of diabetes of "
            "those without. The difference in prevalence was {gap}.",
            {
                "where": ask.words(
                    {
                        "of 60 or more": ask.RIGHT,
                        "under 60": "other-group",
                        "in both age groups": "int-say-everywhere",
                    }
                ),
                "measure": ask.words(
                    {"prevalence": ask.RIGHT, "odds": "say-odds-for-risk", "risk": NOT_FOLLOWED}
                ),
                "gap": ask.risk_difference(older[1], older[0]),
            },
            hints=[
                "You found both odds ratios earlier. Is either of them 1.51?",
                "In each age group, divide the prevalence with obesity by the prevalence without.",
            ],
            working="At 60 or more, the prevalences are 0.3592 and 0.2382. Their ratio is 1.51, "
            "and their difference is 0.121.",
        ),
        "diabetes_statistic": ask.interaction_statistic(model).but(
            hints=[
                'One formula is `"diabetes ~ obese + older"`. The other has `*` in place of `+`.',
                "Use `smf.glm(formula, survey, family=sm.families.Binomial()).fit()`.",
                "Subtract the `.deviance` of the model with `*` from that of the model with `+`.",
            ]
        ),
    }


def beetle_questions():
    beetles = ol.load("insecticide")
    fanning = ol.fit(
        "deaths ~ insecticide * deposit",
        beetles,
        trials="total",
        reference={"insecticide": "g-BHC"},
    )
    additive = fanning.refit("insecticide + deposit")

    def against_reference(spray, deposit):
        return ask.compare(fanning, "insecticide", spray, "g-BHC", at={"deposit": deposit})

    def six_over_three(spray):
        return ask.ratio_of_odds_ratios(against_reference(spray, 6), against_reference(spray, 3))

    def two_more(spray):
        return ask.odds_ratio(ask.compare(fanning, "deposit", 4, 2, at={"insecticide": spray}))

    return {
        "ddt_odds": ask.predicted_odds(additive, {"insecticide": "DDT", "deposit": 4}).but(
            hints=[
                "Use the table's row for DDT, with x = 4. Start with the log-odds.",
                'Add three things: `additive.params["Intercept"]`, the DDT coefficient, and '
                '`4 * additive.params["deposit"]`.',
                "That sum is the log-odds. Put it inside `np.exp` to get the odds.",
            ],
        ),
        "ddt_step_or": two_more("DDT").but(
            hints=[
                "For a beetle given DDT, two terms contain x. Add their coefficients.",
                'They are `fanning.params["deposit"]` and '
                '`fanning.params["insecticide[T.DDT]:deposit"]`.',
                "That sum is the slope for 1 mg. Multiply it by 2, and then exponentiate.",
            ]
        ),
        "reference_step_or": two_more("g-BHC").but(
            hints=[
                "g-BHC is the reference group. What do its two product columns hold?",
                "Both are 0, so its slope is just the coefficient of `deposit`.",
                "Multiply that slope by 2, and then exponentiate.",
            ]
        ),
        "mixture_at_5": ask.odds_ratio(against_reference("both", 5)).but(
            hints=[
                "Use the formula for the log odds ratio, with x = 5.",
                'The two coefficients are `fanning.params["insecticide[T.both]"]` and '
                '`fanning.params["insecticide[T.both]:deposit"]`.',
                "Add the first to 5 times the second. Then exponentiate.",
            ]
        ),
        "main_effect": ask.Choice(
            {
                "Both beetles have the average deposit": "int-main-is-average",
                "Both beetles have the same deposit, of any size": "int-main-only",
                "Both beetles have a deposit of zero": ask.RIGHT,
                "We can't tell from the model which comparison it is": (
                    "expected the model to leave this unknown",
                    "The log odds ratio is 1.226 + 0.370x. Find the x that makes it exactly 1.226.",
                ),
            },
            hints=[
                "3.41 is exp(1.226). Find 1.226 in the formula for the log odds ratio.",
                "For which x is 1.226 + 0.370x equal to 1.226?",
            ],
            working="The product term is 0 only when x is 0. Then the main effect is all that is "
            "left. But a deposit of zero means no spray at all, and no batch had that.",
        ),
        "ddt_ratio": six_over_three("DDT").but(
            hints=[
                "At a deposit of x, the log odds ratio is DDT's main effect, plus x times the "
                "coefficient of `insecticide[T.DDT]:deposit`.",
                "Calculate that for x = 6 and for x = 3, and exponentiate each.",
                "Divide the odds ratio at 6 mg by the odds ratio at 3 mg.",
            ]
        ),
        "ddt_risk": ask.predicted_risk(fanning, {"insecticide": "DDT", "deposit": 6}).but(
            hints=[
                "Four rows apply to this beetle: the intercept, DDT's main effect, `deposit`, "
                "and DDT's product term.",
                "Multiply the last two by 6. Then add all four, to get the log-odds.",
                "Exponentiate to get the odds. The risk is odds / (1 + odds).",
            ]
        ),
        "se_at_5": ask.standard_error(against_reference("both", 5)).but(
            hints=[
                "Take the two variances and the covariance from `covariances`, as in "
                "`covariances.loc[main, main]`. Put them into the formula, with x = 5.",
                "Don't square the variances. Only x is squared: `5 ** 2`.",
                "The standard error is the square root of the variance.",
            ]
        ),
        "ddt_interval": ask.interval(against_reference("DDT", 6)).but(
            hints=[
                "Make a column that is 0 when the deposit is 6 mg.",
                "Fit the model with that column in place of `deposit`. Keep the `*`.",
                'Take `.conf_int().loc["insecticide[T.DDT]"]` from the new fit, and exponentiate.',
            ]
        ),
        "extra_beetles": ask.Choice(
            {
                "At 2 mg": ask.RIGHT,
                "At 8 mg": "int-scale",
                "The same at both": (
                    "expected the gap in risk to be the same at every deposit",
                    "A risk can't go above 1. Look at how near to 1 g-BHC's risk is at each "
                    "deposit.",
                ),
            },
            hints=[
                "Look back at your plot of the shares killed.",
                "At 8 mg, how many beetles does g-BHC leave for the mixture to kill?",
            ],
            working="By the model, 8 mg of g-BHC already kills 90 beetles in 100. So the mixture "
            "can kill at most 10 more, however large its odds ratio is.",
        ),
        "ddt_sentence": ask.interaction_sentence(
            ask.odds_ratio(against_reference("DDT", 6)),
            outcome="death",
            group="beetles sprayed with DDT",
            reference="those sprayed with g-BHC",
            where="at 6 mg",
            everywhere="at any one deposit",
        ),
        "pressure_or": ask.odds_ratio_for_step(0.031, 20, start=130),
        "mixture_vs_ddt": ask.odds_ratio(ask.compare(additive, "insecticide", "both", "DDT")),
    }
