"""Making an ordinary nbgrader course from the masters."""

import logging
from contextlib import chdir, suppress
from pathlib import Path

import nbformat
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import PyFileConfigLoader

from .._authoring.generating import ExactPaths
from .._basics.files import remove
from .._course.assignments import load_assignments
from .._course.folder import Course
from .._course.founding import write_config
from .._course.notebooks import Unreadable, read_notebook
from .._errors import UserError
from .._grading.migration import open_record
from .catalog import Lessons
from .lessons import assignment_id, lesson_numbers
from .masters import notebook_name, solved_notebook
from .merging import stamped

COURSE_PARTS = ("nbgrader_config.py", "gradebook.db", "source", "release")


def create_course(folder: Path, lang: str) -> None:
    """Make the course aside and then move it in, so that a failure leaves no half course."""
    draft, ready = folder / ".course.part", folder / ".course.ready"
    if not ready.exists():  # If it does, an earlier run was stopped while it moved the parts in.
        if found := [part for part in COURSE_PARTS if (folder / part).exists()]:
            raise UserError(
                f"{folder} already holds a course ({', '.join(found)}). Nothing was changed."
            )
        remove(draft)
        draft.mkdir(parents=True)
        write_config(draft, "reservo", lang)
        for lesson in lesson_numbers():
            _add_lesson(draft.resolve(), lesson, lang)
        draft.rename(ready)
    for part in (part for part in COURSE_PARTS if (ready / part).exists()):
        (ready / part).rename(folder / part)
    open_record(course := Course(folder, Lessons()))
    load_assignments(course)  # This pins today's exercises.
    remove(ready)


def add_lab(course: Course, lab: str, lang: str) -> bool:
    """Add a lab to a course, unless it has an assignment of that name, which is left as it is."""
    source, release = (course.folder(step, ".", lab) for step in ("source", "release"))
    is_begun = course.is_under_way(lab)
    if not is_begun and (lab in course.gradebook.lessons() or source.exists() or release.exists()):
        return False
    course.set_under_way(lab, True)
    remove(release)
    _add_lesson(course.root, lab, lang)
    load_assignments(course)
    course.set_under_way(lab, False)
    return True


def language_of(course: Course) -> str | None:
    """The language of the assignments that a course holds, if they name one."""
    for path in sorted(course.top("source").glob("*/*.ipynb")):
        with suppress(Unreadable):
            if lang := read_notebook(path).tag("lang"):
                return lang
    return None


def _add_lesson(root: Path, lesson: str, lang: str) -> None:
    config = PyFileConfigLoader("nbgrader_config.py", str(root)).load_config()
    config.CourseDirectory.setdefault("root", str(root))
    with chdir(root):  # where nbgrader runs, and so what a relative path in its settings means
        coursedir = CourseDirectory(config=config, assignment_id=assignment_id(lesson))
        source = Path(coursedir.format_path(coursedir.source_directory, ".", assignment_id(lesson)))
        source.mkdir(parents=True, exist_ok=True)
        nbformat.write(stamped(solved_notebook(lesson, lang)), source / notebook_name(lesson, lang))
        log = logging.getLogger(__name__)
        ExactPaths(coursedir=coursedir, config=config, log=log).start()
