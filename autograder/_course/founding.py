"""A new course's nbgrader_config.py and gradebook."""

from pathlib import Path

from .._basics.files import write_whole
from .._checks.language import gettext, speaking
from .gradebook import create_gradebook

CONFIG_FILE = "nbgrader_config.py"
RECORDER = "autograder.preprocessors.RecordExercises"

_RECORDING = f"""
# Lets `nbgrader generate_assignment` turn `exercise(...)` cells into checks.
c.GenerateAssignment.preprocessors.insert(1, "{RECORDER}")
"""
_CONFIG = """\
# An ordinary nbgrader course: run nbgrader and JupyterLab from this folder.
c = get_config()  # noqa: F821

c.CourseDirectory.course_id = {name!a}

# What stands in for a solution in the students' notebooks.
c.ClearSolutions.code_stub = {{"python": {code_stub!a}}}
c.ClearSolutions.text_stub = {text_stub!a}

# Put back a check that a student deleted.
c.OverwriteCells.add_missing_cells = True

# The course's time zone, for deadlines and for the times in an LMS's files. UTC unless set.
# c.NbGraderAPI.timezone = "America/Mexico_City"

# Late work is only noted, unless you set a penalty. See docs/term.md for the other settings.
# c.Reservo.late_percent_per_day = 10
"""


def stubs(lang: str) -> tuple[str, str]:
    """What stands in place of a solution: in a code cell, and in a written answer."""
    with speaking(lang):
        code = gettext("# YOUR CODE HERE") + "\nraise NotImplementedError()"
        return code, gettext("YOUR ANSWER HERE")


def found_course(folder: Path, name: str, lang: str) -> None:
    """With a gradebook of its own, the folder is not taken for the user's default course."""
    code_stub, text_stub = stubs(lang)
    text = _CONFIG.format(name=name, code_stub=code_stub, text_stub=text_stub)
    if not (folder / CONFIG_FILE).exists():
        write_whole(folder / CONFIG_FILE, text + _RECORDING)
    if not (folder / "gradebook.db").exists():
        create_gradebook(folder / "gradebook.db", name)


def has_recorder(folder: Path) -> bool:
    path = folder / CONFIG_FILE
    return path.exists() and RECORDER.encode() in path.read_bytes()


def add_recorder(folder: Path) -> bool:
    """Add our line to a course's own settings. False if they have it."""
    if has_recorder(folder):
        return False
    with (folder / CONFIG_FILE).open("a", encoding="utf-8") as file:
        file.write(_RECORDING)
    return True
