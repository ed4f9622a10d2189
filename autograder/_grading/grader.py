"""Running the hand-ins whose result is out of date, and saving what comes of them."""

import errno
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from time import monotonic

import click

from .._basics.files import copy_whole, files_under, overlaid, remove, write_whole
from .._checks.language import speaking
from .._course import notes
from .._course.assignments import Assignment
from .._course.folder import Course
from .._course.handins import TIMESTAMP, Handin
from .._course.results import Result
from .._errors import UserError, log_crash
from .._execution import Limits, RunJob, Runner
from .intake.choosing import Selection, select
from .intake.receiving import intact_files
from .intake.submitted import stamp_of, write_stamp
from .record.autograded import autograded_json
from .record.records import add_absent_notebook, add_notebook
from .score.limits import open_runner, run_limits
from .score.secrecy import CleanTexts
from .score.submission import SubmissionRun, run_submission
from .score.trial import Trial, try_solution

SAVE_SECONDS = 0.5  # Results are committed in batches, since each commit waits for the disk.


class NoIsolation(UserError):
    """Students' code would run with the instructor's rights, and nobody has agreed to that."""


@dataclass
class Graded:
    """A hand-in's result, and what goes into autograded/."""

    handin: Handin
    result: Result
    notebooks: dict[str, str] = field(default_factory=dict)  # As JSON, by file name.
    files: dict[str, Path] = field(default_factory=dict)


class Grader:
    def __init__(self, course: Course, lessons: dict[str, Assignment], hidden: bool = True) -> None:
        """Without `hidden`, no hidden test is run, so the results are only fit to `rehearse`."""
        self._hidden = hidden
        self._course, self._lessons, self._settings = course, lessons, course.settings
        self._templates = [t for lesson in lessons.values() for t in lesson.templates]
        self._trials: dict[str, Trial] = {}
        self._clean = {lesson: CleanTexts() for lesson in lessons}
        self._known_as: dict[tuple[str, str], list[str]] = {}
        self.executed = 0  # How many of the learners' notebooks were run.

    def is_current(self, handin: Handin, result: Result | None) -> bool:
        """Whether the result still holds. With no score or a held one, it never does."""
        if not result or not result.notebooks or result.is_held:
            return False
        lesson = self._lessons[handin.lesson]
        limits = astuple(self._limits(lesson)) if result.limits else ()
        has_more_room = any(new > old for new, old in zip(limits, result.limits, strict=False))
        same = (result.handin, result.fingerprint) == (handin.id, lesson.fingerprint_of(handin))
        return same and not has_more_room

    def lacks_copy(self, handin: Handin, result: Result) -> bool:
        """Whether a notebook that Formgrader shows is gone from autograded/."""
        folder = self._course.folder("autograded", handin.student, handin.lesson)
        return not all(
            (folder / f"{name}.ipynb").exists() for name, came in result.notebooks.items() if came
        )

    def grade(
        self, due: Sequence[Handin], lacking: Sequence[Handin], advance: Callable[[], None]
    ) -> None:
        """Those that are `lacking` are run only for autograded/, and keep their results."""
        if not (due or lacking):
            return
        with self._running([*due, *lacking]) as grade_all:
            self._save(grade_all(due), advance)
            self._save(grade_all(self._proved_fair()), lambda: None)
            for graded in grade_all(lacking):
                self._write_autograded(graded)
                with self._course.transaction():
                    self._course.results.forget_feedback(
                        graded.handin.student, graded.handin.lesson
                    )
                advance()

    def rehearse(self, handins: Sequence[Handin]) -> Iterator[Graded]:
        """What grading would give now. Nothing is saved."""
        if handins:
            with self._running(handins) as grade_all:
                yield from grade_all(handins)

    @contextmanager
    def _running(
        self, handins: Sequence[Handin]
    ) -> Iterator[Callable[[Iterable[Handin]], Iterator[Graded]]]:
        """A function that grades hand-ins, once each lesson's solution has been tried."""
        course, names = self._course, sorted({handin.lesson for handin in handins} - {""})
        used = [self._lessons[name] for name in names]
        for handin in handins:
            intact_files(course, handin)
        self._known_as = course.people().known_as(names)
        with (
            TemporaryDirectory(prefix="reservo-written-") as scratch,
            open_runner(
                self._settings, course.catalog, [*course.secrets, Path(scratch)], used
            ) as runner,
        ):
            if used and runner.unprotected:
                _agree_to_no_isolation(course, runner.unprotected)

            def try_out(lesson: Assignment, run: RunJob) -> tuple[str, Trial]:
                limits = self._limits(lesson)
                return lesson.id, try_solution(lesson, run, limits, Path(scratch), runner.mode)

            self._trials = dict(runner.map(try_out, used))
            course.warnings += [said for name in names for said in self._trials[name].warnings]
            yield lambda some: self._grade_all(some, runner, scratch)

    def _grade_all(
        self, handins: Iterable[Handin], runner: Runner, scratch: str
    ) -> Iterator[Graded]:
        def work(handin: Handin, run: RunJob) -> tuple[Graded, Path]:
            folder = Path(mkdtemp(dir=scratch))
            try:
                return self._grade(handin, run, folder), folder
            except Exception as error:  # One submission never stops the class.
                if getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT):
                    raise
                self._course.warnings.append(
                    f"The grader failed on {handin.student} {handin.lesson}. "
                    f"Its traceback is in {log_crash()}."
                )
                result = self._no_score(handin)
                result.notes.append(
                    notes.GRADER_FAILED.about(f"{type(error).__name__}: {error}"[:300])
                )
                return Graded(handin, result), folder

        for graded, folder in runner.map(work, handins):
            yield graded
            remove(folder)

    def _grade(self, handin: Handin, run: RunJob, scratch: Path) -> Graded:
        """Nothing is written here but files in `scratch`."""
        lesson, files = self._lessons.get(handin.lesson), self._course.handins.paths(handin)
        selection = select(files, lesson, self._templates, self._settings.file_bytes)
        graded = Graded(handin, result := self._no_score(handin))
        result.notes += selection.notes
        if not (lesson and selection.notebooks):
            result.status, result.notes = selection.failure, result.notes or [notes.NO_FILES]
            return graded
        result.lang = next(iter(selection.notebooks.values())).repaired.lang
        runnables, limits, clean = (
            selection.runnables(
                lesson, self._known_as.get((handin.student, lesson.id), [handin.student])
            ),
            self._limits(lesson),
            self._clean[lesson.id],
        )
        with speaking(result.lang):
            full = shown = run_submission(runnables, run, limits, scratch, self._hidden)
            if self._hidden and not clean.cover(full):
                clean.learn(shown := run_submission(runnables, run, limits, scratch, hidden=False))
            self._add_notebooks(result, lesson, selection, full, shown)
            graded.notebooks = {
                f"{s.repaired.template.name}.ipynb": autograded_json(s) for s in full.scored
            }
        for beside in [*(runnable.files for runnable in runnables), shown.written]:
            graded.files = overlaid(graded.files, beside)
        return graded

    def _add_notebooks(
        self,
        result: Result,
        lesson: Assignment,
        selection: Selection,
        full: SubmissionRun,
        shown: SubmissionRun,
    ) -> None:
        runs = {
            a.repaired.template.name: (a, b) for a, b in zip(full.scored, shown.scored, strict=True)
        }
        for template in lesson.templates:
            if template.name not in runs:
                add_absent_notebook(result, template)
                result.notes.append(notes.ABSENT.about(f"{template.name}.ipynb"))
                continue
            scored, told = runs[template.name]
            add_notebook(
                result, scored, told, selection.notebooks[template].stem, self._trials[lesson.id]
            )
            result.notes += [
                n.within(template.name) if lesson.templates[1:] else n for n in scored.notes
            ]
        if any(ran.failure for scored in full.scored for ran in scored.ran.values()):
            result.limits = list(astuple(self._limits(lesson)))
        result.status = "repaired" if any(note.repair for note in result.notes) else "graded"

    def _no_score(self, handin: Handin) -> Result:
        lesson = self._lessons.get(handin.lesson)
        fingerprint = lesson.fingerprint_of(handin) if lesson else ""
        lang = lesson.templates[0].lang if lesson else "en"
        return Result(handin.id, fingerprint, "unreadable", lang, list(handin.notes))

    def _limits(self, lesson: Assignment) -> Limits:
        return run_limits(self._settings, lesson.templates, lesson.timeout)

    def _save(self, all_graded: Iterator[Graded], advance: Callable[[], None]) -> None:
        """A result is committed after its files, so a killed run leaves none without them."""
        batch, saved = [], monotonic()
        for graded in all_graded:
            self._write_autograded(graded)
            batch.append((graded.handin, graded.result))
            advance()
            if monotonic() - saved > SAVE_SECONDS:
                self._commit(batch)
                batch, saved = [], monotonic()
        self._commit(batch)

    def _commit(self, batch: list[tuple[Handin, Result]]) -> None:
        course = self._course
        with course.transaction():
            for handin, result in batch:
                old = course.results.with_feedback(handin.student, handin.lesson)
                same_work = old.cells if old and old.handin == result.handin else []
                course.marks.follow_answers(handin.student, handin.lesson, same_work, result.cells)
                course.results.save(handin.student, handin.lesson, result)

    def _write_autograded(self, graded: Graded) -> None:
        """Formgrader shows these notebooks, and it and the feedback find their pictures here."""
        if not graded.notebooks:
            return
        self.executed += len(graded.notebooks)
        folder = self._course.folder("autograded", graded.handin.student, graded.handin.lesson)
        files = {name: path for name, path in graded.files.items() if _is_data(name)}
        for name, path in list(files_under(folder, [])) if folder.is_dir() else ():
            if name not in {*files, *graded.notebooks, TIMESTAMP}:
                remove(path)
        for name, path in files.items():
            if (folder / name).is_dir():
                remove(folder / name)
            copy_whole(path, folder / name)
        write_stamp(folder, stamp_of(self._course, graded.handin))
        for name, content in graded.notebooks.items():
            write_whole(folder / name, content)

    def _proved_fair(self) -> list[Handin]:
        """Work held for a test that the solution fails, once somebody has passed that test."""
        again = []
        for lesson, trial in self._trials.items():
            if doubted := {key for key, hold in trial.faults.items() if not hold.firm}:
                results, handins = (
                    self._course.results.of_lesson(lesson),
                    self._course.handins.counting(lesson),
                )
                passed = doubted & {
                    c.key for r in results.values() for c in r.cells if c.points and not c.held
                }
                trial.faults = {
                    key: hold for key, hold in trial.faults.items() if key not in passed
                }
                again += [
                    handins[s]
                    for s, r in results.items()
                    if any(c.held and c.key in passed for c in r.cells)
                ]
        return again


def _is_data(name: str) -> bool:
    parts = name.lower().split("/")
    return parts[0] != TIMESTAMP and not any(p[0] == "." or p.endswith(".ipynb") for p in parts)


def _agree_to_no_isolation(course: Course, risk: str) -> None:
    """Naming the kernel mode is agreeing to it. Otherwise ask at a terminal, and stop elsewhere."""
    if risk in course.warnings:
        return
    if course.settings.mode == "auto":
        ways = (
            "Grade in the container or in WSL (see docs/isolation.md), or accept the risk with "
            '`--mode kernel` or c.Reservo.mode = "kernel".'
        )
        at_terminal = sys.stdin and sys.stdin.isatty()
        if not (
            at_terminal and click.confirm(f"{risk}\n{ways}\nRun it now all the same?", err=True)
        ):
            raise NoIsolation(f"No student's code was run. {risk} {ways}")
    course.warnings.append(risk)
