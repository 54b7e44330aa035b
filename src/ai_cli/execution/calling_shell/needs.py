"""What a command takes from the live shell. Each guess errs towards needing more."""

import re
from collections.abc import Set

from ai_cli.core.verdict import Facts, Verdict
from ai_cli.shells.quoting import quote

# These report or use what only the live shell knows.
_BUILTINS = (
    "abbr alias bg bind bindkey cdh command compgen complete declare dirh dirs disown export fc fg "
    "functions hash history jobs nextd prevd set setopt shopt trap type typeset ulimit umask "
    "unsetopt wait whence where which"
)
# A job's number, or a job to be left running.
_JOBS = r"\s%[\d%+-]|(?<![&>|])&[!|]?\s*(?:$|\n|disown)"


def needs_live_shell(verdict: Verdict, facts: Facts, variables: Set[str]) -> bool:
    # Its modules and variables are many, and a new PowerShell is slow to start.
    if verdict.changes_shell or facts.shell == "powershell":
        return True
    text = "\n".join([verdict.command, *_aliases_used(verdict.command, facts).values()])
    programs = {command.program for command in verdict.commands if not command.wrapped}
    mentioned = set(re.findall(r"\$\{?[#!]?(\w+)", text))
    return bool(
        _words(text) & facts.functions
        or programs.intersection(_BUILTINS.split())
        or (mentioned & variables) - facts.environment.keys()
        or re.search(_JOBS, text)
    )


def with_aliases(command: str, facts: Facts) -> str:
    """For a new shell, which must read `command` as it was judged."""
    shell, used = facts.shell, _aliases_used(command, facts)
    if not used:
        return command
    if shell == "fish":
        lines = [f"function {quote(shell, name)}\n{text} $argv\nend" for name, text in used.items()]
        return "\n".join([*lines, command])
    lines = ["shopt -s expand_aliases"] if shell == "bash" else []
    lines += [f"\\alias -- {quote(shell, f'{name}={text}')}" for name, text in used.items()]
    return "; ".join([*lines, f"\\eval -- {quote(shell, command)}"])


def _aliases_used(command: str, facts: Facts) -> dict[str, str]:
    used: dict[str, str] = {}
    texts = [command]
    while texts:
        for name in sorted((_words(texts.pop()) & facts.aliases.keys()) - used.keys()):
            used[name] = facts.aliases[name]
            texts.append(used[name])
    return used


def _words(text: str) -> set[str]:
    return set(re.split(r"""[\s;&|()<>`'"\\]+""", text))
