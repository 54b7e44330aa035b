"""Keeping an excerpt of output that is on its way into a pipe.

A terminal or a file is handed to the command as it is: programs behave differently without them.
"""

import os
import select
import stat
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_STREAMS = {"stdout": 1, "stderr": 2}
# No pipe holds more, so whatever comes after this is from a job in the background.
_PIPE_BYTES = 1 << 20


@contextmanager
def tapped_pipes(keep: Callable[[bytes], None]) -> Iterator[dict[str, int]]:
    """Gives `Popen` its `stdout` and `stderr`, for those of ours that are pipes."""
    if sys.platform == "win32":
        yield {}
        return
    # With `2>&1` both share one tap, which keeps their order.
    taps: dict[int, _Tap] = {}
    streams = {}
    for name, descriptor in _STREAMS.items():
        with suppress(OSError):
            if stat.S_ISFIFO((target := os.fstat(descriptor)).st_mode):
                if target.st_ino not in taps:
                    taps[target.st_ino] = _Tap(descriptor, keep)
                streams[name] = taps[target.st_ino].inlet
    try:
        yield streams
    finally:
        for tap in taps.values():
            tap.finish()


class _Tap:
    def __init__(self, target: int, keep: Callable[[bytes], None]) -> None:
        self._target = target
        self._keep = keep
        self._outlet, self.inlet = os.pipe()
        self._ended, self._end = os.pipe()
        self._thread = threading.Thread(target=self._copy, daemon=True)
        self._thread.start()

    def finish(self) -> None:
        os.close(self.inlet)
        os.close(self._end)
        self._thread.join()
        os.close(self._ended)

    def _copy(self) -> None:
        left = _PIPE_BYTES
        # When the reader goes away, closing the outlet passes that on to the command.
        with suppress(OSError), open(self._outlet, "rb", buffering=0) as outlet:
            while left > 0:
                ready = select.select([self._outlet, self._ended], [], [])[0]
                if self._outlet not in ready:
                    break
                if not (data := outlet.read(1 << 16)):
                    return
                self._pass_on(data)
                left -= len(data) * (self._ended in ready)
            # A job in the background still writes here, and must not lose its reader with us.
            subprocess.Popen(["cat"], stdin=outlet, stdout=self._target, stderr=subprocess.DEVNULL)

    def _pass_on(self, data: bytes) -> None:
        self._keep(data)
        while data:
            select.select([], [self._target], [])
            with suppress(BlockingIOError):
                data = data[os.write(self._target, data) :]
