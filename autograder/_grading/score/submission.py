"""Running a submission's notebooks in turn. Each finds the files that the earlier ones wrote."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from uuid import uuid4

from ..._basics.files import files_under, overlaid
from ..._checks.exercises import Exercise
from ..._course import notes
from ..._execution import Job, Limits, RunJob, StepResult
from ..repair.matching import Placed
from ..repair.repairing import Repaired
from .running import Plan, Ran
from .saved import show_saved_outputs
from .scoring import Scored


@dataclass(frozen=True)
class Runnable:
    """A notebook, and what lies beside it."""

    repaired: Repaired
    files: dict[str, Path]
    own_files: list[str] = field(default_factory=list)  # those of them that are the learner's
    student_ids: Sequence[str] = ()  # every id, login and address of the person who handed it in


@dataclass(frozen=True)
class SubmissionRun:
    scored: list[Scored]
    written: dict[str, Path]


def run_submission(
    runnables: Sequence[Runnable], run: RunJob, limits: Limits, scratch: Path, hidden: bool = True
) -> SubmissionRun:
    """Without `hidden`, no hidden test or case and no solution reaches the learner's process."""
    scored: list[Scored] = []
    written: dict[str, Path] = {}
    for runnable in runnables:
        given = {n: path for n, path in runnable.files.items() if n not in runnable.own_files}
        plan, folder = Plan(runnable.repaired, given, hidden), scratch / uuid4().hex
        files = overlaid(runnable.files, written)
        ran = plan.outcomes(run(Job(plan.steps, files, runnable.own_files, folder, limits)))
        _expect_own_numbers(runnable.repaired, ran, given, run, limits)
        scored.append(Scored(runnable.repaired, ran, limits, runnable.student_ids))
        if runnable.student_ids:  # The errors of the instructor's own notebook have to stay.
            own = runnable.files[f"{runnable.repaired.template.name}.ipynb"]
            show_saved_outputs(scored[-1], own, limits.output_bytes)
        if folder.exists():
            written = overlaid(written, dict(files_under(folder, [])))
    return SubmissionRun(scored, written)


def _expect_own_numbers(
    repaired: Repaired, ran: dict[Placed, Ran], given: dict[str, Path], run: RunJob, limits: Limits
) -> None:
    """Run the solution with the id that the student gave `variant`, and expect what it gives."""
    ids = [name for cell in ran.values() for name in cell.code.variants]
    tests = [cell for cell in ran.values() if any(e.personal and h for e, h, _ in cell.probes)]
    if not (ids and tests):
        return
    plan = Plan(Repaired(repaired.template, repaired.template.solved), given, student=ids[-1])
    solved = plan.outcomes(run(Job(plan.steps, given, limits=limits))).values()
    steps = {exercise.id: step for cell in solved for exercise, _, step in cell.probes[:1]}
    for cell in tests:
        if own := _with_outcomes(cell.probes[0][0], steps[cell.probes[0][0].id]):
            cell.probes = [(own, hidden, step) for _, hidden, step in cell.probes]
        else:
            cell.doubt = notes.NO_VARIANT.about(ids[-1])


def _with_outcomes(exercise: Exercise, step: StepResult) -> Exercise | None:
    """The exercise as if it were recorded from this run. None if the solution failed in it."""
    cases = []
    for case, seen in zip(exercise.cases, step.observations, strict=False):
        if seen.missing or bool(seen.error) != (case.kind == "raises"):
            return None
        cases.append(
            case if seen.error else replace(case, expected=seen.text, outcome=seen.outcome)
        )
    return replace(exercise, cases=cases, mistakes=[]) if cases else None


def run_finding_checks(
    runnables: Sequence[Runnable], run: RunJob, limits: Limits, scratch: Path
) -> SubmissionRun:
    """Run again if the tests call `check` in ways that only running them shows."""
    executed, learned = run_submission(runnables, run, limits, scratch), False
    for scored in executed.scored:
        template = scored.repaired.template
        for score in scored.scores:
            probes = score.slot.probes
            for name, hidden in scored.ran[score.placed].code.checks:
                if template.exercise(name) and (name not in probes or hidden > probes[name]):
                    probes[name], learned = hidden, True
    return run_submission(runnables, run, limits, scratch) if learned else executed
