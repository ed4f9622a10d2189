"""nbgrader's `generate_assignment`, into a folder of ours, with the gradebook left alone."""

import json
import logging
import os
import shlex
import sys
from copy import deepcopy
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat import from_dict
from nbgrader import preprocessors as stock
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.nbgraderformat import SchemaTooOldError

from .._basics.files import copy_whole, files_under, write_whole
from .._course.assignments import NOTEBOOK_COPIES
from .._course.config import inside
from .._course.folder import Course
from .._course.founding import RECORDER
from .._course.gradebook import Notebooks
from .._course.handout import is_answer_file
from .._course.notebooks import Cell, Unreadable, read_notebook
from .._errors import UserError


class _DropLeftovers(stock.NbGraderPreprocessor):
    """nbgrader leaves in the pictures of a model answer, and the state of a solution's widgets."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        nb.metadata.pop("widgets", None)
        for cell in (cell for cell in nb.cells if "attachments" in cell):
            shown, pictures = unquote(cell.source), cell.attachments.items()
            cell.attachments = {n: p for n, p in pictures if f"attachment:{unquote(n)}" in shown}
        return nb, resources


class _Keep(stock.NbGraderPreprocessor):
    """Stands where nbgrader saves the cells, hidden tests included."""

    generated: Notebooks

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        name = resources["nbgrader"]["notebook"]
        labels = ((cell, cell.metadata.get("nbgrader", {})) for cell in nb.cells)
        cells = {
            label["grade_id"]: [cell.cell_type, not label.get("solution"), cell.source]
            for cell, label in labels
            if label.get("grade_id")
        }
        self.generated[name] = {
            "kernel": json.dumps(nb.metadata.get("kernelspec", {})),
            "cells": cells,
        }
        return nb, resources


class _Causes(logging.Handler):
    """nbgrader logs why it failed, and raises only that it did."""

    cause: BaseException | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.cause = self.cause or sys.exception()


def generate(course: Course, lesson: str, folder: Path) -> Notebooks:
    source = course.folder("source", ".", lesson)
    for path in (paths := sorted(source.glob("[!.]*.ipynb"))):
        _check_markers(course, path)
    config, keep, causes = deepcopy(course.config), _Keep(), _Causes(logging.ERROR)
    keep.generated, log = {}, logging.Logger(__name__)
    log.addHandler(causes)

    class Aside(GenerateAssignment):
        def init_notebooks(self) -> None:
            """nbgrader reads the path as a pattern, so it finds nothing in `Stats [fall]`."""
            self.notebooks: list[str] = []
            place = self._format_source(lesson, ".")
            self.assignments = {place: [os.path.join(place, path.name) for path in paths]}

        def _format_dest(self, *_: object, **__: object) -> str:
            return str(folder)

        def init_assignment(self, *_: object) -> None:
            _copy_files(course, source, folder)

    with inside(course.root):
        root = str(course.root / config.CourseDirectory.get("root", ""))
        place = CourseDirectory(config=config, assignment_id=lesson, root=root, notebook_id="*")
        converter = Aside(coursedir=place, config=config, log=log, no_database=True, force=True)
        steps = [keep if s is stock.SaveCells else s for s in converter.preprocessors]
        steps = [step for step in steps if step != RECORDER]
        steps.insert(steps[0] is stock.IncludeHeaderFooter, RECORDER)
        converter.preprocessors = [*steps, _DropLeftovers]
        try:
            converter.start()
        except NbGraderException as error:
            said = str(causes.cause or error)
            if isinstance(causes.cause, SchemaTooOldError):
                relative = os.path.relpath(source, course.root)
                said += f". In the course's folder, run: nbgrader update {shlex.quote(relative)}"
            raise UserError(said) from error
    return keep.generated


def _copy_files(course: Course, source: Path, folder: Path) -> None:
    """The files that go with the notebooks. A Python file loses its solutions as a cell does."""
    for name, path in files_under(source, [*course.ignore, *NOTEBOOK_COPIES]):
        if path.is_file() and is_answer_file(path):
            code = path.read_bytes().decode(errors="surrogateescape").replace("\r\n", "\n")
            cell = Cell("code", code, nbgrader={"solution": True, "grade": True})
            write_whole(
                folder / name, _cleared(course, cell, name).encode(errors="surrogateescape")
            )
        elif path.is_file():
            copy_whole(path, folder / name)


def _check_markers(course: Course, path: Path) -> None:
    """nbgrader refuses a misplaced `### BEGIN SOLUTION`, and does not say where it is."""
    try:
        cells = read_notebook(path).cells
    except Unreadable as error:
        raise UserError(f"{path} cannot be read: {error}.") from None
    for number, cell in enumerate(cells, 1):
        _cleared(course, cell, f"Cell {cell.name or number} of {path.name}")


def _cleared(course: Course, cell: Cell, place: str) -> str:
    """A cell's source as the students get it."""
    metadata = {"nbgrader": cell.nbgrader} if cell.nbgrader else {}
    node = from_dict({"cell_type": cell.kind, "source": cell.source, "metadata": metadata})
    try:
        for step in (stock.ClearSolutions, stock.ClearHiddenTests, stock.ClearMarkScheme):
            step(config=course.config).preprocess_cell(node, {"language": "python"}, 0)
    except RuntimeError as error:
        raise UserError(f"{place}: {error}") from None
    return node.source
