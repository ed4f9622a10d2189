"""ClaudeModel through the real SDK, with a dummy key and a server on loopback."""

import json
import os
import socket
import subprocess
import sys
import traceback

import pytest
from click.testing import CliRunner
from fake_claude import KEY, SILENCE, USAGE, FakeClaude, Raw, error, rejection, route, use

from autograder._cli import main
from reservo_core import (
    REQUESTS,
    ROUTE_TOOL,
    Supervisor,
    route_by_model,
    route_guarded,
    route_hybrid,
    run_specialist,
    set_language,
    text_turn,
    tool_turn,
    tool_use,
)
from reservo_core.models import ClaudeModel, ModelError

BOOK = tool_use("toolu_1", "book_room", room="Focus", tier="pro", hours=3, member="Ana")
THINKING = {"type": "thinking", "thinking": "Primero cotizo.", "signature": "c2lnbmVk"}


@pytest.fixture
def server(monkeypatch):
    with FakeClaude() as server:
        yield use(server, monkeypatch)


def failure(model, text="hola"):
    """The message of a routing call that must fail in one sentence, and keep the key secret."""
    with pytest.raises(ModelError) as caught:
        route_by_model(text, model)
    assert caught.value.__cause__ is None and caught.value.__context__ is None
    report = traceback.TracebackException.from_exception(caught.value, capture_locals=True)
    assert KEY not in "".join(report.format())
    message = str(caught.value)
    assert message.endswith(".") and ". " not in message and "\n" not in message
    return message


def test_routing_offers_one_strict_tool_and_does_not_force_it(server):
    server.replies = [route("policy_agent", "pregunta por un cargo")]
    decision = route_by_model(REQUESTS["tricky"], server.model())
    assert (decision.target, decision.reason) == ("policy_agent", "pregunta por un cargo")
    assert decision.source == "claude"
    assert json.loads(json.dumps(decision.turn))["usage"] == USAGE
    [request] = server.requests
    assert request.keys() == {"model", "max_tokens", "system", "messages", "tools", "tool_choice"}
    assert request["model"] == "claude-sonnet-5"
    assert request["messages"] == [{"role": "user", "content": REQUESTS["tricky"]}]
    assert request["tools"] == [ROUTE_TOOL | {"strict": True}]
    assert request["tool_choice"] == {"type": "auto", "disable_parallel_tool_use": True}
    assert "route_to_agent" in request["system"]


def test_no_tool_call_means_that_no_specialist_fits(server):
    server.replies = [text_turn("No trata de salas.")]
    decision = route_by_model("Cuéntame un chiste", server.model())
    assert (decision.target, decision.reason) == (None, "No trata de salas.")


def test_only_routers_that_need_the_model_call_it(server):
    route_hybrid(REQUESTS["tricky"], server.model())
    assert server.requests == []
    route_guarded(REQUESTS["tricky"], server.model())
    assert len(server.requests) == 1


def test_supervisor_runs_a_real_tool_loop_and_totals_the_tokens(server):
    model = server.model()
    desk = Supervisor(lambda text: route_by_model(text, model), model=model)
    outcome = desk.handle(REQUESTS["book"])
    assert "confirmación #1" in outcome.answer and outcome.answered_by == "claude"
    assert desk.reservo.bookings[1].member == "Ana"
    assert (model.input_tokens, model.output_tokens) == (4 * 120, 4 * 30)
    last = server.requests[-1]
    assert last["messages"] == outcome.trace[:-1]
    assert last["tool_choice"]["disable_parallel_tool_use"] is False
    assert "route_to_agent" not in last["system"] and "Spanish" in last["system"]


def test_thinking_and_tool_errors_go_back_to_the_model(server):
    first = tool_turn(THINKING, tool_use("toolu_1", "get_quote", room="Patio", tier="pro", hours=1))
    server.replies = [first, text_turn("Esa sala no existe.")]
    run_specialist("pricing_agent", "Cotiza el Patio", server.model())
    _, assistant, results = server.requests[1]["messages"]
    assert assistant["content"] == first["content"]
    assert results["content"][0]["is_error"] and results["content"][0]["tool_use_id"] == "toolu_1"


@pytest.mark.parametrize(
    "reason", ["refusal", "max_tokens", "schema_enforcement_failed", "end_turn", "brand_new"]
)
def test_calls_run_only_in_a_turn_that_stopped_for_them(server, fresh_reservo, reason):
    server.replies = [{"stop_reason": reason, "content": [BOOK]}]
    model = server.model()
    with pytest.raises(ModelError):
        run_specialist("booking_agent", REQUESTS["book"], model)
    assert fresh_reservo.bookings == {}
    assert model.input_tokens == 120  # they were spent all the same


def test_a_specialist_that_says_nothing_is_an_error(server):
    server.replies = [{"stop_reason": "end_turn", "content": []}]
    with pytest.raises(ModelError, match="sin responder"):
        run_specialist("policy_agent", "hola", server.model())


@pytest.mark.parametrize(
    ("reply", "spanish", "english"),
    [
        (error(400), "rechazó", "rejected"),
        (error(401), "clave", "key"),
        (error(403), "permiso", "permission"),
        (error(404), "RESERVO_CLAUDE_MODEL", "no such model"),
        (error(429), "límite", "rate limit"),
        (error(529), "no está disponible", "unavailable"),
        (Raw(f"<h1>{KEY}</h1>", 502, "text/html"), "HTTP 502", "unavailable"),
        (Raw(f"<h1>{KEY}</h1>", 200, "text/html"), "formato", "format"),
        (Raw('{"content": ['), "formato", "format"),
        (Raw("[]"), "formato", "format"),
        ({"stop_reason": None, "content": []}, "formato", "format"),
        (text_turn("hola") | {"usage": None}, "formato", "format"),
        ({"stop_reason": "refusal", "content": []}, "se negó", "refused"),
        ({"stop_reason": KEY, "content": []}, "se detuvo", "stopped"),
        (tool_turn(), "mal formados", "malformed"),
        (tool_turn(None), "mal formados", "malformed"),
        (tool_turn(BOOK | {"input": "{"}), "mal formados", "malformed"),
        (text_turn(None), "mal formados", "malformed"),
        (tool_turn(BOOK), "ninguna llamada", "no call"),
        (route(KEY), "necesita", "needs"),
        (text_turn(" "), "sin responder", "no answer"),
        (text_turn('<invoke name="route_to_agent">'), "como texto", "as text"),
        (text_turn("<tool_call>") | {"stop_reason": "stop_sequence"}, "como texto", "as text"),
        (rejection("max_tokens: 4096 > 2048"), "max_tokens: ", "because of max_tokens:"),
    ],
)
def test_each_failure_is_one_sentence(server, reply, spanish, english):
    server.replies = [reply, reply]
    assert spanish in failure(server.model())
    set_language("en")
    assert english in failure(server.model())
    assert len(server.requests) == 2


def test_a_busy_service_is_tried_again_three_times(server):
    server.replies = [error(429, retry=True), error(529, retry=True), route("policy_agent")]
    assert route_by_model("hola", server.model()).target == "policy_agent"
    server.replies = [error(529, retry=True)] * 5
    assert "HTTP 529" in failure(server.model())
    assert len(server.requests) == 3 + 4


def test_a_wrong_request_is_not_tried_again(server):
    server.replies = [error(400, retry=True)]
    assert "HTTP 400" in failure(server.model())
    assert len(server.requests) == 1


def test_own_tools_are_offered_and_strict_only_where_the_api_allows(server):
    def track(order: int): ...
    def find(words: str, limit: int = 5): ...

    server.replies = [text_turn("Done.")]
    shop = {"shipping": {"expertise": "track orders", "tools": {"track": track, "find": find}}}
    run_specialist("shipping", "hello", server.model(), shop)
    [request] = server.requests
    assert [(t["name"], "strict" in t) for t in request["tools"]] == [("track", 1), ("find", 0)]
    assert "track orders" in request["system"] and "Reservo" not in request["system"]


@pytest.mark.parametrize(("count", "strict"), [(20, 20), (21, 0)])
def test_no_more_strict_tools_than_the_api_takes(server, count, strict):
    server.replies = [text_turn("Done.")]
    card = {"expertise": "everything", "tools": {f"tool{n}": lambda: 1 for n in range(count)}}
    run_specialist("all", "hello", server.model(), {"all": card})
    tools = server.requests[0]["tools"]
    assert (len(tools), sum("strict" in tool for tool in tools)) == (count, strict)


def test_names_that_the_api_refuses_go_under_an_alias_and_come_back(server):
    def envío(año: int, ano: int):
        return f"{año} {ano}"

    def reply_to(request):
        if len(request["messages"]) > 1:
            return text_turn("Listo.")
        name, schema = map(request["tools"][0].get, ("name", "input_schema"))
        assert schema["required"] == list(schema["properties"])
        return tool_turn(
            tool_use("1", name, **dict(zip(schema["required"], (2026, 7), strict=True)))
        )

    server.reply_to = reply_to
    names = ["consultar_envío", "consultar_envio", "查询", "预订", "a.b c", "x" * 65, "x" * 66]
    card = {"expertise": "envíos", "tools": dict.fromkeys(names, envío)}
    _, history = run_specialist("envíos", "hola", server.model(), {"envíos": card})
    assert history[1]["content"] == [tool_use("1", "consultar_envío", año=2026, ano=7)]
    assert history[2]["content"][0]["content"] == "2026 7"
    sent = [tool["name"] for tool in server.requests[1]["tools"]]
    assert len(set(sent)) == len(names) and sent[1] == "consultar_envio"
    [call] = server.requests[1]["messages"][1]["content"]
    assert call["name"] == sent[0] and "".join(call["input"]).isascii()


def test_options_add_replace_and_remove_fields(server):
    options = {"max_tokens": 99, "output_config": {"effort": "low"}, "tool_choice": None}
    route_by_model("hola", server.model(options=options))
    [request] = server.requests
    assert {name: request.get(name) for name in options} == options and "tool_choice" not in request
    server.replies = [rejection("temperature: Extra inputs are not permitted")]
    assert "temperature: " in failure(server.model(options={"temperature": 0}))


def test_time_out(server):
    server.replies = [SILENCE]
    assert "0.05 s" in failure(server.model(timeout=0.05, retries=0))


def test_connection_failure(server):
    with socket.socket() as deaf:  # ours, and not listening
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert "conectar" in failure(ClaudeModel(base_url=url, retries=0))
    assert "ANTHROPIC_BASE_URL" in failure(ClaudeModel(base_url="http://127.0.0.1:port"))


@pytest.mark.parametrize("key", ["sk-dummy-but-wrong", "“sk-dummy”", "sk-dummy\nsecond line"])
def test_wrong_key(server, key):
    assert "no es válida" in failure(server.model(api_key=key))


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [("ANTHROPIC_API_KEY", " ", "Falta la clave"), ("NBGRADER_EXECUTION", "autograde", "califica")],
)
def test_nothing_is_sent_without_a_key_or_while_grading(server, monkeypatch, name, value, words):
    model = ClaudeModel()
    monkeypatch.setenv(name, value)
    assert words in failure(model)
    assert server.requests == []


def test_nothing_is_sent_for_an_empty_request(server):
    assert "vacía" in failure(server.model(), "  ")
    assert server.requests == []


def test_no_sdk(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    assert "paquete anthropic" in failure(server.model())


def test_an_echoed_key_is_masked(server):
    server.replies = [route("policy_agent", f"tu clave es {KEY}")]
    model = server.model()
    assert route_by_model("hola", model).reason == "tu clave es ***"
    assert KEY not in f"{model!r} {vars(model)}"


def test_arguments_win_over_the_environment(server, monkeypatch):
    monkeypatch.setenv("RESERVO_CLAUDE_MODEL", "from-environment")
    monkeypatch.setenv("ANTHROPIC_API_KEY", f"{KEY}\n")
    route_by_model("hola", ClaudeModel())
    with FakeClaude() as other:
        route_by_model("hola", ClaudeModel("from-argument", other.url, api_key=KEY))
    assert [request["model"] for request in server.requests] == ["from-environment"]
    assert [request["model"] for request in other.requests] == ["from-argument"]


def test_the_sdk_is_not_imported_until_a_call(server):
    code = (
        "import sys, reservo_core.models as m; m.ClaudeModel(); print('anthropic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], env=os.environ).strip() == b"False"


def test_command_line(server):
    server.replies = [route("policy_agent"), error(429)]
    arguments = ["route", "hola", "--router", "model", "--model", "claude", "--json"]
    line = json.loads(CliRunner().invoke(main, arguments).output)
    assert (line["target"], line["source"], line["usage"]) == ("policy_agent", "claude", USAGE)
    failed = CliRunner().invoke(main, [*arguments, "--lang", "en"])
    assert failed.exit_code == 1
    assert failed.output.startswith("Error: You have reached") and failed.output.count("\n") == 1
