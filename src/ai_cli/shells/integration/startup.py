"""The one line in a shell's start-up file that loads the saved integration."""

import codecs
import os
import re
import subprocess
import sys

from ai_cli.shells.quoting import quote
from ai_cli.shells.shell import Shell
from ai_cli.system.files import private_folder

_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def startup_file(shell: Shell) -> str:
    home = os.path.expanduser("~")
    if shell.name == "bash":
        # Terminals on macOS start login shells, which read the first of these and no .bashrc.
        logins = (".bash_profile", ".bash_login", ".profile")
        names = logins if sys.platform == "darwin" else (".bashrc",)
        paths = [os.path.join(home, name) for name in names]
        return next(filter(os.path.exists, paths), paths[0])
    if shell.name == "zsh":
        return os.path.join(os.environ.get("ZDOTDIR") or home, ".zshrc")
    if sys.platform == "win32":
        # The Documents folder may be anywhere.
        asking = [shell.path, "-NoProfile", "-Command", "$PROFILE"]
        return subprocess.run(asking, capture_output=True, text=True).stdout.strip()
    name = "config.fish" if shell.name == "fish" else "Microsoft.PowerShell_profile.ps1"
    settings = os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config")
    return os.path.join(settings, shell.name, name)


def guarded_line(shell: str, saved: str) -> str:
    """It does nothing where `saved` is missing, so that the file can be shared among machines."""
    inside_home = saved.removeprefix(os.path.expanduser("~") + os.sep)
    is_plain = inside_home != saved and re.fullmatch(r"[\w./-]+", inside_home)
    path = f'"$HOME/{inside_home}"' if is_plain else quote(shell, saved)
    if shell == "powershell":
        return f"if ([IO.File]::Exists({path})) {{ . {path} }}"
    if shell == "fish":
        return f"if test -r {path}; source {path}; end"
    return f"if [ -r {path} ]; then . {path}; fi"


def active_lines(path: str) -> list[str]:
    """The lines of a start-up file that are not comments."""
    data = contents(path)
    text = data.decode(_MARKS.get(data[:2], "utf-8"), "replace").removeprefix("\ufeff")
    return [line for line in map(str.strip, text.splitlines()) if not line.startswith("#")]


def append_line(path: str, line: str) -> None:
    data = contents(path)
    # Windows PowerShell writes its files as UTF-16.
    encoding = _MARKS.get(data[:2], "utf-8")
    gap = "\n" if data and not data.endswith("\n".encode(encoding)) else ""
    private_folder(os.path.dirname(path))
    with open(path, "ab") as file:
        file.write(f"{gap}{line}  # ai: shell integration\n".encode(encoding, "surrogateescape"))


def contents(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""
