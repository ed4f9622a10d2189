"""The grader leaves out the lessons' examples, and no answer can tell."""

import re
from copy import deepcopy

import pytest
from course import run_code

from autograder._course.notebooks import Cell, global_names
from autograder._course.templates import build_template
from autograder._grading.repair.repairing import Repaired
from autograder._grading.score.needed import _without_demonstrations, cells_to_run
from autograder._lessons.catalog import Lessons
from autograder._lessons.lessons import lessons_and_labs
from autograder._lessons.state import _Snapshot, fresh_reservo

HANDED_OUT = Lessons().handed_out("es")


def repaired(lesson, own="", given=""):
    """A blank notebook with a cell of the learner's, and perhaps one of the instructor's."""
    source = deepcopy(next(book for name, book in HANDED_OUT.items() if name.startswith(lesson)))
    source.cells += [Cell("code", given, "added")] * bool(given)
    template = build_template(Lessons(), lesson, lesson, source, {})
    (notebook := deepcopy(source)).cells.append(Cell("code", own, "own"))
    return Repaired(template, notebook)


def ids(cells):
    return {placed.cell.id for placed in cells}


def state(namespace):
    """What the names hold, but for the numbers that bookings and objects happen to get."""
    shown = {name: repr(value) for name, value in namespace.items() if name[0] != "_"}
    return {name: re.sub(r"0x\w+|(#|id\W+)\d+", "", text) for name, text in shown.items()}


def given_cells(cells):
    return [p.cell.source for p in cells if p.cell.id.startswith("cell")]


def run(sources):
    with fresh_reservo():
        namespace = {"__name__": "__main__"}
        for source in sources:
            run_code(source, namespace)
    return state(namespace)


@pytest.fixture(autouse=True)
def _as_in_grading(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")


def test_an_example_that_nothing_uses_is_left_out():
    assert ids(cells_to_run(repaired("03"))).isdisjoint({"cell-03-12", "cell-03-22", "cell-03-39"})


@pytest.mark.parametrize(
    "own",
    [
        "def f():\n    return upside_down",
        "upside_down += []",
        "def f():\n    global upside_down\n    upside_down += []",
        "class A:\n    upside_down = upside_down",
        "globals()['upside' + '_down']",
        "%timeit -n 1 upside_down\n%pdef upside_down",
        "await f(upside_down)",
        "#" * 20_000 + "\nupside_down",
    ],
    ids=lambda own: own[:20],
)
def test_an_example_runs_if_the_learner_may_use_it(own):
    assert {"cell-03-12", "cell-03-10"} <= ids(cells_to_run(repaired("03", own)))


def test_an_instructors_cell_runs_with_the_examples_that_it_uses():
    cells = cells_to_run(repaired("03", given="upside_down.clear()"))
    assert {"added", "cell-03-12"} <= ids(cells)


@pytest.mark.parametrize("lesson", lessons_and_labs())
def test_no_example_changes_what_it_does_not_define(lesson):
    work, namespace = repaired(lesson), {"__name__": "__main__"}
    left_out = set(_without_demonstrations(work)) - set(cells_to_run(work))
    with fresh_reservo():
        for placed in _without_demonstrations(work):
            before, tables = state(namespace), _Snapshot()
            if placed in left_out or given_cells([placed]):
                run_code(placed.cell.source, namespace)
            changed = {name for name, _ in before.items() - state(namespace).items()}
            if placed in left_out:
                assert changed <= global_names(placed.cell.source).defined, placed.cell.id
                assert tables.is_current(), placed.cell.id


@pytest.mark.parametrize("lesson", lessons_and_labs())
def test_each_name_has_its_value_with_only_the_cells_that_it_needs(lesson):
    work = repaired(lesson)
    own, needs = work.cells[-1], {}
    for name, value in run(given_cells(_without_demonstrations(work))).items():
        own.cell = Cell("code", name)
        needs.setdefault(tuple(given_cells(cells_to_run(work))), {})[name] = value
    for sources, values in needs.items():
        assert values.items() <= run(sources).items()
