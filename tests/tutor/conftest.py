import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


@pytest.fixture
def said(capsys):
    """What has been shown since the last call, as plain text."""
    return lambda: capsys.readouterr().out


@pytest.fixture
def cell(tmp_path, monkeypatch, said):
    """Runs code as a notebook's cell, in an empty folder, and gives what it shows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it.
    monkeypatch.setattr("oddslab.tutor.cells._watchers", {})
    monkeypatch.setattr("oddslab.tutor.practice.Practice._shown", [])
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))

    def cell(code, cell_id=None):
        cell.result = shell.run_cell(code, store_history=True, cell_id=cell_id)
        return said()

    cell.variables = shell.user_ns
    cell("import pandas as pd\nimport oddslab as ol")
    yield cell
    InteractiveShell.clear_instance()
