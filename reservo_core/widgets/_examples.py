"""The requests that a learner can click."""

from typing import NamedTuple

from ..examples import REQUESTS
from ..language import LazyText, lazy


class Example(NamedTuple):
    label: str | LazyText  # on the button
    text: str


EXAMPLES = {
    "book": Example(lazy("Book"), REQUESTS["book"]),
    "no-show": Example(lazy("No-show"), REQUESTS["no-show"]),
    "compare": Example(lazy("Compare"), REQUESTS["compare"]),
    "wifi": Example(lazy("Wifi"), REQUESTS["wifi"]),
    "tricky": Example(lazy("Tricky"), REQUESTS["tricky"]),
    "cancel": Example(lazy("Cancel #1"), "Cancela la reserva 1."),
    "no-keyword": Example(lazy("No keyword"), "Quiero saber el precio de Boardroom pro 2h."),
    "collision": Example(
        lazy("Three rules at once"), "Compara la política de cancelación de Focus y Studio."
    ),
    "off-topic": Example(lazy("Off topic"), "Resérvame un vuelo a Lima para el viernes."),
    "two-jobs": Example(
        lazy("Two jobs"), "Reserva Focus pro 2h para Ana y dime qué pasa si no me presento"
    ),
    "two-rooms": Example(lazy("Two rooms"), "Focus vs Studio, basic, 2h."),
    "tiers": Example(lazy("Basic or pro"), "¿Me conviene Studio basic o pro para 4h?"),
}

_RIGHT = {
    "booking_agent": ("book", "cancel", "no-keyword"),
    "policy_agent": ("no-show", "tricky", "collision"),
    "pricing_agent": ("compare", "two-rooms", "tiers"),
    None: ("wifi", "off-topic"),
}
RIGHT_ROUTES = {EXAMPLES[key].text: route for route, keys in _RIGHT.items() for key in keys}
