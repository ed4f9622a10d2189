"""Assistants' shares of the marking, as spreadsheets that go out and come back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle
from pathlib import Path

from .._basics.files import write_whole
from .._basics.names import safe_id
from .._course.folder import Course
from .._course.marks import Mark
from .._course.rubrics import ManualQuestion
from .._errors import UserError
from .._lms.tables import Row, Table, Value, as_csv
from .answers import alike_together
from .marks import QuestionMarks, disagreement, marks_on

FOLDER = "marking"
_HEADER = ["answer_id", "question", "answer", "items", "points", "comment", "marker"]


def write_shares(
    course: Course, lesson: str, questions: Sequence[ManualQuestion], markers: Sequence[str]
) -> dict[Path, int]:
    """Deal out the unmarked answers. Returns each share, with its number of answers."""
    paths = {name: course.root / FOLDER / f"{lesson}-{safe_id(name)}.csv" for name in markers}
    rows: dict[str, list[list[Value]]] = {name: [] for name in paths}
    turns = cycle(paths)
    for question in questions:
        with marks_on(course, question) as marks:
            waiting = [a for a in marks.answers.values() if not a.is_blank]
            waiting = [a for a in waiting if marks.mark(a).score is None or marks.needs_review(a)]
            for name in paths if waiting else ():
                rows[name] += _instructions(marks)
            for group, name in zip(alike_together(waiting), turns, strict=False):
                rows[name] += [
                    [a.token, question.title, a.text[:30_000], "", "", "", name] for a in group
                ]
    counts = {paths[name]: sum(bool(row[0]) for row in rows[name]) for name in paths}
    texts = {
        paths[n]: ("\ufeff" + as_csv([_HEADER, *rows[n]])).encode(errors="replace") for n in paths
    }
    if taken := next(
        (p for p, text in texts.items() if p.exists() and p.read_bytes() != text), None
    ):
        raise UserError(f"{taken} exists, and may hold marks. Take them in, and then move it away.")
    for path in filter(counts.get, texts):
        write_whole(path, texts[path])
    return counts


def _instructions(marks: QuestionMarks) -> list[list[Value]]:
    question, lang = marks.question, marks.question.template.lang
    rubric = [f"{_letter(i.id)} ({i.points:+g}) {i.text(lang)}" for i in marks.rubric.items]
    how = (
        f"Under items, type the letters that apply. Or give points, up to {question.slot.points:g}."
    )
    texts = {"QUESTION": question.statement, "MODEL ANSWER": question.model_answer}
    texts["RUBRIC"] = "\n".join([*rubric, how])
    return [["", f"{question.title}: {label}", text] for label, text in texts.items() if text]


def _letter(item_id: int) -> str:
    """A spreadsheet would take "1,3" for a number and "1-3" for a date."""
    laps, place = divmod(item_id - 1, 26)
    return chr(ord("A") + place) + str(laps or "")


@dataclass
class Taken:
    """What came of the shares."""

    given: int = 0
    empty: int = 0
    conflicts: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)


def take_in(
    course: Course, questions: Sequence[ManualQuestion], paths: Sequence[Path], overwrite: bool
) -> Taken:
    """A share with a bad cell is refused before any mark is written."""
    rows = [(table, row) for table in map(_read, paths) for row in table.rows]
    rows = [(table, row) for table, row in rows if row[table.column("answer id")]]
    taken = Taken()
    with course.transaction():
        for question in questions:
            with marks_on(course, question) as marks:
                for table, row in (pair for pair in rows if _token(*pair) in marks.answers):
                    _apply(marks, _token(table, row), _mark_in(marks, table, row), overwrite, taken)
                rows = [pair for pair in rows if _token(*pair) not in marks.answers]
    taken.unknown = [f"{table.path.name}, line {row.line}" for table, row in rows]
    return taken


def _read(path: Path) -> Table:
    wanted = {"answer id", "items", "points"}
    return Table(
        path, wanted.issubset, "a share of `reservo mark --share` has answer_id, items and points"
    )


def _token(table: Table, row: Row) -> str:
    return row[table.column("answer id")].lower()


def _mark_in(marks: QuestionMarks, table: Table, row: Row) -> Mark | None:
    letters, points, comment, by = (row[table.column(name)] for name in _HEADER[3:])
    where, most = f"Line {row.line} of {table.path}", marks.rubric.max_points
    items = _items(letters, {_letter(item.id): item.id for item in marks.rubric.items}, where)
    if not (items or points):
        if comment:
            raise UserError(f"{where} has a comment and no items or points. Give 0 if you mean it.")
        return None
    mark = Mark(marks.rubric.score(items, 0), None, comment, items, 0, marker=by or table.path.stem)
    if points:
        number = points.replace(",", ".")
        if not re.fullmatch(r"\d*\.?\d+", number) or float(number) > most:
            raise UserError(f"{where} gives {points!r} points. Give a number from 0 to {most:g}.")
        mark.score, mark.adjust = float(number), 0 if float(number) == mark.score else None
    return mark


def _items(text: str, ids: dict[str, int], where: str) -> list[int]:
    """A list of letters. Whatever could also be a range, such as "A-C" or "A a C", is refused."""
    typed = re.findall(r"[^\W\d]\d*|\d+", text.upper())
    if stray := next((letter for letter in typed if letter not in ids), None):
        raise UserError(f"{where} has the item {stray!r}, and the rubric has {', '.join(ids)}.")
    is_run = "".join(typed) in "".join(ids)
    if len(set(typed)) < len(typed) or (not is_run and re.search(r"[^\w\s,;+&]", text.rstrip("."))):
        raise UserError(
            f"{where} has the items {text!r}, which could be a range or a list. "
            "Type each letter once, as in ABC."
        )
    return [ids[letter] for letter in typed]


def _apply(
    marks: QuestionMarks, token: str, new: Mark | None, overwrite: bool, taken: Taken
) -> None:
    answer = marks.answers[token]
    old = marks.mark(answer)
    if not new:
        taken.empty += 1
    elif old.score is None or overwrite or old.marker == new.marker or marks.needs_review(answer):
        kept = old.comment if old.score is None or old.marker == new.marker else ""
        marks.save(answer, replace(new, extra=old.extra, comment=new.comment or kept))
        taken.given += 1
    elif old.score != new.score:
        marks.dispute(answer, new)
        taken.conflicts.append(
            f"{marks.question.title}, {token}: {disagreement(marks.mark(answer))}"
        )
