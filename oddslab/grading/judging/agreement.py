"""Whether a key and a handout describe the same homework."""

from collections.abc import Iterator

from oddslab.grading.course import CourseError
from oddslab.grading.store.editions import Edition
from oddslab.tutor.handout import STUDENT_ID
from oddslab.tutor.keys import Key, Questions
from oddslab.tutor.prompts import options_text
from oddslab.tutor.questions import Choice, Question


def require_agreement(homework: str, key: Key, handout: Edition) -> Questions:
    """The key's questions on the blank id's sample, or an error that lists what differs."""
    samples = {name: sample.settings for name, sample in key.samples.items()}
    if samples != handout.setup["samples"]:
        differences = ["SAMPLES is not what the notebook draws."]
    else:
        questions = key.questions_for("", handout.setup["seed"], handout.files)
        differences = list(_differences(questions, handout))
        if not differences:
            return questions
    listed = "".join(f"\n- {difference}" for difference in differences)
    raise CourseError(
        f"{key.path} does not fit the notebook.{listed}\nQuestions, points and options come from "
        f"the key. After changing them there, run `oddslab release {homework}`. Students who "
        "have the earlier handout are still marked on it."
    )


def _differences(questions: Questions, handout: Edition) -> Iterator[str]:
    if STUDENT_ID not in handout.named:
        yield "The notebook has no student_id cell."
    for label, cell in handout.named.items():
        if cell.metadata.nbgrader.get("task"):
            yield f"{label} is a task cell. Make it a manually graded answer."
    for name, item in handout.items.items():
        if name not in questions and not item.by_hand:
            yield f"{item.grade_id} is an automatic test, but the key has no such question."
    for name, question in questions.items():
        found = handout.items.get(name)
        if found is None or found.by_hand == isinstance(question, Question):
            yield f"{name} is not in the notebook, or is another kind of question there."
        elif found.points != question.points:
            yield f"{name} is worth {found.points:g} in the notebook, not {question.points:g}."
        elif isinstance(question, Question) and question.form != handout.setup["forms"].get(name):
            yield f"{name} takes another form of answer in the notebook."
        elif isinstance(question, Choice) and options_text(question) not in found.prompt:
            yield f"{name} has other options in the notebook."
