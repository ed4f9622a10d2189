"""What the sandbox denies. Every target is a file, server or process that the test made."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import contextmanager, suppress
from operator import attrgetter

import psutil
import pytest
from running import NO_NAMESPACES, errors, failures, open_runner, printed, run, value

from autograder._errors import UserError
from autograder._execution import Limits, Runner, Surroundings
from autograder._lessons.lessons import MASTERS

LIMITS = Limits(memory_bytes=250 * 2**20, disk_bytes=4 * 2**20, processes=20)


DENIED = {"sandbox": ["FileNotFoundError"], "landlock": ["PermissionError"]}
only_namespaces = pytest.mark.parametrize("runner", ["sandbox"], indirect=True)


@pytest.fixture(scope="module", params=["sandbox", "landlock"])
def runner(request):
    with open_runner(request.param, LIMITS) as runner:
        yield runner


def write(path, text="secret"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def grader(mode, *cells, hidden=()):
    """A program that prints the outputs of some cells."""
    return (
        "from autograder._execution import *\n"
        "from autograder._lessons.catalog import Lessons\n"
        f"around = Surroundings([*{list(map(str, hidden))}, *Lessons().hidden])\n"
        f"with Runner({mode!r}, 1, Limits(600, 600), around) as runner:\n"
        f"    steps = runner.run_now(Job({cells!r}))\n"
        "for step in steps:\n"
        "    print(*(o.get('text', o.get('ename', '')).strip() for o in step.outputs))"
    )


@only_namespaces
def test_auto_chooses_the_sandbox(runner):
    with Runner() as auto:
        assert (auto.mode, auto.unprotected) == ("sandbox", "")


def test_without_a_sandbox_auto_falls_back_and_says_why(monkeypatch, tmp_path):
    write(tmp_path / "pyseccomp.py", "raise SystemExit('no filter here')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Runner() as auto:
        assert auto.mode == "kernel"
        assert "no sandbox (" in auto.unprotected
        assert value(run(auto, "1 + 1")[0]) == "2"
    with pytest.raises(UserError, match="sandbox is not available"), Runner("sandbox"):
        pass


def test_other_files_are_out_of_sight_and_reach(runner, tmp_path):
    secret = write(tmp_path / "gradebook.db")
    steps = run(
        runner,
        f"import os\nopen({str(secret)!r}).read()",
        f"os.remove({str(secret)!r})",
        f"os.listdir({str(MASTERS)!r})",
        "from autograder._lessons.lessons import find_item\nfind_item('02.1')",
    )
    assert list(map(errors, steps[:3])) == [DENIED[runner.mode]] * 3 and errors(steps[3])
    assert secret.exists()


def test_what_is_visible_is_read_only(runner, tmp_path, monkeypatch):
    library = write(tmp_path / "library.py", "")
    library.chmod(0o666)
    tmp_path.chmod(0o777)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    changes = ["open(path, 'w')", "open(path + '2', 'w')", "os.chmod(path, 0)", "os.utime(path)"]
    state = attrgetter("st_mode", "st_mtime_ns", "st_size")
    before = state(library.stat())
    with open_runner(runner.mode) as runner:
        first, *steps = run(runner, "import os, library\npath = library.__file__", *changes)
    assert errors(first) == []
    assert all(map(errors, steps[:2])) and state(library.stat()) == before


@pytest.mark.parametrize("place", ["course/.venv", "course", "around"])
def test_the_course_is_hidden_wherever_the_virtual_environment_is(runner, tmp_path, place):
    venv.create(prefix := tmp_path / place, symlinks=True)
    course = prefix / "share/course" if place == "around" else tmp_path / "course"
    [packages] = prefix.glob("lib/python*/site-packages")
    ours = [entry for entry in sys.path if entry.endswith("site-packages")]
    write(packages / "ours.pth", f"import site; list(map(site.addsitedir, {ours}))\n{course}\n")
    write(packages / "library.py", "print('imported')")
    secrets = [write(course / "source/x.ipynb"), write(packages / "reservo_notebooks/source/x")]
    program = grader(
        runner.mode, "import library", *(f"open({str(s)!r})" for s in secrets), hidden=[course]
    )
    (packages / "reservo_notebooks/__init__.py").touch()
    output = subprocess.check_output([prefix / "bin/python", "-c", program], encoding="utf-8")
    assert output.split() == ["imported", *DENIED[runner.mode] * 2]


def test_temporary_files_are_private(runner):
    cell = (
        "import os\nfound = os.path.exists(p := {} + '/reservo-test')\nopen(p, 'w').close()\nfound"
    )
    for _ in range(2):
        assert value(*run(runner, cell.format("os.environ['TMPDIR']"))) == "False"
        if runner.mode == "sandbox":
            assert value(*run(runner, cell.format("'/dev/shm'"))) == "False"


def test_shared_memory_of_other_programs_is_out_of_reach(runner):
    with tempfile.NamedTemporaryFile(dir="/dev/shm") as other:
        assert errors(*run(runner, f"open({other.name!r}).read()")) == DENIED[runner.mode]


def test_multiprocessing_shares_locks_and_values_with_its_workers(runner):
    cell = """
import multiprocessing
fork = multiprocessing.get_context("fork")
total = fork.Value("i")
def add():
    for _ in range(500):
        with total.get_lock():
            total.value += 1
workers = [fork.Process(target=add) for _ in range(2)]
[each.start() for each in workers], [each.join() for each in workers]
total.value"""
    spawned = "multiprocessing.get_context('spawn').Pool(1).map(abs, [-1])"
    assert list(map(value, run(runner, cell, spawned))) == ["1000", "[1]"]


def test_preloading_does_not_make_up_for_a_missing_import(runner):
    around = Surroundings(imports=["xml.etree.ElementTree", "xml.dom.minidom"])
    with Runner(runner.mode, 1, LIMITS, around) as warm:
        for cells in (
            ["import xml", "xml.etree.ElementTree"],
            ["import os, xml as x", "x.etree"],
            ["import xml.dom\nxml.etree"],
            ["from xml import etree", "etree.ElementTree"],
        ):
            assert errors(run(warm, *cells)[-1]) == ["AttributeError"]
        _, used = run(warm, "import xml\nfrom xml.etree import ElementTree", "xml.etree.__name__")
        assert value(used) == "'xml.etree'"
        cell = "import sys, xml.etree\nxml.etree\n'minidom' in str(sys.modules)"
        assert value(*run(warm, cell)) == "True"


def test_the_hosts_servers_cannot_be_reached(runner, tmp_path):
    addresses = [("127.0.0.1", 0), str(tmp_path / "s"), f"\0reservo-test-{os.getpid()}"]
    for address in addresses:
        family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
        with socket.create_server(address, family=family) as server:
            cell = f"import socket\nsocket.socket({int(family)}).connect({server.getsockname()!r})"
            assert errors(*run(runner, cell)) in (["ConnectionRefusedError"], DENIED[runner.mode])


@only_namespaces
def test_a_notebook_can_reach_its_own_server(runner):
    cell = "import socket\nserver = socket.create_server(('127.0.0.1', 0))\n"
    [step] = run(runner, cell + "socket.create_connection(server.getsockname()).send(b'hi')")
    assert value(step) == "2"


@contextmanager
def started(program):
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        try:
            yield process
        finally:
            process.kill()


def test_other_processes_are_out_of_sight_and_reach(runner):
    with started("import time; time.sleep(600)") as other:
        steps = run(
            runner,
            f"import ctypes, os, resource\nopen('/proc/{other.pid}/environ').read()",
            f"ctypes.CDLL(None).kill({other.pid}, 15)",
            f"resource.prlimit({other.pid}, resource.RLIMIT_NOFILE, (0, 0))",
            f"os.kill({other.pid}, 15)",
        )
        assert (
            errors(steps[0]) == DENIED[runner.mode] and value(steps[1]) == "-1" and errors(steps[2])
        )
        assert other.poll() is None


def test_no_privilege_is_left(runner):
    status, namespace, memory_file, handles = run(
        runner,
        "print(*(n for n in open('/proc/self/status') if n.startswith(('CapPrm', 'NoNewP'))))",
        "import ctypes, os\nctypes.CDLL(None).unshare(0x10000000)",
        "ctypes.CDLL(None).memfd_create(b'uncounted', 0)",
        "[n for n in os.listdir('/proc/self/fd') if os.path.isdir(f'/proc/self/fd/{n}')]",
    )
    assert printed(status).split() == ["CapPrm:", "0" * 16, "NoNewPrivs:", "1"]
    assert list(map(value, [namespace, memory_file, handles])) == ["-1", "-1", "[]"]


@only_namespaces
def test_no_inherited_handle_leads_to_a_writable_file(runner):
    cell = """
import glob, os
links = ['/proc/self/exe', '/proc/self/root', *glob.glob('/proc/self/fd/*')]
files = [link for link in links if os.path.exists(link) and os.readlink(link).startswith('/')]
{os.readlink(link) for link in files if not os.statvfs(link).f_flag & os.ST_RDONLY}"""
    assert value(*run(runner, cell)) == "{'/scratch/spool (deleted)'}"


@only_namespaces
def test_disk_processes_and_shared_memory_are_bounded(runner):
    steps = run(
        runner,
        "for n in range(10):\n    with open(f'{n}', 'wb') as file: file.write(bytes(2**20))",
        "import subprocess\nfor n in range(40): subprocess.Popen(['sleep', '600'])",
    )
    assert "No space left" in steps[0].outputs[0]["evalue"]
    assert errors(steps[1]) == ["BlockingIOError"]
    shared = "import mmap\nm = mmap.mmap(-1, 2**29)\nfor _ in range(512): m.write(bytes(2**20))"
    assert failures(run(runner, shared, "1")) == ["memory", None]


@pytest.mark.parametrize(
    "data", ["b'nonsense\\n'", "b'[' * 100_000 + b'\\n'", "b'1\\n'", "b'x' * 10_000_000"]
)
def test_nonsense_on_the_line_to_the_grader_fails_only_that_cell(runner, data):
    cell = f"get_ipython().publish.__self__._outbox._channel.sendall({data})"
    steps = run(runner, "kept = 42", cell, "kept")
    assert failures(steps) == [None, "exit", None]
    assert value(steps[2]) == "42"


DAEMON = "import subprocess; subprocess.Popen(['sleep', '612'], start_new_session=True)"


def daemons(ancestor):
    found = []
    for process in psutil.Process(ancestor).children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # it may have ended since it was listed
            if process.name() == "sleep":
                found.append(process)
    return found


def test_no_process_outlives_its_notebook(runner):
    assert not any(map(errors, run(runner, DAEMON)))
    wait_until(lambda: not any(map(is_alive, daemons(os.getpid()))))


@pytest.mark.parametrize("mode", ["sandbox", "landlock", "kernel"])
def test_no_process_outlives_a_killed_grader(mode):
    with (
        open_runner(mode),
        started(grader(mode, DAEMON, "import time; time.sleep(600)")) as process,
    ):
        wait_until(lambda: daemons(process.pid))
        family = psutil.Process(process.pid).children(recursive=True)
    wait_until(lambda: not any(map(is_alive, family)))


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_root_can_also_grade_as_an_ordinary_user(runner, tmp_path):
    if os.geteuid() != 0 or not shutil.which("unshare"):
        pytest.skip("needs root and unshare; the other tests cover an ordinary user")
    program = grader(
        runner.mode, "import os; print(os.getuid() != 0)", f"open({str(write(tmp_path / 'x'))!r})"
    )
    command = ["unshare", "--map-user=1000", "--map-group=1000", sys.executable, "-c", program]
    output = subprocess.check_output(command, encoding="utf-8")
    assert output.split() == ["True", *DENIED[runner.mode]]


@pytest.mark.slow
def test_an_ordinary_user_is_confined_in_the_same_ways():
    if os.geteuid() != 0 or not shutil.which("unshare"):
        pytest.skip("needs root and unshare; this run is an ordinary user's already")
    chosen = "not ordinary_user and not kernel and not wherever and not falls_back"
    chosen += " and not are_bounded"  # this user is root underneath, and has no limit on processes
    tests = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", chosen, __file__]
    subprocess.run(["unshare", "--map-user=1000", "--map-group=1000", *tests], check=True)


def test_without_namespaces_auto_takes_landlock():
    if not shutil.which("unshare"):
        pytest.skip("needs unshare")
    program = "from autograder._execution import *\nwith Runner() as runner: print(runner.mode)"
    with open_runner("landlock"):
        output = subprocess.check_output([*NO_NAMESPACES, sys.executable, "-c", program])
    assert output.split() == [b"landlock"]


def test_a_notebook_ends_its_own_processes_and_cannot_fill_the_disk(runner):
    stop = (
        "import subprocess\nchild = subprocess.Popen(['sleep', '600'])\nchild.kill()\nchild.wait()"
    )
    fill = "for n in range(40):\n  open(f'{n}', 'wb').write(bytes(2**20))\n  time.sleep(0.05)"
    stopped, filled = run(runner, stop, f"import time\n{fill}")
    assert value(stopped) == "-9" and errors(filled)


def test_preloaded_libraries_carry_nothing_over(runner, tmp_path, monkeypatch):
    thread = "threading.Thread(target=time.sleep, args=[60], daemon=True).start()"
    write(tmp_path / "busy.py", f"import threading, time\n{thread}")
    tmp_path.chmod(0o755)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    loaded = "import sys\n[name in sys.modules for name in ('numpy', 'busy')]"
    patch = "import numpy as np, random\nfound, np.pi = np.pi, 3\nfound"
    cells = loaded, patch, "np.random.random()", "random.random()"
    with open_runner(runner.mode, imports=["busy", "numpy", "numpy.random", "nonesuch"]) as warm:
        first, second = (list(map(value, run(warm, *cells))) for _ in range(2))
    assert first[:2] == second[:2] == ["[True, False]", "3.141592653589793"]
    assert first[2] != second[2] and first[3] != second[3]
