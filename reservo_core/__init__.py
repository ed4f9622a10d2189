"""Reservo's front desk: everything that the course teaches.

Read it in this order: tools, bookings, specialists, contracts, turns, prompts, loop, rules,
decisions, routers, outcome, supervisor, evaluation, approval, conversation.

`_public` lists the public names. They are loaded when one is first asked for, so that the grader,
which needs only `language`, starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._public import *  # noqa: F403


def __getattr__(name: str) -> Any:
    public = import_module("._public", __name__)  # which also binds modules such as `tools` here
    globals().update({key: value for key, value in vars(public).items() if key in public.__all__})
    return globals()[name] if name in globals() else getattr(public, name)


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), *globals()]
