"""A learner's first minutes, in a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")
expect.set_options(timeout=120_000)


@pytest.fixture
def lab(tmp_path):
    """The address of the JupyterLab that `oddslab start` opens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (tmp_path / "jupyter_server_config.py").write_text(
        f"c.ServerApp.ip = '127.0.0.1'; c.ServerApp.port = {port}\n"
        "c.ServerApp.open_browser = c.LabApp.open_browser = False\n"
        "c.LabApp.expose_app_in_browser = True\n"
        "c.LabApp.news_url = None; c.LabApp.extension_manager = 'readonly'\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
    )
    settings = {"JUPYTER_CONFIG_DIR": str(tmp_path), "JUPYTER_TOKEN": "test"}
    command = [Path(sys.executable).with_name("oddslab"), "start", tmp_path / "lessons"]
    server = subprocess.Popen(command, env=os.environ | settings)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if server.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait(60)


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1250, "height": 900})
        page.set_default_timeout(120_000)
        yield page
        browser.close()


def command(page, name, **arguments):
    page.evaluate(
        "([n, a]) => window.jupyterapp.commands.execute(n, a).then(() => 0)", [name, arguments]
    )


def scroll_to(page, text):
    """JupyterLab draws only the cells that are near the screen."""
    page.evaluate(
        """text => {
            const notebook = window.jupyterapp.shell.currentWidget.content;
            const holdsText = cell => cell.model.sharedModel.source.includes(text);
            const index = notebook.widgets.findIndex(holdsText);
            notebook.activeCellIndex = index;
            return notebook.scrollToItem(index, "center");
        }""",
        text,
    )
    return page.locator(".jp-CodeCell:visible", has_text=text)


def answer(page, name, code):
    cell = scroll_to(page, f'lesson.check("{name}"')
    cell.locator(".cm-content").fill(f'{name} = {code}\nlesson.check("{name}", {name})')
    page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def test_a_mistake_is_diagnosed_and_the_explorer_moves(lab, page, tmp_path):
    page.goto(f"{lab}/?token=test")
    expect(page.get_by_role("heading", name="Odds ratios in logistic regression")).to_be_visible()
    command(page, "docmanager:open", path="02_two_by_two_table.ipynb")
    expect(page.get_by_role("heading", name="The 2×2 table")).to_be_visible()
    expect(page.locator(".jp-StatusBar-Widget")).to_contain_text("Idle")
    command(page, "notebook:run-all-cells")

    output = answer(page, "obesity_or", "risk_women / risk_men")
    expect(output).to_contain_text("It looks as if you compared risks, and not odds")
    page.screenshot(path=tmp_path / "wrong.png")
    output = answer(page, "obesity_or", "(1253 / 1803) / (899 / 1892)")
    expect(output).to_contain_text("✓ Right")
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(page.locator("#jupyterlab-splash")).to_be_hidden()
    page.screenshot(path=tmp_path / "right.png")

    explorer = scroll_to(page, "lesson.explore()")
    expect(explorer).to_contain_text("odds ratio 1.46")
    picture = explorer.locator("img").get_attribute("src")
    explorer.get_by_text("Swap rows").click()
    expect(explorer).to_contain_text("odds ratio 0.68")
    expect(explorer.locator("img")).not_to_have_attribute("src", picture)
    page.screenshot(path=tmp_path / "explorer.png")
