"""What a command takes from the live shell. Each guess errs towards needing more."""

import re
from collections.abc import Set
from shutil import which

from ai_cli.core.effects import Kind
from ai_cli.core.verdict import Facts, Verdict
from ai_cli.shells.aliases import aliases_used, words_of

# These use what only the live shell knows, though some systems have programs of the same names.
_BUILTINS = "alias bg command fc fg hash jobs type ulimit umask wait which"
# A job's number, or a job to be left running.
_JOBS = r"\s%[\d%+-]|(?<![&>|])&[!|]?\s*(?:$|\n|disown)"


def needs_live_shell(verdict: Verdict, facts: Facts, variables: Set[str]) -> bool:
    # Its modules and variables are many, and a new PowerShell is slow to start.
    if verdict.changes_shell or facts.shell == "powershell":
        return True
    if any(effect.kind is Kind.UNREADABLE for effect in verdict.effects):
        return True
    text = "\n".join([verdict.command, *aliases_used(verdict.command, facts).values()])
    programs = {command.program for command in verdict.commands if not command.wrapped}
    mentioned = set(re.findall(r"\$\{?[#!]?(\w+)", text))
    return bool(
        words_of(text) & facts.functions
        or programs.intersection(_BUILTINS.split())
        or (mentioned & variables) - facts.environment.keys()
        or re.search(_JOBS, text)
        or not all(name and _is_program(name, facts) for name in programs)
    )


def _is_program(name: str, facts: Facts) -> bool:
    return "/" in name or which(name, path=facts.environment.get("PATH")) is not None
