"""Cutting text into small overlapping pieces that survive a disguise."""

import builtins
import keyword
import re
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from operator import itemgetter

from .._basics.names import fold

CODE_RUN = 6  # tokens in a piece of code
LONG_RUN = 18  # in a long one, which is rare even if it is made of common parts
WORD_RUN = 4  # words in a piece of prose

# Not `tokenize`, which stops at the syntax errors and magics that notebooks hold.
# Parentheses, commas and semicolons match nothing, since formatters add and remove them.
_TOKEN = re.compile(
    r"""(?P<stub>raise\ NotImplementedError)
    |(?P<comment>\#.*)
    |(?P<docstring>^[ \t]*[rR]?(?:\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''))
    |(?P<string>[rbfuRBFU]{0,2}
        (?:\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'))
    |(?P<number>\d[\w.]*)
    |(?P<name>\.?[^\W\d]\w*)
    |(?P<sign>[-+*/%<>=!&|^~@]=?|[\[{:])""",
    re.VERBOSE | re.MULTILINE,
)
_WORD = re.compile(r"\w+")
_FIELD = re.compile(r"\{[^{}]*\}")
_KEYWORDS, _BUILTINS = frozenset(keyword.kwlist), frozenset(dir(builtins))


class PieceKind(IntEnum):
    CODE = 0  # a run of tokens, whatever the variables are called
    NAME = 1  # what two variables in a row are called
    NUMBER = 2  # one with four digits or more
    COMMENT = 3  # a run of words in a comment, docstring or long string
    PROSE = 4  # the same, in a written answer
    LONG = 5  # a long run of tokens
    WHOLE = 6  # all of them
    REMARK = 7  # a whole comment, letter for letter


# A key, a start and an end. The key is a hash, good for this process alone, that ends in its kind.
Piece = tuple[int, int, int]
_Token = tuple[str, int, int]


def keys_of(pieces: Iterable[Piece]) -> set[int]:
    return set(map(itemgetter(0), pieces))


def kind_of(key: int) -> int:
    return key & 7


def as_kind(key: int, kind: PieceKind) -> int:
    return key & ~7 | kind


def prose_pieces(text: str) -> list[Piece]:
    return _runs(_words(text, 0, len(text)), WORD_RUN, PieceKind.PROSE)


def code_pieces(text: str, given: Collection[str] | None) -> list[Piece]:
    """Functions and constants among the `given` names keep theirs. With None, every name does."""
    code: list[_Token] = []
    names: dict[str, _Token] = {}
    pieces: list[Piece] = []
    for match in _TOKEN.finditer(text):
        group, token, (start, end) = match.lastgroup, match[0], match.span()
        if group in ("comment", "docstring") or (group == "string" and token.count(" ") > 6):
            pieces += _runs(words := _words(text, start, end), WORD_RUN, PieceKind.COMMENT)
        if group == "comment":
            pieces += _runs(words, max(2, len(words)), PieceKind.REMARK)
        if group in ("comment", "docstring", "stub"):
            continue
        if group == "string":
            token = '"' + _FIELD.sub("{}", token.lstrip("rbfuRBFU").strip("\"'"))
        elif group == "number" and len(token.replace(".", "").strip("0")) > 3:
            pieces.append(_piece(token, PieceKind.NUMBER, start, end))
        elif group == "name" and not _is_fixed(token, text[end : end + 8], given):
            names.setdefault(token, (token, start, end))
            token = ""
        code.append((token, start, end))
    for before, (name, start, end) in zip(["", *names], names.values(), strict=False):
        pieces.append(_piece((before, name), PieceKind.NAME, start, end))
    pieces += _runs(code, max(CODE_RUN, len(code)), PieceKind.WHOLE)
    return pieces + _runs(code, CODE_RUN, PieceKind.CODE) + _runs(code, LONG_RUN, PieceKind.LONG)


def code_length(text: str) -> int:
    return sum(match.lastgroup != "stub" for match in _TOKEN.finditer(text))


def code_tokens(text: str) -> str:
    found = (m[0] for m in _TOKEN.finditer(text) if m.lastgroup not in ("comment", "docstring"))
    return f" {' '.join(found)} "


def names_in(text: str) -> Iterator[str]:
    return (match[0] for match in _TOKEN.finditer(text) if match.lastgroup == "name")


def _is_fixed(name: str, after: str, given: Collection[str] | None) -> bool:
    """Whether renaming it would break the program."""
    if given is None or name[0] == "." or name in _KEYWORDS:
        return True
    if after.lstrip().startswith("("):
        return name in _BUILTINS or name in given
    return len(name) > 2 and name.isupper() and name in given


def _words(text: str, start: int, end: int) -> list[_Token]:
    found = _WORD.finditer(text, start, end)
    return [(w[0].lower() if w[0].isascii() else fold(w[0]), *w.span()) for w in found]


def _runs(tokens: list[_Token], length: int, kind: PieceKind) -> list[Piece]:
    if len(tokens) < length:
        return []
    texts, starts, ends = zip(*tokens, strict=True)
    keys = [hash(texts[at : at + length]) & ~7 | kind for at in range(len(tokens) - length + 1)]
    return list(zip(keys, starts, ends[length - 1 :], strict=False))


def _piece(content: object, kind: PieceKind, start: int, end: int) -> Piece:
    return as_kind(hash(content), kind), start, end
