"""The course's record: one SQLite file, with nbgrader's gradebook attached to its transactions."""

import errno
import json
import sqlite3
import sys
import weakref
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from .._errors import UserError

WAIT_SECONDS = 30
# Each script takes the record from the version of its place in this list to the next.
MIGRATIONS = [Path(__file__).with_name("schema.sql")]

# `json.loads` takes three times as long on a short value.
_parse_json = json.JSONDecoder().raw_decode
sqlite3.register_converter("JSON", lambda stored: _parse_json(stored.decode())[0])


class Store:
    """Lists and dictionaries go into the columns that are declared as JSON, and come back."""

    def __init__(self, path: Path, gradebook: Path) -> None:
        self.path, self._gradebook = path, gradebook
        path.parent.mkdir(exist_ok=True)
        try:
            self._db = sqlite3.connect(
                path,
                timeout=0.2,
                detect_types=sqlite3.PARSE_DECLTYPES,
                isolation_level=None,
                check_same_thread=False,
            )
        except sqlite3.Error as error:
            raise explained(error, path) from error
        weakref.finalize(self, self._db.close)
        self._db.row_factory = sqlite3.Row
        self.run("ATTACH ? AS book", str(gradebook))

    @property
    def version(self) -> int:
        return self.value("PRAGMA user_version")

    @property
    def generation(self) -> int:
        """How many transactions have changed the record."""
        return self.value("SELECT number FROM generations") if self.version else 0

    @property
    def gradebook_lead(self) -> int:
        """How many transactions the gradebook has seen that the record has not."""
        return self.value("PRAGMA book.user_version") - self.generation

    @property
    def in_transaction(self) -> bool:
        return self._db.in_transaction

    def upgrade(self) -> None:
        """Bring the schema up to date. It must be called inside a transaction."""
        if self.version > len(MIGRATIONS):
            raise UserError(f"A newer version of reservo wrote {self.path}. Please upgrade.")
        for script in MIGRATIONS[self.version :]:
            for statement in script.read_text(encoding="utf-8").split(";\n"):
                self.run(statement)
        self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Change both files together or not at all, however this process ends."""
        self.run("BEGIN IMMEDIATE")
        changes = self._db.total_changes
        try:
            yield
            if self._db.total_changes != changes:
                self.run("UPDATE generations SET number = number + 1")
                number = self.value("SELECT number FROM generations")
                self.run(f"PRAGMA book.user_version = {number}")
            self.run("COMMIT")
        finally:
            self._db.rollback()

    def select(self, table: str, columns: str = "*", **where: object) -> list[Any]:
        return self.run(f"SELECT {columns} FROM {table} WHERE {_all(where)}", *where.values())

    def first(self, table: str, column: str, **where: object) -> Any:
        """One column of the first row that fits, or None."""
        return next((row[0] for row in self.select(table, column, **where)), None)

    def insert(self, table: str, **values: object) -> None:
        blanks = ", ".join("?" * len(values))
        self.run(f"INSERT INTO {table} ({', '.join(values)}) VALUES ({blanks})", *values.values())

    def put(self, table: str, key: Mapping[str, object], **values: object) -> None:
        """Set columns in the row with this key, which is added if there is none."""
        if not self.select(table, "1", **key):
            self.insert(table, **key, **values)
        elif values:
            self.update(table, key, **values)

    def update(self, table: str, where: Mapping[str, object], **values: object) -> None:
        """Set columns in the rows that fit, unless they already hold those values."""
        columns, blanks = ", ".join(values), ", ".join("?" * len(values))
        self.run(
            f"UPDATE {table} SET ({columns}) = ({blanks}) "
            f"WHERE {_all(where)} AND ({columns}) IS NOT ({blanks})",
            *values.values(),
            *where.values(),
            *values.values(),
        )

    def delete(self, table: str, **where: object) -> None:
        self.run(f"DELETE FROM {table} WHERE {_all(where)}", *where.values())

    def value(self, statement: str, *values: object) -> Any:
        return next((row[0] for row in self.run(statement, *values)), None)

    def run(self, statement: str, *values: object) -> list[Any]:
        """The statement's rows. If another program holds a lock, say so and wait for it."""
        limit, bound = monotonic() + WAIT_SECONDS, list(map(_storable, values))
        for attempt in count():
            try:
                return self._db.execute(statement, bound).fetchall()
            except sqlite3.DatabaseError as error:
                if not is_busy(error):
                    raise explained(error, self.path, self._gradebook) from error
            if not attempt:
                waiting = f"Waiting up to {WAIT_SECONDS} s for it..."
                print(f"Another program is using {self._gradebook}. {waiting}", file=sys.stderr)
            if monotonic() > limit:
                break
            sleep(0.05)
        raise UserError(
            f"{self._gradebook} is still locked. Close what is using it, such as an nbgrader "
            "command or a database viewer, and run this again. No mark was lost."
        )


def written_key(content: bytes) -> str:
    """The key in `derived` by which we know a table of grades for one that we wrote."""
    return f"written/{sha256(content.removeprefix(BOM_UTF8)).hexdigest()}"


def is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def explained(error: sqlite3.Error, *files: Path) -> Exception:
    """SQLite's error, with the file that it is about and the remedy."""
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_FULL"):
        return OSError(errno.ENOSPC, str(error), str(files[0]))
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        damaged = next(filter(_is_damaged, files), files[0])
        return UserError(
            f"{damaged} is damaged: {error}. Put back a copy from your backup. If you have none, "
            "move it away, and `reservo grade` says how to go on without it."
        )
    if name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return UserError(
            f"{' or '.join(map(str, files))} cannot be written: {error}. Check that the disk is "
            "not full and that you may write there, then run the same command again."
        )
    return error


def _is_damaged(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=0)) as db:
            return db.execute("PRAGMA quick_check").fetchone() != ("ok",)
    except sqlite3.DatabaseError as error:
        return not is_busy(error)


def _storable(value: object) -> object:
    if isinstance(value, str):  # A learner's text can hold half a surrogate pair.
        return value if value.isascii() else value.encode(errors="replace").decode()
    return json.dumps(value) if isinstance(value, dict | list | tuple) else value


def _all(where: Mapping[str, object]) -> str:
    return " AND ".join(f"{column} = ?" for column in where) or "1"
