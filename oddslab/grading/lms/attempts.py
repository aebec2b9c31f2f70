"""Among one student's files, the notebook to grade, or the reason that there is none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from oddslab.grading.course import sha256, write_whole
from oddslab.grading.lms.files import MAX_FILES, MB, File, Unreadable, files_in_zip
from oddslab.grading.lms.handouts import Handout, recognise
from oddslab.grading.lms.layouts import Upload
from oddslab.grading.lms.notebooks import parse_notebook
from oddslab.grading.lms.text import quoted, safe_name

MAX_STUDENT_FILES = 1_000
MAX_STUDENT_BYTES = 600 * MB
MAX_ZIP_DEPTH = 3

_EXPORTS = (".pdf", ".html", ".htm", ".py", ".docx", ".zip", ".rar", ".7z", ".gz", ".tar")


@dataclass(frozen=True)
class Attempt:
    """A notebook that is this homework."""

    upload: Upload
    filename: str
    path: Path  # of the kept copy
    digest: str
    answered: int
    cells: int  # a hash of their text: copies that differ only in outputs are one attempt


@dataclass(frozen=True)
class Reject:
    """A file that is not this homework, and why."""

    filename: str
    cause: str
    damaged: bool = False  # it may be a notebook, but it can't be opened
    may_be_the_work: bool = False

    def __str__(self) -> str:
        return f"“{self.filename}” {self.cause}."


@dataclass(frozen=True)
class Choice:
    attempt: Attempt | None
    problem: str = ""
    notes: tuple[str, ...] = ()


class _TooMuch(Exception):
    pass


@dataclass
class Search:
    """A look through one student's files, which keeps a copy of each in `originals`."""

    homework: str
    handouts: dict[str, Handout]
    originals: Path
    _files: int = field(default=0, init=False)
    _bytes: int = field(default=0, init=False)

    def choose(self, uploads: list[Upload]) -> Choice:
        try:
            found = [
                item
                for upload in uploads
                for item in self._examine(upload, upload.file, upload.filename, depth=0)
            ]
        except _TooMuch:
            return Choice(
                None,
                f"The submission holds more than {MAX_STUDENT_FILES:,} files or "
                f"{MAX_STUDENT_BYTES // MB} MB, which is the limit. Only the notebook is needed.",
            )
        attempts = [item for item in found if isinstance(item, Attempt)]
        rejects = [item for item in found if isinstance(item, Reject)]
        return _choose(sorted(attempts, key=_rank, reverse=True), rejects, self.homework)

    def _examine(
        self, upload: Upload, file: File, filename: str, depth: int
    ) -> Iterator[Attempt | Reject]:
        if file.is_clutter:
            return
        self._files += 1
        self._bytes += file.cost
        if self._files > MAX_STUDENT_FILES or self._bytes > MAX_STUDENT_BYTES:
            raise _TooMuch
        try:
            data = file.read()
            kept = self._keep(data, filename) if depth == 0 else None
            if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                if depth == MAX_ZIP_DEPTH:
                    raise Unreadable(f"is a zip inside {depth} others, which is too deep")
                for inner in files_in_zip(data, MAX_FILES):
                    path = "/".join((filename, *inner.parts))
                    yield from self._examine(upload, inner, path, depth + 1)
                return
            notebook = parse_notebook(data, filename)
        except Unreadable as error:
            damaged = ".ipynb" in PurePosixPath(filename).name.lower()
            export = filename.lower().endswith(_EXPORTS)
            yield Reject(filename, str(error), damaged, damaged or export)
            return
        homework = recognise(notebook, self.handouts, self.homework)
        if homework == self.homework:
            answered = self.handouts[homework].answered(notebook)
            cells = hash(tuple(cell["source"].strip() for cell in notebook["cells"]))
            copy, digest = kept or self._keep(data, filename)
            yield Attempt(upload, filename, copy, digest, answered, cells)
        elif homework:
            yield Reject(filename, f"is {homework}, not {self.homework}", may_be_the_work=True)
        else:
            cause = f"is a notebook, but not {self.homework}"
            yield Reject(filename, cause, may_be_the_work=True)

    def _keep(self, data: bytes, filename: str) -> tuple[Path, str]:
        """Named by its content, so that a resubmission never overwrites an earlier file."""
        digest = sha256(data)
        name = PurePosixPath(filename)
        suffix = name.suffix if re.fullmatch(r"\.[A-Za-z0-9]{1,8}", name.suffix) else ""
        stem = safe_name(re.sub(r"[()]", "", name.name.removesuffix(suffix)))
        path = self.originals / f"{stem}.{digest[:12]}{suffix}"
        # A copy that someone has opened and saved since is theirs now, so it is left alone too.
        while path.exists() and path.read_bytes() != data:
            path = path.with_name(f"_{path.name}")
        if not path.exists():
            write_whole(path, data)
        return path, digest


def _rank(attempt: Attempt) -> tuple[object, ...]:
    copy_numbers = [int(number) for number in re.findall(r"\d{1,9}", attempt.filename)]
    return (
        attempt.answered > 0,
        attempt.upload.time or datetime.min,
        attempt.answered,
        attempt.upload.serial,
        copy_numbers,
        attempt.filename,
    )


def _choose(ranked: list[Attempt], rejects: list[Reject], homework: str) -> Choice:
    suspects = [reject for reject in rejects if reject.may_be_the_work]
    suspects.sort(key=lambda reject: not reject.damaged)
    if not ranked:
        causes = " ".join(map(str, (suspects or rejects)[:3]))
        return Choice(None, causes or "No notebook was handed in.")
    best = ranked[0]
    if not best.answered:
        blank = f"“{best.filename}” is the {homework} handout with no answer filled in."
        if suspects:  # the work may be in one of these, so a zero could be false
            return Choice(None, " ".join([*map(str, suspects[:3]), blank]))
        return Choice(best, notes=(blank,))
    notes = [f"{reject} “{best.filename}” was graded." for reject in suspects[:3] if reject.damaged]
    rivals = [attempt for attempt in ranked if attempt.answered and attempt.cells != best.cells]
    if rivals:
        notes.append(
            f"More than one attempt was handed in. {_described(best)} was graded because "
            f"{_why(best, rivals[0])}. Not graded: {quoted([a.filename for a in rivals])}."
        )
    return Choice(best, notes=tuple(notes))


def _described(attempt: Attempt) -> str:
    time = attempt.upload.time
    return f"“{attempt.filename}”" + (f" of {time:%Y-%m-%d %H:%M}" if time else "")


def _why(best: Attempt, runner_up: Attempt) -> str:
    if best.upload.time != runner_up.upload.time:
        return "it was handed in last"
    if best.answered != runner_up.answered:
        return f"it answers the most questions ({best.answered} against {runner_up.answered})"
    if best.upload.serial != runner_up.upload.serial:
        return "it answers as many questions and was uploaded last"
    return "it answers as many questions and its name comes last, by number and then by letter"
