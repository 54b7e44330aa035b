"""`ai serve` on loopback, and the OpenSSH client."""

import re
import subprocess
from contextlib import suppress

import psutil

from ai_cli.frontends.ssh.child import MARK
from tests.support.user import AI, wait_until


def make_key(path):
    """Gives the public half."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path.with_suffix(".pub").read_text()


class Served:
    def __init__(self, user, settings=""):
        self.user = user
        user.configure(settings)
        self.public_key = make_key(user.home / "key")
        self.keys_file = user.home / ".ai-cli" / "authorized_keys"
        self.keys_file.touch(0o600)
        self.keys_file.write_text(self.public_key)
        self.log = user.home / "serve.log"
        self.start()

    def start(self, *wrapper):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*wrapper, AI, "serve", "--port", "0"],
                env=self.user.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.port = wait_until(lambda: re.search(r"ssh -p (\d+) ", self.log.read_text()))[1]

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0
        assert "Traceback" not in self.log.read_text()

    def options(self, key="key"):
        settings = {
            "Port": self.port,
            "IdentityFile": self.user.home / key,
            "IdentitiesOnly": "yes",
            "BatchMode": "yes",
            "UserKnownHostsFile": self.user.home / "known_hosts",
            "HostKeyAlias": "served",
            "StrictHostKeyChecking": "accept-new",
            "LogLevel": "error",
        }
        return ["-F", "/dev/null", *(f"-o{name}={value}" for name, value in settings.items())]

    def argv(self, *words, flags=(), key="key"):
        return [*flags, *self.options(key), "--", "127.0.0.1", *words]

    def run(self, *words, input=None, **how):
        return self.user.run(*self.argv(*words, **how), program="ssh", input=input)

    def spawn(self, *words, flags=()):
        return self.user.spawn(*self.argv(*words, flags=("-t", *flags)), program="ssh")

    def left_behind(self):
        """The server's children, and all else that a session started."""
        found = psutil.Process(self.process.pid).children() if self.process.poll() is None else []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                environment = process.environ()
                if MARK in environment and environment.get("HOME") == str(self.user.home):
                    found.append(process)
        return found
