"""Whether the user's allowlist covers a risky command."""

from collections.abc import Sequence

from ai_cli.core.effects import Action, Effect, FileEffect, Kind
from ai_cli.core.verdict import SimpleCommand, Verdict
from ai_cli.safety.call import find_rule, program_name

# A program's bare name covers these.
_BY_NAME = frozenset(
    {Kind.FILE, Kind.REPOSITORY, Kind.SIGNAL, Kind.NETWORK, Kind.SHELL, Kind.SYSTEM, Kind.PROGRAM}
)
# These need an entry that says more, such as `git push`. No entry covers any other kind.
_BY_LONGER_ENTRY = frozenset({Kind.SEND, Kind.CONFIGURE, Kind.SCRIPT, Kind.UNKNOWN_USE})
_LOSES_NOTHING = (Action.CREATE, Action.MAKE_FOLDER, Action.MODE, Action.OWNER, Action.TIMES)


def covers(verdict: Verdict, entries: Sequence[str]) -> bool:
    """Every part of the command that is not safe matches an entry by whole words."""
    listed = [words for entry in entries if (words := entry.split())]
    return all(
        effect.kind is Kind.READ
        or (
            effect.command is not None
            and _covered(effect, verdict.commands[effect.command], listed)
        )
        for effect in verdict.effects
    )


def _covered(effect: Effect, command: SimpleCommand, entries: list[list[str]]) -> bool:
    if command.program is None or effect.kind not in _BY_NAME | _BY_LONGER_ENTRY:
        return False
    if effect.file and not _loses_nothing(effect.file):
        return False
    # An argument that isn't known could be the very option that no entry covers.
    if effect.kind is Kind.UNKNOWN_USE and None in command.arguments:
        return False
    name = program_name(command.program)
    by_name = find_rule(name) is None or (effect.kind in _BY_NAME and command.familiar)
    for program, *words in entries:
        if program_name(program) != name or tuple(words) != command.arguments[: len(words)]:
            continue
        # `git -C src` says no more about `git -C src push` than `git` does.
        if by_name or (words and set(command.subcommand[:1]) <= set(words)):
            return True
    return False


def _loses_nothing(file: FileEffect) -> bool:
    return file.action in _LOSES_NOTHING or file.keeps_existing or file.versioned
