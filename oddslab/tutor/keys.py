"""Load a key: a Python file whose `questions` function declares what a notebook asks."""

import ast
import inspect
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from oddslab.tutor.copies import Fingerprint, right_numbers
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.questions import Question, Written
from oddslab.tutor.reruns import Reruns
from oddslab.tutor.samples import Sample, _read, draw_samples
from oddslab.tutor.working.steps import Notebook

Questions = dict[str, Question | Written]


class BrokenKeyError(Exception):
    """A fault in a key, which is never the learner's."""


@dataclass(frozen=True)
class Key:
    path: Path
    source: str
    namespace: dict[str, Any]

    @property
    def samples(self) -> Mapping[str, Sample]:
        """The data that a homework draws for each student, by the name of its argument."""
        return self.namespace.get("SAMPLES", {})

    def questions(self, **data: pd.DataFrame) -> Questions:
        with _blaming(self.path, self.source):
            declare = self.namespace["questions"]
            try:
                inspect.signature(declare).bind(**data)
            except TypeError:
                raise TypeError(
                    f"The arguments must be the names in SAMPLES: def questions({', '.join(data)}):"
                ) from None
            questions = declare(**data)
            if not isinstance(questions, Mapping):
                raise TypeError('`questions` must end with: return {"name": question, ...}')
            for name, question in questions.items():
                _require_question(name, question)
            reruns = Reruns(partial(declare, **data), self.namespace)
            return _in_one_notebook(questions, reruns, self.namespace.get("DECIMALS"))

    def questions_for(self, student_id: object, seed: str, folder: Path = Path()) -> Questions:
        """The questions on one student's own data. `folder` holds any CSV that a sample names."""
        with _blaming(self.path, self.source):
            data = draw_samples(self.samples, student_id, seed, folder)
        return self.questions(**data)

    def whole_file_numbers(self, folder: Path = Path()) -> list[Fingerprint]:
        """The numbers that are right for the files from which the samples are drawn."""
        found = []
        is_filtered = any(sample.where for sample in self.samples.values())
        for filtered, complete in product({True, not is_filtered}, (True, False)):
            # Not every key can be asked of a whole file, or of one with blanks.
            with suppress(BrokenKeyError):
                data = {
                    name: _whole_file(
                        each if filtered else replace(each, where={}), folder, complete
                    )
                    for name, each in self.samples.items()
                }
                found.append(right_numbers(self.questions(**data)))
        return found


def _in_one_notebook(
    questions: Mapping[str, Question | Written], reruns: Reruns, decimals: object
) -> Questions:
    """Let each question know of the others, and of how many decimals the key asks for."""
    if not (decimals is None or (type(decimals) is int and decimals >= 0)):
        raise ValueError(f"DECIMALS must be a whole number, such as 2, and not {decimals!r}.")
    judged = {name: each for name, each in questions.items() if isinstance(each, Question)}
    parts = [part for question in judged.values() for part in question.parts().values()]
    notebook = Notebook([part.work for part in parts if isinstance(part, Numeric)], reruns.answer)

    def placed(part: Question) -> Question:
        if isinstance(part, Numeric) and decimals is not None:
            part = part.but(
                decimals=min(decimals, part.decimals) if part.decimals is not None else decimals
            )
        return part.but(notebook=notebook)

    return {**questions, **{name: question.with_parts(placed) for name, question in judged.items()}}


def _whole_file(sample: Sample, folder: Path, complete: bool) -> pd.DataFrame:
    data = sample.eligible(_read(sample.dataset, folder, sample.groups))
    return (data.dropna() if complete else data).reset_index(drop=True)


def load_key(path: Path) -> Key:
    try:
        source = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise BrokenKeyError(
            f"{path}, line {line}: this file is not saved as UTF-8, so a character here can't be "
            'read. Open it in your editor, choose "Save as", and set the encoding to UTF-8.'
        ) from None
    namespace: dict[str, Any] = {"__file__": str(path)}
    with _blaming(path, source):
        exec(compile(source, str(path), "exec"), namespace)
        if not callable(namespace.get("questions")):
            raise TypeError("A key needs a function called `questions`.")
    return Key(path, source, namespace)


def _require_question(name: object, question: object) -> None:
    if not str(name).isidentifier():
        raise ValueError(f"The question {name!r} must be named like a Python variable.")
    if isinstance(question, Written):
        if not isinstance(question.rubric, Mapping) or not question.rubric:
            raise TypeError(
                f'Give {name!r} a rubric with points: ask.Written({{"What to look for": 1}}).'
            )
        worth = list(question.rubric.values())
    elif isinstance(question, Question):
        worth = [question.points]
    else:
        raise TypeError(
            f"The question {name!r} is a {type(question).__name__}. "
            "Declare it with a kind of question, such as ask.Numeric(...)."
        )
    for points in worth:
        if not isinstance(points, Real) or not points >= 0:
            raise ValueError(f"The points of {name!r} must be 0 or more, and not {points!r}.")


@contextmanager
def _blaming(path: Path, source: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno or 0 for frame in frames if frame.filename == str(path)]
        place = f", line {lines[-1]}{_question_at(source, lines)}" if lines else ""
        raise BrokenKeyError(f"{path}{place}: {type(error).__name__}: {error}") from error


def _question_at(source: str, lines: list[int]) -> str:
    """Names the entry of the outermost dictionary in `questions` that holds one of the lines."""
    for function in ast.parse(source).body:
        if isinstance(function, ast.FunctionDef) and function.name == "questions":
            for node in ast.walk(function):
                if isinstance(node, ast.Return) and isinstance(node.value, ast.Dict):
                    for name, value in zip(node.value.keys, node.value.values, strict=True):
                        span = range(value.lineno, (value.end_lineno or 0) + 1)
                        if name and any(line in span for line in lines):
                            return f", question {ast.unparse(name)}"
    return ""
