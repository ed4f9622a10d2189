"""Measuring a router on requests whose right route is known."""

import csv
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ._progress import Progress, warn_unanswered
from .decisions import as_decision
from .errors import ModelError, Unanswered
from .language import gettext
from .results import Evaluation, Failed, Routed
from .routers import Router, for_specialists
from .specialists import SPECIALISTS, Specialists

Labeled = tuple[str, str | None]  # a request and its right route; None when nobody fits

MAX_OUTAGES = 3  # after this many calls in a row with no reply, an evaluation stops asking


def evaluate(
    router: Router,
    labeled: Iterable[Labeled],
    specialists: Specialists = SPECIALISTS,
    *,
    resume: Evaluation | None = None,
) -> Evaluation:
    """Run a router on every labelled request. A model's failure loses none of its answers.

    With `resume`, only the requests that an earlier evaluation lacks are routed.
    """
    router, labeled = for_specialists(router, specialists), list(labeled)
    _check_labels(labeled, specialists)
    known = {result.text: result.decision for result in resume.results} if resume else {}
    evaluation = Evaluation([])
    outages: list[ModelError] = []
    with Progress(len(labeled)) as progress:
        for text, route in labeled:
            if text not in known and len(outages) == MAX_OUTAGES:
                evaluation.unanswered.append(Failed(text, route, outages[-1]))
                continue
            try:
                decision = known.get(text) or as_decision(router(text))
            except ModelError as error:
                evaluation.unanswered.append(Failed(text, route, error))
                if isinstance(error, Unanswered):
                    outages.append(error)
            else:
                evaluation.results.append(Routed(text, route, decision))
                if decision.method == "model" and text not in known:
                    outages.clear()
                progress.count(decision.turn)
            progress.show(len(evaluation.results))
    if evaluation.unanswered:
        error_seen = evaluation.unanswered[-1].error
        if not evaluation.model_calls:  # nothing to keep, and most likely a setting to fix
            raise error_seen
        warn_unanswered(len(evaluation.unanswered), error_seen)
    return evaluation


def _check_labels(labeled: list[Labeled], specialists: Specialists) -> None:
    strangers = {route for _, route in labeled} - {None, *specialists}
    if strangers and specialists is not SPECIALISTS:
        names, valid = ", ".join(sorted(map(repr, strangers))), ", ".join(specialists)
        raise ValueError(
            gettext(
                "Some routes have no specialist: {names}. Valid routes: {valid} or None."
            ).format(names=names, valid=valid)
        )


def sample_requests() -> list[Labeled]:
    """A day at the desk: model-written, model-labelled, and never used for training."""
    return list(_read_sample())


@cache
def _read_sample() -> list[Labeled]:
    with (Path(__file__).parent / "data/requests.csv").open(encoding="utf-8", newline="") as file:
        return [(row["text"], row["route"] or None) for row in csv.DictReader(file)]
