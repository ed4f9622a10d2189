"""What learners do to a notebook without meaning to. None of it should cost them a point.

Each function takes the notebook and an exercise's id, such as "03.2".
"""

from copy import deepcopy

from ..masters import cell_name
from .work import Json, cell_of, new_cell


def copy_answer(notebook: Json, exercise: str) -> None:
    answer = cell_of(notebook, cell_name("answer", exercise))
    _put_after(notebook, answer, deepcopy(answer) | {"id": f"copy-of-{answer['id']}"})


def delete_check(notebook: Json, exercise: str) -> None:
    notebook["cells"].remove(cell_of(notebook, cell_name("check", exercise)))


def answer_as_markdown(notebook: Json, exercise: str) -> None:
    answer = cell_of(notebook, cell_name("answer", exercise))
    answer["cell_type"] = "markdown"
    for key in ("outputs", "execution_count"):
        answer.pop(key, None)


def strip_metadata(notebook: Json, exercise: str) -> None:
    for cell in notebook["cells"]:
        cell["metadata"] = {}


def leave_a_warning(notebook: Json, exercise: str) -> None:
    answer = cell_of(notebook, cell_name("answer", exercise))
    answer["source"] += '\n\nimport warnings\n\nwarnings.warn("debug")\nprint("debug")'


def endless_loop(notebook: Json, exercise: str) -> None:
    check = cell_of(notebook, cell_name("check", exercise))
    _put_after(notebook, check, new_cell("while True:\n    pass", f"loop-{check['id']}"))


def _put_after(notebook: Json, cell: Json, new: Json) -> None:
    notebook["cells"].insert(notebook["cells"].index(cell) + 1, new)
