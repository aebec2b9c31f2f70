import pandas as pd

import oddslab as ol
from oddslab.stats.model import Model
from oddslab.tutor import kinds as ask

MISSED = {
    0: [2, 3, 3, 4, 5, 5, 6, 7, 7, 8, 9, 10, 10, 11, 12, 13, 14, 15, 17, 19],
    1: [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 8, 9, 10, 12, 13, 15, 17],
}
MOVED = "The new table must still have 13 tumours with new vessels, and 66 without."
HINTS = {
    "curves_plot": [
        'For the dots, use `plt.scatter(observed["age"], observed["obese"], label="Data")`.',
        "Write the `plt.plot` line three times, each with a different model and label.",
        'End with `plt.legend()`, `plt.xlabel("...")` and `plt.ylabel("...")`.',
    ]
}


def questions():
    tumours, survey = ol.load("endometrial"), ol.load("nhanes_adults")
    fuller = ol.fit(
        "high_grade ~ neovascularization + pulsatility_index + endometrium_height",
        tumours,
        method="firth",
    )
    curve = ol.fit("obese ~ age + I(age ** 2)", survey)
    _, slope, bend = curve.coefficients
    with_income = ol.fit("arthritis ~ insured + income_poverty_ratio", survey)
    adjusted = ask.compare(with_income, "insured", "Yes", "No")
    everyone = ask.compare(ol.fit("arthritis ~ insured", survey), "insured", "Yes", "No")
    no_blanks = ask.compare(ol.fit("arthritis ~ insured", survey.dropna()), "insured", "Yes", "No")
    spline = ask.compare(ol.fit("obese ~ bs(age, df=4)", survey), "age", 75, 65)
    patients = pd.DataFrame(
        [
            (20 * reminder + clinic, reminder, int(patient < count))
            for reminder, counts in MISSED.items()
            for clinic, count in enumerate(counts)
            for patient in range(25)
        ],
        columns=["clinic", "reminder", "missed"],
    )
    robust = ol.fit("missed ~ reminder", patients, cluster="clinic")

    return {
        "more_steps": ask.Choice(
            {
                "It would stay close to where it is now": "separation-settles",
                "It would keep growing, with no limit": ask.RIGHT,
                "It would fall back to a sensible value": "separation-settles",
                "It could go up or down, by chance": (
                    "expected the fitting to be random",
                    "Each step moves towards the table's own odds ratio. Try to calculate that.",
                ),
            },
            hints=[
                "With one binary predictor, the model tries to match the table's odds ratio.",
                "What are the odds of a high grade in the top row?",
            ],
            working="The odds in the top row are 13 / 0. No finite odds ratio is large enough.",
        ),
        "vessels_sentence": ask.Sentence(
            "Compared with {reference}, tumours with new vessels had 3.88 times the {measure} of "
            "a high grade.",
            {
                "reference": ask.words(
                    {
                        "tumours without new vessels": ask.RIGHT,
                        "all the tumours in the study": "say-wrong-reference",
                    }
                ),
                "measure": ask.words({"prevalence": ask.RIGHT, "odds": "say-odds-for-risk"}),
            },
            hints=[
                "Find the share with a high grade in each row, and among all 79 tumours.",
                "Now try to find the odds in the top row. What goes wrong?",
            ],
            working="(13 / 13) / (17 / 66) = 3.88. The odds in the top row are 13 / 0, so the "
            "table has no odds ratio.",
        ),
        "moved_or": ask.table_odds_ratio(ask.Group(12, 13), ask.Group(17, 66))
        .also(
            {
                ("added a tumour, and didn't move one", MOVED): (13 / 1) / (17 / 49),
                ("changed the row without new vessels", MOVED): (12 / 1) / (18 / 49),
            }
        )
        .but(
            hints=[
                "The top row now has one fewer high grade, and one more low grade.",
                "The bottom row doesn't change. Find each row's odds, and divide.",
            ]
        ),
        "second_move": ask.Choice(
            {
                "It falls by about a hundredth": "sparse-one-in-many",
                "It falls by about a tenth": "sparse-one-in-many",
                "It falls by about a half": ask.RIGHT,
            },
            hints=[
                "Only the top row changes. What were its odds after the first move?",
                "Compare 12 / 1 with the odds after a second move.",
            ],
            working="The top row's odds go from 12 / 1 to 11 / 2, as its smallest cell doubles.",
        ),
        "rash_or": ask.firth_odds_ratio(ask.Group(0, 20), ask.Group(5, 24)),
        "adjusted_limits": ask.firth_interval(
            ask.compare(fuller, "neovascularization", "Present", "Absent")
        ),
        "what_to_write": ask.Choice(
            {
                "With new vessels, the odds are very close to 76 times as large": "ci-sparse",
                "The p-value was 0.71, so we can't say that there is a link": "separation-wald",
                "New vessels could not be modelled, so we left them out": "separation-drop",
                "With new vessels, the odds are much higher, but we can't say how much": ask.RIGHT,
            },
            hints=[
                "Read both ends of the interval from `firth_table`.",
                "Do the two ends agree about the direction? Do they agree about the size?",
            ],
            working="Even the lower limit is about 9, but the upper one is about a thousand times "
            "that. Give the counts, the penalised estimate and its interval, and name the method.",
        ),
        "late_or": ask.curved_odds_ratio(slope, bend, 75, 65)
        .but(method=ask.compare(curve, "age", 75, 65).work_odds_ratio)
        .also(
            {
                (
                    "used the spline",
                    "The question asks for the model with age and its square.",
                ): spline.odds_ratio
            }
        ),
        "spline_row": ask.Choice(
            {
                "Nobody: it has no meaning alone": ask.RIGHT,
                "Two young adults whose ages are one year apart": "spline-term-as-or",
                "The youngest quarter of the adults with all the rest": "spline-term-as-or",
                "Two ages, which depend on where the knots are": "spline-term-as-or",
            },
            hints=[
                "An exponentiated coefficient compares two people who differ in that column alone.",
                "All four columns are calculated from age. What happens to them when age changes?",
            ],
            working="A change of age moves several of the columns at once, so no two people "
            "differ by 1 in the first and by nothing in the others.",
        ),
        "left_out": rows_dropped(survey, with_income),
        "same_rows_or": ask.odds_ratio(adjusted.under("insured"))
        .also(
            {
                "different-rows": everyone.odds_ratio,
                "adjusted-for-crude": adjusted.odds_ratio,
                "dropna-every-column": no_blanks.odds_ratio,
            }
        )
        .but(
            hints=[
                "List the three columns in the formula of `with_income` as the `subset`.",
                'Fit `"arthritis ~ insured"` to those rows, and exponentiate the slope.',
            ]
        ),
        "clinic_limits": ask.interval(ask.compare(robust, "reminder", 1, 0)).but(
            hints=[
                'Fit the same formula, and give `.fit` both `cov_type="cluster"` and `cov_kwds`.',
                "`groups` is the column that says which cluster each row belongs to.",
                "Then exponentiate the predictor's row of `.conf_int()`, as usual.",
            ]
        ),
        "more_patients": ask.Choice(
            {
                "Record 50 patients at each clinic": "cluster-ignored",
                "Put them all in one new clinic": (
                    "added many patients, but only one cluster",
                    "Patients at one clinic are partly like copies. New clinics add more "
                    "information.",
                ),
                "Either of those, because the width depends only on the total": "cluster-ignored",
                "Add 40 new clinics, with 25 patients each": ask.RIGHT,
            },
            hints=[
                "The interval is wide mainly because clinics differ from each other.",
                "Which plan tells you most about other clinics?",
            ],
            working="More patients at the same clinic are partly copies of those you have. A new "
            "clinic is independent evidence, so more clinics help most.",
        ),
        "paper_se": ask.standard_error_from_interval(12, 1.5, 96),
        "reminded_risk": ask.risk_after(0.66, baseline_risk=0.6),
    }


def rows_dropped(data: pd.DataFrame, model: Model) -> ask.Numeric:
    """How many rows of `data` the model left out."""
    blanks = data[[model.outcome, *model.variables]].isna().sum()
    return ask.Numeric(
        model.dropped,
        {
            "dropped-counts-blanks": blanks.sum(),
            "dropped-one-column": blanks.max(),
            "dropped-any-column": data.isna().any(axis=1).sum(),
            "dropped-is-kept": model.n,
        },
        exact=True,
        hints=[
            "A fitted model's `.nobs` is the number of rows that it used.",
            "Subtract that from the number of rows that you gave it, which `len` counts.",
        ],
        working=f"The model used {model.n:,} of {len(data):,} rows, and dropped {model.dropped:,}.",
    )
