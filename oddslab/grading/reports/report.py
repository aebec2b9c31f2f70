"""The class report: what needs attention, then the marks, the questions and the mistakes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from oddslab.grading.reports.changes import MarkChange
from oddslab.grading.reports.render import TEMPLATES
from oddslab.grading.reports.results import QuestionResult, Status, StudentResult, format_marks
from oddslab.grading.reports.standing import Standing, rubric_lines, slips_made, standing
from oddslab.grading.reports.work import WorkReader
from oddslab.grading.store.editions import Item
from oddslab.grading.store.gradings import Slip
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
    item: Item
    standings: Counter[Standing]
    share: float | None  # of the points, among the marked answers, once they are half of all
    to_mark: int
    followed_through: int
    faults: list[str]  # a message for each answer that the key failed on


@dataclass(frozen=True)
class CommonSlip:
    slip: Slip
    students: int
    questions: list[str]


def report_page(
    homework: str,
    results: Sequence[StudentResult],
    read_work: WorkReader,
    *,
    warnings: Sequence[str] = (),
    notes: Sequence[str] = (),
    changes: Sequence[MarkChange] = (),
    files: Mapping[str, str] = {},
) -> Iterator[str]:
    """An HTML page, in pieces. It holds each student's work, and links to each of `files`.

    The work is in the page itself because JupyterLab's viewer can follow no link to another file.
    """
    by_status = {status: [r for r in results if r.status == status] for status in Status}
    questions, slips = summarise_questions(results), common_slips(results)
    return TEMPLATES.get_template("report.html").generate(
        homework=homework,
        results=results,
        warnings=warnings,
        notes=notes,
        changes=changes,
        files=files,
        by_status=by_status,
        held=[r for r in results if r.holds],
        noted=[r for r in results if r.questions and r.notes and not r.holds],
        late=[r for r in results if r.student.late or r.penalty],
        spread=spread_of_marks(results),
        questions=questions,
        answered=sum(bool(result.questions) for result in results),
        mistakes=slips[:_MOST_MISTAKES],
        rarer_mistakes=slips[_MOST_MISTAKES:],
        Standing=Standing,
        standing=standing,
        rubric_lines=rubric_lines,
        read_work=read_work,
    )


def spread_of_marks(results: Sequence[StudentResult]) -> Spread | None:
    scored = [r for r in results if r.auto_score is not None or r.score is not None]
    if not scored:
        return None
    final = [r.score for r in scored if r.score is not None]
    if len(final) == len(scored):
        return Spread(True, scored[0].max_score, final)
    out_of = max(sum(q.item.points for q in r.questions if not q.item.by_hand) for r in scored)
    automatic = [r.auto_score for r in scored if r.auto_score is not None]
    return Spread(False, out_of or scored[0].max_score, automatic)


def summarise_questions(results: Sequence[StudentResult]) -> list[QuestionSummary]:
    answers: defaultdict[Item, list[QuestionResult]] = defaultdict(list)
    for result in results:
        for question in result.questions:
            answers[question.item].append(question)
    summaries = []
    for item, given in answers.items():
        shares = [q.marks / item.points for q in given if q.marks is not None and item.points]
        waiting = [question.answer for question in given if question.marks is None]
        summaries.append(
            QuestionSummary(
                item,
                Counter(map(standing, given)),
                fmean(shares) if 2 * len(shares) >= len(given) else None,
                sum(not answer.outcome for answer in waiting),
                sum(bool(question.answer.follows) for question in given),
                [answer.message for answer in waiting if answer.outcome == Outcome.OUR_FAULT],
            )
        )
    return summaries


def common_slips(results: Sequence[StudentResult]) -> list[CommonSlip]:
    """The named slips, commonest first. A student who makes one twice counts once."""
    students: defaultdict[Slip, set[str]] = defaultdict(set)
    questions: defaultdict[Slip, Counter[str]] = defaultdict(Counter)
    for result in results:
        for question in result.questions:
            for slip in slips_made(question):
                students[slip].add(result.student.id)
                questions[slip][question.item.name] += 1
    found = [
        CommonSlip(slip, len(ids), [name for name, _ in questions[slip].most_common()])
        for slip, ids in students.items()
    ]
    return sorted(found, key=lambda common: (-common.students, common.slip.id, common.slip.did))
