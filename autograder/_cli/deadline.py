"""`reservo deadline`"""

from pathlib import Path

import click

from .._basics.names import printable
from . import course_option, echo_list, open_course


@click.command()
@click.argument("when", nargs=-1)
@course_option
@click.option("--lesson", metavar="ID", required=True, help="The assignment, such as lesson03.")
@click.option(
    "--student", metavar="WHO", help="Extend it for one student: an id, name or e-mail address."
)
def command(when: tuple[str, ...], course: Path, lesson: str, student: str | None) -> None:
    """Show or set a lesson's deadline, in the course's time zone.

    WHEN is 2027-03-01 18:00, or 2027-03-01 for the end of that day, or none.
    """
    from .._basics.times import read_typed_time
    from .._grading.run import open_run
    from .._results.grades import current_grades
    from .._results.lateness import duration

    text = " ".join(when)
    new = read_typed_time(text) if text.lower() not in ("", "none") else None
    with (opened := open_course(course)).locked():
        lesson, deadlines, run = opened.find_lesson(lesson), opened.deadlines, open_run(opened)
        with opened.transaction():  # If the penalties cannot be worked out, no date changes.
            if when and student:
                deadlines.extend(
                    opened.people(), lesson, student, new, opened.students_with_work(lesson)
                )
            elif when:
                deadlines.set_due(lesson, new)
            grades = current_grades(opened, run.assignments, lesson)
    if when and student and not opened.people().called(student):
        click.echo(f"Nobody is known yet as {student!r}. It applies when such a person hands in.")
    if due := deadlines.due(lesson):
        click.echo(f"{lesson} is due on {due:%Y-%m-%d at %H:%M:%S} ({opened.zone}).")
    else:
        click.echo(f"{lesson} has no deadline.")
    who = opened.register.label
    for name, until in (deadlines.extended(lesson) | deadlines.extended(lesson, True)).items():
        click.echo(f"  {printable(who(name))} has until {until:%Y-%m-%d at %H:%M:%S}.")
    for grade in (grade for grade in grades if grade.seconds_late):
        late = duration(grade.seconds_late)
        click.echo(
            f"  {printable(who(grade.student_id))} is {late} late; penalty {grade.late_penalty:g}."
        )
    if due and (undated := sum(grade.score is not None and not grade.time for grade in grades)):
        click.echo(f"  With no hand-in time, so their lateness is unknown: {undated}.")
        click.echo("  For Moodle, give `reservo grade` the grading worksheet as --roster.")
    if when and (course / "grades.csv").exists():
        click.echo("Run `reservo grade` to update grades.csv, the feedback and the report.")
    echo_list("Warnings", opened.warnings)
