"""Carrying a live shell's aliases over to a new shell."""

import re

from ai_cli.core.verdict import Facts
from ai_cli.shells.quoting import quote


def with_aliases(command: str, facts: Facts) -> str:
    """For a new shell, which must read `command` as it was judged."""
    shell, used = facts.shell, aliases_used(command, facts)
    if not used:
        return command
    if shell == "fish":
        lines = [f"function {quote(shell, name)}\n{text} $argv\nend" for name, text in used.items()]
        return "\n".join([*lines, command])
    lines = ["shopt -s expand_aliases"] if shell == "bash" else []
    lines += [f"\\alias -- {quote(shell, f'{name}={text}')}" for name, text in used.items()]
    return "; ".join([*lines, f"\\eval -- {quote(shell, command)}"])


def aliases_used(command: str, facts: Facts) -> dict[str, str]:
    used: dict[str, str] = {}
    texts = [command]
    while texts:
        for name in sorted((words_of(texts.pop()) & facts.aliases.keys()) - used.keys()):
            used[name] = facts.aliases[name]
            texts.append(used[name])
    return used


def words_of(text: str) -> set[str]:
    """All that could be a command's name, and more."""
    return set(re.split(r"""[\s;&|()<>`'"\\]+""", text))
