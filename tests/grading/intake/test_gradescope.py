from datetime import UTC, datetime

import pytest

from oddslab.grading.intake import IntakeError, match_roster

METADATA = """---
submission_501:
  :submitters:
  - :name: Ada Okafor
    :sid: 00123
    :email: AOkafor@example.edu
  :created_at: &1 2026-03-02 21:41:07.250000000 -08:00
  :score: 9.0
  :results:
    tests:
    - name: Question 1
      tags: []
      output: |
        submission_502:
  :history:
  - :submitters:
    - :name: Someone Else
      :email: else@example.edu
    :created_at: 2026-03-01 09:00:00.000000000 Z
submission_502:
  :created_at: *1
  :submitters:
  - :name: "Bo Lindqvist"
    :sid:
    :email: bo@example.edu
  - :name: 陈梅
    :sid: '00456'
    :email: mei@example.edu
submission_503:
  :submitters:
  - :name: Cy Quill
    :email: cy@example.edu
  :created_at: 2026-03-03 01:00:00.000000000 Z
"""


def export(course, metadata=METADATA, folder="assignment_7_export/"):
    files = {
        "submission_metadata.yml": metadata.encode(),
        "submission_501/hw1.ipynb": course.work("1"),
        "submission_502/work/ours.ipynb": course.work("2"),
    }
    return {folder + name: data for name, data in files.items()}


@pytest.mark.parametrize("unpacked", [False, True])
@pytest.mark.parametrize("folder", ["", "assignment_7_export/"])
def test_an_export_gives_each_submitter_their_work_and_its_time(course, folder, unpacked):
    download = course.take_in(export(course, folder=folder), unpacked=unpacked)
    assert [(s.lms, s.student, s.name, s.login) for s in download.submissions] == [
        ("Gradescope", "aokafor@example.edu", "Ada Okafor", "00123"),
        ("Gradescope", "bo@example.edu", "Bo Lindqvist", ""),
        ("Gradescope", "mei@example.edu", "陈梅", "00456"),
        ("Gradescope", "cy@example.edu", "Cy Quill", ""),
    ]
    *handed_in, cy = download.submissions
    assert [course.answer(work) for work in handed_in] == ["1", "2", "2"]
    assert {work.time for work in handed_in} == {datetime(2026, 3, 3, 5, 41, 7, 250_000, UTC)}
    assert (cy.problem, download.notes) == ("No notebook was handed in.", ())


def test_submitters_match_another_lmss_roster_by_id_address_or_name(course):
    roster = course.roster(
        "Student,ID,SIS User ID,SIS Login ID,Section\n"
        '"Quill, Cy",1,,cq,A\n"Chen, Mei",2,00456,mc,A\n"Lindqvist, B",3,,bo,A\nAda,4,123,ao,A\n'
    )
    matches = match_roster(course.take_in(export(course)).submissions, roster)
    assert matches.rows == {
        f"{login}@example.edu": row for row, login in enumerate(["cy", "mei", "bo", "aokafor"])
    }


def test_an_export_of_one_student_is_still_gradescopes(course):
    files = export(course, METADATA.partition("\nsubmission_502")[0])
    del files["assignment_7_export/submission_502/work/ours.ipynb"]
    assert [s.student for s in course.take_in(files).submissions] == ["aokafor@example.edu"]


@pytest.mark.parametrize("metadata", ["", "just words", METADATA + '  :score: "'])
def test_damaged_metadata_stops_the_run(course, metadata):
    with pytest.raises(IntakeError, match="Export the submissions from Gradescope again"):
        course.take_in(export(course, metadata))
