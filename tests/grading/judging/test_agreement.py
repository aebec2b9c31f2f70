"""The handouts that version 0.1.0 made still fit the keys that it made them from."""

import json
import zipfile
from pathlib import Path

import pytest
from nbformat import from_dict

from oddslab.grading.judging.agreement import require_agreement
from oddslab.grading.store.editions import Edition
from oddslab.tutor.keys import load_key

STORED = Path(__file__).parents[2] / "tutor" / "release_keys"


@pytest.mark.parametrize("homework", [*(f"hw{number}" for number in range(1, 8)), "capstone"])
def test_a_stored_key_fits_its_stored_handout(homework):
    cells = json.loads(zipfile.Path(STORED / "handouts.zip", f"{homework}.json").read_bytes())
    handout = Edition(1, from_dict(cells), Path("nowhere"))
    questions = require_agreement(homework, load_key(STORED / f"{homework}.py"), handout)
    assert questions.keys() == handout.items.keys()
