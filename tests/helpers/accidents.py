"""The sample class's accidents, and some more. None of them should cost a point."""

from copy import deepcopy

from autograder._lessons.masters import cell_name
from autograder._lessons.sample.accidents import *  # noqa: F403
from autograder._lessons.sample.accidents import _put_after
from autograder._lessons.sample.work import cell_of, new_cell


def copy_check(notebook, exercise):
    check = cell_of(notebook, cell_name("check", exercise))
    _put_after(notebook, check, deepcopy(check) | {"id": f"copy-of-{check['id']}"})


def edit_check(notebook, exercise):
    cell_of(notebook, cell_name("check", exercise))["source"] = "print('ok')"


def answer_in_new_cell(notebook, exercise):
    answer = cell_of(notebook, cell_name("answer", exercise))
    _put_after(notebook, answer, new_cell(answer["source"], f"new-{answer['id']}"))
    notebook["cells"].remove(answer)


def ask_for_input(notebook, exercise):
    check = cell_of(notebook, cell_name("check", exercise))
    _put_after(notebook, check, new_cell('name = input("? ")', f"input-{check['id']}"))
