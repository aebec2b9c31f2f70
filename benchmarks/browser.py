"""Time a lesson's first check in a browser that has never seen the site.

    python benchmarks/browser.py PYODIDE_FOLDER [RUNS]

The comparison is a stock JupyterLite, whose notebook only imports the lesson's libraries.
"""

import re
import shutil
import statistics
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import sync_playwright

from oddslab.authoring.site.lite import build_lite, run_jupyterlite
from oddslab.authoring.site.notebooks import published_files
from oddslab.authoring.site.wheels import repack, write_learners_wheel

LESSON = "09_interactions.ipynb"

# Runs the cells from the top to the given one, and returns what that one shows.
RUN = """async last => {
    const panel = jupyterapp.shell.currentWidget;
    await panel.sessionContext.ready;
    panel.content.activeCellIndex = 0;
    panel.content.extendContiguousSelectionTo(last);
    await jupyterapp.commands.execute("notebook:run-cell");
    return JSON.stringify(panel.model.cells.get(last).outputs.toJSON());
}"""


class CountingHandler(SimpleHTTPRequestHandler):
    sent: list[int] = []  # noqa: RUF012

    def send_header(self, keyword: str, value: str) -> None:
        if keyword == "Content-Length":
            self.sent.append(int(value))
        super().send_header(keyword, value)

    def log_message(self, *_: Any) -> None:
        pass


def build_both(root: Path, pyodide: Path) -> dict[str, tuple[str, int, str]]:
    """Each site's page, the cell to wait for, and what that cell shows."""
    wheel = write_learners_wheel(root / "course")
    build_lite(root / "course/run", published_files(None), wheel, "benchmark", pyodide, "")
    cells = nbformat.read(root / "course/run/files" / LESSON, as_version=4).cells
    first_task = next(n for n, cell in enumerate(cells) if "task" in cell.metadata)
    code = "\n".join(cell.source for cell in cells[:first_task] if cell.cell_type == "code")
    imports = re.findall(r"^import (?!oddslab).*", code, re.MULTILINE)

    source = root / "stock-source"
    shutil.copytree(pyodide, source / "static/pyodide")
    for name in ("comm", "seaborn"):
        repack(name, source / "pypi")
    only_imports = ["%pip install -q seaborn", "\n".join([*imports, "print('Imported')"])]
    kernel = {"kernelspec": {"name": "python", "display_name": "Python", "language": "python"}}
    notebook = new_notebook(cells=list(map(new_code_cell, only_imports)), metadata=kernel)
    (source / "files").mkdir()
    nbformat.write(notebook, source / "files/imports.ipynb")
    settings = '{"jupyter-config-data": {"exposeAppInBrowser": true}}'
    (source / "jupyter-lite.json").write_text(settings)
    run_jupyterlite(source, root / "stock")
    return {
        "Imports alone": ("stock/notebooks/index.html?path=imports.ipynb", 1, "Imported"),
        "First check": (f"course/run/notebooks/index.html?path={LESSON}", first_task, "answered"),
    }


def cold_start(address: str, last: int, expected: str) -> tuple[float, float, float]:
    """Seconds by the clock, the browser's CPU seconds, and megabytes fetched."""
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
    ):
        browser = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = browser.new_page()
        CountingHandler.sent.clear()
        start, cpu = time.perf_counter(), cpu_seconds()
        page.goto(address)
        is_open = "window.jupyterapp?.shell.currentWidget?.context?.isReady"
        page.wait_for_function(is_open, timeout=300_000)
        shown = page.evaluate(RUN, last)
        if expected not in shown:
            sys.exit(f"{address} showed {shown}")
        return time.perf_counter() - start, cpu_seconds() - cpu, sum(CountingHandler.sent) / 1e6


def cpu_seconds() -> float:
    return sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))


def main(pyodide: str, runs: str = "3") -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        sites = build_both(Path(root), Path(pyodide))
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(CountingHandler, directory=root))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        results: dict[str, list[tuple[float, float, float]]] = {name: [] for name in sites}
        for _ in range(int(runs)):
            for name, (page, last, expected) in sites.items():
                address = f"http://127.0.0.1:{server.server_port}/{page}"
                results[name].append(cold_start(address, last, expected))
    medians = [list(map(statistics.median, zip(*rows, strict=True))) for rows in results.values()]
    for name, (clock, cpu, megabytes) in zip(results, medians, strict=True):
        print(f"{name:14} {clock:5.1f} s   {cpu:5.1f} s of CPU   {megabytes:5.1f} MB")
    stock, course = medians
    print(f"Ratio: {course[0] / stock[0]:.2f} by the clock, {course[1] / stock[1]:.2f} in CPU")


if __name__ == "__main__":
    main(*sys.argv[1:])
