"""Reading a notebook as it really arrives. nbformat would be slower, and would refuse more."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import md5
from pathlib import Path
from symtable import Function, SymbolTable, symtable
from typing import Any, NamedTuple

from . import notes
from .notes import Note

MAX_CELLS = 5000
PLOTLY = "application/vnd.plotly.v1+json"

_MOST_READ = 20_000  # characters of a cell in which names are looked for
_DEFINITION = re.compile(r"^(?:(?:async +)?def|class) +(\w+)|^(\w+) *(?::[^=\n]+)?=(?!=)", re.M)
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%{1,2}time(?:it)? |[%!].*)")
_CHECK_OPTIONS = {"hidden", "lang", "self_study", "carried"}
_SIGNATURES = {b"%PDF": "PDF", b"PK\x03\x04": "zip or Office", b"<": "HTML"}


@dataclass
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    id: str = ""
    nbgrader: dict[str, Any] = field(default_factory=dict)
    skip: bool = False  # tagged so that no grader runs it
    attachments: dict[str, Any] = field(default_factory=dict)
    charts: list[dict[str, Any]] = field(default_factory=list)  # its saved outputs from plotly
    name: str = field(init=False)  # nbgrader's id
    text: str = field(init=False)  # the source, to compare

    def __post_init__(self) -> None:
        self.name, self.text = str(self.nbgrader.get("grade_id") or ""), comparable(self.source)

    @property
    def checksum(self) -> str:
        """nbgrader's checksum."""
        grade, solution = (bool(self.nbgrader.get(key)) for key in ("grade", "solution"))
        points = str(float(self.nbgrader["points"])) if grade else ""
        text = f"{self.source}{self.kind}{grade}{solution}{self.locked}{self.name}{points}"
        return md5(text.encode("utf-8"), usedforsecurity=False).hexdigest()

    @property
    def locked(self) -> bool:
        flags = self.nbgrader
        return not flags.get("solution") and bool(flags.get("grade") or flags.get("locked"))

    @property
    def intact(self) -> bool:
        """Whether the cell is as it was handed out, by its own checksum."""
        try:
            return self.nbgrader["checksum"] == self.checksum
        except (KeyError, TypeError, ValueError, OverflowError):
            return False


@dataclass
class Notebook:
    cells: list[Cell]
    metadata: dict[str, Any]

    def tag(self, key: str) -> str:
        """The "lesson" or "lang" that one of our notebooks declares."""
        return str(_mapping(self.metadata.get("reservo")).get(key, ""))


class Unreadable(Exception):
    def __init__(self, cause: Note, lang: str = "") -> None:
        super().__init__(cause.en)
        self.cause, self.lang = cause, lang  # the file's language, if it tells


def read_notebook(path: Path, max_bytes: int = 10**8) -> Notebook:
    if path.stat().st_size > max_bytes:
        raise Unreadable(notes.TOO_BIG.about(f"{max_bytes / 10**6:g} MB"))
    match _parse(path.read_bytes()):
        case {"cells": list(cells)} if len(cells) > MAX_CELLS:
            raise Unreadable(notes.TOO_MANY_CELLS.about(MAX_CELLS))
        case {"cells": list(cells), **rest}:
            found = [_cell(cell) for cell in cells if isinstance(cell, dict)]
            return Notebook(found, _mapping(rest.get("metadata")))
        case {"worksheets": _}:
            raise Unreadable(notes.OLD_FORMAT)
    raise Unreadable(notes.NO_NOTEBOOK)


def _parse(content: bytes) -> object:
    start = content[:200].strip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n")
    if not start and not content.strip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"):
        raise Unreadable(notes.EMPTY)
    for signature, name in _SIGNATURES.items():
        if start.startswith(signature):
            raise Unreadable(notes.OTHER_FORMAT.about(name))
    if start and not start.startswith(b"{"):
        raise Unreadable(notes.NO_NOTEBOOK)
    try:
        return json.loads(content, strict=False)
    except json.JSONDecodeError as error:
        raise Unreadable(notes.BROKEN.about(error.lineno)) from None
    except UnicodeDecodeError:
        raise Unreadable(notes.NOT_UTF8) from None
    except (ValueError, RecursionError):
        raise Unreadable(notes.NO_NOTEBOOK) from None


def _cell(cell: dict[str, Any]) -> Cell:
    source, metadata = cell.get("source") or "", _mapping(cell.get("metadata"))
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    kind, tags = cell.get("cell_type"), metadata.get("tags")
    outputs = cell["outputs"] if isinstance(cell.get("outputs"), list) else []
    shown = (_mapping(_mapping(output).get("data")) for output in outputs)
    return Cell(
        kind if kind in ("code", "markdown") else "raw",
        text.replace("\r\n", "\n").encode("utf-8", "replace").decode("utf-8"),
        str(cell.get("id") or metadata.get("id") or ""),  # Colab keeps it in the metadata
        _mapping(metadata.get("nbgrader")),
        isinstance(tags, list) and "skip-execution" in tags,
        _mapping(cell.get("attachments")),
        [{"image/png": data.get("image/png", "")} for data in shown if PLOTLY in data],
    )


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def comparable(source: str) -> str:
    """The source without the blank space that editors add and remove."""
    return "\n".join(filter(None, map(str.rstrip, source.split("\n")))).strip()


def defined_names(source: str) -> set[str]:
    """What a cell defines at its top level, even if it has a syntax error."""
    return {function or variable for function, variable in _DEFINITION.findall(source)}


class Names(NamedTuple):
    """The global names in some code."""

    read: frozenset[str] = frozenset()
    defined: frozenset[str] = frozenset()
    imported: frozenset[str] = frozenset()  # They are among those defined.
    used: frozenset[str] = frozenset()  # in any way, as by `total += 1`
    is_whole: bool = False  # All the code was read as plain Python.


@lru_cache(maxsize=2048)
def global_names(source: str) -> Names:
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable(without_magics(source[:_MOST_READ]), "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names()
    imported = frozenset(s.get_name() for s in table.get_symbols() if s.is_imported())
    assigned = (s.get_name() for s in table.get_symbols() if s.is_assigned())
    is_whole = len(source) <= _MOST_READ and not _MAGIC.search(source)
    return Names(_read(table), imported.union(assigned), imported, _used(table), is_whole)


def _used(table: SymbolTable) -> frozenset[str]:
    here = table.get_globals() if isinstance(table, Function) else table.get_identifiers()
    return frozenset(here).union(*map(_used, table.get_children()))


def _read(table: SymbolTable) -> frozenset[str]:
    here = (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    return frozenset(here).union(*map(_read, table.get_children()))


def without_magics(source: str) -> str:
    """A cell as plain Python, with the same line numbers."""
    return _MAGIC.sub(r"\1", source)


def parse(source: str, most: int = 100_000) -> list[ast.stmt]:
    """A cell's top-level statements; none if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source[:most]).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


@lru_cache(maxsize=1024)
def literal_checks(source: str) -> dict[str, bool]:
    """The ids in a cell that only calls `check`, and whether their hidden cases count."""
    found: dict[str, bool] = {}
    for node in parse(source, len(source)) if "check(" in source else ():
        match node:
            case ast.ImportFrom("autograder", [ast.alias("check", None)]):
                pass
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name))], options)):
                values = {o.arg: o.value.value for o in options if type(o.value) is ast.Constant}
                if len(values) < len(options) or values.keys() - _CHECK_OPTIONS:
                    return {}
                found[name] = found.get(name, False) or bool(values.get("hidden"))
            case _:
                return {}
    return found


def imported_modules(source: str) -> list[str]:
    """What a cell's top level imports. `from a import b` may mean the module `a.b`."""
    found = []
    for node in parse(re.sub(r"(?m)^[%!].*", "", source)) if "import" in source else ():
        match node:
            case ast.Import(names):
                found += [alias.name for alias in names]
            case ast.ImportFrom(str(module), names, 0):
                found += [module, *(f"{module}.{alias.name}" for alias in names)]
    return found
