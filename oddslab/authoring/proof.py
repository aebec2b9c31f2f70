"""Try a homework as its students will meet it, before it goes out."""

from pathlib import Path

from nbformat import NotebookNode, ValidationError
from nbgrader.nbgraderformat import MetadataValidator

from oddslab.authoring.audit import audit
from oddslab.authoring.tasks import clear_solutions
from oddslab.grading.course import Course, CourseError
from oddslab.grading.intake import Cell, Notebook
from oddslab.grading.judging.grader import Grader
from oddslab.grading.judging.solutions import solved_notebook
from oddslab.grading.leaks import require_no_leak
from oddslab.grading.runner import Runner
from oddslab.grading.store.editions import Edition
from oddslab.tutor.handout import grade_id

SAMPLES_TRIED = 30
# So few samples show only a mistake that often gives the right answer. `oddslab check` is finer.
_ALLOWED_COLLISIONS = 0.1


def trial_ids(count: int) -> list[str]:
    return [f"trial-{number}" for number in range(1, count + 1)]


def prove(course: Course, homework: str, source: NotebookNode, path: Path, seed: str) -> None:
    """Raise CourseError unless it is fit to release. `path` holds `source`, among its files."""
    try:
        MetadataValidator().validate_nb(source)
        handout = clear_solutions(source)
    except (ValidationError, RuntimeError) as error:
        raise CourseError(f"nbgrader can't use {course.source(homework)}: {error}") from error
    grader = Grader(course, homework, [Edition(0, handout.cells, path.parent)])
    require_no_leak(handout, path, grader.questions)
    ids = trial_ids(SAMPLES_TRIED)
    faults = audit(source, grader.key, seed, ids, path.parent, _ALLOWED_COLLISIONS)
    # This is the instructor's own code, so it needs no consent where there is no confinement.
    with Runner([course.root], course.limits, allow_unconfined=True) as runner:
        faults = faults or [
            *grader.faults_in(solved_notebook(path), runner),
            *_blank_faults(grader, handout, runner),
        ]
    if faults:
        listed = "".join(f"\n- {fault}" for fault in faults)
        raise CourseError(
            f"{homework} is not ready, and nothing was changed. Compare {course.master(homework)} "
            f"with {grader.key.path}.{listed}"
        )


def _blank_faults(grader: Grader, handout: NotebookNode, runner: Runner) -> list[str]:
    """What is wrong with the untouched handout: it must run, and earn nothing."""
    cells = tuple(Cell(cell.cell_type, cell.source, grade_id(cell)) for cell in handout.cells)
    repaired = grader.repair(Notebook(cells))
    outputs = grader.run(repaired, runner)
    errors = [
        f"Run All stops on the untouched handout, with {output['ename']}: {output['evalue']}"
        for shown in outputs
        for output in shown
        if output["output_type"] == "error"
    ]
    return errors[:1] + [
        f"{name}: the untouched handout already has an answer to this."
        for name, answer in grader.judge(repaired, outputs).answers.items()
        if (answer.credit != 0 or answer.text) and not grader.current.is_code_to_mark(name)
    ]
