"""What reading a command tells us about it."""

from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple


class Risk(StrEnum):
    SAFE = "safe"
    RISKY = "risky"
    DANGEROUS = "dangerous"


class Span(NamedTuple):
    """Character offsets into the command's text."""

    start: int
    end: int


class Facts(NamedTuple):
    """The place where a command would run."""

    # bash, zsh, fish, sh, powershell or cmd.
    shell: str
    folder: str
    home: str
    environment: Mapping[str, str]
    # As `sys.platform` spells it.
    platform: str
    # What the live shell has redefined. An alias maps to its text.
    aliases: Mapping[str, str] = MappingProxyType({})
    functions: frozenset[str] = frozenset()


class Verdict(NamedTuple):
    command: str
    risk: Risk
    # Plain words, the gravest first. Empty when the command is safe.
    reasons: tuple[str, ...] = ()
    # Where the gravest reason stands in the command.
    span: Span | None = None
    # It loses data that no file backup could hold (on a remote, in a database or a volume),
    # or runs downloaded code.
    irreversible: bool = False
    # It changes the shell's own state, as `cd` and `export` do.
    changes_shell: bool = False
