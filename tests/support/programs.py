"""The tests' own Codex, Claude Code and Local Operator, each pointed at a `ModelServer`.

Run them only inside `LoopbackOnly`, with a scratch home.
"""

import json
import os
import shlex
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from ai_cli.system.processes import end_group
from tests.support.user import AI, TOOLS, wait_until

DUMMY_KEY = "dummy-key-not-real"
_PACKAGES = TOOLS / "coding-clis" / "node_modules"


def path_without_coding_clis(folder):
    """A PATH with the system's programs, less any copy of these that the machine has."""
    for directory in ("/usr/bin", "/bin"):
        for program in Path(directory).iterdir():
            if program.name not in ("codex", "claude"):
                with suppress(FileExistsError):
                    (folder / program.name).symlink_to(program)
    return f"{Path(AI).parent}:{folder}"


def install(user, name, script):
    folder = user.home / "bin"
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    if not user.env["PATH"].startswith(f"{folder}:"):
        user.env["PATH"] = f"{folder}:{user.env['PATH']}"
    return folder / name


def install_codex(user, server, *more, provider=True):
    """`more` is added to the flags of `codex exec`. Without `provider`, it has no login."""
    codex = shlex.join([shutil.which("node"), str(_PACKAGES / "@openai/codex/bin/codex.js")])
    if provider:
        settings = (
            f'name="mock",base_url="{server.url}",env_key="CODEX_API_KEY",wire_api="responses",'
            "request_max_retries=0,stream_max_retries=1"
        )
        more += ("-c", 'model_provider="mock"', "-c", f"model_providers.mock={{{settings}}}")
        user.env["CODEX_API_KEY"] = DUMMY_KEY
    else:
        more += ("-c", f'openai_base_url="{server.url}"')
    script = f'[ "$1" = exec ] && set -- "$@" {shlex.join(more)}\nexec {codex} "$@"'
    return install(user, "codex", script)


def install_claude(user, server, *more):
    """`more` is added to the flags of `claude --print`."""
    claude = shlex.quote(str(next(_PACKAGES.glob("@anthropic-ai/claude-code-*/claude"))))
    user.env.update(ANTHROPIC_BASE_URL=server.url.removesuffix("/v1"), ANTHROPIC_API_KEY=DUMMY_KEY)
    script = f'[ "$1" = --print ] && set -- "$@" {shlex.join(more)}\nexec {claude} "$@"'
    return install(user, "claude", script)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for_port(process, port):
    def is_listening():
        assert process.poll() is None, f"{process.args} did not start"
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    wait_until(is_listening)


class LocalOperator:
    """`local-operator serve`, with the OpenAI-compatible API at `model_url` behind it."""

    def __init__(self, home, model_url, path, model="other"):
        self.home = home
        self.log = home / "serve.log"
        values = {
            "hosting": "openai-compatible",
            "model_name": model,
            "providers": {"openai-compatible": {"base_url": model_url}},
        }
        (home / ".local-operator").mkdir()
        (home / ".local-operator" / "config.yml").write_text(json.dumps({"values": values}))
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        with self.log.open("w") as log:
            self._process = subprocess.Popen(
                [TOOLS / "local-operator/bin/local-operator", "serve", "--port", str(port)],
                cwd=home,
                env={"HOME": os.fspath(home), "PATH": path},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            wait_for_port(self._process, port)
        except BaseException:
            end_group(self._process)
            raise

    def __enter__(self):
        return self

    def __exit__(self, *unused):
        end_group(self._process)
