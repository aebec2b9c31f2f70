"""One homework in nbgrader's gradebook, read and written in a few statements a student."""

import json
import os
import sysconfig
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from nbgrader import api
from nbgrader.utils import is_grade, is_locked, is_solution
from sqlalchemy import delete, insert, select, update

from oddslab.grading.course import Course, CourseError, read_json, write_json
from oddslab.grading.editions import Edition

# No such kernel exists. Without our configuration nbgrader would give every check cell full
# marks, so it has to stop instead.
_KERNEL = {"name": "grade-this-with-oddslab", "display_name": "oddslab", "language": "python"}

Work, Sheet, Grade, Comment = api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment


@dataclass(frozen=True)
class Mark:
    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    queued: bool = True


@dataclass
class Entry:
    """One student's rows. `late_by` is None unless both a due date and a time are known."""

    late_by: timedelta | None
    penalty: float
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


@contextmanager
def open_book(course: Course, homework: str) -> Iterator["Book"]:
    directory = course.directory()
    # To make a gradebook nbgrader runs `alembic`, which only an activated environment finds.
    scripts = sysconfig.get_path("scripts")
    if scripts not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    with api.Gradebook(directory.db_url, directory.course_id) as gradebook:
        yield Book(course, homework, gradebook)


class Book:
    def __init__(self, course: Course, homework: str, gradebook: api.Gradebook) -> None:
        self._course, self._homework = course, homework
        self._gradebook, self._db = gradebook, gradebook.db

    def set_cells(self, edition: Edition) -> None:
        """Match the handout. nbgrader's own step refuses once there are submissions."""
        name = self._homework
        self._gradebook.update_or_create_assignment(name)
        notebook = self._gradebook.update_or_create_notebook(
            name, name, kernelspec=json.dumps(_KERNEL)
        )
        wanted: dict[tuple[type, str], dict[str, Any]] = {}
        for label, cell in edition.named.items():
            meta, kind = cell.metadata.nbgrader, {"cell_type": cell.cell_type}
            source = {"source": cell.source, "checksum": meta.get("checksum")}
            wanted[api.SourceCell, label] = kind | source | {"locked": is_locked(cell)}
            if is_grade(cell):
                wanted[api.GradeCell, label] = kind | {"max_score": float(meta.points)}
            if is_solution(cell):
                wanted[api.SolutionCell, label] = {}
        rows = [*notebook.source_cells, *notebook.grade_cells, *notebook.solution_cells]
        existing = {(type(row), row.name): row for row in rows}
        for place, row in existing.items():
            if place not in wanted:
                self._retire(row)
        for (table, label), fields in wanted.items():
            if row := existing.get((table, label)):
                for column, value in fields.items():
                    setattr(row, column, value)
            else:
                self._db.add(row := table(name=label, notebook=notebook, **fields))
                self._give_everyone(row, notebook)
        self._db.commit()

    def _retire(self, cell: Any) -> None:
        """Remove a cell, keeping what was entered by hand in case its question comes back."""
        if table := _TABLES.get(type(cell)):
            columns = [getattr(table, name) for name in _BY_HAND[table]]
            rows = self._db.execute(
                select(Work.student_id, *columns)
                .select_from(table)
                .join(Sheet, Sheet.id == table.notebook_id)
                .join(Work, Work.id == Sheet.assignment_id)
                .where(table.cell_id == cell.id)
            )
            kept = {row[0]: dict(zip(_BY_HAND[table], row[1:], strict=True)) for row in rows}
            write_json(self._retired(cell), kept)
            self._db.execute(delete(table).where(table.cell_id == cell.id))
        self._db.delete(cell)

    def _give_everyone(self, cell: Any, notebook: api.Notebook) -> None:
        if table := _TABLES.get(type(cell)):
            kept = read_json(self._retired(cell), {})
            for sheet in notebook.submissions:
                self._db.add(table(cell=cell, notebook=sheet, **kept.get(sheet.student.id, {})))

    def _retired(self, cell: Any) -> Any:
        kind = "marks" if isinstance(cell, api.GradeCell) else "comments"
        return self._course.records(self._homework) / "removed" / f"{cell.name}.{kind}.json"

    @cached_property
    def _layout(self) -> tuple[str, str, dict[str, str], dict[str, str]]:
        """The ids of the assignment, its notebook, its graded cells and its answer cells."""
        try:
            notebook = self._gradebook.find_notebook(self._homework, self._homework)
        except api.MissingEntry:
            raise CourseError(
                f"{self._homework} is not in the gradebook. Run `oddslab release {self._homework}`."
            ) from None
        graded = {cell.name: cell.id for cell in notebook.grade_cells}
        answers = {cell.name: cell.id for cell in notebook.solution_cells}
        return notebook.assignment_id, notebook.id, graded, answers

    def entries(self, student: str | None = None) -> dict[str, Entry]:
        """Everyone's rows, or one student's."""
        assignment, _, graded, answers = self._layout
        due = self._db.scalar(select(api.Assignment.duedate).where(api.Assignment.id == assignment))
        sheets = (
            select(Sheet.id, Work.student_id, Work.timestamp, Work.extension)
            .add_columns(Sheet.late_submission_penalty)
            .join(Work, Work.id == Sheet.assignment_id)
            .where(
                Work.assignment_id == assignment, *([Work.student_id == student] if student else [])
            )
        )
        entries, by_sheet = {}, defaultdict(lambda: Entry(None, 0))
        for sheet, owner, time, extension, penalty in self._db.execute(sheets):
            late_by = time - due - (extension or timedelta()) if time and due else None
            entries[owner] = by_sheet[sheet] = Entry(late_by, penalty or 0.0)
        names = {cell: name for name, cell in (*graded.items(), *answers.items())}

        def rows(table: Any, *columns: Any) -> Any:
            own = [table.notebook_id.in_(by_sheet)] if student else []
            query = select(table.notebook_id, table.cell_id, *columns)
            return self._db.execute(query.where(table.cell_id.in_(names), *own))

        scores = (Grade.auto_score, Grade.manual_score, Grade.extra_credit)
        for sheet, cell, *mark in rows(Grade, *scores, Grade.needs_manual_grade):
            by_sheet[sheet].marks[names[cell]] = Mark(*mark)
        for sheet, cell, comment in rows(Comment, Comment.manual_comment):
            by_sheet[sheet].comments[names[cell]] = comment or ""
        return entries

    def save(self, student: str, changes: Mapping[str, Mapping[str, Any]]) -> None:
        """Set columns of a student's grades, given by the name of each cell, in one transaction."""
        sheet, graded = self._sheet(student), self._layout[2]
        for label, columns in changes.items():
            where = (Grade.cell_id == graded[label], Grade.notebook_id == sheet)
            self._db.execute(update(Grade.__table__).where(*where).values(**columns))
        self._db.commit()

    def enter(self, student: str, label: str, marks: float) -> None:
        """As a marker does in Formgrader."""
        self.save(student, {label: {"manual_score": marks, "needs_manual_grade": False}})

    def set_time(self, student: str, time: datetime | None) -> None:
        """`time` is in UTC, without a zone, as nbgrader keeps it."""
        where = (Work.assignment_id == self._layout[0], Work.student_id == student)
        self._db.execute(update(Work.__table__).where(*where).values(timestamp=time))

    def set_name(self, student: str, name: str) -> None:
        """Formgrader lists students by name. A name that the instructor entered stays."""
        people = api.Student
        name = name.replace("<", "‹").replace(">", "›")  # Formgrader puts it in a page unescaped.
        last, comma, first = name.partition(", ")
        first, last = (first, last) if comma else name.rpartition(" ")[::2]
        unnamed = (people.id == student, people.first_name.is_(None))
        self._db.execute(
            update(people.__table__).where(*unnamed).values(first_name=first, last_name=last)
        )

    def set_penalty(self, student: str, penalty: float) -> None:
        sheet = update(Sheet.__table__).where(Sheet.id == self._sheet(student))
        self._db.execute(sheet.values(late_submission_penalty=penalty or None))

    def commit(self) -> None:
        self._db.commit()

    def _sheet(self, student: str) -> str:
        """The id of a student's notebook, with all its rows made if they are new."""
        assignment, notebook, graded, answers = self._layout
        owner = {"assignment_id": assignment, "student_id": student}
        work = self._db.scalar(select(Work.id).filter_by(**owner))
        if work is None:
            if self._db.scalar(select(api.Student.id).filter_by(id=student)) is None:
                self._insert(api.Student, id=student)
            work = self._insert(Work, **owner)
        place = {"assignment_id": work, "notebook_id": notebook}
        sheet = self._db.scalar(select(Sheet.id).filter_by(**place))
        if sheet is None:
            sheet = self._insert(Sheet, **place)
            for table, cells in ((Grade, graded), (Comment, answers)):
                rows = [{"notebook_id": sheet, "cell_id": cell} for cell in cells.values()]
                self._db.execute(insert(table.__table__), rows)
        return sheet

    def _insert(self, table: Any, **columns: str) -> str:
        return self._db.execute(insert(table.__table__), columns).inserted_primary_key[0]


_TABLES = {api.GradeCell: Grade, api.SolutionCell: Comment}
_BY_HAND = {Grade: ("manual_score", "extra_credit"), Comment: ("manual_comment",)}
