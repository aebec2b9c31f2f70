"""The parts of a task that come from its key: the options to read, and the stub to fill in."""

from oddslab.tutor.answers import Form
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
    """Code to fill in. Words have their quotes already, so their options are listed without."""
    form = question.form
    if isinstance(form, dict):
        slots = [f'    "{slot}": {_blank(part)},  # {_wanted(part)}' for slot, part in form.items()]
        return "\n".join([f"{name} = {{", *slots, "}"])
    if isinstance(form, list):
        lettered = all(len(option) == 1 for option in form)
        options = f"{', '.join(form[:-1])} or {form[-1]}" if lettered else _wanted(form)
        return f'{name} = ""  # Between the quotes, type {options}'
    return f"{name} = ..."


def how_to_answer(form: Form, blank: object) -> str:
    """What to do with a stub. In earlier editions, words have three dots in place of quotes."""
    if isinstance(form, int | str):
        return "Replace `...` with your answer."
    if isinstance(form, list):
        if blank is ...:
            return f'Replace `...` with your choice in quotes, as in `"{form[0]}"`.'
        return "Type your choice between the quotes."
    if not isinstance(blank, dict):
        return "This answer is a sentence. Copy its lines, from `{` to `}`, and fill in each one."
    if all(part is ... for part in blank.values()):
        return "Replace each `...` with a number, or with one of the choices in quotes."
    numbers = ", and replace `...` with a number" * ("..." in map(_blank, form.values()))
    return f"On each line, copy one of the choices into the empty quotes{numbers}."


def _blank(form: Form) -> str:
    return '""' if isinstance(form, list) else "..."


def _wanted(form: Form) -> str:
    if isinstance(form, list):
        return " | ".join(form)
    if isinstance(form, str):
        return 'a number, or "<0.001"'
    return "a number" if form == 1 else f"a list of {form} numbers"
