"""`reservo init`"""

from pathlib import Path

import click
from click.core import ParameterSource

from . import lang_option, open_course


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@lang_option
@click.option(
    "--lab",
    "labs",
    metavar="[NUMBER|all]",
    multiple=True,
    help="Add an optional lab, to a new course or to the one in DIR. May be repeated.",
)
def command(folder: Path, lang: str, labs: tuple[str, ...]) -> None:
    """Make an nbgrader course with lessons 02 to 08 in DIR."""
    from .._lessons.course import create_course

    names = _lab_names(labs)
    if not (names and (folder / "nbgrader_config.py").exists()):
        create_course(folder, lang)
        click.echo(f"The course is in {folder}.")
        click.echo(f"  Hand out:  the notebooks in {folder / 'release'}")
        click.echo(f"  Grade:     reservo grade DOWNLOAD.zip --course {folder}")
    if names:
        _add_labs(folder, names, lang)


def _lab_names(typed: tuple[str, ...]) -> list[str]:
    from .._lessons.lessons import lab_names

    names = {f"lab{text.lower().removeprefix('lab')}" for text in typed}
    if names - {"laball", *lab_names()}:
        valid = ", ".join(name.removeprefix("lab") for name in lab_names())
        raise click.BadParameter(f"choose among {valid} and all.", param_hint="'--lab'")
    return lab_names() if "laball" in names else sorted(names)


def _add_labs(folder: Path, names: list[str], lang: str) -> None:
    """In the language of the course's lessons, unless --lang names one."""
    from .._lessons.course import add_lesson, language_of

    course = open_course(folder)
    if click.get_current_context().get_parameter_source("lang") is ParameterSource.DEFAULT:
        lang = language_of(course) or lang
    with course.locked():
        for name in names:
            if add_lesson(course, name, lang):
                click.echo(f"Added {name}: hand out {course.folder('release', '.', name)}")
            else:
                click.echo(f"The course already has {name}, which was left as it is.")
