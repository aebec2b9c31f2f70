"""Every accident here ends by itself, and stays small, even if the guard against it fails."""

import sys
import time
from dataclasses import replace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from oddslab.grading.runner import Limits, Runner, confinement

SMALL = Limits(cell_seconds=1, memory_mb=200, output_mb=1, processes=8, disk_mb=4, files=50)
# Stands in for the C library's syscall(), in every Python that finds it on its path.
FAULTY_KERNEL = """
import ctypes, errno, struct
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
real = ctypes.CDLL(None, use_errno=True).syscall

def syscall(number, *arguments):
    call = number.value
    scopes_signals = call == CREATE_RULESET and struct.unpack("QQQ", arguments[0])[2] & 2
    if {refuses}:
        ctypes.set_errno(errno.EINVAL)
        return -1
    return 0 if {ignores} else real(number, *arguments)

ctypes.CDLL.syscall = staticmethod(syscall)
"""


@pytest.fixture(scope="session")
def runner():
    if sys.platform != "linux":
        pytest.skip("only Linux forks")
    with Runner(limits=SMALL, allow_unconfined=True) as shared:
        yield shared


@pytest.fixture
def limit(runner, monkeypatch):
    """Change the shared runner's limits for one test."""
    return lambda **limits: monkeypatch.setattr(runner, "limits", replace(SMALL, **limits))


@pytest.fixture
def no_warm_up(monkeypatch):
    """New runners start at once, with no library imported."""
    monkeypatch.setattr("oddslab.grading.runner.run.WARM_UP", ())


@pytest.fixture(scope="session")
def write_faulty_kernel():
    def write(folder, refuses="False", ignores="False"):
        source = FAULTY_KERNEL.format(refuses=refuses, ignores=ignores)
        (folder / "sitecustomize.py").write_text(source, encoding="utf-8")

    return write


@pytest.fixture
def faulty_kernel(write_faulty_kernel, no_warm_up, tmp_path_factory, monkeypatch):
    """Make some Landlock calls fail, or do nothing, in the processes that a runner starts."""
    folder = tmp_path_factory.mktemp("kernel")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setattr(confinement, "obstacle", confinement.obstacle.__wrapped__)
    return lambda **faults: write_faulty_kernel(folder, **faults)


@pytest.fixture(scope="session")
def run(runner):
    """Run some cells, check that their outputs make a valid notebook, and return its cells."""

    def run_cells(*sources, using=runner, **options):
        notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
        for cell, outputs in zip(notebook.cells, using.run(sources, **options), strict=True):
            cell.outputs = nbformat.from_dict(outputs)
        nbformat.validate(notebook)
        return notebook.cells

    return run_cells


@pytest.fixture(scope="session")
def shown():
    """What a cell shows, in brief: its text, with each error as its name."""

    def text_of(cell):
        return "".join(
            output.get("text") or output.get("ename") or output.data["text/plain"]
            for output in cell.outputs
        ).replace("\r\n", "\n")

    return text_of


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)

    return wait
