"""The slips that can happen in any exercise. Most of their advice is in slips.toml."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .exercises import Case, Exercise
from .language import Text, lazy, translated
from .observing import NO_MORE_INPUT, Observation
from .repairs import SLIPS
from .rules import RECURSION

_FORBIDDEN = lazy("Your answer uses `{}`, and the exercise asks you to do without it.")
_NO_LOOP = lazy(
    "Your answer uses `for`, in a loop or a comprehension, and the exercise does not allow it."
)
_NO_RECURSION = lazy(
    "Your function calls itself, and the exercise asks you to do without recursion."
)
_UNUSED = lazy("The exercise asks you to use `{}`, and your answer does not.")
_NOT_RECURSIVE = lazy("The exercise asks for recursion: your function must call itself.")
_MORE_INPUT = lazy("Your code calls `input()` more often than this case types an answer.")
_INTERRUPTED = lazy(
    "Your code did not finish and was interrupted. Is there a loop with no way out?"
)
_PARAMETERS = lazy(
    "The check cannot call `{}`. Leave its `def` line as it was given, with its parameters."
)
_NO_RETURN = lazy("`{}` returned `None`. Is a `return` missing? What `print` shows does not count.")
_WRONG_TYPE = lazy("`{}` must return {}, and returned {}.")
_CHANGED = lazy("Your function changes `{}`, which belongs to its caller. Work on a copy.")
_INSIDE = lazy(
    "The error arose inside `{0}`, which this line calls. "
    "Check the values that you pass to it: their types, and their order."
)
_ON_LINE = lazy("Line {number}: `{line}`. {advice}")


@dataclass(frozen=True)
class Slip:
    """A general slip, and the failed case that shows it."""

    kind: str  # such as "forbidden", "parameters", "name", "return", "type" or "input"
    advice: Text
    case: Case
    observation: Observation


def find_slip(
    exercise: Exercise, failed: Sequence[tuple[Case, Observation]], seen_all: Sequence[Observation]
) -> Slip | None:
    """The slip in the first failed case that shows one."""
    results = [seen for seen in seen_all if seen.kinds]
    never_returns = all(seen.only_none for seen in results) and bool(seen_all[0].kinds)
    never_returns &= not any(case.prints or case.expected == "None" for case in exercise.cases)
    never_returns &= not exercise.is_recorded or any(s.text == "None" or s.error for s in seen_all)
    for case, seen in failed:
        if found := _cannot_run(exercise, seen) or _bad_result(exercise, case, seen, never_returns):
            return Slip(*found, case, seen)
    return None


def repaired_slip(case: Case, seen: Observation) -> Slip | None:
    """The slip whose repair mended this case. See slips.toml."""
    if not (rule := SLIPS["repairs"].get(seen.repair)):
        return None
    number, _, line = seen.repaired_line.partition(": ")
    return Slip(seen.repair, on_line(number, line, translated(rule["advice"])), case, seen)


def on_line(number: object, line: str, advice: Text) -> Text:
    return _ON_LINE.format(number=number, line=quoted(line), advice=advice)


def quoted(code: str, most: int = 200) -> str:
    """The start of some code, fit to stand between backticks."""
    line = code.strip().partition("\n")[0].replace("`", "'")
    return line if len(line) <= most else f"{line[: most - 1]}…"


def explain_error(error: str, line: str = "", inside: str = "") -> Text | None:
    """What an error such as "KeyError: 'a'" means, on a line of the learner's."""
    if inside:
        return _INSIDE.format(inside) if error.startswith(("TypeError", "AttributeError")) else None
    for rule in SLIPS["errors"]:
        found = re.search(rule["sign"], error[:500])
        if found and re.search(rule.get("line", ""), line[:500]):
            return translated(rule["advice"]).format(*found.groups())
    return None


def explain_cell_error(error: str) -> Text | None:
    """The same where the line is unknown, so only for what is surely the cell's own fault."""
    return explain_error(error) if re.match("(Syntax|Indentation|Tab|Name)Error", error) else None


def _cannot_run(exercise: Exercise, seen: Observation) -> tuple[str, Text] | None:
    if seen.forbidden:
        own = {"for": _NO_LOOP, RECURSION: _NO_RECURSION}.get(seen.forbidden)
        return "forbidden", own or _FORBIDDEN.format(seen.forbidden)
    if seen.unused:
        return "unused", _NOT_RECURSIVE if seen.unused == RECURSION else _UNUSED.format(seen.unused)
    if seen.error.endswith(NO_MORE_INPUT):
        return "typing", _MORE_INPUT
    if seen.error == "KeyboardInterrupt":
        return "interrupted", _INTERRUPTED
    call = re.match(r"TypeError: (\w+)\(\) (takes|missing|got)", seen.error)
    if call and call[1] in exercise.names and not seen.cell:
        return "parameters", _PARAMETERS.format(call[1])
    if seen.cell and seen.error.startswith(("NameError", "UnboundLocalError")):
        return ("name", advice) if (advice := explain_error(seen.error, "", seen.inside)) else None
    return None


def _bad_result(
    exercise: Exercise, case: Case, seen: Observation, never_returns: bool
) -> tuple[str, Text] | None:
    for name, _, kind in (line.partition(" ") for line in seen.kinds.splitlines()):
        wanted = exercise.returns.get(name, [])
        unusable = wanted and not any(_fits(kind, option) for option in wanted)
        if kind == "None" and (unusable or never_returns or _printed_instead(case, seen)):
            return "return", _NO_RETURN.format(name)
        if unusable:
            return "type", _WRONG_TYPE.format(name, _described(wanted[0]), _described(kind))
    if seen.changed and not exercise.is_recorded:  # whose solution may change it too
        return "input", _CHANGED.format(seen.changed)
    return None


def _printed_instead(case: Case, seen: Observation) -> bool:
    """Whether a function that may return None printed the very value that is lacking."""
    lines = (line.strip() for line in seen.printed.splitlines())
    return any(len(line) > 3 and line in case.expected and line not in seen.text for line in lines)


def _fits(kind: str, wanted: str) -> bool:
    """A list does for a tuple of the same length, and any sequence for a list."""
    if wanted == "list":
        return kind.startswith(("list[", "tuple[", "generator"))
    return wanted in (kind := kind.replace("list[", "tuple["), kind.partition("[")[0])


def _described(kind: str) -> Text:
    if sized := re.fullmatch(r"(tuple|list)\[(\d+)\]", kind):
        name, size = sized.groups()
        return lazy("a `{name}` of length {size}").format(name=name, size=size)
    return (lazy("an `{}`") if kind[:1].lower() in "aeiou" else lazy("a `{}`")).format(kind)
