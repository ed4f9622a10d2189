"""Expanding a master into the solved notebook of one edition."""

import re
from functools import cache
from itertools import count
from pathlib import Path

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from reservo_core import widgets

from .._checks.exercises import Exercise, Question
from .._checks.language import current_language, gettext, localize_code, speaking
from .diagrams import with_pictures
from .includes import expand_includes
from .lessons import MASTERS, assignment_id, find_item, lesson_folder, worded

FORMAT = 1
REVISION = 3  # docs/authors.md says when to raise it.
START_PAGE = "00"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def notebook_name(lesson: str, lang: str) -> str:
    """The file name of a lesson such as "03", or of the start page."""
    return f"{lesson}_{_master(lesson).metadata.file[lang]}.ipynb"


def solved_notebook(lesson: str, lang: str, self_study: bool = False) -> NotebookNode:
    """The notebook with solutions and hidden tests: nbgrader's source version."""
    with speaking(lang):
        edition = [
            cell for cell in _master(lesson).cells if cell.metadata.get("lang", lang) == lang
        ]
        numbers = (f"{number:02}" for number in count())
        cells = []
        for cell in edition:  # one with an id of its own takes no number, so the others keep theirs
            cell_id = f"cell-{lesson}-{cell.metadata.get('id') or next(numbers)}"
            cells += _expand(cell, cell_id, lesson, self_study)
        cells[1:1] = [install_cell(), _setup(self_study)]
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = _link_lessons(cell.source, lang, self_study)
    about = {"format": FORMAT, "revision": REVISION, "lesson": assignment_id(lesson), "lang": lang}
    metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
        "reservo": about,
    }
    return new_notebook(cells=cells, metadata=metadata)


@cache
def _master(lesson: str) -> NotebookNode:
    path: Path = (
        MASTERS / "start.md" if lesson == START_PAGE else lesson_folder(lesson) / "lesson.md"
    )
    master: NotebookNode = jupytext.reads(path.read_text(encoding="utf-8"), fmt="md:myst")
    return master


def _expand(cell: NotebookNode, cell_id: str, lesson: str, self_study: bool) -> list[NotebookNode]:
    if cell.cell_type == "markdown":
        return [new_markdown_cell(with_pictures(cell.source), id=cell_id)]
    if directive := re.fullmatch(r"# exercise: (\w+)", cell.source.strip()):
        item = find_item(f"{lesson}.{directive[1]}")
        cells = _exercise(item, self_study) if isinstance(item, Exercise) else [_question(item)]
        return [*cells, _solution_offer(item)] if self_study else cells
    source = expand_includes(worded(lesson, cell.source))
    source = _with_edition(localize_code(source), self_study)
    example = new_code_cell(source, id=cell_id)
    if cell.metadata.get("demo"):
        example.metadata.tags = ["skip-execution"]  # JupyterLab runs it; graders do not
    if cell.metadata:  # notes for the tests
        example.metadata.reservo = dict(cell.metadata)
    return [example]


def shows_widget(source: str) -> bool:
    return bool(re.search(rf"\b({'|'.join(widgets.__all__)})\(", source))


def _edition(self_study: bool) -> str:
    """The arguments with which a cell names its edition, so that it needs no other cell."""
    return f'"{current_language()}"' + (", self_study=True" if self_study else "")


def _with_edition(source: str, self_study: bool) -> str:
    """An example that shows a score or a widget, made to name its edition."""
    edition = _edition(self_study)
    source = re.sub(r"(?m)^(score_card\(.+)\)$", rf"\1, lang={edition})", source)
    source = re.sub(r"(?m)^course_progress\(\)$", f"course_progress(lang={edition})", source)
    if not shows_widget(source):
        return source
    imports = re.match(r"(?:(?:from \S+ )?import (?:\([^)]*\)|.*)\n)*", source)
    assert imports
    top, rest = imports[0], source[imports.end() :]
    gap = "" if rest.startswith("\n") else "\n"
    return f"from autograder import start_lesson\n{top}\nstart_lesson({edition})\n{gap}{rest}"


def install_cell() -> NotebookNode:
    """Folded away, in JupyterLab and VS Code by the first key and in Colab by the second."""
    source = localize_code((MASTERS / "install.py").read_text(encoding="utf-8")).strip()
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return new_code_cell(source, id="install", metadata=folded | {"tags": ["skip-execution"]})


def _setup(self_study: bool) -> NotebookNode:
    source = f"from autograder import start_lesson\n\nstart_lesson({_edition(self_study)})"
    return _for_nbgrader(new_code_cell(source), "setup", locked=True)


def _exercise(exercise: Exercise, self_study: bool) -> list[NotebookNode]:
    answer = new_code_cell(exercise.worded(localize_code(exercise.solution)))
    check = new_code_cell(
        f'from autograder import check\n\ncheck("{exercise.id}", lang={_edition(self_study)})\n'
        f'### BEGIN HIDDEN TESTS\ncheck("{exercise.id}", hidden=True)\n### END HIDDEN TESTS'
    )
    return [
        _for_nbgrader(answer, cell_name("answer", exercise.id), solution=True),
        _for_nbgrader(check, cell_name("check", exercise.id), locked=True, points=exercise.points),
    ]


def _question(question: Question) -> NotebookNode:
    cell, name = new_markdown_cell(str(question.answer)), cell_name("written", question.id)
    return _for_nbgrader(cell, name, solution=True, points=question.points)


def _solution_offer(item: Exercise | Question) -> NotebookNode:
    if isinstance(item, Exercise):
        offer = gettext("To see the solution, change False to True.")
    else:
        offer = gettext(
            "Answer above (click, then Enter). To see a model answer, change False to True."
        )
    call = f'solution("{item.id}", lang={_edition(True)})'
    source = f"from autograder import solution\n\n# {offer}\nif False:\n    {call}"
    return new_code_cell(source, id=cell_name("solution", item.id))


def cell_name(role: str, item_id: str) -> str:
    """A cell's id, which is also its nbgrader id: "check-03-2"."""
    return f"{role}-{item_id.replace('.', '-')}"


def _for_nbgrader(
    cell: NotebookNode, name: str, solution: bool = False, locked: bool = False, points: float = 0
) -> NotebookNode:
    cell.id = name
    cell.metadata.nbgrader = {
        "grade": bool(points),
        "grade_id": name,
        "locked": locked,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    } | ({"points": points} if points else {})
    return cell


def _link_lessons(text: str, lang: str, self_study: bool) -> str:
    """`[text](lesson:03)` links to that file. In a course each lesson is in a folder of its own."""

    def link(match: re.Match[str]) -> str:
        return f"[{match[1]}]({notebook_name(match[2], lang)})" if self_study else match[1]

    return re.sub(r"\[([^\]]+)\]\(lesson:(\w+)\)", link, text)
