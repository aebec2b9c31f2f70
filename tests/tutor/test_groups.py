import pandas as pd
import pytest

from oddslab.tutor import kinds as ask


def trial(yes, no):
    outcomes = [yes, yes, no, None, yes, no, no]
    return pd.DataFrame({"Trial arm": ["Drug"] * 4 + ["Placebo"] * 3, "cured": outcomes})


@pytest.mark.parametrize(
    ("yes", "no", "event"),
    [(1, 0, None), (True, False, None), ("Yes", "No", None), ("Cured", "Ill", "Cured"), (2, 1, 2)],
)
def test_an_outcome_is_counted_however_it_is_coded(yes, no, event):
    arms = ask.groups(trial(yes, no), "Trial arm", outcome="cured", event=event)
    assert arms == {"Drug": ask.Group(2, 3), "Placebo": ask.Group(1, 3)}


@pytest.mark.parametrize(("yes", "no"), [("Cured", "Ill"), (2, 1)])
def test_the_event_is_never_guessed(yes, no):
    with pytest.raises(ValueError, match="event="):
        ask.groups(trial(yes, no), "Trial arm", outcome="cured")


def test_a_misspelt_label_or_column_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'Drug'"):
        ask.groups(trial(1, 0), "Trial arm", outcome="cured")["drug"]
    with pytest.raises(ValueError, match="Did you mean 'cured'"):
        ask.groups(trial(1, 0), "Trial arm", outcome="Cured")
