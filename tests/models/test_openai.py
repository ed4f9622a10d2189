"""OpenAIModel through the real SDK, with a dummy key and a server on loopback."""

import json
import sys
import traceback

import pytest
from click.testing import CliRunner
from fake_claude import KEY, SILENCE, USAGE, Raw, error, rejection, use
from fake_openai import FakeOpenAI, call, route, say

from autograder._cli import main
from reservo_core import (
    ROUTE_TOOL,
    SPECIALISTS,
    Supervisor,
    final_text,
    models,
    route_by_model,
    router_prompt,
    run_specialist,
    set_language,
)
from reservo_core.models import ModelError, OpenAIModel
from reservo_core.models._aliases import alias
from reservo_core.models.remote import RemoteModel

BOOKING = json.dumps({"room": "Focus", "tier": "pro", "hours": 3, "member": "Íñigo"})


@pytest.fixture
def server(monkeypatch):
    set_language("en")
    with FakeOpenAI() as server:
        yield use(server, monkeypatch)


def failure(model):
    with pytest.raises(ModelError) as caught:
        route_by_model("hola", model)
    report = traceback.TracebackException.from_exception(caught.value, capture_locals=True)
    assert KEY not in "".join(report.format())
    return str(caught.value)


@pytest.mark.parametrize("finish", ["tool_calls", "stop"])
def test_routing_sends_only_fields_that_every_server_documents(server, finish):
    server.replies = [route("policy_agent", finish)]
    decision = route_by_model("¿Me cobran?", server.model())
    assert (decision.target, decision.source) == ("policy_agent", "openai")
    assert decision.turn["usage"] == USAGE
    [request] = server.requests
    assert request.keys() == {"model", "messages", "tools"}
    assert request["messages"] == [
        {"role": "system", "content": router_prompt(SPECIALISTS)},
        {"role": "user", "content": "¿Me cobran?"},
    ]
    function = request["tools"][0]["function"]
    assert function["parameters"] == ROUTE_TOOL["input_schema"] and function["strict"]


def test_openais_own_host_gets_the_newer_name_for_the_limit(server, monkeypatch):
    import openai

    real, asked = openai.OpenAI, []

    def on_loopback(base_url, **settings):
        asked.append(base_url)
        return real(base_url=server.url, **settings)

    monkeypatch.setattr(openai, "OpenAI", on_loopback)
    monkeypatch.delenv("OPENAI_BASE_URL")
    route_by_model("hola", OpenAIModel("tiny"))
    assert asked == ["https://api.openai.com/v1"]
    assert server.requests[0].keys() == {"model", "max_completion_tokens", "messages", "tools"}
    route_by_model("hola", OpenAIModel("tiny", options={"max_tokens": 99}))
    assert [request["max_completion_tokens"] for request in server.requests] == [4096, 99]
    assert "max_tokens" not in server.requests[1]
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "OPENAI_API_KEY" in failure(OpenAIModel("tiny")) and len(asked) == 2


def test_the_key_in_the_environment_goes_only_to_the_environments_server(server, monkeypatch):
    server.keys = (KEY,)
    route_by_model("hola", OpenAIModel("tiny", f"{server.url}/"))
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert "check api_key" in failure(OpenAIModel("tiny", server.url))
    route_by_model("hola", OpenAIModel("tiny", server.url, api_key=KEY))


def test_a_local_server_needs_no_key_and_no_usage_and_text_means_nobody(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    server.replies, server.usage = [say("Not about rooms.", tool_calls=[])], None
    decision = route_by_model("A joke", OpenAIModel("tiny"))
    assert (decision.target, decision.reason) == (None, "Not about rooms.")


def test_a_specialist_runs_its_tools_and_gets_each_result_back(server):
    both = call("list_rooms", "", call_id=None)
    both["message"]["tool_calls"] += call("book_room", BOOKING)["message"]["tool_calls"]
    server.replies = [both, say("Listo.")]
    desk = Supervisor(model=(model := server.model()))
    outcome = desk.handle("Reserva Focus pro 3h para Íñigo")
    assert (outcome.answer, outcome.answered_by) == ("Listo.", "openai")
    assert desk.reservo.bookings[1].member == "Íñigo"
    assert (model.input_tokens, model.output_tokens) == (240, 60)
    _, _, assistant, rooms, booked = server.requests[1]["messages"]
    ids = [made["id"] for made in assistant["tool_calls"]]
    assert ids == [rooms["tool_call_id"], "call_1"] and ids[0]
    assert json.loads(assistant["tool_calls"][1]["function"]["arguments"]) == json.loads(BOOKING)
    assert booked["role"] == "tool" and "'booking_id': 1" in booked["content"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (call("route_to_agent", '{"agent": "policy_'), "malformed"),
        (call("route_to_agent", '["policy_agent"]'), "malformed"),
        (call(None, "{}"), "malformed"),
        (say(None, "tool_calls"), "malformed"),
        (say(None, "tool_calls", tool_calls=7), "malformed"),
        (say(["hola"]), "malformed"),
        (call("route_to_agent", "{}"), "needs a 'reason'"),
        (route(KEY), "among booking_agent"),
        (route("policy_agent", "length"), "max_tokens"),
        (say("I think that", "length"), "max_tokens"),
        (say(None, "content_filter"), "refused"),
        (say(None, refusal="No."), "refused"),
        (say(""), "no answer"),
        (say("<think>Nobody?</think>"), "no answer"),
        (say(None, reasoning_content="<tool_call>"), "no answer"),
        (Raw('{"choices": []}'), "format"),
        (Raw("<h1>hi</h1>", 200, "text/html"), "format"),
        (error(400), "accept tools"),
        (error(401), "OPENAI_API_KEY"),
        (error(404), "OPENAI_BASE_URL"),
    ],
)
def test_a_bad_reply_is_an_error_and_never_nobody(server, reply, words):
    server.replies = [reply]
    assert words in failure(server.model())


def test_a_turn_that_used_all_its_tokens_runs_no_call(server, fresh_reservo):
    server.replies = [call("book_room", BOOKING)]
    with pytest.raises(ModelError, match="max_tokens"):
        run_specialist("booking_agent", "Reserva", server.model(max_tokens=30))
    assert not fresh_reservo.bookings


def test_retries_and_time_out(server):
    server.replies = [error(429, retry=True), error(503, retry=True), route("policy_agent")]
    assert route_by_model("hola", server.model()).target == "policy_agent"
    server.replies = [SILENCE]
    assert "0.05 s" in failure(server.model(timeout=0.05, retries=0))


def test_no_sdk_and_no_name(server, monkeypatch):
    assert "name is missing" in failure(OpenAIModel())
    monkeypatch.setitem(sys.modules, "openai", None)
    assert "pip install openai" in failure(server.model())


@pytest.mark.parametrize("kind", RemoteModel.__subclasses__())
def test_no_remote_model_is_called_while_grading(server, monkeypatch, kind):
    assert kind.__name__ in models.__all__
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    assert "during grading" in failure(kind("tiny", server.url, api_key=KEY))
    assert server.requests == []


def test_command_line_keeps_its_answers_and_names_the_line_that_failed(server):
    server.replies = [route("policy_agent"), error(429)]
    arguments = ["route", "--router", "model", "--model", "OpenAI:Qwen3:8b", "--json"]
    result = CliRunner().invoke(main, [*arguments, "--lang", "en"], input="uno\n\ndos\ntres\n")
    line = json.loads(result.stdout)
    assert (line["target"], line["source"], line["usage"]) == ("policy_agent", "openai", USAGE)
    assert result.exit_code == 1 and server.requests[0]["model"] == "Qwen3:8b"
    assert result.stderr.startswith("Tokens: 120 in, 30 out\nError: line 3: You have reached")


@pytest.mark.parametrize(
    "text",
    [
        '<tool_call>\n{"name": "NA',
        "<function=NAME>\n<parameter=room>Focus</parameter>",
        "<function=misspelt>{}</function>",
        "[NAME(room='Focus')]",
        "Sure.\n```python\nNAME (room='Focus')\n```",
        '{"name": "NAME", "parameters": {}}',
        "{'tool': 'NAME'}",
        '{"NAME": {"room": "Focus"}}',
        "[TOOL_CALLS]NAME[ARGS]{}",
        'NAME{"room": "Focus"}',
        "<|python_tag|>print(1)",
        "<\uff5ctool▁calls▁begin\uff5c>",
        '<\uff5cDSML\uff5cinvoke name="NAME">',
        "<|tool_calls_section_begin|>",
        "<minimax:tool_call>",
        "<|channel|>commentary to=functions.NAME json",
        "<NAME><room>Focus</room></NAME>",
        "Action: NAME\nAction Input: Focus",
    ],
)
def test_a_call_written_as_text_is_neither_nobody_nor_the_answer(server, text):
    server.replies = [say(text.replace("NAME", name)) for name in ("route_to_agent", "book_room")]
    assert "as text" in failure(server.model())
    with pytest.raises(ModelError, match="as text"):
        run_specialist("booking_agent", "Reserva", server.model())


@pytest.mark.parametrize("text", ["**policy_agent**", "Agent: policy_agent", '{"agent": "other"}'])
def test_a_route_written_as_text_is_not_nobody(server, text):
    server.replies = [say(text)]
    assert "as text" in failure(server.model())


def test_prose_that_names_a_tool_is_no_call(server):
    nobody = "Not even policy_agent fits, so I do not call route_to_agent (as told)."
    answer = 'I can track (for free) your track(s): see <a href="x">"track"</a> [1].'
    server.replies = [say(nobody), say(answer)]
    assert route_by_model("hola", server.model()).reason == nobody
    card = {"expertise": "orders", "tools": {"track": lambda: 1}}
    assert final_text(run_specialist("shop", "hi", server.model(), {"shop": card})[0]) == answer


@pytest.mark.parametrize(
    "fields",
    [
        {"reasoning_content": ""},
        {"reasoning": "Rooms first.", "reasoning_details": [{"signature": "c2ln"}]},
        {"content": "<think>I call list_rooms().</think>\nOne moment."},
    ],
)
def test_reasoning_and_signatures_go_back_unchanged_and_are_not_the_answer(server, fields):
    first = call("list_rooms", "{}")
    first["message"] |= {"content": "", **fields}
    first["message"]["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "c2ln"}}
    server.replies = [first, say("<think>Not book_room().</think>\nThree.", reasoning="Count.")]
    turn, _ = run_specialist("booking_agent", "Salas", server.model())
    assert server.requests[1]["messages"][2] == first["message"]
    assert final_text(turn) == "Three."


def test_what_the_user_says_beside_a_result_is_sent_too(server):
    server.replies = [say("Done.")]
    result = {"type": "tool_result", "tool_use_id": "1", "content": "Not approved."}
    history = [{"role": "user", "content": [result, {"type": "text", "text": "Make it 3h"}]}]
    server.model().next_turn(history, [])
    assert server.requests[0]["messages"][2] == {"role": "user", "content": "Make it 3h"}


def test_a_tool_with_an_accent_runs(server):
    server.replies = [call(alias("consultar_envío"), "{}"), say("En Lima.")]
    card = {"expertise": "envíos", "tools": {"consultar_envío": lambda: "Lima"}}
    run_specialist("envíos", "hola", server.model(), {"envíos": card})
    assert server.requests[1]["messages"][-1]["content"] == "Lima"


CONTEXT = "This model's maximum context length is 2048 tokens. However, you requested 4500 tokens"


@pytest.mark.parametrize(
    ("reply", "options", "words"),
    [
        (
            rejection("Function tools are not supported", "reasoning_effort"),
            {},
            "reasoning_effort:",
        ),
        (rejection("Set reasoning_effort to 'none'"), {}, "reasoning_effort:"),
        (rejection("Unknown name 'top_z'"), {"top_z": 1, "seed": 1}, "of top_z:"),
        (rejection(CONTEXT), {"max_tokens": 4096}, "of max_tokens:"),
        (rejection(CONTEXT, "input_tokens"), {}, "check its size"),
        (rejection("Invalid role", "messages"), {}, "check its size"),
        (rejection("Needs --enable-auto-tool-choice", "tool_choice"), {}, "accept tools"),
        (rejection("Bad", KEY), {}, "check its size"),
    ],
)
def test_a_rejection_names_the_option_and_quotes_nothing_else(server, reply, options, words):
    server.replies = [reply]
    assert words in failure(server.model(options=options))


def test_options_from_the_command_line(server):
    pairs = ["reasoning_effort=none", "max_tokens = 512", 'extra={"a": false}', "user=a=b"]
    arguments = ["route", "hola", "--router", "model", "--model", "openai:tiny"]
    result = CliRunner().invoke(main, [*arguments, *(f"--option={pair}" for pair in pairs)])
    assert result.exit_code == 0, result.output
    sent = {"reasoning_effort": "none", "max_tokens": 512, "extra": {"a": False}, "user": "a=b"}
    assert sent.items() <= server.requests[0].items()
