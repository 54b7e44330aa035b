"""Starting the user's shell with their own files, and our hooks on top."""

import os
import signal
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ai_cli.shells.live.protocol import ACCEPT_KEY, LOAD_KEY, PARK_KEY
from ai_cli.shells.quoting import quote
from ai_cli.shells.shell import Shell

_OLDEST = {"bash": (4, 4), "zsh": (5, 3), "fish": (3, 4)}
_ZSHRC = """\
__ai_live_give_back
if [[ -r ${ZDOTDIR:-$HOME}/.zshrc ]]; then source "${ZDOTDIR:-$HOME}/.zshrc"; fi
__ai_live_install
"""


class Look(NamedTuple):
    """How the shell shows that it is inside `ai`, and the way out."""

    # Put before its prompt. \1 and \2 enclose what takes no room.
    tag: str
    # All that terminals may send for the key that flips to the AI prompt.
    flip_keys: Sequence[bytes]
    # Such as Ctrl+T.
    flip_label: str


def has_hooks(shell: Shell, version: str) -> bool:
    numbers = tuple(int(part) for part in version.split(".") if part)
    return shell.name in _OLDEST and numbers >= _OLDEST[shell.name]


def prepare(
    shell: Shell, folder: str, nonce: str, look: Look, environment: Mapping[str, str]
) -> tuple[list[str], dict[str, str]]:
    """Writes the start-up files into `folder`. Gives what to start, and its environment."""
    name = shell.name
    variables = {
        "folder": [quote(name, folder)],
        "nonce": [nonce],
        "tag": [quote(name, look.tag)],
        "park_keys": [_spelled(name, key) for key in (PARK_KEY, *look.flip_keys)],
        "load_key": [_spelled(name, LOAD_KEY)],
        "accept_key": [_spelled(name, ACCEPT_KEY)],
    }
    if name == "fish":
        variables["flip_name"] = [quote(name, look.flip_label.lower().replace("+", "-"))]
        variables["suspended"] = [str(128 + signal.SIGTSTP)]
    if name == "zsh":
        variables["zdotdir"] = [quote(name, environment.get("ZDOTDIR", ""))]
    with open(os.path.join(os.path.dirname(__file__), f"hooks.{name}"), encoding="utf-8") as hooks:
        script = "".join(_assignment(name, *pair) for pair in variables.items()) + hooks.read()

    inside = {**environment, "AI_CLI_INTERACTIVE": "1"}
    if name == "zsh":
        _write(folder, ".zshenv", script)
        _write(folder, ".zshrc", _ZSHRC)
        return [shell.path, "-i"], {**inside, "ZDOTDIR": folder}
    path = _write(folder, "hooks", script)
    if name == "fish":
        return [shell.path, "-i", "--init-command", f"source {quote(name, path)}"], inside
    return [shell.path, "--rcfile", path, "-i"], inside


def syntax_check(shell: Shell) -> list[str] | None:
    """A program that fails on a malformed script. zsh needs none: it reads all before it acts."""
    options = {"bash": ["-O", "extglob", "-n"], "fish": ["--no-config", "--no-execute"]}
    return [shell.path, *options[shell.name]] if shell.name in options else None


def _spelled(shell: str, key: bytes) -> str:
    escapes = "".join(f"\\x{byte:02x}" for byte in key)
    return escapes if shell == "fish" else f"'{escapes}'"


def _assignment(shell: str, name: str, words: list[str]) -> str:
    value = " ".join(words)
    if shell == "fish":
        return f"set -g __ai_live_{name} {value}\n"
    return f"__ai_live_{name}=({value})\n" if words[1:] else f"__ai_live_{name}={value}\n"


def _write(folder: str, name: str, text: str) -> str:
    path = os.path.join(folder, name)
    with open(path, "wb") as file:
        file.write(os.fsencode(text))
    return path
