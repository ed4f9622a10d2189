"""The course's assignments, read from source/ so that a fixed check counts at once."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from .._basics.files import digest, digests, file_status, files_under
from .._checks.exercises import Exercise
from .._checks.packing import UnknownExercise, from_data, to_data
from .._errors import UserError
from .config import cell_timeout, ignored_stderr, setting
from .expansions import autotest, is_authored, review
from .folder import Course
from .gradebook import Notebooks
from .handins import SECRET, Handin
from .handout import as_handed_out, is_answer_file, mark_additions, worthless
from .helper_modules import helper_modules
from .notebooks import Cell, Notebook, Unreadable, imported_modules, read_notebook
from .templates import Slot, Template, build_template, role_of

NOTEBOOK_COPIES = ["*.ipynb", "*.ipynb[.~]*"]  # The second is an editor's backup.
KIT = "reservo_course-*.whl"
_Generated = dict[str, list[Any]]  # Each cell's type, whether it is locked, and its source.


@dataclass(eq=False)
class Assignment:
    id: str
    folder: Path  # in source/
    templates: list[Template]
    files: dict[str, Path]  # the instructor's data files, which replace the learner's
    editable: list[str]  # except for these
    exercises: dict[str, Any] = field(default_factory=dict)  # the catalog's, as they are stored
    timeout: float | None = None  # nbgrader's setting for a cell
    shared: list[object] = field(default_factory=list)  # what the settings show to its notebooks
    warnings: list[str] = field(default_factory=list)
    starters: dict[str, Path] = field(default_factory=dict)  # Python files, as handed out

    @property
    def given(self) -> dict[str, Path]:
        """The files for a learner who lacks them. None is one that holds a solution."""
        files = {name: path for name, path in self.files.items() if name not in self.editable}
        starters = {n: p for n, p in self.starters.items() if not is_answer_file(p)}
        data = {n: p for n, p in self.files.items() if not n.endswith(".py")}
        return starters | data | files

    @property
    def max_score(self) -> float:
        return sum(slot.points for template in self.templates for slot in template.graded)

    @property
    def imports(self) -> list[str]:
        """The modules that its notebooks import, other than its own files."""
        cells = (cell for t in self.templates for cell in t.solved.cells if cell.kind == "code")
        own = {name.partition("/")[0].removesuffix(".py") for name in self.files}
        found = (name for cell in cells if not cell.skip for name in imported_modules(cell.source))
        return [name for name in found if name.partition(".")[0] not in own]

    @cached_property
    def cell_facts(self) -> list[object]:
        """All that the instructor's notebooks hold that could change a score."""
        facts: list[object] = []
        for template in self.templates:
            facts += [template.name, template.ignored_stderr]
            for slot in template.slots:
                if slot.role != "plain" or (slot.cell.kind == "code" and not slot.released):
                    facts += [slot.name, slot.role, slot.points, slot.cell.source]
        return facts

    @cached_property
    def fingerprint(self) -> str:
        """It changes with anything of the instructor's that could change a score."""
        exercises = json.dumps(self.exercises, sort_keys=True)
        cells = (cell for t in self.templates for cell in t.solved.cells if cell.kind == "code")
        files = helper_modules("\n".join(cell.source for cell in cells)) | self.files
        return digest([self.editable, digests(files), exercises, self.cell_facts, *self.shared])

    def fingerprint_of(self, handin: Handin) -> str:
        """It changes with anything that could change this hand-in's result."""
        files = sorted(pair for pair in handin.files.items() if pair[0] != SECRET)
        notes = [note.to_data() for note in handin.notes]
        return digest([self.fingerprint, [each.lang for each in self.templates], files, notes])

    def begin_grading(self, course: Course) -> None:
        """Store which cells were handed out, so that one which is added later is optional."""
        handout = mark_additions(course, self.id, self.templates)
        course.store.put("lessons", {"lesson": self.id}, handout=handout)

    def enter(self, course: Course, generated: Notebooks, **facts: object) -> None:
        """Put what was generated in the gradebook, and in the record with these other facts."""
        course.gradebook.enter_notebooks(self.id, generated)
        for template in self.templates:
            course.gradebook.enter_cells(template)
        stored = course.gradebook.notebooks(self.id)
        course.store.put("lessons", {"lesson": self.id}, notebooks=stored, **facts)
        self.pin_exercises(course)

    def pin_exercises(self, course: Course) -> None:
        """Store the exercises that judge it, so that installing another version changes none."""
        course.store.put("lessons", {"lesson": self.id}, exercises=self.exercises)


def load_assignments(
    course: Course, renew: Collection[str] = ()
) -> tuple[dict[str, Assignment], dict[str, str]]:
    """The assignments that can be graded, and why each of the others cannot.

    Those in `renew` take the installed exercises, in place of their pinned ones.
    """
    lessons, problems = {}, {}
    with course.transaction():
        generated = dict(course.store.select("lessons", "lesson, notebooks"))
    for lesson in sorted(filter(generated.get, generated)):
        try:
            lessons[lesson] = load_assignment(
                course, lesson, generated[lesson], renew=lesson in renew
            )
        except (UserError, UnknownExercise) as error:
            problems[lesson] = f"{lesson} cannot be graded: {error}"
    with course.transaction():
        for name in lessons.keys() - set(renew):
            lessons[name].pin_exercises(course)
    settle_languages(course, lessons)
    return lessons, problems


def settle_languages(course: Course, lessons: dict[str, Assignment]) -> None:
    """An assignment that names no language has the course's."""
    templates = [template for lesson in lessons.values() for template in lesson.templates]
    lang = course.settings.lang or next(
        (template.lang for template in templates if template.editions), "en"
    )
    for template in templates:
        template.lang = template.lang if template.solved.tag("lang") else lang


def load_assignment(
    course: Course,
    lesson: str,
    notebooks: Notebooks,
    release: Path | None = None,
    renew: bool = False,
) -> Assignment:
    """`release` is the folder with the students' copy, if it is not in its place yet."""
    release = release or course.folder("release", ".", lesson)
    folder = course.folder("source", ".", lesson)
    listed = files_under(folder, [*course.ignore, *NOTEBOOK_COPIES, KIT]) if folder.is_dir() else ()
    files = _followed(dict(listed), course.ignore)
    editable = setting(course.config, ("Autograde",), "exclude_overwriting", {}).get(lesson, [])
    editable = [*editable, *(name for name, path in files.items() if is_answer_file(path))]
    found = Assignment(lesson, folder, [], files, editable)
    scripts = (name for name in files if name.endswith(".py") and (release / name).is_file())
    found.starters = {name: release / name for name in scripts}
    earlier = course.store.first("lessons", "notebooks", lesson=lesson) or {}
    released_seconds = course.store.first("lessons", "cell_seconds", lesson=lesson)
    found.timeout = cell_timeout(course.config) or released_seconds
    found.shared = list(_shared(course))
    kept = {} if renew else course.store.first("lessons", "exercises", lesson=lesson) or {}
    pinned = {name: from_data(data) for name, data in kept.items()}
    for name, generated in notebooks.items():
        stored = generated["cells"]
        template = _template(course, lesson, release / f"{name}.ipynb", stored)
        template.pinned, template.ignored_stderr = pinned, ignored_stderr(course.config)
        tests = (slot for slot in template.graded if slot.role == "test")
        found.warnings += filter(None, (review(course.config, template, s) for s in tests))
        template, unseen = as_handed_out(template, stored)
        found.templates.append(template)
        found.warnings += [*unseen, *worthless(template, earlier.get(name, {}).get("cells", ()))]
    found.exercises = {e.id: kept.get(e.id) or to_data(e) for e in _from_catalog(found.templates)}
    found.warnings += [
        f"{path} is not counted: it was never handed out. Run `reservo release {lesson}`."
        for path in sorted(folder.glob("[!.]*.ipynb"))
        if path.stem not in notebooks
    ]
    return found


def _shared(course: Course) -> Iterator[object]:
    """A readable folder may be large, so its files' sizes and dates stand for their content."""
    yield from sorted((course.settings.variables or {}).items())
    for folder in map(Path, course.settings.readable):
        if folder.is_dir() and not course.root.resolve().is_relative_to(folder.resolve()):
            yield [(n, file_status(path)) for n, path in files_under(folder, ["__pycache__", ".*"])]


def _from_catalog(templates: list[Template]) -> Iterator[Exercise]:
    """The catalog's exercises that the tests may check."""
    for template in templates:
        names = (name for slot in template.graded for name in _ids(slot))
        yield from filter(None, (template.exercise(n) for n in names if n not in template.carried))


def _ids(slot: Slot) -> list[str]:
    """The exercises that a test may check."""
    return list(slot.probes) or re.findall(r"""["']([\w.]+)["']""", slot.cell.source)


def _followed(files: dict[str, Path], ignore: list[str]) -> dict[str, Path]:
    """The instructor's own links, as to a shared data folder, are followed."""
    found = {name: path for name, path in files.items() if path.is_file()}
    for name, path in files.items():
        if path.is_dir():
            found |= {n: p for n, p in files_under(path, ignore, f"{name}/") if p.is_file()}
    return found


def _template(course: Course, lesson: str, released: Path, stored: _Generated) -> Template:
    name = released.stem
    source = _read(course.folder("source", ".", lesson) / f"{name}.ipynb")
    language = source.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise UserError(f"{name}.ipynb is in {language}. Use `nbgrader autograde` for it.")
    margins = course.config.IncludeHeaderFooter
    header, footer = (
        _read(course.root / margins[part]).cells if margins.get(part) else []
        for part in ("header", "footer")
    )
    source.cells = [*header, *source.cells, *footer]
    named = [cell for cell in source.cells if role_of(cell) != "plain"]
    validate(named, name)
    code = "\n".join(cell.source for cell in source.cells)
    sources = {cell.name: _to_use(course, cell, stored.get(cell.name), code) for cell in named}
    release = _read(released) if released.exists() else None
    return build_template(
        course.catalog, lesson, name, source, sources, release, secret=_delimiters(course)
    )


def _read(path: Path) -> Notebook:
    try:
        return read_notebook(path)
    except Unreadable as error:
        raise UserError(f"{path} cannot be read: {error}.") from None
    except FileNotFoundError:
        raise UserError(f"{path} is missing.") from None


def validate(cells: list[Cell], notebook: str) -> None:
    names = [cell.name for cell in cells]
    for cell in cells:
        points = cell.nbgrader.get("points")
        if names.count(cell.name) > 1:
            raise UserError(f"two cells of {notebook}.ipynb have the id {cell.name}.")
        graded = role_of(cell) in ("manual", "test", "task")
        if graded and not (isinstance(points, int | float) and points >= 0):
            raise UserError(f"cell {cell.name} of {notebook}.ipynb has no points.")


def _to_use(course: Course, cell: Cell, stored: list[Any] | None, code: str) -> str:
    """A cell's source as `nbgrader generate_assignment` stores it. `code` is its notebook's."""
    _, was_locked, text = stored or ("", False, None)
    if cell.nbgrader.get("solution"):
        return _stub(course, cell) if text is None or was_locked else text
    expands = autotest(course.config).search(cell.source) or is_authored(cell.source, code)
    return text if expands and text and cell.kind == "code" else cell.source


def _stub(course: Course, cell: Cell) -> str:
    from nbformat import from_dict  # slow imports, so only for an answer added late
    from nbgrader.preprocessors import ClearSolutions

    node = from_dict(
        {"cell_type": cell.kind, "source": cell.source, "metadata": {"nbgrader": cell.nbgrader}}
    )
    ClearSolutions(config=course.config).preprocess_cell(node, {"language": "python"}, 0)
    return str(node.source)


def _delimiters(course: Course) -> list[tuple[str, str]]:
    tests, scheme = course.config.ClearHiddenTests, course.config.ClearMarkScheme
    return [
        (
            tests.get("begin_test_delimeter", "BEGIN HIDDEN TESTS"),
            tests.get("end_test_delimeter", "END HIDDEN TESTS"),
        ),
        (
            scheme.get("begin_mark_scheme_delimeter", "BEGIN MARK SCHEME"),
            scheme.get("end_mark_scheme_delimeter", "END MARK SCHEME"),
        ),
    ]
