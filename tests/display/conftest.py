import json
from pathlib import Path

import pytest

import oddslab as ol


@pytest.fixture(scope="session")
def r_paper():
    return json.loads((Path(__file__).parents[1] / "reference" / "paper.json").read_bytes())


@pytest.fixture(scope="session")
def births():
    return ol.load("birth_weight")


@pytest.fixture(scope="session")
def birth_model(births):
    return ol.fit("low_birth_weight ~ smoker + race + mother_weight_lb", births)


@pytest.fixture(scope="session")
def beetle_model():
    return ol.fit("deaths ~ insecticide * log(deposit)", ol.load("insecticide"), trials="total")


@pytest.fixture(scope="session")
def firth_model():
    formula = "high_grade ~ neovascularization + pulsatility_index + endometrium_height"
    return ol.fit(formula, ol.load("endometrial"), method="firth")


@pytest.fixture(scope="session")
def matched_model():
    formula = "case ~ spontaneous_abortions + induced_abortions"
    return ol.fit(formula, ol.load("infertility"), strata="matched_set")


@pytest.fixture(scope="session")
def cluster_model():
    return ol.fit(
        "case ~ spontaneous_abortions + age", ol.load("infertility"), cluster="matched_set"
    )


@pytest.fixture(scope="session")
def standardised():
    model = ol.fit("pancreatitis ~ arm + risk_score", ol.load("indomethacin_trial"))
    return ol.standardize(model, "arm", "Indomethacin", "Placebo")
