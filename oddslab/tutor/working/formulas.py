"""A step of arithmetic, written once as a learner would type it.

Only the formulas in this package are ever evaluated, and never anything that a learner wrote.
"""

import ast
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property, partial
from types import CodeType
from typing import Any, NamedTuple

from oddslab.tutor.tolerance import round_figures
from oddslab.tutor.working.miswriting import miswritings, replacements, roundings
from oddslab.tutor.working.steps import (
    FAR,
    LAST_STEP,
    PLAUSIBLE,
    ROUNDED_INPUT,
    ROUNDED_INSIDE,
    TYPICAL,
    Method,
    Pace,
    Slip,
    Steps,
    could_pass_for,
)


def expit(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


_FUNCTIONS: dict[str, Any] = {
    "__builtins__": {},
    **{name: getattr(math, name) for name in ("exp", "log", "log2", "log10", "sqrt")},
    "abs": abs,
    "expit": expit,
    "logit": logit,
    "odds": lambda probability: probability / (1 - probability),
}
_NAME = re.compile(r"\b[a-z]\w*\b(?!\()")

Rounding = Callable[[float], float]


def _sparing_counts(rounding: Rounding) -> Rounding:
    return lambda x: rounding(x) if x % 1 > 0 else x


_ROUNDINGS = [
    _sparing_counts(rounding)
    for rounding in (
        lambda x: round(x, 2),
        lambda x: round(x, 3),
        lambda x: round(x, 4),
        lambda x: round_figures(x, 2),
        lambda x: round_figures(x, 3),
        lambda x: round(x, 2 if abs(x) >= 1 else 3),
    )
]


def rounded(change: Any, cost: float = ROUNDED_INPUT) -> Slip:
    """The slip of rounding too early, which keeps half of the marks."""
    return Slip("rounded-early", change, cost, credit=0.5)


_ROUNDED_INPUTS = [rounded(rounding) for rounding in _ROUNDINGS]


def perhaps_rounded(method: Method, steps: Steps) -> float:
    """A method's result, which a learner may have copied from the screen for the next question."""
    result = float(method(steps))
    rounding = steps.choose((method, "copied"), _ROUNDED_INPUTS.copy)
    return rounding(result) if rounding else result


class Rule(NamedTuple):
    """One version of a formula. `rounding` is what its `r(...)` does."""

    text: str
    rounding: Rounding | None = None

    def __call__(self, values: Mapping[str, float]) -> float:
        names = {**values, "r": self.rounding} if self.rounding else values
        if "^" in self.text:
            names = {name: int(x) if x % 1 == 0 else x for name, x in values.items()}
        try:
            return float(eval(_compiled(self.text), _FUNCTIONS, names))
        except TypeError as error:  # A complex number, or ^ between fractions.
            raise ValueError(self.text) from error


# A mistake's id, with the formula or formulas that it leads to.
Variants = Mapping[str, str | tuple[str, ...]]


class Formula:
    """`spellings` are equal, and each can be miswritten or rounded in its own ways.

    `typical` and `plausible` name the wrong formulas that show a misunderstanding.
    """

    def __init__(
        self, *spellings: str, typical: Variants | None = None, plausible: Variants | None = None
    ) -> None:
        self.spellings, self.typical, self.plausible = spellings, typical or {}, plausible or {}
        self._right = Rule(spellings[0])
        self._is_arithmetic = not spellings[0].isidentifier()

    def __call__(self, steps: Steps, /, **values: float) -> float:
        """The formula's result, as the learner wrote it and with the numbers that they put in."""
        if steps.earlier:
            values = {name: steps.carry(value) for name, value in values.items()}
        rule = self.wrong_rule(steps)
        if self._is_arithmetic:
            typed = not rule and steps.choose((self, "typed"), lambda: self._miswritten, Pace.SLOW)
            offer = partial(self._stale, steps, values)
            if stale := steps.choose((self, "stale"), offer, Pace.LAST_RESORT):
                rule, values["stale"] = stale
            if rounding := steps.choose((self, "inputs"), _ROUNDED_INPUTS.copy):
                values = {name: rounding(x) for name, x in values.items()}
            if typed:
                rule, steps.written = typed, None if typed.rounding else (typed.text, values)
        return steps.carry((rule or self._right)(values))

    def rule(self, steps: Steps) -> Rule:
        """The right formula, or the named wrong one that was used."""
        return self.wrong_rule(steps) or self._right

    def wrong_rule(self, steps: Steps) -> Rule | None:
        """The named wrong formula that was used, if one was."""
        rule: Rule | None = steps.choose(self, lambda: self._named)
        return rule

    def of(self, **numbers: float) -> Method:
        """The method that puts a key's numbers into this formula."""
        return lambda steps: self(steps, **{name: steps.given(x) for name, x in numbers.items()})

    def where(self, symbol: str, text: str, plausible: Variants, typical: Variants) -> "Formula":
        """This formula with `text` in place of a symbol, and with more ways to go wrong."""

        def replaced(variants: Variants) -> Variants:
            return {name: tuple(map(put, _texts(texts))) for name, texts in variants.items()}

        def put(formula: str) -> str:
            return ast.unparse(ast.parse(re.sub(rf"\b{symbol}\b", text, formula)))

        return Formula(
            *map(put, self.spellings),
            typical={**typical, **replaced(self.typical)},
            plausible={**replaced(self.plausible), **plausible},
        )

    @cached_property
    def _named(self) -> list[Slip]:
        usual = TYPICAL if self.spellings != ("x",) else LAST_STEP
        # A mistake's first formula is its usual form.
        return [
            Slip(name, Rule(text), PLAUSIBLE if place else cost)
            for variants, cost in ((self.typical, usual), (self.plausible, PLAUSIBLE))
            for name, texts in variants.items()
            for place, text in enumerate(_texts(texts))
        ]

    @cached_property
    def _miswritten(self) -> list[Slip]:
        texts = dict.fromkeys(text for each in self.spellings for text in roundings(each))
        slips = [
            rounded(Rule(text, rounding), ROUNDED_INSIDE)
            for text in texts
            for rounding in _ROUNDINGS
        ]
        return slips + list(self._distinct_miswritings())

    def _stale(self, steps: Steps, values: Mapping[str, float]) -> Iterator[Slip]:
        """A variable from another task, left in place of one part of this formula."""
        for others, cost in ((steps.other_answers(), FAR), (steps.notebook.origins, FAR + 0.1)):
            for part, text in self._replacements:
                with suppress(ArithmeticError, ValueError):
                    number = Rule(part)(values)
                    for other in others:
                        if could_pass_for(other, number):
                            did = f"used {other:.4g}, which is a number from a different question"
                            yield Slip("other-number", (Rule(text), other), cost, did)

    @cached_property
    def _replacements(self) -> list[tuple[str, str]]:
        return list(replacements(self.spellings[0], "stale"))

    def _distinct_miswritings(self) -> Iterator[Slip]:
        found = [each for text in self.spellings for each in miswritings(text)]
        named = [slip.change.text for slip in self._named]
        # Formulas that agree on arbitrary numbers are the same formula.
        symbols = sorted(set(_NAME.findall(" ".join([*self.spellings, *named]))))
        probe = {symbol: 0.9 / (1.37 + place) ** 0.7 for place, symbol in enumerate(symbols)}
        seen = {_signature(text, probe) for text in (*self.spellings, *named)}
        for each in sorted(found, key=lambda each: each.cost):
            if (signature := _signature(each.text, probe)) not in seen:
                seen.add(signature)
                yield Slip(each.mistake, Rule(each.text), each.cost, each.did)


def as_code(text: str, values: Mapping[str, float]) -> str:
    """A formula with its numbers put in, as a learner would have typed it."""

    def number(name: re.Match[str]) -> str:
        value = values[name[0]]
        digits = f"{value:.0f}" if value % 1 == 0 and abs(value) < 1e9 else f"{value:.4g}"
        is_first = text[: name.start()][-1:] in ("", "(") and not text[name.end() :].startswith(
            " **"
        )
        return f"({digits})" if value < 0 and not is_first else digits

    code = _NAME.sub(number, text)
    return re.sub(r"\b(exp|log\d*|sqrt)\(", r"np.\1(", code)


def _signature(text: str, probe: Mapping[str, float]) -> str:
    try:
        return f"{Rule(text)(probe):.10e}"
    except (ArithmeticError, ValueError):
        return text


def _texts(texts: str | tuple[str, ...]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else texts


@cache
def _compiled(text: str) -> CodeType:
    return compile(text, "<formula>", "eval")
