"""A step that goes wrong fails alone, in both modes."""

import os
import subprocess
import sys

import psutil
import pytest
from running import MODES, errors, failures, open_runner, printed, run, value

from autograder._basics.files import files_under
from autograder._checks.observing import Probe
from autograder._execution import Job, Limits
from autograder._execution.written import Written

pytestmark = pytest.mark.slow

LIMITS = Limits(cell_seconds=1, memory_bytes=250 * 2**20, output_bytes=50_000)
STUBBORN = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
CRASH = "import os; os._exit(0)"

ACCIDENTS = {
    "loop": ("while True: pass", "time"),
    "sleep": ("import time; time.sleep(600)", "time"),
    "await": ("import asyncio; await asyncio.sleep(600)", "time"),
    "swallows the interrupt": (STUBBORN, "time"),
    "stuck in C": ("import itertools; sum(itertools.repeat(1))", "time"),
    "endless print": ("while True: print('again')", "time"),
    "endless display": ("while True: display('again')", "time"),
    "huge allocation": ("hoard = b'x' * 2**31", "memory"),
    "memory growth": ("hoard = []\nwhile True: hoard.append(b'x' * 2**20)", "memory"),
    "exit": ("exit()\nkept = None", "exit"),
    "sys.exit": ("import sys; sys.exit(1)", "exit"),
    "os._exit": (CRASH, "exit"),
    "crash": ("import os; os.abort()", "exit"),
    "kills itself": ("import os; os.kill(os.getpid(), 9)", "exit"),
    "input": ("input('name?')", "input"),
    "getpass": ("import getpass; getpass.getpass()", "input"),
}


@pytest.fixture(scope="module", params=MODES)
def runner(request):
    with open_runner(request.param, LIMITS) as runner:
        yield runner


@pytest.mark.parametrize(("cell", "failure"), ACCIDENTS.values(), ids=ACCIDENTS)
def test_an_accident_fails_only_its_cell(runner, cell, failure):
    steps = run(runner, "kept = 41\nprint('first')", cell, "kept + 1")
    assert failures(steps) == [None, failure, None]
    assert errors(steps[1])[-1] == "CellStopped"
    assert len(str(steps[1].outputs).encode()) < 2 * LIMITS.output_bytes
    assert (printed(steps[0]), value(steps[2])) == ("first\n", "42")
    assert [step.execution_count for step in steps] == [1, 2, 3]


def test_trimming_hides_no_error_value_or_picture(runner):
    flood = "print('ñ' * 20_000_000)\ndisplay('x' * 10**7)\n"
    picture = "display({'image/png': 'A' * 400_000, 'text/html': 'x' * 10**6}, raw=True)"
    steps = run(runner, flood + "0.5", flood + "assert 0, 'x' * 10**7", flood + picture)
    assert failures(steps) == [None] * 3 and all(step.trimmed for step in steps)
    assert [step.finished for step in steps] == [True, False, True]
    assert (value(steps[0]), errors(steps[1])) == ("0.5", ["AssertionError"])
    assert len(str(steps[1].outputs).encode()) < 2 * LIMITS.output_bytes
    assert [len(o["data"]["image/png"]) for o in steps[2].outputs if "data" in o] == [400_000]


def test_written_files_come_back_and_stay_inside_their_folder(runner, tmp_path):
    (given := tmp_path / "given.txt").write_text("same")
    write = (
        "import os\nos.mkdir('a')\nopen('a/b.bin', 'wb').write(bytes(range(256)) * 3000)\n"
        "open('empty', 'w').close()\nos.symlink('/etc/passwd', 'link')\nos.chdir('a')"
    )
    job = Job([write, CRASH], {"given.txt": given}, keep_in=(kept := tmp_path / "kept"))
    runner.run_now(job)
    assert {name: path.read_bytes() for name, path in files_under(kept, [])} == {
        "a/b.bin": bytes(range(256)) * 3000,
        "empty": b"",
    }
    for name in ("../out", str(tmp_path / "out"), "a/../../out", "", "..\\out"):
        Written(kept, 10**6).add("file", {"name": name, "data": ""})
    assert sorted(os.listdir(tmp_path)) == ["given.txt", "kept"] and len(os.listdir(kept)) == 2


def test_accidents_in_probes(runner):
    probe = Probe("", ["f"], ["f()", "f()"])
    bodies = ["while True: pass", "input()", "exit()", CRASH, "return 1"]
    steps = run(runner, *(step for body in bodies for step in (f"def f():\n    {body}", probe)))
    assert failures(steps[1::2]) == ["time", "input", "exit", "exit", None]
    looping = steps[1].observations[0]
    assert (looping.error, looping.line_number) == ("KeyboardInterrupt", 2)
    assert [seen.text for seen in steps[-1].observations] == ["1", "1"]


def test_a_repair_that_meets_a_limit_costs_the_answer_nothing(runner):
    """Only the repair `a > b` reaches the line that ends the process."""
    answer = "from os import _exit\ndef f(a, b):\n    if a < b:\n        _exit(1)\n    return a"
    case = {"kind": "text", "reruns": False}
    probe = Probe("", ["f"], ["f(2, 1)", "f(3, 1)"], [case] * 2, goals=["other"] * 2)
    _, tried = run(runner, answer, probe)
    assert (tried.failure, [seen.text for seen in tried.observations]) == (None, ["2", "3"])


def test_what_a_stopped_cell_defined_first_survives_a_restart(runner):
    steps = run(
        runner,
        "a = 1\nwhile True: pass",
        "print('x' * 100_000)\nb = 2",
        "c = 3\nopen('log', 'a').write('once')\nraise ValueError",
        CRASH,
        "a, b, c, open('log').read()",
    )
    assert failures(steps) == ["time", None, None, "exit", None]
    assert value(steps[-1]) == "(1, 2, 3, 'once')"


def thread(body):
    return (
        f"import threading, time\nkept = 42\ndef work():\n    {body}\n"
        "threading.Thread(target=work).start()"
    )


def test_a_thread_left_running_disturbs_no_later_cell(runner):
    steps = run(runner, thread("while True: print('noise')"), "time.sleep(0.2)\nkept")
    assert (steps[1].failure, value(steps[1])) == (None, "42")
    assert printed(steps[1]) in ("", "noise", "\n")  # at most the one write that was under way


def test_a_harmful_thread_is_blamed_on_the_cell_that_left_it(runner):
    harm = f"while 'go' not in globals(): time.sleep(0.01)\n    {CRASH}"
    steps = run(runner, thread(harm), "go = True\ntime.sleep(0.5)\nkept")
    assert failures(steps) == ["exit", None]
    assert value(steps[1]) == "42"


def test_a_harmless_thread_is_not_blamed(runner):
    steps = run(runner, thread("time.sleep(600)"), CRASH, "kept")
    assert failures(steps) == [None, "exit", None]


@pytest.mark.parametrize("mode", MODES)
def test_steps_after_the_notebooks_time_do_not_run(mode):
    with open_runner(mode, Limits(cell_seconds=1, notebook_seconds=1.6)) as runner:
        steps = run(runner, *["import time; time.sleep(600)"] * 2, "1", Probe("", [], ["1"]))
    assert failures(steps) == ["time", "time", "not_run", "not_run"]
    assert errors(steps[2]) == ["CellStopped"]


@pytest.mark.parametrize("mode", MODES)
def test_replaying_is_not_charged(mode):
    with open_runner(mode, Limits(notebook_seconds=2.5)) as runner:
        steps = run(runner, "import time; time.sleep(1)", CRASH, CRASH, "1")
    assert failures(steps) == [None, "exit", "exit", None]


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to a core")
def test_waiting_for_a_core_is_not_charged(runner):
    pin = f"import os, time; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\n"
    work = "end = time.thread_time() + 0.4\nwhile time.thread_time() < end: pass"
    command = [sys.executable, "-c", pin + "while True: pass"]
    hogs = [subprocess.Popen(command, start_new_session=True) for _ in range(4)]
    try:
        assert failures(run(runner, pin + work)) == [None]
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


@pytest.mark.parametrize("mode", MODES)
def test_leaving_early_stops_every_notebook(mode):
    before = set(psutil.Process().children(recursive=True))
    with open_runner(mode, Limits(cell_seconds=600, notebook_seconds=600)) as runner:
        results = runner.map(
            lambda cell, run: run(Job([cell])), ["import time; time.sleep(600)", "1"]
        )
        assert value(*next(results)) == "1"
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps no children's CPU time")
@pytest.mark.parametrize("mode", MODES)
def test_learners_cpu_time_is_accounted_to_the_grader(mode):
    before = sum(os.times()[2:4])
    with open_runner(mode) as runner:
        run(runner, "import time\nwhile time.process_time() < 1.5: pass")
    assert sum(os.times()[2:4]) - before >= 1.45
