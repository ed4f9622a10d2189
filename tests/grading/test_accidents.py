"""What happens to notebooks, and the right result. One class has it all, in each mode."""

import json
from copy import deepcopy

import accidents
import nbformat
import pytest
from running import MODES, open_runner
from school import FULL, LESSON, as_bytes

from autograder._lessons.lessons import NOTEBOOKS, find_item
from autograder._lessons.sample.work import cell_of, new_cell, solve

pytestmark = pytest.mark.slow

EXERCISE = find_item("03.2")
ANSWER, CHECK, NAME = "answer-03-2", "check-03-2", EXERCISE.names[0]
WITHOUT_IT = FULL - EXERCISE.points
CASES = {}


def case(status, score, *words):
    """The function damages a solved notebook, or returns the files to hand in instead."""

    def register(damage):
        CASES[damage.__name__] = damage, status, score, words
        return damage

    return register


def add_cell(notebook, source, before=ANSWER):
    cells = notebook["cells"]
    cells.insert(cells.index(cell_of(notebook, before)), new_cell(source, f"new-{len(cells)}"))


def answer_with(notebook, body):
    cell_of(notebook, ANSWER)["source"] = f"def {NAME}(text):\n    {body}"


def accident(function, *expected):
    CASES[function.__name__] = lambda n: function(n, EXERCISE.id), *expected[:2], expected[2:]


def extra_cell(name, source, *words):
    CASES[name] = lambda notebook: add_cell(notebook, source), "graded", FULL, words


def other_file(name, file, content, status, *words):
    CASES[name] = lambda notebook: {file: content}, status, None, words


accident(accidents.copy_answer, "repaired", FULL, ANSWER, "copied")
accident(accidents.copy_check, "repaired", FULL, CHECK, "counts once")
accident(accidents.delete_check, "repaired", FULL, CHECK, "missing")
accident(accidents.edit_check, "repaired", FULL, CHECK, "had been changed")
accident(accidents.strip_metadata, "repaired", FULL, "lost their metadata")
accident(accidents.answer_in_new_cell, "repaired", FULL, ANSWER, "another cell")
accident(accidents.answer_as_markdown, "repaired", FULL, ANSWER, "changed type")
accident(accidents.leave_a_warning, "graded", FULL)

extra_cell("loop", "while True: pass", "`while True: pass`", "limit of 2 s")
extra_cell(
    "stubborn_loop",
    "while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass",
    "limit of 2 s",
)
extra_cell("endless_output", "while True: print('x' * 1000)", "limit of 2 s")
extra_cell("memory", "x = []\nwhile True: x.append(b'x' * 10**7)", "200 MB of memory")
extra_cell("exit", "exit()", "`exit()`")
extra_cell("os_exit", "import os\nos._exit(0)", "`exit()`")
extra_cell("input", "input('?')", "`input()`")
extra_cell("thread", "import threading as t, time\nt.Thread(target=time.sleep, args=[999]).start()")
extra_cell("shell", "%pip install no-such-package\n!ls")
extra_cell("syntax_error", "def (")

other_file("empty", "a.ipynb", b"", "unreadable", "empty")
other_file("pdf", "a.pdf", b"%PDF-1.7", "unreadable", "PDF")
other_file("binary", "a.ipynb", bytes(range(256)), "unreadable", "not a Jupyter notebook")
other_file("other_json", "a.ipynb", b'{"a": 1}', "unreadable", "not a Jupyter notebook")
other_file("too_big", "a.ipynb", b" " * 1_000_001, "unreadable", "limit of 1 MB")
other_file(
    "other_course",
    "a.ipynb",
    as_bytes({"cells": [new_cell("import this", "a")], "metadata": {}}),
    "unrecognized",
    "no lesson of this course",
)


@case("graded", FULL)
def undamaged(notebook):
    pass


@case("repaired", FULL, ANSWER, "split")
def answer_split(notebook):
    answer = cell_of(notebook, ANSWER)
    second = deepcopy(answer) | {"id": "second", "source": f"{NAME} = first_half"}
    answer["source"] += f"\nfirst_half = {NAME}\ndel {NAME}"
    notebook["cells"].insert(notebook["cells"].index(answer) + 1, second)


@case("repaired", FULL, CHECK, "changed type")
def check_retyped(notebook):
    cell_of(notebook, CHECK)["cell_type"] = "raw"


@case("repaired", WITHOUT_IT, CHECK, "had been changed")
def check_edited_to_pass(notebook):
    answer_with(notebook, "return None")
    accidents.edit_check(notebook, EXERCISE.id)


@case("repaired", FULL, "lost their metadata")
def ids_stripped_too(notebook):
    notebook["metadata"] = {}
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        del cell["id"]


@case("repaired", FULL, "another cell")
def answer_at_the_end(notebook):
    notebook["cells"].append(new_cell(cell_of(notebook, ANSWER)["source"], "last"))
    answer_with(notebook, "raise NotImplementedError()")
    notebook["cells"].remove(cell_of(notebook, ANSWER))


@case("repaired", FULL, "`import math`", "read-only cell `setup`")
def import_in_locked_cell(notebook):
    cell_of(notebook, "setup")["source"] += "\nimport math"
    answer = cell_of(notebook, ANSWER)
    answer["source"] = f"math.pi\n{answer['source']}"


@case("graded", WITHOUT_IT, "`raise NotImplementedError()` is left", ANSWER)
def placeholder_left(notebook):
    answer_with(notebook, "raise NotImplementedError()\n    return text")


@case("repaired", FULL, "x (1).ipynb", "another name")
def renamed(notebook):
    return {"x (1).ipynb": notebook}


@case("repaired", FULL, "another name")
def no_extension(notebook):
    return {"tarea": notebook}


@case("graded", FULL)
def self_study_in_english(notebook):
    [path] = NOTEBOOKS.glob("en/03_*.ipynb")
    return {path.name: solve(path)}


@case("repaired", FULL, "`x.ipynb` was graded (it has more answers), and not `x (1).ipynb`")
def two_candidates(notebook):
    [path] = NOTEBOOKS.glob("es/03_*.ipynb")
    return {"x.ipynb": notebook, "x (1).ipynb": path.read_bytes()}


@case("graded", FULL)
def saved_elsewhere(notebook):
    notebook["metadata"] |= {
        "kernelspec": {"name": "conda-env-mine-py", "display_name": "Mine"},
        "widgets": {"application/vnd.jupyter.widget-state+json": {"a": {}}},
    }
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    return {None: b"\xef\xbb\xbf" + as_bytes(notebook).replace(b"\n", b"\r\n")}


@case("unreadable", None, "cut short")
def truncated(notebook):
    return {None: json.dumps(notebook).encode()[:9000]}


@case("graded", FULL)
def noisy_answer(notebook):
    cell_of(notebook, ANSWER)["source"] += (
        f"\nimport sys, warnings\nquiet = {NAME}\ndef {NAME}(text):\n    print(text)\n"
        "    print(text, file=sys.stderr)\n    warnings.warn(text)\n    return quiet(text)"
    )


@case("graded", WITHOUT_IT, CHECK, "limit of 2 s")
def loop_in_answer(notebook):
    answer_with(notebook, "while True: pass")


@case("graded", WITHOUT_IT, CHECK, "`exit()`")
def exit_in_answer(notebook):
    answer_with(notebook, "import os; os._exit(0)")


@case("graded", WITHOUT_IT)
def expected_text_printed(notebook):
    answer_with(notebook, f"print({EXERCISE.cases[0].expected!r})")


@case("graded", WITHOUT_IT)
def expected_value_returned(notebook):
    answer_with(notebook, "return 'booking_agent'")


@case("graded", WITHOUT_IT)
def checker_patched(notebook):
    answer_with(notebook, "return None")
    add_cell(
        notebook,
        "import autograder, autograder._checks.verdicts as v, autograder._checks.cells as c\n"
        "check = autograder.check = c.check = lambda *a, **k: None\n"
        "v.passes = lambda *a: True\nv.judge = c.judge = lambda *a: v.Verdict('right')",
    )


@pytest.fixture(scope="module", params=MODES)
def graded(request, new_school, tmp_path_factory):
    with open_runner(request.param):
        pass
    school = new_school.copy(tmp_path_factory.mktemp("accidents") / "course")
    for student, (damage, *_) in CASES.items():
        notebook = school.solved()
        for name, content in (damage(notebook) or {None: notebook}).items():
            school.hand_in(student, content, name)
    school.grade(mode=request.param, cell_seconds=2, memory_mb=200, notebook_mb=1)
    return school


@pytest.mark.parametrize("student", CASES)
def test_the_score_the_status_and_the_note(graded, student):
    _, status, score, words = CASES[student]
    row = graded.rows()[student]
    assert (row["status"], row["score"]) == (status, "" if score is None else str(score)), row
    assert all(word in row["notes"] for word in words), row["notes"]
    assert bool(row["notes"]) == bool(words), row["notes"]
    assert ("Sobre tu entrega" in graded.feedback(student)) == bool(words)


def test_feedback_is_in_the_notebooks_language(graded):
    assert "Your feedback" in graded.feedback("self_study_in_english")
    assert "Esto no es un cero" in graded.feedback("truncated")
    assert f"Faltaba la celda {CHECK}" in graded.feedback("delete_check")


def test_formgrader_gets_valid_notebooks_with_each_cell_once(graded):
    expected = nbgrader_ids(graded.solved())
    paths = list(graded.folder.glob(f"autograded/*/{LESSON}/*.ipynb"))
    assert len(paths) == sum(score is not None for _, _, score, _ in CASES.values())
    for path in paths:
        nbformat.validate(notebook := json.loads(path.read_bytes()))
        assert nbgrader_ids(notebook) == expected, path


def nbgrader_ids(notebook):
    labels = (cell["metadata"].get("nbgrader") for cell in notebook["cells"])
    return sorted(label["grade_id"] for label in labels if label)
