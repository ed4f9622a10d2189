"""Which of a submission's files to grade."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from glob import escape
from pathlib import Path, PurePosixPath

from ..._basics.files import ignored, overlaid
from ..._course import notes
from ..._course.assignments import KIT, Assignment
from ..._course.notes import Note
from ..._course.results import Status
from ..._course.templates import Template
from ..score.submission import Runnable
from .recognizing import Candidate, examine

MAX_LISTED = 10  # files named in a submission's notes


@dataclass
class Selection:
    """The notebooks to grade, the files to put beside them, and what to say of the rest."""

    notebooks: dict[Template, Candidate] = field(default_factory=dict)
    others: dict[str, Path] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    failure: Status = "unreadable"  # the status if there is no notebook

    def runnables(self, lesson: Assignment, student_ids: Sequence[str]) -> list[Runnable]:
        """In the order in which nbgrader runs them, which is by name."""
        templates = sorted(self.notebooks, key=lambda template: f"{template.name}.ipynb")
        return [
            replace(self._runnable(template, lesson), student_ids=student_ids)
            for template in templates
        ]

    def beside(self, notebook: Candidate) -> dict[str, Path]:
        folder = f"{PurePosixPath(notebook.name).parent}/"
        return {name.removeprefix(folder): path for name, path in self.others.items()}

    def _runnable(self, template: Template, lesson: Assignment) -> Runnable:
        chosen = self.notebooks[template]
        notebooks = {f"{t.name}.ipynb": c.path for t, c in self.notebooks.items()}
        own = overlaid(self.beside(chosen), notebooks)
        given = {n: p for n, p in lesson.given.items() if not (n in lesson.editable and n in own)}
        kept = [name for name in own if name not in given]
        return Runnable(chosen.repaired, overlaid(own, given), kept)


def select(
    files: dict[str, Path], lesson: Assignment | None, templates: Sequence[Template], max_bytes: int
) -> Selection:
    selection, lesson_id = Selection(), lesson.id if lesson else ""
    unused: list[tuple[str, Note]] = []
    rivals: dict[Template, list[Candidate]] = {}
    for name, path in files.items():
        found = examine(name, path, templates, max_bytes, lesson_id)
        if found.template and found.template.lesson == lesson_id:
            rivals.setdefault(found.template, []).append(found)
            continue
        if found.notebook:
            selection.failure = "unrecognized"
        if path.stat().st_size <= max_bytes:
            selection.others[name] = path
        expected = [".*", KIT, *(escape(Path(n).name) for n in (lesson.files if lesson else ()))]
        if found.notebook or not ignored(PurePosixPath(name).name, expected):
            other = found.template and notes.OTHER_LESSON.about(found.template.lesson)
            unused.append((name, found.cause or other or notes.OTHER_COURSE))
    for template, candidates in rivals.items():
        selection.notebooks[template] = _choose(template, candidates, selection.notes)
    if lesson and rivals:
        chosen = next(iter(selection.notebooks.values()))
        selection.notes += _script_notes(lesson, selection.beside(chosen))
    unused = [(name, cause) for name, cause in unused if not _is_used(name, selection)]
    for name, cause in sorted(unused, key=lambda pair: ".ipynb" not in pair[0])[:MAX_LISTED]:
        minor = bool(rivals) and ".ipynb" not in name
        selection.notes.append(replace(notes.NOT_GRADED.about(name, cause), minor=minor))
    if len(unused) > MAX_LISTED:
        selection.notes.append(notes.MORE_FILES.about(len(unused) - MAX_LISTED))
    return selection


def _script_notes(lesson: Assignment, own: dict[str, Path]) -> Iterator[Note]:
    """An answer in a Python file must not go missing, or be replaced, in silence."""
    for name in (name for name in lesson.files if name.endswith(".py")):
        if name in lesson.editable and name not in own:
            yield notes.NO_SCRIPT.about(name)
        elif name in own and name not in lesson.editable:
            known = lesson.files[name], lesson.starters.get(name, lesson.files[name])
            if own[name].read_bytes().split() not in [path.read_bytes().split() for path in known]:
                yield notes.OTHER_SCRIPT.about(name)


def _is_used(name: str, selection: Selection) -> bool:
    """Whether a file lies beside the notebooks, and they name it or import it."""
    path = PurePosixPath(name)
    if name not in selection.others or ".ipynb" in name:
        return False
    code = "\n".join(p.cell.source for c in selection.notebooks.values() for p in c.repaired.cells)
    module = rf"\b(import|from) .*\b{re.escape(path.stem)}\b"
    return path.name in code or (path.suffix == ".py" and bool(re.search(module, code)))


def _choose(template: Template, candidates: list[Candidate], said: list[Note]) -> Candidate:
    """The one with most answers; then the highest copy number, as in "x (2)"; then the name."""

    def rank(each: Candidate) -> tuple[int, int, bool, str]:
        answers = sum(bool(each.repaired.attempts(slot)) for slot in template.answers)
        copy = re.search(r"(?:\(|-|Copy)(\d{1,3})\)?$", each.stem)
        return answers, int(copy[1]) if copy else 0, each.stem in template.file_names, each.name

    chosen, *losers = sorted(candidates, key=rank, reverse=True) if candidates[1:] else candidates
    if losers:
        why = notes.MORE_ANSWERS if rank(chosen)[0] > rank(losers[0])[0] else notes.BY_NAME
        said.append(notes.RIVAL.about(chosen.name, why, "`, `".join(c.name for c in losers)))
    if PurePosixPath(chosen.name).name not in {f"{name}.ipynb" for name in template.file_names}:
        said.append(notes.RENAMED.about(chosen.name, f"{template.name}.ipynb"))
    return chosen
