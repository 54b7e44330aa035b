"""The `--debug` log. It is off, and costs nothing, until `start` is called."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from ai_cli.system.files import open_private, private_folder
from ai_cli.system.text import visible_prose

_MAX_FILE_BYTES = 5_000_000
_writers: list[Callable[[str], None]] = []


def start(hide: Callable[[str], str], path: str | None) -> None:
    """Logs to the file at `path`, or to the screen."""
    began = time.monotonic()

    def write(text: str) -> None:
        line = f"[debug {time.monotonic() - began:.3f}] {visible_prose(hide(text))}\n"
        if path is None:
            sys.stderr.write(line)
            return
        with suppress(OSError):
            private_folder(os.path.dirname(path))
            if os.path.exists(path) and os.path.getsize(path) > _MAX_FILE_BYTES:
                os.replace(path, path + ".old")
            with open(path, "a", encoding="utf-8", opener=open_private) as file:
                file.write(time.strftime("%Y-%m-%d %H:%M:%S ") + line)

    _writers[:] = [write]


def log(event: str, detail: object = "") -> None:
    for write in _writers:
        write(f"{event}: {detail}")
