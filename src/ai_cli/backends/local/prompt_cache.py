"""Keeping the model's reading of a prompt's fixed part on disk, so that a new server is warm."""

import glob
import os
import zlib
from contextlib import suppress

from ai_cli.backends.local import record as records
from ai_cli.backends.local.record import Record
from ai_cli.core.model import Query
from ai_cli.system import debug
from ai_cli.system.cache import Cache

_MARK = "\u241erequest\u241e"
# Prompts that start alike share a file: whatever they have in common is reused.
_NAMING_CHARACTERS = 100
_FILES_KEPT = 3
# Fewer tokens are read faster than their file is written.
_WORTH_SAVING_TOKENS = 8


def warm(server: Record, query: Query) -> None:
    """Has `server` read the fixed part of `query`. The request itself never reaches the disk."""
    purpose = f"{server.identity}\n{query.system[:_NAMING_CHARACTERS]}"
    name = f"{zlib.crc32(purpose.encode(errors='replace')):08x}"
    warmed = Cache(records.folder("warmed.json"))
    # Without examples, the fixed part is a sentence.
    if query.fixed_messages and warmed.get(name) != [server.pid, server.socket_path]:
        _read_fixed_part(server, query, records.folder("prompts", name))
        warmed.put(name, [server.pid, server.socket_path])


def _read_fixed_part(server: Record, query: Query, stem: str) -> None:
    messages = [
        {"role": "system", "content": query.system},
        *(message._asdict() for message in query.messages[: query.fixed_messages]),
        {"role": "user", "content": _MARK},
    ]
    if not (rendered := server.call("/apply-template", {"messages": messages})):
        return
    with suppress(OSError):
        _restore(server, stem)
    fixed_part = rendered["prompt"].partition(_MARK)[0]
    reading = server.call("/completion", {"prompt": fixed_part, "n_predict": 0})
    if reading and reading["timings"]["prompt_n"] >= _WORTH_SAVING_TOKENS:
        with suppress(OSError):
            _save(server, reading["tokens_evaluated"], stem)


def _restore(server: Record, stem: str) -> None:
    for path in _files_of(stem):
        # llama.cpp aborts on a damaged file, such as a power cut leaves.
        if path == _checked_name(stem, path):
            os.utime(path)
            outcome = server.call("/slots/0?action=restore", {"filename": os.path.basename(path)})
            debug.log("prompt cache restored", outcome)


def _save(server: Record, tokens: int, stem: str) -> None:
    draft = f"{stem}.{os.getpid()}"
    try:
        saved = server.call("/slots/0?action=save", {"filename": os.path.basename(draft)})
        # Any other count means that a racing call's request got in between.
        if not saved or saved["n_saved"] != tokens:
            return
        for outdated in _files_of(stem):
            os.unlink(outdated)
        os.replace(draft, _checked_name(stem, draft))
        debug.log("prompt cache saved", saved)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
    newest_first = sorted(os.scandir(os.path.dirname(stem)), key=lambda file: -file.stat().st_mtime)
    for file in newest_first[_FILES_KEPT:]:
        os.unlink(file)


def _files_of(stem: str) -> list[str]:
    return glob.glob(f"{glob.escape(stem)}-*")


def _checked_name(stem: str, path: str) -> str:
    checksum = 0
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{stem}-{checksum:08x}"
