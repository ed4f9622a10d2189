"""Looking for the solutions in what is about to be handed out."""

import html
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from urllib.parse import unquote

from .._basics.files import digest, digests, files_under
from .._course.assignments import Assignment
from .._course.notebooks import Notebook, Unreadable, read_notebook
from .._course.templates import Slot, Template
from .objections import Objection, objection_to

SHORTEST = 24  # characters without spaces; a shorter piece may stand anywhere by chance
MAX_BYTES = 5_000_000  # of a file that is searched
EXPORTS = (".html", ".pdf", ".tex", ".docx", ".zip")  # of a notebook, if they have its name
_SOLUTIONS = re.compile(r"(?i)(?<![a-z])solu[tc]i")  # in a file's name, in English or Spanish
_MARKER = re.compile(r"(?im)^[ \t]*#+[ \t]*(BEGIN|END)[ _-]*(SOLUTION|HIDDEN[ _-]*TEST).*")
_SPELLING = (
    "nbgrader removes only what is between `### BEGIN SOLUTION` and `### END SOLUTION`, or "
    "`### BEGIN HIDDEN TESTS` and `### END HIDDEN TESTS`, spelled just so."
)


def find_leaks(
    lesson: Assignment, blank: Mapping[str, Notebook], folder: Path
) -> Iterator[Objection]:
    """`blank` holds the students' copies, and `folder` all that goes out with them."""
    places = {}
    for name, notebook in blank.items():
        for number, cell in enumerate(notebook.cells, 1):
            places[place := f"cell {cell.name or number} of {name}.ipynb"] = cell.source
            if marker := _MARKER.search(cell.source):
                text = f"The students' copy has `{marker[0].strip()}` in {place}. {_SPELLING}"
                yield Objection(cell.name or str(number), digest(cell.source), text)
    squeezed = {place: _squeezed(text) for place, text in places.items()}
    secrets = {(t, s): _secrets(t, s) for t in lesson.templates for s in t.answers if not s.item}
    for (template, slot), pieces in secrets.items():
        for place, shown in squeezed.items():
            if any(piece in shown for piece in pieces):
                text = f"The solution of cell {slot.name} would be handed out, in {place}."
                yield objection_to(template, slot, shown, text)
    in_notebooks = unquote("\n".join(places.values()))
    for name, path in files_under(folder, ["*.ipynb"]):
        if fault := _fault(path, secrets, in_notebooks, blank):
            text = f"{name} would be handed out, and {fault}. Move it out of source/{lesson.id}."
            yield Objection(name, digest(digests({name: path})), text)


def _fault(
    path: Path,
    secrets: Mapping[tuple[Template, Slot], list[str]],
    in_notebooks: str,
    blank: Mapping[str, Notebook],
) -> str:
    """Why a file may give a solution away, if it may."""
    is_named_so = path.stem.removesuffix(".slides") in blank or _SOLUTIONS.search(path.stem)
    if path.suffix.lower() in EXPORTS and is_named_so:
        return "it looks like an export of the notebook with your solutions"
    text = _text_of(path)
    squeezed = _squeezed(text)
    for (template, slot), pieces in secrets.items():
        if any(piece in squeezed for piece in pieces):
            return f"it holds the solution of cell {slot.name}"
        model = template.solved.cells[slot.index].source if slot.cell.kind == "markdown" else ""
        if path.name in unquote(model) and path.name not in in_notebooks:
            return f"only the model answer of cell {slot.name} shows it"
    return f"it has `{marker[0].strip()}`" if (marker := _MARKER.search(text)) else ""


def _text_of(path: Path) -> str:
    """What a reader would see in a file: a notebook's cells under any name, or a page's text."""
    with suppress(Unreadable):
        return "\n".join(cell.source for cell in read_notebook(path).cells)
    is_page = path.suffix.lower() in (".html", ".htm")
    if path.stat().st_size > MAX_BYTES and not is_page:
        return ""
    text = path.read_text(encoding="utf-8", errors="replace")
    return html.unescape(re.sub(r"<[^<>]*>", "", text)) if is_page else text


def _secrets(template: Template, slot: Slot) -> list[str]:
    """Each stretch that the starter lacks. A short one counts only with the line before it."""
    solved = list(map(_squeezed, template.solved.cells[slot.index].source.split("\n")))
    solved = list(filter(None, solved))
    starter = list(map(_squeezed, slot.cell.source.split("\n")))
    found = []
    for change, start, end, _, _ in SequenceMatcher(None, solved, starter).get_opcodes():
        if change in ("replace", "delete"):
            text = "".join(solved[start:end])
            found.append(
                text if len(text) >= SHORTEST else "".join(solved[max(start - 1, 0) : end])
            )
    return [text for text in found if len(text) >= SHORTEST or text.startswith("def")]


def _squeezed(text: str) -> str:
    """Without spaces, comments' marks or nbgrader's own lines."""
    return re.sub(r"[\s#]+", "", _MARKER.sub("", text))
