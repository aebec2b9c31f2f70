import os
import sys
from datetime import UTC, datetime, timedelta

import pytest
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.utils import parse_utc

from oddslab.authoring.new_course import create_course

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there")
as_root = pytest.mark.skipif(not hasattr(os, "getuid") or os.getuid() != 0, reason="needs chown")


def now():
    return datetime.now(UTC).replace(tzinfo=None)


@pytest.fixture
def course(tmp_path, monkeypatch):
    # Each new gradebook would otherwise start an interpreter to learn this.
    monkeypatch.setattr("nbgrader.api.get_alembic_version", lambda: "any")
    return create_course(tmp_path / "course", ["hw1"])


def submit(course, student="ada", time=None, text="work"):
    name = f"{student}+hw1+{time or now()} UTC+rAnd0m"
    folder = course.root.parent / "exchange/oddslab/inbound" / name
    folder.mkdir(parents=True)
    files = {"hw1.ipynb": text, "timestamp.txt": "whenever", "submission_secret.txt": "01ab"}
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
    return folder


def give_away(folder, uid):
    for path in (folder, *folder.iterdir()):
        os.chown(path, uid, -1)


def collect(course):
    """As the course's configuration has it done. Returns the text of each file collected."""
    config = course.nbgrader_config
    config.Exchange.root = str(course.root.parent / "exchange")
    config.CourseDirectory.assignment_id = "hw1"
    config.CourseDirectory.max_dir_size = 1
    factory = ExchangeFactory(config=config)
    factory.Collect(coursedir=course.directory(), config=config, update=True).start()
    submitted = course.root / "submitted"
    return {
        path.relative_to(submitted).as_posix(): path.read_text(encoding="utf-8")
        for path in submitted.rglob("*")
        if path.is_file()
    }


def test_the_latest_submission_is_collected_with_its_time_and_secret(course):
    submit(course, time=now() - timedelta(seconds=5), text="draft")
    assert collect(course)["ada/hw1/hw1.ipynb"] == "draft"
    folder = submit(course, time=(time := now()))
    for name in ("more/notes.txt", ".ipynb_checkpoints/hw1.ipynb"):
        (folder / name).parent.mkdir()
        (folder / name).write_text("notes", encoding="utf-8")
    assert collect(course) == {
        "ada/hw1/hw1.ipynb": "work",
        "ada/hw1/more/notes.txt": "notes",
        "ada/hw1/timestamp.txt": f"{time} UTC",
        "ada/hw1/submission_secret.txt": "01ab",
    }


def test_links_pipes_and_oversized_files_are_left_out(course):
    folder = submit(course)
    (folder / "key.html").symlink_to(course.key("hw1"))
    (folder / "keys").symlink_to(course.root / "keys")
    (folder / "large.csv").write_bytes(b"0" * 1001)
    os.mkfifo(folder / "pipe")
    names = {name.removeprefix("ada/hw1/") for name in collect(course)}
    assert names == {"hw1.ipynb", "timestamp.txt", "submission_secret.txt"}


@pytest.mark.parametrize("stated", ["2020-01-01 09:00:00", "2999-01-01 09:00:00", "no date"])
def test_a_false_date_gives_way_to_the_systems(course, stated):
    submit(course, time=stated)
    time = parse_utc(collect(course)["ada/hw1/timestamp.txt"])
    assert abs(time - now()) < timedelta(minutes=1)


def test_a_missing_secret_is_replaced_so_that_the_class_still_gets_feedback(course):
    (submit(course) / "submission_secret.txt").unlink()
    assert len(collect(course)["ada/hw1/submission_secret.txt"]) >= 32


@as_root
def test_work_under_a_classmates_name_counts_as_its_senders(course):
    submit(course, text="by ada")
    give_away(submit(course, text="by another"), 54321)
    files = collect(course)
    assert files["ada/hw1/hw1.ipynb"] == "by ada"
    assert files["user-54321/hw1/hw1.ipynb"] == "by another"


@as_root
def test_a_submission_that_is_itself_a_link_brings_in_nobody_elses_files(course):
    link = submit(course).with_name(f"bo+hw1+{now()} UTC+rAnd0m")
    link.symlink_to(course.root / "keys")
    os.lchown(link, 54321, -1)
    assert not [name for name in collect(course) if name.endswith(".py")]


def test_a_user_name_may_have_a_plus_in_it(course):
    submit(course, "ada+stats@example.edu", time := now())
    assert collect(course)["ada+stats@example.edu/hw1/timestamp.txt"] == f"{time} UTC"


@as_root
@pytest.mark.parametrize(("uid", "students"), [(54321, ["ada", "bo"]), (65534, ["ada"])])
def test_students_who_share_one_unix_user_are_never_taken_for_one_student(course, uid, students):
    for student in students:
        give_away(submit(course, student, text=student), uid)
    with pytest.raises(ExchangeError, match="check_owner = False"):
        collect(course)
    assert not list(course.root.glob("submitted/*"))
    course.nbgrader_config.ExchangeCollect.check_owner = False
    files = collect(course)
    assert [files[f"{student}/hw1/hw1.ipynb"] for student in students] == students


@as_root
@pytest.mark.parametrize("unix_user", ["daemon", "nobody"])
def test_a_shared_user_is_seen_though_one_student_has_a_unix_users_name(course, unix_user):
    for student in ("ada", "bo", unix_user):
        give_away(submit(course, student), 65534)
    with pytest.raises(ExchangeError, match="handed in as ada, bo"):
        collect(course)
