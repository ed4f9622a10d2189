"""Showing the core's own code in a lesson, so that the two cannot drift apart."""

import ast
import inspect
import io
import json
import pkgutil
import re
import textwrap
import tokenize

from reservo_core import language

# A call of gettext, its `.format(...)` if any, and the comma that may trail it.
_MESSAGE = re.compile(r'gettext\(\s*(".*")\s*\)(\.format\([^()]*\))?(?:,(?=\s*\)))?')


def expand_includes(source: str) -> str:
    """Replace each `# include: reservo_core.name` line with that function or class."""
    return re.sub(r"(?m)^# include: (\S+)$", lambda match: _teachable(match[1]), source)


def _teachable(name: str) -> str:
    """The source without its English docstrings and comments, and without type annotations."""
    source = _without_comments(textwrap.dedent(inspect.getsource(pkgutil.resolve_name(name))))
    source = _with_plain_messages(source)
    lines = source.splitlines()
    kinds = (ast.FunctionDef, ast.ClassDef)
    definitions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds)]
    for node in sorted(definitions, key=lambda node: -node.lineno):
        first = node.body[0]
        if isinstance(node, ast.FunctionDef):
            _drop_local_annotations(node, lines)
        if ast.get_docstring(node):
            del lines[first.lineno - 1 : first.end_lineno]
        if isinstance(node, ast.FunctionDef):
            lines[node.lineno - 1 : first.lineno - 1] = [_signature(node)]
    return re.sub(r":\n\n+", ":\n", "\n".join(lines))


def _with_plain_messages(source: str) -> str:
    """Write each message out in the edition's language, as a string or an f-string."""
    for call in _MESSAGE.finditer(source):
        text = json.dumps(language.gettext(ast.literal_eval(call[1])), ensure_ascii=False)
        source = source.replace(call[0], f"f{text}" if call[2] else text)
    return source


def _without_comments(source: str) -> str:
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            code = token.line[: token.start[1]].rstrip()
            source = source.replace(token.line, f"{code}\n" if code else "")
    return source


def _drop_local_annotations(function: ast.FunctionDef, lines: list[str]) -> None:
    for statement in function.body:
        if isinstance(statement, ast.AnnAssign):
            index = statement.lineno - 1
            lines[index] = re.sub(r":[^=]+=", " =", lines[index], count=1)


def _signature(function: ast.FunctionDef) -> str:
    for node in ast.walk(function.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"{' ' * function.col_offset}def {function.name}({ast.unparse(function.args)}):"
