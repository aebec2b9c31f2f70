"""Every accident here ends by itself, and stays small, even if the guard against it fails."""

import sys
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from oddslab.grading.runner import Limits, Runner

SMALL = Limits(cell_seconds=1, memory_mb=200, output_mb=1, processes=8, disk_mb=4, files=50)


@pytest.fixture(scope="session")
def runner():
    if sys.platform != "linux":
        pytest.skip("only Linux forks")
    with Runner(limits=SMALL, allow_unconfined=True) as shared:
        yield shared


@pytest.fixture(scope="session")
def notebook_of():
    return lambda *sources: new_notebook(cells=[new_code_cell(source) for source in sources])


@pytest.fixture(scope="session")
def run(runner, notebook_of):
    """Run some cells, check that the result is a valid notebook, and return its cells."""

    def run_cells(*sources, using=runner, **options):
        notebook = notebook_of(*sources)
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
