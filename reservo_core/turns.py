"""Writing and reading a conversation, in the shape of the Messages API."""

from typing import Any

from .language import gettext

Block = dict[str, Any]  # {"type": "text" | "thinking" | "tool_use" | "tool_result", ...}
Turn = dict[str, Any]  # {"stop_reason": ..., "content": [blocks]}
Message = dict[str, Any]  # {"role": "user" | "assistant", "content": a question or [blocks]}


def tool_use(call_id: str, name: str, /, **arguments: Any) -> Block:
    """A block in which the model asks for one tool call."""
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def tool_turn(*blocks: Block) -> Turn:
    """A turn in which the model stops to wait for tools."""
    return {"stop_reason": "tool_use", "content": list(blocks)}


def text_turn(text: str) -> Turn:
    """A turn in which the model gives its final answer."""
    return {"stop_reason": "end_turn", "content": [{"type": "text", "text": text}]}


def blocks_of(turn: Turn | Message, kind: str) -> list[Block]:
    """The blocks of one type in a turn or a message."""
    if isinstance(turn["content"], str):
        return []
    return [block for block in turn["content"] if block["type"] == kind]


def final_text(turn: Turn) -> str:
    """What a turn says, without its other blocks."""
    return "\n".join(block["text"] for block in blocks_of(turn, "text"))


def finished_calls(history: list[Message]) -> list[Block]:
    """The calls that ran, and did not fail."""
    results = [result for message in history for result in blocks_of(message, "tool_result")]
    done = {result["tool_use_id"] for result in results if not result.get("is_error")}
    calls = [call for message in history for call in blocks_of(message, "tool_use")]
    return [call for call in calls if call["id"] in done]


def format_call(call: Block) -> str:
    """A call as Python would write it."""
    arguments = ", ".join(f"{name}={value!r}" for name, value in call["input"].items())
    return f"{call['name']}({arguments})"


def count_model_calls(history: list[Message]) -> int:
    """Each assistant turn took one call to the model."""
    return sum(message["role"] == "assistant" for message in history)


def count_tool_calls(history: list[Message]) -> int:
    """Each `tool_use` block is one call to a tool."""
    return sum(len(blocks_of(message, "tool_use")) for message in history)


def format_trace(history: list[Message], indent: int = 2, start: int = 0) -> str:
    """The history from message number `start`, one block a line."""
    return "\n".join(
        f"{' ' * indent}[{number}] {message['role']:<9} {line}"
        for number, message in enumerate(history[start:], start)
        for line in _describe(message, last=number == len(history) - 1)
    )


def _describe(message: Message, last: bool) -> list[str]:
    if isinstance(message["content"], str):
        return [f"{gettext('question')}: {message['content']!r}"]
    lines = []
    for block in message["content"]:
        if block["type"] == "text":
            label = gettext("final text") if last else gettext("text")
            lines.append(f"{label}: {block['text']!r}")
        elif block["type"] == "tool_use":
            lines.append(f"tool_use({block['name']}): {block['input']}")
        elif block["type"] == "tool_result":
            label = "tool_result (error)" if block.get("is_error") else "tool_result"
            lines.append(f"{label}: {block['content']}")
    return lines
