"""Check, hint and solution for one task, as lessons and practice problems both offer them."""

from collections.abc import Sequence
from dataclasses import dataclass

from oddslab.tutor.notices import AMBER, BLUE, GREEN, GREY, RED, show
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.prompts import how_to_answer
from oddslab.tutor.questions import Question
from oddslab.tutor.syllabus import anchor, notebook_name
from oddslab.tutor.verdicts import Outcome, Verdict

# Sections that hold tasks, and teach nothing new.
_WITHOUT_TEACHING = ("Review", "On your own", "Recap", "A place to stop")


@dataclass
class Hints:
    """A task's hints. `solution_call` is what the learner types to get the worked solution."""

    steps: Sequence[str]
    solution_call: str
    given: int = 0

    def show_next(self, task: str = "") -> None:
        self.given = min(self.given + 1, len(self.steps))
        steps = [f"{n}. {hint}" for n, hint in enumerate(self.steps[: self.given], start=1)]
        title = f"Hint {self.given} of {len(self.steps)}" + f" for {task}" * bool(task)
        if self.given < len(self.steps):
            show(title, "\n".join(steps), colour=BLUE, folds=self.folds()[self.given :])
        else:
            show(title, "\n".join(steps), self._still_stuck(), colour=BLUE)

    def folds(self) -> list[tuple[str, str]]:
        """Every hint, to unfold in a notice. The last says how to get the solution."""
        last = [f"{step}\n\n{self._still_stuck()}" for step in self.steps[-1:]]
        return hint_folds([*self.steps[:-1], *last])

    def _still_stuck(self) -> str:
        return f"Still stuck? For the worked solution, run `{self.solution_call}` in a new cell."


def hint_folds(steps: Sequence[str]) -> list[tuple[str, str]]:
    """Hints as a notice unfolds them, one by one."""
    return [("Show another hint" if n else "Show a hint", step) for n, step in enumerate(steps)]


def judge(question: Question, value: object) -> Verdict:
    """The question's verdict, even if the question is broken."""
    try:
        return question.judge(value)
    except Exception as error:
        return our_fault(error)


def show_verdict(
    question: Question,
    value: object,
    verdict: Verdict,
    hints: Hints | None,
    note: str = "",
    lesson: int | None = None,
    read: Sequence[str] = (),
) -> None:
    """Say what the verdict is, then the `note`.

    `lesson` is the one that is on the screen, and `read` are its sections up to this task's.
    """
    folds = hints.folds() if hints else []
    match verdict.outcome:
        case Outcome.OUR_FAULT:
            show_our_fault(verdict)
        case Outcome.NOT_ATTEMPTED:
            advice = f"{how_to_answer(question.form, value)} Then run the cell again."
            show("○ Not answered yet", advice, note, colour=GREY, folds=folds)
        case Outcome.WRONG_FORM:
            show("△ I can't read that answer", verdict.message, colour=AMBER, folds=folds)
        case Outcome.RIGHT:
            show("✓ Right", question.working, note, colour=GREEN)
        case Outcome.ROUNDED_EARLY:
            show("≈ Nearly", _echo(question, value), verdict.message, note, colour=AMBER)
        case _:
            said = (_echo(question, value), verdict.message, note)
            reread = _section(question, verdict, lesson, read)
            show("✗ Not yet", *said, colour=RED, reread=reread, folds=folds)


def _echo(question: Question, value: object) -> str:
    words = question.describe(question.read(value))
    return f"Your answer: {words}" + "." * isinstance(question, Numeric)


def _section(
    question: Question, verdict: Verdict, on_screen: int | None, read: Sequence[str]
) -> tuple[str, str] | None:
    """The section about the slip that was made or else about the question, but never one ahead."""

    def is_read(lesson: int, section: str) -> bool:
        return on_screen is None or lesson < on_screen or (lesson == on_screen and section in read)

    places = [(slip.lesson, slip.section) for slip in verdict.mistakes if slip.lesson]
    if on_screen and read and read[-1] not in _WITHOUT_TEACHING:
        places.append((on_screen, read[-1]))
    places += [question.reread] if question.reread else []
    lesson, section = next((place for place in places if is_read(*place)), (0, ""))
    if not lesson:
        return None
    if lesson == on_screen:
        return f"“{section}”, in this lesson", anchor(section)
    return f"“{section}”, in lesson {lesson}", notebook_name(lesson) + anchor(section)


def code_block(code: str) -> str:
    return f"```python\n{code}\n```"


def show_solution(code: str, working: str, task: str = "") -> None:
    show("Worked solution" + f" for {task}" * bool(task), code_block(code), working, colour=BLUE)


def our_fault(error: Exception) -> Verdict:
    said = str(error) or type(error).__name__
    message = f"Your answer may well be right. Please pass this on to your instructor: `{said}`"
    return Verdict(Outcome.OUR_FAULT, message)


def show_our_fault(verdict: Verdict) -> None:
    show("! The checker has a fault, and it is ours", verdict.message, colour=AMBER)
