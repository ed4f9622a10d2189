"""The general slips, and the two languages, on an exercise that has nothing to do with Reservo."""

import pytest
from course import run_code

from autograder._checks.exercises import load_items
from autograder._checks.language import speaking
from autograder._checks.observing import observe
from autograder._checks.verdicts import judge
from autograder._lessons.state import fresh_reservo as fresh_state
from reservo_core import SCRIPTS, SPECIALISTS

TOML = """
title = { es = "Extremos", en = "Extremes" }
points = 1
names = ["extremes"]
returns.extremes = ["tuple[2]"]
forbidden = ["quantiles"]
solution = '''
def extremes(numbers):
    ### BEGIN SOLUTION
    return min(numbers), max(numbers)
    ### END SOLUTION
'''
hints = []
mistakes = [
    { code = "", sign = "", es = "Cualquier cosa", en = "Anything at all" },
    { code = "", sign = "dict", slip = "type", es = "Un diccionario no", en = "Not a dictionary" },
]

[[cases]]
call = "span(extremes, [3, 1, 2], tr('grados', 'degrees'))"
expected = "de 1 a 3 grados"
"""
PROBES = """
def span(extremes, numbers, unit):
    result = extremes(numbers)
    if isinstance(result, dict):
        yield "dict"
    else:
        yield tr("de {} a {} {}", "from {} to {} {}").format(*result, unit)
"""
DEF = "def extremes(numbers):\n    "
RIGHT = "return min(numbers), max(numbers)"


@pytest.fixture
def exercise(tmp_path):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises/1.toml").write_text(TOML, encoding="utf-8")
    (tmp_path / "probes.py").write_text(PROBES, encoding="utf-8")
    (tmp_path / "english.toml").write_text('"de 1 a 3 grados" = "from 1 to 3 degrees"')
    return load_items(tmp_path, "x")["x.1"]


def verdict_on(exercise, answer, lang="en"):
    namespace = {}
    run_code(answer, namespace)
    with speaking(lang):
        probe = exercise.probe()
    seen = observe(probe, namespace)  # as in a learner's process, which was told no language
    with speaking(lang):
        return judge(exercise, seen)


@pytest.mark.parametrize(
    ("lang", "text"), [("es", "de 1 a 3 grados"), ("en", "from 1 to 3 degrees")]
)
def test_a_probe_carries_its_language(exercise, lang, text):
    verdict = verdict_on(exercise, DEF + RIGHT, lang)
    assert (verdict.state, verdict.observation.text) == ("right", text)


def test_a_tuple_of_no_stated_length_may_have_any(exercise):
    exercise.returns["extremes"] = ["tuple"]
    assert "Anything at all" in verdict_on(exercise, DEF + "return 3, 1").advice.en
    assert "must return a `tuple`" in verdict_on(exercise, DEF + "return 1").advice.en


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (DEF + "print(min(numbers), max(numbers))", "Is a `return` missing?"),
        (DEF + "return 1", "must return a `tuple` of length 2, and returned an `int`"),
        (DEF + "return {}", "Not a dictionary"),
        (DEF + "return [3, 1]", "Anything at all"),
        (DEF + "return numbers.pop(), max(numbers)", "changes `numbers`"),
        (DEF + "return lowest, 3", "does not know `lowest`"),
        ("def extremes():\n    pass", "Leave its `def` line"),
        ("def extrems(numbers):\n    " + RIGHT, "is called `extrems`"),
        (DEF + "raise NotImplementedError()\ndef Extremes(n): pass", "Fix the name"),
        ("import statistics\n" + DEF + "statistics.quantiles(numbers); " + RIGHT, "`quantiles`"),
        (
            "from statistics import quantiles as q\ndef helper(x): return [q(x) for _ in x]\n"
            + f"{DEF}helper(numbers); {RIGHT}",
            "uses `quantiles`",
        ),
    ],
)
def test_a_general_slip_comes_before_any_foreseen_mistake(exercise, answer, advice):
    verdict = verdict_on(exercise, answer)
    assert verdict.state == "wrong" and advice in verdict.advice.en


@pytest.mark.parametrize(
    "answer",
    [
        DEF + "numbers.sort(); return [numbers[0], numbers[-1]]",
        "def quantiles(x): return min(x), max(x)\n" + DEF + "return quantiles(numbers)",
        "from statistics import quantiles\n" + DEF + RIGHT,
    ],
)
def test_a_slip_is_never_invented_for_a_right_answer(exercise, answer):
    assert verdict_on(exercise, answer).state == "right"


def test_a_case_cannot_change_reservos_tables_at_any_depth():
    before, tools = repr((SPECIALISTS, SCRIPTS)), SPECIALISTS["pricing_agent"]["tools"]
    with fresh_state():
        tools.clear()
        SPECIALISTS["policy_agent"]["itself"] = SPECIALISTS
        next(iter(SCRIPTS.values())).pop(0)["content"][0]["input"]["hours"] = 9
    assert repr((SPECIALISTS, SCRIPTS)) == before
    assert SPECIALISTS["pricing_agent"]["tools"] is tools
