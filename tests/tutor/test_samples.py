import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddslab as ol
from oddslab.content import AUTOGRADER
from oddslab.tutor.keys import load_key
from oddslab.tutor.samples import Sample, draw_samples, homework_seed

SEED = homework_seed("pepper", "hw1")
ADULTS = Sample("nhanes_adults", ["obese", "arthritis", "age"], rows=1500)


def draw(student_id, seed=SEED, sample=ADULTS):
    return draw_samples({"adults": sample}, student_id, seed)["adults"]


def test_one_ids_sample_never_drifts():
    # Worked out apart from this package, with sha256sum, openssl dgst -shake256, sort and awk.
    adults = draw("S0012345")
    assert SEED == "38a844a6804c6188"
    assert adults["age"].head(6).tolist() == [41, 34, 65, 77, 36, 69]
    assert adults.sum().to_dict() == {"obese": 659, "arthritis": 456, "age": 76998}


@given(st.text("abcXYZé019-", min_size=1))
def test_case_and_outer_spaces_are_ignored(student_id):
    assert draw(f" {student_id.swapcase()}\t").equals(draw(student_id))


@pytest.mark.parametrize("placeholder", [..., None, "…", "...", "  "])
def test_every_blank_id_gets_one_fixed_sample(placeholder):
    assert draw(placeholder).equals(draw(""))


def test_the_salt_and_the_homework_change_the_sample():
    for seed in (homework_seed("salt", "hw1"), homework_seed("pepper", "hw2")):
        assert not draw("a", seed).equals(draw("a"))


def test_one_students_numbers_fail_for_another():
    key = load_key(AUTOGRADER / "keys" / "hw1.py")
    first, second = (key.questions_for(student_id, SEED) for student_id in ("ada", "bo"))
    for name, question in first.items():
        if isinstance(getattr(question, "form", None), int):
            assert second[name].judge(question.right_answer()).credit == 0, name


def test_a_sample_can_keep_only_some_levels():
    sample = Sample("nhanes_adults", ["smoking"], 100, where={"smoking": ["Current", "Never"]})
    assert list(draw("a", sample=sample)["smoking"].cat.categories) == ["Never", "Current"]


def test_too_few_rows_are_refused():
    with pytest.raises(ValueError, match="23 usable rows"):
        draw("a", sample=Sample("challenger", ["any_damage"], 24))


def test_matched_sets_are_drawn_whole():
    sample = Sample("infertility", ["matched_set", "case"], 60, sets="matched_set")
    women = draw("a", sample=sample)
    sizes = women["matched_set"].value_counts()
    assert len(sizes) == 60
    assert (
        sizes.to_dict().items()
        <= ol.load("infertility")["matched_set"].value_counts().to_dict().items()
    )
    assert not women.equals(draw("b", sample=sample))


@pytest.mark.parametrize(
    ("columns", "message"), [(["matched_set"], "83 usable sets"), (["case"], "one of the columns")]
)
def test_sets_that_cannot_be_drawn_are_refused(columns, message):
    with pytest.raises(ValueError, match=message):
        draw("a", sample=Sample("infertility", columns, 84, sets="matched_set"))


def test_a_student_without_the_csv_is_told_where_it_goes():
    with pytest.raises(FileNotFoundError, match="same folder as this notebook"):
        draw("a", sample=Sample("absent.csv", ["x"], 1))


def test_a_condition_keeps_the_same_rows_as_the_values_that_meet_it(tmp_path):
    rows = [f"{n},{n % 5 or ''},{n % 3}" for n in range(200)]
    (tmp_path / "own.csv").write_text("\n".join(["n,age,blood group", *rows]))

    def drawn(where):
        return draw_samples({"d": Sample("own.csv", ["n"], 20, where)}, "ada", "s", tmp_path)["d"]

    assert drawn("age != 1 and `blood group` > 0").equals(
        drawn({"age": [2, 3, 4], "blood group": [1, 2]})
    )
    for where, message in [
        ("agee > 0", "no column"),
        ("age >", "no cond"),
        ({"age": "> 0"}, "list"),
    ]:
        with pytest.raises(ValueError, match=message):
            drawn(where)
