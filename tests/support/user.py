"""A user with an empty home, who runs the installed `ai`."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import pexpect

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".tools"
AI = str(Path(sys.executable).with_name("ai"))
PATH = os.pathsep.join([str(Path(AI).parent), str(TOOLS / "bin"), "/usr/bin", "/bin", "/usr/sbin"])
KEY = "test-key-0123456789-not-real"
PATIENCE = 60


def plain(text):
    """Terminal output without its control sequences."""
    return re.sub(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[=>])|\r", "", text)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


class Pty(pexpect.spawn):
    """A program on a real terminal."""

    def __init__(self, argv, cwd, env, size=(40, 120)):
        self.raw = ""
        options = {"encoding": "utf-8", "codec_errors": "replace", "timeout": PATIENCE}
        super().__init__(argv[0], argv[1:], cwd=cwd, env=env, dimensions=size, **options)
        self.delaybeforesend = None

    def read_nonblocking(self, size=1, timeout=-1):
        text = super().read_nonblocking(size, timeout)
        self.raw += text
        return text

    @property
    def shown(self):
        return plain(self.raw)

    def see(self, text):
        found = self.expect_exact([text, pexpect.EOF, pexpect.TIMEOUT]) == 0
        assert found, f"{text!r} never came after:\n{self.shown[-2000:]}"
        return self

    def answer(self, keys):
        self.see("Execute?").send(keys)
        return self

    def finish(self):
        """Waits for the end, and gives the exit status."""
        self.expect(pexpect.EOF)
        self.wait()
        return 128 + self.signalstatus if self.exitstatus is None else self.exitstatus


class User:
    def __init__(self, root, server=None):
        self.home = root / "home"
        self.folder = self.home / "project"
        self.folder.mkdir(parents=True)
        self.settings_file = self.home / ".ai-cli" / "config.toml"
        self.env = {
            "HOME": str(self.home),
            "PATH": PATH,
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
        }
        # Bound and not listening: `ai doctor` looks for Local Operator here, not at its real port.
        self._closed_port = socket.socket()
        self._closed_port.bind(("127.0.0.1", 0))
        self.env["LOCALOP_BASE_URL"] = f"http://127.0.0.1:{self._closed_port.getsockname()[1]}"
        if server:
            self.env.update(OPENAI_BASE_URL=server.url, OPENAI_API_KEY=KEY)
        self._terminals = []

    def configure(self, toml):
        self.settings_file.parent.mkdir(mode=0o700, exist_ok=True)
        self.settings_file.write_bytes(toml.encode() if isinstance(toml, str) else toml)
        self.settings_file.chmod(0o600)

    def run(self, *args, input=None, program=AI, **env):
        """With no terminal at all."""
        result = subprocess.run(
            [program, *args],
            cwd=self.folder,
            env={**self.env, **env},
            input=input.encode() if isinstance(input, str) else input or b"",
            capture_output=True,
            start_new_session=True,
            timeout=4 * PATIENCE,
        )
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        assert "Traceback" not in result.stderr
        assert "a bug in ai" not in result.stderr, result.stderr
        return result

    def spawn(self, *args, program=AI, size=(40, 120), **env):
        """On a terminal."""
        self._terminals.append(Pty([program, *args], self.folder, {**self.env, **env}, size))
        return self._terminals[-1]

    def shell(self, line, shell="bash", **env):
        """A shell's command line, on a terminal."""
        return self.spawn("-c", f"{line}\nexit", program=shell, **env)

    def leave(self):
        self._closed_port.close()
        for terminal in self._terminals:
            terminal.close(force=True)
