"""The offline specialists: rules that turn a typed request into real tool calls."""

from collections.abc import Sequence
from dataclasses import replace

from .._glossary import meaning, needs_gloss
from ..contracts import Contract, reservo_tools_in
from ..language import gettext
from ..specialists import CONFIRM
from ..turns import (
    Block,
    Message,
    Turn,
    blocks_of,
    count_tool_calls,
    text_turn,
    tool_turn,
    tool_use,
)
from ._booking import booked, booking_plan, no_date
from ._cancelling import cancelled
from ._draft import read_draft
from ._follow_ups import read_follow_up
from ._orders import read_order
from ._phrases import ask_for, failure, hours_wanted, join, only_rates
from ._plans import Lost, Plan, about_policy, dearest, options_in, pro_saving, quote_all
from ._replies import tone_of
from ._request import MAX_LENGTH, Request, read_request
from ._words import (
    ABSENCE,
    CANCELLING,
    CATALOGUE,
    COMPARING,
    CONSEQUENCES,
    DEAREST,
    FEATURES,
    PRICES,
    REFUNDS,
    ROOMS,
    RULES,
    TIER_QUESTION,
)

POLICY_QUERIES = {"reembolsos": REFUNDS, "cancelación": CANCELLING, "no-presentación": ABSENCE}
ENGLISH_SUBJECTS = {
    "reembolsos": "refunds",
    "cancelación": "cancellations",
    "no-presentación": "no-shows",
}


class Planner:
    """Plays any specialist with fixed rules: it is no language model, and it learns nothing.

    It keeps no state. The tools on offer tell it which specialist it is, and on every turn it
    runs its plan again from the start, feeding it the results that the history holds.
    """

    name = "planner"

    def next_turn(self, history: list[Message], contracts: list[Contract]) -> Turn:
        start = max(n for n, message in enumerate(history) if isinstance(message["content"], str))
        rounds = [results for m in history[start:] if (results := blocks_of(m, "tool_result"))]
        confirm = getattr(contracts, "confirm", None)
        plan = _plan(history[: start + 1], reservo_tools_in(contracts), confirm)
        if rounds and confirm and (ran := blocks_of(history[-2], "tool_use"))[0]["name"] in CONFIRM:
            plan, rounds = _report(ran, history), rounds[-1:]
        try:
            calls = next(plan)
            for results in rounds:
                calls = plan.send(results)
        except StopIteration as finished:
            lost = isinstance(finished.value, Lost) and not tone_of(history[start]["content"])
            return text_turn(str(finished.value)) | ({"lost": True} if lost else {})
        except (ArithmeticError, ValueError, SyntaxError, TypeError, KeyError):
            if not rounds:  # otherwise a learner has replaced a tool
                raise
            return text_turn(
                gettext("A tool answered in a way that I don't know: look at the trace.")
            )
        numbered = enumerate(calls, start=count_tool_calls(history) + 1)
        return tool_turn(*(tool_use(f"call_{n}", name, **args) for n, (name, args) in numbered))


def _report(calls: list[Block], history: list[Message]) -> Plan:
    """Say what came of the calls that the member approved."""
    results = yield []
    said = [read_follow_up(m["content"]) for m in history if isinstance(m["content"], str)]
    return " ".join(
        booked(call["input"]["member"], result) + no_date(said)
        if call["name"] == "book_room"
        else cancelled(call["input"]["booking_id"], result)
        for call, result in zip(calls, results, strict=True)
    )


def _plan(history: list[Message], tools: set[str], confirm: Sequence[str] | None) -> Plan:
    text = history[-1]["content"]
    if len(text) > MAX_LENGTH:
        return gettext(
            "The request is too long. Send it again in {max_length} characters or fewer."
        ).format(max_length=MAX_LENGTH)
    # The planner reads between the lines only where the member will be asked before any change.
    guarded = confirm is not None and tools.intersection(CONFIRM) <= set(confirm)
    draft = read_draft(history) if guarded else None
    request = replace(read_request(text), in_conversation=guarded)
    books = bool(tools & {"book_room", "cancel_booking", "list_rooms"})
    if "search_docs" in tools and (len(tools) == 1 or about_policy(request)):
        return (yield from _policy(request))
    if books:
        return (yield from booking_plan(request, draft))
    if "get_quote" in tools:
        return (
            yield from _pricing(replace(draft.request, in_conversation=True) if draft else request)
        )
    return gettext(
        "I have no tool with which to handle this request. The planner can only use Reservo's: for "
        "any others, use a script or a language model."
    )


def _pricing(request: Request) -> Plan:
    not_mine = gettext("Charges and policies are a job for policy_agent.")
    notes = [not_mine] if about_policy(request) else []
    if read_order(request)[0]:
        notes.append(_not_my_order())
    on_topic = request.says(f"{COMPARING}|{CATALOGUE}") or (request.says(PRICES) and not notes)
    if not (on_topic or request.rooms or request.tiers or (request.hours and not notes)):
        job = gettext("I only compare the prices of {}.")
        return " ".join([job.format(join(ROOMS)), *notes])
    if request.says(FEATURES):
        notes.append(only_rates())
    if request.hours is None or (request.starts and not request.hours):
        return " ".join([ask_for(request, gettext("compare"), [hours_wanted(request)]), *notes])
    answer = yield from _compare(request)
    if not request.hours:
        answer += gettext(
            " These are prices for one hour: for another duration, add the hours to your request."
        )
    return " ".join([answer, *notes])


def _compare(request: Request) -> Plan:
    one_room, one_tier, one_time = (
        len(set(values or [])) <= 1 for values in (request.rooms, request.tiers, request.hours)
    )
    if one_room and one_time and request.tiers and request.says(TIER_QUESTION):
        return quote_all(options_in(replace(request, tiers=[])), pro_saving)
    if one_room and one_tier and one_time and request.says(COMPARING):
        request = replace(request, rooms=[])  # "¿algo más barato que Studio?"
    return quote_all(options_in(request), dearest if request.says(DEAREST) else None)


def _policy(request: Request) -> Plan:
    """Quote the documents word for word, or say that none covers the question."""
    queries = [query for query, pattern in POLICY_QUERIES.items() if request.says(pattern)]
    sentences = []
    other_subject = request.says(r"(?:politica|reglas|normas)s? (?:de|sobre)|pol[a-z]+ (?:on|for)")
    if queries == ["reembolsos"]:
        queries.append("cancelación")
    elif not queries and not other_subject and request.says(f"{RULES}|{CONSEQUENCES}"):
        queries = ["cancelación", "no-presentación"]
        sentences.append(gettext("My policies cover only cancellations and no-shows."))
    # The tool matches loosely, so an unknown subject is searched for without the word "no".
    queries = queries or [" ".join(word for word in request.plain.split()[:12] if "no" not in word)]
    results = yield [("search_docs", {"query": query}) for query in queries]
    sentences += map(_found, queries, results)
    if read_order(request)[0]:
        sentences.append(_not_my_order())
    elif request.rooms and request.says(PRICES) and not about_policy(request):
        sentences.append(gettext("I look up policies, not prices."))
    return " ".join(sentences)


def _found(query: str, result: Block) -> str:
    if result.get("is_error"):
        return failure(gettext("look up the policies"), result)
    if result["content"].startswith("["):
        document = result["content"].partition("] ")[2]
        if not (english := meaning(document)):
            return document
        return gettext("The policy says: “{document}” ({english})").format(
            document=document, english=english
        )
    if query in POLICY_QUERIES:
        subject = ENGLISH_SUBJECTS[query] if needs_gloss() else query
        return gettext("I found no policy on {subject}.").format(subject=subject)
    return gettext("I found no policy on that. Ask me about cancellations or no-shows.")


def _not_my_order() -> str:
    return gettext("I booked nothing and cancelled nothing: that is a job for booking_agent.")
