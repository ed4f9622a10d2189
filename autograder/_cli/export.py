"""`reservo export`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .._basics.names import printable
from . import course_option, echo_list, open_course

if TYPE_CHECKING:
    from .._reports.export import Export

_IN = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUT = click.Path(dir_okay=False, path_type=Path)


@click.command()
@course_option
@click.option("--lesson", metavar="ID", help="The assignment.  [default: all that the sheet has]")
@click.option("--sheet", metavar="IN.csv", required=True, type=_IN, help="CSV or .xlsx.")
@click.option("--output", metavar="OUT.csv", required=True, type=_OUT, help="To upload.")
@click.option("--column", help="The column, by title or number, if several could be meant.")
@click.option(
    "--provisional", is_flag=True, help="Also fill the rows that are not final, and say so."
)
@click.option("--overwrite", is_flag=True, help="Also replace grades that were given in the LMS.")
def command(
    course: Path,
    lesson: str | None,
    sheet: Path,
    output: Path,
    column: str | None,
    provisional: bool,
    overwrite: bool,
) -> None:
    """Fill in your own Moodle, Canvas or Blackboard grade sheet with a lesson's final grades.

    A row that awaits marks, or that somebody graded in the LMS, is left as it was, and listed. For
    work that came from Moodle, the feedback pages go in OUT-feedback.zip.
    """
    from .._reports.export import export

    if column and not lesson:
        raise click.UsageError("--column needs --lesson.")
    with (opened := open_course(course)).locked():
        lesson = lesson and opened.find_lesson(lesson)
        done = export(opened, lesson, sheet, output, column, provisional, overwrite)
    for each in done:
        if each.column:
            click.echo(
                f"Filled {each.filled} of {each.rows} rows under {each.column!r} in {output}."
            )
        if each.feedback_zip:
            click.echo(f"The feedback pages to upload are in {each.feedback_zip}.")
        echo_notes(each)
    echo_list("Warnings", opened.warnings)


def echo_notes(done: "Export") -> None:
    if done.advice:
        click.echo(done.advice)
    for heading, people in sorted(done.notes.items()):
        click.echo(f"\n{heading}: {len(people)}")
        for person in people:
            click.echo(f"  {printable(person)}")
