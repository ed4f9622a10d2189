"""What any student could have written without a classmate: the handout and the solutions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from .._basics.names import words
from .._checks.exercises import Exercise, Question
from .._checks.language import LANGUAGES, as_typed, speaking
from .._course.assignments import Assignment
from .._course.folder import Course
from .._course.notebooks import read_notebook
from .._course.templates import Slot, Template
from .pieces import (
    Piece,
    PieceKind,
    as_kind,
    code_pieces,
    code_tokens,
    keys_of,
    kind_of,
    names_in,
    prose_pieces,
)

MAX_CHARACTERS = 200_000  # read from one student's work, or from one file of the instructor's


@dataclass
class Solution:
    origin: str  # "packaged" or "instructor"
    tokens: str  # as `code_tokens` gives them
    keys: set[int]  # its pieces, names and all, that are not in the handout


class Handout:
    def __init__(self, course: Course, lesson: Assignment) -> None:
        texts = set(_handed_out(lesson))
        self._is_misspelt = cache(course.catalog.is_misspelt)
        self._names = {name for text in texts for name in names_in(text)}
        as_prose = cache(_as_prose)  # A statement quotes code, and a comment quotes the statement.
        self._literal = set().union(*(keys_of(code_pieces(t, None)) | as_prose(t) for t in texts))
        self.solutions: dict[Slot, list[Solution]] = {}
        for template in lesson.templates:
            for slot, origin, text in _solutions(course, template):
                keys = self.literal_keys(text, slot.cell.kind == "code")
                solution = Solution(origin, code_tokens(text), keys)
                self.solutions.setdefault(slot, []).append(solution)
                texts |= {text, *_foreseen(slot)}
        as_code = (keys_of(code_pieces(text, self._names)) for text in texts)
        self._expected = set().union(*as_code, *map(as_prose, texts))

    def own_pieces(self, text: str, is_code: bool) -> list[Piece]:
        """The pieces that are in no handout, hint, solution or foreseen mistake."""
        pieces = code_pieces(text, self._names) if is_code else prose_pieces(text)
        return [piece for piece in pieces if piece[0] not in self._expected]

    def misspelt(self, code: str, keys: set[int]) -> set[str]:
        """The misspelt words in those pieces of the code. A name that it uses is none."""
        parts = (
            code[start:end] for key, start, end in code_pieces(code, self._names) if key in keys
        )
        found = {word for part in parts for word in words(part)}
        found -= set(words(" ".join([*self._names, *names_in(code)])))
        return {
            word for word in found if len(word) > 3 and word.isalpha() and self._is_misspelt(word)
        }

    def literal_keys(self, text: str, is_code: bool) -> set[int]:
        pieces = code_pieces(text, None) if is_code else prose_pieces(text)
        short = (PieceKind.CODE, PieceKind.COMMENT, PieceKind.PROSE)
        return {key for key in keys_of(pieces) - self._literal if kind_of(key) in short}


def _as_prose(text: str) -> set[int]:
    """Its runs of words, as they would count in a written answer or in a comment."""
    keys = keys_of(prose_pieces(text))
    return keys | {as_kind(key, PieceKind.COMMENT) for key in keys}


def _handed_out(lesson: Assignment) -> Iterator[str]:
    for template in lesson.templates:
        for texts in template.editions.values():
            yield from texts
        for slot in template.slots:
            yield from slot.texts
            for hint in getattr(slot.item, "hints", ()):
                yield from hint.versions.values()
    for name, path in lesson.files.items():
        if name.endswith((".py", ".md")):
            yield path.read_text(encoding="utf-8", errors="replace")[:MAX_CHARACTERS]


def _solutions(course: Course, template: Template) -> Iterator[tuple[Slot, str, str]]:
    for slot in template.answers if template.editions else ():
        for lang in LANGUAGES:
            with speaking(lang):
                text = _packaged(slot)
            yield slot, "packaged", text
    source = course.folder("source", ".", template.lesson) / f"{template.name}.ipynb"
    for cell in read_notebook(source).cells:
        if (answer := template.by_name.get(cell.name)) and answer.is_answer:
            yield answer, "instructor", cell.source


def _packaged(slot: Slot) -> str:
    if isinstance(slot.item, Exercise):
        return slot.item.worded(as_typed(slot.item.solution))
    return str(slot.item.answer) if isinstance(slot.item, Question) else ""


def _foreseen(slot: Slot) -> Iterator[str]:
    for mistake in getattr(slot.item, "mistakes", ()):
        for lang in LANGUAGES:
            with speaking(lang):
                try:
                    text = as_typed(mistake.code)
                except SyntaxError:  # which may be the mistake
                    text = mistake.code
            yield text
