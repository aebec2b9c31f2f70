from oddslab.tutor import kinds as ask

SAMPLES = {"trial": ask.Sample("trial.csv", ["arm", "cured", "dose"], rows=60)}


def questions(trial):
    arms = ask.groups(trial, "arm", outcome="cured")
    return {
        "risk": ask.risk(arms["drug"]),
        "dose": ask.Numeric(trial["dose"].mean(), points=2),
        "essay": ask.Written({"Mentions confounding by unmeasured things": 3}),
    }
