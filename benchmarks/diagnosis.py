"""How many learners' slips are named, how many random numbers are, and how long a check takes.

Run `python benchmarks/diagnosis.py`. The learners' code is in tests/tutor/learners/.
"""

import ast
import csv
import gc
import io
import random
import re
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import oddslab as ol
from oddslab.content import AUTOGRADER
from oddslab.tutor.keys import Questions, load_key
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.questions import Question
from oddslab.tutor.samples import draw_samples
from oddslab.tutor.syllabus import key_path, lesson_masters
from oddslab.tutor.verdicts import Outcome, Verdict

LEARNERS = Path(__file__).parents[1] / "tests/tutor/learners"
HOMEWORK = sorted(path.stem for path in AUTOGRADER.glob("keys/*.py"))
STUDENT, SEED, DRAWS = "fresh", "benchmark", 50
WRITTEN = {
    "Unrounded": ".17g",
    **{f"{n} figures": f".{n}g" for n in (4, 3, 2)},
    **{f"{n} decimal{'s' * (n > 1)}": f".{n}f" for n in (3, 2, 1)},
}

Row = dict[str, str]

_CELL = re.compile(r"^```python([^\n]*)\n(.*?)\n```$", re.MULTILINE | re.DOTALL)
_SHOWS = re.compile(r"\b(plt|sns|lesson)\b|\.plot\b|oddslab\.display")


@cache
def questions_of(notebook: str) -> Questions:
    """`notebook` is a lesson's number or a homework's name."""
    if notebook.isdigit():
        return load_key(key_path(lesson_masters()[int(notebook)])).questions()
    return load_key(AUTOGRADER / f"keys/{notebook}.py").questions_for(STUDENT, SEED)


@cache
def variables_of(notebook: str) -> dict[str, dict[str, Any]]:
    if notebook.isdigit():
        return work_through(lesson_masters()[int(notebook)].read_text("utf-8"), {})
    data = draw_samples(load_key(AUTOGRADER / f"keys/{notebook}.py").samples, STUDENT, SEED)
    return work_through((AUTOGRADER / f"masters/{notebook}.md").read_text("utf-8"), data)


def work_through(master: str, data: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """For each task, what a learner has after its worked solution, and any later names too."""
    variables: dict[str, Any] = {"display": lambda *_: None, "ol": ol, **data}
    at_task = {}
    for head, cell in _CELL.findall(master):
        for code in map(ast.unparse, ast.parse(cell).body if "holds=" not in head else ()):
            # Drawing is slow, and what is left out leaves some later statements without a name.
            if not _SHOWS.search(code):
                with suppress(NameError):
                    run(code, variables)
        if task := re.search(r'task="(\w+)"', head):
            at_task[task[1]] = dict(variables)
    return {task: variables | then for task, then in at_task.items()}


def run(code: str, variables: dict[str, Any]) -> None:
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        exec(code, variables)


def value_of(code: str, variables: dict[str, Any]) -> Any:
    """Run the code, and give its last line's value, as a notebook's cell does."""
    *steps, last = map(ast.unparse, ast.parse(code).body)
    run("\n".join([*steps, f"_value = {last}"]), variables)
    return variables["_value"]


def answers(path: Path, wanted: Callable[[Row], bool]) -> Iterator[tuple[Row, Question, Any]]:
    """Each row, with its question and its code's value. A row with no task only defines names."""
    defined: dict[str, list[str]] = defaultdict(list)
    for row in csv.DictReader(io.StringIO(path.read_text("utf-8"))):
        if not row["task"]:
            defined[row["notebook"]].append(row["code"])
        elif wanted(row):
            variables = dict(variables_of(row["notebook"])[row["task"]])
            answer = value_of("\n".join([*defined[row["notebook"]], row["code"]]), variables)
            question = questions_of(row["notebook"])[row["task"]]
            assert isinstance(question, Question)
            yield row, question, answer


def cases(path: Path, wanted: Callable[[Row], bool] = bool) -> Iterator[tuple[Row, Verdict]]:
    return ((row, question.judge(answer)) for row, question, answer in answers(path, wanted))


def name_of(verdict: Verdict) -> str:
    """What the tutor said, as the column `named` has it."""
    if verdict.outcome in (Outcome.RIGHT, Outcome.ROUNDED_EARLY):
        return verdict.outcome.value
    return " + ".join(sorted(mistake.id for mistake in verdict.mistakes))


def naming_rates() -> None:
    print("| Answers | Wrong | Rightly named | Called right | Right | Accepted |")
    print("|:--|--:|--:|--:|--:|--:|")
    for path in sorted(LEARNERS.glob("*.csv")):
        count: Counter[str] = Counter()
        for row, verdict in cases(path):
            kind = "right" if row["class"] == "right" else "wrong"
            count[kind] += 1
            count[f"{kind}, full marks"] += verdict.credit == 1
            count[f"{kind}, named"] += bool(row["named"]) and name_of(verdict) == row["named"]
        named, wrong = count["wrong, named"], count["wrong"]
        print(
            f"| {path.stem} | {wrong} | {named} ({named / wrong:.0%}) "
            f"| {count['wrong, full marks']} | {count['right']} | {count['right, full marks']} |"
        )


def numeric_questions() -> Iterator[Numeric]:
    for notebook in [*map(str, lesson_masters()), *HOMEWORK]:
        for question in questions_of(notebook).values():
            if isinstance(question, Numeric) and not question.exact:
                yield question


def within_a_factor(reach: float, question: Numeric, rng: random.Random) -> list[float]:
    return [x * reach ** rng.uniform(-1, 1) for x in question.right_answer()]


def uniform(question: Numeric, rng: random.Random) -> list[float]:
    """Any probability or difference of two, or else anything up to three times the answer."""
    right, within = question.right_answer(), question.within
    if within.high == 1:
        return [rng.uniform(within.low, 1) for _ in right]
    if within.null == 0:
        return [rng.uniform(-3, 3) * max(1, abs(x)) for x in right]
    return sorted(rng.uniform(0, 3 * x) for x in right)


def false_names() -> None:
    kinds: dict[str, Callable[[Numeric, random.Random], list[float]]] = {
        "Within a factor of 2": partial(within_a_factor, 2),
        "Within a factor of 5": partial(within_a_factor, 5),
        "Uniform": uniform,
    }
    print(f"\n| Random wrong numbers | {' | '.join(WRITTEN)} |\n|:--|{'--:|' * len(WRITTEN)}")
    for kind, draw in kinds.items():
        rates = []
        for form in WRITTEN.values():
            rng, named, tried = random.Random(kind), 0, 0
            for question in numeric_questions():
                for _ in range(DRAWS):
                    verdict = question.judge([float(f"{x:{form}}") for x in draw(question, rng)])
                    tried += verdict.credit < 1
                    named += verdict.message.startswith("It looks as if")
            rates.append(f"{named / tried:.1%}")
        print(f"| {kind} | {' | '.join(rates)} |", flush=True)


def names_kept_when_rounded() -> None:
    """Of the learners' slips that are rightly named, those that keep the name once rounded."""
    kept: Counter[str] = Counter()
    for path in sorted(LEARNERS.glob("*.csv")):
        for row, question, answer in answers(path, lambda row: row["named"] not in ("", "right")):
            if isinstance(question, Numeric) and not question.exact:
                for label, form in WRITTEN.items():
                    verdict = question.judge([float(f"{x:{form}}") for x in question.read(answer)])
                    kept[label] += name_of(verdict) == row["named"]
    shares = (f"{count / kept['Unrounded']:.0%}" for count in kept.values())
    print(f"| Learners' slips that keep their name | {' | '.join(shares)} |")


def slowest_checks() -> None:
    """The first check of a task is its slowest, and one that finds nothing searches furthest."""
    import statsmodels.formula.api  # noqa: F401 - every lesson has imported it by then

    times = []
    for number, master in lesson_masters().items():
        questions = load_key(key_path(master)).questions().values()
        gc.collect()  # A learner's kernel doesn't hold the garbage of other lessons.
        for question in questions:
            for part in question.parts().values() if isinstance(question, Question) else ():
                if isinstance(part, Numeric):
                    answer = [x * 1.234567891**n for n, x in enumerate(part.right_answer(), 1)]
                    start = time.process_time()
                    part.judge(answer)
                    times.append((time.process_time() - start, number))
    times.sort()
    (median, _), (slowest, lesson) = times[len(times) // 2], times[-1]
    print(
        f"A check that finds nothing takes {median:.2f} s of CPU time at the median of {len(times)}"
        f" tasks, and {slowest:.2f} s at most (lesson {lesson}).\n"
    )


if __name__ == "__main__":
    slowest_checks()
    naming_rates()
    false_names()
    names_kept_when_rounded()
