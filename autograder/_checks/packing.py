"""An exercise as stored data, and as one line of text that a notebook's cell can carry.

Format 1 is what versions 1.0 and 1.1 wrote. The keys of a format never change.
"""

import base64
import json
import re
import zlib
from functools import lru_cache
from typing import Any

from .exercises import Case, Exercise, Mistake
from .kinds import KINDS
from .language import Text
from .observing import SETUPS

FORMAT = 2
MAX_BYTES = 20_000_000
_CARRIED = re.compile(r"""\bcarried=["']([\w:=-]+)["']""")
_FORMAT1_SETUPS = {
    "autograder._reservo.state:fresh_reservo": "reservo",
    "autograder._reservo.state:first_reservo": "reservo-es",
}

# The stored keys of each part. A key fills the attribute of its name, unless `_RENAMED` has it.
_KEYS: dict[type, str] = {
    Case: "kind call given inputs hidden expected outcome allowed_misses tolerance relative "
    "any_order message asked_by",
    Mistake: "code sign advice case slip passes line gives",
    Exercise: "id title points solution names helpers cases hints mistakes setup returns forbidden "
    "required exempt partial english glosses recorded uses answer personal visible_only since",
}
_RENAMED = {"recorded": "is_recorded"}
_SCHEMA = {part: {k: _RENAMED.get(k, k) for k in keys.split()} for part, keys in _KEYS.items()}
_PARTS = {"cases": Case, "mistakes": Mistake} | dict.fromkeys(
    ("title", "hints", "advice", "message"), Text
)


class UnknownExercise(ValueError):
    """A stored exercise that only a newer version can judge."""


def to_data(exercise: Exercise) -> dict[str, Any]:
    """The exercise as data that JSON can hold."""
    return {"format": FORMAT, **_written(exercise)}


def from_data(data: dict[str, Any]) -> Exercise:
    """Read an exercise of any format up to this version's. Raises UnknownExercise on others."""
    if data.get("_") == "Exercise":
        data = _from_format1(data)
    if data["format"] > FORMAT:
        raise UnknownExercise("A newer version of reservo wrote this exercise. Please upgrade.")
    exercise: Exercise = _read(Exercise, data)
    unknown = {exercise.setup} - set(SETUPS) | {case.kind for case in exercise.cases} - set(KINDS)
    if unknown:
        raise UnknownExercise(f"Exercise {exercise.id} needs `{min(unknown)}`. Please upgrade.")
    return exercise


def _written(value: Any) -> Any:
    if isinstance(value, Text):
        return value.versions
    if keys := _SCHEMA.get(type(value)):
        return {key: _written(getattr(value, attribute)) for key, attribute in keys.items()}
    return list(map(_written, value)) if isinstance(value, list | tuple) else value


def _read(part: type | None, data: Any) -> Any:
    if not part or data is None:
        return data
    if isinstance(data, list):
        return [_read(part, item) for item in data]
    if part is Text:  # Format 1 names the part under "_".
        return Text({key: text for key, text in data.items() if key != "_"} | {"en": data["en"]})
    if part is Case and data.get("inputs") is not None:
        data = data | {"inputs": tuple(data["inputs"])}
    keys = {key: attribute for key, attribute in _SCHEMA[part].items() if key in data}
    return part(**{attribute: _read(_PARTS.get(key), data[key]) for key, attribute in keys.items()})


def _from_format1(data: dict[str, Any]) -> dict[str, Any]:
    cases = [case | {"kind": _format1_kind(case)} for case in data["cases"]]
    setup = data.get("setup", "")
    changed = {"cases": cases, "setup": _FORMAT1_SETUPS.get(setup, setup)}
    return data | changed | {"format": FORMAT, "recorded": cases[0]["kind"] != "text"}


def _format1_kind(case: dict[str, Any]) -> str:
    if not case.get("outcome"):
        return "text"
    if case["outcome"].startswith('{"raised"'):
        return "raises"
    return "printed-1.1" if case["prints"] else "value-1.1"


def pack(exercise: Exercise) -> str:
    content = zlib.compress(json.dumps(to_data(exercise)).encode(), 9)
    return f"{FORMAT}:{base64.urlsafe_b64encode(content).decode()}"


@lru_cache(maxsize=256)
def unpack(carried: str) -> Exercise | None:
    """The exercise in a packed text, or None if it is damaged or needs a newer version."""
    try:
        content = base64.urlsafe_b64decode(carried.partition(":")[2])
        return from_data(json.loads(zlib.decompressobj().decompress(content, MAX_BYTES)))
    except (ValueError, zlib.error, LookupError, TypeError, AttributeError):
        return None


def carried_by(source: str) -> Exercise | None:
    """A test cell's exercise. In the instructor's copy it has its hidden cases."""
    found = _CARRIED.findall(source)
    return unpack(found[-1]) if found else None
