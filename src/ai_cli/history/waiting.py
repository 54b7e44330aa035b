"""Records that found the store locked. Each waits in a file for the next writer."""

import json
import os
import time
from contextlib import suppress

from ai_cli.history.records import Row
from ai_cli.system.files import write_atomically

_MOST_WAITING = 1000
_SUFFIX = ".v1.json"


class WaitingRoom:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        """The oldest first."""
        try:
            return sorted(name for name in os.listdir(self._folder) if name.endswith(_SUFFIX))
        except OSError:
            return []

    def add(self, row: Row) -> bool:
        """False if there is no room for it."""
        if len(self.names()) < _MOST_WAITING:
            with suppress(OSError):
                path = os.path.join(self._folder, f"{time.time_ns()}-{os.getpid()}{_SUFFIX}")
                write_atomically(path, json.dumps(row).encode(), durable=False)
                return True
        return False

    def read(self, name: str) -> Row | None:
        """None if it has gone, or if a power cut left it empty."""
        with suppress(OSError, ValueError), open(os.path.join(self._folder, name), "rb") as file:
            return dict(json.load(file))
        return None

    def remove(self, names: list[str]) -> None:
        for name in names:
            with suppress(OSError):
                os.unlink(os.path.join(self._folder, name))
