"""Choosing a model, in such a way that only a press of a button ever reaches a remote one."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..contracts import Contract
from ..language import gettext
from ..models import ClaudeModel, Model, ModelError, OpenAIModel, Planner
from ..models.remote import RemoteModel
from ..turns import Message, Turn
from ._diagram import who
from ._html import hint, note, number, plain
from ._panel import Choice, row

FREE = ("local", "script", "learned", "—")  # they may be asked on every keystroke
OPENAI_SETTINGS = ("RESERVO_OPENAI_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY")


class NotSent(ModelError):
    """The route depends on a remote model, and the learner has not pressed Send."""


class Withheld(ModelError):
    """A learner's own router called a remote model, which the message names."""


class Unsent:
    """Takes a remote model's place while the learner types."""

    def __init__(self, name: str) -> None:
        self.name = name

    def next_turn(self, history: list[Message], contracts: list[Contract]) -> Turn:
        raise NotSent(gettext("Press Send to ask it."))


class NoModel:
    """What is picked when no free model fits: a paid one is only ever picked by the user."""

    name = "—"

    def next_turn(self, history: list[Message], contracts: list[Contract]) -> Turn:
        raise ModelError(gettext("No model is picked: pick one, or load examples to learn from."))


class ModelPicker:
    """The free models that it is given, the remote ones, and the user's own, which it starts on."""

    def __init__(
        self, on_change: Callable[[], object], *free: Model, own: Model | None = None
    ) -> None:
        self.always: list[Model] = [ClaudeModel()]
        if any(map(os.environ.get, OPENAI_SETTINGS)):
            self.always.append(OpenAIModel())
        self.always += [own] if own else []
        self.own = own
        self.choice = Choice(on_change)
        self.row = row(self.choice.control, label=gettext("Model"))
        self.before = (0, 0)  # the tokens used before the last Send
        self.offer(*free)

    def offer(self, *free: Model) -> None:
        """Replace the free models. The pick stays, unless it is no longer on offer."""
        self.models = {model.name: model for model in [*free, *self.always]}
        wanted = [self.choice.value, *(model.name for model in (self.own, *free) if model)]
        start = next((name for name in wanted if name in self.models), None)
        self.choice.offer({name: _title(m) for name, m in self.models.items()}, start)

    @property
    def picked(self) -> Model:
        return self.models.get(self.choice.value) or NoModel()

    @property
    def title(self) -> str:
        return plain(_title(self.picked))

    @property
    def is_remote(self) -> bool:
        return self.picked.name not in FREE

    def while_typing(self) -> Model:
        return Unsent(self.picked.name) if self.is_remote else self.picked

    def on_send(self) -> tuple[Model, Model]:
        """The model that routes, and the one that plays the specialists."""
        self.before = self._used()
        return self.picked, self.picked if self.is_remote else Planner()

    def waiting(self, progress: str = "") -> str:
        return hint(gettext("Waiting for {title}…").format(title=self.title) + progress)

    def tokens(self) -> str:
        """What the last Send used, if it went to a model that counts tokens."""
        if not isinstance(self.picked, RemoteModel):
            return ""
        read, written = (number(a - b) for a, b in zip(self._used(), self.before, strict=True))
        total = number(sum(self._used()))
        return note(
            gettext(
                "{title}'s tokens: <b>{read} in, {written} out</b> (this widget's total: {total})."
            ).format(title=self.title, read=read, written=written, total=total)
        )

    def _used(self) -> tuple[int, int]:
        model = self.picked
        return (
            (model.input_tokens, model.output_tokens) if isinstance(model, RemoteModel) else (0, 0)
        )


def _title(model: Model) -> str:
    return (model.model[-40:] or "OpenAI") if isinstance(model, OpenAIModel) else who(model.name)


@contextmanager
def remote_withheld() -> Iterator[None]:
    """Keep a learner's own router from paying for a call on every keystroke and every row."""

    def refuse(self: RemoteModel, history: list[Message], contracts: list[Contract]) -> Turn:
        raise Withheld(_title(self))

    real = RemoteModel.next_turn
    RemoteModel.next_turn = refuse  # type: ignore[method-assign]
    try:
        yield
    finally:
        RemoteModel.next_turn = real  # type: ignore[method-assign]
