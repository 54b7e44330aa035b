"""What reading a command tells us about it."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, StrEnum, auto
from types import MappingProxyType
from typing import NamedTuple

from ai_cli.core.effects import Effect
from ai_cli.core.effects import Span as Span


class Risk(StrEnum):
    SAFE = "safe"
    RISKY = "risky"
    DANGEROUS = "dangerous"


class Need(Enum):
    """Something that a safe command can't do without, and that confinement would take away."""

    PROCESSES = auto()  # Looks into other processes, as `lsof` does.
    SIGNALS = auto()  # Signals its own children, as `timeout` does.
    SOCKETS = auto()  # Asks a local service, as `docker ps` does.
    INTERFACES = auto()  # Asks the kernel about the network, as `ip addr` does.
    SCRATCH = auto()  # Opens temporary files or `/dev/null` for writing.
    OWN_FILES = auto()  # Keeps locks or caches of its own, as `gpg --list-keys` does.
    PRIVILEGES = auto()  # Is a set-user-ID or set-group-ID program, as `crontab -l` is.


class SimpleCommand(NamedTuple):
    """One program that the command would start."""

    # As written, such as `ls` or `./build.sh`. None if it is computed at run time.
    program: str | None
    # After expansion, but with globs left as written. None where the value is not known.
    arguments: tuple[str | None, ...]
    span: Span
    # The absolute folder that it runs in, if known.
    folder: str | None = None
    # Another program starts it (`sudo`, `xargs`, `sh -c`), not the shell that reads the command.
    wrapped: bool = False
    # The subcommand that our rules recognised, such as `("stash", "pop")`.
    subcommand: tuple[str, ...] = ()
    # Our rules list every option that it is given.
    familiar: bool = True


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
    # The analyser never touches the disk itself: it asks these, where they are given.
    exists: Callable[[str], bool] | None = None
    is_folder: Callable[[str], bool] | None = None
    # Given a folder, the settings of its git repository that make git start a program.
    git_programs: Callable[[str], Sequence[str]] | None = None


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
    # In the order in which they would happen.
    effects: tuple[Effect, ...] = ()
    commands: tuple[SimpleCommand, ...] = ()
    # It could not be parsed. Our grammar also rejects a few valid commands: ask the shell itself
    # before calling one malformed.
    syntax_error: bool = False
    needs: frozenset[Need] = frozenset()
