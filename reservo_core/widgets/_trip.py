"""Lesson 06: the whole trip, in a Reservo that remembers its bookings."""

from collections.abc import Sequence

import ipywidgets as ui

from ..bookings import Reservo
from ..decisions import RoutingDecision
from ..language import gettext
from ..models import Model
from ..outcome import Meter
from ..routers import make_routers
from ..specialists import SPECIALISTS
from ..supervisor import Supervisor
from ..tools import book_room
from ._desk import Desk
from ._diagram import route, router_names, undecided
from ._html import hint, plain
from ._models import ModelPicker, NotSent
from ._outcome import answer, bookings, failure, interrupted, work
from ._panel import Panel, button, choice, reveal, row, styled


class Widget(Panel):
    name = "trip"
    examples: tuple[str, ...] = ("book", "no-show", "compare", "wifi", "tricky", "cancel")
    first_router = "rules"

    def __init__(
        self, desk: Desk | None = None, free: Sequence[Model] = (), own: Model | None = None
    ) -> None:
        super().__init__()
        desk = desk or Desk(SPECIALISTS)
        self.specialists = desk.specialists
        self.reservo = Reservo()
        names = router_names(self.specialists)
        free = free or desk.free_models()
        wanted = (self.first_router, "hybrid", "model") if free or own else names
        first = next(name for name in wanted if name in names)
        self.router = choice(names, first, self.refresh)
        self.models = ModelPicker(self.refresh, *free, own=own)
        self.ledger = styled(ui.HTML(bookings(self.reservo)), "rw-view")
        settings = styled(row(row(self.router, label="Router"), self.models.row), "rw-settings")
        reset = button(gettext("Reset Reservo"), self.reset)
        footer = styled(row(self.ledger, reset), "rw-ledger")
        reveal(
            footer, any(book_room in card["tools"].values() for card in desk.specialists.values())
        )
        self.offer_examples(None if desk.is_reservos else desk.examples())
        self.lay_out(settings, self.view, footer, send=self.send_button(self.send))

    def draw(self, text: str) -> str:
        try:
            diagram = self._diagram(text, self._decide(text, self.models.while_typing()))
        except NotSent as waiting:
            diagram = undecided(text, self.models.picked.name, plain(waiting), self.specialists)
        if self.models.is_remote:
            advice = gettext(
                "Press <b>Send</b> or Enter to dispatch it. Only then is {} called."
            ).format(self.models.title)
        else:
            advice = gettext("Press <b>Send</b> or Enter to dispatch it and see the answer.")
        return diagram + hint(advice)

    def _decide(self, text: str, model: Model) -> RoutingDecision:
        return make_routers(model, self.specialists)[self.router.value](text)

    def _diagram(self, text: str, decision: RoutingDecision) -> str:
        """The route and, when the rules alone find none, how to get one."""
        diagram = route(text, decision, self.router.value, specialists=self.specialists)
        if decision.target is not None or decision.source != "rules":
            return diagram
        if self.specialists is not SPECIALISTS:
            return diagram + hint(gettext("Pick <b>Hybrid</b> to ask a model."))
        advice = gettext(
            "The rules know only a few keywords, all Spanish. Pick <b>Hybrid</b> to ask a model."
        )
        return diagram + hint(advice)

    def send(self) -> None:
        self.render(self._travel)
        self.ledger.value = bookings(self.reservo)

    def reset(self) -> None:
        self.reservo.bookings.clear()
        self.ledger.value = bookings(self.reservo)
        self.refresh()

    def _travel(self, text: str) -> str:
        routing, playing = self.models.on_send()
        diagram = undecided(text, routing.name, gettext("No decision"), self.specialists)
        if self.models.is_remote:
            self.view.value = self.models.waiting()
        meter = Meter(playing)
        try:
            decision = self._decide(text, routing)
            diagram = self._diagram(text, decision)
            desk = Supervisor(lambda _: decision, model=meter, reservo=self.reservo)
            outcome = desk.handle(text)
        except Exception as error:  # a user's own model may raise anything
            return diagram + failure(error) + interrupted(meter.history) + self.models.tokens()
        return diagram + answer(outcome) + work(outcome) + self.models.tokens()
