"""A conversation as one prompt, for programs that take no list of messages."""

import re
from collections.abc import Sequence

from ai_cli.core.model import Message

# Fixed text comes first: Claude Code takes a prompt that starts with a slash as its own command.
_OPENING = "This is the conversation so far. Write the assistant's reply to its last message."


def transcript(messages: Sequence[Message]) -> str:
    turns = (f"<{role}>\n{_inert(content)}\n</{role}>" for role, content in messages)
    return "\n".join([_OPENING, *turns])


def _inert(text: str) -> str:
    """Piped text must not be able to end its turn and speak as someone else."""
    return re.sub(r"</(?=(?:user|assistant)\s*>)", r"<\\/", text, flags=re.IGNORECASE)
