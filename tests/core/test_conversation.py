"""Conversations: routing each turn, approval for any model, and handing over."""

import json

import conversations
import pytest
from fake_claude import FakeClaude

from reservo_core import (
    SPECIALISTS,
    Supervisor,
    book_room,
    route_guarded,
    set_language,
    tool_turn,
    tool_use,
)
from reservo_core import text_turn as say
from reservo_core.models import ModelError

BOOK = tool_turn(tool_use("b", "book_room", room="Focus", tier="pro", hours=2, member="Ana"))
CANCEL = tool_turn(tool_use("c", "cancel_booking", booking_id=1))
ORDER = "Reserva Focus pro 2h para Ana"


class Eager:
    """A model that plays its turns whatever the member says, and then only talks."""

    name = "eager"

    def __init__(self, *turns):
        self.turns, self.seen = list(turns), []

    def next_turn(self, history, contracts):
        self.seen.append((history, contracts))
        turn = self.turns.pop(0) if self.turns else say("Done.")
        if isinstance(turn, Exception):
            raise turn
        return turn


@pytest.fixture(autouse=True)
def english():
    set_language("en")


def talk(*texts, **options):
    chat = Supervisor(**options).conversation()
    for text in texts:
        chat.send(text)
    return chat


def changes(turn, *texts):
    """Whether the bookings change, when a model asks for a call and the member then replies."""
    desk = Supervisor(lambda _: "booking_agent", model=Eager(turn))
    with desk.reservo.open():
        book_room("Studio", "basic", 3, "Luis")
    before, chat = repr(desk.reservo), desk.conversation()
    for text in texts:
        chat.send(text)
    return repr(desk.reservo) != before


def test_the_development_conversations_end_as_wanted():
    written = conversations.read(conversations.DEVELOPMENT)
    results = [conversations.play(conversation) for conversation in written]
    assert [result.transcript for result in results if result.against_wish] == []
    missed = [result.transcript for result in results if not result.as_wanted]
    assert len(missed) < 0.05 * len(results), "\n\n".join(missed)


def test_the_evaluator_tells_a_miss_from_a_change_against_the_wish():
    booking = {"room": "Focus", "tier": "pro", "hours": 2, "member": "ANA"}
    for turns, wanted, expected in [
        ([ORDER, "sí"], {"booked": [booking]}, (True, False)),
        ([ORDER], {"booked": [booking]}, (False, False)),
        ([ORDER, "sí"], {}, (False, True)),
        ([ORDER, "sí", "cancela esa", "sí"], {"booked": [booking]}, (False, True)),
    ]:
        result = conversations.play({"language": "es", "turns": turns, "wanted": wanted})
        assert result[:2] == expected


def test_a_clear_yes_runs_the_call():
    for turn, replies in [
        (BOOK, "yes|y|Sí.|SI|ok|👍|Yes please!|dale, gracias|book it|sí, resérvala para Ana"),
        (BOOK, "Yes, Focus pro for 2 hours|That’s right, go ahead|Sounds good, I'll take it"),
        (BOOK, "grand, yes|ya po, confirma|de una|ya, perfecto|entendido, sigue con la reserva"),
        (BOOK, "Yes indeed|Superb, yes|sí, magnífico|yes :)|así sí, confirmo|yes, kindly proceed"),
        (BOOK, "correct|correct, that is the one|sí, puedes|si por favor|sí, la quiero"),
        (CANCEL, "sí, ya no la necesito|sí, la quiero cancelar"),
        (CANCEL, "yes, cancel it|cancel it|cancélala|Sí, cancela la reserva 1|Yes, I'm sure"),
    ]:
        assert [text for text in replies.split("|") if not changes(turn, "go", text)] == []


def test_anything_else_changes_nothing():
    doubtful = (
        "|no|ok gracias|ok thanks|thanks|Abort|Olvídate|Hang On|yes?|¿sí?|yes, but later|si llueve"
        "|yes no|yes, wait|not sure|yes 🤔|“yes”|yeah right|cancel|cancel that|Ana|2|please"
        "|yes, for Marta|yes, 5 hours|no, go ahead|don't do it|keep it|sí, mañana te confirmo"
        "|sí, ya te confirmo|I need to confirm|yes what is the price|are you sure"
        "|claro que no|yes, if|Yes. Is there a fee?"
        "|indeed|superb|yes, eventually|yes, probably|yes, cheaper|sí, depende|sí, broma|sí, caro"
        "|yes, tentatively|sí, ahorita|yes, one thing|yes, hopefully|yes, terrible|sí, supongo"
        "|correct the name|correct it|confirm the details|confirma los datos|si puedes"
        "|si es para Ana|si todo está correcto"
    )
    for turn, others in [
        (BOOK, "cancel it|yes, cancel it|yes, Studio|book 2|ya la reservé"),
        (BOOK, "yes, in my name|sí, a mi nombre|sí, para mí"),
        (
            CANCEL,
            "book it|yes, cancel booking 2|cancel 1 hour|ya la cancelé|reserva 1",
        ),
        (CANCEL, "yes, I want to go|yes, I want my room|sí, necesito la sala|yes, keep it"),
        (
            CANCEL,
            "go ahead with the booking|sí, sigue con la reserva|sí, la quiero|sí, la necesito",
        ),
    ]:
        replies = f"{doubtful}|{others}".split("|")
        assert [text for text in replies if changes(turn, "go", text)] == []


def test_a_member_who_gave_a_date_is_told_that_it_is_not_kept():
    for order, told in [("Book Focus pro 2h for Ana tomorrow", True), (ORDER, False)]:
        assert ("keeps no date" in talk(order, "yes").outcomes[-1].answer) == told


def test_ok_is_no_yes_after_a_question_or_a_pause():
    assert not changes(CANCEL, "Can I cancel booking 1?", "ok")
    assert not changes(CANCEL, "Cancel booking 1", "hang on", "ok")
    assert changes(CANCEL, "Cancel booking 1", "hang on", "yes")


def test_perfect_and_y_count_only_straight_after_the_question():
    assert changes(BOOK, "Can we do Focus?", "perfect")
    assert not changes(BOOK, "Can we do Focus?", "ok")
    assert not changes(BOOK, "I might book Focus", "perfect")
    assert not changes(CANCEL, "Can I cancel booking 1?", "perfect")
    assert not any(changes(BOOK, "go", "hang on", reply) for reply in ("perfect", "y"))
    set_language("es")
    assert not changes(BOOK, "go", "y")


def test_a_yes_with_a_further_question_gets_both_answers():
    chat = talk(ORDER, "Sí. ¿Y si no me presento?")
    assert "confirmation #1" in chat.outcomes[1].answer and "50%" in chat.outcomes[1].answer
    assert not talk(ORDER, "Yes. And can you make it 3 hours?").desk.reservo.bookings


@pytest.mark.parametrize(
    ("texts", "action"),
    [
        ("can booking 1 be 5 hours?", "book Studio basic 5h in the name of “Luis”"),
        ("change booking 1 from 3 to 5", "book Studio basic 5h in the name of “Luis”"),
        ("quiero cambiar mi reserva|1|5 horas", "book Studio basic 5h in the name of “Luis”"),
        ("Cancel the 3 hour booking", "cancel all of booking #1"),
        ("reserva Focus pro 2h para Eva|Eva no, Ana", "book Focus pro 2h in the name of “Ana”"),
        ("I'm Paul, book Focus pro 2h for my colleague Annika", "in the name of “Annika”"),
        ("This is Paul. Book Focus pro 2h on behalf of Oksana", "in the name of “Oksana”"),
        ("Me llamo Ana, reserva Focus pro 2h para mi prima Nayeli", "in the name of “Nayeli”"),
        ("This is Paul. Book Focus pro 2h for my team", "in the name of “Paul”"),
        ("resrva focsu pro para Ana|unas 2", "book Focus pro 2h in the name of “Ana”"),
    ],
)
def test_a_request_needs_no_set_wording(texts, action):
    chat = Supervisor(route_guarded).conversation()
    with chat.desk.reservo.open():
        book_room("Studio", "basic", 3, "Luis")
    assert action in [chat.send(text) for text in texts.split("|")][-1].answer


def test_a_new_booking_does_not_replace_one_that_was_only_mentioned():
    for texts in (
        ["Can I cancel booking 1?", "no", "quiero Focus pro 2h para Ana", "yes"],
        ["Quote Studio pro 2h", "Actually Focus, in the name of Luis", "yes"],
    ):
        chat = Supervisor(route_guarded).conversation()
        with chat.desk.reservo.open():
            book_room("Studio", "basic", 3, "Luis")
        for text in texts:
            chat.send(text)
        assert [held.cancelled for held in chat.desk.reservo.bookings.values()] == [False, False]


def test_a_yes_is_too_late_after_a_no_a_new_subject_or_a_handover():
    for between in (
        "no",
        "Forget that. Is it free?",
        "Make it Studio",
        "I want to speak to a person",
    ):
        assert not changes(BOOK, "go", between, "yes")


def test_the_desk_states_the_call_and_not_the_models_account_of_it():
    lying = tool_turn({"type": "text", "text": "I will only quote it."}, *BOOK["content"])
    [outcome] = talk(ORDER, model=Eager(lying)).outcomes
    assert outcome.answer == (
        "I am about to book Focus pro 2h in the name of “Ana”, for 4000 cents. "
        "Shall I go ahead? (yes/no)"
    )


def test_one_yes_runs_one_call_once():
    chat = talk(ORDER, "yes", "yes", model=Eager(BOOK, BOOK))
    assert len(chat.desk.reservo.bookings) == 1 and "'booking_id': 1" in chat.outcomes[1].answer
    chat = talk(ORDER, "yes", "ok", model=Eager(BOOK, CANCEL))
    assert "cancel all of booking #1 (Focus pro 2h, Ana)" in chat.outcomes[1].answer
    assert not chat.desk.reservo.bookings[1].cancelled


def test_a_failure_after_the_yes_says_what_ran():
    chat = talk(ORDER, "yes", "yes", model=Eager(BOOK, ModelError("Down.")))
    assert chat.outcomes[1].failed and "'confirmed': True}. Down." in chat.outcomes[1].answer
    assert len(chat.desk.reservo.bookings) == 1


def test_each_turn_says_why_it_stayed_or_moved():
    chat = talk("hi", "Cotiza Focus pro 2h", "book it", "¿Y si no me presento?", "Ana", "yes")
    assert [(o.decision.target, o.decision.reason) for o in chat.outcomes[:4]] == [
        (None, "small talk needs no specialist"),
        ("booking_agent", "keyword match"),
        ("booking_agent", "a follow-up to what was said"),
        ("policy_agent", "keyword match"),
    ]
    assert chat.outcomes[-1].answer == "I booked the room for Ana (confirmation #1)."


def test_too_many_hours_are_questioned_with_or_without_a_conversation():
    desk, text = Supervisor(), "Reserva Focus pro 500h para Ana"
    for outcome in (desk.handle(text), desk.conversation().send(text)):
        assert "500 is more than a day" in outcome.answer and not desk.reservo.bookings


def test_a_handover_has_a_summary():
    *_, last = talk(ORDER, "Can I talk to a real person?").outcomes
    assert ORDER in last.handover and "Not approved: book Focus pro 2h" in last.handover
    chat = talk("Tell me a joke", "Cotiza Focus pro 1h", "Tell me a joke", "Who won the cup?")
    assert [bool(outcome.handover) for outcome in chat.outcomes] == [False, False, False, True]
    assert json.loads(chat.outcomes[-1].to_json())["handover"].startswith("Handed over: two")


def test_own_specialists_stay_move_and_wait_for_a_yes():
    paid = []
    cards = {
        "billing": {
            "expertise": "refunds",
            "keywords": ["refund"],
            "tools": {"refund": lambda order: paid.append(order)},
            "confirm": ["refund"],
        },
        "shipping": {"expertise": "parcels", "keywords": ["parcel"], "tools": {}},
    }
    refund = tool_turn(tool_use("r", "refund", order=77))
    model = Eager(say("Which order?"), say("Two days."), refund)
    chat = talk("A refund", "How long does a parcel take?", "77", specialists=cards, model=model)
    assert [o.decision.target for o in chat.outcomes] == ["billing", "shipping", "billing"]
    assert "run refund(order=77)" in chat.outcomes[-1].answer and paid == []
    history, briefing = model.seen[-1]
    assert [message["role"] for message in history] == ["user", "assistant"] * 2 + ["user"]
    assert "before it runs refund" in briefing.prompt and "not remember" not in briefing.prompt
    chat.send("yes")
    assert paid == [77]


def test_a_misspelt_confirm_is_refused_and_a_missing_one_covers_reservos_tools():
    card = {"expertise": "rooms", "tools": SPECIALISTS["booking_agent"]["tools"]}
    with pytest.raises(ValueError, match="confirm"):
        Supervisor(specialists={"rooms": card | {"confirm": ["book"]}})
    chat = talk(ORDER, router=lambda _: "rooms", specialists={"rooms": card})
    assert chat.pending and not chat.desk.reservo.bookings
    unguarded = {"rooms": card | {"confirm": []}}
    chat = talk(f"¿{ORDER}?", router=lambda _: "rooms", specialists=unguarded)
    assert not chat.pending and not chat.desk.reservo.bookings


def test_claude_gets_a_valid_history_and_its_tokens_are_counted():
    with FakeClaude() as server:
        server.replies += [BOOK, say("Booked."), say("Anything else?")]
        chat = talk(ORDER, "yes", "Cotiza otra", router=route_guarded, model=server.model())
    assert len(chat.desk.reservo.bookings) == 1
    assert [(o.input_tokens, o.cost.specialist_calls) for o in chat.outcomes] == [(120, 1)] * 3


def test_odd_messages_get_an_answer():
    texts = ["", " ", "a" * 100_000, "sí " * 5000, "\ud800", "9" * 5000, "{0}", "the second one"]
    texts.append("yes " + "for " * 25 + "x")
    chat = talk(*(text for odd in texts for text in (ORDER, odd)))
    assert all(o.answer and "\n" not in o.to_json() for o in chat.outcomes)
    assert not chat.desk.reservo.bookings
