"""The record of all that was handed in for a homework, and the choice of each student's work.

records/NAME/submissions.jsonl is only ever added to, by `oddslab grade` and by nbgrader's own
commands alike. submitted/ and results/ are made from it.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from oddslab.grading.course import Course
from oddslab.grading.files import damaged, sha256, write_whole
from oddslab.grading.intake import PLAIN, Roster, Submission, read_roster

COLLECTED = "submitted"  # The source of work that was found in nbgrader's own folder.


class Arrival(Struct, frozen=True, tag="submission"):
    """A submission, and where it came from. Those that were taken in together share a batch.

    `listed` is when their work was last changed, according to the roster of that day.
    """

    submission: Submission
    source: str
    batch: int = 0
    listed: datetime | None = None


class RosterGiven(Struct, frozen=True, tag="roster"):
    """Where a roster was, and where its copy is. Both are relative to the course, if inside it.

    `modified` is when the file was saved, which a course that is restored would not show.
    """

    path: str
    copy: str
    column: str | None = None
    modified: float = 0


class Replaced(Struct, frozen=True, tag="replace"):
    """The submissions above this line no longer count."""


Line = Arrival | RosterGiven | Replaced

_read_copy = lru_cache(maxsize=8)(read_roster)  # A copy is named by its content, so never changes.


def current_work(arrivals: Sequence[Arrival]) -> Arrival:
    """Which of one student's arrivals, given in the order of the record, is to be marked."""
    return not_superseded(arrivals)[-1]


def not_superseded(arrivals: Sequence[Arrival]) -> list[Arrival]:
    """Those that no other outranks. Only work that is dated by the same means can be compared."""
    standing = _uncorrected(arrivals)
    return [a for a in standing if not any(_outranks(b.submission, a.submission) for b in standing)]


def first_time(work: Submission, arrivals: Sequence[Arrival]) -> datetime | None:
    """When this file was first handed in, since to send it again makes it no later."""
    same = (a.submission for a in _uncorrected(arrivals) if a.submission.digest == work.digest)
    return min((each.time for each in same if each.time and each.digest), default=work.time)


def _uncorrected(arrivals: Sequence[Arrival]) -> list[Arrival]:
    works = [arrival.submission for arrival in arrivals]
    return [
        arrival
        for place, arrival in enumerate(arrivals)
        if not any(_corrects(later, works[place]) for later in works[place + 1 :])
    ]


def is_later(work: Submission, other: Submission) -> bool:
    """Whether `work` is known to have been handed in after `other`."""
    return _are_comparable(work, other) and _date(work) > _date(other)


def _outranks(work: Submission, other: Submission) -> bool:
    """Answers come first, then a file that may hold some, then a blank; and the latest of each."""
    ranks = [(each.answered, bool(each.problem), _date(each)) for each in (work, other)]
    return _are_comparable(work, other) and ranks[0] > ranks[1]


def _date(work: Submission) -> float:
    return work.time.timestamp() if work.time else work.serial


def _are_comparable(work: Submission, other: Submission) -> bool:
    return bool(work.time) == bool(other.time) and bool(_date(work) and _date(other))


def _corrects(later: Submission, work: Submission) -> bool:
    """Whether this is the same hand-in, with its timestamp.txt edited by the instructor."""
    is_same = (later.digest, later.receipt) == (work.digest, work.receipt)
    return is_same and later.lms == work.lms == PLAIN and bool(later.digest and later.time)


def is_copy(work: Submission, earlier: Submission) -> bool:
    """Whether `work` is the same file, and doesn't say that it was handed in at another time."""
    is_same = (work.digest or work.problem) == (earlier.digest or earlier.problem)
    is_only_a_digest = bool(earlier.digest) and not earlier.path  # as format 1 kept replaced work
    return is_same and (is_only_a_digest or _date(work) in (0, _date(earlier)))


def is_news(new: Arrival, earlier: Sequence[Arrival]) -> bool:
    """Whether an arrival adds anything, so that reading a download again changes nothing."""
    work = new.submission
    copies = [arrival for arrival in earlier if is_copy(work, arrival.submission)]
    if not copies:
        return True
    if current_work([*earlier, new]) is not new:
        return False
    current = current_work(earlier)
    if current in copies:  # An LMS may say more of it, such as that it is no longer late.
        return work.lms != PLAIN and work != replace(current.submission, path=work.path)
    # Earlier work is current again only if someone has put it back, or there is no other.
    if work.digest and not current.submission.digest:
        return True
    if new.source == COLLECTED:
        return not work.receipt  # `nbgrader collect --update` brings back what the exchange has.
    same_source = [arrival for arrival in earlier if arrival.source == new.source]
    return bool(same_source) and current_work(same_source) not in copies


class Record:
    """One homework's record. What is added counts at once, and is stored by `save`."""

    def __init__(self, course: Course, homework: str) -> None:
        self._course, self._homework = course, homework
        self._path = course.records(homework) / "submissions.jsonl"
        self._saved = self._path.read_bytes() if self._path.exists() else b""
        self._unsaved: list[Line] = []
        self._length = 0
        self.arrivals: defaultdict[str, list[Arrival]] = defaultdict(list)
        self.last_roster: RosterGiven | None = None
        try:
            for line in msgspec.json.Decoder(Line).decode_lines(self._saved):
                self._apply(line)
        except msgspec.DecodeError as error:
            raise damaged(self._path, error) from error

    def current(self) -> dict[str, Submission]:
        return {student: current_work(own).submission for student, own in self.arrivals.items()}

    def add(self, submissions: Iterable[Submission], source: str) -> None:
        """Add those of one source's submissions that are news."""
        batch, roster = self._length, self.roster()
        listed = {row.sender: row.submitted_at for row in (roster.rows if roster else ())}
        for submission in submissions:
            work = replace(submission, time=with_zone(submission.time))
            arrival = Arrival(work, source, batch, listed.get(work.sender))
            earlier = self.arrivals.get(submission.student, ())
            if not is_news(arrival, earlier):
                continue
            # To hear more about the same work doesn't make it any newer.
            if earlier and is_copy(work, (last := current_work(earlier)).submission):
                arrival = Arrival(work, source, last.batch, last.listed)
            self._append(arrival)

    def start_afresh(self) -> None:
        """Leave out everything so far."""
        self._append(Replaced())

    def give_roster(self, path: Path, column: str | None = None) -> None:
        """Use this roster and column from now on, and keep a copy for when it has gone."""
        content = path.read_bytes()
        copy = self._path.with_name("rosters") / sha256(content)[:12] / _as_text(path.name)
        if not copy.exists():
            write_whole(copy, content)
        last, kept = self.last_roster or RosterGiven("", ""), self.relative(copy)
        modified = last.modified if kept == last.copy else path.stat().st_mtime
        given = RosterGiven(self.relative(path), kept, column or last.column, modified)
        if given != last:
            self._append(given)

    def roster(self) -> Roster | None:
        given = self.last_roster
        return _read_copy(self._course.root / given.copy) if given else None

    def relative(self, path: Path) -> str:
        """A path as it is recorded, so that the course's folder can be moved."""
        path, root = path.resolve(), self._course.root.resolve()
        return _as_text((path.relative_to(root) if path.is_relative_to(root) else path).as_posix())

    def save(self) -> None:
        if self._unsaved:
            self._saved += msgspec.json.Encoder().encode_lines(self._unsaved)
            write_whole(self._path, self._saved)
            self._unsaved = []

    def _append(self, line: Line) -> None:
        self._unsaved.append(line)
        self._apply(line)

    def _apply(self, line: Line) -> None:
        self._length += 1
        if isinstance(line, Arrival):
            self.arrivals[line.submission.student].append(line)
        elif isinstance(line, RosterGiven):
            self.last_roster = line
        else:
            self.arrivals.clear()


def _as_text(name: str) -> str:
    """A file's name without any bytes that are not UTF-8, which JSON can't hold."""
    return os.fsencode(name).decode(errors="replace")


def with_zone(time: datetime | None) -> datetime | None:
    """An LMS's time has no zone, and is taken to be in this computer's."""
    return time.astimezone() if time and not time.tzinfo else time
