"""Answers in words."""

import re
from collections.abc import Sequence

from ai_cli.agent.parsing import without_thinking
from ai_cli.agent.proposer import complete
from ai_cli.core.errors import BadReply
from ai_cli.core.model import Backend, Completion, Message, OnText, Query

_SYSTEM = "You help a terminal user. Answer in three sentences at most."
_SAMPLING = {"temperature": 0, "max_tokens": 300, "repeat_penalty": 1.1}
CUT_SHORT = "(The answer was cut short here.)"


def answer(backend: Backend, messages: Sequence[Message], on_text: OnText) -> Completion:
    """An answer is never run, so one that is cut off keeps its finished sentences."""
    pieces: list[str] = []

    def keep(text: str) -> None:
        pieces.append(text)
        on_text(text)

    try:
        completion = complete(backend, Query(_SYSTEM, messages, sampling=_SAMPLING), keep)
    except BadReply:
        if not (finished := re.match(r".*(?:[^\d][.!?](?=\s)|\n)", "".join(pieces), re.DOTALL)):
            raise
        text = without_thinking(finished[0])
        closing = "\n```" * (text.count("```") % 2)
        return Completion(f"{text}{closing}\n\n{CUT_SHORT}")
    return completion._replace(text=without_thinking(completion.text))
