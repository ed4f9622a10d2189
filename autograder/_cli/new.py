"""`reservo new`"""

import os
from pathlib import Path

import click
from click.core import ParameterSource

from . import lang_option, open_course


@click.command()
@click.argument("name")
@click.option(
    "--course",
    metavar="DIR",
    default=".",
    type=click.Path(file_okay=False, path_type=Path),
    help="The course folder, which is made if need be.  [default: this one]",
)
@lang_option
def command(name: str, course: Path, lang: str) -> None:
    """Start an assignment in any subject, as source/NAME/NAME.ipynb.

    It is in the course's language, unless --lang names one.
    """
    from .._authoring.starter import check_name, start_assignment
    from .._checks.language import speaking
    from .._course.founding import add_recorder, found_course
    from .._lessons.course import language_of
    from .._lessons.masters import install_cell

    check_name(name)
    if not any(course.glob("nbgrader_config.*")) and not (course / "gradebook.db").exists():
        found_course(course, "course", lang)
    opened = open_course(course, create=True)
    if click.get_current_context().get_parameter_source("lang") is ParameterSource.DEFAULT:
        lang = language_of(opened) or lang
    with speaking(lang):
        path = start_assignment(opened, name, lang, install_cell())
    add_recorder(course)
    where = "" if opened.root == Path.cwd() else f' --course "{course}"'
    click.echo(f"Run `jupyter lab` in {opened.root}.")
    click.echo(f"Edit {os.path.relpath(path, opened.root)} there, and then:")
    click.echo(f"  reservo release {name}{where}")
