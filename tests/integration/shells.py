"""The user's own interactive shell, on a real terminal."""

import re
from typing import NamedTuple

from tests.support.user import Pty, plain

HOTKEY = "\x07"
UP = "\x1b[A"


class Kind(NamedTuple):
    argv: tuple[str, ...]
    startup_file: str
    # Sets a prompt that counts, so that a redrawn prompt is not taken for the next one.
    prompt: str
    loading: str
    vi_mode: str
    last_status: str = "$?"


KINDS = {
    "bash": Kind(("bash",), ".bashrc", "PS1='<\\#> '", 'eval "$(ai init bash)"', "set -o vi"),
    "zsh": Kind(
        ("zsh", "-d"),
        ".zshrc",
        "n=1; preexec() { n=$((n + 1)) }; setopt promptsubst; PS1='<$n> '; HISTSIZE=100",
        'eval "$(ai init zsh)"',
        "bindkey -v",
    ),
    "fish": Kind(
        ("fish",),
        ".config/fish/config.fish",
        "set -g n 1; function count_up -e fish_preexec; set n (math $n + 1); end\n"
        'function fish_prompt; echo -n "<$n> "; end\n'
        "set -g fish_greeting; set -g fish_autosuggestion_enabled 0\n"
        "mkdir -p $__fish_user_data_dir/generated_completions",
        "ai init fish | source",
        "fish_vi_key_bindings; function fish_mode_prompt; end",
        "$status",
    ),
    "powershell": Kind(
        ("pwsh", "-NoLogo"),
        ".config/powershell/Microsoft.PowerShell_profile.ps1",
        'function prompt { "<$(@(Get-History).Count + 1)> " }\n'
        "Set-PSReadLineOption -PredictionSource None",
        "ai init powershell | Out-String | Invoke-Expression",
        "Set-PSReadLineOption -EditMode Vi -ViModeIndicator Script "
        '-ViModeChangeHandler { if ($args[0] -eq "Command") { Write-Host -NoNewline "`b" } }',
        "$LASTEXITCODE",
    ),
}
ALL = tuple(KINDS)
POSIX = ("bash", "zsh", "fish")
QUIET_POWERSHELL = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}


def write_startup_file(user, name, *lines):
    path = user.home / KINDS[name].startup_file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([KINDS[name].prompt, *lines]) + "\n")
    return path


class Shell(Pty):
    def __init__(self, user, name):
        self.kind, self.count = KINDS[name], 1
        temporary = user.home / "tmp"
        temporary.mkdir(exist_ok=True)
        environment = {**user.env, **QUIET_POWERSHELL, "TMPDIR": str(temporary)}
        super().__init__(list(self.kind.argv), user.folder, environment, (50, 200))
        self.see("<1> ")

    def read_nonblocking(self, size=1, timeout=-1):
        text = super().read_nonblocking(size, timeout)
        # PowerShell asks where the cursor is.
        for _ in range(text.count("\x1b[6n")):
            self.send("\x1b[1;1R")
        return text

    def enter(self, line=""):
        self._began = len(self.raw)
        self.send(line + "\r")
        return self

    def done(self):
        """Waits for the next prompt, and gives all that was shown since Enter."""
        self.count += 1
        self.see(f"<{self.count}> ")
        return plain(self.raw[self._began :])

    def do(self, line=""):
        return self.enter(line).done()

    def value(self, expression):
        return re.findall(r"\[\[(.*)\]\]", self.do(f'echo "[[{expression}]]"'))[-1]

    def last_status(self):
        return int(self.value(self.kind.last_status))
