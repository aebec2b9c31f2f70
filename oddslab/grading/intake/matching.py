"""Which row of the roster each student is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from oddslab.grading.intake.lms import PLAIN, Roster, Row, Submission
from oddslab.grading.intake.systems import SYSTEMS
from oddslab.grading.intake.text import known_ids, letters, names_agree, words


@dataclass(frozen=True)
class Matches:
    """Each `Submission.student`'s row, and any doubt. Work sent by two routes may share a row."""

    rows: dict[str, int]  # a position in `Roster.rows`; absent if there is none, or could be two
    doubts: dict[str, str]  # why the roster says that a person should look before the mark counts


def match_roster(submissions: Iterable[Submission], roster: Roster) -> Matches:
    """Match by the LMS's own number if the roster shares it, and otherwise by id or name."""
    lms = SYSTEMS[roster.lms]
    # An LMS says more about a student than a folder of the same name does.
    students = {s.student: s for s in sorted(submissions, key=lambda s: s.lms != PLAIN)}
    numbers = {row.sender: position for position, row in enumerate(roster.rows)}
    rows: dict[str, int] = {}
    doubts: dict[str, str] = {}
    unnumbered = []
    for student, work in students.items():
        if lms.has_own_numbers and work.lms == roster.lms:  # so a namesake is someone else
            row, doubts[student] = lms.confirm(work, numbers.get(work.sender), roster)
            if row is not None:
                rows[student] = row
        else:
            unnumbered.append(work)
    for rule in _RULES:
        rows |= rule.apply([work for work in unnumbered if work.student not in rows], roster, rows)
    for student, row in rows.items():
        doubts[student] = f"{doubts.get(student, '')} {roster.rows[row].doubt}".strip()
    return Matches(rows, {student: doubt for student, doubt in doubts.items() if doubt})


@dataclass(frozen=True)
class _Rule:
    """A student matches the one row that has a value in common with them."""

    of_work: Callable[[Submission], Iterable[str]]
    of_row: Callable[[Row], Iterable[str]]
    is_guess: bool = True  # which gives way to another name, or anyone else's claim to the row

    def apply(
        self, works: list[Submission], roster: Roster, done: dict[str, int]
    ) -> dict[str, int]:
        """The row of each student who matches one. `done` are the matches by earlier rules."""
        index: defaultdict[str, set[int]] = defaultdict(set)
        for position, row in enumerate(roster.rows if works else ()):
            for value in self.of_row(row):
                index[value].add(position)
        found = {}
        for work in works:
            hits = {position for value in self.of_work(work) if value for position in index[value]}
            if len(hits) == 1:
                name = roster.rows[only := hits.pop()].name
                if not self.is_guess or work.lms == PLAIN or names_agree(work.name, name):
                    found[work.student] = only
        claims = Counter(row for _, row in {(_person(s), r) for s, r in (found | done).items()})
        return {s: row for s, row in found.items() if not self.is_guess or claims[row] == 1}


def _person(student: str) -> str:
    """Brightspace's id for a student ends with the number of the folder that they handed in to."""
    return re.sub(r"^(\d+)-\d+$", r"\1", student)


def _own_ids(work: Submission) -> set[str]:
    sender = work.sender if SYSTEMS[work.lms].sender_is_login else ""
    return {work.login.casefold(), sender.casefold()}


def _row_ids(row: Row) -> set[str]:
    return {value.casefold() for value in (*row.ids, row.sender)}


def _loosely(ids: Iterable[str]) -> set[str]:
    """Ids as a spreadsheet leaves them, with no leading zeros, and addresses without a domain."""
    return {value.lstrip("0") if value.isdigit() else value for value in known_ids(ids)}


def _row_names(row: Row) -> set[str]:
    """The name run together, starting from each word: "Okafor, Ada" is Ada Okafor."""
    parts = words(row.name)
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def _pieces(work: Submission) -> set[str]:
    """What a name such as hw1_aokafor or "Ada Okafor hw1" holds. An LMS's names are not split."""
    if work.lms != PLAIN:
        return set()
    parts = words(work.sender)
    runs = {"".join(parts[i : i + size]) for size in (2, 3, 4) for i in range(len(parts))}
    pieces = runs | set(re.split(r"[\s_()-]+", work.sender.casefold()))
    return {piece for piece in pieces if len(piece) > 3}


# In order of trust.
_RULES = (
    _Rule(_own_ids, _row_ids, is_guess=False),
    _Rule(lambda work: _loosely(_own_ids(work)), lambda row: _loosely(row.ids)),
    _Rule(lambda work: {letters(work.name or work.sender)}, _row_names),
    # After the name, since one student's Canvas number may be another's number in the registry.
    _Rule(lambda work: {work.sender.casefold()}, _row_ids),
    _Rule(_pieces, lambda row: _loosely(row.ids) | _row_ids(row) | _row_names(row)),
    # Anyone can type any id, so it only chooses among the rows that the LMS's name for them fits.
    _Rule(lambda work: {work.typed_id if work.name and work.lms != PLAIN else ""}, _row_ids),
)
