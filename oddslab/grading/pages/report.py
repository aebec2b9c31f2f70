"""The class report: what needs attention, then the marks, the questions and the mistakes."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from oddslab.grading.pages.render import TEMPLATES
from oddslab.grading.pages.standing import (
    Standing,
    mistake_made,
    number_and_prompt,
    reading,
    standing,
)
from oddslab.grading.results import TO_MARK, QuestionResult, Status, StudentResult, format_marks
from oddslab.tutor.mistakes import Mistake
from oddslab.tutor.verdicts import Outcome

_MOST_BARS = 13
_MOST_MISTAKES = 8


@dataclass(frozen=True)
class Spread:
    """Of final marks once they are all known, and until then of automatic marks."""

    is_final: bool
    out_of: float
    scores: list[float]

    @property
    def summary(self) -> dict[str, float]:
        scores = self.scores
        return {
            "Median": median(scores),
            "Mean": round(fmean(scores), 1),
            "Lowest": min(scores),
            "Highest": max(scores),
        }

    @property
    def bars(self) -> dict[str, int]:
        """Bars a whole number of marks wide, each labelled with the lowest mark in it."""
        top = max(self.out_of, *self.scores)
        width = math.ceil((math.floor(top) + 1) / _MOST_BARS)
        counts = Counter(max(int(round(score, 2) // width), 0) for score in self.scores)
        return {format_marks(bar * width): counts[bar] for bar in range(int(top // width) + 1)}


@dataclass(frozen=True)
class QuestionSummary:
    number: int
    name: str
    prompt: str
    standings: Counter[Standing]
    share: float | None  # of the points, among the marked answers, once they are half of all
    faults: list[str]  # a message for each answer that the key failed on


@dataclass(frozen=True)
class CommonMistake:
    mistake: Mistake
    students: int
    questions: list[str]
    reading: str


def report_page(
    homework: str,
    results: Sequence[StudentResult],
    *,
    notes: Sequence[str],
    files: Mapping[str, str],
) -> str:
    """A self-contained HTML page that links to feedback/ID.html and to each of `files`."""
    by_status = {status: [r for r in results if r.status == status] for status in Status}
    waiting = by_status[Status.NEEDS_MARKING]
    questions = summarise_questions(results)
    mistakes = common_mistakes(results)
    return TEMPLATES.get_template("report.html").render(
        homework=homework,
        results=results,
        notes=notes,
        files=files,
        by_status=by_status,
        held=[r for r in waiting if _needs_more_than_marking(r)],
        noted=[r for r in by_status[Status.GRADED] if r.notes],
        late=[r for r in results if r.student.late or r.penalty],
        unmarked=[q for q in questions if q.standings[Standing.WAITING] > len(q.faults)],
        spread=spread_of_marks(results),
        questions=questions,
        answered=sum(bool(result.questions) for result in results),
        mistakes=mistakes[:_MOST_MISTAKES],
        rarer_mistakes=mistakes[_MOST_MISTAKES:],
        Standing=Standing,
    )


def _needs_more_than_marking(result: StudentResult) -> bool:
    """At first every student has an answer to mark, and listing them all would bury the rest."""
    is_marked = all(question.marks is not None for question in result.questions)
    return is_marked or any(not note.startswith(TO_MARK) for note in result.notes)


def spread_of_marks(results: Sequence[StudentResult]) -> Spread | None:
    scored = [r for r in results if r.auto_score is not None or r.score is not None]
    if not scored:
        return None
    final = [r.score for r in scored if r.score is not None]
    if len(final) == len(scored):
        return Spread(True, scored[0].max_score, final)
    out_of = max(sum(q.points for q in r.questions if q.verdict) for r in scored)
    automatic = [r.auto_score for r in scored if r.auto_score is not None]
    return Spread(False, out_of or scored[0].max_score, automatic)


def summarise_questions(results: Sequence[StudentResult]) -> list[QuestionSummary]:
    answers: defaultdict[str, list[QuestionResult]] = defaultdict(list)
    for result in results:
        for question in result.questions:
            answers[question.name].append(question)
    summaries = []
    for position, (name, given) in enumerate(answers.items(), start=1):
        number, prompt = number_and_prompt(given[0], position)
        shares = [q.marks / q.points for q in given if q.marks is not None and q.points]
        verdicts = [q.verdict for q in given if q.verdict]
        summaries.append(
            QuestionSummary(
                number,
                name,
                prompt,
                Counter(map(standing, given)),
                fmean(shares) if 2 * len(shares) >= len(given) else None,
                [verdict.message for verdict in verdicts if verdict.outcome == Outcome.OUR_FAULT],
            )
        )
    return summaries


def common_mistakes(results: Sequence[StudentResult]) -> list[CommonMistake]:
    """Commonest first. A student who makes the same mistake twice counts once."""
    mistakes: dict[str, Mistake] = {}
    students: defaultdict[str, set[str]] = defaultdict(set)
    questions: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        for question in result.questions:
            if mistake := mistake_made(question):
                mistakes.setdefault(mistake.id, mistake)
                students[mistake.id].add(result.student.id)
                questions[mistake.id][question.name] += 1
    found = [
        CommonMistake(
            mistake,
            len(students[id_]),
            [name for name, _ in questions[id_].most_common()],
            reading(mistake),
        )
        for id_, mistake in mistakes.items()
    ]
    return sorted(found, key=lambda common: (-common.students, common.mistake.id))
