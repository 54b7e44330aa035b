"""The two ends of a stream of any length, in bounded memory."""

from ai_cli.system.text import as_read_on_screen

# Far more than any prompt takes, so that a secret cut in two here is clipped away later.
_END_BYTES = 128 * 1024


class Excerpt:
    def __init__(self) -> None:
        self.size = 0
        self._head = bytearray()
        self._tail = bytearray()

    def add(self, data: bytes) -> None:
        self.size += len(data)
        room = _END_BYTES - len(self._head)
        self._head += data[:room]
        self._tail += data[room:][-_END_BYTES:]
        del self._tail[:-_END_BYTES]

    def text(self) -> str:
        gap = b"\n[...]\n" if self.size > len(self._head) + len(self._tail) else b""
        return as_read_on_screen((self._head + gap + self._tail).decode("utf-8-sig", "replace"))
