"""What became of a request: the specialist's trace, the answer, the cost and the bookings."""

from ..bookings import Reservo
from ..errors import ModelError
from ..language import gettext, ngettext
from ..outcome import Outcome
from ..turns import Block, Message, blocks_of, finished_calls, format_call
from ._diagram import badge, tint, who
from ._english import gloss, subtitle
from ._html import card, code, columns, div, label, note, plain, problem, table, tiles


def results_by_call(history: list[Message]) -> dict[str, Block]:
    return {r["tool_use_id"]: r for message in history for r in blocks_of(message, "tool_result")}


def trace(outcome: Outcome) -> str:
    """The specialist's turns, each with its tool calls and what they returned."""
    if outcome.decision.target is None:
        if outcome.decision.source == "conversation":
            return note(gettext("The desk answered this itself, with no specialist."))
        return note(gettext("No specialist fits, so there is nothing to dispatch."))
    player = gettext("turns played by: ") + f"<b>{who(outcome.answered_by)}</b>"
    target = outcome.decision.target
    return note(f"{badge(target)} {player}") + div(
        f"rw-turns {tint(target)}", _turns(outcome.trace)
    )


def _turns(history: list[Message]) -> str:
    turns: list[str] = []
    for index, message in enumerate(history):
        if message["role"] == "assistant":
            results = results_by_call(history[index + 1 : index + 2])
            calls = [
                _call(call, results.get(call["id"])) for call in blocks_of(message, "tool_use")
            ]
            did = "".join(calls) or gettext("Writes its answer.")
            turns.append(div("rw-turn", f"<b>{len(turns) + 1}</b>", div("rw-work", did)))
    return "".join(turns)


def _call(call: Block, result: Block | None) -> str:
    name, arguments = map(plain, format_call(call).split("(", 1))
    signature = f"<code><b>{name}</b>({arguments}</code>"
    asked = signature + subtitle(gloss(str(call["input"].get("query", ""))))
    if result is None:
        return div("rw-call", asked)
    sign = "✗ error: " if result.get("is_error") else "↳ "
    meaning = subtitle(gloss(str(result["content"]).split("] ")[-1]))  # of a policy document
    return div("rw-call", asked, div("rw-result", sign, code(result["content"]), meaning))


def interrupted(history: list[Message]) -> str:
    """What a specialist had already done when its model failed."""
    title = gettext("Trace, up to the failure")
    return card(title, div("rw-turns", _turns(history))) if finished_calls(history) else ""


def failure(error: Exception) -> str:
    """Our own errors are sentences. Any other needs its type to be understood."""
    named = f"{type(error).__name__}: {error}"
    return problem(plain(error if isinstance(error, ModelError) else named))


def work(outcome: Outcome) -> str:
    """The trace beside the cost."""
    return div("rw-wide-first", columns(card(gettext("Trace"), trace(outcome)), cost(outcome)))


def answer(outcome: Outcome) -> str:
    said = div("rw-said", plain(outcome.answer))
    title = label(gettext("Answer"))
    return div(f"rw-answer {tint(outcome.decision.target)}", title, said)


def cost(outcome: Outcome) -> str:
    spent = outcome.cost
    figures = tiles(
        (spent.model_calls, ngettext("model call", "model calls", spent.model_calls)),
        (spent.tool_calls, ngettext("tool call", "tool calls", spent.tool_calls)),
        (spent.hops, gettext("hops")),
    )
    parts = (spent.routing_calls, spent.specialist_calls, spent.synthesis_calls)
    addition = gettext("{} to route + {} by the specialist + {} to compose.").format(*parts)
    return card(gettext("Cost"), figures, div("rw-sum", addition), note(_caveat(outcome)))


def _caveat(outcome: Outcome) -> str:
    """Which of the counted calls no model really took."""
    caveats = []
    if outcome.decision.source == "script":
        caveats.append(gettext("The route came from a script."))
    if outcome.answered_by == "planner":
        caveats.append(
            gettext(
                "The rule-based planner played the specialist's turns: they count as the calls "
                "that a model would make."
            )
        )
    if outcome.cost.synthesis_calls:
        caveats.append(gettext("Composing is counted, though here it only copies the text."))
    return " ".join(caveats)


def bookings(reservo: Reservo) -> str:
    title = gettext("Bookings")
    if not reservo.bookings:
        return card(title, note(gettext("None yet.")))
    head = gettext("# Room Tier Hours Member Status").split()
    states = (gettext("✓ confirmed"), gettext("✗ cancelled"))
    rows = [
        (f"#{n}", b.room, b.tier, b.hours, plain(b.member, 60), states[b.cancelled])
        for n, b in reservo.bookings.items()
    ]
    return card(title, table(head, rows, "rw-bookings"))
