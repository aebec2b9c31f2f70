"""A learner's attempts, kept beside their notebooks.

Each kernel appends to a file of its own, so two open notebooks can't overwrite each other, and a
damaged line costs only that line.
"""

import json
import time
import uuid
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from oddslab.tutor.verdicts import Outcome, Verdict

FOLDER = ".oddslab-progress"

# Outcomes of a practice problem, beside a verdict's: the learner asked for this help.
HINT, SOLUTION = "hint", "solution"

# The year 3000, after which Windows can give no date.
_LATEST_TIME = 32e9
_OWN_FILE = f"{uuid.uuid4().hex}.jsonl"


@dataclass(frozen=True)
class Attempt:
    """One answer, or one request for help, as it is stored.

    `question` is None for a practice problem, which has the last three fields in its place.
    `mistake`, `skill` and `problem` are ids, and `answer` is in words.
    """

    time: float
    lesson: int
    question: str | None
    outcome: str
    mistake: str | None
    skill: str | None = None
    problem: str | None = None
    answer: str | None = None


# Progress lasts as long as the kernel even where it can't be saved.
_unsaved: dict[Path, list[Attempt]] = {}


def record(workspace: Path, lesson: int, question: str, verdict: Verdict) -> None:
    """Keep the verdict on a lesson's task."""
    if verdict.outcome in (Outcome.NOT_ATTEMPTED, Outcome.OUR_FAULT):
        return
    mistake = verdict.mistake.id if verdict.mistake else None
    save(workspace, Attempt(time.time(), lesson, question, verdict.outcome, mistake))


def save(workspace: Path, attempt: Attempt) -> None:
    fields = {n: v for n, v in asdict(attempt).items() if v or n in ("question", "mistake")}
    try:
        (workspace / FOLDER).mkdir(exist_ok=True)
        with (workspace / FOLDER / _OWN_FILE).open("a", encoding="utf-8") as file:
            # The line break comes first, so that it also ends a line that was cut short.
            file.write("\n" + json.dumps(fields))
    except OSError:
        _unsaved.setdefault(workspace, []).append(attempt)


def attempts(workspace: Path) -> list[Attempt]:
    """Every attempt that can be read, oldest first."""
    found = list(_unsaved.get(workspace, []))
    with suppress(OSError):
        for path in (workspace / FOLDER).glob("*.jsonl"):
            found += _read(path)
    return sorted(found, key=lambda attempt: attempt.time)


def solved(workspace: Path, lesson: int) -> set[str]:
    """The lesson's questions that have ever been answered rightly."""
    return {
        attempt.question
        for attempt in attempts(workspace)
        if attempt.lesson == lesson and attempt.question and attempt.outcome == Outcome.RIGHT
    }


def missed_first(workspace: Path, lesson: int) -> set[str]:
    """The lesson's questions whose first readable answer was wrong."""
    first: dict[str, str] = {}
    for attempt in attempts(workspace):
        if attempt.lesson == lesson and attempt.question and attempt.outcome != Outcome.WRONG_FORM:
            first.setdefault(attempt.question, attempt.outcome)
    return {name for name, outcome in first.items() if outcome != Outcome.RIGHT}


def _read(path: Path) -> list[Attempt]:
    found = []
    with suppress(OSError):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, TypeError, RecursionError):
                attempt = Attempt(**json.loads(line))
                when, lesson, *texts = vars(attempt).values()
                is_typed = isinstance(lesson, int) and all(isinstance(t, str | None) for t in texts)
                if is_typed and 0 < when < _LATEST_TIME:
                    found.append(attempt)
    return found
