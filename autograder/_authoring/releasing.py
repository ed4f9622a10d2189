"""`reservo release`: make the students' copy aside, prove it, and only then put it in place."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from .._basics.files import copy_whole, files_under, remove
from .._course.assignments import KIT, Assignment, load_assignment, settle_languages
from .._course.config import cell_timeout
from .._course.folder import Course
from .._course.founding import CONFIG_FILE, add_recorder
from .._course.gradebook import Notebooks
from .._course.notebooks import read_notebook
from .._errors import UserError
from .._grading.grader import NoIsolation
from .._grading.preview import Change, score_changes
from .._grading.run import open_run
from .._grading.score.limits import NBGRADER_SECONDS, open_runner, run_limits
from .generating import generate
from .leaks import find_leaks
from .objections import Allowances, Objection
from .proving import Proof, Prover
from .recording import PATIENCE

MARGIN = 10  # a right answer may be this many times slower than the solution


@dataclass
class Released:
    lesson: Assignment
    folder: Path
    seconds: float  # for a cell
    slowest: float  # of the solution's
    warnings: list[str] = field(default_factory=list)
    accepted: list[Objection] = field(default_factory=list)
    changes: list[Change] | None = None  # unless there is no work, or it could not be tried


def release(
    course: Course,
    name: str,
    dry_run: bool = False,
    allow: Collection[str] = (),
    renew: bool = False,
) -> Released:
    """The course must be locked. On a UserError, nothing has changed.

    With `renew`, the lesson takes the installed exercises in place of its pinned ones.
    """
    lessons = open_run(course).assignments
    if (has_work := name in course.handins.lessons()) and name in lessons:
        with course.transaction():  # release/ still has what they were given.
            lessons[name].begin_grading(course)
    with TemporaryDirectory(prefix="reservo-release-") as scratch:
        draft = Path(scratch, "draft")
        generated = generate(course, name, draft)
        lesson = lessons[name] = load_assignment(course, name, generated, draft, renew)
        settle_languages(course, lessons)
        allowances = Allowances(allow, course.store.first("lessons", "allowed", lesson=name) or ())
        proof = _prove(course, lesson, draft, allowances)
        seconds = _set_limit(course, lesson, proof)
        limit = run_limits(course.settings, lesson.templates, lesson.timeout).cell_seconds
        done = Released(lesson, course.folder("release", ".", name), limit, proof.slowest)
        done.accepted = allowances.accepted
        done.warnings = [*lesson.warnings, *proof.warnings]
        try:
            done.changes = score_changes(course, lessons, [name]) if has_work else None
        except NoIsolation as error:
            done.warnings.append(f"It is not known which scores would change. {error}")
        if not dry_run:
            _install(course, done, generated, draft, seconds)
    return done


def _prove(course: Course, lesson: Assignment, draft: Path, allowances: Allowances) -> Proof:
    blank = {t.name: read_notebook(draft / f"{t.name}.ipynb") for t in lesson.templates}
    limits = run_limits(course.settings, lesson.templates, cell_timeout(course.config) or PATIENCE)
    with (
        TemporaryDirectory(prefix="reservo-written-") as scratch,
        open_runner(
            replace(course.settings, jobs=1), course.catalog, [*course.secrets, draft], [lesson]
        ) as runner,
    ):
        proof = Prover(lesson, runner, limits, Path(scratch)).prove(blank, allowances)
    if standing := allowances.standing([*find_leaks(lesson, blank, draft), *proof.problems]):
        raise UserError(allowances.refusal(standing))
    if not lesson.max_score:
        proof.warnings.append("No cell has points, so there is nothing to grade.")
    return proof


def _set_limit(course: Course, lesson: Assignment, proof: Proof) -> float | None:
    """More time than usual, if the solution is slow and the instructor has set none."""
    usual = run_limits(course.settings, lesson.templates, cell_timeout(course.config)).cell_seconds
    needed, lesson.timeout = math.ceil(MARGIN * proof.slowest), cell_timeout(course.config)
    if needed <= usual:
        return None
    if course.settings.cell_seconds or lesson.timeout:
        proof.warnings.append(
            f"The solution's slowest cell takes {proof.slowest:.1f} s, and your limit is "
            f"{usual:g} s. A slower right answer may be stopped."
        )
        return None
    if needed > NBGRADER_SECONDS:
        proof.warnings.append(f"For `nbgrader autograde`, set c.Execute.timeout = {needed}.")
    lesson.timeout = needed
    return needed


def _install(
    course: Course, done: Released, generated: Notebooks, draft: Path, seconds: float | None
) -> None:
    """Each file is replaced whole, so a killed run never leaves release/ without a notebook."""
    files, allowed = dict(files_under(draft, [])), [each.key for each in done.accepted]
    with course.transaction():
        done.lesson.enter(course, generated, cell_seconds=seconds, allowed=allowed)
        for old, path in list(files_under(done.folder, [KIT])) if done.folder.is_dir() else ():
            if old not in files:
                remove(path)
        for new, path in files.items():
            copy_whole(path, done.folder / new)
    if any(template.carried for template in done.lesson.templates) and add_recorder(course.root):
        done.warnings.append(f"{CONFIG_FILE} got a line, so that nbgrader can generate this too.")
