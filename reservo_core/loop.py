"""The agent loop: ask the model, run the tools that it asks for, and repeat."""

import sys
from collections.abc import Sequence
from concurrent import futures
from contextvars import copy_context

from ._awaiting import awaited
from .contracts import Tools
from .errors import ModelError, require_success
from .language import gettext
from .models.base import Model
from .models.scripted import ScriptedModel
from .prompts import brief_specialist
from .specialists import SPECIALISTS, Card, Specialists
from .turns import Block, Message, Turn, blocks_of

Script = Sequence[Turn] | Model

RUN_IN_ORDER = ("book_room", "cancel_booking")  # they change the bookings


def run_tool(call: Block, tools: Tools) -> Block:
    """Run one call. A failure goes back to the model as a result, so that it can react."""
    result = {"type": "tool_result", "tool_use_id": call["id"]}
    if call["name"] not in tools:
        problem = gettext("The tool {name!r} is not available. Valid tools: {valid}.").format(
            name=call["name"], valid=", ".join(tools)
        )
        return result | {"content": problem, "is_error": True}
    try:
        return result | {"content": str(awaited(tools[call["name"]](**call["input"])))}
    except Exception as error:
        return result | {"content": f"{type(error).__name__}: {error}", "is_error": True}


def dispatch_parallel(
    tool_use_blocks: Sequence[Block], tools: Tools, card: Card | None = None
) -> list[Block]:
    """Run one turn's calls concurrently, and return their results in call order."""
    calls = list(tool_use_blocks)
    if len(calls) == 1 or sys.platform == "emscripten":  # Python in a browser has no threads
        return [run_tool(call, tools) for call in calls]
    queued = [*RUN_IN_ORDER, *(card or {}).get("in_order", [])]
    with futures.ThreadPoolExecutor(32) as together, futures.ThreadPoolExecutor(1) as in_order:
        pending = []
        for call in calls:
            pool = in_order if call["name"] in queued else together
            pending.append(pool.submit(copy_context().run, run_tool, call, tools))
        return [job.result() for job in pending]


def run_agent_parallel(
    question: str,
    model_script: Script,
    tools: Tools,
    max_iterations: int = 10,
    card: Card | None = None,
) -> tuple[Turn, list[Message]]:
    """Run an agent until it answers, and return its final turn and the whole history."""
    model = as_model(model_script)
    contracts = brief_specialist(tools, card)
    history: list[Message] = [{"role": "user", "content": question}]
    for _ in range(max_iterations):
        turn = model.next_turn(history, contracts)
        require_success(turn)
        history.append({"role": "assistant", "content": turn["content"]})
        if turn["stop_reason"] == "tool_use":
            results = dispatch_parallel(requested_calls(turn), tools, card)
            history.append({"role": "user", "content": results})
        elif turn["stop_reason"] != "pause_turn":
            return turn, history
    raise ModelError(
        gettext("The agent did not finish in {max_iterations} turns (max_iterations).").format(
            max_iterations=max_iterations
        )
    )


def run_specialist(
    name: str, task: str, model_script: Script, specialists: Specialists = SPECIALISTS
) -> tuple[Turn, list[Message]]:
    """Run the agent loop with one specialist's tools."""
    card = specialists[name]
    return run_agent_parallel(task, model_script, card["tools"], card=card)


def as_model(script: Script) -> Model:
    """A list of turns stands in for a model."""
    return ScriptedModel(script) if isinstance(script, Sequence) else script


def requested_calls(turn: Turn) -> list[Block]:
    """The calls of a turn that stopped for tools."""
    if calls := blocks_of(turn, "tool_use"):
        return calls
    raise ModelError(gettext("The turn says stop_reason='tool_use' but asks for no tool."))
