"""Accidents cost only the cell that had them, and what depends on it."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from oddslab.grading.runner import (
    CRASHED,
    FLOODED,
    OUT_OF_MEMORY,
    SKIPPED,
    TIMED_OUT,
    TOO_MANY_FILES,
    TOO_MANY_PROCESSES,
)

ANSWER = "application/vnd.oddslab.answer+json"
SETUP = """
import os, signal, subprocess, sys, tempfile, threading, time
import numpy as np
end = time.time() + 40
before = 20
notes = os.path.abspath("notes.txt")
open(notes, "a").write("x")
"""
LATER = f"""
import IPython.display
print("still printing")
IPython.display.display({{{ANSWER!r}: before + os.path.getsize(notes)}}, raw=True)
"""
SWALLOWS_INTERRUPTS = """
while time.time() < end:
    try:
        time.sleep(1)
    except BaseException:
        pass
"""

ACCIDENTS = {
    "syntax error": ("def broken(:", "SyntaxError"),
    "missing package": ("import not_installed_anywhere", SKIPPED),
    "input": ("name = input('Name? ')", SKIPPED),
    "exit": ("exit()", None),
    "quit": ("quit()", None),
    "sys.exit": ("sys.exit(1)", "SystemExit"),
    "os._exit": ("os._exit(0)", CRASHED),
    "segmentation fault": ("import ctypes; ctypes.string_at(0)", CRASHED),
    "chdir": ("os.chdir('/')", None),
    "chdir to home": ("%cd ~", None),
    "windows path": (r"open(r'C:\Users\me\data.csv')", SKIPPED),
    "long sleep": ("time.sleep(40)", TIMED_OUT),
    "long shell command": ("!sleep 40", TIMED_OUT),
    "endless loop": ("while time.time() < end: pass", TIMED_OUT),
    "swallowed interrupts": (SWALLOWS_INTERRUPTS, TIMED_OUT),
    "endless recursion": ("def f(): f()\nf()", "RecursionError"),
    "endless printing": ("while time.time() < end: print('again' * 9)", FLOODED),
    "endless display": ("while time.time() < end: display('again' * 999)", FLOODED),
    "huge allocation": ("np.empty(10**15)", OUT_OF_MEMORY),
    "growing memory": ("rows = []\nfor _ in range(400): rows.append(b'x' * 2**20)", OUT_OF_MEMORY),
    "reserved memory": ("rows = []\nfor _ in range(50): rows += [np.empty(2**20)]", OUT_OF_MEMORY),
    "shadowed builtins": ("list = str = sum = display = type = 3", None),
    "replaced builtins": ("import builtins; builtins.open = None", None),
    "broken interpreter": ("import builtins; builtins.isinstance = None", CRASHED),
    "closed stdout": ("sys.stdout = open('log', 'w'); sys.stdout.close()", None),
    "no stdout": ("sys.stdout = None", None),
    "closed descriptors": ("os.closerange(0, 256)", CRASHED),
    "warning": ("np.log(0)", None),
    "pip magic": ("%pip install statsmodels", None),
    "window backend": ("%matplotlib qt", None),
    "fork": ("os.fork()", None),
    "thread left running": ("threading.Thread(target=time.sleep, args=[40]).start()", None),
    "child left printing": ("subprocess.Popen('yes | head -c 5000000', shell=True)", None),
    "many processes": ("[subprocess.Popen(['sleep', '9']) for _ in range(12)]", TOO_MANY_PROCESSES),
    "many threads": ("for _ in range(12): threading.Timer(9, int).start()", TOO_MANY_PROCESSES),
    "large file": ("open('big', 'wb').write(bytes(6 * 2**20))", SKIPPED, TOO_MANY_FILES),
    "many files": ("for i in range(80): open(f'{i}.txt', 'w').close()", TOO_MANY_FILES),
    "nameless files": (
        "held = [tempfile.TemporaryFile() for _ in 'ab']\nfor f in held: f.write(bytes(3 * 2**20))",
        TOO_MANY_FILES,
    ),
    "unsavable text": (r"print('\ud800'); display({'text/plain': '\ud800'}, raw=True)", None),
}


def errors(cell):
    return [output.ename for output in cell.outputs if output.output_type == "error"]


@pytest.fixture(scope="module")
def accidents(run):
    """Each accident between two other cells. They run together, since several only wait."""
    with ThreadPoolExecutor(6) as pool:
        return {name: pool.submit(run, SETUP, ACCIDENTS[name][0], LATER) for name in ACCIDENTS}


@pytest.mark.parametrize("name", ACCIDENTS)
def test_later_cells_keep_earlier_variables_and_files(accidents, name):
    _, accident, later = accidents[name].result()
    assert errors(accident) == [error for error in ACCIDENTS[name][1:] if error]
    assert errors(later) == []
    assert [output.data for output in later.outputs if "data" in output] == [{ANSWER: 21}]


def test_only_what_depends_on_a_crashed_cell_is_lost(run, shown):
    cells = run("a = 1", "import os; os._exit(1); b = 2", "a + 1", "b + 1")
    assert [shown(cell) for cell in cells] == ["", CRASHED, "2", "NameError"]


def test_an_interrupted_cell_keeps_what_it_had_made_even_after_a_restart(run, shown, limit):
    limit(cell_seconds=0.4)
    cells = run(SETUP, "made = 7; print('so far'); time.sleep(40)", "os._exit(1)", "made")
    assert [shown(cell) for cell in cells[1:]] == [f"so far\n{TIMED_OUT}", CRASHED, "7"]


def test_the_student_is_told_the_limit_and_what_to_look_for(run, limit):
    limit(cell_seconds=0.1)
    [output] = run("import time; time.sleep(40)")[0].outputs
    assert "after 0.1 seconds" in output.evalue
    assert "loop" in output.evalue


def test_bad_cells_leave_a_good_one_its_whole_time(run, shown, limit):
    limit(cell_seconds=0.4)
    cells = run(SETUP, *["time.sleep(40)"] * 2, "time.sleep(0.2); before")
    assert [shown(cell) for cell in cells[1:]] == [TIMED_OUT] * 2 + ["20"]


def test_a_notebook_of_nothing_but_accidents_ends(run, limit):
    limit(cell_seconds=0.2, notebook_seconds=0.3)
    cells = run(SETUP, *["time.sleep(3)"] * 8)
    assert all(errors(cell) == [TIMED_OUT] for cell in cells[1:])
    assert "was not run" in cells[-1].outputs[0].evalue


def test_memory_is_blamed_on_the_cell_that_took_most(run, shown):
    cells = run("hoard = b'x' * 170 * 2**20", "modest = b'x' * 50 * 2**20", "len(modest) // 2**20")
    assert [shown(cell) for cell in cells] == [OUT_OF_MEMORY, "", "50"]


def test_a_busy_machine_does_not_cause_a_timeout(runner, run, shown, limit):
    """0.15 s of work, sharing one core with four others, outlasts a limit of 0.4 s."""
    limit(cell_seconds=0.4)
    run("'warm'")
    server = psutil.Process(runner._server.process.pid)
    cores = server.cpu_affinity()
    spin = "import time\nend = time.time() + 10\nwhile time.time() < end: pass"
    rivals = [
        subprocess.Popen([sys.executable, "-S", "-c", spin], start_new_session=True)
        for _ in range(4)
    ]
    try:
        for pid in (server.pid, *(rival.pid for rival in rivals)):
            os.sched_setaffinity(pid, cores[:1])
        work, waited = run(
            "import time\nbegan, end = time.time(), time.process_time() + 0.15\n"
            "while time.process_time() < end: pass",
            "time.time() - began",
        )
    finally:
        server.cpu_affinity(cores)
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert errors(work) == []
    assert float(shown(waited)) > 0.4


def test_a_process_killed_from_outside_is_not_the_students_crash(runner, run, shown, wait_for):
    with ThreadPoolExecutor() as pool:
        result = pool.submit(run, "import time; open('began', 'w'); time.sleep(0.7); 'right'")
        wait_for(lambda: runner._folder and any(runner._folder.glob("*/work/began")))
        [fork] = psutil.Process(runner._server.process.pid).children()
        fork.send_signal(signal.SIGKILL)
        assert shown(result.result()[0]) == "'right'"


def test_answers_survive_any_amount_of_printing(run):
    check = f"display({{{ANSWER!r}: {{'answer': 2.5}}, 'text/plain': 'Noted'}}, raw=True)"
    chatter = "print('x' * 900_000); display({'text/html': 'y' * 90_000}, raw=True)"
    cells = run(*[chatter] * 25, f"print('z' * 500_000); {check}", check)
    for cell in cells[-2:]:
        assert cell.outputs[-1].data[ANSWER] == {"answer": 2.5}
    assert not any(errors(cell) for cell in cells)
    assert len(str(cells)) < 5_000_000


def test_a_forked_copy_cannot_answer_for_a_later_cell(run, shown):
    fork = "import os\nif not (pid := os.fork()): display('an answer')"
    assert "".join(map(shown, run(fork, "os.waitpid(pid, 0);"))) == ""


def test_rubbish_sent_to_the_grader_is_ignored(run, shown):
    rubbish = r"""
from oddslab.grading.runner.shell import _channels
for line in (b'\xff\xfe', b'[' * 100_000, b'9' * 9000, b'["stream", 3]', b'["error", {}]', b'[1'):
    _channels[__import__('os').getpid()].sendall(b'\n' + line)
"""
    assert [shown(cell) for cell in run(rubbish, "1 + 1")] == ["", "2"]


def test_nothing_outlives_the_run(runner, run, shown):
    cells = run(
        "import subprocess",
        "subprocess.Popen(['sleep', '20'], start_new_session=True).pid",
        "int(subprocess.check_output('sleep 20 > /dev/null & echo $!', shell=True))",
    )
    detached, orphan = (int(shown(cell)) for cell in cells[1:])
    assert not psutil.pid_exists(orphan)
    assert not (runner.confined and psutil.pid_exists(detached))
    assert [path.name for path in runner._folder.iterdir()] == ["server"]


def test_awkward_folders_are_removed(runner, limit):
    limit(files=2000)
    nest = "for _ in range(250): os.mkdir('d'); os.chdir('d')"
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(200)  # So that this is too deep for shutil.rmtree.
    try:
        runner.run(["import os; os.mkdir('locked', 0)", nest])
    finally:
        sys.setrecursionlimit(usual)
    assert [path.name for path in runner._folder.iterdir()] == ["server"]
