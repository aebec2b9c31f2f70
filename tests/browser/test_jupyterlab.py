"""A learner's first minutes: `oddslab start` in a terminal, and then a real browser."""

import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from oddslab.authoring.handouts import build_homework
from oddslab.authoring.tasks import clear_solutions
from oddslab.content import AUTOGRADER
from oddslab.tutor.keys import load_key

pty = pytest.importorskip("pty", reason="needs a Unix terminal")
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
PATIENCE = 120
expect.set_options(timeout=1000 * PATIENCE)

# Notes the address that it is given and, like a real browser, stays open until it is closed.
STAND_IN = """#!/bin/sh
echo "$1" > "$0.tmp" && mv "$0.tmp" "$0.opened"
while [ -e "$0" ]; do sleep 1; done
"""
# Makes the terminal the command's own, so that Ctrl-C there interrupts it.
IN_TERMINAL = (
    "import os, signal, sys; os.login_tty(0); signal.signal(signal.SIGINT, signal.SIG_DFL);"
    "os.execv(sys.argv[1], sys.argv[1:])"
)
# Every notebook gets the same kernel, so that pandas and statsmodels are imported once.
CONFIG = """
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager

class OneKernel(AsyncMappingKernelManager):
    async def start_kernel(self, **options):
        return next(iter(self.list_kernel_ids()), None) or await super().start_kernel(**options)

c.ServerApp.kernel_manager_class = OneKernel
c.ServerApp.ip = "127.0.0.1"
c.LabApp.expose_app_in_browser = True
c.LabApp.extension_manager = "readonly"
"""
TASKS = ("where_or_falls", "obesity_or", "cd4_or", "missed_probability")


class Terminal:
    """Runs `oddslab start`, with a stand-in for the learner's browser."""

    def __init__(self, folder):
        self.workspace, self.browser, self.screen = folder / "lessons", folder / "browser", ""
        self.browser.write_text(STAND_IN)
        self.browser.chmod(0o755)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        (folder / "jupyter_server_config.py").write_text(f"{CONFIG}c.ServerApp.port = {port}")
        folders = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(folder))
        command = [Path(sys.executable).with_name("oddslab"), "start", self.workspace]
        self.keyboard, theirs = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-c", IN_TERMINAL, *command],
            env=os.environ | folders | {"BROWSER": str(self.browser)},
            stdin=theirs,
        )
        os.close(theirs)
        self.reader = threading.Thread(target=self.read_screen, daemon=True)
        self.reader.start()

    def read_screen(self):
        with suppress(OSError):  # The command has ended.
            while text := os.read(self.keyboard, 65536):
                self.screen += text.decode(errors="replace")

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline and self.process.poll() is None, self.screen
            time.sleep(0.05)

    def address(self):
        opened = self.browser.with_suffix(".opened")
        self.wait_until(opened.exists)
        return opened.read_text().strip()

    def close(self):
        self.browser.unlink()
        self.process.terminate()
        self.process.wait(PATIENCE)
        os.close(self.keyboard)


@pytest.fixture
def terminal(tmp_path):
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.close()


def test_start_opens_a_learners_screen_and_stops_with_ctrl_c(terminal, request):
    """One test, since starting the server and the browser takes longer than any of its parts."""
    redirect = Path(terminal.address().removeprefix("file://"))
    assert "/lab/tree/00_start_here.ipynb?token=" in redirect.read_text()
    if has_browser := CHROMIUM or os.environ.get("CI"):
        write_short_notebooks(terminal.workspace)
        page = request.getfixturevalue("browser").new_page(viewport={"width": 1000, "height": 700})
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(terminal.address())
        the_start_page_has_practice_and_no_stale_claim_or_validate_button(page)
        a_mistake_is_diagnosed_with_a_hint_and_a_section_to_reread(page)
        run_all_reaches_a_homeworks_checklist_and_it_says_where_the_error_is(page)
        an_explorer_follows_its_slider_and_is_a_still_picture_on_reopening(page)
        page.close()

    os.write(terminal.keyboard, b"\x03")
    terminal.wait_until(lambda: "y/[n]" in terminal.screen)
    os.write(terminal.keyboard, b"\x03")
    assert terminal.process.wait(PATIENCE) == 0, terminal.screen
    terminal.reader.join(PATIENCE)
    assert "Ctrl-C twice" in terminal.screen and "Traceback" not in terminal.screen
    if not has_browser:
        pytest.skip("the command starts and stops, but its screen needs Chromium")


def write_short_notebooks(workspace):
    """Keeps only the cells that are looked at, since drawing the others takes most of the time."""

    def write(name, notebook, cells):
        notebook.cells = list(cells)
        nbformat.write(notebook, workspace / name)

    def shorten(cell):
        if cell.cell_type == "code":
            is_used = "ol.lesson(2)" in cell.source or cell.metadata.get("task") in TASKS
            return cell if is_used else None
        if cell.source.startswith("[Start page]"):
            return cell
        # Each section stays long enough that a link has to scroll to it.
        headings = re.findall("^##? .*", cell.source, re.MULTILINE)
        cell.source = "".join(f"{line}\n\n" + "Text.\n\n" * 12 for line in headings)
        return cell if headings else None

    for path in [*workspace.glob("0[12]_*"), workspace / "glossary.ipynb"]:
        notebook = nbformat.read(path, as_version=4)
        write(path.name, notebook, filter(None, map(shorten, notebook.cells)))
    code = "import oddslab as ol\nlesson = ol.lesson(1)\nlesson.explore()\nlesson.progress()"
    write("explorer.ipynb", notebook, [new_code_cell(code)])

    master, key = AUTOGRADER / "masters" / "hw1.md", load_key(AUTOGRADER / "keys" / "hw1.py")
    homework = clear_solutions(build_homework(master, key, "seed"))
    cells = [cell for cell in homework.cells if cell.cell_type == "code"]
    first = next(n for n, cell in enumerate(cells) if cell.source.startswith("arthritis_table ="))
    cells[first].source = "arthritis_table = adults.crosstab()"
    write("hw1.ipynb", homework, [*cells[: first + 2], new_code_cell("1 / 0"), cells[-1]])


def heading(page, text):
    return page.locator(":is(h1, h2):visible", has_text=text).first


def command(page, name, **arguments):
    page.evaluate(
        "([n, a]) => window.jupyterapp.commands.execute(n, a).then(() => 0)", [name, arguments]
    )


def run_all(page, path):
    command(page, "docmanager:open", path=path)
    page.wait_for_function(
        """path => {
            const {context, sessionContext} = window.jupyterapp.shell.currentWidget;
            return context?.path == path && sessionContext.kernelDisplayStatus == "idle";
        }""",
        arg=path,
    )
    command(page, "notebook:run-all-cells")


def scroll_to(page, text):
    """JupyterLab draws only the cells that are near the screen."""
    page.evaluate(
        """async text => {
            await window.jupyterapp.shell.currentWidget.revealed;
            const notebook = window.jupyterapp.shell.currentWidget.content;
            const holdsText = cell =>
                cell.model.type == "code" && cell.model.sharedModel.source.includes(text);
            const index = notebook.widgets.findIndex(holdsText);
            notebook.activeCellIndex = index;
            return notebook.scrollToItem(index, "center");
        }""",
        text,
    )
    return page.locator(".jp-CodeCell:visible", has=page.locator(".cm-content", has_text=text))


def write_above(page, check, code):
    """Puts code above a check. Keys could reach an editor that JupyterLab is still drawing."""
    cell = scroll_to(page, check)
    page.evaluate(
        "t => jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource(t)",
        f"{code}\n{check}",
    )
    return cell


def answer(page, check, code):
    """Writes code above a check, runs the cell, and gives its output."""
    cell = write_above(page, check, code)
    command(page, "notebook:run-cell")
    return cell.locator(".jp-OutputArea")


def reopen(page, path):
    command(page, "docmanager:save")
    page.evaluate("window.jupyterapp.shell.currentWidget.dispose()")
    command(page, "docmanager:open", path=path, kernelPreference={"shouldStart": False})


def the_start_page_has_practice_and_no_stale_claim_or_validate_button(page):
    check = "problem.check(answer)"
    expect(heading(page, "Odds ratios in logistic regression")).to_be_visible()
    run_all(page, "00_start_here.ipynb")
    expect(page.get_by_text(re.compile("Validate|Nbgrader|Create Assignment"))).to_have_count(0)
    expect(scroll_to(page, "ol.course_map()")).to_contain_text("What to do next")
    write_above(page, check, "answer = np.exp(9)")
    run_all(page, "00_start_here.ipynb")
    expect(scroll_to(page, check)).to_contain_text("Not checked, and not counted")
    expect(answer(page, check, "answer = np.exp(9)")).to_contain_text("Not yet")

    reopen(page, "00_start_here.ipynb")
    course_map = scroll_to(page, "ol.course_map()")
    expect(course_map).to_contain_text("Run this cell to see your progress")
    course_map.get_by_role("link", name="The 2×2 table").click()
    expect(heading(page, "The 2×2 table")).to_be_visible()
    page.get_by_role("link", name="Glossary", exact=True).first.click()
    expect(heading(page, "Glossary")).to_be_visible()


def a_mistake_is_diagnosed_with_a_hint_and_a_section_to_reread(page):
    run_all(page, "02_two_by_two_table.ipynb")
    output = answer(page, 'lesson.check("where_or_falls", where_or_falls)', "where_or_falls = C")
    expect(output).to_contain_text("Put your choice between quotes")

    check = 'lesson.check("obesity_or", obesity_or)'
    output = answer(page, check, "obesity_or = (1253 / 1803) / (899 / 1892)")
    expect(output).to_contain_text("✓ Right")
    output = answer(page, check, "obesity_or = (1253 / 3056) / (899 / 2791)")
    expect(output).to_contain_text("It looks as if you compared risks, and not odds")
    expect(output.get_by_text("Show another hint").first).to_be_hidden()
    output.get_by_text("Show a hint").click()
    output.get_by_text("Show another hint").first.click()
    expect(output.get_by_text("Still stuck?")).to_be_visible()

    for name, wrong in [("cd4_or", "(127 / 503) / (79 / 497)"), ("missed_probability", "0.6")]:
        command(page, "docmanager:open", path="02_two_by_two_table.ipynb")
        output = answer(page, f'lesson.check("{name}", {name})', f"{name} = {wrong}")
        link = output.get_by_role("link")
        section = re.search("“(.*)”", link.inner_text())[1]
        link.click()
        expect(heading(page, re.compile(f"^{section}¶?$"))).to_be_in_viewport()


def an_explorer_follows_its_slider_and_is_a_still_picture_on_reopening(page):
    run_all(page, "explorer.ipynb")
    cell = scroll_to(page, "lesson.explore()")
    live = cell.locator(".oddslab-explorer")
    expect(live).to_contain_text("from 0.111 to 0.222")
    expect(cell.locator(".oddslab-still")).to_be_hidden()
    picture, track = live.locator("img").get_attribute("src"), live.locator(".noUi-base")
    live.locator(".noUi-handle").hover()
    page.mouse.down()
    box = track.bounding_box()
    page.mouse.move(box["x"] + box["width"], box["y"], steps=3)
    expect(live).to_contain_text("from 0.111 to 0.889")
    expect(live.locator("img")).not_to_have_attribute("src", picture)
    page.mouse.up()
    live.get_by_text("Space the log-odds evenly").click()
    expect(live).to_contain_text("The log-odds ruler is evenly spaced")

    page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    reopen(page, "explorer.ipynb")
    cell = scroll_to(page, "lesson.explore()")
    expect(cell.locator(".oddslab-still img")).to_be_visible()
    expect(cell.get_by_text(re.compile("widget"))).to_be_hidden()
    expect(cell).to_contain_text("Run all the cells to see your progress")


def run_all_reaches_a_homeworks_checklist_and_it_says_where_the_error_is(page):
    run_all(page, "hw1.ipynb")
    checklist = scroll_to(page, "homework.summary")
    expect(checklist).to_contain_text("There is an error in the cell for Question 1.")
    expect(checklist).to_contain_text("There is an error in the cell that begins 1 / 0")
