"""Gradescope: "Export Submissions", whose folders are named in a YAML file beside them."""

import io
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

import yaml
from dateutil import parser as dates

from oddslab.grading.intake.files import File, Unreadable
from oddslab.grading.intake.lms import Lms, Upload
from oddslab.grading.intake.text import IntakeError

METADATA = "submission_metadata.yml"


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
        """`depth` counts the folders in each file's path that Gradescope added."""
        return [
            Upload(
                file,
                Gradescope.name,
                sender=self.sender,
                filename="/".join(file.parts[depth:]) or self.folder,
                name=self.name,
                login=self.sid,
                time=time,
            )
            for file in files or [File((self.folder, ".empty"), 0, bytes)]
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
            for folder, who, time in _submitters(metadata)
            for upload in Submitter(
                who.get(":email", ""), who.get(":sid", ""), who.get(":name", ""), folder
            ).uploads(folders[folder], time, depth=1)
        ]


def _submitters(metadata: File) -> list[tuple[str, dict[str, str], datetime | None]]:
    """The folder, the details and the time of each student's active submission."""
    times: dict[str, datetime] = {}
    people: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    try:
        for path, value in _scalars(metadata.read()):
            match path:
                case [folder, ":submitters", member, key]:
                    people[folder, member][key] = value.strip()
                case [folder, ":created_at"] if value:
                    time = dates.parse(value)
                    times[folder] = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
        if not people:
            raise ValueError("It has no submitters.")
    except (Unreadable, yaml.YAMLError, ValueError, OverflowError) as error:
        cause = error if isinstance(error, Unreadable) else "is damaged, or names no student"
        raise IntakeError(
            f"{METADATA} {cause}, so whose work is whose can't be told. Export the submissions "
            "from Gradescope again."
        ) from error
    return [(folder, who, times.get(folder)) for (folder, _), who in people.items()]


def _scalars(data: bytes) -> Iterator[tuple[list[str], str]]:
    """Each value as written, after the keys and positions that lead to it.

    The file has the results of every attempt, and loading it whole takes dozens of times its size.
    """
    path: list[str] = []
    items: list[int | None] = []  # for each open list, how long it is so far; None for a mapping
    anchors: dict[str | None, str] = {}
    for event in yaml.parse(io.BytesIO(data), getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        value = ""
        if isinstance(event, yaml.ScalarEvent):
            value = anchors[event.anchor] = event.value
        elif isinstance(event, yaml.AliasEvent):
            value = anchors.get(event.anchor, "")
        if isinstance(event, yaml.CollectionEndEvent):
            items.pop()
            del path[max(len(items) - 1, 0) :]
        elif isinstance(event, yaml.NodeEvent):
            if items and items[-1] is not None:
                path.append(str(items[-1]))
                items[-1] += 1
            if isinstance(event, yaml.CollectionStartEvent):
                items.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
            elif len(path) < len(items):
                path.append(value)
            elif path:
                yield path, value
                path.pop()
