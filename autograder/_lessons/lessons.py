"""The lessons' masters, and their exercises."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import reservo_notebooks

from reservo_core._glossary import glossary

from .._checks.exercises import Exercise, Item, Question, load_items, load_phrases
from .._checks.language import Text, either, gettext, lazy
from .._checks.packing import from_data
from .._checks.phrasebook import reworded

NOTEBOOKS = Path(reservo_notebooks.__file__).parent
MASTERS = NOTEBOOKS / "source"
VISIBLE = "exercises/visible.json"  # all that the students' kit has of a lesson's folder
_NO_ANSWER = lazy("The student's kit has no answers.")
FRESH_STATE = "reservo"  # the name of the set-up that opens an empty Reservo
# For each earlier revision, the exercises that the next one made stricter.
REVISIONS = [NOTEBOOKS / "format1" / name for name in ("exercises.json", "exercises-1.1.json")]


def lesson_numbers() -> list[str]:
    """["02", ..., "08"]"""
    return sorted(path.parent.name[-2:] for path in MASTERS.glob("lesson*/exercises"))


def lab_names() -> list[str]:
    """["lab1", ...]. A lab is an optional lesson, whose name stands where a number would."""
    return sorted(path.parent.name for path in MASTERS.glob("lab*/exercises"))


def lessons_and_labs() -> list[str]:
    return [*lesson_numbers(), *lab_names()]


def assignment_id(lesson: str) -> str:
    """What a course, and the master's folder, call it: "lesson03" or "lab4"."""
    return lesson if lesson.startswith("lab") else f"lesson{lesson}"


def lesson_folder(lesson: str) -> Path:
    return MASTERS / assignment_id(lesson)


@cache
def lesson_items(lesson: str) -> dict[str, Item]:
    """A lesson's exercises and written questions, by id and in order."""
    if (visible := lesson_folder(lesson) / VISIBLE).exists():
        return {data["id"]: _visible_item(data) for data in json.loads(visible.read_bytes())}
    return load_items(lesson_folder(lesson), lesson, FRESH_STATE, glossary())


def _visible_item(data: dict[str, Any]) -> Item:
    if "cases" in data:
        return from_data(data)
    return Question(data["id"], Text(data["title"]), data["points"], _NO_ANSWER)


@cache
def earlier_exercise(exercise_id: str, revision: int) -> Exercise | None:
    """The exercise as the lessons' text of that revision asked for it."""
    for path in filter(Path.exists, REVISIONS[revision - 1 :]):  # The students' kit has none.
        stored = json.loads(path.read_bytes())
        if data := stored["exercises"].get(exercise_id):
            return from_data(data | stored.get("english", {}).get(exercise_id, {}))
    return None


def worded(lesson: str, text: str) -> str:
    """A lesson's code, or a text that it must print, in the current language."""
    phrases = {kept: kept for kept in glossary()} | load_phrases(lesson_folder(lesson))
    return either(text, reworded(text, phrases))


def lesson_exercises(lesson: str) -> list[Exercise]:
    return [item for item in lesson_items(lesson).values() if isinstance(item, Exercise)]


def item_of(cell_name: str) -> Item | None:
    """The exercise or question that a cell such as "check-03-2" belongs to."""
    ours = re.fullmatch(r"(?:answer|written|check)-(\w+)-(\w+)", cell_name)
    return lesson_items(ours[1]).get(f"{ours[1]}.{ours[2]}") if ours else None


def find_item(item_id: str) -> Item:
    """The exercise or question with an id such as "03.2"."""
    items = lesson_items(str(item_id).partition(".")[0])
    if item_id not in items:
        valid = ", ".join(map(repr, items or ["02.1", "03.2", "…"]))
        raise LookupError(
            gettext("There is no exercise {item_id!r}. Use one like these: {valid}.").format(
                item_id=item_id, valid=valid
            )
        )
    return items[item_id]
