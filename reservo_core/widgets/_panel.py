"""What every widget has: a title, a box for the request, examples to click, and a view."""

import time
from collections.abc import Callable, Mapping
from math import inf
from pathlib import Path
from typing import Any

import ipywidgets as ui

from .._glossary import glossed
from .._labelled import MAX_LENGTH
from ..language import gettext
from ..models import ModelError
from ._examples import EXAMPLES, Example
from ._html import div, hint, note, number, plain, problem
from ._show import heading

DOUBLE_CLICK = 0.6  # seconds


def styled(widget: Any, *classes: str) -> Any:
    for name in classes:
        widget.add_class(name)
    return widget


def row(*children: Any, label: str = "") -> Any:
    """Controls on a line that wraps."""
    lead = [styled(ui.HTML(label), "rw-lead")] if label else []
    return styled(ui.Box([*lead, *children]), "rw-row")


def button(label: str, action: Callable[[], object], *classes: str, tooltip: str = "") -> Any:
    control = ui.Button(description=label, tooltip=tooltip or label)
    control.on_click(lambda _: action())
    return styled(control, *classes)


def watch(control: Any, action: Callable[[], object]) -> Any:
    control.observe(lambda _: action(), "value")
    return control


def choice(options: Mapping[Any, str], value: Any, action: Callable[[], object]) -> Any:
    """One button for each option, of which one is pressed."""
    pairs = [(label, key) for key, label in options.items()]
    return watch(ui.ToggleButtons(options=pairs, value=value), action)


class Choice:
    """A `choice` whose options can be replaced, which does not run its action."""

    def __init__(self, action: Callable[[], object]) -> None:
        self.replacing = False
        self.control = choice({}, None, lambda: self.replacing or action())

    @property
    def value(self) -> Any:
        return self.control.value

    def offer(self, options: Mapping[Any, str], value: Any) -> None:
        self.replacing = True
        self.control.options = [(label, key) for key, label in options.items()]
        self.control.value = value
        self.replacing = False


def reveal(control: Any, shown: bool) -> None:
    control.layout.display = None if shown else "none"


class Panel:
    """A subclass makes its controls, calls `lay_out`, and draws a request in `draw`."""

    name: str
    examples: tuple[str, ...] = ("book", "no-show", "compare", "wifi", "tricky")

    def __init__(self) -> None:
        self.box = ui.Text(
            description=gettext("Request"),
            placeholder=gettext("Type any request…"),
        )
        self.clicked_at, self.sent_at = 0.0, -inf
        self.view = styled(ui.HTML(), "rw-view")
        self.chips, self.offered = row(), list[Example]()
        self.example_row = styled(row(self.chips, label=gettext("Examples")), "rw-examples")
        self.offer_examples()
        watch(styled(self.box, "rw-request"), self.refresh)

    def offer_examples(self, own: list[Example] | None = None) -> None:
        """Put up these examples, or else the widget's own, and start on the first."""
        examples = [EXAMPLES[key] for key in self.examples] if own is None else own
        if examples != self.offered:
            self.offered = examples
            self.chips.children = [self._example(example) for example in examples]
            reveal(self.example_row, bool(examples))
            self.box.value = examples[0].text if examples else ""

    def draw(self, text: str) -> str:
        """The view of a request as it is typed. It must not book, nor call a remote model."""
        raise NotImplementedError

    def refresh(self) -> None:
        self.sent_at = -inf  # something changed, so the next Send is no repeat
        self.render(self.draw)

    def render(self, draw: Callable[[str], str]) -> None:
        """Put what `draw` makes of the request in the view, or else say why not."""
        text = self.box.value.encode("utf-8", "replace").decode("utf-8")  # no half emoji
        if len(text) > MAX_LENGTH:
            size, limit = number(len(text)), number(MAX_LENGTH)
            self.view.value = problem(
                gettext(
                    "The request has {size} characters and the limit is {limit}: shorten it."
                ).format(size=size, limit=limit)
            )
        elif not text.strip():
            self.view.value = hint(gettext("Type a request or pick an example."))
        else:
            try:
                self.view.value = draw(text)
            except ModelError as error:
                self.view.value = problem(plain(error))

    def send_button(self, action: Callable[[], object]) -> Any:
        """A button that runs `action`, as Enter in the box does, once the whole text is here.

        The browser holds keystrokes back while the kernel is busy, but not clicks, so a click
        can overtake the end of the text. A number sent to the browser and back cannot.
        """

        def ask(*_: object) -> None:
            self.clicked_at = time.monotonic()
            self.ping.value += 1

        def act_once() -> None:
            """A double click, a held key, or a click while waiting for the answer is one Send."""
            if self.clicked_at - self.sent_at > DOUBLE_CLICK:
                action()
            self.sent_at = time.monotonic()

        self.ping, self.pong = ui.IntText(), watch(ui.IntText(), act_once)
        ui.jsdlink((self.ping, "value"), (self.pong, "value"))
        self.box.on_msg(ask)  # the box's only message is Enter
        return button(gettext("Send"), ask, "rw-primary")

    def lay_out(self, *parts: Any, send: Any = None) -> None:
        """Put the widget together, with `parts` under the examples, and draw it."""
        title, summary = heading(self.name)
        header = ui.HTML()
        asking = styled(row(self.box, *([send] if send else [])), "rw-asking")
        self.root = styled(
            ui.VBox([header, asking, self.example_row, *parts]), "rw", "mathjax_ignore"
        )
        css = Path(__file__).with_name("widgets.css").read_text(encoding="utf-8")
        css = css.replace("rw-still-KEY", f"rw-still-{self.root.model_id}")
        cramped = gettext("There is little room: close the side panel with Ctrl+B (⌘B on a Mac).")
        head = div("rw-head", div("rw-title", title), div("rw-cramped", cramped), note(summary))
        header.value = f"<style>{css}</style>{head}"
        self.refresh()

    def _example(self, example: Example) -> Any:
        return button(
            str(example.label),
            lambda: setattr(self.box, "value", example.text),
            "rw-chip",
            tooltip=glossed(example.text),
        )
