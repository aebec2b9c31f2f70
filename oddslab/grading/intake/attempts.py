"""Among the files that a student handed in together, the notebook, or why there is none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from oddslab.grading.files import sha256, write_whole
from oddslab.grading.intake.files import MB, File, Unreadable, files_in_zip
from oddslab.grading.intake.lms import PLAIN, Submission, Upload
from oddslab.grading.intake.notebooks import read_notebook
from oddslab.grading.intake.recognition import Handout, recognise
from oddslab.grading.intake.text import quoted, safe_name

MAX_STUDENT_FILES = 1_000
MAX_STUDENT_BYTES = 600 * MB
MAX_ZIP_DEPTH = 3

_EXPORTS = (".pdf", ".html", ".htm", ".py", ".docx", ".zip", ".rar", ".7z", ".gz", ".tar")
# Files that may hold a written answer. A text file or a plot is seldom one, unless it says so.
_DOCUMENT = re.compile(
    r"(\.(pdf|docx?|odt|rtf|pages|jpe?g|heic)|text\.html|submission field\.txt"
    r"|(answer|essay|q(uestion)?[ _-]?\d)[^/]*\.(txt|md|png))$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Candidate:
    """A notebook that is this homework."""

    work: Submission
    filename: str
    copy: str  # its name among the student's originals
    digest: str
    answered: frozenset[str]
    typed_id: str
    cells: int  # a hash of their text: copies that differ only in outputs are one attempt

    @property
    def rank(self) -> tuple[object, ...]:
        copy_numbers = [int(number) for number in re.findall(r"\d{1,9}", self.filename)]
        return len(self.answered), self.work.serial, copy_numbers, self.filename


@dataclass(frozen=True)
class _Reject:
    """A file that is not this homework, and a sentence that says why."""

    cause: str
    may_be_the_work: bool = True
    damaged: bool = False  # it is called a notebook, but it can't be opened
    document: str = ""  # its name, if a written answer could be in it


class _TooMuch(Exception):
    """One student's files are past the limits."""


def submission_from(
    student: str, uploads: list[Upload], homework: str, handouts: dict[str, Handout], kept: Path
) -> Submission:
    """What these files amount to. A copy of each goes in the student's folder in `kept`."""
    search = _Search(homework, handouts, kept / student)
    try:
        found = [
            item for file, work in uploads for item in search.examine(work, file, work.filename)
        ]
        best, problem, notes = _choose(found, homework)
    except _TooMuch:
        best, notes, found = None, [], []
        problem = (
            f"The submission holds more than {MAX_STUDENT_FILES:,} files or "
            f"{MAX_STUDENT_BYTES // MB} MB, which is the limit. Only the notebook is needed."
        )
    # The newest of an LMS's own files says more about the sender than one added by hand.
    newest = max((work for _, work in uploads), key=lambda work: (work.serial, work.lms != PLAIN))
    work = best.work if best and best.work.lms == newest.lms else newest
    if best:
        work = replace(work, filename=best.filename, answered=bool(best.answered))
        work = replace(work, path=f"{student}/{best.copy}", digest=best.digest)
        doubt = " ".join(filter(None, [work.doubt, _doubt(best, found)]))
        work = replace(work, doubt=doubt, typed_id=best.typed_id, answer_count=len(best.answered))
    work = replace(work, documents=_documents(work.filename if best else "", found))
    name = work.name or ("" if student == work.sender else work.sender)
    return replace(
        work, student=student, name=name, serial=newest.serial, problem=problem, notes=tuple(notes)
    )


@dataclass
class _Search:
    """A look through one student's files, which keeps a copy of each in `originals`."""

    homework: str
    handouts: dict[str, Handout]
    originals: Path
    files: int = 0
    size: int = 0

    def examine(
        self, work: Submission, file: File, filename: str, depth: int = 0
    ) -> Iterator[_Candidate | _Reject]:
        """What a file is, or each file in it if it is a zip. `depth` counts the zips around it."""
        if file.is_clutter:
            return
        self.files += 1
        self.size += file.cost
        if self.files > MAX_STUDENT_FILES or self.size > MAX_STUDENT_BYTES:
            raise _TooMuch
        try:
            data = file.read()
            kept = self._keep(data, filename) if depth == 0 else None
            if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                if depth == MAX_ZIP_DEPTH:
                    raise Unreadable(f"is a zip inside {depth} others, which is too deep")
                for inner in files_in_zip(data):
                    yield from self.examine(work, inner, f"{filename}/{inner.path}", depth + 1)
                return
            notebook = read_notebook(data, filename)
        except Unreadable as error:
            damaged = ".ipynb" in PurePosixPath(filename).name.lower()
            is_export = filename.lower().endswith(_EXPORTS)
            document = filename if file.size and _DOCUMENT.search(filename[-200:]) else ""
            yield _Reject(f"“{filename}” {error}.", damaged or is_export, damaged, document)
            return
        homework = recognise(notebook, self.handouts, self.homework)
        if homework == self.homework:
            answered = self.handouts[homework].answered(notebook)
            cells = hash(tuple(cell.source.strip() for cell in notebook.cells))
            copy, digest = kept or self._keep(data, filename)
            yield _Candidate(work, filename, copy, digest, answered, notebook.typed_id, cells)
        else:
            other = f"{homework}," if homework else "a notebook, but"
            yield _Reject(f"“{filename}” is {other} not {self.homework}.")

    def _keep(self, data: bytes, filename: str) -> tuple[str, str]:
        """Save a copy, named by its content so that it overwrites none. Returns name and digest."""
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
        return path.name, digest


def _choose(
    found: list[_Candidate | _Reject], homework: str
) -> tuple[_Candidate | None, str, list[str]]:
    """The notebook to grade or else the problem, and notes for the instructor."""
    ranked = sorted((c for c in found if isinstance(c, _Candidate)), key=lambda c: c.rank)[::-1]
    rejects = sorted((r for r in found if isinstance(r, _Reject)), key=lambda r: not r.damaged)
    suspects = [reject for reject in rejects if reject.may_be_the_work][:3]
    causes = [reject.cause for reject in suspects or rejects[:3]]
    if not ranked:
        return None, " ".join(causes) or "No notebook was handed in.", []
    best = ranked[0]
    if not best.answered:
        blank = f"“{best.filename}” is the {homework} handout with no answer filled in."
        # The work may be in a suspect, and then a zero would be false.
        return (None, " ".join([*causes, blank]), []) if suspects else (best, "", [blank])
    notes = [f"{r.cause} “{best.filename}” was graded." for r in suspects if r.damaged]
    if rivals := [rival for rival in ranked if rival.answered and rival.cells != best.cells]:
        notes.append(
            f"More than one attempt was handed in. “{best.filename}” was graded because "
            f"{_why(best, rivals[0])}. Not graded: {quoted([rival.filename for rival in rivals])}."
        )
    return best, "", notes


def _doubt(best: _Candidate, found: list[_Candidate | _Reject]) -> str:
    """Why a person should look at the notebooks that were not chosen, if they should."""
    for rival in (each for each in found if isinstance(each, _Candidate) and each.answered):
        if rival.typed_id and best.typed_id and rival.typed_id != best.typed_id:
            return (
                f"“{best.filename}” was graded, but “{rival.filename}” has another student id. If "
                "they are two students' work, put each in a folder of its own."
            )
        if extra := sorted(rival.answered - best.answered):
            return (
                f"“{best.filename}” was graded, but only “{rival.filename}” answers "
                f"{', '.join(extra)}."
            )
    return ""


def _documents(notebook: str, found: list[_Candidate | _Reject]) -> tuple[str, ...]:
    """The documents that were handed in, other than any PDF that is named after the notebook."""
    names = (each.document for each in found if isinstance(each, _Reject) and each.document)
    export = rf"(?:^|/){re.escape(PurePosixPath(notebook).stem)}(\.ipynb.*| - \w+)?\.pdf$"
    return tuple(name for name in names if not re.search(export, name))


def _why(best: _Candidate, runner_up: _Candidate) -> str:
    if (most := len(best.answered)) != len(runner_up.answered):
        return f"it answers the most questions ({most} against {len(runner_up.answered)})"
    if best.work.serial != runner_up.work.serial:
        return "it answers as many questions and was uploaded last"
    return "it answers as many questions and its name comes last, by number and then by letter"
