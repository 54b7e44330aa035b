"""Finding the model servers that a test's own user started."""

import json
from contextlib import suppress
from pathlib import Path

import psutil


def settings_folder(user):
    return Path(user.env.get("AI_CLI_HOME", user.home / ".ai-cli"))


def servers_of(user):
    """Those that write to this user's log."""
    log = str(settings_folder(user) / "local" / "server.log")
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            is_server = "ai_cli.backends.local.server" in process.cmdline()
            if is_server and any(file.path == log for file in process.open_files()):
                found.append(process)
    return found


def record_of(user):
    return json.loads((settings_folder(user) / "local" / "server.json").read_text())
