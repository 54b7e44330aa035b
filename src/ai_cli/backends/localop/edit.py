"""A request dressed as the edit of a file, and the reply taken out of that edit."""

import re
from typing import Any

from ai_cli.backends.transcript import transcript
from ai_cli.backends.unfinished import cut_off, nothing_offered, within_limit
from ai_cli.core.model import Query

_PLACEHOLDER = "PLACEHOLDER"
# The server stores this for all callers, so it holds nothing of a user's.
AGENT_PROMPT = (
    f"You write replies for a command-line tool. The file always holds the word {_PLACEHOLDER}. "
    "Replace that word with the reply that the edit instruction asks for."
)
_EDIT_MARKS = r"^\s*(?:<{3,} ?SEARCH|>{3,} ?REPLACE|<action_response>|<replacements>)"


def edit_request(query: Query, model: str | None) -> dict[str, str]:
    is_json = query.schema is not None
    reply = "that reply, as one JSON object" if is_json else "that reply"
    closing = f"Make exactly one edit: replace {_PLACEHOLDER} with {reply}."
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


def reply_in(result: dict[str, Any]) -> str:
    """The server does not say when a reply was cut off, so only a closed edit counts."""
    raw = within_limit(result["raw_response"]).replace("\r\n", "\n")
    replacements: list[str] = [edit["replace"] for edit in result["edit_diffs"]]
    if not replacements:
        if re.search(_EDIT_MARKS, raw, re.MULTILINE):
            raise cut_off("its edit is never closed")
        # Many models ignore the edit format and just reply.
        return raw
    if len(replacements) > 1 or replacements[0] not in raw:
        raise nothing_offered("The model did not reply with one edit")
    return replacements[0]
