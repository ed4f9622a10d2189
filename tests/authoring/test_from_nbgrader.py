"""What courses that were written for nbgrader bring with them."""

import json

import nbformat
import pytest
from assignments import answer, cell, empty_school, given, hand_in, tested, write_source, written
from every_kind import reservo

from autograder._cli import open_course
from autograder._lessons.course import add_lesson

F = "def f(x):\n    return (x + 1) * (x + 2) // (x + 2)"
TEST = "assert (f(1), f(2)) == (2, 3)"


@pytest.fixture
def school(tmp_path):
    return empty_school(tmp_path / "Stats [fall]")


def release(school, *flags, code=0):
    return reservo("release", "ps", "--course", school.folder, *flags, code=code)


def handed_out(school):
    folder = school.folder / "release/ps"
    return {p.relative_to(folder).as_posix(): p.read_text() for p in folder.rglob("*.*")}


def test_backups_and_the_pictures_of_a_model_answer_stay_behind(school):
    why = written()
    why.source, why.attachments = "![](attachment:a.png)", {"a.png": {"image/png": "U0VDUkVU"}}
    text = nbformat.v4.new_markdown_cell("![](attachment:b%20c.png)")
    text.attachments = {"b c.png": {"image/png": "UFVCTElD"}}
    source = write_source(school, "ps", [text, answer(F), tested(TEST), why])
    for name in ("work.ipynb.bak", "work.ipynb~", ".ipynb_checkpoints/a.ipynb", ".git/HEAD"):
        (source.parent / name).parent.mkdir(exist_ok=True)
        (source.parent / name).write_bytes(source.read_bytes())
    source.with_name("work.csv").write_text("a,b")
    reservo("kit", "--output", school.folder / "release/ps")
    release(school)
    next((school.folder / "release/ps").glob("*.whl")).unlink()  # A new release has left it.
    files = handed_out(school)
    assert sorted(files) == ["work.csv", "work.ipynb"]
    assert "UFVCTElD" in files["work.ipynb"] and "U0VDUkVU" not in files["work.ipynb"]


def test_every_other_copy_of_a_solution_is_refused(school):
    why = written()
    why.source = "As in ![this](my%20plot.png)."
    source = write_source(school, "ps", [answer(F), tested(TEST), why])
    copies = {
        "old.txt": source.read_text(),
        "export.html": "".join(f"<span>{letter}</span>" for letter in F),
        "work.pdf": "%PDF",
        "ps_Solutions.pdf": "%PDF",
        "work.py": f"### BEGIN SOLUTION\n{F}\n### END SOLUTION",
        "tests.txt": "### BEGIN HIDDEN TESTS",
        "my plot.png": "",
    }
    for name, text in copies.items():
        source.with_name(name).write_text(text)
    said = release(school, code=1)
    assert [name for name in copies if f"{name} would be handed out" not in said] == []
    assert "--allow 'my plot.png'" in said and not (school.folder / "release").exists()


def test_what_is_allowed_is_remembered_until_it_changes(school):
    cells = [given(F), answer(F), tested(TEST), tested("assert 1", "free")]
    source = write_source(school, "ps", cells)
    assert "--allow answer --allow test --allow free" in release(school, code=1)
    assert "Cell free: a blank" in release(school, "--allow=answer", "--allow=test", code=1)
    release(school, "--allow=answer", "--allow=test", "--allow=free")
    assert "but for what you allowed in answer, test, free" in release(school)
    cells[-1].source = "assert 2"
    write_source(school, "ps", cells)
    source.with_name("notes.txt").write_text(F)
    assert release(school, code=1).endswith("flag: --allow notes.txt --allow free\n")


def test_old_metadata_gets_its_remedy(school):
    old = answer(F)
    old.metadata.nbgrader["schema_version"] = 1
    write_source(school, "ps", [old])
    assert "nbgrader update source/ps" in release(school, code=1)


def test_a_new_test_with_no_points_is_pointed_out_once(school):
    write_source(school, "ps", [answer(F), tested(TEST), tested(TEST, "extra", 0)])
    assert "worth 0 points: extra" in release(school)
    assert "worth 0" not in release(school)


def test_our_lessons_can_be_made_in_a_folder_with_brackets(school):
    course = open_course(school.folder, create=True)
    assert add_lesson(course, "02", "en") and not add_lesson(course, "02", "es")
    [path] = (school.folder / "release/lesson02").iterdir()
    assert "BEGIN SOLUTION" not in path.read_text(encoding="utf-8")


def test_a_new_course_is_not_taken_for_the_users_default_one(school, tmp_path, monkeypatch):
    (tmp_path / "nbgrader_config.py").write_text(f"c.CourseDirectory.root = {str(school.folder)!r}")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    reservo("new", "sales", "--course", str(tmp_path / "stats"))
    assert (tmp_path / "stats/source/sales/sales.ipynb").exists()


def test_answers_in_a_python_file(school):
    source = write_source(school, "ps", [given("from model import f\nimport helper"), tested(TEST)])
    solution = "def f(x):\r\n    ### BEGIN SOLUTION\r\n    return x + 1\r\n    ### END SOLUTION\r\n"
    source.with_name("model.py").write_bytes(solution.encode())
    source.with_name("helper.py").write_text("A = 1\n")
    release(school)
    assert "x + 1" not in (starter := handed_out(school)["model.py"]) and "def f" in starter
    right = {"model.py": "f = lambda x: 1 + x", "helper.py": "A = 1\r\n", ".gitignore": "*.pyc"}
    work = {
        "absent": {},
        "blank": {"model.py": starter},
        "changed": right | {"helper.py": "A = 2"},
        "right": right | {".git/HEAD": "main"},
    }
    for student, files in work.items():
        folder = hand_in(school, student, "ps", {}).parent
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
    assert [(r.score, [note.code for note in r.remarks]) for r in school.grade().results] == [
        (0, ["no_script"]),
        (0, []),
        (2, ["other_script"]),
        (2, []),
    ]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("n = int(open('{}/n.txt').read())", "the sandbox hides it"),
        ("import sys\nsys.path.append('{}')\nfrom private import n", "the sandbox hides it"),
        ("import os\nn = int(os.environ['STEP'])", "hides the environment variable STEP"),
    ],
)
def test_the_sandbox_is_named_as_the_cause_and_a_setting_opens_it(
    school, tmp_path_factory, monkeypatch, code, said
):
    (shared := tmp_path_factory.getbasetemp() / "shared").mkdir(exist_ok=True)
    (shared / "n.txt").write_text("1")
    (shared / "private.py").write_text("n = 1")
    monkeypatch.setenv("STEP", "1")
    write_source(school, "ps", [answer(F), tested(f"{code.format(shared)}\nassert f(n) == 2")])
    assert said in release(school, code=1)
    settings = f"c.Reservo.readable = [{str(shared)!r}]\nc.Reservo.variables = {{'STEP': '1'}}"
    empty_school(school.folder, settings)
    release(school)
    hand_in(school, "ana", "ps", {"answer": f"{F}\nopen('{shared}/n.txt', 'w')"})
    assert school.grade().results[0].score == 2 and (shared / "n.txt").read_text() == "1"


def test_a_class_that_uses_input_needs_no_eye_and_keeps_its_output(school):
    ask = cell("ask", "name = input()", 1, solution=True, grade=True)
    write_source(school, "ps", [ask, answer(F), tested(TEST)])
    release(school)
    typed = {"output_type": "stream", "name": "stdout", "text": ["Name: ", "Ana"]}
    for number in range(8):
        own = {"ask": "name = input('Name: ')", "answer": F if number else "f = eval(input())"}
        path = hand_in(school, f"s{number}", "ps", own | {"test": ""} if number > 1 else own)
        work = json.loads(path.read_bytes())
        work["cells"][0]["outputs"] = [typed]
        path.write_text(json.dumps(work))
    said = reservo("grade", "--course", school.folder)
    assert "Needs your eye (7)" in said and said.count("input()") == 1 and "s1 " not in said
    assert said.count("is read-only") == 1 and "6 submissions of ps" in said
    shown = nbformat.read(school.folder / "autograded/s1/ps/work.ipynb", 4).cells[0].outputs
    assert [output.text for output in shown][1:] == ["Name: Ana"]
    assert "Name: Ana" in school.feedback("s1", "ps")
