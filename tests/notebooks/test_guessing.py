"""The lessons' tasks can't be passed by a trick: a way of guessing, or reading the next lines."""

import re
from collections import Counter
from functools import cache
from math import sqrt

import pytest

from oddslab.tutor.keys import load_key
from oddslab.tutor.masters import PROMPT_MARK, read_master
from oddslab.tutor.numeric import Numeric
from oddslab.tutor.questions import Choice, Sentence
from oddslab.tutor.syllabus import key_path, lesson_masters

PARTS = {"lessons 1-7": range(1, 8), "lessons 8-14": range(8, 15), "all lessons": range(1, 15)}
HEDGE = re.compile(
    r"\b(can't (tell|say|know)|cannot|depend\w*|either|open|may|might|could|mixture|not enough)\b",
    re.IGNORECASE,
)


@cache
def questions(lesson):
    return load_key(key_path(lesson_masters()[lesson])).questions()


def of_form(form, lessons):
    return [q for lesson in lessons for q in questions(lesson).values() if isinstance(q, form)]


def right_words(choice):
    return list(choice.options)[choice.form.index(choice.right_answer())]


def of_length(extreme):
    return lambda options: [o for o in options if len(o) == extreme(map(len, options))]


STRATEGIES = {
    "hedged": lambda options: [option for option in options if HEDGE.search(option)],
    "longest": of_length(max),
    "shortest": of_length(min),
    **{letter: lambda options, i=i: options[i : i + 1] for i, letter in enumerate("abcd")},
}


def assert_about_chance(label, choices, pick):
    """Guess at random among the options that `pick` gives, wherever it gives any."""
    tried = [(choice, picked) for choice in choices if (picked := pick(list(choice.options)))]
    score = sum((right_words(choice) in picked) / len(picked) for choice, picked in tried)
    chances = [1 / len(choice.options) for choice, _ in tried]
    print(f"{label}: {score:.1f} right of {len(tried)}, and {sum(chances):.1f} by chance")
    assert abs(score - sum(chances)) <= 1.5 * sqrt(sum(p * (1 - p) for p in chances))


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_way_of_guessing_a_choice_does_about_as_well_as_chance(part, strategy):
    assert_about_chance(strategy, of_form(Choice, PARTS[part]), STRATEGIES[strategy])


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("slot", ["measure", "claim", "direction", "adjustment"])
def test_the_commonest_words_of_a_sentence_do_about_as_well_as_chance(part, slot):
    slots = [s.slots[slot] for s in of_form(Sentence, PARTS[part]) if slot in s.slots]
    ((commonest, _),) = Counter(map(right_words, slots)).most_common(1)
    assert_about_chance(commonest, slots, lambda options: [o for o in options if o == commonest])


@pytest.mark.parametrize("lesson", PARTS["all lessons"])
def test_no_answer_is_printed_between_its_task_and_the_next(lesson):
    cells = read_master(lesson_masters()[lesson]).cells
    text = "\n".join(
        f"\0{cell.metadata['task']}\n" if "task" in cell.metadata else cell.source
        for cell in cells
        if cell.cell_type == "markdown" or "task" in cell.metadata
    )
    printed = []
    for name, below in (piece.split("\n", 1) for piece in text.split("\0")[1:]):
        question = questions(lesson).get(name)
        if isinstance(question, Sentence):
            question = question.slots.get("size")
        if isinstance(question, Numeric):
            below = below.split(PROMPT_MARK)[0].replace("−", "-")
            numbers = [float(n) for n in re.findall(r"-?\d+\.\d+|\b\d{2,}\b", below)]
            runs = zip(*(numbers[i:] for i in range(question.form)), strict=False)
            printed += [(name, run) for run in runs if question.is_right(question.read(run))]
    assert printed == []
