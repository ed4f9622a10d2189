"""Our lessons, as the grader sees any subject."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import reservo_core

from .._checks.exercises import Exercise, Item
from .._course.catalog import Catalog
from .._course.notebooks import Notebook, read_notebook
from .lessons import NOTEBOOKS, REVISIONS, earlier_exercise, item_of, lesson_items, lessons_and_labs

_EDITION = re.compile(r'(start_lesson\(|lang=)"e[ns]"')


class Lessons(Catalog):
    packages = (Path(reservo_core.__file__).parent,)
    first_exercises = REVISIONS[0]
    warm_up = (f"{__package__}.state:warm_up",)

    def __init__(self) -> None:
        self.hidden = [path for path in _installed_copies() if path.exists()]

    def find(self, item_id: str) -> Item | None:
        return lesson_items(item_id.partition(".")[0]).get(item_id)

    def earlier(self, exercise_id: str, revision: int) -> Exercise | None:
        return earlier_exercise(exercise_id, revision)

    def is_misspelt(self, word: str) -> bool:
        from reservo_core.models._lexicon import Lexicon, respellings

        known = Lexicon([]).rows  # It holds Spanish and English.
        return word not in known and any(other in known for other in respellings(word))

    def item_of(self, cell_name: str) -> Item | None:
        return item_of(cell_name)

    def editions(self, source: Notebook) -> dict[str, Notebook]:
        number = re.fullmatch(r"(?:lesson)?(\d\d|lab\d)", source.tag("lesson"))
        paths = sorted(NOTEBOOKS.glob(f"e[ns]/{number[1]}_*.ipynb")) if number else []
        found = {path.stem: read_notebook(path) for path in paths}
        for edition in found.values():  # A class gets a few cells in another form.
            edition.cells += [c for c in _as_released(edition).cells if "autograder" in c.source]
        return found

    def translate(self, code: str, lang: str) -> str:
        return _EDITION.sub(rf'\1"{lang}"', code)

    def handed_out(self, lang: str) -> dict[str, Notebook]:
        paths = (next(NOTEBOOKS.glob(f"{lang}/{name}_*.ipynb")) for name in lessons_and_labs())
        return {path.stem: _as_released(read_notebook(path)) for path in paths}


def _as_released(edition: Notebook) -> Notebook:
    """As `reservo init` releases it, which is without the means of self-study."""
    cells = [
        replace(cell, source=cell.source.replace(", self_study=True", ""))
        for cell in edition.cells
        if not cell.id.startswith("solution-")
    ]
    return replace(edition, cells=cells)


def _installed_copies() -> Iterator[Path]:
    """The lessons with their solutions, wherever Python could find them."""
    yield NOTEBOOKS
    yield from (Path(entry, "reservo_notebooks") for entry in filter(os.path.isabs, sys.path))
    for prefix in {sys.prefix, sys.base_prefix, "/usr", "/usr/local"}:
        yield from Path(prefix).glob("lib*/python*/*-packages/reservo_notebooks")
