import oddslab as ol
from oddslab.tutor import kinds as ask


def questions():
    logged = ol.fit(
        "deaths ~ insecticide * log(deposit)",
        ol.load("insecticide"),
        trials="total",
        reference={"insecticide": "g-BHC"},
    )
    breaths = ol.fit(
        "vasoconstriction ~ log(volume_l) + log(rate_l_per_s)", ol.load("vasoconstriction")
    )

    def dose(spray, a, b):
        return ask.odds_ratio(ask.compare(logged, "deposit", a, b, at={"insecticide": spray}))

    deeper, faster = (ask.compare(breaths, name, 1.1, 1) for name in ("volume_l", "rate_l_per_s"))
    no_products = logged.refit("insecticide + log(deposit)")

    return {
        "equal_step": ask.Choice(
            {
                "From 9 to 15": "log-equal-amounts",
                "From 9 to 27": ask.RIGHT,
                "From 9 to 81": "log-squares",
            },
            hints=[
                "On a log axis, 1, 10, 100 and 1,000 are evenly spaced.",
                "Work out `np.log(9) - np.log(3)`, and then the same for each option.",
            ],
            working="Both steps multiply by 3, so both add log(3) to the log.",
        ),
        "two_to_three": dose("g-BHC", 3, 2).but(
            hints=[
                "3 mg is what multiple of 2 mg? That is k.",
                "Raise k to the power of the slope. In Python, a power is `**`.",
            ]
        ),
        "ddt_doubling": dose("DDT", 4, 2).but(
            hints=[
                "DDT's slope is the reference's slope, plus DDT's product term.",
                'That term is `logged.params["insecticide[T.DDT]:np.log(deposit)"]`.',
                "Raise 2 to the power of the whole slope.",
            ]
        ),
        "next_two": ask.Choice(
            {
                "More than 7.15": "log-grows-with-start",
                "Exactly 7.15": "log-same-amount-same-or",
                "Less than 7.15": ask.RIGHT,
            },
            hints=["The odds ratio depends only on k.", "What is k for 2 to 4? And for 4 to 6?"],
            working="From 4 to 6 is a factor of 1.5, which is less than a doubling.",
        ),
        "mixture_at_5": ask.odds_ratio(
            ask.compare(logged, "insecticide", "both", "g-BHC", at={"deposit": 5})
        ).but(
            hints=[
                "Use the formula above, with a deposit of 5.",
                "The product term's coefficient multiplies `np.log(5)`. "
                "Add the main effect, and exponentiate.",
            ]
        ),
        "product_statistic": ask.interaction_statistic(logged).also(
            {"int-smaller-deviance": no_products.deviance}
        ),
        "faster_or": ask.odds_ratio(faster)
        .also({"other-row": deeper.odds_ratio})
        .but(
            hints=[
                'The slope is `fits["Logged"].params["np.log(rate)"]`.',
                "What is k for 10% more? Raise it to the power of the slope.",
            ]
        ),
        "deeper_interval": ask.interval(deeper, "wald")
        .also({"other-row": faster.limits("wald")})
        .but(
            hints=[
                '`fits["Logged"].conf_int().loc["np.log(volume)"]` gives the slope\'s limits.',
                "Raise 1.1 to the power of each.",
            ]
        ),
        "in_litres": ask.Choice(
            {
                "The intercept, but not the slopes": ask.RIGHT,
                "The slopes, but not the intercept": "log-units-change-slope",
                "Neither the intercept nor the slopes": "log-units-change-nothing",
            },
            hints=[
                "log(10x) = log(10) + log(x).",
                "So new units add a constant to the column. What did centring do, in lesson 7?",
            ],
            working="New units add a constant to each log, and the intercept absorbs it.",
        ),
        "sniff_report": ask.Choice(
            {
                "The product model's figure, since its AIC is the lowest": "aic-small-gap",
                "The mean of the three figures, since all three fit well": "log-extrapolation",
                "No figure, since none of the breaths was like this one": ask.RIGHT,
            },
            hints=[
                "How far apart are the three AICs, and how far apart the three probabilities?",
                "Was any breath in the data as small as the star, or as fast?",
            ],
            working="The models fit the data about equally well, yet give from under 1% to 86%. "
            "The sniff is smaller and faster than any breath measured, so the data can't say.",
        ),
        "volume_sentence": ask.factor_sentence(
            ask.odds_ratio(ask.compare(breaths, "volume_l", 1.25, 1)),
            outcome="vasoconstriction",
            predictor="volume",
            change="25% more",
            amount="0.25 dl more",
            covariates="the rate",
        ),
        "treated_or": ask.printed_interaction_odds_ratio(0.8, 0.05, -0.12, at=4),
        "doubled_risk": ask.risk_after(6, baseline_risk=0.2),
    }
