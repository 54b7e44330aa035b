"""Whether each program, builtin, alias or function exists."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ai_cli.agent.verification.patience import ask, within
from ai_cli.agent.verification.step import Step
from ai_cli.core.verdict import Facts, SimpleCommand
from ai_cli.safety.values import listed

# The commonest, to save asking the shell. Their options are not those of a manual page.
BUILTINS = listed(
    ". : [ alias bg break builtin cd command continue echo eval exec exit export false fg history "
    "jobs kill popd printf pushd pwd read return set source test time trap true type ulimit umask "
    "wait"
)
_SYSTEM_FOLDERS = ("/usr/bin", "/bin", "/usr/sbin", "/sbin")
_ROOTS_FOLDERS = (*_SYSTEM_FOLDERS, "/usr/local/sbin", "/usr/local/bin")
_PATH_SECONDS = 0.25
# Tools that are functions, loaded by scripts that we don't follow.
_USUALLY_FUNCTIONS = listed("nvm sdk conda deactivate workon mkvirtualenv module z zi j omz rvm")
_STARTUP_FILES = {
    "bash": (".bashrc", ".bash_aliases", ".bash_profile", ".profile"),
    "zsh": (".zshrc", ".zshenv", ".zprofile"),
    "fish": (".config/fish/config.fish",),
}
_TYPE = {
    "bash": ("--norc", "--noprofile", "-c", 'type -- "$1"', "bash"),
    "zsh": ("-f", "-c", 'whence -- "$1"', "zsh"),
    "fish": ("--no-config", "-c", "type -q -- $argv[1]", "--"),
    "sh": ("-c", 'command -v -- "$1"', "sh"),
}
_STAND_INS = (
    "python python3, pip pip3, fd fdfind find, bat batcat cat, rg grep, ag grep, ack grep, "
    "ifconfig ip, netstat ss lsof, wget curl, md5 md5sum, shasum sha256sum, open xdg-open, "
    "pbcopy wl-copy xclip xsel, htop top, tree find, locate find, gawk awk, gsed sed, "
    "magick convert, dig host nslookup getent, apt apt-get dnf yum pacman zypper apk brew, "
    "free vm_stat, vim vi nano, docker podman"
)


class Installed:
    """Looks programs up on PATH, any entry of which may be on a network that does not answer."""

    def __init__(self, facts: Facts) -> None:
        path = facts.environment.get("PATH", os.defpath)
        self.folders = [os.path.join(facts.folder, each) for each in path.split(os.pathsep)]
        # A lookup was given up, so that a program which was not found may still be there.
        self.stalled = False

    def any_copy(self, name: str) -> str | None:
        """The system's copy where it has one, which is found without touching the rest of PATH."""
        usual = [folder for folder in self.folders if folder in _SYSTEM_FOLDERS]
        return _find(name, usual) or self.first_copy(name)

    def first_copy(self, name: str) -> str | None:
        """The one that would run."""
        found: list[str | None] = []
        self.stalled = self.stalled or not within(
            _PATH_SECONDS, lambda: found.append(_find(name, self.folders))
        )
        return found[0] if found else None


def _find(name: str, folders: Sequence[str]) -> str | None:
    # Git Bash and Cygwin leave the ending out.
    endings = ("", ".exe", ".cmd", ".bat", ".com") if os.name == "nt" else ("",)
    paths = (os.path.join(folder, name + ending) for folder in folders for ending in endings)
    return next((path for path in paths if os.access(path, os.X_OK) and os.path.isfile(path)), None)


def missing(step: Step) -> Iterator[str]:
    for position, name, command in step.local_commands():
        if name in BUILTINS:
            continue
        if "/" in name or name in step.facts.functions or step.installed.any_copy(name):
            continue
        if _may_appear(step, position, name, command) or _shell_knows(step, name):
            continue
        other = _stand_in(step, name)
        if not step.installed.stalled:
            yield f"{name} is not installed" + (f"; {other} is" if other else "")


def _may_appear(step: Step, position: int, name: str, command: SimpleCommand) -> bool:
    if step.installed.stalled or step.expects_failure(command.span):
        return True
    if command.wrapped and _find(name, _ROOTS_FOLDERS):
        return True  # sudo has a PATH of its own.
    places = (posixpath.join(folder, name) for folder in step.installed.folders)
    if any(step.may_be_made(posixpath.normpath(place), position) for place in places):
        return True
    text = "\n".join(verdict.command for verdict in (*step.earlier, step.verdict))
    asks = rf"(?:command -[vVq]|which|type(?: -\w+)?|hash|whence) +{re.escape(name)}(?![\w-])"
    sets_path = r"\bPATH\+?=|\bset .*PATH|\bpath\+?=|fish_add_path"
    return bool(re.search(f"{asks}|{sets_path}|{_definition(name)}", text))


def _definition(name: str) -> str:
    word = re.escape(name)
    return rf"\b(?:alias|abbr|function)(?: +-\S+)* +{word}(?![\w-])|(?<![\w-]){word} *\(\)"


def _shell_knows(step: Step, name: str) -> bool:
    facts, shell = step.facts, step.shell
    if name in _USUALLY_FUNCTIONS or f"BASH_FUNC_{name}%%" in facts.environment:
        return True
    if shell.name == "fish":
        settings = facts.environment.get("XDG_CONFIG_HOME") or f"{facts.home}/.config"
        if os.path.exists(f"{settings}/fish/functions/{name}.fish"):
            return True
    for file in _STARTUP_FILES.get(shell.name, ()):
        with suppress(OSError), open(os.path.join(facts.home, file), errors="replace") as startup:
            if re.search(_definition(name), startup.read(200_000)):
                return True
    environment = {"HOME": facts.home, "PATH": os.devnull}
    return ask([shell.path, *_TYPE[shell.name], name], environment).returncode == 0


def _stand_in(step: Step, name: str) -> str | None:
    for group in map(str.split, _STAND_INS.split(", ")):
        if name in group:
            return next((other for other in group if step.installed.any_copy(other)), None)
    return None
