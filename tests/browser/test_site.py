"""The built site in Chromium, under a sub-path, with every other host blocked.

Running Python needs a Pyodide folder in ODDSLAB_PYODIDE. With ODDSLAB_EVERY_NOTEBOOK=1 as well,
all the lessons are run there, and homework is done and graded.
"""

import csv
import json
import os
import re
import shutil
import threading
from contextlib import chdir
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright
from typer.testing import CliRunner

from oddslab.authoring.lessons import build_lesson
from oddslab.authoring.new_course import create_course
from oddslab.authoring.release import release
from oddslab.authoring.site import build_site, pages
from oddslab.authoring.site.notebooks import published_files, write_for_browser
from oddslab.cli import app
from oddslab.grading.course import find_course
from oddslab.tutor.keys import load_key
from oddslab.tutor.masters import BEGIN, END
from oddslab.tutor.syllabus import key_path, lesson_masters

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
PYODIDE, AXE = os.environ.get("ODDSLAB_PYODIDE"), os.environ.get("ODDSLAB_AXE")
LESSON, QUIZ = "02_two_by_two_table.ipynb", "homework/quiz/quiz.ipynb"

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")
needs_pyodide = pytest.mark.skipif(not PYODIDE, reason="needs a folder in ODDSLAB_PYODIDE")
exhaustive = pytest.mark.skipif(
    not (PYODIDE and os.environ.get("ODDSLAB_EVERY_NOTEBOOK")), reason="slow, so only on request"
)
expect.set_options(timeout=150_000)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = create_course(tmp_path_factory.mktemp("course"), ["hw1"]).root
    shutil.copytree(Path(__file__).parents[1] / "site/quiz", root, dirs_exist_ok=True)
    for name in ("hw1", "quiz"):
        release(find_course(root), name, proved=False)
    return find_course(root)


@pytest.fixture(scope="module")
def site(course, tmp_path_factory):
    """Every notebook is there, but only lesson 2 is run for a page to read."""
    folder = tmp_path_factory.mktemp("www") / "some/where"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pages, "lesson_masters", lambda: {2: lesson_masters()[2]})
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


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[only_loopback])


class Learner:
    """Someone with a browser of their own. Without `python` they can only edit, which is quick."""

    def __init__(self, browser, address, python):
        blocked = {} if python else {"service_workers": "block"}
        self.address, self.page = address, browser.new_page(reduced_motion="reduce", **blocked)
        self.page.set_default_timeout(150_000)
        if not python:
            self.page.context.route("**/pyodide.js", lambda route: route.abort())

    def open(self, path):
        self.page.goto(f"{self.address}run/notebooks/index.html?path={path}")
        expect(self.page.get_by_role("button", name="Download notebook")).to_be_visible()

    def switch_to(self, path):
        """Put another notebook in this tab, since starting Python is most of a test's cost."""
        self.in_notebook("panel.model.fromString(argument)", self.stored(path))
        reset = f"%cd -q /drive/{path.rpartition('/')[0]}\n%reset -f"
        run = "panel.sessionContext.session.kernel.requestExecute({code: argument}).done"
        self.in_notebook(f"await {run}", reset)

    def in_notebook(self, script, argument=None):
        panel = "const panel = jupyterapp.shell.currentWidget, cells = panel.content.widgets;"
        return self.page.evaluate(f"async argument => {{ {panel} {script} }}", argument)

    def notebook(self):
        return nbformat.reads(self.in_notebook("return panel.model.toString()"), 4)

    def cell(self, text):
        find = "const cell = cells.find(c => c.model.sharedModel.source.includes(argument));"
        select = "panel.content.activeCellIndex = cells.indexOf(cell);"
        self.in_notebook(f"{find} {select} await panel.content.scrollToCell(cell)", text)
        return self.page.locator(".jp-Cell.jp-mod-active")

    def type(self, old, new):
        cell = self.cell(old)
        cell.locator(".cm-content").fill(new)
        return cell

    def run(self, old, new=None):
        cell = self.type(old, new) if new else self.cell(old)
        self.in_notebook("await jupyterapp.commands.execute('notebook:run-cell')")
        return cell.locator(".jp-OutputArea")

    def run_all(self):
        """Returns the text of all that was shown, and fails on any error or warning."""
        expect(self.page.locator("#course-status")).to_contain_text("Ready")
        self.in_notebook("await jupyterapp.commands.execute('notebook:run-all-cells')")
        cells = [cell for cell in self.notebook().cells if cell.cell_type == "code"]
        outputs = [output for cell in cells for output in cell.outputs]
        assert [o for o in outputs if "traceback" in o or o.get("name") == "stderr"] == []
        assert all(cell.execution_count for cell in cells)
        return "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)

    def solve(self, source):
        """Fill in the worked solutions from a notebook that has them."""

        def name(cell):
            return cell.metadata.get("task") or cell.metadata.get("nbgrader", {}).get("grade_id")

        solved = {name(cell): cell.source for cell in source.cells if BEGIN in cell.source}
        solved["student_id"] = 'student_id = "ada"'
        texts = [solved.get(name(cell), cell.source) for cell in self.notebook().cells]
        texts = [text.replace(BEGIN, "").replace(END, "") for text in texts]
        self.in_notebook("cells.forEach((c, n) => c.model.sharedModel.source = argument[n])", texts)

    def wait_for_autosave(self):
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")

    def press(self, label):
        button = self.page.get_by_role("button", name=label)
        if not button.is_visible():
            self.page.get_by_role("button", name="Save or restore your work").click()
        button.click()

    def download(self, label, folder):
        with self.page.expect_download() as started:
            self.press(label)
        started.value.save_as(folder / started.value.suggested_filename)
        return folder / started.value.suggested_filename

    def restore(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Restore a copy")
        chooser.value.set_files(path)
        return self.page.locator("#course-message")

    def stored(self, path):
        get = "(await jupyterapp.serviceManager.contents.get(argument, {content: true})).content"
        return json.dumps(self.in_notebook(f"return {get}", path))


@pytest.fixture
def learners(browser, address):
    yield lambda python=False: Learner(browser, address, python)
    for context in browser.contexts:
        context.close()


@needs_pyodide
def test_a_lesson_runs_names_a_mistake_and_survives_a_reload(learners, address):
    learner = learners(python=True)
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

    learner.wait_for_autosave()
    learner.page.reload()
    expect(learner.page.locator("#course-status")).to_contain_text("Ready")
    assert right in [cell.source for cell in learner.notebook().cells]
    code = "import oddslab as ol\nol.lesson(2).progress()\nol.practice(2).check(-1)"
    output = learner.run(check, code)
    expect(output).to_contain_text("1 of ")
    expect(output).to_contain_text("Practice")

    # While Python is running: Run All goes past an error in a homework, to its checklist.
    learner.switch_to(QUIZ)
    learner.type("risk = ...", "risk = 1 / 0")
    learner.in_notebook("await jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(learner.cell("homework.summary")).to_contain_text("error in the cell for Question")
    expect(learner.cell("1 / 0").locator(".jp-OutputArea")).to_contain_text("ZeroDivisionError")


def test_a_saved_copy_restores_work_and_replaces_nothing(learners, tmp_path):
    learner, contents = learners(), "await jupyterapp.serviceManager.contents"
    learner.open(QUIZ)
    learner.type("risk = ...", "risk = 0.111")
    learner.in_notebook(f"{contents}.save('.kept', {{type: 'directory'}})")
    learner.in_notebook(f"{contents}.save('.kept/a.txt', {{format: 'text', content: 'naïve'}})")
    copy = learner.download("Save a copy of everything", tmp_path)
    saved = {file["path"] for file in json.loads(copy.read_bytes())["files"]}
    assert saved == {QUIZ, ".kept/a.txt"}

    learner.in_notebook(f"{contents}.delete('.kept')")
    learner.type("risk = 0.111", "risk = 0.222")
    notebook = learner.download("Download notebook", tmp_path).rename(tmp_path / "quiz (1).ipynb")
    expect(learner.restore(copy)).to_contain_text("quiz (before restoring).ipynb")
    assert "risk = 0.111" in [cell.source for cell in learner.notebook().cells]
    assert "risk = 0.222" in learner.stored("homework/quiz/quiz (before restoring).ipynb")
    assert json.loads(learner.stored(".kept/a.txt")) == "naïve"

    expect(learner.restore(notebook)).to_contain_text("quiz (before restoring 2).ipynb")
    assert "risk = 0.222" in learner.stored(QUIZ)
    (tmp_path / "other.json").write_text("{}")
    expect(learner.restore(tmp_path / "other.json")).to_contain_text("neither a notebook nor")


def test_a_correction_reaches_a_learner_with_their_answers(learners, course, tmp_path):
    learner = learners()
    learner.open(QUIZ)
    learner.type("risk = ...", "risk = mine")
    learner.in_notebook(
        """const at = cells.findIndex(c => c.model.sharedModel.source === "risk = mine");
        panel.model.sharedModel.insertCell(at, {cell_type: "code", source: "mine = 0.5"})"""
    )
    learner.wait_for_autosave()

    later = find_course(shutil.copytree(course.root, tmp_path / "course"))
    master = later.master("quiz").read_text()
    master = master.replace("cure with the drug?", "cure with the new drug?")
    later.master("quiz").write_text(master.replace('task="dose"\n', 'task="dose"\n# In mg.\n'))
    release(later, "quiz", proved=False)
    write_for_browser(tmp_path / "files", published_files(later), "")
    learner.page.route(f"**/{QUIZ}", lambda route: route.fulfill(path=tmp_path / "files" / QUIZ))

    learner.open(QUIZ)
    before = [cell.source for cell in learner.notebook().cells]
    assert "risk = mine" in before
    assert "new drug" not in str(before)
    learner.press("Get the corrected notebook")
    expect(learner.page.locator("#course-message")).to_contain_text("This is the corrected")
    expected = [
        text.replace("the drug?", "the new drug?").replace("dose = ...", "# In mg.\ndose = ...")
        for text in before
    ]
    assert [cell.source for cell in learner.notebook().cells] == expected
    assert "with the drug?" in learner.stored("homework/quiz/quiz (before correction).ipynb")
    expect(learner.page.locator("#course-correction")).to_be_hidden()


def test_a_notebooks_links_start_no_second_python(learners, address):
    learner = learners()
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


def test_a_downloaded_notebook_knows_where_the_site_is(learners, address, tmp_path):
    page = learners().page
    page.goto(f"{address}homework.html")
    with page.expect_download() as started:
        page.get_by_role("link", name="quiz.ipynb").click()
    cells = nbformat.read(started.value.path(), 4).cells
    assert [cell for cell in cells if cell.source.endswith(f'\n_set_up("{address}")')]


def test_search_finds_a_lesson(learners, address):
    page = learners().page
    page.goto(address)
    page.get_by_placeholder("Search").fill("crosstab")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results")).to_contain_text("The 2×2 table")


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
@pytest.mark.parametrize(("width", "scheme"), [(1400, "light"), (390, "dark")])
def test_axe_finds_nothing_serious(browser, address, width, scheme):
    page = browser.new_page(viewport={"width": width, "height": 900}, color_scheme=scheme)
    for name in ("index", "homework", "lessons/02_two_by_two_table", "lessons/formulas"):
        page.goto(f"{address}{name}.html")
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.add_script_tag(path=AXE)
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [rule for rule in found if rule["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.close()


@exhaustive
def test_every_lesson_runs_to_its_end_with_its_solutions(learners, subtests):
    learner = learners(python=True)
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


@exhaustive
@pytest.mark.parametrize("name", ["hw1", "quiz"])
def test_homework_done_in_the_browser_earns_full_marks(learners, address, course, name, tmp_path):
    learner = learners(python=True)
    learner.page.goto(f"{address}homework.html")
    learner.page.get_by_role("link", name=f"Open {name}").click()
    expect(learner.page.get_by_role("button", name="Download notebook")).to_be_visible()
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
