"""A statement that needs the student's own computer is reported, and its cell carries on."""

import pytest

from oddslab.grading.runner import CRASHED, SKIPPED, TIMED_OUT

SETUP = """
import os, subprocess, sys, time, matplotlib.pyplot as plt, pandas as pd
from IPython.display import clear_output
table = pd.DataFrame({"risk": [0.2]})
def answer():
    plt.savefig("figures/x.png")
    return 1
"""
LOOP = "for _ in range(2):\n    table.to_csv('output/x.csv')\n    table += 1"
WRAPPED = "try:\n    open('mine.csv')\nexcept OSError:\n    sys.exit('Download it first')"
# The statement, the line that is quoted if it is another, and the error.
LOCAL = {
    "folder, in a loop": (LOOP, "table.to_csv('output/x.csv')", "OSError"),
    "folder, in a function": ("x = answer()", 'plt.savefig("figures/x.png")', "FileNotFoundError"),
    "file": (r"pd.read_csv(r'C:\Users\me\data.csv')", None, "FileNotFoundError"),
    "over two lines": ("open('mine.csv',\n     'r')", "open('mine.csv', 'r')", "FileNotFoundError"),
    "working folder": ("os.chdir('/Users/me')", None, "FileNotFoundError"),
    "package": ("from epitools import to_odds", None, "ModuleNotFoundError"),
    "version of a package": ("from pandas import Panel", None, "ImportError"),
    "program": ("subprocess.check_call('false')", None, "CalledProcessError"),
    "database": ("__import__('sqlite3').connect('data/mine.db')", None, "OperationalError"),
    "keyboard": ("name = input('Name? ')", None, "StdinNotImplementedError"),
    "caught and raised again": (WRAPPED, "sys.exit('Download it first')", "SystemExit"),
    "script": ("%run mine.py", "get_ipython().run_line_magic('run', 'mine.py')", "Exception"),
    "magic": ("%watermark", "get_ipython().run_line_magic('watermark', '')", "UsageError"),
}


@pytest.mark.parametrize(("statement", "line", "error"), LOCAL.values(), ids=LOCAL)
def test_the_line_and_its_error_are_reported(run, shown, statement, line, error):
    _, cell = run(SETUP, f"print('before')\n{statement}\nprint('after')")
    assert shown(cell).startswith(f"before\n{SKIPPED}after\n")
    assert cell.outputs[1].evalue.startswith(f"`{line or statement}` failed with {error}: ")


def test_a_last_expression_is_reported_too(run, shown):
    assert shown(run("open('mine.csv').read()")[0]) == SKIPPED


@pytest.mark.parametrize("magic", ["%%time", "%%capture"])
def test_a_cell_magic_loses_only_the_statement(run, shown, magic):
    cell, later = run(f"{magic}\nopen('mine.csv')\nanswer = 2", "answer")
    assert [shown(cell), shown(later)] == [SKIPPED, "2"]
    assert cell.outputs[0].evalue.startswith("`open('mine.csv')` failed")


def test_a_name_that_was_never_made_is_reported_in_later_cells(run, shown):
    cells = run("risks = 3\nfrom epitools import *", "risks = to_odds(risks)\nrisks")
    assert [shown(cell) for cell in cells] == [SKIPPED, f"{SKIPPED}3"]
    assert cells[1].outputs[0].evalue == (
        "`risks = to_odds(risks)` failed with NameError: name 'to_odds' is not defined"
    )


def test_a_mistake_in_the_code_stops_its_cell(run, shown):
    cells = run("typo\n'reached'", "import epitools\n1 / 0\n'reached'", "'next'")
    assert [shown(cell) for cell in cells] == ["NameError", f"{SKIPPED}ZeroDivisionError", "'next'"]


def test_an_error_that_the_student_handles_is_not_reported(run, shown):
    assert shown(run("try:\n    import epitools\nexcept ImportError:\n    pass\n1")[0]) == "1"


def test_nothing_hides_a_skipped_statement(run, shown, limit):
    limit(cell_seconds=0.3)
    retry = "try:\n    open('mine.csv')\nexcept OSError:\n    time.sleep(40)\nprint('reached')"
    cells = run(
        SETUP,
        "import epitools\nclear_output()",
        "%%capture\nimport epitools",
        "import epitools\nos._exit(0)",
        f"import epitools\n{retry}",
    )
    expected = [SKIPPED, SKIPPED, SKIPPED + CRASHED, SKIPPED + TIMED_OUT]
    assert [shown(cell) for cell in cells[1:]] == expected


def test_installing_a_package_does_nothing(run, shown):
    commands = ["%pip install x", "pip install x", "!pip3 -q install x", "%conda install x"]
    commands += ["!{sys.executable} -m pip install x", "!conda install -y x"]
    for cell in run("import sys", *commands)[1:]:
        assert shown(cell).startswith("Packages are not installed during grading."), cell.source
