"""Nothing that is lost, restored or damaged changes a grade in silence."""

import csv
import os
import shutil
import zipfile
from datetime import timedelta
from random import Random
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from assignments import answer, generate, tested, write_source

from autograder._basics.times import read_timestamp
from autograder._course.folder import Course
from autograder._execution import Runner
from autograder._execution.sandbox import Unavailable
from autograder._grading import grader

ANA, BO = "Ana Paz|ana@x.org", "Bo Li|bo@x.org"


def totals(course):
    return {student: row["total"] for student, row in course.term().items()}


def in_formgrader(course, student, lesson, score):
    with course.gradebook() as book:
        grade = book.find_grade(f"why-{lesson}", lesson, lesson, student)
        grade.manual_score, grade.needs_manual_grade = score, score is None
        book.db.commit()


@pytest.fixture
def weeks(course):
    """Week 1's gradebook is in ../backup.db. Ana's mark was 1 then, and is 2 now."""
    course.configure(late_percent_per_day=10)
    course.moodle(
        (f"11|{ANA}|1", course.work("w1", 8, "Mine")), (f"12|{BO}|1", course.work("w1", 4))
    )
    in_formgrader(course, "11", "w1", 1)
    course.reservo("grade")
    shutil.copy(course.folder / "gradebook.db", course.folder.with_name("backup.db"))
    in_formgrader(course, "11", "w1", 2)
    course.reservo("deadline", "--lesson=w2", "2027-03-07")
    course.reservo("deadline", "--lesson=w2", "--student=ana", "2027-03-09")
    course.moodle(
        (f"21|{ANA}|8", course.work("w2", 6, "Mine")), (f"22|{BO}|8", course.work("w2", 5))
    )
    in_formgrader(course, "21", "w2", 0.5)
    course.reservo("student", "bo", "--excuse=w1")
    assert totals(course) == {"11": "82.5", "12": "45"}
    return course


@pytest.mark.parametrize("loss", ["older", "deleted", "student", "assignment"])
def test_what_the_gradebook_lost_is_entered_again(weeks, loss):
    before = weeks.cell_scores()
    if loss == "older":
        shutil.copy(weeks.folder.with_name("backup.db"), weeks.folder / "gradebook.db")
    elif loss == "deleted":
        (weeks.folder / "gradebook.db").unlink()
    else:
        with weeks.gradebook() as book:
            book.remove_student("21") if loss == "student" else book.remove_assignment("w2")
    said = weeks.reservo("grade")
    assert "Notebooks run: 0" in said and "Changed" not in said
    assert (totals(weeks), weeks.cell_scores()) == ({"11": "82.5", "12": "45"}, before)
    with weeks.gradebook() as book:
        ana, bo = (book.find_submission("w2", student) for student in ("21", "22"))
        assert (book.find_submission("w1", "11").score, ana.score) == (10, 6.5)
        assert (ana.total_seconds_late, bo.late_submission_penalty) == (0, 0.5)


def test_a_mark_given_or_cleared_in_formgrader_counts_even_after_a_restore(weeks):
    shutil.copy(weeks.folder.with_name("backup.db"), weeks.folder / "gradebook.db")
    in_formgrader(weeks, "11", "w1", 1.5)
    assert totals(weeks)["11"] == "80"
    in_formgrader(weeks, "11", "w1", None)
    assert "w1: 2 pending" in weeks.term()["11"]["flags"]


@pytest.mark.parametrize(
    "gone",
    [
        "submitted/*/w2",
        "submitted/11/w1/*.ipynb",
        "autograded",
        "feedback",
        "*.csv",
        "source/w2",
        ".reservo/files",
    ],
)
def test_a_missing_folder_changes_no_total(weeks, gone):
    files = {path: path.read_bytes() for path in weeks.folder.glob("submitted/*/*/*")}
    pages = weeks.feedback("21", "w2")
    for path in list(weeks.folder.glob(gone)):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert totals(weeks) == {"11": "82.5", "12": "45"}
    assert "Changed" not in weeks.reservo("grade", "--force")
    assert {path: path.read_bytes() for path in weeks.folder.glob("submitted/*/*/*")} == files
    assert (
        weeks.feedback("21", "w2") == pages and len(list(weeks.folder.glob("autograded/*/*"))) == 4
    )


def test_an_older_copy_of_submitted_changes_no_grade(weeks, tmp_path):
    shutil.copytree(weeks.folder / "submitted", tmp_path / "copy")
    weeks.moodle((f"21|{ANA}|9", weeks.work("w2", 8, "Mine")))
    shutil.copytree(tmp_path / "copy", weeks.folder / "submitted", dirs_exist_ok=True)
    assert "keeps the w2 that already counts" in weeks.reservo("grade")
    assert weeks.scores("w2")["21"] == "8.5"
    assert "points = 8" in (weeks.folder / "submitted/21/w2/x.ipynb").read_text()


@pytest.mark.parametrize("size", [None, 0, 5000])
def test_a_lost_or_damaged_record_stops_with_the_remedy(weeks, size):
    path = weeks.folder / ".reservo/course.db"
    path.unlink() if size is None else os.truncate(path, size)
    said = weeks.reservo("term", code=1)
    assert str(path) in said and "backup" in said and "Traceback" not in said
    path.unlink()
    weeks.reservo("grade", "--rebuild")
    assert weeks.scores("w2") == {"21": "6.5", "22": "4.5"}


def test_a_damaged_file_of_a_student_is_named(weeks):
    shutil.rmtree(weeks.folder / "submitted")
    for path in weeks.folder.glob(".reservo/files/*"):
        os.truncate(path, 10)
    said = weeks.reservo("grade", code=1)
    assert ".reservo/files/" in said and "x.ipynb, which 11 handed in for w1" in said


def test_an_extension_is_kept_or_refused(weeks):
    grant = "deadline", "--lesson=w2", "--student=bo", "2027-03-09"
    with Course(weeks.folder).locked():
        assert "Another `reservo` command" in weeks.reservo(*grant, code=1)
    settings = (path := weeks.folder / "nbgrader_config.py").read_text()
    path.write_text(
        "from nbgrader.plugins import BasePlugin\nclass Bad(BasePlugin):\n"
        "    def late_submission_penalty(self, *_): raise ValueError('oops')\n"
        "c.AssignLatePenalties.plugin_class = Bad"
    )
    assert "plugin failed on 22: ValueError: oops" in weeks.reservo(
        *grant[:3], "2027-03-08 9:00", code=1
    )
    path.write_text(settings)
    assert "2027-03-08 at 09:00" not in weeks.reservo(*grant[:2])


@pytest.mark.parametrize("first_is_dated", [True, False])
def test_an_older_zip_with_no_roster_does_not_replace_newer_work(course, tmp_path, first_is_dated):
    def download(day, points):
        entry = zipfile.ZipInfo("Ana Paz_1_assignsubmission_file/x.ipynb", (2026, 3, day, 9, 0, 0))
        return course.download({entry: course.work("w1", points)})

    course.moodle((f"1|{ANA}|4", course.work("w1", 8))) if first_is_dated else download(4, 8)
    assert "keeps the w1" in download(1, 2) and course.scores("w1") == {"1": "8"}


def test_new_work_with_no_time_is_not_final_until_it_gets_one(course, tmp_path):
    def exported():
        sheet = course.folder.with_name("sheet.csv")
        course.reservo("export", "--lesson=w1", "--sheet", sheet, "--output", tmp_path / "out.csv")
        return next(csv.DictReader((tmp_path / "out.csv").open()))["Grade"]

    course.configure(late_percent_per_day=10)
    course.reservo("deadline", "--lesson=w1", "2027-03-02")
    course.moodle((f"1|{ANA}|1", course.work("w1", 3)))
    assert exported() == "3.00"
    for hand_in in (
        lambda: course.moodle((f"1|{ANA}|1", course.work("w1", 6)), sheet=False),
        lambda: course.moodle((f"1|{ANA}|1", course.work("w1", 7))),  # The worksheet is an old one.
        lambda: course.hand_in("1", course.work("w1", 8), "x.ipynb", "w1"),
    ):
        hand_in()
        course.reservo("grade")
        assert "lateness is unknown" in course.rows("w1")["1"]["notes"] and exported() == ""
        assert "lateness unknown" in course.term()["1"]["flags"]
    course.reservo("accept", "ana", "--lesson=w1", "--time=2027-03-03 10:00")
    assert exported() == "7.20"


def name_zone(course, zone):
    with (course.folder / "nbgrader_config.py").open("a") as file:
        file.write(f"c.NbGraderAPI.timezone = {zone!r}\n")


def test_naming_the_zone_later_makes_nobody_late(course):
    course.configure(late_cutoff_days=0)
    course.reservo("deadline", "--lesson=w1", "2027-03-01 10:00")
    course.moodle((f"1|{ANA}|1", course.work("w1", 8)))
    name_zone(course, "America/Mexico_City")
    course.reservo("grade")
    assert course.rows("w1")["1"]["score"] == "8"
    with course.gradebook() as book:
        assert (
            book.find_assignment("w1").duedate.hour
            == book.find_submission("w1", "1").timestamp.hour
            == 16
        )


@pytest.mark.parametrize(
    ("due", "stamp", "score"),
    [
        ("2027-10-30", "2027-10-31 23:30:00.000000 CET", "7.2"),  # That day has 25 hours.
        ("2027-03-27", "2027-03-29 00:30:00.000000 CEST", "6.4"),  # That one has 23.
        ("2027-07-01", "2027-07-01 23:30:00.000000 CEST", "8"),
        ("2027-07-01", "2027-07-01 18:30:00.000000 EDT", "7.2"),
    ],
)
def test_days_late_follow_the_wall_clock(course, due, stamp, score):
    name_zone(course, "Europe/Madrid")
    course.configure(late_percent_per_day=10)
    course.reservo("deadline", "--lesson=w1", due)
    course.hand_in("ana", course.work("w1", 8), "x.ipynb", "w1")
    path = course.hand_in("ana", stamp.encode(), "timestamp.txt", "w1")
    course.reservo("grade")
    assert (course.scores("w1"), path.read_text()) == ({"ana": score}, stamp)


def test_an_abbreviation_of_several_zones_is_not_guessed():
    assert read_timestamp("2027-01-01 10:00:00 CST") is None
    assert (
        read_timestamp("2027-01-01 10:00:00 CST", [ZoneInfo("Asia/Shanghai")]).utcoffset().seconds
        == 8 * 3600
    )
    assert read_timestamp("2027-01-01 10:00:00.000000 -03").utcoffset() == -timedelta(hours=3)


def test_every_command_names_a_lesson_in_the_same_ways(course):
    write_source(course, "lesson03", [answer("points = 1"), tested("points")])
    generate(course, "lesson03")
    for name in ("03", "3", "Lesson03", "source/lesson03/"):
        course.reservo("grade", "--lesson", name)
        assert "lesson03 has no deadline" in course.reservo("deadline", "--lesson", name)


def test_history_names_extra_credit_as_a_mark(weeks):
    with weeks.gradebook() as book:
        book.find_grade("t-w1", "w1", "w1", "12").extra_credit = 1
        book.db.commit()
    weeks.term()
    assert "4 → 5, a mark by hand</p>" in (weeks.folder / "report.html").read_text(encoding="utf-8")


def test_with_no_isolation_it_asks_at_a_terminal_and_stops_elsewhere(
    course, own_runner, monkeypatch
):
    def unavailable(*_, **__):
        raise Unavailable("it needs Linux")

    monkeypatch.setattr(Runner, "_open_sandbox", unavailable)
    marker = course.folder / "ran"
    course.hand_in(
        "ana", course.work("w1", f"open({str(marker)!r}, 'w').write('x')"), "x.ipynb", "w1"
    )
    said = course.reservo("grade", code=1)
    assert all(way in said for way in ("container", "WSL", "--mode kernel")) and not marker.exists()
    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr(grader.click, "confirm", lambda *_, **__: True)
    assert course.grade().executed == 1 and marker.exists()


def test_a_crash_leaves_its_traceback_in_a_log(course, monkeypatch, tmp_path):
    monkeypatch.undo()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(Course, "find_lesson", lambda *_: 1 / 0)
    said = course.reservo("deadline", "--lesson=w1", code=1)
    [log] = tmp_path.glob("reservo-crash-*.log")
    assert str(log) in said and "Traceback" not in said and "ZeroDivisionError" in log.read_text()


STEPS = "hand_in hand_in old_zip accept due extend mark excuse drop restore lose"


class Model:
    """What the term should come to, for people who keep one number all term."""

    def __init__(self):
        self.work, self.counts, self.marks, self.due, self.extra_days = {}, {}, {}, {}, {}
        self.excused, self.dropped = set(), set()

    def points(self, who, lesson):
        if (who, lesson) not in self.work:
            return 0
        day, points = self.work[who, lesson][self.counts[who, lesson]]
        late = day - self.due.get(lesson, 99) - self.extra_days.get((who, lesson), 0)
        return (points + self.marks.get((who, lesson), 0)) * (1 - min(max(late, 0), 10) / 10)

    def totals(self):
        lessons, found = {lesson for _, lesson in self.work}, {}
        for who in {who for who, _ in self.work} - self.dropped:
            counted = [
                self.points(who, each) for each in lessons if (who, each) not in self.excused
            ]
            found[who] = round(10 * sum(counted) / len(counted), 2) if counted else None
        return found


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_random_terms_agree_with_a_simple_model(course, tmp_path, seed):
    rng, model, book = Random(seed), Model(), course.folder / "gradebook.db"
    course.configure(late_percent_per_day=10)
    rows, backups = [], [book.read_bytes()]
    for day in range(1, 25):
        who, lesson = key = rng.choice(
            [*model.work] * 2 + [(rng.choice("12"), rng.choice(["w1", "w2"]))]
        )
        step = rng.choice(STEPS.split())
        if step == "hand_in" or key not in model.work:
            points = rng.randint(1, 8)
            rows.append(
                (
                    f"{who}|Person {who}|p{who}@x.org|{day}",
                    course.work(lesson, f"{points}  # {day}", "Mine"),
                )
            )
            course.moodle(rows[-1])
            model.work.setdefault(key, []).append((day, points))
            model.counts[key] = len(model.work[key]) - 1
        elif step == "old_zip":
            course.moodle(rng.choice(rows), sheet=rng.random() < 0.5)
        elif step == "accept":
            model.counts[key] = rng.randrange(len(model.work[key]))
            course.reservo("accept", who, "--lesson", lesson, "--handin", model.counts[key] + 1)
        elif step == "due":
            model.due[lesson] = rng.randint(1, 15)
            course.reservo("deadline", "--lesson", lesson, f"2027-03-{model.due[lesson]:02}")
        elif step == "extend" and lesson in model.due:
            model.extra_days[key] = rng.randint(1, 5)
            until = f"2027-03-{model.due[lesson] + model.extra_days[key]:02}"
            course.reservo("deadline", "--lesson", lesson, "--student", who, until)
        elif step == "mark" and who not in model.dropped:
            course.reservo("grade")
            model.marks[key] = rng.choice([0.5, 1, 2])
            in_formgrader(course, who, lesson, model.marks[key])
        elif step == "excuse":
            model.excused ^= {key}
            course.reservo(
                "student", who, "--excuse" if key in model.excused else "--unexcuse", lesson
            )
        elif step == "drop":
            model.dropped ^= {who}
            course.reservo("student", who, "--drop" if who in model.dropped else "--restore")
            course.reservo("grade")
        elif step == "restore":
            book.write_bytes(rng.choice(backups))
        elif step == "lose":
            shutil.rmtree(
                course.folder / rng.choice(["submitted", "autograded"]), ignore_errors=True
            )
        found = {who: float(total) if total else None for who, total in totals(course).items()}
        assert found == pytest.approx(model.totals(), abs=0.011), (day, step, key)
        backups.append(book.read_bytes())
