"""The controlling terminal: where questions are asked, whatever stdin and stdout are."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

ENTER = "\r"
ESCAPE = "\x1b"
END_OF_INPUT = "\x04"

if sys.platform == "win32":
    import msvcrt
    import time

    _INPUT, _OUTPUT = "CONIN$", "CONOUT$"

    @contextmanager
    def _single_keys(descriptor: int) -> Iterator[None]:
        while msvcrt.kbhit():
            msvcrt.getwch()
        yield

    def _read_key(descriptor: int, timeout: float | None) -> str | None:
        deadline = time.monotonic() + (timeout or 0)
        while timeout is not None and not msvcrt.kbhit():
            if time.monotonic() > deadline:
                return None
            time.sleep(0.01)
        key = msvcrt.getwch()
        if key == "\x03":
            raise KeyboardInterrupt
        return key + msvcrt.getwch() if key in "\x00\xe0" else key

else:
    import select
    import termios

    _INPUT = _OUTPUT = "/dev/tty"

    @contextmanager
    def _single_keys(descriptor: int) -> Iterator[None]:
        saved = termios.tcgetattr(descriptor)
        mode = termios.tcgetattr(descriptor)
        mode[3] = mode[3] & ~(termios.ICANON | termios.ECHO) | termios.ISIG
        mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
        termios.tcsetattr(descriptor, termios.TCSAFLUSH, mode)
        try:
            yield
        finally:
            termios.tcsetattr(descriptor, termios.TCSADRAIN, saved)

    def _read_key(descriptor: int, timeout: float | None) -> str | None:
        # In slices: a Ctrl+C that comes just before the wait begins would not end it.
        while not select.select([descriptor], [], [], 0.25 if timeout is None else timeout)[0]:
            if timeout is not None:
                return None
        data = os.read(descriptor, 1)
        # An arrow key or a paste starts like Esc; none of its letters is an answer.
        while data.startswith(b"\x1b") and select.select([descriptor], [], [], 0.03)[0]:
            if not (more := os.read(descriptor, 4096)):
                break
            data += more
        return data.decode(errors="replace").replace("\n", ENTER) or END_OF_INPUT


class Terminal:
    def __init__(self) -> None:
        self.input = open(_INPUT, encoding="utf-8", errors="replace")  # noqa: SIM115
        self.output = open(_OUTPUT, "w", errors="backslashreplace")  # noqa: SIM115

    def write(self, text: str) -> None:
        self.output.write(text)
        self.output.flush()

    @contextmanager
    def single_keys(self) -> Iterator[None]:
        """Keys arrive one by one and unseen. Whatever was typed before is thrown away."""
        with _single_keys(self.input.fileno()):
            yield

    def read_key(self, timeout: float | None = None) -> str | None:
        """The next key, or None when `timeout` passes first. Call inside `single_keys`."""
        return _read_key(self.input.fileno(), timeout)


def open_terminal() -> Terminal | None:
    """None when there is nobody to ask."""
    if sys.platform == "win32" and not (sys.stdin.isatty() or sys.stderr.isatty()):
        return None
    try:
        return Terminal()
    except OSError:
        return None
