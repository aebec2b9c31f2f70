"""Build a homework from its master and key, prove it, and have nbgrader make the handout."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, NbGraderException
from rich.console import Console
from rich.progress import track

from oddslab.authoring.audit import audit
from oddslab.authoring.handouts import build_homework
from oddslab.authoring.merge import ConflictError, merge
from oddslab.authoring.own_data import tidy_files
from oddslab.authoring.proof import prove, trial_ids
from oddslab.grading.course import Course, CourseError
from oddslab.grading.files import digest, read_json, write_json, write_whole
from oddslab.grading.store.editions import load_editions
from oddslab.grading.store.gradebook import open_book
from oddslab.tutor.keys import Key, load_key
from oddslab.tutor.samples import homework_seed


@dataclass(frozen=True)
class Draft:
    """A homework as it would be released, in a scratch copy of source/NAME/.

    `built` is what the master gives, and `source` has the instructor's notebook edits too.
    """

    key: Key
    seed: str
    built: NotebookNode
    source: NotebookNode
    path: Path
    data: dict[str, bytes]


def release(course: Course, homework: str, *, proved: bool = True) -> None:
    """Nothing in the course changes unless the homework passes."""
    with course.locked(), draft(course, homework) as new:
        if proved:
            prove(course, homework, new.source, new.path, new.seed)
        target, records = course.source(homework), course.records(homework)
        for name, content in new.data.items():
            write_whole(target.parent / name, content)
        for name, stamp in read_json(records / "data.json", dict, {}).items():
            stale = target.parent / name
            if name not in new.data and stale.exists() and digest(stale.read_bytes()) == stamp:
                stale.unlink()
        write_json(records / "data.json", {name: digest(data) for name, data in new.data.items()})
        if not target.exists() or _read(target).cells != new.source.cells:
            write_whole(target, new.path.read_bytes())
        write_whole(course.last_built(homework), nbformat.writes(new.built).encode())
        write_whole(course.last_master(homework), course.master(homework).read_bytes())
        earlier = load_editions(course, homework)[-1:]
        _generate_assignment(course, homework)
        # What went out last time, and is no longer needed. The instructor's own files stay.
        for name, content in earlier[0].contents().items() if earlier else ():
            stale = course.handout(homework).parent / name
            is_unchanged = stale.exists() and stale.read_bytes() == content
            if is_unchanged and not (target.parent / name).exists():
                stale.unlink()


def check_samples(course: Course, homework: str, count: int) -> list[str]:
    """What goes wrong on that many students' samples."""
    with draft(course, homework) as new:
        ids = track(trial_ids(count), f"Trying {homework}", console=Console(stderr=True))
        return audit(new.source, new.key, new.seed, ids, new.path.parent)


@contextmanager
def draft(course: Course, homework: str) -> Iterator[Draft]:
    course.require(homework)
    key, source = load_key(course.key(homework)), course.source(homework)
    ours = read_json(course.records(homework) / "data.json", dict, {})
    data = tidy_files(key, course.root / "data", source.parent, ours)
    # A change to the data changes every sample, so it has to show in the handout.
    seed = homework_seed(course.salt, homework + (digest(data) if data else ""))
    with tempfile.TemporaryDirectory(prefix="oddslab-draft-") as scratch:
        path = Path(scratch, homework, source.name)
        if source.parent.exists():
            shutil.copytree(source.parent, path.parent)
        for name, content in data.items():
            write_whole(path.parent / name, content)
        path.parent.mkdir(exist_ok=True)
        built = build_homework(course.master(homework), key, seed, path.parent, course.site.address)
        merged = _with_source_edits(course, homework, built)
        write_whole(path, nbformat.writes(merged).encode() + b"\n")
        yield Draft(key, seed, built, merged, path, data)


def _with_source_edits(course: Course, homework: str, built: NotebookNode) -> NotebookNode:
    source, last_built = course.source(homework), course.last_built(homework)
    if not source.exists():
        return built
    edited = _read(source)
    base = _read(last_built) if last_built.exists() else built
    try:
        cells = merge(base.cells, built.cells, edited.cells)
    except ConflictError as conflict:
        raise CourseError(
            f"The cell that starts “{conflict}” was changed both in {source} and through the "
            "master or key. Make the two agree, or move the source notebook out of its folder to "
            "start again from the master. Nothing was changed."
        ) from None
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    return nbformat.from_dict(built | {"cells": numbered})


def _read(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from error


def _generate_assignment(course: Course, homework: str) -> None:
    config = course.nbgrader_config
    if "SaveHandout" not in str(config.GenerateAssignment.get("preprocessors")):
        raise CourseError(
            f"The nbgrader_config.py in {course.root} is not oddslab's. Rename it, run "
            "`oddslab init .`, and copy your own settings to the end of the new one."
        )
    directory = course.directory()
    # With the notebook named, nbgrader replaces it alone, and not its whole folder.
    directory.assignment_id = directory.notebook_id = homework
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    with open_book(course, homework):  # Makes the gradebook, if this is the first homework.
        try:
            GenerateAssignment(directory, config=config, force=True, log=log).start()
        except NbGraderException as error:
            raise CourseError(f"nbgrader could not make the handout. {error}") from error
