"""Running a learner's code on an exercise's inputs. Nothing here holds an expected answer."""

import ast
import builtins
import io
import json
import linecache
import logging
import re
import sys
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import (
    AbstractContextManager,
    ExitStack,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from time import process_time
from types import CodeType
from typing import Any

from .kernel import shell
from .kinds import KINDS, MAX_CHARACTERS, MAX_OUTCOME, Kind
from .language import ORIGINAL, either, speaking
from .phrasebook import reworded
from .repairs import SECONDS, WrongAnswer, defining_cell, find_repair, fingerprint
from .rules import RECURSION, Usage
from .watching import Watcher, lookalike

NO_MORE_INPUT = "there is nothing more to type"
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")  # in a repr, and different in every run
_ANSWER = "<answer>"  # the file name under which the answer's cell runs again

# The context managers that give each call fresh state, by the name that an exercise stores.
SETUPS: dict[str, Callable[[], AbstractContextManager[None]]] = {"": nullcontext}


@dataclass(frozen=True)
class Probe:
    """An exercise's inputs, as plain data that can be sent to another process."""

    helpers: str  # code that runs before each call, such as a lesson's probes.py
    names: Sequence[str]  # what the learner defines
    calls: Sequence[str]  # one for each case, over those names and the helpers
    options: Sequence[Mapping[str, Any]] = ()  # each call's "kind", "given", "inputs" and "reruns"
    setup: str = ""  # a name in SETUPS
    language: str = ORIGINAL  # in which the set-up and the helpers speak
    sees_notebook: bool = False  # The calls can use every name of the notebook.
    forbidden: Sequence[str] = ()
    required: Sequence[str] = ()
    exempt: Sequence[str] = ()  # names from other cells, whose code the rules do not bind
    script: str = ""  # the answer's cell, if a case runs it again or the rules read it
    borrowed: Sequence[str] = ()  # names that stand for the solution's during the calls,
    lender: str = ""  # and the code that defines them
    goals: Sequence[str] = ()  # for each call, the fingerprint of a visible result, or else ""
    phrases: Mapping[str, str] = field(default_factory=dict)  # the visible ones, in this language


@dataclass(frozen=True)
class Observation:
    """What one call produced, as plain data."""

    text: str = ""
    printed: str = ""  # the learner's own prints and warnings, where they are not the result
    returned: str = ""  # the repr of what a learner's function returned last
    only_none: bool = False  # every call returned None, as when `return` is forgotten
    missing: str = ""  # a name that the learner has not defined
    error: str = ""  # "ValueError: ..."
    cell: str = ""  # the learner's cell in which the error arose,
    line_number: int = 0  # and its line there, from 1
    inside: str = ""  # the function, called from that line, within which it arose
    kinds: str = ""  # a line such as "double int" for each kind of value that a function returned
    changed: str = ""  # an argument that a function changed
    lookalike: str = ""  # a function that may be the missing or untouched one, misspelt
    forbidden: str = ""  # something that the answer uses against the rules
    unused: str = ""  # something that it should use, and does not
    outcome: str = ""  # JSON: what the case's kind recorded, or the classes that were "raised"
    repair: str = ""  # the kind of slip whose repair mends this case,
    repaired_line: str = ""  # and where it is

    @property
    def line(self) -> str:
        """The learner's line on which the error arose."""
        return "".join(self.cell.split("\n")[self.line_number - 1 : self.line_number]).strip()


def observe(probe: Probe, namespace: dict[str, Any]) -> list[Observation]:
    """One observation for each call."""
    with speaking(probe.language), _no_logging():
        return _observe(probe, namespace)


def _observe(probe: Probe, namespace: dict[str, Any]) -> list[Observation]:
    options = probe.options or [{}] * len(probe.calls)
    for name in () if any(each.get("reruns") for each in options) else probe.names:
        if name not in namespace and name not in probe.borrowed:
            missing = Observation(missing=name, lookalike=_misspelt([name], namespace))
            return [missing] * len(probe.calls)
    usage, observations = _usage(probe, namespace), list[Observation]()
    deadline = process_time() + SECONDS
    for call, each in zip(probe.calls, options, strict=True):
        stopped = observations and observations[-1].error == "KeyboardInterrupt"
        run = _Run(probe, namespace, call, **each)
        observations.append(observations[-1] if stopped else run.observe(usage, Watcher()))
    if observations and observations[0].error.startswith("NotImplementedError"):
        observations[0] = replace(observations[0], lookalike=_misspelt(probe.names, namespace))
        return observations
    used = next((rule for rule in probe.forbidden if rule in usage.found), "")
    unused = next((rule for rule in probe.required if rule not in usage.found), "")
    if all(seen.error for seen in observations):  # It may have stopped before it came to that.
        unused = unused if any(each.get("kind") == "raises" for each in options) else ""
    if used or unused:
        return [replace(seen, forbidden=used, unused=unused) for seen in observations]
    return _with_repair(probe, namespace, observations, deadline)


def _with_repair(
    probe: Probe, namespace: dict[str, Any], observations: list[Observation], deadline: float
) -> list[Observation]:
    """If a visible case went wrong, note on it the slip that explains it, if one is found."""
    visible = [at for at, goal in enumerate(probe.goals) if goal]
    is_script = any(options["reruns"] for options in probe.options)

    def is_right(at: int, seen: Observation) -> bool:
        result = seen.error.partition(":")[0] or reworded(seen.text, probe.phrases)
        return fingerprint(result) == probe.goals[at]

    def attempt(program: str, extra: dict[str, Any], cases: Sequence[int]) -> Iterator[bool]:
        names = namespace | _copies(program, namespace) | extra
        exec("" if is_script else program, names)
        changed = replace(probe, script=program) if is_script else probe
        for at in map(visible.__getitem__, cases):
            run = _Run(changed, names, probe.calls[at], **probe.options[at])
            yield is_right(at, run.observe(Usage(names, ()), None))

    right = [is_right(at, observations[at]) for at in visible]
    if all(right) or observations[-1].error == "KeyboardInterrupt":
        return observations
    first = visible[right.index(False)]
    cell = _as_python(probe.script) if is_script else defining_cell(probe.names, namespace)
    answer = WrongAnswer(cell, is_script, right, bool(observations[first].error), namespace)
    kind, line = find_repair(answer, attempt, deadline)
    observations[first] = replace(observations[first], repair=kind, repaired_line=_printable(line))
    return observations


def _usage(probe: Probe, namespace: dict[str, Any]) -> Usage:
    usage = Usage(namespace, probe.exempt)
    if probe.forbidden or probe.required:
        script = None
        with suppress(SyntaxError):
            script = ast.parse(_as_python(probe.script)) if probe.script else None
        usage.read(probe.names, script)
    return usage


def _misspelt(names: Sequence[str], namespace: dict[str, Any]) -> str:
    found = (lookalike(name, namespace) for name in names)
    return _printable(next((name for name in found if name and name not in names), ""))


@dataclass
class _Run:
    """One case, from fresh state. It leaves the notebook's names as it found them."""

    probe: Probe
    namespace: dict[str, Any]
    call: str
    kind: str = "text"
    given: str = ""
    inputs: Sequence[str] | None = None
    reruns: bool = False

    def observe(self, usage: Usage, watcher: Watcher | None) -> Observation:
        probe, kind = self.probe, KINDS[self.kind]
        printed = _CappedText(kind.room)
        with ExitStack() as stack:
            stack.enter_context(SETUPS[probe.setup]())
            stack.enter_context(redirect_stdout(printed))
            stack.enter_context(redirect_stderr(_CappedText() if probe.sees_notebook else printed))
            stack.enter_context(_own_figures())
            if self.inputs is not None:
                stack.enter_context(_typing(self.inputs))
            if self.reruns or probe.borrowed:
                stack.enter_context(_restored(self.namespace))
            if RECURSION in (*probe.forbidden, *probe.required):
                stack.enter_context(usage.watching())
            try:
                seen = _recorded(kind, self._result(watcher, printed), printed)
            except (Exception, SystemExit, KeyboardInterrupt) as error:
                seen = failure(error, self.namespace)
                if isinstance(error, NameError) and error.name in probe.names and not seen.cell:
                    seen = replace(seen, missing=error.name or "")
        shown = _printable(printed.getvalue())
        if not watcher:
            return replace(seen, text=shown) if kind.prints else seen
        return replace(
            seen,
            text=shown if kind.prints else seen.text,
            printed="" if kind.prints else shown,
            returned=_printable(_ADDRESS.sub("", watcher.returned)),
            only_none={line.partition(" ")[2] for line in watcher.kinds} == {"None"},
            kinds=_printable("\n".join(watcher.kinds)),
            changed=_printable(watcher.changed),
        )

    def _result(self, watcher: Watcher | None, printed: io.StringIO) -> object:
        probe, namespace = self.probe, self.namespace
        if probe.borrowed:
            exec(_as_python(probe.lender), lent := namespace | _copies(probe.lender, namespace))
            namespace.update({name: lent[name] for name in probe.borrowed})
        if self.reruns:
            self._run_script()
        if self.call:  # Only what the call itself prints can be its result.
            printed.truncate(printed.seek(0))
        scope = {"__name__": __name__, "tr": either}
        if probe.sees_notebook:
            scope = namespace | _copies(self.call, namespace)
        if not (self.reruns and probe.sees_notebook):  # A script has had them already.
            exec(_compiled(probe.helpers)[0], scope)  # anew, so that no call sees another's changes
        for name in namespace.keys() & set(probe.names):
            if callable(namespace[name]) or not probe.sees_notebook:
                scope[name] = watcher.watch(name, namespace[name]) if watcher else namespace[name]
        statements, last = _compiled(self.call, has_result=True)
        exec(statements, scope)
        return eval(last, scope)

    def _run_script(self) -> None:
        """Run the answer's cell on the given values, in place of those that it starts from."""
        namespace, source = self.namespace, _as_python(self.probe.script)
        linecache.cache[_ANSWER] = (len(source), None, source.splitlines(True), _ANSWER)
        script = _parse(source)
        fixed = _names_in(ast.parse(self.given), ast.Store) | set(self.probe.borrowed)
        script.body = list(_without_starting_values(script.body, fixed))
        namespace.update(_copies(f"{self.given} {source}", namespace))
        results = _names_in(script, ast.Store) & set(re.findall(r"\w+", self.call))
        for name in results - fixed:  # The first run's must not count.
            namespace.pop(name, None)
        exec(_compiled(self.probe.helpers)[0] if self.probe.sees_notebook else "", namespace)
        exec(self.given, namespace)
        try:
            exec(compile(script, _ANSWER, "exec"), namespace)
        except SystemExit:  # It is an ordinary way for a script to end.
            return


def _names_in(tree: ast.AST, use: type) -> set[str]:
    """The names that code reads, with `ast.Load`, or assigns, with `ast.Store`."""
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _without_starting_values(body: list[ast.stmt], fixed: Collection[str]) -> Iterator[ast.stmt]:
    """Leave out a line such as `prices = [1, 2]`, if it is the first to mention a fixed name."""
    waiting = set(fixed)
    for statement in body:
        stored = _names_in(statement, ast.Store)
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            waiting -= _names_in(statement, ast.Load)
        if not (isinstance(statement, ast.Assign | ast.AnnAssign) and set() < stored <= waiting):
            yield statement
        waiting -= stored if isinstance(statement, ast.Assign | ast.AnnAssign) else set()


def _parse(source: str) -> ast.Module:
    """Parse code as the kernel would a cell's, with any rewriting that it has been told to do."""
    tree = ast.parse(source, _ANSWER)
    return shell().transform_ast(tree) if shell() else tree


def _as_python(cell: str) -> str:
    return str(shell().transform_cell(cell)) if shell() else cell


def _copies(code: str, namespace: dict[str, Any]) -> dict[str, Any]:
    """Copies of the notebook's data that some code names, so that it may change them."""
    copies = {}
    for name in namespace.keys() & re.findall(r"\w+", code):
        with suppress(Exception):  # A module or an open file cannot be copied.
            copies[name] = deepcopy(namespace[name])
    return copies


@lru_cache(maxsize=2048)
def _compiled(source: str, has_result: bool = False) -> tuple[CodeType, CodeType]:
    """Code's statements and, if it has a result, its last expression apart from them."""
    tree = _parse(source.lstrip(" \t") if has_result else source)
    last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    if has_result and tree.body and isinstance(final := tree.body[-1], ast.Expr):
        last, tree.body = final.value, tree.body[:-1]
    return compile(tree, "<case>", "exec"), compile(ast.Expression(last), "<case>", "eval")


def _recorded(kind: Kind, value: object, printed: io.StringIO) -> Observation:
    text, kept = kind.record(value, printed.getvalue())
    if len(outcome := json.dumps(kept)) > MAX_OUTCOME:
        raise OverflowError("the result is too large to compare")
    return Observation(_printable(text), outcome=outcome)


def _printable(text: str, most: int = MAX_CHARACTERS) -> str:
    return text[:most].encode(errors="replace").decode()


def failure(error: BaseException, namespace: dict[str, Any]) -> Observation:
    """The error, placed at the innermost line that is in the learner's notebook."""
    message = _printable(f"{type(error).__name__}: {error}".removesuffix(": "))
    raised = {"raised": [kind.__name__ for kind in type(error).__mro__], "error": message}
    seen = Observation(error=message, outcome=json.dumps(raised))
    called = ""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals is namespace:
            cell = _printable("".join(linecache.getlines(frame.f_code.co_filename)))
            return replace(seen, cell=cell, line_number=number, inside=called)
        called = frame.f_code.co_qualname.removesuffix(".__init__").rpartition(".")[2]
        called = "" if called.endswith("__") else called  # such as a table's `__getitem__`
    return seen


@contextmanager
def _no_logging() -> Iterator[None]:
    """nbgrader gives 0 for any stderr, and a log handler may hold on to the real stream."""
    level = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        yield
    finally:
        logging.disable(level)


@contextmanager
def _restored(names: dict[Any, Any]) -> Iterator[None]:
    """Undo any change to a dictionary of names."""
    saved = dict(names)
    try:
        yield
    finally:
        for name in names.keys() - saved.keys():
            del names[name]
        names.update(saved)


@contextmanager
def _typing(inputs: Sequence[str]) -> Iterator[None]:
    """Answer each `input()` with the next line. Its prompt is not printed."""
    lines = list(inputs)

    def typed(prompt: object = "") -> str:
        if not lines:
            raise EOFError(NO_MORE_INPUT)
        return lines.pop(0)

    with _restored(vars(builtins)):
        builtins.input = typed
        yield


@contextmanager
def _own_figures() -> Iterator[None]:
    """Start with no figure open, keep `plt.show()` from closing one, and show none afterwards."""
    if not (pyplot := sys.modules.get("matplotlib.pyplot")):
        yield
        return
    figures, show = pyplot._pylab_helpers.Gcf.figs, pyplot.show
    with _restored(figures):
        figures.clear()
        vars(pyplot)["show"] = lambda *_, **__: None
        try:
            yield
        finally:
            vars(pyplot)["show"] = show
            pyplot.close("all")


class _CappedText(io.StringIO):
    def __init__(self, room: int = MAX_CHARACTERS) -> None:
        super().__init__()
        self._room = room

    def write(self, text: str) -> int:
        if self.tell() < self._room:
            super().write(_printable(text, self._room))
        return len(text)
