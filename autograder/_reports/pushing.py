"""Sending a lesson's grades and feedback to the assignment that it was pulled from."""

import html
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from .._basics.files import digest
from .._checks.language import gettext, speaking
from .._course.folder import Course
from .._errors import UserError
from .._grading.grader import Grader
from .._grading.intake.pulling import Listing, pulled_from
from .._grading.run import Progress, open_run
from .._lms.platforms import connect
from .._lms.service import OUR_PAGE, Participant, RequestFailed, Returned
from .._results.grades import Grade, current_grades
from .._results.lateness import LatePolicy
from .export import (
    NO_ROW,
    NO_WORK,
    PROVISIONAL,
    Export,
    describe,
    exported,
    rescaled,
    who,
    why_withheld,
)
from .feedback import ungraded_pages, write_feedback

CHANGED = "Left as they were, since somebody gave another grade in the LMS. Clear it to send yours"
STALE = "Left as they were: their work, team or deadline has changed. Run `reservo pull` first"
TEAMMATE = "Left as they were, since the LMS would give their grade to a teammate who is left out"
GRADED = "Left as they were, since they already have a grade"
NOT_TAKEN = "NOT TAKEN by the LMS"


@dataclass
class Delivery:
    """What one student is to be given."""

    to: Participant
    grade: Grade
    new: Returned
    version: str  # A digest of the feedback. It is in the pages' names, so a second run knows them.
    pages: dict[str, bytes] = field(default_factory=dict)  # By notebook.

    def __str__(self) -> str:
        old, new = self.to.grade, self.new.grade
        change = (
            "feedback" if new == old else f"{'no grade' if old is None else f'{old:.2f}'} -> {new}"
        )
        return f"{who(self.to.account)}: {change}"


class Push:
    """Making one only reads the platform. The course must be locked."""

    def __init__(
        self,
        course: Course,
        lesson: str,
        feedback_only: bool,
        provisional: bool,
        progress: Progress,
    ) -> None:
        self._course, self._lesson = course, lesson
        self._feedback_only, self._provisional = feedback_only, provisional
        self._platform, self.service = connect(pulled_from(course, lesson))
        self.done = Export(advice=self._check_settings())
        self._assignments = (run := open_run(course)).assignments
        if feedback_only:
            run.require(course, lesson)
        grades = current_grades(course, self._assignments, lesson)
        write_feedback(course, self._assignments, grades)
        self._grades = {grade.student_id: grade for grade in grades if not grade.is_missing}
        self._excused, self._own_policy = course.people().excused, LatePolicy(course).is_set
        rows = course.store.select("pushes", address=self.service.address)
        self._ours = {row["user"]: list(map(Decimal, row["grades"])) for row in rows}
        self._sent = {row["user"]: row["feedback"] for row in rows}
        self.deliveries = list(self._plan(Listing(course, lesson, self.service, progress)))

    def send(self, progress: Progress) -> Export:
        """The record knows a grade for ours before it is sent, so a run may stop at any point."""
        self.done = Export()
        if self._feedback_only:
            self._write_ungraded_pages(progress)
        with self._course.transaction():
            for each in self.deliveries:
                self._remember(each, [each.to.grade, each.new.grade])
        for count, each in enumerate(self.deliveries, 1):
            try:
                self._deliver(each)
            except RequestFailed as error:
                self.done.note(NOT_TAKEN, each.to.account, f"- {error}")
            progress(count, len(self.deliveries))
        return self.done

    def _check_settings(self) -> str:
        """Returns what the instructor must know of them."""
        service = self.service
        if self._feedback_only and not service.takes_pages:
            raise UserError(f"Turn on Feedback files in the settings of {service.title!r} first.")
        if not self._feedback_only and service.maximum <= 0:
            raise UserError(f"{service.title!r} is not graded in points. Change that in the LMS.")
        off = {"comments": not service.takes_comments, "files": not service.takes_pages}
        said = [f"Feedback {kind} are off there, so none is sent." for kind in off if off[kind]]
        return " ".join([service.advice, *said]).strip()

    def _plan(self, listing: Listing) -> Iterator[Delivery]:
        ready, left, met = [], set(), set()
        for one in listing.participants:
            student = listing.seen[one.account.id].student
            met.add(team := student and self._course.register.team_of(student, self._lesson))
            heading = self._why_left(listing, one, student, grade := self._grades.get(team))
            delivery = self._delivery(one, grade) if grade and not heading else None
            if delivery and self._is_done(delivery):
                self.done.rows += 1
            elif delivery and not (heading := self._why_not_ours(delivery, one.grade)):
                ready.append(delivery)
            else:
                self.done.note(heading, one.account, _has(one.grade) * (heading == CHANGED))
                left |= {one.account.group} if one.closed != "excused" else set()
        for student in sorted(self._grades.keys() - met):
            self.done.note(NO_ROW, self._course.register.students[student])
        is_shared = self.service.shares_grades and not self._feedback_only
        for each in ready:
            if is_shared and each.to.account.group in left - {""}:
                self.done.note(TEAMMATE, each.to.account)
            else:
                is_open = each.grade.open_matters and not self._feedback_only
                self.done.note(PROVISIONAL * bool(is_open), each.to.account)
                yield each

    def _why_left(
        self, listing: Listing, one: Participant, student: str, grade: Grade | None
    ) -> str:
        if listing.has_changed(one) and (grade or one.work):
            return STALE
        if self._feedback_only:
            return NO_WORK if not (grade and grade.handin) else GRADED * (one.grade is not None)
        return why_withheld(grade, "", (student, self._lesson) in self._excused, self._provisional)

    def _why_not_ours(self, each: Delivery, there: Decimal | None) -> str:
        """A grade on the platform may be replaced only if we put it there."""
        if each.to.closed:
            return why_withheld(None, each.to.closed, False, False)
        in_sheets = exported(self._course, self._lesson, each.grade.student_id)
        ours = [each.new.grade, *self._ours.get(each.to.account.id, []), *map(Decimal, in_sheets)]
        return CHANGED * (there is not None and (self._feedback_only or there not in ours))

    def _delivery(self, one: Participant, grade: Grade) -> Delivery:
        """A late policy of the course's own takes the place of the platform's."""
        if self._feedback_only and grade.handin:
            with speaking(grade.lang):
                said = gettext("feedback on your hand-in, with no grade")
            new = Returned(None, f"Reservo ({html.escape(grade.lesson)}): {said}.", [], one.is_late)
            version = self._assignments[grade.lesson].fingerprint_of(grade.handin)
            return Delivery(one, grade, new, version)
        most = self.service.maximum
        points, warning = self._platform.fit(rescaled(grade, most), most, in_sheet=False)
        self.done.note(warning, one.account)
        new = Returned(points, describe(grade), [], one.is_late and not self._own_policy)
        pages = {
            Path(page).stem: (self._course.root / page).read_bytes() for page in grade.feedback
        }
        return Delivery(one, grade, new, digest([new.comment, pages]), pages)

    def _is_done(self, each: Delivery) -> bool:
        has_grade = (each.to.grade, each.to.is_late) == (each.new.grade, each.new.is_late)
        return has_grade and self._sent.get(each.to.account.id) == each.version

    def _write_ungraded_pages(self, progress: Progress) -> None:
        """The work is run again with no hidden test, so the pages cannot betray one."""
        course, pages = self._course, {}
        handins = {each.grade.student_id: each.grade.handin for each in self.deliveries}
        grader = Grader(course, self._assignments, hidden=False)
        for count, ran in enumerate(grader.rehearse(list(filter(None, handins.values()))), 1):
            student = ran.handin.student
            pages[student] = ungraded_pages(course, self._grades[student], ran.result)
            progress(count, len(handins))
        for each in self.deliveries:
            each.pages = {
                name: page.encode() for name, page in pages[each.grade.student_id].items()
            }

    def _deliver(self, each: Delivery) -> None:
        """Look again just before sending, and read back, since a platform may drop it silently."""
        service, user, new = self.service, each.to.account.id, each.new
        held = service.returned(user)
        if heading := self._why_not_ours(each, held.grade):
            return self.done.note(heading, each.to.account, _has(held.grade))
        pages = {
            f"{OUR_PAGE}{name}-{each.version[:8]}.html": page for name, page in each.pages.items()
        }
        service.send(user, held, new, pages)
        held = service.returned(user)
        if held.grade != new.grade:
            self.done.note(NOT_TAKEN, each.to.account, f"{_has(held.grade)}, and not {new.grade}")
        elif held.is_late and not new.is_late:
            self.done.note(NOT_TAKEN, each.to.account, "is still under its late policy")
        elif not service.has_feedback(user, held, new.comment, set(pages)):
            self.done.note(NOT_TAKEN, each.to.account, "lacks the comment or the page")
        else:
            with self._course.transaction():
                self._remember(each, [new.grade], feedback=each.version)
            self.done.filled += 1

    def _remember(self, each: Delivery, grades: list[Decimal | None], **more: str) -> None:
        key = {"address": self.service.address, "user": each.to.account.id}
        texts = [str(grade) for grade in grades if grade is not None]
        self._course.store.put("pushes", key, grades=texts, **more)


def _has(grade: Decimal | None) -> str:
    return "has no grade" if grade is None else f"has {grade:.2f}"
