import csv
import io

import pytest
from downloads import BLACKBOARD, CANVAS, MOODLE_EN, MOODLE_ES, blackboard_row, moodle_row, person
from hypothesis import given
from hypothesis import strategies as st

from autograder._cli import open_course
from autograder._lms.tables import Table


@pytest.fixture
def graded(small_course):
    def graded(who, auto, manual=0, lms="moodle"):
        with (course := open_course(small_course.folder)).changing_people():
            student = course.register.identify(person(lms, who), "lesson02")
        small_course.hand_in(student, auto, manual)

    return graded


@pytest.fixture
def export(small_course, tmp_path):
    """The filled sheet, or None if there is none. What was printed is in `export.said`."""

    def export(text, *options, encoding="utf-8"):
        sheet, output = tmp_path / "in.csv", tmp_path / "out.csv"
        sheet.write_bytes(text.encode(encoding))
        output.unlink(missing_ok=True)
        result = small_course.run("export", "--sheet", sheet, "--output", output, *options)
        export.said = result.output
        assert sheet.read_bytes() == text.encode(encoding)
        assert result.exit_code == (0 if output.exists() else 1)
        return output.read_bytes().decode(encoding) if output.exists() else None

    return export


def column(text, name):
    return [row[name] for row in csv.DictReader(io.StringIO(text))]


@pytest.mark.parametrize(
    ("encoding", "separator", "maximum", "grade"),
    [
        ("utf-8-sig", ",", '"10,00"', '"6,25"'),
        ("utf-8-sig", ",", "10.00", "6.25"),
        ("cp1252", ";", "10", "6,25"),
        ("cp1252", ",", "10", "6.25"),
        ("utf-8", "\t", "1.000,00", "625,00"),
    ],
)
def test_only_the_grade_and_comment_change(graded, export, encoding, separator, maximum, grade):
    graded("1|Ana Núñez", 4, 1)
    rows = (
        MOODLE_ES.strip().replace(",", "|") + "\r\n"
        'Participante1|"Ana Núñez"|a@example.org|"Enviado\npara ""calificar"""|{}|MAX|Sí|-|-|{}\r\n'
        "|||\r\n"
        "Participante2| Íñigo Paz |i@example.org|Sin entrega|3|MAX|Sí|-|-|¡Ánimo!"
    )
    sheet = rows.replace("|", separator).replace("MAX", maximum)
    filled = export(sheet.format("", ""), encoding=encoding)
    assert filled == sheet.format(grade, "Reservo (lesson02): 5 of 8 points.")


def test_canvas_keeps_excused_and_missing_and_lists_both_sides(graded, export):
    for who in ("1|ana", "2|luis", "9|eva"):
        graded(who, 6, None, "canvas")
    sheet = (
        CANVAS + '"Núñez, Ana",1,A,a,G,{},85.00\n"Paz, Luis",2,B,l,G,EX,\n"Ruiz, Sol",3,C,s,G,,\n'
    )
    assert export(sheet.format("4.00")) == sheet.format("4.00")
    assert "with --provisional: 1\n  Núñez, Ana (1)" in export.said
    assert export(sheet.format("4.00"), "--provisional", "--overwrite") == sheet.format("15.00")
    for line in (
        "Filled 1 of 3 rows",
        "counts as 0: 1\n  Núñez, Ana (1)",
        "(excused): 1\n  Paz, Luis (2)",
        "was graded: 1\n  Ruiz, Sol (3)",
        "not on the LMS's list: 1\n  eva (9)",
        "Núñez, Ana (1) had 4.00",
    ):
        assert line in export.said


@pytest.mark.parametrize(
    ("titles", "options", "expected"),
    [
        ("Lección 2 (11),Lección 20 (12)", [], "7.50,"),
        ("Quiz (11),Reservo lesson02 (12)", [], ",7.50"),
        ("Tarea 1 (11),Tarea 2 (12)", ["--column", "tarea 1"], "7.50,"),
        ("Tarea (11),Tarea (12)", ["--column", "12"], ",7.50"),
        ("Tarea 1 (11),Tarea 2 (12)", [], None),
        ("Lesson 2 (11),Lesson 2 quiz (12)", [], None),
        ("Lesson 3 (11),Final Score", [], None),
    ],
)
def test_canvas_column(graded, export, titles, options, expected):
    graded("1|ana", 6, lms="canvas")
    start = f"Student,ID,Section,{titles}\n    Points Possible,,,10.00,10.00\nAna,1,G,"
    assert export(start + ",", *options) == (expected and start + expected)
    if not expected:
        assert "--column 11" in export.said and titles.split(",")[0] in export.said


@pytest.mark.parametrize("spanish", [False, True])
def test_blackboards_gradebook_stays_utf16(graded, export, spanish):
    for user in ("anunez", "lpaz"):
        graded(f"{user}|", 5, lms="blackboard")
    header, mark = BLACKBOARD, "," if spanish else "."
    if spanish:
        header = header.replace("Username", "Nombre de usuario").replace("up to", "hasta")
        header = header.replace("Total Pts", "Puntos totales").replace("Score", "Puntuación")
    rows = [("ANunez", "Ana Núñez", "{}"), ("lpaz", "Luis Paz", "Exempt")]
    sheet = header + "".join(blackboard_row(*row) for row in [*rows, ("e", "Eva 李", f"1{mark}5")])
    filled = export(sheet.format("Needs Grading"), encoding="utf-16")
    assert filled == sheet.format(f"12{mark}50")
    assert "replaced" not in export.said and "(exempt): 1" in export.said


@pytest.mark.parametrize(
    ("total", "grade"),
    [
        ("Total Pts: 1,200", "1200.00"),
        ("Total Pts: 1,125", "1125.00"),
        ("Total Pts: 12.125", "12.13"),
        ("Puntos totales: 1.200", "1200,00"),
        ("Puntos totales: 1,125", None),
    ],
)
def test_blackboards_thousands(graded, export, total, grade):
    graded("ana|", 6, 2, lms="blackboard")
    sheet = BLACKBOARD.replace("Total Pts: 20", total) + blackboard_row("ana", "Ana Paz", "{}")
    assert export(sheet.format("")) == (grade and sheet.format(grade))
    assert grade or "write it as 1,1250 or 1125" in export.said


@pytest.mark.parametrize("header", ["puede ser cambiada", "puede cambiarse"])
def test_a_locked_row_in_spain_and_in_mexico(graded, export, header):
    graded("1|Ana", 6)
    sheet = MOODLE_ES.replace("puede ser cambiada", header) + moodle_row(1, "Ana", can_change="No")
    assert export(sheet) == sheet


def test_moodles_traps_on_upload_are_named(graded, export):
    graded("1|Ana", 0)
    graded("2|Luis", 1)
    filled = export(MOODLE_EN + moodle_row(1, "Ana") + moodle_row(2, "Luis"))
    assert column(filled, "Grade") == ["0.00", "12.50"]
    assert "type the 0 in: 1\n  Ana (1)" in export.said and "Allow updating" in export.said


def test_a_reused_participant_number_finds_its_own_student(graded, export):
    graded("7|Ana Núñez", 2)
    graded("7|Luis Paz", 4)
    assert column(export(MOODLE_EN + moodle_row(7, "Luis Paz")), "Grade") == ["50.00"]
    assert export(MOODLE_EN + moodle_row(7, "Eva Sol")) is None
    assert "Is it this assignment's sheet?" in export.said


def test_anonymous_work_is_found_by_number(graded, export):
    graded("7|", 2)
    assert column(export(MOODLE_EN + moodle_row(7, "Luis Paz")), "Grade") == ["25.00"]


def test_a_groups_grade_goes_to_its_members_and_not_to_its_number(graded, export):
    graded("77|Equipo 3", 6)
    rows = ["1,Equipo 3", "2,Equipo 3", "77,Equipo 4"]
    sheet = "Identifier,Group,Grade,Maximum grade\n" + "".join(
        f"Participant {r},,8\n" for r in rows
    )
    assert column(export(sheet), "Grade") == ["6.00", "6.00", ""]


def test_folders_are_found_by_address_or_name_but_never_between_namesakes(graded, export):
    for folder in ("p1|", "Paz Luis|", "Eva Sol|"):
        graded(folder, 6, lms="folder")
    rows = map(moodle_row, range(1, 5), ["Ana", "Luis Paz", "Eva Sol", "Eva Sol"])
    assert column(export(MOODLE_EN + "".join(rows)), "Grade") == ["75.00", "75.00", "", ""]


def test_moodle_gets_nothing_above_the_maximum_or_in_a_locked_row(graded, export):
    graded("1|Ana", 6, 3)
    graded("2|Luis", 6)
    filled = export(MOODLE_EN + moodle_row(1, "Ana") + moodle_row(2, "Luis", can_change="No"))
    assert column(filled, "Grade") == ["100.00", ""]
    assert "Cut to the maximum" in export.said and "locked in Moodle" in export.said


def test_exporting_again_takes_new_marks_and_keeps_the_instructors_comment(graded, export):
    graded("1|Ana", 4.5, None)
    first = export(MOODLE_EN + moodle_row(1, "Ana", comment="<p>Bien.</p>"), "--provisional")
    graded("1|Ana", 4.5, 2)
    comments = [column(sheet, "Feedback comments")[0] for sheet in (first, export(first))]
    assert comments == [
        "<p>Bien.</p> Reservo (lesson02): 4.5 of 8 points; 2 still to be marked; provisional.",
        "<p>Bien.</p> Reservo (lesson02): 6.5 of 8 points.",
    ]


def test_a_grade_that_was_changed_in_the_lms_stays(graded, export):
    graded("1|Ana", 4)
    first = export(MOODLE_EN + moodle_row(1, "Ana"))
    changed = first.replace("50.00", "55.00")
    graded("1|Ana", 6)
    assert export(changed) == changed and "add --overwrite: 1\n  Ana (1) had 55.00" in export.said
    assert column(export(first), "Grade") == column(export(changed, "--overwrite"), "Grade")
    assert column(export(first), "Grade") == ["75.00"]


def test_canvas_with_split_names(graded, export):
    graded("1|ana", 6, lms="canvas")
    start = "LastName,FirstName,ID,Section,T (1)\n    Points Possible,,,,4.00\nRuiz,Eva,2,G,\n"
    assert export(start + "Núñez,Ana,1,G,") == start + "Núñez,Ana,1,G,3.00"
    assert "Ruiz, Eva (2)" in export.said


def test_work_with_no_time_is_not_final_under_a_late_policy(graded, export, small_course):
    graded("1|Ana", 6)
    sheet = MOODLE_EN + moodle_row(1, "Ana", "Tuesday, 2 March 2027, 9:15 AM")
    small_course.run("deadline", "2027-03-01")
    assert column(export(sheet), "Grade") == ["75.00"]
    small_course.configure("c.Reservo.late_percent_per_day = 10")
    assert export(sheet) == sheet and "a --time: 1\n  Ana (1)" in export.said


@pytest.mark.parametrize("name", ["course/../in.csv", "download.zip", "course/gradebook.db"])
def test_originals_are_never_overwritten(graded, export, tmp_path, name):
    graded("1|Ana", 6)
    (tmp_path / "download.zip").write_bytes(b"PK")
    assert export(MOODLE_EN + moodle_row(1, "Ana"), "--output", tmp_path / name) is None
    assert "would overwrite" in export.said


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("", "has no header"),
        ("PK\3\4\0\0", "is not a CSV file"),
        ("Identifier,Grade,Scale\nParticipant 1,,A\n", "not on a scale"),
        ("Identifier,Grade,Maximum grade\nParticipant 1,,1.000\n", "write it as 1 or 1000"),
        ("Student,ID,Section,T (1)\nAna,1,G,\n", "no Points Possible row"),
        (BLACKBOARD.replace("20 Score", "20 Letter"), "shown as Letter, not in points"),
        (CANVAS.replace("20.00", "0"), "line 3 .* must be a number above 0"),
    ],
)
def test_a_sheet_that_cannot_be_filled_names_the_cause(graded, export, sheet, message):
    graded("1|Ana", 6)
    assert export(sheet) is None
    assert all(part in export.said for part in message.split(" .* "))


_CELLS = st.text('a ñ,;"\n\r', max_size=5)


@given(st.lists(st.tuples(_CELLS, _CELLS), max_size=4), st.sampled_from(",;\t"), _CELLS)
def test_tables_agree_with_the_csv_module(tmp_path_factory, rows, separator, text):
    def written(rows):
        csv.writer(out := io.StringIO(), delimiter=separator).writerows([("id", "b", "c"), *rows])
        return out.getvalue().encode()

    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(written([(*row, "x") for row in rows]))
    table = Table(path, lambda header: "id" in header, "")
    assert table.to_bytes() == path.read_bytes()
    for row in table.rows:
        table.fill(row, 2, text)
    assert table.to_bytes() == written([(*row, text) for row in rows])
