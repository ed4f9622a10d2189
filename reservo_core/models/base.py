"""The one interface that scripts and real models share."""

from collections.abc import Collection
from dataclasses import replace
from typing import Protocol

from ..contracts import Contract
from ..decisions import RoutingDecision, extract_routing_decision, route_tool
from ..errors import ModelError, require_success
from ..language import gettext
from ..prompts import Briefing, router_prompt
from ..specialists import SPECIALISTS, Specialists
from ..turns import Message, Turn, blocks_of, final_text


class Model(Protocol):
    """Anything that can take the assistant's next turn."""

    name: str  # who decides: "script", "local", "planner", "claude" or "openai"

    def next_turn(self, history: list[Message], contracts: list[Contract]) -> Turn:
        """The turn that follows `history`, given the tools on offer."""
        ...


def ask_for_route(
    model: Model, text: str, specialists: Specialists, prompt: str | None = None
) -> RoutingDecision:
    """Offer a model the routing tool, and read its decision from the turn."""
    contracts = Briefing([route_tool(specialists)], prompt or router_prompt(specialists))
    turn = model.next_turn([{"role": "user", "content": text}], contracts)
    require_success(turn)
    return decision_in(turn, specialists, model.name)


def decision_in(turn: Turn, specialists: Specialists, source: str) -> RoutingDecision:
    """A turn with no call means that nobody fits."""
    if blocks_of(turn, "tool_use"):
        return replace(extract_routing_decision(turn, specialists), source=source)
    reason = final_text(turn) or gettext("no specialist fits")
    return RoutingDecision(None, reason, "model", source=source, turn=turn)


def split_offer(route_tool: Contract, learned: Collection[str]) -> tuple[list[str], list[str]]:
    """The specialists on offer that a model trained on Reservo knows, and those it does not.

    With all that it learned on offer, it can still work beside newcomers. At any other desk
    its choice would mean nothing, so that is an error.
    """
    offered = route_tool["input_schema"]["properties"]["agent"]["enum"]
    ours = [name for name in learned if name in SPECIALISTS]
    cards = {name: f"{name}: {SPECIALISTS[name].get('expertise')}." for name in ours}
    known = [name for name in offered if name in ours and cards[name] in route_tool["description"]]
    unknown = [name for name in offered if name not in known]
    if unknown and (not known or len(known) < len(ours)):
        names = ", ".join(unknown)
        raise ModelError(
            gettext(
                "The local model knows only Reservo's specialists, not {names}: use a model "
                "learned from your examples, or a language model."
            ).format(names=names)
        )
    return known, unknown
