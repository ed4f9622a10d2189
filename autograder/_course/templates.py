"""The instructor's copy of a notebook, as the slots that a learner's cells must fill."""

import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from .._checks.exercises import Exercise, Item
from .._checks.language import Text, verbatim
from .._checks.packing import carried_by
from .catalog import Catalog
from .notebooks import Cell, Notebook, comparable, defined_names, literal_checks
from .notes import Note

# A "manual" cell is an answer that a person marks. A "plain" one is nothing to nbgrader.
Role = Literal["plain", "locked", "answer", "manual", "test", "task"]

_IMPORT = re.compile(r"(?m)^ *(?:import|from) .*")
_OFFERS_SOLUTION = re.compile(r"from autograder import solution(\s++(#.*+|if \w+:|solution\(.*+))*")
_IMPORTS_VARIANT = re.compile(
    r"from autograder import (?:\([^)]*|.*)\bvariant\b|autograder\.variant"
)
VARIANT_CALL = re.compile(r"\bvariant\(((?:[^(),]|\([^()]*\))+)\)")
_FENCE = re.compile(r"(?ms)^ *```.*?^ *```")
_HEADING = re.compile(r"(?m)^ {0,3}#{1,6} +(.*\w.*?)[ #]*$")
_FUNCTION = re.compile(r"(?m)^(?:async +)?(?:def|class) +(\w+)")


@dataclass(eq=False)
class Slot:
    index: int
    role: Role
    cell: Cell  # with its hidden tests; for an answer, the stub
    visible: str  # the source without them
    texts: set[str]  # every form in which it has been handed out
    hidden_lines: set[int] = field(default_factory=set)  # from 1
    names: set[str] = field(default_factory=set)  # what an answer defines
    item: Item | None = None  # the catalog's, which gives the title
    heading: str = ""  # the title of an instructor's own
    probes: dict[str, bool] = field(default_factory=dict)  # exercise id -> with hidden cases
    only_probes: bool = False  # the cell holds no other code
    fault: Note | None = None  # why the test cannot be judged here
    answers: list["Slot"] = field(default_factory=list)  # what a test tests
    released: bool = True  # False if the students' copy lacks it
    optional: bool = False  # added after the hand-out: it counts for those who have it

    @property
    def name(self) -> str:
        return self.cell.name

    @property
    def is_answer(self) -> bool:
        return self.role in ("answer", "manual")

    @property
    def is_graded(self) -> bool:
        return self.role in ("manual", "test", "task")

    @property
    def points(self) -> float:
        return float(self.cell.nbgrader.get("points", 0)) if self.is_graded else 0

    @property
    def title(self) -> Text:
        return self.item.label if self.item else verbatim(self.heading or self.name)

    def untouched(self, cell: Cell) -> bool:
        emptied = self.is_answer and not cell.text
        return emptied or cell.text in self.texts or (cell.name == self.name and cell.intact)


@dataclass(eq=False)
class Template:
    lesson: str  # the assignment's id
    name: str  # the file's, without .ipynb
    slots: list[Slot]
    metadata: dict[str, Any]
    lang: str
    file_names: set[str]  # the names under which it is handed out
    editions: dict[str, set[str]]  # each language's cell texts, if the catalog has it
    catalog: Catalog
    solved: Notebook  # with the instructor's solutions
    pinned: Mapping[str, Exercise] = field(default_factory=dict)  # they stand for the catalog's
    ignored_stderr: str = ""  # a regular expression

    def exercise(self, exercise_id: str) -> Exercise | None:
        """The one that this notebook's text asks for, whatever the installed version asks."""
        known = self.carried.get(exercise_id) or self.pinned.get(exercise_id)
        if not isinstance(found := known or self.catalog.find(exercise_id), Exercise):
            return None
        revision = revision_of(self.solved)
        return found if revision >= found.since else self.catalog.earlier(exercise_id, revision)

    @cached_property
    def carried(self) -> dict[str, Exercise]:
        """The instructor's own exercises, which are in their test cells."""
        found = (carried_by(slot.cell.source) for slot in self.slots if slot.role == "test")
        return {exercise.id: exercise for exercise in found if exercise}

    @cached_property
    def calls_us(self) -> bool:
        return any("autograder" in slot.cell.source for slot in self.slots)

    @property
    def has_hidden(self) -> bool:
        return any(slot.hidden_lines or any(slot.probes.values()) for slot in self.slots)

    @cached_property
    def is_packaged(self) -> bool:
        """Whether it is the catalog's, with no exercise, test or import of the instructor's."""
        known = {line for texts in self.editions.values() for t in texts for line in t.split("\n")}
        code = [slot for slot in self.slots if slot.cell.kind == "code"]
        imports = {line for slot in code for line in _IMPORT.findall(slot.cell.source)}
        foreign = [s for s in code if s.role == "test" and not s.only_probes]
        foreign += [s for s in code if s.is_answer and not s.item]
        return bool(known) and not foreign and _modules(imports) <= _modules(known)

    def without(self, names: Collection[str]) -> "Template":
        """A copy without some answers and tasks, and without the new tests about them."""
        gone = [slot for slot in self.by_name.values() if slot.name in names]
        defined = {name for slot in gone for name in slot.names}
        defined -= {name for slot in self.answers if slot not in gone for name in slot.names}
        for test in self.graded:
            named = defined & set(re.findall(r"\w+", test.cell.source))
            about = named or (test.answers and test.answers[-1] in gone)
            if test.role == "test" and about and (test.optional or not test.released):
                gone.append(test)
        kept = [slot for slot in self.slots if slot not in gone]
        slots = [replace(slot, index=index) for index, slot in enumerate(kept)]
        _pair_tests(slots)
        cells = [self.solved.cells[slot.index] for slot in kept]
        return replace(self, slots=slots, solved=replace(self.solved, cells=cells))

    @cached_property
    def by_name(self) -> dict[str, Slot]:
        return {slot.name: slot for slot in self.slots if slot.role != "plain"}

    @cached_property
    def by_id(self) -> dict[str, Slot]:
        return {slot.cell.id: slot for slot in self.slots if slot.cell.id}

    @cached_property
    def by_text(self) -> dict[str, list[Slot]]:
        found: dict[str, list[Slot]] = {}
        for slot in self.slots:
            for text in slot.texts - {""}:
                found.setdefault(text, []).append(slot)
        return found

    @cached_property
    def answers(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.is_answer]

    @cached_property
    def graded(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.is_graded]

    @cached_property
    def variant_index(self) -> int:
        """The place from which cells can depend on each student's own numbers."""
        return first_variant([c.source if c.kind == "code" else "" for c in self.solved.cells])

    def is_given(self, cell: Cell) -> bool:
        """Whether the cell's text is ours or the instructor's, and so none of the learner's."""
        text = cell.text
        if self.editions and _OFFERS_SOLUTION.fullmatch(text):  # Each release has worded it anew.
            return True
        return text in self.by_text or any(text in texts for texts in self.editions.values())

    def language_of(self, notebook: Notebook) -> str:
        if notebook.tag("lang") in self.editions:
            return notebook.tag("lang")
        texts = {cell.text for cell in notebook.cells}
        votes = {lang: len(texts & known) for lang, known in self.editions.items()}
        return max([self.lang, *votes], key=lambda lang: votes.get(lang, 0))


def revision_of(notebook: Notebook) -> int:
    """Of the catalog's text in a notebook. One that does not name its lesson counts as current."""
    if (stated := notebook.tag("revision")).isdecimal():
        return int(stated)
    if not notebook.tag("lesson"):
        return sys.maxsize
    return 2 if notebook.tag("cells") else 1  # Versions 1.1 and 1.0 stated none.


def role_of(cell: Cell) -> Role:
    flags = cell.nbgrader
    if not cell.name:
        return "plain"
    if flags.get("task"):
        return "task"
    if flags.get("solution"):
        return "manual" if flags.get("grade") else "answer"
    return "test" if flags.get("grade") else "locked" if flags.get("locked") else "plain"


def build_template(
    catalog: Catalog,
    lesson: str,
    name: str,
    source: Notebook,
    sources: Mapping[str, str],
    release: Notebook | None = None,
    lang: str = "en",
    secret: Sequence[tuple[str, str]] = (),
) -> Template:
    """`sources` holds the text to use for each answer (its stub) and any other named cell.

    `secret` holds the pairs of delimiters between which learners see nothing.
    """
    editions = catalog.editions(source)
    slots = []
    for index, original in enumerate(source.cells):
        cell = replace(original, source=sources.get(original.name, original.source))
        hidden = _lines_between(cell.source, secret)
        lines = enumerate(cell.source.split("\n"), 1)
        visible = "\n".join(line for number, line in lines if number not in hidden)
        slot = Slot(index, role_of(cell), cell, visible, {comparable(visible)}, hidden)
        if not slot.is_answer:  # an instructor's first trial is to hand in the source itself
            slot.texts.add(original.text)
        slots.append(_described(slot, original.source, catalog))
    template = Template(
        lesson,
        name,
        slots,
        source.metadata,
        source.tag("lang") or lang,
        {name, *editions},
        {book.tag("lang"): {cell.text for cell in book.cells} for book in editions.values()},
        catalog,
        source,
    )
    _find_checks(template)
    for notebook in filter(None, [release, *editions.values()]):
        for cell in notebook.cells:
            known = template.by_name.get(cell.name) or template.by_id.get(cell.id)
            if known and known.cell.kind == cell.kind:
                known.texts.add(cell.text)
    if release:
        held = {key for cell in release.cells for key in (cell.name, cell.id, cell.text)} - {""}
        for slot in slots:
            plain = {slot.cell.id, slot.cell.text}
            slot.released = bool(held & (plain if slot.role == "plain" else {slot.name}))
    _pair_tests(slots)
    for slot, title in _titles(template).items():
        slot.heading = title
    return template


def first_variant(sources: Sequence[str]) -> int:
    """The place of the first cell that calls our `variant`, or the end if none does."""
    ours = any(map(_IMPORTS_VARIANT.search, sources))
    return next(
        (at for at, code in enumerate(sources) if ours and "variant(" in code), len(sources)
    )


def _lines_between(source: str, delimiters: Sequence[tuple[str, str]]) -> set[int]:
    found = set()
    for begin, end in delimiters:
        within = False
        for number, line in enumerate(source.split("\n") if begin in source else (), 1):
            if within := within or begin in line:
                found.add(number)
            within = within and end not in line
    return found


def _modules(lines: Iterable[str]) -> set[str]:
    names = {name for line in lines for name in re.findall(r"^ *(?:import|from) (\w+)", line)}
    return names - sys.stdlib_module_names


def _described(slot: Slot, solved: str, catalog: Catalog) -> Slot:
    slot.item = catalog.item_of(slot.name)
    if slot.is_answer and slot.cell.kind == "code":
        slot.names = set(getattr(slot.item, "names", ())) or defined_names(solved)
    return slot


def _find_checks(template: Template) -> None:
    """The tests that are plain calls to our `check`. A trial run finds any other call."""
    rival = any("check" in defined_names(cell.source) for cell in template.solved.cells)
    for slot in template.graded:
        source = slot.cell.source
        ours = "from autograder" in source or (template.calls_us and not rival)
        calls = literal_checks(source) if ours and slot.cell.kind == "code" else {}
        if slot.role == "test" and calls and all(map(template.exercise, calls)):
            slot.probes, slot.only_probes = dict(calls), True


def _pair_tests(slots: list[Slot]) -> None:
    """A test is about the answers that stand between it and the tests before them."""
    answers: list[Slot] = []
    tested = False
    for slot in slots:
        if slot.is_answer and slot.cell.kind == "code":
            answers, tested = [slot] if tested else [*answers, slot], False
        elif slot.role == "test":
            slot.answers, tested = answers, True


def _titles(template: Template) -> dict[Slot, str]:
    """What to call each graded cell, whose id may be `cell-f646d6ed19c44493`.

    The choices are its exercise's title, a new heading, its function's name and any heading.
    """
    found, counts, heading, is_new = {}, Counter[str](), "", False
    for slot in template.slots:
        if slot.cell.kind == "markdown" and not slot.is_answer:
            for text in _HEADING.findall(_FENCE.sub("", slot.visible)):
                heading, is_new = re.sub(r"[*`]|<[^>]*>", "", text).strip()[:80], True
        if slot.is_graded:
            own = template.carried.get(slot.name)
            named, last = ("", "") if is_new else _functions(slot, template)
            title = str(own.title) if own else named or heading or last or slot.name
            counts[title] += 1
            found[slot] = title if counts[title] == 1 else f"{title} ({counts[title]})"
            is_new = False
    return found


def _functions(slot: Slot, template: Template) -> tuple[str, str]:
    """Two functions from a test's answers: the last that it names, and the last of all."""
    sources = (template.solved.cells[answer.index].source for answer in slot.answers)
    names = _FUNCTION.findall("\n".join(sources))
    used = [name for name in names if re.search(rf"\b{name}\b", slot.cell.source)]
    return next(reversed(used), ""), next(reversed(names), "")
