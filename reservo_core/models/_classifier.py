"""A small convolutional network, run in plain Python. `_training/network.py` is its twin."""

import json
import math
import zipfile
import zlib
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import add, mul
from pathlib import Path

from ._lexicon import LEXICON, Lexicon
from ._packing import Packing

NETWORK = LEXICON.with_name("network.zip")
ROUTES = ("booking_agent", "policy_agent", "pricing_agent", "none")
REMEMBERED_WORDS = 2048
INPUT_STEPS = 4095  # few enough that 4,096 inputs times a signed byte add up within 32 bits


def fragments(word: str, buckets: int) -> list[int]:
    """The word and its runs of three to five letters, each hashed to a row of a table."""
    marked = f"<{word}>"
    runs = [marked[i : i + size] for size in (3, 4, 5) for i in range(len(marked) - size + 1)]
    return [zlib.crc32(run.encode()) % buckets for run in [marked, *runs]]


class Table:
    """Rows of weights, stored as signed bytes and one scale."""

    def __init__(self, data: bytes, width: int, scale: float) -> None:
        self.data, self.width, self.scale = memoryview(data).cast("b"), width, scale

    def __len__(self) -> int:
        return len(self.data) // self.width

    def row(self, number: int) -> list[int]:
        return self.data[number * self.width : (number + 1) * self.width].tolist()

    def mean(self, numbers: list[int]) -> list[float]:
        scale = self.scale / len(numbers)
        return [scale * sum(column) for column in zip(*map(self.row, numbers), strict=True)]


class Layer:
    """Computes `inputs @ weights + bias`: each input times its row of weights, all added up."""

    def __init__(self, weights: Table, bias: list[float]) -> None:
        self.scale, self.bias = weights.scale, bias
        self.packing = Packing(weights.width, bits=32)
        self.packed_rows = [self.packing.pack(weights.row(n)) for n in range(len(weights))]

    def __call__(self, inputs: Sequence[float]) -> list[float]:
        # A packed row can only be multiplied by an integer, so inputs are counted in small steps.
        step = max(map(abs, inputs)) / INPUT_STEPS or 1.0
        counts = [round(value / step) for value in inputs]
        sums = self.packing.unpack(sum(map(mul, counts, self.packed_rows)))
        scale = step * self.scale
        return [scale * value + bias for value, bias in zip(sums, self.bias, strict=True)]


class Classifier:
    """Reads words three at a time, sums up the patterns it saw, and scores each route."""

    def __init__(self, path: Path = NETWORK) -> None:
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read("index.json"))
            tables = {
                name: Table(archive.read(name), *how) for name, how in index["tables"].items()
            }
        self.lexicon = Lexicon(index["familiar"])
        self.spelling = tables["spelling"]
        self.layers = {name: Layer(tables[name], bias) for name, bias in index["biases"].items()}
        self.votes = lru_cache(REMEMBERED_WORDS)(self._votes)

    def _votes(self, word: str) -> list[Sequence[float]]:
        """What the word adds to each pattern as the left, middle and right word of three."""
        meaning = self.layers["meaning"](self.lexicon.vector(word))
        spelling = self.spelling.mean(fragments(word, len(self.spelling)))
        votes = array("f", self.layers["patterns"](list(map(add, meaning, spelling))))
        size = len(votes) // 3
        return [votes[:size], votes[size:-size], votes[-size:]]

    def probabilities(self, text: str) -> dict[str, float]:
        words = self.lexicon.read(text)
        if not any(word.isalpha() for word in words):
            return {route: float(route == "none") for route in ROUTES}
        left, middle, right = zip(*map(self.votes, words), strict=True)
        edge = [0.0] * len(middle[0])
        windows = zip((edge, *left[:-1]), middle, (*right[1:], edge), strict=True)
        seen = [relu(map(add, map(add, a, b), c)) for a, b, c in windows]
        columns = list(zip(*seen, strict=True))
        summary = [*map(max, columns), *(sum(column) / len(words) for column in columns)]
        scores = self.layers["scores"](relu(self.layers["mixture"](summary)))
        return dict(zip(ROUTES, softmax(scores), strict=True))


def relu(values: Iterable[float]) -> list[float]:
    return [value if value > 0 else 0.0 for value in values]


def softmax(scores: list[float]) -> list[float]:
    odds = [math.exp(score - max(scores)) for score in scores]
    return [odd / sum(odds) for odd in odds]
