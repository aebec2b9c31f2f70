"""Show a fitted model as a statsmodels result."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from oddslab.stats.model import Model


def statsmodels_result(model: "Model") -> Any:
    """A binomial GLM result, with this model's coefficients and covariance."""
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    if model.strata or model.method == "firth":
        raise ValueError(
            "A Firth or conditional fit has no statsmodels GLM behind it. Use model.coefficients, "
            "model.covariance and odds_ratios(model)."
        )
    model.require_complete()
    index = model.data.index
    matrix = pd.DataFrame(model.design_matrix(model.data), index, model.coefficients.index)
    outcome = pd.DataFrame({model.outcome: model.events}, index)
    if model.trials:
        outcome[f"not {model.outcome}"] = model.totals - model.events
    glm = GLM(outcome, matrix, family=Binomial())
    # Lets result.predict() take new data. statsmodels 0.14 reads one name, and 0.15 the other.
    glm.formula = model.formula
    glm.data.design_info = glm.data.model_spec = model.design.info
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        # The fit has passed its own checks; statsmodels takes a saturated model for separation.
        warnings.simplefilter("ignore")
        result = glm.fit(start_params=model.coefficients.to_numpy())
    if not np.allclose(
        result.params, model.coefficients, 0, 1e-4 * model.standard_errors.to_numpy()
    ):
        raise ValueError(
            f"statsmodels loses precision on {model.formula!r}. Centre or rescale its large "
            "values, or use model.coefficients and model.covariance, which are accurate."
        )
    if model.robust:
        result._results.cov_params_default = model.covariance.to_numpy()
        result._results.cov_type = model.robust
    result.oddslab_model = model
    return result
