"""Passing a program's bytes to the user's terminal, and undoing the modes that it left on."""

import os
import re
import select

_MODE = re.compile(rb"\x1b(?:\[\?([\d;]+)([hl])|([=>])|\[([>=]\d*(?:;\d+)?[um]|<\d*u|\d q))")
_LONGEST_MODE = 32
# The cursor, and wrapping.
_NORMALLY_ON = {b"25", b"7"}
# Cursor keys, the other screen, the mouse, focus reports, pasting, and held drawing.
_NORMALLY_OFF = set(b"1 47 1047 1049 9 1000 1002 1003 1004 1005 1006 1015 2004 2026 2031".split())
# By their last byte: the keyboard protocols of kitty and xterm, and the cursor's shape.
_RESETS = {b"u": b"\x1b[=0u", b"m": b"\x1b[>4;0m", b"q": b"\x1b[0 q"}


class Display:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._resets: set[bytes] = set()
        self._tail = b"\n"

    def show(self, data: bytes) -> None:
        recent = self._tail + data
        self._tail = recent[-_LONGEST_MODE:]
        if b"\x1b" in recent:
            for match in _MODE.finditer(recent):
                self._note(*match.groups())
        self._write(data)

    def settle(self) -> None:
        """Leaves the terminal in its plain modes, at the start of an empty row."""
        ends_row = self._tail.endswith(b"\n")
        self.reset_modes()
        if not ends_row:
            # A row of blanks wraps only if the cursor was not at the start of one.
            columns = os.get_terminal_size(self.descriptor).columns
            self._write(b" " * columns + b"\r\x1b[K" if columns else b"\r\n")

    def erase_prompt(self, rows_above: int) -> None:
        self.reset_modes()
        self._write(b"\r" + b"\x1b[A" * rows_above + b"\x1b[J")

    def reset_modes(self) -> None:
        self._write(b"".join(sorted(self._resets)) + b"\x1b[0m")
        self._resets.clear()
        self._tail = b"\n"

    def _note(self, numbers: bytes, switch: bytes, keypad: bytes, other: bytes) -> None:
        if other:
            self._resets.add(_RESETS[other[-1:]])
        elif keypad:
            (self._resets.add if keypad == b"=" else self._resets.discard)(b"\x1b>")
        else:
            for number in set(numbers.split(b";")) & (_NORMALLY_ON | _NORMALLY_OFF):
                normal = b"h" if number in _NORMALLY_ON else b"l"
                reset = b"\x1b[?" + number + normal
                (self._resets.discard if switch == normal else self._resets.add)(reset)

    def _write(self, data: bytes) -> None:
        while data:
            try:
                data = data[os.write(self.descriptor, data) :]
            except BlockingIOError:
                select.select([], [self.descriptor], [])
