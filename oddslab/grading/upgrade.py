"""Bring a course folder from format 1 to format 2.

Each step writes new files from old ones, or can be done twice. course.toml is changed last, so an
upgrade that is interrupted starts again.
"""

import json
import re
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec
import nbformat

from oddslab.grading.course import FORMAT, NBGRADER_CONFIG, SETTINGS, Course, read_settings
from oddslab.grading.files import digest, remove, sha256, write_whole
from oddslab.grading.intake import PLAIN, RECEIPT, TIME, IntakeError, Submission, read_roster
from oddslab.grading.judging.answers import as_slip
from oddslab.grading.reports.changes import write_reported
from oddslab.grading.reports.marker_view import NO_PLAIN_FEEDBACK
from oddslab.grading.reports.tally import Tally
from oddslab.grading.store.decisions import GivenLateness, read_decisions, write_decisions
from oddslab.grading.store.editions import load_editions
from oddslab.grading.store.gradebook import Entry, open_book
from oddslab.grading.store.gradings import Answer, Grading, write_grading
from oddslab.grading.store.submissions import COLLECTED, Record, with_zone
from oddslab.grading.store.submitted import read_submitted, students_in_submitted
from oddslab.tutor.handout import CONFIG_GUARD, STUDENT_ID, grade_id
from oddslab.tutor.masters import END
from oddslab.tutor.mistakes import Mistake

Json = dict[str, Any]

_OLD_FILES = ("arrivals.json", "class.json", "students", ".last-run.json")
_OLD_ROOT = "c.CourseDirectory.root = str(Path(__file__).resolve().parent)"
_NEW_ROOT = """from oddslab.grading.course import point_nbgrader_at

point_nbgrader_at(c, Path(__file__).resolve().parent)"""
_EXPORT = 'c.ExportApp.plugin_class = "oddslab.grading.plugins.ExportMarks"'


def upgrade(course: Course) -> None:
    with course.locked():
        if read_settings(course.root)[0] == FORMAT:  # Another run got here first.
            return
        print(f"Bringing {course.root} up to format {FORMAT}. This happens once.", file=sys.stderr)
        _update_configuration(course)
        homeworks = [path.parent.name for path in course.root.glob("records/*/editions")]
        for homework in homeworks:
            if homework in course.homeworks and load_editions(course, homework):
                _upgrade_homework(course, homework)
        for homework in course.homeworks:
            # Both, or the next release would take the new line for the instructor's own edit.
            _add_guard(course.source(homework))
            _add_guard(course.last_built(homework))
        settings = (course.root / SETTINGS).read_bytes()
        settings = re.sub(rb"(format\s*=\s*)1\b", rb"\g<1>%d" % FORMAT, settings, count=1)
        write_whole(course.root / SETTINGS, settings)
        for records in map(course.records, homeworks):
            for name in _OLD_FILES:
                if (records / name).exists():
                    (records / "format-1").mkdir(exist_ok=True)
                    (records / name).rename(records / "format-1" / name)


def _update_configuration(course: Course) -> None:
    # Format 1 cut the gradebook's address at a "?" in the course's path.
    stray, gradebook = Path(str(course.root).partition("?")[0]), course.root / "gradebook.db"
    if stray.is_file() and not gradebook.exists():
        shutil.copyfile(stray, gradebook.with_suffix(".part"))
        gradebook.with_suffix(".part").replace(gradebook)
    path = course.root / NBGRADER_CONFIG
    if path.exists():
        text = path.read_bytes().replace(_OLD_ROOT.encode(), _NEW_ROOT.encode())
        if b"ExportApp.plugin_class" not in text:
            text += f"\n{_EXPORT}\n".encode()
        write_whole(path, text)


def _add_guard(path: Path) -> None:
    """Give a source notebook the line that stops nbgrader when it lacks our configuration."""
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (FileNotFoundError, ValueError, nbformat.ValidationError):
        return  # nbgrader can make no handout from it either.
    for cell in notebook.cells:
        if grade_id(cell) == STUDENT_ID and CONFIG_GUARD not in cell.source:
            cell.source = cell.source.replace(END, f"{CONFIG_GUARD}\n{END}", 1)
            write_whole(path, nbformat.writes(notebook).encode() + b"\n")


def _upgrade_homework(course: Course, homework: str) -> None:
    master, built = course.master(homework), course.last_built(homework)
    is_edited = built.exists() and master.stat().st_mtime > built.stat().st_mtime
    if not course.last_master(homework).exists():  # A later step changes the date of `built`.
        write_whole(course.last_master(homework), b"" if is_edited else master.read_bytes())
    graded = _write_record(course, homework)
    for path in course.records(homework).glob("students/[!.]*.json"):
        grading = _grading(_read(path), graded.get(path.stem, ""))
        write_grading(course, homework, path.stem, grading)
    for path in course.root.glob(f"autograded/*/{homework}/{homework}.ipynb"):
        notebook, guard = _read(path), NO_PLAIN_FEEDBACK | {"id": "no-plain-feedback"}
        if guard not in notebook["cells"]:
            write_whole(
                path, json.dumps(notebook | {"cells": [guard, *notebook["cells"]]}).encode()
            )
    with open_book(course, homework) as book:
        book.stop_plain_autograde()
        if graded:
            _keep_decisions(course, Tally.read(course, homework, book))
            write_reported(course, homework, Tally.read(course, homework, book).results.values())


def _write_record(course: Course, homework: str) -> dict[str, str]:
    """Record all the work, and return the digest of what each student was last graded on."""
    remove(course.records(homework) / "submissions.jsonl")
    record, saved = Record(course, homework), _read(course.records(homework) / "arrivals.json")
    graded = {}
    arrivals = sorted(saved.get("students", {}).items(), key=lambda pair: pair[1]["arrival"])
    batches: dict[tuple[int, str], list[Submission]] = {}
    for student, arrival in arrivals:
        work = _submission(course, homework, student, arrival, saved["layout"])
        # Format 1 kept only the digests of replaced work, which must not come back.
        earlier = [Submission(student, digest=old) for old in arrival["replaced"] if " " not in old]
        record.add(earlier, "format 1")
        batches.setdefault((arrival["arrival"], arrival["download"]), []).append(work)
        graded[student] = work.digest
    for (_, download), works in batches.items():
        record.add(works, download)
    if roster := saved.get("roster"):
        try:
            read_roster(course.root / roster)
            record.give_roster(course.root / roster)
        except IntakeError as error:
            print(f"{error} Give {homework} its --roster when you next grade it.", file=sys.stderr)

    # nbgrader's own commands graded what was in submitted/, and left no other trace of it.
    folders, current = students_in_submitted(course, homework), record.current()
    collected = {}
    with suppress(IntakeError):  # If the handout has gone, the next grading takes these in.
        collected = read_submitted(course, homework, folders, current)
    for student, work in collected.items():
        stamps = [
            path(homework, student).with_name(TIME)
            for path in (course.submitted, course.autograded)
        ]
        if work.digest != graded.get(student) or work.receipt:
            record.add([work], COLLECTED)
            is_graded = len({path.read_bytes() if path.exists() else None for path in stamps}) == 1
            is_known = graded.get(student, work.digest) == work.digest
            # `nbgrader autograde` may have begun on new work, and copied its time already.
            is_finished = course.autograded(homework, student).exists()
            graded[student] = work.digest if is_graded and is_known and is_finished else ""
        elif not current[student].time:
            remove(stamps[0])  # It came from the roster, which still gives it.
    record.save()
    return graded


def _submission(course: Course, homework: str, student: str, saved: Json, lms: str) -> Submission:
    upload = saved["upload"]
    is_from_lms = upload["feedback_name"] or upload["time"] or upload["late"] is not None
    time = upload["time"] or saved["time"]
    path = course.root / (saved["path"] or "")
    receipt = course.submitted(homework, student).with_name(RECEIPT)
    work = Submission(
        student,
        lms=lms if is_from_lms or upload["name"] else PLAIN,
        time=with_zone(datetime.fromisoformat(time)) if time else None,
        digest=saved["digest"],
        answered=bool(saved["digest"]) and not any("no answer filled" in n for n in saved["notes"]),
        problem=saved["problem"],
        notes=tuple(saved["notes"]),
        **{name: upload[name] for name in ("sender", "name", "login", "filename")},
        **{name: upload[name] for name in ("feedback_name", "late", "serial")},
    )
    if not work.digest:
        return work
    collected = course.submitted(homework, student)
    is_collected = collected.exists() and sha256(collected.read_bytes()) == work.digest
    secret = receipt.read_text(encoding="utf-8") if is_collected and receipt.exists() else ""
    return replace(work, path=f"{path.parent.name}/{path.name}", receipt=secret)


def _grading(saved: Json, work: str) -> Grading:
    answers = {}
    for name, answer in saved["answers"].items():
        verdict = answer["verdict"] or {"outcome": "", "message": "", "mistake": None}
        slips = (as_slip(Mistake(**verdict["mistake"])),) if verdict["mistake"] else ()
        answers[name] = Answer(
            answer["text"],
            answer["credit"],
            answer["digest"] if answer["verdict"] else digest(answer["text"], None),
            verdict["outcome"],
            verdict["message"],
            slips,
            slips[0].reading if slips else "",
        )
    kept = {
        name: saved[name] for name in ("typed_id", "doubts", "notes", "student_notes", "outdated")
    }
    kept["work"] = work if saved["fingerprint"] else ""
    return msgspec.structs.replace(msgspec.convert(kept, Grading), answers=answers)


def _keep_decisions(course: Course, tally: Tally) -> None:
    """Tie each acceptance to the work that was accepted, and let each penalty stand as it was."""
    decisions = read_decisions(course, tally.homework)
    known = _read(course.records(tally.homework) / "class.json")
    for student in (student for student in tally.students if student.id in tally.graded):
        grading, accepted = tally.graded[student.id], decisions.accepted.get(student.id)
        if accepted and accepted.id == grading.typed_id:
            decisions.accepted[student.id] = msgspec.structs.replace(accepted, work=grading.work)
        # Where the LMS was vague, format 1 took the least lateness, and Canvas's as one day.
        told, entry = known.get(student.id, {}), tally.entries.get(student.id, Entry())
        if told.get("late") and entry.penalty not in (0, tally.results[student.id].penalty):
            length = timedelta(seconds=told["seconds_late"] or 0) or timedelta(days=1)
            decisions.late[student.id] = GivenLateness(length, grading.work, by="format 1")
    write_decisions(course, tally.homework, decisions)


def _read(path: Path) -> Json:
    """A file of format 1's, with any half characters in students' text replaced."""
    saved = json.loads(path.read_bytes()) if path.exists() else {}
    return json.loads(json.dumps(saved, ensure_ascii=False).encode(errors="replace"))
