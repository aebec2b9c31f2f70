import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddslab.authoring.own_data import tidy_csv
from oddslab.grading.course import CourseError

ROWS = [["Id", " ARM", "Dose "], ["1", "café", "1.5"], ["2", "None", "N/A"], ["3", "café", "20"]]
CLEAN = "arm,dose\r\ncafé,1.5\r\nNone,\r\ncafé,20\r\n".encode()


@given(
    separator=st.sampled_from([",", ";", "\t", ", "]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    title=st.booleans(),
    point=st.sampled_from(".,"),
)
def test_however_it_was_saved_it_gives_the_same_file(
    tmp_path_factory, separator, encoding, newline, title, point
):
    rows = [["Trial of 2024", "", ""], [""] * 3] * title + ROWS + [[""] * 3]
    lines = [separator.join(f'"{cell.replace(".", point)}"' for cell in row) for row in rows]
    path = tmp_path_factory.getbasetemp() / "trial.csv"
    path.write_bytes(newline.join(lines).encode(encoding))
    assert tidy_csv(path, ["arm", "dose"]) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("arm,dose\na,1,5", "Row 2 .* more cells"),
        ('arm,dose\na,"1,500"', "decimals or thousands"),
        ("arm;dose\na;1,5\na;1.500", "decimals or thousands"),
        ("arm,dose\n" + "a,1\n" * 20 + "a,12 mg", "row 22 has “12 mg”"),
        ("arm,dose\nDrug,1\ndrug,2", "both “Drug” and “drug”"),
        ("arm,dose,Dose\na,1,2", "two columns"),
        ("arm;dosage\na;1", "no column “dose”.*“dosage”"),
        ("", "no column"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "trial.csv").write_text(text, encoding="utf-8")
    with pytest.raises(CourseError, match=message):
        tidy_csv(tmp_path / "trial.csv", ["arm", "dose"])
