"""The tools that `ai` is timed beside, each installed under .tools and aimed at the mock server."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.model_server import Raw, Received, as_json, commands, stream
from tests.support.user import KEY, ROOT, TOOLS

# What the mock proposes to every tool. It is harmless, should one of them run it.
COMMAND = "ls -l"
_FROM_PYPI = {
    "shell-gpt": ("sgpt", "shell-gpt==1.5.1", "click", "typer<0.26"),
    "llm-cmd": ("llm", "llm", "llm-cmd"),
}


class Peer(NamedTuple):
    program: str
    # To be added to the user's environment.
    env: dict[str, str]
    # The arguments before the words of a request for a command.
    request: list[str]


def reply_to_any_tool(request: Received) -> Raw:
    """JSON for `ai`, and the bare command for the others."""
    text = commands(COMMAND) if "response_format" in request.body else COMMAND
    if request.body.get("stream"):
        return stream(text)
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return as_json({"id": "1", "object": "chat.completion", "model": "m", "choices": [choice]})


def shell_gpt(home: Path, url: str) -> Peer:
    env = {"OPENAI_API_KEY": KEY, "API_BASE_URL": url, "DEFAULT_MODEL": "m", "TMPDIR": str(home)}
    return Peer(_from_pypi("shell-gpt"), env, ["--shell", "--no-interaction", "--no-cache"])


def llm_cmd(home: Path, url: str) -> Peer:
    """It always opens an editing prompt, so it needs a terminal."""
    folder = home / "llm"
    folder.mkdir(exist_ok=True)
    models = [{"model_id": "mock", "model_name": "m", "api_base": url}]
    (folder / "extra-openai-models.yaml").write_text(json.dumps(models))
    return Peer(_from_pypi("llm-cmd"), {"LLM_USER_PATH": str(folder)}, ["cmd", "-m", "mock"])


def aichat(home: Path, url: str) -> Peer:
    program = TOOLS / "peers/aichat/bin/aichat"
    if not program.exists():
        subprocess.run([ROOT / "script/conda-install", "peers/aichat", "aichat"], check=True)
    folder = home / "aichat"
    folder.mkdir(exist_ok=True)
    client = {"type": "openai-compatible", "name": "mock", "api_base": url, "api_key": KEY}
    settings = {"model": "mock:m", "clients": [{**client, "models": [{"name": "m"}]}]}
    (folder / "config.yaml").write_text(json.dumps(settings))
    return Peer(str(program), {"AICHAT_CONFIG_DIR": str(folder)}, ["-e"])


def _from_pypi(name: str) -> str:
    folder = TOOLS / "peers" / name
    program, *packages = _FROM_PYPI[name]
    if not (folder / "bin" / program).exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *packages], check=True)
    return str(folder / "bin" / program)
