"""Finding the one notebook to grade among whatever a student hands in."""

import io
import json
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from oddslab.grading.intake import attempts, files


def saved(notebook):
    return json.dumps(notebook).encode()


def scratch(source="print('hello')"):
    return saved(new_notebook(cells=[new_code_cell(source)]))


@pytest.mark.parametrize(
    "name",
    [
        *("hw1 (1).ipynb", "hw1-1.ipynb", "HW1.IPYNB", "hw1.ipynb.txt", "hw1.json", "hw1"),
        *(
            "hw2.ipynb",
            "Untitled.ipynb",
            "stats/week 1/宿題.ipynb",
            "hw1.html",
            f"{'é' * 200}.ipynb",
        ),
    ],
)
def test_a_notebook_is_found_whatever_it_is_called(course, name):
    submission = course.hand_in({name: course.work("1.5")})
    assert (course.answer(submission), submission.notes) == ("1.5", ())


def test_clutter_exports_the_handout_and_other_notebooks_are_passed_over(course):
    inside = {
        "work/mine.ipynb": course.work("1.5", answered=1),
        "work/hw1.ipynb": course.work(None),
        "work/.ipynb_checkpoints/mine-checkpoint.ipynb": course.work("7"),
        "__MACOSX/work/._mine.ipynb": b"\0\5\26\7",
        "work/scratch.ipynb": scratch(),
        "work/next.ipynb": course.work("8", homework="hw2"),
        "work/mine.pdf": b"%PDF-1.7",
    }
    for wrapping in (inside, {"a.zip": course.zipped({"b.zip": course.zipped(inside)})}):
        submission = course.hand_in(wrapping)
        assert (course.answer(submission), submission.notes) == ("1.5", ())


@pytest.mark.parametrize(
    "lost",
    [{"metadata"}, {"setup"}, {"check"}, {"metadata", "setup"}, {"metadata", "setup", "check"}],
)
@pytest.mark.parametrize("homework", ["hw1", "hw2"])
def test_homework_is_recognised_with_its_signs_lost(course, lost, homework):
    notebook = course.notebook(homework=homework)
    notebook.cells = [cell for cell in notebook.cells if cell.id.split("_")[0] not in lost]
    if "metadata" in lost:
        for owner in (notebook, *notebook.cells):
            owner.metadata = {}
    problem = course.hand_in({"a.ipynb": saved(notebook)}).problem
    assert problem == ("" if homework == "hw1" else "“a.ipynb” is hw2, not hw1.")


def test_the_cells_outweigh_metadata_left_from_another_homework(course):
    notebook = course.notebook()
    notebook.metadata.oddslab.homework = "hw2"
    assert course.answer(course.hand_in({"a.ipynb": saved(notebook)})) == "1.5"


def test_a_lesson_with_the_same_variable_names_is_not_the_homework(course):
    lesson = scratch("lesson = ol.lesson(2)\nodds_women = 1\nodds_men = 2\nodds_ratio = 0.5")
    assert "a notebook, but not hw1" in course.hand_in({"a.ipynb": lesson}).problem


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda work: work[:-40], "cut short"),
        (lambda work: work[:300], "cut short"),
        (lambda work: b"", "is empty"),
        (lambda work: b"\0" * 500, "is empty"),
        (lambda work: b"{\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n}", "merge-conflict"),
        (lambda work: work.replace(b'"cells"', b"cells"), "damaged at line"),
        (lambda work: b"<!DOCTYPE html>\n<html>" + work, "web page"),
        (lambda work: work[:-1] + b",}", "damaged at line"),
        (lambda work: b"%PDF-1.4\n", "a PDF"),
        (lambda work: b"{\\rtf1" + work, "rich text"),
        (lambda work: b"# coding: utf-8\nimport oddslab as ol\n", "Python script"),
        (lambda work: b"[1, 2]", "not a notebook"),
        (lambda work: b'{"a":' * 100_000, "damaged"),
        (lambda work: b"PK\3\4 and no more", "incomplete zip"),
        (lambda work: b"7z\xbc\xaf\x27\x1c", "only zip files"),
        (lambda work: b'{"worksheets": []}', "before 2015"),
        (lambda work: saved({"cells": [{"source": "x" * 5_000_001}]}), "5,000,001 characters"),
        (lambda work: b'{"cells": [' + b"{}," * 3_000_000, "millions of outputs"),
    ],
)
def test_what_cannot_be_graded_gets_its_cause(course, damage, cause):
    # The untouched handout beside it must not be graded in its place, for a false zero.
    for beside in ({}, {"handout.ipynb": course.work(None)}):
        submission = course.hand_in({"mine.ipynb": damage(course.work())} | beside)
        assert submission.path == ""
        assert submission.problem.startswith("“mine.ipynb” ")
        assert cause in submission.problem


def test_the_handout_alone_is_graded_and_noted(course):
    submission = course.hand_in({"hw1.ipynb": course.work(None)})
    assert submission.path
    assert not submission.answered
    assert "no answer filled in" in submission.notes[0]


def test_a_damaged_notebook_beside_a_good_one_is_noted(course):
    submission = course.hand_in({"a.ipynb": course.work("1"), "b.ipynb": course.work("2")[:-50]})
    assert course.answer(submission) == "1"
    assert "“b.ipynb” is cut short" in submission.notes[0]


def test_of_two_attempts_the_fuller_is_graded_and_the_instructor_told(course):
    submission = course.hand_in(
        {"a.ipynb": course.work("1"), "b.ipynb": course.work("2", answered=3)}
    )
    assert course.answer(submission) == "1"
    assert "(4 against 3)" in submission.notes[0]
    assert "“b.ipynb”" in submission.notes[0]


def test_of_equally_full_attempts_the_highest_numbered_copy_is_graded(course):
    copies = {"hw1.ipynb": "1", "hw1 (10).ipynb": "3", "hw1 (2).ipynb": "2"}
    submission = course.hand_in({name: course.work(answer) for name, answer in copies.items()})
    assert course.answer(submission) == "3"
    assert "More than one attempt" in submission.notes[0]


def test_copies_with_the_same_cells_are_one_attempt(course):
    assert not course.hand_in({"a.ipynb": course.work(), "b.ipynb": saved(course.notebook())}).notes


def test_zips_nested_too_deeply_are_refused(course):
    data = course.work()
    for _ in range(4):
        data = course.zipped({"x.zip": data})
    assert "too deep" in course.hand_in({"x.zip": data}).problem


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_whose_unpacking_cannot_be_bounded_is_refused(course, method):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        archive.writestr("hw1.ipynb", course.work())
    assert "unusual method" in course.hand_in({"x.zip": content.getvalue()}).problem


def test_a_zip_of_no_use_gets_its_cause(course):
    good = course.zipped({"hw1.ipynb": course.work()})
    flags = good.index(b"PK\1\2") + 8
    zips = {
        "locked with a password": good[:flags] + b"\1" + good[flags + 1 :],
        "damaged inside the zip": good[:60] + bytes(40) + good[100:],
        "an Office document": course.zipped({"[Content_Types].xml": b""}),
    }
    for cause, data in zips.items():
        assert cause in course.hand_in({"x.zip": data}).problem


def test_too_many_files_are_refused_but_a_virtual_environment_does_not_count(course):
    def with_files_in(folder):
        many = {f"{folder}/{number}.txt": b"" for number in range(attempts.MAX_STUDENT_FILES)}
        return course.hand_in({"x.zip": course.zipped(many | {"hw1.ipynb": course.work()})})

    assert "more than 1,000 files" in with_files_in("data").problem
    assert course.answer(with_files_in("venv/lib/site-packages")) == "1.5"


def test_an_oversized_file_is_refused_unread(course, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", files.MB)
    big = b" " * 3 * files.MB + course.work()
    assert "is 3 MB, and the limit is 1 MB" in course.hand_in({"hw1.ipynb": big}).problem
    assert course.answer(course.hand_in({"film.mp4": big, "a.ipynb": course.work()})) == "1.5"


def test_an_attempt_that_is_passed_over_holds_the_result_if_it_has_another_answer_or_id(course):
    def attempt(student, answered, blank=None):
        notebook = course.notebook(answered=answered)
        notebook.cells[1].source = f'student_id = "{student}"'
        notebook.cells = [cell for cell in notebook.cells if cell.id != blank]
        return saved(notebook)

    def doubt(rival):
        return course.hand_in({"a.ipynb": attempt("ada", 3), "b.ipynb": rival}).doubt

    assert doubt(attempt(" Ada", 2)) == ""
    assert "“b.ipynb” has another student id" in doubt(attempt("cy", 2))
    assert "only “a.ipynb” answers odds_men" in doubt(attempt("ada", 4, blank="odds_men"))


def test_documents_beside_the_notebook_are_listed_but_not_its_own_export(course):
    beside = {"Q5.docx": course.zipped({"[Content_Types].xml": b""}), "hw1.pdf": b"%PDF"}
    beside |= {"onlinetext.html": b"<p>Because</p>", "data.csv": b"a,b", "text.html": b""}
    beside |= {"hw1.ipynb - Colab.pdf": b"%PDF", "hw1 essay.pdf": b"%PDF"}
    beside |= {"Q6.txt": b"Because", "requirements.txt": b"pandas", "plot.png": b"\x89PNG"}
    documents = course.hand_in({"hw1.ipynb": course.work()} | beside).documents
    assert documents == ("Q5.docx", "Q6.txt", "hw1 essay.pdf", "onlinetext.html")


@pytest.mark.parametrize(
    ("typed", "documents"),
    [("Because.", ("Submission Field.txt",)), ("There is no student submission text data.", ())],
)
def test_text_that_was_typed_into_blackboard_is_a_document(course, typed, documents):
    stem = "HW1_ada_attempt_2026-03-01-10-00-00"
    receipt = f"Name: Ada Demo (ada)\r\n\r\nSubmission Field:\r\n{typed}\r\n\r\nComments:"
    download = course.take_in({f"{stem}.txt": receipt, f"{stem}_a.ipynb": course.work()})
    assert [submission.documents for submission in download.submissions] == [documents]
