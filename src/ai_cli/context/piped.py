"""Reading piped input, which may be huge, endless, or open and silent."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from ai_cli.system.excerpt import Excerpt

MAX_BYTES = 64_000_000
MAX_SECONDS = 120
SILENCE_SECONDS = 30
# Programs that start `ai` often leave stdin open with no intention of writing to it.
UNATTENDED_SILENCE_SECONDS = 2


def read_piped(note: Callable[[str], None], *, attended: bool) -> str:
    if sys.stdin.isatty():
        return ""
    excerpt, turn = Excerpt(), threading.Lock()
    began = last_heard = time.monotonic()

    def read() -> None:
        nonlocal last_heard
        with suppress(OSError):
            while excerpt.size < MAX_BYTES and (data := os.read(0, 1 << 20)):
                with turn:
                    excerpt.add(data)
                last_heard = time.monotonic()

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(1)
    if reader.is_alive() and attended:
        note("Waiting for the piped input to end...")
    while reader.is_alive():
        patience = SILENCE_SECONDS if attended or excerpt.size else UNATTENDED_SILENCE_SECONDS
        left = min(last_heard + patience, began + MAX_SECONDS) - time.monotonic()
        if left <= 0:
            break
        reader.join(left)
    if reader.is_alive() or excerpt.size >= MAX_BYTES:
        rest = "with what has come so far" if excerpt.size else "without it"
        note(f"The piped input has not ended; going on {rest}.")
    with turn:
        return excerpt.text()
