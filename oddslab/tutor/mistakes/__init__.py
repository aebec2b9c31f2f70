"""The catalogue of mistakes. Each numbered file holds those that one lesson teaches about."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Mistake:
    """`did` completes "It looks as if you …". `section` is the heading to reread in `lesson`."""

    id: str
    did: str
    nudge: str
    lesson: int | None = None
    section: str = ""

    @property
    def message(self) -> str:
        # A match suggests a cause and doesn't prove it.
        return f"It looks as if you {self.did}. {self.nudge}"


# An id from the catalogue, or (what they did, nudge) for a mistake that only one question provokes.
MistakeName = str | tuple[str, str]


@cache
def catalogue() -> dict[str, Mistake]:
    return {
        id_: Mistake(id_, lesson=int(path.name[:2]) if path.name[0].isdigit() else None, **entry)
        for path in sorted(Path(__file__).parent.glob("*.toml"))
        for id_, entry in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def find_mistake(name: MistakeName) -> Mistake:
    if isinstance(name, tuple):
        did, nudge = name
        return Mistake(did, did, nudge)
    if name not in catalogue():
        raise ValueError(
            f"No mistake is called {name!r}. Use an id from the catalogue, "
            'or describe your own as a pair: ("what they did", "a nudge").'
        )
    return catalogue()[name]
