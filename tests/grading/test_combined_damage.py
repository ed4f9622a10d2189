"""Seeded property: no combination of accidents changes a score, upwards or downwards."""

from contextlib import suppress
from random import Random

import accidents
import pytest
from school import as_bytes

from autograder._lessons.lessons import NOTEBOOKS, lesson_exercises, lesson_numbers
from autograder._lessons.sample.work import released, solve

pytestmark = pytest.mark.slow

STUDENTS, VERSIONS = 14, 8


def strip_ids(notebook, exercise):
    for cell in notebook["cells"]:
        cell.pop("id", None)


def strip_notebook_metadata(notebook, exercise):
    notebook["metadata"] = {}


def use_crlf(notebook, exercise):
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")


def delete_prose(notebook, exercise):
    notebook["cells"] = [
        cell
        for cell in notebook["cells"]
        if not (cell["cell_type"] == "markdown" and cell["id"].startswith("cell"))
    ]


IN_ONE_EXERCISE = [
    accidents.copy_answer,
    accidents.copy_check,
    accidents.delete_check,
    accidents.edit_check,
    accidents.answer_in_new_cell,
    accidents.answer_as_markdown,
    accidents.leave_a_warning,
    accidents.ask_for_input,
]
EVERYWHERE = [delete_prose, use_crlf, accidents.strip_metadata, strip_notebook_metadata, strip_ids]


def damaged(notebook, lesson, rng):
    done = []
    for accident in rng.choices(IN_ONE_EXERCISE, k=rng.randint(1, 6)):
        with suppress(StopIteration):  # an earlier accident took the cell away
            accident(notebook, exercise := rng.choice(lesson_exercises(lesson)).id)
            done.append((accident.__name__, exercise))
    for accident in EVERYWHERE:
        if rng.random() < 0.4:
            accident(notebook, "")
            done.append(accident.__name__)
    return rng.choice([b"", b"\xef\xbb\xbf"]) + as_bytes(notebook), done


def test_damage_changes_no_exercises_score(school):
    history = {}
    for seed in range(STUDENTS):
        rng, lesson = Random(seed), lesson_numbers()[seed % 7]
        blank = rng.choice(
            [released(school.folder, lesson), *sorted(NOTEBOOKS.glob(f"e?/{lesson}_*.ipynb"))]
        )
        learner = (lambda: None) if seed < 7 else (lambda seed=seed: Random(seed))
        school.hand_in(f"{seed}", solve(blank, learner()), lesson=f"lesson{lesson}")
        for version in range(VERSIONS):
            student, name = f"{seed}-{version}", rng.choice([None, "x (1).ipynb", "tarea"])
            content, history[student] = damaged(solve(blank, learner()), lesson, rng)
            school.hand_in(student, content, name, f"lesson{lesson}")

    results = {result.student_id: result for result in school.grade().results}

    def marks(student):
        return [(e.id, e.score, e.state == "pending") for e in results[student].exercises]

    for seed in range(7):
        assert {e.state for e in results[f"{seed}"].exercises} <= {"right", "pending"}
    wrong = {
        student: (done, results[student].notes)
        for student, done in history.items()
        if marks(student) != marks(student.split("-")[0])
    }
    assert not wrong
