"""Our own sentence for each failure of a remote model, because the server's may quote the key."""

import re
from collections.abc import Collection

from ..language import lazy

NOT_OPTIONS = {"model", "system", "messages", "tools", "stream"}

_PROBLEMS = {
    "grading": lazy("{who} is not called during grading: use a script or the local model."),
    "no sdk": lazy(
        "{who} needs the {sdk} package, which is absent here: run “pip install {sdk}” (not "
        "possible in the web edition)."
    ),
    "no key": lazy("{who}'s key is missing: set {key} before you start Reservo."),
    "bad key": lazy("{who}'s key is invalid or lacks permission: check {key}."),
    "no model": lazy("The model's name is missing: give it, or set {model}."),
    "empty": lazy("The request is empty."),
    "timeout": lazy("{who} did not answer within {seconds} s: try again."),
    "unreachable": lazy("Could not reach {who}: check your connection and {url}."),
    "not found": lazy(
        "The server has no such model or path: check the name (or {model}) and {url}."
    ),
    "rate limit": lazy("You have reached {who}'s rate limit: wait a moment, or check your credit."),
    "unavailable": lazy("{who} is unavailable right now (HTTP {status}): try again later."),
    "rejected": lazy(
        "{who} rejected the request (HTTP {status}): check its size, your credit, and that the "
        "model and the server accept tools."
    ),
    "bad option": lazy(
        "{who} rejected the request (HTTP {status}) because of {names}: set or change that with "
        "the options argument, or with --option NAME=VALUE."
    ),
    "not an option": lazy("Reservo decides {names} itself: leave that out of the options."),
    "format": lazy("The response is not in the format of the {sdk} API: check {url}."),
    "refusal": lazy("{who} refused this request: try rewording it."),
    "malformed": lazy("{who} returned a malformed call or text: try again."),
    "call as text": lazy(
        "{who} wrote its call as text: turn tool calls on in the server, or use a model trained to "
        "make them."
    ),
    "silent": lazy("{who} finished with no answer."),
}


def problem(kind: str, who: str, sdk: str, name: str, **details: object) -> str:
    """The sentence for one kind of problem, with the settings of the model that had it."""
    sentence = str(_PROBLEMS[kind]).format(
        who=who,
        sdk=sdk,
        url=f"{sdk.upper()}_BASE_URL",
        model=f"RESERVO_{name.upper()}_MODEL",
        **details,
    )
    return sentence[0].upper() + sentence[1:]


def status_problem(status: int, error: str, sent: Collection[str]) -> tuple[str, str]:
    """The kind of problem behind an HTTP error, and the options that its JSON objects to."""
    kinds = {
        401: "bad key",
        403: "bad key",
        404: "not found",
        408: "unavailable",
        429: "rate limit",
    }
    if status in kinds or status >= 500:
        return kinds.get(status, "unavailable"), ""
    if "context length" in error:  # vLLM counts the limit as if all of it were used
        names = {*sent} & {"max_tokens", "max_completion_tokens"}
    elif not (names := {*re.findall(r'"param": "([a-z_]{1,40})"', error)}):
        names = {*re.findall(r"\w+", error)} & {*sent, "reasoning_effort"}
    names -= {*NOT_OPTIONS, "tool_choice"}  # that one is refused when tools are turned off
    return "bad option" if names else "rejected", ", ".join(sorted(names))
