"""One homework in nbgrader's gradebook, which is the one source of what people enter by hand.

Its automatic marks, times and penalties are copies, kept there for Formgrader.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.utils import is_locked
from sqlalchemy import NullPool, bindparam, create_engine, delete, insert, inspect, select, update
from sqlalchemy.exc import DatabaseError

from oddslab.grading.course import Course, CourseError
from oddslab.grading.files import read_json, write_json
from oddslab.grading.store.editions import Edition
from oddslab.grading.store.entries import Entry, Mark
from oddslab.tutor.handout import is_answer, is_graded

# Without our configuration nbgrader would run students' code unconfined, and give every check cell
# full marks. Its first step copies this into the notebook, which is then invalid, so it stops.
_NO_KERNEL = json.dumps("nbgrader_config.py is missing or broken: grade-this-with-oddslab")

Work, Sheet, Grade, Comment = api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment
_TABLES = {api.GradeCell: Grade, api.SolutionCell: Comment}
_BY_HAND = {Grade: ("manual_score", "extra_credit"), Comment: ("manual_comment",)}
_MARK_COLUMNS = (Grade.auto_score, Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade)


class _Ids(NamedTuple):
    """The gradebook's own ids for a homework. Those of its cells go by each cell's name."""

    assignment: str
    notebook: str
    graded: dict[str, str]
    answers: dict[str, str]


@contextmanager
def open_book(course: Course, homework: str) -> Iterator["Book"]:
    directory = course.directory()
    try:
        _stamp_if_new(directory.db_url)
        with api.Gradebook(directory.db_url, directory.course_id) as gradebook:
            yield Book(course, homework, gradebook)
    except DatabaseError as error:
        raise CourseError(
            f"The course's gradebook can't be used ({error.orig}). Check that you can write to "
            "gradebook.db and that no other program has it open. If it is damaged, restore it."
        ) from error


def _stamp_if_new(url: str) -> None:
    """Give a new gradebook its schema's version, for which nbgrader would start another program."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic import migration, script

            scripts = script.ScriptDirectory(ALEMBIC_DIR)
            migration.MigrationContext.configure(connection).stamp(scripts, "head")


class Book:
    """One homework's rows, in a few statements a student. nbgrader's own methods take dozens."""

    def __init__(self, course: Course, homework: str, gradebook: api.Gradebook) -> None:
        self._course, self._homework = course, homework
        self._gradebook, self._db = gradebook, gradebook.db

    def stop_plain_autograde(self) -> None:
        """Leave nbgrader no kernel for this homework."""
        self._update(api.Notebook, {"kernelspec": _NO_KERNEL}, name=self._homework)
        self._db.commit()

    def set_cells(self, edition: Edition) -> None:
        """Match the handout, which nbgrader's own step refuses to do once there are submissions."""
        name = self._homework
        self._gradebook.update_or_create_assignment(name)
        notebook = self._gradebook.update_or_create_notebook(name, name, kernelspec=_NO_KERNEL)
        wanted: dict[tuple[type, str], dict[str, Any]] = {}
        for label, cell in edition.named.items():
            meta, kind = cell.metadata.nbgrader, {"cell_type": cell.cell_type}
            source = {"source": cell.source, "checksum": meta.get("checksum")}
            wanted[api.SourceCell, label] = kind | source | {"locked": is_locked(cell)}
            if is_graded(cell):
                wanted[api.GradeCell, label] = kind | {"max_score": float(meta.points)}
            if is_answer(cell):
                wanted[api.SolutionCell, label] = {}
        rows = [*notebook.source_cells, *notebook.grade_cells, *notebook.solution_cells]
        existing = {(type(row), row.name): row for row in rows}
        for place, row in existing.items():
            if place not in wanted:
                self._remove_cell(row)
        for (table, label), fields in wanted.items():
            if row := existing.get((table, label)):
                for column, value in fields.items():
                    setattr(row, column, value)
            else:
                self._db.add(row := table(name=label, notebook=notebook, **fields))
                self._give_everyone(row, notebook)
        self.stop_plain_autograde()

    def _remove_cell(self, cell: Any) -> None:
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
            write_json(self._kept_path(cell), kept)
            self._db.execute(delete(table).where(table.cell_id == cell.id))
        self._db.delete(cell)

    def _give_everyone(self, cell: Any, notebook: api.Notebook) -> None:
        if table := _TABLES.get(type(cell)):
            kept = read_json(self._kept_path(cell), dict, {})
            for sheet in notebook.submissions:
                self._db.add(table(cell=cell, notebook=sheet, **kept.get(sheet.student.id, {})))

    def _kept_path(self, cell: Any) -> Path:
        kind = "marks" if isinstance(cell, api.GradeCell) else "comments"
        return self._course.records(self._homework) / "removed" / f"{cell.name}.{kind}.json"

    @cached_property
    def _ids(self) -> _Ids:
        try:
            notebook = self._gradebook.find_notebook(self._homework, self._homework)
        except api.MissingEntry:
            raise CourseError(
                f"{self._homework} is not in the gradebook. If gradebook.db was lost, restore it: "
                f"it has the marks entered by hand. If not, run `oddslab release {self._homework}`."
            ) from None
        graded = {cell.name: cell.id for cell in notebook.grade_cells}
        answers = {cell.name: cell.id for cell in notebook.solution_cells}
        return _Ids(notebook.assignment_id, notebook.id, graded, answers)

    def due(self) -> datetime | None:
        return self._db.scalar(select(api.Assignment.duedate).filter_by(id=self._ids.assignment))

    def entries(self, only: str | None = None) -> dict[str, Entry]:
        """Each student's rows, or `only` one student's."""
        assignment, _, graded, answers = self._ids
        sheets = (
            select(Sheet.id, Work.student_id, Work.timestamp, Work.extension)
            .add_columns(Sheet.late_submission_penalty, api.Student.first_name)
            .join(Work, Work.id == Sheet.assignment_id)
            .join(api.Student, api.Student.id == Work.student_id)
            .where(Work.assignment_id == assignment)
        )
        if only is not None:
            sheets = sheets.where(Work.student_id == only)
        entries, by_sheet = {}, {}
        for sheet, student, time, extension, penalty, name in self._db.execute(sheets):
            entries[student] = by_sheet[sheet] = Entry(
                time, extension, penalty or 0, name is not None
            )
        names = {cell: name for name, cell in (*graded.items(), *answers.items())}

        def rows(table: Any, *columns: Any) -> Iterator[Any]:
            query = select(table.notebook_id, table.cell_id, *columns)
            is_ours = table.notebook_id.in_(sheets.with_only_columns(Sheet.id))
            found = self._db.execute(query.where(is_ours, table.cell_id.in_(names)))
            return (row for row in found if row[0] in by_sheet)  # Another run may be adding some.

        for sheet, cell, *mark in rows(Grade, *_MARK_COLUMNS):
            by_sheet[sheet].marks[names[cell]] = Mark(*mark)
        for sheet, cell, comment in rows(Comment, Comment.manual_comment):
            by_sheet[sheet].comments[names[cell]] = comment or ""
        return entries

    def set_automatic(self, student: str, marks: Mapping[str, tuple[float | None, bool]]) -> None:
        """Set each named cell's automatic mark, and whether it is queued for a person."""
        where = (Grade.notebook_id == self._sheet(student), Grade.cell_id == bindparam("cell"))
        rows = [
            {"cell": self._ids.graded[label], "auto_score": mark, "needs_manual_grade": is_queued}
            for label, (mark, is_queued) in marks.items()
        ]
        self._db.execute(update(Grade.__table__).where(*where), rows)

    def enter(self, student: str, label: str, marks: float | None, is_queued: bool = False) -> None:
        """Enter a mark by hand, as a marker does in Formgrader."""
        grade = {"manual_score": marks, "needs_manual_grade": is_queued or marks is None}
        sheet, cell = self._sheet(student), self._ids.graded[label]
        self._update(Grade, grade, notebook_id=sheet, cell_id=cell)

    def set_by_hand(
        self, student: str, label: str, marks: float | None, comment: str, *, is_queued: bool
    ) -> None:
        """Replace the mark and the comment on an answer that a person marks."""
        self.enter(student, label, marks, is_queued)
        sheet, cell = self._sheet(student), self._ids.answers[label]
        self._update(Comment, {"manual_comment": comment or None}, notebook_id=sheet, cell_id=cell)

    def set_time(self, student: str, time: datetime | None) -> None:
        assignment = self._ids.assignment
        self._update(Work, {"timestamp": time}, assignment_id=assignment, student_id=student)

    def set_name(self, student: str, name: str) -> None:
        name = name.replace("<", "‹").replace(">", "›")  # Formgrader puts it in a page unescaped.
        last, comma, first = name.partition(", ")
        if not comma:
            first, _, last = name.rpartition(" ")
        self._update(api.Student, {"first_name": first, "last_name": last}, id=student)

    def set_penalty(self, student: str, penalty: float) -> None:
        self._update(Sheet, {"late_submission_penalty": penalty or None}, id=self._sheet(student))

    def commit(self) -> None:
        self._db.commit()

    def _sheet(self, student: str) -> str:
        """The id of a student's notebook, with all its rows made if they are new."""
        assignment, notebook, graded, answers = self._ids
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

    def _update(self, table: Any, values: Mapping[str, object], **where: str) -> None:
        self._db.execute(update(table.__table__).filter_by(**where).values(values))

    def _insert(self, table: Any, **columns: str) -> str:
        return self._db.execute(insert(table.__table__), columns).inserted_primary_key[0]
