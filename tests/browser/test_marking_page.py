"""The marking page and the report, for made-up gradings. tests/flows has the way to the marks."""

import json
import os
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from oddslab.grading.course import Course, LatePolicy
from oddslab.grading.intake import Submission
from oddslab.grading.marking.page import marking_pages
from oddslab.grading.marking.saved import read_saved
from oddslab.grading.reports.outputs import write_results
from oddslab.grading.reports.tally import Tally
from oddslab.grading.reports.work import Work
from oddslab.grading.store.decisions import Decisions
from oddslab.grading.store.editions import Item
from oddslab.grading.store.gradings import Answer, Grading
from oddslab.grading.store.students import Student

ITEMS = {
    "odds": Item("odds", 1, "check_odds", 1, "The odds?", by_hand=False),
    "essay": Item("essay", 2, "essay", 3, "Why?", by_hand=True),
}
MARKUP = '</script><!--<script><img id=x src=x onerror="document.title=1"> [a](javascript:b)'
NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error(); }})"


def write_class(root, size, text="Because."):
    """Its results folder. `text` is everyone's name, answers and code."""
    answers = {
        "odds": Answer(text, 0, outcome="other", right="1.5"),
        "essay": Answer(text, None, "digest", rubric={"One": 1, "Two": 1, "Three": 1}),
    }
    ids = [f"s{n}" for n in range(size)]
    students = [Student(s, f"{s} {text}", Submission(s, digest="file")) for s in ids]
    gradings = {s: Grading("file", typed_id=s, answers=answers) for s in ids}
    rules = (Decisions(), Decisions(), LatePolicy(), None)
    tally, work = Tally("hw1", ITEMS, students, gradings, {}, *rules), Work()
    work.code["odds"].append(f"odds = 2  # {text}")
    work.outputs["odds"] += [(text, ""), ("", f"<table><tr><td>Cell {text}")]
    grader = SimpleNamespace(course=Course(root, "salt"), solutions={})
    pages = marking_pages(grader, tally, lambda _: work, None)
    folder = grader.course.results("hw1")
    write_results(folder, "hw1", tally.results.values(), marking=pages, read_work=lambda _: work)
    return folder


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as laptop:
        yield laptop.new_page()


def start(page, folder):
    page.goto((folder / "marking.html").as_uri())
    page.keyboard.type("Ann\n")


def save(page, folder):
    with page.expect_download() as download:
        page.keyboard.press("s")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_thousand_students_are_drawn_one_at_a_time(page, tmp_path):
    start(page, folder := write_class(tmp_path, 1000))
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("13\n2\n")
    expect(page.locator("#progress")).to_have_text("2 of 1000 marked")
    assert page.locator("#desk *:not(option)").count() < 120
    assert [m["points"] for m in json.loads(save(page, folder).read_bytes())["marks"]] == [2, 1]


def test_students_text_stays_text_and_names_are_hidden(page, tmp_path):
    start(page, folder := write_class(tmp_path, 1, MARKUP))
    assert "s0" not in page.inner_text("#desk")
    page.keyboard.type(f"nvc{MARKUP}\n")
    for part in ("#answer", "#values", "#work", "#student", "#reuse"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    assert page.locator("#x, #desk a").count() == 0
    save(page, folder)
    [[mark]] = read_saved(Course(tmp_path, "salt"), "hw1")[0].values()
    assert (mark.comment, mark.points) == (MARKUP, None)


def test_with_no_storage_it_says_so_warns_on_leaving_and_carries_on_from_a_file(page, tmp_path):
    page.add_init_script(NO_STORAGE)
    start(page, folder := write_class(tmp_path, 3))
    expect(page.locator("#unkept")).to_be_visible()
    page.keyboard.type("12\n")
    path = save(page, folder)
    page.keyboard.type("3")
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    start(page, folder)
    assert warnings == ["beforeunload"]
    expect(page.locator("#progress")).to_have_text("0 of 3 marked")
    page.set_input_files("#file", folder / "grades.csv")
    expect(page.locator("#notice")).to_contain_text("damaged")
    page.set_input_files("#file", path)
    expect(page.locator("#progress")).to_have_text("1 of 3 marked")


def test_two_tabs_keep_each_others_marks(page, tmp_path):
    start(page, folder := write_class(tmp_path, 3))
    other = page.context.new_page()
    other.goto(page.url)
    page.keyboard.type("1")
    other.keyboard.press("ArrowRight")
    other.keyboard.press("Shift+Digit2")
    expect(page.locator("#progress")).to_have_text("2 of 3 marked")
    marks = json.loads(save(page, folder).read_bytes())["marks"]
    assert sorted(mark["points"] for mark in marks) == [0.5, 1]


@pytest.fixture
def lab(tmp_path, page):
    """JupyterLab in a course's folder, with `page` logged in to it."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--IdentityProvider.token=t", "--allow-root"]
    options += ["--no-browser", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.news_url=None"]
    own = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(tmp_path / ".jupyter"))
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | own) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            page.set_default_timeout(120_000)
            page.goto(f"http://127.0.0.1:{port}/lab?token=t")
            page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
            yield lambda name, **arguments: page.evaluate(
                "([n, a]) => jupyterapp.commands.execute(n, a).then(() => 0)", [name, arguments]
            )
        finally:
            server.terminate()


def test_in_jupyterlab_the_reports_links_work_and_no_marking_is_begun(page, lab, tmp_path):
    write_class(tmp_path, 2)
    lab("docmanager:open", path="results/hw1/report.html")
    viewer = page.frame_locator(".jp-HTMLViewer:visible iframe")
    viewer.get_by_role("link", name="s1 Because.").click()
    viewer.locator("#work-s1").get_by_text("odds = 2").wait_for()
    expect(viewer.locator("#work-s1 a.file")).to_have_css("pointer-events", "none")
    viewer.get_by_role("link", name="The class").click()
    viewer.get_by_text("in JupyterLab’s list of files").wait_for()

    with page.context.expect_page() as opened:
        lab("docmanager:open-browser-tab", path="results/hw1/report.html")
    tab = opened.value
    tab.get_by_role("link", name="marking.html").first.click()
    tab.get_by_text("open the downloaded file").wait_for()
    expect(tab.locator("#desk")).to_be_hidden()

    lab("docmanager:open", path="results/hw1/marking.html")
    viewer.get_by_text("open the downloaded file").wait_for()
    with page.expect_event("framenavigated", lambda frame: frame.url.startswith("blob:")) as shown:
        page.evaluate("jupyterapp.shell.currentWidget.trusted = true")
    shown.value.wait_for_function("typeof students == 'object'")
    expect(viewer.locator("#desk")).to_be_hidden()
