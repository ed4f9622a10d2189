"""`reservo site`"""

from importlib.util import find_spec
from pathlib import Path

import click

from .._errors import UserError
from . import open_course


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--pyodide",
    type=click.Path(exists=True, path_type=Path),
    help="Put this copy of Pyodide (a folder or a tar archive) in the site, for use offline.",
)
@click.option(
    "--course",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Show this course's release/, with the students' kit and so with no solutions.",
)
def command(folder: Path, pyodide: Path | None, course: Path | None) -> None:
    """Build the browser edition in DIR, for any file host.

    The site is for self-study, in both languages and with the solutions, unless --course names
    one. DIR must be new, empty or an earlier build.
    """
    if not (find_spec("jupyterlite_core") and find_spec("jupyterlite_pyodide_kernel")):
        raise UserError(
            'The browser edition needs the "site" extra: pip install "reservo-course[site]", '
            'or pip install ".[site]" in a checkout.'
        )
    from .._lessons.course import language_of
    from .._lessons.site.build import build_site

    if course:
        opened = open_course(course)
        if not any((release := opened.top("release")).rglob("*.ipynb")):
            raise UserError(f"{release} holds no notebook. Run `reservo release` first.")
        if folder.resolve().is_relative_to(release.resolve()):
            raise UserError(f"The site cannot be inside {release}. Name another folder.")
        build_site(folder, pyodide, release, language_of(opened) or "en")
    else:
        build_site(folder, pyodide)
    click.echo(f"The site is in {folder}. Copy it to any file host, or try it here:")
    click.echo(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')
