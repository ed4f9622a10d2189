"""A course: where its files are, and the way in to its settings, its record and its people."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from .._basics.files import ignored
from .._errors import UserError
from .catalog import Catalog
from .config import read_config, setting, time_zones
from .deadlines import Deadlines
from .edits import Edits
from .gradebook import Gradebook, create_gradebook
from .handins import Handins
from .marks import Marks
from .people import People
from .register import Register
from .results import Results
from .settings import read_settings
from .store import Store, explained, is_busy

RECORD, LOCK = Path(".reservo", "course.db"), Path(".reservo", "lock")
_STRUCTURE = "{nbgrader_step}/{student_id}/{assignment_id}"
_IGNORE = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]  # nbgrader's defaults
_LITTER = [
    ".*.part",
    ".reservo-receipt.json",
    ".DS_Store",
    ".git",
    "._*",
    "__MACOSX",
    "Thumbs.db",
    "desktop.ini",
]


class Course:
    def __init__(
        self, root: Path, catalog: Catalog | None = None, create: bool = False, **flags: Any
    ) -> None:
        """`flags` override the settings. With `create`, a missing gradebook is made."""
        self.root, self.catalog = root.resolve(), catalog or Catalog()
        self.private = self.root / ".reservo"
        self.config = read_config(self.root)
        self.settings = read_settings(self.config.Reservo, flags)
        self.zones = time_zones(self.config)
        self.zone = self.zones[0]
        self._layout = self.config.CourseDirectory
        self._home = self.root / self._layout.get("root", "")
        self.ignore = [*setting(self.config, ("CourseDirectory",), "ignore", _IGNORE), *_LITTER]
        self.id = self._layout.get("course_id") or "default_course"  # nbgrader's own default
        self.gradebook_path = self._find_gradebook(create or (self.root / RECORD).exists())
        self._edits_taken: int | None = None  # The gradebook's data_version when we last did.
        self.warnings: list[str] = []  # What the running command has to tell the instructor.

    @cached_property
    def store(self) -> Store:
        return Store(self.root / RECORD, self.gradebook_path)

    @cached_property
    def gradebook(self) -> Gradebook:
        return Gradebook(self.store, self.id)

    @cached_property
    def register(self) -> Register:
        return Register(self.store)

    @cached_property
    def handins(self) -> Handins:
        return Handins(self.store, self.private / "files", self.zone, self.ignore)

    @cached_property
    def results(self) -> Results:
        return Results(self.store)

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.store)

    @cached_property
    def deadlines(self) -> Deadlines:
        return Deadlines(self.store, self.zone)

    @cached_property
    def edits(self) -> Edits:
        return Edits(self.store, self.gradebook, self.deadlines, self.marks, self.warnings)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Every change to the record is made in one, after taking in Formgrader's edits."""
        if self.store.in_transaction:
            yield
            return
        taken, self._edits_taken = self._edits_taken, None  # A rollback undoes the taking too.
        with self.store.transaction():
            if (now := self.store.value("PRAGMA book.data_version")) != taken:
                self.edits.take()
            yield
        self._edits_taken = now

    def people(self) -> People:
        return People(self.register, self.store)

    @contextmanager
    def changing_people(self) -> Iterator[None]:
        """A transaction in which the register may learn of students, or of who is who."""
        with self.transaction():
            yield
            self.register.meet_rosters()
            (people := self.people()).join_by_shared_ids()
            self.register.save()
            self.deadlines.meet_work(people, self.students_with_work)

    def dropped(self) -> set[str]:
        """The student_ids that are left out, by a ruling or by nbgrader's own setting."""
        ruled = self.people().dropped if self.store.select("rulings", kind="dropped") else set()
        return ruled | set(filter(None, self._layout.get("student_id_exclude", "").split(",")))

    def students_with_work(self, lesson: str) -> set[str]:
        """Those with a hand-in, and those whom only nbgrader has graded."""
        return {*self.handins.counting(lesson), *self.gradebook.students_in(lesson)}

    def is_under_way(self, lesson: str) -> bool:
        """Whether a command wrote a lesson's source, and was stopped before it released it."""
        return bool(self.store.first("lessons", "under_way", lesson=lesson))

    def set_under_way(self, lesson: str, under_way: bool) -> None:
        with self.transaction():
            self.store.put("lessons", {"lesson": lesson}, under_way=under_way)

    def find_lesson(self, typed: str, unreleased: bool = False) -> str:
        """The assignment's id, for "lesson02", "Lesson02", "02", "2" or the path of its folder."""
        names = {*self.gradebook.lessons(), *(n for (n,) in self.store.select("lessons", "lesson"))}
        if unreleased:
            sources = self._matching("source", ".", "\0")
            names = {n for n in sources if any(self.folder("source", ".", n).glob("*.ipynb"))}
        name = Path(typed).name
        spellings = (name.casefold(), f"lesson{name:0>2}")
        found = [name] if name in names else [n for n in names if n.casefold() in spellings]
        if len(found) != 1:
            known = ", ".join(sorted(names)) or "none"
            raise UserError(f"{self.root} has no lesson {typed!r}. It has {known}.")
        return found[0]

    def folder(self, step: str, student: str, lesson: str) -> Path:
        """Where "submitted", "autograded", "feedback"... keeps a student's lesson."""
        structure = self._layout.get("directory_structure", _STRUCTURE)
        directory = self._layout.get(f"{step}_directory", step)
        return self._home / structure.format(
            nbgrader_step=directory, student_id=student, assignment_id=lesson
        )

    def students_in(self, step: str, lesson: str) -> list[str]:
        """The students who have a folder for a lesson."""
        found = self._matching(step, "\0", lesson)
        return sorted(student for student in found if not ignored(student, self.ignore))

    def top(self, step: str) -> Path:
        return self._home / self._layout.get(f"{step}_directory", step)

    @property
    def secrets(self) -> list[Path]:
        """What a learner's code must not see."""
        steps = ("source", "solution", "submitted", "autograded", "feedback")
        places = [self._home, self.gradebook_path, *map(self.top, steps)]
        return [self.root, *(p for p in places if p.exists() and self.root not in p.parents)]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system frees SQLite's lock, however this process ends."""
        self.private.mkdir(exist_ok=True)
        with ExitStack() as stack:
            try:
                lock = stack.enter_context(closing(sqlite3.connect(self.root / LOCK, timeout=0)))
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                if not is_busy(error):
                    raise explained(error, self.root / LOCK) from error
                raise UserError(
                    f"Another `reservo` command is running on {self.root}. Wait for it to finish."
                ) from None
            yield

    def _matching(self, step: str, student: str, lesson: str) -> set[str]:
        """What stands for the NUL character in the folders that exist."""
        before, after = str(self.folder(step, student, lesson)).split("\0", 1)
        (parent, start), end = os.path.split(before), after.partition(os.sep)[0]
        names = os.listdir(parent) if os.path.isdir(parent) else []
        found = {name.removeprefix(start).removesuffix(end) for name in names if name[0] != "."}
        return {name for name in found if os.path.isdir(before + name + after.replace("\0", name))}

    def _find_gradebook(self, create: bool) -> Path:
        url = self._layout.get("db_url") or f"sqlite:///{self._home / 'gradebook.db'}"
        if not (file := re.match(r"sqlite(?:\+pysqlite)?:///(?:file:)?([^?]+)", url)):
            raise UserError(f"The gradebook must be SQLite, and db_url is {url.split(':')[0]}.")
        path = self.root / file[1]
        if create and not path.exists():
            create_gradebook(path, self.id)
        if not path.is_file():
            raise UserError(
                f"{self.root} is not a course: it has no {path.name}. "
                "Name the course with --course, or make one with `reservo init`."
            )
        return path


def is_ours(root: Path) -> bool:
    """Whether any version of `reservo` has worked on this course."""
    return any((root / path).exists() for path in (RECORD, LOCK, ".reservo/students.json"))
