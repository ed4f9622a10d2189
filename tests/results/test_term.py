"""One person, every week, and their total."""

import pytest

ANA, LUIS, NAMESAKE = "Ana Paz|ana@x.org|1", "Luis Gil|l1@x.org|1", "Luis Gil|l2@x.org|1"


@pytest.fixture
def weeks(course):
    work = course.work
    course.moodle(
        (f"11|{ANA}", work("w1", 8)),
        (f"12|{LUIS}", work("w1", 4)),
        (f"13|{NAMESAKE}", work("w1", 2)),
    )
    course.moodle(
        (f"21|{NAMESAKE}", work("w2", 6)),
        ("22|Ana M. Paz|ANA@x.org|1", work("w2", 5)),
        (f"23|{LUIS}", None),
    )
    return course


def totals(course):
    return {student: row["total"] for student, row in course.term().items()}


def test_addresses_join_people_and_keep_namesakes_apart(weeks):
    term = weeks.term()
    assert list(term["11"])[:5] == ["student_id", "student_name", "w1", "w2", "total"]
    points = {student: (row["w1"], row["w2"], row["total"]) for student, row in term.items()}
    assert points == {"11": ("8", "5", "65"), "12": ("4", "0", "20"), "13": ("2", "6", "40")}
    assert set(weeks.scores("w2")) == {"21", "22", "23"}
    assert "handed in nothing for w2" in (weeks.folder / "report.html").read_text(encoding="utf-8")


def test_weights_the_lowest_and_excuses(weeks):
    weeks.configure(weights={"w1": 3, "w2": 1})
    assert totals(weeks)["11"] == "72.5"
    weeks.reservo("student", "l1@x.org", "--excuse", "w2")
    assert totals(weeks)["12"] == "40"
    weeks.configure(drop_lowest=1)
    assert totals(weeks) == {"11": "80", "12": "40", "13": "60"}
    weeks.configure(weights={"w1": 3, "w2": 1, "still to come": 2}, drop_lowest=0)
    assert totals(weeks)["11"] == "72.5"
    weeks.configure(weights={"w9": 1})
    assert "no lesson 'w9'" in weeks.reservo("term", code=1)


def test_what_is_open_is_flagged(course):
    course.moodle((f"11|{ANA}", course.work("w1", 8, "My answer")), (f"12|{LUIS}", b"%PDF"))
    term = course.term()
    assert "2 pending" in term["11"]["flags"]
    assert term["12"]["w1"] == "" and "unreadable" in term["12"]["flags"]


def test_a_name_alone_is_a_question(course):
    for week in (1, 2):
        names = ["Ana Paz", "Luis Gil", "Luis Gil"]
        rows = [
            (f"{week}{n}|{name}||1", course.work(f"w{week}", n)) for n, name in enumerate(names, 1)
        ]
        course.moodle(*rows, sheet=False)
    assert "Is each of these one person?" in course.reservo("term") and len(course.term()) == 6
    assert sorted(course.term("--merge-names")) == ["11", "12", "13", "22", "23"]
    assert "could be" in course.reservo("student", "Luis Gil", code=1)
    course.reservo("student", "12", "--merge", "23")
    term = course.term("--merge-names")
    assert {s: row["w2"] for s, row in term.items()} == {"11": "1", "12": "3", "13": "2"}
    course.reservo("student", "21", "--split", "11")
    term = course.term("--merge-names")
    assert (len(term), term["21"]["flags"]) == (4, "")


def test_a_login_joins_platforms_and_a_shared_placeholder_joins_nobody(course):
    course.moodle(
        ("11|Ana Paz|apaz@x.org|1", course.work("w1", 8)),
        ("12|Bo Li|none|1", course.work("w1", 1)),
        ("13|Cy Wu|none|1", course.work("w1", 1)),
    )
    course.moodle(("21|Di Oz|none|1", course.work("w2", 3)))
    course.download({"apaz/w3.ipynb": course.work("w3", 7)})
    term = course.term()
    assert (sorted(term), term["11"]["w3"]) == (["11", "12", "13", "21"], "7")


def test_each_member_gets_the_groups_grade(weeks):
    sheet = weeks.folder.with_name("groups.csv")
    rows = [
        "31,Ana Paz,ana@x.org,Team 1",
        "32,Luis Gil,l1@x.org,Team 1",
        "33,Luis Gil,l2@x.org,Team 2",
    ]
    sheet.write_text(
        "\n".join(["Identifier,Full name,Email address,Group,Grade", *(f"{r}," for r in rows)])
    )
    weeks.download(
        {"Team 1_7_assignsubmission_file/x.ipynb": weeks.work("w3", 7)}, "--roster", sheet
    )
    assert {s: row["w3"] for s, row in weeks.term().items()} == {"11": "7", "12": "7", "13": "0"}


@pytest.mark.parametrize("by_nbgrader", [False, True])
def test_a_student_leaves_and_comes_back_with_their_marks(course, by_nbgrader):
    rows = (f"11|{ANA}", course.work("w1", 8, "Mine")), (f"12|{LUIS}", course.work("w1", 4))
    course.moodle(*rows)
    with course.gradebook() as book:
        book.find_grade("why-w1", "w1", "w1", "11").manual_score = 1.5
        book.find_comment("why-w1", "w1", "w1", "11").manual_comment = "Nearly"
        book.db.commit()
    course.reservo("grade")
    with course.gradebook() as book:
        book.remove_student("11") if by_nbgrader else None
    course.reservo("student", "ana paz", "--drop")
    course.moodle(*rows)
    assert (list(course.scores("w1")), list(course.term())) == (["12"], ["12"])
    course.reservo("student", "11", "--restore")
    assert course.scores("w1")["11"] == "9.5" and "Nearly" in course.feedback("11", "w1")
    with course.gradebook() as book:
        assert book.find_submission("w1", "11").score == 9.5


def test_a_lesson_stays_when_the_only_person_who_handed_it_in_is_dropped(weeks):
    weeks.moodle((f"31|{ANA}", weeks.work("w3", 8)), (f"32|{LUIS}", None))
    before = totals(weeks)
    weeks.reservo("student", "ana", "--drop")
    assert (
        totals(weeks) == {"12": before["12"], "13": before["13"]} == {"12": "13.33", "13": "26.67"}
    )


def test_one_export_fills_every_column_of_a_canvas_gradebook(course):
    for week, points in (("w1", 8), ("w2", 5)):
        course.download({f"pazana_314_9{week[1]}00_x.ipynb": course.work(week, points)})
    sheet, filled = course.folder / "in.csv", course.folder / "out.csv"
    sheet.write_text(
        "Student,ID,Section,W2 (2),Essay (3),W1 (1)\nPoints Possible,,,20,5,10\nAna Paz,314,A,,4,\n"
    )
    course.reservo("export", "--sheet", sheet, "--output", filled)
    assert filled.read_text().splitlines()[2] == "Ana Paz,314,A,10.00,4,8.00"


def test_a_course_of_the_first_release_is_joined_by_the_addresses_that_it_kept(first_school):
    first_school.reservo("term")
    rows = (first_school.folder / "term.csv").read_text(encoding="utf-8").splitlines()
    assert len(rows) == 1 + 5 + 2 and rows[1].startswith("101,Ana Núñez,8.5,8,0,")
    assert not list(first_school.folder.glob("*edited*"))


def test_the_report_tells_the_excused_from_the_missing_and_set_aside_work_from_work_that_counts(
    weeks,
):
    weeks.moodle((f"31|{ANA}", weeks.work("w1", 5)), (f"32|{LUIS}", None), options=["--lesson=w3"])
    weeks.reservo("student", "l1@x.org", "--excuse=w2", "--excuse=w3")
    report = (weeks.folder / "report.html").read_text(encoding="utf-8")
    assert "</b> handed in nothing" not in report and report.count("<b>1</b> excused") == 2
    assert "x.ipynb <b>not graded</b>" in report
    assert weeks.reservo("student", "ana").endswith("x.ipynb  (not graded)\n")
