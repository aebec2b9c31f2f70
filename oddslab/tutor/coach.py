"""Check, hint and solution for one question, as lessons and practice problems both offer them."""

from dataclasses import dataclass

from oddslab.tutor.answers import read_answer
from oddslab.tutor.notices import AMBER, BLUE, GREEN, GREY, RED, show
from oddslab.tutor.questions import Numeric, Question
from oddslab.tutor.verdicts import Outcome, Verdict


@dataclass
class Coach:
    """`hint_call` and `solution_call` are what the learner types to get those."""

    question: Question
    hint_call: str
    solution_call: str
    hints_given: int = 0

    def check(self, value: object) -> Verdict:
        try:
            verdict = self.question.judge(value)
        except Exception as error:
            return report_our_fault(error)
        stuck = f"For a hint, run `{self.hint_call}`."
        match verdict.outcome:
            case Outcome.NOT_ATTEMPTED:
                advice = "Replace `...` with your answer, and run the cell again."
                show("○ Not answered yet", f"{advice} {stuck}", colour=GREY)
            case Outcome.WRONG_FORM:
                show("△ I can't read that answer", verdict.message, colour=AMBER)
            case Outcome.RIGHT:
                show("✓ Right", self.question.working, colour=GREEN)
            case Outcome.ROUNDED_EARLY:
                show("≈ Nearly", self._echo(value), verdict.message, colour=AMBER)
            case _:
                show("✗ Not yet", self._echo(value), verdict.message, stuck, colour=RED)
        return verdict

    def hint(self) -> None:
        hints = self.question.hints
        self.hints_given = min(self.hints_given + 1, len(hints))
        steps = [f"{n}. {hint}" for n, hint in enumerate(hints[: self.hints_given], start=1)]
        more = (
            "Run this again for another hint."
            if self.hints_given < len(hints)
            else f"Still stuck? `{self.solution_call}` shows it worked through."
        )
        show(f"Hint {self.hints_given} of {len(hints)}", "\n".join(steps), more, colour=BLUE)

    def _echo(self, value: object) -> str:
        words = self.question.describe(read_answer(value, self.question.form))
        return f"Your answer: {words}" + "." * isinstance(self.question, Numeric)


def show_solution(code: str, working: str = "") -> None:
    show("Worked solution", f"```python\n{code}\n```", working, colour=BLUE)


def report_our_fault(error: Exception) -> Verdict:
    message = f"Your answer may well be right. Please pass this on to your instructor: `{error}`"
    show("! The checker has a fault, and it is ours", message, colour=AMBER)
    return Verdict(Outcome.OUR_FAULT, message)
