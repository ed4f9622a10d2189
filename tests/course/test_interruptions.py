"""Each writing command is stopped at every write and run again. It must end as an unbroken run."""

import errno
import os
import sqlite3
from contextlib import closing

import pytest
from downloads import make_zip
from school import School
from term import HEADER

from autograder._authoring import releasing
from autograder._authoring.proving import Proof
from autograder._cli import main
from autograder._course.store import Store

ANA, BO = "1|Ana Paz|ana@x.org", "2|Bo Li|bo@x.org"
_QUERIES = [
    "SELECT student_id, timestamp, extension FROM submitted_assignment",
    "SELECT late_submission_penalty FROM submitted_notebook",
    "SELECT auto_score, manual_score, needs_manual_grade FROM grade",
    "SELECT name, duedate FROM assignment",
    "SELECT name, source FROM source_cell",
    "SELECT student, lesson, files, time FROM handins",
    "SELECT student, lesson, old, new, causes FROM history",
    "SELECT * FROM rulings",
    "SELECT id, person FROM students",
]
_PARTS = ("grades.csv", "term.csv", "out.csv", "submitted/**/*", "feedback/**/*", "marking/*")


def state(school, parts=_PARTS):
    """All that anybody can see of a course."""
    with closing(sqlite3.connect(school.folder / ".reservo/course.db")) as db:
        db.execute("ATTACH ? AS book", [str(school.folder / "gradebook.db")])
        rows = [sorted(db.execute(query), key=repr) for query in _QUERIES]
    paths = (path for part in parts for path in school.folder.glob(part) if path.is_file())
    return rows, {str(path.relative_to(school.folder)): path.read_bytes() for path in paths}


def stopped_copies(school, run, wanted=lambda path: True):
    """Run a command, and return a copy of the course as a kill before each write would leave it."""
    copies, is_copying = [], []

    def copy(path):
        if not is_copying and str(path).startswith(str(school.folder)) and wanted(str(path)):
            is_copying.append(True)
            copies.append(school.copy(school.folder.with_name(f"stopped-{len(copies)}")))
            is_copying.clear()

    def before(call):
        return lambda path, *rest, **more: (
            os.path.lexists(path) and copy(path),
            call(path, *rest, **more),
        )[1]

    def statement(store, text, *values, run=Store.run):
        if text.startswith("PRAGMA book.user_version ="):  # The transaction is about to commit.
            copy(store.path)
        return run(store, text, *values)

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "rename", "unlink", "rmdir"):
            patch.setattr(os, name, before(getattr(os, name)))
        patch.setattr(Store, "run", statement)
        run(school)
    assert copies
    return copies


def assert_resumes(school, *command, wanted=lambda path: True, parts=_PARTS):
    def run(each):
        each.reservo(*(str(word).replace("COURSE", str(each.folder)) for word in command))

    copies = stopped_copies(school, run, wanted)
    unbroken = state(school, parts)
    for each in [*copies, school]:
        run(each)
        assert state(each, parts) == unbroken, each.folder
        assert not list(each.folder.glob("*edited*"))


@pytest.fixture
def week(course):
    course.configure(late_percent_per_day=10)
    course.reservo("deadline", "--lesson=w1", "2027-03-02")
    course.moodle((f"{ANA}|1", course.work("w1", 3, "Mine")), (f"{BO}|1", course.work("w1", 4)))
    return course


@pytest.fixture
def late_zip(week, tmp_path):
    """Ana's late resubmission, and Bo's work as it was."""
    files = {"Ana Paz_1": week.work("w1", 8, "Mine"), "Bo Li_2": week.work("w1", 4)}
    path = make_zip(
        tmp_path / "late.zip", {f"{k}_assignsubmission_file/x.ipynb": v for k, v in files.items()}
    )
    rows = "Participant 1,Ana Paz,,,,10,5 March 2027 10:00\n"
    rows += "Participant 2,Bo Li,,,,10,1 March 2027 10:00\n"
    (tmp_path / "late.csv").write_text(HEADER + rows)
    return "grade", path, "--roster", tmp_path / "late.csv"


def test_grading_late_resubmissions(week, late_zip):
    assert_resumes(week, *late_zip, wanted=lambda path: "incoming" not in path)
    assert week.scores("w1") == {"1": "5.6", "2": "4"}


def test_a_wrong_upload_stays_set_aside(course, tmp_path):
    """Half of this download is last week's lesson, and its own has no work until it is taken in."""
    course.download({"ana_1_901_x.ipynb": course.work("w2", 3)})
    files = {"ana_1_902_x.ipynb": course.work("w2", 7), "bo_2_903_x.ipynb": course.work("w1", 5)}
    path = make_zip(tmp_path / "next.zip", files)
    assert_resumes(course, "grade", path, wanted=lambda path: path.endswith("course.db"))
    assert course.scores("w2") == {"1": "3"}


@pytest.mark.parametrize(
    "command",
    [
        "accept ana --lesson=w1 --handin=1",
        "deadline --lesson=w1 --student=ana 2027-03-06",
        "student bo --drop",
        "student bo --excuse=w1",
        "term",
        "mark --share=eva,sol",
        "export --lesson=w1 --sheet=COURSE/../late.csv --output=COURSE/out.csv --provisional",
    ],
)
def test_the_other_commands(week, late_zip, command):
    week.reservo(*late_zip)
    assert_resumes(week, *command.split())


def test_a_full_disk_is_named_and_loses_no_penalty(week, late_zip):
    def refuse(source, target, replace=os.replace):
        if "submitted" in str(target):
            raise OSError(errno.ENOSPC, "No space left on device", str(target))
        replace(source, target)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", refuse)
        assert "The disk is full" in week.reservo(*late_zip, code=1)
    assert "not graded yet" in week.term()["1"]["flags"]
    week.reservo("grade")
    assert week.scores("w1") == {"1": "5.6", "2": "4"}


@pytest.fixture
def unproved(monkeypatch):
    """Proving an assignment writes nothing, and is most of the time that releasing it takes."""
    monkeypatch.setattr(releasing, "_prove", lambda *_: Proof())


def test_releasing(course, unproved):
    path = course.folder / "source/w1/w1.ipynb"
    path.write_text(path.read_text().replace("# Week w1", "# New text"))
    assert_resumes(course, "release", "w1", parts=["release/**/*.ipynb"])
    assert "New text" in (course.folder / "release/w1/w1.ipynb").read_text()


@pytest.mark.slow
def test_upgrading(first_school, unproved):
    first_school.reservo("term")
    assert_resumes(first_school, "upgrade", "--lesson=4", "--apply", parts=["*/lesson04/*.ipynb"])
    assert 'lang=\\"es\\"' in next(first_school.folder.glob("release/lesson04/*")).read_text()


@pytest.mark.slow
def test_migrating(first_school):
    def wanted(path):
        return path.endswith(("course.db", "graded", "students.json", ".gradebook.db.part"))

    assert_resumes(first_school, "term", wanted=wanted, parts=["*.csv"])


@pytest.mark.slow
def test_making_a_course(tmp_path):
    def init(school):
        main(["init", str(school.folder)], standalone_mode=False)

    (school := School(tmp_path / "course")).folder.mkdir()
    for each in stopped_copies(school, init, lambda path: path.endswith("course.db"))[-2:]:
        init(each)
        assert sorted(os.listdir(each.folder)) == sorted(os.listdir(school.folder))
        assert state(each, ["*/*/*.ipynb"]) == state(school, ["*/*/*.ipynb"])
