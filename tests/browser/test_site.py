"""The built site in Chromium, under a sub-path, with every other host blocked.

Running Python needs a Pyodide folder in ODDSLAB_PYODIDE. With ODDSLAB_EVERY_NOTEBOOK=1 as well,
all the lessons are run there, and homework is done and graded.
"""

import base64
import csv
import json
import os
import re
import shutil
import threading
from contextlib import chdir
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from typer.testing import CliRunner

from oddslab.authoring.lessons import build_lesson
from oddslab.authoring.new_course import create_course
from oddslab.authoring.release import release
from oddslab.authoring.site import build_site, notebooks, pages
from oddslab.authoring.site.notebooks import published_files, write_for_browser
from oddslab.cli import app
from oddslab.grading.course import Site, find_course
from oddslab.tutor import progress
from oddslab.tutor.keys import load_key
from oddslab.tutor.syllabus import key_path, lesson_masters

from .site_learner import Learner

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
PYODIDE, AXE = os.environ.get("ODDSLAB_PYODIDE"), os.environ.get("ODDSLAB_AXE")
EVERY_NOTEBOOK = PYODIDE and os.environ.get("ODDSLAB_EVERY_NOTEBOOK")
LESSON, QUIZ = "02_two_by_two_table.ipynb", "homework/quiz/quiz.ipynb"

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")
needs_pyodide = pytest.mark.skipif(not PYODIDE, reason="needs a folder in ODDSLAB_PYODIDE")
exhaustive = pytest.mark.skipif(not EVERY_NOTEBOOK, reason="slow, so only on request")
expect.set_options(timeout=150_000)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = create_course(tmp_path_factory.mktemp("course"), ["hw1"]).root
    shutil.copytree(Path(__file__).parents[1] / "site/quiz", root, dirs_exist_ok=True)
    course = replace(
        find_course(root), site=Site("", ("hw1", "quiz")[0 if EVERY_NOTEBOOK else 1 :])
    )
    for name in course.site.homework:
        release(course, name, proved=False)
    return course


@pytest.fixture(scope="module")
def site(course, tmp_path_factory):
    """Lesson 2 stands for them all, unless every notebook is to be run."""
    folder = tmp_path_factory.mktemp("www") / "some/where"
    with pytest.MonkeyPatch.context() as patch:
        for module in [pages] if EVERY_NOTEBOOK else [pages, notebooks]:
            patch.setattr(module, "lesson_masters", lambda: {2: lesson_masters()[2]})
        build_site(folder, course, PYODIDE and Path(PYODIDE))
    return folder


@pytest.fixture(scope="module")
def address(site):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parents[1]))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/some/where/"
    server.shutdown()


@pytest.fixture
def with_python(browser, address):
    learner = Learner(browser, address, python=True)
    yield learner
    learner.page.context.close()


@pytest.fixture(scope="module")
def without_python(browser, address):
    return Learner(browser, address, python=False)


@pytest.fixture
def at_the_quiz(without_python):
    """One tab serves these tests, and is put back as new for each."""
    learner = without_python
    if "quiz.ipynb" not in learner.page.url:
        learner.open(QUIZ)
    learner.in_notebook("await panel.context.save()")
    for name in learner.names_in("homework/quiz"):
        learner.contents("delete(argument)", f"homework/quiz/{name}")
    learner.in_notebook("await panel.context.revert()")
    assert "risk = ...\n" in learner.texts()
    return learner


@pytest.fixture(scope="module")
def reader(browser):
    return browser.new_page()


@needs_pyodide
def test_a_lesson_runs_names_a_mistake_and_survives_a_reload(with_python, address, tmp_path):
    learner = with_python
    learner.page.goto(f"{address}lessons/{LESSON.replace('.ipynb', '.html')}")
    learner.page.get_by_role("link", name="Run this lesson").first.click()
    expect(learner.page.locator("#course-status")).to_contain_text("Starting Python")
    expect(learner.page.get_by_text("Set-up. Run this cell")).to_be_hidden()
    learner.run_all()

    check = 'lesson.check("obesity_or", obesity_or)'
    output = learner.run(check, f"obesity_or = (1253 / 3056) / (899 / 2791)\n{check}")
    expect(output).to_contain_text("It looks as if you compared risks, and not odds")
    right = f"obesity_or = (1253 / 1803) / (899 / 1892)\n{check}"
    expect(learner.run(check, right)).to_contain_text("✓ Right")

    explorer = learner.cell("lesson.explore()").locator(".oddslab-explorer")
    expect(explorer).to_contain_text("odds ratio 1.46")
    picture = explorer.locator("img").get_attribute("src")
    explorer.get_by_text("Swap rows").click()
    expect(explorer).to_contain_text("odds ratio 0.68")
    expect(explorer.locator("img")).not_to_have_attribute("src", picture)

    # Python reads progress that it didn't write itself, as after a reload or a restore.
    earlier = {"time": 1, "lesson": 2, "question": "cd4_or", "outcome": "right", "mistake": None}
    learner.store(f"{progress.FOLDER}/earlier.jsonl", json.dumps(earlier))
    output = learner.run("lesson.progress()", "lesson.progress()\nol.practice(2).check(-1)")
    expect(output).to_contain_text("2 of ")
    expect(output).to_contain_text("Practice")

    # Run All goes past an error in a homework, to its checklist.
    lesson = learner.in_notebook("return panel.model.toString()")
    learner.switch_to(QUIZ)
    learner.type("risk = ...", "risk = 1 / 0")
    learner.in_notebook("await jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(learner.cell("homework.summary")).to_contain_text("error in the cell for Question")
    expect(learner.cell("1 / 0").locator(".jp-OutputArea")).to_contain_text("ZeroDivisionError")
    learner.in_notebook("panel.model.fromString(argument); panel.model.dirty = true", lesson)

    learner.wait_for_autosave()
    learner.stop_python()
    learner.page.reload()
    learner.wait_for_notebook()
    assert right in learner.texts()
    (tmp_path / progress.FOLDER).mkdir()
    for name in learner.names_in(progress.FOLDER):
        file = learner.contents("get(argument, {content: true})", f"{progress.FOLDER}/{name}")
        is_text = file["format"] == "text"
        content = file["content"].encode() if is_text else base64.b64decode(file["content"])
        (tmp_path / progress.FOLDER / name).write_bytes(content)
    assert progress.solved(tmp_path, 2) == {"cd4_or", "obesity_or"}
    assert progress.missed_first(tmp_path, 2) == {"obesity_or"}


def test_a_notebooks_links_start_no_second_python(without_python, address):
    learner = without_python
    learner.open(LESSON)
    with learner.page.expect_popup() as opened:
        learner.page.locator("a[href*=files]", has_text="Glossary").first.click()
    expect(opened.value).to_have_url(f"{address}lessons/glossary.html#")
    opened.value.close()
    links = f"[Again]({LESSON}#Recap) [Quiz]({QUIZ})"
    learner.in_notebook("await panel.context.save()")
    learner.in_notebook("cells[1].model.sharedModel.source = argument", links)
    with learner.page.expect_popup() as opened:
        learner.page.locator("a[href^=blob]", has_text="Again").click()
    expect(opened.value.locator(":target > h2")).to_contain_text("Recap")
    opened.value.close()
    learner.page.locator("a[href*=files]", has_text="Quiz").click()
    expect(learner.page.get_by_role("heading", name="A quiz on")).to_be_visible()
    assert len(learner.page.context.pages) == 1
    learner.wait_for_notebook()
    assert "[Again]" in learner.stored(LESSON)
    learner.contents("delete(argument)", LESSON)


def test_a_saved_copy_restores_work_and_replaces_nothing(at_the_quiz, tmp_path):
    learner = at_the_quiz
    learner.type("risk = ...", "risk = 0.111")
    learner.store(".kept/a.txt", "naïve")
    copy = learner.download("Save a copy of everything", tmp_path)
    saved = {file["path"] for file in json.loads(copy.read_bytes())["files"]}
    assert saved == {QUIZ, ".kept/a.txt"}

    learner.contents("delete('.kept')")
    learner.type("risk = 0.111", "risk = 0.222")
    notebook = learner.download("Download notebook", tmp_path).rename(tmp_path / "quiz (1).ipynb")
    expect(learner.restore(copy)).to_contain_text("quiz (before restoring).ipynb")
    assert "risk = 0.111" in learner.texts()
    assert "risk = 0.222" in learner.stored("homework/quiz/quiz (before restoring).ipynb")
    assert json.loads(learner.stored(".kept/a.txt")) == "naïve"

    expect(learner.restore(notebook)).to_contain_text("quiz (before restoring 2).ipynb")
    assert "risk = 0.222" in learner.stored(QUIZ)
    (tmp_path / "other.json").write_text("{}")
    expect(learner.restore(tmp_path / "other.json")).to_contain_text("neither a notebook nor")


def test_an_earlier_copy_neither_hides_answers_nor_counts_attempts_twice(at_the_quiz, tmp_path):
    learner, record = at_the_quiz, f"{progress.FOLDER}/a.jsonl"
    learner.store(record, "first")
    learner.in_notebook("await panel.context.save()")
    untouched = learner.download("Save a copy of everything", tmp_path).rename(tmp_path / "1.json")
    learner.store(record, "first\nsecond")
    learner.type("risk = ...", "risk = 0.111")
    later = learner.download("Save a copy of everything", tmp_path)

    def assert_whole():
        assert "risk = 0.111" in learner.texts()
        assert learner.names_in("homework/quiz") == ["quiz.ipynb", "trial.csv"]
        assert learner.names_in(progress.FOLDER) == ["a.jsonl"]
        assert json.loads(learner.stored(record)) == "first\nsecond"

    expect(learner.restore(untouched)).to_contain_text("Nothing was changed")
    assert_whole()
    learner.store(record, "first")
    learner.contents("delete(argument)", QUIZ)
    learner.in_notebook("await panel.context.revert(); await panel.context.save()")
    expect(learner.restore(later)).to_contain_text("Restored")
    assert_whole()


def test_two_tabs_never_save_over_each_others_work(at_the_quiz, tmp_path):
    learner = at_the_quiz

    def answer_in_another_tab(old, new):
        learner.wait_for_autosave()
        notebook = json.loads(learner.stored(QUIZ).replace(old, new))
        file = {"type": "notebook", "format": "json", "content": notebook}
        learner.contents("save(...argument)", [QUIZ, file])

    answer_in_another_tab("risk = ...", "risk = 0.111")
    assert "risk = 0.111" in learner.download("Download notebook", tmp_path).read_text("utf-8")
    answer_in_another_tab("risk = 0.111", "risk = 0.222")
    learner.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(learner.page.get_by_text("risk = 0.222")).to_be_attached()
    assert learner.names_in("homework/quiz") == ["quiz.ipynb", "trial.csv"]

    answer_in_another_tab("risk = 0.222", "risk = 0.333")
    learner.type("dose = ...", "dose = 5")
    expect(learner.page.locator("#course-message")).to_contain_text("quiz (other tab).ipynb")
    learner.wait_for_autosave()
    assert "dose = 5" in learner.stored(QUIZ)
    assert "risk = 0.333" in learner.stored("homework/quiz/quiz (other tab).ipynb")


def test_a_correction_reaches_a_learner_with_their_answers(at_the_quiz, course, tmp_path):
    learner = at_the_quiz
    learner.type("risk = ...", "risk = mine")
    learner.in_notebook(
        """const at = cells.findIndex(c => c.model.sharedModel.source === "risk = mine");
        panel.model.sharedModel.insertCell(at, {cell_type: "code", source: "mine = 0.5"});
        const essay = cells.find(c => c.model.metadata.published?.key.includes("essay"));
        essay.model.sharedModel.source = "![](attachment:sketch.png)";
        essay.model.sharedModel.setAttachments({"sketch.png": {"image/png": "c2tldGNo"}})"""
    )
    learner.wait_for_autosave()

    later = find_course(shutil.copytree(course.root, tmp_path / "course"))
    master = later.master("quiz").read_text()
    master = master.replace("cure with the drug?", "cure with the new drug?")
    later.master("quiz").write_text(master.replace('task="dose"\n', 'task="dose"\n# In mg.\n'))
    release(later, "quiz", proved=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(notebooks, "lesson_masters", dict)
        files = published_files(replace(later, site=course.site))
    write_for_browser(tmp_path / "files", files, "")
    learner.page.route(f"**/{QUIZ}", lambda route: route.fulfill(path=tmp_path / "files" / QUIZ))

    learner.open(QUIZ)
    before = learner.texts()
    assert "risk = mine" in before
    assert "new drug" not in str(before)
    learner.press("Get the corrected notebook")
    expect(learner.page.locator("#course-message")).to_contain_text("This is the corrected")
    expected = [
        text.replace("the drug?", "the new drug?").replace("dose = ...", "# In mg.\ndose = ...")
        for text in before
    ]
    assert learner.texts() == expected
    assert "c2tldGNo" in learner.stored(QUIZ)
    assert "with the drug?" in learner.stored("homework/quiz/quiz (before correction).ipynb")
    expect(learner.page.locator("#course-correction")).to_be_hidden()
    learner.page.unroute_all()


def test_a_downloaded_notebook_knows_where_the_site_is(at_the_quiz, reader, address, tmp_path):
    reader.goto(f"{address}homework.html")
    with reader.expect_download() as started:
        reader.get_by_role("link", name="quiz.ipynb").click()
    for path in (started.value.path(), at_the_quiz.download("Download notebook", tmp_path)):
        cells = nbformat.read(path, 4).cells
        assert [cell for cell in cells if cell.source.endswith(f'\n_set_up("{address}")')]


def test_the_file_list_can_save_a_copy_and_a_missing_notebook_is_explained(at_the_quiz, tmp_path):
    learner = at_the_quiz
    learner.type("risk = ...", "risk = 0.111")
    learner.in_notebook("await panel.context.save()")
    learner.page.goto(f"{learner.address}run/tree/index.html")
    learner.page.locator(".jp-DirListing-item", has_text="homework").dblclick()
    expect(learner.page.locator(".jp-DirListing-item")).to_contain_text(["quiz"])
    assert learner.page.url.endswith("run/tree/index.html")
    assert "risk = 0.111" in learner.download("Save a copy", tmp_path).read_text("utf-8")
    learner.page.goto(f"{learner.address}run/notebooks/index.html?path=withdrawn.ipynb")
    expect(learner.page.locator("#course-status")).to_contain_text("not on this site")


def test_search_finds_a_lesson_and_quotes_no_solution(reader, address):
    reader.goto(address)
    reader.get_by_placeholder("Search").fill("crosstab")
    reader.keyboard.press("Enter")
    expect(reader.locator("#search-results")).to_contain_text("The 2×2 table")
    quotable = "async url => Search.htmlToText(await (await fetch(url)).text())"
    text = reader.evaluate(quotable, "lessons/02_two_by_two_table.html")
    assert "odds_women = ..." in text
    assert "odds_women = 1253 / 1803" not in text


def reading_pages(site):
    return [path for path in site.rglob("*.html") if path.relative_to(site).parts[0] != "run"]


def test_every_link_and_figure_is_on_the_site(site):
    for path in reading_pages(site):
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        for tag in page.select("a[href], link[href], [src]"):
            target = tag.get("href") or tag["src"]
            if urlsplit(target).scheme:
                assert tag.name == "a", f"{path.name} loads {target}"
                continue
            found = urlsplit(urldefrag(urljoin(path.as_uri(), target)).url)
            assert Path(unquote(found.path)).is_relative_to(site), (path.name, target)
            assert Path(unquote(found.path)).is_file(), (path.name, target)
            if found.query.startswith("path="):
                assert (site / "run/files" / found.query.removeprefix("path=")).is_file()


def test_a_lessons_page_has_its_figures_maths_hints_and_solutions(site):
    page = BeautifulSoup((site / "lessons/02_two_by_two_table.html").read_bytes(), "html.parser")
    tasks = [cell for cell in build_lesson(lesson_masters()[2]).cells if "task" in cell.metadata]
    assert len(page.select(".task details.solution:not([open]) pre")) >= len(tasks)
    assert len(page.select(".task")) == len(tasks)
    assert "Hint 1" in [summary.text for summary in page.select(".task summary")]
    assert page.select("math mfrac")
    assert len(page.select(".picture img")) > 1
    assert all(len(image["alt"]) > 30 for image in page.select(".picture img"))


def test_no_file_holds_the_salt_a_key_or_a_column_that_was_not_asked_for(site, course):
    secrets = [course.salt, "unmeasured things", '== "drug", "cured"].mean()', "patient-7"]
    for path in site.rglob("*"):
        if path.is_file() and "pyodide" not in path.parts:
            text = path.read_bytes().replace(b'\\"', b'"')
            assert [secret for secret in secrets if secret.encode() in text] == [], path


@pytest.mark.skipif(not AXE, reason="needs the path of axe.min.js in ODDSLAB_AXE")
@pytest.mark.parametrize(
    "name", ["index", "homework", "lessons/02_two_by_two_table", "lessons/formulas"]
)
def test_axe_finds_nothing_serious(reader, address, name):
    reader.goto(f"{address}{name}.html")
    reader.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    reader.add_style_tag(content="* { transition: none !important }")
    reader.add_script_tag(path=AXE)
    for width, scheme in [(1400, "light"), (390, "dark")]:
        reader.set_viewport_size({"width": width, "height": 900})
        reader.emulate_media(color_scheme=scheme)
        found = reader.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
        assert [rule for rule in found if rule["impact"] in ("serious", "critical")] == []
        assert reader.evaluate("document.documentElement.scrollWidth") <= width


@exhaustive
def test_every_lesson_runs_to_its_end_with_its_solutions(with_python, subtests):
    learner = with_python
    learner.open("00_start_here.ipynb")
    assert "Three ways to state a chance" in learner.run_all()
    for master in lesson_masters().values():
        learner.switch_to(f"{master.stem}.ipynb")
        with subtests.test(master.stem):
            learner.solve(build_lesson(master))
            marks = [line[:1] for line in learner.run_all().splitlines()]
            assert marks.count("✓") >= len(load_key(key_path(master)).questions())
            assert not {"✗", "△", "≈", "○"} & set(marks)
            explorer = learner.cell("lesson.explore()").locator(".oddslab-explorer img")
            expect(explorer).to_be_visible()
    learner.wait_for_autosave()
    learner.page.reload()
    expect(learner.page.locator("#course-status")).to_contain_text("Ready")
    output = learner.run("lesson.explore()", "import oddslab as ol\nol.lesson(2).progress()")
    tasks = len(load_key(key_path(lesson_masters()[2])).questions())
    expect(output).to_contain_text(f"{tasks} of {tasks}")


@exhaustive
@pytest.mark.parametrize("name", ["hw1", "quiz"])
def test_homework_done_in_the_browser_earns_full_marks(
    with_python, address, course, name, tmp_path
):
    learner = with_python
    learner.page.goto(f"{address}homework.html")
    learner.page.get_by_role("link", name=f"Open {name}").click()
    learner.wait_for_notebook()
    learner.solve(nbformat.read(course.source(name), 4))
    expect(learner.page.locator("#course-status")).to_contain_text(re.compile("Loading|Ready"))
    learner.page.get_by_role("menuitem", name="Kernel").click()
    learner.page.get_by_role("menuitem", name="Restart Kernel and Run All Cells").click()
    learner.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(learner.page.locator("#course-status")).to_contain_text("Starting Python again")
    expect(learner.cell("homework.summary")).to_contain_text("there, and in the right form")
    expect(learner.page.locator("#course-status")).to_contain_text("Ready")
    learner.download("Download notebook", tmp_path / "ada")
    with chdir(course.root):
        done = CliRunner().invoke(app, ["grade", name, str(tmp_path)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    grades = (course.root / "results" / name / "grades.csv").read_text(encoding="utf-8-sig")
    (row,) = csv.DictReader(grades.splitlines())
    cells = nbformat.read(course.source(name), 4).cells
    marked = [cell.metadata.get("nbgrader", {}) for cell in cells if cell.cell_type == "code"]
    assert float(row["auto_score"]) == sum(cell.get("points", 0) for cell in marked) > 0
