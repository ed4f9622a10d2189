"""`reservo similar`"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .._basics.names import printable
from .._errors import UserError
from . import course_option, echo_list, open_course

if TYPE_CHECKING:
    from .._similarity.findings import Findings

_ORIGINS = {"packaged": "the solutions that ship with the package", "instructor": "your solutions"}


@click.command()
@course_option
@click.option("--lesson", metavar="ID", required=True, help="The assignment, such as lesson03.")
@click.option("--json", "as_json", is_flag=True, help="A line of JSON a pair; notes go to stderr.")
def command(course: Path, lesson: str, as_json: bool) -> None:
    """List the pairs of students who share work that is rare in their class.

    It is evidence for you to read, not a verdict, and it changes no grade. The report of
    `reservo grade` shows the answers side by side.
    """
    from .._grading.run import open_run
    from .._results.grades import current_grades
    from .._similarity.comparing import compare

    with (opened := open_course(course)).locked():
        lesson, run = opened.find_lesson(lesson), open_run(opened)
        run.require(opened, lesson)
        grades = current_grades(opened, run.assignments, lesson)
    if not any(grade.handin for grade in grades):
        raise UserError(f"Nobody has handed in {lesson}. Take the work in with `reservo grade`.")
    found, who = compare(opened, run.assignments[lesson], grades), opened.register.label
    if as_json:
        for pair in found["pairs"]:
            click.echo(json.dumps(pair))
    else:
        for line in _pair_lines(found, lesson, who):
            click.echo(printable(line))
    for heading, lines in _notes(found, who):
        echo_list(heading, lines, as_json)


def _pair_lines(found: "Findings", lesson: str, who: Callable[[str], str]) -> Iterator[str]:
    pairs = found["pairs"]
    yield f"{lesson}: {found['compared']} compared. Pairs worth a look: {len(pairs) or 'none'}."
    for pair in pairs:
        yield ""
        yield f"{' and '.join(map(who, pair['students']))}: score {pair['score']:.0f}"
        yield from (f"    {evidence['summary']}" for evidence in pair["evidence"])
    if pairs:
        yield ""
        yield "This is evidence to read, not a verdict: it cannot tell who wrote first, or why."
        yield "`reservo grade` puts these answers side by side in report.html."


def _notes(found: "Findings", who: Callable[[str], str]) -> Iterator[tuple[str, list[str]]]:
    yield "Large groups with the same work", [", ".join(map(who, c)) for c in found["crowds"]]
    for origin, name in _ORIGINS.items():
        pasted = [entry for entry in found["pasted"] if entry["origin"] == origin]
        lines = [f"{who(entry['student'])}: {'; '.join(entry['answers'])}" for entry in pasted]
        yield f"Word for word as in {name}", lines
    yield "Not compared, for lack of a readable notebook", [*map(who, found["skipped"])]
