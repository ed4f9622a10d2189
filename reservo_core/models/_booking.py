"""The planner as booking_agent, the one specialist that can change the bookings."""

from collections.abc import Iterable
from dataclasses import replace

from ..language import gettext
from ..turns import Block
from ._cancelling import cancel
from ._draft import Draft
from ._follow_ups import declines, read_follow_up
from ._orders import read_order
from ._phrases import ask_for, cents, describe, failure, join, missing_from, only_rates
from ._plans import Lost, Plan, about_policy, options_in, quote_all, value_of
from ._replies import courtesy, is_question, kind_of
from ._request import Request
from ._words import (
    AVAILABILITY,
    BOOKING,
    CANCELLING,
    CATALOGUE,
    CHANGING,
    COMPARING,
    DAYS,
    MONTHS,
    OWN_BOOKINGS,
    PRICES,
    ROOMS,
    WANTING,
)


def booking_plan(request: Request, draft: Draft | None) -> Plan:
    """Ask for what a draft wants, which waits for a yes. With no draft, obey only a clear order."""
    order, unknown = (None, []) if draft else read_order(request)
    if draft and draft.acts and draft.goal == "book_room":
        return (yield from _book(replace(draft.request, in_conversation=True), draft.replaces))
    if draft and draft.acts:
        meant = replace(read_follow_up(request.typed), in_conversation=True)
        return (yield from cancel(meant, draft.request.booking_ids))
    if order and not unknown:
        return (
            yield from (
                _book(request, []) if order == "book" else cancel(request, request.booking_ids)
            )
        )
    if draft and (tone := kind_of(request.typed)) and tone != "no":
        return courtesy(tone)
    if about_policy(request):
        return gettext(
            "I cancelled nothing and booked nothing. I can't look up charges or policies: that is "
            "a job for policy_agent. If you meant to give me an order, send it by itself."
        )
    if (declines(request) or (draft and kind_of(request.typed))) and not (
        request.rooms and request.says(PRICES)
    ):
        return gettext("I booked nothing and cancelled nothing.")
    if order == "book" and missing_from(request):
        return (yield from _book(request, []))
    if request.says(CANCELLING):
        return f"{gettext('I cancelled nothing')}: {_why_not(request, unknown)}."
    if draft and draft.done and draft.made and request.says(BOOKING) and not request.says(PRICES):
        return gettext("That is booked already, as #{number}.").format(number=draft.made[-1])
    unclear = request.says(CHANGING) or not (is_question(request.typed) or request.says(PRICES))
    if draft and draft.goal == "cancel_booking" and unclear:
        return Lost(ask_for(request, gettext("cancel"), [gettext("the booking's number")]))
    if draft and draft.goal and unclear:
        return Lost(
            gettext(
                "I changed nothing. Tell me the room, the tier, the hours or the name that you "
                "want. What shall it be?"
            )
        )
    existing = request.booking_ids or request.says(OWN_BOOKINGS)
    if existing and draft and request.says(CHANGING):
        return ask_for(request, gettext("change it"), [gettext("the booking's number")])
    if existing and request.says(CHANGING):
        return gettext("I can't change a booking: cancel it by its number and make another.")
    if existing and not (request.rooms and request.says(PRICES)):
        return gettext("I can't look up bookings: I only make them, and cancel them by number.")
    if draft and (
        request.says(f"{PRICES}|{COMPARING}") or request.rooms or request.tiers or request.hours
    ):
        request = replace(draft.request, members=[], in_conversation=True)
    if draft and request.says("which|cuales|options|opciones") and not request.says(PRICES):
        return (yield from _rates(request))
    answer = yield from _inform(request, _why_not(request, unknown))
    if draft and not draft.goal and not missing_from(request):
        return f"{answer} {gettext('Do you want me to book it?')}"
    return answer


def _why_not(request: Request, unknown: list[str]) -> str:
    if not unknown:
        return gettext("I act only on a direct order, with no questions or conditions")
    if request.guessed:
        return gettext("I don't know whether “{name}” is a member's name").format(
            name=request.guessed[0]
        )
    return gettext("my rules don't know what to do with “{word}”, and I won't guess").format(
        word=unknown[0][:30]
    )


def _not_booked(request: Request, why: str = "") -> str:
    """What booking would take: the values that are missing, or else a plain order."""
    nothing = gettext("I booked nothing")
    if missing := missing_from(request, member=True):
        return f"{nothing}. {ask_for(request, gettext('book'), missing)}"
    return f"{nothing}: {why}."


def _book(request: Request, replaces: list[int]) -> Plan:
    if missing_from(request):
        return _not_booked(request)
    quote = options_in(request)[0]
    [result] = yield [("get_quote", quote)]
    if result.get("is_error"):
        unquoted = failure(gettext("quote {}").format(describe(quote)), result)
        return gettext("I booked nothing. ") + unquoted
    price = gettext("{} costs {}.").format(describe(quote), cents(value_of(result)["price_cents"]))
    if missing_from(request, member=True):
        return f"{price} {_not_booked(request)}"
    member = request.members[0]
    old = [("cancel_booking", {"booking_id": number}) for number in replaces]
    [result, *_] = yield [("book_room", quote | {"member": member}), *old]
    return f"{price} {booked(member, result)}{no_date([request])}"


def no_date(requests: Iterable[Request]) -> str:
    """What a member who has said when must be told."""
    when = rf"(?:{'|'.join(DAYS + MONTHS)}|las [0-9]+|at [0-9]+)\b"
    said_when = any(request.starts or request.says(when) for request in requests)
    return gettext(" A booking keeps no date or start time.") if said_when else ""


def booked(member: str, result: Block) -> str:
    """What came of a call to book_room."""
    if result.get("is_error"):
        return failure(gettext("book the room"), result)
    return gettext("I booked the room for {member} (confirmation #{number}).").format(
        member=member, number=value_of(result)["booking_id"]
    )


def _inform(request: Request, why: str) -> Plan:
    """Give the prices that the request allows, and say what booking or quoting would take."""
    asks_price = request.says(f"{PRICES}|{COMPARING}")
    about_rooms = request.rooms or request.says(CATALOGUE)
    wishes = about_rooms and request.says(WANTING) and not asks_price
    wants_room = (request.says(BOOKING) or request.members or wishes) and not declines(request)
    no_calendar = gettext("I can't look up free times.")
    calendar = [no_calendar] if request.says(AVAILABILITY) else []
    if not (wants_room or about_rooms or asks_price or calendar or request.hours != []):
        return Lost(
            gettext(
                "I have no information on that. I can list, quote, book and cancel rooms: tell me "
                "the room, the tier and the hours."
            )
        )
    quotable = (request.rooms or asks_price) and request.hours
    facts = yield from (quote_all(options_in(request)) if quotable else _rates(request))
    if wants_room:
        closing = [_not_booked(request, why)]
    elif quotable:
        closing = []
    elif asks_price or request.hours != []:
        closing = [ask_for(request, gettext("quote"), missing_from(request))]
    else:
        closing = [only_rates()]
    return " ".join([facts, *calendar, *closing])


def _rates(request: Request) -> Plan:
    [result] = yield [("list_rooms", {})]
    if result.get("is_error"):
        return failure(gettext("list the rooms"), result)
    rooms = [room for room in value_of(result) if room["room"] in (request.rooms or ROOMS)]
    rates = join(gettext("{room} at {hourly_rate_cents}").format(**room) for room in rooms)
    return gettext("We have {rates} cents an hour (base rate).").format(rates=rates)
