"""The table of stock_cases.py, through our grader and through stock nbgrader."""

import shutil
from importlib.resources import files

import pytest
from assignments import answer, empty_school, generate, hand_in, tested, write_source
from running import open_runner
from stock_cases import ASSERT, CASES, HELD, RIGHT

SLOW = pytest.mark.slow
QUICK = [name for name, case in CASES.items() if not case.slow]


def build(folder, names):
    school = empty_school(folder)
    shutil.copy(files("nbgrader") / "docs/source/user_guide/autotests.yml", folder)
    for name in names:
        case = CASES[name]
        source = write_source(school, name, case.cells()).parent
        for file, text in case.files.items():
            (source / file).parent.mkdir(exist_ok=True)
            (source / file).write_text(text, encoding="utf-8")
        generate(school, name)
        for number, work in enumerate(case.scores):
            hand_in(school, f"s{number}", name, {"answer": work} if work else {})
    return school


def expected(names, column):
    return {
        (name, work): points[column] if isinstance(points, tuple) else points
        for name in names
        for work, points in CASES[name].scores.items()
    }


def scores(school):
    return {
        (name, list(CASES[name].scores)[int(student[1:])]): points
        for (student, name, _, _), (points, _) in school.cell_scores().items()
    }


@pytest.fixture(scope="module")
def whole_table(tmp_path_factory):
    return build(tmp_path_factory.mktemp("cases") / "course", CASES)


def test_the_quick_cases(tmp_path):
    with open_runner("sandbox"):
        school = build(tmp_path / "course", QUICK)
    school.grade(mode="sandbox")
    assert scores(school) == expected(QUICK, 0)


@SLOW
@pytest.mark.parametrize("mode", ["sandbox", "landlock", "kernel"])
def test_every_case(whole_table, tmp_path, mode):
    with open_runner(mode):
        school = whole_table.copy(tmp_path / "course")
    school.grade(mode=mode)
    assert scores(school) == expected(CASES, 0)
    assert "image/png" in (school.folder / "autograded/s0/figure/work.ipynb").read_text()


@SLOW
def test_stock_gives_what_the_table_says(whole_table, tmp_path):
    school = whole_table.copy(tmp_path / "course")
    school.run("nbgrader", "autograde", "*")
    assert scores(school) == expected(CASES, 1)


UNDER_LANDLOCK = [  # each is refused there, and most then fail with another error
    "open('/tmp/scratch.txt', 'w')",
    "import sqlite3\nsqlite3.connect('/tmp/scratch.db').execute('create table t (x)')",
    "!echo 1 > /tmp/scratch.txt\nimport os\nassert os.path.exists('/tmp/scratch.txt')",
    "!echo exit > s.sh; chmod +x s.sh; ./s.sh 2> /dev/null && touch ran\nopen('ran').close()",
    "import os\nopen('s', 'w').write('exit')\nos.chmod('s', 0o755)\nassert not os.system('./s')",
    "open('s', 'w').write('echo > /tmp/x')\nimport subprocess\n"
    "subprocess.run(['sh', 's'], stderr=subprocess.DEVNULL, check=True)",
    "import multiprocessing\nmultiprocessing.Manager().shutdown()",
    "import socket\ntry:\n    socket.socket()\nexcept OSError:\n    raise RuntimeError('no')",
]


@SLOW
@pytest.mark.parametrize(("mode", "points"), [("sandbox", 2), ("landlock", HELD)])
def test_a_right_answer_that_needs_tmp_or_a_socket_never_gets_zero(tmp_path, mode, points):
    with open_runner(mode):
        school = empty_school(tmp_path / "course")
    write_source(school, "ps", [answer(RIGHT), tested(ASSERT)])
    generate(school, "ps")
    works = {f"{first}\n{RIGHT}": points for first in UNDER_LANDLOCK}
    works |= {f"# not in '/tmp'\n{RIGHT}": 2, "'/tmp/x'\nimport socket, asyncio, pandas": 0}
    for number, work in enumerate(works):
        hand_in(school, f"s{number}", "ps", {"answer": work})
    school.grade(mode=mode)
    assert [score for _, (score, _) in sorted(school.cell_scores().items())] == [*works.values()]
