"""Time each solved lesson in a fresh kernel, and then its slowest check in that kernel.

Run `python benchmarks/lessons.py` on an idle machine.
"""

import compileall
import inspect
import json
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

import oddslab as ol
from oddslab.authoring.lessons import build_lesson
from oddslab.tutor.syllabus import lesson_masters


def time_checks(number: int) -> None:
    """Print the slowest check's time by the clock, and in CPU time. This runs in the kernel."""
    import json
    import time

    import oddslab as ol
    from oddslab.tutor.keys import load_key
    from oddslab.tutor.questions import Question
    from oddslab.tutor.syllabus import key_path, lesson_masters

    def unrecognised(answer: "Any", figures: int) -> "Any":
        """No slip gives these numbers, so the search tries all that it knows."""
        if isinstance(answer, dict):
            return {slot: unrecognised(part, figures) for slot, part in answer.items()}
        if isinstance(answer, list):
            return [float(f"{x * 1.234567891**n:.{figures}g}") for n, x in enumerate(answer, 1)]
        return answer

    clock, cpu = [], []
    for name, question in load_key(key_path(lesson_masters()[number])).questions().items():
        assert isinstance(question, Question)
        lesson = ol.lesson(number)  # So that no other task's search has fitted a model already.
        right, (_, wrong) = question.right_answer(), question.wrong_answers()[-1]
        for answer in (unrecognised(right, 17), unrecognised(right, 3), wrong, right):
            began = time.perf_counter(), time.process_time()
            lesson.check(name, answer)
            clock.append(time.perf_counter() - began[0])
            cpu.append(time.process_time() - began[1])
    print("\n" + json.dumps([max(clock), max(cpu)]))


def measure(number: int, master: Path) -> tuple[float, float, float]:
    """The time of Run All, and of the slowest check by the clock and in CPU time."""
    notebook, start = build_lesson(master), time.perf_counter()
    client = NotebookClient(notebook)
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        seconds = time.perf_counter() - start
        timing = new_code_cell(f"{inspect.getsource(time_checks)}\ntime_checks({number})")
        notebook.cells.append(timing)
        client.execute_cell(timing, len(notebook.cells) - 1)
    clock, cpu = json.loads(timing.outputs[-1].text.splitlines()[-1])
    return seconds, clock, cpu


if __name__ == "__main__":
    compileall.compile_dir(Path(ol.__file__).parent, quiet=1)
    print("| Lesson | Run All, with the kernel's start | Slowest check | Its CPU time |")
    print("|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as workspace, chdir(workspace):
        for number, master in lesson_masters().items():
            seconds, clock, cpu = measure(number, master)
            print(f"| {number} | {seconds:.1f} s | {clock:.2f} s | {cpu:.2f} s |", flush=True)
