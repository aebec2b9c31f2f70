import oddslab as ol
from oddslab.tutor import kinds as ask

SAMPLES = {"households": ask.Sample("wells", ["switched", "distance_m"], rows=1000)}


def questions(households):
    households = households.assign(far=(households["distance_m"] > 100).astype(int))
    by_distance = ask.groups(households, "far", outcome="switched")
    far, near = by_distance[1], by_distance[0]
    stayed = ask.groups(households.eval("stayed = 1 - switched"), "far", outcome="stayed")
    intercept, slope = ask.coefficients(far, near)
    model = ol.fit("switched ~ far", households)
    pair = ask.compare(model, "far", 1, 0)
    pilot = ask.interval(
        ask.compare(model.refit(data=households.head(250)), "far", 1, 0), "profile"
    )
    far_or, far_interval = ask.odds_ratio(pair), ask.interval(pair, "wald")
    same_outcome = (
        "gave the intercept for switching",
        "The odds of staying are 1 divided by the odds of switching.",
    )
    other_row = (
        "gave the new coefficient of `far`",
        "The intercept is the log-odds for a near household.",
    )

    return {
        "far_slope": ask.log_odds_ratio(pair),
        "far_or": far_or,
        "far_probability": ask.exposed_risk(intercept, slope),
        "stayed_intercept": ask.table_intercept(stayed[1], stayed[0]).also(
            {same_outcome: intercept, other_row: -slope}
        ),
        "far_se": ask.table_standard_error(far, near).also(
            {"se-of-intercept": model.standard_errors["Intercept"]}
        ),
        "far_z": ask.wald_z(slope, pair.standard_error),
        "far_interval": far_interval.but(points=2),
        "far_sentence": ask.interval_sentence(
            far_or,
            ask.interval(pair),
            method=None,
            outcome="switching",
            group="far households",
            reference="near households",
        ).but(points=2),
        "pilot_interval": pilot,
        "pilot_conclusion": ask.interval_verdict(pilot.right_answer()),
        "households_needed": ask.sample_size(len(households), pair.standard_error, wanted=0.08),
        "reply": ask.Written(
            {
                "Gives their own odds ratio, interval and two shares, and reads them correctly": 1,
                "Traces the pilot's wide interval to its small cells: the few far households": 1,
                "Names a doubt that isn't sampling error, such as other differences between "
                "far and near households": 1,
            }
        ),
    }
