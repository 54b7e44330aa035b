"""A program on a terminal of its own, whose bytes pass straight to and from the user's."""

import fcntl
import os
import select
import signal
import subprocess
import termios
import threading
import time
import tty
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from ai_cli.execution.live.display import Display
from ai_cli.execution.live.marks import Mark, Scanner
from ai_cli.system.processes import shell_status

Sink = Callable[[bytes], None]

_KEYBOARD, _SCREEN = 0, 2
_CHUNK = 1 << 16
_HANG_UP_SECONDS = 2
# What it left in the background may write for ever.
_LAST_READS = 64


class Ended(BaseException):
    """The program is gone, and all that it wrote has been passed on. No error to recover from."""

    def __init__(self, returncode: int) -> None:
        self.status = shell_status(returncode)
        self.was_killed = returncode < 0


class Relay:
    def __init__(
        self,
        argv: list[str],
        folder: str,
        environment: Mapping[str, str],
        nonce: str,
        before: Callable[[], None] | None = None,
    ) -> None:
        """`before` is called in the new process, just before it becomes the program."""
        self.display = Display(_SCREEN)
        self._master, self._slave = os.openpty()
        termios.tcsetattr(self._slave, termios.TCSANOW, termios.tcgetattr(_KEYBOARD))
        self._fit()

        def enter() -> None:
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
            if before:
                before()

        self.process = subprocess.Popen(
            argv,
            cwd=folder,
            env=environment,
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            start_new_session=True,
            preexec_fn=enter,
        )
        os.set_blocking(self._master, False)
        self._scanner = Scanner(nonce)
        self._pieces: deque[bytes | Mark] = deque()
        self._unsent = b""
        self._last_reads = _LAST_READS
        self._woken, self._waker = os.pipe()
        self._gone, lifeline = os.pipe()
        threading.Thread(target=self._outlive, args=(lifeline,), daemon=True).start()

    @contextmanager
    def attached(self) -> Iterator[None]:
        """While it lasts, the user's terminal interprets no key, and ours has its size."""
        saved = termios.tcgetattr(_KEYBOARD)
        previous = signal.signal(signal.SIGWINCH, lambda *_: self._fit())
        try:
            tty.setraw(_KEYBOARD, termios.TCSADRAIN)
            self._fit()
            yield
        finally:
            signal.signal(signal.SIGWINCH, previous)
            with suppress(OSError, termios.error):
                try:
                    self.display.settle()
                finally:
                    termios.tcsetattr(_KEYBOARD, termios.TCSADRAIN, saved)

    def next_mark(
        self, sink: Sink, *, keys: bool = False, deadline: float | None = None
    ) -> Mark | None:
        """Gives output to `sink` up to the next mark. None at the deadline, or after `wake`."""
        sources = [self._master, self._woken, self._gone, *[_KEYBOARD] * keys]
        while True:
            while self._pieces:
                if isinstance(piece := self._pieces.popleft(), Mark):
                    return piece
                sink(piece)
            patience = None if deadline is None else deadline - time.monotonic()
            if patience is not None and patience <= 0:
                return None
            writers = [self._master] if self._unsent else []
            ready, writable, _ = select.select(sources, writers, [], patience)
            if self._gone in ready:
                self._last_reads -= 1
                if self._last_reads < 0 or not self._read():
                    raise Ended(self.process.wait())
                continue
            if self._woken in ready:
                os.read(self._woken, _CHUNK)
                return None
            if _KEYBOARD in ready:
                self.send(_read_keys())
            elif writable:
                self.send(b"")
            if self._master in ready:
                self._read()

    def wake(self) -> None:
        os.write(self._waker, b".")

    def send(self, keys: bytes) -> None:
        self._unsent += keys
        with suppress(BlockingIOError):
            self._unsent = self._unsent[os.write(self._master, self._unsent[:_CHUNK]) :]

    def take_back_keys(self) -> bytes:
        """The keys that were sent and that the program has not read."""
        keys = b""
        while select.select([self._slave], [], [], 0)[0] and (more := os.read(self._slave, _CHUNK)):
            keys += more
        termios.tcflush(self._slave, termios.TCIFLUSH)
        keys, self._unsent = keys + self._unsent, b""
        return keys

    def foreground_group(self) -> int:
        return os.tcgetpgrp(self._master)

    def close(self) -> None:
        """Hangs up, as closing a terminal's window does."""
        os.close(self._master)
        os.close(self._slave)
        try:
            self.process.wait(_HANG_UP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
        for descriptor in (self._woken, self._waker, self._gone):
            os.close(descriptor)

    def _read(self) -> bool:
        data = b""
        # A terminal gives a few kB at a time, and all that follows costs the same for more.
        with suppress(OSError):
            while len(data) < _CHUNK and (more := os.read(self._master, _CHUNK)):
                data += more
        self._pieces += self._scanner.feed(data)
        return bool(data)

    def _fit(self) -> None:
        with suppress(OSError):
            size = fcntl.ioctl(_KEYBOARD, termios.TIOCGWINSZ, bytes(8))
            fcntl.ioctl(self._master, termios.TIOCSWINSZ, size)

    def _outlive(self, lifeline: int) -> None:
        self.process.wait()
        os.close(lifeline)


def _read_keys() -> bytes:
    with suppress(OSError):
        if keys := os.read(_KEYBOARD, _CHUNK):
            return keys
    raise SystemExit(128 + signal.SIGHUP)
