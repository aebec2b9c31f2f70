import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddslab.authoring.own_data import tidy_csv
from oddslab.grading.course import CourseError
from oddslab.grading.files import digest
from oddslab.tutor.samples import Sample, draw_samples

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
        ("arm,dose\nDrug,1\ndrug,2", "row 3 has “drug” beside the spelling “Drug”"),
        ("arm,dose\nlow dose,1\nlow\xa0dose,2", "Spell them alike"),
        ("arm,dose,Dose\na,1,2", "two columns"),
        ("arm;dosage\na;1", "no column “dose”.*“dosage”"),
        ("", "no column"),
        ('arm,dose\na,1\n"b,2\nc,3\n', "Row 3 .* quotation mark"),
        ("arm;dose\na;747\na;3.935", "row 3 has “3.935”, whose point could mark"),
        ("arm\tdose\na\t747\na\t3.935", "row 3 has “3.935”, whose point could mark"),
        ('arm,dose\n"3,8",3.935', "column 'dose': row 2 has “3.935”"),
        ("arm;dose\n3.8;3,935", "column 'dose': row 2 has “3,935”"),
        ("arm,dose\na,unknown\nb,73", "row 2 has “unknown”, and row 3 has “73”"),
        ("arm,dose\na,-\nb,-\nb,7", "row 2 has “-”"),
        ("arm,dose\na,747\nb,3 935", "row 3 has “3 935”"),
        ("arm,dose\na,3\xa0935\nb,1\xa0200", "row 2 has “3.935”, which would be text"),
        ("arm;dose\na;1.234,5\nb;2.000,0", "row 2 has “1.234,5”, which would be text"),
        ("arm,dose\na,12%\nb,$3.50", "row 2 has “12%”, which would be text"),
        ("arm,dose\na,1\nb,2\nTotal,3", "Row 4 .* totals"),
        ("id,arm,dose\n1,0,1\n2,1,2\nMean:,0.5,1.5\n,,\nFrom the trial,,", "Row 4 .* totals"),
        ("arm;dose\n" + "a;1,5\n" * 20 + "Gesamt;30", "Row 22 .* totals"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "trial.csv").write_text(text, encoding="utf-8")
    with pytest.raises(CourseError, match=message):
        tidy_csv(tmp_path / "trial.csv", ["arm", "dose"])


@pytest.fixture
def tidy(tmp_path):
    def tidy(text, encoding="utf-8", **options):
        (tmp_path / "trial.csv").write_text(text, encoding=encoding)
        return tidy_csv(tmp_path / "trial.csv", ["arm", "dose"], **options).decode().split()[1:]

    return tidy


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("arm,dose\na,3.935", ["a,3.935"]),
        ("arm;dose\na;3,935", ["a,3.935"]),
        ("arm;dose\na;3.935\nb;0.125", ["a,3.935", "b,0.125"]),
        ("arm\tdose\n3.8\t3.935", ["3.8,3.935"]),
        ("arm,dose\nTotal,1\nPartial,2\nTotal,3", ["Total,1", "Partial,2", "Total,3"]),
        ("arm,dose\n18-24,1\n65+,2", ["18-24,1", "65+,2"]),
    ],
)
def test_what_the_file_itself_settles_is_accepted(tidy, text, rows):
    assert tidy(text) == rows


def test_numbers_among_text_can_be_declared_to_be_groups(tidy, tmp_path):
    text = "arm,dose\n" + "a,0\nb,1\nb,2\n" * 10 + "a,3+"
    with pytest.raises(CourseError, match=r"groups=\['dose'\]"):
        tidy(text)
    assert tidy(text, groups=["dose"]) == text.split()[1:]
    sample = Sample("trial.csv", ["arm", "dose"], rows=31, groups=["dose"])
    drawn = draw_samples({"trial": sample}, "ada", "seed", tmp_path)["trial"]
    assert set(drawn["dose"]) == {"0", "1", "2", "3+"}


@pytest.mark.parametrize(
    ("text", "released"),
    [
        ("arm;dose\na;3.935\nb;747", "arm,dose\r\na,3.935\r\nb,747\r\n"),
        ("arm;dose\na;unknown\nb;1,5", 'arm,dose\r\na,unknown\r\nb,"1,5"\r\n'),
        ("arm,dose\na,1\nTotal,1", "arm,dose\r\na,1\r\nTotal,1\r\n"),
    ],
)
def test_data_that_students_already_have_stay_the_same_with_a_warning(tidy, caplog, text, released):
    assert tidy(text, released=digest(released.encode())) == released.split()[1:]
    assert "students already have these data" in caplog.text
    with pytest.raises(CourseError):
        tidy(text + "\nc", released=digest(released.encode()))


def test_labels_in_another_encoding_are_never_garbled_in_silence(tidy, caplog):
    tidy("arm,dose\ncafé,1", "mac_roman")
    assert "“cafŽ”. If any of that is garbled" in caplog.text


def test_memory_does_not_grow_with_the_number_of_cells(tmp_path, monkeypatch):
    monkeypatch.setattr("oddslab.authoring.own_data._BATCH_CELLS", 200)
    path = tmp_path / "trial.csv"
    path.write_text("arm,dose\n" + "".join(f"placebo,{n}.25\n" for n in range(20_000)))
    tracemalloc.start()
    tidy_csv(path, ["arm", "dose"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * path.stat().st_size
