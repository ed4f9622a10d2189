"""What a notebook's cells do with an exercise, and the little that the kernel remembers."""

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from . import drafting
from .cards import card, prose, verdict_html, verdict_text
from .exercises import Exercise, Item, Question
from .kernel import answer_source, being_graded, notebook_cells, page_cells
from .kinds import lines_of
from .language import as_typed, gettext, lazy, verbatim
from .listening import gap_card
from .listening import show as _show
from .observing import failure, observe
from .order import (
    Gap,
    answer_error,
    defines_any,
    described,
    failing_line,
    find_edit,
    find_gap,
    skipped_cells,
)
from .progress import load_states, save_state
from .scores import Items, course_table, graded_in, is_blank, lesson_table
from .slips import explain_error, on_line, quoted
from .verdicts import PLACEHOLDER, State, Verdict, judge

_FAILS = lazy("Your answer's cell gives an error: `{}`. Fix it, run that cell and check again.")
_FAILS_LATER = lazy(
    "Your answer passes, but its cell then gives an error: `{}`. "
    "Fix or remove that line, because running all the cells stops there."
)


@dataclass
class _Kernel:
    self_study: bool = False
    folder: Path = field(default_factory=Path.cwd)  # where progress is kept
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    unsaved: dict[str, State] = field(default_factory=dict)
    carried: dict[str, Exercise] = field(default_factory=dict)  # the instructor's own, once checked


_kernel = _Kernel()


class CheckFailed(AssertionError):
    """Fails a cell with its message alone."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def set_self_study(on: bool) -> None:
    _kernel.self_study = on


def run_check(exercise: Item, namespace: dict[str, Any], hidden: bool) -> float | None:
    """Run the answer in a namespace, print its result and judge it.

    A failure writes one line to stderr: nbgrader then gives 0, and Run All still goes on.
    `hidden` is the instructor's second call, which tries the hidden cases too, and raises, or
    returns the points of a partly right answer, which is how nbgrader takes them.
    """
    if not isinstance(exercise, Exercise):
        raise CheckFailed(gettext("This one is marked by hand."))
    if hidden and exercise.visible_only:
        raise CheckFailed(f"The students' kit cannot grade {exercise.id}: it has no hidden cases.")
    if hidden and (exercise.answer or exercise.uses or exercise.personal):
        raise CheckFailed(f"Only `reservo grade` can grade {exercise.id}: nbgrader cannot.")
    if hidden:
        return _check_hidden(exercise, namespace)
    if exercise.is_recorded:
        _kernel.carried[exercise.id] = exercise
    if not (exercise.partial and os.environ.get("NBGRADER_EXECUTION") == "autograde"):
        _check_visible(exercise, namespace)  # whose stderr would cost the partial credit
    return None


def _check_visible(exercise: Exercise, namespace: dict[str, Any]) -> None:
    script = answer_source(exercise.answer) if exercise.answer else ""
    if not being_graded() and (edit := find_edit(exercise.names, script, namespace)):
        return _show_gap(exercise, edit)
    observations = observe(exercise.probe(False, script), namespace)
    verdict = judge(exercise, observations)
    error, source = (None, "") if being_graded() else answer_error(exercise.names)
    missing = not set(exercise.names) <= namespace.keys()
    if error:
        verdict = _despite(error, source, exercise, verdict, namespace)
    failed = verdict.state not in ("right", "recorded")
    if failed and (gap := _gap(exercise, verdict, error, namespace)):
        return _show_gap(exercise, gap)
    if observations[0].text and not exercise.is_recorded and verdict.tried:
        print("\n".join(lines_of(exercise.worded(observations[0].text))), flush=True)
    _kernel.verdicts[exercise.id] = verdict
    if error or not missing:  # a restart undoes no progress
        _record(exercise, verdict.state)
    _show(verdict_html(exercise, verdict), verdict_text(exercise, verdict))
    if failed:
        print(_summary(exercise, verdict), file=sys.stderr, flush=True)


def _show_gap(exercise: Exercise, gap: Gap) -> None:
    _kernel.verdicts.pop(exercise.id, None)
    _show(*gap_card(gap, f" · {exercise.label}"))
    print(gap.advice, file=sys.stderr, flush=True)


def _check_hidden(exercise: Exercise, namespace: dict[str, Any]) -> float | None:
    verdict = _kernel.verdicts.get(exercise.id)
    failed = verdict and verdict.state not in ("right", "recorded")
    if not (verdict and failed) or exercise.partial:  # No endless loop runs twice.
        verdict = judge(exercise, observe(exercise.probe(True), namespace), True)
        _record(exercise, verdict.state)
    _kernel.verdicts[exercise.id] = verdict
    if verdict.state == "right":
        return None
    if not (points := verdict.points(exercise, exercise.points)):
        raise CheckFailed(_summary(exercise, verdict))
    print(_summary(exercise, verdict))
    return points


def _gap(
    exercise: Exercise, verdict: Verdict, error: BaseException | None, namespace: dict[str, Any]
) -> Gap | None:
    """The cell above whose absence, and not the answer, may be why the check failed."""
    if isinstance(error, NameError):
        return find_gap({error.name or ""} - set(exercise.names), namespace)
    if being_graded() or not verdict.tried:
        return None
    has_run = set(exercise.names) <= namespace.keys()
    suspect = verdict.state == "wrong" if has_run else skipped_cells(namespace)
    return find_gap(exercise.names, namespace) if suspect else None


def _despite(
    error: BaseException, cell: str, exercise: Exercise, verdict: Verdict, namespace: dict[str, Any]
) -> Verdict:
    """The verdict on an answer whose cell failed. It stands if the answer was defined first."""
    number, cause = failing_line(error), quoted(described(error))
    rest = cell.split("\n")[max(number - 1, 0) :]
    is_whole = not isinstance(error, SyntaxError) and set(exercise.names) <= namespace.keys()
    is_whole = is_whole and not defines_any("\n".join(rest), exercise.names)
    if is_whole and verdict.state in ("right", "recorded"):
        return replace(verdict, advice=on_line(number, rest[0], _FAILS_LATER.format(cause)))
    if is_whole and all(callable(namespace[name]) for name in exercise.names):
        return verdict
    if isinstance(error, NotImplementedError):
        return verdict if verdict.state == "not_attempted" else Verdict("wrong", PLACEHOLDER)
    seen = failure(error, namespace)
    meaning = explain_error(described(error), seen.line, seen.inside) or ""
    advice = verbatim("{} {}").format(_FAILS.format(cause), meaning)
    return Verdict("wrong", on_line(number, "".join(rest[:1]), advice) if number else advice)


def _record(exercise: Item, state: State) -> None:
    """A blank answer leaves the record alone: it may be a fresh copy, or the other language's."""
    exercise_id = exercise.id
    if not _kernel.self_study or (isinstance(exercise, Exercise) and exercise.is_recorded):
        _kernel.unsaved[exercise_id] = state
    elif state != "not_attempted":
        _kernel.unsaved.pop(exercise_id, None)
        if not save_state(_kernel.folder, exercise_id, state):
            _kernel.unsaved[exercise_id] = state


def show_solution(item: Item) -> None:
    if not _kernel.self_study:
        text = gettext("This edition does not show solutions.")
        _show(card(prose(text)), text)
    elif isinstance(item, Question):
        _show(str(item.answer), str(item.answer), "text/markdown")
    else:
        code = item.worded(as_typed(item.solution))
        _show(f"```python\n{code}\n```", code, "text/markdown")


def show_score(lesson: str, items: Items, item_of: Callable[[str], Item | None]) -> None:
    """The notebook's own graded cells and points or, if its file is out of reach, `items`.

    `item_of` gives the exercise or question that a cell belongs to, by its nbgrader id.
    """
    if drafting.drafted:
        text = "This is the author's copy. In theirs, students see their score here."
        return _show(card(prose(text)), text)
    cells = notebook_cells()
    items = graded_in(cells, item_of, bool(page_cells())) or [*items, *_kernel.carried.values()]
    for cell in cells:
        if isinstance(item := item_of(cell.name), Question) and not is_blank(cell):
            _record(item, "recorded")
    states = (load_states(_kernel.folder, lesson) if _kernel.self_study else {}) | _kernel.unsaved
    _show(*lesson_table(lesson, items, states, _kernel.self_study, _kernel.verdicts))


def show_progress(lessons: Mapping[str, Items]) -> None:
    saved = {name: (items, load_states(_kernel.folder, name)) for name, items in lessons.items()}
    _show(*course_table(saved))


def _summary(exercise: Exercise, verdict: Verdict) -> str:
    return verdict_text(exercise, Verdict(verdict.state, verdict.advice))
