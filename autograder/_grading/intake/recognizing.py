"""Telling which lesson a file is from its content, whatever its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from ..._course import notes
from ..._course.notebooks import Notebook, Unreadable, defined_names, read_notebook
from ..._course.notes import Note
from ..._course.templates import Template
from ..repair.repairing import Repaired

MIN_CELL_SHARE = 0.3  # of the instructor's cells
MIN_ANSWER_SHARE = 0.5  # or of the answers


@dataclass
class Candidate:
    """A file, with its template or else the reason why it has none."""

    name: str
    path: Path
    notebook: Notebook | None = None
    template: Template | None = None
    cause: Note | None = None

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @cached_property
    def repaired(self) -> Repaired:
        assert self.template and self.notebook
        return Repaired(self.template, self.notebook)


def examine(
    name: str, path: Path, templates: Sequence[Template], max_bytes: int, lesson: str = ""
) -> Candidate:
    """`lesson` is where the file was found, which decides between look-alike assignments."""
    try:
        notebook = read_notebook(path, max_bytes)
    except Unreadable as error:
        return Candidate(name, path, cause=error.cause)
    template = recognize(notebook, PurePosixPath(name).stem, templates, lesson)
    return Candidate(name, path, notebook, template, None if template else notes.OTHER_COURSE)


def recognize(
    notebook: Notebook, stem: str, templates: Sequence[Template], lesson: str = ""
) -> Template | None:
    texts = {cell.text for cell in notebook.cells} - {""}
    ids = {key for cell in notebook.cells for key in (cell.name, cell.id)} - {""}
    names = defined_names("\n".join(c.source for c in notebook.cells if c.kind == "code"))

    def weight(template: Template) -> float:
        named, ours = stem in template.file_names, bool(template.editions)
        alike = (
            slot for text in texts & template.by_text.keys() for slot in template.by_text[text]
        )
        # The install cell, which is skipped, is in every notebook.
        by_text = {s for s in alike if not (s.is_answer or s.cell.skip)}
        by_id = {s for s in template.slots if s.cell.name in ids or s.cell.id in ids}
        by_names = {s for s in template.answers if s.names and s.names <= names}
        seen = by_text | by_id | by_names
        # Ids such as "q1" and names such as `x` prove little: every course has them.
        if not (by_text or ours or named):
            return 0
        answered = sum(slot.is_answer for slot in seen)
        if len(seen) < MIN_CELL_SHARE * len(template.slots) and not (
            (ours or named) and answered >= max(1, MIN_ANSWER_SHARE * len(template.answers))
        ):
            return 0
        evidence = len(by_text) + len(by_id) + len(by_names) + len(seen) / len(template.slots)
        return evidence * (1.5 if template.lesson == lesson else 1) * (1.2 if named else 1)

    weights = {template: weight(template) for template in templates if template.slots}
    return max(filter(weights.get, weights), key=weights.__getitem__, default=None)


def guess_lesson(candidate: Candidate, templates: Sequence[Template]) -> str:
    """The lesson that a file which cannot be graded was meant for, if anything tells."""
    parts = PurePosixPath(candidate.name).parts
    for template in templates:
        if template.lesson in parts[:-1]:
            return template.lesson
    with candidate.path.open("rb") as file:
        start = file.read(100_000).decode("utf-8", "replace")
    ids = set() if candidate.notebook else set(re.findall(r'"id": "([\w-]+)"', start))
    for clue in (
        lambda t: sum(key in t.by_id for key in ids - {"setup"}) > 0,
        lambda t: any(candidate.stem.startswith(name) for name in t.file_names),
    ):
        if len(lessons := {template.lesson for template in templates if clue(template)}) == 1:
            return lessons.pop()
    return ""
