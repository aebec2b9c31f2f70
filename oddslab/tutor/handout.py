"""The handout's format: what its cells are called, and how their text is written and read back.

Students keep handouts, so whatever any release wrote must still be read here.
"""

import ast
import re
from collections.abc import Iterable, Mapping
from pprint import pformat
from typing import Any

FORMAT = 2

# A check's report: "student_id" and "name", with "answer" if it can be read or "problem" if not.
ANSWER_MIME = "application/vnd.oddslab.answer+json"

# nbgrader's ids for the cells. A question's answer cell has the question's own name.
STUDENT_ID, SETUP, SUMMARY = "student_id", "setup", "summary"
PROMPT_PREFIX, CHECK_PREFIX = "prompt_", "check_"

SUMMARY_SOURCE = "homework.summary(globals())"

# In a source notebook, between the id cell's solution markers, so no handout has it. nbgrader's own
# InstantiateTests step, which our configuration leaves out, fails on it before anything is saved.
CONFIG_GUARD = "# AUTOTEST: keep this line. It stops nbgrader if nbgrader_config.py is not loaded."

# The cell that installs oddslab where it is missing, from its first line to its last.
INSTALL_HEADING = (
    "# Set-up. Run this cell like any other: there is nothing in it to read or change."
)
INSTALL_STEP = re.compile(
    rf"{re.escape(INSTALL_HEADING)}.{{0,9999}}?\n_set_up\([^\n]*\)", re.DOTALL
)

# These allow for what a student or a code formatter does to the text.
SETUP_CALL = re.compile(r"^(\w++) *= *\w++\.homework\(", re.MULTILINE)
HOMEWORK_NAME = re.compile(r"""\bhomework\(\s*(?:name\s*=\s*)?["']([\w -]{1,40})["']""")
SEED = re.compile(r"""\bseed=["']([0-9a-f]{16})["']""")
CHECKED_NAME = re.compile(r"""\.check\(\s*["'](\w+)["']""")
CHECK_LINE = re.compile(r"""^(homework\.check\( *["'](\w+)["'], *\2 *\)) *$""", re.MULTILINE)

_HEADING = re.compile(r"\*\*Question (\d+)\*\* \([^)]*\)\. ")
OPTION = re.compile(r"^- \(([a-z])\) (.*)$", re.MULTILINE)
# Options that a kind of question supplies, as format 1 has them and as the kind now gives them.
_REWORDED = {"The data leave it open which group": "The data don't show which group"}


def grade_id(cell: Mapping[str, Any]) -> str:
    """nbgrader's id for a cell, or nothing."""
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def is_answer(cell: Mapping[str, Any]) -> bool:
    """Whether a cell is the student's to fill in."""
    return bool(cell["metadata"].get("nbgrader", {}).get("solution"))


def is_graded(cell: Mapping[str, Any]) -> bool:
    """Whether a cell carries points, as a check and a written answer do."""
    return bool(cell["metadata"].get("nbgrader", {}).get("grade"))


def question_of(cell_id: str) -> str:
    """The question to which a prompt, an answer or a check belongs."""
    return re.sub(f"^({PROMPT_PREFIX}|{CHECK_PREFIX})", "", cell_id)


def prompt_source(number: int, points: float | None, text: str) -> str:
    worth = "no points" if points is None else f"{points:g} point{'s' * (points != 1)}"
    return f"**Question {number}** ({worth}). {text}"


def read_prompt(source: str) -> tuple[int | None, str]:
    """A prompt's number, if it has one, and its text."""
    for then, now in _REWORDED.items():
        source = source.replace(then, now)
    heading = _HEADING.match(source)
    return (int(heading[1]), source[heading.end() :]) if heading else (None, source)


def read_options(prompt: str) -> dict[str, str]:
    """The words of each lettered option in a prompt."""
    return dict(OPTION.findall(prompt))


def check_source(name: str) -> str:
    return f'homework.check("{name}", {name})'


def setup_source(homework: str, seed: str, tables: Iterable[str], **settings: object) -> str:
    """The cell that draws a student's `tables`. `settings` are plain data for `ol.homework`."""
    arguments = [f"{n}={pformat(v, sort_dicts=False, compact=True)}" for n, v in settings.items()]
    lines = [
        "# Run this cell to draw your own data. There is nothing in it to change.",
        "import oddslab as ol",
        "",
        ",\n".join([f'homework = ol.homework("{homework}", student_id, seed="{seed}"', *arguments])
        + ")",
        *(f'{table} = homework.data["{table}"]' for table in tables),
    ]
    return "\n".join(lines)


def read_setup(source: str) -> dict[str, Any]:
    """A set-up cell's `seed`, `samples`, `forms` and `ranges`. Raises ValueError if spoilt."""
    try:
        call = next(node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
        given = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
        given.setdefault("ranges", {})
        return {name: given[name] for name in ("seed", "samples", "forms", "ranges")}
    except (KeyError, StopIteration, SyntaxError) as error:
        raise ValueError("This is not a set-up cell.") from error


def stub_pattern(name: str) -> re.Pattern[str]:
    """Finds an answer that is still as it was handed out: empty, or with every slot empty."""
    empty = r'(?:\.\.\.|"")'
    slots = rf'\{{\n(?: *"[^"\n]*": {empty},.*\n)+\}}'
    return re.compile(rf"^{name} = (?:{empty}|{slots}) *(?:#.*)?$", re.MULTILINE)
