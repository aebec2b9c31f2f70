"""The parts of a task that come from its key: the options to read, and the stub to fill in."""

import json

from oddslab.tutor.questions import Choice, Question, Sentence, Written

# nbgrader has one stub for all cells, so each cell carries its own and nbgrader's is empty.
CODE_STUB = {"python": ""}
TEXT_STUB = "*Double-click here, and replace this line with your answer.*"


def options_text(question: Question | Written | None) -> str:
    """Markdown to follow the prompt."""
    if isinstance(question, Choice):
        return "\n".join(f"- {question.describe(answer)}" for answer in question.form)
    if isinstance(question, Sentence):
        blanks = {slot: f"**[{slot}]**" for slot in question.slots}
        return "> " + question.template.format(**blanks)
    return ""


def stub(name: str, question: Question) -> str:
    if not isinstance(question, Sentence):
        is_choice = isinstance(question, Choice)
        return f"{name} = ..." + (f"  # {_alternatives(question)}" if is_choice else "")
    slots = [
        f'    "{slot}": ...,  # {_alternatives(part)}' for slot, part in question.slots.items()
    ]
    return "\n".join([f"{name} = {{", *slots, "}"])


def _alternatives(question: Question) -> str:
    if isinstance(question.form, int):
        return "a number" if question.form == 1 else f"a list of {question.form} numbers"
    *others, last = (json.dumps(option, ensure_ascii=False) for option in question.form)
    return f"{', '.join(others)} or {last}"
