"""What every model behind an HTTP API shares: the guards, the errors and the count of tokens."""

import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ..contracts import Contract
from ..errors import ModelError, Unanswered, require_success
from ..language import LazyText, lazy
from ..prompts import is_routing, system_prompt
from ..turns import Message, Turn, blocks_of, final_text
from ._aliases import alias, aliased_contract, renamed, restored
from ._problems import NOT_OPTIONS, problem, status_problem

# How model families open a call, which reaches us as text when the server does not parse it.
_CALL_MARK = (
    r"[<\[][^\s<>\[\]]{0,12}?(tool[_▁]?(call|use|request)|function_?call|function=|python_tag)"
    r"|<\S{0,12}invoke name=|to=functions\.|```tool_(code|call)"
)


class RemoteModel(ABC):
    """Takes each turn with one call through an official SDK, and adds up the tokens used.

    Creating one imports nothing and sends nothing.
    """

    name: str
    _sdk: str  # the package, whose name also starts its environment variables
    _title: str | LazyText = lazy("your model")  # what messages call it
    _client: str  # the SDK's class
    _default_url: str
    _path: str

    def __init__(
        self,
        model: str,
        base_url: str | None,
        api_key: str | None,
        timeout: float,
        retries: int,
        options: Mapping[str, Any],
    ) -> None:
        prefix = self._sdk.upper()
        self.options = options
        self.model = model
        usual = os.environ.get(f"{prefix}_BASE_URL")
        self.base_url = base_url or usual
        # The key in the environment is for the environment's server, and goes to no other.
        elsewhere = base_url and base_url.rstrip("/") != (usual or self._default_url).rstrip("/")
        self._key_name = "api_key" if elsewhere else f"{prefix}_API_KEY"
        self._key_optional = bool(elsewhere)
        self.timeout = timeout
        self.retries = retries
        self.input_tokens = 0
        self.output_tokens = 0
        # A function, so that printing this object's attributes cannot show the key.
        self._key = lambda: (
            api_key or ("" if elsewhere else os.getenv(self._key_name, ""))
        ).strip()
        if taken := ", ".join(sorted(NOT_OPTIONS & options.keys())):
            raise ModelError(self._say("not an option", names=taken))
        json.dumps(options)  # a value that is not JSON fails here, and not as a lost connection

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.model!r})"

    def next_turn(self, history: list[Message], contracts: list[Contract]) -> Turn:
        if obstacle := self._obstacle(history):
            raise ModelError(self._say(obstacle))
        reply = self._exchange(history, contracts)
        if isinstance(reply, str):
            raise Unanswered(reply)  # out here, it chains no SDK error, which would hold the key
        self.input_tokens += reply["usage"]["input_tokens"]
        self.output_tokens += reply["usage"]["output_tokens"]
        if reply["stop_reason"] != "refusal":
            require_success(reply)
        if flaw := self._flaw(reply, contracts):
            raise ModelError(self._say(flaw))
        return restored(reply, contracts)

    @abstractmethod
    def _request(
        self, system: str, history: list[Message], tools: list[Contract]
    ) -> dict[str, Any]:
        """The body of a call, without the model's name and the options."""

    @abstractmethod
    def _read(self, response: Any) -> Turn | None:
        """The turn in a response, with its "usage"; None if it is in some other format."""

    def _obstacle(self, history: list[Message]) -> str | None:
        """The problem that forbids a call, if there is one."""
        if "NBGRADER_EXECUTION" in os.environ:
            return "grading"
        if not find_spec(self._sdk):
            return "no sdk"
        if not (self._key() or self._key_optional):
            return "no key"
        if not (self._key().isascii() and self._key().isprintable()):
            return "bad key"
        if not self.model:
            return "no model"
        return None if str(history[0]["content"]).strip() else "empty"

    def _exchange(self, history: list[Message], contracts: list[Contract]) -> Turn | str:
        """The next turn, or a sentence that says what went wrong."""
        sdk = import_module(self._sdk)
        request = self._request(
            system_prompt(contracts),
            [renamed(message, alias) for message in history],
            [aliased_contract(contract) for contract in contracts],
        )
        request = {"model": self.model, **request, **self.options}
        request = {name: value for name, value in request.items() if value is not None}
        try:
            with getattr(sdk, self._client)(
                api_key=self._key() or "no-key",
                base_url=self.base_url or self._default_url,
                timeout=self.timeout,
                max_retries=self.retries,
            ) as client:
                body = client.post(self._path, body=request, cast_to=bytes)
        except sdk.APITimeoutError:
            return self._say("timeout", seconds=f"{self.timeout:g}")
        except sdk.APIStatusError as error:
            said = json.dumps(_parse(error.response.content, self._key()))
            kind, names = status_problem(error.status_code, said, request)
            return self._say(kind, status=error.status_code, names=names)
        except Exception:  # a bad URL fails in the SDK's HTTP library, with errors of its own
            return self._say("unreachable")
        return self._read(_parse(body, self._key())) or self._say("format")

    def _flaw(self, turn: Turn, contracts: list[Contract]) -> str | None:
        """The problem that makes a finished turn unusable, if there is one."""
        if turn["stop_reason"] == "refusal":
            return "refusal"
        if not all(map(_well_formed, turn["content"])) or (
            bool(blocks_of(turn, "tool_use")) != (turn["stop_reason"] == "tool_use")
        ):
            return "malformed"
        if turn["stop_reason"] in ("tool_use", "pause_turn"):
            return None
        # Both are how a server fails to parse a call, and neither may pass for an answer.
        if not (text := final_text(turn).strip()):
            return "silent"
        return "call as text" if _holds_a_call(text, contracts) else None

    def _say(self, kind: str, **details: object) -> str:
        return problem(kind, str(self._title), self._sdk, self.name, key=self._key_name, **details)


def can_be_strict(contract: Contract) -> bool:
    """Whether every API can enforce this schema: plain arguments, all of them required."""
    schema = contract["input_schema"]
    arguments = schema.get("properties", {})
    return (
        schema.get("additionalProperties") is False
        and set(schema.get("required", [])) == set(arguments)
        and all(
            argument.keys() <= {"type", "enum", "description"}
            and argument.get("type") in ("string", "integer", "number", "boolean")
            for argument in arguments.values()
        )
    )


def _holds_a_call(text: str, contracts: list[Contract]) -> bool:
    """Whether a text spells out a call, in a model's own markup or as code, JSON or XML."""
    patterns = [_CALL_MARK]
    for contract in contracts:
        name = f"(?:{re.escape(contract['name'])}|{alias(contract['name'])})"
        as_code = rf"\b{name}(\((?!e?s\))|\s*\(\s*\w+\s*=|\s*{{)"  # but not a plural: "track(s)"
        as_data = rf"""(name|tool|function|action)\W?\s*:\s*["']{name}["']|{{\s*"{name}"\s*:"""
        patterns += [as_code, as_data, rf"<{name}[\s/>]|^Action: {name}$"]
    if is_routing(contracts):
        agents = contracts[0]["input_schema"]["properties"]["agent"]["enum"]
        agent = f"(?:{'|'.join(map(re.escape, agents))})"
        patterns += [rf'"agent"\s*:|\bagent\W?\s*[:=]\W*{agent}\b|\A\W*{agent}\W*\Z']
    return bool(re.search("|".join(patterns), text, re.IGNORECASE | re.MULTILINE))


def _parse(body: bytes, key: str) -> Any:
    """The JSON in a body, with the key masked; None if there is none."""
    try:
        text = json.dumps(json.loads(body))
    except ValueError:
        return None
    if len(key) >= 8:  # a shorter one is a placeholder, and may be an ordinary word
        text = text.replace(json.dumps(key)[1:-1], "***")
    return json.loads(text)


def _well_formed(block: object) -> bool:
    match block:
        case {"type": "tool_use", "id": str(), "name": str(), "input": dict()}:
            return True
        case {"type": "text", "text": str()}:
            return True
        case {"type": str(kind)}:
            return kind not in ("tool_use", "text")
    return False
