"""Time each solved lesson in a fresh kernel, and its slowest check.

Run `python benchmarks/lessons.py` on an idle machine.
"""

import compileall
import io
import tempfile
import time
from contextlib import chdir, redirect_stdout
from pathlib import Path

from nbclient import NotebookClient

import oddslab as ol
from oddslab.authoring.lessons import build_lesson
from oddslab.tutor.keys import load_key
from oddslab.tutor.syllabus import key_path, lesson_masters


def slowest_check(number: int, master: Path) -> float:
    lesson, times = ol.lesson(number), []
    for name, question in load_key(key_path(master)).questions().items():
        # No slip gives the last, so a numeric question searches all that it knows.
        for answer in (question.wrong_answers()[-1][1], question.right_answer(), 0.87654321):
            start = time.perf_counter()
            with redirect_stdout(io.StringIO()):
                lesson.check(name, answer)
            times.append(time.perf_counter() - start)
    return max(times)


if __name__ == "__main__":
    compileall.compile_dir(Path(ol.__file__).parent, quiet=1)
    print("| Lesson | Run All, with the kernel's start | Slowest check |\n|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as workspace, chdir(workspace):
        for number, master in lesson_masters().items():
            notebook, start = build_lesson(master), time.perf_counter()
            NotebookClient(notebook).execute()
            seconds = time.perf_counter() - start
            print(f"| {number} | {seconds:.1f} s | {1000 * slowest_check(number, master):.1f} ms |")
