"""Which row of the roster each sender is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from oddslab.grading.lms.layouts import Layout, Upload
from oddslab.grading.lms.roster import Entry, Roster
from oddslab.grading.lms.text import words


def known_ids(ids: Iterable[str]) -> frozenset[str]:
    """Ids in lower case, and each e-mail address without its domain too."""
    folded = {value.strip().casefold() for value in ids}
    return frozenset(folded | {value.partition("@")[0] for value in folded}) - {""}


def match_roster(senders: list[Upload], layout: Layout, roster: Roster) -> dict[str, int]:
    """Each sender's position in `roster.entries`. A sender who could be two people is left out."""
    rows: dict[str, int] = {}
    if layout is roster.layout and layout in (Layout.CANVAS, Layout.MOODLE):
        # The LMS's own number settles it: a namesake in another row is someone else.
        numbers = {entry.sender: row for row, entry in enumerate(roster.entries)}
        rows = {u.sender: numbers[u.sender] for u in senders if u.sender in numbers}
        # Only work that was added to the download by hand is left to match in other ways.
        senders = [upload for upload in senders if upload.late is None and not upload.feedback_name]

    for of_upload, of_entry, is_guess in _RULES:
        index: defaultdict[str, set[int]] = defaultdict(set)
        for row, entry in enumerate(roster.entries):
            for value in of_entry(entry):
                index[value].add(row)
        found = {}
        for upload in senders:
            hits = {row for value in of_upload(upload) if value for row in index.get(value, ())}
            if len(hits) == 1 and upload.sender not in rows:
                found[upload.sender] = hits.pop()
        claims = Counter([*found.values(), *rows.values()])
        rows |= {sender: row for sender, row in found.items() if not is_guess or claims[row] == 1}
    return rows


def _own_ids(upload: Upload) -> set[str]:
    is_lms_number = upload.name or upload.serial
    return {upload.login.casefold(), "" if is_lms_number else upload.sender.casefold()}


def _entry_ids(entry: Entry) -> set[str]:
    return {value.casefold() for value in (*entry.ids, entry.sender)}


def _loosely(ids: Iterable[str]) -> set[str]:
    """Also as a spreadsheet leaves them, with no leading zeros."""
    return {value.lstrip("0") if value.isdigit() else value for value in known_ids(ids)}


def _own_name(upload: Upload) -> set[str]:
    return {"".join(words(upload.name or upload.sender))}


def _entry_names(entry: Entry) -> set[str]:
    """Run together as Canvas writes them, starting from each word: "Okafor, Ada" is Ada Okafor."""
    parts = words(entry.name)
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def _pieces(upload: Upload) -> set[str]:
    """What a name such as hw1_aokafor or "Ada Okafor hw1" holds. An LMS's names are not split."""
    if upload.name or upload.time or upload.late is not None:
        return set()
    parts = words(upload.sender)
    runs = {"".join(parts[i : i + size]) for size in (2, 3, 4) for i in range(len(parts))}
    pieces = runs | set(re.split(r"[\s_()-]+", upload.sender.casefold()))
    return {piece for piece in pieces if len(piece) > 3}


# In order of trust. A guess is dropped when someone else has a claim to the same row.
_RULES: list[tuple[Callable[[Upload], set[str]], Callable[[Entry], set[str]], bool]] = [
    (_own_ids, _entry_ids, False),
    (lambda upload: _loosely(_own_ids(upload)), lambda entry: _loosely(entry.ids), True),
    (_own_name, _entry_names, True),
    # After the name, since one student's Canvas number may be another's number in the registry.
    (lambda upload: {upload.sender.casefold()}, _entry_ids, True),
    (_pieces, lambda entry: _loosely(entry.ids) | _entry_ids(entry) | _entry_names(entry), True),
]
