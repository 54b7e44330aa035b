"""What was typed at the AI prompt, kept privately and without secrets.

Each line of the file is a JSON object with the format's version `v`, and `text`.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress

from ai_cli.system.files import write_atomically

_KEPT_ENTRIES = 1000
_LONGEST_ENTRY = 4000


class PromptHistory:
    def __init__(self, path: str, hide: Callable[[str], str], is_on: Callable[[], bool]) -> None:
        self._path = path
        self._hide = hide
        self._is_on = is_on

    def entries(self) -> list[str]:
        """The oldest first."""
        return list(self._read()) if self._is_on() else []

    def add(self, text: str) -> None:
        if not self._is_on() or len(text) > _LONGEST_ENTRY:
            return
        hidden = self._hide(text)
        entries = [*(entry for entry in self._read() if entry != hidden), hidden]
        lines = (json.dumps({"v": 1, "text": entry}) + "\n" for entry in entries[-_KEPT_ENTRIES:])
        with suppress(OSError):
            write_atomically(self._path, "".join(lines).encode(), durable=False)

    def _read(self) -> Iterator[str]:
        with suppress(OSError), open(self._path, "rb") as file:
            for line in file:
                with suppress(ValueError, LookupError, TypeError):
                    yield str(json.loads(line)["text"])
