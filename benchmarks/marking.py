"""What the marking page and the report cost, for the demo's class repeated to 1,000 students."""

import shutil
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from msgspec import structs
from playwright.sync_api import Page, sync_playwright

from oddslab.authoring.demo import HOMEWORK, WRITTEN, run_demo
from oddslab.grading.course import find_course
from oddslab.grading.judging.grader import Grader
from oddslab.grading.marking.page import marking_pages
from oddslab.grading.reports.folder import replace_folder
from oddslab.grading.reports.report import report_page
from oddslab.grading.reports.tally import Tally
from oddslab.grading.reports.work import work_reader
from oddslab.grading.store.gradebook import open_book

STUDENTS, TIMED = 1000, 50


def large_class(grader: Grader) -> Tally:
    """Each copy has an answer and an id of its own, so that no cache flatters the time."""
    with open_book(grader.course, HOMEWORK) as book:
        tally = Tally.read(grader.course, HOMEWORK, book)
    originals = cycle(student for student in tally.students if student.id in tally.graded)
    students, gradings = [], {}
    for number, student in zip(range(STUDENTS), originals, strict=False):
        name, grading = f"{student.id}-{number}", tally.graded[student.id]
        answer = grading.answers[WRITTEN]
        answers = grading.answers | {WRITTEN: structs.replace(answer, text=f"{answer.text} {name}")}
        students.append(replace(student, id=name))
        gradings[name] = structs.replace(grading, typed_id=name, answers=answers, wrong_numbers={})
    return replace(tally, students=students, gradings=gradings)


def write_pages(grader: Grader, tally: Tally, folder: Path) -> None:
    read = work_reader(grader.course, HOMEWORK, grader.current)
    pages = marking_pages(grader, tally, lambda name: read(name.partition("-")[0]), None)
    results = list(tally.results.values())
    report = report_page(HOMEWORK, results, lambda name: read(name.partition("-")[0]))
    replace_folder(folder, [("marking.html", pages["marking.html"][0]), ("report.html", report)])


def cpu_clock(page: Page) -> Callable[[], float]:
    """Reads the seconds for which the page's own thread has been at work."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def read() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    return read


def in_a_browser(folder: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in ("report.html", "marking.html"):
            clock = cpu_clock(page := browser.new_page())
            page.goto((folder / name).as_uri())
            size = (folder / name).stat().st_size / 1e6
            print(f"{name}: {size:.1f} MB, opens in {clock():.1f} s of CPU")
        page.keyboard.type("Ann\n")
        page.evaluate(
            """marked => students.slice(0, marked).forEach((student, n) =>
                record(student, question, { points: 1, comment: `Comment ${n % 20}` }))""",
            STUDENTS - TIMED,
        )
        began = clock()
        page.keyboard.type(keys := "\n123" * TIMED)
        print(f"A key, with most marked: {1000 * (clock() - began) / len(keys):.0f} ms of CPU")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        run_demo(root)
        grader = Grader(find_course(root), HOMEWORK)
        tally = large_class(grader)
        assert len(tally.results) == STUDENTS
        began = time.process_time()
        write_pages(grader, tally, root / "large")
        print(f"CPU for both pages: {1000 * (time.process_time() - began) / STUDENTS:.1f} ms each")
        tracemalloc.start()
        write_pages(grader, tally, root / "large")
        print(f"Memory while writing them: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
        tracemalloc.stop()
        in_a_browser(root / "large")


if __name__ == "__main__":
    main()
