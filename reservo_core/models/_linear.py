"""A linear classifier that learns in plain Python: a support vector machine for each route."""

import random
from array import array
from collections.abc import Sequence
from itertools import repeat
from operator import mul

from ._classifier import softmax
from ._features import Features
from ._packing import Packing

SLACK = 0.2  # the more of it, the less one odd example bends the weights
NOBODY = 0.17  # the score that a route must beat
RELATED = 0.5  # from this score on, a supposedly unrelated text is taken to be on topic
UNRELATED = -1  # in place of a route: the text is to score 0 or less everywhere
SHARPNESS = 8.0  # from scores to probabilities
FEWEST_PASSES, MOST_PASSES, STEPS = 3, 8, 30_000  # a large set needs fewer passes
UNIT = 4096  # features and steps are rounded to multiples of one over this

Vector = tuple[tuple[str, ...], Sequence[int]]  # features' names, and their values in units


def vector(features: Features) -> Vector:
    return tuple(features), array("h", [round(UNIT * value) for value in features.values()])


class Linear:
    """Learns to score a text at 1 or more for its route, and at 0 or less for the others.

    Route 0 is "nobody". Each feature has a row of weights, with one for each route, packed
    into one integer. A weight is a sum of features times steps, so it counts in 1 / UNIT**2.
    """

    def __init__(self, routes: int) -> None:
        self.routes, self.packing = routes, Packing(routes, bits=64)
        self.rows: dict[str, int] = {}  # a feature's name -> its packed row

    def learn(self, examples: list[tuple[Vector, int]], unrelated: list[Vector]) -> None:
        """Go over the examples a few times, and correct the weights after each.

        Halfway through, `unrelated` texts join in, so that "can you tell me" comes to count for
        nothing. Those that the examples claim stay out: a desk may well be about the weather.
        """
        untouched = array("f", [0.0] * self.routes)
        lessons = [(*example, untouched[:]) for example in examples]
        rng = random.Random(0)
        passes = max(FEWEST_PASSES, min(MOST_PASSES, STEPS // len(lessons)))
        for done in range(passes):
            if done == passes // 2:
                strange = [text for text in unrelated if max(self._scores(text)[1:]) < RELATED]
                lessons += [(text, UNRELATED, untouched[:]) for text in strange]
            rng.shuffle(lessons)
            for lesson in lessons:
                self._correct(*lesson)

    def weights(self) -> list[dict[str, int]]:
        """Each route's weights by feature, without those that are 0."""
        columns = zip(*map(self.packing.unpack, self.rows.values()), strict=True)
        return [{f: w for f, w in zip(self.rows, column, strict=True) if w} for column in columns]

    def set_weights(self, weights: list[dict[str, int]]) -> None:
        for name in {name for route in weights for name in route}:
            self.rows[name] = self.packing.pack([route.get(name, 0) for route in weights])

    def probabilities(self, text: Vector) -> list[float]:
        """Text that is like no example scores about 0 everywhere, and so goes to nobody."""
        nobody, *scores = self._scores(text)
        if not text[0]:
            return [1.0, *repeat(0.0, len(scores))]
        return softmax([SHARPNESS * score for score in (max(nobody, NOBODY), *scores)])

    def _scores(self, text: Vector) -> list[float]:
        """Each route's score: every feature's value times its row of weights, all added up."""
        names, values = text
        total = sum(map(mul, values, map(self.rows.get, names, repeat(0))))
        return [score / UNIT**3 for score in self.packing.unpack(total)]

    def _correct(self, text: Vector, route: int, pulls: "array[float]") -> None:
        """One step of dual coordinate descent. `pulls` is all that this example has added."""
        changes = []
        for number, score in enumerate(self._scores(text)):
            pull, is_right = pulls[number], number == route
            wanted = pull + (is_right - score - SLACK * pull) / (1 + SLACK)
            pulls[number] = wanted if (wanted > 0) == is_right else 0.0
            changes.append(round(UNIT * (pulls[number] - pull)))
        if step := self.packing.pack(changes):  # one addition then moves every route's weight
            rows = self.rows
            for name, value in zip(*text, strict=True):
                rows[name] = rows.get(name, 0) + value * step
