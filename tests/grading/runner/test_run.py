"""A notebook behaves as it does in Jupyter, and a failure of the grader's is never a mark."""

import base64
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from oddslab.grading.runner import (
    ConfinementUnavailable,
    Limits,
    Runner,
    RunnerError,
    confinement,
    landlock,
)

EVERYDAY = (
    "import sys, numpy as np, pandas as pd, matplotlib.pyplot as plt\n%matplotlib inline",
    "print('ü 漢'); print('careful', file=sys.stderr); 6 * 7",
    "_ + 1",
    "'hidden';",
    "word = 'hello'\n!echo {word}",
    "lines = !echo captured\nlines",
    "%%capture kept\nprint('quiet')",
    "kept.stdout",
    "%%writefile mine.py\nvalue = 5",
    "import mine; mine.value, __name__",
    "pd.DataFrame(np.arange(30).reshape(2, 15))",
    "from IPython.display import Markdown, clear_output\ndisplay(Markdown('**bold**'))",
    "print('gone'); clear_output(); print('stays')",
    "handle = display('first', display_id=True)",
    "handle.update('second')",
    "import asyncio\nawait asyncio.sleep(0, 'awaited')",
    "plt.plot([1, 2]);",
    "plt.get_fignums()",
    "import shutil; shutil.copy2('mine.py', 'copy.py')",
    "import pickle\nclass Mine: pass\ntype(pickle.loads(pickle.dumps(Mine()))).__name__",
    "filter = [True]",
    "def filter(rows): return 'mine'\nfilter([])",
    "{}['missing']",
)


def essentials(cell):
    for output in cell.outputs:
        data = {
            kind: "a picture" if kind == "image/png" else value
            for kind, value in output.get("data", {}).items()
        }
        text = output.get("text", "").replace("\r\n", "\n")
        yield (
            output.output_type,
            output.get("name"),
            text,
            data,
            output.get("evalue"),
            output.get("execution_count"),
        )


def test_outputs_are_those_of_a_real_kernel(run, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = new_notebook(cells=[new_code_cell(source) for source in EVERYDAY])
    client = NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}})
    expected = client.execute().cells
    for ours, jupyters in zip(run(*EVERYDAY, figures=True), expected, strict=True):
        assert list(essentials(ours)) == list(essentials(jupyters)), ours.source


def test_a_change_of_folder_lasts_until_it_is_undone(run, shown):
    here = "os.path.basename(os.getcwd())"
    cells = run("import os", "%cd -q ~", here, "%cd -q -", here)
    assert [shown(cell) for cell in cells] == ["", "", "'home'", "", "'work'"]


def test_a_blank_cell_has_no_outputs(runner):
    blank, result = runner.run([" ", "1 + 1"])
    assert (blank, result[0]["data"]) == ([], {"text/plain": "2"})


def test_the_handouts_files_are_copies(run, shown, tmp_path):
    (tmp_path / "data").mkdir()
    handout = tmp_path / "data" / "large.csv"
    handout.write_bytes(b"1" * 5_000_000)  # More than the notebook itself may write.
    handout.chmod(0o444)
    cells = run(
        "len(open('data/large.csv').read())", "open('data/large.csv', 'w');", files=tmp_path
    )
    assert [shown(cell) for cell in cells] == ["5000000", ""]
    assert handout.stat().st_size == 5_000_000


def test_figures_are_drawn_only_when_wanted(run, shown):
    sources = (
        "import matplotlib.pyplot as plt\nfigure, axes = plt.subplots(); axes.plot([0, 10])\n"
        "draws = []; figure.canvas.mpl_connect('draw_event', draws.append);",
        "bool(draws), axes.get_ylim()[1].item(), plt.get_fignums()",
        "figure.savefig('saved.png'); open('saved.png', 'rb').read(4)",
    )
    plot, state, saved = run(*sources)
    assert list(plot.outputs[0].data) == ["text/plain"]
    assert (shown(state), shown(saved)) == ("(False, 10.5, [])", r"b'\x89PNG'")
    plot, state, _ = run(*sources, figures=True)
    assert base64.b64decode(plot.outputs[0].data["image/png"]).startswith(b"\x89PNG")
    assert shown(state) == "(True, 10.5, [])"


def test_nothing_passes_from_one_student_to_the_next(run, shown):
    run(
        "import os, numpy; secret = numpy.exp = os.environ['LEFT'] = 'behind'",
        "!touch left ~/left $TMPDIR/left",
    )
    cells = run(
        "[name for name in dir() if name in ('secret', 'np', 'pd', 'data', 'logit')], len(In)",
        "import os, numpy; numpy.exp(0).item(), os.environ.get('LEFT')",
        "!find . ~ $TMPDIR -type f",
    )
    assert [shown(cell) for cell in cells] == ["([], 2)", "(1.0, None)", ""]


def test_forks_do_not_share_their_place_in_an_open_file(run, shown):
    sources = (
        "import os, pathlib\n"
        "files = [int(p.name) for p in pathlib.Path('/proc/self/fd').iterdir() if p.is_file()]",
        "[os.lseek(descriptor, 1, os.SEEK_CUR) for descriptor in files]",
    )
    assert shown(run(*sources)[1]) == shown(run(*sources)[1])


def test_simultaneous_runs_have_their_own_results_and_random_numbers(run, shown):
    draw = "import random, numpy; print(random.random(), numpy.random.rand())"
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: run(f"n = {n}", "n * n", draw), range(12)))
    assert [shown(cells[1]) for cells in results] == [str(n * n) for n in range(12)]
    assert len({number for cells in results for number in shown(cells[2]).split()}) == 24


def test_a_very_long_cell_arrives_whole(run, shown):
    assert shown(run(f"len('{'x' * 600_000}')")[0]) == "600000"


def test_a_sandbox_that_will_not_start_raises(runner, monkeypatch, run):
    run("'warm'")
    start = runner._server.session
    monkeypatch.setattr(
        runner._server, "session", lambda scratch, *rest: start(scratch / "missing", *rest)
    )
    with pytest.raises(RunnerError, match=r"could not be set up.*No such file"):
        runner.run(["1"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize("mishap", ["the server dies", "the runner is closed"])
def test_a_failure_of_ours_raises(no_warm_up, wait_for, mishap):
    notebook = ["import os; os.system('touch began; sleep 20')"]
    with Runner(allow_unconfined=True) as runner, ThreadPoolExecutor() as pool:
        result = pool.submit(runner.run, notebook)
        wait_for(lambda: runner._folder and any(runner._folder.glob("*/work/began")))
        server = psutil.Process(runner._server.process.pid)
        started = server.children(recursive=True)
        server.kill() if mishap == "the server dies" else runner.close()
        with pytest.raises(RunnerError, match="stopped"):
            result.result()
    wait_for(lambda: not any(map(is_alive, [server, *started])))
    assert not runner._folder.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_killed_grader_leaves_nothing_behind(tmp_path, wait_for, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    script = (
        "from oddslab.grading.runner import Runner, run\n"
        "run.WARM_UP = ()\n"
        "Runner(allow_unconfined=True).run(['!touch began; sleep 200'])"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as grader:
        wait_for(lambda: any(tmp_path.glob("*/*/work/began")))
        started = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    assert len(started) >= 3
    wait_for(lambda: not any(map(is_alive, started)))
    assert list(tmp_path.iterdir()) == []


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_no_confinement_needs_consent(monkeypatch):
    monkeypatch.setattr(landlock, "works", lambda signals: False)
    monkeypatch.setattr(confinement, "obstacle", confinement.obstacle.__wrapped__)
    with pytest.raises(ConfinementUnavailable, match="needs Linux"):
        Runner()
    with Runner(allow_unconfined=True) as runner:
        assert not runner.confined


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_starting_does_not_wait_for_the_warm_up(monkeypatch):
    monkeypatch.setattr("oddslab.grading.runner.run.WARM_UP", ["import time; time.sleep(200)"])
    with Runner(allow_unconfined=True) as runner:
        runner.start()
        server = psutil.Process(runner._server.process.pid)
        assert is_alive(server)
    assert not is_alive(server)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_warm_up_that_fails_raises_and_says_why(monkeypatch):
    monkeypatch.setattr("oddslab.grading.runner.run.WARM_UP", ["import broken_library"])
    with Runner(allow_unconfined=True) as runner, pytest.raises(RunnerError, match="broken_lib"):
        runner.run(["1"])


def test_the_package_is_light_and_imports_without_what_windows_lacks():
    script = """
import ctypes, os, selectors, signal, socket, subprocess, sys, tempfile, psutil, oddslab
sys.modules.update(dict.fromkeys(["resource", "fcntl", "pwd", "termios"]))
del os.fork, os.killpg, os.register_at_fork, os.O_PATH, signal.SIGKILL
del selectors.PollSelector, socket.AF_UNIX, socket.send_fds
sys.platform = "win32"
from oddslab.grading.runner import Runner, unattended
assert not {"IPython", "nbformat", "nbgrader", "numpy", "pandas"} & set(sys.modules)
Runner()
"""
    if sys.platform != "linux":
        script = "from oddslab.grading.runner import Runner; Runner()"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "ConfinementUnavailable: Students' code cannot be confined" in result.stderr


@pytest.mark.parametrize("value", [0, -1, float("nan"), float("inf")])
def test_a_senseless_limit_is_refused(value):
    with pytest.raises(ValueError, match="cell_seconds is"):
        replace(Limits(), cell_seconds=value)
