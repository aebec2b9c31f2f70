"""Where forking is not safe, ordinary kernels give the same results."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from oddslab.grading.runner import (
    CRASHED,
    FLOODED,
    OUT_OF_MEMORY,
    SKIPPED,
    TIMED_OUT,
    Limits,
    Runner,
)
from oddslab.grading.runner import run as module

ANSWER = "application/vnd.oddslab.answer+json"
SWALLOWS_INTERRUPTS = """
for _ in range(40):
    try:
        time.sleep(1)
    except BaseException:
        pass
"""
# The cells that cost a restart come first, so that little is run twice.
CELLS = {
    "import os, sys, time; before = 20": "",
    "os._exit(0)": CRASHED,
    "hoard = b'x' * 300 * 2**20": OUT_OF_MEMORY,
    SWALLOWS_INTERRUPTS: TIMED_OUT,
    "made = 1; time.sleep(40)": TIMED_OUT,
    "exit()": "",
    "input()": SKIPPED,
    "%matplotlib qt": "",
    "import epitools\nprint('on')": f"{SKIPPED}on\n",
    "word = 'hello'\n!echo {word}": "hello\n",
    "open('data.csv').read()": "'given'",
    "os.environ.get('LMS_TOKEN')": "",
    f"display({{{ANSWER!r}: [before + made], 'text/plain': 'Noted'}}, raw=True)": "Noted",
}


@pytest.fixture(params=["kernels", "forks"])
def either(request, monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "secret")
    if request.param == "forks":
        request.getfixturevalue("limit")(cell_seconds=0.5)
        yield request.getfixturevalue("runner")
        return
    monkeypatch.setattr(module, "_CAN_FORK", False)
    monkeypatch.setattr(module.confinement, "obstacle", lambda: "this is a test")
    with Runner(limits=Limits(cell_seconds=0.5, memory_mb=200), allow_unconfined=True) as runner:
        yield runner


def test_accidents_have_the_same_outcome(either, run, shown, tmp_path):
    (tmp_path / "data.csv").write_text("given", encoding="utf-8")
    cells = run(*CELLS, using=either, files=tmp_path)
    assert {cell.source: shown(cell) for cell in cells} == CELLS
    assert cells[-1].outputs[0].data[ANSWER] == [21]


def test_figures_floods_and_children_in_two_threads(either, run, shown, monkeypatch):
    monkeypatch.setattr(either, "limits", Limits(output_mb=1))
    cells = (
        "import matplotlib.pyplot as plt; plt.plot([1, 2]);",
        "import subprocess, sys, time\n"
        "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(40)']).pid",
        "for _ in range(4000): print('x' * 5000); time.sleep(0.002)",
    )
    with ThreadPoolExecutor() as pool:
        results = list(
            pool.map(lambda wanted: run(*cells, using=either, figures=wanted), [False, True])
        )
    for wanted, executed in zip([False, True], results, strict=True):
        plot, child, flood = executed
        assert ("image/png" in plot.outputs[-1].data) == wanted
        assert flood.outputs[-1].ename == FLOODED
        pid = int(shown(child))
        assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
