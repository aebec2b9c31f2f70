from math import log

import oddslab as ol
from oddslab.tutor import kinds as ask

SAMPLES = {"wells": ask.Sample("wells", ["switched", "arsenic", "distance_m"], rows=1500)}


def questions(wells):
    straight = ol.fit("switched ~ arsenic + distance_m", wells)
    logged = straight.refit("log(arsenic) + distance_m")
    gap = straight.aic - logged.aic
    close = abs(gap) < 2
    other = "aic-small-gap" if close else "aic-direction"

    def arsenic(a, b):
        return ask.compare(logged, "arsenic", a, b)

    def risk(level, model=logged):
        return ask.predicted_risk(model, {"arsenic": level, "distance_m": 40})

    return {
        "straight_or": ask.odds_ratio(ask.compare(straight, "arsenic", 3, 0.6)).also(
            {"log-ratio-for-straight": ask.compare(straight, "arsenic", 3 / 0.6, 0).odds_ratio}
        ),
        "logged_or": ask.odds_ratio(arsenic(3, 0.6)).but(points=2),
        "aic_gap": ask.aic_difference(straight, logged),
        "better_model": ask.Choice(
            {
                "The straight model": ask.RIGHT if gap <= -2 else other,
                "The logged model": ask.RIGHT if gap >= 2 else other,
                "Neither of them": ask.RIGHT if close else "aic-same-size",
            }
        ),
        "doubling_or": ask.odds_ratio(arsenic(2, 1)).but(points=2),
        "doubling_interval": ask.interval(arsenic(2, 1)),
        "less_or": ask.odds_ratio(arsenic(0.7, 1)),
        "switch_risk": risk(2.5).also(
            {
                "log-wrong-unit": risk(250).right,
                "log-taken-twice": risk(log(2.5)).right,
                "log-not-taken": risk(2.5, straight).right,
            }
        ),
        "chemists_slope": ask.slope_in_base(logged.coefficients["log(arsenic)"], 10, units=100),
        "arsenic_sentence": ask.factor_sentence(
            ask.odds_ratio(arsenic(1.4, 1)),
            outcome="switching",
            predictor="arsenic",
            change="40% more",
            amount="40 µg a litre more",
            covariates="distance",
        ).but(points=2),
        "advice": ask.Written(
            {
                "Explains that equal ratios of arsenic, and not equal amounts, multiply the odds "
                "of switching equally": 1,
                "Gives both predictions at `arsenic` = 0.1 from their own sample, and puts the "
                "gap down to the shapes that the two models assume": 1,
                "Advises against both, because 10 µg is below every well in the data "
                "(or because those households would not have been told to switch)": 1,
            }
        ),
    }
