"""Turning a learner's messages, which may hold anything, into valid outputs and observations."""

import math
import re
from dataclasses import asdict
from typing import Any

from .._checks.observing import Observation
from .jobs import Output
from .output_limit import OVERHEAD, OutputLimit

TRIMMED = "\n[…]\n"
DEEPEST = 40  # libraries walk a notebook by recursion

_JSON_TYPE = re.compile(r"application/(.*\+)?json")
_OBSERVATION_TYPES = {name: type(value) for name, value in asdict(Observation()).items()}


class Outputs:
    """One cell's outputs in nbformat 4, up to a size. A malformed message is ignored."""

    def __init__(self, room: int, execution_count: int | None) -> None:
        self.output_limit, self._count = OutputLimit(room), execution_count
        self._outputs: list[Output] = []  # a stream's text is a list of pieces until the end
        self._displays: dict[str, list[Output]] = {}
        self._clear_next = False

    def add(self, kind: object, content: object) -> None:
        match kind, content:
            case "stream", {"name": "stdout" | "stderr" as name, "text": str(text)}:
                self._write(name, text)
            case "clear_output", {"wait": wait}:
                self._clear_next = True
                if not wait:
                    self._clear_if_asked()
            case "error", {"ename": str(name), "evalue": str(value), "traceback": list(lines)}:
                lines = [line for line in lines if isinstance(line, str)]
                self._keep("error", {"ename": name, "evalue": value, "traceback": lines})
            case "execute_result" | "display_data" | "update_display_data", {"data": dict()}:
                assert isinstance(content, dict)
                self._display(str(kind), content)

    def finish(self) -> list[Output]:
        if self.output_limit.trimmed:
            self._outputs.append({"output_type": "stream", "name": "stdout", "text": [TRIMMED]})
        return [
            output | {"text": "".join(output["text"])} if "text" in output else output
            for output in self._outputs
        ]

    def _write(self, name: str, text: str) -> None:
        if not (text := self.output_limit.text(text)):
            return
        self._clear_if_asked()
        if not self._outputs or self._outputs[-1].get("name") != name:
            if not self.output_limit.spend(OVERHEAD) and self._outputs:
                return
            self._outputs.append({"output_type": "stream", "name": name, "text": []})
        self._outputs[-1]["text"].append(text)

    def _display(self, kind: str, content: dict[str, Any]) -> None:
        data = {
            mime_type: value
            for mime_type, value in content["data"].items()
            if isinstance(value, str) or _JSON_TYPE.fullmatch(mime_type)
        }
        metadata = content.get("metadata")
        output: Output = {"data": data, "metadata": metadata if isinstance(metadata, dict) else {}}
        match content:
            case {"transient": {"display_id": str(name)}} if len(name) < 100:
                pass
            case _:
                name = ""
        if kind == "update_display_data":
            shown = self._displays.get(name, []) if name else []
            for old in shown:
                old |= self.output_limit.message(kind, plain(output)) or {}
            return
        if kept := self._keep(kind, output):
            self._displays.setdefault(name, []).append(kept)

    def _keep(self, kind: str, content: Output) -> Output | None:
        if not (kept := self.output_limit.message(kind, plain(content))):
            return None
        count = {"execution_count": self._count} if kind == "execute_result" else {}
        self._clear_if_asked()
        self._outputs.append({"output_type": kind, **kept, **count})
        return self._outputs[-1]

    def _clear_if_asked(self) -> None:
        if self._clear_next:
            self._outputs, self._clear_next = [], False


def plain(value: Any, depth: int = 0) -> Any:
    """JSON that can be saved as UTF-8: no lone surrogate, no NaN and no deep nesting."""
    match value:
        case str():
            return value if value.isascii() else value.encode(errors="replace").decode()
        case dict() if depth < DEEPEST:
            return {plain(key): plain(item, depth + 1) for key, item in value.items()}
        case list() if depth < DEEPEST:
            return [plain(item, depth + 1) for item in value]
        case int():
            return value
        case float() if math.isfinite(value):
            return value
    return None


def read_observations(items: object, expected: int) -> list[Observation]:
    """That many observations, or none if anything about them is amiss."""
    if not isinstance(items, list) or len(items) != expected:
        return []
    for item in items:
        if not isinstance(item, dict):
            return []
        if {name: type(value) for name, value in item.items()} != _OBSERVATION_TYPES:
            return []
        if not 0 <= item["line_number"] <= item["cell"].count("\n") + 1:
            item["line_number"], item["cell"] = 0, ""
    return [Observation(**{name: v and plain(v) for name, v in item.items()}) for item in items]


def read_texts(items: object) -> list[str]:
    return [plain(str(item)[:200]) for item in items[:100]] if isinstance(items, list) else []


def read_checks(items: object) -> list[tuple[str, bool]]:
    found = []
    for item in items[:1000] if isinstance(items, list) else ():
        match item:
            case [str(name), bool(hidden)]:
                found.append((plain(name[:100]), hidden))
    return found
