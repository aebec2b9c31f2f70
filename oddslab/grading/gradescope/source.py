"""What the autograder is given of a course: one homework, laid out as in the course's folder."""

import shutil
from dataclasses import asdict
from pathlib import Path

from msgspec import Struct

from oddslab.grading.course import Course, Marking
from oddslab.grading.files import read_json, write_json, write_whole
from oddslab.grading.intake import Notebook
from oddslab.grading.judging.grader import Grader
from oddslab.grading.runner import CONTAINER_LIMITS, Limits
from oddslab.grading.store.editions import load_editions

_SETTINGS = "settings.json"


class Settings(Struct, frozen=True):
    """`solved` holds the worked solutions, on which the set-up tries the autograder."""

    homework: str
    limits: Limits
    marking: Marking
    instant_feedback: bool
    solved: Notebook


def within_container(limits: Limits) -> Limits:
    """A course's limits, lowered to those that end a run before the container's own do."""
    most = asdict(CONTAINER_LIMITS)
    return Limits(**{name: min(value, most[name]) for name, value in asdict(limits).items()})


def write_source(folder: Path, course: Course, settings: Settings) -> None:
    """Copy the key and every handout. Each handout has its own seed, so the salt stays behind."""
    homework = settings.homework
    for path in (course.key(homework), course.handout(homework)):
        write_whole(folder / path.relative_to(course.root), path.read_bytes())
    editions = course.records(homework) / "editions"
    shutil.copytree(editions, folder / editions.relative_to(course.root))
    write_json(folder / _SETTINGS, settings)


def read_source(folder: Path) -> tuple[Grader, Settings]:
    settings = read_json(folder / _SETTINGS, Settings)
    course = Course(folder, salt="", limits=settings.limits, marking=settings.marking)
    return Grader(course, settings.homework, load_editions(course, settings.homework)), settings
