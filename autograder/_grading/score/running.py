"""The steps that run a repaired notebook, and each cell's share of their results."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from ..._checks.exercises import Exercise
from ..._checks.observing import Probe
from ..._course.notebooks import global_names
from ..._course.notes import Note
from ..._execution import Failure, Own, Step, StepResult
from ..repair.matching import Placed
from ..repair.repairing import Repaired
from .needed import cells_to_run

_PRELUDE = """\
import autograder._checks.standins
autograder._checks.standins.install({!r}, {!r})
from autograder import check, course_progress, score_card, solution"""
_STEP_ASIDE = "del __import__('sys').modules['autograder']"  # for a course's module of that name

# A cell that was handed out with such code may be how a test reports, however it was edited.
_REPORTS = re.compile("stderr|logging|traceback|unittest")


@dataclass
class Ran:
    """What came of one cell."""

    code: StepResult = field(default_factory=StepResult)
    probes: list[tuple[Exercise, bool, StepResult]] = field(default_factory=list)
    doubt: Note | None = None  # why its probes cannot be judged

    @property
    def failure(self) -> Failure | None:
        if self.code.failure or not self.probes:
            return self.code.failure
        return next((step.failure for _, _, step in self.probes if step.failure), None)

    @property
    def error(self) -> dict[str, Any] | None:
        return next((o for o in reversed(self.code.outputs) if o["output_type"] == "error"), None)


class Plan:
    """The steps for one notebook."""

    def __init__(
        self, repaired: Repaired, given: Collection[str], hidden: bool = True, student: str = ""
    ) -> None:
        """`given` names the course's files beside it, and `student` fixes the id for `variant`."""
        self.repaired, self._hidden = repaired, hidden
        self.steps: list[Step] = []
        self._owners: list[tuple[Placed | None, tuple[Exercise, bool] | None]] = []
        self._scripts: set[Placed] = set()  # answers that the cases give their input
        if has_own_autograder(given):
            self._add(_STEP_ASIDE, None)
        elif repaired.template.calls_us:
            self._add(_PRELUDE.format(repaired.template.lesson, student), None)
        for placed in cells_to_run(repaired):
            self._add_cell(placed)

    def outcomes(self, results: list[StepResult]) -> dict[Placed, Ran]:
        ran = {placed: Ran() for placed in self.repaired.cells}
        for (placed, probe), result in zip(self._owners, results, strict=True):
            if placed and probe:
                ran[placed].probes.append((*probe, result))
            elif placed and not (placed in self._scripts and result.failure in ("input", "exit")):
                ran[placed].code = result
        return ran

    def _add_cell(self, placed: Placed) -> None:
        slot = placed.slot
        if not (slot and slot.only_probes):
            self._add(self._source(placed), placed)
        for exercise_id, hidden in slot.probes.items() if slot else ():
            exercise = self.repaired.template.exercise(exercise_id)
            assert exercise
            hidden = hidden and self._hidden
            probe = exercise.probe(hidden, self._script(exercise))
            self._add(probe, placed, (exercise, hidden))
            if hidden and exercise.uses:
                self._add(self._borrowing(exercise, probe), placed, (exercise, hidden))
            if slot and any(case.reruns or case.inputs for case in exercise.cases):
                self._scripts.update(p for s in slot.answers for p in self.repaired.work(s))

    def _script(self, exercise: Exercise) -> str:
        """The learner's code in the answer's cell, if the exercise needs it."""
        if not (slot := self.repaired.template.by_name.get(exercise.answer)):
            return ""
        cells = [placed.cell for placed in self.repaired.attempts(slot)] or [slot.cell]
        return "\n".join(cell.source for cell in cells if cell.kind == "code")

    def _borrowing(self, exercise: Exercise, probe: Probe) -> Probe:
        """The same cases, with the solution's version of the earlier answers that they use."""
        template = self.repaired.template
        solutions = (template.solved.cells[slot.index].source for slot in template.answers)
        lender = "\n".join(s for s in solutions if global_names(s).defined & set(exercise.uses))
        options = [{**each, "reruns": bool(exercise.answer)} for each in probe.options]
        return replace(probe, borrowed=exercise.uses, lender=lender, options=options)

    def _source(self, placed: Placed) -> str:
        slot, source = placed.slot, placed.cell.source
        if placed.own:
            return source if slot and _REPORTS.search(slot.cell.source) else Own(source)
        if slot and slot.hidden_lines and not self._hidden:  # with the same line numbers
            lines = enumerate(source.split("\n"), 1)
            return "\n".join("#" if n in slot.hidden_lines else line for n, line in lines)
        return source

    def _add(
        self, step: Step, placed: Placed | None, probe: tuple[Exercise, bool] | None = None
    ) -> None:
        self.steps.append(step)
        self._owners.append((placed, probe))


def has_own_autograder(files: Collection[str]) -> bool:
    """Whether `import autograder` means a module beside the notebook, and not this package."""
    return "autograder.py" in files or "autograder/__init__.py" in files
