"""What a learned model sees in a text: meanings, spellings and pairs of words."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise

from ._classifier import Layer, Table
from ._lexicon import Lexicon, split_words

Features = dict[str, float]

ANCHORS = 1000  # a word's meaning is its likeness to this many of the examples' commonest words
NEIGHBOURS = 16  # of which only the nearest count
UNRELATED = 0.2  # the cosine up to which two words have nothing in common
COMMON = 20  # the word at this rank in the lexicon counts for half as much as a rare one
SHARES = (0.5, 0.3, 0.2)  # of meanings, spellings and pairs
REMEMBERED_WORDS = 20_000


def words_of(text: str) -> list[str]:
    return [word for word in split_words(text) if word.isalnum()]


class Reader:
    """Turns any text into features, in terms of the words that some examples use."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        counts = Counter(word for text in texts for word in words_of(text))
        self.lexicon = Lexicon(sorted(counts, key=lambda word: (-counts[word], word)))
        self.anchors = list(self.lexicon.familiar)[:ANCHORS]
        # A layer whose weights are the anchors' directions gives a word's cosine with each anchor.
        columns = zip(*map(self._direction, self.anchors), strict=True)
        weights = array("b", [round(127 * value) for column in columns for value in column])
        table = Table(weights.tobytes(), len(self.anchors), 1 / 127)
        self.likeness = Layer(table, [-UNRELATED] * len(self.anchors))
        self.word = lru_cache(REMEMBERED_WORDS)(self._word)

    def __reduce__(self) -> tuple[type["Reader"], tuple[list[str]]]:
        """A pickle holds the texts alone, and not the lexicon or the remembered words."""
        return Reader, (self.texts,)

    def __call__(self, text: str) -> Features:
        words = [self.lexicon.correct(word) for word in words_of(text)]
        if not words:
            return {}
        meanings, spellings = map(_strongest, zip(*map(self.word, words), strict=True))
        pairs = dict.fromkeys(map(" ".join, pairwise(["^", *words, "$"])), 1.0)
        features: Features = {}
        for group, share in zip((meanings, spellings, pairs), SHARES, strict=True):
            features |= _resized(group, math.sqrt(share))
        return features

    def _word(self, word: str) -> tuple[Features, Features]:
        """The word with its neighbours in meaning, and its runs of four letters."""
        row = self.lexicon.row(word)
        weight = 1.0 if row is None else (row + 1) / (row + 1 + COMMON)
        likeness = zip(self.likeness(self._direction(word)), self.anchors, strict=True)
        near = {anchor: cosine for cosine, anchor in nlargest(NEIGHBOURS, likeness) if cosine > 0}
        runs = [f"#{f'<{word}>'[start : start + 4]}" for start in range(max(1, len(word) - 1))]
        return _resized(near | {word: 1 - UNRELATED}, weight), dict.fromkeys(runs, weight)

    def _direction(self, word: str) -> list[float]:
        vector = self.lexicon.vector(word)
        length = math.hypot(*vector) or 1.0
        return [value / length for value in vector]


def _strongest(groups: Iterable[Features]) -> Features:
    merged: Features = {}
    for group in groups:
        for name, value in group.items():
            if value > merged.get(name, 0.0):
                merged[name] = value
    return merged


def _resized(features: Features, length: float) -> Features:
    scale = length / math.hypot(*features.values())
    return {name: value * scale for name, value in features.items()}
