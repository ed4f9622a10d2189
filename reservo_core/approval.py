"""Approval: a call that changes something waits for the member's yes, whoever asked for it."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass

from .bookings import current_reservo
from .contracts import Contract
from .language import gettext
from .models import Model
from .models._replies import approves
from .prompts import brief_specialist
from .specialists import CONFIRM, Card
from .tools import book_room, cancel_booking, get_quote
from .turns import Block, Message, Turn, blocks_of, format_call, text_turn


@dataclass(frozen=True)
class Proposal:
    """A turn that was held back, and the words in which the member is told what it does."""

    turn: Turn
    calls: list[Block]
    steps: list[str]  # one for each call
    request: str  # the message that led to it

    @property
    def action(self) -> str:
        return gettext(", and then ").join(self.steps)

    def is_approved_by(self, reply: str, at_once: bool) -> bool:
        """To name one of several like calls is not to agree to them all."""
        tools = [call["name"] for call in self.calls]
        stated = self.steps[0] if tools.count(tools[0]) == 1 else ""
        after = self.request if at_once else ""
        return approves(reply, tools, stated, after, repeated=reply == self.request)

    @property
    def question(self) -> str:
        return gettext("I am about to {action}. Shall I go ahead? (yes/no)").format(
            action=self.action
        )


class Gate:
    """Stands between the loop and a model, for one message of a conversation.

    It shows the model the earlier messages, and turns a call that needs a yes into a question.
    The loop never sees that call until it is `approved`, and then it sees it once.
    """

    def __init__(
        self, model: Model, card: Card, earlier: list[Message], approved: Proposal | None
    ) -> None:
        self.model, self.name = model, model.name
        self.card, self.earlier, self.approved = card, earlier, approved
        self.confirm = [name for name in card.get("confirm", CONFIRM) if name in card["tools"]]
        self.held: Proposal | None = None
        self.trace: list[Message] = []  # kept, so that a failure cannot hide what ran before it

    def next_turn(self, history: list[Message], contracts: list[Contract]) -> Turn:
        self.trace = history
        if self.approved and len(history) == 1:
            return self.approved.turn
        briefing = brief_specialist(self.card["tools"], self.card, self.confirm)
        turn = self.model.next_turn([*self.earlier, *history], briefing)
        calls = [call for call in blocks_of(turn, "tool_use") if call["name"] in self.confirm]
        if not calls or turn["stop_reason"] != "tool_use":
            return turn
        if self.approved and _orders(calls) == _orders(self.approved.calls):
            return text_turn(self.receipt())
        steps = [describe(call, self.card) for call in calls]
        self.held = deepcopy(Proposal(turn, calls, steps, history[0]["content"]))
        return text_turn(f"{self.receipt()} {self.held.question}".strip())

    def receipt(self) -> str:
        """What the approved calls returned, for when the model does not say so itself."""
        if not self.approved:
            return ""
        results = "; ".join(result["content"] for result in self.trace[2]["content"])
        return gettext("You agreed that I {action}. The result: {results}.").format(
            action=self.approved.action, results=results
        )


def describe(call: Block, card: Card) -> str:
    """Exactly what a call will do: in words for Reservo's tools, and as the call for any other."""
    tool, arguments = card["tools"][call["name"]], call["input"]
    with suppress(KeyError, TypeError, ValueError):  # the tool will refuse these arguments
        if tool is book_room:
            price = get_quote(arguments["room"], arguments["tier"], arguments["hours"])
            return gettext(
                "book {room} {tier} {hours}h in the name of “{member}”, for {price_cents} cents"
            ).format(**arguments, **price)
        if tool is cancel_booking:
            booking = current_reservo().bookings[arguments["booking_id"]]
            return gettext(
                "cancel all of booking #{booking_id} ({room} {tier} {hours}h, {member})"
            ).format(**arguments, **vars(booking))
    return gettext("run {call}").format(call=format_call(call))


def _orders(calls: list[Block]) -> list[tuple[str, object]]:
    return [(call["name"], call["input"]) for call in calls]
