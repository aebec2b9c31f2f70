import oddslab as ol
from oddslab.tutor import kinds as ask


def questions():
    formula = "low_birth_weight ~ smoker + mother_age + mother_weight_lb + race"
    smoking = ask.compare(ol.fit(formula, ol.load("birth_weight")), "smoker", "Yes", "No")
    mothers = ask.fitted_population(smoking)
    no_race = smoking.under("smoker + mother_age + mother_weight_lb")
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
                "Adjust for whichever variables turn out to be significant": "plan-by-p-value",
                "Adjust for age, weight, race and uterine irritability": "mediator-adjusted",
                "Adjust for age, weight and race, whatever their p-values": ask.RIGHT,
                "Adjust for nothing, so that every route is left open": "adjust-for-nothing",
            },
            hints=[
                "Draw an arrow from each cause to its effect, as in lesson 8.",
                "Which variables were settled before the pregnancy, and which could smoking alter?",
            ],
            working="Age, weight and race are possible confounders, and irritability is a possible "
            "mediator. No p-value could have told you which is which.",
        ),
        "smoking_or": ask.odds_ratio(smoking)
        .also({"adjust-left-out": no_race.odds_ratio})
        .but(
            hints=[
                "Use `smf.logit`, and join the four predictors with `+`.",
                "Exponentiate the coefficient of `smoker[T.Yes]`.",
            ]
        ),
        "without_race": ask.Choice(
            {
                "It falls, back towards the crude odds ratio": ask.RIGHT,
                "It stays just about where it is now": "confounding-ignored",
                "It rises, further from the crude odds ratio": "confounding-direction",
            },
            hints=[
                "Which group of mothers smoked most? Was their risk high or low?",
                "Without race, the smokers are mostly from that group, and the others less so.",
            ],
            working="White mothers smoked most, and had the lowest risk. Mixing the groups "
            "flatters the smokers, and hides part of the association.",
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
                "The odds ratio and its limits are in the adjusted row of `ratios`.",
                '`births.assign(smoker="Yes")` is a copy in which every mother smokes.',
                "Give that to `adjusted.predict`, and take the mean. Then repeat for non-smokers.",
            ]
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
        ),
        "figure_fix": ask.Choice(
            {
                "Nothing, since it agrees with the table": "plot-linear-axis",
                "Move the dotted line from 1 to 0": "plot-null-zero",
                "Drop the row whose interval crosses 1": "plot-only-significant",
                "Put the odds ratios on a log axis": ask.RIGHT,
            },
            hints=[
                "Where would half the odds be drawn, and where would double the odds?",
                "The on-call interval spans more than a twentyfold range, and the night one about "
                "twofold. Do they look that different?",
            ],
            working="A linear axis squeezes every reduction between 0 and 1. It makes the on-call "
            "estimate look nearly as precise as the night one, when it is far less so.",
        ),
        "missing_staff": ask.Numeric(
            1100 - (600 + 300 + 16),
            {
                "dropped-is-kept": 600 + 300 + 16,
                ("left out the staff on call", "How many shifts does the table list?"): 200,
                ("added up the tablet users", "Which number in each row counts everyone?"): 882,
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
