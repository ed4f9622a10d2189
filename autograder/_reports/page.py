"""Writing the report's page."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape

from .._basics.files import replacing
from .._basics.names import fold
from .._results.grades import Grade, alerts
from .figures import STATES, LessonFigures, by_note
from .people import TermView

TERM_TAB = "whole-term"
REPORT_FILE = "report.html"
FROM_REPORT = "from=report"  # a link's query, by which our Jupyter extension lets it through


@dataclass(frozen=True)
class Tab:
    id: str
    title: str
    template: str  # in this folder; it gets `tab`, and the macros of report.html.j2
    content: object


def write_report(
    course: Path,
    grades: Iterable[Grade],
    warnings: Sequence[str] = (),
    current: Collection[str] = (),
    similar: Mapping[str, object] | None = None,
    term: TermView | None = None,
    facts: str = "",
) -> Path:
    """Write the report on all the course's grades. `current` are the lessons of this run.

    `facts` is a digest of all that it says, by which a report that is still right is left alone.
    """
    with suppress(OSError), (course / REPORT_FILE).open("rb") as old:
        if facts and facts.encode() in old.read(200):
            return course / REPORT_FILE
    by_lesson = defaultdict(list)
    for grade in sorted(grades, key=lambda r: fold(r.student_name or r.student_id)):
        by_lesson[grade.lesson].append(grade)
    strays = by_lesson.pop("", [])
    lessons = [LessonFigures(lesson, by_lesson[lesson]) for lesson in sorted(by_lesson)]

    more = [Tab(TERM_TAB, "Term", "term.html.j2", term)] if term else []
    page = (
        _templates()
        .get_template("report.html.j2")
        .stream(
            facts=facts,
            course=course.resolve().name,
            written=datetime.now().astimezone(),
            tabs=[*(Tab(each.id, each.id, "lesson.html.j2", each) for each in lessons), *more],
            similar=similar or {},
            term=term,
            TERM_TAB=TERM_TAB,
            shown=_opening(lessons, current),
            strays=strays,
            warnings=warnings,
            alerts=alerts(grade for lesson in by_lesson.values() for grade in lesson),
            STATES=STATES,
        )
    )
    page.enable_buffering(500)
    with replacing(course / REPORT_FILE) as draft:
        page.dump(str(draft), encoding="utf-8", errors="replace")
    return course / REPORT_FILE


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(points=_points, code=_code, link=_link, by_note=by_note)
    return templates


def _opening(lessons: list[LessonFigures], current: Collection[str]) -> str:
    """The run's last lesson, passing over one that a few students handed in early."""
    lessons = [lesson for lesson in lessons if lesson.id in current] or lessons
    most = max((len(lesson.graded) for lesson in lessons), default=0)
    return max((lesson.id for lesson in lessons if 2 * len(lesson.graded) >= most), default="")


def _points(number: float) -> str:
    return f"{round(number, 2):g}"


def _code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _link(grade: Grade) -> Markup:
    """A student's name, which leads to their feedback."""
    name = escape(grade.student_name or grade.student_id)
    links = [
        f'<a href="{quote(page)}?{FROM_REPORT}">{number if number > 1 else name}</a>'
        for number, page in enumerate(grade.feedback, 1)
    ]
    suffix = f" <small>{escape(grade.student_id)}</small>" if grade.student_name else ""
    return Markup(f"{' · '.join(links) or name}{suffix}")
