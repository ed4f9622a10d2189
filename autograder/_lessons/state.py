"""What our lessons need in the process that runs them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import chain
from typing import Any

import reservo_core as core
from reservo_core import language

from .._checks.language import ORIGINAL, speaking
from .._checks.observing import Probe, observe
from .lessons import MASTERS


def _tables() -> list[Any]:
    return [
        core.SPECIALISTS,
        core.CONCEPT_FALLBACK_DECISIONS,
        core.POLICY_DOCS,
        core.REQUESTS,
        core.SCRIPTS,
        core.RESERVO_TOOLS,
        core.ROUTE_TOOL,
        core.tools.ROOM_RATES,
        core.tools.TIER_PERCENT,
    ]


@contextmanager
def fresh_reservo() -> Iterator[None]:
    """Open an empty Reservo in the check's language, and then undo any change to its tables."""
    saved = [(part, part.copy()) for part in _parts(_tables())]
    spoken = language.default_language()
    language.set_language(language.current_language())
    try:
        with core.Reservo().open():
            yield
    finally:
        language.set_language(spoken)
        for part, contents in saved:  # in place, since a notebook may hold any of the parts
            part.clear()
            (part.update if isinstance(part, dict) else part.extend)(contents)


@contextmanager
def spanish_reservo() -> Iterator[None]:
    """Open it in Spanish, which the exercises of version 1.0 expect in both editions."""
    with speaking(ORIGINAL), fresh_reservo():
        yield


def _parts(tables: Iterable[Any]) -> Iterable[Any]:
    """Every dictionary and list in the tables, at any depth."""
    found: dict[int, Any] = {}
    while level := {id(p): p for p in tables if type(p) in (dict, list) and id(p) not in found}:
        found |= level
        tables = chain.from_iterable(p.values() if type(p) is dict else p for p in level.values())
    return found.values()


def warm_up() -> None:
    """Load once, for the grader's sandbox, what most notebooks would each load."""
    import_module("reservo_core.widgets")
    import_module("reservo_core.models").LocalModel().probabilities("hola")
    for probes in MASTERS.glob("*/probes.py"):  # inputs, and no answer
        observe(Probe(probes.read_text(encoding="utf-8"), [], ["0"]), {})
    for text, _ in core.sample_requests():
        core.route_by_rules(text)
