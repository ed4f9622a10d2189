"""Finding a slip by repairing it: a small change to the answer that mends a failed case.

This runs beside the learner's code, so it knows the visible cases' results only by their digests.
"""

import ast
import builtins
import gc
import linecache
import re
import sys
import tomllib
import warnings
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from time import process_time
from types import FunctionType
from typing import Any
from unicodedata import normalize

SLIPS = tomllib.loads(Path(__file__).with_name("slips.toml").read_text(encoding="utf-8"))
_RULES = SLIPS["repairs"]
SECONDS = 1.0  # of processor time, for an answer's cases and all its repairs
ATTEMPT_SECONDS = 0.1  # for one repair, which may make a value double on every pass
MAX_STEPS = 20_000  # A repair may make a loop endless.
MAX_SOURCE = 5_000  # characters
# Code that may reach outside its own variables is never run in a form that nobody wrote.
_HAS_EFFECTS = re.compile(
    r"\b(open|os|shutil|pathlib|Path|subprocess|requests|urllib|socket|sqlite3|execute|random"
    r"|sleep|get_ipython|exec|eval|write\w*|save\w*|to_csv|unlink)\b"
)
# Nor is code that handles an iterator: a repair could use it up, or unpack one that has no end.
_ITERATES = re.compile(r"(?<![\w.])(itertools|(count|cycle|repeat|iter|next|islice)\()")
_BLOCK = re.compile(r"(?m)^( *)(for|while|def) .*:$")
_WORD = re.compile(r"\w+")
_DEFINITION = ast.FunctionDef, ast.ClassDef
_BUILTINS = vars(builtins)

# Runs a program with some extra names, and says whether each of these cases comes out right.
Attempt = Callable[[str, dict[str, Any], Sequence[int]], Iterator[bool]]
Place = tuple[int, int]  # a line and a column in bytes, as `ast` counts them


def compile_rules() -> None:
    """Fill `re`'s cache, so that a process which is forked later need not."""
    for rule in _RULES.values():
        re.compile(rule["find"], re.M)


def fingerprint(text: str) -> str:
    """A digest of a result, in which spacing and the last digits of a float do not count."""
    rounded = re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.9g}", text)
    return sha256(" ".join(normalize("NFC", rounded).split()).encode()).hexdigest()


def defining_cell(names: Sequence[str], namespace: dict[str, Any]) -> str:
    """The source of the cell that defined the first of these functions or classes."""
    for value in map(namespace.get, names):
        for part in vars(value).values() if isinstance(value, type) else [value]:
            if isinstance(part, FunctionType) and part.__globals__ is namespace:
                return "".join(linecache.getlines(part.__code__.co_filename))
    return ""


@dataclass(frozen=True)
class WrongAnswer:
    cell: str
    is_script: bool
    right: list[bool]  # how each visible case came out
    raised: bool  # The first that failed ended in an error.
    names: Container[str]  # the notebook's


class _Tries:
    """Runs versions of an answer, and stops any that goes on for too long."""

    def __init__(self, attempt: Attempt, deadline: float) -> None:
        self._attempt, self._deadline, self._allowed = attempt, deadline, SECONDS
        self._met_iterator = False

    def outcomes(
        self, program: str, cases: Sequence[int], watched: Sequence[str] = ()
    ) -> Iterator[bool]:
        steps, limit = count(), min(self._deadline, process_time() + self._allowed)

        def step() -> None:
            for scope in (sys._getframe(1).f_locals, sys._getframe(1).f_globals) if watched else ():
                self._met_iterator |= any(hasattr(scope.get(name), "__next__") for name in watched)
            if next(steps) > MAX_STEPS or process_time() > limit:
                raise KeyboardInterrupt

        return self._attempt(_BLOCK.sub(r"\g<0>\n\1    _step()", program), {"_step": step}, cases)

    def order_of_cases(self, program: str, right: list[bool]) -> list[int]:
        """The quickest failed case comes first. It is empty unless the answer fails as it did."""
        cases, times = range(len(right)), [process_time()]
        for at, is_right in enumerate(self.outcomes(program, cases, [*{*_WORD.findall(program)}])):
            times.append(process_time())
            if is_right != right[at] or self._met_iterator:
                return []
        self._allowed = ATTEMPT_SECONDS + 2 * (times[-1] - times[0])
        return sorted(cases, key=lambda at: (right[at], times[at + 1] - times[at]))


def find_repair(answer: WrongAnswer, attempt: Attempt, deadline: float) -> tuple[str, str]:
    """The kind of slip and its line, as "3: total =+ n"."""
    if len(answer.cell) > MAX_SOURCE or process_time() > deadline - SECONDS / 2:
        return "", ""
    tries, right = _Tries(attempt, deadline), answer.right
    enough = [right.index(False), *(at for at, was in enumerate(right) if was)]
    with suppress(Exception), _undisturbed():  # Advice is optional.
        tree = ast.parse(answer.cell)
        tree.body = [s for s in tree.body if answer.is_script or isinstance(s, _DEFINITION)]
        program = ast.unparse(tree) + "\n"
        is_safe = not (_HAS_EFFECTS.search(program) or _ITERATES.search(program))
        every = tries.order_of_cases(program, right) if is_safe else []
        for kind, repaired, place in _repairs(program, _variables(tree), answer) if every else ():
            if process_time() > deadline:
                break
            with suppress(SyntaxError):
                if all(tries.outcomes(repaired, enough if _RULES[kind].get("evident") else every)):
                    number = _line_number(place, program, tree)
                    return kind, f"{number}: {answer.cell.splitlines()[number - 1].strip()}"
    return "", ""


@contextmanager
def _undisturbed() -> Iterator[None]:
    """With no warnings, and no pause to collect garbage, which would pass for a slow repair."""
    resume = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        resume()


def _variables(tree: ast.Module) -> set[str]:
    nodes = list(ast.walk(tree))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return {"_", *stored, *(n.arg for n in nodes if isinstance(n, ast.arg))}


def _line_number(place: Place, program: str, tree: ast.Module) -> int:
    """The line of the cell for a place in the program that was written out from its tree."""
    numbers = {}
    for new, old in zip(ast.walk(ast.parse(program)), ast.walk(tree), strict=False):
        if isinstance(new, ast.stmt) and isinstance(old, ast.stmt):
            numbers[new.lineno, 0] = old.lineno
        elif isinstance(new, ast.expr) and isinstance(old, ast.expr):
            numbers[new.lineno, new.col_offset] = old.lineno  # A statement may span several lines.
    return numbers[max(known for known in numbers if known <= place)]


def _repairs(
    program: str, variables: set[str], answer: WrongAnswer
) -> Iterator[tuple[str, str, Place]]:
    """Each repair's kind, the program with it, and its place. One case is mended by chance."""
    for kind, rule in _RULES.items():
        if not (rule.get("evident") or answer.right[1:]) or rule.get("raises", 0) > answer.raised:
            continue
        pattern, start = re.compile(rule["find"], re.M), 0
        while start < len(program) and (found := pattern.search(program, start)):
            start = found.start() + 1
            if not _may_help(found, variables, answer.names):
                continue
            before = program[: found.start(pattern.groupindex.get("at", 0))].split("\n")
            place = len(before), len(before[-1].encode())
            fixes = sorted({fix.replace("NAME", n) for fix in rule["fixes"] for n in variables})
            for fix in filter(found[0].__ne__, map(found.expand, fixes)):
                yield kind, program[: found.start()] + fix + program[found.end() :], place


def _may_help(found: re.Match[str], variables: set[str], outside: Container[str]) -> bool:
    """Whether the names that a rule marks are of the sort that its repair needs."""
    if name := found.groupdict().get("known"):
        above = found.string[: found.start()] + found.string[found.end() :].partition("\n")[0]
        earlier = re.findall(r"(?<![\w.'])\w+", above)  # A comprehension binds it further on.
        return name in earlier or (name not in variables and name in outside) or name in _BUILTINS
    return found.groupdict().get("function") not in variables
