"""Run a key again with a student's own models, for questions that have no method to replay.

A key may work out a number, or which option is right, in plain Python from a model's results. The
only way to follow a wrong model through that code is to run it on the wrong model.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields
from functools import cache
from typing import Any

import oddslab
from oddslab.stats.model import Model
from oddslab.tutor.questions import Choice
from oddslab.tutor.working.steps import Steps


class Reruns:
    """The answers that a key gives on other models.

    `declare` runs the key, whose global names are in `namespace`.
    """

    def __init__(self, declare: Callable[[], Mapping[str, Any]], namespace: dict[str, Any]) -> None:
        self._declare, self._namespace = declare, namespace
        self._questions = cache(self._run)

    def answer(self, name: str, steps: Steps) -> list[float] | str:
        """The right numbers, or the right option's words, under the models that `steps` fits."""
        fitted = [(fit, fit.read(steps)) for fit in steps.notebook.used("model")]
        swaps = tuple((_identity(a.model), b.as_model()) for a, b in fitted if b is not a)
        if not swaps:
            return ""
        question = self._questions(swaps)[name]
        answer = question.right_answer()
        return question.words(answer) if isinstance(question, Choice) else answer

    def _run(self, swaps: tuple[tuple[Hashable, Model], ...]) -> Mapping[str, Any]:
        """The key's questions, with each of these models put in wherever it fits the right one."""

        class Swapping(Model):
            def refit(self, *arguments: Any, **options: Any) -> Model:
                return swap(super().refit(*arguments, **options))

        def swap(model: Model) -> Model:
            model = dict(swaps).get(_identity(model), model)
            return Swapping(**{field.name: getattr(model, field.name) for field in fields(model)})

        def fit(*arguments: Any, **options: Any) -> Model:
            return swap(oddslab.fit(*arguments, **options))

        class Package:
            def __getattr__(self, name: str) -> Any:
                return fit if name == "fit" else getattr(oddslab, name)

        stand_ins = {id(oddslab): Package(), id(oddslab.fit): fit}
        original = dict(self._namespace)
        self._namespace |= {name: stand_ins.get(id(x), x) for name, x in original.items()}
        try:
            return self._declare()
        except Exception as error:  # The key may need a row that the student's model lacks.
            raise ValueError("The key can't be run on these models.") from error
        finally:
            self._namespace |= original


def _identity(model: Model) -> Hashable:
    return model.formula, model.coefficients.to_numpy().tobytes()
