"""The functions that our lessons' cells call.

Each takes `start_lesson`'s arguments as keywords, so that its cell works first after a restart.
"""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from random import Random
from textwrap import dedent
from typing import Any

from .._checks import cells, drafting
from .._checks.drafting import CaseSpec
from .._checks.exercises import Exercise, Item
from .._checks.kernel import being_graded, notebook_cells, notebook_tags, session
from .._checks.language import ORIGINAL, gettext, set_language, verbatim
from .._checks.listening import watch
from .._checks.observing import SETUPS
from .._checks.packing import unpack
from .lessons import (
    FRESH_STATE,
    NOTEBOOKS,
    earlier_exercise,
    find_item,
    item_of,
    lesson_items,
    lessons_and_labs,
)
from .state import fresh_reservo, spanish_reservo

SETUPS.update({FRESH_STATE: fresh_reservo, f"{FRESH_STATE}-es": spanish_reservo})

_SETUP = re.compile(r'(?m)^start_lesson\("([a-z]+)"(, self_study=True)?\)')
_started = False


def start_lesson(lang: str = ORIGINAL, *, self_study: bool = False) -> None:
    """Choose the language. Self-study offers solutions and saves progress beside the notebook."""
    global _started
    set_language(lang)
    cells.set_self_study(self_study)
    _started = True
    if not being_graded():
        session.handed_out = sorted(NOTEBOOKS.glob(f"{lang}/*.ipynb"))
        watch()


def check(
    exercise_id: str,
    *,
    hidden: bool = False,
    lang: str | None = None,
    self_study: bool = False,
    carried: str = "",
) -> float | None:
    """Run the caller's answer to an exercise such as "03.2", print its result and judge it.

    `reservo release` writes the calls that have `carried`: an instructor's own exercise.
    """
    _enter(lang, self_study)
    found = unpack(carried) if carried else _find(exercise_id)
    if not found:
        raise cells.CheckFailed(
            gettext("This cell is damaged, or needs a newer version of reservo-course.")
        )
    namespace = sys._getframe(1).f_globals
    if isinstance(found, Exercise):
        found = _as_worded(found).with_only(lambda case: _is_asked(case.asked_by, namespace))
    return cells.run_check(found, namespace, hidden)


def _as_worded(exercise: Exercise) -> Exercise:
    """A notebook with an earlier text gets the exercise that it asks for."""
    tags = notebook_tags() if exercise.since > 1 else {}
    revision = tags.get("revision", 2 if tags else None)  # Until then, none was stated.
    is_earlier = revision in range(1, exercise.since)
    return (earlier_exercise(exercise.id, revision) if is_earlier else None) or exercise


def _is_asked(word: str, namespace: dict[str, Any]) -> bool:
    return not word or word in namespace or any(word in c.source for c in notebook_cells())


def exercise(
    title: str,
    cases: Iterable[CaseSpec],
    *,
    hidden: Iterable[CaseSpec] = (),
    generate: Callable[[Random], CaseSpec] | None = None,
    count: int = 20,
    seed: int = 0,
    setup: str = "",
    hints: Iterable[str] = (),
    mistakes: Mapping[str, str] | None = None,
    partial: bool = True,
    tolerance: float | None = None,
    any_order: bool = False,
    prints: bool = False,
    forbid: Iterable[str] = (),
    require: Iterable[str] = (),
    uses: Iterable[str] = (),
) -> None:
    """Define your own exercise in a test cell, and see what your solution gives on each case.

    A case is code, as in "mean([1, 2])", or a dict with any of `call`, `given`, `inputs`,
    `raises`, `message`, `tolerance`, `any_order` and `prints`. `generate` draws `count` more
    hidden ones. `setup` is code to run before each. `mistakes` maps advice to a wrong program.
    `forbid` and `require` are rules on the code. `uses` names earlier answers, whose mistakes are
    then not charged again. See docs/exercises.md.
    """
    drafting.refuse_to_grade()
    state = FRESH_STATE if _started else ""
    told = [verbatim(hint) for hint in drafting.as_list(hints)]
    blank = Exercise("", verbatim(title), 0, "", [], dedent(setup), [], told, [], state)
    blank = replace(blank, partial=partial, is_recorded=True, uses=drafting.as_list(uses))
    blank = replace(blank, forbidden=drafting.as_rules(forbid), required=drafting.as_rules(require))
    draft = drafting.Draft(blank, sys._getframe(1).f_globals)
    specs = drafting.all_cases(cases, hidden, generate, count, seed)
    draft.record(specs, {"tolerance": tolerance, "any_order": any_order, "prints": prints})
    for advice, code in (mistakes or {}).items():
        draft.foresee(advice, code)
    draft.show()


def solution(exercise_id: str, *, lang: str | None = None, self_study: bool = False) -> None:
    """Show an exercise's solution or a question's model answer, in self-study only."""
    _enter(lang, self_study)
    cells.show_solution(_find(exercise_id))


def score_card(lesson: str = "", *, lang: str | None = None, self_study: bool = False) -> None:
    """Show the last verdict on each exercise of this notebook, or of a lesson such as "03"."""
    _enter(lang, self_study)
    if lesson:
        _find(f"{lesson}.1")
    cells.show_score(lesson, lesson_items(lesson).values() if lesson else [], item_of)


def course_progress(*, lang: str | None = None, self_study: bool = False) -> None:
    """Show the progress saved in this folder, lesson by lesson."""
    _enter(lang, self_study)
    cells.show_progress({name: lesson_items(name).values() for name in lessons_and_labs()})


def load_ipython_extension(shell: Any) -> None:
    """Our JupyterLab extension loads this before a kernel's first cell, whichever that is."""
    shell.events.register("pre_run_cell", lambda _: follow_notebook())
    watch()


def follow_notebook() -> None:
    """Do what the notebook's set-up cell would, unless some cell has named the edition."""
    for cell in () if _started else notebook_cells():
        if cell.is_code and (setup := _SETUP.search(cell.source)):
            start_lesson(setup[1], self_study=bool(setup[2]))
            return


def _enter(lang: str | None, self_study: bool) -> None:
    if lang:
        start_lesson(lang, self_study=self_study)
    else:
        follow_notebook()


def _find(item_id: str) -> Item:
    try:
        return find_item(item_id)
    except LookupError as error:
        raise cells.CheckFailed(str(error)) from None
