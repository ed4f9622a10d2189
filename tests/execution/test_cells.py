"""Ordinary notebooks behave as in Jupyter, in both modes."""

import base64
import os
import subprocess
import sys

import nbclient
import nbformat
import pytest
from running import MODES, errors, failures, open_runner, printed, run, value

from autograder._checks.observing import Probe
from autograder._execution import Job, Limits


@pytest.fixture(scope="module", params=MODES)
def runner(request):
    with open_runner(request.param, Limits(cell_seconds=30)) as runner:
        yield runner


CELLS = [
    "x = 20\nprint('año', x)\nx + 1",
    "_ + 1, Out[1], len(In)",
    "x;",
    "ip = get_ipython()\ntype(ip).__name__, bool(ip.kernel), 'IPKernelApp' in ip.config",
    "import email, importlib\nemail.utils.__name__, importlib.metadata.__name__",
    "  ",
    "# only a comment",
    "import sys\nprint('careful', file=sys.stderr)",
    "print('before')\n1 / 0\nprint('after')",
    "def broken(:",
    "\n\n    indented = 1\n    indented",
    ">>> 2 + 3",
    "text = '''\n%not a magic\n'''\ntext",
    "%env COLOUR=red",
    "colour = %env COLOUR\ncolour",
    "%%capture kept\nprint('hidden')",
    "kept.stdout",
    "%nonsense",
    "len?",
    "from IPython.display import HTML, JSON, clear_output, display\ndisplay(HTML('<b>a</b>'))",
    "JSON({'a': [1, None]})",
    "print('gone')\nclear_output(wait=True)\nprint('stays')",
    "shown = display('old', display_id=True)\nshown.update('new')",
    "import asyncio\nawait asyncio.sleep(0, 'awaited')",
    "task = asyncio.ensure_future(asyncio.sleep(0, 7))",
    "await task",
    "import pickle\nclass Room: pass\ntype(pickle.loads(pickle.dumps(Room()))), __name__",
    "import inspect\ndef f():\n    return 1\ninspect.getsource(f)",
    "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(2)",
    "list(pool.map(abs, [-1, -2]))",
    "list(pool.map(abs, [-3]))",
    "0.5",
]


def comparable(outputs):
    """Without tracebacks, and without the file name that ends a SyntaxError's message."""
    return [
        output | {"traceback": [], "evalue": output.get("evalue", "").partition(" (")[0]}
        for output in outputs
    ]


@pytest.fixture(scope="module")
def from_jupyter(tmp_path_factory):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    folder = str(tmp_path_factory.mktemp("jupyter"))
    return nbclient.execute(notebook, folder, allow_errors=True, coalesce_streams=True).cells


def test_outputs_equal_those_of_a_real_kernel(runner, from_jupyter):
    for step, cell in zip(run(runner, *CELLS), from_jupyter, strict=True):
        assert comparable(step.outputs) == comparable(cell.outputs), cell.source
        assert (step.execution_count, step.failure) == (cell.execution_count, None)


def test_a_traceback_names_the_cell_and_line(runner):
    _, step = run(runner, "def f():\n    return 1 / 0", "f()")
    assert "  Cell In[1], line 2, in f" in step.outputs[0]["traceback"]


def test_a_probe_observes_what_the_cells_defined(runner):
    probe = Probe("def twice(x):\n    return f(f(x))", ["f"], ["twice(1)", "f(None)"])
    before, _, after, last = run(runner, probe, "def f(x):\n    return x + 1", probe, "1")
    assert [seen.missing for seen in before.observations] == ["f", "f"]
    good, bad = after.observations
    assert (good.text, bad.error[:9], bad.line_number) == ("3", "TypeError", 2)
    assert (after.outputs, after.failure, last.execution_count) == ([], None, 2)


def test_plots_and_widgets(runner):
    plot, widget = run(
        runner,
        "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);",
        "import ipywidgets\nipywidgets.IntSlider(3)",
    )
    [figure] = [output for output in plot.outputs if "data" in output]
    assert base64.b64decode(figure["data"]["image/png"]).startswith(b"\x89PNG")
    assert value(widget) == "IntSlider(value=3)"


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_a_figure_is_cropped_as_ipython_would(layout):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    from autograder._execution import figures

    def picture(draw):
        axes = FigureCanvasAgg(Figure(layout=layout)).figure.subplots()
        axes.barh(["a long label", "b"], [1, 2], label="sold")
        axes.legend(bbox_to_anchor=(1.4, 1.2))
        return draw(axes.figure, "png")

    assert picture(figures._print_cropped) == picture(figures._print_figure)


def test_data_files_are_private_copies(runner, tmp_path):
    (data := tmp_path / "rooms.csv").write_bytes(b"sala\n" * 500_000)
    (module := tmp_path / "helper.py").write_text("ANSWER = 42", encoding="utf-8")
    (empty := tmp_path / "empty").touch()
    files = {"data/año.csv": data, "empty": empty, "helper.py": module}
    for _ in range(2):
        steps = run(
            runner,
            "import os, helper\nsorted(set(os.listdir()) - {'__pycache__'}), helper.ANSWER",
            "len(open('data/año.csv').read())",
            "open('data/año.csv', 'w').close(); open('left.txt', 'w').close()",
            "!dir" if sys.platform == "win32" else "!ls",
            files=files,
        )
        assert value(steps[0]) == "(['data', 'empty', 'helper.py'], 42)"
        assert value(steps[1]) == "2500000"
        assert "left.txt" in printed(steps[3])
    assert data.stat().st_size == 2_500_000


def test_a_data_file_cannot_land_outside(runner, tmp_path):
    with pytest.raises(ValueError, match="outside"):
        run(runner, "1", files={"../x": tmp_path})


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_subprocesses_work(runner):
    steps = run(
        runner,
        "import subprocess, sys, time\nsubprocess.run([sys.executable, '-c', 'print(6 * 7)'])\n"
        "time.sleep(0.5)",
        "import multiprocessing\ndef square(x):\n    return x * x\n"
        "with multiprocessing.get_context('fork').Pool(2) as pool:\n"
        "    squares = pool.map(square, [2, 3])\nsquares",
    )
    assert (printed(steps[0]), value(steps[1])) == ("42\n", "[4, 9]")


@pytest.mark.parametrize("mode", MODES)
def test_the_environment_is_clean(mode, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_SECRET", "hunter2")
    with open_runner(mode) as runner:
        [step] = run(runner, "import os\nprint(dict(os.environ))")
    assert "hunter2" not in printed(step)
    assert "'NBGRADER_EXECUTION': 'autograde'" in printed(step)


def test_pip_installs_nothing(runner):
    [step] = run(runner, "%pip install reservo-course\n'went on'")
    assert "not installed" in printed(step)
    assert value(step) == "'went on'"


def test_the_course_runs(runner):
    steps = run(
        runner,
        "from autograder import start_lesson\nstart_lesson('en')",
        "from reservo_core.models import LocalModel\n"
        "round(sum(LocalModel().probabilities('quiero una sala').values()))",
        "from reservo_core.widgets import playground\nplayground()",
    )
    assert [errors(step) for step in steps] == [[], [], []]
    assert value(steps[1]) == "1"


def test_jobs_are_read_lazily_and_share_nothing(runner):
    taken = []

    def jobs():
        for key in range(6):
            taken.append(key)
            cell = "import json, random\nseen = hasattr(json, 'mark')\njson.mark = 1\nseen"
            yield Job([cell, f"random.random(), {key}"])

    results = []
    for result in runner.map(lambda job, run: run(job), jobs()):
        assert len(taken) <= len(results) + 4
        results.append(result)
    numbers, keys = zip(*(value(last).split() for _, last in results), strict=True)
    assert len(set(numbers)) == len(set(keys)) == 6
    assert {value(first) for first, _ in results} == {"False"}


def test_a_long_notebook_keeps_its_order(runner):
    steps = run(runner, *(f"print('.' * {n * 100})\n{n}" for n in range(100)))
    assert [value(step) for step in steps] == list(map(str, range(100)))
    assert [len(printed(step)) for step in steps] == [n * 100 + 1 for n in range(100)]
    assert not any(failures(steps))


def test_the_locale_changes_nothing(runner):
    cell = "open('ñ.txt', 'w').write('€')\nprint(open('ñ.txt', 'rb').read(), 'ñ')"
    program = (
        "from autograder._execution import Job, Runner\n"
        f"with Runner({runner.mode!r}) as runner:\n"
        f"    [step] = runner.run_now(Job([{cell!a}]))\n"
        "print(ascii(step.outputs[0]['text']))"
    )
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = subprocess.check_output([sys.executable, "-c", program], env=env, encoding="ascii")
    assert output.strip() == ascii("b'\\xe2\\x82\\xac' ñ\n")
