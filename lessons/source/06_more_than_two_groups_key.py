from math import exp

import oddslab as ol
from oddslab.tutor import kinds as ask
from oddslab.tutor.working.steps import Slip, Steps

ASIAN, BLACK, WHITE = "NH Asian/Pacific Islander", "NH Black", "NH White"
HINTS = {
    "forest_plot": [
        'The left ends of the intervals are `ratios["lower"]`, and the right ends are '
        '`ratios["upper"]`. Give them to `plt.hlines`, after `ratios.index`.',
        'The dots are at `ratios["odds_ratio"]`. Give them to `plt.plot`, before `ratios.index`.',
        "No association is an odds ratio of 1, so use `plt.axvline(1)`. Finish with `plt.xlabel`.",
    ]
}


def questions():
    education = ol.fit("high_risk ~ education", ol.load("framingham_counts"), trials="total")
    college = ask.compare(education, "education", "College", "High school or GED")
    cancer = ol.load("breast_cancer_race_counts").rename(columns={"race_ethnicity": "group"})
    groups = ask.groups(cancer, "group", outcome="late_stage", trials="total")
    model = ol.fit("late_stage ~ group", cancer, trials="total")
    asian_black = ask.compare(model, "group", ASIAN, BLACK)
    wrong_scale = (
        "read the coefficient on the wrong scale",
        "A coefficient is on the same scale as the left side of the model.",
    )

    return {
        "how_many_coefficients": coefficient_count(7),
        "default_comparison": ask.Choice(
            {
                "Drug B against the placebo": "level-default-ref",
                "Drug B against Drug A": ask.RIGHT,
                "Drug B against all other arms": "level-against-rest",
                "It depends on the arms' sizes": "level-default-ref",
            },
            hints=[
                "Each row compares one level with the reference. Which level will that be?",
                "In lesson 4, statsmodels chose Female as the reference, and not Male. Why?",
            ],
            working="statsmodels sorts text and takes the first level, which is Drug A. "
            "Drug B would never be compared with the placebo, and nothing would warn you.",
        ),
        "week_35_sentence": ask.Sentence(
            "For babies born at 35 weeks, the {measure} of the problem are 2.8 {direction} than "
            "for babies born {reference}.",
            {
                "measure": ask.words(
                    {"log-odds": ask.RIGHT, "odds": wrong_scale, "risks": wrong_scale}
                ),
                "direction": ask.words({"higher": ask.RIGHT, "lower": "slope-direction"}),
                "reference": ask.words(
                    {
                        "at term": ask.RIGHT,
                        "at 34 weeks": "level-against-neighbour",
                        "at 36 weeks": "level-against-neighbour",
                    }
                ),
            },
            hints=[
                "Find the arrow marked +2.8. Where does it start, and what does its axis measure?",
                "Which group has no indicator in the model?",
            ],
            working="The log-odds are −5.5 + 2.8 at 35 weeks, and −5.5 at term.",
        ),
        "week_34_or": ask.printed_level_odds_ratio(-5.5, 3.4).also(
            {"level-adds-all-rows": exp(3.4 + 2.8 + 2.0), "level-against-neighbour": exp(3.4 - 2.8)}
        ),
        "week_34_risk": ask.exposed_risk(-5.5, 3.4).but(
            working="The log-odds are -5.5 + 3.4 = -2.1. The odds are 0.1225, and the risk 0.109.",
            hints=[
                "For this baby one indicator is 1, and the others are 0. What are the log-odds?",
                "`np.exp` gives the odds. The risk is then odds / (1 + odds).",
            ],
        ),
        "college_interval": ask.interval(college).but(
            hints=[
                "Copy the line that made `education_fit`. In the formula, replace `education` "
                'with `C(education, Treatment("High school or GED"))`.',
                "That has double quotes inside it, so put single quotes around the whole formula.",
                "Display `np.exp(your_fit.conf_int())`. `.iloc[-1]` picks out its last row.",
            ]
        ),
        "overlap": ask.Choice(
            {
                "No, because the two intervals have some values in common": "level-overlap",
                "Yes, because only one of the intervals includes 1": "level-significance",
                "We can't tell yet, because neither interval compares them": ask.RIGHT,
            },
            hints=[
                "Which two groups does the first interval compare? And the second?",
                "Is either of them an interval for the odds ratio that you were asked about?",
            ],
            working="Both intervals are about a comparison with White patients. "
            "The comparison between these two groups needs an interval of its own.",
        ),
        "asian_vs_black": ask.odds_ratio(asian_black),
        "difference_se": ask.standard_error(asian_black).but(
            hints=[
                "The two variances are `covariances.loc[asian, asian]` and "
                "`covariances.loc[black, black]`.",
                "Add them, and subtract twice the covariance.",
                "That is a variance. The standard error is its square root.",
            ]
        ),
        "asian_vs_hispanic": ask.interval(
            ask.compare(model, "group", ASIAN, "Hispanic-Latino")
        ).but(
            hints=[
                "The easier method is to fit again. Which group should be the reference now?",
                'Use `Treatment("Hispanic-Latino")`, and display `np.exp(your_fit.conf_int())`.',
                "Find the Asian/Pacific Islander row. Pick it with `.iloc`, or type its limits.",
            ]
        ),
        "tiny_reference": ask.Choice(
            {
                "The risks stay the same, and all the intervals become wide": ask.RIGHT,
                "The risks stay the same, and so do the intervals' widths": "level-ref-keeps-width",
                "The risks all change, and every interval is wide": "level-ref-changes-model",
                "The risks may change or not, and every interval is wide": (
                    "level-ref-changes-model"
                ),
            },
            hints=[
                "The model gives each group its own observed risk. Does that need a reference?",
                "Each row's standard error comes from four cells. Which is now the smallest?",
            ],
            working="Each group's fitted risk is still its observed risk. But every row now has "
            "the small group's cells, 6 and 17, in its standard error.",
        ),
        "what_it_measures": ask.Choice(
            {
                "The gap caused by differences in the groups' genes": "race-as-biology",
                "The gap from a mixture of causes": ask.RIGHT,
                "The gap caused by unequal medical care": "race-as-one-cause",
            },
            hints=[
                "Look at the table `cancer`. Does it say anything about genes, or about care?",
                "Could two different causes both produce these same counts?",
            ],
            working="The model knows only each patient's group and stage. "
            "It can measure the gap, but it can't divide the gap among its causes.",
        ),
        "first_analyst": ask.odds_ratio_sentence(
            ask.table_odds_ratio(groups[ASIAN], groups[WHITE]).also(
                {"say-wrong-reference": asian_black.odds_ratio}
            ),
            outcome="a late-stage diagnosis",
            group="Asian and Pacific Islander patients",
            reference="White patients",
            not_reference=["Black patients", "all other patients"],
        ),
        "turned_interval": ask.reversed_interval(1.25, 3.20),
        "late_stage_rr": ask.risk_ratio(groups[BLACK], groups[WHITE]),
    }


def coefficient_count(levels: int) -> ask.Numeric:
    """How many coefficients, with the intercept, a model of this many groups has."""
    slopes = [Slip("level-all-indicators", levels), Slip("level-as-number", 1)]

    def method(steps: Steps) -> float:
        count = steps.choose("slopes", slopes.copy) or levels - 1
        return count + (not steps.choose("intercept", lambda: [Slip("level-count-no-intercept")]))

    return ask.Numeric.from_method(
        method,
        lambda _: f"An intercept and {levels - 1} indicators make {levels}: one for each group.",
        exact=True,
        hints=[
            "The reference group has no indicator of its own.",
            "Count one coefficient for each indicator, and then add one for the intercept.",
        ],
    )
