"""No LMS: a folder for each student, as nbgrader has, or loose notebooks named after them."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath

from oddslab.grading.intake.files import File, Unreadable, is_clutter
from oddslab.grading.intake.lms import PLAIN, Lms, Submission, Upload
from oddslab.grading.intake.notebooks import read_notebook
from oddslab.grading.intake.text import read_utc

TIME, RECEIPT = "timestamp.txt", "submission_secret.txt"  # as `nbgrader collect` calls them

_LOOSE_WORK = (".ipynb", ".zip", ".pdf", ".html", ".py", ".json", ".ipynb.txt")
_MOST_LOOSE_ATTEMPTS = 3  # a lone folder with more notebooks than this holds a class


class Plain(Lms):
    name = PLAIN
    sender_is_login = True

    def read_name(self, path: str, logins: Collection[str]) -> Submission | None:
        owner, _, filename = path.partition("/")
        if is_clutter(owner):
            return None
        if filename:
            return Submission(sender=owner, login=owner, filename=filename)
        if owner.lower().endswith(_LOOSE_WORK) and owner != "index.html":
            stem = re.sub(r"(\.ipynb)*\.\w+$", "", owner, flags=re.IGNORECASE)
            return Submission(sender=stem, filename=owner)
        return None


def with_sender(file: File, work: Submission, homework: str) -> Submission:
    """A loose notebook that still has the handout's name goes by the id that is typed in it too."""
    as_saved = rf"(?i)(copy.of.)?{re.escape(homework)}( ?\(\d+\)|-copy\d*)*"
    if work.lms == PLAIN and not work.login and re.fullmatch(as_saved, work.sender):
        with suppress(Unreadable):
            if typed := read_notebook(file.read()).typed_id:
                # Not by that alone, or a borrowed id would displace its owner's work.
                return replace(work, sender=f"{homework}-{typed}")
    return work


def notebooks_and_zips(files: list[File]) -> list[Upload]:
    """The files that must be work, even among an LMS's: one that came by e-mail, say."""
    work = [file for file in files if file.path.lower().endswith((".ipynb", ".zip"))]
    return Plain().uploads(work, ())


def shared_folders(files: list[File]) -> int:
    """How many levels of folder hold all these files."""
    levels = zip(*(file.parts[:-1] for file in files), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def unwrapped(files: list[File], depth: int) -> list[File]:
    """The files, named without their outermost `depth` folders."""
    return [replace(file, parts=file.parts[depth:] or file.parts[-1:]) for file in files]


def wrapping_depth(files: list[File], download: str) -> int:
    """How many folders wrap the class. One student's own folder must not be taken for one."""
    files = [file for file in files if len(file.parts) > 1 or notebooks_and_zips([file])]
    if not (shared := shared_folders(files)):
        return 0
    works = [work for _, work in notebooks_and_zips(unwrapped(files, shared))]
    folders, senders = {work.login for work in works} - {""}, {work.sender for work in works}
    if len(folders) > 1 or len(senders) > _MOST_LOOSE_ATTEMPTS:
        return shared
    outermost = files[0].parts[0]
    return int(outermost == PurePosixPath(download).stem or "submi" in outermost.lower())


def with_receipts(uploads: list[Upload], homework: str) -> list[Upload]:
    """The uploads with the time and secret that `nbgrader collect` left in STUDENT/HOMEWORK/."""
    times: dict[str, datetime] = {}
    secrets: dict[str, str] = {}
    for file, work in uploads:
        name = work.filename.removeprefix(f"{homework}/")
        with suppress(Unreadable, ValueError, OverflowError):
            if name == TIME:
                times[work.sender] = read_utc(file.read()[:100].decode())
            elif name == RECEIPT:
                secrets[work.sender] = file.read()[:200].decode().strip()
    return [
        Upload(file, replace(w, time=times.get(w.sender), receipt=secrets.get(w.sender, "")))
        for file, w in uploads
    ]
