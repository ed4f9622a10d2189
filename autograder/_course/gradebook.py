"""nbgrader's gradebook, read and written in SQL: its own API spends a commit on every cell."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from .._basics.files import replacing
from .._errors import UserError
from .store import Store
from .templates import Template

CellKey = tuple[str, str]  # A notebook and a cell.
Notebooks = dict[str, dict[str, Any]]  # Each notebook's "kernel", and its "cells" by name.

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # SQLAlchemy stores an interval as a time after this.
_TABLES = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells", "TaskCell": "task_cells"}
_CELL_TYPES = {
    "answer": ["SolutionCell"],
    "manual": ["GradeCell", "SolutionCell"],
    "test": ["GradeCell"],
    "task": ["TaskCell"],
    "locked": [],
}
_POINTS = """
SELECT n.name, c.name, max_score FROM base_cell c
JOIN (SELECT id, max_score FROM grade_cells UNION ALL SELECT id, max_score FROM task_cells) p
    ON p.id = c.id
JOIN notebook n ON n.id = c.notebook_id JOIN assignment a ON a.id = n.assignment_id
WHERE a.name = ?
"""
_FLAG_UNMARKED = """
UPDATE grade SET needs_manual_grade = auto_score IS NULL WHERE id = ? AND manual_score IS NULL
"""
_SUBMISSIONS = "submitted_assignment s JOIN assignment a ON a.id = s.assignment_id"
_NOTEBOOKS = f"""{_SUBMISSIONS} JOIN submitted_notebook sn ON sn.assignment_id = s.id
JOIN notebook n ON n.id = sn.notebook_id"""
_CELLS = "JOIN {} t ON t.notebook_id = sn.id JOIN base_cell c ON c.id = t.cell_id"

# The tables with a column that a person can edit: the way to a row, its id, and its key.
_OF_CELL = "t.id", "a.name, s.student_id, n.name, c.name"
_PLACES = {
    "assignment": ("assignment a", "a.id", "a.name, '', '', ''"),
    "submitted_assignment": (_SUBMISSIONS, "s.id", "a.name, s.student_id, '', ''"),
    "grade": (f"{_NOTEBOOKS} {_CELLS.format('grade')}", *_OF_CELL),
    "comment": (f"{_NOTEBOOKS} {_CELLS.format('comment')}", *_OF_CELL),
}
# Those columns, each with its table and with what makes its value a person's.
_EDITABLE = {
    "duedate": ("assignment", "duedate IS NOT NULL"),
    "extension": ("submitted_assignment", "extension IS NOT NULL"),
    "manual_score": ("grade", "manual_score IS NOT NULL"),
    "extra_credit": ("grade", "extra_credit IS NOT NULL"),
    "needs_manual_grade": ("grade", "needs_manual_grade AND manual_score IS NOT NULL"),
    "manual_comment": ("comment", "manual_comment != ''"),
}


class Entry(NamedTuple):
    """The place of a value that a person can edit in Formgrader."""

    field: str
    lesson: str
    student: str = ""
    notebook: str = ""
    cell: str = ""


@dataclass
class EnteredSubmission:
    """What the gradebook holds of a submission, other than what a person can edit."""

    timestamp: str | None = None
    penalties: dict[str, float | None] = field(default_factory=dict)  # By notebook.
    scores: dict[CellKey, float | None] = field(default_factory=dict)  # The automatic ones.
    comments: dict[CellKey, str | None] = field(default_factory=dict)  # The automatic ones.


class Gradebook:
    """Dates are selected as `+column`, which keeps nbformat's global converter away from them."""

    def __init__(self, store: Store, course_id: str) -> None:
        self._store, self._course_id = store, course_id

    def lessons(self) -> list[str]:
        return sorted(name for (name,) in self._store.select("assignment", "name"))

    def notebooks(self, lesson: str) -> Notebooks:
        """What generating an assignment has stored of it."""
        store, owner = self._store, self._store.first("assignment", "id", name=lesson)
        found: Notebooks = {}
        for id_, name, kernel in store.select(
            "notebook", "id, name, kernelspec", assignment_id=owner
        ):
            rows = store.select("source_cell", "name, cell_type, locked, source", notebook_id=id_)
            cells = {cell: [kind, bool(locked), source] for cell, kind, locked, source in rows}
            found[name] = {"kernel": kernel, "cells": dict(sorted(cells.items()))}
        return dict(sorted(found.items()))

    def points(self, lesson: str) -> dict[CellKey, float]:
        return {(book, cell): most for book, cell, most in self._store.run(_POINTS, lesson)}

    def student_names(self) -> dict[str, str]:
        rows = self._store.select("student", "id, first_name, last_name")
        return {student: " ".join(filter(None, parts)) for student, *parts in rows}

    def students_in(self, lesson: str) -> list[str]:
        query = f"SELECT student_id FROM {_SUBMISSIONS} WHERE a.name = ? ORDER BY 1"
        return [student for (student,) in self._store.run(query, lesson)]

    def submissions(self, lesson: str) -> dict[str, EnteredSubmission]:
        def rows(tables: str, columns: str) -> list[Any]:
            query = f"SELECT s.student_id, {columns} FROM {tables} WHERE a.name = ?"
            return self._store.run(query, lesson)

        found = {s: EnteredSubmission(time) for s, time in rows(_SUBMISSIONS, "+timestamp")}
        for student, book, penalty in rows(_NOTEBOOKS, "n.name, late_submission_penalty"):
            found[student].penalties[book] = penalty
        for student, book, cell, score in rows(_PLACES["grade"][0], "n.name, c.name, auto_score"):
            found[student].scores[book, cell] = score
        for student, book, cell, text in rows(
            _PLACES["comment"][0], "n.name, c.name, auto_comment"
        ):
            found[student].comments[book, cell] = text
        return found

    def entries(self) -> dict[Entry, tuple[str, Any]]:
        """The values that people can edit, where they are set, each after the id of its row."""
        found: dict[Entry, tuple[str, Any]] = {}
        for column, (table, is_set) in _EDITABLE.items():
            tables, row_id, key = _PLACES[table]
            query = f"SELECT {row_id}, +{column}, {key} FROM {tables} WHERE {is_set}"
            found |= {Entry(column, *at): (row, v) for row, v, *at in self._store.run(query)}
        return found

    def row_of(self, entry: Entry) -> str | None:
        tables, row_id, key = _PLACES[_EDITABLE[entry.field][0]]
        query = f"SELECT {row_id} FROM {tables} WHERE ({key}) = (?, ?, ?, ?)"
        return self._store.value(query, *entry[1:])

    def set_entry(self, entry: Entry, row: str, value: Any) -> None:
        """Write one value, and keep the flag by which Formgrader lists what is left to mark."""
        if entry.field == "manual_score":
            flag = "needs_manual_grade = needs_manual_grade AND manual_score IS NOT NULL"
            self._store.run(f"UPDATE grade SET {flag} WHERE id = ?", row)
        if entry.field == "needs_manual_grade":
            value = bool(value)
        self._store.update(_EDITABLE[entry.field][0], {"id": row}, **{entry.field: value})
        self._store.run(_FLAG_UNMARKED, row)

    def enter_student(self, student: str, name: str) -> None:
        last, comma, first = name.partition(",")
        if not comma:
            first, _, last = name.partition(" ")
        names = {"first_name": _plain(first), "last_name": _plain(last)} if name else {}
        self._store.put("student", {"id": student}, **names)

    def enter_notebooks(self, lesson: str, notebooks: Notebooks) -> None:
        """Give an assignment these notebooks with their cells' sources, and no others."""
        store = self._store
        if not (owner := store.first("assignment", "id", name=lesson)):
            store.put("course", {"id": self._course_id})
            owner = self._row("assignment", {"name": lesson}, course_id=self._course_id)
        for name, given in notebooks.items():
            key = {"name": name, "assignment_id": owner}
            notebook = self._row("notebook", key, kernelspec=given["kernel"])
            for cell, (kind, locked, source) in given["cells"].items():
                key = {"notebook_id": notebook, "name": cell}
                self._row("source_cell", key, cell_type=kind, locked=locked, source=source)
        for notebook, name in store.select("notebook", "id, name", assignment_id=owner):
            if name not in notebooks:
                self._remove_notebook(lesson, name, notebook)

    def enter_cells(self, template: Template) -> None:
        """Give a notebook the cells that source/ has now, and no others."""
        store, notebook = self._store, self._notebook_ids(template.lesson)[template.name]
        wanted = set()
        for name, slot in template.by_name.items():
            key, cell = {"notebook_id": notebook, "name": name}, slot.cell
            facts = {"cell_type": cell.kind, "locked": cell.locked, "source": cell.source}
            self._row("source_cell", key, checksum=cell.checksum, **facts)
            for kind in _CELL_TYPES[slot.role]:
                wanted.add(id_ := self._row("base_cell", key | {"type": kind}))
                worth = {"max_score": slot.points, "cell_type": cell.kind}
                store.put(_TABLES[kind], {"id": id_}, **({} if kind == "SolutionCell" else worth))
        for id_, name, kind in store.select("base_cell", "id, name, type", notebook_id=notebook):
            if id_ not in wanted:
                self._refuse_if_marked(template, name, kind)
                self._remove_cell(id_, kind)
        for (name,) in store.select("source_cell", "name", notebook_id=notebook):
            if name not in template.by_name:
                store.delete("source_cell", notebook_id=notebook, name=name)

    def enter_submissions(
        self,
        lesson: str,
        wanted: dict[str, EnteredSubmission],
        entered: dict[str, EnteredSubmission],
    ) -> None:
        """Write times, penalties, and automatic scores and comments, where `entered` differs."""
        store, notebooks = self._store, self._notebook_ids(lesson)
        owner = store.first("assignment", "id", name=lesson)
        cells = {
            book: store.select("base_cell", "id, name, type", notebook_id=id_)
            for book, id_ in notebooks.items()
        }
        commented = [(b, name) for b in cells for _, name, kind in cells[b] if kind != "GradeCell"]
        for student, work in wanted.items() if owner else ():
            work.comments = {
                at: work.comments.get(at) for at in commented if at[0] in work.penalties
            }
            if (old := entered.get(student)) and old == replace(
                work, scores=old.scores | work.scores
            ):
                continue
            key = {"assignment_id": owner, "student_id": student}
            submission = self._row("submitted_assignment", key, timestamp=work.timestamp)
            for book in work.penalties.keys() & notebooks.keys():
                key = {"assignment_id": submission, "notebook_id": notebooks[book]}
                row = self._row(
                    "submitted_notebook", key, late_submission_penalty=work.penalties[book]
                )
                for id_, name, kind in cells[book]:
                    self._enter_cell({"notebook_id": row, "cell_id": id_}, kind, (book, name), work)

    def remove_submission(self, student: str, lesson: str) -> None:
        store = self._store
        key = {"student_id": student, "assignment_id": store.first("assignment", "id", name=lesson)}
        for (work,) in store.select("submitted_assignment", "id", **key):
            for (notebook,) in store.select("submitted_notebook", "id", assignment_id=work):
                store.delete("grade", notebook_id=notebook)
                store.delete("comment", notebook_id=notebook)
            store.delete("submitted_notebook", assignment_id=work)
            store.delete("submitted_assignment", id=work)

    def _enter_cell(
        self, key: dict[str, str], kind: str, at: CellKey, work: EnteredSubmission
    ) -> None:
        if kind != "SolutionCell" and at in work.scores:
            if row := self._store.first("grade", "id", **key):
                self._store.update("grade", {"id": row}, auto_score=work.scores[at])
                self._store.run(_FLAG_UNMARKED, row)
            else:
                score = work.scores[at]
                self._store.insert(
                    "grade",
                    id=uuid4().hex,
                    **key,
                    auto_score=score,
                    needs_manual_grade=score is None,
                )
        if kind != "GradeCell":
            self._row("comment", key, auto_comment=work.comments.get(at))

    def _row(self, table: str, key: dict[str, Any], **values: object) -> str:
        """The id of the row with this key, after it has been added or given these values."""
        if not (row := self._store.first(table, "id", **key)):
            flags = {"flagged": False} if table == "submitted_notebook" else {}
            self._store.insert(table, id=(row := uuid4().hex), **key, **values, **flags)
        elif values:
            self._store.update(table, {"id": row}, **values)
        return row

    def _notebook_ids(self, lesson: str) -> dict[str, str]:
        owner = self._store.first("assignment", "id", name=lesson)
        return dict(self._store.select("notebook", "name, id", assignment_id=owner))

    def _refuse_if_marked(self, template: Template, name: str, kind: str) -> None:
        given = "comment != ''" if kind == "SolutionCell" else "COALESCE(score, extra) IS NOT NULL"
        given += " OR comment != ''" * (kind == "TaskCell")
        query = f"SELECT 1 FROM marks WHERE (lesson, notebook, cell) = (?, ?, ?) AND ({given})"
        if self._store.run(query, template.lesson, template.name, name):
            raise UserError(
                f"Cell {name} is gone from {template.lesson}/{template.name}.ipynb or has changed "
                "type, and it holds manual marks or comments. Put it back, with 0 points if you "
                "like, or clear them in Formgrader. No grade was changed."
            )

    def _remove_cell(self, cell: str, kind: str) -> None:
        for table in ("grade", "comment"):
            self._store.delete(table, cell_id=cell)
        for table in (_TABLES[kind], "base_cell"):
            self._store.delete(table, id=cell)

    def _remove_notebook(self, lesson: str, name: str, notebook: str) -> None:
        if self._store.select("submitted_notebook", "id", notebook_id=notebook):
            raise UserError(
                f"{name}.ipynb is gone from {lesson}, and has been graded. Put it back."
            )
        for cell, kind in self._store.select("base_cell", "id, type", notebook_id=notebook):
            self._remove_cell(cell, kind)
        self._store.delete("source_cell", notebook_id=notebook)
        self._store.delete("notebook", id=notebook)


def create_gradebook(path: Path, course_id: str) -> None:
    from nbgrader import api  # It is slow to import, but only nbgrader knows its own tables.

    with replacing(path) as draft:
        draft.unlink(missing_ok=True)
        api.Gradebook(f"sqlite:///{draft}", course_id).close()


def as_stored(time: datetime | timedelta | None) -> str | None:
    """A time or an interval as the gradebook holds it."""
    if time is None:
        return None
    time = _EPOCH + time if isinstance(time, timedelta) else time
    return time.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "microseconds")


def stored_time(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def stored_interval(text: str) -> timedelta:
    return stored_time(text) - _EPOCH


def _plain(name: str) -> str:
    """Formgrader and `nbgrader export` write names with no escaping."""
    return re.sub(r"""[<>",;\x00-\x1f]""", " ", name).lstrip(" =+-@").rstrip()[:128]
