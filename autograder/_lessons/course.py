"""Making an ordinary nbgrader course from the masters."""

from contextlib import suppress
from pathlib import Path

import nbformat

from .._authoring.generating import generate
from .._basics.files import write_whole
from .._course.assignments import load_assignment
from .._course.folder import Course
from .._course.founding import found_course
from .._course.notebooks import Unreadable, read_notebook
from .._errors import UserError
from .._grading.migration import open_record
from .catalog import Lessons
from .lessons import assignment_id, lesson_numbers
from .masters import notebook_name, solved_notebook
from .merging import stamped

COURSE_PARTS = ("nbgrader_config.py", "gradebook.db", "source", "release")


def create_course(folder: Path, lang: str) -> None:
    """A run that was stopped leaves a marker, by which the next one knows to finish it."""
    found = [part for part in COURSE_PARTS if (folder / part).exists()]
    if found and not (folder / ".unfinished").exists():
        raise UserError(
            f"{folder} already holds a course ({', '.join(found)}). Nothing was changed."
        )
    write_whole(folder / ".unfinished", "")
    found_course(folder, "reservo", lang)
    open_record(course := Course(folder, Lessons(), create=True))
    for lesson in lesson_numbers():
        add_lesson(course, lesson, lang)
    (folder / ".unfinished").unlink()


def add_lesson(course: Course, lesson: str, lang: str) -> bool:
    """Add a lesson or a lab, unless the course has an assignment of that name."""
    name = assignment_id(lesson)
    source, release = (course.folder(step, ".", name) for step in ("source", "release"))
    is_there = name in course.gradebook.lessons() or source.exists() or release.exists()
    if is_there and not course.is_under_way(name):
        return False
    course.set_under_way(name, True)
    notebook = stamped(solved_notebook(lesson, lang))
    write_whole(source / notebook_name(lesson, lang), nbformat.writes(notebook) + "\n")
    generated = generate(course, name, release)
    with course.transaction():
        load_assignment(course, name, generated, renew=True).enter(course, generated)
        course.set_under_way(name, False)
    return True


def language_of(course: Course) -> str | None:
    """That of the course's settings or, failing that, of its assignments."""
    for path in () if course.settings.lang else sorted(course.top("source").glob("*/*.ipynb")):
        with suppress(Unreadable):
            if lang := read_notebook(path).tag("lang"):
                return lang
    return course.settings.lang or None
