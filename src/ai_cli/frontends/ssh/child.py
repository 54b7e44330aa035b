"""The `ai` process of one session: starting it, and leaving nothing of it behind."""

import asyncio
import fcntl
import os
import signal
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Mapping
from contextlib import suppress

import psutil

# In the environment of all that a session starts, so that even a daemon can be found.
MARK = "AI_CLI_SSH_SESSION"
_GRACE_SECONDS = 2
# A terminal that a session leader opens becomes its controlling terminal on Linux only.
_START_ON_A_TERMINAL = (
    "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); "
    "os.execv(sys.argv[1], sys.argv[1:])"
)


class Child:
    """`input` and `outputs` are non-blocking descriptors: a PTY's master, or pipes."""

    def __init__(
        self, request: str, environment: Mapping[str, str], size: tuple[int, int] | None
    ) -> None:
        # After `--`, any text is a request: never a flag or a subcommand.
        command = [sys.executable, "-P", "-m", "ai_cli", *(["--", request] if request else [])]
        self._mark = os.urandom(8).hex()
        self.has_terminal = size is not None
        if size:
            self.input, far_end = os.openpty()
            self.outputs, theirs = [os.dup(self.input)], [far_end] * 3
            self.resize(*size)
            command = [sys.executable, "-I", "-S", "-c", _START_ON_A_TERMINAL, *command]
        else:
            (stdin, self.input), (out, stdout), (errors, stderr) = (os.pipe() for _ in range(3))
            self.outputs, theirs = [out, errors], [stdin, stdout, stderr]
        try:
            self.process = subprocess.Popen(
                command,
                stdin=theirs[0],
                stdout=theirs[1],
                stderr=theirs[2],
                cwd=os.path.expanduser("~"),
                env={**environment, MARK: self._mark},
                start_new_session=True,
            )
        except BaseException:
            self._close()
            raise
        finally:
            for descriptor in set(theirs):
                os.close(descriptor)
        for descriptor in (self.input, *self.outputs):
            os.set_blocking(descriptor, False)

    def resize(self, columns: int, rows: int) -> None:
        size = struct.pack("4H", min(rows or 24, 9999), min(columns or 80, 9999), 0, 0)
        with suppress(OSError):
            fcntl.ioctl(self.outputs[0], termios.TIOCSWINSZ, size)

    def close_input(self) -> None:
        if self.input >= 0:
            os.close(self.input)
            self.input = -1

    async def end(self) -> None:
        """Hangs up, and kills what has not ended after a moment."""
        family = await asyncio.to_thread(self._family)
        self._close()
        _send(family, signal.SIGHUP, signal.SIGCONT)
        deadline = time.monotonic() + _GRACE_SECONDS
        while time.monotonic() < deadline and any(map(_is_alive, family)):
            await asyncio.sleep(0.02)
        _send([*family, *await asyncio.to_thread(self._family)], signal.SIGKILL)
        await asyncio.to_thread(self.process.wait)

    def _close(self) -> None:
        self.close_input()
        for descriptor in self.outputs:
            os.close(descriptor)
        self.outputs = [-1]

    def _family(self) -> list[psutil.Process]:
        marked = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get(MARK) == self._mark:
                    marked.append(process)
        if self.process.returncode is None:
            with suppress(psutil.Error):
                leader = psutil.Process(self.process.pid)
                marked += [leader, *leader.children(recursive=True)]
        return [process for process in set(marked) if not _is_shared(process)]


def _is_shared(process: psutil.Process) -> bool:
    """The embedded model serves every session, and ends by itself when idle."""
    with suppress(psutil.Error):
        return "ai_cli.backends.local.server" in process.cmdline()
    return False


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _send(family: list[psutil.Process], *signals: int) -> None:
    for process in family:
        for number in signals:
            with suppress(psutil.Error):
                process.send_signal(number)
