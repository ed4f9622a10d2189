"""What our lessons need in the process that runs them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from operator import is_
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


class _Snapshot:
    """What the tables hold. Seeing that they are unchanged is much quicker than copying them."""

    def __init__(self) -> None:
        parts = list(_parts(_tables()))
        self._saved = [(part, part.copy()) for part in parts]
        self._views = [*parts, *(part.values() for part in parts if type(part) is dict)]
        self._sizes, self._items = list(map(len, self._views)), list(chain(*self._views))

    def is_current(self) -> bool:
        same_sizes = self._sizes == list(map(len, self._views))
        return same_sizes and all(map(is_, self._items, chain(*self._views)))

    def restore(self) -> None:
        """It works in place, since a notebook may hold any of the parts."""
        for part, contents in () if self.is_current() else self._saved:
            part.clear()
            (part.update if isinstance(part, dict) else part.extend)(contents)


_latest: _Snapshot | None = None


@contextmanager
def fresh_reservo() -> Iterator[None]:
    """Open an empty Reservo in the check's language, and then undo any change to its tables."""
    global _latest
    before = _latest = _latest if _latest and _latest.is_current() else _Snapshot()
    spoken = language.default_language()
    language.set_language(language.current_language())
    try:
        with core.Reservo().open():
            yield
    finally:
        language.set_language(spoken)
        before.restore()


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
    core.models.LocalModel().probabilities("hola")
    for probes in MASTERS.glob("*/probes.py"):  # inputs, and no answer
        observe(Probe(probes.read_text(encoding="utf-8"), [], ["0"]), {})
    for text, _ in core.sample_requests():
        core.route_by_rules(text)
