import oddslab as ol
from oddslab.tutor import kinds as ask

PER_HUNDRED = "Write each risk as a number in every 100 births, and then subtract."
HINTS = {
    "forest_plot": [
        'Start with `plt.hlines(ratios.index, ratios["lower"], ratios["upper"])`.',
        'Add `plt.scatter(ratios["odds_ratio"], ratios.index)`. No association is at 1.',
        'Use the last three rows of the table above, and end with `plt.xlabel("...")`.',
    ],
    "my_comment": [
        "Is 1.60 added to the odds, or are the odds multiplied by it?",
        'Say where the problem is, and why. Then write a sentence with "times the odds", '
        "the ten years, and the interval.",
    ],
}


def questions():
    formula = "low_birth_weight ~ smoker + mother_age + mother_weight_lb + race"
    smoking = ask.compare(ol.fit(formula, ol.load("birth_weight")), "smoker", "Yes", "No")
    mothers = ask.fitted_population(smoking)
    faults = {
        "A": "outcome-misnamed",
        "C": None,
        "D": "say-likely",
        "E": "say-increase-by",
        "G": "ci-no-effect",
        "H": "say-causal",
        "intercept": "intercept-called-or",
    }

    return {
        "plan": ask.Choice(
            {
                "It depends: adjust for the variables that have small p-values": "plan-by-p-value",
                "Adjust for age, weight, race and uterine irritability": "mediator-adjusted",
                "Adjust for age, weight and race": ask.RIGHT,
                "Adjust for nothing, to keep all of the effect": "adjust-for-nothing",
            },
            hints=[
                "Draw an arrow from each cause to its effect, as in lesson 8.",
                "Which variables were fixed before the pregnancy? Which could smoking change?",
            ],
            working="Age, weight and race are possible confounders, and irritability is a possible "
            "mediator. No p-value could have told you which is which.",
        ),
        "smoking_or": ask.odds_ratio(smoking).but(
            hints=[
                "The predictors are `smoker`, `mother_age`, `mother_weight_lb` and `race`.",
                "Use `smf.logit`, and join them with `+`. The outcome is `low_birth_weight`.",
                "Exponentiate the coefficient of `smoker[T.Yes]`.",
            ]
        ),
        "without_race": ask.Choice(
            {
                "It falls, and so it moves towards the crude odds ratio": ask.RIGHT,
                "It stays just about where it is now": "confounding-ignored",
                "It rises, further from the crude odds ratio": "confounding-direction",
                "We can't tell the direction from this table": (
                    "expected the direction to be unknown",
                    "The table shows which mothers smoked most, and whether their risk was low.",
                ),
            },
            hints=[
                "Which group of mothers smoked most? Was their risk high or low?",
                "Without race in the model, the smokers include more mothers from that group.",
            ],
            working="White mothers smoked most, and had the lowest risk. Without race, that makes "
            "the smokers' risk look lower, and hides part of the association.",
        ),
        "paragraph": ask.results_paragraph(
            smoking,
            mothers,
            outcome="a low birth weight",
            group="smokers",
            reference="non-smokers",
            covariates="age, weight and race",
        ).but(
            hints=[
                'The odds ratio and its limits are in `ratios.loc["Adjusted"]`.',
                '`births.assign(smoker="Yes")` is a copy in which every mother smokes.',
                "Give that to `adjusted.predict`, and take the mean. Then repeat for non-smokers.",
            ]
        ),
        "help_sentence": ask.Sentence(
            "Compared with the others, women who got help had 0.51 times the {measure} of a low "
            "birth weight. That is {points} fewer in every 100 births. The study's design "
            "supports a claim of {claim}.",
            {
                "measure": ask.words({"odds": ask.RIGHT, "risk": "say-likely"}),
                "points": ask.Numeric(
                    100 * (75 - 45) / 250,
                    {
                        "proportion-for-percent": (75 - 45) / 250,
                        ("gave the difference in 250 births", PER_HUNDRED): 75 - 45,
                        ("gave the percentage by which the risk fell", PER_HUNDRED): 40,
                    },
                ),
                "claim": ask.words(
                    {"cause and effect": ask.RIGHT, "association only": "say-too-timid"}
                ),
            },
            hints=[
                "Find both risks and both odds. Which ratio is 0.51?",
                "For `points`, subtract the risks and multiply by 100.",
                "A lottery chooses at random. What does that allow you to claim?",
            ],
            working="The risks are 18% and 30%. Their ratio is 0.60, and their difference is 12 "
            "in 100. The odds ratio is 0.51. A lottery is randomisation, so this is an effect.",
        ),
        "verdicts": ask.referee_manuscript(faults).but(
            working="A: they measured tablet use. C is true, and claims no more. D reads an odds "
            "ratio as a risk ratio, and E a multiplier as an amount added. G's interval runs from "
            "0.09 to 2.15. H needs more than a survey. The intercept's row is no ratio: it is the "
            "odds for day staff aged 0."
        ),
        "night_or": ask.table_odds_ratio(ask.Group(98, 300), ask.Group(118, 600)).also(
            {"adjusted-for-crude": 2.5}
        ),
        "night_rr": ask.risk_ratio_after(2.5, baseline_risk=0.22).also(
            {"crude-for-adjusted": (98 / 300) / (118 / 600)}
        ),
        "later_decade": ask.risk_difference_after(1.6, baseline_risk=0.22),
        "odd_interval": ask.not_wald(
            {
                "Night shift": (2.50, 1.79, 3.49),
                "On call": (0.57, 0.09, 2.15),
                "Age, per 10 years": (1.60, 1.38, 1.86),
            }
        ).but(
            working="For on call, 0.57 / 0.09 is about 6, but 2.15 / 0.57 is about 4. It is really "
            "a profile interval. That is the better method with so few events, but the paper "
            "must say which method it used."
        ),
        "figure_fix": ask.Choice(
            {
                "Nothing": "plot-linear-axis",
                "Move the dotted line from 1 to 0": "plot-null-zero",
                "Remove the row that crosses 1": "plot-only-significant",
                "Put the odds ratios on a log axis": ask.RIGHT,
            },
            hints=[
                "Where would half the odds be drawn, and where would double the odds?",
                "For on call, the upper limit is over 20 times the lower. For nights, it is about "
                "2 times. Do the two intervals look that different?",
            ],
            working="This axis has little room for odds ratios below 1. It makes the on-call "
            "estimate look nearly as precise as the night one, when it is far less so.",
        ),
        "missing_staff": ask.Numeric(
            1100 - (600 + 300 + 16),
            {
                "dropped-is-kept": 600 + 300 + 16,
                (
                    "left out the staff on call",
                    "The table lists three shifts. Add up all of them.",
                ): 200,
                (
                    "added up the tablet users",
                    "Add up each shift's total, and not only its tablet users.",
                ): 882,
            },
            exact=True,
            hints=[
                "The methods say how many replied.",
                "Add up the staff on the three shifts, and subtract.",
            ],
            working="The table holds 600 + 300 + 16 = 916 of the 1,100, so 184 are missing.",
        ),
        "on_call_or": ask.firth_odds_ratio(ask.Group(0, 16), ask.Group(118, 600)),
        "career_or": ask.rescaled_odds_ratio(1.6, per=10, step=25),
    }
