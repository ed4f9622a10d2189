"""Filling in the instructor's own grade sheet."""

import html
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from .._basics.accounts import Account
from .._basics.files import replacing, write_whole
from .._checks.language import gettext, speaking
from .._course import notes
from .._course.folder import Course
from .._course.matching import Student, match
from .._errors import UserError
from .._grading.run import open_run
from .._lms.columns import Column, Place
from .._lms.platform import Platform
from .._lms.service import with_comment
from .._lms.sheets import read_sheet
from .._lms.tables import Table
from .._results.grades import Grade, current_grades
from .feedback import write_feedback
from .grades import EXCEL_COPY, GRADES, TERM

_WRONG_SHEET = "Is it this assignment's sheet?"

NO_WORK = "Left as they were, since no work of theirs was graded"
WAITING = "Left as they were: run `reservo grade` on their latest work and tests, then try again"
HELD = "Left as they were: a test could not be judged, and the class report says why"
PENDING = "Left as they were: marks are pending. Give them, or send the rest with --provisional"
UNDATED = (
    "Left as they were: their lateness is unknown. Give `reservo grade` the worksheet as --roster, "
    "or `reservo accept` a --time"
)
EXCUSED = "Left as they were, since you excused them: do so in the LMS too"
NO_ROW = "Graded, but not on the LMS's list"
PROVISIONAL = "Given a provisional grade, in which what is pending counts as 0"
CHANGED = (
    "Left as they were: somebody gave another grade in the LMS. To replace it, add --overwrite"
)
REPLACED = "The sheet had another grade, now replaced"
BY_NBGRADER = "Filled with nbgrader's marks, and no feedback page: `reservo grade` has not run them"


@dataclass
class Export:
    """What an export or a push did."""

    column: str = ""
    rows: int = 0
    filled: int = 0
    feedback_zip: Path | None = None
    advice: str = ""
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # who, by what

    def note(self, heading: str, one: Account | Student, detail: str = "") -> None:
        if heading:
            self.notes[heading].append(f"{who(one)} {detail}".strip())


def export(
    course: Course,
    lesson: str | None,
    source: Path,
    output: Path,
    column: str | None,
    provisional: bool,
    overwrite: bool,
) -> list[Export]:
    """With no lesson, fill every graded one that has a column. The course must be locked."""
    _check_output(output, source, course.root)
    platform, table = read_sheet(source)
    assignments, done = open_run(course).assignments, list[Export]()
    grades = current_grades(course, assignments, lesson)
    for name in [lesson] if lesson else _lessons_in(grades, platform, table, done):
        theirs = [grade for grade in grades if grade.lesson == name and not grade.is_missing]
        write_feedback(course, assignments, theirs)
        done.append((filler := _Filler(course, platform, table, provisional, overwrite)).done)
        with course.transaction():
            pages = filler.fill(name, column, {grade.student_id: grade for grade in theirs})
    archive = output.with_name(f"{output.stem}-feedback.zip")
    if pages:
        _write_zip(archive, pages)
        done[-1].feedback_zip = archive
    elif platform.takes_feedback:  # An earlier export's pages would not go with this sheet.
        archive.unlink(missing_ok=True)
    write_whole(output, table.to_bytes())
    return done


def why_withheld(grade: Grade | None, closed: str, is_excused: bool, provisional: bool) -> str:
    """The heading under which a grade that must not go to the LMS is listed, or else no text."""
    if closed or not grade:
        return f"Left as they were ({closed})" if closed else NO_WORK
    codes = {note.code for note in grade.remarks}
    if is_excused or notes.NOT_GRADED_YET.code in codes:
        return EXCUSED if is_excused else WAITING
    if grade.score is None:
        return f"Left as they were ({grade.status})"
    if provisional or not grade.open_matters:
        return ""
    if any(cell.held for cell in grade.exercises):
        return HELD
    return UNDATED if notes.UNDATED.code in codes else PENDING


def exported(course: Course, lesson: str, student: str) -> list[str]:
    """Every grade that an export has written for them. Any of those may have been uploaded."""
    return course.store.first("pushes", "grades", address=lesson, user=student) or []


def _lessons_in(
    grades: list[Grade], platform: Platform, table: Table, done: list[Export]
) -> list[str]:
    """A lesson that has no column of its own is noted in `done`."""
    graded = sorted({grade.lesson for grade in grades if grade.score is not None})
    columns = defaultdict(list)
    for lesson in graded:
        try:
            columns[platform.column(table, lesson, None).at].append(lesson)
        except UserError as error:
            done.append(Export(advice=f"{lesson} was left out. {error}"))
    if not columns or any(lessons[1:] for lessons in columns.values()):
        raise UserError(
            f"Which lesson is {table.path} for? Name it with --lesson. Without it, the columns' "
            f"titles must name the graded lessons: {', '.join(graded) or 'there is none yet'}."
        )
    return [lesson for [lesson] in columns.values()]


class _Filler:
    def __init__(
        self, course: Course, platform: Platform, table: Table, provisional: bool, overwrite: bool
    ) -> None:
        self._course, self._platform, self.table = course, platform, table
        self._provisional, self._excused = provisional, course.people().excused
        self._overwrite, self.done = overwrite, Export(advice=platform.upload_advice)

    def fill(self, lesson: str, wanted: str | None, grades: dict[str, Grade]) -> dict[str, Path]:
        """Fill in one lesson's column. Returns its feedback pages, by their names in the zip."""
        column = self._platform.column(self.table, lesson, wanted)
        self.done.column, self.done.rows = self.table.header[column.at], len(column.places)
        pages: dict[str, Path] = {}
        register = self._course.register
        people = [register.as_known(place.person, lesson) for place in column.places]
        excused = match(
            [replace(person, group="") for person in people],
            [register.students[id_] for id_, name in self._excused if name == lesson],
        )
        pairs = self._pair(lesson, people, grades)
        for place, student, excuse in zip(column.places, pairs, excused, strict=True):
            grade = grades[register.team_of(student.id, lesson)] if student else None
            is_excused = bool(excuse or (student and (student.id, lesson) in self._excused))
            heading = why_withheld(grade, place.closed, is_excused, self._provisional)
            if heading or not (student and grade):
                self.done.note(heading, place.person)
                continue
            if not self._grade(column, place, grade, student):
                continue
            self._comment(column, place, describe(grade))
            self.done.note(PROVISIONAL * bool(grade.open_matters), place.person)
            self.done.note(BY_NBGRADER * (not grade.result), place.person)
            ticket = student.lms == self._platform.id and student.handed_in.get(lesson)
            if ticket and self._platform.takes_feedback:
                pages |= {ticket + Path(p).name: self._course.root / p for p in grade.feedback}
        return pages

    def _pair(
        self, lesson: str, people: list[Account], grades: dict[str, Grade]
    ) -> list[Student | None]:
        """Each row's student."""
        if all(grade.score is None for grade in grades.values()):
            raise UserError(f"Nothing has been graded for {lesson}. Run `reservo grade` first.")
        register = self._course.register
        students = [
            s for s in register.students.values() if register.team_of(s.id, lesson) in grades
        ]
        pairs = match(people, students)
        paired = {register.team_of(student.id, lesson) for student in pairs if student}
        left = [
            student for student in students if student.id in grades and student.id not in paired
        ]
        advice = self._platform.anonymous_advice * any(s.is_anonymous for s in left)
        if not paired:
            raise UserError(
                f"Nobody in {self.table.path} matches anyone graded for {lesson}, such as "
                f"{who(left[0])}. {advice or _WRONG_SHEET} Nothing was written."
            )
        for student in (student for student in left if grades[student.id].score is not None):
            self.done.note(NO_ROW, student)
        self.done.advice = advice or self.done.advice
        return pairs

    def _grade(self, column: Column, place: Place, given: Grade, student: Student) -> bool:
        """Fill in the grade, unless the cell holds one that did not come from us."""
        grade, warning = self._platform.fit(rescaled(given, place.maximum), place.maximum)
        store, old = self._course.store, "" if place.is_blank else place.row[column.at]
        ours = sorted({*exported(self._course, given.lesson, given.student_id), str(grade)})
        address = store.first("pulls", "address", lesson=given.lesson)
        pushed = store.first("pushes", "grades", address=address, user=student.lms_id) or []
        if old and _digits(old) != _digits(str(grade)):
            may_replace = self._overwrite or _digits(old) in map(_digits, ours + pushed)
            self.done.note(REPLACED if may_replace else CHANGED, place.person, f"had {old}")
            if not may_replace:
                return False
        store.put("pushes", {"address": given.lesson, "user": given.student_id}, grades=ours)
        self.done.note(warning, place.person)
        self.table.fill(place.row, column.at, str(grade).replace(".", column.decimal_mark))
        self.done.filled += 1
        return True

    def _comment(self, column: Column, place: Place, comment: str) -> None:
        if column.comment_at is not None:
            text = with_comment(place.row[column.comment_at], comment)
            self.table.fill(place.row, column.comment_at, text)


def rescaled(grade: Grade, maximum: Decimal) -> Decimal:
    if not grade.max_score:
        raise UserError("This lesson is worth no points, so there is no grade to rescale.")
    exact = Decimal(f"{max(grade.score or 0, 0) / grade.max_score * float(maximum):.9f}")
    return exact.quantize(Decimal("0.01"), ROUND_HALF_UP)


def _check_output(output: Path, source: Path, course: Path) -> None:
    """Only a sheet, such as an earlier export, may be overwritten."""
    if output.suffix.lower() == ".xlsx":
        raise UserError("The filled sheet is CSV, which the LMS takes. End --output in .csv.")
    kept = (
        path
        for path in (source, course / GRADES, course / EXCEL_COPY, course / TERM)
        if path.exists()
    )
    is_sheet = output.suffix.lower() in (".csv", ".tsv", ".txt", source.suffix.lower())
    if output.is_file() and (not is_sheet or any(map(output.samefile, kept))):
        raise UserError(f"--output would overwrite {output}. Give it another name.")


def _digits(number: str) -> str:
    return re.sub(r"\.?0*$", "", number.replace(",", ".")) if set(number) & set(".,") else number


def describe(grade: Grade) -> str:
    """The comment that goes with a grade, in the student's language."""
    numbers = grade.score, grade.max_score, grade.pending, grade.late_penalty
    score, top, pending, penalty = (f"{round(number or 0, 2):g}" for number in numbers)
    with speaking(grade.lang):
        said = [gettext("{score} of {top} points").format(score=score, top=top)]
        if grade.late_penalty:
            said.append(gettext("{penalty} off for lateness").format(penalty=penalty))
        if grade.pending:
            said.append(gettext("{pending} still to be marked").format(pending=pending))
        if grade.open_matters:
            said.append(gettext("provisional"))
    return f"Reservo ({html.escape(grade.lesson)}): {'; '.join(said)}."


def _write_zip(path: Path, pages: dict[str, Path]) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, page in pages.items():
            archive.write(page, name)


def who(one: Account | Student) -> str:
    id_ = one.id if isinstance(one, Account) else one.lms_id
    return f"{one.name} ({id_})" if one.name else id_
