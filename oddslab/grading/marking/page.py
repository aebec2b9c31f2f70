"""The marking page: one file that holds the answers, and needs no server or network."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from markupsafe import Markup

from oddslab.grading.judging.grader import Grader
from oddslab.grading.marking.saved import heading
from oddslab.grading.marking.shares import deal, shuffled
from oddslab.grading.reports.render import TEMPLATES, count, markdown
from oddslab.grading.reports.results import QuestionResult
from oddslab.grading.reports.tally import Tally
from oddslab.grading.reports.work import WorkReader


def marking_pages(
    grader: Grader, tally: Tally, read_work: WorkReader, shares: int | None
) -> dict[str, tuple[Iterable[str], str]]:
    """A page for the class and one for each share, by name, with what each is for."""
    if not (tally.graded and any(item.by_hand for item in tally.items.values())):
        return {}
    writer = _PageWriter(heading(grader.course, tally.homework), tally, read_work, grader.solutions)
    whole = writer.page(shuffled(tally.graded, tally.homework), "")
    pages = {"marking.html": (whole, "Mark the written answers here. Keep it from students.")}
    for number, students in deal(grader.course, tally.homework, tally.graded, shares).items():
        use = f"One marker’s share, with {count(len(students), 'student')}."
        pages[f"marking-{number}.html"] = (writer.page(students, f"share {number}"), use)
    return pages


@dataclass(frozen=True)
class _PageWriter:
    heading: Mapping[str, object]
    tally: Tally
    read_work: WorkReader
    solutions: Mapping[str, str]

    def page(self, students: Sequence[str], share: str) -> Iterable[str]:
        questions = [
            {
                "name": name,
                "number": item.number,
                "points": item.points,
                "prompt": str(markdown(item.prompt)),
                "model": str(markdown(self.solutions.get(name, ""))),
            }
            for name, item in self.tally.items.items()
            if item.by_hand
        ]
        return TEMPLATES.get_template("marking.html").generate(
            homework=self.tally.homework,
            share=share,
            setup=_json({"heading": self.heading, "questions": questions}),
            students=self._students(students),
        )

    def _students(self, students: Sequence[str]) -> Iterator[tuple[Markup, Markup]]:
        """What the page needs of each student at once, and what it needs only to show them."""
        parts: Any = TEMPLATES.get_template("work.html").module
        for student in students:
            result, work = self.tally.results[student], self.read_work(student)
            by_hand = [question for question in result.questions if question.item.by_hand]
            answers = {q.item.name: self._answer(student, q) for q in by_hand}
            shown = {
                "answers": {q.item.name: str(parts.written(q)) for q in by_hand},
                "values": str(parts.right_values(result)),
                "work": str(parts.all_code(result, work)),
                "pictures": work.pictures,
            }
            known = {"id": student, "name": result.student.label, "answers": answers}
            yield _json(known), _json(shown)

    def _answer(self, student: str, question: QuestionResult) -> dict[str, Any]:
        item, answer = question.item, question.answer
        history = self.tally.history(student, item)
        row = history.row(item, answer.digest)
        return {
            "digest": answer.digest,
            # There is none if the key failed on this student's sample.
            "rubric": list(answer.rubric.items()) or [("A full answer", item.points)],
            "isBlank": answer.credit == 0,
            "entered": {
                "points": row.points,
                "comment": row.comment,
                "lines": history.lines(answer.digest, row.points),
            },
            "dispute": history.dispute(item, answer.digest),
            "standing": history.standing,
            "read": [(mark.marker, mark.at) for mark in history.marks],
        }


def _json(value: object) -> Markup:
    """JSON that nothing in it can break out of a script element."""
    return Markup(msgspec.json.encode(value).decode().replace("<", r"\u003c"))
