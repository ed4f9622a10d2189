"""The supervisor: receive, decide, dispatch, aggregate, and count what it cost."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from ._awaiting import in_background
from .bookings import Reservo
from .conversation import Conversation
from .decisions import RoutingDecision, as_decision
from .errors import ModelError
from .language import gettext, same_message
from .loop import Script, as_model, run_specialist
from .models import Model, Planner
from .outcome import Meter, Outcome, measured, request_cost
from .routers import Router, for_specialists, route_hybrid
from .specialists import SPECIALISTS, Specialists, reservo_cards
from .turns import final_text, finished_calls, format_call

READ_ONLY = ("list_rooms", "get_quote", "search_docs")


def apology_for(specialists: Specialists) -> str:
    """What the desk says when nobody fits: what its cards say that it can do."""
    expertise = [card.get("expertise", name) for name, card in specialists.items()]
    ours = [card["expertise"] for card in reservo_cards().values()]
    if len(expertise) == len(ours) and all(map(same_message, expertise, ours)):
        return gettext(
            "Sorry, I cannot help with that. I can quote, book or cancel a room, compare "
            "prices and explain our policies."
        )
    offer = "; ".join(text.rstrip(". ") for text in expertise)
    return gettext("Sorry, I cannot help with that. I can help with this: {offer}.").format(
        offer=offer
    )


class Supervisor:
    """A front desk with one router, and a Reservo of its own that remembers bookings.

    Given other specialists, one of the four routers chooses among them, and asks `model`.
    """

    def __init__(
        self,
        router: Router = route_hybrid,
        *,
        model: Model | None = None,
        reservo: Reservo | None = None,
        specialists: Specialists = SPECIALISTS,
        apology: str | None = None,
    ) -> None:
        routing_model = None if isinstance(model, Planner) else model  # the planner cannot route
        self.router = for_specialists(router, specialists, routing_model)
        self.specialists = specialists
        self.apology = apology
        self.model = model or Planner()  # plays the specialists when there is no script
        self.reservo = reservo or Reservo()

    def route(self, text: str) -> RoutingDecision:
        """Decide who gets a request, and dispatch nothing."""
        return as_decision(self.router(text))

    def handle(self, text: str, model_script: Script | None = None) -> Outcome:
        """Take one request through all four steps."""
        started = perf_counter()
        decision = self.route(text)
        model = Meter(self.model if model_script is None else as_model(model_script))
        if decision.target is None:
            outcome = Outcome(decision, [], self.apologize(), request_cost(decision, []))
        else:
            with self.reservo.open(), _telling_what_ran(model):
                turn, trace = run_specialist(decision.target, text, model, self.specialists)
            cost = request_cost(decision, trace)
            outcome = Outcome(decision, trace, final_text(turn), cost, model.name)
        return measured(outcome, text, model.turns, started)

    def apologize(self) -> str:
        """The answer when nobody fits."""
        return self.apology or apology_for(self.specialists)

    def conversation(self) -> Conversation:
        """A new conversation with one member. All of a desk's conversations share its bookings."""
        return Conversation(self)

    async def aroute(self, text: str) -> RoutingDecision:
        """`route`, for an async program."""
        return await in_background(self.route, text)

    async def ahandle(self, text: str, model_script: Script | None = None) -> Outcome:
        """`handle`, for an async program."""
        return await in_background(self.handle, text, model_script)


@contextmanager
def _telling_what_ran(model: Meter) -> Iterator[None]:
    """A model's failure undoes nothing, so its message must name what a retry would repeat."""
    try:
        yield
    except ModelError as error:
        ran = [call for call in finished_calls(model.history) if call["name"] not in READ_ONLY]
        warning = gettext(
            "Before the failure, {} had already run, and it stands: sending the request again may "
            "repeat it."
        ).format(", ".join(map(format_call, ran)))
        error.args = (f"{error} {warning}",) if ran else error.args
        raise
