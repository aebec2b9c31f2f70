"""A fitted model as plain numbers, which a search can read thousands of times."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from math import sqrt
from typing import Any

import numpy as np

from oddslab.stats.contrasts import read_contrasts
from oddslab.stats.estimates import exponentiate
from oddslab.stats.inference import choose_interval, infer, require_estimates
from oddslab.stats.model import Model
from oddslab.tutor.kinds import refits
from oddslab.tutor.kinds.groups import OTHER_OUTCOME
from oddslab.tutor.working.steps import ANOTHER_ANSWER, PLAUSIBLE, RARE, Method, Pace, Slip, Steps

Person = Mapping[str, Any]
# With more rows than this, any one of them is a less likely misreading.
_FEW_ROWS = 6


class Fit:
    """A model's output. `rows` maps each of its rows to the coefficient there.

    `sign` is -1 if the outcome is coded the other way. `twin` is another Fit of the same model,
    which may already have done the work that doesn't depend on the coefficients.
    """

    def __init__(self, refit: refits.Refit, sign: int = 1, twin: "Fit | None" = None) -> None:
        self._refit, self.model, self.sign = refit, refit.model, sign
        self._shared: Fit = twin._shared if twin and twin.model is self.model else self
        names = list(self.model.coefficients.index)
        estimates = refit.estimates or (self.model.coefficients, self.model.covariance)
        self._coefficients = sign * np.asarray(estimates[0])
        self._covariance = np.asarray(estimates[1]).tolist()
        self._places = {name: place for place, name in enumerate(names)}
        self._places |= {name.replace(*refit.alias): self._places[name] for name in names}
        self.rows = {name: float(self._coefficients[n]) for name, n in self._places.items()}
        self._known: dict[Hashable, Any] = {}

    def remember(self, what: Hashable, work: Callable[[], Any]) -> Any:
        """Do slow work once, even if it fails."""
        if what not in self._known:
            try:
                self._known[what] = work()
            except ValueError as error:
                self._known[what] = error
        if isinstance(self._known[what], ValueError):
            raise ValueError(*self._known[what].args)
        return self._known[what]

    def covariance(self, first: str, second: str) -> float:
        return float(self._covariance[self._places[first]][self._places[second]])

    def error(self, row: str) -> float:
        return sqrt(self.covariance(row, row))

    @cached_property
    def variables_of(self) -> dict[str, frozenset[str]]:
        return self.model.term_variables

    @cached_property
    def log_likelihood(self) -> float:
        return self._likelihood.log_likelihood

    @property
    def aic(self) -> float:
        return 2 * (len(self.variables_of) - self.log_likelihood)

    def as_model(self) -> Model:
        """A model that gives these very rows."""
        model = self._likelihood
        if self.sign > 0:
            return model
        if model.trials or model.outcome not in model.data:
            raise ValueError("Only a column with a row for each person can be coded the other way.")
        other = model.data[model.outcome][model.events == 0].iloc[0]
        options = replace(model.options, event=other)
        return self.remember("model", replace(model, options=options).refit)

    @property
    def _likelihood(self) -> Model:
        if self._refit.estimates:
            raise ValueError("These estimates don't come from the model's likelihood.")
        return self.model

    def design(self, person: Person) -> dict[str, float]:
        """What multiplies each row for this person. Variables that aren't given take any value."""

        def work() -> dict[str, float]:
            values = {**self.model.design.typical, **self._refit.recode(person)}
            row = self.model.design_matrix({name: [x] for name, x in values.items()})[0]
            return dict(zip(self.variables_of, row.tolist(), strict=True))

        return self._shared.remember(tuple(person.items()), work)

    def log_odds(self, people: Model, values: Person) -> np.ndarray:
        """The log-odds of each of a model's people, once they are all given these values."""

        def work() -> np.ndarray:
            return self.model.design_matrix(self._refit.recode(people.data.assign(**values)))

        matrix = self._shared.remember((people, *values.items()), work)
        return np.asarray(matrix @ self._coefficients)

    def profile(self, first: Person, second: Person) -> list[float]:
        """The profile limits of the odds ratio between two people."""
        model = self._likelihood

        def work() -> list[float]:
            people = map(self._refit.recode, (first, second))
            a, b = ({k: x for k, x in each.items() if k in model.variables} for each in people)
            weights, meanings = read_contrasts(model, a, b, None)
            require_estimates(model, weights, meanings)
            numbers = infer(model, weights, choose_interval(model, "profile", 0.95), 0.95)
            return list(exponentiate(numbers)[0, 1:3].tolist())

        low, high = self._shared.remember(("profile", *first.items(), *second.items()), work)
        return [low, high] if self.sign > 0 else [1 / high, 1 / low]

    def read(self, steps: Steps, focus: str | None = None, *, forgiving: bool = False) -> "Fit":
        """The model that the learner fitted in place of this one.

        `focus` is the variable that is compared, if one is. A slip that takes away its product term
        or its log defeats the question, unless that is `forgiving`.
        """
        steps.note("model", self)
        offer = partial(self._other_models, steps, focus, forgiving)
        # A listed mistake may come from a model of its own, which there is no time to vary.
        pace = Pace.TOO_SLOW if ANOTHER_ANSWER in steps.taken else Pace.QUICK
        other = steps.choose(self, offer, pace)
        fit: Fit = other() if other else self
        if other and fit.model is not self.model and (self.model.trials or self.model.strata):
            # These have few rows, so there is time to try a wrong formula with a wrong method.
            methods = steps.choose((self, "method"), fit._other_methods)
            fit = methods() if methods else fit
        if steps.choose("outcome", lambda: [OTHER_OUTCOME]):
            return fit.remember("mirror", lambda: Fit(fit._refit, -1, fit))
        return fit

    def read_row(self, steps: Steps, row: str) -> str:
        """The row of this model's output that the learner read in place of `row`."""

        def offer() -> Iterator[Slip]:
            for other in self.variables_of:
                if other != row:
                    did = f"read the row `{other}` in place of `{row}`"
                    cost = PLAUSIBLE if len(self.variables_of) <= _FEW_ROWS else RARE
                    yield Slip("other-row", other, cost, did, carried=("row", row, other))

        return (
            steps.choose(("row", row), lambda: self.remember(("rows", row), lambda: list(offer())))
            or row
        )

    def printed(self) -> dict[float, Method]:
        """Each number of this model's that a key might pass on, with the method that finds it."""

        def coefficient(row: str, steps: Steps) -> float:
            fit = self.read(steps)
            return fit.rows[fit.read_row(steps, row)]

        def error(row: str, steps: Steps) -> float:
            fit = self.read(steps)
            return fit.error(fit.read_row(steps, row))

        errors = self.model.standard_errors
        return {
            **{self.rows[row]: partial(coefficient, row) for row in self.variables_of},
            **{float(errors[row]): partial(error, row) for row in self.variables_of},
        }

    def _other_models(self, steps: Steps, focus: str | None, forgiving: bool) -> list[Slip]:
        def offer() -> list[Slip]:
            rivals = [fit.model for fit in steps.notebook.used("model")]
            return [
                Slip(
                    change.mistake,
                    partial(self._changed, change),
                    change.cost,
                    change.did,
                    carried=("model", change.what),
                    defeats=not forgiving and focus in change.removes,
                    slack=change.slack,
                )
                for change in refits.changes(self.model, focus, rivals)
            ]

        return self.remember((steps.notebook, focus, forgiving), offer)

    def _other_methods(self) -> list[Slip]:
        return [
            Slip(
                each.mistake, partial(self._changed, each), each.cost, carried=("model", each.what)
            )
            for each in refits.other_methods(self.model)
            if each.what != "set indicators"
        ]

    def _changed(self, change: refits.Change) -> "Fit":
        return self.remember((change.what, change.version), lambda: Fit(change.make(), twin=self))


@lru_cache(maxsize=32)
def fit_of(model: Model) -> Fit:
    """The one Fit that all of a key's questions about this model share."""
    return Fit(refits.Refit(model))
