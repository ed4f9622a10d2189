"""One question's rubric, and the marks that the class has on it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from .._basics.files import digest
from .._course.folder import Course
from .._course.marks import Mark, RubricItem
from .._course.rubrics import MAX_ITEMS, ManualQuestion
from .._errors import UserError
from .answers import WrittenAnswer, answers_to


class QuestionMarks:
    """It is made by `marks_on`, and is good for one transaction."""

    def __init__(self, course: Course, question: ManualQuestion) -> None:
        self.question, self._marks = question, course.marks
        stored = course.marks.rubrics(question.lesson).get(question.key)
        self.rubric = question.rubric(stored)
        if self.rubric is not stored:
            self._save_rubric()
        self.answers = {answer.token: answer for answer in answers_to(course, question)}

    def mark(self, answer: WrittenAnswer) -> Mark:
        return self._marks.get(answer.student, self.question.lesson, self.question.key)

    def needs_review(self, answer: WrittenAnswer) -> bool:
        return self.mark(answer).needs_review(answer.result.answer, answer.result.max_points)

    def save(self, answer: WrittenAnswer, mark: Mark, reviewed: bool = True) -> None:
        if not math.isfinite(mark.score or 0):
            raise UserError("The points must be a number.")
        mark.items = [item.id for item in self.rubric.items if item.id in mark.items]
        self._marks.save(answer.student, self.question.lesson, self.question.key, mark, reviewed)

    def dispute(self, answer: WrittenAnswer, other: Mark) -> None:
        """Keep the mark that stands, and note that somebody gave another."""
        mark = self.mark(answer)
        mark.conflict = {"marker": other.marker, "score": other.score, "comment": other.comment}
        self.save(answer, mark, reviewed=False)

    def set_item(self, item_id: int | None, points: float, text: str) -> None:
        """Change an item for everyone who has it, add one, or with no text delete it."""
        if not math.isfinite(points):
            raise UserError("The points must be a number.")
        rubric = self.rubric
        item = next((item for item in rubric.items if item.id == item_id), None)
        if item and not text:
            rubric.items.remove(item)
        elif item:
            item.points, item.texts = (
                points,
                item.texts if text in item.texts.values() else {"en": text},
            )
        elif text and len(rubric.items) >= MAX_ITEMS:
            raise UserError(f"A rubric has at most {MAX_ITEMS} items.")
        elif text:
            rubric.last_id += 1
            rubric.items.append(RubricItem(rubric.last_id, points, {"en": text}))
        self._save_rubric()

    def _save_rubric(self) -> None:
        self._marks.save_rubric(self.question.lesson, self.question.key, self.rubric)


@contextmanager
def marks_on(course: Course, question: ManualQuestion) -> Iterator[QuestionMarks]:
    """The transaction keeps two markers from writing at once, and ends in the gradebook."""
    with course.transaction():
        yield QuestionMarks(course, question)
        course.edits.enter(question.lesson)


def disagreement(mark: Mark) -> str:
    """What each of two markers gave, if they disagree."""
    if not (other := mark.conflict):
        return ""
    given = ((mark.marker or "Somebody", mark.score), (other["marker"], other["score"]))
    said = ", and ".join(f"{who} gave {'no mark' if n is None else f'{n:g}'}" for who, n in given)
    return said + f": {other['comment']}" * bool(other["comment"])


def revision(mark: Mark) -> str:
    """What a page sends back, to show which mark it had when it made a change."""
    score = mark.score is not None and float(mark.score)
    return digest([score, sorted(mark.items), mark.comment])[:12]
