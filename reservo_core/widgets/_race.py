"""Lesson 07: the four routers on one request, and measured on a day of them."""

from functools import cache

import ipywidgets as ui

from ..evaluation import evaluate, sample_requests
from ..language import gettext
from ..models import LocalModel
from ..results import Evaluation
from ..routers import make_routers
from ._answers import Answers
from ._diagram import ARROW, badge, bubble, router_names, routing_cost, who, why
from ._html import card, columns, div, note, number, table
from ._panel import Panel, row, styled, watch
from ._plot import plot

VOLUMES = (100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000)


@cache
def measured() -> dict[str, Evaluation]:
    routers = make_routers(Answers(LocalModel()))
    return {name: evaluate(router, sample_requests()) for name, router in routers.items()}


class Widget(Panel):
    name = "race"
    examples = ("tricky", "no-keyword", "off-topic", "book", "no-show", "compare", "wifi")

    def __init__(self) -> None:
        super().__init__()
        self.volume = ui.SelectionSlider(
            options=[(number(volume), volume) for volume in VOLUMES],
            value=1_000,
            description=gettext("Requests a day"),
        )
        watch(styled(self.volume, "rw-volume"), self.scale)
        self.results = styled(ui.HTML(), "rw-view")
        self.lay_out(self.view, row(self.volume), self.results)
        self.scale()

    def draw(self, text: str) -> str:
        routers = make_routers(Answers(LocalModel()))
        decisions = {name: router(text) for name, router in routers.items()}
        lanes = [
            div(
                "rw-lane",
                f"<b>{router_names()[name]}</b>",
                div("rw-decider", f"<b>{who(decision.source)}</b> · {why(text, decision, name)}"),
                ARROW,
                badge(decision.target),
                note(routing_cost(decision)),
            )
            for name, decision in decisions.items()
        ]
        return bubble(text, decisions["rules"].keyword) + div("rw-lanes", *lanes)

    def scale(self) -> None:
        volume, size = self.volume.value, len(measured()["rules"].results)
        points, rows = [], []
        for name, result in measured().items():
            calls, misses = (n * volume / size for n in (result.model_calls, len(result.misses)))
            title = router_names()[name]
            points.append((title, calls, result.accuracy))
            rows.append(
                (f"<b>{title}</b>", f"{result.accuracy:.0%}", number(calls), number(misses))
            )
        head = gettext("Router|Accuracy|Calls a day|Misses a day").split("|")
        method = gettext(
            "Measured with the local model on {size} model-written, model-labelled requests, and "
            "scaled to the volume. Other traffic will give other figures."
        ).format(size=size)
        figures = div("rw-stack", table(head, rows, "rw-numbers"), div("rw-text", _lesson(volume)))
        title = gettext("Accuracy against model calls")
        self.results.value = card(title, columns(plot(points, volume), figures), note(method))


def _lesson(volume: int) -> str:
    """What the hybrid saves against the model, and what it pays for that."""
    hybrid, model = measured()["hybrid"], measured()["model"]
    scale = volume / len(model.results)
    saved = number(round(model.model_calls * scale) - round(hybrid.model_calls * scale))
    extra = round(len(hybrid.misses) * scale) - round(len(model.misses) * scale)  # as in the table
    saving = gettext("Against the model, the hybrid saves <b>{saved}</b> calls a day").format(
        saved=saved
    )
    if extra <= 0:
        return saving + gettext(" and misroutes no more requests.")
    return saving + gettext(
        " and misroutes <b>{extra}</b> more requests: when a rule is wrong, the model is never "
        "asked."
    ).format(extra=number(extra))
