"""Reservo's front desk: everything that the course teaches.

Read it in this order: tools, bookings, specialists, contracts, turns, prompts, loop, rules,
decisions, routers, outcome, supervisor, evaluation, approval, conversation.

`_public` lists the public names. They are loaded when one is first asked for, so that the grader,
which needs only `language`, starts quickly.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._public import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if find_spec(f".{name}", __name__):  # a module, such as `tools`
        return import_module(f".{name}", __name__)
    public = import_module("._public", __name__)
    globals().update({key: value for key, value in vars(public).items() if key in public.__all__})
    return getattr(public, name)


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), *globals()]
