import oddslab as ol
from oddslab.tutor import kinds as ask

SAMPLES = {"wells": ask.Sample("wells", ["switched", "arsenic", "distance_m"], rows=1500)}


def favoured(gap):
    close = abs(gap) < 2
    other = "aic-small-gap" if close else "aic-direction"
    return {
        "The straight model": ask.RIGHT if gap <= -2 else other,
        "The logged model": ask.RIGHT if gap >= 2 else other,
        "Neither of them": ask.RIGHT if close else "aic-same-size",
    }


def questions(wells):
    straight = ol.fit("switched ~ arsenic + distance_m", wells)
    logged = straight.refit("np.log(arsenic) + distance_m")
    aic_gap = ask.aic_difference(straight, logged)

    def arsenic(a, b):
        return ask.compare(logged, "arsenic", a, b)

    return {
        "straight_or": ask.odds_ratio(ask.compare(straight, "arsenic", 3, 0.6)),
        "logged_or": ask.odds_ratio(arsenic(3, 0.6)).but(points=2),
        "aic_gap": aic_gap,
        "better_model": ask.choice_from(favoured, aic_gap, points=0.5),
        "doubling_or": ask.odds_ratio(arsenic(2, 1)).but(points=2),
        "doubling_interval": ask.interval(arsenic(2, 1)),
        "less_or": ask.odds_ratio(arsenic(0.7, 1)),
        "switch_risk": ask.predicted_risk(logged, {"arsenic": 2.5, "distance_m": 40}),
        "higher_odds": ask.higher_odds(
            logged,
            {
                "One with 100 µg a litre, 20 metres from a safe well": {
                    "arsenic": 1,
                    "distance_m": 20,
                },
                "One with 200 µg a litre, 82 metres from a safe well": {
                    "arsenic": 2,
                    "distance_m": 82,
                },
            },
        ).but(points=0.5),
        "chemists_slope": ask.slope_in_base(logged.coefficients["np.log(arsenic)"], 10, units=100),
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
