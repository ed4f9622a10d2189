"""A team has one hand-in, whichever of its members uploads it."""

from collections.abc import Iterator
from datetime import UTC, datetime

from ..._course.folder import Course
from ..._course.handins import Handin
from .receiving import is_same_work

_UNDATED = datetime.min.replace(tzinfo=UTC)


def settle_teams(course: Course) -> Iterator[str]:
    """Point each team's members at the work that counts for them. Yields warnings."""
    course.register.meet_rosters()
    dropped = course.dropped()
    for lesson, teams in course.store.select("rosters", "lesson, teams"):
        for team in (sorted({*each["members"], *each["own"]}) for each in teams):
            if works := [held for id_ in team if (held := course.handins.of(id_, lesson)[1])]:
                latest = _latest(course, works)
                _give_to_team(course, team, chosen := _first(course, latest))
                if chosen.student in dropped and not dropped.issuperset(team):
                    yield f"{chosen.student} was dropped, so their team has no {lesson}."
                if others := [work.student for work in works if work not in latest]:
                    yield (
                        f"In {lesson}, the work of {chosen.student} counts for their team, and not "
                        f"the different work of {', '.join(others)}. To change that, give the "
                        "hand-ins their times with `reservo accept`."
                    )


def _latest(course: Course, works: list[Handin]) -> list[Handin]:
    """Those that hold the same work as the last upload."""
    last = max(works, key=lambda work: (course.handins.time(work) or _UNDATED, work.packed))
    return [work for work in works if is_same_work(course, work.files, last.files)]


def _first(course: Course, copies: list[Handin]) -> Handin:
    """The same work keeps its first time. On a tie, it stays with whoever may have the marks."""

    def rank(work: Handin) -> tuple[bool, datetime, int]:
        time, oldest = course.handins.time(work), course.handins.of(work.student, work.lesson)[0][0]
        return not time, time or _UNDATED, oldest.id or 0

    return min(copies, key=rank)


def _give_to_team(course: Course, team: list[str], chosen: Handin) -> None:
    """The team has the longest of its members' extensions."""
    lesson, extended = chosen.lesson, course.deadlines.extended(chosen.lesson)
    for student in (course.register.students[id_] for id_ in team):
        student.groups[lesson] = chosen.student
        if student.id != chosen.student:
            course.deadlines.set_extension(lesson, student.id, None)
            course.results.forget(student.id, lesson)  # Their upload and its marks stay.
            course.gradebook.remove_submission(student.id, lesson)
    if untils := [extended[id_] for id_ in team if id_ in extended]:
        course.deadlines.set_extension(lesson, chosen.student, max(untils))
