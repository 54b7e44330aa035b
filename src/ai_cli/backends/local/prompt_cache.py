"""Keeping the model's reading of a prompt's fixed part on disk, so that a new server is warm."""

import hashlib
import os
from contextlib import suppress

from ai_cli.backends.local import record as records
from ai_cli.backends.local.record import Record
from ai_cli.core.model import Query
from ai_cli.system import debug

_MARK = "\u241erequest\u241e"
# Prompts that start alike share a file: whatever they have in common is reused.
_NAMING_CHARACTERS = 100
_FILES_KEPT = 3
# Fewer tokens are read faster than their file is written.
_WORTH_SAVING_TOKENS = 8


def warm(server: Record, query: Query) -> None:
    """Has `server` read the fixed part of `query`. The request itself never reaches the disk."""
    messages = [
        {"role": "system", "content": query.system},
        *(message._asdict() for message in query.messages[: query.fixed_messages]),
        {"role": "user", "content": _MARK},
    ]
    if not (rendered := server.call("/apply-template", {"messages": messages})):
        return
    purpose = f"{server.identity}\n{query.system[:_NAMING_CHARACTERS]}"
    name = hashlib.sha256(purpose.encode(errors="replace")).hexdigest()[:16]
    path = records.folder("prompts", name)
    if os.path.exists(path):
        debug.log(
            "prompt cache restored", server.call("/slots/0?action=restore", {"filename": name})
        )
    fixed_part = rendered["prompt"].partition(_MARK)[0]
    reading = server.call("/completion", {"prompt": fixed_part, "n_predict": 0})
    with suppress(OSError):
        if reading and reading["timings"]["prompt_n"] >= _WORTH_SAVING_TOKENS:
            _save(server, reading["tokens_evaluated"], path)
        os.utime(path)
        newest_first = sorted(os.scandir(os.path.dirname(path)), key=lambda f: -f.stat().st_mtime)
        for file in newest_first[_FILES_KEPT:]:
            os.unlink(file)


def _save(server: Record, tokens: int, path: str) -> None:
    draft = f"{path}-{os.getpid()}"
    try:
        saved = server.call("/slots/0?action=save", {"filename": os.path.basename(draft)})
        debug.log("prompt cache saved", saved)
        # Any other count means that a racing call's request got in between.
        if saved and saved["n_saved"] == tokens:
            os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
