"""Labelling a log's requests, one click each. A log says where they went, not where they should."""

import csv
from collections.abc import Collection
from functools import partial
from pathlib import Path

import ipywidgets as ui

from .._labelled import LabelledError, open_labelled
from ..decisions import RoutingDecision
from ..evaluation import Labeled
from ..language import gettext
from ..results import Evaluation, Routed
from ._diagram import badge, bubble
from ._html import card, div, note, plain, problem
from ._panel import button, reveal, row, styled
from ._report import report


class Labeller:
    """The labels live in a CSV file beside the log, so the work can stop and go on at any time."""

    def __init__(self, log: Path, logged: dict[str, str | None], routes: Collection[str]) -> None:
        self.sheet, self.logged = log.with_suffix(".labels.csv"), logged
        used = {route for route in [*logged.values(), *dict(self.labels()).values()] if route}
        self.routes = list(routes) if used <= {*routes} else sorted(used)
        self.question, self.score = (styled(ui.HTML(), "rw-view") for _ in range(2))
        choices = [button(str(r), partial(self.label, r), "rw-chip") for r in [*self.routes, None]]
        self.choices = row(*choices, label=gettext("Right route"))
        undo = button(gettext("Undo"), lambda: self.label(None, undo=True))
        self.parts = [self.question, row(self.choices, undo), self.score]
        self.show(self.labels())

    def labels(self) -> list[Labeled]:
        try:
            return open_labelled(self.sheet) if self.sheet.exists() else []
        except LabelledError as error:
            raise LabelledError(f"{self.sheet.name}: {error}") from error

    def label(self, route: str | None, undo: bool = False) -> None:
        if not (undo or self.text):  # a second click on the last request
            return
        try:
            labels = self.labels()[:-1] if undo else [*self.labels(), (self.text, route)]
            self._write(labels)
        except (LabelledError, OSError) as error:
            self.score.value = problem(plain(error))
        else:
            self.show(labels)

    def _write(self, labels: list[Labeled]) -> None:
        if not labels:
            return self.sheet.unlink(missing_ok=True)
        draft = self.sheet.with_suffix(".part")  # so that a failed write loses no earlier label
        with draft.open("w", encoding="utf-8-sig", newline="") as file:
            # After a space, a spreadsheet does not take "=…" for a formula.
            rows = [[f" {c}" if c and c[0] in "=+-@" else c for c in pair] for pair in labels]
            csv.writer(file).writerows([("text", "route"), *rows])
        draft.replace(self.sheet)

    def show(self, labels: list[Labeled]) -> None:
        right = dict(labels)
        done = [
            Routed(text, right[text], RoutingDecision(target, "", source=gettext("The log")))
            for text, target in self.logged.items()
            if text in right
        ]
        self.text = next((text for text in self.logged if text not in right), "")
        went = gettext("The log sent it to {route}.").format(
            route=badge(self.logged.get(self.text))
        )
        title = gettext("Labelled: {done} of {total}").format(
            done=len(done), total=len(self.logged)
        )
        kept = gettext("Each label is saved in {sheet}. Load that file to learn from it.")
        asking = bubble(self.text) + div("rw-text", went) if self.text else ""
        self.question.value = card(title, asking, note(kept.format(sheet=plain(self.sheet.name))))
        reveal(self.choices, bool(self.text))
        self.score.value = report(Evaluation(done), self.routes, calls=False) if done else ""
