"""`reservo check` says what the grader will say."""

import shutil
from html import escape

import accidents
import nbformat
import pytest
from click.testing import CliRunner
from school import as_bytes

from autograder._cli import main
from autograder._lessons.lessons import NOTEBOOKS, find_item, lab_names, lesson_numbers
from autograder._lessons.sample.work import cell_of, released, solve


def check(*arguments):
    result = CliRunner().invoke(main, ["check", *map(str, arguments)], catch_exceptions=False)
    return result.exit_code, result.output


def saved(folder, notebook, name="03_ruteo_por_reglas.ipynb"):
    (folder / name).write_bytes(as_bytes(notebook))
    return folder / name


def test_solved_notebooks_of_every_edition_pass_with_no_warning(new_school, tmp_path):
    blanks = [released(new_school.folder, lesson) for lesson in lesson_numbers()]
    blanks += [path for path in NOTEBOOKS.glob("en/*.ipynb") if path.name[:2] != "00"]
    paths = [saved(tmp_path, solve(blank), blank.name) for blank in blanks]
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    code, output = check(*paths)
    assert code == 0 and not any(sign in output for sign in ("✗", "○", "  ! ")), output
    assert output.count("Visible checks passed") == 7 + len(lab_names())
    assert output.count("Comprobaciones visibles") == 7
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("mode", ["auto", "kernel"])
def test_a_mistake_and_a_blank_fail_and_are_explained(new_school, tmp_path, mode):
    notebook, mistake = new_school.solved(), find_item("03.3").mistakes[0]
    cell_of(notebook, "answer-03-3")["source"] = mistake.code
    cell_of(notebook, "answer-03-1")["source"] = ""
    slip = find_item("03.4").solution.replace("fixed, broken = [], []", "fixed = broken = []")
    cell_of(notebook, "answer-03-4")["source"] = slip
    code, output = check(saved(tmp_path, notebook), "--mode", mode)
    assert "`fixed = broken = []`. Los dos nombres son una misma colección" in output
    assert code == 1 and mistake.advice.in_("es").strip() in output
    assert "○ Sin intentar · 03.1" in output and "✓ Correcto · 03.2" in output


def test_feedback_gives_the_same_advice_and_no_hidden_case(school):
    notebook, exercise = school.solved(), find_item("03.3")
    cell_of(notebook, "answer-03-3")["source"] = exercise.solution.replace("+= 1", "=+ 1")
    for student in ("ana", "luis"):  # The second is told without a run of their own.
        school.hand_in(student, as_bytes(notebook), "03_ruteo_por_reglas.ipynb", "lesson03")
    school.grade()
    pages = [path.read_text(encoding="utf-8") for path in school.folder.glob("feedback/*/*/*.html")]
    assert ["<code>correct =+ 1</code>" in page for page in pages] == [True, True]
    hidden = [escape(case.call) for case in exercise.cases if case.hidden]
    assert hidden and not any(call in page for call in hidden for page in pages)


def test_it_warns_of_the_damage_that_the_grader_notes(school, tmp_path):
    notebook = school.solved()
    accidents.delete_check(notebook, "03.1")
    accidents.copy_answer(notebook, "03.2")
    accidents.edit_check(notebook, "03.3")
    accidents.strip_metadata(notebook, "")
    code, output = check(school.hand_in("ana", notebook, "x (1).ipynb"))
    school.grade()
    warnings = [line[6:].replace("`", "") for line in output.splitlines() if line[4:6] == "! "]
    assert code == 0 and len(warnings) == len(school.grade().results[0].notes) >= 4
    assert all(warning in school.feedback("ana") for warning in warnings)


@pytest.mark.slow
def test_an_instructors_own_test_counts_and_cannot_be_edited_into_passing(school):
    [source] = school.folder.glob("source/lesson03/*.ipynb")
    notebook = nbformat.read(source, 4)
    label = dict(cell_of(notebook, "check-03-1").metadata.nbgrader, grade_id="own")
    test = "assert open('data.txt').read() == 'yes'"
    notebook.cells.append(nbformat.v4.new_code_cell(test, id="own", metadata={"nbgrader": label}))
    nbformat.write(notebook, source)
    school.run("nbgrader", "generate_assignment", "lesson03", "--force")
    path = school.hand_in("ana", notebook := school.solved())
    code, output = check(path)
    assert code == 1 and "✗ Incorrecto · " in output and "FileNotFoundError" in output
    assert "keyword_impact" not in output  # the function above it, which it does not test
    path.with_name("data.txt").write_text("yes", encoding="utf-8")
    assert check(path)[0] == 0
    cell_of(notebook, "own")["source"] = "pass"
    code, output = check(school.hand_in("ana", notebook))
    assert code == 1 and "`own` es de solo lectura y está cambiada" in output


def test_a_file_that_cannot_be_graded_names_the_cause(tmp_path):
    (tmp_path / "a.ipynb").write_text('{"cells": [', encoding="utf-8")
    code, output = check(tmp_path / "a.ipynb", NOTEBOOKS / "en" / "00_start.ipynb", "--lang", "en")
    assert code == 1 and "cut short" in output and "no exercises" in output


def test_a_renamed_notebook_is_told_its_own_editions_name(tmp_path):
    path = shutil.copy(next(NOTEBOOKS.glob("en/03_*")), tmp_path / "mine.ipynb")
    assert "03_routing_by_rules.ipynb" in CliRunner().invoke(main, ["check", str(path)]).output


def test_an_earlier_releases_offer_of_a_solution_is_no_answer(tmp_path):
    notebook = nbformat.read(NOTEBOOKS / "en/03_routing_by_rules.ipynb", 4)
    cell_of(notebook, "solution-03-3b")["source"] = (
        'from autograder import solution\n\n# Remove the # below.\n# solution("03.3b", lang="en")'
    )
    _, output = check(saved(tmp_path, notebook, "03_routing_by_rules.ipynb"))
    assert "Not attempted · 03.3b" in output and "another cell" not in output
