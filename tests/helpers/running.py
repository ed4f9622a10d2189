"""Helpers for the tests of the execution engine."""

import os
import sys
from contextlib import ExitStack, contextmanager

import nbformat
import pytest

from autograder._errors import UserError
from autograder._execution import Job, Runner
from autograder._execution.jobs import Surroundings
from autograder._lessons.catalog import Lessons

MODES = ["sandbox", pytest.param("landlock", marks=pytest.mark.slow), "kernel"]
# Put before a command, it gives it a user with no privilege and no user namespaces.
_FORBID = 'echo 0 > /proc/sys/user/max_user_namespaces; exec setpriv --bounding-set=-all "$@"'
NO_NAMESPACES = ["unshare", "-Ur", "sh", "-c", _FORBID, "sh"]


@contextmanager
def open_runner(mode, limits=None, jobs=2, hidden=(), imports=()):
    ours = Lessons()
    around = Surroundings([*hidden, *ours.hidden], ours.packages, ours.warm_up, imports)
    with ExitStack() as stack:
        try:
            runner = stack.enter_context(Runner(mode, jobs, limits, around))
        except UserError as error:
            required = os.environ.get("CI") and sys.platform == "linux"
            (pytest.fail if required else pytest.skip)(str(error))
        yield runner


def run(runner, *steps, files=None):
    results = runner.run_now(Job(steps, files or {}))
    assert len(results) == len(steps)
    for step in results:
        assert_savable(step.outputs)
    return results


def assert_savable(outputs):
    cell = nbformat.v4.new_code_cell(outputs=nbformat.from_dict(outputs))
    nbformat.writes(nbformat.v4.new_notebook(cells=[cell]), allow_nan=False).encode()


def value(step):
    """The text of a cell's last value."""
    values = [o["data"]["text/plain"] for o in step.outputs if "execution_count" in o]
    assert values, step
    return values[0]


def printed(step, name="stdout"):
    return "".join(o["text"] for o in step.outputs if o.get("name") == name)


def errors(step):
    return [o["ename"] for o in step.outputs if o["output_type"] == "error"]


def failures(steps):
    return [step.failure for step in steps]
