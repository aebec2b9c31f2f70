"""Find sheets whose numbers are right for someone else's sample."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from oddslab.tutor.mistakes import find_mistake
from oddslab.tutor.questions import Numeric, Sentence
from oddslab.tutor.tolerance import figures
from oddslab.tutor.verdicts import Verdict

# Plain data: the numbers of each question, with a sentence's slot named "question.slot".
Fingerprint = dict[str, list[float]]

# The chance, in a whole class, that a student who worked alone is taken for a copier.
_FALSE_ALARM = 1e-3
# Counts from two samples agree far more often than their digits suggest.
_COUNT_AGREES = 0.05


@dataclass(frozen=True)
class Copy:
    """`questions` were answered with numbers that are right for the student `source`."""

    source: str
    questions: tuple[str, ...]

    @property
    def verdict(self) -> Verdict:
        """What to say of each of those answers. It doesn't name the classmate."""
        return Verdict.for_mistake(find_mistake("data-other-sample"))


def right_numbers(questions: Mapping[str, object]) -> Fingerprint:
    return {name: part.right_answer() for name, part in _numeric_parts(questions)}


def _numeric_parts(questions: Mapping[str, object]) -> Iterator[tuple[str, Numeric]]:
    for name, question in questions.items():
        if isinstance(question, Numeric):
            yield name, question
        elif isinstance(question, Sentence):
            yield from _numeric_parts({f"{name}.{s}": part for s, part in question.slots.items()})


def find_copies(
    right: Mapping[str, Fingerprint], wrong: Mapping[str, Fingerprint]
) -> dict[str, Copy]:
    """The students whose `wrong` numbers are `right` for one classmate, beyond coincidence."""
    columns: dict[tuple[str, int], dict[str, list[float]]] = defaultdict(dict)
    for student, numbers in right.items():
        for name, values in numbers.items():
            columns[name, len(values)][student] = values
    tables = {key: (list(rows), np.array(list(rows.values()))) for key, rows in columns.items()}
    copies = {}
    for student, numbers in wrong.items():
        shared: dict[str, list[str]] = defaultdict(list)
        chances: dict[str, list[float]] = defaultdict(list)
        for name, values in numbers.items():
            owners, table = tables.get((name, len(values)), ([], np.empty((0, len(values)))))
            windows = np.array([_window(value) for value in values])
            for row in np.flatnonzero((np.abs(table - values) <= windows).all(axis=1)):
                shared[owners[row]].append(name)
                chances[owners[row]].append(_coincidence(values, windows))
        for source, _ in Counter({s: len(names) for s, names in shared.items()}).most_common(1):
            # Answers that come from one estimate agree together, so typed ones count for little
            # unless they are most of what is wrong.
            is_most = len(shared[source]) >= max(3, 0.6 * len(numbers))
            is_certain = min(chances[source]) * len(right) ** 2 < _FALSE_ALARM
            if source != student and (is_most or is_certain):
                asked = dict.fromkeys(name.partition(".")[0] for name in shared[source])
                copies[student] = Copy(source, tuple(asked))
    return copies


def _window(value: float) -> float:
    """How far a number may be from the one that it was copied from."""
    if not value:
        return 0.0
    last_place = 10.0 ** (np.floor(np.log10(abs(value))) + 1 - max(figures(value), 3))
    return float(max(last_place / 2, 1e-10 * abs(value)))


def _coincidence(values: list[float], windows: np.ndarray) -> float:
    """The chance that two samples agree this well, if they scatter by about a tenth."""
    return float(
        np.prod(
            [
                _COUNT_AGREES if value % 1 == 0 else 20 * window / abs(value)
                for value, window in zip(values, windows, strict=True)
            ]
        )
    )
