"""Blackboard: "Assignment File Download", and the Grade Center's download and upload."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from oddslab.grading.intake.files import File, Unreadable
from oddslab.grading.intake.lms import Lms, Submission, Upload
from oddslab.grading.intake.text import decode, letters

# Odds ratios 1_aokafor_attempt_2026-03-02-21-41-07_hw1.ipynb. The stem is TITLE_LOGIN.
_FILE = re.compile(
    r"(?P<stem>[^/]+?_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<filename>.*)",
)
# A calculated column's points are "up to" some number, so it doesn't match.
_ASSIGNMENT = re.compile(
    r"(?P<title>.*?) ?\[Total Pts: (?P<points>\d(?:[\d.,'\s]*\d)?).*\|\s*\d+", re.IGNORECASE
)
_RECEIPT = "receipt.txt"
_TYPED_IN = re.compile(r"Submission Field:\s*+(?!There is no student|Comments:|Files:|\Z)")


class Blackboard(Lms):
    name = "Blackboard"
    sender_is_login = True
    before_marks = ("Last Name", "First Name", "Username", "Student ID")
    marks_heading = _ASSIGNMENT

    def uploads(self, files: list[File], logins: Collection[str]) -> list[Upload]:
        uploads = super().uploads(files, logins)
        stems = {work.sender for _, work in uploads}
        found = _split(stems, uploads, logins) if stems else {}
        for stem in stems - found.keys():  # The download has more than one title.
            found |= _split({stem}, uploads, logins)
        named = []
        for file, work in uploads:
            login, doubt = found[work.sender]
            work = replace(work, sender=login, login=login, doubt=doubt)
            if work.filename == _RECEIPT and _TYPED_IN.search(_text(file)):
                work = replace(work, filename="Submission Field.txt")
            named.append(Upload(file, work))
        return named

    def read_name(self, path: str, logins: Collection[str]) -> Submission | None:
        """What a name says, with the whole stem as its sender: only `uploads` can split that."""
        if "_attempt_" not in path or not (match := _FILE.fullmatch(path)):
            return None
        try:
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            return None
        filename = _RECEIPT if match["filename"] == ".txt" else match["filename"].lstrip("_")
        return Submission(lms=self.name, sender=match["stem"], filename=filename, time=time)

    def exported(self, header: list[str]) -> bool:
        headings = set(map(letters, header))
        return "username" in headings and any("totalpts" in heading for heading in headings)

    def points(self, text: str) -> float:
        """The points possible. Blackboard ends no decimal with a zero, so 1.000 is a thousand."""
        return super().points(re.sub(r"\.(?=\d\d0$)", "", text))


def _split(
    stems: set[str], uploads: list[Upload], logins: Collection[str]
) -> dict[str, tuple[str, str]]:
    """Each stem's login and any doubt of it, if the stems share a title.

    Both the title and a login may hold underscores. The cut is the one that gives the logins in
    the receipts, or else the most of the class's `logins`.
    """
    sample = min(stems)
    cuts = [found.end() for found in re.finditer(r"(?<=.)_(?=.)", sample)]
    cuts = [cut for cut in cuts if all(stem.startswith(sample[:cut]) for stem in stems)]
    if not cuts:
        return {}
    stated = _logins_in_receipts(uploads, stems) if len(cuts) > 1 else set()
    evidence = {
        cut: [sum(stem[cut:].casefold() in known for stem in stems) for known in (stated, logins)]
        for cut in cuts
    }
    # With one stem to go by, a number such as the 1 of HW_1 is the likeliest end of a title.
    numbered = [cut for cut in cuts if sample[cut - 2].isdigit() and len(stems) == 1]
    cut = max(cuts, key=evidence.__getitem__)
    if not any(evidence[cut]):
        cut = (numbered or cuts)[-1]
    if len(stems) > 1 or evidence[cut][0] or cut in (cuts[0], *numbered):
        return {stem: (stem[cut:], "") for stem in stems}
    longer = sample[cuts[cuts.index(cut) - 1] :]
    doubt = f"The file's name could make this the work of “{sample[cut:]}” or of “{longer}”."
    return {sample: (sample[cut:], doubt)}


def _logins_in_receipts(uploads: list[Upload], stems: set[str]) -> set[str]:
    """The login on each receipt's first line, such as "Name: Ada Okafor (aokafor)"."""
    receipts = (f for f, work in uploads if work.sender in stems and work.filename == _RECEIPT)
    lines = (re.match(r".*\((\S+)\)", _text(receipt)[:300]) for receipt in receipts)
    return {found[1].casefold() for found in lines if found}


def _text(receipt: File) -> str:
    with suppress(Unreadable):
        return decode(receipt.read())[0]
    return ""
