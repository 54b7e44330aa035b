"""What a verdict alone tells of a command's reach. It costs no look at the disk."""

from ai_cli.core.effects import OPEN_ENDED, Kind
from ai_cli.core.verdict import Verdict

_BEYOND_FILES = frozenset(
    {Kind.SIGNAL, Kind.SEND, Kind.DESTROY, Kind.CONFIGURE, Kind.SYSTEM, Kind.REMOVE}
)
_OF_GIT = frozenset({Kind.REPOSITORY, Kind.DISCARD})
# Given the same disk, these pick the same files each time.
_STEADY = frozenset(
    {"git", "find", "ls", "cat", "grep", "head", "tail", "xargs", "cd", "rm", "rmdir", "mv"}
)


def _kinds(verdict: Verdict) -> set[Kind]:
    return {effect.kind for effect in verdict.effects}


def may_change_files(verdict: Verdict) -> bool:
    return not _kinds(verdict).isdisjoint({Kind.FILE, *OPEN_ENDED})


def goes_beyond_files(verdict: Verdict) -> bool:
    """It does something that no backup can take back."""
    kinds = _kinds(verdict)
    return not kinds.isdisjoint(_BEYOND_FILES) or (Kind.WRECK in kinds and Kind.FILE not in kinds)


def is_repeatable(verdict: Verdict) -> bool:
    """A real run will do just what its rehearsal did."""
    return (
        all(command.program in _STEADY for command in verdict.commands)
        and _kinds(verdict).isdisjoint({Kind.NETWORK, Kind.SEND, Kind.PRIVILEGE})
        and "RANDOM" not in verdict.command
    )


def concerns_no_files(verdict: Verdict) -> bool:
    """It changes none, and does more than to read some."""
    if may_change_files(verdict) or changes_repository(verdict):
        return False
    return _kinds(verdict) != {Kind.READ}


def changes_repository(verdict: Verdict) -> bool:
    return not _kinds(verdict).isdisjoint(_OF_GIT)


def may_run_git(verdict: Verdict) -> bool:
    names_git = any(command.program == "git" for command in verdict.commands)
    return names_git or not _kinds(verdict).isdisjoint(_OF_GIT | OPEN_ENDED)


def is_privileged(verdict: Verdict) -> bool:
    return Kind.PRIVILEGE in _kinds(verdict)
