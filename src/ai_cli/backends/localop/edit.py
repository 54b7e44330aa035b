"""A request dressed as the edit of a file, and the reply taken out of that edit."""

import re
from typing import Any

from ai_cli.backends.transcript import transcript
from ai_cli.backends.unfinished import cut_off, nothing_offered, within_limit
from ai_cli.core.errors import BadReply
from ai_cli.core.model import Query

_PLACEHOLDER = "PLACEHOLDER"
# The server stores this for all callers, so it holds nothing of a user's.
AGENT_PROMPT = (
    f"You write replies for a command-line tool. The file always holds the word {_PLACEHOLDER}. "
    "Replace that word with the reply that the edit instruction asks for."
)
_EDIT_MARKS = r"^\s*(?:<{3,} ?SEARCH|>{3,} ?REPLACE|<action_response>|<replacements>)"
# Small models repeat the server's instructions instead of following them.
_ECHO = rf"{_PLACEHOLDER}\s*</(?:file_content|selection)>"


def edit_request(query: Query, model: str | None) -> dict[str, str]:
    is_json = query.schema is not None
    reply = "that reply, as one JSON object" if is_json else "that reply"
    closing = (
        "Make exactly one edit, and write nothing else:\n"
        f"<<<<<<< SEARCH\n{_PLACEHOLDER}\n=======\n({reply})\n>>>>>>> REPLACE"
    )
    return {
        # Empty means the server's own choice.
        "hosting": "",
        "model": model or "",
        "file_path": "reply.json" if is_json else "reply.md",
        # With the content given, the server opens and writes no file.
        "file_content": _PLACEHOLDER,
        "selection": _PLACEHOLDER,
        "edit_prompt": f"{query.system}\n\n{transcript(query.messages)}\n\n{closing}",
    }


def format_ignored() -> BadReply:
    return BadReply(
        "The model did not follow Local Operator's edit format, so nothing is offered.",
        "Small models seldom do. Pick a larger one with: ai set-model",
    )


def reply_in(result: dict[str, Any]) -> str:
    """The server does not say when a reply was cut off, so only a closed edit counts."""
    raw = within_limit(result["raw_response"]).replace("\r\n", "\n")
    replacements: list[str] = [edit["replace"] for edit in result["edit_diffs"]]
    if not replacements:
        if re.search(_EDIT_MARKS, raw, re.MULTILINE):
            raise cut_off("its edit is never closed")
        if re.search(_ECHO, raw):
            raise format_ignored()
        # A model may ignore the edit format and just reply.
        return raw
    if len(replacements) > 1 or replacements[0] not in raw:
        raise nothing_offered("The model did not reply with one edit")
    return replacements[0]
