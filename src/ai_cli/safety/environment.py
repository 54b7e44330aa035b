"""Assignments to variables, some of which change what other programs do."""

from ai_cli.core.effects import Kind, Span
from ai_cli.safety.reading import Scope
from ai_cli.safety.values import listed

_HARMLESS = frozenset(
    listed(
        "LANG LANGUAGE TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE "
        "LS_COLORS GREP_COLOR GREP_COLORS TIME_STYLE TIMEFORMAT BLOCK_SIZE BLOCKSIZE "
        "QUOTING_STYLE MANWIDTH IFS CI DEBIAN_FRONTEND NODE_ENV GIT_OPTIONAL_LOCKS "
        "GIT_TERMINAL_PROMPT"
    )
)
_STEERING = frozenset(
    listed(
        "PATH HOME ENV SHELL SHELLOPTS BASHOPTS CDPATH GLOBIGNORE PROMPT_COMMAND PS0 PS1 PS2 "
        "PS4 TMPDIR EDITOR VISUAL BROWSER PWD POSIXLY_CORRECT GZIP BZIP BZIP2 UNZIP ZIPOPT "
        "MORE HISTFILE TAPE KUBECONFIG ZDOTDIR NULLCMD READNULLCMD path fpath cdpath "
        "module_path"
    )
)
_STEERING_STARTS = listed(
    "LD_ DYLD_ GIT_ BASH_ LESS MAN XDG_ PYTHON PERL RUBY NODE_ NPM_ npm_ PIP_ DOCKER_ "
    "SYSTEMD_ SSH_ GCONV AWK RIPGREP_ BAT_ OPENSSL_ JAVA_ GO"
)


def _steers_programs(name: str) -> bool:
    """Setting the variable may change which program runs, or what it does."""
    return (
        name in _STEERING
        or name.startswith(_STEERING_STARTS)
        or name.endswith(("PAGER", "_OPTIONS", "_OPTS", "_OPT"))
    )


def _is_harmless(name: str, value: str) -> bool:
    no_pager = name.endswith("PAGER") and value in ("", "cat", "less")
    return no_pager or name in _HARMLESS or name.startswith("LC_")


def assign_in_shell(scope: Scope, name: str, value: str, span: Span) -> None:
    """`name=value` by itself, or as `read` and `for` set it."""
    scope.assign(name, value)
    exported = name in scope.reading.facts.environment
    if (exported or _steers_programs(name)) and not _is_harmless(name, value):
        scope.add(Kind.SHELL, f"sets {name}, which other programs read", span)
        scope.reading.changes_shell |= scope.outermost


def export_for_program(scope: Scope, name: str, value: str, span: Span) -> None:
    """`name=value program`."""
    if not _is_harmless(name, value):
        scope.add(Kind.UNKNOWN_USE, f"sets {name}, which may change what a program does", span)
