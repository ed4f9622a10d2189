"""What became of a request, and what it cost in calls, tokens and time."""

import json
from dataclasses import dataclass, field, replace
from time import perf_counter

from .contracts import Contract
from .decisions import RoutingDecision
from .models import Model
from .turns import Message, Turn, count_model_calls, count_tool_calls


@dataclass(frozen=True)
class Cost:
    """The calls that a request takes when a model plays each scripted or planned turn."""

    routing_calls: int = 0
    specialist_calls: int = 0
    synthesis_calls: int = 0
    tool_calls: int = 0
    hops: int = 0

    @property
    def model_calls(self) -> int:
        return self.routing_calls + self.specialist_calls + self.synthesis_calls


def request_cost(decision: RoutingDecision, history: list[Message]) -> Cost:
    """The cost of one request. With no specialist there is nothing to compose."""
    routing_calls = 1 if decision.method == "model" else 0
    if decision.target is None:
        return Cost(routing_calls)
    return Cost(
        routing_calls=routing_calls,
        specialist_calls=count_model_calls(history),
        synthesis_calls=1,
        tool_calls=count_tool_calls(history),
        hops=2,
    )


@dataclass(frozen=True)
class Outcome:
    """What became of one request."""

    decision: RoutingDecision
    trace: list[Message]
    answer: str
    cost: Cost
    answered_by: str | None = None  # the name of the model that played the specialist
    text: str = field(default="", repr=False)  # the request
    input_tokens: int = field(default=0, repr=False)  # the router's and the specialist's
    output_tokens: int = field(default=0, repr=False)
    seconds: float = field(default=0.0, repr=False, compare=False)
    failed: bool = field(default=False, repr=False)  # in a conversation, the member got no help
    handover: str | None = field(default=None, repr=False)  # a summary, if a person must take over

    def to_json(self) -> str:
        """One line for a log."""
        decision = self.decision
        route = {"target": decision.target, "reason": decision.reason, "method": decision.method}
        calls = {"model_calls": self.cost.model_calls, "tool_calls": self.cost.tool_calls}
        names = ("answer", "answered_by", "handover", "input_tokens", "output_tokens", "seconds")
        evidence = {"source": decision.source, "confidence": decision.confidence}
        rest = {name: getattr(self, name) for name in names}
        return json.dumps({"text": self.text} | route | evidence | calls | rest)


class Meter:
    """Stands in front of a model, and keeps the turns that it takes and the history so far."""

    def __init__(self, model: Model) -> None:
        self.model, self.name = model, model.name
        self.turns: list[Turn] = []
        self.history: list[Message] = []

    def next_turn(self, history: list[Message], contracts: list[Contract]) -> Turn:
        self.history = history
        self.turns.append(self.model.next_turn(history, contracts))
        return self.turns[-1]


def measured(outcome: Outcome, text: str, turns: list[Turn], started: float) -> Outcome:
    """The outcome with its request, the tokens of its route and turns, and the time it took."""
    usages = [turn.get("usage", {}) for turn in [outcome.decision.turn or {}, *turns]]
    return replace(
        outcome,
        text=text,
        input_tokens=sum(usage.get("input_tokens", 0) for usage in usages),
        output_tokens=sum(usage.get("output_tokens", 0) for usage in usages),
        seconds=round(perf_counter() - started, 6),
    )
