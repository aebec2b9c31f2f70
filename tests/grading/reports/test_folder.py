import os
import tempfile
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import Mock

import pytest

from oddslab.grading.course import CourseError
from oddslab.grading.reports.folder import replace_folder


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "results/hw1"
    replace_folder(folder, [("grades.csv", b"old"), ("feedback/ada.html", b"old")])
    return folder


def test_nothing_stale_is_left(folder):
    assert replace_folder(folder, [("grades.csv", b"new")]) == []
    assert contents(folder) == {"grades.csv": b"new"}
    assert list(folder.parent.iterdir()) == [folder]


def test_added_and_edited_files_are_kept(folder):
    (folder / "feedback/notes.txt").write_bytes(b"mine")
    for edit in (b"first edit", b"second edit"):
        (folder / "grades.csv").write_bytes(edit)
        (renamed,) = replace_folder(folder, [("grades.csv", b"new")])
        assert renamed.read_bytes() == edit
    assert contents(folder) == {
        "grades.csv": b"new",
        "grades (your copy 1).csv": b"first edit",
        "grades (your copy 2).csv": b"second edit",
        "feedback/notes.txt": b"mine",
    }


def test_a_run_that_stops_halfway_changes_nothing(folder):
    def files():
        yield "grades.csv", b"new"
        raise KeyboardInterrupt

    before = contents(folder)
    with pytest.raises(KeyboardInterrupt):
        replace_folder(folder, files())
    assert contents(folder) == before


def test_a_run_killed_between_its_renames_loses_nothing(folder):
    (folder / "notes.txt").write_bytes(b"mine")
    folder.rename(folder.with_name(".hw1.old"))
    replace_folder(folder, [("grades.csv", b"new")])
    assert contents(folder) == {"grades.csv": b"new", "notes.txt": b"mine"}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs Unix permissions")
def test_a_folder_that_was_made_read_only_is_replaced_each_time():
    def as_an_ordinary_user(folder):
        if os.getuid() == 0:
            os.setuid(65534)
        for content in (b"one", b"two", b"three"):
            replace_folder(folder, [("feedback/ada.html", content)])
            for path in (folder, *folder.rglob("*")):
                path.chmod(path.stat().st_mode & ~0o222)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "hw1")
        folder.parent.chmod(0o777)
        process = get_context("fork").Process(target=as_an_ordinary_user, args=[folder])
        process.start()
        process.join()
        assert (process.exitcode, contents(folder)) == (0, {"feedback/ada.html": b"three"})
        assert list(folder.parent.iterdir()) == [folder]


def test_a_file_that_is_open_on_windows_is_to_be_closed(folder, monkeypatch):
    monkeypatch.setattr(Path, "rename", Mock(side_effect=PermissionError(13, "Access is denied")))
    with pytest.raises(CourseError, match=r"Close .*grades\.csv in Excel"):
        replace_folder(folder, [("grades.csv", b"new")])
    assert contents(folder)["grades.csv"] == b"old"
