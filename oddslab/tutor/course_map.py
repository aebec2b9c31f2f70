"""The map of the whole course: lessons, skills, and what to do next."""

from pathlib import Path

from IPython.display import display

from oddslab.tutor import progress
from oddslab.tutor.cell_errors import explain_errors
from oddslab.tutor.keys import load_key
from oddslab.tutor.masters import Outline, read_outline
from oddslab.tutor.mastery import SUCCESSES_NEEDED, Level, Standing, standings
from oddslab.tutor.notices import Page, as_of_now, when_saved
from oddslab.tutor.syllabus import TOPICS, editions_in, key_path, lesson_masters, notebook_name

_RULE = (
    f"A skill is **known** when you get {SUCCESSES_NEEDED} new practice problems in a row right at "
    "the first try, on more than one day."
)


def course_map() -> None:
    """Show every lesson and skill, how far you have got in this folder, and what to do next."""
    explain_errors({})  # This is the start page's first cell.
    attempts = progress.attempts(Path.cwd())
    skills = list(standings(attempts).values())
    rows = ["| Lesson | Tasks answered | Skills |", "|:--|:--|:--|"]
    contents, left = [], {}
    for number, master in lesson_masters().items():
        outline = read_outline(master)
        # A key gives HINTS for the tasks that it doesn't check. Asking for its questions is slow.
        checked = outline.solutions.keys() - load_key(key_path(master)).namespace.get("HINTS", {})
        done = len(progress.solved(Path.cwd(), number) & checked)
        left[number] = len(checked) - done
        tally = f"{done} of {len(checked)}" if done else "–"
        lesson = _links(number, master, outline)
        own = "<br>".join(_skill(s) for s in skills if s.skill.lesson == number)
        rows.append(f"| {lesson}<br>*{outline.opening}* | {tally} | {own} |")
        contents.append(f"- {lesson}: *{outline.opening}*")
    known = f"You know {sum(s.known for s in skills)} of {len(skills)} skills. " * bool(attempts)
    parts = [as_of_now(), _next_steps(attempts, left, skills), "\n".join(rows), known + _RULE]
    saved = "**Run this cell to see your progress.** It is kept safe.\n\n" + "\n".join(contents)
    display(Page("\n\n".join(parts)), metadata=when_saved(Page(saved).bundle()))


def _links(number: int, master: Path, outline: Outline) -> str:
    earlier = editions_in(Path(), master.stem)[:-1]
    links = "".join(f" ([earlier edition]({path.name}))" for path in reversed(earlier))
    return f"[{outline.title}]({notebook_name(number)}){links}"


def _skill(standing: Standing) -> str:
    return standing.skill.name + f": **{standing}**" * (standing.level != Level.UNTRIED)


def _next_steps(
    attempts: list[progress.Attempt], left: dict[int, int], skills: list[Standing]
) -> str:
    studied = [attempt.lesson for attempt in attempts if attempt.question]
    latest = studied[-1] if studied else 1
    steps = []
    for number in sorted((n for n in left if left[n]), key=lambda n: n < latest)[:1]:
        verb = "Carry on with" if number in studied else "Begin"
        steps.append(f"{verb} [lesson {number}]({notebook_name(number)}).")
    ripe = [
        standing
        for standing in skills
        if standing.level not in (Level.KNOWN, Level.WAITING)
        and (standing.tried or not left[standing.skill.lesson])
    ]
    if ripe:
        skill = max(ripe, key=lambda standing: standing.level.weight).skill
        steps.append(f'Practise *{skill.name}*: `problem = ol.practice("{TOPICS[skill.lesson]}")`.')
    return f"**What to do next.** {' '.join(steps) or 'Nothing is due. Come back another day.'}"
