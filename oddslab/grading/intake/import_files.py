"""The instructor's own roster with the marks filled in, ready for the LMS to import."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from oddslab.display.table import spreadsheet_text
from oddslab.grading.intake.lms import PLAIN, Assignment, Roster
from oddslab.grading.intake.roster import WHO
from oddslab.grading.intake.systems import SYSTEMS
from oddslab.grading.intake.tables import write_csv
from oddslab.grading.intake.text import IntakeError, letters, quoted, words

# For each homework, what it is out of, and each known mark by its position in `Roster.rows`.
Scores = Mapping[str, tuple[float, Mapping[int, float]]]


@dataclass(frozen=True)
class ImportFile:
    filename: str
    content: bytes
    description: str  # for the instructor: what it fills in, and how to import it


def import_file(
    roster: Roster,
    scores: Scores,
    columns: Mapping[str, str | None] = {},
    absent: Collection[tuple[str, int | None]] = (),
) -> ImportFile:
    """Fill in each homework's column: the one in `columns`, or else the one whose title names it.

    An LMS may take a blank as "erase". So a student with no known mark gets no row, and any
    other gap keeps what the roster had. So does a homework and row in `absent`, which has a 0
    only for want of any work here.

    Raises:
        IntakeError: If no column can be filled in without a guess.
    """
    if roster.lms == PLAIN:
        return _plain_file(roster, scores)
    lms, targets = SYSTEMS[roster.lms], _targets(roster, list(scores), columns)
    marks: dict[Assignment, dict[int, str]] = {}
    possible, sentences = [], [f"Import this into {lms.name}."]
    for homework, target in targets.items():
        out_of, known = scores[homework]
        points = lms.points(target.points) if target.points else 0
        new = {
            row: _number(mark * points / out_of if points and out_of else mark)
            for row, mark in known.items()
            if (had := roster.rows[row].cells[target.position]).upper() != "EX"  # excused
            and ((homework, row) not in absent or not words(had))
        }
        there, replaced = _marks_there(roster, target, new)
        is_given = columns.get(homework) or lms.has_one_assignment
        if 2 * replaced > there and not is_given and _spaced(target.title) != _spaced(homework):
            sentences.append(
                f"“{target.heading}” is left out, as it has other marks in it and may not be "
                f'{homework}. Choose the column with `oddslab grade {homework} --column "TITLE"`.'
            )
            continue
        marks[target] = new
        possible.append(_number(points) if points else "")
        sentences.append(
            f"It fills in “{target.heading}” for {len(marks[target])} of {len(roster.rows)} "
            "students and leaves the rest alone."
        )
        if replaced:
            sentences.append(f"It changes {replaced} of the marks that are there.")
        if not points:
            sentences.append(f"The marks are not scaled, as {roster.filename} gives no points.")
        elif points != out_of:
            sentences.append(
                f"Marks out of {_number(out_of)} are scaled to {lms.name}’s {_number(points)}."
            )
    if not marks:
        raise IntakeError(" ".join([f"No file for {lms.name} was made.", *sentences[1:]]))
    if left_out := [homework for homework in scores if homework not in targets]:
        sentences.append(f"It leaves out {quoted(left_out, 12)}, which no single column names.")

    before, after = roster.columns(lms.before_marks), roster.columns(lms.after_marks)
    lines = [[*before, *(target.heading for target in marks), *after]]
    lines += lms.rows_above_marks(len(before), possible)
    for row in sorted({row for known in marks.values() for row in known}):
        cells = [cell if cell == "-" else spreadsheet_text(cell) for cell in roster.rows[row].cells]
        filled = [known.get(row, cells[target.position]) for target, known in marks.items()]
        lines.append([cells[i] for i in before.values()] + filled)
        lines[-1] += [cells[i] for i in after.values()]
    description = " ".join([*sentences, lms.import_advice]).strip()
    filename = f"{lms.name.lower()}-import.csv"
    return ImportFile(filename, write_csv(lines, for_excel=False), description)


def _marks_there(roster: Roster, column: Assignment, new: Mapping[int, str]) -> tuple[int, int]:
    """How many of these rows have a mark already, and how many of those would change."""
    old = {row: roster.rows[row].cells[column.position].replace(",", ".") for row in new}
    # An LMS may put a 0 for work that it has no mark for.
    marks = {row: float(t) for row, t in old.items() if re.fullmatch(r"\d+\.?\d*", t) and float(t)}
    return len(marks), sum(_number(mark) != new[row] for row, mark in marks.items())


def _plain_file(roster: Roster, scores: Scores) -> ImportFile:
    who = [i for i, heading in enumerate(roster.header) if letters(heading) in WHO]
    rows = sorted({row for _, known in scores.values() for row in known})
    lines = [[*(spreadsheet_text(roster.header[i]) for i in who), *scores]]
    for row in rows:
        marks = [_number(known[row]) if row in known else "" for _, known in scores.values()]
        lines.append([*(spreadsheet_text(roster.rows[row].cells[i]) for i in who), *marks])
    description = (
        f"The names and ids in {roster.filename}, with the mark, for the {len(rows)} of "
        f"{len(roster.rows)} students whose mark is known."
    )
    return ImportFile("roster-marks.csv", write_csv(lines, for_excel=True), description)


def _targets(
    roster: Roster, homeworks: list[str], columns: Mapping[str, str | None]
) -> dict[str, Assignment]:
    """The column of each homework that has exactly one, and has it to itself."""
    lms = SYSTEMS[roster.lms]
    assignments = lms.assignments(roster)
    if lms.has_one_assignment:
        if len(homeworks) > 1:
            raise IntakeError(
                f"No file for {lms.name} was made, as {roster.filename} is for one assignment. "
                "Import each homework's own file."
            )
        return dict(zip(homeworks, assignments, strict=False))
    found = {name: _candidates(assignments, name, columns.get(name)) for name in homeworks}
    claims = Counter(assignment for own in found.values() for assignment in own)
    if targets := {name: own[0] for name, own in found.items() if len(own) == 1 == claims[own[0]]}:
        return targets
    seen = quoted([assignment.heading for assignment in claims or assignments], most=12)
    if not assignments:
        advice = "It has no assignments. Create one, and export the gradebook again."
    elif len(homeworks) > 1:
        advice = f"It has {seen}. Put each homework's name in its title."
    else:
        advice = f'It has {seen}. Run the command again with --column "TITLE".'
    wanted = " or ".join(f"“{columns[name]}”" if columns.get(name) else name for name in homeworks)
    raise IntakeError(
        f"No file for {lms.name} was made, as it isn't clear which column of {roster.filename} "
        f"is {wanted}. {advice}"
    )


def _candidates(
    assignments: list[Assignment], homework: str, column: str | None
) -> list[Assignment]:
    """The assignments that are called `column`, or without one, that name the homework."""
    if column:
        return [a for a in assignments if letters(column) in (letters(a.title), letters(a.heading))]
    return [a for a in assignments if _names(a.title, homework)]


def _names(title: str, homework: str) -> bool:
    """Whether a title names the homework: "Homework 01: odds" is hw1, and "HW 1b" is not."""
    name = _spaced(homework)
    another_number = "" if re.search(r"\d", name) else r"(?! \d)"  # "Quiz 3" is not quiz
    return bool(re.search(rf"\b{re.escape(name)}\b{another_number}", _spaced(title)))


def _spaced(text: str) -> str:
    """A title in a form to compare, with "Homework 01" the same as "hw1"."""
    text = re.sub(r"home\s?work", "hw", text.lower())
    return " ".join(words(re.sub(r"0*(\d+)(?:\.(\d+))?", r" \1n\2", text)))


def _number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")
