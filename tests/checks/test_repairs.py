"""Advice on the slips that no exercise foresaw. The wrong answers are model-written."""

from dataclasses import replace

import pytest
from course import run_code, verdict_on

from autograder._checks.cards import explanation_text
from autograder._checks.exercises import Case, Exercise
from autograder._checks.language import speaking, verbatim
from autograder._checks.observing import observe
from autograder._checks.repairs import SLIPS
from autograder._checks.slips import explain_error
from autograder._checks.verdicts import judge
from autograder._lessons.lessons import find_item

NUMBERS = ["f([3, 1, 2])", "f([-4, -9, -2, -2])", "f([5, 8])"]
WORDS = ["f('b')", "f('a')", "f('Yes no')", "f('c')"]
TABLES = ["f({'a': 1, 'b': 2})", "f({'c': 5})"]
SUM = "t = 0; for n in x:;  t += n; return t"
EVENS = "r = []; for n in x:;  if n % 2 == 0:;   r.append(n); return r"
LARGEST = "m = float('-inf'); for n in x:;  if n > m:;   m = n; return m"
CAUGHT = "try:;  return int(x); except ValueError as e:;  return e"
RAISED = "if x == 'a':;  raise ValueError(x); return x"
# Each slip: the cases, a right body, and the words whose replacement makes it wrong.
SAMPLES = {
    "plus-equals": (NUMBERS, SUM, "+=", "=+"),
    "equals-either": (WORDS, "return x in ('a', 'b')", "in ('a', 'b')", '== "a" or "b"'),
    "either-in": (WORDS, "return 'a' in x or 'b' in x", "'a' in x", "'a'"),
    "reset-in-loop": (NUMBERS, SUM, "t = 0; for n in x:;", "for n in x:;  t = 0;"),
    "return-in-loop": (NUMBERS, SUM, "; return", ";  return"),
    "in-place": (NUMBERS, "return sorted(x)", "sorted(x)", "x.sort()"),
    "result-dropped": (WORDS, "x = x.upper(); return x", "x = ", ""),
    "compared-not-assigned": (NUMBERS, LARGEST, "m = n", "m == n"),
    "root": (NUMBERS, "return len(x) ** 0.5", " 0.5", "1/2"),
    "caret": (NUMBERS, "return x[0] ** 2", "**", "^"),
    "not-called": (WORDS, "return x.upper()", "()", ""),
    "exception-class": (["repr(f('a'))", "f('1')"], CAUGHT, "return e", "return ValueError"),
    "not-raised": (WORDS, RAISED, "raise", "return"),
    "f-string": (WORDS, "return f'Hi {x}'", "f'", "'"),
    "is": (NUMBERS, "return x == [5, 8]", "==", "is"),
    "shared-default": (WORDS, "seen = []; seen.append(x); return seen", "seen = []; ", ""),
    "changed-in-loop": (NUMBERS, "for n in x[:]:;  x.remove(n); return x", "[:]", ""),
    "call-for-function": (NUMBERS, "return max(x, key=abs)", "abs", "abs(n)"),
    "items": (TABLES, "return [v for k, v in x.items()]", ".items()", ""),
    "values": (TABLES, "return sum(x.values())", ".values()", ""),
    "not-returned": (NUMBERS, "if x[0] < 0:;  return 0; return 1", "return 1", "print(1)"),
    "overwritten": (NUMBERS, SUM, "+=", "="),
    "append": (NUMBERS, "r = [0]; r.extend(x); return r", "extend", "append"),
    "extend": (WORDS, "r = []; r.append(x); return r", "append", "extend"),
    "one-tuple": (WORDS, "return (x,) + ('z',)", "'z',", "'z'"),
    "star": (NUMBERS, "return '{} {}'.format(*x)", "*", ""),
    "star-printed": (NUMBERS, "y = [x, x]; return list(zip(*y))", "*", ""),
    "alias": (NUMBERS, "y = x.copy(); y.append(0); return x, y", ".copy()", ""),
    "outside-loop": (NUMBERS, "t = 0; for n in x:;  m = 2 * n;  t += m; return t", ";  t", "; t"),
    "indented": (
        NUMBERS,
        "t = 0; for n in x:;  if n < 0:;   n = 0;  t += n; return t",
        " t +",
        "  t +",
    ),
    "stops-early": (
        NUMBERS,
        "t = 0; for n in x:;  if n % 2:;   continue;  t += n; return t",
        "continue",
        "break",
    ),
    "else-undoes": (
        NUMBERS,
        "t = False; for n in x:;  if n == 1:;   t = True; return t",
        "True;",
        "True;  else:;   t = False;",
    ),
    "elif": (
        NUMBERS,
        "t = 0; if x[0] > 4:;  t = 2; elif x[0] > 0:;  t = 1; return t",
        "elif",
        "if",
    ),
    "boundary": (NUMBERS, "return [n for n in x if n > 2]", ">", ">="),
    "and-or": (NUMBERS, "return x[0] > 0 and x[0] < 4", "and", "or"),
    "division": (NUMBERS, "return sum(x) / len(x)", "/", "//"),
    "truncated": (NUMBERS, "return round(x[0] * 0.9)", "round", "int"),
    "precedence": (NUMBERS, "return (x[0] + x[1]) / 2", "(x[0] + x[1])", "x[0] + x[1]"),
    "range-end": (NUMBERS, "return [x[i] for i in range(len(x))]", "len(x)", "len(x) - 1"),
    "range-start": (NUMBERS, "return [x[i] for i in range(len(x))]", "len(x)", "1, len(x)"),
    "enumerate": (NUMBERS, "return list(enumerate(x, 1))", ", 1", ""),
    "position": (NUMBERS, "return x[len(x) - 1]", " - 1", ""),
    "starting-value": (NUMBERS, LARGEST, "float('-inf')", "0"),
    "direction": (NUMBERS, LARGEST, ">", "<"),
    "negated": (NUMBERS, EVENS, "==", "!="),
    "zero-is-false": (
        ["f(0)", "f(None)", "f(2)"],
        "if x is None:;  return 9; return x",
        "x is None",
        "not x",
    ),
    "wrong-end": (NUMBERS, "return min(x)", "min", "max"),
    "sort-order": (NUMBERS, "return sorted(x, reverse=True)", ", reverse=True", ""),
    "capitals": (WORDS, "return 'yes' in x.lower()", ".lower()", ""),
    "quoted-name": (WORDS, "return [c for c in x]", "[c", "['c'"),
    "shared-list": (NUMBERS, "a, b = [], []; a += x; return a, b", ", b = [], []", " = b = []"),
    "function-not-called": (NUMBERS, "return len(x) + 1", "(x)", ""),
    "result-not-kept": (NUMBERS, "x = max(x); return [x]", "x = ", ""),
    "whole-for-item": (NUMBERS, EVENS, "append(n)", "append(x)"),
    "in-backwards": (WORDS, "return 'no' in x", "'no' in x", "x in 'no'"),
    "swapped": (NUMBERS, "return x[0], len(x)", "x[0], len(x)", "len(x), x[0]"),
}


def program(body):
    return "def f(x, seen=[]):\n " + body.replace(";", "\n") + "\n"


def observed(exercise, code, hidden=False):
    run_code(code, namespace := {})
    return observe(exercise.probe(hidden, code), namespace)


def recorded(calls, solution, **options):
    """An instructor's exercise, as `exercise(...)` would record it."""
    cases = [Case(call, "", kind="value", **options) for call in calls]
    blank = Exercise("x", verbatim(""), 1, "", ["f"], "", cases, [], [], is_recorded=True)
    raises = {"expected": "ValueError", "kind": "raises", "outcome": '{"raised": ["ValueError"]}'}
    cases = [
        replace(case, **raises if seen.error else {"expected": seen.text, "outcome": seen.outcome})
        for case, seen in zip(cases, observed(blank, solution), strict=True)
    ]
    return replace(blank, cases=cases)


def verdict(exercise, code, hidden=False):
    return judge(exercise, observed(exercise, code, hidden), hidden)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("kind", SLIPS["repairs"])
def test_each_slip_is_found_by_its_repair(kind):
    calls, body, right, wrong = SAMPLES[kind]
    exercise = recorded(calls, program(body))
    assert verdict(exercise, program(body.replace(right, wrong))).slip == kind


def test_the_advice_shows_the_line_as_it_was_typed_and_stands_above_the_glosses():
    exercise = find_item("03.3")
    found = verdict_on(exercise, "\n# mine\n" + exercise.solution.replace("+= 1", "=+ 1"), "en")
    with speaking("en"):
        assert explanation_text(found).startswith("Line 8: `correct =+ 1`. `=+` and `=-` replace")


def test_in_a_statement_of_several_lines_the_advice_shows_the_one_with_the_slip():
    body = "return [;  'ñññññññññ',;  x,;  1,; ]"
    found = verdict(recorded(WORDS, program(body)), program(body.replace("x", "'x'")))
    assert found.advice.en.startswith("Line 4: `'x',`.")


def test_a_list_given_to_normalize_is_not_taken_for_a_key():
    found = verdict_on(find_item("03.1"), "def route_inbox(messages):\n    normalize(messages)")
    assert "inside `normalize`" in found.advice.en


def test_a_suspect_line_that_is_not_the_cause_gets_no_blame():
    exercise = recorded(NUMBERS, program(SUM))
    assert verdict(exercise, program("unused =+ 1; return 7 * x[0]")).advice is None


def test_a_script_is_repaired_too():
    script = "x = [1]\nf = 0\nfor n in x:\n    f += n"
    exercise = recorded(["f"], script, given="x = [4, 5]")
    assert "Line 4: `f =+ n`" in verdict(exercise, script.replace("+=", "=+")).advice.en


def test_hidden_cases_take_no_part():
    exercise = recorded(["f([7])", "f([40, 2])"], program(SUM))
    exercise.cases[1] = replace(exercise.cases[1], hidden=True)
    assert exercise.probe(True).goals[1] == ""
    found = verdict(exercise, program(SUM.replace("+=", "=+")), hidden=True)
    assert (found.state, found.slip, found.case) == ("wrong", "", None)


def test_a_repair_that_never_ends_is_stopped():
    body = "n = 0; while n < len(x):;  n += 1; return n"
    assert verdict(recorded(NUMBERS, program(SUM)), program(body)).state == "wrong"


def test_a_repair_that_doubles_a_value_is_stopped_early(monkeypatch):
    """`r += n` doubles it on each pass. Here the clock counts the characters that were made."""
    sizes = [0]
    for module in ("repairs", "observing"):
        monkeypatch.setattr(f"autograder._checks.{module}.process_time", lambda: sum(sizes) / 1e6)
    exercise = recorded(["f('ab' * 12)", "f('cd' * 12)"], program("return x.upper()"))
    body = "r = ''; for c in x:;  n = r + c;  r = n;  note(len(r)); return r"
    run_code(program(body), namespace := {"note": lambda size: sizes.append(size)})
    observe(exercise.probe(), namespace)
    assert 1000 < max(sizes) < 200_000


@pytest.mark.parametrize("use", ["next(numbers)", "for n in enumerate(numbers):;  break"])
def test_an_answer_that_handles_an_iterator_is_not_repaired(use):
    """Had it no end, the repair `enumerate(*numbers)` would fill the memory."""
    wrong = program(f"{use}; {SUM.replace('+=', '=+')}")
    run_code(f"numbers = iter(range(1000))\n{wrong}", namespace := {})
    assert not observe(recorded(NUMBERS, program(SUM)).probe(), namespace)[0].repair
    assert next(namespace["numbers"]) < 10


def test_repairs_leave_files_and_the_notebooks_data_alone(tmp_path):
    exercise, log = recorded(NUMBERS, program(SUM)), tmp_path / "log"
    wrong = SUM.replace("+=", "=+")
    verdict(exercise, program(f"with open({str(log)!r}, 'a') as file:;  file.write('.'); {wrong}"))
    run_code("calls = []\n" + program(f"calls.append(x); {wrong}"), namespace := {})
    assert observe(exercise.probe(), namespace)[0].repair == "plus-equals"
    assert (log.read_text(), len(namespace["calls"])) == ("...", 3)


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("{}.stop_reason", 'write `["stop_reason"]`'),
        ("{}.append(1)", "start from `[]`"),
        ("None[0]", "is `None`"),
        ("a, b = None", "is `None`"),
        ("len[0]", "Call it"),
        ("().append(1)", "cannot be changed"),
        ("[].join(' ')", "belongs to the separator"),
        ("[].push(1)", "before `.push` is of type `list`"),
        ("Exception()['a']", "with a dot"),
        ("len('')[0]", "of type `int`"),
        ("sum = 0; sum([])", "taken a function's name"),
        ("[]['a']", "only whole numbers"),
        ("for i in 3: pass", "`range(n)`"),
        ("range([])", "`len` gives"),
        ("'a' + 1", "mixes text with numbers"),
        ("'1' < 2", "mixes text with numbers"),
        ("[] + ()", "`list` and `tuple`"),
        ("0 + []", "`int` and `list`"),
        ("a, b = 1, 2, 3", "as many as"),
        ("[].append(1, 2)", "append((a, b))"),
        ("def g(a): pass\ng()", "parameters of `g`"),
        ("{[]: 1}", "cannot be a dictionary's key"),
        ("d = {}; d['a'] += 1", "starting value"),
        ("d = {}; d['a']", "use `.get`"),
        ("[][0]", "does not exist"),
        ("1 / 0", "divisor is 0"),
        ("max([])", "empty collection"),
        ("def g(): g()\ng()", "keeps calling itself"),
        ("def g(): n += 1\ng()", "`n` is read before"),
        ("if 1:\npass", "same number of spaces"),
        ("if 1\n  pass", "ends in `:`"),
        ("if a = 1: pass", "write `==`"),
        ("len((1)", "no partner"),
        ("return 1", "outside the function"),
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_an_error_is_explained_as_this_python_words_it(code, advice):
    with pytest.raises(Exception) as raised:  # noqa: B017
        exec(code, {})
    assert advice in explain_error(f"{raised.typename}: {raised.value}", code).en
