import numpy as np

import oddslab as ol
from oddslab.tutor import kinds as ask
from oddslab.tutor.tolerance import rounded_early


def questions():
    beetles = ol.load("insecticide")
    fanning = ol.fit(
        "deaths ~ insecticide * deposit",
        beetles,
        trials="total",
        reference={"insecticide": "g-BHC"},
    )
    additive = fanning.refit("insecticide + deposit")
    terms = additive.design_row({"insecticide": "DDT", "deposit": 4}) * additive.coefficients
    start, ddt, _, per_mg = np.exp(additive.coefficients)
    ddt_odds = ask.odds_from_log_odds(terms.sum())

    def against_reference(spray, deposit):
        return ask.compare(fanning, "insecticide", spray, "g-BHC", at={"deposit": deposit})

    def six_over_three(spray):
        return ask.ratio_of_odds_ratios(against_reference(spray, 6), against_reference(spray, 3))

    def two_more(spray):
        return ask.odds_ratio(ask.compare(fanning, "deposit", 4, 2, at={"insecticide": spray}))

    return {
        "ddt_odds": ddt_odds.also(
            {
                "int-add-odds": np.exp(terms[terms != 0]).sum(),
                "int-odds-no-start": ddt * per_mg**4,
                "int-odds-times": start * ddt * per_mg * 4,
            }
        ).but(
            rounded=[
                *ddt_odds.rounded,
                *rounded_early(lambda a, b, c: a * b * c**4, start, ddt, per_mg),
            ],
            hints=[
                "Use the table's row for DDT, with x = 4.",
                'Add `additive.params["Intercept"]`, the DDT coefficient, and 4 times the '
                "deposit's. Then exponentiate.",
            ],
        ),
        "ddt_step_or": two_more("DDT").but(
            hints=[
                "DDT's slope is the sum of two coefficients. Which two?",
                'One of them is `fanning.params["insecticide[T.DDT]:deposit"]`.',
                "Multiply the whole slope by the step, and then exponentiate.",
            ]
        ),
        "reference_step_or": two_more("g-BHC"),
        "mixture_at_5": ask.odds_ratio(against_reference("both", 5)),
        "main_effect": ask.Choice(
            {
                "One with both beetles at the average deposit": "int-main-is-average",
                "One at any deposit, if it is the same for both": "int-main-only",
                "One with both beetles at a deposit of zero": ask.RIGHT,
            },
            hints=[
                "3.41 is exp(1.226). Find 1.226 in the formula for the log odds ratio.",
                "For which x is 1.226 + 0.370x equal to 1.226?",
            ],
            working="The product term vanishes only at x = 0, and leaves the main effect alone.",
        ),
        "ddt_ratio": six_over_three("DDT").also({"other-group": six_over_three("both").right}),
        "se_at_5": ask.standard_error(against_reference("both", 5)).but(
            hints=[
                "In the formula, A is the main effect and B is the product term. What is x?",
                "The variances are on the table's diagonal, and are already squared. "
                "The covariance is `covariances.loc[main, product]`.",
                "The standard error is the square root of the variance.",
            ]
        ),
        "ddt_interval": ask.interval(against_reference("DDT", 6))
        .also(
            {
                "other-group": against_reference("both", 6).limits("wald"),
                "int-other-centre": against_reference("DDT", 8).limits("wald"),
            }
        )
        .but(
            hints=[
                "Make a column that is 0 at a deposit of 6, and use it in place of `deposit`.",
                "Keep the `*`. Then exponentiate the `conf_int()` row for `insecticide[T.DDT]`.",
            ]
        ),
        "subgroups": ask.Choice(
            {
                "The treatment works in men, but not in women": "int-significance",
                "The data don't show that the odds ratios differ": ask.RIGHT,
                "The data show that the odds ratios are the same": "int-absent",
            },
            hints=[
                "Is the men's estimate a plausible value for the women?",
                "The women's interval is wide. Does it rule out a real difference either?",
            ],
            working="The ratio of odds ratios is 2.0 / 1.6 = 1.25, and it is less certain than "
            "either of them. Its interval, about 0.5 to 2.9, allows a difference either way, or "
            "none.",
        ),
        "extra_beetles": ask.Choice(
            {
                "At 2 mg": ask.RIGHT,
                "At 8 mg": "int-scale",
            },
            hints=[
                "Look back at your plot of the shares killed.",
                "At 8 mg, how many beetles does g-BHC leave for the mixture to kill?",
            ],
            working="By the model, 8 mg of g-BHC kills nine beetles in ten, so even a huge "
            "odds ratio can add only one more.",
        ),
        "ddt_sentence": ask.interaction_sentence(
            ask.odds_ratio(against_reference("DDT", 6)),
            outcome="death",
            group="beetles sprayed with DDT",
            reference="those sprayed with g-BHC",
            where="at 6 mg",
            everywhere="at any one deposit",
        ),
        "pressure_or": ask.odds_ratio_for_step(0.031, 20),
        "mixture_vs_ddt": ask.odds_ratio(ask.compare(additive, "insecticide", "both", "DDT")),
    }
