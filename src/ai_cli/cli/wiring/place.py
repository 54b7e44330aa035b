"""The facts of the place where `ai` was started."""

import os
import sys
from contextlib import suppress

from ai_cli.core.errors import AiError
from ai_cli.core.verdict import Facts
from ai_cli.shells.shell import Shell


def facts_here(shell: Shell) -> Facts:
    return Facts(shell.name, _folder(), os.path.expanduser("~"), dict(os.environ), sys.platform)


def _folder() -> str:
    try:
        folder = os.getcwd()
    except OSError as error:
        raise AiError("The current folder no longer exists.", "Change to one that does.") from error
    # As the shell names it, symbolic links and all: that is where its `cd ..` starts from.
    with suppress(OSError):
        named = os.environ.get("PWD", "")
        if os.path.isabs(named) and os.path.samefile(named, folder):
            return named
    return folder
