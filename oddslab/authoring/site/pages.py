"""Write the pages to read as Markdown, and have Sphinx make them a site."""

import hashlib
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from nbformat import NotebookNode
from rich.console import Console
from rich.progress import Progress

from oddslab.authoring.site.homework import Homework
from oddslab.authoring.site.lesson_pages import Block, Output, lay_out, run_lessons
from oddslab.content import DOCS, LESSONS
from oddslab.grading.course import CourseError
from oddslab.stats.datasets import catalogue
from oddslab.tutor.keys import load_key
from oddslab.tutor.masters import read_outline
from oddslab.tutor.syllabus import key_path, lesson_masters

_REFERENCE = ("formulas", "glossary")
# The manual's other pages follow these, in alphabetical order.
_MANUAL_STARTS = ("learners", "install", "api", "instructors", "site", "lms", "authoring")
_NOTEBOOK_LINK = re.compile(r"\]\((?!\))(?:([\w./]+)\.ipynb)?(#[^)]*)?\)")


def build_pages(site: Path, homework: list[Homework], wheel: str) -> None:
    with tempfile.TemporaryDirectory(prefix="oddslab-pages-") as scratch:
        source = Path(scratch, "source")
        write_sources(source, homework, wheel)
        settings = Path(__file__).with_name("sphinx")
        command = [sys.executable, "-m", "sphinx", "--quiet", "--conf-dir", str(settings)]
        command += ["--doctree-dir", str(Path(scratch, "trees")), str(source), str(site)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise CourseError(f"Sphinx could not build the pages.\n{done.stderr[-2000:]}")
    sys.stderr.write(done.stderr)


def write_sources(source: Path, homework: list[Homework], wheel: str) -> None:
    shutil.copytree(DOCS, source / "docs")
    for page in (source / "docs").glob("*.md"):
        _write(page, page.read_text(encoding="utf-8"))
    masters = lesson_masters()
    pages = [*masters.values(), *(LESSONS / "source" / f"{name}.md" for name in _REFERENCE)]
    blocks = {master: lay_out(master, notebook) for master, notebook in _run(pages).items()}
    for master, parts in blocks.items():
        for picture in (output for part in parts for output in part.outputs if output.png):
            path = source / "extra" / _figure_path(picture)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(picture.png)
        is_lesson = master in masters.values()
        text = _render("lesson.md", stem=master.stem, blocks=parts, is_lesson=is_lesson)
        _write(source / "lessons" / master.name, text)
    lessons = [_card(number, master, blocks[master]) for number, master in masters.items()]
    manual = sorted(page.stem for page in DOCS.glob("*.md"))
    manual = [name for name in dict.fromkeys([*_MANUAL_STARTS, *manual]) if name in manual]
    facts = {"lessons": lessons, "homework": homework, "wheel": wheel, "manual": manual}
    facts |= {"datasets": catalogue(), "replies": _replies()}
    for name in ["index.md", "colab.md", "data.md", *["homework.md"] * bool(homework)]:
        _write(source / name, _render(name, **facts))


def _run(masters: list[Path]) -> dict[Path, NotebookNode]:
    # A kernel is worth starting only for several lessons.
    kernels = min(os.cpu_count() or 1, math.ceil(len(masters) / 4))
    shares = [masters[first::kernels] for first in range(kernels)]
    with Progress(console=Console(stderr=True)) as bar, ThreadPoolExecutor() as pool:
        advance = partial(bar.advance, bar.add_task("Running the lessons", total=len(masters)))
        runs = pool.map(partial(run_lessons, on_done=advance), shares)
        return {master: notebook for run in runs for master, notebook in run.items()}


def _card(number: int, master: Path, blocks: list[Block]) -> dict[str, Any]:
    outline = read_outline(master)
    stills = (output for block in blocks for output in block.outputs if output.kind == "explorer")
    title = outline.title.removeprefix(f"{number}. ")
    card = {"number": number, "stem": master.stem, "title": title, "opening": outline.opening}
    return card | {"picture": next(stills, None)}


def _replies() -> list[tuple[float, bool, str]]:
    """What the tutor says to some answers to the front page's question, from lesson 2."""
    question: Any = load_key(key_path(LESSONS / "source/02_two_by_two_table.md")).questions()
    question = question["obesity_or"]
    right = (1253 / 1803) / (899 / 1892)
    wrong = [1 / right, (1253 / 3056) / (899 / 2791), 1253 / 1803]
    replies = [(answer, False, question.judge(answer).message) for answer in wrong]
    return sorted([*replies, (right, True, question.working)])


def _figure_path(picture: Output) -> str:
    return f"figures/{hashlib.sha256(picture.png).hexdigest()[:16]}.png"


def _render(template: str, **facts: object) -> str:
    environment = Environment(
        loader=PackageLoader("oddslab.authoring.site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["figure_path"] = _figure_path
    # Inside a block of HTML, a blank line would hand the rest back to Markdown.
    environment.filters["one_line"] = lambda text: Markup(" ").join(text.split())
    return environment.get_template(template).render(**facts)


def _write(path: Path, text: str) -> None:
    """Write a page, whose links to notebooks become links to their pages."""

    def to_page(link: re.Match[str]) -> str:
        notebook, section = link[1] or "", link[2] or ""
        if notebook.endswith("00_start_here"):
            return "](/index.md)"
        slug = re.sub(r"[^#\w-]", "", unquote(section)).lower()
        return f"]({notebook and notebook + '.md'}{slug})"

    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_NOTEBOOK_LINK.sub(to_page, text), encoding="utf-8")
