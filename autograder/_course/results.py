"""What came of running each submission. Marks by hand and penalties are no part of it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from .gradebook import CellKey
from .notes import Note, note_from_data, notes_from_data
from .store import Store

Status = Literal["graded", "repaired", "unreadable", "unrecognized", "missing"]
# "pending" awaits a person, and "partial" earned some of its points.
State = Literal["right", "partial", "wrong", "not_attempted", "pending"]

# The columns of a cell, in the order of CellResult's fields.
_PLAIN = (
    "notebook",
    "cell",
    "title",
    "points",
    "max_points",
    "state",
    "answer",
    "mistake",
    "error",
)
_FOR_FEEDBACK = ("commented", "heading", "html")


@dataclass(slots=True)
class CellResult:
    """One graded cell. Its points are earned, lost, or None while it awaits a person."""

    notebook: str
    cell: str
    title: str
    points: float | None
    max_points: float
    state: State
    answer: str = ""  # A digest of the learner's answer.
    mistake: str = ""  # The advice on a foreseen mistake, which is the same for all who make it.
    error: str = ""  # It is for the instructor alone, since it may come from a hidden test.
    commented: list[str] = field(default_factory=list)  # The cells whose comments go with it.
    heading: str = ""  # Like `html`, it is in the learner's language.
    html: str = ""
    held: Note | None = None  # Why the test could not be judged here.

    @property
    def key(self) -> CellKey:
        return self.notebook, self.cell


@dataclass
class Result:
    handin: int | None  # The id of the hand-in that was run.
    fingerprint: str  # It changes with anything that could change the result.
    status: Status
    lang: str
    notes: list[Note]
    notebooks: dict[str, str] = field(
        default_factory=dict
    )  # The name that each came under, if any.
    blank: list[CellKey] = field(default_factory=list)  # The answers left as they were handed out.
    limits: list[float] = field(default_factory=list)  # Those in force, if a cell was stopped.
    cells: list[CellResult] = field(default_factory=list)

    @property
    def is_held(self) -> bool:
        return any(cell.held for cell in self.cells)


class Results:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of_lesson(self, lesson: str) -> dict[str, Result]:
        """Each student's result, without the texts that only their feedback needs."""
        return self._load(_PLAIN, lesson=lesson)

    def with_feedback(self, student: str, lesson: str) -> Result | None:
        return self._load((*_PLAIN, *_FOR_FEEDBACK), lesson=lesson, student=student).get(student)

    def of_cell(self, lesson: str, at: CellKey) -> dict[str, Result]:
        """Each student's result, with that one cell."""
        return self._load(
            (*_PLAIN, *_FOR_FEEDBACK), {"notebook": at[0], "cell": at[1]}, lesson=lesson
        )

    def save(self, student: str, lesson: str, result: Result) -> None:
        key = {"student": student, "lesson": lesson}
        self._store.put(
            "results",
            key,
            handin=result.handin,
            fingerprint=result.fingerprint,
            status=result.status,
            lang=result.lang,
            notes=[note.to_data() for note in result.notes],
            notebooks=result.notebooks,
            blank=result.blank,
            limits=result.limits,
        )
        self._store.delete("cell_results", **key)
        for cell in result.cells:
            values = {name: getattr(cell, name) for name in (*_PLAIN, *_FOR_FEEDBACK)}
            self._store.insert(
                "cell_results", **key, **values, held=cell.held and cell.held.to_data()
            )
        self.forget_feedback(student, lesson)

    def forget(self, student: str, lesson: str) -> None:
        for table in ("cell_results", "results"):
            self._store.delete(table, student=student, lesson=lesson)

    def forget_feedback(self, student: str, lesson: str) -> None:
        """Have the student's pages written again."""
        self._store.delete("derived", key=f"feedback/{student}/{lesson}")

    def _load(
        self, columns: tuple[str, ...], cell: dict[str, str] | None = None, **where: str
    ) -> dict[str, Result]:
        found = {row["student"]: _result(row) for row in self._store.select("results", **where)}
        rows = self._store.select(
            "cell_results", f"rowid, student, held, {', '.join(columns)}", **where | (cell or {})
        )
        for _, student, held, *values in sorted(map(tuple, rows)):
            found[student].cells.append(result := CellResult(*values))
            result.held = held and note_from_data(held)
        return found


def _result(row: Any) -> Result:
    blank = [(notebook, cell) for notebook, cell in row["blank"]]
    known = row["handin"], row["fingerprint"], row["status"], row["lang"]
    return Result(*known, notes_from_data(row["notes"]), row["notebooks"], blank, row["limits"])
