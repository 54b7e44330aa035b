"""The interactive mode in a real terminal, with a real shell."""

import re

from tests.support.model_server import commands
from tests.support.screen import Tmux
from tests.support.user import AI, TOOLS

SHELLS = ("bash", "zsh", "fish")
FISH_4 = str(TOOLS / "fish4/bin/fish")
FLIP, ESCAPE, UP = "\x14", "\x1b", "\x1b[A"
F1, F2, F3, F4, F5, F6 = "\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~", "\x1b[17~"
RC_FILES = {"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish"}
_AROUND = """trap : INT; modes=$(stty -g); "$0" "$@"; status=$?
test "$modes" = "$(stty -g)" && echo "Left sane, with status $status."; read line"""


def write_rc(user, shell, text):
    path = user.home / RC_FILES[shell]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + "\n")


class Window(Tmux):
    def __init__(self, user, server, shell, *words, **options):
        super().__init__(user, ["sh", "-c", _AROUND, AI, *words], AI_CLI_SHELL=shell, **options)
        self._server = server
        self._requests = 0

    def at_ai(self):
        return self.until(lambda: self.row() == "ai>" and " AI " in self.text().rpartition("\n")[2])

    def at_shell(self):
        return self.until(lambda: self.row().startswith(("[shell]", "[sandbox]")))

    def to_shell(self):
        return self.at_ai().type(FLIP).at_shell()

    def asked(self):
        return self.until(lambda: self.row().endswith("explain)"))

    def request(self, *replies):
        self._server.reply(*replies)
        self._requests += 1
        text = f"request number {self._requests}."
        self.at_ai().type(text + "\r")
        return self.until(lambda: any(text.encode() in sent.raw for sent in self._server.requests))

    def propose(self, command, *later):
        return self.request(commands(command), *later).asked()

    def approve(self, command, *later):
        return self.propose(command, *later).type("y\r")

    def status(self):
        """Waits for the end, which must leave the terminal's modes as they were."""
        return int(re.search(r"with status (\d+)\.", self.see("Left sane").text())[1])
