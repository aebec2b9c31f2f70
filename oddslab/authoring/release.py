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
from oddslab.grading.leaks import require_no_leak_beside
from oddslab.grading.store.editions import load_editions
from oddslab.grading.store.gradebook import open_book
from oddslab.tutor.keys import Key, load_key
from oddslab.tutor.samples import homework_seed

_DATA_DIGESTS = "data.json"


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
    """Write a homework's source notebook and handout. Nothing changes unless it passes."""
    with course.locked(), draft(course, homework) as new:
        require_no_leak_beside(course.handout(homework))
        if proved:
            prove(course, homework, new.source, new.path, new.seed)
        source, handout = course.source(homework), course.handout(homework)
        _write_data(course, homework, new.data)
        if not source.exists() or _read(source).cells != new.source.cells:
            write_whole(source, new.path.read_bytes())
        write_whole(course.last_built(homework), nbformat.writes(new.built).encode())
        write_whole(course.last_master(homework), course.master(homework).read_bytes())
        editions = load_editions(course, homework)
        went_out = editions[-1].contents() if editions else {}
        _generate_assignment(course, homework)
        for name, content in went_out.items():
            if not (source.parent / name).exists():
                _remove_unless_edited(handout.parent / name, digest(content))


def _write_data(course: Course, homework: str, data: dict[str, bytes]) -> None:
    """Put the data files beside the source notebook, in place of the last release's."""
    folder, listing = course.source(homework).parent, course.records(homework) / _DATA_DIGESTS
    for name, content in data.items():
        write_whole(folder / name, content)
    for name, written in read_json(listing, dict, {}).items():
        if name not in data:
            _remove_unless_edited(folder / name, written)
    write_json(listing, {name: digest(content) for name, content in data.items()})


def _remove_unless_edited(path: Path, written_digest: str) -> None:
    if path.exists() and digest(path.read_bytes()) == written_digest:
        path.unlink()


def check_samples(course: Course, homework: str, count: int) -> list[str]:
    """What goes wrong on that many students' samples."""
    with draft(course, homework) as new:
        ids = track(trial_ids(count), f"Trying {homework}", console=Console(stderr=True))
        return audit(new.source, new.key, new.seed, ids, new.path.parent)


@contextmanager
def draft(course: Course, homework: str) -> Iterator[Draft]:
    """Build a homework without changing the course. Its files last until the block ends."""
    course.require(homework)
    key, source = load_key(course.key(homework)), course.source(homework)
    ours = read_json(course.records(homework) / _DATA_DIGESTS, dict, {})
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
