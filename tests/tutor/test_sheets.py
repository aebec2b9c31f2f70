"""Whole sheets, answered by the worked solutions with a learner's slip edited into them."""

import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import statsmodels.formula.api as smf
from diagnosis import HOMEWORK, SEED
from follow_through import CARRIED, answers_of, key_of, lost, sample_of, share, typed

import oddslab as ol
from oddslab.tutor.copies import find_copies, right_numbers
from oddslab.tutor.keys import BrokenKeyError, load_key
from oddslab.tutor.samples import draw_samples
from oddslab.tutor.sheets import judge_sheet
from oddslab.tutor.verdicts import Outcome

# The keys and masters as courses made with version 0.1 store them. These must never be edited.
STORED = Path(__file__).parent / "release_keys"
SLIPS = [pytest.param(hw, s, id=f"{hw}: {s['slip']}") for hw in CARRIED for s in CARRIED[hw]]


@cache
def questions_of(homework, student="ada"):
    return key_of(homework).questions_for(student, SEED)


@cache
def solved(homework, student="ada"):
    return answers_of(homework, sample_of(homework, student))


@cache
def slipped(homework, slip):
    (edits,) = (each["edits"] for each in CARRIED[homework] if each["slip"] == slip)
    return answers_of(homework, sample_of(homework, "ada"), edits)


@pytest.mark.parametrize(("homework", "slip"), SLIPS)
def test_a_carried_slip_is_named_and_charged_only_where_it_first_shows(homework, slip):
    sheet = judge_sheet(questions_of(homework), slipped(homework, slip["slip"]))
    assert lost(sheet) == {slip["first"], *slip.get("lost", ())} and not sheet.doubt
    first = sheet.marked[slip["first"]].verdict
    assert [mistake.id for mistake in first.mistakes] == slip["named"].split()
    followers = [m.verdict for m in sheet.marked.values() if m.verdict.follows]
    assert {verdict.follows for verdict in followers} <= {slip["first"]}
    assert not any(verdict.mistakes for verdict in followers)


@pytest.mark.parametrize("homework", HOMEWORK)
def test_a_stored_key_marks_the_solutions_right_and_follows_a_slip_through(homework):
    questions = key_of(homework, STORED).questions_for("ada", SEED)
    masters, slip = zipfile.Path(STORED / "masters.zip"), CARRIED[homework][0]
    for edits, expected in [((), set()), (slip["edits"], {slip["first"]})]:
        answers = answers_of(homework, sample_of(homework, "ada"), edits, masters)
        assert lost(judge_sheet(questions, answers)) == expected


def test_a_model_without_distance_costs_two_marks_and_is_explained_once():
    answers = slipped("hw6", "distance left out of the logged model")
    labels = {"logged_or": "question 3"}
    sheet = judge_sheet(questions_of("hw6"), answers, labels=labels)
    assert share(sheet, questions_of("hw6")) == pytest.approx(11 / 13)
    messages = [marked.verdict.message for marked in sheet.marked.values()]
    assert sum("left `distance_m` out of your model" in text for text in messages) == 1
    assert "question 3" in sheet.marked["better_model"].verdict.message
    assert lost(judge_sheet(questions_of("hw6"), typed(answers, questions_of("hw6")))) == set(
        labels
    )
    strict = judge_sheet(questions_of("hw6"), answers, follow_through=False)
    assert share(strict, questions_of("hw6")) < 1 / 3


def test_a_wrong_method_is_charged_each_time():
    edits = [[f"{name} = np.exp(", f"{name} = ("] for name in ("crude_or", "with_bmi_or")]
    sheet = judge_sheet(questions_of("hw4"), answers_of("hw4", sample_of("hw4", "ada"), edits))
    assert lost(sheet) == {"crude_or", "with_bmi_or"}


def test_a_new_slip_on_top_of_a_carried_one_is_the_only_one_named():
    answers = dict(slipped("hw6", "distance left out of the logged model"))
    answers["doubling_or"] = np.log(answers["doubling_or"])
    verdict = judge_sheet(questions_of("hw6"), answers).marked["doubling_or"].verdict
    assert [mistake.id for mistake in verdict.mistakes] == ["beta-as-or"]
    assert (verdict.credit, verdict.follows) == (0, "logged_or")


def test_a_sentence_earns_marks_by_slot():
    answers = solved("hw1") | {
        "arthritis_sentence": solved("hw1")["arthritis_sentence"] | {"size": 9}
    }
    verdict = judge_sheet(questions_of("hw1"), answers).marked["arthritis_sentence"].verdict
    assert verdict.credit == pytest.approx(5 / 6) and "**size**" in verdict.message


def test_every_answer_that_loses_marks_has_something_to_reread():
    answers = {"arthritis_rd": 0.987654321, "times_as_likely": "many"}
    marked = judge_sheet(questions_of("hw1"), answers).marked
    assert marked["arthritis_rd"].given == "0.987654"
    assert marked["arthritis_table"].right.count("\n") == 1
    assert [marked[name].verdict.outcome for name in ("times_as_likely", "arthritis_or")] == [
        Outcome.WRONG_FORM,
        Outcome.NOT_ATTEMPTED,
    ]
    assert all(each.reread for each in marked.values())


@pytest.mark.parametrize("homework", ["hw1", "hw2", "hw6"])
def test_a_copied_sheet_is_traced_to_its_source_and_earns_little(homework):
    right = {name: right_numbers(questions_of(homework, name)) for name in ("ada", "ben", "cy")}
    copied = solved(homework, "ben")
    for answers in (copied, typed(copied, questions_of(homework, "ben"))):
        sheet = judge_sheet(questions_of(homework), answers)
        assert find_copies(right, {"ada": sheet.wrong_numbers})["ada"].source == "ben"
        assert sheet.doubt or share(sheet, questions_of(homework)) < 1 / 3


def test_a_sheet_of_guesses_is_not_held():
    sheet = judge_sheet(questions_of("hw4"), dict.fromkeys(questions_of("hw4"), 0))
    assert not sheet.doubt and share(sheet, questions_of("hw4")) == 0


def test_numbers_from_the_whole_file_are_named_and_held():
    answers = answers_of("hw6", {"wells": ol.load("wells")[["switched", "arsenic", "distance_m"]]})
    sheet = judge_sheet(questions_of("hw6"), answers, whole_file=key_of("hw6").whole_file_numbers())
    assert "whole data file" in sheet.doubt
    assert sheet.marked["logged_or"].verdict.mistake.id == "data-whole-file"
    assert not any(marked.verdict.follows for marked in sheet.marked.values())


OWN_KEY = """
import numpy as np
import oddslab as ol
from oddslab.tutor import kinds as ask

DECIMALS = 2

def questions():
    model = ol.fit("switched ~ arsenic + distance_m", ol.load("wells").head(600))
    slope = model.coefficients["arsenic"]
    return {
        "per_unit": ask.odds_ratio(ask.compare(model, "arsenic", 2, 1)),
        "halved": ask.Numeric(np.exp(-slope / 2)),
        "slope": ask.Numeric(slope / 10),
    }
"""


def test_an_instructors_own_arithmetic_follows_through_with_nothing_added(tmp_path):
    (tmp_path / "quiz.py").write_text(OWN_KEY, encoding="utf-8")
    questions = load_key(tmp_path / "quiz.py").questions()
    wells = ol.load("wells").head(600)
    crude, right = (
        smf.logit(f"switched ~ arsenic{more}", wells).fit(disp=False).params["arsenic"]
        for more in ("", " + distance_m")
    )
    answers = {
        "per_unit": np.exp(crude),
        "halved": np.exp(-crude / 2),
        "slope": round(right / 10, 2),
    }
    verdicts = [marked.verdict for marked in judge_sheet(questions, answers).marked.values()]
    assert [each.outcome for each in verdicts] == ["mistake", "followed through", "right"]


def test_a_key_that_is_not_utf8_is_refused_with_the_fix(tmp_path):
    (tmp_path / "quiz.py").write_text("import math\n# Café\n", encoding="cp1252")
    with pytest.raises(BrokenKeyError, match=r"line 2: .* not saved as UTF-8.*Save as"):
        load_key(tmp_path / "quiz.py")


ROUNDED_KEY = """
import oddslab as ol
from oddslab.tutor import kinds as ask

DECIMALS = 2
COLUMNS = ["diabetes", "physically_active", "age"]
SAMPLES = {"adults": ask.Sample("nhanes_adults", COLUMNS, rows=600, where="age > 30")}

def questions(adults):
    model = ol.fit("diabetes ~ physically_active + age", adults)
    pair = ask.compare(model, "physically_active", "Yes", "No")
    return {"ratio": ask.odds_ratio(pair), "limits": ask.interval(pair), "p": ask.p_value(pair)}
"""


def test_answers_rounded_as_asked_are_followed_through_and_traced_to_the_whole_file(tmp_path):
    (tmp_path / "quiz.py").write_text(ROUNDED_KEY, encoding="utf-8")
    key, row = load_key(tmp_path / "quiz.py"), "active"

    def judged(predictors, rows):
        rows = rows.assign(active=(rows["physically_active"] == "Yes").astype(int))
        fit = smf.logit(f"diabetes ~ {predictors}", rows).fit(disp=False)
        numbers = np.exp(fit.params[row]), np.exp(fit.conf_int().loc[row]), fit.pvalues[row]
        answers = {
            n: np.round(x, 2) for n, x in zip(["ratio", "limits", "p"], numbers, strict=True)
        }
        questions = key.questions_for("ada", SEED)
        return judge_sheet(questions, answers, whole_file=key.whole_file_numbers())

    sample = draw_samples(key.samples, "ada", SEED)["adults"]
    assert lost(judged("active + age", sample)) == set()
    crude = judged("active", sample)
    assert lost(crude) == {"ratio"} and "`age`" in crude.marked["ratio"].verdict.message
    unfiltered = judged("active + age", ol.load("nhanes_adults"))
    assert "whole data file" in unfiltered.doubt


def test_a_p_value_given_as_a_bound_follows_from_a_wrong_model(tmp_path):
    key = ROUNDED_KEY.replace("DECIMALS = 2", "").replace("rows=600", "rows=900")
    (tmp_path / "quiz.py").write_text(key, encoding="utf-8")
    key = load_key(tmp_path / "quiz.py")
    sample = draw_samples(key.samples, "ada", SEED)["adults"]
    crude, adjusted = (
        smf.logit(f"diabetes ~ physically_active{more}", sample).fit(disp=False)
        for more in ("", " + age")
    )
    assert crude.pvalues.iloc[1] < 0.001 < adjusted.pvalues.iloc[1]
    questions = key.questions_for("ada", SEED)
    answers = {"ratio": np.exp(crude.params.iloc[1]), "p": "<0.001"}
    assert judge_sheet(questions, answers).marked["p"].verdict.follows == "ratio"
    assert judge_sheet(questions, {"p": "<0.001"}).marked["p"].verdict.credit == 0
