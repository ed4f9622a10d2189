"""A routing model for your own desk, learned from your examples in seconds."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Self

from ..contracts import Contract
from ..decisions import RoutingDecision
from ..errors import ModelError
from ..language import gettext
from ..results import Routed
from ..text import normalize
from ..turns import Message, Turn
from ._examples import (
    Example,
    ExamplesError,
    Source,
    cards_for,
    gist,
    read_examples,
    require_enough,
)
from ._features import Reader
from ._lexicon import Lexicon
from ._linear import Linear, Vector, vector
from ._saved import read_model, write_model
from ._validation import CrossValidation, deal
from .base import ask_for_route, decision_in
from .local import request_to_route, routing_turn

__all__ = ["ExamplesError", "LearnedModel", "embedding"]

FOLDS = 5
# Model-written requests on other subjects.
UNRELATED = Path(__file__).with_name("unrelated.txt").read_text(encoding="utf-8").splitlines()


def embedding(word: str) -> list[int]:
    """The numbers that stand for a word's meaning. They are all 0 for an unknown word."""
    return Lexicon([]).vector(normalize(word))


class LearnedModel:
    """Chooses one of the examples' routes, or nobody, and says how likely each choice was.

    `examples` is the path of a CSV file with the columns text and route, or pairs (text, route).
    """

    name = "learned"

    def __init__(self, examples: Source) -> None:
        require_enough(examples := read_examples(examples))
        self._set_up(examples)
        self._linear = self._learn(examples, self._vectors())

    def _set_up(self, examples: list[Example]) -> None:
        self.examples = examples
        self.routes = sorted({route for _, route in examples if route})
        self.specialists = cards_for(examples)
        self._reader = Reader([text for text, _ in examples])

    def save(self, path: str | PathLike[str]) -> None:
        """Write the weights and the examples to a JSON file, which `load` reads."""
        weights = dict(zip(["none", *self.routes], self._linear.weights(), strict=True))
        write_model(path, self.examples, weights)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A saved model, without learning again. Nothing in the file is run."""
        examples, weights = read_model(path)
        model = cls.__new__(cls)
        model._set_up(examples)
        model._linear = Linear(len(weights))
        model._linear.set_weights([weights[route] for route in ["none", *model.routes]])
        return model

    def route(self, text: str) -> RoutingDecision:
        """The model as a router. The decision has a `confidence`."""
        return ask_for_route(self, text, self.specialists)

    def probabilities(self, text: str) -> dict[str, float]:
        """The probability of each route and of "none". They add up to 1."""
        return self._ask(self._linear, vector(self._reader(text)))

    def next_turn(self, history: list[Message], contracts: list[Contract]) -> Turn:
        text = request_to_route(history, contracts)
        offered = contracts[0]["input_schema"]["properties"]["agent"]["enum"]
        unknown = [name for name in offered if name not in self.routes]
        missing = ", ".join(route for route in self.routes if route not in offered)
        if missing and unknown:  # with only some of its own routes on offer, the rest are refused
            raise ModelError(
                gettext(
                    "The examples have routes with no specialist: {missing}. Pass "
                    "specialists=model.specialists, or your own cards with those names."
                ).format(missing=missing)
            )
        return _turn(self.probabilities(text), offered, unknown)

    def cross_validate(self, untaught: bool = True) -> CrossValidation:
        """Route each example with a model that learned from the other four fifths.

        With `untaught`, also measure how much of each route is refused when it is left out.
        """
        vectors = self._vectors()
        folds = deal(self.examples, FOLDS)
        results = self._hold_out(vectors, lambda text, route: folds[text])
        if not untaught:
            return CrossValidation(results)
        groups = {route: number % FOLDS for number, route in enumerate(self.routes)}
        left_out = self._hold_out(vectors, lambda text, route: groups.get(route or ""))
        return CrossValidation(results, left_out=left_out)

    def _hold_out(
        self, vectors: dict[str, Vector], fold_of: Callable[[str, str | None], int | None]
    ) -> list[Routed]:
        """Each example that has a fold, routed by a model that learned without that fold."""
        folds = {example: fold_of(*example) for example in self.examples}
        results = {}
        for fold in {*folds.values()} - {None}:
            linear = self._learn((pair for pair in folds if folds[pair] != fold), vectors)
            for text, route in (pair for pair in folds if folds[pair] == fold):
                turn = _turn(self._ask(linear, vectors[text]), self.routes, [])
                decision = decision_in(turn, self.specialists, self.name)
                results[text, route] = Routed(text, route, decision)
        return [results[example] for example in self.examples if example in results]

    def _vectors(self) -> dict[str, Vector]:
        texts = {*UNRELATED, *(text for text, _ in self.examples)}
        return {text: vector(self._reader(text)) for text in texts}

    def _learn(self, examples: Iterable[Example], vectors: dict[str, Vector]) -> Linear:
        """Neither the examples' order nor their repeats change what is learned."""
        numbers = {route: number for number, route in enumerate([None, *self.routes])}
        ordered = sorted((text, numbers[route]) for text, route in examples)
        distinct = {(gist(text), number): vectors[text] for text, number in ordered}
        lessons = [(distinct[key], key[1]) for key in sorted(distinct)]
        linear = Linear(len(numbers))
        linear.learn(lessons, [vectors[text] for text in UNRELATED])
        return linear

    def _ask(self, linear: Linear, text: Vector) -> dict[str, float]:
        nobody, *others = linear.probabilities(text)
        return dict(zip(self.routes, others, strict=True)) | {"none": nobody}

    def __repr__(self) -> str:
        return f"<LearnedModel examples={len(self.examples)} routes={self.routes}>"


def _turn(probabilities: dict[str, float], offered: list[str], unknown: list[str]) -> Turn:
    route = max(probabilities, key=probabilities.__getitem__)
    share = f"{probabilities[route]:.0%}"
    if route == "none":
        reason = gettext("no route fits ({share})").format(share=share)
        return routing_turn(None, reason, unknown, probabilities)
    reason = gettext("it is like the examples of {route} ({share})").format(
        route=route, share=share
    )
    return routing_turn(route if route in offered else None, reason, unknown, probabilities)
