"""The steps that grade one notebook: repair it, run it, and judge what it reported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version

from msgspec.structs import replace

from oddslab.grading.course import Course, CourseError
from oddslab.grading.files import digest
from oddslab.grading.intake import Notebook
from oddslab.grading.judging import solutions
from oddslab.grading.judging.agreement import require_agreement
from oddslab.grading.judging.answers import AnswerJudge, saved_id
from oddslab.grading.judging.run_log import Report, RunLog
from oddslab.grading.repair.cells import RepairedCell, repair
from oddslab.grading.runner import Output, Runner
from oddslab.grading.store.editions import Edition, edition_used, released_editions
from oddslab.grading.store.gradings import Grading
from oddslab.tutor.handout import STUDENT_ID
from oddslab.tutor.keys import Key, Questions, load_key

_MOST_REPAIRS = 5
_LONGEST_CODE = 20_000

Outputs = Sequence[Sequence[Output]]


@dataclass(frozen=True)
class Repaired:
    """A notebook that is ready to run. `edition` is its handout's place in `Grader.editions`."""

    cells: list[RepairedCell]
    edition: int
    doubt: str
    repairs: list[str]
    saved_reports: Mapping[str, Report]


class Grader:
    """One homework's key and handouts. It stores nothing, and any thread may use it."""

    def __init__(
        self, course: Course, homework: str, editions: list[Edition] | None = None
    ) -> None:
        self.course, self.homework = course, homework
        self.editions = editions or released_editions(course, homework)
        self.current = self.editions[-1]
        self.key: Key = load_key(course.key(homework))
        self._whole_file = cache(self.key.whole_file_numbers)

    @cached_property
    def questions(self) -> Questions:
        """The key's questions on the blank id's sample, once they are known to fit the handout."""
        return require_agreement(self.homework, self.key, self.current)

    @cached_property
    def solutions(self) -> dict[str, str]:
        """Each worked solution, as Markdown, with any correction that the master has had since."""
        corrections = solutions.corrected_in_master(self.course, self.homework)
        return solutions.worked_solutions(self.course.source(self.homework), corrections)

    @cached_property
    def basis(self) -> str:
        """A fingerprint of all that the marks depend on, besides the student's file."""
        handouts = [edition.fingerprint for edition in self.editions]
        settings = (self.course.limits, self.course.marking)
        return digest(self.key.source, handouts, settings, version("oddslab"))

    def repair(self, notebook: Notebook) -> Repaired:
        used, doubt = edition_used((cell.source for cell in notebook.cells), self.editions)
        last_run_as = saved_id(notebook.saved_reports) or ""
        cells, repairs = repair(notebook.cells, used.brought_up_to(self.current), last_run_as)
        place = [edition.number for edition in self.editions].index(used.number)
        return Repaired(cells, place, doubt, repairs, notebook.saved_reports)

    def run(self, repaired: Repaired, runner: Runner) -> Outputs:
        """Each cell's outputs."""
        files = self.editions[repaired.edition].files
        has_plot_to_mark = any(map(self.current.is_code_to_mark, self.current.items))
        figures = bool(self.key.namespace.get("SHOW_FIGURES", has_plot_to_mark))
        sources = [cell.code for cell in repaired.cells]
        return runner.run(sources, files if files.is_dir() else None, figures)

    def judge(self, repaired: Repaired, outputs: Outputs) -> Grading:
        used = self.editions[repaired.edition]
        whole_file, marking = self._whole_file(used.files), self.course.marking
        judge = AnswerJudge(self.key, self.current, used, marking.follow_through, whole_file)
        grading = judge.judge(RunLog(repaired.cells, outputs), repaired.saved_reports)
        given = {line for cell in used.cells for line in cell.source.splitlines()}
        own = [c for c in repaired.cells if not c.is_given and c.grade_id != STUDENT_ID]
        lines = [line for cell in own for line in cell.code.splitlines() if line not in given]
        return replace(
            grading,
            basis=self.basis,
            code="\n".join(filter(str.strip, lines))[:_LONGEST_CODE],
            doubts=(*filter(None, [repaired.doubt]), *grading.doubts),
            notes=(*grading.notes, *_repair_notes(repaired.repairs)),
        )

    def solved(self) -> Notebook:
        """The worked solutions as a submission, with any corrections made in the master."""
        corrections = solutions.corrected_in_master(self.course, self.homework)
        return solutions.solved_notebook(self.course.source(self.homework), corrections)

    def faults_in(self, solved: Notebook, runner: Runner) -> list[str]:
        """Each answer of the instructor's own that would lose marks, and why."""
        repaired = self.repair(solved)
        grading = self.judge(repaired, self.run(repaired, runner))
        faults = [
            f"{name}: the solution gives “{answer.text}”, and the key “{answer.right}”."
            if answer.text
            else f"{name}: graded as a submission, the solution is '{answer.outcome}'. "
            + answer.message
            for name, answer in grading.answers.items()
            if answer.outcome and (answer.credit != 1 or answer.follows)
        ]
        return [*faults, *grading.notes] if faults else []

    def require_sound_key(self, runner: Runner) -> None:
        """Stop unless the key fits the handout, and gives the worked solutions full marks."""
        course, homework = self.course, self.homework
        require_agreement(homework, self.key, self.current)
        if not course.source(homework).exists():
            raise CourseError(f"source/{homework} has gone. Run `oddslab release {homework}`.")
        if faults := self.faults_in(self.solved(), runner):
            listed = "".join(f"\n- {fault}" for fault in faults)
            raise CourseError(
                f"{self.key.path} disagrees with the worked solution, so no mark was changed."
                f"{listed}\nCorrect the key, or the solution in {course.master(homework)}, and "
                "grade again."
            )


def _repair_notes(repairs: list[str]) -> list[str]:
    more = "; and more" if len(repairs) > _MOST_REPAIRS else ""
    return [f"Repaired: {'; '.join(repairs[:_MOST_REPAIRS])}{more}."] if repairs else []
