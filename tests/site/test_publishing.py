"""What may reach a site, and what a build may touch."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

from oddslab.authoring import site
from oddslab.authoring.new_course import create_course
from oddslab.authoring.release import release
from oddslab.authoring.site import build_site, notebooks, pages
from oddslab.grading.course import CourseError, Site, find_course


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = create_course(tmp_path_factory.mktemp("course"), ["hw1"]).root
    shutil.copytree(Path(__file__).with_name("quiz"), root, dirs_exist_ok=True)
    release(find_course(root), "quiz", proved=False)
    return root


@pytest.fixture
def course(released, tmp_path):
    copy = find_course(shutil.copytree(released, tmp_path / "course"))
    return replace(copy, site=Site("https://example.edu/odds", ("quiz",)))


@pytest.fixture(autouse=True)
def built(monkeypatch):
    """What the slow steps were given. tests/browser/test_site.py really takes them."""
    given = {}
    monkeypatch.setattr(notebooks, "lesson_masters", dict)
    monkeypatch.setattr(notebooks, "page_masters", list)
    monkeypatch.setattr(site, "build_lite", lambda *arguments: given.update(storage=arguments[3]))
    monkeypatch.setattr(site, "build_pages", lambda _, homework, __: given.update(listed=homework))
    return given


def test_only_the_chosen_homework_is_published_with_its_data(course, tmp_path):
    assert "whole of" in build_site(tmp_path / "site", course)
    folder = tmp_path / "site/notebooks/homework"
    assert sorted(path.name for path in folder.rglob("*")) == ["quiz", "quiz.ipynb", "trial.csv"]
    assert "_set_up('https://example.edu/odds/')" in (folder / "quiz/quiz.ipynb").read_text()

    build_site(tmp_path / "site", replace(course, site=Site()))
    assert not folder.exists()


def test_a_homeworks_title_stays_text(course, built, tmp_path):
    build_site(tmp_path / "site", course)
    page = pages._render("homework.md", homework=built["listed"])
    assert "A quiz on &lt;b&gt;doses&lt;/b&gt; &amp; cures" in page


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("release/quiz/roster.csv", "Ada Example,A+", "roster.csv"),
        ("release/quiz/more/key.py", "def questions(trial): ...", "more/key.py"),
        ("release/quiz/trial.csv", "patient,arm,cured,dose\n", "trial.csv"),
        ("release/quiz/quiz.ipynb", "{", "not a readable notebook"),
        ("source/quiz/key.py", "def questions(trial): ...", "give too much away"),
    ],
)
def test_a_file_that_release_did_not_check_stops_the_build(course, tmp_path, path, text, message):
    (course.root / path).parent.mkdir(exist_ok=True)
    (course.root / path).write_text(text)
    with pytest.raises(CourseError, match=message):
        build_site(tmp_path / "site", course)
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ('dose = trial["dose"].mean()', "The solution to dose"),
        ("dose = trial.dose.sum() / len(trial)", "changed after it was checked"),
    ],
)
def test_an_answer_typed_into_the_handout_stops_the_build(course, tmp_path, answer, message):
    handout = nbformat.read(course.handout("quiz"), 4)
    next(cell for cell in handout.cells if cell.source.startswith("dose =")).source = answer
    nbformat.write(handout, course.handout("quiz"))
    with pytest.raises(CourseError, match=message):
        build_site(tmp_path / "site", course)


def test_outputs_and_checkpoints_from_trying_the_handout_are_left_out(course, tmp_path):
    handout = nbformat.read(course.handout("quiz"), 4)
    handout.cells[-1].outputs = [nbformat.v4.new_output("stream", text="0.31415")]
    nbformat.write(handout, course.handout("quiz"))
    shutil.copytree(course.source("quiz").parent, course.root / "release/quiz/.ipynb_checkpoints")
    build_site(tmp_path / "site", course)
    (notebook,) = (tmp_path / "site").rglob("*.ipynb")
    assert "0.31415" not in notebook.read_text()


@pytest.mark.parametrize(("name", "message"), [("hw1", "no handout yet"), ("..", "no homework")])
def test_homework_that_is_not_released_is_refused(course, tmp_path, name, message):
    with pytest.raises(CourseError, match=message):
        build_site(tmp_path / "site", replace(course, site=Site("", (name,))))


def test_a_folder_with_other_files_is_refused(course):
    with pytest.raises(CourseError, match="holds other files"):
        build_site(course.root, course)
    with pytest.raises(CourseError, match="is a file"):
        build_site(course.root / "course.toml", course)


def test_a_rebuild_keeps_what_the_host_needs(tmp_path):
    (tmp_path / ".git").mkdir()
    build_site(tmp_path)
    (tmp_path / "CNAME").write_text("odds.example.edu")
    build_site(tmp_path)
    assert (tmp_path / ".git").is_dir()
    assert (tmp_path / "CNAME").read_text() == "odds.example.edu"


def test_a_rebuild_removes_only_the_files_that_it_wrote(course, tmp_path):
    folder = tmp_path / "site"
    build_site(folder, course)
    (folder / "notebooks/slides.pdf").write_text("mine")
    build_site(folder)
    assert [path.name for path in (folder / "notebooks").iterdir()] == ["slides.pdf"]


@pytest.mark.parametrize("own", ["homework/quiz/trial.csv", "homework"])
def test_a_rebuild_overwrites_no_file_of_the_users(course, tmp_path, own):
    folder = tmp_path / "site"
    build_site(folder)
    (folder / "notebooks" / own).parent.mkdir(parents=True, exist_ok=True)
    (folder / "notebooks" / own).write_text("mine")
    with pytest.raises(CourseError, match=r"would overwrite .*trial\.csv"):
        build_site(folder, course)
    assert [p.read_text() for p in folder.glob("notebooks/**/*") if p.is_file()] == ["mine"]


def test_the_list_of_a_builds_files_may_name_folders_but_reaches_nothing_outside(tmp_path):
    (tmp_path / "site/run").mkdir(parents=True)
    for name in ("site/run/old.js", "thesis.txt"):
        (tmp_path / name).touch()
    (tmp_path / "site/.oddslab-site.json").write_text('["run", "../thesis.txt"]')
    build_site(tmp_path / "site")
    assert not (tmp_path / "site/run").exists()
    assert (tmp_path / "thesis.txt").exists()


def test_the_browsers_storage_is_named_for_the_course_and_never_changes(course, built, tmp_path):
    build_site(tmp_path / "site")
    assert built["storage"] == "oddslab-lessons"
    build_site(tmp_path / "site", course)
    # printf 'SALT\n/site' | sha256sum
    assert built["storage"] == "oddslab-a4975f8644667138"


@pytest.mark.parametrize("address", ["example.edu/odds", "https://example.edu/odds/index.html"])
def test_an_address_that_is_no_web_folder_is_refused(tmp_path, address):
    with pytest.raises(CourseError, match="must be that of its folder"):
        build_site(tmp_path, address=address)


def test_a_pyodide_without_the_libraries_is_refused(tmp_path):
    with pytest.raises(CourseError, match=r"lacks pyodide-lock\.json"):
        build_site(tmp_path / "site", pyodide=tmp_path)
    listed = {"packages": {"statsmodels": {"file_name": "absent.whl"}}}
    (tmp_path / "pyodide-lock.json").write_text(json.dumps(listed))
    with pytest.raises(CourseError, match=r"lacks .*statsmodels"):
        build_site(tmp_path / "site", pyodide=tmp_path)


def test_without_the_extra_it_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(site, "find_spec", lambda name: name != "furo")
    with pytest.raises(CourseError, match=r'pip install "\.\[site\]"'):
        build_site(tmp_path)
