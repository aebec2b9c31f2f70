"""Deal the class out among the markers."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from oddslab.grading.course import Course
from oddslab.grading.files import digest, read_json, write_json


class _Shares(Struct):
    count: int = 1
    of: dict[str, int] = {}


def shuffled(students: Iterable[str], homework: str) -> list[str]:
    """In an order that is the same on every run, and doesn't hint at who is who."""
    return sorted(students, key=lambda student: digest(homework, student))


def deal(
    course: Course, homework: str, students: Iterable[str], count: int | None
) -> dict[int, list[str]]:
    """Each share's students, by its number, or nothing if the marking isn't shared.

    `count` is remembered. Until it changes nobody moves, and a newcomer joins the smallest share.
    """
    path, students = course.records(homework) / "shares.json", shuffled(students, homework)
    shares = read_json(path, _Shares, _Shares())
    if count and count != shares.count:
        write_json(path, shares := _Shares(count))
    if shares.count == 1:
        return {}
    numbers = range(1, shares.count + 1)
    sizes = Counter(shares.of[student] for student in students if student in shares.of)
    for student in students:
        if student not in shares.of:
            shares.of[student] = smallest = min(numbers, key=sizes.__getitem__)
            sizes[smallest] += 1
    write_json(path, shares)
    return {n: [s for s in students if shares.of[s] == n] for n in numbers if sizes[n]}
