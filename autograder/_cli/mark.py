"""`reservo mark`"""

import getpass
import json
from pathlib import Path
from urllib.parse import urlencode

import click

from .._basics.files import write_whole
from .._errors import UserError
from . import course_option, echo_list, open_course


@click.command()
@click.argument("shares", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@course_option
@click.option("--lesson", metavar="ID", default="", help="Start on this lesson, or share it.")
@click.option("--student", metavar="WHO", default="", help="Start on this student, to regrade.")
@click.option("--share", metavar="NAME", multiple=True, help="Write a share for this assistant.")
@click.option("--overwrite", is_flag=True, help="Let SHARES replace other people's marks.")
@click.option("--name", default=getpass.getuser, help="Who is marking.  [default: your login]")
@click.option("--no-browser", is_flag=True, help="Print the address instead of opening it.")
@click.option("--port", type=click.IntRange(0, 65535), help="Listen on this port and no other.")
def command(
    shares: tuple[Path, ...],
    course: Path,
    lesson: str,
    student: str,
    share: tuple[str, ...],
    overwrite: bool,
    name: str,
    no_browser: bool,
    port: int | None,
) -> None:
    """Mark written answers in JupyterLab, one question at a time, with a rubric.

    With --share, deal the unmarked answers out as spreadsheets. Given those SHARES back, take
    their marks in. The marks are nbgrader's, so Formgrader shows the same.
    """
    from .._marking import sharing
    from .._marking.view import all_questions

    opened = open_course(course)
    lesson = lesson and opened.find_lesson(lesson)
    student = student and opened.people().find(student).id
    if not (questions := list(all_questions(opened, lesson).values())) and not student:
        raise UserError(f"{lesson or 'The course'} has no graded work with written answers.")
    if shares:
        taken = sharing.take_in(opened, questions, shares, overwrite)
        click.echo(f"Marks taken in: {taken.given}. Rows left empty: {taken.empty}.")
        echo_list(
            "Conflicts, left as they were. Settle them in `reservo mark`, or --overwrite",
            taken.conflicts,
        )
        echo_list(
            "Not taken in: the answer has changed since, or is not in this course", taken.unknown
        )
        click.echo("Run `reservo grade` to update grades.csv, the feedback and the report.")
    elif share:
        names = [each.strip() for given in share for each in given.split(",") if each.strip()]
        for path, count in sharing.write_shares(opened, lesson or "all", questions, names).items():
            click.echo(
                f"{course / path.relative_to(opened.root)}: {count} answers"
                if count
                else f"{path.stem}: nothing to mark"
            )
        click.echo("When they come back: reservo mark SHARE.csv")
    else:
        _open_page(
            opened.root, {"lesson": lesson, "student": student, "by": name}, no_browser, port
        )


def _open_page(root: Path, query: dict[str, str], no_browser: bool, port: int | None) -> None:
    from ._lab import run_lab

    settings = root / ".reservo" / "lab-marking"
    quiet = {"@jupyterlab/apputils-extension:announcements": True}
    page = {
        "reservoMarking": urlencode(query),
        "disabledExtensions": quiet,
    }
    write_whole(settings / "page_config.json", json.dumps(page))
    click.echo("Marks are saved as you give them. To quit, press Ctrl+C twice.")
    run_lab(root, [f"--LabApp.app_settings_dir={settings}"], no_browser, port)
