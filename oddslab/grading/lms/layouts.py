"""Whose each file is, from the way that each LMS names the files in its download."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from itertools import takewhile
from pathlib import PurePosixPath

from oddslab.grading.lms.files import File


class Layout(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    PLAIN = "plain"


@dataclass(frozen=True)
class Upload:
    """A file, and what its path says about who sent it."""

    file: File
    sender: str  # the same for all of one student's files
    filename: str  # the student's own name for it
    name: str = ""
    login: str = ""
    late: bool | None = None
    time: datetime | None = None
    serial: int = 0  # rises with each upload
    feedback_name: str = ""


_CANVAS = re.compile(
    r"(?P<prefix>(?:(?P<anonymous_late>LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^\sA-Z]*?)_(?P<late>LATE_)?(?P<user>\d+))"
    r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$)))(?P<filename>.+)"
)
_DATE = re.compile(r"(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(?!\d)")
_MOODLE = re.compile(
    r"(?:(?P<login>[^/]+)_)??(?P<name>[^_/]*)_(?P<participant>\d*)"
    r"_assignsubmission_(?:file|onlinetext)_?/?(?P<filename>.*)"
)
_BLACKBOARD = re.compile(
    r"(?P<title_and_login>[^/]+_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<filename>.*)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<numbers>\d+-\d+) ?- (?P<name>[^/]+?) ?- "
    r"(?P<time>(?:(?! - )[^/])*?\d{4}[ -][^/]*?)(?:/| - )(?P<filename>.+)"
)
_BRIGHTSPACE_TIME = re.compile(
    r"(?:(?P<day_first>\d\d?) )?(?P<month>[a-z]{3})[a-z]*\.?(?: (?P<day>\d\d?))?,? (?P<year>\d{4})"
    r"\s(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?:\s?(?P<half>[ap])m)?",
    re.IGNORECASE,
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MOST_LOOSE_ATTEMPTS = 3  # a lone folder with more notebooks than this holds a class
_LOOSE_WORK = (".ipynb", ".zip", ".pdf", ".html", ".py", ".json", ".ipynb.txt")


def sort_out(files: list[File], download: str) -> tuple[Layout, list[Upload], list[File]]:
    """The layout of the download of this name, its students' files, and those that are nobody's."""
    visible = [file for file in files if not file.is_clutter]
    wrappers = _shared_folders([file for file in visible if _added_by_hand(file, 0)] or visible)
    for depth in range(wrappers + 1):
        for layout, parse in _PARSERS.items():
            parsed = [(file, parse(file, "/".join(file.parts[depth:]))) for file in visible]
            uploads = [upload for _, upload in parsed if upload]
            others = [file for file, upload in parsed if not upload]
            added = [upload for file in others if (upload := _added_by_hand(file, depth))]
            if uploads and len(_senders(uploads)) >= len(_senders(added)):
                if layout is Layout.BLACKBOARD:
                    uploads = _without_title(uploads)
                taken = {upload.file.parts for upload in added}
                return layout, uploads + added, [f for f in others if f.parts not in taken]

    depth = _plain_depth(visible, download)
    parsed = [(file, _plain(file, depth)) for file in files]
    strays = [file for file, upload in parsed if not upload and not file.is_clutter]
    return Layout.PLAIN, [upload for _, upload in parsed if upload], strays


def _canvas(file: File, path: str) -> Upload | None:
    match = _CANVAS.fullmatch(path)
    if not match or "/" in match["prefix"]:
        return None
    if _DATE.match(path, match.start("user")):  # as in ada_2026_03_02.ipynb
        return None
    stem = PurePosixPath(match["filename"].split("/")[0]).stem
    return Upload(
        file,
        sender=match["user"] or match["anonymous"],
        filename=match["filename"],
        name=match["name"] or "",
        late=bool(match["late"] or match["anonymous_late"]),
        serial=int(match["attachment"] or 0),
        # Canvas ignores feedback whose last piece starts with "link".
        feedback_name=match["prefix"] + re.sub(r"(^|_)link", r"\1-link", stem)
        if match["attachment"]
        else "",
    )


def _moodle(file: File, path: str) -> Upload | None:
    if "_assignsubmission_" not in path or not (match := _MOODLE.fullmatch(path)):
        return None
    name, participant = match["name"], match["participant"]
    return Upload(
        file,
        sender=moodle_sender(participant) if participant else name,
        filename=match["filename"],
        name="" if name == "Participant" else name,  # blind marking
        login=match["login"] or "",
        feedback_name=f"{name.lstrip('.~')}_{participant}_assignsubmission_file_feedback",
    )


def moodle_sender(participant: str) -> str:
    return f"participant-{participant}"


def _blackboard(file: File, path: str) -> Upload | None:
    if "_attempt_" not in path or not (match := _BLACKBOARD.fullmatch(path)):
        return None
    try:
        time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
    filename = "receipt.txt" if match["filename"] == ".txt" else match["filename"].lstrip("_")
    # The title is split from the login by `_without_title`, which sees the whole class.
    return Upload(file, sender=match["title_and_login"], filename=filename, time=time)


def _without_title(uploads: list[Upload]) -> list[Upload]:
    """Blackboard's "title_login" cut to the login. Either may hold underscores of its own."""
    senders = _senders(uploads)
    titles = {sender.rpartition("_")[0] for sender in senders}
    shared = [title for title in titles if all(s.startswith(f"{title}_") for s in senders)]
    logins = {s: s[len(shared[0]) + 1 :] if shared else s.rpartition("_")[2] for s in senders}
    return [replace(u, sender=logins[u.sender], login=logins[u.sender]) for u in uploads]


def _brightspace(file: File, path: str) -> Upload | None:
    if not (match := _BRIGHTSPACE.fullmatch(path)):
        return None
    login, _, name = match["name"].rpartition(" - ")
    return Upload(
        file,
        sender=match["numbers"],
        filename=match["filename"],
        name=name,
        login=login,
        time=_brightspace_time(match["time"]),
    )


def _brightspace_time(text: str) -> datetime | None:
    # By hand, since strptime reads "120 AM" as midnight and wants the machine's own language.
    if not (match := _BRIGHTSPACE_TIME.match(text)):
        return None
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    try:
        month = _MONTHS.index(match["month"].lower()) + 1
        day = int(match["day"] or match["day_first"] or 0)
        return datetime(int(match["year"]), month, day, hour, int(match["minute"]))
    except ValueError:
        return None


_PARSERS: dict[Layout, Callable[[File, str], Upload | None]] = {
    Layout.MOODLE: _moodle,
    Layout.BLACKBOARD: _blackboard,
    Layout.BRIGHTSPACE: _brightspace,
    Layout.CANVAS: _canvas,
}


def _plain(file: File, depth: int) -> Upload | None:
    """A file in a student's folder, or a loose file named after its student."""
    if len(file.parts) <= depth:
        return None
    owner, *rest = file.parts[depth:]
    if File(file.parts[: depth + 1], 0, bytes).is_clutter:
        return None
    if rest:
        return Upload(file, sender=owner, filename="/".join(rest), login=owner)
    if owner.lower().endswith(_LOOSE_WORK) and owner != "index.html":
        stem = re.sub(r"(\.ipynb)*\.\w+$", "", owner, flags=re.IGNORECASE)
        return Upload(file, sender=stem, filename=owner)
    return None


def _added_by_hand(file: File, depth: int) -> Upload | None:
    """Work that came by e-mail, say, and was put among an LMS's files."""
    return _plain(file, depth) if file.parts[-1].lower().endswith((".ipynb", ".zip")) else None


def _senders(uploads: list[Upload]) -> set[str]:
    return {upload.sender for upload in uploads}


def _shared_folders(files: list[File]) -> int:
    """How many levels of folder hold all these files."""
    levels = zip(*(file.parts[:-1] for file in files), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _plain_depth(files: list[File], download: str) -> int:
    """How many folders wrap the class. One student's own folder must not be taken for one."""
    files = [file for file in files if len(file.parts) > 1 or _added_by_hand(file, 0)]
    if not (shared := _shared_folders(files)):
        return 0
    work = [upload for file in files if (upload := _added_by_hand(file, shared))]
    in_folders = [upload for upload in work if upload.login]
    if len(_senders(in_folders)) > 1 or len(_senders(work)) > _MOST_LOOSE_ATTEMPTS:
        return shared
    outermost = files[0].parts[0]
    return int(outermost == PurePosixPath(download).stem or "submi" in outermost.lower())
