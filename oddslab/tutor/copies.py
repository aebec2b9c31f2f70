"""Find sheets whose numbers are right for other data: a classmate's sample, or the whole file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from oddslab.tutor.mistakes import find_mistake
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.questions import Question
from oddslab.tutor.tolerance import distance, figures, is_typed, last_place
from oddslab.tutor.verdicts import Verdict
from oddslab.tutor.working.evidence import could_be, same_within

# Plain data: the numbers of each question, with a sentence's slot named "question.slot".
Fingerprint = dict[str, list[float]]

# One number typed to three figures can be right for two samples that are this far apart.
_BOTH_RIGHT = 0.011


@dataclass(frozen=True)
class Copy:
    """`questions` were answered with numbers that are right for the student `source`."""

    source: str
    questions: tuple[str, ...]

    @property
    def verdict(self) -> Verdict:
        """What to say of each of those answers. It doesn't name the classmate."""
        return Verdict.for_mistake(find_mistake("data-other-sample"))


def part_name(question: str, slot: str) -> str:
    return f"{question}.{slot}" if slot else question


def right_numbers(questions: Mapping[str, object]) -> Fingerprint:
    """The right answer to every numeric question and slot."""
    return {
        part_name(name, slot): part.right_answer()
        for name, question in questions.items()
        if isinstance(question, Question)
        for slot, part in question.parts().items()
        if isinstance(part, Numeric)
    }


def whole_file_answers(
    given: Mapping[str, tuple[Numeric, list[float]]], whole_file: Sequence[Fingerprint]
) -> set[str]:
    """The answers that are right for the whole file and not for the sample, beyond coincidence."""
    wrong = {
        name: answer
        for name, (question, answer) in given.items()
        if whole_file and question.credit_for(answer, question.right_answer()) < 1
    }
    fitting = [
        {
            name
            for name, answer in wrong.items()
            if len(numbers.get(name, ())) == len(answer)
            and could_be(answer, numbers[name], given[name][0].figures_asked(answer))
        }
        for numbers in whole_file
    ]
    found = max(fitting, key=len, default=set())
    is_certain = any(_is_unrounded(wrong[name]) or len(wrong[name]) > 2 for name in found)
    is_most = len(_questions(found)) > 1 and 2 * len(found) >= len(wrong)
    return found if is_certain or is_most else set()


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
        for name, values in numbers.items():
            if (name, len(values)) in tables:
                owners, table = tables[name, len(values)]
                for row in np.flatnonzero((np.abs(table - values) <= _windows(values)).all(axis=1)):
                    shared[owners[row]].append(name)
        shared.pop(student, None)
        for source, names in sorted(shared.items(), key=lambda match: -len(match[1])):
            is_certain = len(_questions([n for n in names if _is_unrounded(numbers[n])])) > 1
            if is_certain or _is_whole_sheet(names, numbers, right.get(student, {}), right[source]):
                copies[student] = Copy(source, _questions(names))
                break
    return copies


def _is_whole_sheet(
    shared: list[str], wrong: Fingerprint, own: Fingerprint, source: Fingerprint
) -> bool:
    """Whether nearly every answer fits the source, including those that are right by luck.

    In a large class, someone's estimate agrees with any typed one, and so does all that follows
    from it. So typed numbers are evidence only if the rest of the sheet agrees too.
    """
    lucky = [
        name
        for name in own.keys() & source.keys() - wrong.keys()
        if len(own[name]) == len(source[name]) and distance(own[name], source[name]) < _BOTH_RIGHT
    ]
    return len(_questions(shared)) > 1 and len(shared) + len(lucky) >= max(3, 0.9 * len(own))


def _windows(values: list[float]) -> list[float]:
    """How far each number may be from the one that it was copied from."""
    same = same_within(len(values))
    return [max(last_place(x, max(figures(x), 3)) / 2, same * abs(x)) for x in values]


def _is_unrounded(values: list[float]) -> bool:
    return not all(map(is_typed, values))


def _questions(parts: Iterable[str]) -> tuple[str, ...]:
    """The questions that these parts belong to, each once."""
    return tuple(dict.fromkeys(name.partition(".")[0] for name in parts))
