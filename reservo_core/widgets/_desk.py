"""Whose front desk a widget shows: its specialists, and its labelled requests."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from .._labelled import LabelledError, match_route, read_labelled
from ..evaluation import Labeled
from ..models import LocalModel, Model
from ..specialists import SPECIALISTS, Card, Specialists, is_registered
from ._examples import Example

MAX_EXAMPLES = 6
FEW = 2  # a route with no more requests than this, among Reservo's, is a slip of the keyboard
RESERVOS = ("booking_agent", "policy_agent", "pricing_agent")


@dataclass(frozen=True)
class Desk:
    specialists: Specialists
    labeled: list[Labeled] = field(default_factory=list)

    @property
    def is_reservos(self) -> bool:
        """Whether Reservo's specialists are here, so that the local model and the examples fit."""
        return all(is_registered(name, self.specialists.get(name, {})) for name in RESERVOS)

    def free_models(self, learned: Model | None = None) -> list[Model]:
        """The models that can route here at no cost, the best informed first."""
        models: list[Model] = [learned] if learned else []
        return [*models, LocalModel()] if self.is_reservos else models

    def examples(self) -> list[Example]:
        """The first request of each route, to click."""
        first: dict[str | None, str] = {}
        for text, route in self.labeled:
            first.setdefault(route, text)
        return [Example(route or "None", text) for route, text in first.items()][:MAX_EXAMPLES]


def read_desk(data: bytes, specialists: Specialists | None) -> Desk:
    """A file's requests, for the specialists given, or Reservo's, or else those that it names."""
    try:
        return Desk(specialists or SPECIALISTS, read_labelled(data, specialists or SPECIALISTS))
    except LabelledError:
        if specialists:
            raise
        labeled = read_labelled(data)
        routes = Counter(route for _, route in labeled if route)
        ours = {match_route(route, SPECIALISTS) for route in routes} - {None}
        strangers = [route for route in routes if not match_route(route, SPECIALISTS)]
        if ours and all(routes[route] <= FEW for route in strangers):
            raise
    if ours >= set(RESERVOS):  # Reservo, with newcomers
        cards = SPECIALISTS | _bare_cards(strangers)
        return Desk(cards, read_labelled(data, cards))
    return Desk(_bare_cards(routes), labeled)


def _bare_cards(routes: Iterable[str]) -> dict[str, Card]:
    return {route: {"expertise": route, "tools": {}} for route in routes}
