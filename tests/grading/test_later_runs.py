"""Resubmissions, changed checks, manual marks, and runs that are killed or overlap."""

import os
import subprocess
import time
from random import Random

import lab
import nbformat
import pytest
from school import FULL, LESSON

from autograder._course.folder import Course
from autograder._errors import UserError
from autograder._lessons.sample.work import cell_of

WRITTEN = "written-03-3b"


def mark(school, student, score, comment):
    """What Formgrader does."""
    with school.gradebook() as book:
        [notebook] = book.find_submission(LESSON, student).notebooks
        grade = book.find_grade(WRITTEN, notebook.name, LESSON, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.find_comment(WRITTEN, notebook.name, LESSON, student).manual_comment = comment
        book.db.commit()


def edit_source(school, edit):
    [path] = school.folder.glob(f"source/{LESSON}/*.ipynb")
    notebook = nbformat.read(path, 4)
    edit(notebook.cells)
    nbformat.write(notebook, path)


def changes(summary):
    return [(result.student_id, old, result.score) for result, old in summary.changes]


@pytest.fixture
def marked(school):
    """Ana has every point, one of them by hand. Luis has left 03.1, of 1 point, blank."""
    school.hand_in("ana", school.solved())
    cell_of(notebook := school.solved(), "answer-03-1")["source"] = ""
    school.hand_in("luis", notebook)
    assert school.grade().executed == 2
    assert school.rows()["ana"]["pending"] == "1"
    mark(school, "ana", 1, "Muy <b>claro</b>.")
    school.grade()
    return school


def test_a_manual_mark_reaches_the_grades_and_the_page_and_nothing_runs(marked):
    summary = marked.grade()
    assert (summary.executed, summary.changes) == (0, [])
    assert [marked.rows()["ana"][key] for key in ("score", "pending")] == [str(FULL + 1), "0"]
    assert "Muy claro." in marked.feedback("ana")
    assert marked.grade(force=True).executed == 2
    assert marked.rows()["ana"]["score"] == str(FULL + 1)


def test_the_report_is_written_again_only_when_it_would_differ(marked):
    def is_rewritten():
        before = report.stat().st_ino
        marked.grade()
        return report.stat().st_ino != before

    report = marked.folder / "report.html"
    assert not is_rewritten()
    mark(marked, "luis", 0.5, "")
    assert is_rewritten()
    with (marked.folder / "nbgrader_config.py").open("a") as config:
        config.write("\nc.Reservo.drop_lowest = 1\n")
    assert is_rewritten()
    report.write_text("Something else.")
    assert is_rewritten()
    assert not is_rewritten()


def test_only_a_resubmission_is_run_and_its_change_is_listed(marked):
    marked.hand_in("luis", marked.solved())
    summary = marked.grade()
    assert (summary.executed, changes(summary)) == (1, [("luis", FULL - 1, FULL)])


def test_a_mark_stays_but_is_flagged_when_its_answer_changes(marked):
    cell_of(notebook := marked.solved(), WRITTEN)["source"] = "Otra cosa."
    marked.hand_in("ana", notebook)
    marked.grade()
    row = marked.rows()["ana"]
    assert row["score"] == str(FULL + 1) and "changed after it was marked" in row["notes"]
    mark(marked, "ana", 0.5, "")
    marked.grade()
    assert [marked.rows()["ana"][key] for key in ("score", "notes")] == [str(FULL + 0.5), ""]


def test_a_check_can_be_added_and_then_fixed(marked):
    label = {"grade": True, "grade_id": "late", "locked": True, "points": 2, "solution": False}
    added = nbformat.v4.new_code_cell("assert route_inbx", metadata={"nbgrader": label})
    edit_source(marked, lambda cells: cells.append(added))
    assert changes(marked.grade()) == []
    assert marked.rows()["ana"]["max_score"] == str(FULL + 3)
    edit_source(marked, lambda cells: cells[-1].update(source="assert route_inbox"))
    assert changes(marked.grade()) == [("ana", FULL + 1, FULL + 3)]
    assert marked.rows()["ana"]["status"] == "graded"
    assert "claro" in marked.feedback("ana")
    with marked.gradebook() as book:
        assert book.find_submission(LESSON, "ana").score == FULL + 3


def test_a_cell_that_holds_manual_marks_cannot_be_removed(marked):
    before = marked.cell_scores()
    edit_source(marked, lambda cells: cells.remove(cell_of({"cells": cells}, WRITTEN)))
    with pytest.raises(UserError, match="holds manual marks"):
        marked.grade()
    assert marked.cell_scores() == before


@pytest.mark.slow
def test_a_stopped_cell_runs_again_once_it_has_more_time(school):
    notebook = school.solved()
    answer = cell_of(notebook, "answer-03-1")
    answer["source"] = f"import time\ntime.sleep(1.5)\n{answer['source']}"
    school.hand_in("ana", notebook)
    school.grade(cell_seconds=0.5)
    assert changes(school.grade()) == [("ana", FULL - 1, FULL)]


@pytest.mark.slow
def test_checks_after_the_notebooks_time_score_0(school):
    cell_of(notebook := school.solved(), "answer-03-2")["source"] = "while True: pass"
    school.hand_in("ana", notebook)
    school.grade(notebook_seconds=2)
    row = school.rows()["ana"]
    assert row["score"] == "1" and "the rest did not run" in row["notes"]


def test_a_second_run_at_the_same_time_is_refused(school):
    with (
        Course(school.folder).locked(),
        pytest.raises(UserError, match="Another `reservo` command"),
    ):
        school.grade()


@pytest.mark.slow
def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(school, tmp_path):
    for seed in range(20):
        school.hand_in(f"s{seed}", school.solved(rng=Random(seed)))
    unbroken = school.copy(tmp_path / "unbroken")
    unbroken.grade()
    with subprocess.Popen([*lab.RESERVO, "grade", "--jobs", "1"], cwd=school.folder) as process:
        while len(list(school.folder.glob("autograded/*/*/*.ipynb"))) < 3:
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    assert 0 < school.grade().executed <= 20
    assert school.rows() == unbroken.rows()
    assert school.cell_scores() == unbroken.cell_scores()
    assert school.feedback("s7") == unbroken.feedback("s7")


@pytest.mark.slow
def test_the_locale_changes_nothing(school, tmp_path):
    school.hand_in("núñez", school.solved(rng=Random(1)), "tarea señalada.ipynb")
    plain = school.copy(tmp_path / "plain")
    school.grade()
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    plain.run("reservo", "grade", env=os.environ | ascii_only)
    assert plain.rows() == school.rows()
    assert plain.feedback("núñez") == school.feedback("núñez")


def test_lateness_follows_the_courses_zone_and_its_current_dates(school):
    with (school.folder / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('c.NbGraderAPI.timezone = "America/Mexico_City"\n')
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    for student, utc in {"ana": "05:30", "luis": "06:30"}.items():  # midnight there is 06:00
        folder = school.hand_in(student, school.solved()).parent
        (folder / "timestamp.txt").write_text(f"2027-03-02 {utc}:00 UTC", encoding="utf-8")
    school.reservo("deadline", "--lesson", LESSON, "2027-03-01")
    assert [result.score for result in school.grade().results] == [FULL, 0]
    school.reservo("deadline", "--lesson", LESSON, "2027-03-02")
    summary = school.grade()
    assert (summary.executed, changes(summary)) == (0, [("luis", 0, FULL)])


def test_the_instructors_own_copy_needs_no_repair(school):
    [source] = school.folder.glob(f"source/{LESSON}/*.ipynb")
    school.hand_in("me", source.read_bytes())
    [result] = school.grade().results
    assert (result.status, result.score, result.notes) == ("graded", FULL, [])


def test_a_changed_helper_on_the_python_path_grades_again(marked, tmp_path, monkeypatch):
    (folder := tmp_path / "helpers").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(folder))
    for name, code in {"checking": "import tolerance", "tolerance": "", "unused": ""}.items():
        (folder / f"{name}.py").write_text(code)

    def use_it(cells):
        cell_of({"cells": cells}, "check-03-1")["source"] += "\nif False:\n    import checking"

    edit_source(marked, use_it)
    assert marked.grade().executed == 2
    (folder / "unused.py").write_text("1")
    assert marked.grade().executed == 0
    (folder / "tolerance.py").write_text("1")
    assert marked.grade().executed == 2


@pytest.mark.slow
def test_a_changed_file_in_a_readable_folder_grades_again(marked, tmp_path):
    (folder := tmp_path / "data").mkdir()
    with (marked.folder / "nbgrader_config.py").open("a") as config:
        config.write(f"\nc.Reservo.readable = [{str(folder)!r}]\n")
    assert [marked.grade().executed for _ in range(2)] == [2, 0]
    (folder / "prices.csv").write_text("1")
    assert marked.grade().executed == 2
