"""nbgrader's submitted/ folder, as a view of the record: each student's current work.

Anything else that is found there was put there by `nbgrader collect` or by hand, and is recorded.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from oddslab.grading.course import Course
from oddslab.grading.files import remove, sha256, write_whole
from oddslab.grading.intake import RECEIPT, TIME, Submission, read_collected
from oddslab.grading.store.students import in_utc
from oddslab.grading.store.submissions import is_copy


def students_in_submitted(course: Course, homework: str) -> list[str]:
    folders = course.root.glob(f"submitted/*/{homework}/")
    return sorted(folder.parent.name for folder in folders)


def read_submitted(
    course: Course, homework: str, students: Iterable[str], current: Mapping[str, Submission]
) -> dict[str, Submission]:
    """What these students' folders hold, where that is not just the view of their current work."""
    changed = []
    for student in students:
        folder, work = course.submitted(homework, student).parent, current.get(student)
        # An empty folder is a view that was cleared, or cut short.
        if not work or (any(folder.glob("[!.]*")) and not _is_view(course, homework, work)):
            changed.append(student)
    return read_collected(course, homework, changed) if changed else {}


def update_submitted(
    course: Course, homework: str, student: str, work: Submission | None, found: Submission | None
) -> None:
    """Make a student's folder show `work`. `found` is what `read_submitted` gave for it."""
    if work and (is_copy(found, work) if found else _is_view(course, homework, work)):
        return
    target = course.submitted(homework, student)
    content = work and kept_file(course, homework, work)
    kept = course.originals(homework) / student
    for path in _files(target.parent):
        stamp = sha256(before := path.read_bytes())[:12]
        if path.name not in (TIME, RECEIPT) and not any(kept.glob(f"*.{stamp}*")):
            write_whole(kept / f"{path.stem}.{stamp}{path.suffix}", before)
    remove(target.parent)
    if work and content:
        for name, text in _receipts(work).items():
            write_whole(target.with_name(name), text)
        write_whole(target, content)


def kept_file(course: Course, homework: str, work: Submission) -> bytes | None:
    """The file as it was handed in, from any copy that nobody has opened and saved since."""
    if not work.digest:
        return None
    first = course.originals(homework) / work.path
    others = first.parent.glob(f"*.{work.digest[:12]}*")
    for paths in ([first], others, _files(course.submitted(homework, work.student).parent)):
        for path in paths:
            if path.is_file() and sha256(content := path.read_bytes()) == work.digest:
                return content
    return None


def pass_on_receipts(course: Course, homework: str, work: Submission) -> None:
    """Copy to autograded/ the files by which nbgrader tells new work, and addresses feedback."""
    wanted = _receipts(work)
    for name in (TIME, RECEIPT):
        path = course.autograded(homework, work.student).with_name(name)
        if name not in wanted:
            remove(path)
        elif not path.exists() or path.read_bytes() != wanted[name]:
            write_whole(path, wanted[name])


def _receipts(work: Submission) -> dict[str, bytes]:
    texts = {TIME: work.time and f"{in_utc(work.time)} UTC", RECEIPT: work.receipt}
    return {name: text.encode() for name, text in texts.items() if text}


def _is_view(course: Course, homework: str, work: Submission) -> bool:
    target = course.submitted(homework, work.student)
    wanted = {target.with_name(name): sha256(text) for name, text in _receipts(work).items()}
    wanted, paths = wanted | {target: work.digest}, _files(target.parent)
    return set(paths) == wanted.keys() and all(sha256(p.read_bytes()) == wanted[p] for p in paths)


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]
