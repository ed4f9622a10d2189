"""A hand-in as the texts that its student wrote, found as the grader finds them."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .._basics.files import digest, digests
from .._course.assignments import Assignment
from .._course.folder import Course
from .._course.handins import Handin
from .._course.notebooks import Notebook, comparable
from .._course.results import Result
from .._course.templates import Slot, Template
from .._grading.intake.choosing import Selection, select
from .._grading.repair.matching import Matching, Placed
from .handout import MAX_CHARACTERS, Handout
from .pieces import keys_of

# As Jupyter and VS Code draw them, or Colab. Ids such as "3" or "cell-3" are the same for all.
_RANDOM_ID = re.compile(
    r"(?=.*[a-f])[0-9a-f]{8}|[0-9a-f-]{32,36}|(?=.+[A-Z].*[A-Z])(?=.*[a-z])[\w-]{12}"
)


@dataclass(eq=False, slots=True)
class Answer:
    title: str
    text: str
    is_code: bool
    slot: Slot | None  # None for other cells and files
    wrong: bool  # it failed a test when it was last graded
    keys: "array[int]"  # of its own pieces


@dataclass(eq=False, slots=True)
class Work:
    student: str
    answers: list[Answer]
    cell_ids: set[str]  # the random ones of added cells
    file_digest: str  # of the notebooks' bytes


def read_work(
    course: Course, lesson: Assignment, handout: Handout, handin: Handin, result: Result | None
) -> Work | None:
    """None if it holds no notebook of this lesson."""
    try:
        files = course.handins.paths(handin)
        chosen = select(files, lesson, lesson.templates, course.settings.file_bytes)
        paths = {t.name: candidate.path for t, candidate in chosen.notebooks.items()}
        work = Work(handin.student, [], set(), digest(digests(paths)))
        texts = list(_modules(chosen, lesson))
    except OSError:
        return None
    for template, candidate in chosen.notebooks.items():
        assert candidate.notebook
        prefix = f"{template.name}: " * (len(lesson.templates) > 1)
        texts += _cells(template, candidate.notebook, prefix, work.cell_ids)
    wrong, room = _wrong_answers(result, lesson), MAX_CHARACTERS
    for title, text, is_code, slot in sorted(texts, key=lambda entry: len(entry[1])):
        if text := text[:room]:
            keys = array("q", keys_of(handout.own_pieces(text, is_code)))
            work.answers.append(Answer(title, text, is_code, slot, slot in wrong, keys))
            room -= len(text)
    return work if paths else None


_Text = tuple[str, str, bool, Slot | None]


def _cells(template: Template, notebook: Notebook, prefix: str, ids: set[str]) -> Iterator[_Text]:
    matching = Matching(template, notebook.cells)
    groups: dict[tuple[Slot | None, bool], list[Placed]] = {}
    homes = {p: slot for slot in template.answers for p in matching.nearby[slot]}
    homes |= {p: slot for slot in template.answers for p in matching.attempts(slot)}
    for placed in matching.cells:
        if not placed.slot and _RANDOM_ID.fullmatch(placed.cell.id):
            ids.add(placed.cell.id)
        if placed.own and (placed in homes or not placed.slot):
            groups.setdefault((homes.get(placed), placed.cell.kind == "code"), []).append(placed)
    for (slot, is_code), cells in groups.items():
        title = slot.title.en if slot else "Other cells"
        yield prefix + title, "\n\n".join(p.cell.source.strip("\n") for p in cells), is_code, slot


def _modules(chosen: Selection, lesson: Assignment) -> Iterator[_Text]:
    """The student's own Python files."""
    fixed = {Path(name).name for name in lesson.files if name not in lesson.editable}
    for name, path in chosen.others.items():
        if name.endswith(".py") and Path(name).name not in fixed:
            text = path.read_text(encoding="utf-8", errors="replace")
            yield name, comparable(text[:MAX_CHARACTERS]), True, None


def _wrong_answers(result: Result | None, lesson: Assignment) -> set[Slot]:
    failed = {c.key for c in result.cells if c.state in ("wrong", "partial")} if result else set()
    tests = (s for t in lesson.templates for s in t.graded if (t.name, s.name) in failed)
    return {answer for test in tests for answer in test.answers}
