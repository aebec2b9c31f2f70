"""The guide's shorter snippets. Its whole example is released in flows/test_authoring.py."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oddslab.tutor import kinds as ask
from oddslab.tutor.questions import Question

# Keys that followed the guide of version 0.1 are stored in courses, and must keep working.
GUIDES = ["../docs/authoring.md", "tutor/release_keys/authoring.md"]


@pytest.fixture(params=GUIDES, ids=["now", "0.1"])
def guide(request):
    text = (Path(__file__).parent / request.param).read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", text.partition("\n## The key")[2], flags=re.DOTALL)
    return dict(
        zip(["text", "model", "entries", "sentence", "recoding"], [text, *blocks], strict=True)
    )


@pytest.fixture
def names(guide):
    rng = np.random.default_rng(1)
    trial = pd.DataFrame(
        {
            "arm": ["drug", "placebo"] * 200,
            "cured": rng.binomial(1, [0.6, 0.3] * 200),
            "dose": rng.uniform(5, 50, 400),
            "age": rng.integers(20, 80, 400),
        }
    )
    arms = ask.groups(trial, "arm", outcome="cured")
    names = {"ask": ask, "trial": trial, "arms": arms}
    exec(guide["model"], names)
    return names


@pytest.mark.parametrize("pair", ["decade", "doubling", "drug"])
def test_every_kind_in_the_tables_makes_a_question(guide, names, pair):
    drug, placebo = names["arms"].values()
    names |= {"group": drug, "first": drug, "second": placebo, "pair": names[pair]}
    names |= {"odds_ratio": 2, "baseline_risk": 0.1, "ratio": 2}
    calls = re.findall(r"`(ask\.(?!groups|compare|choice_from)[a-z_]+\(.*?\))`", guide["text"])
    assert len(calls) > 10
    for call in calls:
        assert isinstance(eval(call.replace("…", "first, second"), names), Question)


def test_the_sentence_shown_answers_the_question_shown(guide, names):
    questions = eval("{" + guide["entries"] + "}", names)
    (a, b), (c, d) = pd.crosstab(names["trial"]["arm"], names["trial"]["cured"]).to_numpy()
    names["cure_or"] = (b / a) / (d / c)
    exec(guide["sentence"], names)
    assert questions["report"].judge(names["report"]).credit == 1
    assert questions["design"].judge("a").credit == 1
    assert "gave the median" in questions["mean_age"].judge(names["trial"].age.median()).message


def test_the_recoding_gives_what_statsmodels_can_read(guide):
    names = {"trial": pd.DataFrame({"Cured": ["Yes", "No"], "Blood pressure": [120, 140]})}
    exec(guide["recoding"], names)
    assert names["trial"][["cured", "pressure"]].to_numpy().tolist() == [[1, 120], [0, 140]]


def test_the_guide_describes_the_whole_core():
    text = (Path(__file__).parent / GUIDES[0]).read_text(encoding="utf-8")
    assert set(re.findall(r"\bask\.(\w+)", text)) - {"NAME"} == set(ask.__all__)
