"""The names that `reservo_core` offers."""

from ._glossary import glossed
from .bookings import Reservo, current_reservo, reset_reservo
from .contracts import RESERVO_TOOLS, contract
from .conversation import Conversation
from .decisions import (
    ROUTE_TOOL,
    RoutingDecision,
    RoutingError,
    extract_routing_decision,
    route_tool,
)
from .evaluation import evaluate, sample_requests
from .examples import REQUESTS, SCRIPTS
from .language import set_language
from .loop import dispatch_parallel, run_agent_parallel, run_specialist
from .outcome import Cost, Outcome, request_cost
from .prompts import router_prompt
from .results import Evaluation
from .routers import (
    CONCEPT_FALLBACK_DECISIONS,
    RISKY_KEYWORDS,
    route_by_model,
    route_by_rules,
    route_guarded,
    route_hybrid,
)
from .rules import (
    BOOKING_KEYWORDS,
    POLICY_KEYWORDS,
    PRICING_KEYWORDS,
    RULES,
    first_match,
    matching_keywords,
    route_deterministic,
)
from .specialists import SPECIALISTS, reservo_cards
from .supervisor import Supervisor, apology_for
from .text import normalize
from .tools import POLICY_DOCS, book_room, cancel_booking, get_quote, list_rooms, search_docs
from .turns import (
    blocks_of,
    count_model_calls,
    count_tool_calls,
    final_text,
    format_trace,
    text_turn,
    tool_turn,
    tool_use,
)

# A string cannot change in place, so these two are written whenever they are asked for.
NO_SPECIALIST_ANSWER: str
ROUTER_PROMPT: str
_TEXTS = {"NO_SPECIALIST_ANSWER": apology_for, "ROUTER_PROMPT": router_prompt}


def __getattr__(name: str) -> str:
    if name not in _TEXTS:
        raise AttributeError(f"module {__package__!r} has no attribute {name!r}")
    return _TEXTS[name](reservo_cards())


__all__ = [
    "BOOKING_KEYWORDS",
    "CONCEPT_FALLBACK_DECISIONS",
    "Conversation",
    "Cost",
    "Evaluation",
    "NO_SPECIALIST_ANSWER",
    "Outcome",
    "POLICY_DOCS",
    "POLICY_KEYWORDS",
    "PRICING_KEYWORDS",
    "REQUESTS",
    "RESERVO_TOOLS",
    "RISKY_KEYWORDS",
    "ROUTER_PROMPT",
    "ROUTE_TOOL",
    "RULES",
    "Reservo",
    "RoutingDecision",
    "RoutingError",
    "SCRIPTS",
    "SPECIALISTS",
    "Supervisor",
    "blocks_of",
    "book_room",
    "cancel_booking",
    "contract",
    "count_model_calls",
    "count_tool_calls",
    "current_reservo",
    "dispatch_parallel",
    "evaluate",
    "extract_routing_decision",
    "final_text",
    "first_match",
    "format_trace",
    "get_quote",
    "glossed",
    "list_rooms",
    "matching_keywords",
    "normalize",
    "request_cost",
    "reset_reservo",
    "route_by_model",
    "route_by_rules",
    "route_deterministic",
    "route_guarded",
    "route_hybrid",
    "route_tool",
    "router_prompt",
    "run_agent_parallel",
    "run_specialist",
    "sample_requests",
    "search_docs",
    "set_language",
    "text_turn",
    "tool_turn",
    "tool_use",
]
