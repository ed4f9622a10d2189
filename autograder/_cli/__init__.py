"""The `reservo` command. Each module here holds one subcommand, named `command`."""

import errno
import importlib
import io
import os
import pkgutil
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reservo_core.errors import ModelError
from reservo_core.language import LANGUAGES, system_language

from .._basics.names import printable
from .._errors import UserError, log_crash

if TYPE_CHECKING:
    from .._course.folder import Course

course_option = click.option(
    "--course",
    metavar="DIR",
    default=".",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The course folder.  [default: this one]",
)
lang_option = click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    default=system_language,
    help="The edition's language.  [default: the system's, or else es]",
)


def open_course(folder: Path, rebuild: bool = False, **flags: Any) -> "Course":
    from .._course.folder import Course
    from .._grading.migration import open_record
    from .._lessons.catalog import Lessons

    course = Course(folder, Lessons(), **flags)
    for line in open_record(course, rebuild):
        click.echo(line, err=True)
    return course


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """A function that takes how much is done of what total. A terminal shows it once it is used."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)
    task = bar.add_task(title)

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()

    try:
        yield show
    finally:
        bar.stop()


def echo_list(heading: str, lines: Sequence[str], err: bool = False) -> None:
    """Print a heading with a count, and the lines under it, if there are any."""
    if lines:
        click.echo(f"\n{heading} ({len(lines)}):", err=err)
    for line in lines:
        click.echo(f"  {printable(line)}", err=err)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        command.name = cmd_name
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.ClickException, click.exceptions.Exit, click.Abort):
            raise  # Click deals with these, and ends quietly as `| head` expects
        except (UserError, ModelError) as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            raise click.ClickException(_explain(error)) from error
        except Exception as error:
            raise click.ClickException(
                f"reservo failed with {type(error).__name__}: {error}. That is a fault of ours, "
                f"and what was saved before is intact. The traceback is in {log_crash()}."
            ) from error


def _explain(error: OSError) -> str:
    path = error.filename2 or error.filename
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return (
            f"The disk is full{f', so {path} could not be written' if path else ''}. "
            "What was saved before is intact. Free some space and run the same command again."
        )
    if isinstance(error, PermissionError) and path:
        return (
            f"{path} cannot be used: {error.strerror}. If it is open in a program such as Excel, "
            "close it. Otherwise check its permissions. Then run the same command again."
        )
    return str(error)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reservo-course")
def main() -> None:
    """Take, teach and grade the Reservo course on routing between AI agents."""
    if sys.getfilesystemencoding() != "utf-8":  # students' ids come from the names of folders
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # nbgrader runs `alembic` by name, and our environment may not be the active one.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
