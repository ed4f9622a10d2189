import pytest
from fake_claude import KEY, FakeClaude, error, route
from fake_openai import FakeOpenAI
from fake_openai import route as openai_route

from reservo_core import REQUESTS, route_by_model, text_turn, tool_turn, tool_use


@pytest.fixture
def claude(monkeypatch):
    with FakeClaude() as server:
        for name, value in server.environ.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def openai(monkeypatch):
    with FakeOpenAI() as server:
        for name, value in (server.environ | {"RESERVO_OPENAI_MODEL": "tiny"}).items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.mark.parametrize("name", ["versus", "trip", "playground"])
def test_only_send_reaches_claude(use, claude, name):
    user = use(name)
    user.send(REQUESTS["wifi"])
    user.pick("Claude")
    if name != "versus":
        user.pick("Model")
    user.type("hola")
    user.click("Wifi")
    assert claude.requests == [] and "Press Send to ask it" in user.text
    user.send()
    assert len(claude.requests) == 1 and "Decided by Claude" in user.text
    user.send(REQUESTS["wifi"])
    assert "120 in, 30 out (this widget's total: 300)" in user.text


def test_claude_plays_the_specialist_and_its_words_stay_text(use, claude):
    claude.replies += [route("policy_agent"), text_turn("<img src=x>")]
    user = use("playground")
    user.pick("Claude")
    user.send(REQUESTS["tricky"])
    assert "played by: Claude" in user.text and "planner" not in user.text
    assert "<img src=x>" in user.text and "<img" not in user.markup


def test_a_failure_keeps_the_route_the_booking_and_the_tokens(use, claude):
    booking = tool_use("t", "book_room", room="Focus", tier="pro", hours=3, member="Ana")
    claude.replies += [tool_turn(booking), error(429)]
    user = use("trip")
    user.pick("Claude")
    user.send()
    assert user.chosen == ["booking_agent"] and "rate limit" in user.text
    assert "#1 Focus pro 3 Ana" in user.text and "120 in" in user.text
    assert "Before the failure, book_room(room='Focus'" in user.text and "it stands" in user.text
    assert KEY not in user.markup


@pytest.mark.parametrize("name", ["versus", "trip"])
def test_a_missing_key_is_one_sentence(use, name):
    user = use(name)
    user.pick("Claude")
    user.send()
    assert "Claude's key is missing" in user.text


def test_the_bench_never_lets_a_router_call_claude(use, claude):
    def router(text):
        return route_by_model(text, claude.model())

    user = use("bench", router=router)
    user.type("hola")
    assert claude.requests == [] and "Your router calls Claude" in user.text
    assert router(REQUESTS["book"]).source == "claude"


@pytest.mark.parametrize("name", ["versus", "trip", "playground", "bench"])
def test_a_configured_openai_model_is_offered_and_only_send_reaches_it(use, request, name):
    assert use(name).options[-1] == "Claude"
    server = request.getfixturevalue("openai")
    user = use(name)
    user.pick("tiny")
    if name != "versus":
        user.pick("Model")
    user.type("wifi")
    assert server.requests == [] and "Press Send to ask it" in user.text
    user.send()
    assert len(server.requests) == 1 and "Decided by OpenAI-compatible model" in user.text
    assert "tiny's tokens: 120 in, 30 out" in user.text


def test_the_bench_never_lets_a_router_call_an_openai_model(use, openai):
    user = use("bench", router=lambda text: route_by_model(text, openai.model()))
    assert openai.requests == [] and "Your router calls tiny" in user.text


def test_a_failed_measurement_keeps_its_answers_and_resumes(use, openai, tmp_path):
    rows = "".join(f"Cotiza {hours}h,booking\n" for hours in range(1, 8))
    (tmp_path / "mine.csv").write_text(f"text,route\n{rows}")
    openai.replies += [openai_route("booking_agent")] * 2 + [error(400)] * 3
    user = use("bench", csv=tmp_path / "mine.csv")
    user.pick("tiny")
    user.pick("Model")
    assert openai.requests == [] and "Nothing is sent until" in user.text
    user.click("Measure: 7 model calls")
    assert len(openai.requests) == 5 and "accuracy (2/7)" in user.text
    assert "count as misses until you press Measure" in user.text and "240 in" in user.text
    user.pick("Rules")
    user.pick("Model")
    user.click("Measure: 5 model calls")
    assert len(openai.requests) == 10 and "accuracy (7/7)" in user.text
    assert not any(label.startswith("Measure") for label in user.buttons)
    user.upload("relabelled.csv", f"text,route\n{rows.replace('booking', 'policy', 1)}".encode())
    user.pick("tiny")
    assert len(openai.requests) == 10 and "accuracy (6/7)" in user.text
