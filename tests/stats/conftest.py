import json
from pathlib import Path

import pandas as pd
import pytest

import oddslab as ol

REFERENCE = Path(__file__).parents[1] / "reference"


def _read(name):
    return json.loads((REFERENCE / name).read_text(encoding="utf-8"))


def pytest_generate_tests(metafunc):
    if "r_model" in metafunc.fixturenames:
        models = _read("reference.json")["models"] + _read("awkward.json")["models"]
        metafunc.parametrize("r_model", models, ids=[model["formula"] for model in models])


@pytest.fixture(scope="session")
def r_values():
    """R's answers for the bundled data."""
    return _read("reference.json")


@pytest.fixture(scope="session")
def r_awkward():
    """R's answers for the simulated data in `awkward`."""
    return _read("awkward.json")


@pytest.fixture(scope="session")
def r_paper():
    """R's answers for sparse fits, joint tests, strata, curves and robust errors."""
    return _read("paper.json")


@pytest.fixture
def awkward():
    return pd.read_csv(REFERENCE / "awkward.csv")


@pytest.fixture
def births():
    """MASS::birthwt under short names. The crude odds ratio for smoking is 2.022."""
    data = ol.load("birth_weight")
    return pd.DataFrame(
        {
            "low": data["low_birth_weight"],
            "smoke": (data["smoker"] == "Yes").astype(int),
            "age": data["mother_age"],
            "race": data["race"],
            "weight": data["mother_weight_lb"],
            "visits": data["first_trimester_visits"],
            "grams": data["birth_weight_g"],
        }
    )


@pytest.fixture
def numbers():
    """A result's estimate and limits, from an Estimate or from the last row of a frame."""

    def read(result):
        row = result.iloc[-1] if isinstance(result, pd.DataFrame) else result
        return [row.estimate, row.conf_low, row.conf_high]

    return read
