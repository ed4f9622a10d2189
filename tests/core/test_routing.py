import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reservo_core as core
from reservo_core import REQUESTS, SCRIPTS, RoutingDecision, text_turn, tool_turn, tool_use
from reservo_core.models import ModelError, ScriptedRouter

BY_RULES = ["booking_agent", "policy_agent", "pricing_agent", None, "booking_agent"]
RIGHT = [*BY_RULES[:4], "policy_agent"]
LABELED = list(zip(REQUESTS.values(), RIGHT, strict=True))
ORACLE = ScriptedRouter({text: (route, "guion") for text, route in LABELED})


def test_the_rules_on_the_five_requests():
    assert [core.route_deterministic(text) for text in REQUESTS.values()] == BY_RULES
    assert core.first_match("cual es la politica de cancelacion") == ("policy_agent", "política")


KEYWORDS = [keyword for _, keywords in core.RULES for keyword in keywords]


@given(st.lists(st.sampled_from([*KEYWORDS, "sala", "mañana", "¿qué?"]), max_size=4).map(" ".join))
def test_case_accents_and_unicode_form_never_change_the_route(text):
    decomposed = unicodedata.normalize("NFD", text)
    forms = [text.upper(), text.title(), decomposed, decomposed.replace("\u0301", "")]
    assert {core.route_deterministic(form) for form in forms} == {core.route_deterministic(text)}


@given(st.text())
def test_the_hybrid_answers_for_any_text(text):
    decision = core.route_hybrid(text)
    assert decision.target in (*core.SPECIALISTS, None)
    assert decision.method == ("rules" if core.route_deterministic(text) else "model")


def test_the_hybrid_says_whether_a_script_or_the_local_model_decided():
    scripted = core.route_hybrid(REQUESTS["wifi"])
    assert (scripted.target, scripted.source) == ("booking_agent", "script")
    assert core.route_hybrid("¿Qué salas hay?").source == "local"


def test_a_decision_is_found_anywhere_in_a_turn():
    call = tool_use("b", "route_to_agent", agent="policy_agent", reason="cargo")
    turn = tool_turn({"type": "text", "text": "Veamos."}, tool_use("a", "other"), call)
    assert core.extract_routing_decision(turn) == RoutingDecision("policy_agent", "cargo", "model")


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        (text_turn("Hola."), "ninguna llamada"),
        (tool_turn(tool_use("a", "route_to_agent", agent="x", reason="")), "booking_agent, policy"),
        (tool_turn(tool_use("a", "route_to_agent", agent=["x"])), "booking_agent, policy"),
    ],
)
def test_a_turn_without_a_usable_decision_is_a_clear_error(turn, message):
    with pytest.raises(ValueError, match=message):
        core.extract_routing_decision(turn)


@pytest.mark.parametrize(
    ("router", "accuracy", "calls"),
    [(core.route_hybrid, 0.8, 1), (core.route_guarded, 1, 2), (core.route_by_model, 1, 5)],
)
def test_each_routers_accuracy_and_calls(router, accuracy, calls):
    evaluation = core.evaluate(lambda text: router(text, ORACLE), LABELED)
    assert (evaluation.accuracy, evaluation.model_calls) == (accuracy, calls)


def test_evaluate_tells_a_confident_miss_from_an_honest_none():
    labeled = [*LABELED, ("¿Qué salas hay?", "booking_agent")]
    evaluation = core.evaluate(core.route_deterministic, labeled)
    assert len(evaluation.misses) == 2
    assert [miss.text for miss in evaluation.confident_misses] == [REQUESTS["tricky"]]
    assert evaluation.confusion["policy_agent", "booking_agent"] == 1
    assert core.evaluate(core.route_deterministic, []).accuracy == 0


@pytest.mark.parametrize(
    ("router", "calls"),
    [(core.route_deterministic, 4), (lambda text: core.route_by_model(text, ORACLE), 5)],
)
def test_the_supervisor_returns_decision_trace_answer_and_cost(router, calls, fresh_reservo):
    supervisor = core.Supervisor(router)
    outcome = supervisor.handle(REQUESTS["book"], SCRIPTS[REQUESTS["book"]])
    assert (outcome.decision.target, len(outcome.trace)) == ("booking_agent", 6)
    assert outcome.answer.endswith("(confirmación #1).") and outcome.answered_by == "script"
    assert (outcome.cost.model_calls, outcome.cost.tool_calls, outcome.cost.hops) == (calls, 2, 2)
    assert list(supervisor.reservo.bookings) == [1] and not fresh_reservo.bookings


def test_the_supervisor_is_polite_when_nobody_fits():
    outcome = core.Supervisor(core.route_by_rules).handle(REQUESTS["wifi"])
    assert (outcome.answer, outcome.cost) == (core.NO_SPECIALIST_ANSWER, core.Cost())


def test_the_grader_and_a_learners_kernel_import_only_what_they_need():
    steps = ["import sys, autograder._cli.grade, autograder._lessons.catalog"]
    steps += ["from reservo_core import *; import reservo_core; reservo_core.widgets"]
    code = "".join(f"{step}; print(*sys.modules)\n" for step in steps)
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    grader, kernel = (set(line.split()) for line in printed.splitlines())
    assert "reservo_core.models" not in grader
    assert not {"nbgrader", "anthropic", "jupytext", "numpy", "ipywidgets"} & kernel


def test_the_public_names_are_there_to_complete():
    assert {*core.__all__, "tools"} <= {*dir(core)}
    assert all(hasattr(core, name) for name in dir(core)) and not hasattr(core, "route_by_luck")


def test_a_failure_names_the_booking_that_a_retry_would_repeat():
    desk, script = core.Supervisor(), core.SCRIPTS[REQUESTS["book"]]
    for turns, booked in [(1, False), (2, True)]:
        with pytest.raises(ModelError) as caught:
            desk.handle(REQUESTS["book"], script[:turns])
        assert ("book_room(room='Focus'" in str(caught.value)) == booked
