"""Fitting a conversation into a model's context."""

from collections.abc import Callable, Sequence

from ai_cli.agent.instructions import as_data
from ai_cli.core.conversation import Turn
from ai_cli.core.model import Message
from ai_cli.system.text import clip

# Low on purpose: logs and paths take more tokens than prose does.
CHARACTERS_PER_TOKEN = 2.5


def user_text(turn: Turn, limit: int) -> str:
    data = [as_data(item.label, clip(item.text, limit)) for item in turn.attachments]
    return "\n".join([*data, turn.text]).strip()


def fit(turns: Sequence[Turn], spell: Callable[[Turn], str], room: int) -> list[Message]:
    """The newest turns that fit in `room` characters, alternating, with the user's first."""
    messages: list[Message] = []
    for turn in reversed(turns):
        text = spell(turn) if messages else clip(spell(turn), max(room, 1000))
        room -= len(text)
        if room < 0 and messages:
            break
        if messages and messages[0].role == turn.role:
            text = f"{text}\n\n{messages.pop(0).content}"
        messages.insert(0, Message(turn.role, text))
    return messages[1:] if messages[0].role == "assistant" else messages
