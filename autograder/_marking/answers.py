"""The class's answers to a question that a person marks."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from pathlib import Path

from .._basics.files import digest
from .._basics.names import words
from .._course.folder import Course
from .._course.notebooks import Cell
from .._course.results import CellResult
from .._course.rubrics import ManualQuestion
from .._errors import UserError
from .._grading.record.explaining import cell_html
from .._grading.record.pictures import with_files

_CHUNK = 400  # How many answers are compared with each other.
_ELSEWHERE = "<p><i>Nothing was written below the task. These are their other cells.</i></p>"
_NOTHING = "<p><i>Nothing was written in this notebook.</i></p>"


@dataclass
class WrittenAnswer:
    question: ManualQuestion
    student: str
    result: CellResult
    folder: Path  # Theirs in autograded/.

    @property
    def token(self) -> str:
        """It stands for the student and for this very answer, and hides the name."""
        place = [self.student, self.question.lesson, "/".join(self.question.key)]
        return "a" + digest([*place, self.result.answer])[:11]

    @property
    def is_blank(self) -> bool:
        return self.result.points == 0

    @cached_property
    def html(self) -> str:
        is_task = self.question.slot.role in ("task", "test")
        return with_files(_work_on_task(self) if is_task else self.result.html, self.folder)

    @property
    def text(self) -> str:
        lines = re.sub(
            r"<img[^>]*>", "[picture]", re.sub(r"</(p|li|pre|tr)>|<br ?/?>", "\n", self.html)
        )
        return re.sub(r"\n\s*\n+", "\n", unescape(re.sub(r"<[^>]*>", "", lines))).strip()


def answers_to(course: Course, question: ManualQuestion) -> Iterator[WrittenAnswer]:
    dropped = course.dropped()
    for student, result in course.results.of_cell(question.lesson, question.key).items():
        if result.cells and student not in dropped:
            folder = course.folder("autograded", student, question.lesson)
            yield WrittenAnswer(question, student, result.cells[0], folder)


def _work_on_task(answer: WrittenAnswer) -> str:
    """A task has no cell for its answer. It is what the student wrote up to the next task."""
    template, task = answer.question.template, answer.question.slot.name
    if not (path := answer.folder / f"{template.name}.ipynb").exists():
        raise UserError(f"{path} is missing. `reservo grade` writes it again.")
    below, others, is_below = "", "", False
    for cell in json.loads(path.read_bytes())["cells"]:
        slot = template.by_name.get(cell["metadata"].get("nbgrader", {}).get("grade_id"))
        if slot and not slot.is_answer:
            is_below = slot.name == task or (is_below and slot.role != "task")
        elif (
            own := Cell(cell["cell_type"], "".join(cell["source"]))
        ).text and not template.is_given(own):
            own.attachments = cell.get("attachments", {})
            html = cell_html(own, cell.get("outputs", []))
            below, others = (below + html, others) if is_below else (below, others + html)
    return below or (others and _ELSEWHERE + others) or _NOTHING


def alike_together(answers: list[WrittenAnswer]) -> list[list[WrittenAnswer]]:
    """Those with the same words in one group, and each group after the one most like it."""
    groups: dict[object, list[WrittenAnswer]] = {}
    for answer in sorted(answers, key=lambda answer: (len(answer.html), answer.token)):
        only_text = not re.search("<img|<math|<pre|<code", answer.html)
        same = " ".join(answer.text.casefold().split()).rstrip(".") if only_text else answer.html
        groups.setdefault(same, []).append(answer)
    found = list(groups.values())
    return [g for at in range(0, len(found), _CHUNK) for g in _chained(found[at : at + _CHUNK])]


def _chained(groups: list[list[WrittenAnswer]]) -> Iterator[list[WrittenAnswer]]:
    left = {at: {word for word in words(g[0].text) if len(word) > 3} for at, g in enumerate(groups)}
    last: set[str] = set()
    while left:
        at = max(left, key=lambda n: len(left[n] & last) / (len(left[n] | last) or 1))
        last = left.pop(at)
        yield groups[at]
