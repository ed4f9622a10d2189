"""What people give by hand: marks, extra credit and comments, and the rubrics that they use."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .gradebook import CellKey
from .results import CellResult
from .store import Store

_COLUMNS = (
    "score",
    "extra",
    "comment",
    "items",
    "adjust",
    "answer",
    "out_of",
    "marker",
    "conflict",
)
# The answer and the points as they are now, each of which a mark may have to be reviewed against.
_AS_GRADED = """
SELECT answer, max_points FROM cell_results WHERE (student, lesson, notebook, cell) = (?, ?, ?, ?)
"""
_WITH_RESULTS = """
SELECT m.*, c.answer AS now, c.max_points, r.lang FROM marks m
LEFT JOIN cell_results c USING (student, lesson, notebook, cell)
LEFT JOIN results r USING (student, lesson) WHERE m.lesson = ?
"""


@dataclass
class Mark:
    """What a person gave one student's cell."""

    score: float | None = None
    extra: float | None = None
    comment: str = ""  # Their own words, without those of the rubric.
    items: list[int] = field(default_factory=list)  # The rubric items that apply.
    adjust: float | None = None  # Points on top of the items. None if `score` was given outright.
    answer: str = ""  # The digest of the answer that was marked, if we had graded it.
    out_of: float | None = None  # What the cell was worth then.
    marker: str = ""
    conflict: dict[str, Any] | None = None  # Another marker, with the score and comment they gave.

    def is_for_another(self, answer: str) -> bool:
        return self.score is not None and self.answer not in ("", answer)

    def is_out_of_less(self, max_points: float) -> bool:
        """A mark that no rubric gives cannot follow the cell's points when they are raised."""
        follows_rubric = self.adjust is not None and not self.adjust
        return bool(self.score and not follows_rubric and (self.out_of or max_points) < max_points)

    def needs_review(self, answer: str, max_points: float) -> bool:
        return self.is_for_another(answer) or self.is_out_of_less(max_points)


@dataclass
class RubricItem:
    id: int  # It is never used again, so that a share sent out earlier cannot mean another item.
    points: float
    texts: dict[str, str]  # By language.
    origin: list[Any] | None = None  # Its points and text in source/, unless a marker added it.

    def text(self, lang: str) -> str:
        return self.texts.get(lang) or self.texts["en"]


@dataclass
class Rubric:
    items: list[RubricItem]
    last_id: int
    max_points: float
    source: str = ""  # A digest of what source/ said of it.

    def points(self, items: list[int]) -> float:
        return sum(item.points for item in self.items if item.id in items)

    def score(self, items: list[int], adjust: float) -> float:
        return round(min(max(self.points(items) + adjust, 0), self.max_points), 4)

    def lines(self, items: list[int], lang: str) -> list[str]:
        chosen = (item for item in self.items if item.id in items)
        return [f"- {item.text(lang)} ({item.points:+g})" for item in chosen]


class Marks:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of_lesson(self, lesson: str) -> dict[str, dict[CellKey, Mark]]:
        """Each student's marks."""
        found: dict[str, dict[CellKey, Mark]] = defaultdict(dict)
        for row in self._store.select("marks", lesson=lesson):
            found[row["student"]][row["notebook"], row["cell"]] = _mark(row)
        return found

    def as_graded(self, lesson: str) -> Iterator[tuple[str, CellKey, Mark, str, bool]]:
        """Each mark with its student, its cell, their language, and whether it needs a review."""
        for row in self._store.run(_WITH_RESULTS, lesson):
            mark = _mark(row)
            review = row["now"] is not None and mark.needs_review(row["now"], row["max_points"])
            yield row["student"], (row["notebook"], row["cell"]), mark, row["lang"] or "en", review

    def follow_answers(
        self, student: str, lesson: str, old: list[CellResult], new: list[CellResult]
    ) -> None:
        """Tie marks to a new result, if they had none or were for `old` of the same work."""
        before, cells = {cell.key: cell.answer for cell in old}, {cell.key: cell for cell in new}
        for row in self._store.select("marks", student=student, lesson=lesson):
            at = row["notebook"], row["cell"]
            if at in cells and row["answer"] in ("", before.get(at)):
                now = {"answer": cells[at].answer, "out_of": row["out_of"] or cells[at].max_points}
                self._store.update("marks", _key(lesson, at) | {"student": student}, **now)

    def get(self, student: str, lesson: str, at: CellKey) -> Mark:
        return next(
            map(_mark, self._store.select("marks", **_key(lesson, at), student=student)), Mark()
        )

    def save(self, student: str, lesson: str, at: CellKey, mark: Mark, reviewed: bool) -> None:
        """With `reviewed`, the mark is for the answer and the points as they are now."""
        if reviewed:
            mark.answer, mark.out_of = next(
                iter(self._store.run(_AS_GRADED, student, lesson, *at)), ("", None)
            )
            mark.conflict = None
        values = {name: getattr(mark, name) for name in _COLUMNS}
        self._store.put("marks", _key(lesson, at) | {"student": student}, **values)

    def rubrics(self, lesson: str) -> dict[CellKey, Rubric]:
        return {
            (row["notebook"], row["cell"]): Rubric(
                [RubricItem(i["id"], i["points"], i["texts"], i["origin"]) for i in row["items"]],
                row["last_id"],
                row["max_points"],
                row["source"],
            )
            for row in self._store.select("rubrics", lesson=lesson)
        }

    def save_rubric(self, lesson: str, at: CellKey, rubric: Rubric) -> None:
        """Store a rubric, and work out again every mark that was given with it."""
        items = [
            {"id": i.id, "points": i.points, "texts": i.texts, "origin": i.origin}
            for i in rubric.items
        ]
        facts = {
            "last_id": rubric.last_id,
            "max_points": rubric.max_points,
            "source": rubric.source,
        }
        self._store.put("rubrics", _key(lesson, at), items=items, **facts)
        for row in self._store.select("marks", **_key(lesson, at)):
            mark = _mark(row)
            mark.items = [item.id for item in rubric.items if item.id in mark.items]
            if mark.score is not None and mark.adjust is not None:
                mark.score = rubric.score(mark.items, mark.adjust)
            self.save(row["student"], lesson, at, mark, reviewed=False)

    def language(self, student: str, lesson: str) -> str:
        """The language in which a student reads the rubric's items."""
        return self._store.first("results", "lang", student=student, lesson=lesson) or "en"


def full_comment(mark: Mark, rubric: Rubric | None, lang: str) -> str:
    """What the student reads: the items that apply, and then the marker's own words."""
    lines = rubric.lines(mark.items, lang) if rubric else []
    return "\n\n".join(filter(None, ["\n".join(lines), mark.comment]))


def _key(lesson: str, at: CellKey) -> dict[str, str]:
    return {"lesson": lesson, "notebook": at[0], "cell": at[1]}


def _mark(row: Any) -> Mark:
    return Mark(**{name: row[name] for name in _COLUMNS})
