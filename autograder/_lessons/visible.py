"""The part of our exercises that students may hold: no solution and no hidden case."""

import ast
import json
from dataclasses import replace

from .._checks.exercises import Item, Question
from .._checks.packing import to_data
from .._checks.verdicts import SOLUTION_REGION
from .._course.notebooks import global_names
from .lessons import lesson_items

# `solution()` shows this above the starter, if a self-study notebook is run with the kit.
_NO_SOLUTION = (
    "# es: El kit del estudiante no trae soluciones.\n# en: The student's kit has no solutions.\n"
)


def visible_lesson(lesson: str) -> bytes:
    """The file from which `lesson_items` reads a lesson in the kit."""
    return json.dumps(list(map(_visible, lesson_items(lesson).values()))).encode()


def _visible(item: Item) -> dict[str, object]:
    if isinstance(item, Question):
        return {"id": item.id, "title": item.title.versions, "points": item.points}
    cases = [case for case in item.cases if not case.hidden]
    starter = SOLUTION_REGION.sub(r"\1raise NotImplementedError()", item.solution)
    helpers = _needed(item.helpers, "\n".join(case.call for case in cases))
    shown = "\n".join([starter, helpers, *(f"{case.call}\n{case.expected}" for case in cases)])
    mistakes = item.with_only(lambda case: not case.hidden).mistakes
    exercise = replace(
        item,
        solution=_NO_SOLUTION + starter,
        helpers=helpers,
        cases=cases,
        mistakes=[replace(mistake, code="") for mistake in mistakes],
        english={es: en for es, en in item.english.items() if es in shown},
        glosses={es: en for es, en in item.glosses.items() if es[:50] in shown},
        visible_only=True,
    )
    return to_data(exercise)


def _needed(helpers: str, calls: str) -> str:
    """The helpers that the calls use, at any depth. The others may hold hidden cases' inputs."""
    statements = {node: global_names(ast.unparse(node)) for node in ast.parse(helpers).body}
    wanted, kept = set(global_names(calls).read), set[ast.stmt]()
    while found := {n for n, names in statements.items() if names.defined & wanted} - kept:
        kept |= found
        wanted.update(*(statements[node].read for node in found))
    return "\n".join(ast.unparse(node) for node in statements if node in kept)
