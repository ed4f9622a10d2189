"""Writing all that people read, from the record as it is now."""

from dataclasses import dataclass
from pathlib import Path

from .._basics.files import digest, file_status
from .._course.folder import Course
from .._grading.run import Run
from .._results.grades import Grade, current_grades
from .._results.history import record_changes
from .._results.term import Term, work_out_term
from .._similarity.comparing import compare_graded
from .._similarity.findings import Findings
from .feedback import write_feedback
from .grades import TERM, write_grades, write_term
from .page import write_report
from .people import TermView


@dataclass
class Published:
    grades: list[Grade]  # They are the whole course's.
    changes: list[tuple[Grade, float]]  # Each comes with its old score.
    report: Path
    similar: dict[str, Findings]
    term: Term | None
    warnings: list[str]


def publish(course: Course, run: Run, with_term: bool = False) -> Published:
    """It writes only what differs. Once there is a term.csv, that is kept current too."""
    with course.transaction():
        grades = current_grades(course, run.assignments)
        changes = record_changes(course, grades)
    write_feedback(course, run.assignments, grades)
    course.warnings[:0] = write_grades(course, grades)
    course.warnings += course.deadlines.unmet(course.people, run.lessons)
    with_term = with_term or (course.root / TERM).exists()
    several = len({grade.lesson for grade in grades} - {""}) > 1
    term = work_out_term(course, grades) if with_term or several else None
    if term and with_term:
        course.warnings += [*write_term(course, term), *term.warnings]
    similar = compare_graded(course, run.assignments, grades)
    view, warnings = TermView(course, term) if term else None, list(dict.fromkeys(course.warnings))
    facts = digest([_report_facts(course, grades), warnings, sorted(run.lessons)])
    report = write_report(course.root, grades, warnings, run.lessons, similar, view, facts)
    return Published(grades, changes, report, similar, term, warnings)


def _report_facts(course: Course, grades: list[Grade]) -> list[object]:
    """The record, and whatever else the report follows: the settings, source/ and our pages."""
    rows = [(g.student_id, g.score, g.max_score, g.seconds_late, g.notes) for g in grades]
    ours = file_status(Path(__file__).parent)
    return [course.store.generation, course.root, course.config, ours, rows]
