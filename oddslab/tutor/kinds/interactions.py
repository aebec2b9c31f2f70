"""Questions and slips about a comparison that runs through a product term."""

import re
from collections.abc import Mapping
from dataclasses import replace
from math import exp, sqrt
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit

from oddslab.stats.model import Model
from oddslab.tutor.kinds.comparison import Comparison
from oddslab.tutor.kinds.intervals import wald_interval, wald_limits
from oddslab.tutor.kinds.ranges import RATIO, SPREAD
from oddslab.tutor.kinds.wording import as_reported, words
from oddslab.tutor.questions import RIGHT, Choice, Numeric, Sentence
from oddslab.tutor.tolerance import rounded_early


def printed_interaction_odds_ratio(main: float, other: float, product: float, at: float) -> Numeric:
    """For a 0/1 exposure, where the modifier is `at`. `other` is the modifier's own coefficient."""
    total = main + at * product
    slips = {
        "int-main-only": exp(main),
        "int-term-only": exp(product),
        "int-forgot-x" if at else "int-at-reference": exp(main + product),
        "int-extra-main": exp(total + at * other),
    }
    if at:
        slips["int-main-dropped"] = exp(at * product)
        slips["int-add-ors"] = exp(main) + exp(at * product)
    return Numeric(
        exp(total),
        {"beta-as-or": total, "or-inverted": exp(-total)} | slips,
        rounded=rounded_early(lambda b, c: exp(b + at * c), main, product)
        + rounded_early(lambda b, c: b * c**at, exp(main), exp(product)),
        within=RATIO,
        hints=[
            "Write out both people's log-odds, term by term. What is the product column for each?",
            "Subtract the second from the first. Whatever they share cancels.",
            "Coefficients add, and are then exponentiated. Exponentiated rows multiply.",
        ],
        working=f"The log-odds differ by {main:.4g} + {at:g} × ({product:.4g}) = {total:.4g}, "
        f"so the odds ratio is {exp(total):#.3g}.",
    )


def printed_interaction_standard_error(
    main: float, product: float, covariance: float, at: float
) -> Numeric:
    """Of the log odds ratio where the modifier is `at`, from two printed standard errors."""
    squares, shared = main**2 + (at * product) ** 2, at * covariance
    variance = squares + 2 * shared
    return Numeric(
        sqrt(variance),
        {
            "int-se-main": main,
            "int-se-no-cov": sqrt(squares),
            "int-se-added": main + abs(at) * product,
            "int-se-cov-sign": sqrt(squares - 2 * shared),
            "int-se-cov-once": sqrt(squares + shared),
            "se-is-variance": variance,
        },
        rounded=rounded_early(sqrt, variance),
        within=SPREAD,
        hints=[
            "The log odds ratio is one coefficient, plus x times another. What is x here?",
            "Var(A + xB) = Var(A) + x²Var(B) + 2x Cov(A, B). A variance is a squared error.",
            "Finish with a square root.",
        ],
        working=f"{main:g}² + {at:g}² × {product:g}² + 2 × {at:g} × ({covariance:g}) = "
        f"{variance:#.4g}, and its square root is {sqrt(variance):#.3g}.",
    )


def ratio_of_odds_ratios(first: Comparison, second: Comparison) -> Numeric:
    """One comparison, made at two values of its modifier: the first divided by the second."""
    top, bottom = first.odds_ratio, second.odds_ratio
    weights = _difference(first, second)
    gap, _ = _estimate(first.model, weights)
    return Numeric(
        exp(gap),
        {
            "ror-is-log": gap,
            "ror-inverted": exp(-gap),
            "ror-one-or": top,
            "ror-other-or": bottom,
            "ror-difference": top - bottom,
            "k-ignored": exp(_estimate(first.model, _unit(weights))[0]),
        },
        rounded=rounded_early(lambda top, bottom: top / bottom, top, bottom),
        within=RATIO,
        hints=[
            "Write out each of the two log odds ratios as a sum of coefficients.",
            "Subtract the second from the first, see which term is left, and exponentiate.",
        ],
        working=f"The two odds ratios are {top:#.4g} and {bottom:#.4g}, and their ratio is "
        f"{exp(gap):#.3g}. Only the product term is left in it: exp({gap:.4g}).",
    )


def ratio_of_odds_ratios_interval(first: Comparison, second: Comparison) -> Numeric:
    """The Wald limits of that ratio."""
    gap, error = _estimate(first.model, _difference(first, second))
    top, bottom = (wald_limits(*_estimate(pair.model, pair.weights)) for pair in (first, second))
    return wald_interval(gap, error).also(
        {
            "ror-inverted": wald_limits(-gap, error),
            "ror-one-or": top,
            "ror-other-or": bottom,
            "ror-divide-limits": sorted(np.divide(top, bottom)),
        }
    )


def crossing_point(pair: Comparison) -> Numeric:
    """The value of a straight-line modifier at which a 0/1 exposure's odds ratio is 1."""
    main, product = pair.model.coefficients[pair.main + pair.products]
    return Numeric(
        -main / product,
        {
            "int-crossing-sign": main / product,
            "int-crossing-inverted": -product / main,
            "int-crossing-at-one": (1 - main) / product,
        },
        rounded=rounded_early(lambda main, product: -main / product, main, product),
        hints=[
            "Write the log odds ratio as a formula in the other variable, x.",
            "An odds ratio of 1 is a log odds ratio of 0. Solve for x.",
        ],
        working=f"{main:.4g} + ({product:.4g}) × x is 0 when x is {-main / product:#.3g}.",
    )


def interaction_statistic(model: Model) -> Numeric:
    """The likelihood-ratio statistic for all of the model's product terms together."""
    additive = model.refit(_without_products(model))
    drop = additive.deviance - model.deviance
    extra = len(model.coefficients) - len(additive.coefficients)
    return Numeric(
        drop,
        {
            "lr-not-doubled": drop / 2,
            "lr-sign": -drop,
            "lr-is-p-value": chdtrc(extra, drop),
            "int-deviance-doubled": 2 * drop,
            "int-one-deviance": model.deviance,
        },
        hints=[
            "Fit the model again, with `+` in place of `*`.",
            "Subtract the larger model's `.deviance` from the smaller model's.",
        ],
        working=f"The deviance falls from {additive.deviance:.2f} to {model.deviance:.2f}: by "
        f"{drop:#.3g} on {extra} degrees of freedom, so p = {chdtrc(extra, drop):.2g}.",
    )


def interaction_sentence(
    size: Numeric, *, outcome: str, group: str, reference: str, where: str, everywhere: str
) -> Sentence:
    """The sentence that reports an odds ratio which holds only `where` it was worked out."""
    slots: dict[str, Choice | Numeric] = {
        "where": words({where: RIGHT, everywhere: "int-say-everywhere"}),
        "size": as_reported(size),
        "measure": words({"odds": RIGHT, "risk": "say-likely", "log-odds": "say-log-odds"}),
        "product": words({"ratio of odds ratios": RIGHT, "single odds ratio": "int-term-only"}),
    }
    sentence = Sentence(
        f"{{where}}, {group} had {{size}} times the {{measure}} of {outcome} of {reference}. "
        "The model's exponentiated product term is a {product}.",
        slots,
        hints=[
            "The log odds ratio is the main effect, plus the product term times its column.",
            "Would the same calculation give the same number anywhere else?",
        ],
    )
    return sentence.but(working=sentence.describe(sentence.right_answer()))


def odds_ratio_mistakes(pair: Comparison) -> dict[str, float]:
    mistakes = {name: exp(estimate) for name, (estimate, _) in _slips(pair).items()}
    if pair.products:
        mistakes["int-add-ors"] = exp(pair.part(pair.main)) + exp(pair.part(pair.products))
    return mistakes


def interval_mistakes(pair: Comparison) -> dict[str, list[float]]:
    mistakes = {name: wald_limits(*slip) for name, slip in _slips(pair).items()}
    if pair.products:
        main, products = (
            wald_limits(*_estimate(pair.model, pair.weights[names]))
            for names in (pair.main, pair.products)
        )
        mistakes["int-add-ors"] = np.add(main, products).tolist()
    return mistakes


def standard_error_mistakes(pair: Comparison) -> dict[str, float]:
    if not pair.products:
        return {}
    squares = np.diag(pair.variances)
    mistakes = {
        "int-se-main": _estimate(pair.model, pair.weights[pair.main])[1],
        "int-se-no-cov": sqrt(squares.sum()),
        "int-se-added": np.sqrt(squares).sum(),
    }
    if len(squares) == 2:
        mistakes["int-se-cov-sign"] = sqrt(2 * squares.sum() - pair.standard_error**2)
        mistakes["int-se-cov-once"] = sqrt((squares.sum() + pair.standard_error**2) / 2)
    return mistakes


def risk_mistakes(model: Model, person: Mapping[str, Any]) -> dict[str, float]:
    kept = [name for name, variables in model.term_variables.items() if len(variables) < 2]
    return {"int-risk-no-product": expit(model.design_row(person)[kept] @ model.coefficients[kept])}


def _slips(pair: Comparison) -> dict[str, tuple[float, float]]:
    """The log odds ratio that each slip leads to, and the standard error that goes with it."""
    model, terms = pair.model, pair.model.term_variables
    modifiers = {name for both in terms.values() if pair.variable in both for name in both}
    modifiers.discard(pair.variable)
    if not modifiers or not pair.main:
        return {}
    elsewhere = [moved.weights for moved in _at_other_levels(pair, modifiers) if moved.products]
    if pair.products:
        main, rows = pair.weights[pair.main], _unit(pair.weights[pair.products])
        own = [name for name, variables in terms.items() if variables and variables <= modifiers]
        weights = {
            "int-main-only": main,
            "int-term-only": rows,
            "int-main-dropped": pair.weights[pair.products],
            "int-forgot-x": pd.concat([main, rows]),
            "int-extra-main": pd.concat([pair.weights, pair.row(pair.a)[own]]),
        } | dict(zip(["other-group"], elsewhere, strict=False))
        if raw := _modifier_unlogged(pair, modifiers):
            weights["log-modifier-raw"] = pd.concat([main, rows * raw])
    else:
        weights = dict(zip(["int-at-reference", "other-group"], elsewhere, strict=False))
    additive = pair.under(_without_products(model))
    slips = {name: _estimate(model, each) for name, each in weights.items()}
    return slips | {"int-left-out": (additive.log_odds_ratio, additive.standard_error)}


def _modifier_unlogged(pair: Comparison, modifiers: set[str]) -> float | None:
    """The modifier's own value, if its log is what goes into the product."""
    is_logged = any(
        re.search(rf"log\d*\({re.escape(name)}\)", pair.products[0]) for name in modifiers
    )
    return pair.at[min(modifiers)] if is_logged and len(modifiers) == 1 else None


def _at_other_levels(pair: Comparison, modifiers: set[str]) -> list[Comparison]:
    """The same comparison at a modifier's other levels, or at 1 where a numeric one is 0."""
    return [
        replace(pair, at={**pair.at, name: level})
        for name in sorted(modifiers)
        for level in pair.model.levels.get(name, [1] if pair.at[name] == 0 else [])
        if level != pair.at[name]
    ]


def _without_products(model: Model) -> str:
    """The formula's right-hand side, with each variable on its own."""
    columns = [name for name, variables in model.term_variables.items() if len(variables) == 1]
    return " + ".join(dict.fromkeys(re.sub(r"\[.*\]$", "", name) for name in columns))


def _estimate(model: Model, weights: pd.Series) -> tuple[float, float]:
    """A weighted sum of coefficients, and its standard error."""
    names, values = weights.index, weights.to_numpy()
    variance = values @ model.covariance.loc[names, names].to_numpy() @ values
    return float(values @ model.coefficients[names].to_numpy()), sqrt(variance)


def _difference(first: Comparison, second: Comparison) -> pd.Series:
    weights = first.weights.sub(second.weights, fill_value=0)
    return weights[weights.abs() > 1e-12]


def _unit(weights: pd.Series) -> pd.Series:
    """Each row taken once, as it is printed."""
    return weights / weights.abs()
