"""Gradescope: "Export Submissions", whose folders are named in a YAML file beside them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import msgspec
import yaml

from oddslab.grading.intake.files import File, Unreadable, no_file
from oddslab.grading.intake.lms import Lms, Submission, Upload
from oddslab.grading.intake.text import IntakeError, read_utc

METADATA = "submission_metadata.yml"
_DETAILS = (":email", ":sid", ":name")
_BULKY = (":results", ":history")
_DAMAGE = (
    yaml.YAMLError,
    msgspec.DecodeError,
    ValueError,
    TypeError,
    OverflowError,
    RecursionError,
)


@dataclass(frozen=True)
class Submitter:
    """A student as Gradescope gives them, in its export and to an autograder alike."""

    email: str
    sid: str
    name: str
    folder: str

    @property
    def sender(self) -> str:
        # A folder's number changes with each attempt, and a student's id is optional.
        return (self.email or self.sid or self.folder).lower()

    def uploads(
        self, files: list[File], time: datetime | None = None, depth: int = 0
    ) -> list[Upload]:
        """These files as theirs. `depth` counts the folders in each path that Gradescope added."""
        work = Submission(
            lms=Gradescope.name, sender=self.sender, name=self.name, login=self.sid, time=time
        )
        return [
            Upload(file, replace(work, filename="/".join(file.parts[depth:]) or self.folder))
            for file in files or [no_file(self.folder)]
        ]


class Gradescope(Lms):
    name = "Gradescope"
    sender_is_login = True

    def uploads(self, files: list[File], logins: Collection[str]) -> list[Upload]:
        """Each member of a group is given its files, as Gradescope gives each the mark."""
        metadata = next((file for file in files if file.path == METADATA), None)
        if metadata is None:
            return []
        folders = defaultdict(list)
        for file in files:
            folders[file.parts[0]].append(file)
        return [
            upload
            for who, time in _read_metadata(metadata)
            for upload in who.uploads(folders[who.folder], time, depth=1)
        ]


def _read_metadata(metadata: File) -> list[tuple[Submitter, datetime | None]]:
    """Each student, and the time of their active submission."""
    found = []
    try:
        events = yaml.parse(metadata.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        export = msgspec.convert(next(_values(events, {}), {}), dict[str, dict[str, Any]])
        for folder, entry in export.items():
            time = read_utc(str(created)) if (created := entry.get(":created_at")) else None
            for who in msgspec.convert(entry.get(":submitters") or [], list[dict[str, Any]]):
                email, sid, name = (str(who.get(key, "")).strip() for key in _DETAILS)
                found.append((Submitter(email, sid, name, folder), time))
        if not found:
            raise ValueError("It has no submitters.")
    except (Unreadable, *_DAMAGE) as error:
        cause = error if isinstance(error, Unreadable) else "is damaged, or names no student"
        raise IntakeError(
            f"{METADATA} {cause}, so whose work is whose can't be told. Export the submissions "
            "from Gradescope again."
        ) from error
    return found


def _values(events: Iterator[yaml.Event], anchors: dict[str | None, str]) -> Iterator[Any]:
    """Each value up to the end of a list or mapping, as it is written, less any `_BULKY` parts.

    Those are the results of every attempt, and loading them all takes dozens of times their size.
    """
    for event in events:
        match event:
            case yaml.ScalarEvent():
                anchors[event.anchor] = event.value
                yield event.value
            case yaml.AliasEvent():
                yield anchors.get(event.anchor, "")
            case yaml.SequenceStartEvent():
                yield list(_values(events, anchors))
            case yaml.MappingStartEvent():
                inside = _values(events, anchors)  # a key, its value, the next key, and so on
                pairs = zip(inside, inside, strict=True)
                yield {key: value for key, value in pairs if key not in _BULKY}
            case yaml.CollectionEndEvent():
                return
