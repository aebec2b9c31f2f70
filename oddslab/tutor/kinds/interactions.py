"""Slips in a comparison that runs through a product term."""

from math import exp, sqrt

import numpy as np

from oddslab.tutor.kinds.comparison import Comparison


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    if not pair.products:
        return {}
    coefficients, main = pair.model.coefficients, pair.part(pair.main)
    product_rows = np.sign(pair.weights[pair.products]) @ coefficients[pair.products]
    own_terms = [
        name
        for name, variables in pair.model.term_variables.items()
        if variables and variables <= pair.at.keys()
    ]
    modifier = pair.row(pair.a)[own_terms] @ coefficients[own_terms]
    return {
        "int-main-only": exp(main),
        "int-term-only": exp(product_rows),
        "int-forgot-x": exp(main + product_rows),
        "int-extra-main": exp(pair.log_odds_ratio + modifier),
        "int-add-ors": exp(main) + exp(pair.part(pair.products)),
    }


def standard_error_mistakes(pair: Comparison) -> dict[str, float]:
    if not pair.products:
        return {}
    return {
        "int-se-main": sqrt(pair.variances.loc[pair.main, pair.main].to_numpy().sum()),
        "int-se-no-cov": sqrt(np.trace(pair.variances)),
    }
