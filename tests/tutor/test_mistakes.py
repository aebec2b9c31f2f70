import re
import tomllib
from pathlib import Path

import pytest

from oddslab.tutor import mistakes
from oddslab.tutor.syllabus import lesson_masters

FILES = sorted(Path(mistakes.__file__).parent.glob("*.toml"))


@pytest.mark.parametrize(
    "path", [p for p in FILES if p.stem != "general"], ids=lambda path: path.stem
)
def test_each_mistake_points_to_a_section_of_its_lesson(path):
    master = lesson_masters()[int(path.name[:2])].read_text(encoding="utf-8")
    headings = re.findall(r"^##+ (.+)$", master, flags=re.MULTILINE)
    entries = tomllib.loads(path.read_text(encoding="utf-8"))
    assert [id_ for id_, entry in entries.items() if entry["section"] not in headings] == []


def test_no_id_or_message_is_used_twice():
    entries = sum(len(tomllib.loads(path.read_text(encoding="utf-8"))) for path in FILES)
    assert len({mistake.message for mistake in mistakes.catalogue().values()}) == entries


def test_every_id_that_stored_progress_or_a_stored_key_may_hold_is_still_there():
    stored = (Path(__file__).parent / "release_keys/mistake_ids.txt").read_text().split()
    assert len(stored) > 300 and set(stored) <= set(mistakes.catalogue())


def test_every_slip_in_the_code_is_in_the_catalogue():
    package = Path(mistakes.__file__).parents[1]
    paths = [*package.glob("kinds/*.py"), *package.glob("working/*.py"), package / "numeric.py"]
    code = " ".join(path.read_text(encoding="utf-8") for path in paths)
    ids = set(re.findall(r'"([a-z]+(?:-[a-z0-9]+)+)"', code)) - {"log-odds"}
    assert len(ids) > 200 and ids - set(mistakes.catalogue()) == set()
