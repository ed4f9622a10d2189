"""Each person's total, out of 100."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .._course import notes
from .._course.folder import Course
from .._course.people import Person
from .._errors import UserError
from .grades import Grade

BEHIND = 60  # a total below this
SLIPPING = 0.25  # a last lesson this far below their earlier ones, as a share of its points


@dataclass
class TermEntry:
    """One person's lesson."""

    lesson: str
    grade: Grade | None
    excused: bool = False
    dropped: bool = False  # as one of their lowest

    @property
    def is_missing(self) -> bool:
        return not self.grade or self.grade.is_missing

    @property
    def points(self) -> float | None:
        """None if it is excused or could not be graded."""
        if self.excused:
            return None
        return self.grade.score if self.grade and not self.is_missing else 0

    @property
    def share(self) -> float:
        most = self.grade and self.grade.max_score
        return (self.points or 0) / most if most else 0

    @property
    def open_matter(self) -> str:
        """Why its points are not final."""
        if self.excused or self.is_missing or not (grade := self.grade):
            return ""
        if grade.score is None and not grade.open_matters:
            wrong = any(note.mentions(notes.OTHER_LESSON) for note in grade.remarks)
            return f"{'wrong notebook' if wrong else grade.status}, counted as 0"
        return ", ".join([*grade.open_matters, *["counted as 0"] * bool(grade.pending)])


@dataclass
class Total:
    person: Person
    entries: list[TermEntry]
    total: float | None = None  # None if they are excused from everything
    flags: list[str] = field(default_factory=list)  # why it is not final

    @property
    def remarks(self) -> Iterator[str]:
        for entry in self.entries:
            what = "excused" if entry.excused else "missing" if entry.is_missing else ""
            if what := ", ".join(filter(None, [what, "dropped as lowest" * entry.dropped])):
                yield f"{entry.lesson}: {what}"

    @property
    def worry(self) -> str:
        """Why they may be falling behind. Points that await a mark are not held against them."""
        counted = [entry for entry in self.entries if not entry.excused]
        if not counted:
            return ""
        *earlier, last = shares = [_share_so_far(entry) for entry in counted]
        if counted[-1].is_missing:
            missed = sum(entry.is_missing for entry in counted)
            return (
                f"handed in nothing for {counted[-1].lesson}"
                + f", nor for {missed - 1} more" * (missed > 1)
            )
        if (mean := 100 * sum(shares) / len(shares)) < BEHIND:
            return f"{mean:.0f}% of the points marked so far"
        if earlier and (before := sum(earlier) / len(earlier)) - last >= SLIPPING:
            return f"fell from {before:.0%} to {last:.0%} in {counted[-1].lesson}"
        return ""


@dataclass
class Term:
    weights: dict[str, float]  # of the lessons that have work, in order
    totals: list[Total]
    doubts: list[list[Person]]
    warnings: list[str]


def work_out_term(course: Course, grades: Sequence[Grade]) -> Term:
    by_student: dict[str, dict[str, Grade]] = defaultdict(dict)
    for grade in grades:
        by_student[grade.student_id][grade.lesson] = grade
    people = course.people()
    doubts, dropped, excused, totals = people.doubts(), people.dropped, people.excused, []
    with_work = {*course.handins.lessons(), *(r.lesson for r in grades if not r.is_missing)}
    weights, warnings = _weights(course, sorted(with_work - {""}))
    unsure = {person: group for group in doubts for person in group}
    for person in people:
        if person.id not in dropped and any(i in by_student for i in _all_ids(person)):
            totals.append(total := _total(course, person, by_student, weights, excused))
            if others := [other.id for other in unsure.get(person, ()) if other is not person]:
                total.flags.append(f"may be the same person as {', '.join(others)}")
    return Term(weights, totals, doubts, warnings)


def _all_ids(person: Person) -> set[str]:
    return {id_ for lesson in ["", *person.lessons] for id_ in person.ids_in(lesson)}


def _weights(course: Course, lessons: list[str]) -> tuple[dict[str, float], list[str]]:
    given, unknown = {}, []
    for name, weight in (course.settings.weights or {}).items():
        try:
            given[course.find_lesson(str(name))] = weight
        except UserError as error:  # It may be an assignment that is still to come.
            unknown.append(error)
    unnamed = [lesson for lesson in lessons if (given or unknown) and lesson not in given]
    if unknown and unnamed:
        raise UserError(f"In c.Reservo.weights, which leaves out {unnamed[0]}: {unknown[0]}")
    warnings = [f"c.Reservo.weights leaves out {lesson}, so it weighs 1." for lesson in unnamed]
    return {lesson: given.get(lesson, 1) for lesson in lessons}, warnings


def _total(
    course: Course,
    person: Person,
    by_student: dict[str, dict[str, Grade]],
    weights: dict[str, float],
    excused: set[tuple[str, str]],
) -> Total:
    total = Total(person, [])
    for lesson in weights:
        found = [
            by_student[i][lesson] for i in person.ids_in(lesson) if lesson in by_student.get(i, ())
        ]
        found.sort(key=lambda grade: (grade.score is not None, not grade.is_missing))
        total.entries.append(
            entry := TermEntry(lesson, found[-1] if found else None, (person.id, lesson) in excused)
        )
        if sum(grade.score is not None for grade in found) > 1:
            total.flags.append(f"{lesson}: two grades, of which {found[-1].student_id}'s counts")
        total.flags += [f"{lesson}: {entry.open_matter}"] if entry.open_matter else []
    if any("" in by_student.get(id_, ()) for id_ in person.ids):
        total.flags.append("a file of theirs fits no lesson")
    counted = [entry for entry in total.entries if not entry.excused and weights[entry.lesson]]
    counted.sort(key=lambda entry: (entry.share, -weights[entry.lesson]))
    for entry in counted[: min(course.settings.drop_lowest, len(counted) - 1)]:
        entry.dropped = True
    if kept := [(weights[entry.lesson], entry.share) for entry in counted if not entry.dropped]:
        total.total = round(100 * sum(w * share for w, share in kept) / sum(w for w, _ in kept), 2)
    return total


def _share_so_far(entry: TermEntry) -> float:
    grade = entry.grade
    marked = (grade.max_score or 0) - grade.pending if grade else 0
    return (entry.points or 0) / marked if marked else float(not entry.is_missing)
