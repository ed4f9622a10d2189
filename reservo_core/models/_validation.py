"""How well a learned model routes the examples that it is not shown."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

from ..language import gettext
from ..results import Evaluation, Routed
from ._examples import ADVISED, Example, count_by_route, fewer_than, gist

SUSPECT = 10  # how many times likelier than its label another route must be
SHOWN = 10  # lines of each list in the printed report


@dataclass(frozen=True, repr=False)
class CrossValidation(Evaluation):
    """An Evaluation with a result for each example, in order. Printed, it is a report."""

    left_out: list[Routed] = field(default_factory=list)  # by models never taught their route

    @property
    def untaught_refused(self) -> float | None:
        """The share that is refused, of requests near the topic that no route was taught."""
        refused = [result.decision.target is None for result in self.left_out]
        return sum(refused) / len(refused) if refused else None

    @property
    def confusions(self) -> list[tuple[str | None, str | None, int]]:
        """(right route, chosen route, how many) for each kind of miss, the commonest first."""
        return [(*pair, count) for pair, count in self.confusion.most_common() if len({*pair}) > 1]

    @property
    def suspects(self) -> list[Routed]:
        """The examples that look mislabelled, the likeliest first.

        They are much more like another route's, or the same text has two routes.
        """
        labels = {(gist(result.text), result.expected) for result in self.results}
        routes = Counter(text for text, _ in labels)
        taught = {route for _, route in labels}
        suspects = [
            miss
            for miss in self.misses
            if routes[gist(miss.text)] > 1
            or (miss.decision.target in taught and _odds_against(miss) >= SUSPECT)
        ]
        return sorted(suspects, key=_odds_against, reverse=True)

    def as_dict(self) -> dict[str, Any]:
        """The whole report, for JSON."""
        return {
            "examples": len(self.results),
            "accuracy": self.accuracy,
            "untaught_refused": self.untaught_refused,
            "confusions": [
                {"route": route, "target": target, "count": count}
                for route, target, count in self.confusions
            ],
            "suspects": [
                {
                    "text": suspect.text,
                    "route": suspect.expected,
                    "target": suspect.decision.target,
                    "confidence": suspect.decision.confidence,
                }
                for suspect in self.suspects
            ],
        }

    def __repr__(self) -> str:
        total = len(self.results)
        right, share = total - len(self.misses), f"{self.accuracy:.0%}"
        confusions = [f"{_name(a)} -> {_name(b)}: {count}" for a, b, count in self.confusions]
        suspects = [
            f"{_name(miss.expected)} -> {_name(miss.decision.target)}?  {miss.text[:100]}"
            for miss in self.suspects
        ]
        parts = [
            gettext("Cross-validated accuracy: {share} ({right} of {total} examples)").format(
                share=share, right=right, total=total
            ),
            _list(gettext("It confuses (right -> chosen)"), confusions),
            _list(gettext("These look mislabelled"), suspects),
            *self.advice(),
        ]
        return "\n\n".join(parts)

    def advice(self) -> list[str]:
        counts = count_by_route([(result.text, result.expected) for result in self.results])
        advice = []
        if scarce := fewer_than(ADVISED, counts):
            advice += [
                gettext(
                    "It will improve with {advised} or more examples a route. Short: {scarce}."
                ).format(advised=ADVISED, scarce=scarce)
            ]
        if self.untaught_refused is not None:
            advice += [
                gettext(
                    "With a route left out, it refuses {share:.0%} of that route's requests: "
                    "expect about that on nearby subjects that you have not taught."
                ).format(share=self.untaught_refused)
            ]
        if None not in counts or self.left_out:
            advice += [
                gettext("To teach it to refuse a subject, add examples with an empty route.")
            ]
        return advice


def deal(examples: list[Example], folds: int) -> dict[str, int]:
    """Each text's fold. Every route is dealt evenly, and copies of a text stay together."""
    gists = {text: gist(text) for text, _ in examples}
    deck = sorted((route or "", crc32(gists[t].encode()), gists[t]) for t, route in examples)
    dealt: dict[str, int] = {}
    for *_, card in deck:
        dealt.setdefault(card, len(dealt) % folds)
    return {text: dealt[card] for text, card in gists.items()}


def _odds_against(miss: Routed) -> float:
    probabilities = (miss.decision.turn or {})["probabilities"]
    return max(probabilities.values()) / max(probabilities[miss.expected or "none"], 1e-12)


def _name(route: str | None) -> str:
    return route or gettext("(nobody)")


def _list(title: str, lines: list[str]) -> str:
    if len(lines) > SHOWN:
        more = len(lines) - SHOWN
        lines = [*lines[:SHOWN], gettext("and {more} more").format(more=more)]
    return "\n  ".join([f"{title}:", *(lines or [gettext("nothing")])])
