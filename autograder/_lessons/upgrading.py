"""Taking up the installed version in a course that an earlier one made or graded."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from .._authoring.releasing import release
from .._basics.files import copy_whole, remove, write_whole
from .._course.assignments import load_assignments
from .._course.folder import Course
from .._errors import UserError
from .._grading.preview import Change, score_changes
from .._grading.run import grade_course, open_run
from .._reports.publishing import publish
from .lessons import assignment_id, lessons_and_labs
from .masters import solved_notebook
from .merging import cell_digest, merged, stamped


@dataclass
class NewText:
    """A lesson's source with the installed text."""

    lesson: str
    path: Path
    notebook: Any
    edited: list[str]  # the instructor's cells that stay as they are


@dataclass
class Upgrade:
    lessons: list[str]  # their checks are renewed
    graded: list[str]  # those with work, whose text stays
    changes: list[Change] = field(default_factory=list)
    texts: list[NewText] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)  # a stopped upgrade has not released them


def plan_upgrade(course: Course, only: str = "") -> Upgrade:
    """No grade or notebook is changed."""
    names = [name for name in open_run(course).assignments if only in ("", name)]
    lessons, _ = load_assignments(course, renew=names)
    names = [name for name in names if name in lessons]
    plan = Upgrade(names, [name for name in course.handins.lessons() if name in names])
    plan.changes = score_changes(course, lessons, plan.graded)
    plan.texts = [t for name in names if name not in plan.graded for t in _newer(course, name)]
    plan.unfinished = list(filter(course.is_under_way, names))
    return plan


def apply_upgrade(course: Course, plan: Upgrade) -> list[str]:
    """Returns warnings. The record says which lessons are under way, so a killed run resumes."""
    warnings = []
    for lesson in sorted({*plan.unfinished, *(text.lesson for text in plan.texts)}):
        backup = course.private / "replaced" / "source" / lesson
        if lesson not in plan.unfinished:
            remove(backup)
            for text in (text for text in plan.texts if text.lesson == lesson):
                copy_whole(text.path, backup / text.path.name)
            course.set_under_way(lesson, True)
        for text in (text for text in plan.texts if text.lesson == lesson):
            write_whole(text.path, nbformat.writes(text.notebook))
        try:
            release(course, lesson, renew=True)
        except UserError as error:
            for path in backup.glob("*.ipynb"):
                copy_whole(path, course.folder("source", ".", lesson) / path.name)
            warnings.append(f"{lesson} keeps its text, since with your edits: {error}")
        course.set_under_way(lesson, False)
    lessons, _ = load_assignments(course, renew=plan.lessons)
    with course.transaction():
        for name in plan.lessons:
            lessons[name].pin_exercises(course)
    for name in plan.graded:
        publish(course, grade_course(course, lesson=name, force=True))
    return warnings


def _newer(course: Course, lesson: str) -> Iterator[NewText]:
    ours = {assignment_id(name): name for name in lessons_and_labs()}
    for path in sorted(course.folder("source", ".", lesson).glob("[!.]*.ipynb")):
        theirs = nbformat.read(path, 4)
        about = theirs.metadata.get("reservo", {})
        if about.get("lesson") in ours:
            new = stamped(solved_notebook(ours[about["lesson"]], about["lang"]))
            cells, edited = merged(theirs, new)
            if list(map(cell_digest, cells)) != list(map(cell_digest, theirs.cells)):
                theirs.cells, theirs.metadata.reservo = cells, new.metadata.reservo
                yield NewText(lesson, path, theirs, edited)
