import oddslab as ol
from oddslab.tutor import kinds as ask

HINTS = {
    "log_plot": [
        'Make the column with `beetles["log_deposit"] = np.log(beetles["deposit"])`.',
        'The first plot is `sns.lineplot(beetles, x="deposit", y="log_odds", hue="insecticide")`.',
        'Add `plt.xlabel("...")`, `plt.ylabel("...")` and `plt.show()`. Then copy those four '
        'lines, and change to `x="log_deposit"`.',
    ]
}


def questions():
    logged = ol.fit(
        "deaths ~ insecticide * np.log(deposit)",
        ol.load("insecticide"),
        trials="total",
        reference={"insecticide": "g-BHC"},
    )
    # Replies name a model's rows, so the columns and formulas are the lesson's own.
    in_decilitres = ol.load("vasoconstriction").eval(
        "volume = 10 * volume_l\nrate = 10 * rate_l_per_s"
    )
    breaths = ol.fit(
        "vasoconstriction ~ np.log(volume) + np.log(rate)",
        in_decilitres[["vasoconstriction", "volume", "rate"]],
    )

    def dose(spray, a, b):
        return ask.odds_ratio(ask.compare(logged, "deposit", a, b, at={"insecticide": spray}))

    deeper, faster = (ask.compare(breaths, name, 1.1, 1) for name in ("volume", "rate"))
    product = ol.fit("vasoconstriction ~ volume * rate", in_decilitres)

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
                "What must you multiply 2 mg by, to get 3 mg? That number is k.",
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
                "We can't tell without the intercept": (
                    "expected the odds ratio to need the intercept",
                    "Both beetles have the same intercept, so it cancels when you subtract.",
                ),
            },
            hints=["The odds ratio depends only on k.", "What is k for 2 to 4? And for 4 to 6?"],
            working="From 4 to 6 is a factor of 1.5, which is less than a doubling.",
        ),
        "relief_sentence": ask.Sentence(
            "When the dose is {change}, the {measure} of pain relief rise by 0.83. "
            "The study's design supports a claim of {claim}.",
            {
                "change": ask.words(
                    {
                        "doubled": ask.RIGHT,
                        "raised by 1 mg": "log-say-amount",
                        "multiplied by ten": (
                            "used the wrong multiplier",
                            "Multiplying the dose by k adds 1.2 × log(k). Find the k that gives "
                            "0.83.",
                        ),
                    }
                ),
                "measure": ask.words({"log-odds": ask.RIGHT, "odds": "say-increase-by"}),
                "claim": ask.words(
                    {"cause and effect": ask.RIGHT, "association only": "say-too-timid"}
                ),
            },
            hints=[
                "Calculate `1.2 * np.log(k)` for k = 2, and for k = 10.",
                "Did you exponentiate to get 0.83? And what decided each patient's dose?",
            ],
            working="A doubling adds 1.2 × log(2) = 0.83 to the log-odds. So it multiplies the "
            "odds by exp(0.83) = 2.3. The doses were chosen at random, so this is an effect.",
        ),
        "mixture_at_5": ask.odds_ratio(
            ask.compare(logged, "insecticide", "both", "g-BHC", at={"deposit": 5})
        ).but(
            hints=[
                "Two coefficients are left: the mixture's main effect and its product term.",
                "The product term's coefficient multiplies `np.log(5)`. "
                "Add the main effect, and exponentiate.",
            ]
        ),
        "product_statistic": ask.interaction_statistic(logged),
        "fading_meaning": ask.Choice(
            {
                "They show that there is none": "int-absent",
                "There may be one, but it must be too small to matter": (
                    "took a large p-value to mean a small interaction",
                    "Look at the upper limit. The data don't rule out a change as large as that.",
                ),
                "They show that the odds ratio grows with the dose": "int-evidence-misread",
                "There may be none, or there may be a large one": ask.RIGHT,
            },
            hints=[
                "With no interaction, the ratio of odds ratios is 1. Is 1 inside the interval?",
                "Now read the upper limit. Have the data excluded a large interaction?",
            ],
            working="The interval includes 1, so there may be no interaction. "
            "It also includes 3, "
            "which would triple the odds ratio with each doubling. p = 0.18 can't tell us which.",
        ),
        "larger_breath_or": ask.odds_ratio(
            ask.compare(product, "volume", 13, 10, at={"rate": 20})
        ).but(
            hints=[
                "First find the slope for volume when the rate is 20.",
                "It is the coefficient of `volume`, plus 20 times that of `volume:rate`.",
                "That slope is for 1 dl. Multiply it by 3, and then exponentiate.",
            ]
        ),
        "smaller_or": ask.odds_ratio(ask.compare(breaths, "volume", 0.8, 1)).but(
            hints=[
                "Start from 100, and take away 20%. What has 100 been multiplied by? That is k.",
                'Raise k to the power of `fits["Logged"].params["np.log(volume)"]`.',
            ]
        ),
        "faster_or": ask.odds_ratio(faster).but(
            hints=[
                'The slope is `fits["Logged"].params["np.log(rate)"]`.',
                "What is k for 10% more? Raise it to the power of the slope.",
            ]
        ),
        "deeper_interval": ask.interval(deeper, "wald").but(
            hints=[
                '`fits["Logged"].conf_int().loc["np.log(volume)"]` gives the slope\'s limits.',
                "Raise 1.1 to the power of each.",
            ]
        ),
        "in_litres": ask.Choice(
            {
                "The intercept, but not the slopes": ask.RIGHT,
                "Only the slopes": "log-units-change-slope",
                "Nothing at all": "log-units-change-nothing",
            },
            hints=[
                "log(10x) = log(10) + log(x).",
                "So new units add a constant to the column. What did centring do, in lesson 7?",
            ],
            working="New units add the same number to every log. As with centring, that changes "
            "the intercept, but not the slopes.",
        ),
        "sniff_report": ask.Choice(
            {
                "The product model's number, because its AIC is lowest": "aic-small-gap",
                "The mean of the three, because all fit well": "log-extrapolation",
                "No number, because we can't tell from these data": ask.RIGHT,
            },
            hints=[
                "How far apart are the three AICs, and how far apart the three probabilities?",
                "Was any breath in the data as small as the star, or as fast?",
            ],
            working="The models fit the data about equally well, yet give from under 1% to 86%. "
            "The sniff is smaller and faster than any breath measured, so the data can't say.",
        ),
        "volume_sentence": ask.factor_sentence(
            ask.odds_ratio(ask.compare(breaths, "volume", 1.25, 1)),
            outcome="vasoconstriction",
            predictor="volume",
            change="25% more",
            amount="0.25 dl more",
            covariates="the rate",
        ),
        "treated_or": ask.printed_interaction_odds_ratio(0.8, 0.05, -0.12, at=4),
        "doubled_risk": ask.risk_after(6, baseline_risk=0.2),
    }
