"""What versions 1.0 and 1.1 stored opens whole, and the sample term is graded as it was."""

import json
import re
import shlex
import sqlite3
import tarfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from school import School

from autograder._checks.exercises import Case
from autograder._cli import open_course
from autograder._lessons.lessons import NOTEBOOKS, lesson_items
from autograder._lessons.sample.work import solve
from autograder._lessons.upgrading import plan_upgrade
from autograder._marking import view

FIXTURES = Path(__file__).parents[1] / "fixtures"
TABLES = ("grade", "comment", "submitted_assignment", "submitted_notebook", "assignment")


def stored(school):
    with closing(sqlite3.connect(school.folder / "gradebook.db")) as db:
        tables = {name: sorted(db.execute(f"SELECT * FROM {name}")) for name in TABLES}
    return tables, (school.folder / "grades.csv").read_text(encoding="utf-8")


def test_grading_again_runs_nothing_and_changes_nothing(first_school):
    before = stored(first_school)
    assert "reservo upgrade" in first_school.reservo("student", "101")
    for _ in range(2):
        run = first_school.grade()
        assert (run.executed, run.changes) == (0, [])
        assert stored(first_school) == before
    assert "¡Bien!" in first_school.feedback("101", "lesson02")


def test_forcing_changes_only_the_grade_that_was_wrong(first_school):
    run = first_school.grade(force=True)
    assert [(r.student_id, old, r.score) for r, old in run.changes] == [("wrong", 3, 0)]


@pytest.mark.slow
def test_its_notebooks_get_full_marks_in_a_new_course(first_school, new_school, tmp_path):
    school = new_school.copy(tmp_path / "new")
    for number, path in enumerate(sorted((tmp_path / "solved").iterdir())):
        school.hand_in(
            f"s{number}", json.loads(path.read_bytes()), path.name, f"lesson{path.name[:2]}"
        )
    results = school.grade().results
    lost = {(r.lesson, r.lang): r.max_score - r.pending - r.score for r in results}
    assert len(lost) == 14 and not any(lost.values()), lost


@pytest.mark.slow
def test_an_upgrade_is_shown_first_and_keeps_the_instructors_edits(first_school):
    [path] = (first_school.folder / "source/lesson04").glob("*.ipynb")
    notebook = nbformat.read(path, 4)
    notebook.cells[0].source += "\n\nDue on Friday."
    notebook.cells.insert(5, nbformat.v4.new_markdown_cell("Ours.", id="ours"))
    notebook.cells.remove(gone := next(c for c in notebook.cells[6:] if c.cell_type == "markdown"))
    nbformat.write(notebook, path)
    before = stored(first_school), path.read_bytes()
    said = first_school.reservo("upgrade")
    assert "would change: 1.\n  wrong ps1: 3/5 -> 0/5" in said
    assert "lesson04 has newer text. Your edits stay" in said
    assert (stored(first_school), path.read_bytes()) == before
    first_school.reservo("upgrade", "--apply", "--lesson=ps1")
    first_school.reservo("upgrade", "--apply", "--lesson=4")
    assert first_school.rows("ps1")["wrong"]["score"] == "0"
    cells = {
        c.id: c.source
        for c in nbformat.read(first_school.folder / "release/lesson04" / path.name, 4).cells
    }
    assert "Due on Friday." in cells[notebook.cells[0].id] and "ours" in cells
    assert gone.id not in cells and 'lang="es"' in cells["check-04-1"]


def test_a_new_hidden_case_changes_nothing_until_it_is_asked_for(school, monkeypatch):
    """Nothing but `reservo init` has worked on the course when the case is installed."""
    school.hand_in("ana", school.solved())
    exercise = lesson_items("03")["03.1"]
    stricter = replace(exercise, cases=[*exercise.cases, Case("1", "2", hidden=True)])
    monkeypatch.setitem(lesson_items("03"), "03.1", stricter)
    assert [result.score for result in school.grade().results] == [8]
    [change] = plan_upgrade(open_course(school.folder)).changes
    assert (change.student, change.old) == ("ana", "8/9")


@pytest.mark.slow
def test_its_notebooks_keep_full_marks_under_the_checks_that_it_had(first_school, tmp_path):
    for number, path in enumerate(sorted((tmp_path / "solved").iterdir())):
        lesson = f"lesson{path.name[:2]}"
        (first_school.folder / ".reservo/graded" / lesson).mkdir(exist_ok=True)  # it was graded
        first_school.hand_in(f"s{number}", json.loads(path.read_bytes()), path.name, lesson)
        today = next(NOTEBOOKS.glob(f"e?/{path.name}"))
        first_school.hand_in(f"s{number}-new", solve(today), path.name, lesson)
    results = [r for r in first_school.grade().results if r.student_id[0] == "s"]
    assert [r.max_score - r.pending - r.score for r in results] == [0] * 28


@pytest.fixture
def second(tmp_path):
    """The courses as commit 7bc8ce5 left them. version1.1/make.py says what they hold."""
    with tarfile.open(FIXTURES / "version1.1" / "courses.tar.xz") as archive:
        archive.extractall(tmp_path)
    return lambda name="course": School(tmp_path / name)


@pytest.mark.parametrize("name", ["course", "carried"])
def test_a_course_of_version_1_1_opens_unchanged(second, name):
    school = second(name)
    files = [*school.folder.glob("submitted/*/*/*"), school.folder / "term.csv"]
    before = stored(school), [path.read_bytes() for path in files]
    assert "earlier files are in" in school.reservo("term")
    run = school.grade()
    assert (run.executed, run.changes) == (0, [])
    assert (stored(school), [path.read_bytes() for path in files]) == before
    assert not list(school.folder.glob("*edited*"))
    assert (school.folder / ".reservo/before-1.2/students.json").exists()


def test_its_rubrics_rulings_hand_ins_and_exercises_go_on_working(second):
    school = second()
    course = open_course(school.folder)
    [question] = view.all_questions(course, "temps").values()
    page = view.change(course, question, {"items": [{"id": 3, "points": 1, "text": "Good."}]}, "me")
    assert [(card["items"], card["by"]) for card in page["cards"]] == [([1, 3], "eva")]
    assert "Diego has until 2027-03-24" in school.reservo("deadline", "--lesson=5")
    school.reservo("student", "Félix", "--restore")
    assert "2. 2027-03-10 18:30" in school.reservo("student", "Carla")
    assert "5.5 -> 6.8" in school.reservo("accept", "Carla", "--lesson=3", "--handin=2")
    assert "Changed" not in school.reservo("grade", "--force")
    assert "6.4 → 5, another hand-in" in (school.folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("{")])
def test_a_course_that_lost_its_register_is_not_migrated(second, damage):
    school = second()
    damage(path := school.folder / ".reservo/students.json")
    before = stored(school)
    assert str(path) in school.reservo("term", code=1) and stored(school) == before


def test_the_sample_term_gives_its_transcript(second, new_school, monkeypatch):
    """The English notebooks that students of version 1.1 handed in, in a course made today."""
    old, school = second(), new_school.copy(second("new").folder)
    for name in ("nbgrader_config.py", *(path.name for path in old.folder.glob("week*"))):
        (school.folder / name).write_bytes((old.folder / name).read_bytes())
    monkeypatch.chdir(school.folder)
    transcript, said = (FIXTURES / "term-transcript.txt").read_text(encoding="utf-8"), ""
    for line in re.findall(r"(?m)^\$ (.*)", transcript):
        program, *words = shlex.split(line)
        shown = Path(*words).read_text("utf-8-sig") if program == "cat" else school.reservo(*words)
        said += f"$ {line}\n{shown}\n"
    said = re.sub(r"/\w+\.html and", "/….html and", said.replace(f"{school.folder}/", ""))
    # Version 1.1 said that the hand-in of a student who had dropped "counts".
    assert said.count("(not graded)") == 1
    assert said.replace("(not graded)", "(counts)") == transcript


def right_in_1_1(old, lesson):
    """The solution of version 1.1, with changes that only its checks let pass."""
    [path] = old.folder.glob(f"source/{lesson}/*.ipynb")
    text = path.read_text(encoding="utf-8")
    text = text.replace("= dict(CONCEPT_FALLBACK_DECISIONS)", "= CONCEPT_FALLBACK_DECISIONS")
    text = text.replace("except ModelError:", "except KeyError:")
    return text.replace("is None or doubtful:", "is None or '?' in text:").encode()


def stricter_scores(school, student):
    """Of 07.1, 08.1 and 08.3, which ask for more since version 1.1."""
    scores = {at[3]: score for at, (score, _) in school.cell_scores().items() if at[0] == student}
    return [scores[f"check-{number}"] for number in ("07-1", "08-1", "08-3")]


@pytest.mark.slow
def test_lessons_that_1_1_handed_out_and_never_graded_keep_their_checks(second):
    school = second()
    for lesson in ("lesson07", "lesson08"):
        school.hand_in("zoe", right_in_1_1(school, lesson), lesson=lesson)
    school.grade()
    assert stricter_scores(school, "zoe") == [2, 3, 4]
    school.reservo("upgrade", "--apply", "--lesson=8")
    assert stricter_scores(school, "zoe") == [2, 3, 4]


@pytest.mark.slow
def test_stock_nbgrader_too_checks_a_lesson_of_1_1_as_its_text_asks(second):
    school = second()
    for lesson in ("lesson07", "lesson08"):
        school.hand_in("zoe", right_in_1_1(school, lesson), lesson=lesson)
    school.run("nbgrader", "autograde", "lesson0[78]", "--student=zoe")
    assert stricter_scores(school, "zoe") == [2, 3, 4]


@pytest.mark.slow
def test_an_earlier_notebook_that_fails_a_stricter_exercise_is_held(second, new_school, tmp_path):
    old, school = second(), new_school.copy(tmp_path / "new")
    for lesson in ("lesson07", "lesson08"):
        [blank] = old.folder.glob(f"release/{lesson}/*.ipynb")
        school.hand_in("zoe", right_in_1_1(old, lesson), lesson=lesson)
        school.hand_in("blank", blank.read_bytes(), lesson=lesson)
    school.grade()
    assert stricter_scores(school, "zoe") == [None] * 3
    assert stricter_scores(school, "blank") == [0] * 3
    assert "earlier version of the lesson" in (school.folder / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_a_course_with_the_earlier_text_skips_a_case_that_it_never_asked_for(
    first_school, tmp_path
):
    [path] = (tmp_path / "solved").glob("08_miniproyecto*")
    notebook = json.loads(path.read_bytes())
    first_school.hand_in("late", notebook, path.name, "lesson08")
    first_school.grade()
    first_school.reservo("upgrade", "--lesson=8", "--apply")
    assert first_school.cell_scores()["late", "lesson08", path.stem, "check-08-1"][0] == 3
