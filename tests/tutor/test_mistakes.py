import re
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from diagnosis import LEARNERS, name_of, questions_of, run, value_of, variables_of
from follow_through import CARRIED

import oddslab as ol
from oddslab.tutor import kinds as ask
from oddslab.tutor import mistakes
from oddslab.tutor.syllabus import lesson_masters

FILES = sorted(Path(mistakes.__file__).parent.glob("*.toml"))
EVERY_SLIP = tomllib.loads((LEARNERS / "every_slip.toml").read_text("utf-8"))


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


def slips_in_the_code():
    package = Path(mistakes.__file__).parents[1]
    paths = [*package.glob("kinds/*.py"), *package.glob("working/*.py"), package / "numeric.py"]
    code = " ".join(path.read_text(encoding="utf-8") for path in paths)
    return set(re.findall(r'"([a-z]+(?:-[a-z0-9]+)+)"', code)) - {"log-odds"}


def test_every_slip_in_the_code_is_in_the_catalogue():
    ids = slips_in_the_code()
    assert len(ids) > 200 and ids - set(mistakes.catalogue()) == set()


def test_every_slip_in_the_code_has_a_case_with_a_learners_own_code():
    shown = {name for tasks in EVERY_SLIP.values() for task in tasks.values() for name in task}
    for path in LEARNERS.glob("*.csv"):
        shown.update(*pd.read_csv(path)["named"].dropna().str.split(" + ", regex=False))
    shown.update(*(slip["named"].split() for slips in CARRIED.values() for slip in slips))
    assert slips_in_the_code() - shown == set()


@pytest.mark.parametrize("notebook", EVERY_SLIP)
def test_a_learners_code_for_each_slip_gets_that_name(notebook):
    names = {"np": np, "pd": pd, "sm": sm, "smf": smf, "ol": ol, "ask": ask}
    expected, said = {}, {}
    for task, slips in EVERY_SLIP[notebook].items():
        variables = names | ({} if notebook == "alone" else variables_of(notebook)[task])
        run(slips.get("given", ""), variables)
        if notebook == "alone":
            question = value_of(slips["question"], variables)
        else:
            question = questions_of(notebook)[task]
        for name in slips.keys() - {"given", "question"}:
            verdict = question.judge(value_of(slips[name], dict(variables)))
            expected[task, name] = name.replace("rounded-early", "rounded early")
            said[task, name] = name_of(verdict)
    assert said == expected
