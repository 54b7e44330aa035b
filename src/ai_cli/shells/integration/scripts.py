"""What `ai init` and `ai completion` print."""

import os

from ai_cli.core.version import VERSION
from ai_cli.shells.integration.hotkey import spell_hotkey

EXTENSIONS = {"bash": "bash", "zsh": "zsh", "fish": "fish", "powershell": "ps1"}


def init_script(shell: str, hotkey: str) -> str:
    script = _read("init", shell).replace("@VERSION@", VERSION)
    return script.replace("@HOTKEY@", spell_hotkey(shell, hotkey)) + "\n" + completion_script(shell)


def completion_script(shell: str) -> str:
    return _read("completion", shell)


def loading_line(shell: str) -> str:
    """How to load the integration into a running shell."""
    if shell == "powershell":
        return "ai init powershell | Out-String | Invoke-Expression"
    return "ai init fish | source" if shell == "fish" else f'eval "$(ai init {shell})"'


def _read(name: str, shell: str) -> str:
    path = os.path.join(os.path.dirname(__file__), f"{name}.{EXTENSIONS[shell]}")
    with open(path, encoding="utf-8") as file:
        return file.read()
