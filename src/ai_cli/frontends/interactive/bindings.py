"""The keys of the AI prompt. The `[keys]` table of the settings changes any of them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ai_cli.core.errors import AiError

BACKEND_TITLES = {
    "openai": "OpenAI",
    "localop": "Local Operator",
    "codex": "Codex",
    "claude": "Claude",
    "local": "embedded",
}
DEFAULTS = {
    "flip": "ctrl+t",
    **{backend: f"f{number}" for number, backend in enumerate(BACKEND_TITLES, 1)},
    "voice": "f6",
    "newline": "alt+enter",
}
# These end input or a line, or are the same bytes as Backspace, Tab and Enter.
_TAKEN = "cdhijmz"
# What follows Esc for F1 to F12, on xterm and its relatives and on the Linux console.
_FUNCTION_KEYS = "OP,[11~,[[A OQ,[12~,[[B OR,[13~,[[C OS,[14~,[[D [15~,[[E [17~ [18~ [19~ [20~ [21~"
_FUNCTION_KEYS += " [23~ [24~"


class Key(NamedTuple):
    label: str
    # As prompt_toolkit names it.
    presses: tuple[str, ...]
    # What terminals send for it.
    sequences: tuple[bytes, ...]


def read_bindings(chosen: Mapping[str, str]) -> dict[str, Key]:
    if unknown := chosen.keys() - DEFAULTS.keys():
        raise AiError(
            f"The setting keys.{min(unknown)} names no action.", f"Use {', '.join(DEFAULTS)}."
        )
    bindings = {name: _key(name, chosen.get(name) or key) for name, key in DEFAULTS.items()}
    owners: dict[Key, str] = {}
    for name, key in bindings.items():
        if (owner := owners.setdefault(key, name)) != name:
            raise AiError(
                f"The settings keys.{owner} and keys.{name} are both {key.label}.",
                f"Change one: ai config set keys.{name} KEY",
            )
    return bindings


def _key(name: str, spelling: str) -> Key:
    text = spelling.lower().replace(" ", "")
    if text == "ctrl+space":
        return Key("Ctrl+Space", ("c-@",), (b"\0",))
    if (found := re.fullmatch(r"(?:(?:ctrl|control|c)[+-]|\^)([a-z\]_])", text)) and (
        found[1] not in _TAKEN
    ):
        return Key(f"Ctrl+{found[1].upper()}", (f"c-{found[1]}",), (bytes([ord(found[1]) & 31]),))
    if found := re.fullmatch(r"(?:alt|meta|option|m)[+-](enter|[a-z0-9])", text):
        sent = b"\x1b" + found[1].replace("enter", "\r").encode()
        return Key(f"Alt+{found[1].title()}", ("escape", found[1]), (sent,))
    if found := re.fullmatch(r"f([1-9]|1[0-2])", text):
        endings = _FUNCTION_KEYS.split()[int(found[1]) - 1].split(",")
        return Key(text.upper(), (text,), tuple(b"\x1b" + ending.encode() for ending in endings))
    raise AiError(
        f"The setting keys.{name} has the key '{spelling}', which cannot be used.",
        f"Use one like ctrl+o, alt+a or f7: ai config set keys.{name} KEY",
    )
