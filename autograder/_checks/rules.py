"""Rules on the code: what an answer must use, and what it may not."""

import ast
import inspect
import linecache
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

RECURSION = "recursion"
_COMPREHENSION = (ast.comprehension,)
CONSTRUCTS: dict[str, tuple[type, ...]] = {
    "for": (ast.For, ast.AsyncFor, *_COMPREHENSION),
    "while": (ast.While,),
    "comprehension": _COMPREHENSION,
    "if": (ast.If, ast.IfExp),
    "lambda": (ast.Lambda,),
    "try": (ast.Try,),
    "with": (ast.With,),
    "import": (ast.Import, ast.ImportFrom),
    "yield": (ast.Yield, ast.YieldFrom),
    "class": (ast.ClassDef,),
    "break": (ast.Break,),
    "global": (ast.Global,),
}


class Usage:
    """The constructs and the outside names that an answer uses, even through its own helpers."""

    def __init__(self, namespace: dict[str, Any], exempt: Collection[str]) -> None:
        self.found: set[str] = set()
        self._namespace, self._exempt, self._followed = namespace, exempt, set[str]()
        self._codes: set[CodeType] = set()

    def read(self, names: Collection[str], script: ast.Module | None) -> None:
        """Read the functions and classes with these names, and the answer's cell if given."""
        if script:
            stored = (n for n in ast.walk(script) if isinstance(n, ast.Name | ast.FunctionDef))
            own = {n.id for n in stored if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
            self._add(compile(script, "<answer>", "exec"), [script], own)
        for name in names:
            self._follow(name)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Note whether a function of the notebook calls itself, directly or through others."""

        def on_event(frame: FrameType, event: str, _: object) -> None:
            code = frame.f_code
            if event == "call" and code in self._codes and code.co_name[0] != "<":
                caller = frame.f_back
                while caller and caller.f_code is not code:
                    caller = caller.f_back
                if caller:
                    self.found.add(RECURSION)
                    sys.setprofile(None)

        previous = sys.getprofile()
        sys.setprofile(None if RECURSION in self.found else on_event)
        try:
            yield
        finally:
            sys.setprofile(previous)

    def _follow(self, name: str) -> None:
        if name in self._followed:
            return
        self._followed.add(name)
        value = self._namespace.get(name)
        parts: Any = vars(value).values() if isinstance(value, type) else [value]
        functions = [inspect.unwrap(getattr(p, "fget", p)) for p in parts if _is_code(p)]
        own = [f for f in functions if getattr(f, "__globals__", None) is self._namespace]
        if not own or name in self._exempt:
            self.found.add(getattr(value, "__name__", name) if callable(value) else name)
        for function in own if name not in self._exempt else ():
            self._add(function.__code__, _statement_of(function.__code__))

    def _add(self, code: CodeType, trees: list[ast.AST], variables: Collection[str] = ()) -> None:
        present = {type(node) for tree in trees for node in ast.walk(tree)}
        self.found |= {word for word, kinds in CONSTRUCTS.items() if present.intersection(kinds)}
        for inner in _nested(code):
            self._codes.add(inner)
            for name in inner.co_names:
                if name not in variables or callable(self._namespace.get(name)):
                    self._follow(name)


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, property | classmethod)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _statement_of(code: CodeType) -> list[ast.AST]:
    """The statement of its cell that defines a function."""
    try:
        cell = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        return []
    return [node for node in cell.body if code.co_firstlineno <= (node.end_lineno or 0)][:1]  # type: ignore[return-value]
