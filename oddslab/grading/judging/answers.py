"""Judge each answer that a notebook reported, on the sample that it used."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from oddslab.grading.files import digest
from oddslab.grading.intake import quoted
from oddslab.grading.judging.run_log import Report, RunLog, described
from oddslab.grading.repair.cells import RepairedCell
from oddslab.grading.runner import ACCIDENTS
from oddslab.grading.store.editions import Edition, Item
from oddslab.grading.store.gradings import Answer, Doubt, Grading, Slip
from oddslab.tutor.copies import Fingerprint
from oddslab.tutor.handout import SETUP
from oddslab.tutor.keys import BrokenKeyError, Key, Questions
from oddslab.tutor.mistakes import Mistake
from oddslab.tutor.questions import Written
from oddslab.tutor.samples import normalise_id
from oddslab.tutor.sheets import Marked, Sheet, judge_sheet
from oddslab.tutor.verdicts import Outcome

_KEY_FAILED = "This could not be marked automatically. The fault is ours, not yours."
_NOT_ASKED = "This question was added or changed after you got the homework."
_NO_DATA = "Your data could not be drawn when this was graded, so a person will look at it."
_UNREADABLE = (Outcome.NOT_ATTEMPTED, Outcome.WRONG_FORM)


@dataclass(frozen=True)
class AnswerJudge:
    """Judges the notebooks that were made from one edition, `used`, by the current one's key."""

    key: Key
    current: Edition
    used: Edition
    follow_through: bool
    whole_file: Sequence[Fingerprint]

    def judge(self, run: RunLog, saved: Mapping[str, Report]) -> Grading:
        """Grade a run. `saved` are the reports in the notebook as handed in, which earn nothing."""
        items = self.current.items
        reports = {name: run.report(name) for name, item in items.items() if not item.by_hand}
        # One sample for the whole notebook, or each answer could name the sample that suits it.
        ids = _ids_in(reports.values())
        typed_id = next(iter(ids), "")
        questions, failure, notes = self._questions(run, typed_id)
        values = self._values(reports)
        sheet = self._sheet(questions, values)
        own = {n: r for n, r in saved.items() if _ids_in([r]) == [typed_id] and "answer" in r}
        values_saved = self._values({name: own[name] for name in reports if name in own})
        is_same = all(values.get(name) == value for name, value in values_saved.items())
        as_saved = sheet if is_same else self._sheet(questions, values | values_saved)

        answers = {}
        for name, item in items.items():
            if item.by_hand:
                answer = self._written(run.cell(name), item)
                if isinstance(asked := questions.get(name), Written):
                    answer = replace(answer, rubric={t: float(p) for t, p in asked.rubric.items()})
            elif name not in sheet.marked:
                answer = _for_a_person(failure)
            else:
                answer = self._automatic(sheet.marked[name], name, reports[name], name in values)
                then = as_saved.marked[name] if name in values_saved else None
                is_as_saved = "problem" in reports[name] and saved.get(name) == reports[name]
                doubt = None if is_as_saved else _doubt(answer, then, name, run)
                answer = replace(_explained(answer, name, run), doubt=doubt)
            reported = reports.get(name, {}).get("answer")
            answers[name] = replace(answer, digest=answer_digest(run.cell(name), reported))

        is_short = any(answers[name].credit != 1 for name in reports)
        doubts = [*_id_doubts(ids, saved_id(saved) if is_short else None), sheet.doubt]
        changed = [
            f"{name} is changed further down. Its value at its check was marked."
            for name in reports
            if answers[name].credit == 0 and answers[name].text and run.is_changed_later(name)
        ]
        accidents = run.accidents()
        told = [f"One of your cells did not finish. {error['evalue']}" for error in accidents]
        return Grading(
            typed_id=typed_id,
            answers=answers,
            right_numbers=sheet.right_numbers,
            wrong_numbers=sheet.wrong_numbers,
            doubts=tuple(filter(None, doubts)),
            notes=tuple(
                dict.fromkeys([*notes, *changed, *(f"{described(e)}." for e in accidents)])
            ),
            student_notes=tuple(dict.fromkeys([*changed, *told])),
        )

    def _questions(self, run: RunLog, typed_id: str) -> tuple[Questions, str, list[str]]:
        """The questions on a sample; what to tell the student of any that is missing; and notes."""
        if error := run.error(SETUP):
            return {}, _NO_DATA, [f"The cell that draws the data failed: {described(error)}."]
        renamed = self.used.table_names(self.current)
        try:
            data = {renamed.get(n, n): table for n, table in self.used.data_for(typed_id).items()}
            if lacking := [table for table in self.key.samples if table not in data]:
                return {}, _NOT_ASKED, [f"Their handout drew no table called {quoted(lacking)}."]
            found = self.key.questions(**{table: data[table] for table in self.key.samples})
        except (BrokenKeyError, ValueError) as fault:
            return {}, _KEY_FAILED, [f"The key failed on this student's sample: {fault}"]
        return {name: found[name] for name in self.current.items if name in found}, _KEY_FAILED, []

    def _values(self, reports: Mapping[str, Report]) -> dict[str, Any]:
        """Each reported answer, with an option given the letter that it has now, if it has one."""
        values: dict[str, Any] = {}
        for name, report in reports.items():
            value, asked = report.get("answer", ...), self.used.items.get(name)
            if asked and isinstance(value, str) and value in asked.options:
                value = _same_option(value, asked.options, self.current.items[name].options)
                values |= {name: value} if value else {}
            else:
                values[name] = value
        return values

    def _sheet(self, questions: Questions, values: Mapping[str, Any]) -> Sheet:
        # The student's own handout numbers the questions that they were asked.
        items = self.current.items | self.used.items
        return judge_sheet(
            questions,
            values,
            follow_through=self.follow_through,
            whole_file=self.whole_file,
            labels={name: f"question {item.number}" for name, item in items.items()},
        )

    def _written(self, cell: RepairedCell, item: Item) -> Answer:
        text = cell.text or ("[a picture]" if cell.pictures else "")
        if item.name not in self.used.items:
            return Answer(text, None) if text.strip() else _for_a_person(_NOT_ASKED)
        # Code for a person to mark could be in any cell, so it is never taken to be blank.
        return Answer(text, None if cell.kind == "code" or text.strip() else 0.0)

    def _automatic(self, marked: Marked, name: str, report: Report, was_asked: bool) -> Answer:
        verdict = marked.verdict
        if verdict.outcome == Outcome.OUR_FAULT:
            return _for_a_person(_KEY_FAILED)
        forms = [edition.setup["forms"].get(name) for edition in (self.used, self.current)]
        if not was_asked or (verdict.outcome in _UNREADABLE and forms[0] != forms[1]):
            return _for_a_person(_NOT_ASKED)
        if marked.given and verdict.credit < 1 and self.used.asked_otherwise(name, self.current):
            return replace(_for_a_person(_NOT_ASKED), text=marked.given)
        answer = Answer(
            marked.given,
            verdict.credit,
            outcome=verdict.outcome,
            message=verdict.message,
            slips=tuple(map(as_slip, verdict.mistakes)),
            reading=_reading(*marked.reread) if marked.reread and verdict.credit < 1 else "",
            right=marked.right,
            follows=verdict.follows,
        )
        if "answer" not in report and isinstance(report.get("problem"), str):
            return replace(answer, outcome=Outcome.WRONG_FORM, message=report["problem"][:500])
        return answer


def answer_digest(cell: RepairedCell, reported: object) -> str:
    """A fingerprint of what a marker sees of an answer."""
    pictures = [sorted(bundle.items()) for bundle in cell.pictures.values()]
    return digest(cell.text, pictures or reported)


def saved_id(saved: Mapping[str, Report]) -> str | None:
    """The id that the checks showed when the student last ran them, if they ever did."""
    return next(iter(_ids_in(report for report in saved.values() if "answer" in report)), None)


def as_slip(mistake: Mistake) -> Slip:
    reading = _reading(mistake.lesson, mistake.section) if mistake.lesson else ""
    return Slip(mistake.id, mistake.did, mistake.nudge, reading)


def _reading(lesson: int, section: str) -> str:
    return f"Lesson {lesson}" + (f", “{section}”" if section else "")


def _ids_in(reports: Iterable[Report]) -> list[str]:
    """The ids that reports name, commonest first."""
    texts = (str(report["student_id"]) for report in reports if "student_id" in report)
    ids = Counter(normalise_id(text.encode(errors="replace").decode()) for text in texts)
    return [typed for typed, _ in ids.most_common()]


def _id_doubts(ids: list[str], saved: str | None) -> Iterator[str]:
    if len(ids) > 1:
        yield f"The answers report {len(ids)} different ids, and all were marked on one sample."
    if saved is not None and saved != next(iter(ids), ""):
        yield (
            f"The notebook was last run with the id “{saved[:60]}”, so any numbers that were "
            "typed in come from another sample than the one that was marked."
        )


def _same_option(letter: str, then: dict[str, str], now: dict[str, str]) -> str | None:
    """The letter that an option has now, or None if that can't be told."""
    letters = {words: new for new, words in now.items()}
    if then[letter] in letters:
        return letters[then[letter]]
    only_reworded = all(now.get(other) == then[other] for other in then if other != letter)
    return letter if only_reworded and letter in now else None


def _for_a_person(reason: str) -> Answer:
    return Answer("", None, outcome=Outcome.OUR_FAULT, message=reason)


def _explained(answer: Answer, name: str, run: RunLog) -> Answer:
    """Say why an answer is missing, if its code stopped."""
    if answer.outcome != Outcome.NOT_ATTEMPTED or not (error := run.error(name)):
        return answer
    cause = f"Your code stopped before it gave an answer: {described(error)}."
    message = error["evalue"] if error["ename"] in ACCIDENTS else cause
    return replace(answer, outcome=Outcome.OTHER, message=message)


def _doubt(answer: Answer, saved: Marked | None, name: str, run: RunLog) -> Doubt | None:
    """Whether an answer may have lost its marks only because this is not the student's computer."""
    if answer.credit is None or answer.credit == 1:
        return None
    suspect = run.suspect_line(name)
    if saved is None:
        return Doubt(suspect) if suspect and run.is_attempted(name) else None
    if saved.verdict.credit > answer.credit or (suspect and saved.given != answer.text):
        return Doubt(suspect or run.likeliest_line(name), saved.given, saved.verdict.credit)
    return None
