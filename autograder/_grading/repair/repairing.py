"""Turning a learner's notebook into the one to run: their cells, and the instructor's checks."""

import re
from dataclasses import replace

from ..._course import notes
from ..._course.notebooks import Cell, Notebook, defined_names
from ..._course.notes import Note
from ..._course.templates import Slot, Template, revision_of
from .matching import Matching, Placed, as_code, is_python, statements


class Repaired:
    def __init__(self, template: Template, notebook: Notebook) -> None:
        self.lang = template.language_of(notebook)
        self.revision = revision_of(notebook)
        self.notes: list[Note] = []
        self._match = Matching(template, notebook.cells)
        if earlier := _never_received(self._match):
            template = template.without(earlier)
            self._match = Matching(template, notebook.cells)
            self._note(notes.EARLIER_COPY, "`, `".join(earlier))
        self.template = template
        self.cells, self.found = self._match.cells, self._match.found
        self._stripped = self._notice_stripping()
        for slot in template.by_name.values():
            if not slot.is_answer:
                self._overwrite(slot)
        for slot in template.answers:
            self._mend_answer(slot)
        for slot in template.by_name.values():
            if not self.found[slot]:
                self._restore(slot)
        for slot in template.slots:
            if slot.role == "plain" and slot.cell.kind == "code" and not slot.released:
                self._offer(slot)
        for slot in template.graded:
            self._follow_answer(slot)

    def attempts(self, slot: Slot) -> list[Placed]:
        """The cells that answer a slot. Where a person marks, any new cell beside it may."""
        return self._match.attempts(slot) or self._match.nearby[slot] * (slot.role == "manual")

    def work(self, slot: Slot) -> list[Placed]:
        """All the learner's cells that bear on an answer, in order."""
        cells = {*self._match.attempts(slot), *self._match.nearby[slot]}
        return [placed for placed in self.cells if placed in cells] if cells else []

    def above(self, placed: Placed) -> list[Placed]:
        return self.cells[: self.cells.index(placed)]

    def main_cell(self, slot: Slot) -> Placed:
        """The cell that stands for an answer in Formgrader."""
        free = [p for p in self.attempts(slot) if p.slot in (slot, None)]
        fit = [placed for placed in free if placed.cell.kind == slot.cell.kind]
        return max(fit or self.found[slot], key=lambda placed: len(placed.cell.source))

    def _note(self, note: Note, *details: object) -> None:
        if (note := note.about(*details)) not in self.notes:
            self.notes.append(note)

    def _notice_stripping(self) -> bool:
        found = {slot: self.found[slot] for slot in self.template.by_name.values()}
        lost = [s for s, cells in found.items() if cells and not any(p.cell.name for p in cells)]
        stripped = bool(found) and len(lost) == sum(map(bool, found.values()))
        if stripped or any(not s.is_answer or found[s][0].cell.id == s.cell.id for s in lost):
            self._note(notes.STRIPPED)
        return stripped

    def _overwrite(self, slot: Slot) -> None:
        """Put the instructor's copy in place of a read-only cell."""
        found = self.found[slot]
        if len(found) > 1:
            self._note(notes.COPIED, slot.name)
            kept = [placed for placed in found if not placed.own] or found[:1]
            for placed in found:  # a copy that was then rewritten is the learner's own cell
                placed.slot = slot if placed in kept else None
            found[:] = kept
        for placed in found:
            if placed.cell.kind != slot.cell.kind:
                self._note(notes.RETYPED, slot.name, notes.KINDS.get(slot.cell.kind, "raw"))
            if placed.own:
                self._note(notes.EDITED, slot.name)
                self._carry_additions(placed, slot)
            placed.cell, placed.own = self._original(slot), False

    def _original(self, slot: Slot) -> Cell:
        return replace(
            slot.cell, source=self.template.catalog.translate(slot.cell.source, self.lang)
        )

    def _carry_additions(self, placed: Placed, slot: Slot) -> None:
        """Imports and answers typed into a read-only cell move to a cell of their own."""
        if slot.cell.kind != "code":
            return
        given = {line for text in slot.texts for line in text.split("\n")}
        parts = statements(placed.cell.source) or [
            line
            for line in placed.cell.text.split("\n")
            if line and not line.lstrip().startswith("#")
        ]
        added = [p for p in parts if not set(Cell("code", p).text.split("\n")) <= given]
        carried: list[str] = []
        dropped: list[str] = []
        extra = Placed(Cell("code", ""), None, placed.number, own=True)
        for part in added:
            answered = [s for s in slot.answers if s.names & defined_names(part)]
            answered = [s for s in answered if not self._match.attempts(s)]
            for answer in answered:
                self._match.strays[answer].append(extra)
            wanted = answered or re.match(r"import |from \S+ import ", part)
            (carried if wanted else dropped).append(part)
        for note, code in ((notes.CARRIED, carried), (notes.DROPPED, dropped)):
            if code:
                self._note(note, "`, `".join(map(first_line, code[:3])), slot.name)
        if carried:
            extra.cell = Cell("code", "\n".join(carried))
            self.cells.insert(self.cells.index(placed), extra)

    def _mend_answer(self, slot: Slot) -> None:
        found, attempts = self.found[slot], self.attempts(slot)
        if len(found) > 1:
            self._note(notes.COPIED, slot.name)
        home = [p for p in attempts if p.cell.name == slot.name or p.cell.id == slot.cell.id != ""]
        if attempts and not home and not (self._stripped and attempts[0].slot is slot):
            self._note(notes.ELSEWHERE, slot.name)
        self._retype(slot, attempts)
        if attempts and slot.cell.kind == "code":  # a blank stub below would undo the answer
            first = min(attempts, key=self.cells.index)
            for stub in (placed for placed in found if not placed.own):
                if self.cells.index(stub) > self.cells.index(first):
                    self.cells.remove(stub)
                    self.cells.insert(self.cells.index(first), stub)

    def _retype(self, slot: Slot, attempts: list[Placed]) -> None:
        kind = slot.cell.kind
        alone = not any(placed.cell.kind == kind for placed in attempts)
        for placed in dict.fromkeys(self.found[slot] + self._match.strays[slot]):
            if placed.cell.kind == kind:
                continue
            source = as_code(placed.cell.source) if kind == "code" else placed.cell.source
            if not alone and placed.own and not (kind == "code" and is_python(source)):
                placed.slot = None  # the learner's remarks, in a part split off
                continue
            self._note(notes.RETYPED, slot.name, notes.KINDS.get(kind, "raw"))
            placed.cell = replace(placed.cell, kind=kind, source=source)

    def _offer(self, slot: Slot) -> None:
        """A cell that the instructor added later is run if a test needs what it defines."""
        if not self.found[slot]:
            self._restore(slot)

    def _restore(self, slot: Slot) -> None:
        """A test goes as late as it can, and anything else as early."""
        placed = Placed(self._original(slot), slot)
        if slot.is_answer or slot.role == "plain":
            placed.cell = replace(slot.cell, skip=True)
        if slot.released and not slot.optional and not (slot.is_answer and self.attempts(slot)):
            self._note(notes.ANSWER_GONE if slot.is_answer else notes.RESTORED, slot.name)
        earlier = (self.found[s] for s in reversed(self.template.slots[: slot.index]))
        at = next((self.cells.index(cells[0]) + 1 for cells in earlier if cells), 0)
        while slot.role == "test" and at < len(self.cells):
            following = self.cells[at].slot
            if following and following.index > slot.index:
                break
            at += 1
        self.cells.insert(at, placed)
        self.found[slot].append(placed)

    def _follow_answer(self, slot: Slot) -> None:
        """Run a test again after an answer that stands below it."""
        places = [self.cells.index(p) for answer in slot.answers for p in self.attempts(answer)]
        last_run = max(map(self.cells.index, self.found[slot]))
        # An instructor's test may have side effects, so it is not repeated on a guess.
        if places and (max(places) if slot.only_probes else min(places)) > last_run:
            self._note(notes.OUT_OF_ORDER, slot.name)
            self.found[slot].append(Placed(slot.cell, slot))
            self.cells.insert(max(places) + 1, self.found[slot][-1])


def _never_received(match: Matching) -> list[str]:
    """The questions added after the first hand-out, of which this notebook has no sign."""
    stripped = not any(placed.cell.name for placed in match.cells)

    def is_there(slot: Slot) -> bool:
        cells = [placed.cell for placed in match.found[slot] + match.strays[slot]]
        return any(
            stripped
            or cell.name == slot.name
            or cell.id == slot.cell.id != ""
            or slot.names & defined_names(cell.source)
            for cell in cells
        )

    added = (slot for slot in match.template.slots if slot.optional)
    return [s.name for s in added if (s.is_answer or s.role == "task") and not is_there(s)]


def first_line(source: str) -> str:
    line = source.strip().partition("\n")[0].replace("`", "'")
    return line if len(line) <= 50 else f"{line[:49]}…"
