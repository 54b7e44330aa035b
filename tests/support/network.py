"""A network namespace that has only loopback, for programs that would call their makers."""

import ctypes
import os
import subprocess
from contextlib import contextmanager

_CLONE_NEWNET = 0x40000000
_CURRENT = "/proc/thread-self/ns/net"


def _call(function, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments):
        cause = os.strerror(ctypes.get_errno())
        raise OSError(f"No network namespace ({cause}). Run this as root, or under `unshare -rn`.")


@contextmanager
def _returning():
    with open(_CURRENT) as outside:
        try:
            yield
        finally:
            _call("setns", outside.fileno(), _CLONE_NEWNET)


class LoopbackOnly:
    def __init__(self):
        with _returning():
            _call("unshare", _CLONE_NEWNET)
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            self._handle = os.open(_CURRENT, os.O_RDONLY)

    @contextmanager
    def entered(self):
        """Moves this thread in, and with it the threads and processes that it starts."""
        with _returning():
            _call("setns", self._handle, _CLONE_NEWNET)
            yield

    def close(self):
        os.close(self._handle)
